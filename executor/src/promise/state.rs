//! The promise state machine (ECMAScript 27.2.1 and 27.2.2).

use std::cell::RefCell;

use super::{combinators, constructor, context, finally, rejections, task};
use crate::heap::{Gc, Job, Kind, Managed, Native, Obj, Result, Slot, Throw, Value, traced};
use crate::runtime::microtasks::{may_continue_in_place, queue_microtask_as};
use crate::runtime::observe::{self, Cause, Event, Work};
use crate::runtime::{EMPTY_SHAPE, ErrorKind, Function, Intrinsic, get_cached, is_pristine};

// The bits of a promise's state byte. With neither of the first two it is pending.
const FULFILLED: u8 = 1;
const REJECTED: u8 = 2;
/// Some reaction has been added, so a rejection is not reported.
const HANDLED: u8 = 4;
/// The host has reported the rejection.
pub(super) const REPORTED: u8 = 8;
/// It is the result of an async call whose body has not ended: its next job resumes the body.
pub(super) const TASK: u8 = 16;
/// It was resolved with a thenable: its next job calls `then`.
const ADOPTING: u8 = 32;
/// It is the result of `finally`: its next job runs the callback.
pub(super) const FINALLY: u8 = 64;

/// The inside of a promise. The promise that `then` returns is itself the reaction, and so keeps the handlers.
#[derive(Default)]
pub struct Promise {
    /// The reaction or the [`Reactions`] while pending, then the result.
    value: Slot,
    /// The fulfilment handler; or the callback of `finally`; or the `then` to adopt with; or its origin.
    pub(super) first: Slot,
    /// The rejection handler; or a task's origin; or the ticket of the resolving functions that still work.
    pub(super) second: Slot,
}
traced!(Promise { value, first, second });

struct Reactions(RefCell<Vec<Value>>);
traced!(Reactions { 0 });
impl Managed for Reactions {}

impl Native for Promise {
    const KIND: Kind = Kind::Promise;

    /// Each kind of job has a function of its own, which saves only the registers that it needs.
    fn run(this: Obj<Promise>, input: Result) -> Result<()> {
        if this.is(TASK) {
            task::resume(this, input)
        } else if this.is(ADOPTING | FINALLY) {
            this.adopt_or_clean_up(input)
        } else {
            this.run_handlers(input)
        }
    }
}

/// Passes `input` through the handler for it, if that is a function.
#[inline(always)]
pub(super) fn react(on_fulfilled: Value, on_rejected: Value, input: Result) -> Result {
    #[inline(never)]
    fn on_rejection(handler: Value, thrown: Throw) -> Result {
        match handler.as_function() {
            Some(handler) => handler.call_as_job(Value::undefined(), &[thrown.into_value()]),
            None => Err(thrown),
        }
    }
    let value = match input {
        Ok(value) => value,
        Err(thrown) => return on_rejection(on_rejected, thrown),
    };
    drop(on_rejected);
    match on_fulfilled.into_typed::<Function>() {
        Ok(handler) => handler.call_as_job(Value::undefined(), &[value]),
        Err(_) => Ok(value),
    }
}

impl Promise {
    /// A pending promise.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pending() -> Obj<Promise> {
        Obj::new(Intrinsic::PromisePrototype.get(), Promise::default()).announced()
    }

    /// A new promise, resolved with an `Ok` or rejected with an `Err`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn from_outcome(outcome: Result) -> Obj<Promise> {
        #[inline(never)]
        fn in_steps(outcome: Result) -> Obj<Promise> {
            let promise = Promise::pending();
            promise.settle_with(outcome);
            promise
        }
        match outcome {
            Ok(value) if value.lacks_then() && !observe::is_observed() => {
                let prototype = Intrinsic::PromisePrototype.get();
                let promise =
                    Obj::new(prototype, Promise { value: Slot::new(value), ..Promise::default() });
                promise.set(FULFILLED, true);
                promise
            }
            outcome => in_steps(outcome),
        }
    }
}

impl Value {
    /// The promise, if this is one whose `then` and `constructor` are known to be the original ones.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn as_plain_promise(&self) -> Option<&Obj<Promise>> {
        let is_plain =
            |promise: &&Obj<Promise>| Intrinsic::PromisePrototype.is_prototype_of(promise.object());
        self.downcast().filter(|_| self.shape() == EMPTY_SHAPE && is_pristine()).filter(is_plain)
    }

    /// Whether a promise of this would be fulfilled at once, and running no code, so that nobody could miss it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn needs_no_promise(&self) -> bool {
        self.as_object().is_none()
            || (self.kind() != Some(Kind::Promise) && self.lacks_then() && !observe::is_observed())
    }
}

impl Obj<Promise> {
    #[inline(always)]
    pub(super) fn is(&self, bits: u8) -> bool {
        self.object().state().get() & bits != 0
    }

    #[inline(always)]
    pub(super) fn set(&self, bits: u8, on: bool) {
        let state = self.object().state();
        state.set(if on { state.get() | bits } else { state.get() & !bits });
    }

    #[inline(always)]
    pub(super) fn announced(self) -> Obj<Promise> {
        observe::emit(|| Event::PromiseCreated(self.object()));
        self
    }

    /// The value or the reason; `None` while pending.
    #[inline(always)]
    pub fn outcome(&self) -> Option<Result> {
        self.is_settled().then(|| {
            if self.is(FULFILLED) {
                Ok(self.value.get())
            } else {
                Err(Throw::new(self.value.get()))
            }
        })
    }

    #[inline(always)]
    pub(super) fn is_settled(&self) -> bool {
        self.is(FULFILLED | REJECTED)
    }

    /// Whether any reaction has been added.
    pub fn is_handled(&self) -> bool {
        self.is(HANDLED)
    }

    /// Keeps a rejection from being reported.
    #[inline(always)]
    pub fn mark_handled(&self) {
        if self.is(REPORTED) && !self.is(HANDLED) {
            rejections::note_late_handler(self);
        }
        self.set(HANDLED, true);
    }

    /// The job of a promise that `then` returned. It goes on down the chain while each job would be the next to run.
    #[inline(never)]
    fn run_handlers(mut self, mut input: Result) -> Result<()> {
        loop {
            let value = match react(self.first.take(), self.second.take(), input) {
                Ok(value) if value.needs_no_promise() && !observe::is_observed() => value,
                outcome => {
                    self.settle_with(outcome);
                    return Ok(());
                }
            };
            let Some((next, value)) =
                self.fulfil_as_microtask(value, |next| !next.is(TASK | FINALLY))
            else {
                return Ok(());
            };
            (self, input) = (next, Ok(value));
        }
    }

    #[inline(never)]
    fn adopt_or_clean_up(self, input: Result) -> Result<()> {
        let (function, is_finally) = (self.first.take(), self.is(FINALLY));
        self.set(ADOPTING | FINALLY, false);
        if is_finally {
            finally::clean_up_plainly(self, &function, input);
        } else {
            self.adopt(input?, function);
        }
        Ok(())
    }

    /// Resolves with an `Ok`, or rejects with an `Err`. Like `resolve` and `reject`, it is for one use only.
    #[inline]
    pub fn settle_with(&self, outcome: Result) {
        match outcome {
            Ok(value) => self.resolve(value),
            Err(thrown) => self.reject(thrown.into_value()),
        }
    }

    /// Fulfils the promise with `value`, or has it follow `value` if that is a thenable.
    #[inline]
    pub fn resolve(&self, value: Value) {
        if value.as_object().is_some() {
            self.resolve_with_object(value)
        } else {
            self.fulfil(value)
        }
    }

    #[inline(never)]
    fn fulfil(&self, value: Value) {
        self.settle(FULFILLED, value);
    }

    /// Fulfils the pending promise as the last act of an unobserved microtask. If its one reaction is a promise that is
    /// `wanted`, and whose job would be the very next to run, gives that job instead of queueing it.
    #[inline(always)]
    pub(super) fn fulfil_as_microtask(
        self,
        value: Value,
        wanted: impl FnOnce(&Obj<Promise>) -> bool,
    ) -> Option<(Obj<Promise>, Value)> {
        self.set(FULFILLED, true);
        let reaction = self.value.replace(value.clone());
        drop(self);
        match reaction.into_typed::<Promise>() {
            Ok(next) if wanted(&next) && context::is_empty() && may_continue_in_place() => {
                return Some((next, value));
            }
            Ok(next) => queue_reaction(next.into(), Ok(value)),
            Err(none) if none.is_undefined() => {}
            Err(other) => trigger(other, Ok(value)),
        }
        None
    }

    /// Rejects the promise.
    #[inline(never)]
    pub fn reject(&self, reason: Value) {
        self.settle(REJECTED, reason);
        if !self.is(HANDLED) {
            rejections::note_rejection(self);
        }
    }

    #[inline(never)]
    fn resolve_with_object(&self, value: Value) {
        if value.bits() == self.value().bits() {
            let problem = "Chaining cycle detected for promise #<Promise>";
            return self.reject(ErrorKind::TypeError.create(problem).into());
        }
        if value.as_plain_promise().is_some() {
            self.first.take();
        } else if value.lacks_then() {
            return self.fulfil(value);
        } else {
            match get_cached!(&value, "then") {
                Ok(then) if then.is_function() => self.first.set(then),
                Ok(_) => return self.fulfil(value),
                Err(thrown) => return self.reject(thrown.into_value()),
            }
        }
        self.queue_adoption(value);
    }

    /// `thenable` may also be a primitive, which stands for a plain promise that is fulfilled with it.
    #[inline(always)]
    pub(super) fn queue_adoption(&self, thenable: Value) {
        self.set(ADOPTING, true);
        let job = Job::new(context::in_current_context(self.value().clone()), Ok(thenable));
        queue_microtask_as(job, |_| Work::new(Cause::AdoptThenable).id(self.value().bits()));
    }

    /// NewPromiseResolveThenableJob. `then` is `undefined` for the original `Promise.prototype.then`.
    #[inline(always)]
    fn adopt(self, mut thenable: Value, then: Value) {
        #[inline(never)]
        fn call_then(this: &Obj<Promise>, thenable: &Value, then: &Value) {
            let [resolve, reject] = this.resolving_functions();
            let called = match then.as_function() {
                Some(then) => then.call(thenable, &[resolve, reject.clone()]),
                None => constructor::then(thenable, &resolve, &reject),
            };
            if let Err(thrown) = called {
                let _ = reject.call_with(&[thrown.into_value()]);
            }
        }
        if thenable.as_object().is_none() {
            if is_pristine() {
                return queue_reaction(context::in_current_context(self.into()), Ok(thenable));
            }
            thenable = Promise::from_outcome(Ok(thenable)).into();
        }
        match thenable.as_plain_promise().filter(|_| then.is_undefined()) {
            // The resolving functions, and the promise that `then` would return, could not be seen by anyone.
            Some(source) => source.subscribe(self.into()),
            None => call_then(&self, &thenable, &then),
        }
    }

    #[inline(always)]
    fn settle(&self, state: u8, result: Value) {
        if self.is_settled() {
            return;
        }
        self.set(state, true);
        let rejected = state == REJECTED;
        observe::emit(|| Event::PromiseSettled {
            promise: self.object(),
            value: &result,
            rejected,
        });
        if self.value.is_empty() {
            return self.value.set(result);
        }
        let reaction = self.value.replace(result.clone());
        let outcome = if rejected { Err(Throw::new(result)) } else { Ok(result) };
        if reaction.as_object().is_some() {
            queue_reaction(reaction, outcome)
        } else {
            trigger(reaction, outcome)
        }
    }

    /// Has a microtask run `reaction`, an object or an internal cell, with the outcome once there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn subscribe(&self, reaction: Value) {
        let reaction = context::in_current_context(reaction);
        self.mark_handled();
        if let Some(outcome) = self.outcome() {
            queue_reaction(reaction, outcome);
        } else if self.value.is_empty() {
            self.value.set(reaction);
        } else {
            self.subscribe_another(reaction);
        }
    }

    #[inline(never)]
    fn subscribe_another(&self, reaction: Value) {
        match self.value.get().as_gc::<Reactions>() {
            Some(list) => list.0.borrow_mut().push(reaction),
            None => self
                .value
                .set(Gc::new(Reactions(RefCell::new(vec![self.value.get(), reaction]))).into()),
        }
    }

    /// PerformPromiseThen, with a plain promise as the result. No code of the program runs.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn then(&self, on_fulfilled: Value, on_rejected: Value) -> Obj<Promise> {
        let (prototype, first, second) =
            (Intrinsic::PromisePrototype.get(), Slot::new(on_fulfilled), Slot::new(on_rejected));
        let derived =
            Obj::new(prototype, Promise { value: Slot::default(), first, second }).announced();
        self.subscribe(derived.value().clone());
        derived
    }
}

/// Tells a settled promise's reaction of any kind, or each of its [`Reactions`].
#[inline(always)]
fn trigger(reaction: Value, outcome: Result) {
    #[inline(never)]
    fn queue_jobs(reaction: Value, outcome: Result) {
        match reaction.as_gc::<Reactions>() {
            Some(list) => list.0.take().into_iter().for_each(|each| trigger(each, outcome.clone())),
            None => queue_reaction(reaction, outcome),
        }
    }
    if !combinators::can_do_without_job(&reaction, outcome.is_ok()) {
        queue_jobs(reaction, outcome);
    }
}

/// Queues the job that gives `outcome` to `reaction`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn queue_reaction(reaction: Value, outcome: Result) {
    queue_microtask_as(Job::new(reaction, outcome), describe_reaction);
}

#[cold]
fn describe_reaction(job: &Job) -> Work {
    let target = context::without_context(job.target());
    let cause = if job.is_rejection() { Cause::Catch } else { Cause::Then };
    let work = match target.downcast::<Promise>() {
        Some(task) if task.is(TASK) => Work::new(Cause::Await).calling(&task.coroutine_callee()),
        Some(derived) => Work::new(cause).calling(&if job.is_rejection() {
            derived.second.get()
        } else {
            derived.first.get()
        }),
        None => super::async_generator::describe(&target)
            .or_else(|| combinators::describe(&target))
            .unwrap_or_else(|| Work::new(cause)),
    };
    work.id(target.bits())
}
