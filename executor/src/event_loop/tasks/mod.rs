//! Rust futures on the loop.
//!
//! A task is one allocation ([`cell`]), listed in its loop's [`Tasks`]. A waker is only the task's
//! number ([`waker`]). Waking queues one job at the task's priority, and that job polls it.

mod backlog;
mod cell;
mod group;
mod home;
mod join;
mod mailbox;
mod sleepers;
mod table;
mod waiting;
mod waker;

pub use self::join::JoinHandle;
pub(crate) use self::{
    cell::with_borrowed_task,
    group::Nap,
    home::Home,
    join::{Start, spawn},
    table::{Label, Tasks, wake_in_place},
    waiting::{Awaited, Patience},
};
