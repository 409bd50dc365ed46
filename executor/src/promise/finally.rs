//! `Promise.prototype.finally` (ECMAScript 27.2.5.3).

use super::constructor::{invoke_then, require_object, resolve_for};
use super::state::FINALLY;
use super::{PROMISE, Promise};
use crate::heap::{Obj, Result, Throw, Value, lit};
use crate::runtime::observe::is_observed;
use crate::runtime::{Call, is_pristine, native};

/// `finally` on a plain promise. The promise that it returns keeps the callback.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn finally_quickly(this: &Value, callback: &Value) -> Option<Value> {
    let promise = this.as_plain_promise().filter(|_| callback.is_function() && !is_observed())?;
    let derived = promise.then(callback.clone(), Value::UNDEFINED);
    derived.set(FINALLY, true);
    Some(derived.into())
}

pub(super) fn finally(call: &Call) -> Result {
    let (promise, callback) = (require_object(call)?, call.arg(0));
    if let Some(derived) = finally_quickly(promise, callback) {
        return Ok(derived);
    }
    let species = PROMISE.species_of(promise)?;
    if !callback.is_function() {
        return invoke_then(promise, callback, callback);
    }
    fn clean_up(call: &Call, outcome: Result) -> Result {
        pass_on_after(&call.capture(0).call_with(&[])?, call.capture(1), outcome)
    }
    let captures = [callback.clone(), species];
    let on_fulfilled =
        native!("", 1, |call| clean_up(call, Ok(call.arg(0).clone())), captures.clone());
    let on_rejected = native!("", 1, |call| clean_up(call, Err(Throw::new(call.arg(0)))), captures);
    invoke_then(promise, &on_fulfilled, &on_rejected)
}

/// The job of the promise that [`finally_quickly`] gave.
#[inline(always)]
pub(super) fn clean_up_plainly(derived: Obj<Promise>, callback: &Value, outcome: Result) {
    let returned = callback
        .as_function()
        .map_or(Ok(Value::UNDEFINED), |callback| callback.call_as_job(Value::undefined(), &[]));
    match (returned, outcome) {
        // The job that would fulfil the promise to adopt comes right before the adoption, and runs no code.
        (Ok(returned), Ok(value))
            if value.as_object().is_none() && returned.needs_no_promise() && is_pristine() =>
        {
            derived.queue_adoption(value);
        }
        (returned, outcome) => {
            derived
                .settle_with(returned.and_then(|returned| {
                    pass_on_after(&returned, &PROMISE.constructor(), outcome)
                }));
        }
    }
}

/// A promise that waits for what the callback `returned`, and then has `outcome`.
fn pass_on_after(returned: &Value, species: &Value, outcome: Result) -> Result {
    let pass_on = match outcome {
        Ok(value) => native!("", 0, |call| Ok(call.capture(0).clone()), [value]),
        Err(thrown) => {
            native!("", 0, |call| Err(Throw::new(call.capture(0))), [thrown.into_value()])
        }
    };
    resolve_for(species, returned)?.invoke(lit!("then"), &[pass_on])
}
