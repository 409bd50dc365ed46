//! Where variables are kept in Rust, and the expressions that read and write them.

use super::super::analyse::{VarFacts, result_type};
use super::super::ir::{Input, Op, Operand, ScopeId, Stmt, Type, VarId, VarKind};
use super::function::{Body, frame_expression, input_expression};
use super::{comma_separated, identifier_part};

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    /// A Rust variable of the variable's own type.
    Local,
    /// A Rust variable of type `&Value`.
    Borrowed,
    /// A slot of the coroutine's frame.
    Slot(usize),
}

/// A Rust expression, and the type that it has there.
pub struct Typed(pub String, pub Type);

impl Typed {
    pub fn into_type(self, wanted: Type) -> String {
        match (self.1, wanted) {
            (given, wanted) if given == wanted => self.0,
            (_, Type::Any) => format!("Value::from({})", self.0),
            (_, Type::Number) => format!("known_number(&{})", self.0),
            (_, Type::Bool) => format!("{}.is_truthy()", self.0),
        }
    }
}

impl Body<'_, '_> {
    fn name(&self, var: VarId) -> String {
        let declared = self.emitter.program.var(var);
        if declared.name == "t" {
            format!("t{}", var.0)
        } else {
            format!(
                "{}_{}",
                identifier_part(&declared.name)
                    .trim_start_matches(|first: char| first.is_ascii_digit()),
                var.0
            )
        }
    }

    /// What is known of `var` in the body being written.
    fn facts(&self, var: VarId) -> VarFacts {
        let facts = *self.emitter.facts.of(var);
        VarFacts {
            ty: self
                .numeric
                .and_then(|numeric| numeric.types.get(&var).copied())
                .unwrap_or(facts.ty),
            ..facts
        }
    }

    fn storage_of(&self, var: VarId) -> Storage {
        self.storage.get(&var).map_or(Storage::Local, |&(storage, _)| storage)
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        result_type(&Op::Copy(operand), |var| Some(self.facts(var).ty)).unwrap_or(Type::Any)
    }

    pub fn bind_captures(&mut self) {
        let captures = &self.emitter.facts.captures[self.function.0];
        if captures.is_empty() {
            return;
        }
        let callee = if self.inputs.is_some() { "callee_of(frame)" } else { "call.callee" };
        let names = comma_separated(captures.iter().map(|&var| self.name(var)));
        self.line(format_args!("let [{names}] = captures({callee});"));
        for &var in captures {
            let (name, ty) = (self.name(var), self.emitter.facts.of(var).ty);
            if ty != Type::Any {
                self.line(format_args!(
                    "let {name} = {};",
                    Typed(name.clone(), Type::Any).into_type(ty)
                ));
            } else if self.is_holder(var) {
                self.line(format_args!("let {name}_slots = Env::slots({name});"));
            }
            self.storage
                .insert(var, (if ty == Type::Any { Storage::Borrowed } else { Storage::Local }, 0));
        }
    }

    fn is_holder(&self, var: VarId) -> bool {
        self.emitter.program.scopes.binary_search(&var).is_ok()
    }

    /// The shared variables that `holder` holds, as a `&[Slot]`.
    fn shared_slots(&mut self, holder: VarId) -> String {
        match self.storage_of(holder) {
            Storage::Borrowed => format!("{}_slots", self.name(holder)),
            _ => format!("Env::slots({})", self.borrow(Operand::Var(holder))),
        }
    }

    /// Declares `var` ahead of `rest`, the remainder of its list. Returns whether the first of those is dealt with too.
    pub fn declare(&mut self, var: VarId, rest: &[Stmt], last_suspension: Option<usize>) -> bool {
        let (declared, facts) = (self.emitter.program.var(var), self.facts(var));
        let first_write = match &rest[0] {
            Stmt::Eval { target, op, checked: false, .. }
                if *target == Some(var) && !facts.maybe_unset =>
            {
                Some(op)
            }
            _ => None,
        };
        let input = if let Some(Op::Input(input)) = first_write { Some(*input) } else { None };
        let borrowed = match (input, &self.inputs) {
            _ if self.numeric.is_some_and(|numeric| numeric.itself.contains(&var)) => return false,
            _ if declared.writes > 1 || self.numeric.is_some() => None,
            (Some(input), Some(_)) => frame_expression(input).map(str::to_owned),
            (Some(input), None) => Some(input_expression(input))
                .filter(|(_, is_borrowed)| *is_borrowed)
                .map(|(value, _)| value),
            _ => None,
        };
        if let Some(value) = borrowed {
            self.line(format_args!("let {} = {value};", self.name(var)));
            self.storage.insert(var, (Storage::Borrowed, self.repeats));
            return true;
        }
        let lives_across_suspension =
            last_suspension.is_some_and(|last| last > 0 || first_write.is_none());
        let input_slot = input.and_then(|input| self.input_slot(input));
        let storage = match facts.ty == Type::Any && lives_across_suspension {
            true => Storage::Slot(input_slot.unwrap_or_else(|| self.take_slot())),
            false => Storage::Local,
        };
        if first_write.is_none() {
            self.declare_unwritten(var, storage);
        }
        // A local that is missing here is declared by its first write.
        if first_write.is_none() || storage != Storage::Local {
            self.storage.insert(var, (storage, self.repeats));
        }
        input_slot.is_some() && storage != Storage::Local
    }

    pub fn input_slot(&self, input: Input) -> Option<usize> {
        self.inputs.as_ref()?.iter().position(|&other| other == input)
    }

    fn take_slot(&mut self) -> usize {
        self.next_slot += 1;
        self.slots = self.slots.max(self.next_slot);
        self.next_slot - 1
    }

    fn declare_unwritten(&mut self, var: VarId, storage: Storage) {
        let (program, facts) = (self.emitter.program, self.emitter.facts);
        let scope = program.scopes.binary_search(&var).ok();
        let value = match (scope, self.facts(var).ty, program.var(var).kind) {
            (Some(scope), ..) => format!("Env::create({})", facts.shared[scope].len()),
            (_, Type::Number, _) => "0.0_f64".to_owned(),
            (_, Type::Bool, _) => "false".to_owned(),
            (_, _, VarKind::Lexical | VarKind::Unchecked) if facts.of(var).maybe_unset => {
                "HOLE".to_owned()
            }
            _ => "UNDEFINED".to_owned(),
        };
        match storage {
            Storage::Slot(_) if scope.is_none() && !facts.of(var).maybe_unset => {}
            Storage::Slot(slot) => self.line(format_args!("frame.slots[{slot}].set({value});")),
            _ => self.line(format_args!("let mut {} = {value};", self.name(var))),
        }
        self.storage.insert(var, (storage, self.repeats));
        for &shared in scope.iter().flat_map(|&scope| &facts.shared[scope]) {
            if program.var(shared).kind == VarKind::Var && facts.of(shared).maybe_unset {
                self.write(shared, Typed("UNDEFINED".to_owned(), Type::Any));
            }
        }
    }

    pub fn write(&mut self, var: VarId, value: Typed) {
        let facts = self.facts(var);
        let line = match (facts.shared, self.storage.get(&var)) {
            (Some((holder, index)), _) => format!(
                "set_shared({}, {index}, {});",
                self.shared_slots(holder),
                value.into_type(Type::Any)
            ),
            (_, Some((Storage::Slot(slot), _))) => {
                format!("frame.slots[{slot}].set({});", value.into_type(Type::Any))
            }
            (_, Some(_)) => format!("{} = {};", self.name(var), value.into_type(facts.ty)),
            (_, None) => {
                self.storage.insert(var, (Storage::Local, self.repeats));
                let mutability = if self.emitter.program.var(var).writes > 1
                    || self.emitter.program.var(var).scope.is_some()
                {
                    "mut "
                } else {
                    ""
                };
                format!("let {mutability}{} = {};", self.name(var), value.into_type(facts.ty))
            }
        };
        self.line(line);
    }

    /// Gives a `for (let …)` loop's shared variables a new cell.
    pub fn renew(&mut self, scope: ScopeId) {
        if !self.emitter.facts.shared[scope.0].is_empty() {
            let holder = self.emitter.program.scopes[scope.0];
            let copy = format!("Env::copy({})", self.borrow(Operand::Var(holder)));
            self.write(holder, Typed(copy, Type::Any));
        }
    }

    /// Notes which variables `stmt` may move: it reads them once, no later code does, and it runs once for each declaration.
    pub fn begin_statement(&mut self, stmt: &Stmt) {
        let reads = self.emitter.facts.reads(stmt);
        let is_last = |var: &&VarId| {
            self.reads_left.get(*var) == Some(&1)
                && self.storage.get(*var).is_some_and(|&(_, repeats)| repeats == self.repeats)
        };

        self.movable =
            reads.iter().filter(is_last).filter(|var| !self.is_holder(**var)).copied().collect();
        reads.iter().for_each(|var| _ = self.reads_left.entry(*var).and_modify(|left| *left -= 1));
    }

    /// The operand in its own type, owned.
    pub fn typed(&mut self, operand: Operand) -> Typed {
        let text = match operand {
            Operand::Var(var) => match (
                self.emitter.facts.of(var).shared,
                self.storage_of(var),
                self.movable.contains(&var),
            ) {
                (Some((holder, index)), ..) => {
                    return Typed(
                        format!("shared({}, {index})", self.shared_slots(holder)),
                        Type::Any,
                    );
                }
                (_, Storage::Slot(slot), true) => format!("frame.slots[{slot}].take()"),
                (_, Storage::Slot(slot), false) => format!("frame.slots[{slot}].get()"),
                (_, Storage::Local, movable) if movable || self.type_of(operand) != Type::Any => {
                    self.name(var)
                }
                _ => format!("{}.clone()", self.name(var)),
            },
            Operand::Number(number) if number.is_nan() => "f64::NAN".to_owned(),
            Operand::Number(number) if number.is_infinite() => {
                format!("f64::{}INFINITY", if number < 0.0 { "NEG_" } else { "" })
            }
            Operand::Number(number) if number.is_sign_negative() => format!("({number:?}_f64)"),
            Operand::Number(number) => format!("{number:?}_f64"),
            Operand::Bool(truth) => truth.to_string(),
            Operand::Literal(literal) => format!("Value::from({})", self.emitter.literal(literal)),
            Operand::Undefined => "UNDEFINED".to_owned(),
            Operand::Null => "NULL".to_owned(),
            Operand::Hole => "HOLE".to_owned(),
        };
        Typed(text, self.type_of(operand))
    }

    /// The operand as a `Value`.
    pub fn own(&mut self, operand: Operand) -> String {
        self.typed(operand).into_type(Type::Any)
    }

    /// The operand as a `&Value`.
    pub fn borrow(&mut self, operand: Operand) -> String {
        match operand
            .var()
            .filter(|&var| {
                self.type_of(operand) == Type::Any && self.emitter.facts.of(var).shared.is_none()
            })
            .map(|var| (var, self.storage_of(var)))
        {
            Some((var, Storage::Borrowed)) => self.name(var),
            Some((var, Storage::Local)) => format!("&{}", self.name(var)),
            _ if operand == Operand::Undefined => "undefined()".to_owned(),
            _ => format!("&{}", self.own(operand)),
        }
    }

    /// The frame's slot that holds `var`, which lives across the suspension that asks.
    pub fn slot_of(&self, var: VarId) -> String {
        match self.storage_of(var) {
            Storage::Slot(slot) => format!("&frame.slots[{slot}]"),
            _ => unreachable!("a value that lives across a suspension is in a slot"),
        }
    }
}
