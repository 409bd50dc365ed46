//! Numbers as text, in a chosen precision or radix.

use super::{Decimal, this_number};
use crate::builtins::support::given;
use crate::heap::{JsStr, Result, Value};
use crate::runtime::operators::remainder;
use crate::runtime::{Call, as_whole, number_to_string, throw};

const MAX_DIGITS: f64 = 100.0;

fn signed(number: f64, digits: String) -> String {
    if number < 0.0 { format!("-{digits}") } else { digits }
}

/// `number.toFixed(places)`.
pub(crate) fn to_fixed(number: f64, places: i32) -> String {
    if number.is_nan() || number.abs() >= 1e21 {
        return number_to_string(number).to_string();
    }
    signed(number, Decimal::exact(number, |point| point + places).positional(places))
}

/// `size` times ten to the power `places`, exactly, with a tie rounded up, if integers can work that out.
fn scaled(size: f64, places: u32) -> Option<u64> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    if size == 0.0 {
        return 10_u64.checked_pow(places).and(Some(0));
    }
    let mantissa = size.to_bits() % (1 << FRACTION_BITS) + (1 << FRACTION_BITS);
    let shift = (1023 + FRACTION_BITS).checked_sub((size.to_bits() >> FRACTION_BITS) as u32 + 1)?;
    let halves =
        (u128::from(mantissa) * u128::from(10_u64.checked_pow(places)?)).checked_shr(shift)?;
    halves.div_ceil(2).try_into().ok()
}

/// The `digits` in a `radix`, with a point before the last `places` of them, which are fewer than 64.
#[cfg_attr(not(debug_assertions), inline(always))]
fn spell(is_negative: bool, mut digits: u64, radix: u64, places: usize) -> Result {
    let mut text = [0; 67];
    let (mut start, point) = (text.len(), text.len() - places);
    let mut put = |byte| {
        start -= 1;
        text[start] = byte;
        start
    };
    loop {
        let reached = put(b"0123456789abcdefghijklmnopqrstuvwxyz"[(digits % radix) as usize]);
        digits /= radix;
        if reached == point {
            put(b'.');
        } else if reached < point && digits == 0 {
            break;
        }
    }
    if is_negative {
        put(b'-');
    }
    Ok(JsStr::from_ascii_with(&text[start..], |byte| byte).into())
}

pub(super) fn fixed(call: &Call) -> Result {
    match (this_number(call)?, call.arg(0).to_integer()?) {
        (number, places @ 0.0..=MAX_DIGITS) => match scaled(number.abs(), places as u32) {
            Some(digits) => spell(number < 0.0, digits, 10, places as usize),
            None => Ok(to_fixed(number, places as i32).into()),
        },
        _ => throw!(RangeError, "toFixed() digits argument must be between 0 and 100"),
    }
}

pub(super) fn exponential(call: &Call) -> Result {
    let number = this_number(call)?;
    let places = match given(call, 0).map(Value::to_integer).transpose()? {
        _ if !number.is_finite() => return Ok(number_to_string(number).into()),
        None => {
            let decimal = Decimal::shortest(number);
            let places = decimal.significant() - 1;
            return Ok(signed(number, decimal.scientific(places)).into());
        }
        Some(places @ 0.0..=MAX_DIGITS) => places as i32,
        Some(_) => return throw!(RangeError, "toExponential() argument must be between 0 and 100"),
    };
    Ok(signed(number, Decimal::exact(number, |_| places + 1).scientific(places)).into())
}

pub(super) fn precision(call: &Call) -> Result {
    let number = this_number(call)?;
    let count =
        match given(call, 0).map(Value::to_integer).transpose()?.filter(|_| number.is_finite()) {
            None => return Ok(number_to_string(number).into()),
            Some(count @ 1.0..=MAX_DIGITS) => count as i32,
            Some(_) => {
                return throw!(RangeError, "toPrecision() argument must be between 1 and 100");
            }
        };
    let decimal = Decimal::exact(number, |_| count);
    let is_positional = (-5..=count).contains(&decimal.point);
    let digits = if is_positional {
        decimal.positional(count - decimal.point)
    } else {
        decimal.scientific(count - 1)
    };
    Ok(signed(number, digits).into())
}

pub(super) fn in_radix(call: &Call) -> Result {
    let number = this_number(call)?;
    let radix = match given(call, 0).map_or(Ok(10.0), Value::to_integer)? {
        radix @ 2.0..=36.0 => radix,
        _ => return throw!(RangeError, "toString() radix argument must be between 2 and 36"),
    };
    if radix == 10.0 || !number.is_finite() {
        return Ok(number_to_string(number).into());
    }
    if let Some(whole) = as_whole(number.abs()) {
        return spell(number < 0.0, whole, radix as u64, 0);
    }
    let (fraction, carry) = fraction_digits(number.abs(), radix);
    let character = |digit: &u8| char::from_digit((*digit).into(), 36);
    let whole = whole_digits(number.abs().floor() + f64::from(carry), radix);
    let point = (!fraction.is_empty()).then_some('.');
    Ok(signed(
        number,
        whole
            .iter()
            .rev()
            .filter_map(character)
            .chain(point)
            .chain(fraction.iter().filter_map(character))
            .collect(),
    )
    .into())
}

/// The least significant first. Those beyond the number's precision are zeros.
fn whole_digits(mut whole: f64, radix: f64) -> Vec<u8> {
    let mut digits = Vec::new();
    while whole / radix >= (1_u64 << f64::MANTISSA_DIGITS) as f64 {
        whole /= radix;
        digits.push(0);
    }
    loop {
        let digit = remainder(whole, radix);
        digits.push(digit as u8);
        whole = (whole - digit) / radix;
        if whole <= 0.0 {
            return digits;
        }
    }
}

/// Enough digits after the point to tell `number` from its neighbours, and whether rounding them carried past it.
fn fraction_digits(number: f64, radix: f64) -> (Vec<u8>, bool) {
    let (mut digits, mut rest) = (Vec::new(), number.fract());
    let mut tolerance = ((number.next_up() - number) / 2.0).max(0.0_f64.next_up());
    while rest >= tolerance {
        (rest, tolerance) = (rest * radix, tolerance * radix);
        let digit = rest as u8;
        rest -= f64::from(digit);
        digits.push(digit);
        if (rest > 0.5 || (rest == 0.5 && digit % 2 == 1)) && rest + tolerance > 1.0 {
            while digits.pop_if(|digit| f64::from(*digit + 1) == radix).is_some() {}
            let carry = digits.last_mut().map(|digit| *digit += 1).is_none();
            return (digits, carry);
        }
    }
    (digits, false)
}
