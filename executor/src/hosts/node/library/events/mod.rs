//! `node:events`.
//!
//! An emitter keeps its listeners where Node does, in the ordinary property `_events`, since libraries read that and mix
//! the methods into objects of their own. Each name there has one function or an array of them.

mod dispatch;
mod iterator;
mod listeners;
mod once;
mod targets;
mod usual;

use std::cell::Cell;

pub(super) use self::targets::require_signal;
use super::shared;
use crate::builtins::symbol_for;
use crate::console::errors::{validate_boolean, validate_number};
use crate::heap::{Literal, Object, Result, Value, lit};
use crate::runtime::{
    Attributes, Call, Class, Key, accessor, class, get_cached, method, realm_local, unsupported,
    value,
};

static EVENTS: Literal = Literal::ascii("_events");
static COUNT: Literal = Literal::ascii("_eventsCount");
static LIMIT: Literal = Literal::ascii("_maxListeners");
static CAPTURES: Literal = Literal::ascii("kCapture").symbol();
static ERROR_MONITOR: Literal = Literal::ascii("events.errorMonitor").symbol();
/// Node tunes itself with these two. They are here because they show when an emitter is printed.
static SHAPE_MODE: Literal = Literal::ascii("shapeMode").symbol();
static EMITTING: Literal = Literal::ascii("events.emitting").symbol();

pub(crate) static EVENT_EMITTER: Class = Class::new(lit!("EventEmitter"), 1, construct)
    .enumerable()
    .members(&[
        value!(&CAPTURES, || false.into()),
        value!(&EVENTS, Value::default),
        value!(&COUNT, || 0.into()),
        value!(&LIMIT, Value::default),
        method!("setMaxListeners", 1, set_max_listeners),
        method!("getMaxListeners", 0, |call| max_listeners(call.this)),
        method!("emit", 1, dispatch::emit),
        value!("addListener", add_listener_function),
        value!("on", add_listener_function),
        method!("prependListener", 2, |call| listeners::add(call, true)),
        method!("once", 2, |call| listeners::add_once(call, |emitter| get_cached!(emitter, "on"))),
        method!("prependOnceListener", 2, |call| listeners::add_once(call, |emitter| emitter
            .get(lit!("prependListener")))),
        value!("removeListener", remove_listener_function),
        value!("off", remove_listener_function),
        method!("removeAllListeners", 1, listeners::remove_all),
        method!("listeners", 1, listeners::originals),
        method!("rawListeners", 1, listeners::raw),
        method!("listenerCount", 2, listeners::count),
        method!("eventNames", 0, listeners::names),
    ])
    .statics(&[
        method!("addAbortListener", 2, targets::add_abort_listener),
        method!("once", 2, once::once),
        method!("on", 2, iterator::on),
        method!("getEventListeners", 2, |call| targets::listeners_of(call.arg(0), call.arg(1))),
        method!("getMaxListeners", 1, targets::get_max_listeners),
        method!("listenerCount", 2, targets::listener_count),
        class!("EventEmitter", EVENT_EMITTER),
        value!("usingDomains", || false.into()),
        value!("captureRejectionSymbol", rejection_symbol),
        accessor!("captureRejections", |_| EVENT_EMITTER.prototype().get(&CAPTURES), set_captures),
        unsupported!("EventEmitterAsyncResource", "use `EventEmitter`"),
        value!("errorMonitor", || (&ERROR_MONITOR).into()),
        accessor!("defaultMaxListeners", |_| Ok(default_limit()), |call| {
            set_default_limit(validate_number(call.arg(0), "defaultMaxListeners", 0.0)?)
        }),
        method!("setMaxListeners", 0, targets::set_max_listeners),
        method!("init", 1, |call| init_with(call.this, call.arg(0)).map(|()| Value::UNDEFINED)),
    ]);

fn add_listener_function() -> Value {
    shared!("addListener", 2, listeners::append)
}

fn remove_listener_function() -> Value {
    shared!("removeListener", 2, listeners::remove)
}

fn rejection_symbol() -> Value {
    symbol_for("nodejs.rejection")
}

/// Without `new` it sets up `this`, for constructors that say `EventEmitter.call(this)`.
fn construct(call: &Call) -> Result {
    if call.new_target.is_undefined() {
        return init_with(call.this, call.arg(0)).map(|()| Value::UNDEFINED);
    }
    let prototype = call.new_prototype(&EVENT_EMITTER)?;
    if call.arg(0).is_nullish()
        && let Some(emitter) = usual::create(&prototype)
    {
        return Ok(emitter.into());
    }
    let emitter = Value::from(Object::with_prototype(Some(prototype)));
    init_with(&emitter, call.arg(0)).map(|()| emitter)
}

/// Sets up a new instance of a native subclass.
pub(crate) fn init(emitter: &Value) -> Result<()> {
    init_with(emitter, Value::undefined())
}

fn init_with(emitter: &Value, options: &Value) -> Result<()> {
    let (events, object) = (events_of(emitter)?, emitter.to_object()?);
    let inherited = object.prototype().map(|prototype| events_of(&prototype)).transpose()?;
    let is_new = events.is_undefined()
        || inherited.is_some_and(|inherited| inherited.strict_equals(&events));
    if is_new {
        listeners::reset(emitter)?;
    }
    if !emitter.get(&LIMIT)?.is_truthy() {
        emitter.set(&LIMIT, Value::UNDEFINED)?;
    }
    emitter.set(&SHAPE_MODE, !is_new)?;
    let asked = if options.is_nullish() {
        Value::UNDEFINED
    } else {
        options.get(lit!("captureRejections"))?
    };
    let captures = asked.is_truthy() && validate_boolean(&asked, "options.captureRejections")?;
    object.define(
        &CAPTURES,
        captures || EVENT_EMITTER.prototype().get(&CAPTURES)?.is_truthy(),
        Attributes::ALL,
    );
    Ok(())
}

/// `emitter.emit(name, ...args)`: whether there was a listener.
pub(crate) fn emit(emitter: &Value, name: &str, args: &[Value]) -> Result<bool> {
    emitter.invoke(lit!("emit"), &[&[name.into()], args].concat()).map(|heard| heard.is_truthy())
}

#[inline]
fn events_of(emitter: &Value) -> Result {
    emitter.get_quickly(&Key::from(&EVENTS))
}

fn set_captures(call: &Call) -> Result {
    let captures = validate_boolean(call.arg(0), "EventEmitter.captureRejections")?;
    EVENT_EMITTER.prototype().set(&CAPTURES, captures).map(|()| Value::UNDEFINED)
}

/// `EventEmitter.defaultMaxListeners`, once it is set.
#[derive(Default)]
struct DefaultLimit(Cell<Option<f64>>);

fn default_limit() -> Value {
    realm_local::<DefaultLimit>().0.get().unwrap_or(10.0).into()
}

fn set_default_limit(limit: f64) -> Result {
    realm_local::<DefaultLimit>().0.set(Some(limit));
    Ok(Value::UNDEFINED)
}

fn max_listeners(emitter: &Value) -> Result {
    let own = emitter.get_quickly(&Key::from(&LIMIT))?;
    Ok(if own.is_undefined() { default_limit() } else { own })
}

fn set_max_listeners(call: &Call) -> Result {
    call.this.set(&LIMIT, validate_number(call.arg(0), "setMaxListeners", 0.0)?)?;
    Ok(call.this.clone())
}
