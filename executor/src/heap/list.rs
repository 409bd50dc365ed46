//! The elements of an array: a slice that can grow and shrink at both ends, and that needs no `malloc` while it is small.

use std::cell::RefCell;
use std::mem::{self, ManuallyDrop};
use std::ops::{Deref, DerefMut, Range};
use std::ptr::{self, NonNull};
use std::slice;

use super::cell::{CellRef, Header, Layout, VTable};
use super::{Kind, Trace, Tracer, Value, note_external, pages};

/// Buffers for up to this many values are cells, and larger ones are those of a `Vec`.
const MAX_IN_CELL: usize = 32;

/// Followed by the room of a small list, which owns the cell and traces what is there.
#[repr(C)]
struct Buffer(Header);

impl Layout for Buffer {}

static BUFFER: VTable = VTable::leaf::<Buffer>();

/// A sequence of values. Its memory counts towards the next collection, which may start whenever it grows.
pub struct List {
    /// Room for `room` values, of which `len` are written.
    start: NonNull<Value>,
    len: u32,
    room: u32,
    /// How much of the buffer lies before `start`.
    skipped: u32,
    is_in_cell: bool,
}

#[inline]
fn count(len: usize) -> u32 {
    u32::try_from(len).expect("an array has fewer than 2^32 elements")
}

/// Only a pointer comes back, so that the caller can keep its list in registers.
#[inline(never)]
fn allocate_large(capacity: usize) -> NonNull<Value> {
    note_external(capacity * size_of::<Value>());
    NonNull::from(Box::leak(Box::<[Value]>::new_uninit_slice(capacity))).cast()
}

impl Default for List {
    #[inline]
    fn default() -> List {
        List { start: NonNull::dangling(), len: 0, room: 0, skipped: 0, is_in_cell: false }
    }
}

impl List {
    /// An empty list with room for `capacity` values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with_capacity(capacity: usize) -> List {
        if capacity == 0 {
            return List::default();
        }
        if capacity > MAX_IN_CELL {
            let (room, start) = (count(capacity), allocate_large(capacity));
            return List { start, len: 0, room, skipped: 0, is_in_cell: false };
        }
        // Even sizes only, so that fewer pages are part full.
        let room = capacity.next_multiple_of(2);
        // SAFETY: the vtable reads only the header, and the room follows that.
        let start = unsafe {
            let write = |header, cell: NonNull<Buffer>| cell.write(Buffer(header));
            let cell = CellRef::allocate(Kind::Buffer, &BUFFER, room * size_of::<Value>(), write);
            ManuallyDrop::new(cell).pointer().cast::<Buffer>().add(1).cast()
        };
        List { start, len: 0, room: room as u32, skipped: 0, is_in_cell: true }
    }

    /// Whether one more value fits at the back.
    #[inline]
    fn has_room(&self) -> bool {
        self.len != self.room
    }

    /// The value at `index` of a shared list, without the bookkeeping of a borrow. `None` while the list is being changed.
    #[inline(always)]
    pub fn read(list: &RefCell<List>, index: usize) -> Option<Value> {
        // SAFETY: cloning runs no other code, and the reference ends here.
        unsafe { list.try_borrow_unguarded() }.ok()?.get(index).cloned()
    }

    /// Makes room for `added` more values at the back.
    #[inline]
    pub fn reserve(&mut self, added: usize) {
        if added > (self.room - self.len) as usize {
            self.rearrange(0, added);
        }
    }

    /// Makes room for `before` more values at the front or `after` more at the back, and for half as many as there are.
    #[inline(never)]
    fn rearrange(&mut self, before: usize, after: usize) {
        if self.skipped + self.room == 0 && before == 0 {
            // Whatever is replaced here owns nothing.
            return mem::forget(mem::replace(self, List::with_capacity(after.max(4))));
        }
        let (len, capacity) = (self.len(), (self.skipped + self.room) as usize);
        let needed = len + before + after;
        if needed + len / 2 > capacity {
            let capacity = needed.max(2 * len).max(4);
            if !self.is_in_cell && self.skipped == 0 && capacity > MAX_IN_CELL {
                note_external((capacity - len) * size_of::<Value>());
                let old = ManuallyDrop::new(mem::take(self));
                // SAFETY: these are the parts of a `Vec`, which takes the values over.
                let mut values =
                    unsafe { Vec::from_raw_parts(old.start.as_ptr(), len, old.room as usize) };
                values.reserve_exact(capacity - len);
                *self = List::adopt(values);
            } else {
                let mut larger = List::with_capacity(capacity);
                // SAFETY: the values move, and stop counting as written here.
                unsafe { self.start.copy_to_nonoverlapping(larger.start, len) };
                larger.len = mem::take(&mut self.len);
                *self = larger;
            }
        }
        let capacity = self.skipped + self.room;
        let spare = capacity - needed as u32;
        // Leaving some at the other end keeps a list that grows at both from moving each time.
        let skipped = match before {
            0 => self.skipped.min(spare / 4),
            _ => before as u32 + spare - spare / 4,
        };
        if skipped != self.skipped {
            // SAFETY: the values move within the buffer, which has room for `needed` and `spare`.
            unsafe {
                let start = self.start.sub(self.skipped as usize).add(skipped as usize);
                self.start.copy_to(start, len);
                (self.start, self.skipped, self.room) = (start, skipped, capacity - skipped);
            }
        }
    }

    fn adopt(values: Vec<Value>) -> List {
        let (len, room) = (count(values.len()), count(values.capacity()));
        let start =
            NonNull::new(ManuallyDrop::new(values).as_mut_ptr()).expect("a `Vec` is never at zero");
        List { start, len, room, skipped: 0, is_in_cell: false }
    }

    /// Adds a value at the back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, value: Value) {
        if !self.has_room() {
            self.rearrange(0, 1);
        }
        // SAFETY: there is room.
        unsafe { self.start.add(self.len as usize).write(value) };
        self.len += 1;
    }

    /// Adds copies of `values` at the back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn extend_from_slice(&mut self, values: &[Value]) {
        self.reserve(values.len());
        // SAFETY: there is room, and cloning cannot fail.
        unsafe { clone_to(values, self.start.add(self.len as usize)) };
        self.len += values.len() as u32;
    }

    /// Takes the last value.
    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the value was written, and no longer counts as such.
        Some(unsafe { self.start.add(self.len as usize).read() })
    }

    /// Takes the first value.
    #[inline]
    pub fn pop_front(&mut self) -> Option<Value> {
        self.len = self.len.checked_sub(1)?;
        let first = self.start;
        // SAFETY: the value was written, and is now among those skipped.
        unsafe {
            (self.start, self.skipped, self.room) = (first.add(1), self.skipped + 1, self.room - 1);
            Some(first.read())
        }
    }

    /// Takes out the values in `range`. It moves the shorter of the two sides.
    pub fn remove(&mut self, range: Range<usize>) -> List {
        let len = self[range.clone()].len();
        let (mut removed, after) = (List::with_capacity(len), self.len() - range.end);
        // SAFETY: the range was checked. Its values move out, and one side moves over their place.
        unsafe {
            let gap = self.start.add(range.start);
            gap.copy_to_nonoverlapping(removed.start, len);
            if range.start < after {
                self.start.copy_to(self.start.add(len), range.start);
                self.start = self.start.add(len);
                (self.skipped, self.room) = (self.skipped + len as u32, self.room - len as u32);
            } else {
                gap.add(len).copy_to(gap, after);
            }
        }
        (removed.len, self.len) = (len as u32, self.len - len as u32);
        removed
    }

    /// Puts copies of `values` at `index`. It moves the shorter of the two sides.
    pub fn insert(&mut self, index: usize, values: &[Value]) {
        let (added, after) = (values.len(), self[index..].len());
        // SAFETY: the index was checked. One side moves into room that is made for it, and the gap is filled.
        unsafe {
            if index < after {
                if added > self.skipped as usize {
                    self.rearrange(added, 0);
                }
                self.start.copy_to(self.start.sub(added), index);
                self.start = self.start.sub(added);
                (self.skipped, self.room) = (self.skipped - added as u32, self.room + added as u32);
            } else {
                self.reserve(added);
                self.start.add(index).copy_to(self.start.add(index + added), after);
            }
            clone_to(values, self.start.add(index));
        }
        self.len += added as u32;
    }

    /// Puts copies of `values` in place of those in `range`, and returns those.
    pub fn replace(&mut self, range: Range<usize>, values: &[Value]) -> List {
        if range.len() == values.len() {
            let swap = |(old, new): (&mut Value, &Value)| mem::replace(old, new.clone());
            return self[range].iter_mut().zip(values).map(swap).collect();
        }
        let removed = self.remove(range.clone());
        if !values.is_empty() {
            self.insert(range.start, values);
        }
        removed
    }

    /// Adds holes at the back until there are `len` values.
    pub fn pad(&mut self, len: usize) {
        self.extend((self.len()..len).map(|_| Value::HOLE));
    }
}

/// # Safety
/// There is room for the `values` at `to`.
#[inline(always)]
unsafe fn clone_to(values: &[Value], to: NonNull<Value>) {
    for (index, value) in values.iter().enumerate() {
        // SAFETY: passed on from the caller.
        unsafe { to.add(index).write(value.clone()) };
    }
}

impl Drop for List {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the written values are dropped once, and the buffer goes back to where it came from.
        unsafe {
            ptr::slice_from_raw_parts_mut(self.start.as_ptr(), self.len as usize).drop_in_place();
            let buffer = self.start.sub(self.skipped as usize);
            if self.is_in_cell {
                let cell = buffer.cast::<Buffer>().sub(1);
                pages::free(cell.cast(), cell.as_ref().0.size_class.get());
            } else {
                drop(Vec::from_raw_parts(buffer.as_ptr(), 0, (self.skipped + self.room) as usize));
            }
        }
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        // SAFETY: the first `len` values are written.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.len as usize) }
    }
}

impl DerefMut for List {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Value] {
        // SAFETY: the first `len` values are written.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len as usize) }
    }
}

impl From<Vec<Value>> for List {
    #[inline(never)]
    fn from(values: Vec<Value>) -> List {
        note_external(values.capacity() * size_of::<Value>());
        List::adopt(values)
    }
}

impl From<&[Value]> for List {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from(values: &[Value]) -> List {
        let mut list = List::with_capacity(values.len());
        // SAFETY: there is room for them, and cloning cannot fail.
        unsafe { clone_to(values, list.start) };
        list.len = values.len() as u32;
        list
    }
}

impl<const N: usize> From<[Value; N]> for List {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from(values: [Value; N]) -> List {
        let mut list = List::with_capacity(N);
        // SAFETY: there is room for them.
        unsafe { list.start.cast().write(values) };
        list.len = N as u32;
        list
    }
}

impl Extend<Value> for List {
    #[inline]
    fn extend<I: IntoIterator<Item = Value>>(&mut self, values: I) {
        let values = values.into_iter();
        self.reserve(values.size_hint().0);
        values.for_each(|value| self.push(value));
    }
}

impl FromIterator<Value> for List {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> List {
        let values = values.into_iter();
        let mut list = List::with_capacity(values.size_hint().0);
        list.extend(values);
        list
    }
}

impl Trace for List {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        (**self).trace(tracer);
    }
}
