//! The methods that change an array in place.

use std::ops::Range;

use super::elements::{
    Direction, MAX_FILLED, Output, check_room, dense, dense_with, element, filled, occupied,
    this_list,
};
use crate::builtins::support::{MAX_SAFE_INTEGER, relative_index, relative_range};
use crate::heap::{List, Object, Result, Value, lit};
use crate::runtime::{Array, Call, Order, throw};

/// Beyond this many positions, only those that are occupied are visited.
const LONG_RANGE: usize = 1 << 16;

pub(super) fn check_growth(length: usize, added: usize) -> Result<()> {
    if length as f64 + added as f64 > MAX_SAFE_INTEGER {
        throw!(TypeError, "Invalid array length")
    } else {
        Ok(())
    }
}

/// Stores an element, or makes a hole.
fn write(list: &Object, index: usize, item: Option<Value>) -> Result<()> {
    item.map_or_else(|| list.delete(index), |item| list.set(index, item))
}

/// The offsets below `count` at which anything can be found from one of `starts`, in rising order.
fn offsets(list: &Object, starts: [usize; 2], count: usize) -> Vec<usize> {
    if count <= LONG_RANGE {
        return (0..count).collect();
    }
    let from = |start| occupied(list, start..start + count).map(move |index| index - start);
    let mut offsets: Vec<usize> = starts.into_iter().flat_map(from).collect();
    offsets.order_by(Ord::cmp);
    offsets.dedup();
    offsets
}

/// Copies the elements and holes in `source` so that the first is at `target`.
fn copy_range(
    list: &Object,
    source: Range<usize>,
    target: usize,
    direction: Direction,
) -> Result<()> {
    let mut offsets = offsets(list, [source.start, target], source.len());
    if direction == Direction::Backward {
        offsets.reverse();
    }
    offsets
        .into_iter()
        .try_for_each(|offset| write(list, target + offset, element(list, source.start + offset)?))
}

pub(super) fn delete_range(list: &Object, range: Range<usize>) -> Result<()> {
    offsets(list, [range.start; 2], range.len())
        .into_iter()
        .rev()
        .try_for_each(|offset| list.delete(range.start + offset))
}

/// Puts `items` in place of `range`, one property at a time, and returns the new length.
fn replace_range(list: &Object, length: usize, range: Range<usize>, items: &[Value]) -> Result {
    check_growth(length - range.len(), items.len())?;
    let (new_length, new_end) = (length - range.len() + items.len(), range.start + items.len());
    if new_length < length {
        copy_range(list, range.end..length, new_end, Direction::Forward)?;
        delete_range(list, new_length..length)?;
    } else if new_length > length {
        copy_range(list, range.end..length, new_end, Direction::Backward)?;
    }
    (range.start..).zip(items).try_for_each(|(index, item)| list.set(index, item))?;
    list.set(lit!("length"), new_length).map(|()| new_length.into())
}

#[cold]
fn add_to_end(call: &Call, direction: Direction) -> Result {
    let (list, length) = this_list(call)?;
    let end = if direction == Direction::Forward { 0 } else { length };
    replace_range(&list, length, end..end, call.args)
}

/// `push` on a dense array.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn push_quickly(this: &Value, arguments: &[Value]) -> Option<Value> {
    let mut items = dense(this).filter(|items| items.len() + arguments.len() <= MAX_FILLED)?;
    match arguments {
        [only] => items.push(only.clone()),
        _ => items.extend_from_slice(arguments),
    }
    Some(items.len().into())
}

pub(super) fn push(call: &Call) -> Result {
    if let Some(length) = push_quickly(call.this, call.args) {
        return Ok(length);
    }
    dense(call.this).map_or(Ok(()), |items| check_room(items.len() + call.args.len()))?;
    add_to_end(call, Direction::Backward)
}

pub(super) fn unshift(call: &Call) -> Result {
    if let Some(mut items) = dense(call.this) {
        check_room(items.len() + call.args.len())?;
        items.insert(0, call.args);
        return Ok(items.len().into());
    }
    add_to_end(call, Direction::Forward)
}

#[cold]
fn remove_end(call: &Call, direction: Direction) -> Result {
    let (list, length) = this_list(call)?;
    let Some(index) = direction.next(&mut (0..length)) else {
        return list.set(lit!("length"), 0).map(|()| Value::UNDEFINED);
    };
    let item = list.get_index(index)?;
    replace_range(&list, length, index..index + 1, &[]).map(|_| item)
}

/// `pop` or `shift` on a dense array.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn take_end(this: &Value, take: fn(&mut List) -> Option<Value>) -> Option<Value> {
    Some(take(&mut *dense(this)?).map(filled).unwrap_or_default())
}

pub(super) fn pop(call: &Call) -> Result {
    take_end(call.this, List::pop).map_or_else(|| remove_end(call, Direction::Backward), Ok)
}

pub(super) fn shift(call: &Call) -> Result {
    take_end(call.this, List::pop_front).map_or_else(|| remove_end(call, Direction::Forward), Ok)
}

/// What `splice(start, count)` removes.
#[inline]
pub(super) fn spliced_range(call: &Call, length: usize) -> Result<Range<usize>> {
    let start = relative_index(call.arg(0), length)?;
    let count = match call.args {
        [] => 0,
        [_] => length,
        [_, count, ..] => count.to_count()?,
    };
    Ok(start..start + count.min(length - start))
}

pub(super) fn splice(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    let (range, added) = (spliced_range(call, length)?, call.args_from(2));
    if list.iterates_as_array()
        && let Some(mut items) = dense_with(&list, length)
    {
        check_room(length - range.len() + added.len())?;
        let removed = items.replace(range, added);
        drop(items);
        return Ok(Array::create(removed).into());
    }
    let mut removed = Output::like(&list, range.len())?;
    removed.copy(0, &list, range.clone())?;
    let removed = removed.with_length(range.len())?;
    let Some(mut items) = dense_with(&list, length) else {
        return replace_range(&list, length, range, added).map(|_| removed);
    };
    check_room(length - range.len() + added.len())?;
    let replaced = items.replace(range, added);
    drop((items, replaced));
    Ok(removed)
}

pub(super) fn reverse(call: &Call) -> Result {
    if let Some(mut items) = dense(call.this) {
        items.reverse();
        return Ok(call.this.clone());
    }
    let (list, length) = this_list(call)?;
    let mut lower: Vec<usize> = offsets(&list, [0; 2], length)
        .into_iter()
        .map(|index| index.min(length - 1 - index))
        .collect();
    lower.order_by(Ord::cmp);
    lower.dedup();
    for low in lower.into_iter().filter(|&low| low < length / 2) {
        let high = length - 1 - low;
        let (first, second) = (element(&list, low)?, element(&list, high)?);
        write(&list, low, second)?;
        write(&list, high, first)?;
    }
    Ok(list.into())
}

pub(super) fn fill(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    let mut range = relative_range(call, 1, length)?;
    check_room(range.len())?;
    // The elements are taken out, as those that are replaced may be freed.
    match dense_with(&list, length).map(|mut items| std::mem::take(&mut *items)) {
        Some(mut items) => {
            items[range].iter_mut().for_each(|item| item.clone_from(call.arg(0)));
            dense(&list)
                .into_iter()
                .for_each(|mut emptied| std::mem::swap(&mut *emptied, &mut items));
        }
        None => range.try_for_each(|index| list.set(index, call.arg(0)))?,
    }
    Ok(list.into())
}

pub(super) fn copy_within(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    let (target, source) = (relative_index(call.arg(0), length)?, relative_range(call, 1, length)?);
    let source = source.start..source.start + source.len().min(length - target);
    let direction = if source.start < target && target < source.end {
        Direction::Backward
    } else {
        Direction::Forward
    };
    copy_range(&list, source, target, direction).map(|()| list.into())
}
