//! Classes (ECMAScript 15.7). Fields and static blocks become two hidden methods: one that each constructor call runs
//! on its instance, and one that runs once on the class.

use oxc_ast::ast::{
    Class, ClassElement, Expression, MethodDefinition, MethodDefinitionKind, PropertyKey,
    StaticBlock,
};
use oxc_span::Span;

use super::super::ir::{Arg, FunctionKind, Literal, LiteralId, Nest, Operand, VarId, VarKind};
use super::Lowering;
use super::calls::Arguments;
use super::control::Control;
use super::functions::Head;
use super::places::Key;
use super::variables::Name;

/// A key that was evaluated with the class, for use in a hidden method.
#[derive(Clone, Copy)]
enum SavedKey {
    Constant(Key),
    Held(VarId, fn(Operand) -> Key),
}

/// One thing that a hidden method does.
enum Initializer<'n, 'a> {
    PrivateMethod(SavedKey, VarId, &'static str),
    Field(SavedKey, Option<&'n Expression<'a>>),
    Block(&'n StaticBlock<'a>),
}

/// The instances' side of a class, or the constructor's.
struct Side<'n, 'a> {
    /// The prototype, or the constructor.
    home: VarId,
    initializers: Vec<Initializer<'n, 'a>>,
}

impl Lowering<'_> {
    pub(super) fn class(&mut self, class: &Class, name: &str) -> Operand {
        let result = self.temporary();
        let was_strict = std::mem::replace(&mut self.context_mut().is_strict, true);
        self.scope(|this| {
            let constructor =
                this.class_in_scope(class, class.id.as_ref().map_or(name, |id| id.name.as_str()));
            this.copy(result, constructor);
        });
        self.context_mut().is_strict = was_strict;
        Operand::Var(result)
    }

    fn class_in_scope(&mut self, class: &Class, name: &str) -> Operand {
        let elements = &class.body.body;
        let own_name =
            class.id.as_ref().map(|id| self.declare(&id.name, VarKind::Lexical, Name::Constant));
        let parent = class
            .heritage
            .as_ref()
            .map_or(Operand::Hole, |heritage| self.expression(&heritage.expression));
        self.declare_private_names(elements);
        let [mut instances, mut statics] = ["prototype", "class"].map(|name| Side {
            home: self.hidden(name, VarKind::Unchecked),
            initializers: Vec::new(),
        });

        let is_initialized = |element: &ClassElement| {
            !element.r#static()
                && (element.is_property()
                    || element.property_key().is_some_and(PropertyKey::is_private_identifier))
        };
        let has_fields = elements.iter().any(|element| {
            !matches!(element, ClassElement::StaticBlock(_)) && is_initialized(element)
        });
        let fields = has_fields.then(|| self.hidden("fields", VarKind::Unchecked));
        let kind = if class.heritage.is_some() {
            FunctionKind::DerivedClass
        } else {
            FunctionKind::BaseClass
        };

        let constructor = self.constructor(
            elements,
            Head { home: Some(instances.home), fields, ..Head::new(name, kind, class.span) },
        );

        self.locate(class);
        let prototype =
            self.call_runtime("define_class", [Arg::Ref(constructor), Arg::Ref(parent)]);
        self.copy(instances.home, prototype);
        self.copy(statics.home, constructor);

        for element in elements {
            let side = if element.r#static() || matches!(element, ClassElement::StaticBlock(_)) {
                &mut statics
            } else {
                &mut instances
            };
            self.nest(Nest::Group, |this| this.class_element(element, side));
        }
        own_name.into_iter().for_each(|var| self.copy(var, constructor));
        if let Some(fields) = fields {
            let method =
                self.hidden_method(instances, "<instance_members_initializer>", class.span);
            self.copy(fields, method);
        }
        if !statics.initializers.is_empty() {
            let method = self.hidden_method(statics, "<static_initializer>", class.span);
            self.call_with(method, constructor, Arguments::Listed(Vec::new()), String::new());
        }
        constructor
    }

    fn declare_private_names(&mut self, elements: &[ClassElement]) {
        let is_loop = |control: &Control| matches!(control, Control::Target { next: Some(_), .. });
        let is_evaluated_once =
            self.contexts.len() == 1 && !self.context().controls.iter().any(is_loop);
        let mut names: Vec<_> = elements
            .iter()
            .filter_map(|element| element.property_key()?.private_name())
            .map(|name| format!("#{name}"))
            .collect();
        names.sort();
        names.dedup();
        for name in names {
            self.program
                .literals
                .push(Literal { units: name.encode_utf16().collect(), is_private_name: true });
            let literal = LiteralId(self.program.literals.len() - 1);
            if is_evaluated_once {
                self.bind(&name, Name::FixedPrivate(literal));
            } else {
                let (var, description) =
                    (self.declare(&name, VarKind::Lexical, Name::Constant), self.literal(&name));
                let args = [Arg::RealmSlot, Arg::Literal(literal), Arg::Literal(description)];
                let private_name = self.make("private_name", args);
                self.copy(var, private_name);
            }
        }
    }

    fn constructor(&mut self, elements: &[ClassElement], head: Head) -> Operand {
        let written = elements.iter().find_map(|element| match element {
            ClassElement::MethodDefinition(method)
                if method.kind == MethodDefinitionKind::Constructor =>
            {
                Some(&method.value)
            }
            _ => None,
        });
        match written {
            Some(function) => self.function(function, head.name, Some(head)),
            None => self.closure(head, |this| {
                this.begin_constructor();
                if head.kind == FunctionKind::DerivedClass {
                    this.super_call(|_| Arguments::Forwarded);
                }
            }),
        }
    }

    /// What a function does before its parameters are bound, if it is a class's constructor.
    pub(super) fn begin_constructor(&mut self) {
        let kind = self.context().kind;
        if matches!(kind, FunctionKind::BaseClass | FunctionKind::DerivedClass) {
            self.run("require_new", [Arg::Text("call".to_owned()), Arg::At]);
        }
        if kind == FunctionKind::BaseClass && self.context().fields.is_some() {
            let this = self.this();
            self.initialize_fields(this);
        }
    }

    fn initialize_fields(&mut self, instance: Operand) {
        if let Some(fields) = self.receiver_context().fields {
            let method = self.read(fields);
            self.call_with(method, instance, Arguments::Listed(Vec::new()), String::new());
        }
    }

    pub(super) fn super_call(&mut self, arguments: impl FnOnce(&mut Self) -> Arguments) -> Operand {
        let class = self.read(self.program.functions[self.receiver_context().id.0].callee);
        let (parent, new_target) = (self.make("super_of", [Arg::Ref(class)]), self.new_target());
        let arguments = arguments(self);
        let instance = self.construct(
            parent,
            arguments,
            new_target,
            "Super constructor null of anonymous class",
        );
        let this = self.this_var();
        let before = self.read(this);
        self.run("check_unbound", [Arg::Ref(before)]);
        self.copy(this, instance);
        self.initialize_fields(instance);
        instance
    }

    fn save(&mut self, value: Operand) -> VarId {
        let var = self.hidden("member", VarKind::Unchecked);
        self.copy(var, value);
        var
    }

    fn save_key(&mut self, key: Key) -> SavedKey {
        match key {
            Key::Computed(value @ Operand::Var(_)) => {
                SavedKey::Held(self.save(value), Key::Computed)
            }
            Key::Private(value @ Operand::Var(_)) => SavedKey::Held(self.save(value), Key::Private),
            constant => SavedKey::Constant(constant),
        }
    }

    fn class_element<'n, 'a>(&mut self, element: &'n ClassElement<'a>, side: &mut Side<'n, 'a>) {
        match element {
            ClassElement::MethodDefinition(method) => self.class_method(method, side),
            ClassElement::StaticBlock(block) => side.initializers.push(Initializer::Block(block)),
            ClassElement::PropertyDefinition(field) => {
                let key = self.property_key(&field.key);
                side.initializers
                    .push(Initializer::Field(self.save_key(key), field.value.as_ref()));
            }
            other => self.refuse(
                oxc_span::GetSpan::span(other),
                "jsloop does not support this kind of class member".to_owned(),
            ),
        }
    }

    fn class_method(&mut self, method: &MethodDefinition, side: &mut Side) {
        let role = match method.kind {
            MethodDefinitionKind::Constructor => return,
            MethodDefinitionKind::Method => "Method",
            MethodDefinitionKind::Get => "Getter",
            MethodDefinitionKind::Set => "Setter",
        };
        let (key, home) = (self.property_key(&method.key), side.home);
        let function = self.value_under(key, role, true, |this, name| {
            this.function(
                &method.value,
                name,
                Some(Head {
                    home: Some(home),
                    ..Head::new(name, FunctionKind::Method, method.span)
                }),
            )
        });
        if let Key::Private(_) = key {
            // Private methods are in place before any field is initialized.
            let methods = side
                .initializers
                .iter()
                .take_while(|earlier| matches!(earlier, Initializer::PrivateMethod(..)))
                .count();
            return side.initializers.insert(
                methods,
                Initializer::PrivateMethod(self.save_key(key), self.save(function), role),
            );
        }
        let target = self.read(home);
        self.define_method(target, key, function, role, false);
    }

    fn hidden_method(&mut self, side: Side, name: &str, span: Span) -> Operand {
        let head = Head { home: Some(side.home), ..Head::new(name, FunctionKind::Method, span) };
        self.closure(head, |this| {
            side.initializers.into_iter().for_each(|initializer| {
                this.nest(Nest::Group, |this| this.initializer(initializer))
            })
        })
    }

    fn initializer(&mut self, initializer: Initializer) {
        let target = self.this();
        let restore = |this: &mut Self, key| match key {
            SavedKey::Constant(key) => key,
            SavedKey::Held(var, wrap) => wrap(this.read(var)),
        };
        match initializer {
            Initializer::PrivateMethod(key, function, role) => {
                let (key, function) = (restore(self, key), self.read(function));
                if role != "Method" {
                    return self.define_method(target, key, function, role, false);
                }
                let args =
                    [Arg::Cache, Arg::Ref(target), Arg::Ref(key.operand()), Arg::Own(function)];
                self.run("add_private_method", args);
            }
            Initializer::Field(key, value) => {
                let key = restore(self, key);
                let is_anonymous = value.is_some_and(Expression::is_anonymous_function_definition);
                let value = self.value_under(key, "Method", is_anonymous, |this, name| {
                    value.map_or(Operand::Undefined, |value| this.named_expression(value, name))
                });
                self.define_field(target, key, value);
            }
            Initializer::Block(block) => self.scope(|this| this.function_body(&block.body)),
        }
    }
}
