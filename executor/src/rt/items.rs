//! Array literals, and loops over items and keys. A hole stands for "no more".

use crate::heap::{Gc, Kind, Object, Result, Value, lit, truncate};
use crate::promise::AsyncIteration;
use crate::runtime::{Array, At, Attributes, Iteration, Keys, RealmSlot, rarely};

#[inline]
pub fn array<const N: usize>(items: [Value; N]) -> Value {
    Array::create(items).into()
}

fn push(array: &Value, item: Value) {
    array.downcast::<Array>().and_then(|array| array.try_push(item));
}

pub fn append<const N: usize>(array: &Value, items: [Value; N]) {
    items.into_iter().for_each(|item| push(array, item));
}

fn append_remaining(array: &Value, iteration: &Iteration) -> Result<()> {
    while let Some(item) = iteration.step()? {
        push(array, item);
    }
    Ok(())
}

pub fn append_spread(array: &Value, iterable: &Value, name: &str) -> Result<()> {
    if iterable.iterates_as_array()
        && let Some(items) = iterable.as_array().and_then(|source| source.gapless())
        && let Some(mut target) = array.as_array().and_then(|array| array.dense_mut())
    {
        target.extend_from_slice(&items);
        return Ok(());
    }
    append_remaining(array, &Iteration::start(iterable, name)?)
}

/// An array of what `iterable` gives, for a call that will copy it at once.
#[inline]
pub fn spread_alone(iterable: Value, name: &str) -> Result {
    if iterable.iterates_as_array() {
        return Ok(iterable);
    }
    let gathered = array([]);
    append_spread(&gathered, &iterable, name).map(|()| gathered)
}

/// The strings of a tagged template: one frozen array for each place in the source.
pub fn template_strings(place: &RealmSlot, cooked: &[Value], raw: &[Value]) -> Value {
    let create = || {
        let [strings, raw] = [cooked, raw].map(|parts| Object::from(Array::create(parts)));
        raw.lock(Attributes::HIDDEN);
        strings.define(lit!("raw"), raw, Attributes::NONE);
        strings.lock(Attributes::HIDDEN);
        strings
    };
    place.get_or_init(create).into()
}

pub fn iterate(iterable: Value, name: &str) -> Result {
    Ok(Gc::new(Iteration::start(&iterable, name)?).into())
}

/// As [`iterate`], for code that counts the items itself. A plain array then stands for its own iteration.
#[inline]
pub fn iterate_counting(iterable: Value, name: &str) -> Result {
    if iterable.iterates_as_array() { Ok(iterable) } else { iterate(iterable, name) }
}

pub fn iterate_async(iterable: Value, name: &str) -> Result {
    AsyncIteration::start(&iterable, name).map(Value::from)
}

pub fn iterate_for_delegation(iterable: Value, name: &str) -> Result {
    AsyncIteration::start_synchronous(&iterable, name).map(Value::from)
}

#[inline]
fn iteration_in(value: &Value) -> &Gc<Iteration> {
    value.as_gc().expect("compiled code passes what `iterate` gave")
}

/// The item after the first `count`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn next_item(iteration: &Value, count: f64, at: At) -> Result {
    #[inline(never)]
    fn otherwise(iteration: &Value, count: f64) -> Result {
        match iteration.downcast::<Array>() {
            Some(array) if count < array.len() as f64 => iteration.get_index(count as usize),
            Some(_) => Ok(Value::HOLE),
            None => Ok(iteration_in(iteration).step()?.unwrap_or(Value::HOLE)),
        }
    }
    let Some(item) =
        iteration.downcast::<Array>().and_then(|array| array.item(truncate(count)? as usize))
    else {
        return rarely(at, || otherwise(iteration, count));
    };
    Ok(item)
}

#[inline]
pub fn next_or_undefined(iteration: &Value, count: f64, at: At) -> Result {
    next_item(iteration, count, at).map(|item| if item.is_hole() { Value::UNDEFINED } else { item })
}

/// The next item of a pattern's array literal, which is `listed` unless there is an iteration.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn next_or_listed(iteration: &Value, listed: Value, at: At) -> Result {
    if iteration.is_hole() { Ok(listed) } else { next_or_undefined(iteration, 0.0, at) }
}

pub fn remaining_items(iteration: &Value) -> Result {
    let rest = array([]);
    append_remaining(&rest, iteration_in(iteration)).map(|()| rest)
}

/// Closes the iterator unless it has ended. If the code `threw`, a throw from the closing is ignored.
#[inline]
pub fn close(iteration: &Value, threw: bool) -> Result<()> {
    #[inline(never)]
    fn close_iterator(iteration: &Value, threw: bool) -> Result<()> {
        let closed = iteration_in(iteration).close();
        closed.or_else(|thrown| if threw && !thrown.is_halt() { Ok(()) } else { Err(thrown) })
    }
    if iteration.kind() == Some(Kind::Internal) { close_iterator(iteration, threw) } else { Ok(()) }
}

/// The item in an async iterator's result.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unpack(iteration: &Value, pulled: Value) -> Result {
    AsyncIteration::unpack(iteration, pulled)
}

pub fn keys_of(target: Value) -> Result {
    Ok(Gc::new(Keys::of(&target)?).into())
}

pub fn next_key(keys: &Value) -> Value {
    keys.as_gc().and_then(Keys::step).unwrap_or(Value::HOLE)
}
