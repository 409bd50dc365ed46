//! What `replace` puts in place of each match.

use super::search::find;
use crate::heap::{JsStr, Result, StringBuilder, Units, Value};

enum Substitute<'a> {
    Function(&'a Value),
    /// Text with `$` patterns.
    Template(JsStr),
    Text(JsStr),
}

/// The result of a `replace`, built from its matches in order.
pub(crate) struct Replacement<'a> {
    text: &'a JsStr,
    substitute: Substitute<'a>,
    result: StringBuilder,
    /// How much of `text` is dealt with.
    done: usize,
}

impl<'a> Replacement<'a> {
    pub(crate) fn new(text: &'a JsStr, substitute: &'a Value) -> Result<Replacement<'a>> {
        let substitute =
            match (!substitute.is_function()).then(|| substitute.to_js_string()).transpose()? {
                None => Substitute::Function(substitute),
                Some(template) if find(template.units(), Units::Ascii("$"), 0).is_some() => {
                    Substitute::Template(template)
                }
                Some(text) => Substitute::Text(text),
            };
        Ok(Replacement { text, substitute, result: StringBuilder::default(), done: 0 })
    }

    /// Replaces the `length` units at `start`. `details` gives the match followed by its captures, and its named groups.
    pub(crate) fn add(
        &mut self,
        start: usize,
        length: usize,
        details: &dyn Fn() -> Result<(Vec<Value>, Value)>,
    ) -> Result<()> {
        let (text, end) = (self.text.units(), (start + length).min(self.text.len()));
        // Only a program's own `exec` can give a match that goes backwards. It is evaluated and left out.
        let mut discarded = StringBuilder::default();
        let result = if start < self.done { &mut discarded } else { &mut self.result };
        if start >= self.done {
            result.push_units(text.slice(std::mem::replace(&mut self.done, end)..start));
        }
        match &self.substitute {
            Substitute::Text(substitute) => result.push(substitute),
            Substitute::Template(template) => {
                let ((captures, groups), before, after) =
                    (details()?, text.slice(0..start), text.slice(end..text.len()));
                expand(result, template, &Context { before, after, captures, groups })?;
            }
            Substitute::Function(function) => {
                let (mut args, groups) = details()?;
                args.extend([start.into(), self.text.value().clone()]);
                args.extend((!groups.is_undefined()).then_some(groups));
                result.push_value(&function.call_with(&args)?)?;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result {
        let rest = self.text.slice(self.done..self.text.len());
        if self.result.is_empty() && self.done == 0 {
            return Ok(rest.into());
        }
        self.result.push(&rest);
        self.result.finish().map(Value::from)
    }
}

struct Context<'a> {
    before: Units<'a>,
    after: Units<'a>,
    captures: Vec<Value>,
    groups: Value,
}

/// GetSubstitution.
fn expand(result: &mut StringBuilder, template: &JsStr, context: &Context) -> Result<()> {
    let (units, mut done) = (template.units(), 0);
    while let Some(dollar) = find(units, Units::Ascii("$"), done) {
        result.push_units(units.slice(done..dollar));
        done = dollar + 1 + expand_pattern(result, template, dollar + 1, context)?;
    }
    result.push_units(units.slice(done..units.len()));
    Ok(())
}

/// Writes what the pattern after a `$` stands for, and returns its length.
fn expand_pattern(
    result: &mut StringBuilder,
    template: &JsStr,
    start: usize,
    context: &Context,
) -> Result<usize> {
    let character = |at| template.units().get(at).and_then(|unit| char::from_u32(unit.into()));
    let digit = |at| Some(character(at)?.to_digit(10)? as usize);
    let mut push =
        |value: &Value| if value.is_undefined() { Ok(()) } else { result.push_value(value) };

    let two_digits = digit(start).zip(digit(start + 1)).map(|(tens, ones)| (10 * tens + ones, 2));
    let mut numbers = two_digits.into_iter().chain(digit(start).map(|index| (index, 1)));
    if let Some((index, length)) =
        numbers.find(|(index, _)| (1..context.captures.len()).contains(index))
    {
        return push(&context.captures[index]).map(|()| length);
    }
    match character(start) {
        Some('$') => result.push_str("$"),
        Some('&') => push(&context.captures[0])?,
        Some('`') => result.push_units(context.before),
        Some('\'') => result.push_units(context.after),
        Some('<')
            if !context.groups.is_undefined()
                && let Some(end) = find(template.units(), Units::Ascii(">"), start) =>
        {
            return push(&context.groups.get(template.slice(start + 1..end))?)
                .map(|()| end + 1 - start);
        }
        _ => {
            result.push_str("$");
            return Ok(0);
        }
    }
    Ok(1)
}
