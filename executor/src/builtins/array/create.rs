//! `Array()`, `Array.of` and `Array.from`.

use super::ARRAY;
use super::elements::{Output, check_room};
use crate::builtins::support::{callback, given};
use crate::heap::{List, Result, Value};
use crate::runtime::{Array, Call, Intrinsic, Iteration, is_pristine, symbol};

pub(super) fn construct(call: &Call) -> Result {
    let prototype = call.prototype_or(&ARRAY)?;
    let array = match call.args {
        [length] if length.as_number().is_some() => {
            let array = Array::with_prototype(prototype, List::default());
            array.resize(Array::to_length(length)?);
            array
        }
        items => Array::with_prototype(prototype, items.into()),
    };
    Ok(array.into())
}

pub(super) fn of(call: &Call) -> Result {
    let mut output = Output::of_class(call.this, Some(call.args.len()))?;
    call.args.iter().enumerate().try_for_each(|(index, item)| output.put(index, item.clone()))?;
    output.with_length(call.args.len())
}

pub(super) fn from(call: &Call) -> Result {
    let (source, mapper) = (call.arg(0), given(call, 1).map(|_| callback(call, 1)).transpose()?);
    let put = |output: &mut Output, index: usize, item: Value| match mapper {
        Some(mapper) => output.put(index, mapper.call_back(call.arg(2), &[item, index.into()])?),
        None => output.put(index, item),
    };
    let is_known = source.is_nullish() || source.iterates_as_array();
    let method = if is_known { None } else { source.get_method(&symbol::ITERATOR)? };
    if !is_known && method.is_none() {
        let length = source.length()?;
        let mut output = Output::of_class(call.this, Some(length))?;
        check_room(length)?;
        for index in 0..length {
            // An index is never in a shape, so `{ length }` has none.
            let has_none = source.as_object().is_some_and(|source| {
                source.fields().is_some()
                    && Intrinsic::ObjectPrototype.is_prototype_of(source)
                    && is_pristine()
            });
            put(
                &mut output,
                index,
                if has_none { Value::UNDEFINED } else { source.get_index(index)? },
            )?;
        }
        return output.with_length(length);
    }
    let (mut output, mut length) = (Output::of_class(call.this, None)?, 0);
    let items = match method {
        Some(method) => Iteration::from_method(source, &method, &symbol::ITERATOR)?,
        None => Iteration::start(source, "")?,
    };
    while let Some(item) = items.step()? {
        items.close_on_throw(put(&mut output, length, item))?;
        length += 1;
    }
    output.with_length(length)
}
