//! What several built-ins need: ways to declare them, and the usual readings of their arguments.

use std::ops::Range;

use crate::heap::{Native, Obj, Object, Result, Throw, Value};
use crate::runtime::{
    Boxed, Call, Class, ErrorKind, Member, calls_are_plain, getter, symbol, throw,
};

/// `Number.MAX_SAFE_INTEGER`.
pub(super) const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// `get [Symbol.species]() { return this }`.
pub(super) const SPECIES: Member =
    getter!(&symbol::SPECIES, "[Symbol.species]", |call| Ok(call.this.clone()));

/// The realm's one copy of a function that goes by several keys: `shared_function!("values", 0, code)`.
macro_rules! shared_function {
    ($name:literal, $length:expr, $code:expr) => {{
        use $crate::runtime::{Function, FunctionInfo, RealmSlot};
        static INFO: FunctionInfo = FunctionInfo::native($crate::heap::lit!($name), $length, $code);
        static SLOT: RealmSlot = RealmSlot::new();
        SLOT.get_or_init(|| Function::create(&INFO, []).into())
    }};
}

/// A global function of one argument. Unlike those of the hosts, it is not enumerable.
macro_rules! global_function {
    ($name:literal, $code:expr) => {
        $crate::runtime::value!($name, || $crate::runtime::native!($name, 1, $code, []))
    };
}
pub(super) use {global_function, shared_function};

/// The value as V8 names it where strings have no quotes.
pub(super) fn show(value: &Value) -> String {
    value.as_string().map_or_else(|| value.describe(), ToString::to_string)
}

/// The value as V8 names it when it complains of its type: `number 1`, `object null`, `undefined`.
pub(super) fn show_with_type(value: &Value) -> String {
    match value.as_object() {
        None if !value.is_undefined() && !value.is_symbol() => {
            format!("{} {}", value.type_of(), value.describe())
        }
        _ => value.type_of().to_string(),
    }
}

/// The argument at `index`, unless it is `undefined`.
#[inline]
pub(super) fn given<'a>(call: &Call<'a>, index: usize) -> Option<&'a Value> {
    Some(call.arg(index)).filter(|value| !value.is_undefined())
}

/// The argument at `index`, which must be a function.
#[inline]
pub(super) fn callback<'a>(call: &Call<'a>, index: usize) -> Result<&'a Value> {
    let value = call.arg(index);
    if value.is_function() {
        Ok(value)
    } else {
        throw!(TypeError, "{} is not a function", show_with_type(value))
    }
}

/// Whether nothing could tell if `function` were given only its first `count` arguments.
#[inline]
pub(super) fn sees_at_most(function: &Value, count: u8) -> bool {
    function.as_function().is_some_and(|function| function.info.arguments_seen <= count)
        && calls_are_plain()
}

/// The callback of `forEach` and its like, with its `this`.
pub(super) struct Visitor<'a> {
    callback: &'a Value,
    this: &'a Value,
    sees_only_item: bool,
}

impl<'a> Visitor<'a> {
    #[inline]
    pub(super) fn new(call: &Call<'a>) -> Result<Visitor<'a>> {
        let callback = callback(call, 0)?;
        Ok(Visitor { callback, this: call.arg(1), sees_only_item: sees_at_most(callback, 1) })
    }

    /// Calls back for the `item` under `key` in `collection`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn visit(&self, item: &Value, key: impl Into<Value>, collection: &Value) -> Result {
        match self.sees_only_item {
            true => self.callback.call_back(self.this, std::slice::from_ref(item)),
            false => self.callback.call(self.this, &[item.clone(), key.into(), collection.clone()]),
        }
    }
}

/// `value` as an object, for the built-in `method`, which takes nothing else.
pub(super) fn require_object<'a>(value: &'a Value, method: &str) -> Result<&'a Object> {
    value.as_object().map_or_else(|| throw!(TypeError, "{method} called on non-object"), Ok)
}

/// A position from 0 to `length`, counted from the end if `value` is negative.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn relative_index(value: &Value, length: usize) -> Result<usize> {
    fn converting(value: &Value, length: usize) -> Result<usize> {
        let index = value.to_integer()?;
        Ok(if index < 0.0 {
            (length as f64 + index) as usize
        } else {
            (index as usize).min(length)
        })
    }
    match value.as_index() {
        Some(index) => Ok(index.min(length)),
        None if value.is_undefined() => Ok(0),
        None => converting(value, length),
    }
}

/// The `start` and `end` arguments of `slice` and its like, the first being at `index`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn relative_range(call: &Call, index: usize, length: usize) -> Result<Range<usize>> {
    let start = relative_index(call.arg(index), length)?;
    let end = given(call, index + 1).map_or(Ok(length), |end| relative_index(end, length))?;
    Ok(start..end.max(start))
}

/// The position that `at(value)` reads, if there is one.
#[inline]
pub(super) fn position_at(value: &Value, length: usize) -> Result<Option<usize>> {
    let index = value.to_integer()?;
    let index = if index < 0.0 { index + length as f64 } else { index };
    Ok((0.0..length as f64).contains(&index).then_some(index as usize))
}

/// What `String`, `Number` and `Boolean` return: the primitive, in a wrapper under `new`.
#[inline]
pub(super) fn wrap_if_new(call: &Call, class: &'static Class, primitive: Value) -> Result {
    if call.new_target.is_undefined() {
        return Ok(primitive);
    }
    Ok(Boxed::create(call.new_prototype(class)?, &primitive).into())
}

/// The primitive that `this` is or wraps, for a method of `class` that accepts those for which `is_own` holds.
#[inline]
pub(super) fn this_primitive<'a>(
    call: &Call<'a>,
    class: &Class,
    is_own: fn(&Value) -> bool,
) -> Result<&'a Value> {
    let primitive = call.this.downcast::<Boxed>().map_or(call.this, |wrapper| &wrapper.0);
    let (class, method) = (class.name(), call.callee.info.name);
    if is_own(primitive) {
        return Ok(primitive);
    }
    throw!(TypeError, "{class}.prototype.{method} requires that 'this' be a {class}")
}

/// `this` as a `T`, for a method of `class`.
#[inline]
pub(super) fn receiver<'a, T: Native>(call: &Call<'a>, class: &Class) -> Result<&'a Obj<T>> {
    #[cold]
    fn refuse(call: &Call, class: &Class) -> Throw {
        let name = call.callee.info.name.to_string();
        let (prefix, name) = name.strip_prefix("get ").map_or(("", &*name), |name| ("get ", name));
        incompatible(&format!("{prefix}{}.prototype.{name}", class.name()), call.this)
    }
    call.this.downcast().ok_or_else(|| refuse(call, class))
}

/// The `TypeError` for calling `method` on the wrong sort of object.
#[cold]
pub(super) fn incompatible(method: &str, receiver: &Value) -> Throw {
    ErrorKind::TypeError
        .throw(&format!("Method {method} called on incompatible receiver {}", show(receiver)))
}
