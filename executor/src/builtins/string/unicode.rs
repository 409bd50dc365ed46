//! Code points, case and normal forms.

use unicode_normalization::UnicodeNormalization;

use super::this_text;
use crate::builtins::support::{given, show};
use crate::heap::{JsStr, Result, StringBuilder, Units, Value};
use crate::runtime::{Call, throw};

/// Each code point, or lone surrogate.
pub(crate) fn code_points(units: Units) -> impl Iterator<Item = u32> + Clone {
    char::decode_utf16(units.iter())
        .map(|decoded| decoded.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
}

/// The code point at `index`, and how many units it takes. Past the end, that is one.
#[inline]
pub(crate) fn code_point_at(units: Units, index: usize) -> (u32, usize) {
    let point = code_points(units.slice(index.min(units.len())..units.len())).next().unwrap_or(0);
    (point, if point > 0xFFFF { 2 } else { 1 })
}

pub(crate) fn push_code_point(text: &mut StringBuilder, point: u32) {
    match char::from_u32(point) {
        Some(character) => text.push_str(character.encode_utf8(&mut [0; 4])),
        None => text.push_unit(point as u16),
    }
}

pub(super) fn is_well_formed(units: Units) -> bool {
    matches!(units, Units::Ascii(_))
        || char::decode_utf16(units.iter()).all(|decoded| decoded.is_ok())
}

pub(super) fn from_char_code(call: &Call) -> Result {
    if let [only] = call.args {
        return Ok(JsStr::from_units(Units::Wide(&[only.to_int32()? as u16])).into());
    }
    let units =
        call.args.iter().map(|code| Ok(code.to_int32()? as u16)).collect::<Result<Vec<_>>>()?;
    Ok(JsStr::from_units(Units::Wide(&units)).into())
}

pub(super) fn from_code_point(call: &Call) -> Result {
    let mut text = StringBuilder::default();
    for argument in call.args {
        match argument.to_number()? {
            point
                if point.fract() == 0.0
                    && (0.0..=f64::from(u32::from(char::MAX))).contains(&point) =>
            {
                push_code_point(&mut text, point as u32);
            }
            _ => return throw!(RangeError, "Invalid code point {}", show(argument)),
        }
    }
    text.finish().map(Value::from)
}

/// Applies `convert` to the text between lone surrogates, which stay as they are.
fn convert_text(text: &JsStr, convert: fn(&str) -> String) -> Result {
    let (mut converted, mut run) = (StringBuilder::default(), String::new());
    for decoded in char::decode_utf16(text.units().iter()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(lone) => {
                converted.push_str(&convert(&std::mem::take(&mut run)));
                converted.push_unit(lone.unpaired_surrogate());
            }
        }
    }
    converted.push_str(&convert(&run));
    converted.finish().map(Value::from)
}

#[inline]
fn change_case(call: &Call, ascii: impl Fn(u8) -> u8, other: fn(&str) -> String) -> Result {
    let text = this_text(call)?;
    match text.units() {
        Units::Ascii(text) => Ok(JsStr::from_ascii_with(text.as_bytes(), ascii).into()),
        Units::Wide(_) => convert_text(&text, other),
    }
}

pub(crate) fn to_lower_case(call: &Call) -> Result {
    change_case(call, |byte| byte.to_ascii_lowercase(), str::to_lowercase)
}

pub(crate) fn to_upper_case(call: &Call) -> Result {
    change_case(call, |byte| byte.to_ascii_uppercase(), str::to_uppercase)
}

pub(super) fn normalize(call: &Call) -> Result {
    let text = this_text(call)?;
    match given(call, 0).map(Value::to_rust_string).transpose()?.as_deref() {
        None | Some("NFC") => convert_text(&text, |text| text.nfc().collect()),
        Some("NFD") => convert_text(&text, |text| text.nfd().collect()),
        Some("NFKC") => convert_text(&text, |text| text.nfkc().collect()),
        Some("NFKD") => convert_text(&text, |text| text.nfkd().collect()),
        Some(_) => {
            throw!(RangeError, "The normalization form should be one of NFC, NFD, NFKC, NFKD.")
        }
    }
}
