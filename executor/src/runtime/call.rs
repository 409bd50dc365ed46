//! A call, as the callee sees it, and the ways to make one.

use super::shape::EMPTY;
use super::{
    Cache, Class, ErrorKind, Function, FunctionKind, Intrinsic, activate, activate_job,
    calls_are_plain, get_cached,
};
use crate::heap::{Gc, Managed, Native, Obj, Object, Result, Throw, Value, lit};

/// One call of a function.
pub struct Call<'a> {
    /// The function.
    pub callee: &'a Obj<Function>,
    /// The receiver, as it was passed.
    pub this: &'a Value,
    /// The arguments.
    pub args: &'a [Value],
    /// `new.target`: `undefined` in a plain call.
    pub new_target: &'a Value,
    /// Whether the caller will do nothing with the result but `await` it.
    pub is_awaited: bool,
}

impl<'a> Call<'a> {
    /// A call without `new`.
    #[inline(always)]
    pub(crate) fn plain(callee: &'a Obj<Function>, this: &'a Value, args: &'a [Value]) -> Call<'a> {
        Call { callee, this, args, new_target: Value::undefined(), is_awaited: false }
    }

    /// Makes the call. `code` is the callee's.
    #[inline(always)]
    pub(crate) fn enter(&self, code: impl FnOnce(&Call) -> Result) -> Result {
        activate(
            self.callee.info,
            self.args,
            #[inline(always)]
            || code(self),
        )
    }

    /// The argument at `index`, or `undefined`.
    #[inline(always)]
    pub fn arg(&self, index: usize) -> &'a Value {
        self.args.get(index).unwrap_or(Value::undefined())
    }

    /// The arguments from `index` on.
    #[inline]
    pub fn args_from(&self, index: usize) -> &'a [Value] {
        self.args.get(index..).unwrap_or_default()
    }

    /// The captured value at `index`.
    #[inline(always)]
    pub fn capture(&self, index: usize) -> &'a Value {
        &self.callee.captures()[index]
    }

    /// The capture at `index`, which the function's maker knows to be a `Gc<T>`.
    #[inline]
    pub(crate) fn captured<T: Managed>(&self, index: usize) -> &'a Gc<T> {
        self.capture(index).as_gc().expect("a built-in knows its own captures")
    }

    /// The capture at `index`, which the function's maker knows to be an `Obj<T>`.
    #[inline]
    pub(crate) fn captured_object<T: Native>(&self, index: usize) -> &'a Obj<T> {
        self.capture(index).downcast().expect("a built-in knows its own captures")
    }

    /// `this` as an object of type `T`, or a `TypeError`.
    #[inline]
    pub(crate) fn receiver<T: Native>(&self) -> Result<&'a Obj<T>> {
        self.this.downcast().ok_or_else(|| self.wrong_receiver())
    }

    #[cold]
    pub(crate) fn wrong_receiver(&self) -> Throw {
        let (method, receiver) = (self.callee.info.name, self.this.describe());
        ErrorKind::TypeError
            .throw(&format!("Method {method} called on incompatible receiver {receiver}"))
    }

    /// The prototype for an object that a built-in constructor makes: the subclass's, if there is one. Throws without `new`.
    pub(crate) fn new_prototype(&self, class: &'static Class) -> Result<Object> {
        if self.new_target.is_undefined() {
            return Err(ErrorKind::TypeError
                .throw(&format!("Constructor {} requires 'new'", self.callee.info.name)));
        }
        self.prototype_or(class)
    }

    /// As [`Call::new_prototype`], for a constructor that also works without `new`.
    pub(crate) fn prototype_or(&self, class: &'static Class) -> Result<Object> {
        if self.new_target.is_undefined() || self.new_target.bits() == self.callee.value().bits() {
            return Ok(class.prototype());
        }
        Ok(get_cached!(self.new_target, "prototype")?
            .into_object()
            .unwrap_or_else(|_| class.prototype()))
    }
}

impl Obj<Function> {
    /// Calls the function.
    #[inline(never)]
    pub fn call(&self, this: &Value, args: &[Value]) -> Result {
        self.call_from_here(this, args)
    }

    /// As [`Obj::call`], for a hot caller, which gets an indirect call of its own for the processor to predict.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call_from_here(&self, this: &Value, args: &[Value]) -> Result {
        Call::plain(self, this, args).enter(self.info.code)
    }

    /// As [`Obj::call_from_here`], for the body of a built-in, which may leave a compiled leaf off the stack. A leaf can only
    /// get back to that body by a call that checks the stack, which is not so of a getter's caller.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn call_back(&self, this: &Value, args: &[Value]) -> Result {
        if self.info.is_leaf && self.info.source.is_some() && calls_are_plain() {
            return (self.info.code)(&Call::plain(self, this, args));
        }
        self.call_from_here(this, args)
    }

    /// As [`Obj::call_from_here`], for a callback that the loop itself calls.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call_as_job(&self, this: &Value, args: &[Value]) -> Result {
        if !calls_are_plain() {
            std::hint::cold_path();
            return self.call(this, args);
        }
        let info = self.info;
        activate_job(
            info,
            #[inline(always)]
            || (info.code)(&Call::plain(self, this, args)),
        )
    }

    /// `Reflect.construct` of a constructor. `make` makes the call, and `cache` serves `new_target.prototype`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn construct_with(
        &self,
        cache: &Cache,
        args: &[Value],
        new_target: &Value,
        make: impl FnOnce(&Call) -> Result,
    ) -> Result {
        let this = match self.info.kind {
            FunctionKind::Plain | FunctionKind::BaseClass => new_instance(cache, new_target)?,
            _ => Value::UNDEFINED,
        };
        let returned = make(&Call { new_target, ..Call::plain(self, &this, args) })?;
        Ok(if returned.as_object().is_some() { returned } else { this })
    }
}

/// The object that a constructor starts with.
#[cfg_attr(not(debug_assertions), inline(always))]
fn new_instance(cache: &Cache, new_target: &Value) -> Result {
    let prototype = cache.get(new_target, lit!("prototype"))?.into_object();
    let prototype = prototype.unwrap_or_else(|_| Intrinsic::ObjectPrototype.get());
    let slots = prototype.slots_for_heirs().max(2);
    Ok(Obj::allocate(EMPTY, Some(prototype), (), slots, []).into())
}
