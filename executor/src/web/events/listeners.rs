//! A target's listeners. Adding and removing take constant time, however many there are.

use std::cell::{Cell, RefCell};

use super::{AbortSignal, TargetHooks, Watch};
use crate::{
    heap::{Gc, Job, JsStr, List, Literal, Managed, Obj, Object, Result, Slot, Value, traced},
    runtime::{Attributes, Order, Table},
};

static LISTENERS: Literal = Literal::ascii("listeners").private();

/// What an `on…` handler is filed under, so that it keeps its place when its callback changes.
const HANDLER_KEY: Value = Value::NULL;

#[derive(Default)]
pub(crate) struct ListenerOptions {
    pub(crate) capture: bool,
    pub(crate) once: bool,
    pub(crate) passive: bool,
    pub(crate) signal: Option<Obj<AbortSignal>>,
}

pub(super) struct Listener {
    /// Empty once the listener is removed.
    pub(super) callback: Slot,
    /// Rises with each listener of the target.
    pub(super) serial: u64,
    pub(super) once: bool,
    pub(super) passive: bool,
    key: Value,
    capture: bool,
    kind: JsStr,
    watch: RefCell<Option<Watch>>,
}
traced!(Listener { callback, key, watch });

impl Managed for Listener {
    /// Its signal has aborted. The input is the target.
    fn run(this: Gc<Listener>, target: Result) -> Result<()> {
        this.remove_from(&target?.to_object()?);
        Ok(())
    }
}

impl Listener {
    pub(super) fn remove_from(&self, target: &Object) {
        remove_listener(target, &self.kind, &self.key, self.capture);
    }

    pub(super) fn is_handler(&self) -> bool {
        self.key.is_null()
    }
}

/// The listeners of one type by their keys: those that do not capture, and those that do.
#[derive(Default)]
struct OfType(RefCell<Table<Value>>, RefCell<Table<Value>>);
traced!(OfType { 0, 1 });
impl Managed for OfType {}

impl OfType {
    fn list(&self, capture: bool) -> &RefCell<Table<Value>> {
        if capture { &self.1 } else { &self.0 }
    }

    fn len(&self) -> usize {
        self.0.borrow().len() + self.1.borrow().len()
    }

    fn find(&self, key: &Value, capture: bool) -> Option<Gc<Listener>> {
        self.list(capture).borrow().get(key)?.as_gc().cloned()
    }
}

#[derive(Default)]
struct Listeners {
    by_type: RefCell<Table<Value>>,
    serial: Cell<u64>,
}
traced!(Listeners { by_type });
impl Managed for Listeners {}

#[inline]
fn registry(target: &Object) -> Option<Gc<Listeners>> {
    target.hidden(&LISTENERS).as_gc().cloned()
}

/// Whether the target has ever had a listener.
#[inline]
pub(super) fn may_listen(target: &Object) -> bool {
    !target.hidden(&LISTENERS).is_undefined()
}

fn of_type(target: &Object, kind: &JsStr) -> Option<Gc<OfType>> {
    registry(target)?.by_type.borrow().get(kind.value())?.as_gc().cloned()
}

/// The present listeners that capture, or those that do not, oldest first.
pub(super) fn snapshot(target: &Object, kind: &JsStr, capture: bool) -> List {
    let mut listeners = List::default();
    if let Some(lists) = of_type(target, kind) {
        let table = lists.list(capture).borrow();
        listeners = List::with_capacity(table.len());
        table.iter().for_each(|(_, listener)| listeners.push(listener.clone()));
    }
    listeners
}

/// All the present listeners of a type, oldest first.
pub(super) fn snapshot_all(target: &Object, kind: &JsStr) -> Vec<Gc<Listener>> {
    let both = [false, true].map(|capture| snapshot(target, kind, capture));
    let mut listeners: Vec<Gc<Listener>> =
        both.iter().flat_map(|list| list.iter().filter_map(Value::as_gc)).cloned().collect();
    listeners.order_by_key(|listener| listener.serial);
    listeners
}

/// The listeners of a type as they were given, or `None` if `target` is no `EventTarget`.
pub(crate) fn listeners_of(target: &Value, kind: &JsStr) -> Option<Vec<Value>> {
    let target = target.as_object().filter(|target| TargetHooks::of(target).is_some())?;
    let given = |listener: &Gc<Listener>| {
        if listener.is_handler() { listener.callback.get() } else { listener.key.clone() }
    };
    Some(snapshot_all(target, kind).iter().map(given).collect())
}

/// How many listeners of this type the target has, its `on…` handler included.
pub(crate) fn listener_count(target: &Object, kind: &str) -> usize {
    of_type(target, &kind.into()).map_or(0, |lists| lists.len())
}

pub(crate) fn add_listener(
    target: &Object,
    kind: &JsStr,
    callback: &Value,
    options: ListenerOptions,
) {
    add_listener_as(target, kind, callback, callback, options);
}

/// Adds a listener that is told from others, and removed, by `key`.
pub(crate) fn add_listener_as(
    target: &Object,
    kind: &JsStr,
    key: &Value,
    callback: &Value,
    options: ListenerOptions,
) {
    let ListenerOptions { capture, once, passive, signal } = options;
    let lists = of_type(target, kind).unwrap_or_else(|| Gc::new(OfType::default()));
    if lists.find(key, capture).is_some()
        || signal.as_ref().is_some_and(|signal| signal.reason().is_some())
    {
        return;
    }
    let listeners = registry(target).unwrap_or_else(|| {
        let listeners = Gc::new(Listeners::default());
        target.define(&LISTENERS, listeners.clone(), Attributes::HIDDEN);
        listeners
    });
    let listener = Gc::new(Listener {
        callback: Slot::new(callback.clone()),
        serial: listeners.serial.replace(listeners.serial.get() + 1),
        once,
        passive,
        key: key.clone(),
        capture,
        kind: kind.clone(),
        watch: RefCell::default(),
    });
    let removal = || Job::new(listener.clone().into(), Ok(target.clone().into()));
    listener.watch.replace(signal.map(|signal| signal.watch(removal())));
    lists.list(capture).borrow_mut().insert(key.clone(), listener.into());
    listeners.by_type.borrow_mut().insert(kind.clone().into(), lists.into());
    announce(target, kind);
}

pub(crate) fn remove_listener(target: &Object, kind: &JsStr, key: &Value, capture: bool) {
    let Some((listeners, lists)) = registry(target).zip(of_type(target, kind)) else { return };
    let Some(listener) = lists.find(key, capture) else { return };
    lists.list(capture).borrow_mut().remove(key);
    if lists.len() == 0 {
        listeners.by_type.borrow_mut().remove(kind.value());
    }
    listener.callback.take();
    listener.watch.take().into_iter().for_each(Watch::cancel);
    announce(target, kind);
}

/// Removes the listeners of one type, or of every type.
pub(crate) fn remove_all_listeners(target: &Object, kind: Option<&JsStr>) {
    let Some(listeners) = registry(target) else { return };
    let mut kinds: Vec<JsStr> = listeners
        .by_type
        .borrow()
        .iter()
        .filter_map(|(kind, _)| kind.as_string().cloned())
        .collect();
    kinds.retain(|other| kind.is_none_or(|kind| kind == other));
    for listener in kinds.iter().flat_map(|kind| snapshot_all(target, kind)) {
        listener.remove_from(target);
    }
}

fn announce(target: &Object, kind: &JsStr) {
    if let Some(hooks) = TargetHooks::of(target) {
        (hooks.listeners_changed)(target, &kind.to_str());
    }
}

fn handler_listener(target: &Object, kind: &JsStr) -> Option<Gc<Listener>> {
    of_type(target, kind)?.find(&HANDLER_KEY, false)
}

/// The value of the `on…` attribute for events of this type.
pub(crate) fn handler(target: &Object, kind: &str) -> Value {
    handler_listener(target, &kind.into()).map_or(Value::NULL, |listener| listener.callback.get())
}

/// Assigns the `on…` attribute for events of this type.
pub(crate) fn set_handler(target: &Object, kind: &str, callback: &Value) {
    let kind = kind.into();
    match handler_listener(target, &kind) {
        _ if callback.as_object().is_none() => remove_listener(target, &kind, &HANDLER_KEY, false),
        Some(listener) => listener.callback.set(callback.clone()),
        None => add_listener_as(target, &kind, &HANDLER_KEY, callback, ListenerOptions::default()),
    }
}
