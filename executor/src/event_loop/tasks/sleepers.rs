//! The groups of sleeping futures that one loop has, and which of them hold a timer.
//!
//! A host's timer is costly to keep. So when there are many groups, those far ahead wait in a backlog, and each gets
//! its timer, dated back to its start, before the host could find it due. How Node breaks a tie with another timer
//! depends on all that its lists have held, so there is no backlog once another timer is set or a group is cancelled.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    time::Duration,
};

use super::{
    backlog::Backlog,
    group::{Group, Key, Members},
};
use crate::{
    event_loop::{Core, Time},
    heap::{Gc, Job, JobQueue},
    runtime::observe::is_observed,
};

/// From this many groups on, there are shortcuts and a backlog.
const MANY_GROUPS: usize = 32;
const SHORTCUTS: usize = 4096;
/// More than a host moves the clock while it picks a task.
const LOOKAHEAD: Duration = Duration::from_millis(2);

#[derive(Default)]
pub(super) struct Sleepers {
    /// The groups whose timers have yet to fire.
    armed: RefCell<BTreeMap<Key, Gc<Group>>>,
    /// The groups with no timer. They come after all that are armed, of which there is at least one.
    backlog: RefCell<Backlog>,
    /// When the first of the backlog ends; `None` if that is empty.
    backlog_from: Cell<Option<Time>>,
    /// There is no backlog until a group that ends after this has fired. Zero if there may be one.
    suspended_until: Cell<Time>,
    /// How many other timers have been set.
    pub(super) other_timers: Cell<u64>,
    /// Recent groups, each at its millisecond modulo [`SHORTCUTS`]. Empty until there are many.
    shortcuts: RefCell<Vec<Option<Gc<Group>>>>,
    /// A job for each member of a group whose timer has fired.
    pub(super) due: JobQueue,
    /// The buffer of the last group to finish, for the next one.
    pub(super) spare: Cell<Members>,
}

impl Sleepers {
    #[inline]
    pub(super) fn find(&self, key: Key) -> Option<Gc<Group>> {
        let shortcuts = self.shortcuts.borrow();
        let recent = shortcuts.get(key.millis as usize % SHORTCUTS).and_then(Option::as_ref);
        let recent = recent.filter(|group| group.key == key && group.is_listed.get());
        recent.cloned().or_else(|| self.look_up(key))
    }

    fn look_up(&self, key: Key) -> Option<Gc<Group>> {
        match self.backlog_from.get() {
            Some(from) if from <= key.time() => self.backlog.borrow().get(key),
            _ => self.armed.borrow().get(&key).cloned(),
        }
    }

    pub(super) fn add(&self, core: &Core, group: &Gc<Group>) {
        group.is_listed.set(true);
        let has_many = self.armed.borrow().len() >= MANY_GROUPS;
        let has_backlog = self.backlog_from.get().is_some();
        if has_many || has_backlog {
            let mut shortcuts = self.shortcuts.borrow_mut();
            shortcuts.resize(SHORTCUTS, None);
            shortcuts[group.key.millis as usize % SHORTCUTS] = Some(group.clone());
        }
        // An observer is told of a timer when it is set.
        let may_begin = has_many && self.suspended_until.get() == Time::ZERO && !is_observed();
        if !has_backlog && !may_begin {
            return self.arm(core, group.clone());
        }
        let last = self.armed.borrow().last_key_value().map(|(_, last)| last.clone());
        if last.as_ref().is_some_and(|last| last.key < group.key) {
            return self.postpone(group.clone());
        }
        self.arm(core, group.clone());
        let is_far = |last: &Gc<Group>| last.key.time() > core.clock.now() + LOOKAHEAD;
        if let Some(last) = last.filter(|last| has_many && is_far(last)) {
            self.armed.borrow_mut().remove(&last.key);
            last.clear_timer(core);
            self.postpone(last);
        }
    }

    fn arm(&self, core: &Core, group: Gc<Group>) {
        group.set_timer(core);
        self.armed.borrow_mut().insert(group.key, group);
    }

    fn postpone(&self, group: Gc<Group>) {
        let from = self.backlog_from.get().unwrap_or(Time::MAX);
        self.backlog_from.set(Some(from.min(group.key.time())));
        self.backlog.borrow_mut().insert(group);
    }

    /// Arms a batch of groups, and any more that end by `time`.
    #[inline(never)]
    fn arm_backlog(&self, core: &Core, time: Time) {
        let mut backlog = self.backlog.borrow_mut();
        backlog.iter().take(MANY_GROUPS).for_each(|group| group.warm(core, 1));
        let mut count = 0;
        while count < MANY_GROUPS || backlog.first_time().is_some_and(|first| first <= time) {
            let Some(groups) = backlog.take_first_run() else { break };
            for group in groups {
                self.arm(core, group);
                count += 1;
            }
        }
        self.backlog_from.set(backlog.first_time());
    }

    /// Does without a backlog until every group that there is now has gone.
    #[inline(never)]
    fn suspend_backlog(&self, core: &Core) {
        self.arm_backlog(core, Time::MAX);
        if let Some((last, _)) = self.armed.borrow().last_key_value() {
            self.suspend_until(last.time());
        }
    }

    #[inline]
    fn suspend_until(&self, time: Time) {
        self.suspended_until.set(self.suspended_until.get().max(time));
    }

    /// Takes out a group whose members have all left. The caller then clears its timer.
    pub(super) fn remove(&self, core: &Core, group: &Gc<Group>) {
        if group.is_listed.replace(false) {
            self.suspend_backlog(core);
            self.armed.borrow_mut().remove(&group.key);
        }
    }

    /// Makes the groups up to `key` due, since its timer has fired. A late Node runs its timers list by list: taking
    /// the earlier groups along keeps sleeps in the order of their deadlines.
    pub(super) fn release_up_to(&self, core: &Core, key: Key) {
        let take_first =
            || Some(self.armed.borrow_mut().first_entry().filter(|it| *it.key() <= key)?.remove());
        while let Some(group) = take_first() {
            group.is_listed.set(false);
            group.clear_timer(core);
            group.queue_members(core);
        }
        if self.suspended_until.get() < key.time() {
            self.suspended_until.set(Time::ZERO);
        }
        if self.backlog_from.get().is_some() && self.armed.borrow().is_empty() {
            self.arm_backlog(core, Time::ZERO);
        }
    }
}

impl Core {
    /// The rest of a group runs before the host is asked for another task. If there is none, the host is given the
    /// timers that it may find due.
    #[inline(always)]
    pub(in crate::event_loop) fn next_due_sleeper(&self) -> Option<Job> {
        let sleepers = &self.tasks.sleepers;
        if let Some(job) = sleepers.due.pop() {
            self.task_is_timer.set(true);
            return Some(job);
        }
        if let Some(from) = sleepers.backlog_from.get()
            && let soon = self.clock.now() + LOOKAHEAD
            && from <= soon
        {
            sleepers.arm_backlog(self, soon);
        }
        None
    }

    #[inline]
    pub(in crate::event_loop) fn has_due_sleeper(&self) -> bool {
        !self.tasks.sleepers.due.is_empty()
    }

    /// Call before the host is given a timer that is not a group's, so that older sleeps stay ahead of it.
    #[inline]
    pub(crate) fn make_way_for_timer(&self, deadline: Time) {
        let sleepers = &self.tasks.sleepers;
        sleepers.suspend_until(deadline);
        if !sleepers.armed.borrow().is_empty() {
            sleepers.suspend_backlog(self);
        }
    }

    /// Keeps later sleeps behind a timer that is being set.
    #[inline]
    pub(in crate::event_loop) fn close_groups(&self) {
        let count = &self.tasks.sleepers.other_timers;
        count.set(count.get() + 1);
    }
}
