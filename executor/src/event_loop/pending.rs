//! What is queued or waited for, and where it came from, as read from the event stream.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    fmt::{self, Write},
    rc::Rc,
    time::Duration,
};

use super::Core;
use crate::runtime::{
    FunctionInfo, Order, Site, current_site,
    observe::{self, Cause, Event, Observer, Work},
    with_state,
};

/// How many items a report lists.
const REPORTED: usize = 12;

/// Where pending work waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Queue {
    /// Node's `process.nextTick` queue.
    NextTick,
    /// Promise reactions, `queueMicrotask` callbacks and woken Rust tasks.
    Microtask,
    /// Tasks that are ready, such as immediates, messages and the browser's due timers.
    Task,
    /// Animation callbacks for the next frame.
    Render,
    /// Not ready yet: timers, and requests in flight.
    Waiting,
}

/// A piece of work that has yet to run. It prints as, say, `setTimeout(retry, 100) at app.js:7:3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pending {
    /// Where it waits.
    pub queue: Queue,
    /// What it is, in words.
    pub description: String,
    /// The `file:line:column` of the code that created it.
    pub created_at: Option<String>,
    /// When it falls due on the loop's clock, if that is known.
    pub due: Option<Duration>,
}

impl fmt::Display for Pending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.description)?;
        self.created_at.iter().try_for_each(|site| write!(formatter, " at {site}"))
    }
}

struct Entry {
    work: Work,
    queue: Queue,
    due: Option<f64>,
    site: Option<Site>,
    serial: u64,
}

impl Entry {
    fn to_pending(&self) -> Pending {
        Pending {
            queue: self.queue,
            description: describe(&self.work),
            created_at: self
                .work
                .location
                .map(ToString::to_string)
                .or_else(|| Some(self.site?.to_string())),
            due: self.due.and_then(|due| Duration::try_from_secs_f64(due / 1e3).ok()),
        }
    }
}

fn describe(work: &Work) -> String {
    let callback = work.callback.as_deref().filter(|name| !name.is_empty()).unwrap_or("callback");
    let what = match work.cause {
        Cause::Timeout(delay) if work.callback.is_some() => {
            format!("setTimeout({callback}, {delay})")
        }
        Cause::Timeout(delay) => format!("a timer of {delay} ms"),
        Cause::Interval(period) => format!("setInterval({callback}, {period})"),
        Cause::Immediate => format!("setImmediate({callback})"),
        Cause::NextTick => format!("process.nextTick({callback})"),
        Cause::QueueMicrotask => format!("queueMicrotask({callback})"),
        Cause::AnimationFrame => format!("requestAnimationFrame({callback})"),
        Cause::Idle => format!("requestIdleCallback({callback})"),
        Cause::PostTask => format!("scheduler.postTask({callback})"),
        Cause::Then => format!("then({callback})"),
        Cause::Catch => format!("catch({callback})"),
        Cause::Await => "await".to_owned(),
        Cause::AdoptThenable => "adopting a thenable".to_owned(),
        Cause::RustPoll => "a Rust task".to_owned(),
        Cause::Io => "I/O".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    };
    if work.detail.is_empty() { what } else { format!("{what}: {}", work.detail) }
}

/// Follows a loop's work from the moment it is attached.
#[derive(Default)]
pub(crate) struct Tracker {
    entries: RefCell<HashMap<u64, Entry>>,
    serial: Cell<u64>,
    /// The work that is running.
    running: RefCell<Option<Entry>>,
    timers_started: Cell<u64>,
    /// How often each kind of work has run, if this tracker is looking for a runaway.
    tally: Option<RefCell<HashMap<String, u64>>>,
    /// The observer that was there first.
    earlier: Option<Rc<dyn Observer>>,
}

impl Tracker {
    /// Starts to follow the current loop, beside any observer that it has.
    pub(crate) fn attach(tallies: bool) -> Rc<Self> {
        let (earlier, had_calls) =
            with_state(|state| (state.observer.borrow().clone(), state.calls_observed.get()));
        let wants_calls = had_calls || (tallies && earlier.is_none());
        let tracker =
            Rc::new(Self { earlier, tally: tallies.then(RefCell::default), ..Self::default() });
        observe::set_observer(Some(tracker.clone()));
        observe::set_calls(wants_calls);
        tracker
    }

    pub(crate) fn timers_started(&self) -> u64 {
        self.timers_started.get()
    }

    pub(crate) fn pending(&self) -> Vec<Pending> {
        let entries = self.entries.borrow();
        let mut pending: Vec<_> =
            entries.values().map(|entry| (entry.to_pending(), entry.serial)).collect();
        pending.order_by_key(|(item, serial)| {
            (item.queue, item.due.unwrap_or(Duration::MAX), *serial)
        });
        pending.into_iter().map(|(item, _)| item).collect()
    }

    /// The work that ran most often, in words.
    pub(super) fn busiest(&self) -> Vec<String> {
        let mut tally: Vec<_> = self.tally.iter().flat_map(RefCell::take).collect();
        tally.order_by(|left, right| right.1.cmp(&left.1).then_with(|| left.0.cmp(&right.0)));
        tally.into_iter().map(|(what, count)| format!("{count} x {what}")).collect()
    }

    fn add(&self, work: &Work, queue: Queue, due: Option<f64>) {
        let mut entries = self.entries.borrow_mut();
        let site = work.site.or_else(|| entries.get(&work.id)?.site).or_else(current_site);
        let serial = self.serial.replace(self.serial.get() + 1);
        entries.insert(work.id, Entry { work: work.clone(), queue, due, site, serial });
    }

    fn start(&self, id: u64) {
        let Some(entry) = self.entries.borrow_mut().remove(&id) else { return };
        if matches!(entry.work.cause, Cause::Timeout(_) | Cause::Interval(_)) {
            self.timers_started.set(self.timers_started.get() + 1);
        }
        self.running.replace(Some(entry));
    }

    /// Work made before the tracker came, or by no JavaScript, is placed by the function it calls.
    fn place_running(&self, function: &'static FunctionInfo) {
        if let Some(entry) = self.running.borrow_mut().as_mut() {
            entry.site = entry.site.or_else(|| observe::definition(function));
        }
    }

    fn finish(&self, id: u64) {
        let finished = self.running.borrow_mut().take_if(|entry| entry.work.id == id);
        if let Some((tally, entry)) = self.tally.as_ref().zip(finished) {
            let mut what = entry.to_pending().to_string();
            let line =
                entry.site.map(|site| site.line_text().trim()).filter(|line| !line.is_empty());
            if let Some(line) = line {
                let _ = write!(what, "\n      {line:.120}");
            }
            *tally.borrow_mut().entry(what).or_default() += 1;
        }
    }
}

impl Observer for Tracker {
    fn observe(&self, event: Event) {
        match &event {
            Event::Waiting { work, due } => self.add(work, Queue::Waiting, *due),
            Event::Queued { work, queue } => {
                let queue = match queue {
                    observe::Queue::NextTick => Queue::NextTick,
                    observe::Queue::Microtask => Queue::Microtask,
                    observe::Queue::Task => Queue::Task,
                    observe::Queue::Render => Queue::Render,
                };
                self.add(work, queue, None);
            }
            Event::Started { id } => self.start(*id),
            Event::Call { function, .. } => self.place_running(function),
            Event::Finished { id } => self.finish(*id),
            Event::Cancelled { id } => drop(self.entries.borrow_mut().remove(id)),
            _ => {}
        }
        if let Some(earlier) = &self.earlier {
            earlier.observe(event);
        }
    }
}

impl Core {
    /// Says that the loop cannot go on, and what is left waiting.
    pub(crate) fn stall_report(&self, reason: &str) -> String {
        let mut items = self.outside.describe();
        items.extend(self.describe_tasks());
        self.report(reason, "Still pending", items)
    }

    pub(super) fn report(&self, reason: &str, heading: &str, items: Vec<String>) -> String {
        let mut report = format!("at {} on the loop's clock, {reason}.", self.clock.now());
        if !items.is_empty() {
            let _ = write!(report, "\n{heading}:");
        }
        for item in items.iter().take(REPORTED) {
            let _ = write!(report, "\n  {item}");
        }
        if items.len() > REPORTED {
            let _ = write!(report, "\n  and {} more", items.len() - REPORTED);
        }
        report
    }
}
