//! Numbers, strings and the other primitives, and property keys.

use std::fmt::Write;

use super::{Inspector, Options, Style};
use crate::heap::{JsStr, Result, Units, Value};
use crate::runtime::{Key, Type, with_digits};

/// A string no longer than this stays in one piece.
const SHORT_STRING: usize = 16;

/// "1 more item", "2 more items".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[inline]
pub(in crate::console) fn push_number(out: &mut String, number: f64, options: &Options) {
    with_digits(number, |digits| match digits {
        "0" if number.is_sign_negative() => out.push_str("-0"),
        digits if options.numeric_separator => out.push_str(&group_digits(digits)),
        digits => out.push_str(digits),
    });
}

/// A number with `_` after every three digits, counted from the point.
pub(in crate::console) fn group_digits(number: &str) -> String {
    if number.contains(char::is_alphabetic) {
        return number.to_owned();
    }
    let point = number.find('.').unwrap_or(number.len());
    let mut grouped = String::new();
    for (index, digit) in number.char_indices() {
        let from_point =
            if index < point { point - index } else { index.saturating_sub(point + 1) };
        if digit != '.'
            && from_point % 3 == 0
            && grouped.ends_with(|last: char| last.is_ascii_digit())
        {
            grouped.push('_');
        }
        grouped.push(digit);
    }
    grouped
}

/// Whether a key prints as it is.
pub(super) fn is_identifier(key: &str) -> bool {
    key.starts_with(|first: char| !first.is_ascii_digit())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && key != "__proto__"
}

fn push_escaped(out: &mut String, units: Units, quote: char) {
    for decoded in char::decode_utf16(units.iter()) {
        let _ = match decoded {
            Ok('\n') => out.write_str("\\n"),
            Ok('\t') => out.write_str("\\t"),
            Ok('\r') => out.write_str("\\r"),
            Ok('\x08') => out.write_str("\\b"),
            Ok('\x0c') => out.write_str("\\f"),
            Ok(special) if special == quote || special == '\\' => write!(out, "\\{special}"),
            Ok(control) if control.is_control() => write!(out, "\\x{:02X}", u32::from(control)),
            Ok(plain) => out.write_char(plain),
            Err(lone) => write!(out, "\\u{:x}", lone.unpaired_surrogate()),
        };
    }
}

/// The text in whichever quotes it does not contain.
fn quoted(text: &JsStr) -> String {
    let plain = text.to_str();
    let is_free = |&quote: &char| !plain.contains(quote) && (quote != '`' || !plain.contains("${"));
    let quote = ['\'', '"', '`'].into_iter().find(is_free).unwrap_or('\'');
    let mut out = String::with_capacity(plain.len() + 2);
    out.push(quote);
    push_escaped(&mut out, text.units(), quote);
    out.push(quote);
    out
}

impl Inspector {
    pub(super) fn primitive(&self, value: &Value) -> Result<String> {
        match value.classify() {
            Type::String(text) => self.string(text),
            Type::Number(number) => {
                let mut digits = String::new();
                push_number(&mut digits, number, &self.options);
                self.paint(digits, Style::Number)
            }
            _ => self.paint(value.describe(), Style::of(value)),
        }
    }

    /// A long string is cut short, and one that is wider than the line is split after each newline.
    fn string(&self, whole: &JsStr) -> Result<String> {
        let text = whole.slice(0..whole.len().min(self.options.max_string_length as usize));
        let is_split = !self.options.is_dense
            && text.len() > SHORT_STRING
            && (text.len() + self.indent + 4) as f64 > self.options.break_length;
        let (mut out, mut start) = (String::new(), 0);
        for (end, unit) in (1..text.len()).zip(text.units().iter()).take_while(|_| is_split) {
            if unit == u16::from(b'\n') {
                out += &self.paint(quoted(&text.slice(start..end)), Style::String)?;
                out += &self.indent_lines(" +\n  ");
                start = end;
            }
        }
        out += &self.paint(quoted(&text.slice(start..text.len())), Style::String)?;
        if text.len() < whole.len() {
            out += &format!("... {}", counted(whole.len() - text.len(), "more character"));
        }
        Ok(out)
    }

    pub(super) fn key(&self, key: &Key) -> Result<String> {
        let name = key.to_value();
        let Some(text) = name.as_string() else {
            let mut escaped = String::new();
            push_escaped(&mut escaped, JsStr::from(name.describe().as_str()).units(), '\'');
            return self.paint(escaped, Style::Symbol);
        };
        let plain = text.to_str();
        match &*plain {
            "__proto__" => Ok("['__proto__']".to_owned()),
            _ if is_identifier(&plain) => self.paint(plain, Style::Name),
            _ => self.paint(quoted(text), Style::String),
        }
    }
}

impl Style {
    pub(super) fn of(primitive: &Value) -> Style {
        match primitive.classify() {
            Type::Undefined => Style::Undefined,
            Type::Null => Style::Null,
            Type::Boolean(_) => Style::Boolean,
            Type::Number(_) => Style::Number,
            Type::String(_) => Style::String,
            Type::Symbol => Style::Symbol,
            Type::Object(_) => Style::Special,
        }
    }
}
