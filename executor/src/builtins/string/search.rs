//! Finding one string in another, in linear time.

use super::{clamped, this_text};
use crate::builtins::regexp::is_regexp;
use crate::heap::{JsStr, Result, Units, Value};
use crate::runtime::{Call, throw};

/// Up to this length, trying a needle at each place is quicker than preparing for the search.
const SHORT_NEEDLE: usize = 8;
/// The same for the text that is searched.
const SHORT_HAYSTACK: usize = 24;

/// Where `needle` first occurs in `haystack`, at or after `start`.
pub(super) fn find(haystack: Units, needle: Units, start: usize) -> Option<usize> {
    let last = haystack.len().checked_sub(needle.len()).filter(|&last| start <= last)?;
    match (haystack, needle, needle.get(0)) {
        (_, _, None) => Some(start),
        (Units::Ascii(text), Units::Ascii(needle), _) => {
            let found = match (&text.as_bytes()[start..], needle.as_bytes()) {
                (text, needle) if text.len() <= SHORT_HAYSTACK => text
                    .windows(needle.len())
                    .position(|part| part.iter().zip(needle).all(|(left, right)| left == right)),
                (text, &[byte]) => memchr::memchr(byte, text),
                (text, needle) => memchr::memmem::find(text, needle),
            };
            found.map(|at| start + at)
        }
        (Units::Wide(text), _, Some(first)) if needle.len() <= SHORT_NEEDLE => {
            let mut candidates =
                text[start..=last].iter().zip(start..).filter(|(unit, _)| **unit == first);
            candidates
                .find_map(|(_, at)| (haystack.slice(at..at + needle.len()) == needle).then_some(at))
        }
        _ => {
            end_of_first(&mut haystack.slice(start..haystack.len()).iter(), needle.iter().collect())
                .map(|end| start + end - needle.len())
        }
    }
}

/// Knuth, Morris and Pratt's search: how many units are read until `needle`, which is not empty, has gone by.
fn end_of_first(haystack: &mut dyn Iterator<Item = u16>, needle: Vec<u16>) -> Option<usize> {
    let extend = |borders: &[usize], mut matched: usize, unit: u16| {
        while matched > 0 && needle[matched] != unit {
            matched = borders[matched - 1];
        }
        matched + usize::from(needle[matched] == unit)
    };
    let mut borders = vec![0];
    for (index, &unit) in needle[1..].iter().enumerate() {
        borders.push(extend(&borders, borders[index], unit));
    }
    let mut matched = 0;
    let (index, _) = haystack.enumerate().find(|&(_, unit)| {
        matched = extend(&borders, matched, unit);
        matched == needle.len()
    })?;
    Some(index + 1)
}

fn find_last(haystack: Units, needle: Units) -> Option<usize> {
    match (haystack, needle) {
        (Units::Ascii(text), Units::Ascii(needle)) => text.rfind(needle),
        _ if needle.is_empty() => Some(haystack.len()),
        _ => end_of_first(&mut haystack.iter().rev(), needle.iter().rev().collect())
            .map(|end| haystack.len() - end),
    }
}

pub(super) fn index_of(call: &Call) -> Result {
    let (text, needle) = (this_text(call)?, call.arg(0).to_js_string()?);
    Ok(find(text.units(), needle.units(), clamped(call, 1, text.len(), 0)?)
        .map_or((-1).into(), Value::from))
}

pub(super) fn last_index_of(call: &Call) -> Result {
    let (text, needle, last) =
        (this_text(call)?, call.arg(0).to_js_string()?, call.arg(1).to_number()?);
    let end = if last.is_nan() {
        text.len()
    } else {
        (last as usize).saturating_add(needle.len()).min(text.len())
    };
    Ok(find_last(text.units().slice(0..end), needle.units()).map_or((-1).into(), Value::from))
}

/// `this`, and a first argument that must not be a regular expression.
#[inline]
fn text_and_needle(call: &Call) -> Result<(JsStr, JsStr)> {
    let text = this_text(call)?;
    if is_regexp(call.arg(0))? {
        let method = call.callee.info.name;
        return throw!(
            TypeError,
            "First argument to String.prototype.{method} must not be a regular expression"
        );
    }
    Ok((text, call.arg(0).to_js_string()?))
}

pub(super) fn includes(call: &Call) -> Result {
    let (text, needle) = text_and_needle(call)?;
    Ok(find(text.units(), needle.units(), clamped(call, 1, text.len(), 0)?).is_some().into())
}

pub(super) fn starts_with(call: &Call) -> Result {
    let (text, needle) = text_and_needle(call)?;
    let start = clamped(call, 1, text.len(), 0)?;
    Ok((text.units().slice(start..text.len().min(start + needle.len())) == needle.units()).into())
}

pub(super) fn ends_with(call: &Call) -> Result {
    let (text, needle) = text_and_needle(call)?;
    let end = clamped(call, 1, text.len(), text.len())?;
    Ok((text.units().slice(end.saturating_sub(needle.len())..end) == needle.units()).into())
}
