//! Numbers as text, text as numbers, and the 32-bit view that bitwise operators take.

use crate::heap::{JsStr, Units, Value, truncate};

/// The longest text of a number.
pub(super) const MAX_LENGTH: usize = 25;
/// Adding this rounds a smaller number that is not negative to an integer, and leaves that integer in the low bits.
const SHIFTER: f64 = (1_u64 << 52) as f64;

/// The number as an integer, if it is a whole one from `+0` up to 2⁵².
#[inline(always)]
pub fn as_whole(number: f64) -> Option<u64> {
    let shifted = number + SHIFTER;
    (number.to_bits() < SHIFTER.to_bits() && shifted - SHIFTER == number)
        .then(|| shifted.to_bits() - SHIFTER.to_bits())
}

impl Value {
    /// The number, if this is a whole one from 0 up to 2³².
    #[inline(always)]
    pub(crate) fn as_index(&self) -> Option<usize> {
        let number = self.as_number()?;
        let index = (number + SHIFTER).to_bits() as u32;
        (f64::from(index) == number).then_some(index as usize)
    }
}

/// The text of a number with up to three decimals, such as a price or a time, which needs no search for its shortest digits.
///
/// Dividing is exact or rounds as parsing does, and no two decimals of up to 15 digits parse to the same number.
#[inline(never)]
fn short_decimal(number: f64, text: &mut [u8; 17]) -> Option<&str> {
    let thousandths = (number.abs() * 1e3 + SHIFTER) - SHIFTER;
    if !(thousandths < 1e15 && thousandths / 1e3 == number.abs()) {
        return None;
    }
    let (mut digits, mut start, point) = (thousandths as u64, text.len(), text.len() - 4);
    while digits != 0 || start >= point {
        start -= 1;
        if start == point {
            text[start] = b'.';
        } else {
            (text[start], digits) = (b'0' + (digits % 10) as u8, digits / 10);
        }
    }
    if number < 0.0 {
        start -= 1;
        text[start] = b'-';
    }
    let zeros = text.iter().rev().take_while(|&&byte| byte == b'0').count();
    str::from_utf8(&text[start..text.len() - zeros]).ok()
}

/// Lends `read` the text of `number` in base ten.
#[inline]
pub fn with_digits<R>(number: f64, read: impl FnOnce(&str) -> R) -> R {
    let (mut whole, mut short, mut other) = (itoa::Buffer::new(), [0; 17], ryu_js::Buffer::new());
    read(match as_whole(number.abs()) {
        Some(size) if number < 0.0 => whole.format(-(size as i64)),
        Some(size) => whole.format(size),
        None => short_decimal(number, &mut short).unwrap_or_else(|| other.format(number)),
    })
}

/// `String(number)`.
pub fn number_to_string(number: f64) -> JsStr {
    with_digits(number, |digits| JsStr::from_units(Units::Ascii(digits)))
}

/// Whether `trim` removes this code unit.
#[inline]
pub fn is_whitespace(unit: u16) -> bool {
    if unit < 0x80 {
        return matches!(unit, 0x09..=0x0D | 0x20);
    }
    unit == 0xFEFF || (unit != 0x85 && char::from_u32(unit.into()).is_some_and(char::is_whitespace))
}

/// `Number(text)`.
pub fn string_to_number(text: &JsStr) -> f64 {
    let text = text.to_str();
    let text = text.trim_matches(|character| u16::try_from(character).is_ok_and(is_whitespace));
    let radix = match text.get(..2) {
        _ if text.is_empty() => return 0.0,
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        // Rust also reads "inf" and "nan", in any case.
        _ if text.contains(['n', 'N']) && text.trim_start_matches(['+', '-']) != "Infinity" => {
            return f64::NAN;
        }
        _ => return text.parse().unwrap_or(f64::NAN),
    };
    let digits = &text[2..];
    match u128::from_str_radix(digits, radix) {
        _ if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) => f64::NAN,
        Ok(exact) => exact as f64,
        Err(_) => digits
            .chars()
            .filter_map(|digit| digit.to_digit(radix))
            .fold(0.0, |sum, digit| sum * f64::from(radix) + f64::from(digit)),
    }
}

/// ToInt32: the number cut to an integer, modulo 2³².
#[inline]
pub fn to_int32(number: f64) -> i32 {
    truncate(number).map_or_else(|| wrap_large(number), |whole| whole as i32)
}

#[cold]
fn wrap_large(number: f64) -> i32 {
    (number % 4_294_967_296.0) as i64 as i32
}
