//! Strings and symbols that are part of the program, and a borrowed view of any string's code units.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;
use std::{slice, str};

/// A string or symbol in static memory. As a value it needs no counting, and every thread can share it.
///
/// It has `len`, `hash`, `data` and `wide` where a string cell does, so that reading those takes no branch.
#[repr(C)]
pub struct Literal {
    _header: [u64; 2],
    pub(super) len: u32,
    pub(super) hash: u32,
    pub(super) data: NonNull<u8>,
    pub(super) wide: bool,
    sort: Sort,
    starts_with_digit: bool,
}

// SAFETY: `data` is a shared reference to static units.
unsafe impl Sync for Literal {}
// SAFETY: as for `Sync`.
unsafe impl Send for Literal {}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    String,
    Symbol,
    PrivateName,
}

/// The `&'static Literal` for an ASCII string: a string value or a property key that costs nothing to make.
macro_rules! lit {
    ($text:expr) => {
        const { &$crate::heap::Literal::ascii($text) }
    };
}
pub(crate) use lit;

impl Literal {
    const fn new(units: Units<'static>, sort: Sort) -> Literal {
        let starts_with_digit = !units.is_empty() && matches!(units.at(0), 0x30..=0x39);
        let Raw { data, len, wide, .. } = units.raw();
        assert!(len <= u32::MAX as usize);
        let (len, hash) = (len as u32, units.hash());
        Literal { _header: [0; 2], len, hash, data, wide, sort, starts_with_digit }
    }

    /// A string of ASCII characters.
    pub const fn ascii(text: &'static str) -> Literal {
        assert!(text.is_ascii(), "use `Literal::wide` for text beyond ASCII");
        Literal::new(Units::Ascii(text), Sort::String)
    }

    /// A string of any UTF-16 code units.
    pub const fn wide(units: &'static [u16]) -> Literal {
        Literal::new(Units::Wide(units), Sort::String)
    }

    /// A symbol with this description. Its address is its identity, so it belongs in a `static`.
    pub const fn symbol(self) -> Literal {
        Literal { sort: Sort::Symbol, ..self }
    }

    /// A symbol that reflection never shows: a `#name`, or the runtime's own hidden property.
    pub const fn private(self) -> Literal {
        Literal { sort: Sort::PrivateName, ..self }
    }

    /// The text, or a symbol's description.
    #[inline(always)]
    pub fn units(&self) -> Units<'static> {
        // SAFETY: these are the parts of static units.
        unsafe { Raw::new(self.data, self.len as usize, self.wide) }.units()
    }

    #[inline]
    pub(crate) fn hash(&self) -> u32 {
        self.hash
    }

    #[inline]
    pub(crate) fn is_string(&self) -> bool {
        self.sort == Sort::String
    }

    /// Whether this is a string that might spell an array index.
    #[inline]
    pub(crate) fn may_be_index(&self) -> bool {
        self.starts_with_digit && self.is_string()
    }

    #[inline]
    pub(crate) fn is_private(&self) -> bool {
        self.sort == Sort::PrivateName
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.units().fmt(out)
    }
}

/// The UTF-16 code units of a string. Wide units may happen to be all ASCII: compare views, not variants.
#[derive(Clone, Copy)]
pub enum Units<'a> {
    /// One byte for each unit.
    Ascii(&'a str),
    /// Any units, lone surrogates included.
    Wide(&'a [u16]),
}

/// The parts of [`Units`], which stay in registers more readily than the enum does.
#[derive(Clone, Copy)]
pub(super) struct Raw<'a> {
    pub data: NonNull<u8>,
    pub len: usize,
    pub wide: bool,
    lifetime: PhantomData<Units<'a>>,
}

impl<'a> Raw<'a> {
    /// # Safety
    /// `len` units at `data` are written and stay so for `'a`, and narrow ones are ASCII.
    #[inline(always)]
    pub const unsafe fn new(data: NonNull<u8>, len: usize, wide: bool) -> Raw<'a> {
        Raw { data, len, wide, lifetime: PhantomData }
    }

    #[inline(always)]
    pub fn units(self) -> Units<'a> {
        // SAFETY: `new` was promised this.
        unsafe {
            match self.wide {
                true => Units::Wide(slice::from_raw_parts(self.data.cast().as_ptr(), self.len)),
                false => Units::Ascii(str::from_utf8_unchecked(slice::from_raw_parts(
                    self.data.as_ptr(),
                    self.len,
                ))),
            }
        }
    }
}

impl<'a> Units<'a> {
    #[inline(always)]
    pub(super) const fn raw(self) -> Raw<'a> {
        let (data, wide) = match self {
            Units::Ascii(text) => (NonNull::from_ref(text).cast(), false),
            Units::Wide(units) => (NonNull::from_ref(units).cast(), true),
        };
        // SAFETY: these are the parts of valid units.
        unsafe { Raw::new(data, self.len(), wide) }
    }

    /// The number of code units.
    #[inline]
    pub const fn len(self) -> usize {
        match self {
            Units::Ascii(text) => text.len(),
            Units::Wide(units) => units.len(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    const fn at(self, index: usize) -> u16 {
        match self {
            Units::Ascii(text) => text.as_bytes()[index] as u16,
            Units::Wide(units) => units[index],
        }
    }

    /// The unit at `index`.
    #[inline]
    pub fn get(self, index: usize) -> Option<u16> {
        (index < self.len()).then(|| self.at(index))
    }

    /// The units in `range`, which must lie inside the string.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Units<'a> {
        match self {
            Units::Ascii(text) => Units::Ascii(&text[range]),
            Units::Wide(units) => Units::Wide(&units[range]),
        }
    }

    /// Each unit in turn.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// Whether any unit needs two bytes.
    #[inline]
    pub fn is_beyond_ascii(self) -> bool {
        matches!(self, Units::Wide(units) if units.iter().any(|&unit| unit >= 0x80))
    }

    /// `count` units from `start`, a byte for each. Those beyond ASCII have a stand-in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn word(self, start: usize, count: usize) -> u64 {
        if let Units::Ascii(text) = self {
            match (count, text.as_bytes().split_at(start).1) {
                (8, bytes) if let Some(bytes) = bytes.first_chunk() => {
                    return u64::from_le_bytes(*bytes);
                }
                (4, bytes) if let Some(bytes) = bytes.first_chunk() => {
                    return u32::from_le_bytes(*bytes) as u64;
                }
                _ => {}
            }
        }
        let (mut word, mut index) = (0, 0);
        while index < count {
            let unit = self.at(start + index);
            word |= ((unit as u8).wrapping_add(((unit >> 8) as u8).wrapping_mul(167)) as u64)
                << (8 * index);
            index += 1;
        }
        word
    }

    /// The same for both variants, and never zero, which marks a hash not yet computed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn hash(self) -> u32 {
        const fn mix(hash: u64, word: u64) -> u64 {
            let product = (hash ^ word) as u128 * 0x9E37_79B9_7F4A_7C15;
            product as u64 ^ (product >> 64) as u64
        }
        let len = self.len();
        let (mut hash, mut index) = ((len as u64 + 1).wrapping_mul(0xA076_1D64_78BD_642F), 0);
        while index + 8 < len {
            hash = mix(hash, self.word(index, 8));
            index += 8;
        }
        let last = match len {
            0..4 => self.word(0, len),
            4..8 => self.word(0, 4) | self.word(len - 4, 4) << 32,
            _ => self.word(len - 8, 8),
        };
        hash = mix(hash, last);
        (hash ^ (hash >> 32)) as u32 | 1 << 31
    }
}

/// Most keys are so short that calling `memcmp` would cost more than the comparison.
#[cfg_attr(not(debug_assertions), inline(always))]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        (left.first_chunk::<N>() == right.first_chunk())
            & (left.last_chunk::<N>() == right.last_chunk())
    }
    match left.len() {
        len if len != right.len() => false,
        0 => true,
        len @ 1..4 => same_ends::<1>(left, right) & (left[len / 2] == right[len / 2]),
        4..8 => same_ends::<4>(left, right),
        8..16 => same_ends::<8>(left, right),
        16..=32 => same_ends::<16>(left, right),
        _ => left == right,
    }
}

#[inline(never)]
fn same_units(left: Units, right: Units) -> bool {
    match (left, right) {
        (Units::Wide(left), Units::Wide(right)) => left == right,
        _ => left.len() == right.len() && left.iter().eq(right.iter()),
    }
}

impl PartialEq for Units<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Units::Ascii(left), Units::Ascii(right)) => {
                same_bytes(left.as_bytes(), right.as_bytes())
            }
            _ => same_units(*self, *other),
        }
    }
}

impl Eq for Units<'_> {}

impl Ord for Units<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Units::Ascii(left), Units::Ascii(right)) => left.cmp(right),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for Units<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Lone surrogates come out as U+FFFD, as they do when a host writes UTF-8.
impl fmt::Display for Units<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Units::Ascii(text) => out.write_str(text),
            Units::Wide(_) => char::decode_utf16(self.iter()).try_for_each(|decoded| {
                out.write_char(decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
            }),
        }
    }
}
