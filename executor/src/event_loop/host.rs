//! What a host decides for the loop.

use std::{any::Any, time::Duration};

use super::Time;
use crate::{
    heap::{Job, Result, Throw, Value},
    runtime::RealmSetup,
};

/// A scheduling policy: Node's phases, or the browser's task sources and rendering.
///
/// A host is made before its realm, and every method but the first two is called inside it.
pub(crate) trait Host: Any {
    fn kind(&self) -> HostKind;

    fn realm_setup(&self) -> &'static RealmSetup;

    /// Takes the task that runs now, or `None` if the loop must wait or has nothing left.
    /// It calls [`poll_outside`](super::poll_outside) wherever outside events may join its queues.
    /// A timer's task passes through [`timer_task`](super::timer_task).
    fn next_task(&self) -> Option<Job>;

    /// When [`Host::next_task`] will next have something, counting work that does not keep the
    /// loop alive. Any time up to now means that a task is ready.
    fn next_deadline(&self) -> Option<Time>;

    /// Whether anything that the host holds keeps the loop turning.
    fn is_alive(&self) -> bool;

    /// Runs what follows a task: microtasks, and the handling of rejections.
    fn checkpoint(&self);

    /// Runs only the first job of a checkpoint. Returns whether there was one.
    fn step_checkpoint(&self) -> bool {
        super::step_microtask()
    }

    /// Handles an exception that nothing caught.
    fn report_exception(&self, error: Throw);

    /// Follows each listener or other callback that platform code called, with its result.
    fn callback_returned(&self, result: Result<()>);

    /// Runs `job` as a task once `delay` has passed since `start`. With no `start`, the host calls
    /// [`start_timer`](super::start_timer) for one.
    fn set_timer(&self, start: Option<Time>, delay: Duration, job: Job, keeps_alive: bool)
    -> Timer;

    /// Does nothing if the timer has run or been cleared.
    fn clear_timer(&self, timer: &Timer);

    fn queue_task(&self, source: Source, job: Job);

    /// Queues `job` as `process.nextTick` does, or says why this host cannot.
    fn queue_tick(&self, _job: Job) -> Queued {
        Err("the browser has no next-tick queue: queue a microtask, or use `EventLoop::node()`")
    }

    /// Runs `job` among the next frame's animation callbacks, or says why this host cannot.
    fn request_frame(&self, _job: Job) -> Queued {
        Err("Node has no render step: use `EventLoop::browser()` for frames and `Priority::Render`")
    }

    /// Under virtual time, called when a task is seen to spin on the clock.
    fn busy_wait_began(&self) {}

    /// Called each time the loop runs out of work. It may add more.
    fn before_exit(&self) {}

    /// Called once at the end, also after [`stop`](super::stop), whose code then overrides the
    /// exit code returned here.
    fn exit(&self) -> i32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HostKind {
    Node,
    Browser,
}

/// The error says why the host has no such queue.
pub(crate) type Queued = std::result::Result<(), &'static str>;

/// Names a timer, in whatever way its host likes.
#[derive(Clone)]
pub(crate) struct Timer(pub(crate) Value);

/// Where a task comes from. Order holds within a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// A plain macrotask. Node runs it as an immediate.
    Macrotask,
    /// A file, network or thread event. Node runs it in the poll phase.
    Io,
    /// One message for the port with this number. Node serves ports in the poll phase, in the
    /// order of their numbers.
    Port(u64),
    /// A handle's close event. Node runs it in the close phase, last first.
    Close,
}

/// The queue from which a Rust task is polled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// With promise reactions, before any other task or frame.
    #[default]
    Microtask,
    /// As a task of its own: in the browser's task queue, or among Node's immediates.
    Macrotask,
    /// Among the animation callbacks of the next frame. Node has no frames.
    Render,
}
