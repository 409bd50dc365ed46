//! Dedicated workers: <https://html.spec.whatwg.org/multipage/workers.html>.

use std::cell::OnceCell;

use super::{browser, on_uncaught_error, report_error_event, start, worker_host};
use crate::{
    heap::{Literal, Native, Obj, Object, Result, Value, lit, traced},
    runtime::{
        Call, Class, Member, array_of, class, global_object, method, realm_local, unsupported,
    },
    web::{
        events::{
            ERROR_EVENT, EVENT_TARGET, Event, Flag,
            arguments::{option, require},
            event_handler, interface,
        },
        messaging::{Message, Parent, Port, Thread, fire_message, post_message, worker_entry},
    },
};

/// What a parent learns of an error in its worker.
const ERROR_FIELDS: [&Literal; 4] =
    [lit!("message"), lit!("filename"), lit!("lineno"), lit!("colno")];

pub(super) static GLOBALS: &[Member] =
    &[class!(WORKER), unsupported!("SharedWorker", "use a `Worker`")];

/// The globals that only a worker has.
pub(super) static SCOPE: &[Member] = &[
    method!("postMessage", 1, |call| {
        let scope = realm_local::<Scope>();
        let port = scope.port.get().expect("a worker has its port before its script runs");
        post_message(call, "DedicatedWorkerGlobalScope", port)
    }),
    method!("close", 0, |_| {
        browser().is_closing.set(true);
        Ok(Value::UNDEFINED)
    }),
    event_handler!("message"),
    event_handler!("messageerror"),
    unsupported!("importScripts", "use `import` in a worker of type \"module\""),
];

#[derive(Default)]
struct Scope {
    port: OnceCell<Obj<Port>>,
}

struct Worker(Thread);
traced!(Worker { 0 });
impl Native for Worker {}

static WORKER: Class = interface!("Worker", 1, construct).extends(&EVENT_TARGET).members(&[
    method!("postMessage", 1, |call| post_message(
        call,
        "Worker",
        &call.receiver::<Worker>()?.0.port
    )),
    method!("terminate", 0, |call| {
        let Worker(thread) = &**call.receiver::<Worker>()?;
        thread.terminate();
        thread.port.close();
        Ok(Value::UNDEFINED)
    }),
    event_handler!("message"),
    event_handler!("messageerror"),
    event_handler!("error"),
]);

fn construct(call: &Call) -> Result {
    let prototype = call.new_prototype(&WORKER)?;
    require(call, "Worker", &["url"])?;
    let entry = worker_entry(call.arg(0))?;
    let name = match option(call.arg(1), lit!("name"))? {
        name if name.is_undefined() => String::new(),
        name => name.to_rust_string()?,
    };
    let begin = move |port: Obj<Port>, parent| {
        global_object().set(lit!("name"), name)?;
        port.serve(&global_object(), fire_message);
        port.set_referenced(true);
        realm_local::<Scope>().port.get_or_init(|| port);
        on_uncaught_error(move |event| forward_error(&parent, event));
        start(&entry.script())
    };
    let on_exit = |worker: &Object, _| {
        worker.downcast::<Worker>().inspect(|worker| worker.0.port.close());
        Ok(())
    };
    let worker = Obj::new(prototype, Worker(Thread::spawn(worker_host, begin, on_exit)?));
    worker.0.port.serve(worker.object(), fire_message);
    Ok(worker.into())
}

/// Fires the error at the `Worker` object, and then at the parent's global unless that is cancelled.
fn forward_error(parent: &Parent, event: &Obj<Event>) {
    let fields = Message::of(&array_of(ERROR_FIELDS.map(|name| event.field(name))));
    let Ok(fields) = fields else { return };
    parent.notify(move |worker| {
        let fields = fields.copy()?.to_list()?;
        let event = || {
            let event = Event::trusted(&ERROR_EVENT, "error").flagged(&[Flag::Cancelable]);
            let event = event.with(lit!("error"), Value::NULL);
            ERROR_FIELDS
                .into_iter()
                .zip(fields.iter())
                .fold(event, |event, (name, value)| event.with(name, value))
        };
        if event().fire(worker)? {
            report_error_event(&event());
        }
        Ok(())
    });
}
