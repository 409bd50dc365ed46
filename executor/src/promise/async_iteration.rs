//! The parts of `for await` and `yield*` that suspend. Each takes its iteration from a slot of the frame, and reads it
//! again after every suspension, so that its future holds no value.

use std::cell::Cell;

use super::async_generator::AsyncGenerator;
use super::{Promise, async_generator, context, promise_resolve};
use crate::heap::{Channel, Gc, Managed, Result, Signal, Slot, Throw, Value, lit, traced};
use crate::runtime::observe::is_observed;
use crate::runtime::{
    Iteration, get_cached, is_pristine, iteration_result, native, symbol, throw, tracks_origins,
};

/// An iterator that is driven by its methods' results.
pub struct AsyncIteration {
    inner: Iteration,
    /// A synchronous iterator that stands in for an asynchronous one (ECMAScript 27.1.6).
    is_adapted: bool,
    /// An async generator with the original `next`.
    is_generator: bool,
    /// Whether the last pull is answered directly.
    is_direct: Cell<bool>,
}
traced!(AsyncIteration { inner });
impl Managed for AsyncIteration {}

impl AsyncIteration {
    /// GetIterator for `for await`. `name` is how the source spells the iterable.
    pub fn start(iterable: &Value, name: &str) -> Result<Gc<AsyncIteration>> {
        let method = if iterable.is_nullish() {
            None
        } else {
            iterable.get_method(&symbol::ASYNC_ITERATOR)?
        };
        let method = method.map(|method| (method, &symbol::ASYNC_ITERATOR));
        let is_adapted = method.is_none();
        let synchronous = || Ok((iterable.get(&symbol::ITERATOR)?, &symbol::ITERATOR));
        match method.map_or_else(synchronous, Ok)? {
            (method, key) if method.is_function() => {
                Ok(AsyncIteration::new(Iteration::from_method(iterable, &method, key)?, is_adapted))
            }
            _ => throw!(TypeError, "{name} is not async iterable"),
        }
    }

    /// GetIterator for `yield*` in a synchronous generator.
    pub fn start_synchronous(iterable: &Value, name: &str) -> Result<Gc<AsyncIteration>> {
        Ok(AsyncIteration::new(Iteration::start_visibly(iterable, name)?, false))
    }

    /// Calls the method for `signal`. `None` if the iterator has no such method.
    #[inline(never)]
    pub fn send(
        this: &Gc<AsyncIteration>,
        signal: Signal,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        let iterator = &this.inner.iterator;
        let called = || match signal {
            Signal::Next => this.inner.next.call(iterator, arguments).map(Some),
            _ => {
                let method = iterator.get_method(if signal == Signal::Throw {
                    lit!("throw")
                } else {
                    lit!("return")
                })?;
                method.map(|method| method.call(iterator, arguments)).transpose()
            }
        };
        if !this.is_adapted {
            return called();
        }
        let promise = called().and_then(|result| match result {
            Some(result) => AsyncIteration::await_value(this, &result, signal != Signal::Return),
            None if signal == Signal::Throw => this.inner.close().and_then(|()| no_throw_method()),
            None => Ok(Promise::from_outcome(Ok(iteration_result(
                arguments.first().cloned().unwrap_or_default(),
                true,
            )))
            .into()),
        });
        promise
            .or_else(|thrown| Ok(Promise::from_outcome(Err(Throw::new(thrown.caught()?))).into()))
            .map(Some)
    }

    /// AsyncFromSyncIteratorContinuation.
    fn await_value(this: &Gc<AsyncIteration>, result: &Value, close_on_rejection: bool) -> Result {
        let done = Iteration::is_done(result)?;
        let must_close = close_on_rejection && !done;
        let value = promise_resolve(get_cached!(result, "value")?);
        let value = if must_close { this.inner.close_on_throw(value) } else { value }?;
        let wrap = native!(
            "",
            1,
            |call| Ok(iteration_result(call.arg(0).clone(), call.capture(0).is_truthy())),
            [done.into()]
        );
        let close = must_close.then(|| {
            native!(
                "",
                1,
                |call| call
                    .captured::<AsyncIteration>(0)
                    .inner
                    .close_on_throw(Err(Throw::new(call.arg(0)))),
                [this.value().clone()]
            )
        });
        Ok(value.then(wrap, close.unwrap_or_default()).into())
    }
}

fn no_throw_method<T>() -> Result<T> {
    throw!(TypeError, "The iterator does not provide a 'throw' method")
}

#[inline]
fn send(iteration: &Slot, signal: Signal, arguments: &[Value]) -> Result<Option<Value>> {
    iteration
        .get()
        .as_gc()
        .map_or(Ok(None), |iteration| AsyncIteration::send(iteration, signal, arguments))
}

/// Asks for the next result of `for await`, and gives what `waiter` is to await. Gives nothing if the iterator is an
/// async generator that will answer `waiter` directly, at the same tick but without a promise or a result object.
#[inline(never)]
pub(super) fn pull(iteration: Value, waiter: &Value) -> Result<Option<Value>> {
    let Some(iteration) = iteration.as_gc::<AsyncIteration>() else {
        return Ok(Some(Value::UNDEFINED));
    };
    let is_direct = iteration.is_generator && is_pristine() && !tracks_origins() && !is_observed();
    iteration.is_direct.set(is_direct);
    match iteration.inner.iterator.downcast::<AsyncGenerator>().filter(|_| is_direct) {
        Some(generator) => {
            generator.request_directly(context::in_current_context(waiter.clone())).map(|()| None)
        }
        None => AsyncIteration::send(iteration, Signal::Next, &[]),
    }
}

impl AsyncIteration {
    /// The item in what the last pull gave; a hole if the iterator is done.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unpack(iteration: &Value, pulled: Value) -> Result {
        #[inline(never)]
        fn from_result(result: Value) -> Result {
            Ok(Iteration::unpack(&result)?.unwrap_or(Value::HOLE))
        }
        if iteration.as_gc::<AsyncIteration>().is_some_and(|iteration| iteration.is_direct.get()) {
            Ok(pulled)
        } else {
            from_result(pulled)
        }
    }

    fn new(inner: Iteration, is_adapted: bool) -> Gc<AsyncIteration> {
        let is_generator =
            !is_adapted && async_generator::is_own_next(&inner.iterator, &inner.next);
        Gc::new(AsyncIteration { inner, is_adapted, is_generator, is_direct: Cell::new(false) })
    }
}

/// AsyncIteratorClose, or IteratorClose if not `is_async`. The caller ignores a throw if it is already throwing.
pub async fn close_async(channel: &Channel, iteration: &Slot, is_async: bool) -> Result {
    let suspension = match send(iteration, Signal::Return, &[])? {
        None => return Ok(Value::UNDEFINED),
        Some(result) if is_async => channel.suspend(Signal::Await, result),
        Some(result) => return Iteration::check_result(&result).map(|()| Value::UNDEFINED),
    };
    Iteration::check_result(&suspension.await?).map(|()| Value::UNDEFINED)
}

/// `yield*` (ECMAScript 15.5.5). If `is_returning` afterwards, the generator is to return the result.
pub async fn delegate(channel: &Channel, iteration: &Slot, is_async: bool) -> Result {
    let (mut signal, mut value) = (Signal::Next, Value::UNDEFINED);
    loop {
        let sent = send(iteration, signal, std::slice::from_ref(&value))?;
        if sent.is_none() && signal == Signal::Throw {
            value = Value::UNDEFINED;
            close_async(channel, iteration, is_async).await?;
            drop(value);
            return no_throw_method();
        }
        let has_method = sent.is_some();
        value = sent.unwrap_or(value);
        if is_async {
            value = channel.suspend(Signal::Await, value).await?;
        }
        if !has_method || Iteration::is_done(&value)? {
            channel.set_returning(signal == Signal::Return);
            return if has_method { get_cached!(&value, "value") } else { Ok(value) };
        }
        if is_async {
            value = get_cached!(&value, "value")?;
        }
        let received =
            channel.suspend(if is_async { Signal::Yield } else { Signal::Forward }, value).await;
        let is_returning = channel.is_returning();
        (signal, value) = Signal::carrying(received);
        if is_returning && is_async {
            (signal, value) = Signal::carrying(channel.suspend(Signal::Await, value).await);
        }
        if is_returning && signal == Signal::Next {
            signal = Signal::Return;
        }
    }
}
