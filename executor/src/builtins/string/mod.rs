//! `String`. Positions count UTF-16 code units.

mod iterator;
mod pattern;
mod replacement;
mod search;
mod transform;
mod unicode;

pub(super) use pattern::split_limit;
pub(super) use replacement::Replacement;
pub(super) use unicode::{
    code_point_at, code_points, push_code_point, to_lower_case, to_upper_case,
};

use super::support::{
    given, position_at, relative_index, relative_range, shared_function, this_primitive,
    wrap_if_new,
};
use crate::heap::{JsStr, Result, StringBuilder, Value, lit};
use crate::runtime::{
    Call, Class, Member, Quick, constant, method, symbol, throw, unsupported, value,
};
use transform::Side::{End, Start};

pub(super) static STRING: Class = Class::new(lit!("String"), 1, construct)
    .statics(&[
        method!("fromCharCode", 1, unicode::from_char_code),
        method!("fromCodePoint", 1, unicode::from_code_point),
        method!("raw", 1, raw),
    ])
    .members(&[
        constant!("length", 0),
        method!("at", 1, at),
        method!("charAt", 1, |call| at_position(call, lit!("").into(), |text, at| text
            .at(at)
            .map(Value::from))),
        method!("charCodeAt", 1, |call| at_position(call, f64::NAN.into(), char_code))
            .known_as(Quick::CharCodeAt),
        method!("codePointAt", 1, |call| at_position(call, Value::UNDEFINED, |text, at| {
            (at < text.len()).then(|| code_point_at(text.units(), at).0.into())
        })),
        method!("concat", 1, concat),
        method!("endsWith", 1, search::ends_with),
        method!("includes", 1, search::includes),
        method!("indexOf", 1, search::index_of),
        method!("isWellFormed", 0, |call| Ok(
            unicode::is_well_formed(this_text(call)?.units()).into()
        )),
        method!("lastIndexOf", 1, search::last_index_of),
        method!("match", 1, |call| pattern::through_regexp(call, &symbol::MATCH, lit!(""))),
        method!("matchAll", 1, pattern::match_all),
        method!("normalize", 0, unicode::normalize),
        method!("padEnd", 1, |call| transform::pad(call, End)),
        method!("padStart", 1, |call| transform::pad(call, Start)),
        method!("repeat", 1, transform::repeat),
        method!("replace", 2, |call| pattern::replace(call, 1)),
        method!("replaceAll", 2, pattern::replace_all),
        method!("search", 1, |call| pattern::through_regexp(call, &symbol::SEARCH, lit!(""))),
        method!("slice", 2, slice),
        method!("split", 2, pattern::split),
        method!("substr", 2, substr),
        method!("substring", 2, substring),
        method!("startsWith", 1, search::starts_with),
        method!("toString", 0, value_of),
        method!("toWellFormed", 0, |call| Ok(Value::from(&*this_text(call)?.to_str()))),
        method!("trim", 0, |call| transform::trim(call, &[Start, End])),
        value!("trimStart", trim_start_function),
        value!("trimLeft", trim_start_function),
        value!("trimEnd", trim_end_function),
        value!("trimRight", trim_end_function),
        method!("toLowerCase", 0, unicode::to_lower_case),
        method!("toUpperCase", 0, unicode::to_upper_case),
        method!("valueOf", 0, value_of),
        method!(&symbol::ITERATOR, "[Symbol.iterator]", 0, iterator::create),
    ])
    .mixins(&[super::locale::STRING_MEMBERS, HTML_MEMBERS]);

macro_rules! html_members {
    ($($name:literal)*) => { &[$(unsupported!($name, "write the HTML in a template literal")),*] };
}
static HTML_MEMBERS: &[Member] = html_members!("anchor" "big" "blink" "bold" "fontcolor" "fontsize" "fixed" "italics" "link" "small" "strike" "sub" "sup");

fn construct(call: &Call) -> Result {
    let text = match call.args.first() {
        Some(symbol) if symbol.is_symbol() && call.new_target.is_undefined() => {
            symbol.describe().into()
        }
        Some(value) => value.to_js_string()?.into(),
        None => lit!("").into(),
    };
    wrap_if_new(call, &STRING, text)
}

#[inline]
fn require_this(call: &Call) -> Result<()> {
    if call.this.is_nullish() {
        return throw!(
            TypeError,
            "String.prototype.{} called on null or undefined",
            call.callee.info.name
        );
    }
    Ok(())
}

/// `this` as a string.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn this_text(call: &Call) -> Result<JsStr> {
    #[cold]
    fn converting(call: &Call) -> Result<JsStr> {
        require_this(call).and_then(|()| call.this.to_js_string())
    }
    call.this.as_string().map_or_else(|| converting(call), |text| Ok(text.clone()))
}

/// The argument at `index` as a position from 0 to `length`.
#[inline]
fn clamped(call: &Call, index: usize, length: usize, default: usize) -> Result<usize> {
    given(call, index).map_or(Ok(default), |position| Ok(position.to_count()?.min(length)))
}

fn value_of(call: &Call) -> Result {
    this_primitive(call, &STRING, |value| value.as_string().is_some()).cloned()
}

fn trim_start_function() -> Value {
    shared_function!("trimStart", 0, |call| transform::trim(call, &[Start])).into()
}

fn trim_end_function() -> Value {
    shared_function!("trimEnd", 0, |call| transform::trim(call, &[End])).into()
}

/// What `read` finds in `this` at the position that the argument names, or else `missing`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn at_position(call: &Call, missing: Value, read: fn(&JsStr, usize) -> Option<Value>) -> Result {
    #[cold]
    fn converting(call: &Call, read: fn(&JsStr, usize) -> Option<Value>) -> Result<Option<Value>> {
        let (text, index) = (this_text(call)?, call.arg(0).to_integer()?);
        Ok(if index < 0.0 { None } else { read(&text, index as usize) })
    }
    let found = match (call.this.as_string(), call.arg(0).as_index()) {
        (Some(text), Some(index)) => read(text, index),
        _ => converting(call, read)?,
    };
    Ok(found.unwrap_or(missing))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn char_code(text: &JsStr, index: usize) -> Option<Value> {
    text.units().get(index).map(|unit| u32::from(unit).into())
}

fn at(call: &Call) -> Result {
    let text = this_text(call)?;
    Ok(position_at(call.arg(0), text.len())?
        .map(|at| text.slice(at..at + 1).into())
        .unwrap_or_default())
}

fn concat(call: &Call) -> Result {
    call.args
        .iter()
        .try_fold(this_text(call)?, |text, part| text.join(&part.to_js_string()?))
        .map(Value::from)
}

fn slice(call: &Call) -> Result {
    let text = this_text(call)?;
    Ok(text.slice(relative_range(call, 0, text.len())?).into())
}

fn substring(call: &Call) -> Result {
    let text = this_text(call)?;
    let (from, to) = (clamped(call, 0, text.len(), 0)?, clamped(call, 1, text.len(), text.len())?);
    Ok(text.slice(from.min(to)..from.max(to)).into())
}

fn substr(call: &Call) -> Result {
    let text = this_text(call)?;
    let start = relative_index(call.arg(0), text.len())?;
    let rest = text.len() - start;
    Ok(text.slice(start..start + clamped(call, 1, rest, rest)?).into())
}

fn raw(call: &Call) -> Result {
    let parts = call.arg(0).to_object()?.get(lit!("raw"))?.to_object()?;
    let mut text = StringBuilder::default();
    for index in 0..parts.length()? {
        call.args
            .get(index)
            .filter(|_| index > 0)
            .map(|value| text.push_value(value))
            .transpose()?;
        text.push_value(&parts.get_index(index)?)?;
    }
    text.finish().map(Value::from)
}
