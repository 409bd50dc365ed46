//! Percent-encoding: the URI functions, and the older `escape` and `unescape`.

use std::fmt::Write;

use crate::heap::{Result, StringBuilder, Units, Value};
use crate::runtime::{Call, throw};

const UNRESERVED: &str = "-_.!~*'()";
const RESERVED: &str = ";/?:@&=+$,#";

fn malformed<T>() -> Result<T> {
    throw!(UriError, "URI malformed")
}

/// The number that `count` hexadecimal digits at `start` spell.
pub(super) fn read_hex(units: Units, start: usize, count: usize) -> Option<u16> {
    (start..start + count).try_fold(0, |sum, at| {
        Some(sum << 4 | char::from_u32(units.get(at)?.into())?.to_digit(16)? as u16)
    })
}

/// The number in an escape at `start` that has this `prefix` and `count` digits.
fn read_escape(units: Units, start: usize, prefix: &str, count: usize) -> Option<u16> {
    read_hex(units, start + prefix.len(), count)
        .filter(|_| units.slice(start..start + prefix.len()) == Units::Ascii(prefix))
}

fn encode(call: &Call, also_kept: &str) -> Result {
    let mut encoded = StringBuilder::default();
    for decoded in char::decode_utf16(call.arg(0).to_js_string()?.units().iter()) {
        match decoded.or_else(|_| malformed())? {
            kept if kept.is_ascii_alphanumeric()
                || UNRESERVED.contains(kept)
                || also_kept.contains(kept) =>
            {
                encoded.push_unit(kept as u16);
            }
            other => other
                .encode_utf8(&mut [0; 4])
                .bytes()
                .for_each(|byte| _ = write!(encoded, "%{byte:02X}")),
        }
    }
    encoded.finish().map(Value::from)
}

fn decode(call: &Call, left_encoded: &str) -> Result {
    let text = call.arg(0).to_js_string()?;
    let (units, mut decoded, mut at) = (text.units(), StringBuilder::default(), 0);
    let byte_at = |at| read_escape(units, at, "%", 2).map_or_else(malformed, |byte| Ok(byte as u8));
    while let Some(unit) = units.get(at) {
        if unit != u16::from(b'%') {
            decoded.push_unit(unit);
            at += 1;
            continue;
        }
        let count = byte_at(at)?.leading_ones().max(1) as usize;
        let bytes = (0..count).map(|index| byte_at(at + 3 * index)).collect::<Result<Vec<_>>>()?;
        match str::from_utf8(&bytes).or_else(|_| malformed())? {
            reserved if left_encoded.contains(reserved) => {
                decoded.push_units(units.slice(at..at + 3))
            }
            character => decoded.push_str(character),
        }
        at += 3 * count;
    }
    decoded.finish().map(Value::from)
}

pub(super) fn encode_uri(call: &Call) -> Result {
    encode(call, RESERVED)
}

pub(super) fn encode_component(call: &Call) -> Result {
    encode(call, "")
}

pub(super) fn decode_uri(call: &Call) -> Result {
    decode(call, RESERVED)
}

pub(super) fn decode_component(call: &Call) -> Result {
    decode(call, "")
}

pub(super) fn escape(call: &Call) -> Result {
    let mut escaped = StringBuilder::default();
    for unit in call.arg(0).to_js_string()?.units().iter() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"@*_+-./".contains(&byte) => {
                escaped.push_unit(unit)
            }
            Ok(byte) => _ = write!(escaped, "%{byte:02X}"),
            Err(_) => _ = write!(escaped, "%u{unit:04X}"),
        }
    }
    escaped.finish().map(Value::from)
}

pub(super) fn unescape(call: &Call) -> Result {
    let text = call.arg(0).to_js_string()?;
    let (units, mut unescaped, mut at) = (text.units(), StringBuilder::default(), 0);
    while let Some(unit) = units.get(at) {
        let escape = |(prefix, count): (&str, usize)| {
            Some((read_escape(units, at, prefix, count)?, prefix.len() + count))
        };
        let (unit, length) =
            [("%u", 4), ("%", 2)].into_iter().find_map(escape).unwrap_or((unit, 1));
        unescaped.push_unit(unit);
        at += length;
    }
    unescaped.finish().map(Value::from)
}
