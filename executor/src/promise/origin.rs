//! Why a pending promise is stuck. It is known only if the realm tracks origins.

use std::cell::Cell;

use super::Promise;
use super::state::TASK;
use crate::heap::{Gc, Managed, Obj, Slot, Value, traced};
use crate::runtime::{Site, current_site, tracks_origins};

/// Where a promise was made, or where a task waits and for what.
#[derive(Default)]
pub(super) struct Origin {
    site: Cell<Option<Site>>,
    awaited: Slot,
}

impl Origin {
    /// Notes `site` and `awaited` in `place`, in the cell that is there from last time if there is one.
    #[cold]
    pub(super) fn note(place: &Slot, site: Option<Site>, awaited: Value) {
        let origin =
            place.get().as_gc::<Origin>().cloned().unwrap_or_else(|| Gc::new(Origin::default()));
        origin.site.set(site);
        origin.awaited.set(awaited);
        place.set(origin.into());
    }
}
traced!(Origin { awaited });
impl Managed for Origin {}

impl Obj<Promise> {
    /// Notes that the running code has made this promise, and may settle it later.
    #[inline]
    pub(super) fn note_origin(&self) {
        if tracks_origins() {
            Origin::note(&self.first, current_site(), Value::UNDEFINED);
        }
    }

    /// Has [`Obj::origins`] go on with `other`.
    pub fn note_waiting_for(&self, other: &Obj<Promise>) {
        Origin::note(&self.first, None, other.value().clone());
    }

    /// Why a pending promise is stuck, as far as is known: each `await` down the chain, then where the promise at its end
    /// was made. Empty unless the realm tracks origins.
    pub fn origins(&self) -> Vec<Site> {
        /// Tasks can wait for each other in a ring.
        const LONGEST: usize = 16;
        let origin_of = |promise: &Obj<Promise>| {
            if promise.is(TASK) { promise.second.get() } else { promise.first.get() }
                .as_gc::<Origin>()
                .cloned()
        };
        let chain = std::iter::successors(origin_of(self), |origin| {
            origin_of(origin.awaited.get().downcast()?)
        });
        chain.take(LONGEST).filter_map(|origin| origin.site.get()).collect()
    }
}
