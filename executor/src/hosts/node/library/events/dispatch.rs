//! `emit`, and what becomes of errors that nobody listens for.

use super::listeners::stored;
use super::usual::{self, Usual};
use super::{CAPTURES, ERROR_MONITOR, events_of, rejection_symbol};
use crate::console::errors::coded;
use crate::console::{inspect, is_error};
use crate::heap::{Result, Throw, Value, lit};
use crate::hosts::node::library::next_tick;
use crate::runtime::{Call, ErrorKind, Key, array_of, get_cached, native};

pub(super) fn emit(call: &Call) -> Result {
    match Usual::of(call.this, call.arg(0)).and_then(|usual| usual.stored()) {
        Some(only) if only.is_function() => notify(call, &only).map(|()| true.into()),
        found => emit_to(call, found),
    }
}

/// `found` is what the name has, if that is known already.
#[inline(never)]
fn emit_to(call: &Call, found: Option<Value>) -> Result {
    let name = call.arg(0).to_key()?;
    let is_error = name.is(lit!("error"));
    let listeners = match found.or_else(|| usual::in_table(call.this, &name)) {
        Some(found) if !is_error => found,
        _ => {
            let events = events_of(call.this)?;
            if is_error {
                check_error(call, &events)?;
            }
            stored(&events, &name)?
        }
    };
    if listeners.is_undefined() {
        return Ok(false.into());
    }
    // Listeners that come or go meanwhile do not change who hears this event.
    let copy = listeners.as_array().map(|_| listeners.to_list()).transpose()?;
    for listener in copy.as_deref().unwrap_or(std::slice::from_ref(&listeners)) {
        notify(call, listener)?;
    }
    Ok(true.into())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn notify(call: &Call, listener: &Value) -> Result<()> {
    let returned = listener.call_back(call.this, call.args_from(1))?;
    if returned.as_object().is_some() { capture_rejection(call, returned) } else { Ok(()) }
}

/// Shows an error to the monitors, and throws it if it has no listener.
#[cold]
fn check_error(call: &Call, events: &Value) -> Result<()> {
    if !stored(events, &Key::from(&ERROR_MONITOR))?.is_undefined() {
        call.this
            .invoke(lit!("emit"), &[&[(&ERROR_MONITOR).into()], call.args_from(1)].concat())?;
    }
    match call.arg(1) {
        _ if !stored(events, &lit!("error").into())?.is_undefined() => Ok(()),
        error if is_error(error) => Err(Throw::new(error)),
        other => {
            let message = format!("Unhandled error. ({})", inspect(other)?);
            let error = coded(ErrorKind::Error, "ERR_UNHANDLED_ERROR", &message);
            error.clone().into_value().set(lit!("context"), other).and(Err(error))
        }
    }
}

#[inline(never)]
fn capture_rejection(call: &Call, returned: Value) -> Result<()> {
    fn on_rejected(call: &Call) -> Result {
        next_tick(call.capture(0), std::slice::from_ref(call.arg(0)))
    }
    if !get_cached!(call.this, &CAPTURES)?.is_truthy() {
        return Ok(());
    }
    let report = native!("", 1, report_rejection, [call.this.clone(), array_of(call.args)]);
    let handlers = [Value::UNDEFINED, native!("", 1, on_rejected, [report])];
    let subscribed = returned.get(lit!("then")).and_then(|then| match then.is_function() {
        true => then.call(&returned, &handlers).map(drop),
        false => Ok(()),
    });
    subscribed.or_else(|thrown| super::emit(call.this, "error", &[thrown.caught()?]).map(drop))
}

/// Captures the emitter, and the arguments of the `emit` whose listener failed.
fn report_rejection(call: &Call) -> Result {
    let emitter = call.capture(0);
    let handler = emitter.get(rejection_symbol().to_key()?)?;
    if handler.is_function() {
        return handler.call(emitter, &[call.args, &call.capture(1).to_list()?].concat());
    }
    // Otherwise a failing listener for errors would feed itself.
    let captured = emitter.get(&CAPTURES)?;
    emitter.set(&CAPTURES, false)?;
    let emitted = super::emit(emitter, "error", call.args);
    emitter.set(&CAPTURES, captured).and(emitted).map(Value::from)
}
