//! The 8-byte value, and the result of anything that can throw.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::{mem, ptr};

use super::cell::CellRef;
use super::{Kind, Literal};

// The top 16 bits say what a value is: 0 a cell, 1 a constant, 2 a literal, and anything higher a shifted double.
const TAG_SHIFT: u32 = 48;
const CONSTANT: u64 = 1 << TAG_SHIFT;
const LITERAL: u64 = 2 << TAG_SHIFT;
const NUMBER: u64 = 3 << TAG_SHIFT;

const UNDEFINED: u64 = CONSTANT;
const NULL: u64 = CONSTANT + 1;
const FALSE: u64 = CONSTANT + 2;
const TRUE: u64 = CONSTANT + 3;
const HOLE: u64 = CONSTANT + 4;

/// Any JavaScript value. Cloning shares an object, as assignment does in JavaScript.
///
/// A value stays on the thread that made it, and is safe to use and drop after its loop has ended.
#[repr(transparent)]
pub struct Value(NonZeroU64, PhantomData<*const ()>);

/// A value on its way from a `throw` to a `catch`.
#[derive(Clone)]
pub struct Throw(Value);

/// The outcome of JavaScript code: a value, or a throw.
pub type Result<T = Value> = std::result::Result<T, Throw>;

impl Value {
    /// `undefined`.
    pub const UNDEFINED: Value = Value::from_bits(UNDEFINED);
    /// `null`.
    pub const NULL: Value = Value::from_bits(NULL);
    /// No value: an array's hole, a variable before its declaration, the end of an iteration.
    #[doc(hidden)]
    pub const HOLE: Value = Value::from_bits(HOLE);

    #[inline(always)]
    const fn from_bits(bits: u64) -> Value {
        // SAFETY: every caller passes a tag other than zero.
        Value(unsafe { NonZeroU64::new_unchecked(bits) }, PhantomData)
    }

    /// A borrowed `undefined` that lasts.
    #[inline(always)]
    #[doc(hidden)]
    pub fn undefined() -> &'static Value {
        // SAFETY: a value is transparent over its bits, and a constant is never counted.
        unsafe { &*ptr::from_ref::<u64>(&UNDEFINED).cast() }
    }

    /// Equal bits mean the very same value. For a cell they identify it while it lives.
    #[inline(always)]
    #[doc(hidden)]
    pub fn bits(&self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    pub(super) fn cell(&self) -> Option<&CellRef> {
        // SAFETY: with tag zero the bits are those of a counted reference.
        (self.bits() >> TAG_SHIFT == 0).then(|| unsafe { &*ptr::from_ref(self).cast() })
    }

    /// Where a cell or a literal is.
    ///
    /// # Safety
    /// The value is one of those.
    #[inline(always)]
    pub(super) unsafe fn address(&self) -> ptr::NonNull<u8> {
        // SAFETY: without its tag, such a value is an exposed address.
        unsafe {
            ptr::NonNull::new_unchecked(ptr::with_exposed_provenance_mut(
                (self.bits() & !LITERAL) as usize,
            ))
        }
    }

    /// The kind of the cell, for a value that is one.
    #[inline(always)]
    pub(crate) fn kind(&self) -> Option<Kind> {
        self.cell().map(|cell| cell.header().kind)
    }

    /// Whether this is `undefined`.
    #[inline(always)]
    pub fn is_undefined(&self) -> bool {
        self.bits() == UNDEFINED
    }

    /// Whether this is `null`.
    #[inline(always)]
    pub fn is_null(&self) -> bool {
        self.bits() == NULL
    }

    /// Whether this is `null` or `undefined`.
    #[inline(always)]
    pub fn is_nullish(&self) -> bool {
        self.bits() & !1 == UNDEFINED
    }

    /// Whether this is [`Value::HOLE`].
    #[inline(always)]
    #[doc(hidden)]
    pub fn is_hole(&self) -> bool {
        self.bits() == HOLE
    }

    /// Whether this is neither a number nor a literal.
    #[inline(always)]
    pub(crate) fn is_cell_or_constant(&self) -> bool {
        self.bits() < LITERAL
    }

    /// The boolean, if this is one.
    #[inline(always)]
    pub fn as_bool(&self) -> Option<bool> {
        (self.bits() & !1 == FALSE).then_some(self.bits() == TRUE)
    }

    /// The number, if this is one.
    #[inline(always)]
    pub fn as_number(&self) -> Option<f64> {
        if self.bits() >= NUMBER { Some(f64::from_bits(self.bits() - NUMBER)) } else { None }
    }

    #[inline(always)]
    pub(crate) fn as_literal(&self) -> Option<&'static Literal> {
        let address =
            (self.bits() >> TAG_SHIFT == LITERAL >> TAG_SHIFT).then_some(self.bits() ^ LITERAL)?;
        // SAFETY: only `From<&'static Literal>` sets this tag.
        Some(unsafe { &*ptr::with_exposed_provenance(address as usize) })
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Value {
        if let Some(cell) = self.cell() {
            mem::forget(cell.clone());
        }
        Value(self.0, PhantomData)
    }
}

impl Drop for Value {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        if let Some(cell) = self.cell() {
            // SAFETY: this value's count is given up exactly once, here.
            drop(unsafe { ptr::read(cell) });
        }
    }
}

impl Default for Value {
    #[inline(always)]
    fn default() -> Value {
        Value::UNDEFINED
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(number: f64) -> Value {
        // Only NaNs with odd payloads saturate, and they stay NaN.
        Value::from_bits(number.to_bits().saturating_add(NUMBER))
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline(always)]
            fn from(integer: $integer) -> Value {
                // Signed, which is one instruction. No length reaches 2^63, and no integer is a NaN.
                Value::from_bits((integer as i64 as f64).to_bits() + NUMBER)
            }
        }
    )*};
}
from_integers!(i32, u32, usize);

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Value {
        Value::from_bits(FALSE + u64::from(truth))
    }
}

impl From<&'static Literal> for Value {
    #[inline(always)]
    fn from(literal: &'static Literal) -> Value {
        Value::from_bits(ptr::from_ref(literal).expose_provenance() as u64 | LITERAL)
    }
}

impl From<&Value> for Value {
    #[inline(always)]
    fn from(value: &Value) -> Value {
        value.clone()
    }
}

impl Throw {
    /// The uncatchable end of a run: no `catch` or `finally` sees it.
    pub(crate) const HALT: Throw = Throw(Value::HOLE);

    /// Throws `value`.
    #[inline]
    pub fn new(value: impl Into<Value>) -> Throw {
        Throw(value.into())
    }

    /// Whether the run is over (an exit, a fatal error or a spent budget), so that nothing may catch this.
    #[inline]
    pub fn is_halt(&self) -> bool {
        self.0.is_hole()
    }

    /// What a `catch` receives. The end of a run passes through as `Err`.
    #[inline]
    pub fn caught(self) -> Result {
        if self.is_halt() { Err(self) } else { Ok(self.0) }
    }

    /// The thrown value; `undefined` at the end of a run.
    #[inline]
    pub fn into_value(self) -> Value {
        self.caught().unwrap_or_default()
    }

    #[inline]
    pub(super) fn raw(&self) -> &Value {
        &self.0
    }

    #[inline]
    pub(super) fn into_raw(self) -> Value {
        self.0
    }
}

/// Starts to load the cell that has these [`Value::bits`] into the processor's cache. Any other bits do no harm.
#[inline(always)]
pub fn prefetch(_bits: u64) {
    #[cfg(target_arch = "x86_64")]
    for line in [_bits, _bits.wrapping_add(64)] {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch reads nothing that the program can see, and never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(ptr::without_provenance(line as usize)) };
    }
}

/// The number without its fraction, if that is well within the range of an `i64`. It is a third of the work of `as`.
#[inline(always)]
pub fn truncate(number: f64) -> Option<i64> {
    // SAFETY: the number is finite, and fits.
    (number.abs() < 9e18).then(|| unsafe { number.to_int_unchecked() })
}
