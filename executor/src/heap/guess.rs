//! The word in which a property access remembers the objects that it has met.

use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Object, ShapeId, Value};

/// A word that all threads share. Its low 16 bits are a shape, and never zero, so a value that matches is an object.
pub struct ShapeGuess(AtomicU64);

impl ShapeGuess {
    /// What a new guess holds. No object has this shape.
    pub const NONE: u64 = ShapeId::MAX as u64;

    /// A guess that nothing matches.
    pub const fn new() -> ShapeGuess {
        ShapeGuess(AtomicU64::new(ShapeGuess::NONE))
    }

    /// The word.
    #[inline(always)]
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// Replaces the word, unless its shape is zero.
    pub fn set(&self, word: u64) {
        if word as ShapeId != 0 {
            self.0.store(word, Relaxed);
        }
    }

    /// The object and the word, if `value` has the shape.
    #[inline(always)]
    pub fn matching<'v>(&self, value: &'v Value) -> Option<(&'v Object, u64)> {
        let (cell, word) = (value.cell()?, self.get());
        // SAFETY: only objects have a shape other than zero, and `Object` is transparent.
        (cell.header().shape.get() == word as ShapeId)
            .then(|| (unsafe { &*ptr::from_ref(value).cast() }, word))
    }
}
