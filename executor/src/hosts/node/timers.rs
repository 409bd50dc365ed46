//! Setting and clearing timers, and the pass that runs the due ones.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    time::Duration,
};

use super::{
    callback::Callback,
    emit_warning,
    timeout::{State, Timeout},
    timer_lists::TimerLists,
};
use crate::{
    event_loop::{
        OFFLOAD_LATENCY, Time, advance_to, choose, current, expects_arrival, is_choosing,
        is_virtual, maybe_reach, now, start_timer, unlabelled,
    },
    heap::{Job, Obj, Result, Value},
    runtime::{
        Site, current_site, number_to_string,
        observe::{self, Cause, Event, Work},
    },
};

const LONGEST_DELAY: f64 = i32::MAX as f64;

#[derive(Default)]
pub(super) struct Timers {
    lists: RefCell<TimerLists>,
    /// How many live timers keep the loop alive.
    referenced: Cell<usize>,
    /// The time that the current pass read when it began; `None` if it found nothing due.
    pass: Cell<Option<Time>>,
    /// The timer that follows the last one in its list. It is chosen before the drain between them.
    chosen: RefCell<Option<Obj<Timeout>>>,
    /// The timers that a program has turned into numbers.
    by_number: RefCell<HashMap<u32, Obj<Timeout>>>,
    last_number: Cell<u32>,
    /// Where live timers were set, by their ids: intervals, for the report of a runaway, and while
    /// exploring all, for explanations.
    sites: RefCell<HashMap<u64, Site>>,
    has_started: Cell<bool>,
    warned_of_negative: Cell<bool>,
    warned_of_nan: Cell<bool>,
}

impl Timers {
    pub(super) fn keep_loop_alive(&self) -> bool {
        self.referenced.get() > 0
    }

    pub(super) fn next_deadline(&self) -> Option<Time> {
        if self.has_chosen() { Some(Time::ZERO) } else { self.lists.borrow().next_deadline() }
    }

    /// A delay in whole milliseconds. Anything out of range counts as 1, with a warning.
    #[inline]
    pub(super) fn duration_of(&self, delay: &Value) -> Result<u32> {
        let millis = if delay.is_undefined() { 1.0 } else { delay.to_number()? };
        if !(0.0..=LONGEST_DELAY).contains(&millis) {
            self.warn_of(millis);
            return Ok(1);
        }
        Ok((millis as u32).max(1))
    }

    #[cold]
    fn warn_of(&self, millis: f64) {
        let (name, fault) = if millis > LONGEST_DELAY {
            ("TimeoutOverflowWarning", "does not fit into a 32-bit signed integer")
        } else if millis < 0.0 && !self.warned_of_negative.replace(true) {
            ("TimeoutNegativeWarning", "is a negative number")
        } else if millis.is_nan() && !self.warned_of_nan.replace(true) {
            ("TimeoutNaNWarning", "is not a number")
        } else {
            return;
        };
        let millis = number_to_string(millis);
        emit_warning(name, &format!("{millis} {fault}.\nTimeout duration was set to 1."));
    }

    /// Starts a timer that is new, or starts one again.
    #[inline]
    pub(super) fn start(&self, timer: &Obj<Timeout>) {
        if (timer.repeats || is_choosing())
            && let Some(site) = current_site()
        {
            self.sites.borrow_mut().entry(timer.id()).or_insert(site);
        }
        self.arm(timer, start_timer(timer.delay()));
        observe::emit(|| timer.waiting(self.work(timer)));
    }

    fn work(&self, timer: &Obj<Timeout>) -> Work {
        let cause = if timer.repeats { Cause::Interval } else { Cause::Timeout };
        let work = Work::new(cause(timer.duration.into()))
            .id(timer.id())
            .calling(&timer.callback.function());
        work.site(self.sites.borrow().get(&timer.id()).copied())
    }

    pub(super) fn set_for_job(
        &self,
        start: Option<Time>,
        delay: Duration,
        job: Job,
        keeps_alive: bool,
    ) -> Obj<Timeout> {
        let millis = delay.as_secs().saturating_mul(1000);
        let millis = millis.saturating_add(delay.subsec_nanos().div_ceil(1_000_000).into()).max(1);
        let (job, work) = if observe::is_observed() {
            let (job, work) = unlabelled(job, Cause::Timeout(millis as f64));
            (job, Some(work))
        } else {
            (job, None)
        };
        // A delay too long for a list's duration gets one that JavaScript cannot ask for, and starts
        // later by the rest.
        let duration = millis.try_into().unwrap_or(millis as u32 | 1 << 31);
        let timer = Timeout::create(Callback::for_job(job), duration, false);
        timer.is_referenced.set(keeps_alive);
        let excess = Duration::from_millis(millis - u64::from(duration));
        let start = start.unwrap_or_else(|| start_timer(delay.max(timer.delay())));
        self.arm(&timer, start + excess);
        if let Some(work) = work {
            observe::emit(|| timer.waiting(Work::id(work, timer.id())));
        }
        timer
    }

    #[inline]
    fn arm(&self, timer: &Obj<Timeout>, start: Time) {
        let mut lists = self.lists.borrow_mut();
        match timer.state.replace(State::Listed) {
            State::Listed => lists.remove(timer),
            State::Running => {}
            State::Done => self.count(timer, 1),
        }
        timer.start.set(start);
        lists.insert(timer.clone());
    }

    fn count(&self, timer: &Timeout, change: isize) {
        if timer.is_referenced.get() {
            self.referenced.set(self.referenced.get().wrapping_add_signed(change));
        }
    }

    pub(super) fn set_referenced(&self, timer: &Timeout, is_referenced: bool) {
        let is_live = isize::from(timer.state.get() != State::Done);
        self.count(timer, -is_live);
        timer.is_referenced.set(is_referenced);
        self.count(timer, is_live);
    }

    pub(super) fn clear(&self, timer: &Obj<Timeout>) {
        if timer.state.get() == State::Listed {
            observe::emit(|| Event::Cancelled { id: timer.id() });
            self.lists.borrow_mut().remove(timer);
        }
        if timer.state.get() != State::Done {
            if timer.is_referenced.get() {
                self.lists.borrow_mut().drop_list_if_empty(timer.duration);
            }
            self.retire(timer);
        }
        timer.callback.clear();
    }

    fn retire(&self, timer: &Obj<Timeout>) {
        if !self.sites.borrow().is_empty() {
            self.sites.borrow_mut().remove(&timer.id());
        }
        timer.state.set(State::Done);
        self.count(timer, -1);
        if timer.number.get() != 0 {
            self.by_number.borrow_mut().remove(&timer.number.get());
        }
    }

    /// The number by which `clearTimeout` also knows the timer.
    pub(super) fn number_of(&self, timer: &Obj<Timeout>) -> u32 {
        if timer.number.get() == 0 {
            self.last_number.set(self.last_number.get().wrapping_add(1).max(1));
            timer.number.set(self.last_number.get());
            if timer.state.get() != State::Done {
                self.by_number.borrow_mut().insert(timer.number.get(), timer.clone());
            }
        }
        timer.number.get()
    }

    pub(super) fn numbered(&self, number: u32) -> Option<Obj<Timeout>> {
        self.by_number.borrow().get(&number).cloned()
    }

    /// This stands in for how long a real Node takes to get its loop going: long
    /// enough for a small file operation, and over a millisecond once it has set up its console.
    pub(super) fn begin_opening_pass(&self, has_ready_work: bool) {
        let has_rival = has_ready_work || expects_arrival();
        if !self.has_started.replace(true) && has_rival {
            if is_virtual() && expects_arrival() {
                advance_to(now() + OFFLOAD_LATENCY);
            }
            let soon = self.next_deadline().filter(|&due| due - now() <= Duration::from_millis(1));
            if let Some(due) = soon.filter(|&due| due > now() && current().has_written.get()) {
                if choose(2, |_| "the loop started before the 1 ms timer was due".to_owned()) == 1 {
                    return self.pass.set(None);
                }
                advance_to(due);
            }
        }
        self.begin_pass();
    }

    pub(super) fn begin_pass(&self) {
        if self.lists.borrow().is_empty() {
            return self.pass.set(None);
        }
        if is_choosing() {
            while self.maybe_reach_next() {}
        }
        let now = now();
        self.pass.set(self.next_deadline().is_some_and(|deadline| deadline <= now).then_some(now));
    }

    fn maybe_reach_next(&self) -> bool {
        let now = now();
        let is_first_due = self.next_deadline().is_some_and(|deadline| deadline <= now);
        let after = if is_first_due { Time::from_millis(now.whole_millis() + 1) } else { now };
        let next = self.lists.borrow().first_due_from(after);
        next.is_some_and(|timer| maybe_reach(timer.deadline(), || self.describe(&timer)))
    }

    fn describe(&self, timer: &Obj<Timeout>) -> String {
        match self.sites.borrow().get(&timer.id()) {
            Some(site) => format!("the {} ms timer set at {site}", timer.duration),
            None => format!("the {} ms timer", timer.duration),
        }
    }

    pub(super) fn has_chosen(&self) -> bool {
        self.chosen.borrow().is_some()
    }

    /// Whether the pass has another list to turn to.
    pub(super) fn has_expired_list(&self) -> bool {
        self.pass
            .get()
            .and_then(|now| self.lists.borrow().expired_list(now.whole_millis()))
            .is_some()
    }

    /// All the due timers of one list run before any of the next list's.
    pub(super) fn next_in_pass(&self) -> Option<Job> {
        let now = self.pass.get()?.whole_millis();
        let chosen = self.chosen.take().filter(|timer| timer.state.get() == State::Listed);
        let timer = chosen.or_else(|| {
            let mut lists = self.lists.borrow_mut();
            loop {
                let duration = lists.expired_list(now)?;
                if let Some(timer) = lists.due_timer(duration, now) {
                    return Some(timer);
                }
            }
        })?;
        // Node counts in whole milliseconds, but a timer here is never early.
        if Some(timer.deadline()) > self.pass.get() && timer.deadline().whole_millis() <= now {
            advance_to(timer.deadline());
        }
        Some(Job::new(timer.into(), Ok(Value::UNDEFINED)))
    }

    /// Calls the timer back. An interval starts again when that returns or throws, counting from
    /// just before the call.
    pub(super) fn fire(&self, timer: &Obj<Timeout>) -> Result<()> {
        self.lists.borrow_mut().remove(timer);
        timer.state.set(State::Running);
        let result = observe::running(timer.id(), || {
            let restart = timer.repeats.then(|| start_timer(timer.delay()));
            let result = timer.callback.call(timer.value());
            match restart {
                Some(start) if !timer.callback.is_cleared() => {
                    self.arm(timer, start);
                    observe::emit(|| timer.waiting(self.work(timer)));
                }
                _ if timer.state.get() == State::Running => self.retire(timer),
                _ => {}
            }
            result
        });
        let now = self.pass.get().unwrap_or_default().whole_millis();
        self.chosen.replace(self.lists.borrow_mut().due_timer(timer.duration, now));
        result
    }
}
