//! Events on their way to the loop, and the order in which they arrive.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use super::Outside;
use crate::{
    event_loop::{Chooser, Core, Time, current, try_current},
    runtime::{
        Ranked, Site, current_site,
        microtasks::has_microtasks,
        observe::{self, Event},
    },
};

/// For how much virtual time ready tasks go ahead of a thread's result.
const BUSY_PRECEDENCE: Duration = Duration::from_millis(100);
/// How much real time passes before a loop under virtual time says which thread it waits for.
const SILENT_WAIT: Duration = Duration::from_secs(10);

/// Names an event that has yet to arrive. Events are kept in this order: by their usual time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Arrival {
    usual: Time,
    id: u64,
}

impl Ranked for Arrival {
    fn rank(self) -> u128 {
        (self.usual, self.id).rank()
    }
}

pub(super) struct Expected {
    pub(super) label: String,
    pub(super) site: Option<Site>,
    /// While exploring, it may arrive at any time from `earliest` to `latest`.
    pub(super) earliest: Time,
    pub(super) latest: Time,
    /// Events from one sender arrive in order.
    pub(super) sender: Option<u64>,
    /// `Some` if it is the result of a thread, and then whether that is done.
    pub(super) thread: Option<bool>,
    /// The id under which observers know it.
    pub(super) work: Option<u64>,
    pub(super) deliver: Box<dyn FnOnce()>,
}

impl Expected {
    pub(super) fn describe(&self) -> String {
        match self.site {
            Some(site) => format!("{} (started at {site})", self.label),
            None => self.label.clone(),
        }
    }
}

impl Arrival {
    /// Forgets the event, unless it has arrived.
    pub(crate) fn cancel(self) {
        let forgotten = try_current().and_then(|core| core.outside.take(self));
        if let Some(id) = forgotten.and_then(|expected| expected.work) {
            observe::emit(|| Event::Cancelled { id });
        }
    }

    pub(super) fn finished_running(self) {
        let core = current();
        if core.clock.is_virtual() {
            if let Some(expected) = core.outside.expected.borrow_mut().get_mut(self) {
                expected.thread = Some(true);
            }
        } else if let Some(expected) = core.outside.take(self) {
            (expected.deliver)();
        }
    }
}

impl Outside {
    pub(super) fn expect(&self, usual: Time, expected: Expected) -> Arrival {
        let arrival = Arrival { usual, id: self.new_id() };
        self.expected.borrow_mut().insert(arrival, expected);
        arrival
    }

    fn take(&self, arrival: Arrival) -> Option<Expected> {
        self.expected.borrow_mut().remove(arrival)
    }

    pub(in crate::event_loop) fn may_bring_anything_by(&self, time: Time) -> bool {
        !self.workers.borrow().is_empty()
            || self.expected.borrow().values().any(|event| event.earliest <= time)
    }

    /// When the next expected event may arrive.
    pub(super) fn next_arrival(&self) -> Option<Time> {
        let expected = self.expected.borrow();
        let next = match self.declined_at.get() {
            // Events that have been put off are offered again whenever anything else happens.
            Some(now) => {
                let times = expected.iter().flat_map(|(arrival, event)| {
                    let put_off = [event.earliest, arrival.usual].into_iter();
                    put_off.filter(move |&time| time > now).chain([event.latest])
                });
                times.min()
            }
            None => expected.first().map(|(arrival, _)| arrival.usual),
        };
        next.filter(|&time| time != Time::MAX)
    }
}

impl Core {
    pub(super) fn receive_posts(&self) {
        let Some(door) = self.outside.door.get().filter(|door| door.remote.has_posts()) else {
            return;
        };
        for post in door.remote.take_posts() {
            let Some((sender, sent)) = post.stamp.filter(|stamp| stamp.0 != self.outside.id) else {
                (post.action)();
                continue;
            };
            let message = Expected {
                label: "a message between threads".to_owned(),
                site: None,
                earliest: sent,
                latest: sent + self.slack(),
                sender: Some(sender),
                thread: None,
                work: None,
                deliver: post.action,
            };
            self.outside.expect(sent, message);
        }
    }

    pub(super) fn slack(&self) -> Duration {
        self.chooser.as_ref().map_or(Duration::ZERO, |chooser| chooser.slack)
    }

    pub(super) fn deliver_arrivals(&self) {
        while let Some(arrival) = self.pick_arrival() {
            if !self.await_thread(arrival) {
                return;
            }
            if let Some(expected) = self.outside.take(arrival) {
                (expected.deliver)();
            }
        }
    }

    /// Virtual time stands still until the thread behind `arrival` is done. Gives up, for now, if
    /// the loop has work of its own, since the thread may be waiting for that.
    fn await_thread(&self, arrival: Arrival) -> bool {
        let running = || {
            let expected = self.outside.expected.borrow();
            expected
                .get(arrival)
                .filter(|event| event.thread == Some(false))
                .map(Expected::describe)
        };
        let now = self.clock.now();
        let is_busy =
            || has_microtasks() || self.host.next_deadline().is_some_and(|due| due <= now);
        // This must not depend on whether the thread happens to be done.
        let has_thread =
            self.outside.expected.borrow().get(arrival).is_some_and(|event| event.thread.is_some());
        if has_thread
            && is_busy()
            && now < arrival.usual + BUSY_PRECEDENCE
            && self.chooser.is_none()
        {
            return false;
        }
        let (was_busy, mut notice_due) = (is_busy(), Some(Instant::now() + SILENT_WAIT));
        while let Some(work) = running() {
            if notice_due.take_if(|due| *due <= Instant::now()).is_some() {
                eprintln!(
                    "jsloop: still waiting for {work}; virtual time stands still until it is done"
                );
            }
            self.park(notice_due.map(|_| SILENT_WAIT));
            self.receive_posts();
            if is_busy() && !was_busy {
                return false;
            }
        }
        true
    }

    fn pick_arrival(&self) -> Option<Arrival> {
        if let Some(chooser) = &self.chooser {
            return self.choose_arrival(chooser);
        }
        let (first, _) = self.outside.expected.borrow().first()?;
        (first.usual != Time::MAX && first.usual <= self.clock.now()).then_some(first)
    }

    fn choose_arrival(&self, chooser: &Chooser) -> Option<Arrival> {
        let now = self.clock.now();
        let host_deadline = self.host.next_deadline();
        let expected = self.outside.expected.borrow();
        let mut senders = HashSet::new();
        let heads: Vec<(Arrival, &Expected)> = expected
            .iter()
            .filter(|(_, event)| event.sender.is_none_or(|sender| senders.insert(sender)))
            .collect();
        let possible = || heads.iter().filter(|(_, event)| event.earliest <= now);
        let first = possible().next()?;
        let mut options: Vec<_> = possible().map(Some).collect();
        // Waiting is an option of its own only if something else could happen meanwhile.
        let must_come = possible().map(|(_, event)| event.latest).min()?;
        let later_starts = heads.iter().map(|(_, event)| event.earliest).filter(|&time| time > now);
        let has_rival = later_starts.chain(host_deadline).any(|time| time < must_come);
        let is_due = first.0.usual <= now;
        if !is_due {
            if !has_rival && first.0.usual - now <= chooser.slack {
                options.clear();
            }
            options.insert(0, None);
        } else if now < must_come && (has_rival || must_come - now > chooser.slack) {
            options.push(None);
        }
        let picked = chooser.choose(options.len(), &|picked| match options[picked] {
            None => format!("{} took longer than usual", first.1.describe()),
            Some((_, event)) if picked > usize::from(!is_due) => {
                format!("{} arrived at {now}, ahead of {}", event.label, first.1.label)
            }
            Some((_, event)) => format!("{} arrived early, at {now}", event.describe()),
        });
        options[picked].map(|(arrival, _)| *arrival)
    }
}

/// Models an event such as a response, which takes from `shortest` to `longest`. An ordinary run
/// takes the shortest; exploring tries it before and after everything else in that span, widened to
/// the slack. It keeps the loop alive, and `deliver` is called as a posted action is.
pub(crate) fn arrive_between(
    shortest: Duration,
    longest: Duration,
    label: String,
    deliver: impl FnOnce() + 'static,
) -> Arrival {
    let core = current();
    let now = core.clock.now();
    let expected = Expected {
        label,
        site: current_site(),
        earliest: now + shortest,
        latest: (now + longest).max(now + shortest + core.slack()),
        sender: None,
        thread: None,
        work: None,
        deliver: Box::new(deliver),
    };
    core.outside.expect(now + shortest, expected)
}
