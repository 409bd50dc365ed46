//! The properties that a built-in gives to each object of one sort, added in one step.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::Attributes;
use super::shape::{self, EMPTY, GUARDED_KEYS, TABLE};
use crate::heap::{Literal, Object, ShapeId, Value};

/// The keys and attributes of `N` data properties, all different and none an index.
pub struct Preset<const N: usize> {
    fields: [(&'static Literal, Attributes); N],
    shape: AtomicU16,
}

#[cold]
fn shape_of(fields: &[(&'static Literal, Attributes)]) -> ShapeId {
    let extend =
        |id, &(key, attributes): &(&'static Literal, _)| shape::extend(id, &key.into(), attributes);
    fields.iter().try_fold(EMPTY, extend).unwrap_or(TABLE)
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
        Preset { fields, shape: AtomicU16::new(0) }
    }

    /// How many slots the properties take.
    pub const fn len(&self) -> u8 {
        N as u8
    }

    /// Whether assigning the properties to `object` is known to meet no setter, and nothing read-only, on a prototype.
    #[inline]
    pub fn is_unguarded(&self, object: &Object) -> bool {
        let keys = self.fields.iter().fold(0, |bits, (key, _)| bits | shape::guard_bit(key));
        object.inherited_bits(&GUARDED_KEYS) & keys == 0
    }

    /// Defines the properties on `object`, which is new.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn define(&self, object: &Object, values: [Value; N]) {
        if self.shape.load(Relaxed) == 0 {
            self.shape.store(shape_of(&self.fields), Relaxed);
        }
        let shape = self.shape.load(Relaxed);
        if shape <= TABLE || object.shape() != EMPTY {
            return define_each(object, &self.fields, &values);
        }
        for value in values {
            object.push_slot(value);
        }
        object.set_shape(shape);
    }
}
