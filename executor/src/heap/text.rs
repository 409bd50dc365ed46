//! String cells. Joining and slicing share memory, so that building or consuming a string takes linear time.

use std::cell::Cell;
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::{slice, str};

use super::cell::{CellRef, Header, Layout, VTable};
use super::text_builder::write_units;
use super::{Kind, Literal, Slot, StringBuilder, Units, Value};

/// The longest string that V8 makes.
pub const MAX_STRING_LENGTH: usize = (1 << 29) - 24;
/// Slices up to this long are copied: that is as cheap as sharing, and keeps no long string alive.
const COPIED_SLICE: usize = 24;

/// What may become of the capacity that a flat cell has left.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Room {
    /// Nothing.
    Closed,
    /// It may be filled, and then the string that ends there is worth copying to a larger cell. A cell that has ever been
    /// open is only the base of [`Linked`] strings.
    Open,
}

/// What both kinds of string cell start with. A flat one is followed by `capacity` units, of which the first `len` are
/// written and never change.
#[repr(C)]
pub(super) struct Text {
    header: Header,
    pub len: Cell<u32>,
    hash: Cell<u32>,
    pub capacity: u32,
    pub wide: bool,
    pub room: Cell<Room>,
}

/// Either `len` units at `data`, which `base` keeps alive, or, while there is no `data`, `base` followed by `rest`.
#[repr(C)]
struct Linked {
    text: Text,
    data: Cell<Option<NonNull<u8>>>,
    base: Slot,
    rest: Slot,
}

impl Layout for Text {}
impl Layout for Linked {}

static FLAT: VTable = VTable::leaf::<Text>();
static LINKED: VTable = VTable::leaf::<Linked>();

/// A JavaScript string.
#[derive(Clone)]
#[repr(transparent)]
pub struct JsStr(Value);

/// # Safety
/// `len` units at `data` are written and stay so for `'a`, and narrow ones are ASCII.
#[inline(always)]
pub(super) unsafe fn view<'a>(data: NonNull<u8>, len: usize, wide: bool) -> Units<'a> {
    // SAFETY: passed on from the caller.
    unsafe {
        match wide {
            true => Units::Wide(slice::from_raw_parts(data.cast().as_ptr(), len)),
            false => {
                Units::Ascii(str::from_utf8_unchecked(slice::from_raw_parts(data.as_ptr(), len)))
            }
        }
    }
}

impl Text {
    #[inline(always)]
    fn new(header: Header, len: usize, capacity: u32, wide: bool) -> Text {
        let (len, hash, room) = (Cell::new(len as u32), Cell::new(0), Cell::new(Room::Closed));
        Text { header, len, hash, capacity, wide, room }
    }
}

/// Where the units of a flat cell start.
#[inline(always)]
fn start_of(cell: &CellRef) -> NonNull<u8> {
    // SAFETY: every string cell is at least this large.
    unsafe { cell.pointer().cast::<Text>().add(1).cast() }
}

impl JsStr {
    /// An empty flat cell, and where its room is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn unwritten(capacity: usize, wide: bool) -> (JsStr, NonNull<u8>) {
        assert!(capacity <= i32::MAX as usize, "a string is shorter than 2^31 units");
        // SAFETY: no unit counts as written yet.
        let cell = unsafe {
            CellRef::allocate(
                Kind::FlatString,
                &FLAT,
                capacity << u8::from(wide),
                |header, cell| cell.write(Text::new(header, 0, capacity as u32, wide)),
            )
        };
        let data = start_of(&cell);
        (JsStr(cell.into_value()), data)
    }

    /// The string of the `len` units at `data`, with which this flat cell now ends.
    ///
    /// # Safety
    /// The cell is written up to there. Unless `room` is open, the cell is new and `data` is its start.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn written(self, data: NonNull<u8>, len: usize, room: Room) -> JsStr {
        let (Some(cell), Ok(flat)) = (self.0.cell(), self.text()) else { return self };
        if room == Room::Closed {
            flat.len.set(len as u32);
            return self;
        }
        let (before, wide) = (data.addr().get() - start_of(cell).addr().get(), flat.wide);
        flat.len.set(((before >> u8::from(wide)) + len) as u32);
        flat.room.set(room);
        JsStr::link(self.0, Value::UNDEFINED, Some(data), len, wide)
    }

    /// A string with a copy of these units.
    #[inline(never)]
    pub fn from_units(units: Units) -> JsStr {
        if let (1, Some(unit @ ..0x80)) = (units.len(), units.get(0)) {
            return JsStr::character(unit as u8);
        }
        let (copy, data) = JsStr::unwritten(units.len(), units.is_beyond_ascii());
        // SAFETY: the cell is new, and as large and as wide as the units need.
        unsafe {
            write_units(units, data, copy.is_wide());
            copy.written(data, units.len(), Room::Closed)
        }
    }

    #[inline(always)]
    fn character(ascii: u8) -> JsStr {
        JsStr((&CHARACTERS[usize::from(ascii & 0x7F)]).into())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn link(base: Value, rest: Value, data: Option<NonNull<u8>>, len: usize, wide: bool) -> JsStr {
        let (base, rest, data) = (Slot::new(base), Slot::new(rest), Cell::new(data));
        // SAFETY: the vtable and the kind are those of `Linked`.
        let cell = unsafe {
            CellRef::allocate(Kind::LinkedString, &LINKED, 0, |header, cell| {
                cell.write(Linked { text: Text::new(header, len, 0, wide), data, base, rest });
            })
        };
        JsStr(cell.into_value())
    }

    #[inline(always)]
    fn text(&self) -> std::result::Result<&Text, &'static Literal> {
        match self.0.cell() {
            // SAFETY: a string that is a cell starts with a `Text`.
            Some(cell) => Ok(unsafe { cell.view() }),
            // SAFETY: any other string is a literal.
            None => Err(unsafe { self.0.as_literal().unwrap_unchecked() }),
        }
    }

    #[inline(always)]
    fn linked(&self) -> Option<&Linked> {
        // SAFETY: the kind is checked.
        self.0
            .cell()
            .filter(|cell| cell.header().kind == Kind::LinkedString)
            .map(|cell| unsafe { cell.view() })
    }

    /// Whether the units take two bytes each. They may still all be ASCII.
    #[inline(always)]
    pub fn is_wide(&self) -> bool {
        self.text()
            .map_or_else(|literal| matches!(literal.units(), Units::Wide(_)), |text| text.wide)
    }

    /// The number of UTF-16 code units.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.text().map_or_else(|literal| literal.units().len(), |text| text.len.get() as usize)
    }

    /// Whether this is `""`.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The code units.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn units(&self) -> Units<'_> {
        let text = match self.text() {
            Ok(text) => text,
            Err(literal) => return literal.units(),
        };
        // SAFETY: the string is a cell. Its units are written, and neither change nor move while it lives.
        unsafe {
            let data = match self.linked() {
                Some(linked) => linked.data.get().unwrap_or_else(|| linked.flatten()),
                None => start_of(self.0.cell().unwrap_unchecked()),
            };
            view(data, text.len.get() as usize, text.wide)
        }
    }

    /// A hash of the contents, kept once it is computed.
    #[inline]
    pub fn hash(&self) -> u32 {
        match self.text() {
            Err(literal) => literal.hash(),
            Ok(text) if text.hash.get() != 0 => text.hash.get(),
            Ok(text) => self.compute_hash(text),
        }
    }

    #[inline(never)]
    fn compute_hash(&self, text: &Text) -> u32 {
        text.hash.set(self.units().hash());
        text.hash.get()
    }

    /// The string of the one unit at `index`, if there is one.
    #[inline]
    pub fn at(&self, index: usize) -> Option<JsStr> {
        Some(match self.units().get(index)? {
            unit @ ..0x80 => JsStr::character(unit as u8),
            unit => JsStr::from_units(Units::Wide(&[unit])),
        })
    }

    /// The units in `range`, which must lie inside the string.
    pub fn slice(&self, range: Range<usize>) -> JsStr {
        let units = self.units().slice(range);
        let (data, wide) = match units {
            _ if units.len() == self.len() => return self.clone(),
            _ if units.len() <= COPIED_SLICE => return JsStr::from_units(units),
            Units::Ascii(text) => (NonNull::from(text).cast(), false),
            Units::Wide(units) => (NonNull::from(units).cast(), true),
        };
        let base = self.linked().map_or_else(|| self.0.clone(), |linked| linked.base.get());
        JsStr::link(base, Value::UNDEFINED, Some(data), units.len(), wide)
    }

    /// `self + right`, or `None` if that is longer than [`MAX_STRING_LENGTH`].
    #[inline(never)]
    pub fn concat(&self, right: &JsStr) -> Option<JsStr> {
        if self.is_empty() || right.is_empty() {
            return Some(if self.is_empty() { right } else { self }.clone());
        }
        if let Some(mut builder) = StringBuilder::after(self, right.len(), right.is_wide()) {
            builder.push(right);
            return builder.into_string();
        }
        let (len, wide) = (self.len() + right.len(), self.is_wide() || right.is_wide());
        (len <= MAX_STRING_LENGTH)
            .then(|| JsStr::link(self.0.clone(), right.0.clone(), None, len, wide))
    }

    /// The open cell that ends with this string, its head, and where in it the string starts.
    #[inline(always)]
    pub(super) fn buffer_that_ends_here(&self) -> Option<(JsStr, &Text, NonNull<u8>)> {
        let linked = self.linked()?;
        let data = linked.data.get()?;
        // SAFETY: once there is `data`, `base` is a flat string or a literal, and is never written again.
        let base = unsafe { &*ptr::from_ref(linked.base.peek()).cast::<JsStr>() };
        let flat = base.text().ok().filter(|flat| flat.room.get() == Room::Open)?;
        let end = |start: NonNull<u8>, text: &Text| {
            start.addr().get() + ((text.len.get() as usize) << u8::from(text.wide))
        };
        // A slice's own pointer is only for reading.
        let start = start_of(base.0.cell()?);
        (end(data, &linked.text) == end(start, flat))
            .then(|| (base.clone(), flat, start.with_addr(data.addr())))
    }
}

impl Linked {
    /// Copies the two parts into one cell, and returns where its units are.
    #[cold]
    fn flatten(&self) -> NonNull<u8> {
        let (len, wide) = (self.text.len.get() as usize, self.text.wide);
        let ((buffer, data), mut end) = (JsStr::unwritten(len, wide), len);
        // Allocating can run a destructor, which may have read this string.
        if let Some(data) = self.data.get() {
            return data;
        }
        // From the back, since appending makes chains that lean to the left.
        let mut pending = vec![self.base.take(), self.rest.take()];
        while let Some(part) = pending.pop().map(JsStr) {
            match part.linked().filter(|linked| linked.data.get().is_none()) {
                Some(pair) => pending.extend([pair.base.get(), pair.rest.get()]),
                None => {
                    end -= part.len();
                    // SAFETY: the lengths of the parts add up to the cell's, which is wide if any of them is.
                    unsafe { write_units(part.units(), data.add(end << u8::from(wide)), wide) };
                }
            }
        }
        if let Ok(flat) = buffer.text() {
            flat.len.set(len as u32);
            flat.room.set(Room::Open);
        }
        self.base.set(buffer.0);
        self.data.set(Some(data));
        data
    }
}

/// Every string of one ASCII character, so that indexing a string allocates nothing.
static CHARACTERS: [Literal; 128] = {
    static BYTES: [[u8; 1]; 128] = {
        let (mut bytes, mut byte) = ([[0]; 128], 0);
        while byte < 128 {
            bytes[byte] = [byte as u8];
            byte += 1;
        }
        bytes
    };
    let (mut characters, mut byte) = ([const { Literal::ascii("") }; 128], 0);
    while byte < 128 {
        if let Ok(text) = str::from_utf8(&BYTES[byte]) {
            characters[byte] = Literal::ascii(text);
        }
        byte += 1;
    }
    characters
};

impl From<&'static Literal> for JsStr {
    /// For a symbol, this gives its description.
    #[inline]
    fn from(literal: &'static Literal) -> JsStr {
        if literal.is_string() { JsStr(literal.into()) } else { JsStr::from_units(literal.units()) }
    }
}

impl From<JsStr> for Value {
    #[inline]
    fn from(text: JsStr) -> Value {
        text.0
    }
}

impl JsStr {
    /// The string as a value.
    #[inline]
    pub fn value(&self) -> &Value {
        &self.0
    }
}

impl Value {
    /// The string, if this is one.
    #[inline]
    #[doc(hidden)]
    pub fn as_string(&self) -> Option<&JsStr> {
        let is_string = match self.kind() {
            Some(kind) => matches!(kind, Kind::FlatString | Kind::LinkedString),
            None => self.as_literal().is_some_and(Literal::is_string),
        };
        // SAFETY: `JsStr` is transparent over a value that is a string.
        is_string.then(|| unsafe { &*ptr::from_ref(self).cast() })
    }
}
