//! Functions: a pointer to static code, and captured values that the collector can see.

use super::shape::{EMPTY, LAZY_FUNCTION};
use super::{Attributes, Cache, Call, FunctionInfo, FunctionKind, Intrinsic, Key};
use crate::heap::{Foreign, Gc, Kind, Managed, Native, Obj, Object, Result, Value, lit, traced};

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
        this.call_as_job(Value::undefined(), &[]).map(drop)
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
