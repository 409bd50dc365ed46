//! Inline caches: each property access in a program remembers the shapes that it last met.
//!
//! A cache is one atomic word, so that threads running the same script can share it. It records only shapes, and checks
//! the shape of each prototype that it passes, so nothing ever has to invalidate it.

use std::cell::Cell;

use super::lookup::{Location, locate};
use super::shape::{self, EXOTIC, GUARDED_KEYS};
use super::{Accessor, Attributes, Intrinsic, Key, Property};
use crate::heap::{InlineLocal, Literal, Object, Result, ShapeGuess, ShapeId, Value, lit};

/// What one property access has learned.
pub struct Cache(ShapeGuess);

/// The contents of a [`Cache`]: a shape, a slot, how to use them, and two more shapes.
#[derive(Clone, Copy)]
struct Entry(u64);

/// The modes 0, 1 and 2 read a slot that many prototypes up.
const OWN: u8 = 0;
/// Added to a depth: the chain ends there, without the key.
const ABSENT: u8 = 4;
/// Added to a depth: the slot holds a getter or a binding.
const INDIRECT: u8 = 8;
/// A write adds the property, and the second shape is the new one.
const ADD: u8 = 16;

impl Entry {
    fn new(shapes: [ShapeId; 3], slot: usize, mode: u8) -> Entry {
        let [first, second, third] = shapes.map(u64::from);
        Entry(first | (slot as u64) << 16 | u64::from(mode) << 24 | second << 32 | third << 48)
    }

    /// The shape of the prototype at `depth`, which is 1 or 2.
    #[inline(always)]
    fn shape(self, depth: u32) -> ShapeId {
        (self.0 >> (16 + 16 * depth)) as ShapeId
    }

    #[inline(always)]
    fn slot(self) -> usize {
        usize::from((self.0 >> 16) as u8)
    }

    #[inline(always)]
    fn mode(self) -> u8 {
        (self.0 >> 24) as u8
    }

    /// The slot if the entry has `mode`, and otherwise one that no object has. So the bounds check tests both.
    #[inline(always)]
    fn slot_in(self, mode: u8) -> usize {
        usize::from((self.0 >> 16) as u16 ^ u16::from(mode) << 8)
    }

    /// What the entry's slot holds for `object`, which has the first shape.
    #[inline(always)]
    fn read(self, object: &Object) -> Option<Value> {
        let slot = (self.mode() & ABSENT == 0).then_some(self.slot());
        match self.mode() % ABSENT {
            0 => object.inherited_slot(&[], slot),
            1 => object.inherited_slot(&[self.shape(1)], slot),
            _ => object.inherited_slot(&[self.shape(1), self.shape(2)], slot),
        }
    }

    /// Finds `key` by shapes alone, or gives `None` if they do not settle where it is.
    fn resolve(object: &Object, key: &'static Literal) -> Option<Entry> {
        let mut shapes = [0; 3];
        let mut holder = object.clone();
        for depth in 0..3 {
            holder.materialize(Some(&Key::from_canonical(key.into())));
            shapes[usize::from(depth)] = holder.shape();
            holder = match (locate(holder.shape(), key), holder.prototype()) {
                (Location::Unknown, _) => return None,
                (Location::Absent(_), Some(prototype)) => prototype,
                (Location::Absent(_), None) => return Some(Entry::new(shapes, 0, depth + ABSENT)),
                (Location::Slot(slot, attributes), _) => {
                    return Some(Entry::new(
                        shapes,
                        slot.into(),
                        depth + if attributes.is_plain() { OWN } else { INDIRECT },
                    ));
                }
            };
        }
        None
    }
}

/// Whether a cache that has just missed should learn the new case. One that meets many shapes would otherwise spend its
/// time learning.
#[inline]
fn is_time_to_learn(cache: &Cache) -> bool {
    thread_local! {
        static MISSES: Cell<u32> = const { Cell::new(0) };
    }
    cache.0.get() == ShapeGuess::NONE
        || MISSES
            .with_inline(|misses| misses.replace(misses.get().wrapping_add(1)))
            .is_multiple_of(13)
}

impl Default for Cache {
    fn default() -> Cache {
        Cache::new()
    }
}

impl Cache {
    /// A cache that has seen nothing.
    pub const fn new() -> Cache {
        Cache(ShapeGuess::new())
    }

    #[inline(always)]
    fn entry_for<'v>(&self, target: &'v Value) -> Option<(&'v Object, Entry)> {
        self.0.matching(target).map(|(object, word)| (object, Entry(word)))
    }

    /// The cache's key on `target`, if it has been found to be an own data property for that shape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn own(&self, target: &Value) -> Option<Value> {
        let (object, entry) = self.entry_for(target)?;
        object.try_slot(entry.slot_in(OWN))
    }

    /// As [`Cache::own`], but the property may also be on the first prototype, as a method usually is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn near(&self, target: &Value) -> Option<Value> {
        let (object, entry) = self.entry_for(target)?;
        match entry.mode() {
            OWN => object.try_slot(entry.slot()),
            _ => object.inherited_slot(&[entry.shape(1)], Some(entry.slot_in(1))),
        }
    }

    /// `target[key]`, where `key` is always the same and is not an index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(&self, target: &Value, key: &'static Literal) -> Result {
        match self.own(target) {
            Some(value) => Ok(value),
            None => self.get_method(target, key),
        }
    }

    /// As [`Cache::get`], out of line, for a property that is usually inherited.
    #[inline(never)]
    pub fn get_method(&self, target: &Value, key: &'static Literal) -> Result {
        let Some((object, entry)) = self.entry_for(target) else {
            return self.get_for_other_shape(target, key);
        };
        match entry.read(object) {
            Some(stored) if entry.mode() < INDIRECT => Ok(stored),
            Some(stored) => read_indirect(stored, key, target),
            None => self.get_slowly(object, key, target),
        }
    }

    #[inline(never)]
    fn get_for_other_shape(&self, target: &Value, key: &'static Literal) -> Result {
        if let Some(object) = target.as_object() {
            return self.get_slowly(object, key, target);
        }
        let prototype = match target.as_string() {
            Some(_) if key.units() == lit!("length").units() => None,
            Some(_) => Some(Intrinsic::StringPrototype.get()),
            None => target.primitive_prototype(),
        };
        match prototype {
            Some(prototype) => {
                self.own(&prototype).map_or_else(|| self.get_slowly(&prototype, key, target), Ok)
            }
            None => target.get_key(&Key::from_canonical(key.into())),
        }
    }

    #[inline(never)]
    fn get_slowly(&self, object: &Object, key: &'static Literal, receiver: &Value) -> Result {
        if let Some(entry) = is_time_to_learn(self).then(|| Entry::resolve(object, key)).flatten() {
            self.0.set(entry.0);
        }
        object.get_for(&Key::from_canonical(key.into()), receiver)
    }

    pub(super) fn learn_own(&self, target: &Value, key: &Key) {
        if let Some((slot, _)) =
            shape::get(target.shape()).find(key).filter(|(_, attributes)| attributes.is_plain())
        {
            self.0.set(Entry::new([target.shape(), 0, 0], slot, OWN).0);
        }
    }

    /// Overwrites the own property that the last write did, if `target` has that shape. If not, gives the value back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn try_overwrite(&self, target: &Value, value: Value) -> Option<Value> {
        match self.entry_for(target).filter(|(object, _)| object.flags().get() == 0) {
            Some((object, entry)) => object.try_set_slot(entry.slot_in(OWN), value),
            None => Some(value),
        }
    }

    /// Adds the property that the last write did, if `target` has that shape and no prototype has the bit `guard`.
    /// If not, gives the value back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn try_add(&self, target: &Value, guard: u64, value: Value) -> Option<Value> {
        match self.entry_for(target) {
            Some((object, entry))
                if entry.mode() == ADD
                    && object.flags().get() == 0
                    && (guard == 0 || object.inherited_bits(&GUARDED_KEYS) & guard == 0) =>
            {
                object.set_shape(entry.shape(1));
                object.push_slot(value);
                None
            }
            _ => Some(value),
        }
    }

    /// Runs `write`, and remembers what it did to `target` if that was to set or add a plain property.
    pub(super) fn learn_write(
        &self,
        target: &Value,
        key: &Key,
        write: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let before = target.shape();
        write()?;
        let after = shape::get(target.shape());
        if let Some((slot, attributes)) =
            after.find(key).filter(|(_, attributes)| attributes.is_plain_writable())
        {
            let added_last = after.parent == before
                && slot + 1 == after.fields.len()
                && attributes == Attributes::ALL;
            if before == target.shape() {
                self.0.set(Entry::new([before, 0, 0], slot, OWN).0);
            } else if added_last && after.root != EXOTIC {
                self.0.set(Entry::new([before, target.shape(), 0], slot, ADD).0);
            }
        }
        Ok(())
    }

    /// `target[key] = value`, where `key` is always the same and is not an index.
    #[inline]
    pub fn set(
        &self,
        target: &Value,
        key: &'static Literal,
        value: Value,
        strict: bool,
    ) -> Result<()> {
        self.try_overwrite(target, value)
            .map_or(Ok(()), |value| self.add_or_set(target, key, value, strict))
    }

    /// The rest of [`Cache::set`], after [`Cache::try_overwrite`].
    #[inline(never)]
    pub(crate) fn add_or_set(
        &self,
        target: &Value,
        key: &'static Literal,
        value: Value,
        strict: bool,
    ) -> Result<()> {
        match self.try_add(target, shape::guard_bit(key), value) {
            None => Ok(()),
            Some(value) => self.set_slowly(target, key, value, strict),
        }
    }

    #[inline(never)]
    fn set_slowly(
        &self,
        target: &Value,
        key: &'static Literal,
        value: Value,
        strict: bool,
    ) -> Result<()> {
        let key = Key::from_canonical(key.into());
        if !is_time_to_learn(self) {
            return target.assign(&key, value, strict);
        }
        // A prototype that is still lazy guards every key, which would keep this write slow for good.
        target
            .as_object()
            .into_iter()
            .flat_map(Object::chain)
            .skip(1)
            .for_each(|holder| holder.materialize(Some(&key)));
        self.learn_write(target, &key, || target.assign(&key, value, strict))
    }
}

/// The value of a property whose slot holds a getter or a binding.
#[inline(never)]
fn read_indirect(stored: Value, key: &'static Literal, receiver: &Value) -> Result {
    match stored.as_gc::<Accessor>().and_then(|accessor| accessor.get.as_function()) {
        Some(getter) => getter.call_from_here(receiver, &[]),
        None => Property::data(stored, Attributes::ACCESSOR)
            .read(&Key::from_canonical(key.into()), receiver),
    }
}

/// `value.name`, with a cache for this place in the code: `get_cached!(value, "done")`.
macro_rules! get_cached {
    ($value:expr, $name:literal) => {
        $crate::runtime::get_cached!($value, $crate::heap::lit!($name))
    };
    ($value:expr, $key:expr) => {{
        static CACHE: $crate::runtime::Cache = $crate::runtime::Cache::new();
        CACHE.get($value, $key)
    }};
}
pub(crate) use get_cached;
