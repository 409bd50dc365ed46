//! The `worker_threads` module.

use std::{
    cell::{Cell, OnceCell, RefCell},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use super::lacking;
use crate::{
    console::{
        self,
        errors::{coded, invalid_arg_type},
    },
    event_loop::KeepAlive,
    heap::{Native, Obj, Object, Result, Value, lit, traced},
    hosts::node::{
        self,
        library::events::{self, EVENT_EMITTER},
    },
    promise::Promise,
    runtime::{
        Attributes, Call, Class, ErrorData, ErrorKind, Namespace, array_of, class, getter,
        global_object, method, realm_local, throw, value,
    },
    script::Entry,
    web::{
        events::arguments::option,
        messaging::{
            MESSAGE_CHANNEL, Message, NODE_PORT, Parent, Port, Thread, post_message, transfer_list,
            worker_entry,
        },
    },
};

pub(super) static MODULE: Namespace = Namespace::new(&[
    class!(WORKER),
    class!(MESSAGE_CHANNEL),
    class!(NODE_PORT),
    value!("isMainThread", || realm_local::<ThisThread>().worker.get().is_none().into()),
    value!("threadId", || of_this_worker(|worker| worker.id.into(), 0.into())),
    value!("parentPort", || of_this_worker(|worker| worker.port.clone().into(), Value::NULL)),
    value!("workerData", || of_this_worker(|worker| worker.data.clone(), Value::NULL)),
    method!("receiveMessageOnPort", 1, receive_message),
])
.mixins(&[lacking!("";
    "BroadcastChannel" "SHARE_ENV" "getEnvironmentData" "isMarkedAsUntransferable" "locks"
    "markAsUncloneable" "markAsUntransferable" "moveMessagePortToContext" "postMessageToThread"
    "resourceLimits" "setEnvironmentData" "threadName"
)])
.enumerable();

#[derive(Default)]
struct ThisThread {
    worker: OnceCell<Inside>,
    /// Shared by a main loop and all its workers.
    last_id: RefCell<Arc<AtomicU32>>,
}

/// What a worker knows of itself.
struct Inside {
    id: u32,
    port: Obj<Port>,
    data: Value,
}

fn of_this_worker(read: fn(&Inside) -> Value, on_main: Value) -> Value {
    realm_local::<ThisThread>().worker.get().map_or(on_main, read)
}

fn receive_message(call: &Call) -> Result {
    let wrong_type = || invalid_arg_type("port", "a MessagePort instance", call.arg(0));
    match call.arg(0).downcast::<Port>().ok_or_else(wrong_type)?.take_message() {
        Some(message) => Ok(Object::plain().with(lit!("message"), message.open()?.0).into()),
        None => Ok(Value::UNDEFINED),
    }
}

struct Worker {
    thread: Thread,
    /// `None` once it has exited.
    id: Cell<Option<u32>>,
    /// Node waits for a referenced worker even if that only listens.
    keep_alive: Cell<Option<KeepAlive>>,
    terminations: RefCell<Vec<Obj<Promise>>>,
}
traced!(Worker { thread, terminations });
impl Native for Worker {}

impl Worker {
    fn set_referenced(&self, is_referenced: bool) -> Result {
        let is_referenced = is_referenced && self.id.get().is_some();
        self.thread.worker.set_referenced(is_referenced);
        self.keep_alive
            .set(is_referenced.then(|| KeepAlive::new("a Worker that is still listening")));
        Ok(Value::UNDEFINED)
    }
}

static WORKER: Class = Class::new(lit!("Worker"), 1, construct)
    .extends(&EVENT_EMITTER)
    .members(&[
        method!("postMessage", 0, |call| post_message(call, "Worker", &call.receiver::<Worker>()?.thread.port)),
        method!("terminate", 0, terminate),
        method!("ref", 0, |call| call.receiver::<Worker>()?.set_referenced(true)),
        method!("unref", 0, |call| call.receiver::<Worker>()?.set_referenced(false)),
        getter!("threadId", |call| Ok(call.receiver::<Worker>()?.id.get().map_or((-1).into(), Value::from))),
    ])
    .mixins(&[lacking!("";
        "cpuUsage" "getHeapSnapshot" "getHeapStatistics" "performance" "resourceLimits" "stderr" "stdin"
        "stdout" "threadName"
    )]);

fn process() -> Result {
    global_object().get(lit!("process"))
}

fn construct(call: &Call) -> Result {
    let prototype = call.new_prototype(&WORKER)?;
    let options = call.arg(1);
    for name in
        [lit!("eval"), lit!("stdin"), lit!("stdout"), lit!("stderr"), lit!("resourceLimits")]
    {
        if option(options, name)?.is_truthy() {
            return throw!(Error, "jsloop does not support the Worker option `{name}`");
        }
    }
    let entry = worker_entry(call.arg(0))?;
    let transfer = transfer_list(&option(options, lit!("transferList"))?)?;
    let luggage = Message::write(call, "Worker", &pack(options)?, &transfer)?;
    let last_id = realm_local::<ThisThread>().last_id.borrow().clone();
    let id = last_id.fetch_add(1, Ordering::Relaxed) + 1;
    let begin = move |port, parent| {
        realm_local::<ThisThread>().last_id.replace(last_id);
        let data = unpack(luggage, entry)?;
        realm_local::<ThisThread>().worker.get_or_init(|| Inside { id, port, data });
        run(entry, parent)
    };
    let thread = Thread::spawn(node::host, begin, exited)?;
    let worker = Worker {
        thread,
        id: Cell::new(Some(id)),
        keep_alive: Cell::new(None),
        terminations: RefCell::default(),
    };
    let worker = Obj::new(prototype, worker);
    events::init(worker.value())?;
    worker.set_referenced(true)?;
    worker.thread.port.serve(worker.object(), |worker, data, _| {
        events::emit(worker, "message", &[data]).map(drop)
    });
    Ok(worker.into())
}

/// What a worker takes along: its data, its arguments and its environment.
fn pack(options: &Value) -> Result {
    let arguments = match option(options, lit!("argv"))? {
        list if list.is_undefined() => Vec::new(),
        list => list.to_list()?.iter().map(Value::to_js_string).collect::<Result<_>>()?,
    };
    let source = match option(options, lit!("env"))? {
        source if source.is_nullish() => process()?.get(lit!("env"))?,
        source => source,
    };
    let environment = Object::plain();
    for key in source.to_object()?.enumerable_keys() {
        environment.define(&key, source.get(&key)?.to_js_string()?, Attributes::ALL);
    }
    Ok(array_of([option(options, lit!("workerData"))?, array_of(arguments), environment.into()]))
}

/// Sets up `process` from what [`pack`] made, and gives the worker's data.
fn unpack(luggage: Message, entry: Entry) -> Result {
    let (luggage, process) = (luggage.open()?.0, process()?);
    let own = [process.get(lit!("argv"))?.get_index(0)?, entry.script().source().path.into()];
    process.set(
        lit!("argv"),
        array_of(own.into_iter().chain(luggage.get_index(1)?.to_list()?.to_vec())),
    )?;
    process.set(lit!("env"), luggage.get_index(2)?)?;
    luggage.get_index(0)
}

fn run(entry: Entry, parent: Parent) -> Result<()> {
    parent.notify(|worker| events::emit(worker, "online", &[]).map(drop));
    node::on_fatal_error(move |error| {
        let report = pack_error(error).ok();
        parent.notify(move |worker| {
            events::emit(worker, "error", &[unpack_error(report)?]).map(drop)
        });
    });
    node::start(&entry.script())
}

/// Unlike a clone, an error that ends a worker keeps its own properties and its name.
fn pack_error(thrown: &Value) -> Result<Message> {
    let properties = Object::plain();
    if let Some(error) = thrown.downcast::<ErrorData>().map(Obj::object) {
        for key in error.enumerable_keys().into_iter().chain([lit!("name").into()]) {
            let value = error.get(&key)?;
            if Message::of(&value).is_ok() {
                properties.define(key, value, Attributes::ALL);
            }
        }
    }
    let pack = |thrown: Value| Message::of(&array_of([thrown, properties.clone().into()]));
    pack(thrown.clone()).or_else(|_| pack(console::inspect(thrown)?.into()))
}

fn unpack_error(report: Option<Message>) -> Result {
    let Some(report) = report else {
        let message = "Serializing an uncaught exception failed";
        return coded(ErrorKind::Error, "ERR_WORKER_UNSERIALIZABLE_ERROR", message).caught();
    };
    let report = report.copy()?;
    let (thrown, properties) = (report.get_index(0)?, report.get_index(1)?.to_object()?);
    if let Some(error) = thrown.as_object() {
        for key in properties.own_keys() {
            let attributes = Attributes::ALL.with(Attributes::ENUMERABLE, !key.is(lit!("name")));
            error.define(&key, properties.get(&key)?, attributes);
        }
    }
    Ok(thrown)
}

fn exited(object: &Object, code: i32) -> Result<()> {
    let Some(worker) = object.downcast::<Worker>() else { return Ok(()) };
    worker.id.set(None);
    worker.set_referenced(false)?;
    worker.thread.port.close();
    events::emit(object, "exit", &[code.into()])?;
    worker.terminations.take().iter().for_each(|promise| promise.resolve(code.into()));
    object.invoke(lit!("removeAllListeners"), &[]).map(drop)
}

fn terminate(call: &Call) -> Result {
    let worker = call.receiver::<Worker>()?;
    if worker.id.get().is_none() {
        return Ok(Promise::from_outcome(Ok(Value::UNDEFINED)).into());
    }
    worker.set_referenced(true)?;
    worker.thread.terminate();
    let promise = Promise::pending();
    worker.terminations.borrow_mut().push(promise.clone());
    Ok(promise.into())
}
