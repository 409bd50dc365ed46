//! How a wake finds its loop from another thread, or from outside the loop on its own thread.

use std::{
    collections::HashSet,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::waker::{LAST_LOOP, TaskId};
use crate::{
    event_loop::{Remote, Source, current, queue_task},
    runtime::{SortedMap, closure_job},
};

struct Mailbox {
    remote: Remote,
    /// In the order of waking. With `is_woken`, a flood of wakes takes one place for each task.
    woken: Vec<TaskId>,
    is_woken: HashSet<TaskId>,
}

struct Mailboxes {
    by_loop: SortedMap<usize, Mailbox>,
    last_number: usize,
}

fn mailboxes() -> MutexGuard<'static, Mailboxes> {
    static MAILBOXES: Mutex<Mailboxes> =
        Mutex::new(Mailboxes { by_loop: SortedMap::new(), last_number: 0 });
    MAILBOXES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives the loop behind `remote` a number that no open loop has.
pub(super) fn open(remote: Remote) -> usize {
    let mut all = mailboxes();
    let mut numbers = (all.last_number + 1..=LAST_LOOP).chain(1..=all.last_number);
    let number = numbers.find(|&number| !all.by_loop.contains_key(number));
    let number = number.expect("too many event loops have tasks at once");
    all.last_number = number;
    all.by_loop.insert(number, Mailbox { remote, woken: Vec::new(), is_woken: HashSet::new() });
    number
}

pub(super) fn close(number: usize) {
    let _dropped_after_unlocking = mailboxes().by_loop.remove(number);
}

/// Does nothing if the task's loop has ended.
#[cold]
pub(super) fn post(id: TaskId) {
    let mut all = mailboxes();
    let Some(mailbox) = all.by_loop.get_mut(id.loop_number()) else { return };
    let is_first = mailbox.woken.is_empty();
    if mailbox.is_woken.insert(id) {
        mailbox.woken.push(id);
    }
    if is_first {
        let remote = mailbox.remote.clone();
        drop(all);
        remote.post(move || deliver_as_io(id.loop_number()));
    }
}

fn deliver_as_io(number: usize) {
    let deliver = move || {
        let woken = mailboxes().by_loop.get_mut(number).map(|mailbox| {
            mailbox.is_woken.clear();
            std::mem::take(&mut mailbox.woken)
        });
        woken.into_iter().flatten().for_each(|id| current().tasks.wake(id));
        Ok(())
    };
    queue_task(Source::Io, closure_job(deliver));
}
