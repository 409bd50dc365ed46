use std::{cell::Cell, fmt, rc::Rc, sync::Arc, time::Duration};

use super::Outcome;
use crate::{
    event_loop::{Core, Ending, Limit, Tracker, Turn, fail, stop},
    heap::Result,
    hosts,
    runtime::{
        closure_job, is_halted,
        observe::{self, Cause, Event, Work},
    },
    script::Script,
};

/// How long [`Running::run_ready`] goes on while tasks keep queueing others.
const READY_SLICE: Duration = Duration::from_millis(4);

/// A loop that runs only when told to: by a test, or by a game's or a GUI's own loop.
///
/// Dropping it drops all that is pending, without Node's `exit` event.
#[must_use = "a loop does nothing unless it is driven"]
pub struct Running {
    pub(crate) core: Rc<Core>,
    pub(super) tracker: Option<Rc<Tracker>>,
    is_finished: Cell<bool>,
}

impl Running {
    pub(super) fn new(core: Rc<Core>) -> Self {
        Self { core, tracker: None, is_finished: Cell::new(false) }
    }

    /// Calls `action` inside the loop, where it can spawn tasks, set timers and call JavaScript.
    /// What it queues runs when the loop is next driven.
    pub fn enter<R>(&self, action: impl FnOnce() -> R) -> R {
        self.core.enter(action)
    }

    /// Runs the body of `script` as a task, but nothing that it queued.
    pub fn run_script(&self, script: Script) {
        self.run_as_task(move || {
            observe::emit(|| Event::Source(script.source()));
            observe::running_now(|| Work::new(Cause::Script), || hosts::start(&script))
        });
    }

    /// Runs `task` now, as the main script is run. Its checkpoint comes when the loop is next driven.
    pub(crate) fn run_as_task(&self, task: impl FnOnce() -> Result<()> + 'static) {
        self.enter(|| self.core.run_task(closure_job(task)));
    }

    /// Runs the tasks that are ready, and never waits. If they keep queueing more, it returns after
    /// about 4 ms with [`Running::next_deadline`] at zero.
    pub fn run_ready(&self) {
        self.enter(|| {
            let end = self.core.clock.now() + READY_SLICE;
            self.core.checkpoint();
            while self.core.turn(Limit::Ready).made_progress() && self.core.clock.now() < end {}
        });
    }

    /// How long until the loop next has something to run, unless another thread wakes it sooner.
    pub fn next_deadline(&self) -> Option<Duration> {
        self.enter(|| {
            let deadline = self.core.next_deadline().filter(|_| !is_halted())?;
            Some(deadline - self.core.clock.now())
        })
    }

    /// Has `on_wake` called whenever another thread gives the loop something to do. It is called on
    /// that thread, and should arrange for [`Running::run_ready`] to be called on this one.
    pub fn on_wake(&self, on_wake: impl Fn() + Send + Sync + 'static) {
        self.core.remote().set_on_wake(Arc::new(on_wake));
    }

    /// Whether a timer, a task or work on another thread still keeps the loop alive.
    pub fn is_alive(&self) -> bool {
        self.enter(|| !is_halted() && self.core.is_alive())
    }

    /// The time on the loop's clock.
    pub fn now(&self) -> Duration {
        self.core.clock.now().elapsed()
    }

    /// Runs the loop to its end.
    pub fn finish(self) -> Outcome {
        self.run_to_end(|_| ())
    }

    /// Does `begin` and runs to the end, entering the loop only once.
    pub(crate) fn run_to_end(&self, begin: impl FnOnce(&Self)) -> Outcome {
        self.enter(|| {
            begin(self);
            self.core.checkpoint();
            if self.core.run_out(Limit::None) == Turn::Stalled {
                fail(self.core.stall_report("the loop is held open, but nothing can wake it"));
            }
            self.end()
        })
    }

    /// Ends the run where it stands: the host's exit events fire, and pending work is dropped.
    pub(crate) fn end(&self) -> Outcome {
        self.outcome(self.enter(|| self.core.finish()))
    }

    /// Ends a run through which a panic has passed, with the exit code that Rust gives a panic.
    pub(crate) fn end_after_panic(&self) -> Outcome {
        self.enter(|| stop(101));
        self.end()
    }

    #[track_caller]
    pub(crate) fn tracker(&self) -> &Tracker {
        self.tracker.as_ref().expect("pending work is listed only under `virtual_time()`")
    }

    fn outcome(&self, mut ending: Ending) -> Outcome {
        self.is_finished.set(true);
        ending.log = self.core.output.with_log(std::mem::take);
        Outcome::new(ending, self.now(), self.core.output.captures())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if !self.is_finished.get() {
            self.enter(|| self.core.abandon());
        }
    }
}

impl fmt::Debug for Running {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Running").field("now", &self.now()).finish_non_exhaustive()
    }
}
