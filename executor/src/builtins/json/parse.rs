//! Reads JSON text.

use std::borrow::Cow;

use super::layout::create_object;
use super::plain_length;
use super::syntax_error::{located, unexpected};
use crate::builtins::uri::read_hex;
use crate::heap::{JsStr, List, Result, StringBuilder, Units, Value};
use crate::runtime::{Array, recurse};

/// Room for the members that a small record has open at once.
const USUAL_OPEN: usize = 16;

/// `JSON.parse(text)`.
pub(crate) fn parse_json(text: &JsStr) -> Result {
    let ascii = match text.units() {
        Units::Ascii(text) => Cow::Borrowed(text),
        Units::Wide(units) => units.iter().map(|&unit| char::from(unit.min(0x7F) as u8)).collect(),
    };
    let mut parser = Parser {
        text: text.units(),
        ascii: &ascii,
        at: 0,
        keys: Vec::with_capacity(USUAL_OPEN),
        values: List::with_capacity(USUAL_OPEN),
    };
    let value = parser.value()?;
    if parser.next_token().is_some() {
        parser.fail("Unexpected non-whitespace character after")
    } else {
        Ok(value)
    }
}

enum Text<'a> {
    Verbatim(Units<'a>),
    Unescaped(JsStr),
}

impl Text<'_> {
    #[inline]
    fn units(&self) -> Units<'_> {
        match self {
            Text::Verbatim(units) => *units,
            Text::Unescaped(text) => text.units(),
        }
    }
}

struct Parser<'a> {
    text: Units<'a>,
    /// `text` with one byte for each unit. JSON's syntax is all ASCII, so anything else has a stand-in.
    ascii: &'a str,
    at: usize,
    /// The keys of the objects that are open.
    keys: Vec<Text<'a>>,
    /// The values of the objects and arrays that are open.
    values: List,
}

impl<'a> Parser<'a> {
    #[cold]
    fn fail<T>(&self, problem: &str) -> Result<T> {
        Err(located(self.text, self.at, problem))
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.ascii.as_bytes().get(self.at).copied()
    }

    /// Returns how many bytes it passed.
    #[inline]
    fn skip_while(&mut self, test: impl Fn(u8) -> bool) -> usize {
        let count = self.ascii.as_bytes()[self.at..].iter().take_while(|&&byte| test(byte)).count();
        self.at += count;
        count
    }

    #[inline]
    fn next_token(&mut self) -> Option<u8> {
        self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
        self.peek()
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn eat_token(&mut self, token: u8) -> bool {
        self.eat(token) || (self.next_token() == Some(token) && self.eat(token))
    }

    #[inline]
    fn expect(&mut self, token: u8, problem: &str) -> Result<()> {
        if self.eat_token(token) { Ok(()) } else { self.fail(problem) }
    }

    fn value(&mut self) -> Result {
        match self.next_token() {
            Some(b'"') => {
                self.at += 1;
                Ok(JsStr::from_units(self.string()?.units()).into())
            }
            Some(b'-' | b'0'..=b'9') => self.number().map(Value::from),
            Some(b'{') => recurse(|| self.object()),
            Some(b'[') => recurse(|| self.array()),
            Some(b't') => self.word("true", true.into()),
            Some(b'f') => self.word("false", false.into()),
            Some(b'n') => self.word("null", Value::NULL),
            _ => Err(unexpected(self.text, self.at)),
        }
    }

    #[inline]
    fn word(&mut self, word: &str, value: Value) -> Result {
        if word.bytes().all(|byte| self.eat(byte)) {
            Ok(value)
        } else {
            Err(unexpected(self.text, self.at))
        }
    }

    fn array(&mut self) -> Result {
        self.at += 1;
        let first = self.values.len();
        let mut has_more = !self.eat_token(b']');
        while has_more {
            let value = self.value()?;
            self.values.push(value);
            has_more = self.eat_token(b',');
            if !has_more {
                self.expect(b']', "Expected ',' or ']' after array element in")?;
            }
        }
        Ok(Array::create(self.values.remove(first..self.values.len())).into())
    }

    fn object(&mut self) -> Result {
        self.at += 1;
        let (first_key, first_value) = (self.keys.len(), self.values.len());
        if !self.eat_token(b'}') {
            self.member("Expected property name or '}' in")?;
            while self.eat_token(b',') {
                self.member("Expected double-quoted property name in")?;
            }
            self.expect(b'}', "Expected ',' or '}' after property value in")?;
        }
        let object = create_object(
            self.keys[first_key..].iter().map(Text::units),
            self.values[first_value..].iter_mut().map(std::mem::take),
        );
        while self.values.len() > first_value {
            self.values.pop();
        }
        self.keys.truncate(first_key);
        Ok(object)
    }

    fn member(&mut self, without_key: &str) -> Result<()> {
        self.expect(b'"', without_key)?;
        let key = self.string()?;
        self.keys.push(key);
        self.expect(b':', "Expected ':' after property name in")?;
        self.value().map(|value| self.values.push(value))
    }

    /// The characters up to the next that does not stand for itself.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain_run(&mut self) -> Units<'a> {
        let length = plain_length(&self.ascii.as_bytes()[self.at..]);
        self.at += length;
        self.text.slice(self.at - length..self.at)
    }

    /// The string whose opening quote has been read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self) -> Result<Text<'a>> {
        let start = self.plain_run();
        if self.eat(b'"') {
            Ok(Text::Verbatim(start))
        } else {
            self.unescape(start).map(Text::Unescaped)
        }
    }

    #[cold]
    fn unescape(&mut self, start: Units) -> Result<JsStr> {
        let mut text = StringBuilder::default();
        text.push_units(start);
        while self.eat(b'\\') {
            text.push_unit(self.escape()?);
            text.push_units(self.plain_run());
        }
        match self.peek() {
            _ if self.eat(b'"') => text.finish(),
            Some(_) => self.fail("Bad control character in string literal in"),
            None => self.fail("Unterminated string in"),
        }
    }

    fn escape(&mut self) -> Result<u16> {
        let byte = match self.peek() {
            Some(same @ (b'"' | b'\\' | b'/')) => same,
            Some(b'b') => 0x08,
            Some(b'f') => 0x0C,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(b'u') => {
                self.at += 1;
                let Some(unit) = read_hex(self.text, self.at, 4) else {
                    self.skip_while(|byte| byte.is_ascii_hexdigit());
                    return self.fail("Bad Unicode escape in");
                };
                self.at += 4;
                return Ok(unit);
            }
            Some(_) => return self.fail("Bad escaped character in"),
            None => return Err(unexpected(self.text, self.at)),
        };
        self.at += 1;
        Ok(byte.into())
    }

    #[inline]
    fn digits(&mut self, without_any: &str) -> Result<()> {
        if self.skip_while(|byte| byte.is_ascii_digit()) == 0 {
            self.fail(without_any)
        } else {
            Ok(())
        }
    }

    fn number(&mut self) -> Result<f64> {
        let (start, is_negative) = (self.at, self.eat(b'-'));
        if !self.eat(b'0') {
            self.digits("No number after minus sign in")?;
        } else if self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(unexpected(self.text, self.at));
        }
        let whole = &self.ascii[start..self.at];
        if !is_negative
            && whole.len() <= f64::DIGITS as usize
            && !matches!(self.peek(), Some(b'.' | b'e' | b'E'))
        {
            return Ok(
                whole.bytes().fold(0, |sum, digit| 10 * sum + i64::from(digit - b'0')) as f64
            );
        }
        if self.eat(b'.') {
            self.digits("Unterminated fractional number in")?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            let _ = self.eat(b'+') || self.eat(b'-');
            self.digits("Exponent part is missing a number in")?;
        }
        Ok(self.ascii[start..self.at].parse().unwrap_or(f64::NAN))
    }
}
