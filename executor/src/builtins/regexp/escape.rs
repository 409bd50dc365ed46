//! `RegExp.escape`.

use std::fmt::Write;

use crate::builtins::string::{code_points, push_code_point};
use crate::heap::{Result, StringBuilder, Value};
use crate::runtime::{Call, is_whitespace, throw};

pub(super) fn escape(call: &Call) -> Result {
    let Some(text) = call.arg(0).as_string() else {
        return throw!(TypeError, "input argument must be a string");
    };
    let mut escaped = StringBuilder::default();
    for point in code_points(text.units()) {
        let character = char::from_u32(point);
        let needs_number = character.is_none_or(|character| {
            (escaped.is_empty() && character.is_ascii_alphanumeric())
                || ",-=<>#&!%:;@~'`\"".contains(character)
                || u16::try_from(point).is_ok_and(is_whitespace)
        });
        match character {
            Some(syntax) if "^$\\.*+?()[]{}|/".contains(syntax) => {
                _ = write!(escaped, "\\{syntax}")
            }
            Some('\t'..='\r') => {
                _ = write!(
                    escaped,
                    "\\{}",
                    char::from(b"tnvfr"[point as usize - usize::from(b'\t')])
                )
            }
            _ if needs_number && point <= 0xFF => _ = write!(escaped, "\\x{point:02x}"),
            _ if needs_number => _ = write!(escaped, "\\u{point:04x}"),
            _ => push_code_point(&mut escaped, point),
        }
    }
    escaped.finish().map(Value::from)
}
