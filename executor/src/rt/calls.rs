//! Calls and `new`.

use crate::builtins::quickly;
use crate::heap::{Result, Throw, Value};
use crate::promise::call_then;
use crate::runtime::{
    Cache, Call, ErrorKind, FunctionInfo, Quick, activate_in_room, calls_are_plain, has_room,
};

#[inline(always)]
pub fn undefined() -> &'static Value {
    Value::undefined()
}

/// One argument, without counting it.
#[inline(always)]
pub fn one(argument: &Value) -> &[Value] {
    std::slice::from_ref(argument)
}

#[cold]
fn is_not(name: &str, what: &str) -> Throw {
    ErrorKind::TypeError.throw(&format!("{name} is not a {what}"))
}

/// `name` is how the source spells the callee. `AWAITED` says that the result goes straight to an `await`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn invoke<const AWAITED: bool>(
    callee: &Value,
    this: &Value,
    arguments: &[Value],
    name: &str,
) -> Result {
    let Some(callee) = callee.as_function() else { return Err(is_not(name, "function")) };
    make(&Call { is_awaited: AWAITED, ..Call::plain(callee, this, arguments) })
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn make(call: &Call) -> Result {
    make_known(call, call.callee.info, call.callee.info.code)
}

/// `info` and `code` are the callee's.
#[inline(always)]
fn make_known(
    call: &Call,
    info: &'static FunctionInfo,
    code: impl FnOnce(&Call) -> Result,
) -> Result {
    #[cold]
    #[inline(never)]
    fn slowly(call: Call) -> Result {
        call.enter(call.callee.info.code)
    }
    match info.is_leaf {
        true if calls_are_plain() => code(call),
        false if has_room() => activate_in_room(
            info,
            #[inline(always)]
            || code(call),
        ),
        _ => slowly(Call { ..*call }),
    }
}

/// For a place where the guess at the callee was wrong.
#[inline(never)]
fn invoke_other(callee: &Value, this: &Value, arguments: &[Value], name: &str) -> Result {
    invoke::<false>(callee, this, arguments, name)
}

/// For a callee that probably has `info`, and so runs `code`, which can then be inlined.
#[cfg(not(debug_assertions))]
#[inline(always)]
pub fn invoke_likely<const AWAITED: bool>(
    callee: &Value,
    this: &Value,
    arguments: &[Value],
    name: &str,
    (info, code): (&'static FunctionInfo, impl FnOnce(&Call) -> Result),
) -> Result {
    match callee.as_function().filter(|callee| std::ptr::eq(callee.info, info)) {
        Some(callee) => make_known(
            &Call { is_awaited: AWAITED, ..Call::plain(callee, this, arguments) },
            info,
            code,
        ),
        None => {
            std::hint::cold_path();
            invoke_other(callee, this, arguments, name).map_err(std::hint::black_box)
        }
    }
}

/// A debug build would gain nothing from a copy of the calling code for each function.
#[cfg(debug_assertions)]
pub fn invoke_likely<const AWAITED: bool>(
    callee: &Value,
    this: &Value,
    arguments: &[Value],
    name: &str,
    _: (&'static FunctionInfo, crate::runtime::Code),
) -> Result {
    invoke::<AWAITED>(callee, this, arguments, name)
}

/// For a callee that is probably the built-in `which`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn invoke_builtin(
    callee: &Value,
    this: &Value,
    arguments: &[Value],
    name: &str,
    which: Quick,
) -> Result {
    if callee.as_function().is_some_and(|callee| callee.info.quick == Some(which))
        && calls_are_plain()
        && let Some(result) = quickly(which, this, arguments)
    {
        return Ok(result);
    }
    std::hint::cold_path();
    invoke_other(callee, this, arguments, name).map_err(std::hint::black_box)
}

/// Calls what `get_then` gave, with the first `count` of the two handlers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn invoke_then(
    then: &Value,
    this: &Value,
    first: Value,
    second: Value,
    count: usize,
    name: &str,
) -> Result {
    if then.is_hole() {
        return call_then(this, first, second);
    }
    std::hint::cold_path();
    invoke_other(then, this, &[first, second][..count], name)
}

pub fn call_spread(callee: &Value, this: &Value, arguments: &Value, name: &str) -> Result {
    invoke::<false>(callee, this, &arguments.to_list()?, name)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn construct(
    cache: &Cache,
    class: &Value,
    arguments: &[Value],
    new_target: &Value,
    name: &str,
) -> Result {
    let Some(class) = class.as_constructor() else { return Err(is_not(name, "constructor")) };
    class.construct_with(cache, arguments, new_target, make)
}

pub fn construct_spread(
    cache: &Cache,
    class: &Value,
    arguments: &Value,
    new_target: &Value,
    name: &str,
) -> Result {
    construct(cache, class, &arguments.to_list()?, new_target, name)
}
