//! A mutable place for one value.

use std::cell::UnsafeCell;
use std::mem;

use super::{Object, Trace, Tracer, Value};

/// A value that can be replaced through `&self`. The collector breaks cycles by emptying these.
#[derive(Default)]
#[repr(transparent)]
pub struct Slot(UnsafeCell<Value>);

impl Slot {
    /// A slot that holds `value`.
    #[inline(always)]
    pub const fn new(value: Value) -> Slot {
        Slot(UnsafeCell::new(value))
    }

    /// # Safety
    /// The slot is not written while the reference lives.
    #[inline(always)]
    pub(super) unsafe fn peek(&self) -> &Value {
        // SAFETY: passed on from the caller.
        unsafe { &*self.0.get() }
    }

    /// The current value.
    #[inline(always)]
    pub fn get(&self) -> Value {
        // SAFETY: cloning runs no other code.
        unsafe { self.peek() }.clone()
    }

    /// The identity of the current value, without counting it.
    #[inline(always)]
    pub fn bits(&self) -> u64 {
        // SAFETY: the reference ends here.
        unsafe { self.peek() }.bits()
    }

    /// Whether the slot holds `undefined`.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.bits() == Value::undefined().bits()
    }

    /// Stores `value` and returns the old one.
    #[inline(always)]
    pub fn replace(&self, value: Value) -> Value {
        // SAFETY: no reference into a slot outlives the call that made it.
        unsafe { mem::replace(&mut *self.0.get(), value) }
    }

    /// Stores `value`.
    #[inline(always)]
    pub fn set(&self, value: Value) {
        drop(self.replace(value));
    }

    /// Leaves `undefined` behind.
    #[inline(always)]
    pub fn take(&self) -> Value {
        self.replace(Value::UNDEFINED)
    }
}

impl Trace for Slot {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if tracer.is_clearing() {
            self.take();
        } else {
            // SAFETY: outside the clearing pass, visiting runs no other code.
            unsafe { self.peek() }.trace(tracer);
        }
    }
}

/// A root that holds an object or nothing, and so is read without a test of what it holds.
#[derive(Default)]
pub struct ObjectSlot(UnsafeCell<Option<Object>>);

impl ObjectSlot {
    /// An empty slot.
    pub const fn new() -> ObjectSlot {
        ObjectSlot(UnsafeCell::new(None))
    }

    /// The current object.
    #[inline(always)]
    pub fn get(&self) -> Option<Object> {
        // SAFETY: cloning runs no other code.
        unsafe { &*self.0.get() }.clone()
    }

    /// The identity of the current object; zero, which no value has, for none.
    #[inline(always)]
    pub fn bits(&self) -> u64 {
        // SAFETY: the reference ends here.
        unsafe { &*self.0.get() }.as_ref().map_or(0, |object| object.bits())
    }

    /// Stores `object` and returns the old one.
    #[inline]
    pub fn replace(&self, object: Option<Object>) -> Option<Object> {
        // SAFETY: no reference into a slot outlives the call that made it.
        unsafe { mem::replace(&mut *self.0.get(), object) }
    }
}
