//! `performance`: the clock, and the marks and measures of <https://w3c.github.io/user-timing/>.

use std::{cell::RefCell, collections::HashMap};

use super::{
    EVENT_TARGET,
    arguments::{self, option},
    dom_throw, interface,
};
use crate::{
    console::shows,
    event_loop::{read_clock, time_origin},
    heap::{Native, Obj, Object, Result, Value, lit, traced},
    runtime::{Call, Class, Order, RealmSlot, array_of, getter, method, unsupported},
    web::messaging::structured_clone,
};

#[derive(Default)]
struct Performance {
    entries: RefCell<Vec<Obj<Entry>>>,
    /// The time of the latest mark of each name.
    marks: RefCell<HashMap<String, f64>>,
}
traced!(Performance { entries });
impl Native for Performance {}

struct Entry {
    name: String,
    kind: &'static str,
    start: f64,
    duration: f64,
    detail: Value,
}
traced!(Entry { detail });
impl Native for Entry {}

/// The current realm's `performance`.
pub(crate) fn performance() -> Object {
    static SLOT: RealmSlot = RealmSlot::new();
    SLOT.get_or_init(|| Obj::new(PERFORMANCE.prototype(), Performance::default()).into())
}

pub(super) static PERFORMANCE: Class = interface!("Performance").extends(&EVENT_TARGET).members(&[
    method!("now", 0, |call| call
        .receiver::<Performance>()
        .map(|_| read_clock().as_millis_f64().into())),
    getter!("timeOrigin", |_| Ok(time_origin().into())),
    method!("mark", 1, mark),
    method!("measure", 1, measure),
    method!("getEntries", 0, |call| entries(call, Value::undefined(), Value::undefined())),
    method!("getEntriesByType", 1, |call| entries(call, Value::undefined(), call.arg(0))),
    method!("getEntriesByName", 1, |call| entries(call, call.arg(0), call.arg(1))),
    method!("clearMarks", 0, |call| clear(call, "mark")),
    method!("clearMeasures", 0, |call| clear(call, "measure")),
    unsupported!("eventLoopUtilization", ""),
    unsupported!("memory", ""),
    unsupported!("navigation", ""),
    unsupported!("nodeTiming", ""),
    unsupported!("timerify", "read `performance.now()` before and after the call"),
    unsupported!("timing", "use `performance.timeOrigin`"),
    unsupported!("toJSON", ""),
]);

pub(super) static ENTRY: Class = interface!("PerformanceEntry").members(&[
    getter!("name", |call| Ok(call.receiver::<Entry>()?.name.as_str().into())),
    getter!("entryType", |call| Ok(call.receiver::<Entry>()?.kind.into())),
    getter!("startTime", |call| Ok(call.receiver::<Entry>()?.start.into())),
    getter!("duration", |call| Ok(call.receiver::<Entry>()?.duration.into())),
    getter!("detail", |call| Ok(call.receiver::<Entry>()?.detail.clone())),
    shows!("name", "entryType", "startTime", "duration", "detail"),
    method!("toJSON", 0, |call| {
        let mut keys =
            [lit!("name"), lit!("entryType"), lit!("startTime"), lit!("duration")].into_iter();
        keys.try_fold(Object::plain(), |json, key| Ok(json.with(key, call.this.get(key)?)))
            .map(Value::from)
    }),
]);
pub(super) static MARK: Class = interface!("PerformanceMark").extends(&ENTRY);
pub(super) static MEASURE: Class = interface!("PerformanceMeasure").extends(&ENTRY);

fn add_entry(call: &Call, kind: &'static str, start: f64, duration: f64) -> Result<Obj<Entry>> {
    arguments::require(call, "Performance", &["name"])?;
    let detail = option(call.arg(1), lit!("detail"))?;
    let detail = if detail.is_undefined() {
        Value::NULL
    } else {
        structured_clone(call, "Performance", &detail, &[])?.0
    };
    let class = if kind == "mark" { &MARK } else { &MEASURE };
    let name = call.arg(0).to_rust_string()?;
    let entry = Obj::new(class.prototype(), Entry { name, kind, start, duration, detail });
    call.receiver::<Performance>()?.entries.borrow_mut().push(entry.clone());
    Ok(entry)
}

fn mark(call: &Call) -> Result {
    let start = option(call.arg(1), lit!("startTime"))?;
    let start =
        if start.is_undefined() { read_clock().as_millis_f64() } else { start.to_number()? };
    let entry = add_entry(call, "mark", start, 0.0)?;
    call.receiver::<Performance>()?.marks.borrow_mut().insert(entry.name.clone(), start);
    Ok(entry.into())
}

fn measure(call: &Call) -> Result {
    let this = call.receiver::<Performance>()?;
    let time = |mark: Value| -> Result<Option<f64>> {
        if mark.is_undefined() || mark.as_number().is_some() {
            return Ok(mark.as_number());
        }
        let name = mark.to_rust_string()?;
        let time = this.marks.borrow().get(&name).copied();
        time.map(Some).ok_or_else(|| {
            let problem = format!("The mark '{name}' does not exist.");
            dom_throw("SyntaxError", &arguments::failure(call, "Performance", &problem))
        })
    };
    let (start, end, duration) = match call.arg(1).as_object() {
        Some(options) => (
            time(options.get(lit!("start"))?)?,
            time(options.get(lit!("end"))?)?,
            options.get(lit!("duration"))?.as_number(),
        ),
        None => (time(call.arg(1).clone())?, time(call.arg(2).clone())?, None),
    };
    let end =
        end.or_else(|| Some(start? + duration?)).unwrap_or_else(|| read_clock().as_millis_f64());
    let start = start.or_else(|| Some(end - duration?)).unwrap_or_default();
    add_entry(call, "measure", start, end - start).map(Value::from)
}

fn optional_text(value: &Value) -> Result<Option<String>> {
    (!value.is_undefined()).then(|| value.to_rust_string()).transpose()
}

fn entries(call: &Call, name: &Value, kind: &Value) -> Result {
    let (name, kind) = (optional_text(name)?, optional_text(kind)?);
    let mut entries = call.receiver::<Performance>()?.entries.borrow().clone();
    entries.retain(|entry| {
        name.as_ref().is_none_or(|name| *name == entry.name)
            && kind.as_ref().is_none_or(|kind| kind == entry.kind)
    });
    entries.order_by(|left, right| left.start.total_cmp(&right.start));
    Ok(array_of(entries))
}

fn clear(call: &Call, kind: &str) -> Result {
    let (this, name) = (call.receiver::<Performance>()?, optional_text(call.arg(0))?);
    let is_named = |other: &String| name.as_ref().is_none_or(|name| name == other);
    this.entries.replace(
        this.entries
            .take()
            .into_iter()
            .filter(|entry| entry.kind != kind || !is_named(&entry.name))
            .collect(),
    );
    if kind == "mark" {
        this.marks.borrow_mut().retain(|name, _| !is_named(name));
    }
    Ok(Value::UNDEFINED)
}
