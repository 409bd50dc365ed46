//! The methods that take a pattern: a string, or an object such as a regular expression that does the work itself.

use super::search::find;
use super::{Replacement, require_this};
use crate::builtins::regexp::{RegExp, is_regexp};
use crate::builtins::support::given;
use crate::heap::{JsStr, List, Literal, Result, Value, lit};
use crate::runtime::{Array, Call, symbol, throw};

/// Lets a pattern that has the method `key` do the work, with `this` and `extra` more arguments.
#[inline]
fn delegate(call: &Call, key: &'static Literal, extra: usize) -> Result<Option<Value>> {
    require_this(call)?;
    let Some(pattern) = call.arg(0).as_object() else { return Ok(None) };
    let args = [call.this.clone(), call.arg(1).clone()];
    pattern.get_method(key)?.map(|method| method.call(pattern, &args[..=extra])).transpose()
}

/// `match`, `matchAll` or `search`, which read a string as a regular expression with these `flags`.
pub(super) fn through_regexp(
    call: &Call,
    key: &'static Literal,
    flags: &'static Literal,
) -> Result {
    if let Some(result) = delegate(call, key, 0)? {
        return Ok(result);
    }
    let text = call.this.to_js_string()?;
    let source = given(call, 0).map_or(Ok(lit!("").into()), Value::to_js_string)?;
    RegExp::create(&source, &flags.into())?.value().invoke(key, &[text.into()])
}

fn is_not_global(pattern: &Value) -> Result<bool> {
    Ok(is_regexp(pattern)? && !pattern.get(lit!("flags"))?.to_rust_string()?.contains('g'))
}

pub(super) fn match_all(call: &Call) -> Result {
    if is_not_global(call.arg(0))? {
        return throw!(
            TypeError,
            "String.prototype.matchAll called with a non-global RegExp argument"
        );
    }
    through_regexp(call, &symbol::MATCH_ALL, lit!("g"))
}

pub(super) fn replace_all(call: &Call) -> Result {
    if is_not_global(call.arg(0))? {
        return throw!(
            TypeError,
            "String.prototype.replaceAll called with a non-global RegExp argument"
        );
    }
    replace(call, usize::MAX)
}

/// Where `needle` occurs in `text`, without overlaps.
fn occurrences(text: &JsStr, needle: &JsStr) -> impl Iterator<Item = usize> {
    let (text, needle, mut start) = (text.units(), needle.units(), 0);
    std::iter::from_fn(move || {
        find(text, needle, start).inspect(|found| start = found + needle.len().max(1))
    })
}

/// Replaces the first `limit` occurrences of a string.
pub(super) fn replace(call: &Call, limit: usize) -> Result {
    if let Some(result) = delegate(call, &symbol::REPLACE, 1)? {
        return Ok(result);
    }
    let (text, needle) = (call.this.to_js_string()?, call.arg(0).to_js_string()?);
    let mut replacement = Replacement::new(&text, call.arg(1))?;
    for start in occurrences(&text, &needle).take(limit) {
        replacement
            .add(start, needle.len(), &|| Ok((vec![needle.value().clone()], Value::UNDEFINED)))?;
    }
    replacement.finish()
}

/// How many pieces a `split` may give.
pub(crate) fn split_limit(call: &Call) -> Result<usize> {
    given(call, 1).map_or(Ok(usize::MAX), |limit| Ok(limit.to_int32()? as u32 as usize))
}

pub(super) fn split(call: &Call) -> Result {
    if let Some(result) = delegate(call, &symbol::SPLIT, 1)? {
        return Ok(result);
    }
    let (text, limit) = (call.this.to_js_string()?, split_limit(call)?);
    let pieces: List = match given(call, 0).map(Value::to_js_string).transpose()? {
        None => std::iter::once(text.into()).take(limit).collect(),
        Some(separator) if separator.is_empty() => {
            (0..text.len().min(limit)).map(|at| text.slice(at..at + 1).into()).collect()
        }
        Some(separator) => {
            let mut start = 0;
            let piece =
                |end| text.slice(std::mem::replace(&mut start, end + separator.len())..end).into();
            occurrences(&text, &separator).chain([text.len()]).take(limit).map(piece).collect()
        }
    };
    Ok(Array::create(pieces).into())
}
