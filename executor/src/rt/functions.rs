//! Making functions, and what a function takes from its call.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::heap::{Channel, Frame, Literal, Obj, Object, Result, Value, lit};
use crate::promise::suspended_task;
use crate::runtime::{
    Accessor, Array, Attributes, Binding, Call, ErrorKind, Function, FunctionInfo, Intrinsic,
    Preset, Property, RealmSlot, global_object, spare_depth, symbol, throw,
};

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn closure<const N: usize>(info: &'static FunctionInfo, captures: [Value; N]) -> Value {
    Function::create(info, captures).into()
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
