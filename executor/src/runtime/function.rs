//! Functions: a pointer to static code, and captured values that the collector can see.

use super::shape::{EMPTY, LAZY_FUNCTION};
use super::{
    Attributes, Cache, Class, ErrorKind, Intrinsic, Key, Source, activate, activate_job,
    calls_are_plain, get_cached,
};
use crate::heap::{
    Foreign, Gc, Kind, Literal, Managed, Native, Obj, Object, Result, Throw, Value, lit, traced,
};

/// The body of any function, compiled or built in.
pub type Code = fn(&Call) -> Result;

/// What a built-in `next` method does, without the result object: `None` when `this` is exhausted.
pub type Step = fn(this: &Value) -> Result<Option<Value>>;

/// How a function was written, which decides how it may be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    /// An arrow, a method or a built-in: it can only be called.
    Method,
    /// `function`.
    Plain,
    /// `async`, in any form.
    Async,
    /// `function*`.
    Generator,
    /// `async function*`.
    AsyncGenerator,
    /// A class that extends nothing.
    BaseClass,
    /// A class with `extends`.
    DerivedClass,
    /// A built-in that `new` may call, and that makes its own object.
    Constructor,
}

/// The built-in methods whose commonest case compiled code does in line, each named after its key.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Quick {
    Push,
    Pop,
    Shift,
    CharCodeAt,
    Abs,
    Ceil,
    Floor,
    Round,
    Trunc,
    Imul,
    Max,
    Min,
    Get,
    Catch,
    Resolve,
}

/// What all the closures of one function share.
pub struct FunctionInfo {
    /// Its `name`.
    pub name: &'static Literal,
    /// Its `length`.
    pub length: u32,
    /// How it was written.
    pub kind: FunctionKind,
    /// Its body.
    pub code: Code,
    /// Its file; `None` for a built-in.
    pub source: Option<&'static Source>,
    /// The bytes of the file's text that it spans.
    pub span: (u32, u32),

    /// Whether compiled code may call it without putting it on the stack. A built-in is in no stack trace, and any code that
    /// it calls checks the stack again. A compiled leaf does as [`At::InLeaf`](super::At::InLeaf) says.
    pub is_leaf: bool,
    /// Which built-in it is, if compiled code can do its commonest case in line.
    pub quick: Option<Quick>,
    /// How many of its arguments it can see: [`u8::MAX`] for all.
    pub arguments_seen: u8,
    /// For the `next` of a built-in iterator: lets `for…of` do without result objects.
    pub step: Option<Step>,
}

impl FunctionInfo {
    /// A built-in that can only be called.
    pub const fn native(name: &'static Literal, length: u32, code: Code) -> FunctionInfo {
        FunctionInfo {
            name,
            length,
            kind: FunctionKind::Method,
            code,
            source: None,
            span: (0, 0),

            is_leaf: true,
            quick: None,
            arguments_seen: u8::MAX,
            step: None,
        }
    }

    /// A compiled function.
    pub const fn compiled(
        self,
        kind: FunctionKind,
        source: &'static Source,
        span: (u32, u32),

        arguments_seen: u8,
        is_leaf: bool,
    ) -> FunctionInfo {
        FunctionInfo { kind, source: Some(source), span, arguments_seen, is_leaf, ..self }
    }

    /// The function's JavaScript; `None` for a built-in.
    pub fn text(&self) -> Option<&'static str> {
        self.source?.text.get(self.span.0 as usize..self.span.1 as usize)
    }
}

/// A new built-in function: `native!("name", length, code, [captures])`. `code` reads them with [`Call::capture`].
macro_rules! native {
    ($name:literal, $length:expr, $code:expr, $captures:expr) => {{
        static INFO: $crate::runtime::FunctionInfo =
            $crate::runtime::FunctionInfo::native($crate::heap::lit!($name), $length, $code);
        $crate::heap::Value::from($crate::runtime::Function::create(&INFO, $captures))
    }};
}
pub(crate) use native;

/// The inside of a function object.
#[derive(Clone, Copy)]
pub struct Function {
    /// What it runs.
    pub info: &'static FunctionInfo,
}
traced!(Function {});

impl Native for Function {
    const KIND: Kind = Kind::Function;

    fn run(this: Obj<Function>, _: Result) -> Result<()> {
        this.call_as_job(&[]).map(drop)
    }
}

type RustCode = dyn Fn(&Call) -> Result;

struct RustClosure(Foreign<Box<RustCode>>);
traced!(RustClosure {});
impl Managed for RustClosure {}

impl Function {
    /// A closure of `info` over `captures`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn create<const N: usize>(
        info: &'static FunctionInfo,
        captures: [Value; N],
    ) -> Obj<Function> {
        let prototype = match info.kind {
            FunctionKind::Async => Intrinsic::AsyncFunctionPrototype,
            FunctionKind::Generator => Intrinsic::GeneratorFunctionPrototype,
            FunctionKind::AsyncGenerator => Intrinsic::AsyncGeneratorFunctionPrototype,
            _ => Intrinsic::FunctionPrototype,
        };
        Obj::allocate(LAZY_FUNCTION, Some(prototype.get()), Function { info }, 0, captures)
    }

    /// A function that runs a Rust closure. The collector cannot see into it, so built-ins use [`native!`] instead.
    pub fn from_closure(closure: impl Fn(&Call) -> Result + 'static) -> Value {
        let closure = Gc::new(RustClosure(Foreign::new(Box::new(closure))));
        native!("", 0, |call| (call.captured::<RustClosure>(0).0)(call), [closure.into()])
    }
}

pub(super) fn is_lazy_key(key: &Key) -> bool {
    key.is(lit!("prototype")) || key.is(lit!("name")) || key.is(lit!("length"))
}

pub(super) fn materialize(object: &Object) {
    object.set_shape(EMPTY);
    let Some(info) = object.downcast::<Function>().map(|function| function.info) else { return };
    object.define(lit!("length"), info.length, Attributes::CONFIGURABLE);
    object.define(lit!("name"), info.name, Attributes::CONFIGURABLE);
    let prototype = match info.kind {
        FunctionKind::Plain => Object::plain(),
        FunctionKind::Generator => {
            Object::with_prototype(Some(Intrinsic::GeneratorPrototype.get()))
        }
        FunctionKind::AsyncGenerator => {
            Object::with_prototype(Some(Intrinsic::AsyncGeneratorPrototype.get()))
        }
        _ => return,
    };
    if info.kind == FunctionKind::Plain {
        prototype.define(lit!("constructor"), object.value(), Attributes::HIDDEN);
    }
    object.define(lit!("prototype"), prototype, Attributes::WRITABLE);
}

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
    pub fn call_as_job(&self, args: &[Value]) -> Result {
        if !calls_are_plain() {
            std::hint::cold_path();
            return self.call(Value::undefined(), args);
        }
        let info = self.info;
        activate_job(
            info,
            #[inline(always)]
            || (info.code)(&Call::plain(self, Value::undefined(), args)),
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

impl Value {
    /// The function, if this is one.
    #[inline(always)]
    pub(crate) fn as_function(&self) -> Option<&Obj<Function>> {
        self.downcast()
    }

    /// Whether this can be called.
    #[inline(always)]
    pub fn is_function(&self) -> bool {
        self.as_function().is_some()
    }

    /// Throws unless this can be called.
    #[inline]
    pub(crate) fn require_function(&self) -> Result<()> {
        if self.is_function() { Ok(()) } else { Err(self.is_not("a function")) }
    }

    /// The function, if this is one that `new` accepts.
    #[inline(always)]
    pub(crate) fn as_constructor(&self) -> Option<&Obj<Function>> {
        use FunctionKind::{BaseClass, Constructor, DerivedClass, Plain};
        self.as_function().filter(|function| {
            matches!(function.info.kind, Plain | BaseClass | DerivedClass | Constructor)
        })
    }

    /// Whether `new` accepts this.
    pub(crate) fn is_constructor(&self) -> bool {
        self.as_constructor().is_some()
    }

    /// `self.call(this, ...args)`.
    #[inline]
    pub(crate) fn call(&self, this: &Value, args: &[Value]) -> Result {
        self.as_function().ok_or_else(|| self.is_not("a function"))?.call(this, args)
    }

    /// As [`Value::call`], for a built-in's callback: see [`Obj::call_back`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn call_back(&self, this: &Value, args: &[Value]) -> Result {
        self.as_function().ok_or_else(|| self.is_not("a function"))?.call_back(this, args)
    }

    /// `self(...args)`.
    #[inline]
    pub(crate) fn call_with(&self, args: &[Value]) -> Result {
        self.call(Value::undefined(), args)
    }

    /// `new self(...args)`.
    #[inline]
    pub(crate) fn construct(&self, args: &[Value]) -> Result {
        self.construct_for(args, self)
    }

    /// `Reflect.construct(self, args, new_target)`.
    pub(crate) fn construct_for(&self, args: &[Value], new_target: &Value) -> Result {
        static PROTOTYPE: Cache = Cache::new();
        let constructor = self.as_constructor().ok_or_else(|| self.is_not("a constructor"))?;
        constructor
            .construct_with(&PROTOTYPE, args, new_target, |call| call.enter(constructor.info.code))
    }

    /// A function's `name`, without running any code; empty for anything else.
    pub(crate) fn function_name(&self) -> String {
        match self.as_function() {
            Some(function) if self.shape() == LAZY_FUNCTION => function.info.name.to_string(),
            Some(function) => function.object().data_string(lit!("name")).unwrap_or_default(),
            None => String::new(),
        }
    }
}
