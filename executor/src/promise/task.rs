//! Async functions (ECMAScript 27.7). A call's promise, its future and its variables are one cell.

use super::async_iteration::pull;
use super::origin::Origin;
use super::state::{TASK, queue_reaction};
use super::{Promise, context, promise_resolve};
use crate::heap::{Channel, Frame, Obj, Result, Signal, Slot, Throw, Value};
use crate::runtime::microtasks::may_continue_in_place;
use crate::runtime::observe::{self, Event};
use crate::runtime::{
    Call, EMPTY_SHAPE, Function, Intrinsic, activate, activate_job, calls_are_plain, current_site,
    is_pristine, tracks_origins,
};

/// The promise of a call whose `body` has not started. `slots` begins with the values that the body needs of the call.
#[inline(always)]
pub fn suspended_task<const N: usize>(
    call: &Call,
    this: Value,
    slots: [Value; N],
    body: impl AsyncFnOnce(&Frame<N>) -> Result + 'static,
) -> Obj<Promise> {
    let (place, callee) =
        ((EMPTY_SHAPE, Some(Intrinsic::PromisePrototype.get())), call.callee.value().clone());
    let task = Obj::with_coroutine(place, Promise::default(), [callee, this], slots, body);
    task.set(TASK, true);
    task
}

/// Calls an async function: runs `body` up to its first `await`, and returns its promise.
#[inline(always)]
pub fn async_call<const N: usize>(
    call: &Call,
    this: Value,
    slots: [Value; N],
    body: impl AsyncFnOnce(&Frame<N>) -> Result + 'static,
) -> Result {
    let task = suspended_task(call, this, slots, body).announced();
    let (signal, value) = task.object().resume(Signal::Next, Value::UNDEFINED, false);
    if signal == Signal::Return && may_return_bare(call, &value) {
        return Ok(value);
    }
    after_first_step(task, signal, value)
}

#[inline(never)]
fn after_first_step(task: Obj<Promise>, signal: Signal, value: Value) -> Result {
    if !signal.is_wait() {
        finish(&task, signal, value)?;
    } else if let Some(at_once) = wait(task.value(), &task.second, (signal, value), false) {
        task.resume_task(at_once)?;
    }
    Ok(task.into())
}

/// Awaiting a value takes the same tick as awaiting a promise of it, so a caller that only awaits the result of an async
/// call can do without the promise.
#[inline(always)]
fn may_return_bare(call: &Call, value: &Value) -> bool {
    call.is_awaited && value.needs_no_promise() && is_pristine() && !observe::is_observed()
}

/// The promise of an async function that never awaits, and so needs no future.
#[inline(always)]
pub fn settled(call: &Call, outcome: Result) -> Result {
    #[inline(never)]
    fn promise_of(outcome: Result) -> Result {
        match outcome {
            Err(thrown) if thrown.is_halt() => Err(thrown),
            outcome => Ok(Promise::from_outcome(outcome).into()),
        }
    }
    match outcome {
        Ok(value) if may_return_bare(call, &value) => Ok(value),
        outcome => promise_of(outcome),
    }
}

/// The first half of `await value`. The commonest case of not having to wait is settled here, inside the body.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn begin_await(channel: &Channel, value: Value) {
    let goes_on = value.as_object().is_none() && channel.is_microtask() && may_continue_in_place();
    channel.offer(if goes_on { Signal::Next } else { Signal::Await }, value);
}

/// The job that continues a task after an `await`. When the task ends, it goes on with the one that awaits it, if that
/// would be the next to run.
#[inline(never)]
pub(super) fn resume(mut task: Obj<Promise>, mut input: Result) -> Result<()> {
    loop {
        let function = task.coroutine_callee_data::<Function>().filter(|_| calls_are_plain());
        let Some(function) = function else { return task.resume_task(input) };
        let ended = activate_job(
            function.info,
            #[inline(always)]
            || task.advance(input, true),
        );
        let Some(value) = ended? else { return Ok(()) };
        task.end();
        let Some((next, value)) = task.fulfil_as_microtask(value, |next| next.is(TASK)) else {
            return Ok(());
        };
        (task, input) = (next, Ok(value));
    }
}

impl Obj<Promise> {
    /// Continues a [`suspended_task`], without skipping the queue.
    #[inline(never)]
    pub(crate) fn resume_task(&self, input: Result) -> Result<()> {
        let Some(function) = self.coroutine_callee_data::<Function>() else { return Ok(()) };
        activate(function.info, &[], || self.advance(input, false).map(drop))
    }

    /// Runs the body until it has to wait or has ended. `is_microtask` says that nothing else is on the stack, and that the
    /// queue is next. A microtask is given the result if all that is left to do is to fulfil the task with it.
    #[inline(always)]
    fn advance(&self, mut input: Result, is_microtask: bool) -> Result<Option<Value>> {
        loop {
            let (signal, value) = Signal::carrying(input);
            input = match self.object().resume(signal, value, is_microtask) {
                step if step.0.is_wait() => {
                    match wait(self.value(), &self.second, step, is_microtask) {
                        Some(at_once) => at_once,
                        None => return Ok(None),
                    }
                }
                (Signal::Return, value)
                    if is_microtask && !observe::is_observed() && value.needs_no_promise() =>
                {
                    return Ok(Some(value));
                }
                (signal, value) => return finish(self, signal, value).map(|()| None),
            };
        }
    }

    #[inline(always)]
    fn end(&self) {
        self.set(TASK, false);
        self.second.take();
    }
}

#[inline(never)]
fn finish(task: &Obj<Promise>, signal: Signal, value: Value) -> Result<()> {
    let outcome = match signal {
        Signal::Return => Ok(value),
        Signal::Throw => Err(Throw::new(Throw::new(value).caught()?)),
        // A module has declared its names, and waits for its turn.
        _ => return Ok(()),
    };
    task.end();
    task.settle_with(outcome);
    Ok(())
}

/// Await: arranges for `waiter` to run with the outcome of `awaited`. Gives the outcome instead if the waiter is to go on
/// now: because the promise could not be made, or because its job would be the next to run anyway.
#[inline(always)]
pub(super) fn wait(
    waiter: &Value,
    origin: &Slot,
    (signal, mut awaited): (Signal, Value),
    is_microtask: bool,
) -> Option<Result> {
    if signal == Signal::Pull {
        awaited = match pull(awaited, waiter).transpose()? {
            Ok(result) => result,
            Err(thrown) => return Some(Err(thrown)),
        };
    }
    observe::emit(|| Event::Awaiting { id: waiter.bits() });
    let outcome = if awaited.needs_no_promise() {
        Ok(awaited)
    } else {
        let promise = match promise_resolve(awaited) {
            Ok(promise) => promise,
            Err(thrown) => return Some(Err(thrown)),
        };
        let Some(outcome) = promise.outcome() else {
            if tracks_origins() {
                Origin::note(origin, current_site(), promise.value().clone());
            }
            promise.subscribe(waiter.clone());
            return None;
        };
        promise.mark_handled();
        outcome
    };
    if is_microtask && may_continue_in_place() {
        return Some(outcome);
    }
    queue_reaction(context::in_current_context(waiter.clone()), outcome);
    None
}
