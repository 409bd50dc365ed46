//! Writes a string straight into the cell that will hold it.

use std::ptr::{self, NonNull};

use super::literal::Raw;
use super::text::Room;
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

    /// A builder that starts with `left` and writes on in its buffer, if that is open and ends with it.
    ///
    /// A buffer that is outgrown stays closed, so appending to one long string again and again does not copy it each time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn resume(left: &JsStr) -> Option<StringBuilder> {
        let (buffer, flat, data) = left.buffer_that_ends_here()?;
        let (len, wide, room) = (left.len(), flat.wide, flat.room.replace(Room::Closed));
        let capacity = len + (flat.capacity - flat.len.get()) as usize;
        Some(StringBuilder {
            buffer: Some(buffer),
            data,
            len,
            capacity,
            wide,
            room,
            overflowed: false,
        })
    }

    /// A builder that starts with a copy of `left`, and has room for `added` units. `None` if either is too long to copy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn after(left: &JsStr, added: usize, wide: bool) -> Option<StringBuilder> {
        let (len, total) = (left.len(), left.len() + added);
        if len > COPIED_PART || added > COPIED_PART {
            return None;
        }
        let is_growing = total > SHORT && len > added;
        let capacity = if is_growing { grown(total) } else { total };
        let mut builder = StringBuilder::with_capacity(capacity, wide | left.is_wide());
        // SAFETY: the buffer is at least as large and as wide as `left`.
        unsafe { write_units(left.raw(), builder.data, builder.wide) };
        (builder.len, builder.room) = (len, if is_growing { Room::Open } else { Room::Closed });
        Some(builder)
    }

    /// Whether `part` is better joined by a link than copied here, so that prepending in a loop stays linear.
    #[inline(always)]
    pub fn is_dwarfed_by(&self, part: &JsStr) -> bool {
        part.len() > COPIED_PART && part.len() > self.len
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
    #[inline(always)]
    fn raw(&self) -> Raw<'_> {
        // SAFETY: the first `len` units at `data` are written.
        unsafe { Raw::new(self.data, self.len, self.wide) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_raw(&mut self, raw: Raw) {
        let end = self.len + raw.len;
        if self.wide | raw.wide || end > self.capacity {
            return self.push_slowly(raw.units());
        }
        // SAFETY: there is room, which no string covers.
        unsafe { copy(raw.data, self.data.add(self.len), raw.len) };
        self.len = end;
    }

    /// Appends code units.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push_units(&mut self, units: Units) {
        self.push_raw(units.raw());
    }

    /// Appends a JavaScript string.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, text: &JsStr) {
        self.push_raw(text.raw());
    }

    /// Appends the digits of a whole number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push_whole(&mut self, mut number: u32) {
        let count = number.checked_ilog10().unwrap_or(0) as usize + 1;
        if self.wide || self.len + count > self.capacity {
            return self.push_whole_slowly(number);
        }
        // SAFETY: there is room for `count` digits, which no string covers.
        unsafe {
            let mut place = self.data.add(self.len + count);
            loop {
                place = place.sub(1);
                place.write(b'0' + (number % 10) as u8);
                number /= 10;
                if number == 0 {
                    break;
                }
            }
        }
        self.len += count;
    }

    #[inline(never)]
    fn push_whole_slowly(&mut self, number: u32) {
        self.push_slowly(Units::Ascii(itoa::Buffer::new().format(number)));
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
            unsafe { write_units(self.raw(), larger.data, wide) };
            (larger.len, larger.room, larger.overflowed) = (self.len, self.room, self.overflowed);
            *self = larger;
        }
        // SAFETY: there is room, which no string covers, and units that are narrowed are ASCII.
        unsafe { write_units(units.raw(), self.data.add(self.len << u8::from(wide)), wide) };
        self.len = len;
    }

    /// The string, unless it grew too long.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn into_string(self) -> Option<JsStr> {
        if self.overflowed {
            return None;
        }
        if self.room == Room::Closed && self.capacity > 2 * self.len + SHORT {
            return Some(JsStr::from_units(self.raw().units()));
        }
        let Some(buffer) = self.buffer else { return Some(lit!("").into()) };
        // SAFETY: all that precedes `data` in the buffer is written, and so are `len` units there.
        Some(unsafe { buffer.written(self.data, self.len, self.room) })
    }
}

impl JsStr {
    /// A string of the ASCII character that `convert` makes of each byte of `text`.
    #[inline]
    pub fn from_ascii_with(text: &[u8], convert: impl Fn(u8) -> u8) -> JsStr {
        let (buffer, data) = JsStr::unwritten(text.len(), false);
        // SAFETY: the buffer is filled, with ASCII.
        unsafe {
            write(text.iter().map(|&byte| convert(byte) & 0x7F), data);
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
pub(super) unsafe fn write_units(units: Raw, to: NonNull<u8>, wide: bool) {
    #[inline(never)]
    unsafe fn convert(units: Units, to: NonNull<u8>) {
        // SAFETY: passed on from the caller.
        unsafe {
            match units {
                Units::Ascii(text) => write(text.bytes().map(u16::from), to.cast()),
                Units::Wide(units) => write(units.iter().map(|&unit| unit as u8), to),
            }
        }
    }
    // SAFETY: passed on from the caller.
    unsafe {
        match units.wide == wide {
            true => copy(units.data, to, units.len << u8::from(wide)),
            false => convert(units.units(), to),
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
/// `len` bytes can be read at `from` and written at `to`, and those are apart.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn copy(from: NonNull<u8>, to: NonNull<u8>, len: usize) {
    let (from, to) = (from.as_ptr(), to.as_ptr());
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
