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
    /// The key and the shape.
    question: u64,
    location: Location,
    /// The slot if it has a plain value, and otherwise one that no object has. So the bounds check tests both.
    readable: u16,
    /// The same, for a value that is also writable.
    writable: u16,
}

impl Memo {
    const NONE: Memo = Memo { question: 0, location: Location::Unknown, readable: 0, writable: 0 };
}

thread_local! {
    static MEMOS: [Cell<Memo>; ENTRIES] = const { [const { Cell::new(Memo::NONE) }; ENTRIES] };
}

#[inline(always)]
fn question(shape: ShapeId, key: &Literal) -> u64 {
    (ptr::from_ref(key).addr() as u64) << ShapeId::BITS | u64::from(shape)
}

#[inline(always)]
fn with_memo<R>(shape: ShapeId, key: &Literal, access: impl FnOnce(&Cell<Memo>) -> R) -> R {
    let index =
        (ptr::from_ref(key).addr() / align_of::<Literal>() + usize::from(shape) * 157) % ENTRIES;
    MEMOS.with_inline(|memos| access(&memos[index]))
}

fn remember(shape: ShapeId, key: &Literal, location: Location) {
    let slot_if = |test: fn(Attributes) -> bool| match location {
        Location::Slot(slot, attributes) if test(attributes) => slot.into(),
        _ => u16::MAX,
    };
    let (readable, writable) =
        (slot_if(Attributes::is_plain), slot_if(Attributes::is_plain_writable));
    let memo = Memo { question: question(shape, key), location, readable, writable };
    with_memo(shape, key, |place| place.set(memo));
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn recall(shape: ShapeId, key: &'static Literal) -> Memo {
    if with_memo(shape, key, Cell::get).question != question(shape, key) {
        learn(shape, key);
    }
    with_memo(shape, key, Cell::get)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn locate(shape: ShapeId, key: &'static Literal) -> Location {
    recall(shape, key).location
}

#[cold]
#[inline(never)]
extern "C" fn learn(id: ShapeId, literal: &'static Literal) {
    let (shape, key) = (shape::get(id), Key::from_canonical(literal.into()));
    let location = match (shape.find(&key), shape.root) {
        (Some((slot, attributes)), _) => Location::Slot(slot as u8, attributes),
        (None, EMPTY) => Location::Absent(0),
        (None, EXOTIC) if literal.is_private() => Location::Absent(0),
        (None, ARRAY) if !key.is(lit!("length")) => Location::Absent(0),
        (None, LAZY_FUNCTION) if !function::is_lazy_key(&key) => Location::Absent(0),
        _ => Location::Unknown,
    };
    remember(id, literal, location);
}

#[cold]
#[inline(never)]
fn learn_addition(before: ShapeId, key: &'static Literal) -> Option<ShapeId> {
    if before == LAZY_FUNCTION {
        return None;
    }
    let after = shape::extend(before, &Key::from_canonical(key.into()), Attributes::ALL)?;
    remember(before, key, Location::Absent(after));
    Some(after)
}

impl Object {
    /// `self[key]`, if shapes alone lead to a plain value or to the end of the chain.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get_by_shapes(&self, key: &'static Literal) -> Option<Value> {
        let memo = recall(self.shape(), key);
        if let Some(value) = self.try_slot(memo.readable.into()) {
            return Some(value);
        }
        match memo.location {
            Location::Absent(_) if self.prototype_bits() == Value::NULL.bits() => {
                Some(Value::UNDEFINED)
            }
            Location::Absent(_) => self.inherit_by_shapes(key),
            _ => None,
        }
    }

    /// What the runtime has stored on this very object under its own private `key`, or `undefined`.
    #[inline]
    pub(crate) fn hidden(&self, key: &'static Literal) -> Value {
        if self.shape() == EMPTY {
            return Value::UNDEFINED;
        }
        match locate(self.shape(), key) {
            Location::Slot(slot, _) => self.slot(slot.into()),
            Location::Absent(_) => Value::UNDEFINED,
            Location::Unknown => {
                self.own_property(&key.into()).map(|property| property.value()).unwrap_or_default()
            }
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
        if self.flags().get() != 0 {
            return Some(value);
        }
        let memo = recall(self.shape(), key);
        let value = self.try_set_slot(memo.writable.into(), value)?;
        match memo.location {
            Location::Absent(after)
                if self.inherited_bits(&GUARDED_KEYS) & shape::guard_bit(key) == 0 =>
            {
                let after =
                    if after == 0 { learn_addition(self.shape(), key) } else { Some(after) };
                let Some(after) = after else { return Some(value) };
                self.push_slot(value);
                self.set_shape(after);
                None
            }
            _ => Some(value),
        }
    }

    /// Adds an ordinary property, or replaces one, if shapes show that nothing else is in the way. If not, gives the value
    /// back.
    pub(super) fn define_by_shapes(&self, key: &'static Literal, value: Value) -> Option<Value> {
        match locate(self.shape(), key) {
            Location::Slot(slot, Attributes::ALL) if self.flags().get() == 0 => {
                self.try_set_slot(slot.into(), value)
            }
            _ => self.add_by_shapes(key, value),
        }
    }

    /// `delete self[key]`, if shapes alone can do that. Returns whether they did.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn delete_by_shapes(&self, key: &'static Literal) -> bool {
        let Location::Slot(slot, attributes) = locate(self.shape(), key) else { return false };
        attributes.has(Attributes::CONFIGURABLE)
            && self.flags().get() == 0
            && self.remove_slot(slot.into())
    }

    /// Takes out the property in `slot`, if there is a shape for the others. Returns whether it did.
    pub(super) fn remove_slot(&self, slot: usize) -> bool {
        let shape = shape::get(self.shape());
        if slot + 1 == shape.fields.len() {
            self.set_shape(shape.parent);
            return self.pop_slot().is_some();
        }
        let Some(smaller) = shape::without(self.shape(), slot) else { return false };
        // Held until the object is whole again, since dropping it can run a destructor.
        let _removed = self.slot(slot);
        (slot + 1..shape.fields.len()).for_each(|later| self.set_slot(later - 1, self.slot(later)));
        self.pop_slot();
        self.set_shape(smaller);
        true
    }

    /// Adds an ordinary property that the object is known to lack. If it cannot, gives the value back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn add_by_shapes(&self, key: &'static Literal, value: Value) -> Option<Value> {
        let after = match locate(self.shape(), key) {
            _ if self.flags().get() != 0 => None,
            Location::Absent(0) => learn_addition(self.shape(), key),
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
        if let Some((object, key)) = self.as_object().zip(key.value().as_literal())
            && let Some(value) = object.get_by_shapes(key)
        {
            return Ok(value);
        }
        self.get_key(key)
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
