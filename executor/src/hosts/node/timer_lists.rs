//! Node's timer bookkeeping: one first-in, first-out list for each duration, and a queue of lists.
//!
//! The order of timers is the order of their lists' keys, in whole milliseconds. A key can be older
//! than its list's first timer, which is how a later deadline sometimes overtakes an earlier one.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use hashbrown::HashTable;

use super::timeout::Timeout;
use crate::{
    event_loop::Time,
    heap::{Obj, prefetch},
};

/// The millisecond at which a list expires, the serial number that breaks ties, and its duration, in one number that
/// compares without a branch. The first two have 48 bits each, which outlast any run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u128);

impl Key {
    fn new(expiry: u64, serial: u64, duration: u32) -> Key {
        Key(u128::from(expiry) << 80 | u128::from(serial) << 32 | u128::from(duration))
    }

    fn expiry(self) -> u64 {
        (self.0 >> 80) as u64
    }

    fn duration(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Default)]
pub(super) struct TimerLists {
    lists: HashTable<List>,
    /// Also has keys that no list has any more, but never first.
    queue: BinaryHeap<Reverse<Key>>,
    /// The last key to be made, which is not in the queue yet. Its list often goes before another comes.
    newest: Option<Key>,
    next_serial: u64,
    /// The buffer of the last list to be dropped, for the next one.
    spare: VecDeque<Option<Obj<Timeout>>>,
}

struct List {
    key: Key,
    /// A removed timer leaves a gap, so that the others keep their positions. No gap is at an end.
    timers: VecDeque<Option<Obj<Timeout>>>,
    first_position: u32,
    gaps: usize,
}

impl List {
    fn duration(&self) -> u32 {
        self.key.duration()
    }

    fn first(&self) -> Option<&Obj<Timeout>> {
        self.timers.front()?.as_ref()
    }

    /// The timers of one list lie far apart when there are many, so each would wait for memory in turn.
    fn prefetch(&self) {
        let ahead = |distance| self.timers.get(distance).and_then(Option::as_ref);
        ahead(8).into_iter().for_each(|timer| prefetch(timer.id()));
        ahead(4).into_iter().for_each(|timer| timer.callback.prefetch());
    }

    fn push(&mut self, timer: Obj<Timeout>) {
        timer.position.set(self.first_position.wrapping_add(self.timers.len() as u32));
        self.timers.push_back(Some(timer));
    }

    fn remove(&mut self, position: u32) -> Option<Obj<Timeout>> {
        let removed = self.timers[position.wrapping_sub(self.first_position) as usize].take();
        self.gaps += 1;
        while self.timers.pop_front_if(|timer| timer.is_none()).is_some() {
            self.first_position = self.first_position.wrapping_add(1);
            self.gaps -= 1;
        }
        while self.timers.pop_back_if(|timer| timer.is_none()).is_some() {
            self.gaps -= 1;
        }
        if self.gaps > 32 && self.gaps > self.timers.len() / 2 {
            self.gaps = 0;
            std::mem::take(&mut self.timers)
                .into_iter()
                .flatten()
                .for_each(|timer| self.push(timer));
        }
        removed
    }
}

fn spread(duration: u32) -> u64 {
    u64::from(duration).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26)
}

impl TimerLists {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    fn list(&self, duration: u32) -> Option<&List> {
        self.lists.find(spread(duration), |list| list.duration() == duration)
    }

    fn list_mut(&mut self, duration: u32) -> Option<&mut List> {
        self.lists.find_mut(spread(duration), |list| list.duration() == duration)
    }

    fn enqueue(&mut self, expiry: u64, duration: u32) -> Key {
        self.next_serial += 1;
        let key = Key::new(expiry, self.next_serial, duration);
        if let Some(older) = self.newest.replace(key) {
            self.queue.push(Reverse(older));
        }
        key
    }

    fn first_key(&self) -> Option<Key> {
        self.queue.peek().map(|first| first.0).into_iter().chain(self.newest).min()
    }

    fn is_stale(&self, key: Key) -> bool {
        self.list(key.duration()).is_none_or(|list| list.key != key)
    }

    /// Call when a list has given up `key`.
    fn drop_key(&mut self, key: Key) {
        if self.newest.take_if(|newest| *newest == key).is_some() {
            return;
        }
        while self.queue.peek().is_some_and(|first| self.is_stale(first.0)) {
            self.queue.pop();
        }
        if self.queue.len() > 2 * self.lists.len() + 32 {
            self.queue = self.lists.iter().map(|list| Reverse(list.key)).collect();
            self.newest = None;
        }
    }

    /// Appending to a list leaves its key alone.
    pub(super) fn insert(&mut self, timer: Obj<Timeout>) {
        let duration = timer.duration;
        if let Some(list) = self.list_mut(duration) {
            return list.push(timer);
        }
        let key = self.enqueue(timer.deadline().whole_millis(), duration);
        let mut list =
            List { key, timers: std::mem::take(&mut self.spare), first_position: 0, gaps: 0 };
        list.push(timer);
        self.lists.insert_unique(spread(duration), list, |list| spread(list.duration()));
    }

    /// Leaves the list and its key in place. The caller's reference keeps the timer from being
    /// destroyed while the lists are borrowed.
    pub(super) fn remove(&mut self, timer: &Obj<Timeout>) {
        if let Some(list) = self.list_mut(timer.duration) {
            list.remove(timer.position.get());
        }
    }

    pub(super) fn drop_list_if_empty(&mut self, duration: u32) {
        let is_empty = |list: &List| list.duration() == duration && list.timers.is_empty();
        if let Ok(entry) = self.lists.find_entry(spread(duration), is_empty) {
            let (list, _) = entry.remove();
            self.drop_key(list.key);
            if list.timers.capacity() <= 64 {
                self.spare = list.timers;
            }
        }
    }

    /// The duration of the first list, if it has expired by the millisecond `now`.
    pub(super) fn expired_list(&self, now: u64) -> Option<u32> {
        self.first_key().filter(|key| key.expiry() <= now).map(Key::duration)
    }

    /// The list's first timer, if it is due by the millisecond `now`. If not, the pass is done with
    /// the list, which is dropped if empty and otherwise goes back into the queue, losing ties.
    pub(super) fn due_timer(&mut self, duration: u32, now: u64) -> Option<Obj<Timeout>> {
        let list = self.list(duration)?;
        let Some(first) = list.first() else {
            self.drop_list_if_empty(duration);
            return None;
        };
        let expiry = first.deadline().whole_millis();
        if expiry <= now {
            list.prefetch();
            return Some(first.clone());
        }

        let key = self.enqueue(expiry, duration);
        let old = std::mem::replace(&mut self.list_mut(duration)?.key, key);
        self.drop_key(old);
        None
    }

    /// When a pass will next have something to do. Within its millisecond, that is the exact
    /// deadline of the first timer, which therefore never fires early.
    pub(super) fn next_deadline(&self) -> Option<Time> {
        let (expiry, duration) = self.first_key().map(|key| (key.expiry(), key.duration()))?;
        let exact = self.list(duration)?.first().map(|timer| timer.deadline());
        Some(
            exact.filter(|time| time.whole_millis() == expiry).unwrap_or(Time::from_millis(expiry)),
        )
    }

    /// The first timer that is not due before `time`. For exploring: it is slow.
    pub(super) fn first_due_from(&self, time: Time) -> Option<Obj<Timeout>> {
        let firsts = self
            .lists
            .iter()
            .filter_map(|list| list.timers.iter().flatten().find(|timer| timer.deadline() >= time));
        firsts.min_by_key(|timer| (timer.deadline(), timer.duration)).cloned()
    }
}
