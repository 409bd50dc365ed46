//! Making strings, and moving text between JavaScript and Rust.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::{ErrorKind, number};
use crate::heap::{
    COPIED_PART, JsStr, MAX_STRING_LENGTH, Result, StringBuilder, Throw, Units, Value, lit,
};

#[cold]
fn too_long() -> Throw {
    ErrorKind::RangeError.throw("Invalid string length")
}

impl JsStr {
    /// The text as UTF-8, with U+FFFD for each lone surrogate.
    pub fn to_str(&self) -> Cow<'_, str> {
        match self.units() {
            Units::Ascii(text) => Cow::Borrowed(text),
            Units::Wide(units) => Cow::Owned(String::from_utf16_lossy(units)),
        }
    }

    /// `self + right`.
    #[inline]
    pub fn join(&self, right: &JsStr) -> Result<JsStr> {
        self.concat(right).ok_or_else(too_long)
    }

    /// Throws if no string can be `length` units long.
    #[inline]
    pub fn check_length(length: f64) -> Result<()> {
        if length > MAX_STRING_LENGTH as f64 { Err(too_long()) } else { Ok(()) }
    }
}

impl From<&str> for JsStr {
    fn from(text: &str) -> JsStr {
        if text.is_ascii() {
            return JsStr::from_units(Units::Ascii(text));
        }
        JsStr::from_units(Units::Wide(&text.encode_utf16().collect::<Vec<_>>()))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        JsStr::from(text).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        text.as_str().into()
    }
}

impl PartialEq for JsStr {
    #[inline]
    fn eq(&self, other: &JsStr) -> bool {
        self.value().bits() == other.value().bits()
            || (self.len() == other.len() && self.units() == other.units())
    }
}

impl PartialEq<str> for JsStr {
    fn eq(&self, other: &str) -> bool {
        self.to_str() == other
    }
}

impl fmt::Display for JsStr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.units().fmt(out)
    }
}

/// A template literal or a chain of `+`, from parts that are all primitives.
#[inline(never)]
pub fn template(parts: &[Value]) -> Result {
    let empty = JsStr::from(lit!(""));
    let (first, rest) = match parts.first().and_then(Value::as_string) {
        Some(first) => (first, &parts[1..]),
        None => (&empty, parts),
    };
    if let Some(mut builder) = StringBuilder::resume(first) {
        for (index, part) in rest.iter().enumerate() {
            match part.as_string() {
                Some(text) if builder.is_dwarfed_by(text) => {
                    return link_each(&builder.finish()?, &rest[index..]);
                }
                Some(text) => builder.push(text),
                None => builder.push_converted(part)?,
            }
        }
        return builder.finish().map(Value::from);
    }
    let (mut added, mut wide) = (0, false);
    for part in rest {
        added += match (part.as_string(), part.as_number()) {
            (Some(text), _) => {
                wide |= text.is_wide();
                text.len()
            }
            // A guess: the builder grows for a small number with a long fraction.
            (_, Some(0.0..1e8)) => 8,
            _ => number::MAX_LENGTH,
        };
    }
    let Some(mut builder) = StringBuilder::after(first, added, wide) else {
        return match rest {
            [_, _, ..] if added <= COPIED_PART => link_each(first, &[template(rest)?]),
            _ => link_each(first, rest),
        };
    };
    for part in rest {
        builder.push_value(part)?;
    }
    builder.finish().map(Value::from)
}

/// Shares the memory of long parts, so that a loop of templates stays linear.
#[inline(never)]
fn link_each(first: &JsStr, rest: &[Value]) -> Result {
    rest.iter()
        .try_fold(first.clone(), |text, part| text.join(&part.to_js_string()?))
        .map(Value::from)
}

impl StringBuilder {
    /// Appends one code unit.
    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(byte @ ..0x80) => {
                self.push_units(Units::Ascii(char::from(byte).encode_utf8(&mut [0])))
            }
            _ => self.push_units(Units::Wide(&[unit])),
        }
    }

    /// Appends Rust text.
    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push_units(Units::Ascii(text));
        } else {
            text.encode_utf16().for_each(|unit| self.push_unit(unit));
        }
    }

    /// Appends a value, converted as `String(value)` would, except that a symbol throws.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push_value(&mut self, value: &Value) -> Result<()> {
        match value.as_string() {
            Some(text) => self.push(text),
            None => self.push_converted(value)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn push_converted(&mut self, value: &Value) -> Result<()> {
        match value.as_index() {
            Some(whole) => self.push_whole(whole as u32),
            None => self.push_other(value)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn push_other(&mut self, value: &Value) -> Result<()> {
        match value.as_number() {
            Some(number) => {
                number::with_digits(number, |digits| self.push_units(Units::Ascii(digits)))
            }
            None => self.push(&value.to_js_string()?),
        }
        Ok(())
    }

    /// The finished string.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(self) -> Result<JsStr> {
        self.into_string().ok_or_else(too_long)
    }
}

impl Write for StringBuilder {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
