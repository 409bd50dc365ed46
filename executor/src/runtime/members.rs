//! The entries of the static tables that built-ins are declared in.
//!
//! ```text
//! static MAP: Class = Class::new(lit!("Map"), 0, construct).tagged().members(&[
//!     method!("get", 1, get),
//!     getter!("size", size),
//!     method!(&symbol::ITERATOR, "entries", 0, entries),
//! ]);
//! pub(crate) static GLOBALS: &[Member] = &[class!(MAP)];
//! ```

use super::{
    Accessor, Attributes, Call, Class, Code, Function, FunctionInfo, Namespace, Property, Step,
};
use super::{native, throw};
use crate::heap::{Literal, Result, Value, lit};

/// One property of a built-in object.
pub struct Member {
    /// Its key.
    pub key: &'static Literal,
    /// What it is.
    pub kind: MemberKind,
}

/// What a [`Member`] is.
pub enum MemberKind {
    /// A function.
    Method(FunctionInfo),
    /// A getter, and perhaps a setter. That is kept apart because a process relocates every table as it starts.
    Accessor(FunctionInfo, Option<&'static FunctionInfo>),
    /// A writable property, made by this function.
    Value(fn() -> Value),
    /// A read-only property, made by this function.
    Constant(fn() -> Value),
    /// A class's constructor.
    Class(&'static Class),
    /// An object such as `Math`.
    Namespace(&'static Namespace),
    /// Something that real hosts have and jsloop does not, with advice. Reading it throws.
    Unsupported(&'static str),
}

/// `method!("name", length, code)`, or `method!(&KEY, "name", length, code)` under a symbol or another key.
macro_rules! method {
    ($name:literal, $length:expr, $code:expr) => {
        $crate::runtime::method!($crate::heap::lit!($name), $name, $length, $code)
    };
    ($key:expr, $name:literal, $length:expr, $code:expr) => {
        $crate::runtime::Member::method($key, $crate::heap::lit!($name), $length, $code)
    };
}

/// `getter!("name", code)`, or `getter!(&KEY, "name", code)` under a symbol.
macro_rules! getter {
    ($name:literal, $get:expr) => {
        $crate::runtime::getter!($crate::heap::lit!($name), $name, $get)
    };
    ($key:expr, $name:literal, $get:expr) => {
        $crate::runtime::Member::getter($key, $crate::heap::lit!(concat!("get ", $name)), $get)
    };
}

/// `accessor!("name", get, set)`.
macro_rules! accessor {
    ($name:literal, $get:expr, $set:expr) => {
        $crate::runtime::getter!($name, $get).with_setter(
            &const {
                $crate::runtime::FunctionInfo::native(
                    $crate::heap::lit!(concat!("set ", $name)),
                    1,
                    $set,
                )
            },
        )
    };
}

/// `value!("name", || value)`; the key may also be `&SYMBOL`.
macro_rules! value {
    ($name:literal, $make:expr) => {
        $crate::runtime::value!($crate::heap::lit!($name), $make)
    };
    ($key:expr, $make:expr) => {
        $crate::runtime::Member { key: $key, kind: $crate::runtime::MemberKind::Value($make) }
    };
}

/// `constant!("PI", PI)`, for anything that converts to a value.
macro_rules! constant {
    ($name:literal, $value:expr) => {
        $crate::runtime::Member {
            key: $crate::heap::lit!($name),
            kind: $crate::runtime::MemberKind::Constant(|| $value.into()),
        }
    };
}

/// `class!(MAP)` under the class's own name, or `class!("other", MAP)`.
macro_rules! class {
    ($name:literal, $class:path) => {
        $crate::runtime::Member {
            key: $crate::heap::lit!($name),
            kind: $crate::runtime::MemberKind::Class(&$class),
        }
    };
    ($class:path) => {
        $crate::runtime::Member {
            key: $class.name(),
            kind: $crate::runtime::MemberKind::Class(&$class),
        }
    };
}

/// `namespace!("Math", MATH)`.
macro_rules! namespace {
    ($name:literal, $namespace:path) => {
        $crate::runtime::Member {
            key: $crate::heap::lit!($name),
            kind: $crate::runtime::MemberKind::Namespace(&$namespace),
        }
    };
}

/// `unsupported!("Proxy", "use getters and setters")`.
macro_rules! unsupported {
    ($name:literal, $advice:expr) => {
        $crate::runtime::Member {
            key: $crate::heap::lit!($name),
            kind: $crate::runtime::MemberKind::Unsupported($advice),
        }
    };
}
pub(crate) use {accessor, class, constant, getter, method, namespace, unsupported, value};

impl Member {
    pub(crate) const fn method(
        key: &'static Literal,
        name: &'static Literal,
        length: u32,
        code: Code,
    ) -> Member {
        Member { key, kind: MemberKind::Method(FunctionInfo::native(name, length, code)) }
    }

    pub(crate) const fn getter(key: &'static Literal, name: &'static Literal, get: Code) -> Member {
        Member { key, kind: MemberKind::Accessor(FunctionInfo::native(name, 0, get), None) }
    }

    pub(crate) const fn with_setter(mut self, set: &'static FunctionInfo) -> Member {
        if let MemberKind::Accessor(_, setter) = &mut self.kind {
            *setter = Some(set);
        }
        self
    }

    /// The `next` method of a built-in iterator, from the function that gives its values.
    pub(crate) const fn next(step: Step) -> Member {
        fn next(call: &Call) -> Result {
            let value = call.callee.info.step.map_or(Ok(None), |step| step(call.this))?;
            let done = value.is_none();
            Ok(super::iteration_result(value.unwrap_or_default(), done))
        }
        method!("next", 0, next).with_step(step)
    }

    pub(crate) const fn known_as(mut self, quick: super::Quick) -> Member {
        if let MemberKind::Method(info) = &mut self.kind {
            info.quick = Some(quick);
        }
        self
    }

    pub(crate) const fn with_step(mut self, step: Step) -> Member {
        if let MemberKind::Method(info) = &mut self.kind {
            info.step = Some(step);
        }
        self
    }

    /// A new property for this member.
    pub(crate) fn to_property(&'static self, enumerable: bool) -> Property {
        let is_string = self.key.is_string();
        let usual = Attributes::HIDDEN.with(Attributes::ENUMERABLE, enumerable && is_string);
        let function = |info| Value::from(Function::create(info, []));
        match &self.kind {
            MemberKind::Method(info) => Property::data(function(info), usual),
            MemberKind::Accessor(get, set) => Property::from_accessor(
                Accessor { get: function(get), set: set.map(function).unwrap_or_default() },
                usual,
            ),
            MemberKind::Value(make) => Property::data(make(), usual),
            MemberKind::Constant(make) => {
                Property::data(make(), usual.with(Attributes::HIDDEN, false))
            }
            MemberKind::Class(class) => Property::data(class.constructor(), usual),
            MemberKind::Namespace(namespace) => Property::data(namespace.object(), usual),
            MemberKind::Unsupported(advice) => {
                let get = Function::create(&REFUSE, [self.key.into(), (*advice).into()]).into();
                let set = native!("", 1, replace_unsupported, [self.key.into()]);
                Property::from_accessor(Accessor { get, set }, Attributes::HIDDEN)
            }
        }
    }
}

/// The getter of every unsupported member.
pub(super) static REFUSE: FunctionInfo = FunctionInfo::native(lit!(""), 0, |call| {
    let (name, advice) = (call.capture(0).to_js_string()?, call.capture(1).to_js_string()?);
    throw!(
        Error,
        "jsloop does not support `{name}`{}{advice}",
        if advice.is_empty() { "" } else { ": " }
    )
});

/// A program may supply what we lack.
fn replace_unsupported(call: &Call) -> Result {
    call.this
        .to_object()?
        .create_property(call.capture(0).to_key()?, call.arg(0))
        .map(|()| Value::UNDEFINED)
}
