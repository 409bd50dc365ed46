//! The methods that call back for each element that is present.

use super::elements::{Direction, Elements, Output, this_list};
use crate::builtins::support::{Visitor, callback, sees_at_most};
use crate::heap::{Result, Value};
use crate::runtime::{Call, throw};

pub(super) fn for_each(call: &Call) -> Result {
    let ((list, length), visitor) = (this_list(call)?, Visitor::new(call)?);
    let mut elements = Elements::forward(&list, 0..length);
    while let Some((index, item)) = elements.next()? {
        visitor.visit(&item, index, &list)?;
    }
    Ok(Value::UNDEFINED)
}

/// Whether the callback gives this `verdict` for any element.
pub(super) fn any_gives(call: &Call, verdict: bool) -> Result<bool> {
    let ((list, length), test) = (this_list(call)?, Visitor::new(call)?);
    let mut elements = Elements::forward(&list, 0..length);
    while let Some((index, item)) = elements.next()? {
        if test.visit(&item, index, &list)?.is_truthy() == verdict {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn map(call: &Call) -> Result {
    let ((list, length), mapper) = (this_list(call)?, Visitor::new(call)?);
    let (mut output, mut elements) =
        (Output::like(&list, length)?, Elements::forward(&list, 0..length));
    while let Some((index, item)) = elements.next()? {
        output.put(index, mapper.visit(&item, index, &list)?)?;
    }
    output.into_value(length)
}

pub(super) fn filter(call: &Call) -> Result {
    let ((list, length), test) = (this_list(call)?, Visitor::new(call)?);
    let (mut output, mut elements, mut kept) =
        (Output::like(&list, 0)?, Elements::forward(&list, 0..length), 0);
    while let Some((index, item)) = elements.next()? {
        if test.visit(&item, index, &list)?.is_truthy() {
            output.put(kept, item)?;
            kept += 1;
        }
    }
    output.into_value(kept)
}

#[inline]
pub(super) fn reduce(call: &Call, direction: Direction) -> Result {
    let ((list, length), reducer) = (this_list(call)?, callback(call, 0)?);
    let mut elements = Elements::new(&list, 0..length, direction);
    let first = match call.args.get(1) {
        Some(initial) => Some(initial.clone()),
        None => elements.next()?.map(|(_, item)| item),
    };
    let Some(mut total) = first else {
        return throw!(TypeError, "Reduce of empty array with no initial value");
    };
    let sees_two = sees_at_most(reducer, 2);
    while let Some((index, item)) = elements.next()? {
        total = match sees_two {
            true => reducer.call_back(Value::undefined(), &[total, item])?,
            false => reducer.call_with(&[total, item, index.into(), list.value().clone()])?,
        };
    }
    Ok(total)
}
