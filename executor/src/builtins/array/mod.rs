//! `Array`. Its methods work on any object with a `length`, and most have a shortcut for dense arrays.

mod copy;
mod create;
mod edit;
mod elements;
mod from_async;
mod iterator;
mod join;
mod search;
mod sort;
mod visit;

pub(super) use edit::{push_quickly, take_end};
pub(super) use iterator::values_function;

use super::iterator::Part;
use super::support::SPECIES;
use crate::heap::{Object, Value, lit};
use crate::runtime::{Class, Intrinsic, Quick, method, symbol, value};
use elements::Direction::{Backward, Forward};

pub(super) static ARRAY: Class = Class::new(lit!("Array"), 1, create::construct)
    .statics(&[
        method!("isArray", 1, |call| Ok(is_array(call.arg(0)).into())),
        method!("from", 1, create::from),
        method!("fromAsync", 1, from_async::from_async),
        method!("of", 0, create::of),
        SPECIES,
    ])
    .members(&[
        value!("length", || 0.into()),
        method!("at", 1, search::at),
        method!("concat", 1, copy::concat),
        method!("copyWithin", 2, edit::copy_within),
        method!("fill", 1, edit::fill),
        method!("find", 1, |call| Ok(search::find(call, Forward)?.1)),
        method!("findIndex", 1, |call| Ok(search::find(call, Forward)?.0)),
        method!("findLast", 1, |call| Ok(search::find(call, Backward)?.1)),
        method!("findLastIndex", 1, |call| Ok(search::find(call, Backward)?.0)),
        method!("lastIndexOf", 1, search::last_index_of),
        method!("pop", 0, edit::pop).known_as(Quick::Pop),
        method!("push", 1, edit::push).known_as(Quick::Push),
        method!("reverse", 0, edit::reverse),
        method!("shift", 0, edit::shift).known_as(Quick::Shift),
        method!("unshift", 1, edit::unshift),
        method!("slice", 2, copy::slice),
        method!("sort", 1, sort::sort),
        method!("splice", 2, edit::splice),
        method!("includes", 1, search::includes),
        method!("indexOf", 1, search::index_of),
        method!("join", 1, join::join),
        method!("keys", 0, |call| iterator::create(call, Part::Keys)),
        method!("entries", 0, |call| iterator::create(call, Part::Entries)),
        value!("values", || values_function().into()),
        method!("forEach", 1, visit::for_each),
        method!("filter", 1, visit::filter),
        method!("flat", 0, copy::flat),
        method!("flatMap", 1, copy::flat_map),
        method!("map", 1, visit::map),
        method!("every", 1, |call| Ok((!visit::any_gives(call, false)?).into())),
        method!("some", 1, |call| Ok(visit::any_gives(call, true)?.into())),
        method!("reduce", 1, |call| visit::reduce(call, Forward)),
        method!("reduceRight", 1, |call| visit::reduce(call, Backward)),
        method!("toReversed", 0, copy::to_reversed),
        method!("toSorted", 1, sort::to_sorted),
        method!("toSpliced", 2, copy::to_spliced),
        method!("with", 2, copy::with),
        method!("toLocaleString", 0, join::to_locale_string),
        method!("toString", 0, join::to_string),
        value!(&symbol::ITERATOR, || values_function().into()),
        value!(&symbol::UNSCOPABLES, unscopables),
    ]);

/// `Array.isArray`, which holds for `Array.prototype` too.
#[inline]
pub(super) fn is_array(value: &Value) -> bool {
    value.as_array().is_some()
        || value.as_object().is_some_and(|object| *object == Intrinsic::ArrayPrototype.get())
}

fn unscopables() -> Value {
    const NAMES: &str = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                         toReversed toSorted toSpliced values";
    NAMES.split(' ').fold(Object::with_prototype(None), |names, name| names.with(name, true)).into()
}
