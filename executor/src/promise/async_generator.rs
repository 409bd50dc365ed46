//! Async generators (ECMAScript 27.6). The compiler writes out the `await` that a `return` implies.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::generator::start;
use super::state::queue_reaction;
use super::task::wait;
use super::{Promise, context};
use crate::heap::{
    Frame, Gc, Job, Kind, Managed, Native, Obj, Result, Signal, Slot, Throw, Value, traced,
};
use crate::runtime::microtasks::may_continue_in_place;
use crate::runtime::observe::{Cause, Work};
use crate::runtime::{
    Call, Function, FunctionInfo, Intrinsic, Iteration, Member, MemberKind, activate, activate_job,
    calls_are_plain, is_pristine, iteration_result, method,
};

#[derive(Clone, Copy, PartialEq)]
enum Body {
    NotStarted,
    Started,
    /// It is at a `yield` whose operand is being awaited.
    Yielding,
    Finished,
}

/// One call of `next`, `return` or `throw`.
struct Request {
    signal: Signal,
    value: Value,
    /// A promise to settle; or, for a direct request, the reaction of a `for await`.
    reply: Value,
    /// It is answered at the same tick, but with the bare item, or a hole at the end.
    is_direct: bool,
}
traced!(Request { value, reply });

pub(super) struct AsyncGenerator {
    function: &'static FunctionInfo,
    body: Cell<Body>,
    /// The reply of the request being served. While there is one, others wait.
    serving: Slot,
    is_direct: Cell<bool>,
    any_waiting: Cell<bool>,
    waiting: RefCell<VecDeque<Request>>,
    origin: Slot,
}
traced!(AsyncGenerator { serving, waiting, origin });

/// How far a request has got.
enum Progress {
    Awaiting,
    Yielded(Value),
    Answered,
}

impl Native for AsyncGenerator {
    const KIND: Kind = Kind::AsyncGenerator;

    /// An `await` is over. An item that another generator waits for is handed on here, if its job would be the next.
    fn run(mut this: Obj<AsyncGenerator>, mut input: Result) -> Result<()> {
        loop {
            if !calls_are_plain() {
                return this.go_on_observed(input);
            }
            let progress = activate_job(
                this.function,
                #[inline(always)]
                || this.go_on(input, true),
            )?;
            let item = match progress {
                Progress::Yielded(item)
                    if this.is_direct.get() && !this.any_waiting.get() && is_pristine() =>
                {
                    item
                }
                Progress::Awaiting => return Ok(()),
                progress => return this.conclude(progress),
            };
            match this.serving.take().into_typed::<AsyncGenerator>() {
                Ok(next) if context::is_empty() && may_continue_in_place() => {
                    (this, input) = (next, Ok(item))
                }
                waiter => {
                    queue_reaction(waiter.map_or_else(|other| other, Value::from), Ok(item));
                    return Ok(());
                }
            }
        }
    }
}

/// The reaction that takes the item out of a result, for a direct request whose promise has become visible after all.
struct Unpacking(Value);
traced!(Unpacking { 0 });

impl Managed for Unpacking {
    fn run(this: Gc<Unpacking>, result: Result) -> Result<()> {
        let item = result.and_then(|result| Iteration::unpack(&result));
        Job::new(this.0.clone(), item.map(|item| item.unwrap_or(Value::HOLE))).run()
    }
}

pub(super) fn describe(reaction: &Value) -> Option<Work> {
    let name = reaction.downcast::<AsyncGenerator>()?.function.name.to_string();
    Some(Work { callback: Some(name), ..Work::new(Cause::Await) })
}

/// Calls an async generator function.
#[inline(always)]
pub fn async_generator<const N: usize>(
    call: &Call,
    this: Value,
    slots: [Value; N],
    body: impl AsyncFnOnce(&Frame<N>) -> Result + 'static,
) -> Result {
    let (serving, is_direct, any_waiting, waiting, origin) = Default::default();
    let data = AsyncGenerator {
        function: call.callee.info,
        body: Cell::new(Body::NotStarted),
        serving,
        is_direct,
        any_waiting,
        waiting,
        origin,
    };
    start(call, (data, Intrinsic::AsyncGeneratorPrototype), this, slots, body)
}

impl Obj<AsyncGenerator> {
    /// Settling may run a `then` getter, so the generator stays busy until that is done.
    #[inline(never)]
    fn answer(&self, outcome: Result, done: bool) {
        let reply = self.serving.get();
        let settle = |promise: &Obj<Promise>, outcome: Result| {
            promise.settle_with(outcome.map(|value| iteration_result(value, done)))
        };
        match reply.downcast() {
            Some(promise) if !self.is_direct.get() => settle(promise, outcome),
            _ if is_pristine() => {
                queue_reaction(reply, outcome.map(|item| if done { Value::HOLE } else { item }))
            }
            _ => {
                let promise = Promise::pending();
                promise.subscribe(Gc::new(Unpacking(reply)).into());
                settle(&promise, outcome);
            }
        }
        self.serving.take();
    }

    #[inline(never)]
    fn finish(&self, signal: Signal, value: Value) -> Result<Progress> {
        self.body.set(Body::Finished);
        self.origin.take();
        let outcome = if signal == Signal::Throw {
            Err(Throw::new(Throw::new(value).caught()?))
        } else {
            Ok(value)
        };
        self.answer(outcome, true);
        Ok(Progress::Answered)
    }

    /// Takes the outcome of an `await`: one in the body, that of a `yield`, or that of the value to return at the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn go_on(&self, input: Result, is_microtask: bool) -> Result<Progress> {
        let (signal, value) = Signal::carrying(input);
        match self.body.replace(Body::Started) {
            Body::Yielding if signal == Signal::Next => Ok(Progress::Yielded(value)),
            Body::Finished => self.finish(signal, value),
            _ => self.run_body(signal, value, is_microtask),
        }
    }

    #[cold]
    #[inline(never)]
    fn go_on_observed(&self, input: Result) -> Result<()> {
        activate(self.function, &[], || self.conclude(self.go_on(input, false)?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_body(
        &self,
        mut signal: Signal,
        mut value: Value,
        is_microtask: bool,
    ) -> Result<Progress> {
        loop {
            let step = self.object().resume(signal, value, is_microtask);
            let is_yielding = step.0 == Signal::YieldAwaited;
            if !(is_yielding || step.0.is_wait()) {
                return if step.0 == Signal::Yield {
                    Ok(Progress::Yielded(step.1))
                } else {
                    self.finish(step.0, step.1)
                };
            }
            (signal, value) = match wait(self.value(), &self.origin, step, is_microtask) {
                Some(Ok(item)) if is_yielding => return Ok(Progress::Yielded(item)),
                Some(at_once) => Signal::carrying(at_once),
                None if is_yielding => {
                    self.body.set(Body::Yielding);
                    return Ok(Progress::Awaiting);
                }
                None => return Ok(Progress::Awaiting),
            };
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serve(&self, Request { signal, value, reply, is_direct }: Request) -> Result<Progress> {
        self.serving.set(reply);
        self.is_direct.set(is_direct);
        match (self.body.get(), signal) {
            (Body::Started, _) | (Body::NotStarted, Signal::Next) => {
                self.body.set(Body::Started);
                self.run_body(signal, value, false)
            }
            _ => self.serve_without_body(signal, value),
        }
    }

    #[inline(never)]
    fn serve_without_body(&self, signal: Signal, value: Value) -> Result<Progress> {
        match signal {
            Signal::Return => {
                self.body.set(Body::Finished);
                let at_once = wait(self.value(), &self.origin, (Signal::Await, value), false)
                    .map(Signal::carrying);
                at_once.map_or(Ok(Progress::Awaiting), |(signal, value)| self.finish(signal, value))
            }
            Signal::Next => self.finish(signal, Value::UNDEFINED),
            _ => self.finish(signal, value),
        }
    }

    /// Answers the request being served if that can be done, and then those that wait, until one has to await.
    #[inline(never)]
    fn conclude(&self, mut progress: Progress) -> Result<()> {
        loop {
            match progress {
                Progress::Awaiting => return Ok(()),
                Progress::Yielded(item) => self.answer(Ok(item), false),
                Progress::Answered => {}
            }
            let next = self.waiting.borrow_mut().pop_front();
            self.any_waiting.set(next.is_some());
            let Some(request) = next else { return Ok(()) };
            progress = activate(self.function, &[], || self.serve(request))?;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_request(&self, request: Request) -> Result<()> {
        if !self.serving.is_empty() {
            std::hint::cold_path();
            self.any_waiting.set(true);
            self.waiting.borrow_mut().push_back(request);
            return Ok(());
        }
        match activate(
            self.function,
            &[],
            #[inline(always)]
            move || self.serve(request),
        )? {
            Progress::Awaiting => Ok(()),
            progress => self.conclude(progress),
        }
    }

    /// `next()`, for a `for await` whose reaction is `waiter`.
    #[inline(always)]
    pub(super) fn request_directly(&self, waiter: Value) -> Result<()> {
        self.take_request(Request {
            signal: Signal::Next,
            value: Value::UNDEFINED,
            reply: waiter,
            is_direct: true,
        })
    }
}

fn request(call: &Call, signal: Signal) -> Result {
    let Some(generator) = call.this.downcast::<AsyncGenerator>() else {
        return Ok(Promise::from_outcome(Err(call.wrong_receiver())).into());
    };
    let promise = Value::from(Promise::pending());
    generator
        .take_request(Request {
            signal,
            value: call.arg(0).clone(),
            reply: promise.clone(),
            is_direct: false,
        })
        .map(|()| promise)
}

/// Whether `iterator` is an async generator, and `next` the original method.
pub(super) fn is_own_next(iterator: &Value, next: &Value) -> bool {
    let is_next = |next: &Obj<Function>| matches!(&METHODS[0].kind, MemberKind::Method(own) if std::ptr::eq(own, next.info));
    iterator.downcast::<AsyncGenerator>().is_some() && next.as_function().is_some_and(is_next)
}

pub(super) static METHODS: [Member; 3] = [
    method!("next", 1, |call| request(call, Signal::Next)),
    method!("return", 1, |call| request(call, Signal::Return)),
    method!("throw", 1, |call| request(call, Signal::Throw)),
];
