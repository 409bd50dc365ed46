//! What happens to a cell when its last count goes.
//!
//! A release drops what the cell holds, and so recurses down a chain. It may use a window of the stack. One that finds
//! itself outside opens a small window of its own, and works off in a loop whatever does not fit in that.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::panic::{self, AssertUnwindSafe};
use std::ptr::NonNull;

use super::cell::{Header, Layout};
use super::{InlineLocal, Kind, pages};

const WINDOW_BYTES: usize = 256 << 10;
/// What a release may take of a stack whose size is not known.
const SMALL_WINDOW_BYTES: usize = 16 << 10;

struct Releases {
    /// The lowest address of the window.
    floor: Cell<usize>,
    is_looping: Cell<bool>,
    put_off: RefCell<Vec<NonNull<Header>>>,
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

thread_local! {
    static RELEASES: ManuallyDrop<Releases> = const {
        ManuallyDrop::new(Releases {
            floor: Cell::new(0),
            is_looping: Cell::new(false),
            put_off: RefCell::new(Vec::new()),
            panic: Cell::new(None),
        })
    };
}

/// Roughly where the stack has got to.
#[inline(always)]
pub fn stack_address() -> usize {
    let marker = MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

fn with_window<R>(bytes: usize, body: impl FnOnce() -> R) -> R {
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            RELEASES.with_inline(|releases| releases.floor.set(self.0));
        }
    }
    let floor = stack_address().wrapping_sub(bytes);
    let _restore = Restore(RELEASES.with_inline(|releases| releases.floor.replace(floor)));
    body()
}

/// Runs `body`, which has megabytes of stack to itself, with quicker releases.
pub fn with_room_to_release<R>(body: impl FnOnce() -> R) -> R {
    with_window(WINDOW_BYTES, body)
}

/// Drops the cell's contents and frees it. It cannot unwind, like the allocator's slow paths: that spares each drop and
/// allocation its clean-up code, and lets values stay in registers across them.
///
/// # Safety
/// `header` starts a `C` whose count is zero.
pub(super) unsafe extern "C" fn release<C: Layout>(header: NonNull<Header>) {
    let floor = RELEASES.with_inline(|releases| releases.floor.get());
    // SAFETY: the cell is ours alone, and is not used after it is freed.
    unsafe {
        // A destructor may start a collection, which must pass the half-dropped cell by.
        (&raw mut (*header.as_ptr()).kind).write(Kind::Released);
        if stack_address().wrapping_sub(floor) > WINDOW_BYTES {
            return release_in_loop(header);
        }
        let destroy = AssertUnwindSafe(|| {
            C::drop_outlying(header.cast());
            header.cast::<C>().drop_in_place();
            pages::free(header.cast(), header.as_ref().size_class.get());
        });
        if let Err(panic) = panic::catch_unwind(destroy) {
            hold(panic);
        }
    }
}

/// # Safety
/// As for [`release`].
#[cold]
#[inline(never)]
unsafe extern "C" fn release_in_loop(header: NonNull<Header>) {
    RELEASES.with_inline(|releases| {
        if releases.is_looping.replace(true) {
            return releases.put_off.borrow_mut().push(header);
        }
        with_window(SMALL_WINDOW_BYTES, || {
            let mut next = Some(header);
            while let Some(header) = next {
                // SAFETY: only cells with no count are put off, each once.
                unsafe { (header.as_ref().vtable.release)(header) };
                next = releases.put_off.borrow_mut().pop();
            }
        });
        releases.put_off.take();
        releases.is_looping.set(false);
    });
}

#[cold]
fn hold(panic: Box<dyn Any + Send>) {
    RELEASES.with_inline(|releases| releases.panic.set(Some(panic)));
}

/// Carries on with the panic of a destructor that a release had to hold back, if there was one.
pub fn resume_held_panic() {
    let held = RELEASES.with_inline(|releases| releases.panic.take());
    if let Some(panic) = held.filter(|_| !std::thread::panicking()) {
        panic::resume_unwind(panic);
    }
}
