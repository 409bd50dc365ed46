//! The methods that make a new array from the elements of others.

use super::edit::{check_growth, spliced_range};
use super::elements::{Elements, Output, check_room, read_all, this_list, this_object};
use super::is_array;
use crate::builtins::support::{given, position_at, relative_range, show};
use crate::heap::{Object, Result, Value};
use crate::runtime::{Array, Call, get_cached, recurse, symbol, throw};

pub(super) fn slice(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    let range = relative_range(call, 0, length)?;
    if list.iterates_as_array()
        && let Some(items) = list.as_array().and_then(|array| array.dense())
        && let Some(part) = items.get(range.clone())
    {
        return Ok(Array::create(part).into());
    }
    let mut output = Output::like(&list, range.len())?;
    output.copy(0, &list, range.clone())?;
    output.with_length(range.len())
}

fn spreadable(value: &Value) -> Result<Option<&Object>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    let choice = if value.iterates_as_array() {
        true.into()
    } else {
        get_cached!(value, &symbol::IS_CONCAT_SPREADABLE)?
    };
    Ok(if choice.is_undefined() { is_array(value) } else { choice.is_truthy() }.then_some(object))
}

pub(super) fn concat(call: &Call) -> Result {
    let first = this_object(call)?;
    let (mut output, mut length) = (Output::like(&first, 0)?, 0);
    for part in std::iter::once(first.value()).chain(call.args) {
        length += match spreadable(part)? {
            Some(list) => {
                let count = list.length()?;
                check_growth(length, count)?;
                output.copy(length, list, 0..count).map(|()| count)?
            }
            None => output.put(length, part.clone()).map(|()| 1)?,
        };
    }
    output.with_length(length)
}

struct Flattened {
    output: Output,
    length: usize,
}

impl Flattened {
    /// Appends `item`, or its elements if it is an array and `depth` is left.
    fn add(&mut self, item: Value, depth: f64) -> Result<()> {
        let Some(array) = item.as_array().filter(|_| depth > 0.0) else {
            self.length += 1;
            return self.output.put(self.length - 1, item);
        };
        let mut elements = Elements::forward(array.object(), 0..array.len());
        recurse(|| {
            while let Some((_, item)) = elements.next()? {
                self.add(item, depth - 1.0)?;
            }
            Ok(())
        })
    }
}

fn flatten(
    list: &Object,
    length: usize,
    depth: f64,
    map: &dyn Fn(usize, Value) -> Result,
) -> Result {
    let mut flattened = Flattened { output: Output::like(list, 0)?, length: 0 };
    let mut elements = Elements::forward(list, 0..length);
    while let Some((index, item)) = elements.next()? {
        flattened.add(map(index, item)?, depth)?;
    }
    flattened.output.into_value(flattened.length)
}

pub(super) fn flat(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    flatten(&list, length, given(call, 0).map_or(Ok(1.0), Value::to_integer)?, &|_, item| Ok(item))
}

pub(super) fn flat_map(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    let Some(mapper) = call.arg(0).as_function() else {
        return throw!(TypeError, "flatMap mapper function is not callable");
    };
    flatten(&list, length, 1.0, &|index, item| {
        mapper.call(call.arg(1), &[item, index.into(), list.value().clone()])
    })
}

pub(super) fn to_reversed(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    Ok(Array::create(read_all(&list, (0..length).rev())?).into())
}

/// The elements of `list`, with `items` in place of those in `range`.
fn replaced(list: &Value, length: usize, range: std::ops::Range<usize>, items: &[Value]) -> Result {
    check_room(length - range.len() + items.len())?;
    let mut all = read_all(list, 0..range.start)?;
    all.extend_from_slice(items);
    all.extend(read_all(list, range.end..length)?);
    Ok(Array::create(all).into())
}

pub(super) fn to_spliced(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    replaced(&list, length, spliced_range(call, length)?, call.args_from(2))
}

pub(super) fn with(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    match position_at(call.arg(0), length)? {
        Some(index) => replaced(&list, length, index..index + 1, std::slice::from_ref(call.arg(1))),
        None => throw!(RangeError, "Invalid index : {}", show(call.arg(0))),
    }
}
