//! Property keys.

use std::fmt;

use super::{Hint, number_to_string};
use crate::heap::{JsStr, Literal, Result, Units, Value};

/// A string, a symbol or an array index. A string that spells an index is always kept as that number.
#[derive(Clone)]
pub struct Key(Value);

const MAX_INDEX: u32 = u32::MAX - 1;

impl Key {
    /// Takes back a value that came from [`Key::value`].
    #[inline]
    pub fn from_canonical(value: Value) -> Key {
        Key(value)
    }

    /// The key as it is stored, with an index as a number.
    #[inline]
    pub fn value(&self) -> &Value {
        &self.0
    }

    /// The key as programs see it: a string or a symbol.
    #[inline]
    pub fn to_value(&self) -> Value {
        self.0.as_number().map_or_else(|| self.0.clone(), |index| number_to_string(index).into())
    }

    /// The array index, if this is one.
    #[inline]
    pub fn index(&self) -> Option<u32> {
        self.0.as_number().map(|index| index as u32)
    }

    /// Whether this is a symbol.
    pub fn is_symbol(&self) -> bool {
        self.0.is_symbol()
    }

    /// Whether this is the string or symbol `literal`.
    #[inline]
    pub fn is(&self, literal: &'static Literal) -> bool {
        #[inline(never)]
        fn has_text_of(key: &Value, literal: &Literal) -> bool {
            key.as_string().is_some_and(|text| {
                text.hash() == literal.hash()
                    && literal.is_string()
                    && text.units() == literal.units()
            })
        }
        match self.0.as_literal() {
            Some(own) if own.hash() != literal.hash() => false,
            Some(own) if std::ptr::eq(own, literal) => true,
            None if self.0.as_string().is_none_or(|text| text.hash() != literal.hash()) => false,
            _ => has_text_of(&self.0, literal),
        }
    }
}

/// The index that `units` spell with no sign and no leading zero.
#[inline(never)]
fn parse_index(units: Units) -> Option<u32> {
    if units.len() > 10 || (units.len() > 1 && units.get(0) == Some(b'0'.into())) {
        return None;
    }
    let add_digit = |sum: u64, unit: u16| {
        Some(sum * 10 + u64::from(char::from_u32(unit.into())?.to_digit(10)?))
    };
    u32::try_from(units.iter().try_fold(0, add_digit)?).ok().filter(|&index| index <= MAX_INDEX)
}

impl From<JsStr> for Key {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from(text: JsStr) -> Key {
        let units = text.units();
        let index =
            if matches!(units.get(0), Some(0x30..=0x39)) { parse_index(units) } else { None };
        Key(index.map_or_else(|| text.into(), Value::from))
    }
}

impl From<&'static Literal> for Key {
    #[inline(always)]
    fn from(literal: &'static Literal) -> Key {
        #[cold]
        fn from_digits(literal: &'static Literal) -> Key {
            JsStr::from(literal).into()
        }
        if literal.may_be_index() { from_digits(literal) } else { Key(literal.into()) }
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Key {
        JsStr::from(text).into()
    }
}

impl From<f64> for Key {
    #[inline]
    fn from(number: f64) -> Key {
        let index = number as u32;
        let is_index = f64::from(index) == number && index <= MAX_INDEX;
        Key(if is_index { index.into() } else { number_to_string(number).into() })
    }
}

impl From<u32> for Key {
    #[inline]
    fn from(index: u32) -> Key {
        f64::from(index).into()
    }
}

impl From<usize> for Key {
    #[inline]
    fn from(index: usize) -> Key {
        (index as f64).into()
    }
}

impl From<&Key> for Key {
    #[inline]
    fn from(key: &Key) -> Key {
        key.clone()
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Key) -> bool {
        self.0.strict_equals(&other.0)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.0.as_string(), self.0.symbol_description()) {
            (Some(text), _) => text.fmt(out),
            (_, Some(name)) if self.0.is_private_name() => name.fmt(out),
            _ => out.write_str(&self.0.describe()),
        }
    }
}

impl Value {
    /// ToPropertyKey.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_key(&self) -> Result<Key> {
        match self.as_literal() {
            Some(literal) => Ok(literal.into()),
            None => self.convert_to_key(),
        }
    }

    fn convert_to_key(&self) -> Result<Key> {
        Ok(match (self.as_string(), self.as_number()) {
            (Some(text), _) => text.clone().into(),
            (_, Some(number)) => number.into(),
            _ => match self.to_primitive(Hint::String)? {
                symbol if symbol.is_symbol() => Key(symbol),
                primitive => primitive.to_js_string()?.into(),
            },
        })
    }
}
