//! Everything that reaches a loop from outside it: threads, workers and modelled events.

mod arrivals;
mod inbox;
mod offload;
mod workers;

use std::{
    cell::{Cell, OnceCell, RefCell},
    rc::{Rc, Weak},
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use self::{arrivals::Expected, inbox::Door};
pub(crate) use self::{
    arrivals::{Arrival, arrive_between},
    inbox::{Hold, Remote},
    offload::{OFFLOAD_LATENCY, Offload, offload},
    workers::{Worker, spawn_worker},
};
use super::{Core, Time, current, with_current};
use crate::runtime::{Site, SortedMap, current_site};

pub(super) struct Outside {
    id: u64,
    /// The id of the main loop, shared by its workers.
    family: u64,
    door: OnceCell<Door>,
    next_id: Cell<u64>,
    expected: RefCell<SortedMap<Arrival, Expected>>,
    /// While exploring: when the loop last looked outside.
    declined_at: Cell<Option<Time>>,
    keep_alives: RefCell<SortedMap<u64, (&'static str, Option<Site>)>>,
    workers: RefCell<Vec<Rc<Worker>>>,
}

impl Outside {
    pub(super) fn new() -> Self {
        static LOOPS: AtomicU64 = AtomicU64::new(0);
        let id = LOOPS.fetch_add(1, Ordering::Relaxed);
        Self {
            id,
            family: id,
            door: OnceCell::new(),
            next_id: Cell::new(0),
            expected: RefCell::default(),
            declined_at: Cell::new(None),
            keep_alives: RefCell::default(),
            workers: RefCell::default(),
        }
    }

    pub(super) fn is_worker(&self) -> bool {
        self.id != self.family
    }

    fn new_id(&self) -> u64 {
        self.next_id.replace(self.next_id.get() + 1)
    }

    fn door(&self) -> &Door {
        self.door.get_or_init(|| Door::new(self.family))
    }

    fn has_posts(&self) -> bool {
        self.door.get().is_some_and(|door| door.remote.has_posts())
    }

    /// Whether another thread may yet post.
    pub(super) fn is_held(&self) -> bool {
        self.expects_arrival() || self.door.get().is_some_and(|door| door.remote.is_held())
    }

    fn expects_arrival(&self) -> bool {
        !self.expected.borrow().is_empty()
    }

    pub(super) fn is_alive(&self) -> bool {
        !self.keep_alives.borrow().is_empty()
            || self.is_held()
            || self.has_posts()
            || self.workers.borrow().iter().any(|worker| worker.keeps_parent_alive())
    }

    pub(super) fn next_deadline(&self) -> Option<Time> {
        if self.has_posts() {
            return Some(Time::ZERO);
        }
        let workers = self.workers.borrow();
        workers.iter().filter_map(|worker| worker.next_deadline()).chain(self.next_arrival()).min()
    }

    /// What keeps the loop alive from outside, in words.
    pub(super) fn describe(&self) -> Vec<String> {
        let keep_alives = self.keep_alives.borrow();
        let open = keep_alives.values().map(|(label, site)| match site {
            Some(site) => format!("{label} (since {site})"),
            None => (*label).to_owned(),
        });
        open.chain(self.expected.borrow().values().map(Expected::describe)).collect()
    }

    pub(super) fn shut_down(&self) {
        for worker in self.workers.take() {
            worker.stop();
        }
        if let Some(door) = self.door.get() {
            door.remote.close();
        }
        self.expected.take();
    }
}

impl Core {
    pub(crate) fn remote(&self) -> Remote {
        self.outside.door().remote.clone()
    }

    /// Sleeps until another thread posts or lets go, or for `timeout`. It may wake for no reason.
    pub(crate) fn park(&self, timeout: Option<Duration>) {
        self.output.flush();
        if !self.outside.has_posts() {
            self.outside.door().park(timeout);
        }
    }

    /// See [`poll_outside`].
    #[inline]
    pub(crate) fn poll_outside(&self) {
        let outside = &self.outside;
        if outside.has_posts() || outside.expects_arrival() || !outside.workers.borrow().is_empty()
        {
            self.let_in();
        }
        if self.chooser.is_some() {
            self.outside.declined_at.set(Some(self.clock.now()));
        }
    }

    #[inline(never)]
    fn let_in(&self) {
        self.run_workers();
        self.receive_posts();
        self.deliver_arrivals();
    }
}

/// Lets in what has arrived from outside. That may queue tasks, so the host must hold no borrow.
#[inline]
pub(crate) fn poll_outside() {
    with_current(|core| core.poll_outside());
}

/// Whether anything outside the host's own queues keeps the loop alive.
pub(crate) fn outside_is_alive() -> bool {
    with_current(|core| core.outside.is_alive())
}

/// Whether any off-thread work or modelled event is on its way.
pub(crate) fn expects_arrival() -> bool {
    current().outside.expects_arrival()
}

/// A handle on the current loop for other threads.
pub(crate) fn remote() -> Remote {
    current().remote()
}

/// Keeps the loop alive until it is dropped, as a port with a listener does. Unlike a [`Hold`] it
/// promises no event, so a loop with nothing else has stalled.
pub(crate) struct KeepAlive {
    core: Weak<Core>,
    id: u64,
}

impl KeepAlive {
    /// `label` names the holder in a stall's report: "a MessagePort with a listener".
    pub(crate) fn new(label: &'static str) -> Self {
        let core = current();
        let id = core.outside.new_id();
        core.outside.keep_alives.borrow_mut().insert(id, (label, current_site()));
        Self { core: Rc::downgrade(&core), id }
    }
}

impl Drop for KeepAlive {
    fn drop(&mut self) {
        if let Some(core) = self.core.upgrade() {
            core.outside.keep_alives.borrow_mut().remove(self.id);
        }
    }
}
