//! How other threads reach a loop.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use crate::event_loop::{Time, try_current};

/// How much longer than asked a thread usually sleeps: Linux calls this its timer slack.
const OVERSLEEP: Duration = Duration::from_micros(if cfg!(target_os = "linux") { 50 } else { 0 });

pub(super) type Action = Box<dyn FnOnce() + Send>;

pub(super) struct Post {
    pub(super) action: Action,
    /// Between loops that share virtual time: the sender, and the time on its clock.
    pub(super) stamp: Option<(u64, Time)>,
}

/// A handle on a loop for any thread. It does not hold the loop open, and is harmless once the loop
/// has ended.
#[derive(Clone)]
pub(crate) struct Remote(Arc<Inbox>);

struct Inbox {
    /// Shared by a loop and its workers.
    family: u64,
    has_posts: AtomicBool,
    unparker: parking::Unparker,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    posts: Vec<Post>,
    holds: usize,
    is_closed: bool,
    on_wake: Option<Arc<dyn Fn() + Send + Sync>>,
    /// For a worker on its own thread: the loop that stays open while the worker has work.
    parent: Option<Remote>,
    is_resting: bool,
    parent_hold: Option<Hold>,
}

impl State {
    fn update_parent_hold(&mut self) {
        let parent = self.parent.as_ref().filter(|_| !self.is_resting && !self.is_closed);
        self.parent_hold =
            parent.map(|parent| self.parent_hold.take().unwrap_or_else(|| parent.hold()));
    }
}

impl Remote {
    pub(super) fn new(family: u64, unparker: parking::Unparker) -> Self {
        let has_posts = AtomicBool::new(false);
        Self(Arc::new(Inbox { family, has_posts, unparker, state: Mutex::default() }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the loop call `action` when it next looks outside, in the order of posting. That is not
    /// a task: `action` queues one, or wakes something. Returns false if the loop has ended.
    pub(crate) fn post(&self, action: impl FnOnce() + Send + 'static) -> bool {
        self.post_boxed(Box::new(action))
    }

    fn post_boxed(&self, action: Action) -> bool {
        let sender = try_current()
            .filter(|sender| sender.clock.is_virtual() && sender.outside.family == self.0.family);
        let stamp = sender.map(|sender| (sender.outside.id, sender.clock.now()));
        let mut state = self.state();
        if state.is_closed {
            return false;
        }
        state.posts.push(Post { action, stamp });
        state.is_resting = false;
        state.update_parent_hold();
        self.0.has_posts.store(true, Ordering::Release);
        self.wake(state);
        true
    }

    fn wake(&self, state: MutexGuard<'_, State>) {
        let on_wake = state.on_wake.clone();
        drop(state);
        self.0.unparker.unpark();
        if let Some(on_wake) = on_wake {
            on_wake();
        }
    }

    /// Keeps the loop open. Virtual time goes on jumping.
    pub(crate) fn hold(&self) -> Hold {
        self.state().holds += 1;
        Hold(self.clone())
    }

    /// Calls `on_wake`, on the posting thread, whenever the loop has been given something to do.
    pub(crate) fn set_on_wake(&self, on_wake: Arc<dyn Fn() + Send + Sync>) {
        let _replaced = self.state().on_wake.replace(on_wake);
    }

    #[inline]
    pub(super) fn has_posts(&self) -> bool {
        self.0.has_posts.load(Ordering::Acquire)
    }

    pub(super) fn take_posts(&self) -> Vec<Post> {
        let mut state = self.state();
        self.0.has_posts.store(false, Ordering::Release);
        std::mem::take(&mut state.posts)
    }

    pub(super) fn is_held(&self) -> bool {
        self.state().holds > 0
    }

    pub(super) fn set_parent(&self, parent: Option<Remote>) {
        let mut state = self.state();
        state.parent = parent;
        state.update_parent_hold();
    }

    /// A worker has nothing to do until the next post, so its parent need not wait for it.
    pub(super) fn rest(&self) {
        let mut state = self.state();
        state.is_resting = state.posts.is_empty();
        state.update_parent_hold();
    }

    pub(super) fn close(&self) {
        let _dropped_after_unlocking = {
            let mut state = self.state();
            state.is_closed = true;
            (std::mem::take(&mut state.posts), state.on_wake.take())
        };
    }
}

/// Keeps a loop open until it is dropped, on any thread.
pub(crate) struct Hold(Remote);

impl Drop for Hold {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.holds -= 1;
        self.0.wake(state);
    }
}

/// The loop's end of its inbox.
pub(super) struct Door {
    pub(super) remote: Remote,
    parker: parking::Parker,
}

impl Door {
    pub(super) fn new(family: u64) -> Self {
        let (parker, unparker) = parking::pair();
        Self { remote: Remote::new(family, unparker), parker }
    }

    /// Sleeps until a post or a dropped hold, or for `timeout`. It may wake for no reason.
    pub(super) fn park(&self, timeout: Option<Duration>) {
        match timeout {
            Some(timeout) if timeout > 2 * OVERSLEEP => {
                self.parker.park_timeout(timeout - OVERSLEEP);
            }
            Some(timeout) => drop(self.parker.park_timeout(timeout)),
            None => self.parker.park(),
        }
    }
}
