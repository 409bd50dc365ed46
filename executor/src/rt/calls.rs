//! Making and calling functions, and what a function takes from its call.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::builtins::quickly;
use crate::heap::{Channel, Frame, Literal, Obj, Object, Result, Throw, Value, lit};
use crate::promise::{call_then, suspended_task};
use crate::runtime::{
    Accessor, Array, Attributes, Binding, Cache, Call, ErrorKind, Function, FunctionInfo,
    Intrinsic, Preset, Property, Quick, RealmSlot, activate, calls_are_plain, global_object,
    spare_depth, symbol, throw,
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

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn closure<const N: usize>(info: &'static FunctionInfo, captures: [Value; N]) -> Value {
    Function::create(info, captures).into()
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
    fn observed(call: Call) -> Result {
        call.enter(call.callee.info.code)
    }
    match info.is_leaf {
        true if calls_are_plain() => code(call),
        true => observed(Call { ..*call }),
        false => activate(
            info,
            call.args,
            #[inline(always)]
            || code(call),
        ),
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

/// The way into a function's second body, on bare numbers. It closes for good once that body has given up, so that the
/// ordinary body's own calls do not each try it again.
#[derive(Default)]
pub struct Shortcut(AtomicBool);

impl Shortcut {
    pub const fn new() -> Shortcut {
        Shortcut(AtomicBool::new(false))
    }

    /// `body` takes how deep it may recurse, and the arguments. `own_name` is what it would call as itself.
    #[inline]
    pub fn attempt<const N: usize>(
        &self,
        call: &Call,
        own_name: &Value,
        body: fn(u32, [f64; N]) -> Option<f64>,
    ) -> Option<Value> {
        if own_name.bits() != call.callee.value().bits() {
            return None;
        }
        let depth =
            Some(spare_depth()).filter(|&depth| depth > 0 && !self.0.load(Ordering::Relaxed))?;
        let mut numbers = [0.0; N];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = call.arg(index).as_number()?;
        }
        let result = body(depth + 1, numbers);
        if result.is_none() {
            self.0.store(true, Ordering::Relaxed);
        }
        result.map(Value::from)
    }
}

/// Runs a piece of a long function.
#[inline(never)]
pub fn chunk(piece: &mut dyn FnMut() -> Result<()>) -> Result<()> {
    piece()
}

/// Starts a module: its body declares the module's names, and suspends.
pub fn module_call<const N: usize>(
    call: &Call,
    this: Value,
    slots: [Value; N],
    body: impl AsyncFnOnce(&Frame<N>) -> Result + 'static,
) -> Result {
    let task = suspended_task(call, this, slots, body);
    task.resume_task(Ok(Value::UNDEFINED)).map(|()| task.into())
}

/// What the running function has captured.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn captures<const N: usize>(callee: &Obj<Function>) -> &[Value; N] {
    callee.captures().first_chunk().expect("a function knows its own captures")
}

/// The function that a coroutine runs.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn callee_of(frame: &Channel) -> &Obj<Function> {
    frame.callee().as_function().expect("a running coroutine has a function")
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sloppy_this(call: &Call) -> Value {
    #[inline(never)]
    fn for_primitive(this: &Value) -> Value {
        if this.is_nullish() {
            global_object()
        } else {
            this.to_object().unwrap_or_else(|_| global_object())
        }
        .into()
    }
    if call.this.as_object().is_some() { call.this.clone() } else { for_primitive(call.this) }
}

pub fn rest(call: &Call, from: usize) -> Value {
    Array::create(call.args_from(from)).into()
}

pub fn arguments(call: &Call, is_strict: bool) -> Value {
    static SLOPPY: Preset<2> = Preset::for_arrays([
        (lit!("callee"), Attributes::HIDDEN),
        (&symbol::ITERATOR, Attributes::HIDDEN),
    ]);
    static REFUSE: RealmSlot = RealmSlot::new();
    let (arguments, values) =
        (Object::from(Array::arguments(call.args)), Intrinsic::ArrayValues.get());
    if !is_strict {
        SLOPPY.define(&arguments, [call.callee.value().clone(), values.into()]);
        return arguments.into();
    }
    let refuse = Value::from(REFUSE.get_or_init(|| Function::create(&REFUSE_CALLEE, []).into()));
    let callee =
        Property::from_accessor(Accessor { get: refuse.clone(), set: refuse }, Attributes::NONE);
    arguments.put_property(&lit!("callee").into(), callee);
    arguments.define(&symbol::ITERATOR, values, Attributes::HIDDEN);
    arguments.into()
}

static REFUSE_CALLEE: FunctionInfo = FunctionInfo::native(lit!(""), 0, |_| {
    let which = "'caller', 'callee', and 'arguments' properties";
    throw!(
        TypeError,
        "{which} may not be accessed on strict mode functions or the arguments objects for calls to them"
    )
});

/// In sloppy code, `arguments[position]` and the parameter there are one variable.
pub fn tie_argument(arguments: &Value, position: usize, env: &Value, index: usize) {
    if let Some(arguments) =
        arguments.downcast::<Array>().filter(|arguments| position < arguments.len())
    {
        arguments.object().put_property(
            &position.into(),
            Property::from_binding(Binding { env: env.clone(), index }, Attributes::ALL),
        );
    }
}

#[cold]
pub fn throw_error(kind: ErrorKind, message: &str) -> Result {
    Err(kind.throw(message))
}

pub fn regexp(pattern: &'static Literal, flags: &'static Literal) -> Result {
    Intrinsic::RegExpConstructor.get().construct(&[pattern.into(), flags.into()])
}
