//! Adding, removing and listing an emitter's listeners.

use super::usual::Usual;
use super::{COUNT, EMITTING, EVENTS, events_of, max_listeners};
use crate::builtins::Map;
use crate::console::errors::validate_function;
use crate::console::{Options, emit_warning, inspect_with};
use crate::heap::{Literal, Obj, Object, Result, Value, lit};
use crate::runtime::{
    Array, Attributes, Call, Code, EMPTY_SHAPE, ErrorKind, Function, FunctionInfo, Intrinsic, Key,
    Order, Preset, array_of, calls_are_plain, get_cached,
};

/// On a long list: how often each function is in it, so that removing one that occurs once need not search it all.
static TALLY: Literal = Literal::ascii("tally").private();
const LONG_LIST: usize = 32;

/// What `events`, which may be missing, has under `name`.
#[inline]
pub(super) fn stored(events: &Value, name: &Key) -> Result {
    if events.as_object().is_some() { events.get_quickly(name) } else { Ok(Value::UNDEFINED) }
}

fn listed(emitter: &Value, name: &Value) -> Result<Vec<Value>> {
    match stored(&events_of(emitter)?, &name.to_key()?)? {
        none if none.is_undefined() => Ok(Vec::new()),
        one if one.is_function() => Ok(vec![one]),
        many => many.collect(),
    }
}

fn count_of(emitter: &Value, name: &Key) -> Result<usize> {
    let listeners = stored(&events_of(emitter)?, name)?;
    Ok(listeners.as_array().map_or(usize::from(listeners.is_function()), |list| list.len()))
}

/// The function that a `once` wrapper stands for, or else the listener itself.
fn original(listener: &Value) -> Value {
    get_cached!(listener, "listener")
        .ok()
        .filter(Value::is_function)
        .unwrap_or_else(|| listener.clone())
}

fn stands_for(listener: &Value, wanted: &Value) -> bool {
    listener.strict_equals(wanted) || original(listener).strict_equals(wanted)
}

pub(super) fn reset(emitter: &Value) -> Result<()> {
    emitter.set(&EVENTS, Object::with_prototype(None))?;
    emitter.set(&COUNT, 0)
}

#[inline]
fn count_name(emitter: &Value, change: f64) -> Result<()> {
    let key = Key::from(&COUNT);
    emitter.set_quickly(&key, (emitter.get_quickly(&key)?.to_number()? + change).into(), true)
}

/// Emits `newListener` or `removeListener`.
#[cold]
fn announce(emitter: &Value, event: &'static Literal, name: &Value, listener: Value) -> Result<()> {
    emitter.invoke(lit!("emit"), &[event.into(), name.clone(), listener]).map(drop)
}

/// `on`.
#[inline(never)]
pub(super) fn append(call: &Call) -> Result {
    let (emitter, name, listener) = (call.this, call.arg(0), call.arg(1));
    if listener.is_function()
        && Usual::of(emitter, name).is_some_and(|usual| usual.add_first(listener))
    {
        return Ok(emitter.clone());
    }
    add(call, false)
}

#[inline(never)]
pub(super) fn add(call: &Call, in_front: bool) -> Result {
    let (emitter, name, listener) = (call.this, call.arg(0).to_key()?, call.arg(1));
    validate_function(listener, "listener")?;
    let mut events = events_of(emitter)?;
    if events.is_undefined() {
        reset(emitter)?;
        events = events_of(emitter)?;
    } else if !stored(&events, &lit!("newListener").into())?.is_undefined() {
        announce(emitter, lit!("newListener"), call.arg(0), original(listener))?;
        events = events_of(emitter)?;
    }
    let mut existing = stored(&events, &name)?;
    if existing.is_function() {
        existing = Object::from(Array::create([existing])).with(&EMITTING, 0).into();
        events.set(&name, &existing)?;
    }
    if let Some(list) = existing.as_array() {
        add_to_list(list, listener, in_front);
        warn_of_leak(emitter, &name, list)?;
    } else {
        events.set_quickly(&name, listener.clone(), true)?;
        count_name(emitter, 1.0)?;
    }
    Ok(emitter.clone())
}

#[inline(never)]
fn add_to_list(list: &Obj<Array>, listener: &Value, in_front: bool) {
    match list.dense_mut() {
        Some(mut items) if in_front => items.insert(0, std::slice::from_ref(listener)),
        Some(mut items) => items.push(listener.clone()),
        None => {}
    }
    update_tally(list, listener, 1.0);
}

#[inline(never)]
fn warn_of_leak(emitter: &Value, name: &Key, list: &Obj<Array>) -> Result<()> {
    let (limit, count) = (max_listeners(emitter)?.to_number()?, list.len());
    if !(limit > 0.0 && count as f64 > limit) || list.object().has_own(lit!("warned")) {
        return Ok(());
    }
    list.value().set(lit!("warned"), true)?;
    let message = format!(
        "Possible EventEmitter memory leak detected. {count} {name} listeners added to {}. \
         MaxListeners is {limit}. Use emitter.setMaxListeners() to increase limit",
        inspect_with(emitter, Options::to_depth(-1.0))?
    );
    let warning =
        ErrorKind::Error.create(&message).with(lit!("name"), "MaxListenersExceededWarning");
    warning.capture_stack(Value::undefined());
    let warning = warning.with(lit!("emitter"), emitter).with(lit!("type"), name.to_value());
    emit_warning(&[warning.with(lit!("count"), count).into()])
}

/// Calls `method`, which runs `own` unless the program has overridden it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn call_method(method: &Value, own: Code, emitter: &Value, arguments: &[Value]) -> Result {
    match method.as_function() {
        Some(method) if std::ptr::fn_addr_eq(method.info.code, own) && calls_are_plain() => {
            own(&Call::plain(method, emitter, arguments))
        }
        _ => method.call(emitter, arguments),
    }
}

/// What `once` adds. It captures the emitter, the name and the listener, and its state says whether it has fired.
static WRAPPER: FunctionInfo = FunctionInfo::native(lit!("wrapper"), 0, |call| {
    if call.callee.object().state().replace(1) != 0 {
        return Ok(Value::UNDEFINED);
    }
    let (emitter, name, listener) = (call.capture(0), call.capture(1), call.capture(2));
    call_method(
        &get_cached!(emitter, "removeListener")?,
        remove,
        emitter,
        &[name.clone(), call.callee.value().clone()],
    )?;
    listener.call_back(emitter, call.args)
});

/// `adder` finds the method that adds the wrapper.
#[inline]
pub(super) fn add_once(call: &Call, adder: fn(&Value) -> Result) -> Result {
    static PROPERTIES: Preset<3> = Preset::new([
        (lit!("length"), Attributes::CONFIGURABLE),
        (lit!("name"), Attributes::CONFIGURABLE),
        (lit!("listener"), Attributes::ALL),
    ]);
    let (emitter, name, listener) = (call.this, call.arg(0), call.arg(1));
    validate_function(listener, "listener")?;
    let (prototype, function) = (Intrinsic::FunctionPrototype.get(), Function { info: &WRAPPER });
    let captures = [emitter.clone(), name.clone(), listener.clone()];
    let wrapper = Obj::allocate(EMPTY_SHAPE, Some(prototype), function, PROPERTIES.len(), captures);
    PROPERTIES
        .define(wrapper.object(), [WRAPPER.length.into(), WRAPPER.name.into(), listener.clone()]);
    call_method(&adder(emitter)?, append, emitter, &[name.clone(), wrapper.into()])
        .map(|_| emitter.clone())
}

fn update_tally(list: &Obj<Array>, listener: &Value, change: f64) {
    let tally = list.value().get_quickly(&Key::from(&TALLY)).unwrap_or_default();
    let Some(tally) = tally.downcast::<Map>() else { return };
    let wrapped = Some(original(listener)).filter(|wrapped| !wrapped.strict_equals(listener));
    for function in wrapped.iter().chain([listener]) {
        match tally.get(function).and_then(|count| count.as_number()).unwrap_or_default() + change {
            ..=0.0 => _ = tally.remove(function),
            count => tally.insert(function.clone(), count.into()),
        }
    }
}

fn occurs_once(list: &Obj<Array>, wanted: &Value) -> bool {
    if !list.object().has_own(&TALLY) {
        list.object().define(&TALLY, Map::create(), Attributes::HIDDEN);
        (0..list.len())
            .filter_map(|index| list.item(index))
            .for_each(|listener| update_tally(list, &listener, 1.0));
    }
    let count =
        list.object().data_value(&TALLY).downcast::<Map>().and_then(|tally| tally.get(wanted));
    count.and_then(|count| count.as_number()) == Some(1.0)
}

/// Takes out the last listener that stands for `wanted`.
#[inline(never)]
fn take_from(list: &Obj<Array>, wanted: &Value) -> Option<Value> {
    let length = list.len();
    let matches =
        |index: &usize| list.item(*index).is_some_and(|listener| stands_for(&listener, wanted));
    let index = match length > LONG_LIST && occurs_once(list, wanted) {
        true => (0..length).flat_map(|inset| [inset, length - 1 - inset]).find(matches),
        false => (0..length).rfind(matches),
    };
    let removed = list.dense_mut()?.remove(index?..index? + 1).pop()?;
    update_tally(list, &removed, -1.0);
    Some(removed)
}

#[inline]
fn forget(emitter: &Value, events: &Value, name: &Key) -> Result<()> {
    events.to_object()?.delete(name)?;
    count_name(emitter, -1.0)
}

#[inline(never)]
pub(super) fn remove(call: &Call) -> Result {
    let (emitter, name, listener) = (call.this, call.arg(0), call.arg(1));
    if listener.is_function()
        && Usual::of(emitter, name).is_some_and(|usual| usual.remove_only(listener))
    {
        return Ok(emitter.clone());
    }
    search_and_remove(call)
}

#[inline(never)]
fn search_and_remove(call: &Call) -> Result {
    let (emitter, name, wanted) = (call.this, call.arg(0).to_key()?, call.arg(1));
    validate_function(wanted, "listener")?;
    let events = events_of(emitter)?;
    let existing = stored(&events, &name)?;
    match existing.as_array() {
        Some(list) if take_from(list, wanted).is_some() => {
            if list.len() == 1 {
                events.set(&name, existing.get_index(0)?)?;
            }
        }
        None if existing.is_function() && stands_for(&existing, wanted) => {
            forget(emitter, &events, &name)?
        }
        _ => return Ok(emitter.clone()),
    }
    if !stored(&events, &lit!("removeListener").into())?.is_undefined() {
        let removed = if existing.is_function() { original(&existing) } else { wanted.clone() };
        announce(emitter, lit!("removeListener"), call.arg(0), removed)?;
    }
    Ok(emitter.clone())
}

pub(super) fn remove_all(call: &Call) -> Result {
    let emitter = call.this;
    let is_heard = count_of(emitter, &lit!("removeListener").into())? > 0;
    let mut names = match call.args.first() {
        Some(name) => vec![name.to_key()?],
        None => keys_of(emitter)?,
    };
    // Those who listen for removals go last, and so hear of all the others.
    names.order_by_key(|name| name.is(lit!("removeListener")));
    for name in &names {
        if is_heard {
            let name = call.args.first().cloned().unwrap_or_else(|| name.to_value());
            for listener in listed(emitter, &name)?.into_iter().rev() {
                emitter.invoke(lit!("removeListener"), &[name.clone(), listener])?;
            }
        } else if count_of(emitter, name)? > 0 {
            forget(emitter, &events_of(emitter)?, name)?;
        }
    }
    Ok(emitter.clone())
}

fn keys_of(emitter: &Value) -> Result<Vec<Key>> {
    Ok(events_of(emitter)?.as_object().map(Object::own_keys).unwrap_or_default())
}

pub(super) fn names(call: &Call) -> Result {
    Ok(array_of(keys_of(call.this)?.iter().map(Key::to_value)))
}

pub(super) fn originals(call: &Call) -> Result {
    Ok(array_of(listed(call.this, call.arg(0))?.iter().map(original)))
}

pub(super) fn raw(call: &Call) -> Result {
    listed(call.this, call.arg(0)).map(array_of)
}

pub(super) fn count(call: &Call) -> Result {
    if call.arg(1).is_nullish() {
        return count_of(call.this, &call.arg(0).to_key()?).map(Value::from);
    }
    Ok(listed(call.this, call.arg(0))?
        .iter()
        .filter(|listener| stands_for(listener, call.arg(1)))
        .count()
        .into())
}
