//! The microtask queue. When it is drained is the host's business; its order is nobody's choice.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::observe::{self, Cause, Event, Queue, Work};
use super::realm::State;
use super::{halt, realm_local, with_state};
use crate::heap::{Job, Kind, Result, Throw};

/// The ids under which an observer knows the waiting microtasks.
#[derive(Default)]
struct ObservedIds(RefCell<VecDeque<u64>>);

/// Adds a job that runs a callback, as `queueMicrotask` does.
#[inline]
pub fn queue_microtask(job: Job) {
    queue_microtask_as(job, |job| Work::new(Cause::QueueMicrotask).calling(&job.target()));
}

/// Adds a job. `describe` runs only for an observer.
#[inline(always)]
pub fn queue_microtask_as(job: Job, describe: impl FnOnce(&Job) -> Work) {
    #[cold]
    #[inline(never)]
    fn queue_observed(job: Job, describe: impl FnOnce(&Job) -> Work) {
        announce(describe(&job));
        with_state(|state| state.microtasks.push(job));
    }
    with_state(
        #[inline(always)]
        |state| {
            if state.observed.get() {
                queue_observed(job, describe)
            } else {
                state.microtasks.push(job)
            }
        },
    );
}

#[cold]
fn announce(work: Work) {
    realm_local::<ObservedIds>().0.borrow_mut().push_back(work.id);
    observe::emit(|| Event::Queued { work, queue: Queue::Microtask });
}

/// Whether any microtask waits.
#[inline]
pub fn has_microtasks() -> bool {
    with_state(|state| !state.microtasks.is_empty())
}

/// Runs microtasks until none is left, new ones included. `Err` is one's uncaught exception, or the end of the run;
/// after an exception, call again for the rest.
#[inline]
pub fn run_microtasks() -> Result<()> {
    if has_microtasks() { drain() } else { Ok(()) }
}

fn drain() -> Result<()> {
    with_state(|state| {
        let could_skip = state.may_skip_queue.replace(!state.observed.get());
        let mut outcome = Ok(true);
        while let Ok(true) = outcome {
            outcome = run_next(state);
        }
        state.may_skip_queue.set(could_skip);
        outcome.map(drop)
    })
}

/// Runs the oldest microtask alone. Returns whether there was one.
pub fn run_one_microtask() -> Result<bool> {
    with_state(run_next)
}

#[inline(always)]
fn run_next(state: &State) -> Result<bool> {
    if state.microtasks.is_empty() {
        return Ok(false);
    }
    if state.fuel.get() == 0 || state.halted.get() {
        return Err(if state.halted.get() { Throw::HALT } else { halt() });
    }
    let Some(job) = state.microtasks.pop() else { return Ok(false) };
    state.fuel.set(state.fuel.get() - 1);
    let ran = match state.observed.get() {
        true => run_observed(job),
        false if job.target_kind() == Kind::Promise => job.run(),
        false => run_other(job),
    };
    ran.map(|()| true)
}

/// Out of line, so that the indirect call for promises, which are most jobs, always goes to one place.
#[inline(never)]
fn run_other(job: Job) -> Result<()> {
    job.run()
}

#[cold]
fn run_observed(job: Job) -> Result<()> {
    let id = realm_local::<ObservedIds>().0.borrow_mut().pop_front().unwrap_or_default();
    observe::running(id, || job.run())
}

/// For a microtask that is about to queue its own continuation and end: whether it may just carry on, because that
/// job would be the very next to run. If so, the job is counted as run.
#[inline(always)]
pub fn may_continue_in_place() -> bool {
    with_state(|state| {
        if !state.microtasks.is_empty() || !state.may_skip_queue.get() {
            return false;
        }
        state.fuel.get().checked_sub(1).map(|left| state.fuel.set(left)).is_some()
    })
}

/// How many more microtasks may run. With none left, the next one stays queued and the run halts.
#[inline]
pub fn fuel() -> u64 {
    with_state(|state| state.fuel.get())
}

/// Sets [`fuel`], which starts without limit.
#[inline]
pub fn set_fuel(fuel: u64) {
    with_state(|state| state.fuel.set(fuel));
}

/// Whether somebody may be stepping through microtasks or watching them, and so would miss one that does nothing.
#[inline]
pub fn jobs_are_counted() -> bool {
    with_state(|state| !state.may_skip_queue.get())
}
