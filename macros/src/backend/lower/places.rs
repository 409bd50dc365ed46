//! Properties and other things that can be assigned to: reading, writing, updating and deleting them.

use oxc_ast::ast::{
    AssignmentExpression, AssignmentOperator, Expression, MemberExpression, PropertyKey,
    SimpleAssignmentTarget, UpdateExpression,
};
use oxc_syntax::operator::UpdateOperator;

use super::super::ir::{Arg, LiteralId, Op, Operand};
use super::patterns::{Mode, Pattern};
use super::{Lowering, flag};

#[derive(Clone, Copy)]
pub enum Key {
    /// A string that is not an array index, so it can have a cache.
    Fixed(LiteralId),
    Computed(Operand),
    /// A literal, or the value of a private name that is made at run time.
    Private(Operand),
}

impl Key {
    pub fn operand(self) -> Operand {
        match self {
            Key::Fixed(literal) => Operand::Literal(literal),
            Key::Computed(operand) | Key::Private(operand) => operand,
        }
    }
}

/// Something to assign to, with its object and key already evaluated.
pub enum Place {
    Name(String),
    Property(Operand, Key),
    Super { parent: Operand, key: Operand, this: Operand },
}

impl Lowering<'_> {
    pub(super) fn key_for(&mut self, key: Operand) -> Key {
        let may_be_index =
            |units: &[u16]| units.first().is_some_and(|&unit| (0x30..=0x39).contains(&unit));
        match key {
            Operand::Literal(literal) if !may_be_index(&self.program.literals[literal.0].units) => {
                Key::Fixed(literal)
            }
            other => Key::Computed(other),
        }
    }

    pub(super) fn private_key(&mut self, name: &str) -> Key {
        Key::Private(self.read_name(&format!("#{name}")))
    }

    /// The key of a definition or a pattern. A computed one is converted at once.
    pub(super) fn property_key(&mut self, key: &PropertyKey) -> Key {
        match key {
            PropertyKey::StaticIdentifier(id) => Key::Fixed(self.literal(&id.name)),
            PropertyKey::PrivateIdentifier(id) => self.private_key(&id.name),
            computed => match self.expression(computed.to_expression()) {
                value @ Operand::Var(_) => {
                    Key::Computed(self.call_runtime("to_key", [Arg::Own(value)]))
                }
                constant => self.key_for(constant),
            },
        }
    }

    /// An expression whose value is only read from, which leaves `arguments` as it was.
    pub(super) fn read_only(&mut self, expression: &Expression) -> Operand {
        if expression.is_specific_id("arguments") {
            self.read_name("arguments")
        } else {
            self.expression(expression)
        }
    }

    /// The place for `member`. `object` lowers the part before the dot.
    pub(super) fn member_place(
        &mut self,
        member: &MemberExpression,
        object: impl FnOnce(&mut Self, &Expression) -> Operand,
    ) -> Place {
        let is_super = matches!(member.object(), Expression::Super(_));
        let receiver = if is_super { self.this() } else { object(self, member.object()) };
        let key = match member {
            MemberExpression::StaticMemberExpression(member) => {
                self.locate(&member.property);
                Key::Fixed(self.literal(&member.property.name))
            }
            MemberExpression::PrivateFieldExpression(member) => {
                self.locate(&member.field);
                self.private_key(&member.field.name)
            }
            MemberExpression::ComputedMemberExpression(member) => {
                let key = self.expression(&member.expression);
                self.locate(&member.expression);
                self.key_for(key)
            }
        };
        match self.receiver_context().home.filter(|_| is_super) {
            Some(home) => {
                let home = self.read(home);
                Place::Super {
                    parent: self.make("super_of", [Arg::Ref(home)]),
                    key: key.operand(),
                    this: receiver,
                }
            }
            None => Place::Property(receiver, key),
        }
    }

    pub(super) fn place(&mut self, target: &SimpleAssignmentTarget) -> Place {
        match (target, target.as_member_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(id), _) => {
                self.locate(&**id);
                Place::Name(id.name.to_string())
            }
            (_, Some(member)) => self.member_place(member, Self::expression),
            (other, None) => Place::Property(
                self.unsupported("TypeScript", other),
                Key::Computed(Operand::Undefined),
            ),
        }
    }

    pub(super) fn get(&mut self, object: Operand, key: Key) -> Operand {
        let object = Arg::Ref(object);
        match key {
            Key::Fixed(name) if name == self.literal("length") => {
                self.call_runtime("get_length", [Arg::Cache, object, Arg::At])
            }
            Key::Fixed(name) => {
                self.call_runtime("get", [Arg::Cache, object, Arg::Literal(name), Arg::At])
            }
            Key::Computed(key) => self.call_runtime("get_at", [object, Arg::Ref(key), Arg::At]),
            Key::Private(Operand::Literal(name)) => self.call_runtime(
                "get_fixed_private",
                [Arg::Cache, object, Arg::Literal(name), Arg::At],
            ),
            Key::Private(name) => {
                self.call_runtime("get_private", [Arg::Cache, object, Arg::Ref(name), Arg::At])
            }
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Operand {
        match *place {
            Place::Name(ref name) => self.read_name(name),
            Place::Property(object, key) => self.get(object, key),
            Place::Super { parent, key, this } => {
                self.call_runtime("get_super", [parent, key, this].map(Arg::Ref))
            }
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Operand) {
        let (strict, owned) = (flag(self.context().is_strict), Arg::Own(value));
        match *place {
            Place::Name(ref name) => self.assign_name(name, value),
            Place::Super { parent, key, this } => self
                .run("set_super", [Arg::Ref(parent), Arg::Ref(key), Arg::Ref(this), owned, strict]),
            Place::Property(object, key) => match (Arg::Ref(object), key) {
                (object, Key::Fixed(name)) => self
                    .run("set", [Arg::Cache, object, Arg::Literal(name), owned, strict, Arg::At]),
                (object, Key::Computed(key)) => {
                    self.run("set_at", [object, Arg::Ref(key), owned, strict, Arg::At])
                }
                (object, Key::Private(Operand::Literal(name))) => self.run(
                    "set_fixed_private",
                    [Arg::Cache, object, Arg::Literal(name), owned, Arg::At],
                ),
                (object, Key::Private(name)) => {
                    self.run("set_private", [Arg::Cache, object, Arg::Ref(name), owned, Arg::At])
                }
            },
        }
    }

    pub(super) fn assignment(&mut self, assignment: &AssignmentExpression) -> Operand {
        let AssignmentExpression { left, operator, right, .. } = assignment;
        let pattern = Pattern::from(left);
        let name = pattern.name().to_owned();
        let Some(target) = left.as_simple_assignment_target().filter(|_| !operator.is_assign())
        else {
            return self.bind_source(pattern, Mode::Assign, Some(right), &name);
        };
        let place = self.place(target);
        let old = self.load(&place);
        let compute_and_store = |this: &mut Self| {
            let appended =
                (*operator == AssignmentOperator::Addition).then(|| this.append(old, right));
            let value = appended.flatten().unwrap_or_else(|| {
                let right =
                    this.named_expression(right, if operator.is_logical() { &name } else { "" });
                operator
                    .to_binary_operator()
                    .map_or(right, |operator| this.binary(operator, old, right))
            });
            this.store(&place, value);
            value
        };
        match operator.to_logical_operator() {
            Some(operator) => self.short_circuit(operator, old, compute_and_store),
            None => compute_and_store(self),
        }
    }

    pub(super) fn update(&mut self, update: &UpdateExpression) -> Operand {
        let place = self.place(&update.argument);
        let old = self.load(&place);
        let old = self.eval(Op::ToNumber(old));
        let operator = if update.operator == UpdateOperator::Increment { "+" } else { "-" };
        let new = self.eval(Op::Arithmetic(operator, old, Operand::Number(1.0)));
        self.store(&place, new);
        if update.prefix { new } else { old }
    }

    /// `delete` of a place.
    pub(super) fn delete(&mut self, place: Place) -> Operand {
        match place {
            Place::Name(name) if self.look_up(&name).is_some() => Operand::Bool(false),
            Place::Name(name) => {
                let name = self.literal(&name);
                self.ask_runtime("delete_global", [Arg::Literal(name)])
            }
            Place::Property(object, key) => self.ask_runtime(
                "delete",
                [Arg::Ref(object), Arg::Ref(key.operand()), flag(self.context().is_strict)],
            ),
            Place::Super { .. } => {
                self.throw_error("ReferenceError", "Unsupported reference to 'super'")
            }
        }
    }
}
