//! What all the closures of one function share.

use super::{Call, Source};
use crate::heap::{Literal, Result, Value};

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
    Finally,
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
