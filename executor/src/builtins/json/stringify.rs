//! Writes JSON text.

use std::fmt::Write;

use super::plain_length;
use crate::builtins::object::string_slots;
use crate::builtins::string::{code_points, push_code_point};
use crate::heap::{JsStr, Object, Result, StringBuilder, Throw, Units, Value, lit};
use crate::runtime::Cache;
use crate::runtime::{Boxed, ErrorKind, Key, Table, Type, recurse};

const MAX_INDENT: usize = 10;
/// Room for the text of a small record.
const USUAL_LENGTH: usize = 128;

/// `JSON.stringify(value)`: a string, or `undefined`.
pub(crate) fn stringify_json(value: &Value) -> Result {
    stringify(value, Value::undefined(), Value::undefined())
}

pub(super) fn stringify(value: &Value, replacer: &Value, space: &Value) -> Result {
    let allowed = replacer.as_array().map(|_| allowed_keys(replacer)).transpose()?;
    let indent = match unwrap(space.clone())?.classify() {
        Type::Number(width) => JsStr::from(&*" ".repeat((width as usize).min(MAX_INDENT))),
        Type::String(text) => text.slice(0..text.len().min(MAX_INDENT)),
        _ => lit!("").into(),
    };
    let replacer = Some(replacer).filter(|replacer| replacer.is_function());
    let indent = Some(indent.units()).filter(|indent| !indent.is_empty());
    let mut writer = Writer {
        text: StringBuilder::with_capacity(USUAL_LENGTH, false),
        replacer,
        allowed: allowed.as_deref(),
        indent,
        open: Vec::new(),
    };

    let key = Key::from(lit!(""));
    let holder = replacer.map(|_| Object::plain().with(&key, value).into()).unwrap_or_default();
    let Some(value) = writer.prepare(&holder, &key, value.clone())? else {
        return Ok(Value::UNDEFINED);
    };
    writer.value(&key, &value)?;
    writer.text.finish().map(Value::from)
}

/// The primitive in a wrapper of a number, string or boolean; any other value as it is.
#[inline]
fn unwrap(value: Value) -> Result {
    match value.downcast::<Boxed>().map(|wrapper| wrapper.0.classify()) {
        Some(Type::Number(_)) => value.to_number().map(Value::from),
        Some(Type::String(_)) => value.to_js_string().map(Value::from),
        Some(Type::Boolean(truth)) => Ok(truth.into()),
        _ => Ok(value),
    }
}

fn allowed_keys(list: &Value) -> Result<Vec<Key>> {
    let mut keys = Table::default();
    for index in 0..list.length()? {
        let item = list.get_index(index)?;
        let primitive = item.downcast::<Boxed>().map_or(&item, |wrapper| &wrapper.0);
        if matches!(primitive.classify(), Type::Number(_) | Type::String(_)) {
            keys.insert(item.to_key()?.value().clone(), ());
        }
    }
    Ok(keys.iter().map(|(key, ())| Key::from_canonical(key.clone())).collect())
}

struct Writer<'a> {
    text: StringBuilder,
    replacer: Option<&'a Value>,
    allowed: Option<&'a [Key]>,
    indent: Option<Units<'a>>,
    /// The objects that are being written, each with the key that led to it.
    open: Vec<(Key, Object)>,
}

impl Writer<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, ascii: &str) {
        self.text.push_units(Units::Ascii(ascii));
    }

    /// What to write for `value`, if anything, after `toJSON` and the replacer have had their say.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare(&self, holder: &Value, key: &Key, value: Value) -> Result<Option<Value>> {
        if self.replacer.is_none() && (value.as_number().is_some() || value.as_string().is_some()) {
            return Ok(Some(value));
        }
        self.consult(holder, key, value)
    }

    fn consult(&self, holder: &Value, key: &Key, mut value: Value) -> Result<Option<Value>> {
        if value.as_object().is_some() {
            // Arrays and objects take turns, and a cache knows one shape.
            static CACHES: [Cache; 2] = [const { Cache::new() }; 2];
            let convert =
                CACHES[usize::from(value.as_array().is_some())].get(&value, lit!("toJSON"))?;
            if convert.is_function() {
                value = convert.call(&value, &[key.to_value()])?;
            }
        }
        if let Some(replacer) = self.replacer {
            value = replacer.call(holder, &[key.to_value(), value])?;
        }
        (!value.is_undefined() && !value.is_function() && !value.is_symbol())
            .then(|| unwrap(value))
            .transpose()
    }

    fn value(&mut self, key: &Key, value: &Value) -> Result<()> {
        match value.classify() {
            Type::String(text) => self.quote(text),
            Type::Number(number) if number.is_finite() => self.text.push_value(value)?,
            Type::Boolean(truth) => self.push(if truth { "true" } else { "false" }),
            Type::Object(object) => recurse(|| self.container(key, object))?,
            _ => self.push("null"),
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quote(&mut self, text: &JsStr) {
        match text.units() {
            Units::Ascii(text) => self.quote_ascii(text),
            Units::Wide(units) => self.quote_wide(units),
        }
    }

    #[inline(never)]
    fn quote_ascii(&mut self, text: &str) {
        if plain_length(text.as_bytes()) < text.len() {
            return self.quote_with_escapes(text);
        }
        self.push("\"");
        self.push(text);
        self.push("\"");
    }

    #[inline(never)]
    fn quote_with_escapes(&mut self, mut text: &str) {
        self.push("\"");
        loop {
            let (plain, rest) = text.split_at(plain_length(text.as_bytes()));
            self.push(plain);
            let Some(special) = rest.bytes().next() else { break };
            self.escape(special.into());
            text = &rest[1..];
        }
        self.push("\"");
    }

    fn quote_wide(&mut self, units: &[u16]) {
        self.push("\"");
        // Without an early exit, the test runs on many units at once.
        let is_special = |unit: u16| {
            (unit < 0x20) | (unit == 0x22) | (unit == 0x5C) | (0xD800..0xE000).contains(&unit)
        };
        if units.iter().fold(false, |any, &unit| any | is_special(unit)) {
            code_points(Units::Wide(units)).for_each(|point| self.escape(point));
        } else {
            self.text.push_units(Units::Wide(units));
        }
        self.push("\"");
    }

    #[inline(never)]
    fn escape(&mut self, point: u32) {
        match char::from_u32(point) {
            Some('"') => self.push("\\\""),
            Some('\\') => self.push("\\\\"),
            Some('\x08') => self.push("\\b"),
            Some('\x0C') => self.push("\\f"),
            Some('\n') => self.push("\\n"),
            Some('\r') => self.push("\\r"),
            Some('\t') => self.push("\\t"),
            Some(' '..) => push_code_point(&mut self.text, point),
            _ => _ = write!(self.text, "\\u{point:04x}"),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new_line(&mut self) {
        #[inline(never)]
        fn indent(text: &mut StringBuilder, unit: Units, levels: usize) {
            text.push_units(Units::Ascii("\n"));
            (0..levels).for_each(|_| text.push_units(unit));
        }
        if let Some(unit) = self.indent {
            indent(&mut self.text, unit, self.open.len());
        }
    }

    /// Starts an item of the container whose contents began at `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn separate(&mut self, start: usize) {
        if self.text.len() > start {
            self.push(",");
        }
        self.new_line();
    }

    fn container(&mut self, key: &Key, object: &Object) -> Result<()> {
        if let Some(first) = self.open.iter().position(|(_, open)| open == object) {
            return Err(circular(&self.open[first..], key));
        }
        let array = object.as_array();
        self.push(if array.is_some() { "[" } else { "{" });
        self.open.push((key.clone(), object.clone()));
        let start = self.text.len();
        match array {
            Some(array) => self.elements(object, array.len())?,
            None => self.members(object)?,
        }
        self.open.pop();
        if self.text.len() > start {
            self.new_line();
        }
        self.push(if array.is_some() { "]" } else { "}" });
        Ok(())
    }

    fn elements(&mut self, list: &Value, length: usize) -> Result<()> {
        let start = self.text.len();
        JsStr::check_length(start as f64 + 2.0 * length as f64)?;
        for index in 0..length {
            let key = Key::from(index);
            let item = self.prepare(list, &key, list.get_index(index)?)?;
            self.separate(start);
            self.value(&key, &item.unwrap_or(Value::NULL))?;
        }
        Ok(())
    }

    fn members(&mut self, object: &Object) -> Result<()> {
        let start = self.text.len();
        match string_slots(object).filter(|_| self.allowed.is_none()) {
            Some(mut slots) => slots.try_for_each(|(key, stored)| {
                self.member(object, &key, stored.map_or_else(|| object.get(&key), Ok)?, start)
            }),
            None => {
                let keys = self.allowed.map_or_else(|| object.enumerable_keys(), <[Key]>::to_vec);
                keys.iter().try_for_each(|key| self.member(object, key, object.get(key)?, start))
            }
        }
    }

    #[inline]
    fn member(&mut self, object: &Object, key: &Key, value: Value, start: usize) -> Result<()> {
        let Some(value) = self.prepare(object, key, value)? else { return Ok(()) };
        self.separate(start);
        match key.value().as_string() {
            Some(text) => self.quote(text),
            None => self.quote(&key.value().to_js_string()?),
        }
        self.push(":");
        if self.indent.is_some() {
            self.push(" ");
        }
        self.value(key, &value)
    }
}

/// V8's account of a `cycle` that `closing` leads back to the start of.
#[cold]
fn circular(cycle: &[(Key, Object)], closing: &Key) -> Throw {
    let step = |key: &Key| match key.index() {
        Some(index) => format!("index {index}"),
        None if key.is(lit!("")) => "<anonymous>".to_owned(),
        None => format!("property '{key}'"),
    };
    let mut message = String::from("Converting circular structure to JSON");
    for (position, (key, object)) in cycle.iter().enumerate() {
        let class = Some(object.data_value(lit!("constructor")).function_name())
            .filter(|name| !name.is_empty());
        let object = format!("object with constructor '{}'", class.as_deref().unwrap_or("Object"));
        let _ = match position {
            0 => write!(message, "\n    --> starting at {object}"),
            _ if position <= 2 || position + 1 == cycle.len() => {
                write!(message, "\n    |     {} -> {object}", step(key))
            }
            3 => write!(message, "\n    |     ..."),
            _ => Ok(()),
        };
    }
    ErrorKind::TypeError.throw(&format!("{message}\n    --- {} closes the circle", step(closing)))
}
