//! What follows each callback: ticks, then microtasks, then reports of rejections, until all are done.

use std::cell::Cell;

use super::{
    emit_warning, node,
    policy::{Node, Phase},
    process,
};
use crate::{
    console::errors::validate_function,
    event_loop::{
        announced, drain_microtasks, labelled, record_rejection, spend_job, step_microtask,
    },
    heap::{Job, JobQueue, Result, Throw, Value, lit},
    promise::{has_rejections, take_late_handled, take_unhandled},
    runtime::{
        Call, ErrorKind, callback_job, is_halted,
        microtasks::has_microtasks,
        observe::{self, Cause, Event, Queue, Work},
    },
};

#[derive(Default)]
pub(super) struct Drain {
    ticks: JobQueue,
    /// The microtask queue is being emptied, so ticks wait for that. A module's body starts there.
    pub(super) is_in_microtasks: Cell<bool>,
    /// A callback threw, and the next one of its batch runs before any drain.
    pub(super) is_put_off: Cell<bool>,
}

impl Drain {
    #[inline]
    pub(super) fn has_work(&self) -> bool {
        !self.ticks.is_empty() || has_microtasks() || has_rejections()
    }
}

impl Node {
    #[inline]
    pub(super) fn push_tick(&self, job: Job) {
        if !self.lifecycle.is_exiting.get() {
            self.drain.ticks.push(announced(job, Queue::NextTick, Cause::NextTick));
        }
    }

    #[inline]
    pub(super) fn run_drain(&self) {
        let drain = &self.drain;
        while drain.has_work() && !drain.is_put_off.get() && !is_halted() {
            if !drain.is_in_microtasks.get() && self.run_tick() {
                continue;
            }
            drain.is_in_microtasks.set(true);
            drain_microtasks();
            drain.is_in_microtasks.set(false);
            if drain.ticks.is_empty() && has_rejections() {
                self.report_rejections();
            }
        }
        drain.is_in_microtasks.set(false);
    }

    pub(super) fn step_drain(&self) -> bool {
        let drain = &self.drain;
        if drain.is_put_off.get() {
            return false;
        }
        drain.is_in_microtasks.set(drain.ticks.is_empty() || drain.is_in_microtasks.get());
        let ran = drain.is_in_microtasks.get() && step_microtask();
        drain.is_in_microtasks.set(ran && has_microtasks());
        ran || self.run_tick()
    }

    /// Returns whether there was one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_tick(&self) -> bool {
        let Some(tick) = self.drain.ticks.pop() else { return false };
        spend_job();
        if let Err(error) = tick.run() {
            self.tick_threw(error);
        }
        true
    }

    #[cold]
    fn tick_threw(&self, error: Throw) {
        self.handle_exception(error);
        // The throw unwinds to the phase, which starts over with its next callback.
        let is_timers = matches!(self.phase.get(), Phase::OpeningTimers | Phase::Timers);
        let has_more = self.batch_has_more() || is_timers && self.timers.has_expired_list();
        self.drain.is_put_off.set(has_more);
    }

    /// Whether another timer of the same list, or another immediate, follows at once.
    pub(super) fn batch_has_more(&self) -> bool {
        self.timers.has_chosen() || self.immediates.batch_has_more()
    }

    #[cold]
    fn report_rejections(&self) {
        if let Err(error) = self.try_report_rejections() {
            self.handle_exception(error);
        }
    }

    fn try_report_rejections(&self) -> Result<()> {
        for promise in take_late_handled() {
            if !process::emit("rejectionHandled", &[promise.into()])? {
                emit_warning(
                    "PromiseRejectionHandledWarning",
                    "Promise rejection was handled asynchronously",
                );
            }
        }
        for promise in take_unhandled() {
            let Some(Err(reason)) = promise.outcome() else { continue };
            let reason = reason.into_value();
            promise.mark_reported();
            observe::emit(|| Event::Uncaught { value: &reason, is_rejection: true });
            record_rejection(reason.describe());
            if !process::emit("unhandledRejection", &[reason.clone(), promise.into()])? {
                self.raise(&as_error(reason), "unhandledRejection");
            }
        }
        Ok(())
    }
}

/// A reason with no `stack` of its own is wrapped.
fn as_error(reason: Value) -> Value {
    if reason.as_object().is_some_and(|reason| reason.has_own(lit!("stack"))) {
        return reason;
    }
    let reason = reason.as_string().map_or_else(|| reason.describe(), ToString::to_string);
    let error = ErrorKind::Error.create(&format!(
        "This error originated either by throwing inside of an async function without a catch block, \
         or by rejecting a promise which was not handled with .catch(). The promise rejected with the \
         reason \"{reason}\"."
    ));
    let error =
        error.with("code", "ERR_UNHANDLED_REJECTION").with("name", "UnhandledPromiseRejection");
    error.capture_stack(Value::undefined());
    error.into()
}

pub(super) fn next_tick(call: &Call) -> Result {
    let callback = call.arg(0);
    validate_function(callback, "callback")?;
    let job = callback_job(callback, call.args_from(1));
    node().push_tick(labelled(job, || Work::new(Cause::NextTick).calling(callback)));
    Ok(Value::UNDEFINED)
}
