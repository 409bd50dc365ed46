//! Expressions: the choice by kind, the operators, `await` and `yield`.

use oxc_ast::ast::{BinaryExpression, Expression, UnaryExpression, YieldExpression};
use oxc_syntax::operator::{BinaryOperator, LogicalOperator, UnaryOperator};

use super::super::ir::{Arg, Comparison, FunctionKind, Op, Operand, Stmt, Test, Type};
use super::calls::spelling;
use super::control::Jump;
use super::places::Place;
use super::{Lowering, quoted};

/// Whether this is a `+` that is known to give a string.
fn is_concatenation(sum: &BinaryExpression) -> bool {
    let is_string = |side: &Expression| match side {
        Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => true,
        Expression::BinaryExpression(inner) => is_concatenation(inner),
        _ => false,
    };
    sum.operator == BinaryOperator::Addition && (is_string(&sum.right) || is_string(&sum.left))
}

impl Lowering<'_> {
    /// An expression whose value, if it is an anonymous function or class, is called `name`.
    pub(super) fn named_expression(&mut self, expression: &Expression, name: &str) -> Operand {
        match expression {
            Expression::ArrowFunctionExpression(arrow) => self.arrow(arrow, name),
            Expression::FunctionExpression(function) => self.function(function, name, None),
            Expression::ClassExpression(class) => self.class(class, name),
            other => self.expression(other),
        }
    }

    pub(super) fn expression(&mut self, expression: &Expression) -> Operand {
        match expression {
            Expression::BooleanLiteral(truth) => Operand::Bool(truth.value),
            Expression::NullLiteral(_) => Operand::Null,
            Expression::NumericLiteral(number) => Operand::Number(number.value),
            Expression::StringLiteral(text) => self.string(&text.value, text.lone_surrogates),
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::RegExpLiteral(regexp) => self.regexp(regexp),
            Expression::ArrayExpression(array) => self.array(array),
            Expression::ObjectExpression(object) => self.object(object),
            Expression::Identifier(identifier) => self.identifier(identifier),
            Expression::ThisExpression(this) => {
                self.locate(&**this);
                self.this()
            }
            Expression::NewTarget(_) => self.new_target(),
            Expression::ArrowFunctionExpression(_)
            | Expression::FunctionExpression(_)
            | Expression::ClassExpression(_) => self.named_expression(expression, ""),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::UpdateExpression(update) => self.update(update),
            Expression::UnaryExpression(unary) => self.unary(unary),
            Expression::BinaryExpression(sum) if is_concatenation(sum) => {
                let parts = self.concatenation_parts(sum);
                self.call_runtime("template", [Arg::Slice(parts)])
            }
            Expression::BinaryExpression(binary) => {
                let (left, right) = (self.expression(&binary.left), self.expression(&binary.right));
                self.locate(&binary.right);
                self.binary(binary.operator, left, right)
            }
            Expression::LogicalExpression(logical) => {
                let left = self.expression(&logical.left);
                self.short_circuit(logical.operator, left, |this| this.expression(&logical.right))
            }
            Expression::ConditionalExpression(choice) => {
                let (condition, result) =
                    (self.condition(Test::Truthy, &choice.test), self.temporary());
                let arm = |this: &mut Self, arm| {
                    let value = this.expression(arm);
                    this.copy(result, value);
                };
                self.branch(
                    condition,
                    |this| arm(this, &choice.consequent),
                    |this| arm(this, &choice.alternate),
                );
                Operand::Var(result)
            }
            Expression::SequenceExpression(sequence) => sequence
                .expressions
                .iter()
                .fold(Operand::Undefined, |_, each| self.expression(each)),
            Expression::ParenthesizedExpression(inner) => self.expression(&inner.expression),
            Expression::CallExpression(call) => self.call(call, None),
            Expression::NewExpression(new) => self.new_expression(new),
            Expression::ChainExpression(chain) => self.chain(&chain.expression),
            Expression::TaggedTemplateExpression(tagged) => self.tagged_template(tagged),
            Expression::PrivateInExpression(test) => {
                let (target, name) =
                    (self.expression(&test.right), self.private_key(&test.left.name));
                self.ask_runtime("has_private", [Arg::Ref(target), Arg::Ref(name.operand())])
            }
            Expression::AwaitExpression(wait) => {
                let value = self.expression(&wait.argument);
                if let (
                    Expression::CallExpression(_),
                    Some(Stmt::Eval { op: Op::Call { is_awaited, .. }, target, .. }),
                ) = (&wait.argument, self.out.last_mut())
                {
                    *is_awaited = *target == value.var();
                }
                self.locate(&**wait);
                self.suspend("Await", value)
            }
            Expression::YieldExpression(give) => self.yield_expression(give),
            Expression::ImportExpression(import) => {
                let specifier = self.expression(&import.source);
                import.options.iter().for_each(|options| _ = self.expression(options));
                let record = self.record();
                self.call_runtime("dynamic_import", [record, Arg::Ref(specifier)])
            }
            Expression::ImportMeta(_) => {
                let record = self.record();
                self.make("import_meta", [record])
            }
            Expression::BigIntLiteral(_) => self.unsupported("BigInt", expression),
            other => match other.as_member_expression() {
                Some(member) => self.member(member, None).0,
                None => self.unsupported("this syntax", other),
            },
        }
    }

    /// The operands of a chain of `+` on strings, as primitives, so that the result can be built in one step.
    fn concatenation_parts(&mut self, sum: &BinaryExpression) -> Vec<Operand> {
        let (mut parts, first) = match &sum.left {
            Expression::BinaryExpression(inner) if is_concatenation(inner) => {
                (self.concatenation_parts(inner), None)
            }
            left => (Vec::new(), Some(self.expression(left))),
        };
        let last = self.expression(&sum.right);
        for part in first.into_iter().chain([last]) {
            parts.push(if part.var().is_some() {
                self.call_runtime("sum_part", [Arg::Own(part)])
            } else {
                part
            });
        }
        parts
    }

    /// `left + right` in one step, if `right` is a template or a chain of `+` on strings.
    pub(super) fn append(&mut self, left: Operand, right: &Expression) -> Option<Operand> {
        let mut parts = match right {
            Expression::TemplateLiteral(template) => self.template_parts(template),
            Expression::BinaryExpression(sum) if is_concatenation(sum) => {
                self.concatenation_parts(sum)
            }
            _ => return None,
        };
        parts.insert(0, self.call_runtime("sum_part", [Arg::Own(left)]));
        Some(self.call_runtime("template", [Arg::Slice(parts)]))
    }

    /// `left && right`, `left || right` or `left ?? right`.
    pub(super) fn short_circuit(
        &mut self,
        operator: LogicalOperator,
        left: Operand,
        right: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let goes_on = match operator {
            LogicalOperator::And => Test::Truthy,
            LogicalOperator::Or => Test::Falsy,
            LogicalOperator::Coalesce => Test::Nullish,
        };
        let result = self.temporary_for(Op::Copy(left));
        self.when(goes_on, Operand::Var(result), |this| {
            let right = right(this);
            this.copy(result, right);
        });
        Operand::Var(result)
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let compare = |this: &mut Self, comparison| this.eval(Op::Compare(comparison, left, right));
        let differ = |this: &mut Self, comparison| {
            let equal = compare(this, comparison);
            this.eval(Op::Test(Test::Falsy, equal))
        };
        let numbers =
            |this: &mut Self| [this.eval(Op::ToNumber(left)), this.eval(Op::ToNumber(right))];
        let numeric = |this: &mut Self, name| {
            let args = numbers(this).map(Arg::Number).into();
            this.eval(Op::Runtime { name, args, result: Type::Number, throws: false })
        };
        match operator {
            BinaryOperator::Addition => self.eval(Op::Add(left, right)),
            BinaryOperator::Subtraction
            | BinaryOperator::Multiplication
            | BinaryOperator::Division => {
                let [left, right] = numbers(self);
                self.eval(Op::Arithmetic(operator.as_str(), left, right))
            }
            BinaryOperator::Remainder => numeric(self, "remainder"),
            BinaryOperator::Exponential => numeric(self, "power"),
            BinaryOperator::BitwiseAnd => numeric(self, "bit_and"),
            BinaryOperator::BitwiseOR => numeric(self, "bit_or"),
            BinaryOperator::BitwiseXOR => numeric(self, "bit_xor"),
            BinaryOperator::ShiftLeft => numeric(self, "shift_left"),
            BinaryOperator::ShiftRight => numeric(self, "shift_right"),
            BinaryOperator::ShiftRightZeroFill => numeric(self, "shift_right_unsigned"),
            BinaryOperator::LessThan => compare(self, Comparison::Less),
            BinaryOperator::LessEqualThan => compare(self, Comparison::LessOrEqual),
            BinaryOperator::GreaterThan => compare(self, Comparison::Greater),
            BinaryOperator::GreaterEqualThan => compare(self, Comparison::GreaterOrEqual),
            BinaryOperator::Equality => compare(self, Comparison::LooseEqual),
            BinaryOperator::StrictEquality => compare(self, Comparison::StrictEqual),
            BinaryOperator::Inequality => differ(self, Comparison::LooseEqual),
            BinaryOperator::StrictInequality => differ(self, Comparison::StrictEqual),
            BinaryOperator::In => {
                self.ask_runtime("has_property", [Arg::Ref(left), Arg::Ref(right)])
            }
            BinaryOperator::Instanceof => {
                self.ask_runtime("instance_of", [Arg::Ref(left), Arg::Ref(right)])
            }
        }
    }

    fn unary(&mut self, unary: &UnaryExpression) -> Operand {
        match (unary.operator, &unary.argument) {
            (UnaryOperator::Typeof, Expression::Identifier(id)) => {
                return self.type_of_name(&id.name);
            }
            (UnaryOperator::Delete, Expression::Identifier(id)) => {
                return self.delete(Place::Name(id.name.to_string()));
            }
            (UnaryOperator::Delete, Expression::ChainExpression(chain))
                if let Some(member) = chain.expression.as_member_expression() =>
            {
                return self.optional_chain(Operand::Bool(true), |this, end| {
                    let place = this.chained_place(member, Some(end));
                    this.delete(place)
                });
            }
            (UnaryOperator::Delete, other) if let Some(member) = other.as_member_expression() => {
                let place = self.member_place(member, Self::expression);
                return self.delete(place);
            }
            _ => {}
        }
        match (unary.operator, self.expression(&unary.argument)) {
            (UnaryOperator::UnaryNegation, Operand::Number(number)) => Operand::Number(-number),
            (UnaryOperator::UnaryNegation, value) => {
                self.binary(BinaryOperator::Multiplication, value, Operand::Number(-1.0))
            }
            (UnaryOperator::BitwiseNot, value) => {
                self.binary(BinaryOperator::BitwiseXOR, value, Operand::Number(-1.0))
            }
            (UnaryOperator::UnaryPlus, value) => self.eval(Op::ToNumber(value)),
            (UnaryOperator::LogicalNot, value) => self.eval(Op::Test(Test::Falsy, value)),
            (UnaryOperator::Typeof, value) => self.make("type_of", [Arg::Ref(value)]),
            (UnaryOperator::Void, _) => Operand::Undefined,
            (UnaryOperator::Delete, _) => Operand::Bool(true),
        }
    }

    fn yield_expression(&mut self, give: &YieldExpression) -> Operand {
        let is_async = self.context().kind == FunctionKind::AsyncGenerator;
        let value =
            give.argument.as_ref().map_or(Operand::Undefined, |value| self.expression(value));
        self.locate(give);
        let received = match give.argument.as_ref().filter(|_| give.delegate) {
            Some(iterable) => {
                let name = if is_async { "iterate_async" } else { "iterate_for_delegation" };
                let iteration = self.temporary_for(Op::Runtime {
                    name,
                    args: vec![Arg::Own(value), quoted(&spelling(iterable))],
                    result: Type::Any,
                    throws: true,
                });
                self.eval(Op::Drive { name: "delegate", iteration, is_async })
            }
            None => self.suspend(if is_async { "YieldAwaited" } else { "Yield" }, value),
        };
        self.return_if_asked(received, !give.delegate);
        received
    }

    /// After a generator's suspension: returns `received` if it was resumed by `return`.
    pub(super) fn return_if_asked(&mut self, received: Operand, must_await: bool) {
        let is_returning = self.eval(Op::IsReturning);
        self.when(Test::Truthy, is_returning, |this| {
            let value = if must_await { this.implied_await(received) } else { received };
            this.jump(Jump::Return(value));
        });
    }
}
