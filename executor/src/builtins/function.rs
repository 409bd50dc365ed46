//! `Function.prototype`, and bound functions.

use std::ptr;

use super::support::show;
use crate::heap::{Gc, JsStr, List, Managed, Obj, Result, Throw, Value, lit, traced};
use crate::runtime::{
    Attributes, Call, Class, EMPTY_SHAPE, ErrorKind, Function, FunctionInfo, FunctionKind, Preset,
};
use crate::runtime::{accessor, constant, get_cached, method, recurse, symbol, throw};

pub(super) static FUNCTION: Class =
    Class::new(lit!("Function"), 1, refuse_source).callable_prototype().members(&[
        constant!("length", 0),
        constant!("name", ""),
        accessor!("arguments", refuse_access, refuse_access),
        accessor!("caller", refuse_access, refuse_access),
        method!("apply", 2, |call| apply_to(
            call.this,
            call.arg(0),
            Some(call.arg(1)).filter(|list| !list.is_nullish())
        )),
        method!("bind", 1, bind),
        method!("call", 1, |call| callee(call.this, "call")?.call(call.arg(0), call.args_from(1))),
        method!("toString", 0, to_string),
        method!(&symbol::HAS_INSTANCE, "[Symbol.hasInstance]", 1, has_instance),
    ]);

fn refuse_source(_: &Call) -> Result {
    throw!(
        Error,
        "jsloop does not support `new Function`: programs are compiled ahead of time, so write a function"
    )
}

fn refuse_access(call: &Call) -> Result {
    if call.this.as_function().is_some_and(|function| function.info.kind == FunctionKind::Plain) {
        return throw!(
            TypeError,
            "jsloop does not support a function's `caller` and `arguments`: pass what is needed"
        );
    }
    throw!(
        TypeError,
        "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments \
         objects for calls to them"
    )
}

/// `function`, which `Function.prototype.{method}` was called on.
#[inline]
fn callee<'a>(function: &'a Value, method: &str) -> Result<&'a Obj<Function>> {
    function.as_function().ok_or_else(|| not_callable(function, method))
}

#[cold]
fn not_callable(value: &Value, method: &str) -> Throw {
    let sort = match value.type_of() {
        _ if value.is_nullish() => value.describe(),
        sort if value.as_object().is_some() => format!("an {sort}"),
        sort => format!("a {sort}"),
    };
    let shown = show(value);
    ErrorKind::TypeError.throw(&format!(
        "Function.prototype.{method} was called on {shown}, which is {sort} and not a function"
    ))
}

/// Calls `function` with the elements of `list`.
pub(super) fn apply_to(function: &Value, this: &Value, list: Option<&Value>) -> Result {
    callee(function, "apply")?
        .call(this, &list.map(Value::to_list).transpose()?.unwrap_or_default())
}

/// The arguments given to `bind`, after `this`.
struct Leading(List);
traced!(Leading { 0 });
impl Managed for Leading {}

/// The captures are the target, `this`, and any [`Leading`] arguments.
static BOUND: FunctionInfo = FunctionInfo::native(lit!(""), 0, call_bound);
static BOUND_CONSTRUCTOR: FunctionInfo = FunctionInfo {
    kind: FunctionKind::Constructor,
    ..FunctionInfo::native(lit!(""), 0, call_bound)
};

fn call_bound(call: &Call) -> Result {
    let (target, this) = (call.capture(0), call.capture(1));
    let forward = |args: &[Value]| match call.new_target {
        none if none.is_undefined() => target.call(this, args),
        own if own.bits() == call.callee.value().bits() => target.construct(args),
        other => target.construct_for(args, other),
    };
    match (call.capture(2).as_gc::<Leading>().map(|leading| &*leading.0), call.args) {
        (None, args) | (Some(args), []) => forward(args),
        (Some(leading), rest) => {
            let mut all = List::with_capacity(leading.len() + rest.len());
            all.extend_from_slice(leading);
            all.extend_from_slice(rest);
            forward(&all)
        }
    }
}

fn bind(call: &Call) -> Result {
    let Some(target) = call.this.as_function().map(Obj::object) else {
        return throw!(TypeError, "Bind must be called on a function");
    };
    let leading = call.args_from(1);
    let (length, name) = match target.as_function().filter(|_| target.has_lazy_properties()) {
        Some(function) => (Some(function.info.length.into()), function.info.name.into()),
        None if target.has_own(lit!("length")) => (
            get_cached!(target, "length")?.as_number().map(f64::trunc),
            get_cached!(target, "name")?,
        ),
        None => (None, get_cached!(target, "name")?),
    };
    let length = length.map_or(0.0, |length: f64| (length - leading.len() as f64).max(0.0));
    let name = JsStr::from(lit!("bound ")).join(name.as_string().unwrap_or(&lit!("").into()))?;

    let info = if target.is_constructor() { &BOUND_CONSTRUCTOR } else { &BOUND };
    let leading =
        if leading.is_empty() { Value::UNDEFINED } else { Gc::new(Leading(leading.into())).into() };
    let captures = [call.this.clone(), call.arg(0).clone(), leading];
    let bound = Obj::allocate(EMPTY_SHAPE, target.prototype(), Function { info }, 2, captures);
    static PROPERTIES: Preset<2> = Preset::new([
        (lit!("length"), Attributes::CONFIGURABLE),
        (lit!("name"), Attributes::CONFIGURABLE),
    ]);
    PROPERTIES.define(bound.object(), [length.into(), name.into()]);
    Ok(bound.into())
}

fn has_instance(call: &Call) -> Result {
    let is_bound = |info| ptr::eq(info, &BOUND_CONSTRUCTOR) || ptr::eq(info, &BOUND);
    match call.this.as_function() {
        Some(bound) if is_bound(bound.info) => {
            recurse(|| call.arg(0).instance_of(&bound.captures()[0])).map(Value::from)
        }
        Some(_) => call.arg(0).inherits_from_class(call.this).map(Value::from),
        None => Ok(false.into()),
    }
}

fn to_string(call: &Call) -> Result {
    if !call.this.is_function() {
        return throw!(TypeError, "Function.prototype.toString requires that 'this' be a Function");
    }
    Ok(call.this.describe().into())
}
