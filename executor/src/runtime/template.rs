//! Object literals, which are made with all their properties at once.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::shape::{self, EMPTY, TABLE};
use super::{Attributes, Intrinsic};
use crate::heap::{Literal, Obj, Object, Value};

/// The keys of an object literal, all different and none an index.
pub struct Template {
    keys: &'static [&'static Literal],
    shape: AtomicU16,
}

impl Template {
    /// A template for objects with these keys.
    pub const fn new(keys: &'static [&'static Literal]) -> Template {
        Template { keys, shape: AtomicU16::new(0) }
    }

    /// A plain object with one of `values` for each key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn create<const N: usize>(&self, values: [Value; N]) -> Value {
        match self.shape.load(Relaxed) {
            _ if N == 0 => Object::plain().into(),
            ..=TABLE => {
                std::hint::cold_path();
                self.add_one_by_one(&{ values })
            }
            shape => {
                Obj::allocate(shape, Some(Intrinsic::ObjectPrototype.get()), (), 0, values).into()
            }
        }
    }

    /// The first time, this also finds the shape, if there is one to be had.
    #[inline(never)]
    fn add_one_by_one(&self, values: &[Value]) -> Value {
        if self.shape.load(Relaxed) == 0 {
            let fields = self.keys.iter().map(|&key| (key, Attributes::ALL));
            self.shape.store(shape::extend_by_all(EMPTY, fields), Relaxed);
        }
        let properties = self.keys.iter().zip(values);
        properties.fold(Object::plain(), |object, (&key, value)| object.with(key, value)).into()
    }
}
