//! Trimming, padding and repeating.

use super::this_text;
use crate::builtins::support::{given, show};
use crate::heap::{COPIED_PART, JsStr, MAX_STRING_LENGTH, Result, StringBuilder, Value, lit};
use crate::runtime::{Call, is_whitespace, throw};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Start,
    End,
}

#[inline]
pub(super) fn trim(call: &Call, sides: &[Side]) -> Result {
    let text = this_text(call)?;
    let (units, mut kept) = (text.units(), 0..text.len());
    if sides.contains(&Side::Start) {
        kept.start = units.iter().take_while(|&unit| is_whitespace(unit)).count();
    }
    if sides.contains(&Side::End) {
        kept.end -=
            units.slice(kept.clone()).iter().rev().take_while(|&unit| is_whitespace(unit)).count();
    }
    Ok(text.slice(kept).into())
}

/// Appends the first `length` units of `text` repeated without end.
fn push_cycle(builder: &mut StringBuilder, text: &JsStr, length: usize) {
    /// Beyond this many copies, they are made a block at a time.
    const MANY: usize = 32;
    let (units, mut left) = (text.units(), length);
    if length > 2 * MANY * text.len()
        && let Ok(block) = cycle(text, MANY * text.len())
    {
        return push_cycle(builder, &block, length);
    }
    while left > units.len() {
        builder.push_units(units);
        left -= units.len();
    }
    builder.push_units(units.slice(0..left));
}

fn cycle(text: &JsStr, length: usize) -> Result<JsStr> {
    let mut builder = StringBuilder::with_capacity(length, text.is_wide());
    push_cycle(&mut builder, text, length);
    builder.finish()
}

pub(super) fn pad(call: &Call, side: Side) -> Result {
    let (text, length) = (this_text(call)?, call.arg(0).to_count()?);
    if length <= text.len() {
        return Ok(text.into());
    }
    let filler = given(call, 1).map_or(Ok(lit!(" ").into()), Value::to_js_string)?;
    if filler.is_empty() {
        return Ok(text.into());
    }
    JsStr::check_length(length.min(MAX_STRING_LENGTH + 1) as f64)?;
    let missing = length - text.len();
    if text.len() > COPIED_PART {
        let padding = cycle(&filler, missing)?;
        return if side == Side::Start { padding.join(&text) } else { text.join(&padding) }
            .map(Value::from);
    }
    let mut padded = StringBuilder::with_capacity(length, text.is_wide() || filler.is_wide());
    if side == Side::End {
        padded.push(&text);
    }
    push_cycle(&mut padded, &filler, missing);
    if side == Side::Start {
        padded.push(&text);
    }
    padded.finish().map(Value::from)
}

pub(super) fn repeat(call: &Call) -> Result {
    let (text, count) = (this_text(call)?, call.arg(0).to_integer()?);
    if count < 0.0 || count.is_infinite() {
        return throw!(RangeError, "Invalid count value: {}", show(call.arg(0)));
    }
    let length = count * text.len() as f64;
    JsStr::check_length(length)?;
    cycle(&text, length as usize).map(Value::from)
}
