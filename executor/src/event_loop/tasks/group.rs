//! Sleeping futures.
//!
//! Sleeps that end in the same millisecond form a group, which takes one of the host's timers. When
//! that fires, each member is woken by a task of its own, oldest first, as if each had a timer. Any
//! other timer that is set closes the groups, so that later sleeps stay behind it. Exploring gives
//! every sleep its own timer, because each can race.

use std::{
    cell::{Cell, RefCell},
    mem,
    panic::Location,
    rc::Rc,
    task::{Poll, Waker},
    time::Duration,
};

use smallvec::SmallVec;

use super::Home;
use crate::{
    event_loop::{Core, Time, Timer, current, labelled, with_current},
    heap::{Gc, Job, Managed, Result, Slot, Value, traced},
    runtime::observe::{self, Cause, Event, Work},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// The millisecond in which the group's sleeps end.
    pub(super) millis: u64,
    /// How many other timers had been set when it began.
    other_timers: u64,
}

impl Key {
    pub(super) fn time(self) -> Time {
        Time::from_millis(self.millis)
    }
}

/// What a sleep was asked for, and when.
#[derive(Clone, Copy)]
struct Request {
    start: Time,
    millis: u64,
    site: &'static Location<'static>,
}

impl Request {
    fn work(self) -> Work {
        Work::new(Cause::Timeout(self.millis as f64)).location(self.site)
    }
}

pub(super) struct Group {
    pub(super) key: Key,
    /// The first member's, for which the timer is set.
    request: Request,
    /// Whether its loop's `Sleepers` has it, so that it takes new members.
    pub(super) is_listed: Cell<bool>,
    /// Empty in the backlog, and once it has fired or been cleared.
    timer: Slot,
    members: RefCell<Members>,
    /// The members before this one have had their turn.
    next: Cell<u32>,
    /// How many members have been neither woken nor dropped.
    waiting: Cell<u32>,
}
traced!(Group { timer });

/// A member that leaves makes a gap, so that the others keep their places.
pub(super) type Members = SmallVec<[Option<Member>; 1]>;

pub(super) struct Member {
    waker: Waker,
    deadline: Time,
}

// The inputs of a group's jobs.
const TIMER_FIRED: Value = Value::NULL;
const NEXT_MEMBER: Value = Value::UNDEFINED;

impl Managed for Group {
    fn run(this: Gc<Self>, input: Result) -> Result<()> {
        if input?.is_undefined() {
            with_current(|core| this.wake_next(core));
            Ok(())
        } else {
            this.fire()
        }
    }
}

impl Group {
    #[inline(never)]
    fn open(core: &Core, key: Key, request: Request, may_share: bool) -> Gc<Self> {
        let sleepers = &core.tasks.sleepers;
        let members = sleepers.spare.take().into();
        let (is_listed, timer, next, waiting) = Default::default();
        let group = Gc::new(Self { key, request, is_listed, timer, members, next, waiting });
        if may_share {
            sleepers.add(core, &group);
        } else {
            group.give_to_host(core, None, NEXT_MEMBER);
        }
        group
    }
}

impl Gc<Group> {
    pub(super) fn set_timer(&self, core: &Core) {
        self.give_to_host(core, Some(self.request.start), TIMER_FIRED);
    }

    fn give_to_host(&self, core: &Core, start: Option<Time>, input: Value) {
        let job = labelled(Job::new(self.clone().into(), Ok(input)), || self.request.work());
        let delay = Duration::from_millis(self.request.millis);
        self.timer.set(core.host.set_timer(start, delay, job, true).0);
    }

    pub(super) fn clear_timer(&self, core: &Core) {
        if !self.timer.is_empty() {
            core.host.clear_timer(&Timer(self.timer.take()));
        }
    }

    #[inline(never)]
    fn fire(&self) -> Result<()> {
        let core = current();
        self.timer.take();
        core.tasks.sleepers.release_up_to(&core, self.key);
        core.tasks.sleepers.due.pop().map_or(Ok(()), Job::run)
    }

    /// Brings the tasks of the first members into the processor's cache.
    #[inline]
    pub(super) fn warm(&self, core: &Core, count: usize) {
        for member in self.members.borrow().iter().take(count).flatten() {
            core.tasks.warm(&member.waker);
        }
    }

    pub(super) fn queue_members(&self, core: &Core) {
        if self.waiting.get() > 1 {
            self.warm(core, 64);
        }
        for _ in 0..self.waiting.get() {
            core.tasks.sleepers.due.push(Job::new(self.clone().into(), Ok(NEXT_MEMBER)));
        }
    }

    #[inline]
    fn wake_next(&self, core: &Core) {
        let mut members = self.members.borrow_mut();
        let first = self.next.get() as usize;
        let mut rest = (first..).zip(members.get_mut(first..).unwrap_or_default());
        let next = rest.find_map(|(index, member)| Some((index, member.take()?)));
        let Some((index, Member { waker, deadline })) = next else { return };
        self.next.set(index as u32 + 1);
        if self.waiting.replace(self.waiting.get() - 1) == 1 && members.spilled() {
            members.clear();
            core.tasks.sleepers.spare.set(mem::take(&mut members));
        }
        drop(members);
        // The group's timer may have been for an earlier part of the millisecond.
        core.clock.advance_to(deadline);
        if index == 0 {
            waker.wake()
        } else {
            observe::running(self.work_id(index), || waker.wake())
        }
    }

    /// How an observer knows a member. The first it knows as the timer.
    fn work_id(&self, index: usize) -> u64 {
        self.value().bits() ^ (index as u64).swap_bytes()
    }
}

/// One sleep in progress. Dropping it takes it out of its group.
pub(crate) struct Nap {
    group: Gc<Group>,
    index: usize,
    home: Home,
}

impl Nap {
    #[inline(always)]
    pub(crate) fn start(core: &Rc<Core>, duration: Duration, site: &'static Location) -> Self {
        let part = duration.subsec_nanos().div_ceil(1_000_000);
        let millis = duration.as_secs().saturating_mul(1000).saturating_add(part.into());
        let (group, index) = Self::join(core, millis, site);
        Self { group, index, home: Home::of(core) }
    }

    fn join(core: &Core, millis: u64, site: &'static Location) -> (Gc<Group>, usize) {
        let sleepers = &core.tasks.sleepers;
        let request = Request { start: core.clock.now(), millis, site };
        let deadline = request.start.after_millis(millis);
        let key =
            Key { millis: deadline.whole_millis(), other_timers: sleepers.other_timers.get() };
        let may_share = millis > 0 && core.chooser.is_none();
        let found = if may_share { sleepers.find(key) } else { None };
        let group = found.unwrap_or_else(|| Group::open(core, key, request, may_share));

        group.waiting.set(group.waiting.get() + 1);
        let mut members = group.members.borrow_mut();
        let index = members.len();
        members.push(Some(Member { waker: Waker::noop().clone(), deadline }));
        drop(members);
        if index > 0 {
            observe::emit(|| Event::Waiting {
                work: request.work().id(group.work_id(index)),
                due: Some(deadline.as_millis_f64()),
            });
        }
        (group, index)
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.index < self.group.next.get() as usize
    }

    #[inline]
    pub(crate) fn poll(&self, waker: &Waker) -> Poll<()> {
        if self.is_over() {
            return Poll::Ready(());
        }
        let mut waker = waker.clone();
        if let Some(member) = &mut self.group.members.borrow_mut()[self.index] {
            mem::swap(&mut member.waker, &mut waker);
        }
        Poll::Pending
    }

    /// Whether it waits on the timer of a loop other than the current one.
    #[inline]
    pub(crate) fn is_left_behind(&self) -> bool {
        !self.is_over() && self.home.is_elsewhere()
    }

    fn cancel(&self) {
        let group = &self.group;
        let mut members = group.members.borrow_mut();
        let _dropped_after_the_borrow = members[self.index].take();
        while let Some(None) = members.last() {
            members.pop();
        }
        drop(members);
        group.waiting.set(group.waiting.get() - 1);
        self.home.visit(|| {
            if self.index > 0 {
                observe::emit(|| Event::Cancelled { id: group.work_id(self.index) });
            }
            if group.waiting.get() == 0 {
                let core = current();
                core.tasks.sleepers.remove(&core, group);
                group.clear_timer(&core);
            }
        });
    }
}

impl Drop for Nap {
    #[inline]
    fn drop(&mut self) {
        if !self.is_over() {
            self.cancel();
        }
    }
}
