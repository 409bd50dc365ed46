//! The module `timers/promises`, on the same lists and queue as the callback timers.

use std::cell::Cell;

use super::{
    callback::Callback,
    immediates::Immediate,
    node,
    timeout::{State, Timeout},
};
use crate::{
    console::errors::{
        abort_error, invalid_arg_type, validate_abort_signal, validate_boolean, validate_object,
    },
    heap::{Frame, Gc, Managed, Obj, Result, Signal, Slot, Throw, Value, lit, traced},
    promise::{Promise, async_generator},
    runtime::{Call, Namespace, method, namespace, native},
};

pub(super) static MODULE: Namespace = Namespace::new(&[
    method!("setTimeout", 2, |call| rejecting(sleep(call.arg(0), call.arg(1), call.arg(2)))),
    method!("setImmediate", 1, |call| rejecting(next_turn(call.arg(0), call.arg(1)))),
    method!("setInterval", 2, set_interval),
    namespace!("scheduler", SCHEDULER),
])
.enumerable();

static SCHEDULER: Namespace = Namespace::new(&[
    method!("yield", 0, |_| next_turn(Value::undefined(), Value::undefined())),
    method!("wait", 2, |call| rejecting(sleep(call.arg(0), Value::undefined(), call.arg(1)))),
]);

/// These functions report bad arguments through their promises.
fn rejecting(promise: Result) -> Result {
    promise.or_else(|error| Ok(Promise::from_outcome(Err(Throw::new(error.caught()?))).into()))
}

struct Options {
    /// `undefined` if there is none.
    signal: Value,
    is_referenced: bool,
}

impl Options {
    /// Fails if the signal has already aborted.
    fn read(delay: &Value, options: &Value) -> Result<Self> {
        if !delay.is_undefined() && delay.as_number().is_none() {
            return Err(invalid_arg_type("delay", "of type number", delay));
        }
        if options.is_undefined() {
            return Ok(Self { signal: Value::UNDEFINED, is_referenced: true });
        }
        let options = validate_object(options, "options")?;
        let (signal, referenced) = (options.get(lit!("signal"))?, options.get(lit!("ref"))?);
        validate_abort_signal(&signal, "options.signal")?;
        let is_referenced =
            referenced.is_undefined() || validate_boolean(&referenced, "options.ref")?;
        check_signal(&signal)?;
        Ok(Self { signal, is_referenced })
    }

    fn start_timer(
        &self,
        delay: &Value,
        callback: Callback,
        repeats: bool,
    ) -> Result<Obj<Timeout>> {
        let timers = &node().timers;
        let timer = Timeout::create(callback, timers.duration_of(delay)?, repeats);
        timer.is_referenced.set(self.is_referenced);
        timers.start(&timer);
        Ok(timer)
    }

    /// Lets the signal cancel `handle` and reject `promise`. Cleaning up after that costs the same
    /// microtasks as in Node.
    fn abortable(&self, promise: Obj<Promise>, handle: Value) -> Result {
        if self.signal.is_undefined() {
            return Ok(promise.into());
        }
        let on_abort =
            native!("", 0, cancel, [self.signal.clone(), handle, promise.clone().into()]);
        listen(&self.signal, "addEventListener", &on_abort)?;
        let forget = native!(
            "",
            0,
            |call| listen(call.capture(0), "removeEventListener", call.capture(1)),
            [self.signal.clone(), on_abort]
        );
        let followed = Value::from(promise.then(Value::UNDEFINED, Value::UNDEFINED));
        followed.invoke(lit!("finally"), &[forget])?.invoke(lit!("then"), &[])
    }
}

fn check_signal(signal: &Value) -> Result<()> {
    if !signal.is_undefined() && signal.get(lit!("aborted"))?.is_truthy() {
        return Err(abort_error(&signal.get(lit!("reason"))?));
    }
    Ok(())
}

fn listen(signal: &Value, method: &str, listener: &Value) -> Result {
    if signal.is_undefined() {
        Ok(Value::UNDEFINED)
    } else {
        signal.invoke(method, &["abort".into(), listener.clone()])
    }
}

fn cancel(call: &Call) -> Result {
    let (node, handle) = (node(), call.capture(1));
    match (handle.downcast::<Timeout>(), handle.downcast::<Immediate>()) {
        (Some(timer), _) if timer.state.get() == State::Listed => node.timers.clear(timer),
        (_, Some(immediate)) if immediate.is_queued() => node.immediates.clear(immediate),
        _ => return Ok(Value::UNDEFINED),
    }
    let error = abort_error(&call.capture(0).get(lit!("reason"))?);
    call.captured_object::<Promise>(2).reject(error.caught()?);
    Ok(Value::UNDEFINED)
}

fn resolving(promise: &Obj<Promise>, value: &Value) -> Callback {
    let resolve = native!(
        "resolve",
        1,
        |call| {
            call.captured_object::<Promise>(0).resolve(call.arg(0).clone());
            Ok(Value::UNDEFINED)
        },
        [promise.clone().into()]
    );
    Callback::new(&resolve, std::slice::from_ref(value))
}

fn sleep(delay: &Value, value: &Value, options: &Value) -> Result {
    let (options, promise) = (Options::read(delay, options)?, Promise::pending());
    let timer = options.start_timer(delay, resolving(&promise, value), false)?;
    options.abortable(promise, timer.into())
}

fn next_turn(value: &Value, options: &Value) -> Result {
    let (options, promise) = (Options::read(Value::undefined(), options)?, Promise::pending());
    let immediates = &node().immediates;
    let immediate = immediates.push(resolving(&promise, value));
    immediates.set_referenced(&immediate, options.is_referenced);
    options.abortable(promise, immediate.into())
}

/// What an interval's timer and its generator share.
#[derive(Default)]
struct Beats {
    unclaimed: Cell<u64>,
    /// The promise that the generator awaits, if it does.
    waiter: Slot,
}
traced!(Beats { waiter });
impl Managed for Beats {}

impl Beats {
    fn wake(&self, with: impl FnOnce() -> Value) {
        if let Some(waiter) = self.waiter.take().downcast::<Promise>() {
            waiter.resolve(with());
        }
    }
}

fn count_beat(call: &Call) -> Result {
    let beats = call.captured::<Beats>(0);
    beats.unclaimed.set(beats.unclaimed.get() + 1);
    beats.wake(Value::default);
    Ok(Value::UNDEFINED)
}

fn abort_beats(call: &Call) -> Result {
    node().timers.clear(call.captured_object(1));
    let error = abort_error(&call.capture(2).get(lit!("reason"))?);
    call.captured::<Beats>(0).wake(|| Promise::from_outcome(Err(error)).into());
    Ok(Value::UNDEFINED)
}

fn set_interval(call: &Call) -> Result {
    async_generator(
        call,
        Value::UNDEFINED,
        [0, 1, 2].map(|index| call.arg(index).clone()),
        async |frame| {
            frame.suspend(Signal::Yield, Value::UNDEFINED).await?;
            let [delay, value, options] = frame.slots.each_ref().map(Slot::get);
            let (options, beats) = (Options::read(&delay, &options)?, Gc::new(Beats::default()));
            let on_beat = native!("", 0, count_beat, [beats.clone().into()]);
            let timer = options.start_timer(&delay, Callback::new(&on_beat, &[]), true)?;
            let captures = [beats.clone().into(), timer.clone().into(), options.signal.clone()];
            let on_abort = native!("", 0, abort_beats, captures);
            listen(&options.signal, "addEventListener", &on_abort)?;
            let ending = yield_beats(frame, &beats, &value, &options.signal).await;
            node().timers.clear(&timer);
            listen(&options.signal, "removeEventListener", &on_abort)?;
            ending
        },
    )
}

/// Beats that come while the consumer is busy are counted, and yielded when it asks again.
async fn yield_beats(frame: &Frame<3>, beats: &Beats, value: &Value, signal: &Value) -> Result {
    loop {
        check_signal(signal)?;
        if beats.unclaimed.get() == 0 {
            beats.waiter.set(Promise::pending().into());
            frame.suspend(Signal::Await, beats.waiter.get()).await?;
        }
        while beats.unclaimed.get() > 0 {
            let value = frame.suspend(Signal::Await, value.clone()).await?;
            let sent = frame.suspend(Signal::Yield, value).await?;
            if frame.is_returning() {
                return frame.suspend(Signal::Await, sent).await;
            }
            beats.unclaimed.set(beats.unclaimed.get() - 1);
        }
    }
}
