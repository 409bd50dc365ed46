//! A per-thread memo of what shapes say about literal keys. It serves the accesses that have no cache of their own, or
//! that meet too many shapes for one.

use std::cell::Cell;
use std::ptr;

use super::shape::{self, ARRAY, EMPTY, EXOTIC, GUARDED_KEYS, LAZY_FUNCTION};
use super::{Attributes, Key, function};
use crate::heap::{InlineLocal, Literal, Object, Result, ShapeId, Value, lit};

const ENTRIES: usize = 1024;

/// Where objects of one shape keep one key.
#[derive(Clone, Copy)]
pub enum Location {
    /// The shape does not tell.
    Unknown,
    Slot(u8, Attributes),
    /// With the shape that assigning the key leads to, once that is known.
    Absent(ShapeId),
}

#[derive(Clone, Copy)]
struct Memo {
    key: *const Literal,
    shape: ShapeId,
    location: Location,
}

thread_local! {
    static MEMOS: [Cell<Memo>; ENTRIES] =
        const { [const { Cell::new(Memo { key: ptr::null(), shape: 0, location: Location::Unknown }) }; ENTRIES] };
}

#[inline(always)]
fn with_memo<R>(shape: ShapeId, key: &Literal, access: impl FnOnce(&Cell<Memo>) -> R) -> R {
    let index =
        (ptr::from_ref(key).addr() / size_of::<Literal>() + usize::from(shape) * 157) % ENTRIES;
    MEMOS.with_inline(|memos| access(&memos[index]))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn locate(shape: ShapeId, key: &'static Literal) -> Location {
    match with_memo(shape, key, Cell::get) {
        memo if ptr::eq(memo.key, key) && memo.shape == shape => memo.location,
        _ => locate_slowly(shape, key),
    }
}

#[cold]
#[inline(never)]
fn locate_slowly(id: ShapeId, literal: &'static Literal) -> Location {
    let (shape, key) = (shape::get(id), Key::from_canonical(literal.into()));
    let location = match (shape.find(&key), shape.root) {
        (Some((slot, attributes)), _) => Location::Slot(slot as u8, attributes),
        (None, EMPTY) => Location::Absent(0),
        (None, EXOTIC) if literal.is_private() => Location::Absent(0),
        (None, ARRAY) if !key.is(lit!("length")) => Location::Absent(0),
        (None, LAZY_FUNCTION) if !function::is_lazy_key(&key) => Location::Absent(0),
        _ => Location::Unknown,
    };
    with_memo(id, literal, |memo| memo.set(Memo { key: literal, shape: id, location }));
    location
}

impl Object {
    /// `self[key]`, if shapes alone lead to a plain value or to the end of the chain.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get_by_shapes(&self, key: &'static Literal) -> Option<Value> {
        match locate(self.shape(), key) {
            Location::Slot(slot, attributes) if attributes.is_plain() => {
                Some(self.slot(slot.into()))
            }
            Location::Absent(_) if self.prototype_bits() == Value::NULL.bits() => {
                Some(Value::UNDEFINED)
            }
            Location::Absent(_) => self.inherit_by_shapes(key),
            _ => None,
        }
    }

    #[inline(never)]
    fn inherit_by_shapes(&self, key: &'static Literal) -> Option<Value> {
        let mut holder = self.prototype();
        while let Some(object) = holder {
            holder = match locate(object.shape(), key) {
                Location::Slot(slot, attributes) if attributes.is_plain() => {
                    return Some(object.slot(slot.into()));
                }
                Location::Absent(_) => object.prototype(),
                _ => return None,
            };
        }
        Some(Value::UNDEFINED)
    }

    /// `self[key] = value`, if shapes show that to be a plain write or addition. If not, gives the value back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn set_by_shapes(&self, key: &'static Literal, value: Value) -> Option<Value> {
        match locate(self.shape(), key) {
            _ if self.flags().get() != 0 => Some(value),
            Location::Slot(slot, attributes) if attributes.is_plain_writable() => {
                self.set_slot(slot.into(), value);
                None
            }
            Location::Absent(after)
                if self.inherited_bits(&GUARDED_KEYS) & shape::guard_bit(key) == 0 =>
            {
                if after == 0 {
                    return self.add_by_shapes(key, value);
                }
                self.push_slot(value);
                self.set_shape(after);
                None
            }
            _ => Some(value),
        }
    }

    /// `delete self[key]`, if that takes back the last addition. Returns whether it did.
    #[inline]
    pub(super) fn delete_by_shapes(&self, key: &'static Literal) -> bool {
        let Location::Slot(slot, attributes) = locate(self.shape(), key) else { return false };
        let shape = shape::get(self.shape());
        let is_last = usize::from(slot) + 1 == shape.fields.len();
        let can_pop =
            is_last && attributes.has(Attributes::CONFIGURABLE) && self.flags().get() == 0;
        if can_pop {
            self.set_shape(shape.parent);
            self.pop_slot();
        }
        can_pop
    }

    /// Adds an ordinary property that the object is known to lack. If it cannot, gives the value back.
    pub(super) fn add_by_shapes(&self, key: &'static Literal, value: Value) -> Option<Value> {
        let before = self.shape();
        let after = match locate(before, key) {
            _ if self.flags().get() != 0 || before == LAZY_FUNCTION => None,
            Location::Absent(0) => {
                shape::extend(before, &Key::from_canonical(key.into()), Attributes::ALL).inspect(
                    |&after| {
                        with_memo(before, key, |memo| {
                            memo.set(Memo { key, shape: before, location: Location::Absent(after) })
                        })
                    },
                )
            }
            Location::Absent(after) => Some(after),
            _ => None,
        };
        let Some(after) = after else { return Some(value) };
        self.push_slot(value);
        self.set_shape(after);
        None
    }
}

impl Value {
    /// `self[key]` for a hot place in Rust code that meets many shapes or many keys.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get_quickly(&self, key: &Key) -> Result {
        let found = self.as_object().zip(key.value().as_literal());
        found
            .and_then(|(object, key)| object.get_by_shapes(key))
            .map_or_else(|| self.get_key(key), Ok)
    }

    /// As [`Value::get_quickly`], for `self[key] = value`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn set_quickly(&self, key: &Key, value: Value, strict: bool) -> Result<()> {
        let unstored = match self.as_object().zip(key.value().as_literal()) {
            Some((object, key)) => object.set_by_shapes(key, value),
            None => Some(value),
        };
        unstored.map_or(Ok(()), |value| self.assign(key, value, strict))
    }
}
