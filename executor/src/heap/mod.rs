//! Values and memory: reference-counted cells from per-thread pages, and a collector for their cycles.
//!
//! Everything exported here is safe to use. The `unsafe` inside rests on three invariants:
//! 1. A handle ([`Value`], [`Gc`], [`Object`], [`Obj`]) owns one count of a live cell, and never leaves its thread.
//! 2. A cell's vtable, kind and layout agree, and only objects have a shape other than zero.
//! 3. No reference into mutable storage is alive while other code runs: such values are read by cloning.
#![allow(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

mod cell;
mod collect;
mod coroutine;
mod env;
mod guess;
mod instance;
mod job;
mod lent;
mod list;
mod literal;
mod local;
mod object;
mod pages;
mod release;
mod scoped_stack;
mod slot;
mod text;
mod text_builder;
mod trace;
mod value;

pub use cell::{Gc, Kind, Managed};
pub use collect::{Foreign, collect, collect_if_foreign, note_external};
pub use coroutine::{Channel, Frame, Signal};
pub use env::Env;
pub use guess::ShapeGuess;
pub use job::{Job, JobQueue};
pub use lent::Lent;
pub use list::List;
pub(crate) use literal::lit;
pub use literal::{Literal, Units};
pub use local::InlineLocal;
pub use object::{ExoticHooks, Native, Obj, Object, ShapeId};
pub use pages::USES_SYSTEM_HEAP;
pub use release::{resume_held_panic, stack_address, with_room_to_release};
pub use scoped_stack::ScopedStack;
pub use slot::{ObjectSlot, Slot};
pub use text::{JsStr, MAX_STRING_LENGTH};
pub use text_builder::{COPIED_PART, StringBuilder};
pub(crate) use trace::traced;
pub use trace::{Trace, Tracer};
pub use value::{Result, Throw, Value, prefetch, truncate};
