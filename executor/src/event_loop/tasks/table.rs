//! The live tasks of one loop, and the jobs that poll them.

use std::{
    cell::{Cell, RefCell},
    fmt,
    mem::{self, ManuallyDrop},
    panic::Location,
    rc::Rc,
    task::{Context, Waker},
};

use super::{
    mailbox,
    sleepers::Sleepers,
    waker::{MAX_TASKS, TaskId},
};
use crate::{
    event_loop::{
        Core, Priority, flush_output, labelled, queue_at, remote, try_current, with_current,
    },
    heap::{Job, Throw, Value},
    runtime::{
        microtasks::queue_microtask,
        observe::{self, Cause, Event, Work},
    },
};

/// What reports call a task: the type of its future, and where it was spawned.
#[derive(Clone, Copy)]
pub(crate) struct Label {
    name: fn() -> &'static str,
    site: &'static Location<'static>,
}

impl Label {
    #[inline]
    #[track_caller]
    pub(crate) fn of<F>() -> Self {
        Self { name: std::any::type_name::<F>, site: Location::caller() }
    }

    /// An `async fn` or block is named after the function that it stands in.
    fn name(self) -> &'static str {
        let name = (self.name)().split('<').find(|part| !part.is_empty()).unwrap_or_default();
        name.trim_end_matches("::{{closure}}")
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} (spawned at {})", self.name(), self.site)
    }
}

struct Entry {
    /// Changes as soon as the task is over, which voids its wakers.
    id: TaskId,
    /// The task's cell.
    task: Option<Value>,
    label: Label,
    priority: Priority,
    /// A job for the task waits in a queue, so another wake adds nothing.
    is_queued: bool,
}

impl Entry {
    /// The place goes into the job as the bits of a number, which saves two conversions.
    #[inline]
    fn poll_job(&self) -> Option<Job> {
        Some(Job::new(self.task.clone()?, Ok(f64::from_bits(self.id.index() as u64).into())))
    }

    fn describe_poll(&self) -> Work {
        let work = Work::new(Cause::RustPoll).id(self.id.work_id());
        work.detail(self.label.name()).location(self.label.site)
    }
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    vacant: Vec<u32>,
}

impl Table {
    #[inline]
    fn woken_by(&mut self, id: TaskId) -> Option<&mut Entry> {
        self.entries.get_mut(id.index()).filter(|entry| entry.id == id && !entry.is_queued)
    }

    /// The entry at `index`, if that is still the one for `task`.
    #[inline]
    fn of(&mut self, task: &Value, index: usize) -> Option<&mut Entry> {
        let entry = self.entries.get_mut(index)?;
        (entry.task.as_ref()?.bits() == task.bits()).then_some(entry)
    }
}

/// The Rust tasks of one loop.
#[derive(Default)]
pub(crate) struct Tasks {
    /// The loop's part of every [`TaskId`]; 0 while it has no mailbox.
    number: Cell<usize>,
    has_ended: Cell<bool>,
    table: RefCell<Table>,
    pub(super) sleepers: Sleepers,
    /// Cloned by each [`Awaited`](super::Awaited).
    pub(super) awaited: Rc<()>,
}

impl Tasks {
    #[inline]
    pub(super) fn owns(&self, id: TaskId) -> bool {
        id.loop_number() == self.number.get()
    }

    /// Lists `task` without queueing it. A loop that has ended drops its future instead.
    #[inline]
    pub(super) fn insert(&self, task: &Value, label: Label, priority: Priority) -> Option<TaskId> {
        if self.number.get() == 0 && !self.open() {
            drop_future(task.clone());
            return None;
        }
        let entry = |id| Entry { id, task: Some(task.clone()), label, priority, is_queued: false };
        let Table { entries, vacant } = &mut *self.table.borrow_mut();
        if let Some(index) = vacant.pop() {
            let place = &mut entries[index as usize];
            *place = entry(place.id);
            return Some(place.id);
        }
        assert!(entries.len() < MAX_TASKS, "an event loop holds at most {MAX_TASKS} tasks at once");
        let id = TaskId::first(self.number.get(), entries.len());
        entries.push(entry(id));
        Some(id)
    }

    #[cold]
    fn open(&self) -> bool {
        if !self.has_ended.get() {
            self.number.set(mailbox::open(remote()));
        }
        !self.has_ended.get()
    }

    pub(super) fn lists(&self, task: &Value, index: usize) -> bool {
        self.table.borrow_mut().of(task, index).is_some()
    }

    /// Gives the id that the task had. The caller's count keeps the cell alive during the borrow.
    fn remove(&self, task: &Value, index: usize) -> Option<TaskId> {
        let mut table = self.table.borrow_mut();
        let entry = table.of(task, index)?;
        let id = entry.id;
        (entry.id, entry.task) = (id.successor(), None);
        table.vacant.push(index as u32);
        Some(id)
    }

    #[cold]
    pub(super) fn cancel(&self, task: &Value, index: usize) {
        if let Some(id) = self.remove(task, index) {
            observe::emit(|| Event::Cancelled { id: id.work_id() });
            drop_future(task.clone());
        }
    }

    /// Brings the task that `waker` wakes into the processor's cache. When that is done for many
    /// tasks in a row, their waits for memory overlap.
    #[inline]
    pub(super) fn warm(&self, waker: &Waker) {
        let table = self.table.borrow();
        let entry = TaskId::of(waker).and_then(|id| table.entries.get(id.index()));
        std::hint::black_box(entry.and_then(|entry| entry.task.clone()));
    }

    /// Queues a poll, unless one is queued or the task is over.
    #[inline(always)]
    pub(super) fn wake(&self, id: TaskId) {
        let mut table = self.table.borrow_mut();
        let Some(entry) = table.woken_by(id) else { return };
        let Some(job) = entry.poll_job() else { return };
        entry.is_queued = true;
        let priority = entry.priority;
        drop(table);
        if priority == Priority::Microtask && !observe::is_observed() {
            return queue_microtask(job);
        }
        self.queue_labelled(id, priority, job);
    }

    #[inline(never)]
    fn queue_labelled(&self, id: TaskId, priority: Priority, job: Job) {
        let job = labelled(job, || self.table.borrow().entries[id.index()].describe_poll());
        queue_at(priority, job).expect("`spawn_at` checked that the host has this queue");
    }

    /// Polls the task inside other work: the main task, a reaction or a call. Returns false, doing
    /// nothing, unless a wake would have queued a microtask.
    pub(super) fn poll_now(&self, id: TaskId) -> bool {
        let job = self.table.borrow_mut().woken_by(id).and_then(|entry| {
            (entry.priority == Priority::Microtask).then(|| entry.poll_job()).flatten()
        });
        let describe = || self.table.borrow().entries[id.index()].describe_poll();
        job.is_some_and(|job| observe::running_now(describe, || job.run().is_ok()))
    }
}

fn drop_future(task: Value) {
    let _always_ok = Job::new(task, Err(Throw::HALT)).run();
}

/// The body of a poll job, which does nothing if its task has been cancelled since it was queued.
/// `poll` returns whether the task is over.
#[inline(always)]
pub(super) fn poll_listed(task: &Value, place: Value, poll: impl FnOnce(&mut Context) -> bool) {
    /// A future that has panicked must not be polled again.
    struct CancelOnPanic<'a>(&'a Tasks, &'a Value, usize);
    impl Drop for CancelOnPanic<'_> {
        fn drop(&mut self) {
            self.0.cancel(self.1, self.2);
        }
    }
    let Some(index) = place.as_number().map(|bits| bits.to_bits() as usize) else { return };
    with_current(
        #[inline(always)]
        |core| {
            let id = core.tasks.table.borrow_mut().of(task, index).map(|entry| {
                entry.is_queued = false;
                entry.id
            });
            let Some(id) = id else { return };
            if core.has_buffered.get() {
                flush_output();
            }
            let guard = CancelOnPanic(&core.tasks, task, index);
            let is_over = poll(&mut Context::from_waker(&ManuallyDrop::new(id.waker())));
            mem::forget(guard);
            if is_over {
                core.tasks.remove(task, index);
            }
            observe::emit(|| Event::Polled { id: id.work_id(), pending: !is_over });
        },
    );
}

/// For a microtask that has nothing left to do but wake `waker`: polls the task right here if its
/// next poll would be a microtask, so that it resumes on the very tick that `await` would.
pub(crate) fn wake_in_place(waker: Waker) {
    let ours = TaskId::of(&waker).zip(try_current());
    if !ours.is_some_and(|(id, core)| core.tasks.poll_now(id)) {
        waker.wake();
    }
}

impl Core {
    /// Drops every future. What their destructors spawn is dropped at once.
    pub(in crate::event_loop) fn drop_tasks(&self) {
        self.tasks.has_ended.set(true);
        let number = self.tasks.number.take();
        if number != 0 {
            mailbox::close(number);
        }
        let entries = self.tasks.table.take().entries;
        entries.into_iter().filter_map(|entry| entry.task).for_each(drop_future);
    }

    /// The tasks that are not over, in words.
    pub(crate) fn describe_tasks(&self) -> Vec<String> {
        let table = self.tasks.table.borrow();
        let live = table.entries.iter().filter(|entry| entry.task.is_some());
        live.map(|entry| format!("the Rust task {}", entry.label)).collect()
    }
}
