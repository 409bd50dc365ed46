//! The methods that look for one element.

use std::ops::Range;

use super::elements::{Direction, Elements, dense, this_list};
use crate::builtins::support::{Visitor, position_at, relative_index};
use crate::heap::{Object, Result, Value};
use crate::runtime::Call;

pub(super) fn at(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    position_at(call.arg(0), length)?.map_or(Ok(Value::UNDEFINED), |index| list.get_index(index))
}

/// The index and the element that the callback accepts, or `-1` and `undefined`.
pub(super) fn find(call: &Call, direction: Direction) -> Result<(Value, Value)> {
    let ((list, length), test) = (this_list(call)?, Visitor::new(call)?);
    let mut range = 0..length;
    while let Some(index) = direction.next(&mut range) {
        let item = list.get_index(index)?;
        if test.visit(&item, index, &list)?.is_truthy() {
            return Ok((index.into(), item));
        }
    }
    Ok(((-1).into(), Value::UNDEFINED))
}

#[inline]
fn position(
    list: &Object,
    range: Range<usize>,
    direction: Direction,
    test: impl Fn(&Value) -> bool,
) -> Result<Option<usize>> {
    if let Some(items) = dense(list).filter(|items| range.end <= items.len()) {
        let mut items = items[range.clone()].iter();
        let offset = if direction == Direction::Forward {
            items.position(test)
        } else {
            items.rposition(test)
        };
        return Ok(offset.map(|offset| range.start + offset));
    }
    let mut elements = Elements::new(list, range, direction);
    while let Some((index, item)) = elements.next()? {
        if test(&item) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn position_of(
    list: &Object,
    range: Range<usize>,
    direction: Direction,
    wanted: &Value,
) -> Result<Option<usize>> {
    match wanted.as_number() {
        Some(number) if number == 0.0 || number.is_nan() => {
            position(list, range, direction, |item| item.as_number() == Some(number))
        }
        _ if wanted.as_string().is_some() => {
            position(list, range, direction, |item| wanted.strict_equals(item))
        }
        _ => position(list, range, direction, |item| item.bits() == wanted.bits()),
    }
}

/// `this`, and the part of it that a forward search covers.
fn searched(call: &Call) -> Result<(Object, Range<usize>)> {
    let (list, length) = this_list(call)?;
    Ok((list, if length == 0 { 0 } else { relative_index(call.arg(1), length)? }..length))
}

pub(super) fn index_of(call: &Call) -> Result {
    let (list, range) = searched(call)?;
    Ok(position_of(&list, range, Direction::Forward, call.arg(0))?.map_or((-1).into(), Value::from))
}

pub(super) fn last_index_of(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    let end = match call.args.get(1).filter(|_| length > 0).map(Value::to_integer).transpose()? {
        Some(last @ ..0.0) => (length as f64 + last + 1.0) as usize,
        Some(last) => length.min((last + 1.0) as usize),
        None => length,
    };
    Ok(position_of(&list, 0..end, Direction::Backward, call.arg(0))?
        .map_or((-1).into(), Value::from))
}

pub(super) fn includes(call: &Call) -> Result {
    let ((list, range), wanted) = (searched(call)?, call.arg(0));
    if wanted.is_undefined() {
        let mut items = range.map(|index| list.get_index(index).map(|item| item.is_undefined()));
        return items
            .find(|found| !matches!(found, Ok(false)))
            .unwrap_or(Ok(false))
            .map(Value::from);
    }
    let found = match wanted.as_number().is_some_and(f64::is_nan) {
        true => position(&list, range, Direction::Forward, |item| wanted.same_value_zero(item))?,
        false => position_of(&list, range, Direction::Forward, wanted)?,
    };
    Ok(found.is_some().into())
}
