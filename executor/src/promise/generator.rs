//! Generators (ECMAScript 27.5).

use std::cell::Cell;

use crate::heap::{Frame, Kind, Native, Obj, Object, Result, Signal, Throw, Value, traced};
use crate::runtime::{
    Call, EMPTY_SHAPE, FunctionInfo, Intrinsic, Iteration, Member, activate, get_cached,
    iteration_result, method, throw,
};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Suspended,
    Running,
    Finished,
}

struct Generator {
    function: &'static FunctionInfo,
    state: Cell<State>,
}
traced!(Generator {});
impl Native for Generator {
    const KIND: Kind = Kind::Generator;
}

/// Runs a new generator of either kind up to the `yield` that follows its parameters, which may throw. Only then is
/// its function's `prototype` read.
fn bind_parameters(call: &Call, generator: Object, usual_prototype: Intrinsic) -> Result {
    if let (Signal::Throw, thrown) = generator.resume(Signal::Next, Value::UNDEFINED, false) {
        return Err(Throw::new(thrown));
    }
    let prototype = get_cached!(call.callee.value(), "prototype")?.into_object();
    generator.store_prototype(Some(prototype.unwrap_or_else(|_| usual_prototype.get())));
    Ok(generator.into())
}

/// Makes a generator of either kind, with `data` inside.
#[inline(always)]
pub(super) fn start<T: Native, const N: usize>(
    call: &Call,
    (data, usual_prototype): (T, Intrinsic),
    this: Value,
    slots: [Value; N],
    body: impl AsyncFnOnce(&Frame<N>) -> Result + 'static,
) -> Result {
    let callee_and_this = [call.callee.value().clone(), this];
    let generator = Obj::with_coroutine((EMPTY_SHAPE, None), data, callee_and_this, slots, body);
    bind_parameters(call, generator.into(), usual_prototype)
}

/// Calls a generator function.
#[inline(always)]
pub fn generator<const N: usize>(
    call: &Call,
    this: Value,
    slots: [Value; N],
    body: impl AsyncFnOnce(&Frame<N>) -> Result + 'static,
) -> Result {
    let data = Generator { function: call.callee.info, state: Cell::new(State::Suspended) };
    start(call, (data, Intrinsic::GeneratorPrototype), this, slots, body)
}

/// Gives `Yield`, `Forward` or `Return` with its value.
#[cfg_attr(not(debug_assertions), inline(always))]
fn advance(this: &Value, signal: Signal, value: Value) -> Result<(Signal, Value)> {
    let Some(generator) = this.downcast::<Generator>() else {
        return throw!(
            TypeError,
            "next method called on incompatible receiver {}",
            this.describe()
        );
    };
    let (signal, value) = match generator.state.get() {
        State::Running => return throw!(TypeError, "Generator is already running"),
        State::Finished if signal == Signal::Next => (Signal::Return, Value::UNDEFINED),
        State::Finished => (signal, value),
        State::Suspended => activate(
            generator.function,
            &[],
            #[inline(always)]
            || {
                generator.state.set(State::Running);
                let step = generator.object().resume(signal, value, false);
                generator.state.set(if matches!(step.0, Signal::Return | Signal::Throw) {
                    State::Finished
                } else {
                    State::Suspended
                });
                Ok(step)
            },
        )?,
    };
    if signal == Signal::Throw { Err(Throw::new(value)) } else { Ok((signal, value)) }
}

#[inline(never)]
fn send(call: &Call, signal: Signal) -> Result {
    Ok(match advance(call.this, signal, call.arg(0).clone())? {
        (Signal::Forward, result) => result,
        (signal, value) => iteration_result(value, signal == Signal::Return),
    })
}

fn step(this: &Value) -> Result<Option<Value>> {
    match advance(this, Signal::Next, Value::UNDEFINED)? {
        (Signal::Forward, result) => Iteration::unpack(&result),
        (signal, value) => Ok((signal == Signal::Yield).then_some(value)),
    }
}

pub(super) static METHODS: &[Member] = &[
    method!("next", 1, |call| send(call, Signal::Next)).with_step(step),
    method!("return", 1, |call| send(call, Signal::Return)),
    method!("throw", 1, |call| send(call, Signal::Throw)),
];
