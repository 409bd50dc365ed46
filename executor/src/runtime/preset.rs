//! The properties that a built-in gives to each object of one sort, added in one step.

use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};

use super::Attributes;
use super::shape::{self, ARRAY, EMPTY, GUARDED_KEYS, TABLE};
use crate::heap::{Literal, Object, ShapeId, Value};

/// The keys and attributes of `N` data properties, all different and none an index.
pub struct Preset<const N: usize> {
    fields: [(&'static Literal, Attributes); N],
    /// The shape of the objects before they get them.
    root: ShapeId,
    shape: AtomicU16,
    /// The bits of the keys in [`GUARDED_KEYS`]; all bits until they are known.
    guards: AtomicU64,
}

#[cold]
fn learn(
    fields: &[(&'static Literal, Attributes)],
    root: ShapeId,
    shape: &AtomicU16,
    guards: &AtomicU64,
) -> ShapeId {
    let id = shape::extend_by_all(root, fields.iter().copied());
    guards.store(fields.iter().fold(0, |bits, (key, _)| bits | shape::guard_bit(key)), Relaxed);
    shape.store(id, Relaxed);
    id
}

#[cold]
fn define_each(object: &Object, fields: &[(&'static Literal, Attributes)], values: &[Value]) {
    fields
        .iter()
        .zip(values)
        .for_each(|(&(key, attributes), value)| object.define(key, value, attributes));
}

impl<const N: usize> Preset<N> {
    /// A preset for these properties.
    pub const fn new(fields: [(&'static Literal, Attributes); N]) -> Preset<N> {
        Preset { fields, root: EMPTY, shape: AtomicU16::new(0), guards: AtomicU64::new(u64::MAX) }
    }

    /// As [`Preset::new`], for arrays and `arguments` objects.
    pub const fn for_arrays(fields: [(&'static Literal, Attributes); N]) -> Preset<N> {
        Preset { root: ARRAY, ..Preset::new(fields) }
    }

    /// How many slots the properties take.
    pub const fn len(&self) -> u8 {
        N as u8
    }

    /// The shape of an object with just these properties, if there is one to be had.
    #[inline]
    pub fn shape(&self) -> Option<ShapeId> {
        match self.shape.load(Relaxed) {
            0 => Some(learn(&self.fields, self.root, &self.shape, &self.guards)),
            known => Some(known),
        }
        .filter(|&shape| shape != TABLE)
    }

    /// Whether neither `prototype` nor those beyond it can have a setter for any of the keys, or have one read-only.
    #[inline]
    pub fn is_unguarded_by(&self, prototype: &Object) -> bool {
        let own = GUARDED_KEYS[usize::from(prototype.shape())].load(Relaxed);
        self.shape().is_some()
            && (own | prototype.inherited_bits(&GUARDED_KEYS)) & self.guards.load(Relaxed) == 0
    }

    /// Defines the properties on `object`, which is new.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn define(&self, object: &Object, values: [Value; N]) {
        let Some(shape) = self.shape().filter(|_| object.shape() == self.root) else {
            return define_each(object, &self.fields, &{ values });
        };
        for value in values {
            object.push_slot(value);
        }
        object.set_shape(shape);
    }
}
