//! Writes a string straight into the cell that will hold it.

use std::ptr::{self, NonNull};

use super::text::{Room, view};
use super::{JsStr, MAX_STRING_LENGTH, Units, lit};

/// The first buffer of a builder that was given no size.
const FIRST_CAPACITY: usize = 32;
/// A string up to this long gets no room for more: copying it again is as cheap as sharing it.
const SHORT: usize = 128;
/// A part up to this long is always copied, and a longer one only to the end of a buffer that has more in it.
pub const COPIED_PART: usize = 512;

/// Builds a string piece by piece. Past the longest possible string it stops growing, and gives nothing.
pub struct StringBuilder {
    /// The flat cell that `data` points into. Nothing else writes to it, or reads past what it held before.
    buffer: Option<JsStr>,
    data: NonNull<u8>,
    len: usize,
    /// How many units fit at `data`.
    capacity: usize,
    wide: bool,
    /// What the buffer's room is for, once this string is finished.
    room: Room,
    overflowed: bool,
}

impl Default for StringBuilder {
    #[inline]
    fn default() -> StringBuilder {
        StringBuilder {
            buffer: None,
            data: NonNull::<u16>::dangling().cast(),
            len: 0,
            capacity: 0,
            wide: false,
            room: Room::Closed,
            overflowed: false,
        }
    }
}

impl StringBuilder {
    /// A builder with room for `capacity` units, which may be beyond ASCII if `wide`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with_capacity(capacity: usize, wide: bool) -> StringBuilder {
        let capacity = capacity.min(MAX_STRING_LENGTH);
        let (buffer, data) = JsStr::unwritten(capacity, wide);
        let (buffer, room) = (Some(buffer), Room::Closed);
        StringBuilder { buffer, data, len: 0, capacity, wide, room, overflowed: false }
    }

    /// A builder that starts with `left`, and has room for `added` units. `None` if joining by a link is cheaper.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn after(left: &JsStr, added: usize, wide: bool) -> Option<StringBuilder> {
        let (len, wide) = (left.len(), wide | left.is_wide());
        let (total, mut room) = (len + added, Room::Closed);
        if total > SHORT {
            if added > len.max(COPIED_PART) {
                return None;
            }
            room = match left.buffer_that_ends_here() {
                Some((buffer, flat, data)) => {
                    let capacity = len + (flat.capacity - flat.len.get()) as usize;
                    // Closing it for good if it is full means that no long string is copied again and again.
                    let (room, overflowed) = (flat.room.replace(Room::Closed), false);
                    if total <= capacity && flat.wide == wide {
                        let buffer = Some(buffer);
                        return Some(StringBuilder {
                            buffer,
                            data,
                            len,
                            capacity,
                            wide,
                            room,
                            overflowed,
                        });
                    }
                    room
                }
                None if len > COPIED_PART => return None,
                None if len > SHORT / 2 && len > added => Room::Open,
                None => Room::Closed,
            };
        }
        let capacity = if room == Room::Open { grown(total) } else { total };
        let mut builder = StringBuilder::with_capacity(capacity, wide);
        builder.room = room;
        builder.push(left);
        Some(builder)
    }

    /// The number of code units so far.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether nothing has been added.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The code units so far.
    #[inline]
    fn units(&self) -> Units<'_> {
        // SAFETY: the first `len` units at `data` are written.
        unsafe { view(self.data, self.len, self.wide) }
    }

    /// Appends code units.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push_units(&mut self, units: Units) {
        match units {
            Units::Ascii(text) if !self.wide && text.len() <= self.capacity - self.len => {
                // SAFETY: there is room, which no string covers.
                unsafe { copy(text.as_bytes(), self.data.add(self.len).as_ptr()) };
                self.len += text.len();
            }
            _ => self.push_slowly(units),
        }
    }

    /// Appends a JavaScript string.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, text: &JsStr) {
        self.push_units(text.units());
    }

    #[inline(never)]
    fn push_slowly(&mut self, units: Units) {
        let (len, wide) = (self.len + units.len(), self.wide || units.is_beyond_ascii());
        if len > MAX_STRING_LENGTH {
            self.overflowed = true;
            return;
        }
        if len > self.capacity || wide != self.wide {
            let capacity =
                if len > self.capacity { grown(self.len).max(len) } else { self.capacity };
            let mut larger = StringBuilder::with_capacity(capacity.max(FIRST_CAPACITY), wide);
            // SAFETY: the new buffer is at least as large and as wide.
            unsafe { write_units(self.units(), larger.data, wide) };
            (larger.len, larger.overflowed) = (self.len, self.overflowed);
            *self = larger;
        }
        // SAFETY: there is room, which no string covers, and units that are narrowed are ASCII.
        unsafe { write_units(units, self.data.add(self.len << u8::from(wide)), wide) };
        self.len = len;
    }

    /// The string, unless it grew too long.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn into_string(self) -> Option<JsStr> {
        if self.overflowed {
            return None;
        }
        if self.room == Room::Closed && self.capacity > 2 * self.len + SHORT {
            return Some(JsStr::from_units(self.units()));
        }
        let Some(buffer) = self.buffer else { return Some(lit!("").into()) };
        // SAFETY: all that precedes `data` in the buffer is written, and so are `len` units there.
        Some(unsafe { buffer.written(self.data, self.len, self.room) })
    }
}

impl JsStr {
    /// A string of what `convert` makes of each ASCII character of `text`.
    #[inline]
    pub fn from_ascii_with(text: &str, convert: impl Fn(u8) -> u8) -> JsStr {
        let (buffer, data) = JsStr::unwritten(text.len(), false);
        // SAFETY: the buffer is filled, with ASCII.
        unsafe {
            write(text.bytes().map(|byte| convert(byte) & 0x7F), data);
            buffer.written(data, text.len(), Room::Closed)
        }
    }
}

/// Small buffers grow fastest, since there the allocation costs more than the memory.
fn grown(len: usize) -> usize {
    len + match len {
        ..0x2000 => 2 * len,
        0x2000..0x10_0000 => len,
        _ => len / 2,
    }
}

/// # Safety
/// There is room for the `units` at `to`, apart from them, and unless it is `wide` they are all ASCII.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn write_units(units: Units, to: NonNull<u8>, wide: bool) {
    #[inline(never)]
    unsafe fn others(units: Units, to: NonNull<u8>, wide: bool) {
        // SAFETY: passed on from the caller.
        unsafe {
            match units {
                Units::Ascii(text) => write(text.bytes().map(u16::from), to.cast()),
                Units::Wide(units) if wide => copy(units.align_to().1, to.as_ptr()),
                Units::Wide(units) => write(units.iter().map(|&unit| unit as u8), to),
            }
        }
    }
    // SAFETY: passed on from the caller.
    unsafe {
        match units {
            Units::Ascii(text) if !wide => copy(text.as_bytes(), to.as_ptr()),
            _ => others(units, to, wide),
        }
    }
}

/// # Safety
/// There is room for the `units` at `to`.
#[inline(always)]
unsafe fn write<T>(units: impl Iterator<Item = T>, to: NonNull<T>) {
    // SAFETY: passed on from the caller.
    units.enumerate().for_each(|(at, unit)| unsafe { to.add(at).write(unit) });
}

/// Most pieces are so short that calling `memcpy` would cost more than the copy.
///
/// # Safety
/// There is room for the `bytes` at `to`, apart from them.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn copy(bytes: &[u8], to: *mut u8) {
    let (from, len) = (bytes.as_ptr(), bytes.len());
    // SAFETY: each arm's two pieces, which may overlap, lie inside the bytes and cover them.
    unsafe {
        let both_ends = |size| {
            ptr::copy_nonoverlapping(from, to, size);
            ptr::copy_nonoverlapping(from.add(len - size), to.add(len - size), size);
        };
        if len > 16 {
            ptr::copy_nonoverlapping(from, to, len);
        } else if len >= 8 {
            both_ends(8);
        } else if len >= 4 {
            both_ends(4);
        } else if len > 0 {
            both_ends(1);
            to.add(len / 2).write(from.add(len / 2).read());
        }
    }
}
