//! `Promise` and its prototype, for subclasses and patched promises as well as plain ones (ECMAScript 27.2.3 to 27.2.5).

use super::finally::finally;
use super::state::react;
use super::{Promise, combinators};
use crate::heap::{Gc, Managed, Obj, Result, Slot, Throw, Value, lit, traced};
use crate::runtime::{
    At, Cache, Call, Class, Intrinsic, Quick, Template, calls_are_plain, get_cached, getter,
    method, native, rarely, symbol, throw,
};

/// The class `Promise`.
pub static PROMISE: Class = Class::new(lit!("Promise"), 1, construct)
    .tagged()
    .statics(&[
        method!("all", 1, combinators::all),
        method!("allSettled", 1, combinators::all_settled),
        method!("any", 1, combinators::any),
        method!("resolve", 1, |call| resolve_for(require_object(call)?, call.arg(0)))
            .known_as(Quick::Resolve),
        method!("withResolvers", 0, with_resolvers),
        method!("race", 1, combinators::race),
        method!("reject", 1, |call| Capability::new(call.this)?
            .finish(Err(Throw::new(call.arg(0))))),
        method!("try", 1, attempt),
        getter!(&symbol::SPECIES, "[Symbol.species]", |call| Ok(call.this.clone())),
    ])
    .members(&[
        method!("then", 2, |call| then(call.this, call.arg(0), call.arg(1))),
        method!("catch", 1, |call| invoke_then(call.this, Value::undefined(), call.arg(0)))
            .known_as(Quick::Catch),
        method!("finally", 1, finally).known_as(Quick::Finally),
    ]);

#[inline]
pub(super) fn is_original(constructor: &Value) -> bool {
    PROMISE.is(constructor)
}

#[inline]
pub(super) fn require_object<'a>(call: &Call<'a>) -> Result<&'a Value> {
    call.this.as_object().map(|_| call.this).ok_or_else(|| call.wrong_receiver())
}

fn construct(call: &Call) -> Result {
    if call.new_target.is_undefined() {
        return throw!(TypeError, "Promise constructor cannot be invoked without 'new'");
    }
    let Some(executor) = call.arg(0).as_function() else {
        return throw!(
            TypeError,
            "Promise resolver {} is not a function",
            call.arg(0).describe().trim_matches('"')
        );
    };
    let prototype = match is_original(call.new_target) {
        true => Intrinsic::PromisePrototype.get(),
        false => call.new_prototype(&PROMISE)?,
    };
    let promise = Obj::new(prototype, Promise::default()).announced();
    let ticket = promise.issue_ticket();
    let is_reject_seen = executor.info.arguments_seen > 1 || !calls_are_plain();
    let functions =
        [ticket.resolve(), if is_reject_seen { ticket.reject() } else { Value::UNDEFINED }];
    if let Err(thrown) = executor.call_from_here(Value::undefined(), &functions) {
        ticket.reject().call_with(&[thrown.caught()?])?;
    }
    Ok(promise.into())
}

/// A promise of any class, with the means to settle it.
pub struct Capability {
    /// The promise.
    pub promise: Value,
    /// Its `resolve` and `reject`; `None` for a plain promise that has not needed them.
    functions: Option<(Value, Value)>,
}
traced!(Capability { promise, functions });

struct Received(Slot, Slot);
traced!(Received { 0, 1 });
impl Managed for Received {}

impl Capability {
    /// NewPromiseCapability.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(constructor: &Value) -> Result<Capability> {
        if is_original(constructor) {
            return Ok(Capability { promise: Promise::pending().into(), functions: None });
        }
        Capability::construct(constructor)
    }

    #[inline(never)]
    fn construct(constructor: &Value) -> Result<Capability> {
        let received = Gc::new(Received(Slot::default(), Slot::default()));
        let executor = native!(
            "",
            2,
            |call| {
                let Received(resolve, reject) = &**call.captured(0);
                if !(resolve.is_empty() && reject.is_empty()) {
                    return throw!(
                        TypeError,
                        "Promise executor has already been invoked with non-undefined arguments"
                    );
                }
                resolve.set(call.arg(0).clone());
                reject.set(call.arg(1).clone());
                Ok(Value::UNDEFINED)
            },
            [received.clone().into()]
        );
        let promise = constructor.construct(&[executor])?;
        match (received.0.get(), received.1.get()) {
            (resolve, reject) if resolve.is_function() && reject.is_function() => {
                Ok(Capability { promise, functions: Some((resolve, reject)) })
            }
            _ => throw!(TypeError, "Promise resolve or reject function is not callable"),
        }
    }

    /// `(resolve, reject)`, as functions that a program can be given.
    pub fn functions(&mut self) -> &(Value, Value) {
        self.functions.get_or_insert_with(|| {
            self.promise
                .downcast::<Promise>()
                .map(|promise| promise.resolving_functions().into())
                .unwrap_or_default()
        })
    }

    /// The functions that a constructor other than `Promise` gave.
    pub(super) fn given_functions(&self) -> Option<&(Value, Value)> {
        self.functions.as_ref()
    }

    /// Calls `resolve` for an `Ok` or `reject` for an `Err`. Unless [`Capability::functions`] was used, only once.
    pub fn settle(&self, outcome: Result) -> Result<()> {
        match (&self.functions, outcome) {
            (Some((resolve, _)), Ok(value)) => resolve.call_with(&[value]).map(drop),
            (Some((_, reject)), Err(thrown)) => reject.call_with(&[thrown.caught()?]).map(drop),
            (None, outcome) => {
                if let Some(promise) = self.promise.downcast::<Promise>() {
                    promise.settle_with(outcome);
                }
                Ok(())
            }
        }
    }

    fn finish(self, outcome: Result) -> Result {
        self.settle(outcome).map(|()| self.promise)
    }
}

/// PromiseResolve for `Promise` itself: what `await` does first.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn promise_resolve(value: Value) -> Result<Obj<Promise>> {
    if value.as_plain_promise().is_some() {
        value.into_typed().or_else(resolve_other)
    } else {
        resolve_other(value)
    }
}

#[inline(never)]
fn resolve_other(value: Value) -> Result<Obj<Promise>> {
    match value.downcast::<Promise>() {
        Some(promise) if is_original(&get_cached!(&value, "constructor")?) => Ok(promise.clone()),
        _ => Ok(Promise::from_outcome(Ok(value))),
    }
}

/// PromiseResolve.
pub(super) fn resolve_for(constructor: &Value, value: &Value) -> Result {
    match resolve_quickly(constructor, value) {
        Some(promise) => Ok(promise),
        None if is_original(constructor) => resolve_other(value.clone()).map(Value::from),
        None => resolve_for_other(constructor, value),
    }
}

/// [`resolve_for`], if that runs no code.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn resolve_quickly(constructor: &Value, value: &Value) -> Option<Value> {
    match is_original(constructor) {
        true if value.needs_no_promise() => Some(Promise::from_outcome(Ok(value.clone())).into()),
        true => value.as_plain_promise().map(|_| value.clone()),
        false => None,
    }
}

/// `catch` on a plain promise.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn catch_quickly(this: &Value, on_rejected: &Value) -> Option<Value> {
    Some(this.as_plain_promise()?.then(Value::UNDEFINED, on_rejected.clone()).into())
}

#[inline(never)]
fn resolve_for_other(constructor: &Value, value: &Value) -> Result {
    if value.downcast::<Promise>().is_some()
        && value.get(lit!("constructor"))?.same_value(constructor)
    {
        return Ok(value.clone());
    }
    Capability::new(constructor)?.finish(Ok(value.clone()))
}

fn with_resolvers(call: &Call) -> Result {
    static RESOLVERS: Template = Template::new(&[lit!("promise"), lit!("resolve"), lit!("reject")]);
    let mut capability = Capability::new(call.this)?;
    let (resolve, reject) = capability.functions().clone();
    Ok(RESOLVERS.create([capability.promise, resolve, reject]))
}

fn attempt(call: &Call) -> Result {
    Capability::new(require_object(call)?)?.finish(call.arg(0).call_with(call.args_from(1)))
}

/// The reaction for a `then` whose result is not a plain promise.
struct ForeignReaction {
    handlers: (Value, Value),
    result: Capability,
}
traced!(ForeignReaction { handlers, result });

impl Managed for ForeignReaction {
    fn run(this: Gc<ForeignReaction>, input: Result) -> Result<()> {
        let (on_fulfilled, on_rejected) = this.handlers.clone();
        this.result.settle(react(on_fulfilled, on_rejected, input))
    }
}

/// `target.then`; a hole if that is known to be the original method, which `call_then` then need not call as a function.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get_then(cache: &Cache, target: &Value, at: At) -> Result {
    if target.as_plain_promise().is_some() && calls_are_plain() {
        Ok(Value::HOLE)
    } else {
        rarely(at, || cache.get_method(target, lit!("then")))
    }
}

/// The original `then` with handlers to keep, whatever has happened to `this` since [`get_then`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn call_then(this: &Value, on_fulfilled: Value, on_rejected: Value) -> Result {
    match this.as_plain_promise() {
        Some(promise) => Ok(promise.then(on_fulfilled, on_rejected).into()),
        None => then_with_species(this, (on_fulfilled, on_rejected)),
    }
}

/// The original `Promise.prototype.then`.
#[inline]
pub(super) fn then(this: &Value, on_fulfilled: &Value, on_rejected: &Value) -> Result {
    call_then(this, on_fulfilled.clone(), on_rejected.clone())
}

#[inline(never)]
fn then_with_species(this: &Value, handlers: (Value, Value)) -> Result {
    let Some(promise) = this.downcast::<Promise>() else {
        return throw!(
            TypeError,
            "Method Promise.prototype.then called on incompatible receiver {}",
            this.describe()
        );
    };
    let species = PROMISE.species_of(this)?;
    if is_original(&species) {
        return Ok(promise.then(handlers.0, handlers.1).into());
    }
    let reaction = Gc::new(ForeignReaction { handlers, result: Capability::new(&species)? });
    promise.subscribe(reaction.clone().into());
    Ok(reaction.result.promise.clone())
}

/// `target.then(on_fulfilled, on_rejected)`, whatever `then` now is.
#[inline]
pub(super) fn invoke_then(target: &Value, on_fulfilled: &Value, on_rejected: &Value) -> Result {
    match target.as_plain_promise() {
        Some(_) => then(target, on_fulfilled, on_rejected),
        None => target.invoke(lit!("then"), &[on_fulfilled.clone(), on_rejected.clone()]),
    }
}
