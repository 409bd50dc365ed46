//! Node's loop: an opening timers pass, then turns of poll, immediates, close and timers.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use super::{
    SETUP, drain::Drain, immediates::Immediates, lifecycle::Lifecycle, poll::PollQueues,
    timers::Timers,
};
use crate::{
    event_loop::{
        Host, HostKind, Queued, Source, Time, Timer, announced, busy, choose, outside_is_alive,
        poll_outside, timer_task,
    },
    heap::{Job, Result, Throw},
    runtime::{
        RealmSetup, closure_job, is_halted,
        observe::{self, Cause, Event, Queue},
    },
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Phase {
    /// The loop has not started, or has run out of work.
    #[default]
    Outside,
    OpeningTimers,
    /// In the poll phase, having found nothing and gone to sleep.
    Asleep,
    Poll,
    Immediates,
    Close,
    Timers,
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) phase: Cell<Phase>,
    pub(super) timers: Timers,
    pub(super) immediates: Immediates,
    poll: RefCell<PollQueues>,
    pub(super) drain: Drain,
    pub(super) lifecycle: Lifecycle,
    has_warm_clocks: Cell<bool>,
}

impl Node {
    fn enter(&self, phase: Phase) {
        self.phase.set(phase);
        observe::emit(|| {
            Event::Phase(match phase {
                Phase::Outside => "idle",
                Phase::OpeningTimers | Phase::Timers => "timers",
                Phase::Asleep | Phase::Poll => "poll",
                Phase::Immediates => "check",
                Phase::Close => "close",
            })
        });
    }

    fn loop_is_alive(&self) -> bool {
        self.is_alive() || outside_is_alive()
    }

    fn has_ready_work(&self) -> bool {
        self.immediates.keep_loop_alive() || !self.poll.borrow().is_empty()
    }

    /// The next task of the current phase.
    #[inline]
    fn next_in_phase(&self) -> Option<Job> {
        match self.phase.get() {
            Phase::Outside | Phase::Asleep => None,
            Phase::OpeningTimers | Phase::Timers => self.timers.next_in_pass().map(timer_task),
            Phase::Poll => self.poll.borrow_mut().next_polled(),
            Phase::Immediates => self.immediates.next_in_batch(),
            Phase::Close => self.poll.borrow_mut().next_close(),
        }
    }

    /// Moves on from a phase that has no task left. Returns false if the loop must sleep or end.
    fn next_phase(&self) -> bool {
        match self.phase.get() {
            Phase::Outside if !self.loop_is_alive() => return false,
            Phase::Outside => {
                self.enter(Phase::OpeningTimers);
                self.timers.begin_opening_pass(self.has_ready_work());
            }
            // Liveness is not tested after the opening pass, so a whole turn always follows that.
            Phase::Timers if !self.loop_is_alive() => {
                self.enter(Phase::Outside);
                return false;
            }
            Phase::OpeningTimers | Phase::Timers => {
                self.enter(Phase::Poll);
                self.look_outside();
                if !self.has_ready_work() && self.loop_is_alive() {
                    self.phase.set(Phase::Asleep);
                    return false;
                }
            }
            Phase::Asleep => {
                self.phase.set(Phase::Poll);
                self.look_outside();
            }
            Phase::Poll => {
                self.enter(Phase::Immediates);
                self.immediates.begin_batch();
            }
            Phase::Immediates => {
                self.enter(Phase::Close);
                self.poll.borrow_mut().begin_close();
            }
            Phase::Close => {
                self.enter(Phase::Timers);
                self.timers.begin_pass();
            }
        }
        !is_halted()
    }

    fn look_outside(&self) {
        poll_outside();
        // A Rust task woken from outside is a microtask, and needs a task for its drain to follow.
        if self.drain.has_work() {
            self.poll.borrow_mut().push_io(closure_job(|| Ok(())));
        }
        self.poll.borrow_mut().begin_poll();
    }
}

impl Host for Node {
    fn kind(&self) -> HostKind {
        HostKind::Node
    }

    fn realm_setup(&self) -> &'static RealmSetup {
        &SETUP
    }

    fn next_task(&self) -> Option<Job> {
        self.drain.is_put_off.set(false);
        loop {
            if let Some(task) = self.next_in_phase() {
                return Some(task);
            }
            if !self.next_phase() {
                return None;
            }
        }
    }

    fn next_deadline(&self) -> Option<Time> {
        if self.has_ready_work() { Some(Time::ZERO) } else { self.timers.next_deadline() }
    }

    fn is_alive(&self) -> bool {
        self.timers.keep_loop_alive()
            || self.immediates.keep_loop_alive()
            || self.poll.borrow().keep_loop_alive()
    }

    fn checkpoint(&self) {
        self.run_drain();
    }

    fn step_checkpoint(&self) -> bool {
        self.step_drain()
    }

    fn report_exception(&self, error: Throw) {
        self.handle_exception(error);
        // The phase starts over with its next callback. A microtask's throw disturbs nothing.
        if !self.drain.is_in_microtasks.get() {
            self.drain.is_put_off.set(self.batch_has_more());
        }
    }

    fn callback_returned(&self, result: Result<()>) {
        if let Err(error) = result
            && !error.is_halt()
        {
            self.push_tick(closure_job(|| Err(error)));
        }
    }

    fn set_timer(
        &self,
        start: Option<Time>,
        delay: Duration,
        job: Job,
        keeps_alive: bool,
    ) -> Timer {
        Timer(self.timers.set_for_job(start, delay, job, keeps_alive).into())
    }

    fn clear_timer(&self, timer: &Timer) {
        if let Some(timer) = timer.0.downcast() {
            self.timers.clear(timer);
        }
    }

    fn queue_task(&self, source: Source, job: Job) {
        let announce = |job, cause| announced(job, Queue::Task, cause);
        match source {
            Source::Macrotask => self.immediates.push_job(announce(job, Cause::Immediate)),
            Source::Io => self.poll.borrow_mut().push_io(announce(job, Cause::Io)),
            Source::Port(port) => {
                self.poll.borrow_mut().push_message(port, announce(job, Cause::Message))
            }
            Source::Close => self.poll.borrow_mut().push_close(announce(job, Cause::Event)),
        }
    }

    fn queue_tick(&self, job: Job) -> Queued {
        self.push_tick(job);
        Ok(())
    }

    /// Node loads the code behind its clocks on first use, so its first busy-wait is never brief.
    fn busy_wait_began(&self) {
        let quick = |_| "the first busy-wait took no longer than it asked".to_owned();
        if !self.has_warm_clocks.replace(true) && choose(2, quick) == 0 {
            busy(Duration::from_millis(1));
        }
    }

    fn before_exit(&self) {
        self.emit_before_exit();
    }

    fn exit(&self) -> i32 {
        self.exit_naturally()
    }
}
