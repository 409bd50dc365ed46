//! `JSON`.

mod layout;
mod parse;
mod stringify;
mod syntax_error;

pub(crate) use parse::parse_json;
pub(crate) use stringify::stringify_json;

use crate::heap::{Object, Result, Value, lit};
use crate::runtime::{Call, Descriptor, Key, Namespace, method, recurse, unsupported};

pub(super) static JSON: Namespace = Namespace::new(&[
    method!("parse", 2, parse),
    method!("stringify", 3, |call| stringify::stringify(call.arg(0), call.arg(1), call.arg(2))),
    unsupported!("rawJSON", "build that part of the text yourself"),
    unsupported!("isRawJSON", "build that part of the text yourself"),
])
.tag(lit!("JSON"));

/// A reviver's third argument.
static CONTEXT: Namespace =
    Namespace::new(&[unsupported!("source", "a reviver gets only the key and the value")]);

/// How many bytes stand for themselves in a JSON string, before the first that does not.
#[inline]
fn plain_length(bytes: &[u8]) -> usize {
    static IS_SPECIAL: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 0x20 {
            table[byte] = true;
            byte += 1;
        }
        (table[b'"' as usize], table[b'\\' as usize]) = (true, true);
        table
    };
    bytes.iter().position(|&byte| IS_SPECIAL[usize::from(byte)]).unwrap_or(bytes.len())
}

fn parse(call: &Call) -> Result {
    let value = parse_json(&call.arg(0).to_js_string()?)?;
    if !call.arg(1).is_function() {
        return Ok(value);
    }
    revive(&Object::plain().with(lit!(""), value), &lit!("").into(), call.arg(1))
}

/// InternalizeJSONProperty.
fn revive(holder: &Object, key: &Key, reviver: &Value) -> Result {
    let value = holder.get(key)?;
    if let Some(object) = value.as_object() {
        let keys = value.as_array().map_or_else(
            || object.enumerable_keys(),
            |array| (0..array.len()).map(Key::from).collect(),
        );
        for key in &keys {
            match recurse(|| revive(object, key, reviver))? {
                removed if removed.is_undefined() => object.try_delete(key)?,
                revived => object.try_define_property(key, Descriptor::ordinary(revived))?,
            };
        }
    }
    reviver.call(holder, &[key.to_value(), value, CONTEXT.object().into()])
}
