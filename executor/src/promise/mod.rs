//! Promises, async functions and generators, tick for tick with ECMAScript 27.
//!
//! There is one state machine, in `state`. Anything that waits for a promise is a *reaction*: a cell that is queued as
//! a microtask, with the outcome as its input, when the promise settles.

mod async_generator;
mod async_iteration;
mod combinators;
mod constructor;
mod context;
mod finally;
mod generator;
mod intrinsics;
mod origin;
mod rejections;
mod resolvers;
mod state;
mod task;

pub use async_generator::async_generator;
pub use async_iteration::{AsyncIteration, close_async, delegate};
pub use constructor::{
    Capability, PROMISE, call_then, catch_quickly, get_then, promise_resolve, resolve_quickly,
};
pub use context::{continuation_context, in_current_context, with_continuation_context};
pub use finally::finally_quickly;
pub use generator::generator;
pub use intrinsics::{ASYNC_ITERATOR_PROTOTYPE, intrinsic};
pub use rejections::{has_rejections, take_late_handled, take_unhandled};
pub use state::Promise;
pub use task::{async_call, begin_await, settled, suspended_task};
