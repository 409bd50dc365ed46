//! `setImmediate`, the `Immediate` objects that it returns, and their queue.

use std::cell::Cell;

use super::{callback::Callback, node};
use crate::{
    console::{errors::validate_function, shows},
    heap::{Job, JobQueue, Native, Obj, Result, Value, lit, traced},
    runtime::{
        Call, Class, getter, method,
        observe::{self, Cause, Event, Queue, Work},
        symbol,
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Referenced,
    Unreferenced,
    /// It has started or been cleared.
    Done,
}

pub(super) struct Immediate {
    callback: Callback,
    state: Cell<State>,
}
traced!(Immediate { callback });

impl Native for Immediate {
    fn run(this: Obj<Self>, _: Result) -> Result<()> {
        this.state.set(State::Done);
        let result = observe::running(this.value().bits(), || this.callback.call(this.value()));
        this.callback.clear();
        result
    }
}

impl Immediate {
    pub(super) fn is_queued(&self) -> bool {
        self.state.get() != State::Done
    }
}

/// Jobs from Rust sit in the queues as they are, beside those that run an [`Immediate`].
#[derive(Default)]
pub(super) struct Immediates {
    /// What the current phase runs.
    batch: JobQueue,
    waiting: JobQueue,
    /// How many of the queued jobs are cleared or unreferenced. Usually none, and none is looked at.
    inert: Cell<usize>,
    cleared_since_sweep: Cell<usize>,
}

fn state_of(job: &Job) -> State {
    job.target()
        .downcast::<Immediate>()
        .map_or(State::Referenced, |immediate| immediate.state.get())
}

impl Immediates {
    #[inline]
    pub(super) fn keep_loop_alive(&self) -> bool {
        self.batch.len() + self.waiting.len() > self.inert.get()
    }

    #[inline]
    pub(super) fn push_job(&self, job: Job) {
        self.waiting.push(job);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn push(&self, callback: Callback) -> Obj<Immediate> {
        let state = Cell::new(State::Referenced);
        let immediate = Obj::new(IMMEDIATE.prototype(), Immediate { callback, state });
        observe::emit(|| {
            let work = Work::new(Cause::Immediate).id(immediate.value().bits());
            Event::Queued { work: work.calling(&immediate.callback.function()), queue: Queue::Task }
        });
        self.push_job(Job::new(immediate.value().clone(), Ok(Value::UNDEFINED)));
        immediate
    }

    /// Those queued from now on wait a turn.
    #[inline]
    pub(super) fn begin_batch(&self) {
        if !self.waiting.is_empty() {
            self.batch.swap(&self.waiting);
        }
    }

    pub(super) fn batch_has_more(&self) -> bool {
        self.batch.len() > self.inert.get()
            || self.batch.to_vec().iter().any(|job| state_of(job) != State::Done)
    }

    #[inline]
    pub(super) fn next_in_batch(&self) -> Option<Job> {
        loop {
            let job = self.batch.pop()?;
            let state = if self.inert.get() == 0 { State::Referenced } else { state_of(&job) };
            self.inert.set(self.inert.get() - usize::from(state != State::Referenced));
            if state != State::Done {
                return Some(job);
            }
        }
    }

    fn change(&self, immediate: &Immediate, state: State) {
        let is_inert = |state| usize::from(state != State::Referenced);
        if immediate.is_queued() {
            self.inert
                .set(self.inert.get() + is_inert(state) - is_inert(immediate.state.replace(state)));
        }
    }

    pub(super) fn set_referenced(&self, immediate: &Immediate, is_referenced: bool) {
        self.change(immediate, if is_referenced { State::Referenced } else { State::Unreferenced });
    }

    pub(super) fn clear(&self, immediate: &Obj<Immediate>) {
        if !immediate.is_queued() {
            return;
        }
        observe::emit(|| Event::Cancelled { id: immediate.value().bits() });
        self.change(immediate, State::Done);
        immediate.callback.clear();
        if self.cleared_since_sweep.replace(self.cleared_since_sweep.get() + 1)
            > self.waiting.len() / 2
        {
            self.sweep();
        }
    }

    /// Releases the cleared ones, so that setting and clearing in a loop takes no memory.
    fn sweep(&self) {
        self.cleared_since_sweep.set(0);
        for job in std::iter::from_fn(|| self.waiting.pop()).take(self.waiting.len()) {
            match state_of(&job) {
                State::Done => self.inert.set(self.inert.get() - 1),
                _ => self.waiting.push(job),
            }
        }
    }
}

static IMMEDIATE: Class = Class::illegal_constructor(lit!("Immediate")).members(&[
    method!("ref", 0, |call| set_referenced(call, true)),
    method!("unref", 0, |call| set_referenced(call, false)),
    method!("hasRef", 0, |call| is_in(call, State::Referenced)),
    method!(&symbol::DISPOSE, "[Symbol.dispose]", 0, |call| {
        node().immediates.clear(call.receiver()?);
        Ok(Value::UNDEFINED)
    }),
    shows!("_onImmediate", "_argv", "_destroyed"),
    getter!("_onImmediate", |call| Ok(call.receiver::<Immediate>()?.callback.function())),
    getter!("_argv", |call| Ok(call.receiver::<Immediate>()?.callback.arguments())),
    getter!("_destroyed", |call| is_in(call, State::Done)),
]);

fn is_in(call: &Call, state: State) -> Result {
    Ok((call.receiver::<Immediate>()?.state.get() == state).into())
}

fn set_referenced(call: &Call, is_referenced: bool) -> Result {
    node().immediates.set_referenced(call.receiver::<Immediate>()?, is_referenced);
    Ok(call.this.clone())
}

pub(super) fn set_immediate(call: &Call) -> Result {
    validate_function(call.arg(0), "callback")?;
    Ok(node().immediates.push(Callback::new(call.arg(0), call.args_from(1))).into())
}

pub(super) fn clear_immediate(call: &Call) -> Result {
    if let Some(immediate) = call.arg(0).downcast() {
        node().immediates.clear(immediate);
    }
    Ok(Value::UNDEFINED)
}
