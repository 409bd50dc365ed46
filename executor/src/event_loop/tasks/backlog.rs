//! The groups of sleeps that have no timer yet, in the order in which they end.

use std::collections::BTreeMap;

use super::group::{Group, Key};
use crate::{event_loop::Time, heap::Gc};

/// How many milliseconds share an entry of the tree. With an entry for each, the tree would outgrow
/// the processor's caches much sooner.
const RUN: usize = 16;

/// No two of the groups end in the same millisecond, because no other timer was set between them.
#[derive(Default)]
pub(super) struct Backlog(BTreeMap<u64, Box<[Option<Gc<Group>>; RUN]>>);

fn place_of(key: Key) -> (u64, usize) {
    (key.millis / RUN as u64, key.millis as usize % RUN)
}

impl Backlog {
    pub(super) fn get(&self, key: Key) -> Option<Gc<Group>> {
        let (run, index) = place_of(key);
        self.0.get(&run)?[index].clone()
    }

    pub(super) fn insert(&mut self, group: Gc<Group>) {
        let (run, index) = place_of(group.key);
        let displaced = self.0.entry(run).or_default()[index].replace(group);
        debug_assert!(displaced.is_none());
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Gc<Group>> {
        self.0.values().flat_map(|run| run.iter().flatten())
    }

    pub(super) fn first_time(&self) -> Option<Time> {
        self.iter().next().map(|group| group.key.time())
    }

    /// The first group, and any that end soon after it.
    pub(super) fn take_first_run(&mut self) -> Option<impl Iterator<Item = Gc<Group>> + use<>> {
        Some((*self.0.pop_first()?.1).into_iter().flatten())
    }
}
