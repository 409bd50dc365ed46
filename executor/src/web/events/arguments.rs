//! Argument checks, in the words of Chromium or with the codes of Node.

use crate::{
    console::errors::{coded, invalid_arg_type},
    event_loop::{HostKind, host_kind},
    heap::{Literal, Result, Throw, Value},
    runtime::{Call, ErrorKind},
};

/// A web interface's class: tagged, with enumerable members, and perhaps a constructor.
macro_rules! interface {
    ($name:literal) => {
        $crate::web::events::interface!(
            $name,
            0,
            $crate::web::events::arguments::illegal_constructor
        )
    };
    ($name:literal, $length:expr, $construct:expr) => {
        $crate::runtime::Class::new($crate::heap::lit!($name), $length, $construct)
            .tagged()
            .enumerable()
    };
}
pub(crate) use interface;

pub(crate) fn is_node() -> bool {
    host_kind() == HostKind::Node
}

/// Chromium's message for a failed call of a member of `interface`.
pub(crate) fn failure(call: &Call, interface: &str, problem: &str) -> String {
    let name = call.callee.info.name.to_string();
    match name.strip_prefix("set ") {
        _ if name == interface => format!("Failed to construct '{interface}': {problem}"),
        Some(name) => format!("Failed to set the '{name}' property on '{interface}': {problem}"),
        None => format!("Failed to execute '{name}' on '{interface}': {problem}"),
    }
}

pub(crate) fn type_error(call: &Call, interface: &str, problem: &str) -> Throw {
    ErrorKind::TypeError.throw(&failure(call, interface, problem))
}

pub(crate) fn illegal_constructor(call: &Call) -> Result {
    Err(if is_node() {
        coded(ErrorKind::TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor")
    } else {
        type_error(call, &call.callee.info.name.to_string(), "Illegal constructor")
    })
}

/// Throws unless the call has an argument for each of `names`.
pub(crate) fn require(call: &Call, interface: &str, names: &[&str]) -> Result<()> {
    let (needed, given) = (names.len(), call.args.len());
    if given >= needed {
        return Ok(());
    }
    let plural = if needed == 1 { "" } else { "s" };
    Err(if is_node() {
        let message =
            format!("The \"{}\" argument{plural} must be specified", names.join("\" and \""));
        coded(ErrorKind::TypeError, "ERR_MISSING_ARGS", &message)
    } else {
        let problem = format!("{needed} argument{plural} required, but only {given} present.");
        type_error(call, interface, &problem)
    })
}

/// The error for the argument at `index`, called `name`, which is not an `expected`.
pub(crate) fn wrong_type(
    call: &Call,
    interface: &str,
    (index, name): (usize, &str),
    expected: &str,
) -> Throw {
    if is_node() {
        let kind = if expected == "Event" { "an instance of" } else { "of type" };
        invalid_arg_type(name, &format!("{kind} {expected}"), call.arg(index))
    } else {
        type_error(
            call,
            interface,
            &format!("parameter {} is not of type '{expected}'.", index + 1),
        )
    }
}

/// The first argument, which must be a function.
#[inline]
pub(crate) fn callback<'a>(call: &Call<'a>, interface: &str) -> Result<&'a Value> {
    if call.arg(0).is_function() { Ok(call.arg(0)) } else { Err(not_a_callback(call, interface)) }
}

#[cold]
fn not_a_callback(call: &Call, interface: &str) -> Throw {
    if is_node() {
        return wrong_type(call, interface, (0, "callback"), "function");
    }
    let missing = require(call, interface, &["callback"]).err();
    missing.unwrap_or_else(|| wrong_type(call, interface, (0, "callback"), "Function"))
}

/// A member of a dictionary of options, which may itself be left out.
pub(crate) fn option(options: &Value, name: &'static Literal) -> Result {
    if options.is_nullish() { Ok(Value::UNDEFINED) } else { options.get(name) }
}

/// Milliseconds as Web IDL's `[EnforceRange] unsigned long long`.
pub(crate) fn whole_millis(
    call: &Call,
    interface: &str,
    value: &Value,
) -> Result<std::time::Duration> {
    let millis = value.to_number()?.trunc();
    if !(0.0..2_f64.powi(53)).contains(&millis) {
        return Err(type_error(
            call,
            interface,
            "Value is outside the 'unsigned long long' value range.",
        ));
    }
    Ok(std::time::Duration::from_millis(millis as u64))
}
