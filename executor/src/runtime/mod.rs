//! The semantics of the language: strings, objects, functions, operators, and the realm that they live in.
//!
//! Most operations are methods of [`Value`](crate::heap::Value) and [`Object`](crate::heap::Object). This layer knows
//! no built-in by name: it reaches the few that the language itself needs through [`Intrinsic`].

mod array;
mod cache;
mod cache_entry;
mod call;
mod chains;
pub(crate) mod classes;
mod convert;
mod descriptor;
mod error;
mod for_in;
mod function;
mod function_info;
mod global;
mod iteration;
mod jobs;
mod key;
mod lazy;
mod lookup;
mod members;
pub(crate) mod microtasks;
mod number;
mod object;
pub(crate) mod observe;
pub(crate) mod operators;
mod preset;
mod property;
mod realm;
mod shape;
mod sorted_map;
mod sorting;
mod source;
mod stack;
mod string;
pub(crate) mod symbol;
mod table;
mod template;

pub use array::{Array, array_of};
pub use cache::Cache;
pub(crate) use cache::get_cached;
pub use call::Call;
pub use convert::{Boxed, Hint, Type};
pub use descriptor::Descriptor;
pub(crate) use error::throw;
pub use error::{ErrorData, ErrorKind};
pub use for_in::Keys;
pub use function::Function;
pub(crate) use function::native;
pub use function_info::{Code, FunctionInfo, FunctionKind, Quick, Step};
pub use global::{builtin_module, global_object, is_unsupported_global};
pub use iteration::{Iteration, iteration_result};
pub use jobs::{callback_job, closure_job};
pub use key::Key;
pub use lazy::{Class, Namespace, RealmSlot};
pub use members::{Member, MemberKind};
pub(crate) use members::{
    accessor, class, constant, getter, method, namespace, unsupported, value,
};
pub use number::{
    as_whole, is_whitespace, number_to_string, string_to_number, to_int32, with_digits,
};
pub use preset::Preset;
pub use property::{Accessor, Attributes, Binding, Property};
pub(crate) use realm::with_state;
pub use realm::{
    Intrinsic, Realm, RealmSetup, is_pristine, realm_local, realm_setup, tracks_origins,
};
pub(crate) use shape::EMPTY as EMPTY_SHAPE;
pub use shape::Field;
pub use sorted_map::{Ranked, SortedMap};
pub use sorting::Order;
pub use source::{Position, Site, Source};
pub use stack::{
    At, activate, activate_in_room, activate_job, at, call_stack, calls_are_plain, current_site,
    halt, has_room, is_halted, note_throw, rarely, recurse, set_halted, spare_depth,
    stack_is_empty, throw_site, with_large_stack,
};
pub use string::template;
pub use symbol::Symbol;
pub use table::{Cursor, Table};
pub use template::Template;
