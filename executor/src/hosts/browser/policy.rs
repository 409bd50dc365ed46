//! What runs next: <https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model>,
//! with Chromium's answers where the standard leaves a choice.

use std::{cell::Cell, rc::Rc, time::Duration};

use super::{
    errors::Errors,
    frames::Frames,
    idle::Idle,
    options::Options,
    task::{Action, Origin, ReadyTasks, Scheduled},
    timers::Timers,
};
use crate::{
    event_loop::{
        Host, HostKind, Source, Time, Timer, drain_microtasks, is_choosing, maybe_reach, now,
        poll_outside, record, start_timer, stop, timer_task,
    },
    heap::{Gc, Job, JobQueue, Result, Throw},
    runtime::{
        RealmSetup, is_halted,
        microtasks::has_microtasks,
        observe::{self, Cause, Event},
        stack_is_empty,
    },
};

pub(crate) struct Browser {
    setup: &'static RealmSetup,
    pub(super) options: Rc<Options>,
    pub(super) ready: ReadyTasks,
    pub(super) timers: Timers,
    pub(super) frames: Frames,
    pub(super) idle: Idle,
    pub(super) errors: Errors,
    /// Jobs that run when the current checkpoint has emptied the microtask queue.
    pub(super) after_checkpoint: JobQueue,
    is_in_checkpoint: Cell<bool>,
    /// A worker has called `close()`, and takes no further task.
    pub(super) is_closing: Cell<bool>,
}

impl Browser {
    pub(super) fn new(setup: &'static RealmSetup, options: Rc<Options>) -> Self {
        Self {
            setup,
            options,
            ready: ReadyTasks::default(),
            timers: Timers::default(),
            frames: Frames::default(),
            idle: Idle::default(),
            errors: Errors::default(),
            after_checkpoint: JobQueue::new(),
            is_in_checkpoint: Cell::new(false),
            is_closing: Cell::new(false),
        }
    }

    /// Queues an ordinary task.
    pub(super) fn queue(&self, origin: Origin, job: Job) {
        self.schedule(Scheduled::new(origin, Action::Job(job)), Duration::ZERO);
    }

    /// With no delay a task is queued at once. Any other joins the queue only between tasks.
    pub(super) fn schedule(&self, task: Scheduled, delay: Duration) -> Gc<Scheduled> {
        self.schedule_from(None, task, delay)
    }

    fn schedule_from(
        &self,
        start: Option<Time>,
        task: Scheduled,
        delay: Duration,
    ) -> Gc<Scheduled> {
        let task = Gc::new(task);
        if delay.is_zero() {
            self.queue_handled_events();
            self.ready.push(task.clone());
        } else {
            task.was_timed.set(true);
            self.delay_until(&task, start.unwrap_or_else(|| start_timer(delay)) + delay);
        }
        task
    }

    pub(super) fn cancel(&self, task: &Gc<Scheduled>) {
        if task.is_pending() {
            task.action.take();
            self.timers.remove(task);
            observe::emit(|| Event::Cancelled { id: task.id() });
        }
    }

    /// While exploring, timers that are nearly due may come in ahead of what is about to run.
    fn maybe_reach_timers(&self) {
        while (self.ready.first().is_some() || self.is_idle_callback_ready(now()))
            && let Some(timer) = self.timers.first()
            && maybe_reach(timer.due.get(), || timer.origin.to_string())
        {
            self.queue_due_timers(now());
        }
    }

    fn pick(&self) -> Option<Job> {
        let first = self.ready.first();
        if self.is_frame_next(first) {
            return Some(self.take_frame());
        }
        let Some(place) = first else { return self.take_idle_callback() };
        let task = self.ready.pop(place)?;
        observe::emit(|| Event::Phase("task"));
        self.frames.note_start(task.origin);
        let was_timed = task.was_timed.take();
        let job = Job::new(task.into(), Ok(Default::default()));
        Some(if was_timed { timer_task(job) } else { job })
    }
}

impl Host for Browser {
    fn kind(&self) -> HostKind {
        HostKind::Browser
    }

    fn realm_setup(&self) -> &'static RealmSetup {
        self.setup
    }

    fn next_task(&self) -> Option<Job> {
        if self.is_closing.get() {
            stop(0);
            return None;
        }
        // The level of a timer lasts through its microtasks, and no longer.
        self.timers.level.set(0);
        if self.timers.first().is_some() {
            self.queue_due_timers(now());
        }
        poll_outside();
        if is_choosing() {
            self.maybe_reach_timers();
        }
        self.pick()
    }

    fn next_deadline(&self) -> Option<Time> {
        let ready = self.ready.first().map(|_| Time::ZERO);
        [ready, self.next_timer_or_frame(), self.next_idle_callback(now())]
            .into_iter()
            .flatten()
            .min()
    }

    fn is_alive(&self) -> bool {
        self.ready.first().is_some()
            || self.timers.is_alive()
            || self.frames.is_wanted()
            || self.idle.is_wanted()
    }

    fn checkpoint(&self) {
        if self.is_in_checkpoint.replace(true) {
            return;
        }
        if has_microtasks() {
            observe::emit(|| Event::Phase("microtasks"));
            drain_microtasks();
        }
        self.queue_rejection_reports();
        while let Some(job) = self.after_checkpoint.pop() {
            job.run().unwrap_or_else(|error| self.report_exception(error));
        }
        self.frames.note_progress();
        self.is_in_checkpoint.set(false);
    }

    fn report_exception(&self, error: Throw) {
        if !is_halted() {
            self.report_uncaught(error.into_value());
        }
    }

    fn callback_returned(&self, result: Result<()>) {
        // Chromium reports before it drains, where Web IDL would drain first.
        result.unwrap_or_else(|error| self.report_exception(error));
        if stack_is_empty() && !self.errors.is_reporting() && !is_halted() {
            self.checkpoint();
        }
    }

    fn set_timer(
        &self,
        start: Option<Time>,
        delay: Duration,
        job: Job,
        keeps_alive: bool,
    ) -> Timer {
        let origin = Origin::new(Cause::Timeout(delay.as_secs_f64() * 1e3), "");
        let task = Scheduled { keeps_alive, ..Scheduled::of_job(origin, job) };
        Timer(self.schedule_from(start, task, delay).into())
    }

    fn clear_timer(&self, timer: &Timer) {
        timer.0.as_gc().into_iter().for_each(|task| self.cancel(task));
    }

    fn queue_task(&self, source: Source, job: Job) {
        let origin = match source {
            Source::Macrotask => Origin::new(Cause::PostTask, "a macrotask"),
            Source::Io => Origin::new(Cause::Io, ""),
            Source::Port(_) => Origin::new(Cause::Message, ""),
            Source::Close => Origin::new(Cause::Event, "close"),
        };
        self.schedule(Scheduled::of_job(origin, job), Duration::ZERO);
    }

    fn request_frame(&self, job: Job) -> std::result::Result<(), &'static str> {
        self.request_frame_job(job);
        Ok(())
    }

    /// An uncaught exception does not end a page, so it is no failure here.
    fn exit(&self) -> i32 {
        record(self.frames.report.take());
        0
    }
}
