//! `EventTarget`.

use super::{
    AbortSignal, Event, Flag, ListenerOptions, add_listener,
    arguments::{self, is_node, option},
    dom_throw, interface,
    listeners::{handler, remove_listener, set_handler},
};
use crate::{
    console::errors::coded,
    heap::{Gc, Literal, Managed, Obj, Object, Result, Units, Value, lit, traced},
    runtime::{Call, Class, ErrorKind, get_cached, global_object, method},
};

/// How the objects of one class differ from a plain target.
#[derive(Clone, Copy)]
pub(crate) struct TargetHooks {
    /// Dispatches an event, by way of `Event::dispatch_along`.
    pub(crate) dispatch: fn(&Object, &Obj<Event>) -> Result<()>,
    /// Follows each addition or removal of a listener or `on…` handler of this type.
    pub(crate) listeners_changed: fn(&Object, kind: &str),
}
traced!(TargetHooks {});
impl Managed for TargetHooks {}

impl TargetHooks {
    pub(crate) const PLAIN: TargetHooks = TargetHooks {
        dispatch: |target, event| event.dispatch_along(vec![target.clone()]),
        listeners_changed: |_, _| (),
    };

    /// `None` if the object is not a target.
    pub(super) fn of(target: &Object) -> Option<TargetHooks> {
        get_cached!(target, &HOOKS).ok()?.as_gc().map(|hooks: &Gc<TargetHooks>| **hooks)
    }
}

pub(crate) static HOOKS: Literal = Literal::ascii("hooks").private();

/// The member that gives a class its [`TargetHooks`]: `target_hooks! { dispatch: function }`.
macro_rules! target_hooks {
    ($($hook:ident: $function:expr),*) => {
        $crate::runtime::value!(&$crate::web::events::HOOKS, || {
            use $crate::web::events::TargetHooks;
            $crate::heap::Gc::new(TargetHooks { $($hook: $function,)* ..TargetHooks::PLAIN }).into()
        })
    };
}

/// The `on…` accessor for events of a type: `event_handler!("message")`.
macro_rules! event_handler {
    ($kind:literal) => {{
        use $crate::{
            heap::lit,
            runtime::{FunctionInfo, Member},
            web::events::{read_handler, write_handler},
        };
        Member::getter(lit!(concat!("on", $kind)), lit!(concat!("get on", $kind)), read_handler)
            .with_setter(
                &const { FunctionInfo::native(lit!(concat!("set on", $kind)), 1, write_handler) },
            )
    }};
}
pub(crate) use {event_handler, target_hooks};

/// The type of event, from the name of the accessor that is running.
fn handled_kind(call: &Call) -> &'static str {
    let Units::Ascii(name) = call.callee.info.name.units() else { unreachable!("`lit!` is ASCII") };
    &name["get on".len()..]
}

pub(crate) fn read_handler(call: &Call) -> Result {
    Ok(handler(&this_target(call)?, handled_kind(call)))
}

pub(crate) fn write_handler(call: &Call) -> Result {
    set_handler(&this_target(call)?, handled_kind(call), call.arg(0));
    Ok(Value::UNDEFINED)
}

pub(crate) static EVENT_TARGET: Class = interface!("EventTarget", 0, |call| Ok(Obj::new(
    call.new_prototype(&EVENT_TARGET)?,
    ()
)
.into()))
.members(&[
    method!("addEventListener", 2, add_event_listener),
    method!("removeEventListener", 2, remove_event_listener),
    method!("dispatchEvent", 1, dispatch_event),
    target_hooks! {},
]);

/// The receiver. A bare call such as `addEventListener(…)` means the global object.
pub(crate) fn this_target(call: &Call) -> Result<Object> {
    let this =
        if call.this.is_nullish() { Some(global_object()) } else { call.this.as_object().cloned() };
    this.filter(|this| TargetHooks::of(this).is_some()).ok_or_else(|| call.wrong_receiver())
}

/// The listener argument, unless it is `null`.
fn listener<'a>(call: &Call<'a>) -> Result<Option<&'a Value>> {
    arguments::require(call, "EventTarget", &["type", "listener"])?;
    match call.arg(1) {
        listener if listener.as_object().is_some() => Ok(Some(listener)),
        listener if listener.is_nullish() => Ok(None),
        _ => Err(arguments::wrong_type(call, "EventTarget", (1, "listener"), "Object")),
    }
}

fn captures(options: &Value) -> Result<bool> {
    Ok(if options.as_object().is_some() {
        options.get(lit!("capture"))?.is_truthy()
    } else {
        options.is_truthy()
    })
}

fn add_event_listener(call: &Call) -> Result {
    let (target, listener) = (this_target(call)?, listener(call)?);
    let (kind, options) = (call.arg(0).to_js_string()?, call.arg(2));
    let options = ListenerOptions {
        capture: captures(options)?,
        once: option(options, lit!("once"))?.is_truthy(),
        passive: option(options, lit!("passive"))?.is_truthy(),
        signal: AbortSignal::from_option(call, "EventTarget", &option(options, lit!("signal"))?)?,
    };
    if let Some(listener) = listener {
        add_listener(&target, &kind, listener, options);
    }
    Ok(Value::UNDEFINED)
}

fn remove_event_listener(call: &Call) -> Result {
    let target = this_target(call)?;
    if let Some(listener) = listener(call)? {
        remove_listener(&target, &call.arg(0).to_js_string()?, listener, captures(call.arg(2))?);
    }
    Ok(Value::UNDEFINED)
}

fn dispatch_event(call: &Call) -> Result {
    let target = this_target(call)?;
    arguments::require(call, "EventTarget", &["event"])?;
    let Some(event) = call.arg(0).downcast::<Event>() else {
        return Err(arguments::wrong_type(call, "EventTarget", (0, "event"), "Event"));
    };
    let problem = if event.is(Flag::Uninitialized) {
        "The event provided is uninitialized."
    } else if !event.is(Flag::Dispatching) {
        event.set_flag(Flag::Trusted, false);
        return event.fire(&target).map(Value::from);
    } else if is_node() {
        let message = format!("The event \"{}\" is already being dispatched", event.kind());
        return Err(coded(ErrorKind::Error, "ERR_EVENT_RECURSION", &message));
    } else {
        "The event is already being dispatched."
    };
    Err(dom_throw("InvalidStateError", &arguments::failure(call, "EventTarget", problem)))
}
