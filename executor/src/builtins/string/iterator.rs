//! The iterator over a string's code points.

use std::cell::Cell;

use super::{code_point_at, this_text};
use crate::builtins::iterator::{iterator_prototype, this_iterator};
use crate::heap::{JsStr, Native, Obj, Result, Value, lit, traced};
use crate::runtime::{Call, Member, Namespace};

static PROTOTYPE: Namespace = iterator_prototype(lit!("String Iterator"), &[Member::next(step)]);

struct StringIterator {
    text: JsStr,
    position: Cell<usize>,
}
traced!(StringIterator {});
impl Native for StringIterator {}

pub(super) fn create(call: &Call) -> Result {
    Ok(Obj::new(
        PROTOTYPE.object(),
        StringIterator { text: this_text(call)?, position: Cell::new(0) },
    )
    .into())
}

fn step(this: &Value) -> Result<Option<Value>> {
    let StringIterator { text, position } = &**this_iterator(this, "String Iterator")?;
    let start = position.get();
    let character = match text.units().get(start) {
        None => return Ok(None),
        Some(0xD800..0xDC00) => {
            Some(text.slice(start..start + code_point_at(text.units(), start).1))
        }
        Some(_) => text.at(start),
    };
    Ok(character.inspect(|character| position.set(start + character.len())).map(Value::from))
}
