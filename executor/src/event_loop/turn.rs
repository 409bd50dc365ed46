//! A turn of the loop.

use super::{Core, Time, spend_job, with_current};
use crate::{
    heap::{Job, Throw},
    runtime::is_halted,
};

/// How long a turn may wait for a task.
#[derive(Clone, Copy)]
pub(crate) enum Limit {
    /// For as long as it takes.
    None,
    /// For what is due by this time.
    Until(Time),
    /// Not at all.
    Ready,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Ran,
    /// Time passed or another thread called, so a task may be ready.
    Waited,
    /// The next task lies beyond the limit.
    Paused,
    /// Nothing keeps the loop alive.
    Idle,
    /// A [`KeepAlive`](super::KeepAlive) holds the loop open, but nothing is on its way.
    Stalled,
    /// The run was stopped.
    Stopped,
}

impl Turn {
    pub(crate) fn made_progress(self) -> bool {
        matches!(self, Self::Ran | Self::Waited)
    }
}

/// Marks the task that a host is about to give as one that waited out a timer. Exploring skips more
/// equivalent schedules when it knows which tasks these are.
#[inline]
pub(crate) fn timer_task(job: Job) -> Job {
    with_current(|core| core.task_is_timer.set(true));
    job
}

impl Core {
    /// One whole turn: the host picks a task, which runs and is followed by a checkpoint. A frame is
    /// such a task. With none ready, the loop waits.
    #[inline]
    pub(crate) fn turn(&self, limit: Limit) -> Turn {
        let turn = self.run_task_or_wait(limit);
        if turn == Turn::Ran {
            self.checkpoint();
        }
        turn
    }

    /// A turn without its checkpoint, for stepping through that job by job.
    #[inline]
    pub(crate) fn run_task_or_wait(&self, limit: Limit) -> Turn {
        if is_halted() {
            return Turn::Stopped;
        }
        self.clock.charge_for_last_task();
        let task = self.next_due_sleeper().or_else(|| self.host.next_task());
        let Some(task) = task else { return self.wait(limit) };
        self.run_task(task);
        Turn::Ran
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn run_task(&self, task: Job) {
        let is_timer = self.task_is_timer.take();
        if self.chooser.is_some() {
            self.timeline.note_task(self.clock.now(), is_timer);
        }
        if is_timer {
            self.budget.spend_timer();
        }
        spend_job();
        if let Err(error) = task.run() {
            self.report_exception(error);
        }
        self.clock.note_task();
    }

    #[inline]
    pub(crate) fn checkpoint(&self) {
        if !is_halted() {
            self.host.checkpoint();
        }
    }

    #[cold]
    pub(super) fn report_exception(&self, error: Throw) {
        if !is_halted() {
            self.host.report_exception(error);
        }
    }

    /// Turns until the loop can go no further within `limit`.
    pub(crate) fn run(&self, limit: Limit) -> Turn {
        loop {
            if matches!(limit, Limit::Until(end) if self.clock.now() > end) {
                return Turn::Paused;
            }
            let turn = self.turn(limit);
            if !turn.made_progress() {
                return turn;
            }
        }
    }

    /// Like [`Core::run`], but an idle loop gives its host the chance to find more work.
    pub(crate) fn run_out(&self, limit: Limit) -> Turn {
        loop {
            let turn = self.run(limit);
            if turn != Turn::Idle {
                return turn;
            }
            self.host.before_exit();
            if !self.is_alive() {
                return turn;
            }
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.host.is_alive() || self.has_due_sleeper() || self.outside.is_alive()
    }

    /// When there will next be something to run, unless another thread calls first.
    pub(crate) fn next_deadline(&self) -> Option<Time> {
        if self.has_due_sleeper() {
            return Some(Time::ZERO);
        }
        self.host.next_deadline().into_iter().chain(self.outside.next_deadline()).min()
    }

    #[inline(never)]
    fn wait(&self, limit: Limit) -> Turn {
        if is_halted() {
            return Turn::Stopped;
        }
        if !self.is_alive() {
            return Turn::Idle;
        }
        // Read before the deadline: a thread posts first, and lets go of the loop afterwards.
        let is_held = self.outside.is_held();
        let deadline = self.next_deadline();
        if deadline.is_none() && !is_held {
            // The last hold may have been dropped just now.
            return if self.is_alive() { self.await_waker(limit) } else { Turn::Idle };
        }
        if deadline.is_some_and(|deadline| deadline <= self.clock.now()) {
            return Turn::Waited;
        }
        let wake = match limit {
            Limit::Ready => return Turn::Paused,
            Limit::None => deadline,
            Limit::Until(end) => Some(deadline.map_or(end, |deadline| deadline.min(end))),
        };
        match wake {
            Some(time) if self.clock.is_virtual() => {
                if wake != deadline {
                    return Turn::Paused;
                }
                self.clock.advance_to(time);
                if self.chooser.is_some() {
                    self.timeline.note_wait(time);
                }
            }
            Some(time) => self.park(Some(time - self.clock.now())),
            None => self.park(None),
        }
        Turn::Waited
    }
}
