//! The allocator: per-thread free lists of one size each, carved from pages that the collector can walk.

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};

use super::InlineLocal;
use super::cell::Kind;
use super::collect;

// Switches for checking the unsafe code, read when this crate is built.
pub const USES_SYSTEM_HEAP: bool = option_env!("JSLOOP_SYSTEM_HEAP").is_some();
const COLLECTS_ALWAYS: bool = option_env!("JSLOOP_COLLECT_ALWAYS").is_some();

pub(super) const WORD: usize = 8;
const PAGE_BYTES: usize = 8 * 1024;
const CLASSES: usize = 65;
/// The size class of a cell that has an allocation of its own.
pub(super) const LARGE: u8 = 0;

/// A cell on a free list. It overlays the header, so that a walk can read the kind of any cell.
#[repr(C)]
struct FreeCell {
    count_and_shape: [u8; 6],
    kind: Kind,
    next: *mut FreeCell,
}

struct Page {
    start: NonNull<u8>,
    size_class: u8,
}

struct Pages {
    free: [Cell<*mut FreeCell>; CLASSES],
    pages: RefCell<Vec<Page>>,
    /// The size of each large cell, by its address.
    large: RefCell<BTreeMap<NonNull<u8>, usize>>,
}

thread_local! {
    // Without a destructor the heap stays usable while the thread's other locals are dropped.
    static PAGES: ManuallyDrop<Pages> = const {
        ManuallyDrop::new(Pages {
            free: [const { Cell::new(ptr::null_mut()) }; CLASSES],
            pages: RefCell::new(Vec::new()),
            large: RefCell::new(BTreeMap::new()),
        })
    };
}

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes, WORD).expect("a cell fits the address space")
}

fn from_system(bytes: usize) -> NonNull<u8> {
    // SAFETY: every cell and page has room for a header, so the size is not zero.
    let memory = unsafe { alloc::alloc(layout(bytes)) };
    NonNull::new(memory).unwrap_or_else(|| alloc::handle_alloc_error(layout(bytes)))
}

/// Memory for one cell, and its size class. The caller must write the cell before it allocates again.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn allocate(bytes: usize) -> (NonNull<u8>, u8) {
    if COLLECTS_ALWAYS {
        collect::collect();
    }
    let size_class = bytes.div_ceil(WORD);
    if size_class >= CLASSES || USES_SYSTEM_HEAP {
        return (allocate_large(bytes), LARGE);
    }
    let cell = PAGES.with_inline(|heap| {
        let list = &heap.free[size_class];
        let cell = NonNull::new(list.get()).unwrap_or_else(|| refill(size_class as u8));
        // SAFETY: a free list links only free cells of this thread's pages.
        list.set(unsafe { cell.as_ref().next });
        cell
    });
    (cell.cast(), size_class as u8)
}

#[cold]
extern "C" fn allocate_large(bytes: usize) -> NonNull<u8> {
    collect::note_external(bytes);
    let cell = from_system(bytes);
    PAGES.with_inline(|heap| heap.large.borrow_mut().insert(cell, bytes));
    cell
}

/// Returns the head of a free list that is no longer empty.
#[cold]
#[inline(never)]
extern "C" fn refill(size_class: u8) -> NonNull<FreeCell> {
    collect::note_external(PAGE_BYTES);
    PAGES.with_inline(|heap| {
        let list = &heap.free[usize::from(size_class)];
        if list.get().is_null() {
            let page = Page { start: from_system(PAGE_BYTES), size_class };
            for cell in page.cells().rev() {
                // SAFETY: the page is new, so nothing uses its cells.
                unsafe { link(list, cell) };
            }
            heap.pages.borrow_mut().push(page);
        }
        NonNull::new(list.get()).expect("a page holds at least one cell")
    })
}

/// # Safety
/// `cell` is an unused cell of that size class, and on no list.
#[inline]
unsafe fn link(list: &Cell<*mut FreeCell>, cell: NonNull<u8>) {
    let cell = cell.cast::<FreeCell>().as_ptr();
    // SAFETY: the caller gives the memory up, and the smallest cell holds a header.
    unsafe {
        (&raw mut (*cell).kind).write(Kind::Free);
        (&raw mut (*cell).next).write(list.replace(cell));
    }
}

/// # Safety
/// `cell` and `size_class` came from [`allocate`] on this thread, and the cell's contents are dropped.
#[inline]
pub(super) unsafe fn free(cell: NonNull<u8>, size_class: u8) {
    if size_class == LARGE {
        // SAFETY: passed on from the caller.
        return unsafe { free_large(cell) };
    }
    // SAFETY: `allocate` gives only classes that have a list; the rest is passed on from the caller.
    PAGES.with_inline(|heap| unsafe {
        link(heap.free.get_unchecked(usize::from(size_class)), cell)
    });
}

#[cold]
unsafe extern "C" fn free_large(cell: NonNull<u8>) {
    let bytes = PAGES
        .with_inline(|heap| heap.large.borrow_mut().remove(&cell))
        .expect("large cells are listed");
    // SAFETY: `allocate_large` got this block with this layout.
    unsafe { alloc::dealloc(cell.as_ptr(), layout(bytes)) };
}

impl Page {
    fn cells(&self) -> impl DoubleEndedIterator<Item = NonNull<u8>> + use<> {
        let (start, size) = (self.start, usize::from(self.size_class) * WORD);
        // SAFETY: each offset lies inside the page.
        (0..PAGE_BYTES / size).map(move |index| unsafe { start.add(index * size) })
    }
}

fn is_free(cell: NonNull<u8>) -> bool {
    // SAFETY: every cell of a page, free or in use, has its kind at this offset.
    unsafe { (&raw const (*cell.cast::<FreeCell>().as_ptr()).kind).read() == Kind::Free }
}

/// Visits each cell, free ones included. The visitor must not allocate, and may free only cells that are not [`LARGE`].
#[inline(always)]
pub(super) fn for_each_cell(mut visit: impl FnMut(NonNull<u8>)) {
    PAGES.with_inline(|heap| {
        for page in heap.pages.borrow().iter() {
            for cell in page.cells() {
                visit(cell);
            }
        }
        heap.large.borrow().keys().copied().for_each(visit);
    });
}

/// Returns empty pages to the system, relinks the other free cells in address order, and gives the bytes kept.
pub(super) fn trim() -> usize {
    PAGES.with_inline(|heap| {
        heap.free.iter().for_each(|list| list.set(ptr::null_mut()));
        let mut pages = heap.pages.borrow_mut();
        pages.retain(|page| {
            if page.cells().all(is_free) {
                // SAFETY: `refill` got the page with this layout, and no list or handle points into it.
                unsafe { alloc::dealloc(page.start.as_ptr(), layout(PAGE_BYTES)) };
                return false;
            }
            for cell in page.cells().rev().filter(|&cell| is_free(cell)) {
                // SAFETY: the cell is free, and the lists were emptied above.
                unsafe { link(&heap.free[usize::from(page.size_class)], cell) };
            }
            true
        });
        let mut large = heap.large.borrow_mut();
        if pages.is_empty() && large.is_empty() {
            (*pages, *large) = Default::default();
        }
        pages.len() * PAGE_BYTES + large.values().sum::<usize>()
    })
}
