//! `MutationObserver`: <https://dom.spec.whatwg.org/#mutation-observers>.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use super::{Element, collections::fixed_list, nullable, tree_methods::node_argument};
use crate::{
    event_loop::report_exception,
    heap::{JsStr, Literal, Native, Obj, Result, Value, lit, traced},
    runtime::{
        Attributes, Call, Class, Order, SortedMap, array_of, closure_job, getter, method,
        microtasks::queue_microtask_as,
        observe::{Cause, Work},
        realm_local,
    },
    web::events::{
        arguments::{self, option},
        interface,
    },
};

#[derive(Default)]
struct Deliveries {
    /// Whether any node has ever been observed. Until then a change need not look at its ancestors.
    is_used: Cell<bool>,
    observers_made: Cell<u64>,
    /// Whom the queued microtask serves. Chromium goes by the order of creation.
    pending: RefCell<SortedMap<u64, Obj<Observer>>>,
}

struct Observer {
    callback: Value,
    serial: u64,
    records: RefCell<Vec<Obj<Record>>>,
    /// The nodes with a registration for it: those that it was told to observe, and removed subtrees.
    targets: RefCell<Vec<Element>>,
    removed_subtrees: RefCell<Vec<Element>>,
}
traced!(Observer { callback, records, targets, removed_subtrees });
impl Native for Observer {}

pub(super) struct Registration {
    observer: Obj<Observer>,
    options: Rc<Options>,
    /// On a removed subtree, until the next delivery.
    is_transient: bool,
}
traced!(Registration { observer });

struct Options {
    children: bool,
    attributes: bool,
    data: bool,
    subtree: bool,
    old_attribute: bool,
    old_data: bool,
    filter: Option<Vec<String>>,
}

#[derive(Clone)]
struct Record {
    kind: &'static str,
    target: Element,
    attribute: Option<String>,
    old_value: Option<JsStr>,
    added: Vec<Element>,
    removed: Vec<Element>,
    previous: Option<Element>,
    next: Option<Element>,
}
traced!(Record { target, added, removed, previous, next });
impl Native for Record {}

impl Record {
    fn new(kind: &'static str, target: &Element) -> Self {
        let (added, removed) = (Vec::new(), Vec::new());
        Self {
            kind,
            target: target.clone(),
            attribute: None,
            old_value: None,
            added,
            removed,
            previous: None,
            next: None,
        }
    }
}

impl Deliveries {
    fn serve(&self, observer: &Obj<Observer>) {
        if self.pending.borrow().is_empty() {
            queue_microtask_as(closure_job(deliver), |_| {
                Work::new(Cause::Mutation).calling(&observer.callback)
            });
        }
        self.pending.borrow_mut().insert(observer.serial, observer.clone());
    }
}

fn deliver() -> Result<()> {
    for observer in realm_local::<Deliveries>().pending.take().values() {
        observer.unregister(&observer.removed_subtrees, |registration| registration.is_transient);
        let records = observer.records.take();
        if !records.is_empty() {
            let outcome = observer
                .callback
                .call(observer.value(), &[array_of(records), observer.clone().into()]);
            outcome.map(drop).unwrap_or_else(report_exception);
        }
    }
    Ok(())
}

impl Obj<Observer> {
    fn unregister(&self, nodes: &RefCell<Vec<Element>>, which: fn(&Registration) -> bool) {
        for node in nodes.take() {
            node.registrations
                .borrow_mut()
                .retain(|registration| registration.observer != *self || !which(registration));
        }
    }
}

/// Gives a record to each observer that wants it. `interest` says whether with the old value.
fn record(
    target: &Element,
    interest: impl Fn(&Options) -> Option<bool>,
    make: impl FnOnce() -> Record,
) {
    let deliveries = realm_local::<Deliveries>();
    if !deliveries.is_used.get() {
        return;
    }
    let mut interested = Vec::new();
    for node in target.ancestry() {
        for Registration { observer, options, .. } in node.registrations.borrow().iter() {
            if let Some(wants_old) =
                interest(options).filter(|_| options.subtree || node == *target)
            {
                interested.push((observer.clone(), wants_old));
            }
        }
    }
    let Some(record) = (!interested.is_empty()).then(make) else { return };
    // One record for each observer, with the old value if any of its registrations wants that.
    interested.order_by_key(|(observer, wants_old)| (observer.serial, !wants_old));
    interested.dedup_by_key(|(observer, _)| observer.serial);
    for (observer, wants_old) in interested {
        let record =
            Record { old_value: record.old_value.clone().filter(|_| wants_old), ..record.clone() };
        observer.records.borrow_mut().push(Obj::new(RECORD.prototype(), record));
        deliveries.serve(&observer);
    }
}

pub(super) fn record_children(
    parent: &Element,
    added: Vec<Element>,
    removed: Vec<Element>,
    [previous, next]: [Option<Element>; 2],
) {
    record(
        parent,
        |options| options.children.then_some(false),
        || Record { added, removed, previous, next, ..Record::new("childList", parent) },
    );
}

pub(super) fn record_attribute(element: &Element, name: &str, old_value: Option<JsStr>) {
    let is_listed = |filter: &Vec<String>| filter.iter().any(|listed| listed == name);
    record(
        element,
        |options| {
            (options.attributes && options.filter.as_ref().is_none_or(is_listed))
                .then_some(options.old_attribute)
        },
        || Record { attribute: Some(name.into()), old_value, ..Record::new("attributes", element) },
    );
}

pub(super) fn record_data(node: &Element, old: JsStr) {
    record(
        node,
        |options| options.data.then_some(options.old_data),
        || Record { old_value: Some(old), ..Record::new("characterData", node) },
    );
}

/// Whoever watched `child` as part of a subtree goes on doing so until the next delivery.
pub(super) fn keep_watching(parent: &Element, child: &Element) {
    let deliveries = realm_local::<Deliveries>();
    for node in parent.ancestry().take_while(|_| deliveries.is_used.get()) {
        for Registration { observer, options, .. } in node.registrations.borrow().iter() {
            let mut own = child.registrations.borrow_mut();
            if options.subtree && !own.iter().any(|other| Rc::ptr_eq(&other.options, options)) {
                own.push(Registration {
                    observer: observer.clone(),
                    options: options.clone(),
                    is_transient: true,
                });
                observer.removed_subtrees.borrow_mut().push(child.clone());
                deliveries.serve(observer);
            }
        }
    }
}

fn read_options(call: &Call) -> Result<Options> {
    let flag = |name: &'static Literal| {
        option(call.arg(1), name).map(|value| (!value.is_undefined()).then(|| value.is_truthy()))
    };
    let filter = option(call.arg(1), lit!("attributeFilter"))?;
    let filter = (!filter.is_undefined())
        .then(|| filter.collect()?.iter().map(Value::to_rust_string).collect())
        .transpose()?;
    let (old_attribute, old_data) =
        (flag(lit!("attributeOldValue"))?, flag(lit!("characterDataOldValue"))?);
    let options = Options {
        children: flag(lit!("childList"))? == Some(true),
        attributes: flag(lit!("attributes"))?
            .unwrap_or(old_attribute.is_some() || filter.is_some()),
        data: flag(lit!("characterData"))?.unwrap_or(old_data.is_some()),
        subtree: flag(lit!("subtree"))? == Some(true),
        old_attribute: old_attribute == Some(true),
        old_data: old_data == Some(true),
        filter,
    };
    let problem = if !options.attributes && (options.old_attribute || options.filter.is_some()) {
        "may only set 'attributeOldValue' or 'attributeFilter' when 'attributes' is true or not present."
    } else if !options.data && options.old_data {
        "may only set 'characterDataOldValue' to true when 'characterData' is true or not present."
    } else if !(options.children || options.attributes || options.data) {
        "must set at least one of 'attributes', 'characterData', or 'childList' to true."
    } else {
        return Ok(options);
    };
    Err(arguments::type_error(call, "MutationObserver", &format!("The options object {problem}")))
}

fn observe(call: &Call) -> Result {
    let (observer, node) =
        (call.receiver::<Observer>()?, node_argument(call, "MutationObserver", 0)?);
    let options = Rc::new(read_options(call)?);
    realm_local::<Deliveries>().is_used.set(true);
    let mut registrations = node.registrations.borrow_mut();
    match registrations
        .iter_mut()
        .find(|registration| registration.observer == *observer && !registration.is_transient)
    {
        Some(registration) => registration.options = options,
        None => {
            registrations.push(Registration {
                observer: observer.clone(),
                options,
                is_transient: false,
            });
            observer.targets.borrow_mut().push(node.clone());
        }
    }
    Ok(Value::UNDEFINED)
}

fn construct(call: &Call) -> Result {
    let (prototype, callback) =
        (call.new_prototype(&OBSERVER)?, arguments::callback(call, "MutationObserver")?.clone());
    let made = &realm_local::<Deliveries>().observers_made;
    let (records, targets, removed_subtrees) = Default::default();
    Ok(Obj::new(
        prototype,
        Observer {
            callback,
            serial: made.replace(made.get() + 1),
            records,
            targets,
            removed_subtrees,
        },
    )
    .into())
}

pub(super) static OBSERVER: Class = interface!("MutationObserver", 1, construct).members(&[
    method!("observe", 1, observe),
    method!("takeRecords", 0, |call| Ok(array_of(call.receiver::<Observer>()?.records.take()))),
    method!("disconnect", 0, |call| {
        let observer = call.receiver::<Observer>()?;
        observer.unregister(&observer.targets, |_| true);
        observer.unregister(&observer.removed_subtrees, |_| true);
        observer.records.take();
        Ok(Value::UNDEFINED)
    }),
]);

/// A record's list is made once, since programs index it in loops.
fn node_list(call: &Call, key: &'static Literal, nodes: fn(&Record) -> &Vec<Element>) -> Result {
    let record = call.receiver::<Record>()?;
    if !record.object().has_own(key) {
        record.object().define(key, fixed_list(nodes(record).clone()), Attributes::NONE);
    }
    Ok(record.object().data_value(key))
}

pub(super) static RECORD: Class = interface!("MutationRecord").members(&[
    getter!("type", |call| Ok(call.receiver::<Record>()?.kind.into())),
    getter!("target", |call| Ok(call.receiver::<Record>()?.target.clone().into())),
    getter!("addedNodes", |call| node_list(call, lit!("addedNodes"), |record| &record.added)),
    getter!("removedNodes", |call| node_list(call, lit!("removedNodes"), |record| &record.removed)),
    getter!("previousSibling", |call| nullable(call.receiver::<Record>()?.previous.clone())),
    getter!("nextSibling", |call| nullable(call.receiver::<Record>()?.next.clone())),
    getter!("attributeName", |call| nullable(call.receiver::<Record>()?.attribute.as_deref())),
    getter!("attributeNamespace", |_| Ok(Value::NULL)),
    getter!("oldValue", |call| nullable(call.receiver::<Record>()?.old_value.clone())),
]);
