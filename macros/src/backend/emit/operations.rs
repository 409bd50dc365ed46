//! Single operations, as Rust expressions. Where types are known, they are Rust's own operators.

use super::super::analyse::Guess;
use super::super::ir::{Arg, Comparison, Input, Op, Operand, Position, Test, Type};
use super::comma_separated;
use super::function::{Body, frame_expression, input_expression};
use super::storage::Typed;

impl Body<'_, '_> {
    pub fn operation(&mut self, op: &Op, at: Position) -> Typed {
        let are_numbers = |this: &Self, left, right| {
            [this.type_of(left), this.type_of(right)] == [Type::Number; 2]
        };
        match *op {
            Op::Copy(value) => self.typed(value),
            Op::Read { var, checked: false } => self.typed(Operand::Var(var)),
            Op::Read { var, checked: true } => {
                Typed(format!("({})", self.checked_read(var, at)), Type::Any)
            }
            Op::Input(Input::Argument(index)) if self.numeric.is_some() => {
                Typed(format!("numbers[{index}]"), Type::Number)
            }
            Op::Call { ref arguments, .. } if let Some(numeric) = self.numeric => {
                let numbers = comma_separated(
                    arguments[..numeric.parameters].iter().map(|&number| self.typed(number).0),
                );
                Typed(format!("recurse(depth, [{numbers}])?"), Type::Number)
            }
            Op::Input(input) => Typed(self.input(input), Type::Any),
            Op::Closure { function, .. } => {
                let captures = comma_separated(
                    self.emitter.facts.captures[function.0]
                        .iter()
                        .map(|&var| self.own(Operand::Var(var))),
                );
                Typed(
                    format!("closure(&{}, [{captures}])", self.emitter.info_name(function)),
                    Type::Any,
                )
            }
            Op::ToNumber(value) if self.type_of(value) == Type::Number => self.typed(value),
            Op::ToNumber(value) => {
                self.fallible("to_number", &[Arg::Ref(value), Arg::At], Type::Number, at)
            }
            Op::Arithmetic(operator, left, right) => {
                self.infix(left, operator, right, Type::Number)
            }
            Op::Add(left, right) if are_numbers(self, left, right) => {
                self.infix(left, "+", right, Type::Number)
            }
            Op::Add(left, right) => {
                self.fallible("add", &[Arg::Ref(left), Arg::Ref(right), Arg::At], Type::Any, at)
            }
            Op::Compare(comparison, left, right) => self.compare(comparison, left, right, at),
            Op::Test(test, value) => Typed(self.test(test, value), Type::Bool),
            Op::Call { callee, this, ref arguments, ref name, is_awaited } => {
                let mut args = vec![
                    Arg::Ref(callee),
                    Arg::Ref(this),
                    Arg::Slice(arguments.clone()),
                    Arg::Text(format!("{name:?}")),
                ];
                let facts = self.emitter.facts;
                let known = callee.var().and_then(|callee| facts.of(callee).function);
                let (invoke, expected) = match known
                    .map(Guess::Function)
                    .or_else(|| facts.callees.guess(name))
                {
                    None => (format!("invoke::<{is_awaited}>"), None),
                    Some(Guess::Function(function)) => {
                        let (info, code) =
                            (self.emitter.info_name(function), self.emitter.code_name(function));
                        (
                            format!("invoke_likely::<{is_awaited}>"),
                            Some(format!("(&{info}, {code})")),
                        )
                    }
                    Some(Guess::Builtin(key)) => (
                        "invoke_builtin".to_owned(),
                        Some(format!("Quick::{}{}", key[..1].to_uppercase(), &key[1..])),
                    ),
                };
                args.extend(expected.map(Arg::Text));
                self.note_position(at, true);
                self.fallible(&invoke, &args, Type::Any, at)
            }
            Op::Runtime { name, ref args, result, throws: false } => {
                Typed(self.runtime_call(name, args), result)
            }
            Op::Runtime { name, ref args, result, throws: true } => {
                let calls = ["construct", "call", "invoke", "note_throw"];
                if calls.iter().any(|call| name.starts_with(call)) {
                    self.note_position(at, true);
                }
                self.fallible(name, args, result, at)
            }
            Op::Suspend(signal, value) => {
                self.note_position(at, false);
                let start = if signal == "Await" {
                    "begin_await(frame".to_owned()
                } else {
                    format!("frame.offer(Signal::{signal}")
                };
                Typed(format!("{start}, {})", self.own(value)), Type::Any)
            }
            Op::Resume => self.awaited("frame.resumed()"),
            Op::Drive { name, iteration, is_async } => {
                self.awaited(&format!("{name}(frame, {}, {is_async})", self.slot_of(iteration)))
            }
            Op::IsReturning => Typed("frame.is_returning()".to_owned(), Type::Bool),
            Op::Caught => Typed("thrown.caught()?".to_owned(), Type::Any),
        }
    }

    fn input(&self, input: Input) -> String {
        match (self.input_slot(input), input_expression(input)) {
            (Some(slot), _) => format!("frame.slots[{slot}].take()"),
            _ if self.inputs.is_some()
                && let Some(lent) = frame_expression(input) =>
            {
                format!("{lent}.clone()")
            }
            (None, (value, is_borrowed)) => value + if is_borrowed { ".clone()" } else { "" },
        }
    }

    fn awaited(&mut self, future: &str) -> Typed {
        self.noted = None;
        Typed(self.unwrap(&format!("{future}.await")), Type::Any)
    }

    fn infix(&mut self, left: Operand, operator: &str, right: Operand, result: Type) -> Typed {
        Typed(format!("{} {operator} {}", self.typed(left).0, self.typed(right).0), result)
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        left: Operand,
        right: Operand,
        at: Position,
    ) -> Typed {
        let (operator, function) = match comparison {
            Comparison::Less => ("<", "less"),
            Comparison::LessOrEqual => ("<=", "less_or_equal"),
            Comparison::Greater => (">", "greater"),
            Comparison::GreaterOrEqual => (">=", "greater_or_equal"),
            Comparison::StrictEqual => ("==", "Value::strict_equals"),
            Comparison::LooseEqual => ("==", "loose_equals"),
        };
        let both = [Arg::Ref(left), Arg::Ref(right)];
        match (comparison, right) {
            _ if self.type_of(left) != Type::Any && self.type_of(left) == self.type_of(right) => {
                self.infix(left, operator, right, Type::Bool)
            }
            (Comparison::StrictEqual, Operand::Undefined) => {
                Typed(self.test(Test::Undefined, left), Type::Bool)
            }
            (Comparison::StrictEqual, Operand::Null) => {
                Typed(self.runtime_call("Value::is_null", &both[..1]), Type::Bool)
            }
            (Comparison::LooseEqual, Operand::Undefined | Operand::Null) => {
                Typed(self.test(Test::Nullish, left), Type::Bool)
            }
            (Comparison::StrictEqual, _) => Typed(self.runtime_call(function, &both), Type::Bool),
            _ => self.fallible(function, &[&both[..], &[Arg::At]].concat(), Type::Bool, at),
        }
    }

    fn test(&mut self, test: Test, value: Operand) -> String {
        let method = match (test, self.type_of(value)) {
            (Test::Falsy, _) => return format!("!{}", self.test(Test::Truthy, value)),
            (Test::Truthy, Type::Bool) => return self.typed(value).0,
            (Test::Truthy, Type::Number) => {
                return format!("({}.abs() > 0.0)", self.typed(value).0);
            }
            (_, Type::Bool | Type::Number) => return "false".to_owned(),
            (Test::Truthy, _) => "is_truthy",
            (Test::Nullish, _) => "is_nullish",
            (Test::Undefined, _) => "is_undefined",
            (Test::Hole, _) => "is_hole",
        };
        format!("Value::{method}({})", self.borrow(value))
    }

    pub fn fallible(&mut self, name: &str, args: &[Arg], result: Type, at: Position) -> Typed {
        let call = match args {
            [others @ .., Arg::At] => {
                // The slow path may or may not note the position.
                self.noted = self.noted.filter(|noted| noted.0 == at.0).map(|(line, _)| (line, 0));
                let place = match self.is_leaf() {
                    true => format!(
                        "InLeaf(&{}, {}, {})",
                        self.emitter.info_name(self.function),
                        at.0,
                        at.1
                    ),
                    false => format!("Here{at:?}"),
                };
                self.runtime_call(name, &[others, &[Arg::Text(place)]].concat())
            }
            _ => {
                self.note_position(at, false);
                self.runtime_call(name, args)
            }
        };
        Typed(self.unwrap(&call), result)
    }

    fn runtime_call(&mut self, name: &str, args: &[Arg]) -> String {
        format!("{name}({})", comma_separated(args.iter().map(|arg| self.argument(arg))))
    }

    fn argument(&mut self, arg: &Arg) -> String {
        let next = |count: &mut usize| std::mem::replace(count, *count + 1);
        match arg {
            Arg::Ref(value) => self.borrow(*value),
            Arg::Own(value) => self.own(*value),
            Arg::Number(value) | Arg::Bool(value) => self.typed(*value).0,
            Arg::Slice(values) if let [only] = values[..] => format!("one({})", self.borrow(only)),
            Arg::Slice(values) => format!("&{}", self.argument(&Arg::Array(values.clone()))),
            Arg::Array(values) => {
                format!("[{}]", comma_separated(values.iter().map(|&value| self.own(value))))
            }
            Arg::Literal(literal) => self.emitter.literal(*literal),
            Arg::Cache => format!("&CACHES[{}]", next(&mut self.emitter.caches)),
            Arg::RealmSlot => format!("&REALM_SLOTS[{}]", next(&mut self.emitter.realm_slots)),
            Arg::Template(index) => format!("&TEMPLATE{index}"),
            Arg::Binding(var) => {
                let (holder, index) =
                    self.emitter.facts.of(*var).shared.expect("an exposed variable is shared");
                format!("{}, {index}", self.borrow(Operand::Var(holder)))
            }
            Arg::At => unreachable!("`fallible` spells out the position"),
            Arg::Text(text) => text.clone(),
        }
    }
}
