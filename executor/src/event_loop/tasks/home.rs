use std::rc::{Rc, Weak};

use crate::event_loop::{Core, current, try_current, try_with_current};

/// The loop that something belongs to. Users keep handles between drives of a loop, inside nested
/// loops and past the end, so a handle cannot assume that its own loop is the current one.
#[derive(Clone, Default)]
pub(crate) struct Home(Weak<Core>);

impl Home {
    #[inline]
    pub(crate) fn of(core: &Rc<Core>) -> Self {
        Self(Rc::downgrade(core))
    }

    /// Panics outside a loop.
    #[inline]
    #[track_caller]
    pub(crate) fn current() -> Self {
        Self::of(&current())
    }

    /// The current loop. Outside any, one that is gone.
    pub(crate) fn here() -> Self {
        try_current().as_ref().map(Self::of).unwrap_or_default()
    }

    fn is_current(&self) -> bool {
        try_with_current(|core| core.is_some_and(|core| Rc::as_ptr(core) == self.0.as_ptr()))
    }

    /// Whether some other loop is running.
    #[inline]
    pub(super) fn is_elsewhere(&self) -> bool {
        try_with_current(|core| core.is_some_and(|core| Rc::as_ptr(core) != self.0.as_ptr()))
    }

    pub(super) fn core(&self) -> Option<Rc<Core>> {
        self.0.upgrade()
    }

    pub(crate) fn is_gone(&self) -> bool {
        self.0.strong_count() == 0
    }

    /// Calls `action` inside the loop, or where we are if the loop is gone.
    #[inline]
    pub(crate) fn enter<R>(&self, action: impl FnOnce() -> R) -> R {
        match self.core().filter(|_| !self.is_current()) {
            Some(core) => core.enter(action),
            None => action(),
        }
    }

    /// Calls `action` inside the loop, unless that is gone.
    pub(crate) fn visit(&self, action: impl FnOnce()) {
        if !self.is_gone() {
            self.enter(action);
        }
    }
}
