//! Strings, templates, regular expressions, arrays and objects, as they are written.

use std::collections::{HashSet, VecDeque};

use oxc_ast::ast::{
    ArrayExpression, ArrayExpressionElement, Expression, ObjectExpression, ObjectProperty,
    ObjectPropertyKind, PropertyKind, RegExpLiteral, TemplateLiteral,
};

use super::super::ir::{Arg, FunctionKind, Nest, Operand, VarId, VarKind};
use super::calls::spelling;
use super::functions::Head;
use super::places::Key;
use super::{Lowering, quoted};

/// No more values than this are alive at once for one literal, so that a long table compiles in linear time.
pub const MAX_AT_ONCE: usize = 32;

/// oxc writes a lone surrogate, and U+FFFD itself, as U+FFFD and four hexadecimal digits.
fn code_units(text: &str, has_lone_surrogates: bool) -> Vec<u16> {
    if !has_lone_surrogates {
        return text.encode_utf16().collect();
    }
    let mut pieces = text.split('\u{FFFD}');
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for (digits, rest) in pieces.filter_map(|piece| piece.split_at_checked(4)) {
        units.extend(u16::from_str_radix(digits, 16).into_iter().chain(rest.encode_utf16()));
    }
    units
}

impl Lowering<'_> {
    pub(super) fn string(&mut self, text: &str, has_lone_surrogates: bool) -> Operand {
        Operand::Literal(self.program.string(code_units(text, has_lone_surrogates)))
    }

    pub(super) fn template(&mut self, template: &TemplateLiteral) -> Operand {
        match self.template_parts(template) {
            parts if template.expressions.is_empty() => parts[0],
            parts => self.call_runtime("template", [Arg::Slice(parts)]),
        }
    }

    /// The texts and values of a template, as primitives. There is at least one.
    pub(super) fn template_parts(&mut self, template: &TemplateLiteral) -> Vec<Operand> {
        let mut parts = Vec::new();
        for (index, quasi) in template.quasis.iter().enumerate() {
            let text = quasi.value.cooked.as_ref().map_or("", |cooked| cooked.as_str());
            if template.expressions.is_empty() {
                return vec![self.string(text, quasi.lone_surrogates)];
            }
            parts.extend((!text.is_empty()).then(|| self.string(text, quasi.lone_surrogates)));
            if let Some(part) = template.expressions.get(index) {
                let value = self.expression(part);
                parts.push(self.call_runtime("template_part", [Arg::Own(value)]));
            }
        }
        parts
    }

    /// The first argument of a template's tag.
    pub(super) fn template_strings(&mut self, template: &TemplateLiteral) -> Operand {
        let cook = |quasi: &oxc_ast::ast::TemplateElement| {
            quasi
                .value
                .cooked
                .map_or(Operand::Undefined, |cooked| self.string(&cooked, quasi.lone_surrogates))
        };
        let cooked = template.quasis.iter().map(cook).collect();
        let raw =
            template.quasis.iter().map(|quasi| self.string(&quasi.value.raw, false)).collect();
        self.make("template_strings", [Arg::RealmSlot, Arg::Slice(cooked), Arg::Slice(raw)])
    }

    pub(super) fn regexp(&mut self, literal: &RegExpLiteral) -> Operand {
        let parts = [
            self.literal(&literal.regex.pattern.text),
            self.literal(&literal.regex.flags.to_string()),
        ];
        self.locate(literal);
        self.call_runtime("regexp", parts.map(Arg::Literal))
    }

    pub(super) fn array(&mut self, array: &ArrayExpression) -> Operand {
        self.gather(array.elements.iter().map(|element| match element {
            ArrayExpressionElement::SpreadElement(spread) => (Some(&spread.argument), true),
            other => (other.as_expression(), false),
        }))
    }

    /// An array of items, each with whether it is spread. `None` is a hole.
    pub(super) fn gather<'n, 'a: 'n>(
        &mut self,
        items: impl Iterator<Item = (Option<&'n Expression<'a>>, bool)>,
    ) -> Operand {
        let mut items: VecDeque<_> = items.collect();
        let next_run = |this: &mut Self, items: &mut VecDeque<(Option<&Expression>, bool)>| {
            let plain = std::iter::from_fn(|| items.pop_front_if(|(_, is_spread)| !*is_spread));
            Arg::Array(
                plain
                    .take(MAX_AT_ONCE)
                    .map(|(item, _)| item.map_or(Operand::Hole, |item| this.expression(item)))
                    .collect(),
            )
        };
        let first = next_run(self, &mut items);
        let array = self.make("array", [first]);
        while !items.is_empty() {
            self.nest(Nest::Group, |this| match items.pop_front_if(|(_, is_spread)| *is_spread) {
                Some((Some(iterable), _)) => {
                    let spread = this.read_only(iterable);
                    this.locate(iterable);
                    this.run(
                        "append_spread",
                        [Arg::Ref(array), Arg::Ref(spread), quoted(&spelling(iterable))],
                    );
                }
                _ => {
                    let run = next_run(this, &mut items);
                    this.tell("append", [Arg::Ref(array), run]);
                }
            });
        }
        array
    }

    pub(super) fn object(&mut self, object: &ObjectExpression) -> Operand {
        let has_method = |property: &ObjectPropertyKind| matches!(property, ObjectPropertyKind::ObjectProperty(property) if is_method(property));
        if !(object.properties.iter().any(has_method) && self.source(object.span).contains("super"))
        {
            return self.object_with_home(object, None);
        }
        let result = self.temporary();
        self.scope(|this| {
            let home = this.hidden("home", VarKind::Unchecked);
            let value = this.object_with_home(object, Some(home));
            this.copy(home, value);
            this.copy(result, value);
        });
        Operand::Var(result)
    }

    /// The leading properties with fixed, distinct names are made in one step, and the others are added one by one.
    fn object_with_home(&mut self, object: &ObjectExpression, home: Option<VarId>) -> Operand {
        let (mut names, mut keys, mut values) = (HashSet::new(), Vec::new(), Vec::new());
        for property in object.properties.iter().take(MAX_AT_ONCE) {
            let ObjectPropertyKind::ObjectProperty(property) = property else { break };
            let is_fixed = |name: &str| {
                !name.starts_with(|first: char| first.is_ascii_digit())
                    && !name.contains('\u{FFFD}')
                    && name != "__proto__"
            };
            let name = property.key.static_name().filter(|name| {
                is_fixed(name) && !property.computed && property.kind == PropertyKind::Init
            });
            let Some(name) = name.filter(|name| names.insert(name.to_string())) else { break };
            keys.push(self.literal(&name));
            values.push(self.property_value(property, &name, home));
        }
        let others = &object.properties[keys.len()..];
        self.program.templates.push(keys);
        let target = self.make(
            "Template::create",
            [Arg::Template(self.program.templates.len() - 1), Arg::Array(values)],
        );
        for property in others {
            self.nest(Nest::Group, |this| match property {
                ObjectPropertyKind::ObjectProperty(property) => {
                    this.add_property(target, property, home)
                }
                ObjectPropertyKind::SpreadProperty(spread) => {
                    let source = this.expression(&spread.argument);
                    this.run("spread_properties", [Arg::Ref(target), Arg::Ref(source)]);
                }
            });
        }
        target
    }

    fn property_value(
        &mut self,
        property: &ObjectProperty,
        name: &str,
        home: Option<VarId>,
    ) -> Operand {
        match &property.value {
            Expression::FunctionExpression(method) if is_method(property) => self.function(
                method,
                name,
                Some(Head { home, ..Head::new(name, FunctionKind::Method, property.span) }),
            ),
            value => self.named_expression(value, name),
        }
    }

    fn add_property(&mut self, target: Operand, property: &ObjectProperty, home: Option<VarId>) {
        if !property.computed
            && !property.shorthand
            && !is_method(property)
            && property.key.is_specific_static_name("__proto__")
        {
            let prototype = self.expression(&property.value);
            return self.run("set_literal_prototype", [Arg::Ref(target), Arg::Ref(prototype)]);
        }
        let role = match property.kind {
            PropertyKind::Init => "Method",
            PropertyKind::Get => "Getter",
            PropertyKind::Set => "Setter",
        };
        let key = self.property_key(&property.key);
        let value = self.value_under(
            key,
            role,
            property.value.is_anonymous_function_definition(),
            |this, name| this.property_value(property, name, home),
        );
        match property.kind {
            PropertyKind::Init => self.define_field(target, key, value),
            _ => self.define_method(target, key, value, role, true),
        }
    }

    /// The value that `lower` makes for a definition under `key`, named after the key if it `is_anonymous`.
    pub(super) fn value_under(
        &mut self,
        key: Key,
        role: &str,
        is_anonymous: bool,
        lower: impl FnOnce(&mut Self, &str) -> Operand,
    ) -> Operand {
        if let (Key::Fixed(name) | Key::Private(Operand::Literal(name)), "Method") = (key, role) {
            return lower(self, &String::from_utf16_lossy(&self.program.literals[name.0].units));
        }
        let value = lower(self, "");
        if is_anonymous {
            self.run(
                "name_function",
                [Arg::Ref(value), Arg::Ref(key.operand()), Arg::Text(format!("Role::{role}"))],
            );
        }
        value
    }

    pub(super) fn define_field(&mut self, target: Operand, key: Key, value: Operand) {
        match key {
            Key::Fixed(_) | Key::Private(_) => self.run(
                "Cache::define",
                [Arg::Cache, Arg::Ref(target), Arg::Ref(key.operand()), Arg::Own(value)],
            ),
            _ => self
                .run("define_field", [Arg::Ref(target), Arg::Ref(key.operand()), Arg::Own(value)]),
        }
    }

    pub(super) fn define_method(
        &mut self,
        target: Operand,
        key: Key,
        function: Operand,
        role: &str,
        is_enumerable: bool,
    ) {
        if let (Key::Fixed(name), "Getter") = (key, role) {
            self.program.getter_keys.insert(name);
        }
        let role = Arg::Text(format!("Role::{role}"));
        self.run(
            "define_method",
            [
                Arg::Ref(target),
                Arg::Ref(key.operand()),
                Arg::Own(function),
                role,
                super::flag(is_enumerable),
            ],
        );
    }
}

fn is_method(property: &ObjectProperty) -> bool {
    property.method || property.kind != PropertyKind::Init
}
