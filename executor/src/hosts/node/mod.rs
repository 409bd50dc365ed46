//! The Node host: libuv's phases, Node's timer lists and tick queue, `process`, and the modules.

mod callback;
mod drain;
mod immediates;
pub(crate) mod io;
pub(crate) mod library;
mod lifecycle;
mod policy;
mod poll;
mod process;
mod timeout;
mod timer_lists;
mod timer_modules;
mod timer_promises;
mod timers;

use std::rc::Rc;

use self::policy::Node;
pub(crate) use self::{
    lifecycle::{AsModule, on_fatal_error, start},
    process::emit_warning,
};
use crate::{
    builtins, console,
    event_loop::{self, Host},
    runtime::{Member, RealmSetup, global_object, namespace, unsupported, value},
    web,
};

pub(crate) static SETUP: RealmSetup = RealmSetup {
    intrinsic: builtins::intrinsic,
    globals: &[
        GLOBALS,
        timer_modules::GLOBALS,
        console::GLOBALS,
        builtins::GLOBALS,
        io::GLOBALS,
        web::events::GLOBALS,
        web::messaging::GLOBALS,
        web::net::GLOBALS,
    ],
    modules: &[MODULES, super::MODULES, library::MODULES, io::MODULES],
    global_prototype: None,
};

static GLOBALS: &[Member] = &[
    value!("process", process::object),
    value!("global", || global_object().into()),
    unsupported!("navigator", "read `process.platform` or `process.versions`"),
    unsupported!("crypto", "use `Math.random`, or import a Rust function"),
    unsupported!("localStorage", "keep the data in a `Map`"),
    unsupported!("sessionStorage", "keep the data in a `Map`"),
    unsupported!("Storage", "keep the data in a `Map`"),
    unsupported!("QuotaExceededError", ""),
];

static MODULES: &[Member] = &[
    value!("process", process::object),
    value!("console", || global_object().data_value(crate::heap::lit!("console"))),
    namespace!("timers", timer_modules::TIMERS),
    namespace!("timers/promises", timer_promises::MODULE),
];

/// The policy for a main loop or a worker.
pub(crate) fn host() -> Rc<dyn Host> {
    Rc::new(Node::default())
}

/// # Panics
///
/// If the current loop is not Node's.
#[cfg_attr(not(debug_assertions), inline(always))]
fn node() -> Rc<Node> {
    event_loop::host().expect("a function of Node was called outside a Node event loop")
}
