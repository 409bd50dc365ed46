//! The consumer's side of the iteration protocol (ECMAScript 7.4).

use std::cell::Cell;

use super::shape::ARRAY;
use super::{Array, ErrorKind, Intrinsic, Step, Template, get_cached, is_pristine, symbol, throw};
use crate::heap::{Literal, Managed, Obj, Result, Value, lit, traced};

/// `{ value, done }`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn iteration_result(value: Value, done: bool) -> Value {
    static RESULT: Template = Template::new(&[lit!("value"), lit!("done")]);
    RESULT.create([value, done.into()])
}

/// An iterator that is being consumed.
pub struct Iteration {
    /// The iterator, or an array that is read directly.
    pub iterator: Value,
    /// The iterator's `next`; a hole for an array that is read directly.
    pub next: Value,
    step: Option<Step>,
    index: Cell<usize>,
    done: Cell<bool>,
}
traced!(Iteration { iterator, next });
impl Managed for Iteration {}

impl Iteration {
    fn new(iterator: Value, next: Value) -> Iteration {
        let step = next.as_function().and_then(|next| next.info.step);
        Iteration { iterator, next, step, index: Cell::new(0), done: Cell::new(false) }
    }

    /// GetIterator. `name` is how the source spells the iterable, or empty.
    pub fn start(iterable: &Value, name: &str) -> Result<Iteration> {
        if iterable.iterates_as_array() {
            return Ok(Iteration::new(iterable.clone(), Value::HOLE));
        }
        Iteration::start_visibly(iterable, name)
    }

    /// As [`Iteration::start`], but always with an iterator object.
    pub fn start_visibly(iterable: &Value, name: &str) -> Result<Iteration> {
        let method = if iterable.is_nullish() {
            Value::UNDEFINED
        } else {
            get_cached!(iterable, &symbol::ITERATOR)?
        };
        if method.is_function() {
            return Iteration::from_method(iterable, &method, &symbol::ITERATOR);
        }
        if !name.is_empty() {
            return throw!(TypeError, "{name} is not iterable");
        }
        let subject = match iterable.as_object() {
            Some(_) => iterable.type_of().to_string(),
            None if iterable.is_undefined() => "undefined".to_owned(),
            None => format!("{} {}", iterable.type_of(), iterable.describe()),
        };
        throw!(
            TypeError,
            "{subject} is not iterable (cannot read property Symbol(Symbol.iterator))"
        )
    }

    /// GetIteratorFromMethod, where `method` was found under `key`.
    pub fn from_method(iterable: &Value, method: &Value, key: &Literal) -> Result<Iteration> {
        match method.call(iterable, &[])? {
            iterator if iterator.as_object().is_some() => Iteration::direct(iterator),
            _ => throw!(TypeError, "Result of the {key} method is not an object"),
        }
    }

    /// GetIteratorDirect: consumes an object that is itself an iterator.
    pub fn direct(iterator: Value) -> Result<Iteration> {
        let next = get_cached!(&iterator, "next")?;
        Ok(Iteration::new(iterator, next))
    }

    /// The array that is read directly, if there is one.
    #[inline(always)]
    pub fn array(&self) -> Option<&Obj<Array>> {
        self.iterator.downcast().filter(|_| self.next.is_hole())
    }

    /// Passes over `count` elements of that array.
    pub fn skip(&self, count: usize) {
        self.index.set(self.index.get() + count);
    }

    /// The next value. After `None` or a throw, the iteration is over and closing it does nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(&self) -> Result<Option<Value>> {
        if self.done.replace(true) {
            return Ok(None);
        }
        let value = match (self.array(), self.step) {
            (Some(array), _) => {
                let index = self.index.replace(self.index.get() + 1);
                match array.item(index) {
                    None if index < array.len() => Some(self.iterator.get_index(index)?),
                    item => item,
                }
            }
            (_, Some(step)) => step(&self.iterator)?,
            _ => Iteration::unpack(&self.next.call(&self.iterator, &[])?)?,
        };
        self.done.set(value.is_none());
        Ok(value)
    }

    /// Whether `result` says that the iterator is done. Throws if it is not an object.
    #[inline]
    pub fn is_done(result: &Value) -> Result<bool> {
        Iteration::check_result(result)?;
        Ok(get_cached!(result, "done")?.is_truthy())
    }

    /// Throws unless `result` is an object.
    #[inline]
    pub fn check_result(result: &Value) -> Result<()> {
        let complain = || {
            ErrorKind::TypeError.throw(&format!(
                "Iterator result {} is not an object",
                result.describe().trim_matches('"')
            ))
        };
        result.as_object().map(drop).ok_or_else(complain)
    }

    /// The value in `result`, or `None` if it says done.
    #[inline]
    pub fn unpack(result: &Value) -> Result<Option<Value>> {
        if Iteration::is_done(result)? { Ok(None) } else { get_cached!(result, "value").map(Some) }
    }

    /// IteratorClose, on leaving early without a throw.
    pub fn close(&self) -> Result<()> {
        if self.done.replace(true) || self.next.is_hole() {
            return Ok(());
        }
        let close = self.iterator.get_method(lit!("return"))?;
        close.map_or(Ok(()), |close| Iteration::check_result(&close.call(&self.iterator, &[])?))
    }

    /// Closes the iterator if `outcome` is a throw, which wins over any from the closing.
    pub fn close_on_throw<T>(&self, outcome: Result<T>) -> Result<T> {
        outcome.inspect_err(|_| drop(self.close()))
    }
}

impl Value {
    /// Whether iterating this is known to give just its elements, and to run no other code.
    #[inline]
    pub(crate) fn iterates_as_array(&self) -> bool {
        self.with_shape(ARRAY).is_some_and(|array| Intrinsic::ArrayPrototype.is_prototype_of(array))
            && is_pristine()
    }

    /// `for (const item of self) visit(item)`.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
        let iteration = Iteration::start(self, "")?;
        while let Some(item) = iteration.step()? {
            iteration.close_on_throw(visit(item))?;
        }
        Ok(())
    }

    /// `[...self]`.
    pub(crate) fn collect(&self) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        self.for_each(|item| {
            items.push(item);
            Ok(())
        })?;
        Ok(items)
    }
}
