//! Wakers, which are plain numbers.
//!
//! A waker owns nothing and points at nothing, so cloning and dropping it are free on any thread,
//! and it may outlive its task, its loop and its thread. Waking looks the number up: with no lock
//! or atomic if the task's loop is the current one, and through that loop's mailbox if not.
#![allow(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

use std::{
    ptr,
    task::{RawWaker, RawWakerVTable, Waker},
};

use super::mailbox;
use crate::event_loop::try_with_current;

const IS_WIDE: bool = usize::BITS >= 64;
const INDEX_BITS: u32 = if IS_WIDE { 28 } else { 20 };
const GENERATION_BITS: u32 = if IS_WIDE { 16 } else { 4 };
const LOCAL_BITS: u32 = INDEX_BITS + GENERATION_BITS;

/// How many tasks one loop can hold at once.
pub(super) const MAX_TASKS: usize = 1 << INDEX_BITS;
/// Loops are numbered from 1 to this, round and round.
pub(super) const LAST_LOOP: usize = usize::MAX >> LOCAL_BITS;

/// Names a task: its loop's number, the generation of its place in that loop's table, and the place.
///
/// Numbers come round again after long enough. The worst that a waker so old can then do is to
/// cause one needless poll, which every future must allow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TaskId(usize);

impl TaskId {
    #[inline]
    pub(super) fn first(loop_number: usize, index: usize) -> Self {
        Self(loop_number << LOCAL_BITS | index)
    }

    /// The next task to take the same place.
    #[inline]
    pub(super) fn successor(self) -> Self {
        let generation = ((1 << GENERATION_BITS) - 1) << INDEX_BITS;
        Self(self.0 & !generation | self.0.wrapping_add(MAX_TASKS) & generation)
    }

    #[inline]
    pub(super) fn loop_number(self) -> usize {
        self.0 >> LOCAL_BITS
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 % MAX_TASKS
    }

    /// How an observer knows the task's polls. It is far above every address and counted id.
    pub(super) fn work_id(self) -> u64 {
        !((self.0 % (1 << LOCAL_BITS)) as u64)
    }

    /// The task that `waker` wakes, if it is one of ours.
    #[inline]
    pub(super) fn of(waker: &Waker) -> Option<Self> {
        ptr::eq(waker.vtable(), &VTABLE).then(|| Self(waker.data().addr()))
    }

    #[inline]
    pub(super) fn waker(self) -> Waker {
        // SAFETY: `RawWakerVTable` asks three things of its functions.
        // - That they keep the data alive while a waker has it. The data is a number that is never
        //   dereferenced, so there is nothing to keep or to release.
        // - That a clone wakes the same task. It has the same number.
        // - That any thread may call them. They are safe functions, which reach only the calling
        //   thread's own loop and a static mutex.
        unsafe { Waker::new(ptr::without_provenance(self.0), &VTABLE) }
    }
}

static VTABLE: RawWakerVTable =
    RawWakerVTable::new(|data| RawWaker::new(data, &VTABLE), wake, wake, |_| ());

fn wake(data: *const ()) {
    let id = TaskId(data.addr());
    try_with_current(|core| match core {
        Some(core) if core.tasks.owns(id) => core.tasks.wake(id),
        _ => mailbox::post(id),
    })
}
