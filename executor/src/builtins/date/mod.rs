//! `Date`, on the loop's clock and in the system's time zone.

pub(super) mod calendar;
mod format;
mod parse;
pub(super) mod zone;

use std::cell::Cell;

use super::support::{shared_function, show};
use crate::event_loop::read_date;
use crate::heap::{Native, Obj, Result, Value, lit, traced};
use crate::runtime::{Call, Class, Hint, method, symbol, throw, unsupported, value};
use calendar::{Parts, clip, join, split, weekday};
use zone::{Zone, from_local, to_local};

/// Places in [`Parts`].
const YEAR: usize = 0;
const MONTH: usize = 1;
const DAY: usize = 2;
const HOURS: usize = 3;
const MINUTES: usize = 4;
const SECONDS: usize = 5;
const MILLISECONDS: usize = 6;

const LOCAL: fn() -> Zone<'static> = zone::system;
const UTC: fn() -> Zone<'static> = Zone::utc;

macro_rules! get {
    ($name:literal, $zone:ident, $part:ident) => {
        method!($name, 0, |call| read(call, $zone, |time| split(time)[$part]))
    };
}

/// A setter takes the parts from `$first` to `$last`.
macro_rules! set {
    ($name:literal, $zone:ident, $first:ident, $last:ident) => {
        method!($name, ($last + 1 - $first) as u32, |call| write(call, $zone, $first, call.args))
    };
}

pub(super) static DATE: Class = Class::new(lit!("Date"), 7, construct)
    .mixins(&[super::locale::DATE_MEMBERS])
    .statics(&[
        method!("now", 0, |_| Ok(read_date().into())),
        method!("parse", 1, |call| Ok(parse::parse(&call.arg(0).to_rust_string()?).into())),
        method!("UTC", 7, |call| Ok(clip(join(parts_from(call.args)?)).into())),
    ])
    .members(&[
        method!("toString", 0, |call| text(call, format::local)),
        method!("toDateString", 0, |call| text(call, format::local_date)),
        method!("toTimeString", 0, |call| text(call, format::local_time)),
        method!("toISOString", 0, to_iso_string),
        value!("toUTCString", to_utc_string_function),
        value!("toGMTString", to_utc_string_function),
        get!("getDate", LOCAL, DAY),
        set!("setDate", LOCAL, DAY, DAY),
        method!("getDay", 0, |call| read(call, LOCAL, |time| weekday(time) as f64)),
        get!("getFullYear", LOCAL, YEAR),
        set!("setFullYear", LOCAL, YEAR, DAY),
        get!("getHours", LOCAL, HOURS),
        set!("setHours", LOCAL, HOURS, MILLISECONDS),
        get!("getMilliseconds", LOCAL, MILLISECONDS),
        set!("setMilliseconds", LOCAL, MILLISECONDS, MILLISECONDS),
        get!("getMinutes", LOCAL, MINUTES),
        set!("setMinutes", LOCAL, MINUTES, MILLISECONDS),
        get!("getMonth", LOCAL, MONTH),
        set!("setMonth", LOCAL, MONTH, DAY),
        get!("getSeconds", LOCAL, SECONDS),
        set!("setSeconds", LOCAL, SECONDS, MILLISECONDS),
        method!("getTime", 0, value_of),
        method!("setTime", 1, |call| Ok(this_date(call)?.set_time(call.arg(0).to_number()?))),
        method!("getTimezoneOffset", 0, |call| read(call, UTC, |time| ((time
            - to_local(time, LOCAL()))
            / 60_000.0)
            .trunc()
            + 0.0)),
        get!("getUTCDate", UTC, DAY),
        set!("setUTCDate", UTC, DAY, DAY),
        method!("getUTCDay", 0, |call| read(call, UTC, |time| weekday(time) as f64)),
        get!("getUTCFullYear", UTC, YEAR),
        set!("setUTCFullYear", UTC, YEAR, DAY),
        get!("getUTCHours", UTC, HOURS),
        set!("setUTCHours", UTC, HOURS, MILLISECONDS),
        get!("getUTCMilliseconds", UTC, MILLISECONDS),
        set!("setUTCMilliseconds", UTC, MILLISECONDS, MILLISECONDS),
        get!("getUTCMinutes", UTC, MINUTES),
        set!("setUTCMinutes", UTC, MINUTES, MILLISECONDS),
        get!("getUTCMonth", UTC, MONTH),
        set!("setUTCMonth", UTC, MONTH, DAY),
        get!("getUTCSeconds", UTC, SECONDS),
        set!("setUTCSeconds", UTC, SECONDS, MILLISECONDS),
        method!("valueOf", 0, value_of),
        method!("getYear", 0, |call| read(call, LOCAL, |time| split(time)[YEAR] - 1900.0)),
        method!("setYear", 1, |call| write(
            call,
            LOCAL,
            YEAR,
            &[full_year(call.arg(0).to_number()?).into()]
        )),
        method!("toJSON", 1, to_json),
        unsupported!("toTemporalInstant", "use `getTime`"),
        method!(&symbol::TO_PRIMITIVE, "[Symbol.toPrimitive]", 1, to_primitive),
    ]);

/// The inside of a `Date`.
pub(crate) struct Date(Cell<f64>);
traced!(Date {});
impl Native for Date {}

impl Date {
    /// `new Date(time)`.
    pub(crate) fn create(time: f64) -> Obj<Date> {
        Obj::new(DATE.prototype(), Date(Cell::new(clip(time))))
    }

    /// Milliseconds since 1970; NaN for an invalid date.
    pub(crate) fn time(&self) -> f64 {
        self.0.get()
    }

    /// `toISOString()`, for a valid date.
    pub(crate) fn iso_string(&self) -> Option<String> {
        self.valid_time().map(format::iso)
    }

    fn valid_time(&self) -> Option<f64> {
        Some(self.time()).filter(|time| !time.is_nan())
    }

    fn set_time(&self, time: f64) -> Value {
        self.0.set(clip(time));
        self.time().into()
    }
}

fn this_date<'a>(call: &Call<'a>) -> Result<&'a Obj<Date>> {
    call.this.downcast().map_or_else(|| throw!(TypeError, "this is not a Date object."), Ok)
}

/// Years from 0 to 99 are those of the twentieth century.
fn full_year(year: f64) -> f64 {
    if (0.0..100.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}

fn parts_from(args: &[Value]) -> Result<Parts> {
    let mut parts = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    parts
        .iter_mut()
        .zip(args)
        .try_for_each(|(part, arg)| arg.to_number().map(|number| *part = number))?;
    parts[YEAR] = full_year(parts[YEAR]);
    Ok(parts)
}

fn construct(call: &Call) -> Result {
    let time = match call.args {
        _ if call.new_target.is_undefined() => return Ok(format::local(read_date()).into()),
        [] => read_date(),
        [only] if let Some(date) = only.downcast::<Date>() => date.time(),
        [only] => {
            let primitive = only.to_primitive(Hint::Default)?;
            primitive
                .as_string()
                .map_or_else(|| primitive.to_number(), |text| Ok(parse::parse(&text.to_str())))?
        }
        parts => from_local(join(parts_from(parts)?), LOCAL()),
    };
    Ok(Obj::new(call.new_prototype(&DATE)?, Date(Cell::new(clip(time)))).into())
}

fn value_of(call: &Call) -> Result {
    Ok(this_date(call)?.time().into())
}

fn read(call: &Call, zone: fn() -> Zone<'static>, part: fn(f64) -> f64) -> Result {
    Ok(this_date(call)?.valid_time().map_or(f64::NAN, |time| part(to_local(time, zone()))).into())
}

/// Replaces parts from `first` on: at least one, and at most as many as the method's `length`.
fn write(call: &Call, zone: fn() -> Zone<'static>, first: usize, values: &[Value]) -> Result {
    let (date, zone) = (this_date(call)?, zone());
    let local =
        date.valid_time().map(|time| to_local(time, zone)).or((first == YEAR).then_some(0.0));
    let mut parts = split(local.unwrap_or(0.0));
    for index in 0..values.len().clamp(1, call.callee.info.length as usize) {
        parts[first + index] = values.get(index).unwrap_or(Value::undefined()).to_number()?;
    }
    Ok(local.map_or(f64::NAN.into(), |_| date.set_time(from_local(join(parts), zone))))
}

/// `this` as `format` writes it, if it is valid.
pub(super) fn try_text(call: &Call, format: impl FnOnce(f64) -> Result<String>) -> Result {
    this_date(call)?
        .valid_time()
        .map_or(Ok(lit!("Invalid Date").into()), |time| format(time).map(Value::from))
}

fn text(call: &Call, format: fn(f64) -> String) -> Result {
    try_text(call, |time| Ok(format(time)))
}

fn to_utc_string_function() -> Value {
    shared_function!("toUTCString", 0, |call| text(call, format::utc)).into()
}

fn to_iso_string(call: &Call) -> Result {
    this_date(call)?
        .iso_string()
        .map_or_else(|| throw!(RangeError, "Invalid time value"), |text| Ok(text.into()))
}

fn to_json(call: &Call) -> Result {
    let date = call.this.to_object()?;
    let is_invalid =
        date.to_primitive(Hint::Number)?.as_number().is_some_and(|time| !time.is_finite());
    if is_invalid { Ok(Value::NULL) } else { date.invoke(lit!("toISOString"), &[]) }
}

fn to_primitive(call: &Call) -> Result {
    match call.arg(0).as_string().map(|hint| hint.to_str()).as_deref() {
        _ if call.this.as_object().is_none() => Err(call.wrong_receiver()),
        Some("string" | "default") => call.this.to_ordinary_primitive(Hint::String),
        Some("number") => call.this.to_ordinary_primitive(Hint::Number),
        _ => throw!(TypeError, "Invalid hint: {}", show(call.arg(0))),
    }
}
