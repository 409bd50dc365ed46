//! Work that runs on a pool thread and completes on the loop.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use super::{Arrival, arrivals::Expected, remote};
use crate::{
    event_loop::{Source, Time, current, labelled, queue_task},
    heap::Result,
    runtime::{
        closure_job, current_site,
        observe::{self, Cause, Event, Work},
    },
};

/// How long work on another thread usually takes in virtual time.
pub(crate) const OFFLOAD_LATENCY: Duration = Duration::from_micros(100);

/// What kind of work leaves the loop's thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Offload {
    /// It waits for nobody, as a file operation. Under virtual time it is done at the moment it
    /// completes, so that its effects too are in a repeatable order.
    Brief,
    /// It may take long or wait for other threads, and always has a thread.
    Long,
}

/// Runs `work` on a pool thread and then `complete` as an I/O task, keeping the loop alive
/// meanwhile. Under virtual time completions come in the order of starting, or the chooser's, and
/// time does not pass them. A panic in `work` resumes on the loop's thread.
pub(crate) fn offload<T: Send + 'static>(
    kind: Offload,
    label: String,
    work: impl FnOnce() -> T + Send + 'static,
    complete: impl FnOnce(T) -> Result<()> + 'static,
) -> Arrival {
    let outcome = Arc::new(Mutex::new(None));
    let place = outcome.clone();
    let work = move || {
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        *place.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
    };
    let complete = move || {
        let outcome = outcome.lock().unwrap_or_else(PoisonError::into_inner).take();
        match outcome.expect("the work is done before it completes") {
            Ok(output) => complete(output),
            Err(panic) => panic::resume_unwind(panic),
        }
    };
    let work_label = observe::is_observed().then(|| Work::new(Cause::Io).detail(&label));
    let work_id = work_label.as_ref().map(|work| work.id);
    let job = match work_label {
        Some(work) => {
            observe::emit(|| Event::Waiting { work: work.clone(), due: None });
            labelled(closure_job(complete), || work)
        }
        None => closure_job(complete),
    };
    let deliver = move || queue_task(Source::Io, job);
    start_offload(kind, label, work_id, Box::new(work), Box::new(deliver))
}

fn start_offload(
    kind: Offload,
    label: String,
    work_id: Option<u64>,
    work: Box<dyn FnOnce() + Send>,
    deliver: Box<dyn FnOnce()>,
) -> Arrival {
    let core = current();
    let now = core.clock.now();
    let usual = if core.clock.is_virtual() { now + OFFLOAD_LATENCY } else { Time::MAX };
    let expect = |thread, deliver| {
        let (site, latest) = (current_site(), usual + core.slack());
        let expected = Expected {
            label,
            site,
            earliest: now,
            latest,
            sender: None,
            thread,
            work: work_id,
            deliver,
        };
        core.outside.expect(usual, expected)
    };
    if core.clock.is_virtual() && kind == Offload::Brief {
        let work_and_deliver = || {
            work();
            deliver();
        };
        return expect(None, Box::new(work_and_deliver));
    }
    let arrival = expect(Some(false), deliver);
    let remote = remote();
    let work_and_report = move || {
        work();
        remote.post(move || arrival.finished_running());
    };
    blocking::unblock(work_and_report).detach();
    arrival
}
