//! `Iterator`, from which the built-in iterators inherit, and its methods that consume one.

use super::iterator_helpers;
use super::support::{callback, incompatible, require_object};
use crate::heap::{Literal, Native, Obj, Object, Result, Value, lit, traced};
use crate::runtime::{Array, Call, Class, FunctionInfo, Iteration, Member, Namespace};
use crate::runtime::{array_of, getter, iteration_result, method, symbol, throw};

/// `Iterator`.
pub(crate) static ITERATOR: Class = Class::new(lit!("Iterator"), 0, construct)
    .members(&[
        method!("reduce", 1, reduce),
        method!("toArray", 0, to_array),
        method!("forEach", 1, |call| search(call, |_| false).map(|_| Value::UNDEFINED)),
        method!("some", 1, |call| Ok(search(call, Value::is_truthy)?.is_some().into())),
        method!("every", 1, |call| Ok(search(call, |verdict| !verdict.is_truthy())?
            .is_none()
            .into())),
        method!("find", 1, |call| Ok(search(call, Value::is_truthy)?.unwrap_or_default())),
        method!(&symbol::ITERATOR, "[Symbol.iterator]", 0, |call| Ok(call.this.clone())),
        method!(&symbol::DISPOSE, "[Symbol.dispose]", 0, |call| finish(call.this)
            .map(|_| Value::UNDEFINED)),
        getter!(&symbol::TO_STRING_TAG, "[Symbol.toStringTag]", |_| Ok(lit!("Iterator").into()))
            .with_setter(&FunctionInfo::native(lit!("set [Symbol.toStringTag]"), 1, set_tag)),
    ])
    .mixins(&[iterator_helpers::MEMBERS])
    .statics(&[method!("from", 1, from), method!("concat", 0, iterator_helpers::concat)]);

/// The prototype of one sort of built-in iterator.
pub(super) const fn iterator_prototype(
    tag: &'static Literal,
    members: &'static [Member],
) -> Namespace {
    Namespace::new(members).inherits(|| ITERATOR.prototype()).tag(tag)
}

/// `this` as a `T`, for the `next` method of the iterators called `name`.
#[inline]
pub(super) fn this_iterator<'a, T: Native>(this: &'a Value, name: &str) -> Result<&'a Obj<T>> {
    this.downcast().ok_or_else(|| incompatible(&format!("{name}.prototype.next"), this))
}

/// What an iterator gives of each entry in a collection.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Keys,
    Values,
    Entries,
}

impl Part {
    #[inline]
    pub(super) fn of(self, key: Value, value: Value) -> Value {
        match self {
            Part::Keys => key,
            Part::Values => value,
            Part::Entries => Array::create([key, value]).into(),
        }
    }
}

fn construct(call: &Call) -> Result {
    if call.new_target.bits() == call.callee.value().bits() {
        return throw!(TypeError, "Abstract class Iterator not directly constructable");
    }
    Ok(Object::with_prototype(Some(call.new_prototype(&ITERATOR)?)).into())
}

fn set_tag(call: &Call) -> Result {
    let target = require_object(call.this, "set Iterator.prototype[Symbol.toStringTag]")?;
    target.create_property(&symbol::TO_STRING_TAG, call.arg(0)).map(|()| Value::UNDEFINED)
}

/// Calls the iterator's `return`, if it has one.
fn finish(iterator: &Value) -> Result<Option<Value>> {
    iterator.get_method(lit!("return"))?.map(|close| close.call(iterator, &[])).transpose()
}

/// Starts to consume `this`, after `check` has read the arguments. If that throws, `this` is closed.
pub(super) fn consume<T>(call: &Call, check: impl FnOnce() -> Result<T>) -> Result<(Iteration, T)> {
    if call.this.as_object().is_none() {
        return throw!(
            TypeError,
            "Iterator.prototype.{} called on non-object",
            call.callee.info.name
        );
    }
    let checked = check().inspect_err(|_| drop(finish(call.this)))?;
    Ok((Iteration::direct(call.this.clone())?, checked))
}

/// The first item for which the callback returns something that `stops` the search.
fn search(call: &Call, stops: fn(&Value) -> bool) -> Result<Option<Value>> {
    let (items, test) = consume(call, || callback(call, 0))?;
    let mut index = 0.0;
    while let Some(item) = items.step()? {
        if stops(&items.close_on_throw(test.call_with(&[item.clone(), index.into()]))?) {
            return items.close().map(|()| Some(item));
        }
        index += 1.0;
    }
    Ok(None)
}

fn reduce(call: &Call) -> Result {
    let (items, reducer) = consume(call, || callback(call, 0))?;
    let (first, mut index) = match call.args.get(1) {
        Some(initial) => (Some(initial.clone()), 0.0),
        None => (items.step()?, 1.0),
    };
    let Some(mut total) = first else {
        return throw!(TypeError, "Reduce of a done iterator with no initial value");
    };
    while let Some(item) = items.step()? {
        total = items.close_on_throw(reducer.call_with(&[total, item, index.into()]))?;
        index += 1.0;
    }
    Ok(total)
}

fn to_array(call: &Call) -> Result {
    let (items, ()) = consume(call, || Ok(()))?;
    std::iter::from_fn(|| items.step().transpose()).collect::<Result<Vec<_>>>().map(array_of)
}

/// GetIteratorFlattenable, for `method`: `source` is an iterable, or else an iterator.
pub(super) fn flatten(source: &Value, method: &str) -> Result<Iteration> {
    let iterator = source
        .get_method(&symbol::ITERATOR)?
        .map_or(Ok(source.clone()), |start| start.call(source, &[]))?;
    require_object(&iterator, method)?;
    Iteration::direct(iterator)
}

/// What `Iterator.from` makes of an iterator that does not inherit from `Iterator`.
struct Wrapper(Iteration);
traced!(Wrapper { 0 });
impl Native for Wrapper {}

static WRAPPER_PROTOTYPE: Namespace = Namespace::new(&[
    method!("return", 0, |call| {
        let result = finish(&call.receiver::<Wrapper>()?.0.iterator)?;
        Ok(result.unwrap_or_else(|| iteration_result(Value::UNDEFINED, true)))
    }),
    method!("next", 0, |call| call
        .receiver::<Wrapper>()
        .and_then(|inner| inner.0.next.call(&inner.0.iterator, &[]))),
])
.inherits(|| ITERATOR.prototype());

fn from(call: &Call) -> Result {
    if call.arg(0).as_string().is_none() {
        require_object(call.arg(0), "Iterator.from")?;
    }
    let items = flatten(call.arg(0), "Iterator.from")?;
    if items.iterator.inherits_from_class(&ITERATOR.constructor())? {
        return Ok(items.iterator);
    }
    Ok(Obj::new(WRAPPER_PROTOTYPE.object(), Wrapper(items)).into())
}
