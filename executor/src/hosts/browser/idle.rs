//! Idle callbacks: <https://w3c.github.io/requestidlecallback/>.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use super::{
    Browser, browser,
    post_task::in_background,
    task::{Action, Origin, Scheduled},
};
use crate::{
    event_loop::{Time, advance_to, choose, is_choosing, now, read_clock, run_callback, slack},
    heap::{Gc, Job, Native, Obj, Result, Value, lit, traced},
    runtime::{
        Call, Class, Member, SortedMap, class, closure_job, getter, method,
        observe::{self, Cause, Event},
    },
    web::events::{arguments, interface},
};

const LONGEST_PERIOD: Duration = Duration::from_millis(50);
/// Chromium starts no period that a timer or a frame would end sooner than this.
const SHORTEST_PERIOD: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(super) struct Idle {
    requests: RefCell<SortedMap<i32, Request>>,
    last_id: Cell<i32>,
    /// The latest request that the current period serves.
    last_served: Cell<i32>,
    /// The next period cannot start before this.
    period_end: Cell<Time>,
    /// While exploring: the deadline that a period was last offered to precede.
    offered_before: Cell<Option<Time>>,
}

struct Request {
    callback: Value,
    origin: Origin,
    /// The id under which an observer knows it.
    work: u64,
    timeout: Option<Gc<Scheduled>>,
}

impl Idle {
    pub(super) fn is_wanted(&self) -> bool {
        !self.requests.borrow().is_empty()
    }

    pub(super) fn end_period(&self, now: Time) {
        self.period_end.set(self.period_end.get().min(now));
    }

    fn first_id(&self) -> Option<i32> {
        self.requests.borrow().first().map(|(id, _)| id)
    }

    fn is_serving(&self, now: Time) -> bool {
        now < self.period_end.get()
            && self.first_id().is_some_and(|id| id <= self.last_served.get())
    }
}

impl Browser {
    /// When an idle callback can run, unless a timer or a frame comes first.
    pub(super) fn next_idle_callback(&self, now: Time) -> Option<Time> {
        if self.idle.is_serving(now) {
            return Some(now);
        }
        let start = now.max(self.idle.period_end.get());
        let has_room =
            || self.next_timer_or_frame().is_none_or(|next| next >= start + SHORTEST_PERIOD);
        (self.idle.is_wanted() && has_room()).then_some(start)
    }

    pub(super) fn is_idle_callback_ready(&self, now: Time) -> bool {
        self.next_idle_callback(now) == Some(now)
    }

    /// Called when no task is ready.
    pub(super) fn take_idle_callback(&self) -> Option<Job> {
        let id = self.idle.first_id()?;
        if !self.is_idle_callback_ready(now()) && !self.may_start_period_early() {
            return None;
        }
        if !self.idle.is_serving(now()) {
            self.idle.last_served.set(self.idle.last_id.get());
            self.idle.period_end.set(self.idle_deadline(now() + LONGEST_PERIOD));
        }
        observe::emit(|| Event::Phase("idle"));
        let request = self.take_request(id)?;
        self.frames.note_start(request.origin);
        let deadline = Deadline(Some(self.idle.period_end.get()));
        Some(closure_job(move || request.run(deadline)))
    }

    /// While exploring, a period may start just before a timer that usually precedes it.
    fn may_start_period_early(&self) -> bool {
        let Some(timer) = self.timers.first().filter(|_| is_choosing()) else { return false };
        let (due, start) = (timer.due.get(), now().max(self.idle.period_end.get()));
        let is_early = due < start + SHORTEST_PERIOD
            && start <= due + slack()
            && self.frames.due().is_none_or(|frame| frame > due)
            && self.idle.offered_before.replace(Some(due)) != Some(due)
            && choose(2, |_| format!("an idle period began before {}", timer.origin)) == 1;
        if is_early {
            advance_to(Time::ZERO + due.elapsed().saturating_sub(SHORTEST_PERIOD));
            self.idle.end_period(now());
        }
        is_early
    }

    fn idle_deadline(&self, latest: Time) -> Time {
        self.next_timer_or_frame().map_or(latest, |next| next.min(latest))
    }

    fn take_request(&self, id: i32) -> Option<Request> {
        let request = self.idle.requests.borrow_mut().remove(id)?;
        request.timeout.iter().for_each(|timeout| self.cancel(timeout));
        Some(request)
    }
}

impl Request {
    fn run(self, deadline: Deadline) -> Result<()> {
        let deadline = Obj::new(IDLE_DEADLINE.prototype(), deadline).into();
        let call = || in_background(|| self.callback.call_with(&[deadline])).map(drop);
        run_callback(|| observe::running(self.work, call));
        Ok(())
    }
}

/// The end of the period, or `None` if the request timed out.
struct Deadline(Option<Time>);
traced!(Deadline {});
impl Native for Deadline {}

static IDLE_DEADLINE: Class = interface!("IdleDeadline").members(&[
    getter!("didTimeout", |call| Ok(call.receiver::<Deadline>()?.0.is_none().into())),
    method!("timeRemaining", 0, |call| {
        let end =
            call.receiver::<Deadline>()?.0.map_or(Time::ZERO, |end| browser().idle_deadline(end));
        Ok(((end - read_clock()).as_secs_f64() * 1e3).into())
    }),
]);

fn request(call: &Call) -> Result {
    let callback = arguments::callback(call, "Window")?.clone();
    let millis = arguments::option(call.arg(1), lit!("timeout"))?.to_int32()?.cast_unsigned();
    let browser = browser();
    let id = browser.idle.last_id.get() + 1;
    browser.idle.last_id.set(id);
    let origin = Origin::calling(Cause::Idle, &callback);
    let work = origin.work();
    let timeout = (millis > 0).then(|| {
        let expire = closure_job(move || {
            super::browser().take_request(id).map_or(Ok(()), |request| request.run(Deadline(None)))
        });
        let mut timeout = Scheduled::new(origin, Action::Job(expire));
        timeout.origin.detail = "its timeout";
        browser.schedule(timeout, Duration::from_millis(millis.into()))
    });
    browser
        .idle
        .requests
        .borrow_mut()
        .insert(id, Request { callback, origin, work: work.id, timeout });
    observe::emit(|| Event::Waiting { work, due: None });
    Ok(id.into())
}

fn cancel(call: &Call) -> Result {
    if let Some(request) = browser().take_request(call.arg(0).to_int32()?) {
        observe::emit(|| Event::Cancelled { id: request.work });
    }
    Ok(Value::UNDEFINED)
}

pub(super) static GLOBALS: &[Member] = &[
    method!("requestIdleCallback", 1, request),
    method!("cancelIdleCallback", 1, cancel),
    class!(IDLE_DEADLINE),
];
