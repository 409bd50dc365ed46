//! Destructuring. Declarations and assignments have separate syntax trees for it, which are first read as one.

use oxc_ast::ast::{
    AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty, BindingPattern,
    Expression, PropertyKey, SimpleAssignmentTarget, VariableDeclaration,
};

use super::super::ir::{Arg, Op, Operand, Test, Type};
use super::calls::spelling;
use super::literals::MAX_AT_ONCE;
use super::places::Key;
use super::{Lowering, flag, quoted};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Initialize,
    Assign,
}

impl Mode {
    pub fn of(declaration: &VariableDeclaration) -> Mode {
        if declaration.kind.is_var() { Mode::Assign } else { Mode::Initialize }
    }
}

pub enum Pattern<'n, 'a> {
    Name(&'n str),
    Place(&'n SimpleAssignmentTarget<'a>),
    /// With the rest element.
    Array(Vec<Option<Element<'n, 'a>>>, Option<Box<Pattern<'n, 'a>>>),
    /// A property with no key is a shorthand.
    Object(Vec<(Option<&'n PropertyKey<'a>>, Element<'n, 'a>)>, Option<Box<Pattern<'n, 'a>>>),
}

/// A pattern and its default.
pub struct Element<'n, 'a>(Pattern<'n, 'a>, Option<&'n Expression<'a>>);

impl<'n, 'a> From<&'n BindingPattern<'a>> for Element<'n, 'a> {
    fn from(pattern: &'n BindingPattern<'a>) -> Self {
        match pattern {
            BindingPattern::AssignmentPattern(with_default) => {
                Element((&with_default.left).into(), Some(&with_default.right))
            }
            plain => Element(plain.into(), None),
        }
    }
}

impl<'n, 'a> From<&'n BindingPattern<'a>> for Pattern<'n, 'a> {
    fn from(pattern: &'n BindingPattern<'a>) -> Self {
        match pattern {
            BindingPattern::BindingIdentifier(id) => Pattern::Name(id.name.as_str()),
            BindingPattern::AssignmentPattern(with_default) => (&with_default.left).into(),
            BindingPattern::ArrayPattern(array) => Pattern::Array(
                array.elements.iter().map(|element| element.as_ref().map(Element::from)).collect(),
                array.rest.as_ref().map(|rest| Box::new((&rest.argument).into())),
            ),
            BindingPattern::ObjectPattern(object) => Pattern::Object(
                object
                    .properties
                    .iter()
                    .map(|property| (Some(&property.key), (&property.value).into()))
                    .collect(),
                object.rest.as_ref().map(|rest| Box::new((&rest.argument).into())),
            ),
        }
    }
}

impl<'n, 'a> From<&'n AssignmentTargetMaybeDefault<'a>> for Element<'n, 'a> {
    fn from(target: &'n AssignmentTargetMaybeDefault<'a>) -> Self {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(with_default) => {
                Element((&with_default.binding).into(), Some(&with_default.init))
            }
            plain => Element(plain.to_assignment_target().into(), None),
        }
    }
}

impl<'n, 'a> From<&'n AssignmentTarget<'a>> for Pattern<'n, 'a> {
    fn from(target: &'n AssignmentTarget<'a>) -> Self {
        let property = |property: &'n AssignmentTargetProperty<'a>| match property {
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(keyed) => {
                (Some(&keyed.name), (&keyed.binding).into())
            }
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                (None, Element(Pattern::Name(short.binding.name.as_str()), short.init.as_ref()))
            }
        };
        match target {
            AssignmentTarget::AssignmentTargetIdentifier(id) => Pattern::Name(id.name.as_str()),
            AssignmentTarget::ArrayAssignmentTarget(array) => Pattern::Array(
                array.elements.iter().map(|element| element.as_ref().map(Element::from)).collect(),
                array.rest.as_ref().map(|rest| Box::new((&rest.target).into())),
            ),
            AssignmentTarget::ObjectAssignmentTarget(object) => Pattern::Object(
                object.properties.iter().map(property).collect(),
                object.rest.as_ref().map(|rest| Box::new((&rest.target).into())),
            ),
            simple => Pattern::Place(simple.to_simple_assignment_target()),
        }
    }
}

impl Pattern<'_, '_> {
    /// The name that an anonymous function gets from being bound here.
    pub fn name(&self) -> &str {
        if let Pattern::Name(name) = self { name } else { "" }
    }
}

impl Lowering<'_> {
    /// `pattern = source`, giving the value. An anonymous function is called `name`.
    pub(super) fn bind_source(
        &mut self,
        pattern: Pattern,
        mode: Mode,
        source: Option<&Expression>,
        name: &str,
    ) -> Operand {
        let mut value = Operand::Undefined;
        let spelled = source.map(spelling).unwrap_or_default();
        self.bind_element(Element(pattern, None), mode, &spelled, |this| {
            value = source.map_or(Operand::Undefined, |source| this.named_expression(source, name));
            value
        });
        value
    }

    /// An expression whose value is not used. `[a, b] = [b, a]` then needs no array, unless iteration is patched.
    pub(super) fn expression_for_effect(&mut self, expression: &Expression) {
        if let Expression::AssignmentExpression(assignment) = expression
            && let Expression::ArrayExpression(array) = &assignment.right
            && let Pattern::Array(elements, None) = Pattern::from(&assignment.left)
            && let Some(sources) =
                array.elements.iter().map(|item| item.as_expression()).collect::<Option<Vec<_>>>()
            && sources.len() == elements.len()
            && sources.len() <= MAX_AT_ONCE
        {
            let items = sources.into_iter().map(|source| self.expression(source)).collect();
            return self.bind_listed(elements, items, &spelling(&assignment.right));
        }
        self.expression(expression);
    }

    fn bind_listed(&mut self, elements: Vec<Option<Element>>, items: Vec<Operand>, spelled: &str) {
        let iteration = self.temporary_for(Op::Copy(Operand::Hole));
        let is_pristine = self.eval(Op::Runtime {
            name: "is_pristine",
            args: Vec::new(),
            result: Type::Bool,
            throws: false,
        });
        self.when(Test::Falsy, is_pristine, |this| {
            let array = this.make("array", [Arg::Array(items.clone())]);
            let started = this.call_runtime("iterate", [Arg::Own(array), quoted(spelled)]);
            this.copy(iteration, started);
        });
        let iteration = Operand::Var(iteration);
        let bind_all = |this: &mut Self| {
            for (element, item) in elements.into_iter().zip(items) {
                let args = [Arg::Ref(iteration), Arg::Own(item), Arg::At];
                this.bind_next(element, Mode::Assign, |this| {
                    this.call_runtime("next_or_listed", args)
                });
            }
        };
        self.protect(bind_all, |this, threw| {
            this.run("close", [Arg::Ref(iteration), Arg::Bool(threw)])
        });
    }

    /// One place of an array pattern, which may be empty.
    fn bind_next(
        &mut self,
        element: Option<Element>,
        mode: Mode,
        next: impl FnOnce(&mut Self) -> Operand,
    ) {
        match element {
            Some(element) => self.bind_element(element, mode, "", next),
            None => _ = next(self),
        }
    }

    /// Binds what `fetch` gives, or else `default`.
    pub(super) fn bind_pattern<'n, 'a>(
        &mut self,
        pattern: Pattern<'n, 'a>,
        default: Option<&'n Expression<'a>>,
        mode: Mode,
        fetch: impl FnOnce(&mut Self) -> Operand,
    ) {
        self.bind_element(Element(pattern, default), mode, "", fetch);
    }

    /// `spelled` is how the source spells the value, for error messages.
    fn bind_element(
        &mut self,
        Element(pattern, default): Element,
        mode: Mode,
        spelled: &str,
        fetch: impl FnOnce(&mut Self) -> Operand,
    ) {
        let place =
            if let Pattern::Place(target) = pattern { Some(self.place(target)) } else { None };
        let mut value = fetch(self);
        if let Some(default) = default {
            let chosen = self.temporary_for(Op::Copy(value));
            self.when(Test::Undefined, Operand::Var(chosen), |this| {
                let default = this.named_expression(default, pattern.name());
                this.copy(chosen, default);
            });
            value = Operand::Var(chosen);
        }
        match pattern {
            Pattern::Name(name) if mode == Mode::Initialize => self.initialize_name(name, value),
            Pattern::Name(name) => self.assign_name(name, value),
            Pattern::Place(_) => place.into_iter().for_each(|place| self.store(&place, value)),
            Pattern::Array(elements, rest) => {
                self.bind_array(elements, rest, mode, (value, spelled))
            }
            Pattern::Object(properties, rest) => {
                self.bind_object(properties, rest, mode, (value, spelled))
            }
        }
    }

    fn bind_array(
        &mut self,
        elements: Vec<Option<Element>>,
        rest: Option<Box<Pattern>>,
        mode: Mode,
        (value, spelled): (Operand, &str),
    ) {
        let is_plain =
            |pattern: &Pattern| matches!(pattern, Pattern::Name(_)) && mode == Mode::Initialize;
        let cannot_fail =
            elements.iter().flatten().all(|element| element.1.is_none() && is_plain(&element.0))
                && rest.as_deref().is_none_or(is_plain);
        // Counting is enough only if no code could lengthen an array whose end has been met.
        let start = if cannot_fail && rest.is_none() { "iterate_counting" } else { "iterate" };
        let iteration = self.call_runtime(start, [Arg::Own(value), quoted(spelled)]);
        let bind_all = |this: &mut Self| {
            for (count, element) in elements.into_iter().enumerate() {
                let count = Arg::Number(Operand::Number(count as f64));
                let next = |this: &mut Self| {
                    this.call_runtime("next_or_undefined", [Arg::Ref(iteration), count, Arg::At])
                };
                this.bind_next(element, mode, next);
            }
            rest.into_iter().for_each(|rest| {
                this.bind_pattern(*rest, None, mode, |this| {
                    this.call_runtime("remaining_items", [Arg::Ref(iteration)])
                })
            });
        };
        if cannot_fail {
            bind_all(self);
            return self.run("close", [Arg::Ref(iteration), flag(false)]);
        }
        self.protect(bind_all, |this, threw| {
            this.run("close", [Arg::Ref(iteration), Arg::Bool(threw)])
        });
    }

    fn bind_object(
        &mut self,
        properties: Vec<(Option<&PropertyKey>, Element)>,
        rest: Option<Box<Pattern>>,
        mode: Mode,
        (value, spelled): (Operand, &str),
    ) {
        let first = properties.first().and_then(|(key, element)| {
            key.map_or(Some(element.0.name().into()), PropertyKey::static_name)
        });
        let check = [Arg::Ref(value), quoted(&first.unwrap_or_default()), quoted(spelled), Arg::At];
        self.run("require_destructurable", check);
        let mut seen = Vec::new();
        for (key, element) in properties {
            let key = match key {
                Some(key) => self.property_key(key),
                None => Key::Fixed(self.literal(element.0.name())),
            };
            seen.push(key.operand());
            self.bind_element(element, mode, "", |this| this.get(value, key));
        }
        if let Some(rest) = rest {
            self.bind_pattern(*rest, None, mode, |this| {
                this.call_runtime("remaining_properties", [Arg::Ref(value), Arg::Slice(seen)])
            });
        }
    }
}
