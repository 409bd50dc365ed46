//! Everything that compiled code calls. It is not a public interface: it changes with the compiler, whose version is pinned.
#![allow(missing_docs)]

mod calls;
mod functions;
mod items;
mod properties;
mod variables;

pub use calls::*;
pub use functions::*;
pub use items::*;
pub use properties::*;
pub use variables::*;

pub use crate::heap::{Env, Frame, Literal, Result, Signal, Throw, Value};
pub use crate::promise::{
    async_call, async_generator, begin_await, close_async, delegate, generator, get_then, settled,
};
pub use crate::runtime::classes::*;
pub use crate::runtime::operators::*;
pub use crate::runtime::{
    At::{Here, InLeaf},
    Cache, Call, ErrorKind, FunctionInfo, FunctionKind, Quick, RealmSlot, Source, Template, at,
    is_pristine, note_throw, template,
};
pub use crate::rust::glue;
pub use crate::script::{
    Format, Host, Link, Program, Unit, check_import, declare_global, dynamic_import,
    export_binding, export_from, import_meta, import_namespace, module_variable, publish_global,
    set_module_variable, type_of_module_variable,
};

pub const UNDEFINED: Value = Value::UNDEFINED;
pub const NULL: Value = Value::NULL;
pub const HOLE: Value = Value::HOLE;
