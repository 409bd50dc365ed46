//! The operators that Rust's own do not match. Those on `f64` serve values that are known to be numbers.

use std::cmp::Ordering;

use super::{At, Hint, as_whole, rarely, throw, to_int32};
use crate::heap::{Result, Value, truncate};

/// `left + right`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn add(left: &Value, right: &Value, at: At) -> Result {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Ok((left + right).into()),
        _ => rarely(at, || add_others(left, right)),
    }
}

#[inline(never)]
fn add_others(left: &Value, right: &Value) -> Result {
    if let (Some(left), Some(right)) = (left.as_string(), right.as_string()) {
        return left.join(right).map(Value::from);
    }
    let (left, right) = (left.to_primitive(Hint::Default)?, right.to_primitive(Hint::Default)?);
    if left.as_string().is_some() || right.as_string().is_some() {
        return left.to_js_string()?.join(&right.to_js_string()?).map(Value::from);
    }
    Ok((left.to_number()? + right.to_number()?).into())
}

/// A part of a template, converted now if converting it later could be told apart.
#[inline]
pub fn template_part(value: Value) -> Result {
    if value.as_object().is_some() || value.is_symbol() {
        value.to_js_string().map(Value::from)
    } else {
        Ok(value)
    }
}

/// An operand of a `+` whose result is known to be a string, converted now if converting it later could be told apart.
#[inline]
pub fn sum_part(value: Value) -> Result {
    if value.as_object().is_some() || value.is_symbol() {
        template_part(value.to_primitive(Hint::Default)?)
    } else {
        Ok(value)
    }
}

#[inline(never)]
fn compare_others(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    let (left, right) = (left.to_primitive(Hint::Number)?, right.to_primitive(Hint::Number)?);
    match (left.as_string(), right.as_string()) {
        (Some(left), Some(right)) => Ok(Some(left.units().cmp(&right.units()))),
        _ => Ok(left.to_number()?.partial_cmp(&right.to_number()?)),
    }
}

macro_rules! comparisons {
    ($($name:ident $operator:tt),*) => {$(
        #[doc = concat!("`left ", stringify!($operator), " right`.")]
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name(left: &Value, right: &Value, at: At) -> Result<bool> {
            match (left.as_number(), right.as_number()) {
                (Some(left), Some(right)) => Ok(left $operator right),
                _ => {
                    rarely(at, || Ok(compare_others(left, right)?.is_some_and(|order| order $operator Ordering::Equal)))
                }
            }
        }
    )*};
}
comparisons!(less <, less_or_equal <=, greater >, greater_or_equal >=);

/// `left == right`.
#[inline]
pub fn loose_equals(left: &Value, right: &Value, at: At) -> Result<bool> {
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Ok(left == right),
        _ => rarely(at, || left.loose_equals(right)),
    }
}

/// `value instanceof class`.
pub fn instance_of(value: &Value, class: &Value) -> Result<bool> {
    value.instance_of(class)
}

/// `key in target`.
pub fn has_property(key: &Value, target: &Value) -> Result<bool> {
    match target.as_object() {
        Some(object) => Ok(object.has(key.to_key()?)),
        None => {
            let (key, target) = (key.to_key()?, target.describe());
            throw!(
                TypeError,
                "Cannot use 'in' operator to search for '{key}' in {}",
                target.trim_matches('"')
            )
        }
    }
}

/// `typeof value`.
#[inline]
pub fn type_of(value: &Value) -> Value {
    value.type_of().into()
}

/// `+value`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn to_number(value: &Value, at: At) -> Result<f64> {
    let Some(number) = value.as_number() else {
        return rarely(at, || value.to_number());
    };
    Ok(number)
}

/// `left % right`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn remainder(left: f64, right: f64) -> f64 {
    /// Out of line, or LLVM may compute it before it knows that it is needed.
    #[cold]
    #[inline(never)]
    fn general(left: f64, right: f64) -> f64 {
        let as_integer = |number: f64| truncate(number).filter(|&whole| whole as f64 == number);
        match (as_integer(left), as_integer(right)) {
            (Some(dividend), Some(divisor)) if divisor != 0 => {
                ((dividend % divisor) as f64).copysign(left)
            }
            _ => left % right,
        }
    }
    match (as_whole(left), as_whole(right)) {
        (Some(left), Some(right @ 1..)) => (left % right) as i64 as f64,
        _ => general(left, right),
    }
}

/// `base ** exponent`.
#[inline]
pub fn power(base: f64, exponent: f64) -> f64 {
    // C gives 1 for these.
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { base.powf(exponent) }
}

macro_rules! bitwise {
    ($($(#[$doc:meta])* $name:ident |$left:ident, $right:ident| $result:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(left: f64, right: f64) -> f64 {
            let ($left, $right) = (to_int32(left), to_int32(right));
            f64::from($result)
        }
    )*};
}

bitwise! {
    /// `left & right`.
    bit_and |left, right| left & right;
    /// `left | right`.
    bit_or |left, right| left | right;
    /// `left ^ right`.
    bit_xor |left, right| left ^ right;
    /// `left << right`.
    shift_left |left, right| left.wrapping_shl(right as u32);
    /// `left >> right`.
    shift_right |left, right| left.wrapping_shr(right as u32);
    /// `left >>> right`.
    shift_right_unsigned |left, right| (left as u32).wrapping_shr(right as u32);
}
