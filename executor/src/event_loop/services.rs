//! Scheduling for code that does not know its host.

use std::time::Duration;

use super::{HostKind, Priority, Queued, Source, Timer, current, unlabelled};
use crate::{
    heap::{Job, Result, Throw},
    runtime::{
        microtasks::{queue_microtask, queue_microtask_as},
        observe::{Cause, is_observed},
    },
};

pub(crate) fn host_kind() -> HostKind {
    current().host.kind()
}

/// Runs `job` as a timer task after `delay`, among the host's other timers.
pub(crate) fn set_timer(delay: Duration, job: Job, keeps_alive: bool) -> Timer {
    current().host.set_timer(None, delay, job, keeps_alive)
}

pub(crate) fn clear_timer(timer: &Timer) {
    current().host.clear_timer(timer);
}

pub(crate) fn queue_task(source: Source, job: Job) {
    current().host.queue_task(source, job);
}

pub(crate) fn queue_at(priority: Priority, job: Job) -> Queued {
    match priority {
        Priority::Microtask if is_observed() => {
            let (job, work) = unlabelled(job, Cause::QueueMicrotask);
            queue_microtask_as(job, |_| work);
        }
        Priority::Microtask => queue_microtask(job),
        Priority::Macrotask => queue_task(Source::Macrotask, job),
        Priority::Render => request_frame(job)?,
    }
    Ok(())
}

pub(crate) fn queue_tick(job: Job) -> Queued {
    current().host.queue_tick(job)
}

pub(crate) fn request_frame(job: Job) -> Queued {
    current().host.request_frame(job)
}

/// Calls a listener as platform code does. The browser reports a throw at once and holds a
/// checkpoint if the stack is empty; Node rethrows from a tick.
pub(crate) fn run_callback(callback: impl FnOnce() -> Result<()>) {
    let result = callback();
    current().host.callback_returned(result);
}

/// Hands an exception that nothing caught to the host.
pub(crate) fn report_exception(error: Throw) {
    current().report_exception(error);
}
