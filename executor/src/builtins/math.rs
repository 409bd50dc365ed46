//! `Math`. The standard leaves the last digit of most functions open. `libm` descends from the library that V8 uses, and
//! nearly always agrees with it.

use std::cmp::Ordering;
use std::f64::consts;

use crate::event_loop::random;
use crate::heap::{Result, Value, lit};
use crate::runtime::operators::power;
use crate::runtime::{Call, Namespace, Quick, constant, method, to_int32, unsupported};

macro_rules! unary {
    ($name:literal, $function:expr) => {
        method!($name, 1, |call| Ok($function(call.arg(0).to_number()?).into()))
    };
}

macro_rules! binary {
    ($name:literal, $function:expr) => {
        method!($name, 2, |call| Ok(
            $function(call.arg(0).to_number()?, call.arg(1).to_number()?).into()
        ))
    };
}

pub(super) static MATH: Namespace = Namespace::new(&[
    unary!("abs", f64::abs).known_as(Quick::Abs),
    unary!("acos", libm::acos),
    unary!("acosh", libm::acosh),
    unary!("asin", libm::asin),
    unary!("asinh", libm::asinh),
    unary!("atan", libm::atan),
    unary!("atanh", libm::atanh),
    binary!("atan2", libm::atan2),
    unary!("ceil", ceil).known_as(Quick::Ceil),
    unary!("cbrt", libm::cbrt),
    unary!("expm1", libm::expm1),
    unary!("clz32", leading_zeros),
    unary!("cos", libm::cos),
    unary!("cosh", libm::cosh),
    unary!("exp", exp),
    unary!("floor", floor).known_as(Quick::Floor),
    unary!("fround", to_single),
    method!("hypot", 2, hypot),
    binary!("imul", multiply_integers).known_as(Quick::Imul),
    unary!("log", libm::log),
    unary!("log1p", libm::log1p),
    unary!("log2", libm::log2),
    unary!("log10", libm::log10),
    method!("max", 2, |call| extreme(call, f64::NEG_INFINITY, larger)).known_as(Quick::Max),
    method!("min", 2, |call| extreme(call, f64::INFINITY, smaller)).known_as(Quick::Min),
    binary!("pow", power),
    method!("random", 0, |_| Ok(random().into())),
    unary!("round", round).known_as(Quick::Round),
    unary!("sign", sign),
    unary!("sin", libm::sin),
    unary!("sinh", libm::sinh),
    unary!("sqrt", f64::sqrt),
    unary!("tan", libm::tan),
    unary!("tanh", f64::tanh),
    unary!("trunc", truncate).known_as(Quick::Trunc),
    constant!("E", consts::E),
    constant!("LN10", consts::LN_10),
    constant!("LN2", consts::LN_2),
    constant!("LOG10E", consts::LOG10_E),
    constant!("LOG2E", consts::LOG2_E),
    constant!("PI", consts::PI),
    constant!("SQRT1_2", consts::FRAC_1_SQRT_2),
    constant!("SQRT2", consts::SQRT_2),
    unsupported!("sumPrecise", "add the numbers with `reduce`"),
    unsupported!("f16round", "use `Math.fround`"),
])
.tag(lit!("Math"));

fn leading_zeros(number: f64) -> u32 {
    to_int32(number).leading_zeros()
}

/// V8 makes sure that `Math.exp(1)` is `Math.E`.
fn exp(exponent: f64) -> f64 {
    if exponent == 1.0 { consts::E } else { libm::exp(exponent) }
}

fn to_single(number: f64) -> f64 {
    f64::from(number as f32)
}

#[inline]
pub(super) fn multiply_integers(left: f64, right: f64) -> i32 {
    to_int32(left).wrapping_mul(to_int32(right))
}

/// Unless a build asks for newer instructions, `f64::floor` and its kin are calls into a library.
#[inline]
pub(super) fn floor(number: f64) -> f64 {
    /// A number this large has no fraction.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    if number.abs() >= WHOLE {
        return number;
    }
    let nearest = ((number.abs() + WHOLE) - WHOLE).copysign(number);
    nearest - if nearest > number { 1.0 } else { 0.0 }
}

#[inline]
pub(super) fn ceil(number: f64) -> f64 {
    -floor(-number)
}

#[inline]
pub(super) fn truncate(number: f64) -> f64 {
    floor(number.abs()).copysign(number)
}

/// A tie goes up, and a result of zero keeps the sign.
#[inline]
pub(super) fn round(number: f64) -> f64 {
    let above = ceil(number);
    if above - 0.5 > number { above - 1.0 } else { above }
}

fn sign(number: f64) -> f64 {
    if number == 0.0 { number } else { number.signum() }
}

/// Zero is larger than minus zero, and NaN wins.
#[inline]
pub(super) fn larger(left: f64, right: f64) -> f64 {
    match left.partial_cmp(&right) {
        Some(Ordering::Greater) => left,
        Some(Ordering::Less) => right,
        Some(Ordering::Equal) => f64::from_bits(left.to_bits() & right.to_bits()),
        None => f64::NAN,
    }
}

#[inline]
pub(super) fn smaller(left: f64, right: f64) -> f64 {
    -larger(-left, -right)
}

fn extreme(call: &Call, start: f64, choose: fn(f64, f64) -> f64) -> Result {
    call.args
        .iter()
        .try_fold(start, |best, next| Ok(choose(best, next.to_number()?)))
        .map(Value::from)
}

/// Scaled against overflow, and summed with Kahan's compensation, as V8 does.
fn hypot(call: &Call) -> Result {
    let sizes =
        call.args.iter().map(|side| side.to_number().map(f64::abs)).collect::<Result<Vec<_>>>()?;
    let largest = sizes.iter().copied().fold(0.0, f64::max);
    if largest.is_infinite() || sizes.iter().all(|&size| size == 0.0) {
        return Ok(largest.into());
    }
    let (sum, _) =
        sizes.iter().map(|size| size / largest).fold((0.0_f64, 0.0), |(sum, error), size| {
            let term = size * size - error;
            (sum + term, (sum + term - sum) - term)
        });
    Ok((sum.sqrt() * largest).into())
}
