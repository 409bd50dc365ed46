//! A task, and the queues in which ready tasks wait.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    fmt,
};

use super::{
    browser,
    priority::{PrioritySource, TaskPriority},
    timers::Callback,
};
use crate::{
    event_loop::{Time, report_exception, unlabelled},
    heap::{Gc, Job, Managed, Result, Trace, Tracer, Value, traced},
    runtime::{
        FunctionInfo, Order, Site, current_site,
        observe::{self, Cause, Event, Queue, Work},
    },
};

/// What a task is and where it came from, cheap enough to keep for each one.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) cause: Cause,
    pub(super) detail: &'static str,
    function: Option<&'static FunctionInfo>,
    site: Option<Site>,
}

impl Origin {
    pub(super) fn new(cause: Cause, detail: &'static str) -> Self {
        Self { cause, detail, function: None, site: current_site() }
    }

    pub(super) fn calling(cause: Cause, callback: &Value) -> Self {
        Self {
            function: callback.as_function().map(|function| function.info),
            ..Self::new(cause, "")
        }
    }

    pub(super) fn work(&self) -> Work {
        let callback = self.function.map(|function| function.name.to_string());
        Work { callback, ..Work::new(self.cause).detail(self.detail).site(self.site) }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.function.map(|function| function.name.to_string());
        let name = name.as_deref().filter(|name| !name.is_empty()).unwrap_or("callback");
        match self.cause {
            Cause::Script => write!(out, "the script"),
            Cause::Timeout(delay) if self.function.is_none() => {
                write!(out, "a timer of {delay} ms")
            }
            Cause::Timeout(delay) => write!(out, "setTimeout({name}, {delay})"),
            Cause::Interval(period) => write!(out, "setInterval({name}, {period})"),
            Cause::AnimationFrame => write!(out, "requestAnimationFrame({name})"),
            Cause::Idle => write!(out, "requestIdleCallback({name})"),
            Cause::PostTask if self.function.is_some() => write!(out, "scheduler.postTask({name})"),
            Cause::Input => write!(out, "the user's {}", self.detail),
            Cause::Event => write!(out, "the {} event", self.detail),
            Cause::Message => write!(out, "a message"),
            Cause::RejectionReport => write!(out, "a rejection report"),
            _ if self.detail.is_empty() => write!(out, "a task"),
            _ => write!(out, "{}", self.detail),
        }?;
        self.site.iter().try_for_each(|site| write!(out, " at {site}"))
    }
}

#[derive(Clone, Default)]
pub(super) enum Action {
    /// The task has run or been cancelled.
    #[default]
    None,
    Job(Job),
    Timer(Callback),
}

impl Trace for Action {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Action::None => {}
            Action::Job(job) => job.trace(tracer),
            Action::Timer(callback) => callback.trace(tracer),
        }
    }
}

pub(super) struct Scheduled {
    pub(super) origin: Origin,
    /// What the job's maker told an observer about it.
    pub(super) label: Option<Box<Work>>,
    pub(super) action: RefCell<Action>,
    /// `None` is `user-visible`.
    pub(super) priority: Option<Gc<PrioritySource>>,
    pub(super) is_continuation: bool,
    pub(super) keeps_alive: bool,
    /// Rises with each task that is delayed or queued.
    pub(super) serial: Cell<u64>,
    /// When its latest delay ends.
    pub(super) due: Cell<Time>,
    /// Whether its delay began at `start_timer`.
    pub(super) was_timed: Cell<bool>,
}
traced!(Scheduled { action, priority });

impl Scheduled {
    pub(super) fn new(origin: Origin, action: Action) -> Self {
        Self {
            origin,
            label: None,
            action: RefCell::new(action),
            priority: None,
            is_continuation: false,
            keeps_alive: true,
            serial: Cell::new(0),
            due: Cell::new(Time::ZERO),
            was_timed: Cell::new(false),
        }
    }

    /// For a job from outside this host, which may carry a label.
    pub(super) fn of_job(origin: Origin, job: Job) -> Self {
        if !observe::is_observed() {
            return Self::new(origin, Action::Job(job));
        }
        let (job, work) = unlabelled(job, origin.cause);
        Self { label: Some(Box::new(work)), ..Self::new(origin, Action::Job(job)) }
    }

    pub(super) fn is_pending(&self) -> bool {
        !matches!(*self.action.borrow(), Action::None)
    }

    fn rank(&self) -> Rank {
        Rank::of(
            self.priority.as_ref().map_or(TaskPriority::UserVisible, |source| source.get()),
            self.is_continuation,
        )
    }
}

impl Gc<Scheduled> {
    /// The id under which an observer knows the task.
    pub(super) fn id(&self) -> u64 {
        self.label.as_ref().map_or(self.value().bits(), |label| label.id)
    }

    pub(super) fn work(&self) -> Work {
        self.label.as_deref().cloned().unwrap_or_else(|| self.origin.work().id(self.id()))
    }
}

impl Managed for Scheduled {
    fn run(this: Gc<Scheduled>, _: Result) -> Result<()> {
        // The report of an exception belongs to the task that threw it.
        let report = |outcome: Result<()>| outcome.unwrap_or_else(report_exception);
        match this.action.take() {
            Action::None => {}
            Action::Job(job) => observe::running(this.id(), || report(job.run())),
            Action::Timer(callback) => {
                observe::running(this.id(), || report(callback.run(&browser(), &this)))
            }
        }
        Ok(())
    }
}

/// Lower ranks run first. A continuation ranks just above the tasks of its priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(usize);

impl Rank {
    /// Timers, messages, frames and all else that has no priority of its own.
    pub(super) const ORDINARY: Rank = Rank::of(TaskPriority::UserVisible, false);

    const fn of(priority: TaskPriority, is_continuation: bool) -> Rank {
        Rank(priority as usize * 2 + !is_continuation as usize)
    }
}

/// Where a task stands in line.
pub(super) type Place = (Rank, u64);

/// One first-in, first-out queue for each rank. A cancelled task stays until it reaches the front.
#[derive(Default)]
pub(super) struct ReadyTasks {
    queues: RefCell<[VecDeque<Gc<Scheduled>>; 6]>,
    serial: Cell<u64>,
}

impl ReadyTasks {
    pub(super) fn next_serial(&self) -> u64 {
        self.serial.replace(self.serial.get() + 1)
    }

    pub(super) fn push(&self, task: Gc<Scheduled>) {
        observe::emit(|| Event::Queued { work: task.work(), queue: Queue::Task });
        task.serial.set(self.next_serial());
        self.queues.borrow_mut()[task.rank().0].push_back(task);
    }

    /// The place of the task that is next.
    pub(super) fn first(&self) -> Option<Place> {
        self.queues.borrow_mut().iter_mut().enumerate().find_map(|(rank, queue)| {
            while queue.pop_front_if(|task| !task.is_pending()).is_some() {}
            Some((Rank(rank), queue.front()?.serial.get()))
        })
    }

    /// Names the task that is next.
    pub(super) fn describe(&self, (rank, _): Place) -> String {
        self.queues.borrow()[rank.0].front().map(|task| task.origin.to_string()).unwrap_or_default()
    }

    pub(super) fn pop(&self, (rank, _): Place) -> Option<Gc<Scheduled>> {
        self.queues.borrow_mut()[rank.0].pop_front()
    }

    /// Moves the tasks whose priority has changed. They keep their age.
    pub(super) fn rank_again(&self) {
        let mut tasks: Vec<_> = self.queues.take().into_iter().flatten().collect();
        tasks.order_by_key(|task| task.serial.get());
        for task in tasks {
            self.queues.borrow_mut()[task.rank().0].push_back(task);
        }
    }
}
