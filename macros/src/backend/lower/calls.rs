//! Calls, `new`, and the optional chains that calls and members can be part of.

use oxc_ast::ast::{
    Argument, CallExpression, ChainElement, Expression, MemberExpression, NewExpression,
    StaticMemberExpression, TaggedTemplateExpression,
};

use super::super::ir::{Arg, Label, Nest, Op, Operand, Stmt, Test};
use super::places::Place;
use super::{Lowering, quoted};

/// A call's arguments: known one by one, or gathered in an array because some are spread.
pub enum Arguments {
    Listed(Vec<Operand>),
    Gathered(Operand),
    /// Those of the running constructor, for `super`.
    Forwarded,
}

/// An expression as V8 spells it in an error message.
pub fn spelling(expression: &Expression) -> String {
    /// Past this, a long chain of calls would make the messages grow quadratically.
    const MAX_DEPTH: usize = 12;
    fn spell(expression: &Expression, depth: usize) -> String {
        let inner = |inner| spell(inner, depth + 1);
        let member = |member: &MemberExpression| {
            let (object, dot) =
                (spell(member.object(), depth + 1), if member.optional() { "?." } else { "." });
            match (member, member.static_property_name()) {
                (_, Some(name)) => format!("{object}{dot}{name}"),
                (MemberExpression::PrivateFieldExpression(private), _) => {
                    format!("{object}{dot}#{}", private.field.name)
                }
                (MemberExpression::ComputedMemberExpression(computed), _) => {
                    format!("{object}[{}]", spell(&computed.expression, depth + 1))
                }
                _ => object,
            }
        };
        match expression {
            _ if depth > MAX_DEPTH => "(intermediate value)".to_owned(),
            Expression::Identifier(id) => id.name.to_string(),
            Expression::ThisExpression(_) => "this".to_owned(),
            Expression::NullLiteral(_) => "null".to_owned(),
            Expression::ObjectExpression(object) => format!(
                "{{{}}}",
                "(intermediate value)".repeat(object.properties.len().min(MAX_DEPTH))
            ),
            Expression::ArrayExpression(array) => {
                let items = array.elements.iter().take(MAX_DEPTH).map(|item| {
                    item.as_expression()
                        .map_or_else(String::new, |item| spell(item, depth + MAX_DEPTH / 2))
                });
                format!("[{}]", items.collect::<Vec<_>>().join(","))
            }
            Expression::NumericLiteral(number) => number.value.to_string(),
            Expression::BooleanLiteral(truth) => truth.value.to_string(),
            Expression::StringLiteral(text) => format!("\"{}\"", text.value),
            Expression::CallExpression(call) => format!("{}(...)", inner(&call.callee)),
            Expression::ChainExpression(chain) => chain
                .expression
                .as_member_expression()
                .map_or_else(|| "(intermediate value)".to_owned(), member),
            other => other
                .as_member_expression()
                .map_or_else(|| "(intermediate value)".to_owned(), member),
        }
    }
    spell(expression, 0)
}

/// Whether a call passes `arguments` on only to be read, in the ways that old code does.
fn only_reads_arguments(call: &CallExpression) -> bool {
    let is_arguments = |argument: &Argument| {
        argument.as_expression().is_some_and(|argument| argument.is_specific_id("arguments"))
    };
    let readers: &[&str] = match call.arguments.iter().position(is_arguments) {
        Some(0) => &["slice.call", "slice.apply", "Array.from", "console.log"],
        Some(1) => &[".apply", "console.log"],
        _ => return false,
    };
    let spelled = spelling(&call.callee);
    readers.iter().any(|ending| spelled.ends_with(ending))
}

impl Lowering<'_> {
    /// Lowers a chain with `?.` in it. `link` gets the label to break to, which leaves `skipped` as the result.
    pub(super) fn optional_chain(
        &mut self,
        skipped: Operand,
        link: impl FnOnce(&mut Self, Label) -> Operand,
    ) -> Operand {
        let (result, end) = (self.temporary_for(Op::Copy(skipped)), self.label());
        self.nest(Nest::Block(end), |this| {
            let value = link(this, end);
            this.copy(result, value);
        });
        Operand::Var(result)
    }

    pub(super) fn chain(&mut self, element: &ChainElement) -> Operand {
        self.optional_chain(Operand::Undefined, |this, end| {
            match (element, element.as_member_expression()) {
                (ChainElement::CallExpression(call), _) => this.call(call, Some(end)),
                (_, Some(member)) => this.member(member, Some(end)).0,
                (other, None) => this.unsupported("TypeScript", other),
            }
        })
    }

    fn skip_if_nullish(&mut self, value: Operand, end: Option<Label>) {
        end.into_iter().for_each(|end| {
            self.when(Test::Nullish, value, |this| this.out.push(Stmt::Break(end)))
        });
    }

    /// An expression that may be a link of the chain that ends at `end`. Also gives the `this` for calling it.
    fn link(&mut self, expression: &Expression, end: Option<Label>) -> (Operand, Operand) {
        match (expression, expression.as_member_expression()) {
            (_, Some(member)) => self.member(member, end),
            (Expression::CallExpression(call), _) => (self.call(call, end), Operand::Undefined),
            (Expression::ChainExpression(chain), _)
                if let Some(member) = chain.expression.as_member_expression() =>
            {
                let receiver = self.temporary_for(Op::Copy(Operand::Undefined));
                let value = self.optional_chain(Operand::Undefined, |this, end| {
                    let (value, object) = this.member(member, Some(end));
                    this.copy(receiver, object);
                    value
                });
                (value, Operand::Var(receiver))
            }
            _ => (self.read_only(expression), Operand::Undefined),
        }
    }

    pub(super) fn chained_place(&mut self, member: &MemberExpression, end: Option<Label>) -> Place {
        self.member_place(member, |this, object| {
            let object = this.link(object, end).0;
            this.skip_if_nullish(object, end.filter(|_| member.optional()));
            object
        })
    }

    /// Gives the member's value and its object.
    pub(super) fn member(
        &mut self,
        member: &MemberExpression,
        end: Option<Label>,
    ) -> (Operand, Operand) {
        let place = self.chained_place(member, end);
        let object = if let Place::Property(object, _) | Place::Super { this: object, .. } = place {
            object
        } else {
            Operand::Undefined
        };
        (self.load(&place), object)
    }

    pub(super) fn arguments(
        &mut self,
        arguments: &[Argument],
        lower: fn(&mut Self, &Expression) -> Operand,
    ) -> Arguments {
        if !arguments.iter().any(Argument::is_spread) {
            return Arguments::Listed(
                arguments.iter().map(|argument| lower(self, argument.to_expression())).collect(),
            );
        }
        if let [Argument::SpreadElement(only)] = arguments {
            let (iterable, name) =
                (self.read_only(&only.argument), quoted(&spelling(&only.argument)));
            self.locate(&only.argument);
            return Arguments::Gathered(
                self.call_runtime("spread_alone", [Arg::Own(iterable), name]),
            );
        }
        Arguments::Gathered(self.gather(arguments.iter().map(|argument| match argument {
            Argument::SpreadElement(spread) => (Some(&spread.argument), true),
            plain => (plain.as_expression(), false),
        })))
    }

    pub(super) fn call(&mut self, call: &CallExpression, end: Option<Label>) -> Operand {
        if let Expression::Super(_) = call.callee {
            return self.super_call(|this| this.arguments(&call.arguments, Self::expression));
        }
        if let Expression::StaticMemberExpression(member) = &call.callee
            && member.property.name == "then"
            && end.is_none()
            && !matches!(member.object, Expression::Super(_))
            && call.arguments.len() <= 2
            && !call.arguments.iter().any(Argument::is_spread)
        {
            return self.call_then(member, call);
        }
        let (callee, this) = self.link(&call.callee, end);
        if let Some(Stmt::Eval { op: Op::Runtime { name: name @ "get", .. }, .. }) =
            self.out.last_mut()
        {
            *name = "get_method";
        }
        let at = self.at;
        self.skip_if_nullish(callee, end.filter(|_| call.optional));
        let lower = if only_reads_arguments(call) { Self::read_only } else { Self::expression };
        let arguments = self.arguments(&call.arguments, lower);
        self.at = at;
        self.call_with(callee, this, arguments, spelling(&call.callee))
    }

    /// `promise.then(…)` is frequent enough to have a call of its own, which a plain promise answers directly.
    fn call_then(&mut self, member: &StaticMemberExpression, call: &CallExpression) -> Operand {
        let promise = self.expression(&member.object);
        self.locate(&member.property);
        let then = self.call_runtime("get_then", [Arg::Cache, Arg::Ref(promise), Arg::At]);
        let handler = |index| {
            call.arguments.get(index).map_or(Operand::Undefined, |handler| {
                self.expression(Argument::to_expression(handler))
            })
        };
        let [first, second] = [0, 1].map(handler).map(Arg::Own);
        self.locate(&member.property);
        let (count, name) =
            (Arg::Text(call.arguments.len().to_string()), quoted(&spelling(&call.callee)));
        self.call_runtime(
            "invoke_then",
            [Arg::Ref(then), Arg::Ref(promise), first, second, count, name],
        )
    }

    pub(super) fn call_with(
        &mut self,
        callee: Operand,
        this: Operand,
        arguments: Arguments,
        name: String,
    ) -> Operand {
        match arguments {
            Arguments::Listed(arguments) => {
                self.eval(Op::Call { callee, this, arguments, name, is_awaited: false })
            }
            Arguments::Gathered(array) => self.call_runtime(
                "call_spread",
                [Arg::Ref(callee), Arg::Ref(this), Arg::Ref(array), quoted(&name)],
            ),
            Arguments::Forwarded => {
                unreachable!("only a default constructor forwards its arguments")
            }
        }
    }

    /// Constructs `class` for `new_target`.
    pub(super) fn construct(
        &mut self,
        class: Operand,
        arguments: Arguments,
        new_target: Operand,
        name: &str,
    ) -> Operand {
        let (function, arguments) = match arguments {
            Arguments::Listed(arguments) => ("construct", Arg::Slice(arguments)),
            Arguments::Gathered(array) => ("construct_spread", Arg::Ref(array)),
            Arguments::Forwarded => ("construct", Arg::Text("call.args".to_owned())),
        };
        self.call_runtime(
            function,
            [Arg::Cache, Arg::Ref(class), arguments, Arg::Ref(new_target), quoted(name)],
        )
    }

    pub(super) fn new_expression(&mut self, new: &NewExpression) -> Operand {
        let class = self.expression(&new.callee);
        let arguments = self.arguments(&new.arguments, Self::expression);
        self.locate(new);
        self.construct(class, arguments, class, &spelling(&new.callee))
    }

    pub(super) fn tagged_template(&mut self, tagged: &TaggedTemplateExpression) -> Operand {
        let (tag, this) = self.link(&tagged.tag, None);
        let mut arguments = vec![self.template_strings(&tagged.quasi)];
        arguments.extend(tagged.quasi.expressions.iter().map(|part| self.expression(part)));
        self.locate(&tagged.quasi);
        self.call_with(tag, this, Arguments::Listed(arguments), spelling(&tagged.tag))
    }
}
