//! String cells. Joining and slicing share memory, so that building or consuming a string takes linear time.

use std::cell::Cell;
use std::mem::offset_of;
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::str;

use super::cell::{CellRef, Header, Layout, VTable};
use super::literal::Raw;
use super::text_builder::write_units;
use super::{COPIED_PART, Kind, Literal, Slot, StringBuilder, Units, Value};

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
    /// Where the units are, unless they are still in two parts.
    data: Cell<Option<NonNull<u8>>>,
    pub wide: bool,
    pub room: Cell<Room>,
    pub capacity: u32,
}

/// Either `len` units at `data`, which `base` keeps alive, or, while there is no `data`, `base` followed by `rest`.
#[repr(C)]
struct Linked {
    text: Text,
    base: Slot,
    rest: Slot,
}

const _: () = assert!(
    offset_of!(Text, len) == offset_of!(Literal, len)
        && offset_of!(Text, hash) == offset_of!(Literal, hash)
        && offset_of!(Text, data) == offset_of!(Literal, data)
        && offset_of!(Text, wide) == offset_of!(Literal, wide)
);

impl Layout for Text {}
impl Layout for Linked {}

static FLAT: VTable = VTable::leaf::<Text>();
static LINKED: VTable = VTable::leaf::<Linked>();

/// A JavaScript string.
#[derive(Clone)]
#[repr(transparent)]
pub struct JsStr(Value);

impl Text {
    #[inline(always)]
    fn new(
        header: Header,
        data: Option<NonNull<u8>>,
        len: usize,
        capacity: u32,
        wide: bool,
    ) -> Text {
        let (len, hash, room) = (Cell::new(len as u32), Cell::new(0), Cell::new(Room::Closed));
        Text { header, len, hash, data: Cell::new(data), capacity, wide, room }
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
                |header, cell: NonNull<Text>| {
                    cell.write(Text::new(
                        header,
                        Some(cell.add(1).cast()),
                        0,
                        capacity as u32,
                        wide,
                    ))
                },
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn from_units(units: Units) -> JsStr {
        match units {
            Units::Ascii(text) => JsStr::from_ascii(text),
            Units::Wide(units) => JsStr::from_wide(units),
        }
    }

    #[inline(never)]
    fn from_ascii(text: &str) -> JsStr {
        match text.as_bytes() {
            &[only] => JsStr::character(only),
            _ => JsStr::copy_of(Units::Ascii(text), false),
        }
    }

    #[inline(never)]
    fn from_wide(units: &[u16]) -> JsStr {
        match units {
            &[only @ ..0x80] => JsStr::character(only as u8),
            _ => JsStr::copy_of(Units::Wide(units), Units::Wide(units).is_beyond_ascii()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy_of(units: Units, wide: bool) -> JsStr {
        let (copy, data) = JsStr::unwritten(units.len(), wide);
        // SAFETY: the cell is new, and as large and as wide as the units need.
        unsafe {
            write_units(units.raw(), data, wide);
            copy.written(data, units.len(), Room::Closed)
        }
    }

    #[inline(always)]
    fn character(ascii: u8) -> JsStr {
        JsStr((&CHARACTERS[usize::from(ascii & 0x7F)]).into())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn link(base: Value, rest: Value, data: Option<NonNull<u8>>, len: usize, wide: bool) -> JsStr {
        let (base, rest) = (Slot::new(base), Slot::new(rest));
        // SAFETY: the vtable and the kind are those of `Linked`.
        let cell = unsafe {
            CellRef::allocate(Kind::LinkedString, &LINKED, 0, |header, cell| {
                cell.write(Linked { text: Text::new(header, data, len, 0, wide), base, rest });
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

    /// Reads a field that cells and literals have in the same place.
    ///
    /// # Safety
    /// Both have a `T` at `offset`.
    #[inline(always)]
    unsafe fn common<T>(&self, offset: usize) -> T {
        // SAFETY: a string is a cell or a literal; the rest is passed on from the caller.
        unsafe { self.0.address().add(offset).cast::<T>().read() }
    }

    /// Whether the units take two bytes each. They may still all be ASCII.
    #[inline(always)]
    pub fn is_wide(&self) -> bool {
        // SAFETY: the offsets are asserted to agree.
        unsafe { self.common(offset_of!(Text, wide)) }
    }

    /// The number of UTF-16 code units.
    #[inline(always)]
    pub fn len(&self) -> usize {
        // SAFETY: the offsets are asserted to agree.
        unsafe { self.common::<u32>(offset_of!(Text, len)) as usize }
    }

    /// Whether this is `""`.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn raw(&self) -> Raw<'_> {
        // SAFETY: the offsets are asserted to agree, and only a linked string can lack `data`. The units are written, and
        // neither change nor move while the string lives.
        unsafe {
            let data: Option<NonNull<u8>> = self.common(offset_of!(Text, data));
            let data = data.unwrap_or_else(|| self.0.address().cast::<Linked>().as_ref().flatten());
            Raw::new(data, self.len(), self.is_wide())
        }
    }

    /// The code units.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn units(&self) -> Units<'_> {
        self.raw().units()
    }

    /// A hash of the contents, kept once it is computed.
    #[inline(always)]
    pub fn hash(&self) -> u32 {
        // SAFETY: the offsets are asserted to agree.
        match unsafe { self.common(offset_of!(Text, hash)) } {
            0 => self.compute_hash(),
            hash => hash,
        }
    }

    #[inline(never)]
    fn compute_hash(&self) -> u32 {
        #[inline(never)]
        fn of_wide(units: &[u16]) -> u32 {
            Units::Wide(units).hash()
        }
        let hash = match self.units() {
            Units::Ascii(text) => Units::Ascii(text).hash(),
            Units::Wide(units) => of_wide(units),
        };
        self.text().into_iter().for_each(|text| text.hash.set(hash));
        hash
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
        if units.len() == self.len() {
            return self.clone();
        }
        if units.len() <= COPIED_SLICE {
            return JsStr::from_units(units);
        }
        let Raw { data, wide, .. } = units.raw();
        let base = self.linked().map_or_else(|| self.0.clone(), |linked| linked.base.get());
        JsStr::link(base, Value::UNDEFINED, Some(data), units.len(), wide)
    }

    /// `self + right`, or `None` if that is longer than [`MAX_STRING_LENGTH`].
    #[inline(never)]
    pub fn concat(&self, right: &JsStr) -> Option<JsStr> {
        if self.is_empty() || right.is_empty() {
            return Some(if self.is_empty() { right } else { self }.clone());
        }
        let resumed = if right.len() <= self.len().max(COPIED_PART) {
            StringBuilder::resume(self)
        } else {
            None
        };
        if let Some(mut builder) = resumed {
            builder.push(right);
            return builder.into_string();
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn buffer_that_ends_here(&self) -> Option<(JsStr, &Text, NonNull<u8>)> {
        let linked = self.linked()?;
        let data = linked.text.data.get()?;
        // SAFETY: once there is `data`, `base` is a flat string or a literal, and is never written again.
        let base = unsafe { &*ptr::from_ref(linked.base.peek()).cast::<JsStr>() };
        let flat = base.text().ok().filter(|flat| flat.room.get() == Room::Open)?;
        let end = |start: NonNull<u8>, text: &Text| {
            start.addr().get() + ((text.len.get() as usize) << u8::from(text.wide))
        };
        // A slice's own pointer is only for reading.
        let start = start_of(base.0.cell()?);
        if end(data, &linked.text) != end(start, flat) {
            return None;
        }
        Some((base.clone(), flat, start.with_addr(data.addr())))
    }
}

impl Linked {
    /// Copies the two parts into one cell, and returns where its units are.
    #[cold]
    #[inline(never)]
    extern "C" fn flatten(&self) -> NonNull<u8> {
        let (len, wide) = (self.text.len.get() as usize, self.text.wide);
        let ((buffer, data), mut end) = (JsStr::unwritten(len, wide), len);
        // Allocating can run a destructor, which may have read this string.
        if let Some(data) = self.text.data.get() {
            return data;
        }
        // From the back, since appending makes chains that lean to the left.
        let mut pending = vec![self.base.take(), self.rest.take()];
        while let Some(part) = pending.pop().map(JsStr) {
            match part.linked().filter(|linked| linked.text.data.get().is_none()) {
                Some(pair) => pending.extend([pair.base.get(), pair.rest.get()]),
                None => {
                    end -= part.len();
                    // SAFETY: the lengths of the parts add up to the cell's, which is wide if any of them is.
                    unsafe { write_units(part.raw(), data.add(end << u8::from(wide)), wide) };
                }
            }
        }
        if let Ok(flat) = buffer.text() {
            flat.len.set(len as u32);
            flat.room.set(Room::Open);
        }
        self.base.set(buffer.0);
        self.text.data.set(Some(data));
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
