//! `Promise.prototype.finally` (ECMAScript 27.2.5.3).

use super::constructor::{invoke_then, require_object, resolve_for};
use super::state::FINALLY;
use super::{PROMISE, Promise};
use crate::heap::{Result, Throw, Value, lit};
use crate::runtime::observe::is_observed;
use crate::runtime::{Call, is_pristine, native};

pub(super) fn finally(call: &Call) -> Result {
    let (promise, callback) = (require_object(call)?, call.arg(0));
    if let Some(promise) =
        promise.as_plain_promise().filter(|_| callback.is_function() && !is_observed())
    {
        let derived = promise.then(callback.clone(), Value::UNDEFINED);
        derived.set(FINALLY, true);
        return Ok(derived.into());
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

/// The handler of a plain promise's `finally`.
pub(super) fn clean_up_plainly(callback: &Value, outcome: Result) -> Result {
    let returned = callback.call_with(&[])?;
    match outcome {
        // The job that would fulfil the promise comes right before the one that adopts it, and runs no code.
        Ok(value)
            if value.as_object().is_none() && returned.needs_no_promise() && is_pristine() =>
        {
            Ok(Promise::from_outcome(Ok(value)).into())
        }
        outcome => pass_on_after(&returned, &PROMISE.constructor(), outcome),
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
