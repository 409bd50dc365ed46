//! Events, and the small interfaces that go with them.
//!
//! Any object whose class extends [`EVENT_TARGET`] is a target: its listeners are kept in a hidden
//! property, made on first use. A class changes how its objects behave with [`target_hooks!`].
//!
//! ```text
//! static PORT: Class = interface!("Port").extends(&EVENT_TARGET).members(&[event_handler!("message")]);
//! Event::trusted(&MESSAGE_EVENT, "message").with(lit!("data"), data).fire(port.object())?;
//! ```

mod abort;
pub(crate) mod arguments;
mod dispatch;
mod event;
mod exception;
mod listeners;
mod microtask;
mod performance;
pub(crate) mod subclasses;
mod target;

pub(crate) use self::{
    abort::{ABORT_CONTROLLER, ABORT_SIGNAL, AbortController, AbortSignal, Watch},
    arguments::interface,
    dispatch::current_event,
    event::{EVENT, Event, Flag},
    exception::{DOM_EXCEPTION, dom_exception, dom_throw},
    listeners::{
        ListenerOptions, add_listener, add_listener_as, handler, listener_count, listeners_of,
        remove_all_listeners, remove_listener, set_handler,
    },
    performance::performance,
    subclasses::{CUSTOM_EVENT, ERROR_EVENT, MESSAGE_EVENT, PROGRESS_EVENT},
    target::{
        EVENT_TARGET, HOOKS, TargetHooks, event_handler, read_handler, target_hooks, write_handler,
    },
};
use crate::runtime::{Member, class, method, unsupported, value};

pub(crate) static GLOBALS: &[Member] = &[
    method!("queueMicrotask", 1, microtask::queue),
    value!("performance", || performance().into()),
    class!(EVENT_TARGET),
    class!(EVENT),
    class!(CUSTOM_EVENT),
    class!(ERROR_EVENT),
    class!(MESSAGE_EVENT),
    class!(ABORT_CONTROLLER),
    class!(ABORT_SIGNAL),
    class!(DOM_EXCEPTION),
    class!(performance::PERFORMANCE),
    class!(performance::ENTRY),
    class!(performance::MARK),
    class!(performance::MEASURE),
    unsupported!("crypto", "`Math.random` is seeded under virtual time"),
    unsupported!("PerformanceObserver", "read the entries with `performance.getEntries()`"),
];
