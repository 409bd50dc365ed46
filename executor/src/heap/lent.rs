//! A borrow that the frames above its lender can reach, for a thread-local.

use std::cell::Cell;
use std::ptr;

/// Reading it is one load, where a `RefCell` of an `Rc` would change two counts.
pub struct Lent<T>(Cell<*const T>);

impl<T> Lent<T> {
    /// With nothing lent.
    pub const fn none() -> Lent<T> {
        Lent(Cell::new(ptr::null()))
    }

    /// Runs `body` with `item` in place of what was lent before.
    pub fn lend<R>(&self, item: Option<&T>, body: impl FnOnce() -> R) -> R {
        struct Restore<'a, T>(&'a Lent<T>, *const T);
        impl<T> Drop for Restore<'_, T> {
            fn drop(&mut self) {
                self.0.0.set(self.1);
            }
        }
        let _restore = Restore(self, self.0.replace(item.map_or(ptr::null(), ptr::from_ref)));
        body()
    }

    /// Shows `read` what is lent now.
    #[inline(always)]
    pub fn with<R>(&self, read: impl FnOnce(Option<&T>) -> R) -> R {
        // SAFETY: the call of `lend` that stored the pointer is below this frame, so its borrow outlives `read`.
        read(unsafe { self.0.get().as_ref() })
    }
}
