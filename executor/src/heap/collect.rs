//! The cycle collector: trial deletion over every cell of the thread.
//!
//! With the counts that cells hold of each other taken away, a cell that still has a count is held from outside. What
//! those cells do not reach is garbage. Most of that is *simple*, holding only values, and is freed on the spot. Where Rust
//! data is involved, the collector only empties the mutable places, and counting does the rest.

use std::cell::Cell;
use std::ops::Deref;
use std::ptr::NonNull;

use super::InlineLocal;
use super::cell::{CellRef, Header};
use super::instance::Base;
use super::pages;
use super::trace::{MARK, Pass};
use super::{Kind, Trace, Tracer, Value, env};

/// The heap grows by at least this much between collections.
const MIN_ALLOWANCE: usize = 1 << 19;

thread_local! {
    /// Bytes that may still be allocated before the next collection.
    static ALLOWANCE: Cell<usize> = const { Cell::new(0) };
    static STARTED: Cell<bool> = const { Cell::new(false) };
    static COLLECTING: Cell<bool> = const { Cell::new(false) };
    static FOREIGN: Cell<usize> = const { Cell::new(0) };
    static LAST_COLLECTION: CollectOnExit = const { CollectOnExit };
}

struct CollectOnExit;

impl Drop for CollectOnExit {
    fn drop(&mut self) {
        collect();
    }
}

/// Counts memory that a cell owns, such as an array's buffer, towards the next collection, which may start here.
#[inline]
pub fn note_external(bytes: usize) {
    ALLOWANCE.with_inline(|allowance| match allowance.get().checked_sub(bytes) {
        Some(left) => allowance.set(left),
        None => allowance_spent(),
    });
}

#[cold]
extern "C" fn allowance_spent() {
    if STARTED.replace(true) {
        return collect();
    }
    ALLOWANCE.set(MIN_ALLOWANCE);
    // The system takes the main thread's pages back faster than a collection would.
    if std::thread::current().name() != Some("main") || pages::USES_SYSTEM_HEAP {
        let _ = LAST_COLLECTION.try_with(|_| ());
    }
}

/// Frees every unreachable cycle, and returns empty pages to the system.
pub fn collect() {
    if COLLECTING.replace(true) {
        return;
    }
    let mut tracer = Tracer { pass: Pass::Subtract, reached: Vec::new(), visited: 0 };
    let Census { with_data, with_text } = subtract(&mut tracer);

    (tracer.pass, tracer.visited) = (Pass::Reach, 0);
    let mut live_cells = 0;
    for_each_traced(|cell, header| {
        if header.count.get() > 0 {
            reach(cell, &mut tracer, |_| live_cells += 1);
        }
    });
    let live_values = tracer.visited;

    let mut to_empty = Vec::new();
    for cell in with_data {
        // SAFETY: the cell is live; the count keeps it so until all the garbage is emptied.
        reach(cell, &mut tracer, |cell| to_empty.push(unsafe { CellRef::retain(cell) }));
    }
    // A heap that is mostly alive is likely to stay so: look at it less often.
    let growth = if sweep(with_text) + to_empty.len() < live_cells / 8 { 3 } else { 1 };
    tracer.pass = Pass::Clear;
    to_empty.iter().for_each(|cell| visit_children(cell.pointer(), &mut tracer));
    drop(to_empty);

    let live_bytes = pages::trim().max(live_values * pages::WORD);
    ALLOWANCE.set((live_bytes * growth).max(MIN_ALLOWANCE));
    COLLECTING.set(false);
}

fn visit_children(cell: NonNull<Header>, tracer: &mut Tracer) {
    // SAFETY: the collector passes only live cells, each to its own vtable.
    unsafe { (cell.as_ref().vtable.trace)(cell, tracer) }
}

#[inline(always)]
fn for_each_traced(mut visit: impl FnMut(NonNull<Header>, &Header)) {
    pages::for_each_cell(
        #[inline(always)]
        |cell| {
            let cell = cell.cast::<Header>();
            // SAFETY: any cell has a kind, and one in use starts with a whole header.
            unsafe {
                if (&raw const (*cell.as_ptr()).kind).read().is_traced() {
                    visit(cell, cell.as_ref());
                }
            }
        },
    );
}

/// Visits each cell that `cell` refers to, if it is simple. Returns whether it is.
///
/// # Safety
/// `cell` is a traced cell in use, and `visit` runs no other code.
#[inline(always)]
unsafe fn visit_if_simple(cell: NonNull<Header>, mut visit: impl FnMut(&CellRef)) -> bool {
    let mut visit = |value: &Value| value.cell().into_iter().for_each(&mut visit);
    // SAFETY: the kind or the vtable says what the cell is. Nothing is written during the visit.
    unsafe {
        if cell.as_ref().kind == Kind::Env {
            env::slots(cell).iter().for_each(|slot| visit(slot.peek()));
            return true;
        }
        let (size, base) = (cell.as_ref().vtable.simple_size, cell.cast::<Base>());
        if size != 0 {
            visit(base.as_ref().prototype.peek());
            base.as_ref().slots().iter().for_each(|slot| visit(slot.peek()));
            (*Base::captures(base, size)).iter().for_each(visit);
        }
        size != 0
    }
}

/// The cells that [`sweep`] cannot just free.
#[derive(Default)]
struct Census {
    /// Those that are not simple.
    with_data: Vec<NonNull<Header>>,
    /// Simple ones that hold strings or symbols.
    with_text: Vec<NonNull<Header>>,
}

/// Takes away the counts that traced cells hold of each other.
fn subtract(tracer: &mut Tracer) -> Census {
    let mut census = Census::default();
    for_each_traced(
        #[inline(always)]
        |cell, _| {
            let mut has_text = false;
            // SAFETY: the cell is traced, and only counts change.
            if !unsafe {
                visit_if_simple(cell, |child| has_text |= !child.header().uncount_if_traced())
            } {
                visit_children(cell, tracer);
                census.with_data.push(cell);
            } else if has_text {
                census.with_text.push(cell);
            }
        },
    );
    census
}

/// Marks all that `start` leads to, gives back the counts that those cells hold, and tells `found` of each.
#[inline]
fn reach(start: NonNull<Header>, tracer: &mut Tracer, mut found: impl FnMut(NonNull<Header>)) {
    // SAFETY: the collector passes only live cells.
    let mut next = unsafe { start.as_ref() }.mark().then_some(start);
    while let Some(cell) = next {
        found(cell);
        visit_children(cell, tracer);
        next = tracer.reached.pop();
    }
}

/// Unmarks the marked cells, frees the others, and returns how many those were. They are all simple, and only they
/// refer to each other. Their counts of traced cells have been taken away already, which leaves their strings.
fn sweep(with_text: Vec<NonNull<Header>>) -> usize {
    let (mut freed, mut text, mut large) = (0, Vec::new(), Vec::new());
    for cell in with_text {
        // SAFETY: no cell has been freed yet. These are about to be, without being dropped, so their counts can move.
        unsafe {
            if cell.as_ref().size_class.get() & MARK == 0 {
                visit_if_simple(cell, |child| {
                    text.extend((!child.header().kind.is_traced()).then(|| std::ptr::read(child)));
                });
            }
        }
    }
    for_each_traced(
        #[inline(always)]
        |cell, header| {
            let size_class = header.size_class.get();
            if size_class & MARK != 0 {
                return header.size_class.set(size_class & !MARK);
            }
            freed += 1;
            // SAFETY: nothing uses the cell again. A simple cell is a scope or an object.
            unsafe {
                if header.kind != Kind::Env {
                    cell.cast::<Base>().as_ref().free_spill();
                }
                match size_class {
                    pages::LARGE => large.push(cell),
                    _ => pages::free(cell.cast(), size_class),
                }
            }
        },
    );
    // SAFETY: as above.
    large.into_iter().for_each(|cell| unsafe { pages::free(cell.cast(), pages::LARGE) });
    drop(text);
    freed
}

/// Collects if a cell holds a user's Rust data, whose destructor should not wait for the heap to grow.
pub fn collect_if_foreign() {
    if FOREIGN.get() > 0 {
        collect();
    }
}

/// A user's Rust data inside a cell. It cannot be traced, and is dropped no later than the end of its loop.
pub struct Foreign<T>(T);

impl<T> Foreign<T> {
    /// Wraps `data`.
    pub fn new(data: T) -> Foreign<T> {
        FOREIGN.set(FOREIGN.get() + 1);
        Foreign(data)
    }
}

impl<T> Drop for Foreign<T> {
    fn drop(&mut self) {
        FOREIGN.set(FOREIGN.get().saturating_sub(1));
    }
}

impl<T> Deref for Foreign<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Trace for Foreign<T> {
    fn trace(&self, _: &mut Tracer) {}
}
