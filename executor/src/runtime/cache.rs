//! Inline caches: each property access in a program remembers the shapes that it last met.
//!
//! Each entry is one atomic word, so that threads running the same script can share it. It records only shapes, and checks
//! the shape of each prototype that it passes, so nothing ever has to invalidate it.

use std::cell::Cell;

use super::cache_entry::{Entry, INDIRECT, OWN};
use super::lookup::{Location, locate};
use super::shape::{self, GUARDED_KEYS};
use super::{Accessor, Attributes, Function, Intrinsic, Key, Property};
use crate::heap::{InlineLocal, Literal, Obj, Object, Result, ShapeGuess, ShapeId, Value, lit};

/// What one property access has learned, newest first. Only that one is tried inline.
pub struct Cache([ShapeGuess; 4]);

/// Whether a cache that has just missed should learn the new case. One that meets many shapes would otherwise spend its
/// time learning.
#[inline]
fn is_time_to_learn(cache: &Cache) -> bool {
    thread_local! {
        static MISSES: Cell<u32> = const { Cell::new(0) };
    }
    cache.0[3].get() == ShapeGuess::NONE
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
        Cache([const { ShapeGuess::new() }; 4])
    }

    #[inline(always)]
    fn entry_for<'v>(&self, target: &'v Value) -> Option<(&'v Object, Entry)> {
        self.0[0].matching(target).map(|(object, word)| (object, Entry(word)))
    }

    /// The first result that `apply` gives for an entry with the shape of `object`.
    #[inline(always)]
    fn find<R>(&self, object: &Object, mut apply: impl FnMut(Entry) -> Option<R>) -> Option<R> {
        for word in self.0.iter().map(ShapeGuess::get) {
            if word as ShapeId == object.shape()
                && let Some(result) = apply(Entry(word))
            {
                return Some(result);
            }
        }
        None
    }

    /// Keeps a new case. If there was none to be found, the cache counts as full, so that it does not try at every miss.
    fn learn(&self, entry: Option<Entry>) {
        let Some(entry) = entry else { return self.0[3].set(ShapeGuess::NONE | 1 << 16) };
        if self.0.iter().all(|known| known.get() != entry.0) {
            (1..self.0.len()).rev().for_each(|older| self.0[older].set(self.0[older - 1].get()));
            self.0[0].set(entry.0);
        }
    }

    /// The cache's key on `target`, if it has been found to be an own data property for that shape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn own(&self, target: &Value) -> Option<Value> {
        let (object, entry) = self.entry_for(target)?;
        object.try_slot(entry.slot_in(OWN))
    }

    /// As [`Cache::own`], but the property may also be on a prototype, as a method is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn near(&self, target: &Value) -> Option<Value> {
        let (object, entry) = self.entry_for(target)?;
        match entry.mode() {
            OWN => object.try_slot(entry.slot()),
            1 => object.inherited_slot(&[entry.shape(1)], Some(entry.slot())),
            _ => object.inherited_slot(&[entry.shape(1), entry.shape(2)], Some(entry.slot_in(2))),
        }
    }

    /// The getter for the cache's key, if it has been found on the first prototype of such a `target`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn getter(&self, target: &Value) -> Option<Obj<Function>> {
        let (object, entry) = self.entry_for(target)?;
        let stored = object.inherited_slot(&[entry.shape(1)], Some(entry.slot_in(INDIRECT + 1)))?;
        stored.as_gc::<Accessor>()?.get.as_function().cloned()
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
        match target.as_object() {
            Some(object) => self.get_from(object, key, target),
            None => self.get_for_primitive(target, key),
        }
    }

    #[inline(always)]
    fn get_from(&self, object: &Object, key: &'static Literal, receiver: &Value) -> Result {
        match self.find(
            object,
            #[inline(always)]
            |entry| Some((entry.read(object)?, entry.mode())),
        ) {
            Some((stored, ..INDIRECT)) => Ok(stored),
            Some((stored, _)) => read_indirect(stored, key, receiver),
            None => self.get_slowly(object, key, receiver),
        }
    }

    #[inline(never)]
    fn get_for_primitive(&self, target: &Value, key: &'static Literal) -> Result {
        let prototype = match target.as_string() {
            Some(_) if key.units() == lit!("length").units() => None,
            Some(_) => Some(Intrinsic::StringPrototype.get()),
            None => target.primitive_prototype(),
        };
        match prototype {
            Some(prototype) => self.get_from(&prototype, key, target),
            None => target.get_key(&Key::from_canonical(key.into())),
        }
    }

    /// As [`Cache::near`], for a string and a key other than `length`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn on_string(&self, target: &Value) -> Option<Value> {
        target.as_string().and_then(|_| self.own(&Intrinsic::StringPrototype.get()))
    }

    #[inline(never)]
    fn get_slowly(&self, object: &Object, key: &'static Literal, receiver: &Value) -> Result {
        if is_time_to_learn(self) {
            self.learn(Entry::resolve(object, key));
        }
        object.get_for(&Key::from_canonical(key.into()), receiver)
    }

    /// As [`Cache::own`] with every entry. It learns the case if it is new.
    pub(super) fn own_or_learn(&self, target: &Value, key: &'static Literal) -> Option<Value> {
        let object = target.as_object()?;
        self.find(object, |entry| object.try_slot(entry.slot_in(OWN))).or_else(|| {
            let Location::Slot(slot, attributes) = locate(object.shape(), key) else { return None };
            let entry = attributes
                .is_plain()
                .then(|| Entry::new([object.shape(), 0, 0], slot.into(), OWN))?;
            if is_time_to_learn(self) {
                self.learn(Some(entry));
            }
            object.try_slot(entry.slot())
        })
    }

    /// Overwrites the own property that the last write did, if `target` has that shape. If not, gives the value back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn try_overwrite(&self, target: &Value, value: Value) -> Option<Value> {
        match self.entry_for(target).filter(|(object, _)| object.flags().get() == 0) {
            Some((object, entry)) => object.try_set_slot(entry.slot_in(OWN), value),
            None => Some(value),
        }
    }

    /// Repeats an earlier write that applies to `target`. An addition does only if no prototype has the bit `guard`.
    /// If none does, gives the value back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_write(&self, target: &Value, guard: u64, value: Value) -> Option<Value> {
        let Some(object) = target.as_object().filter(|object| object.flags().get() == 0) else {
            return Some(value);
        };
        match self.find(object, Some) {
            Some(entry) if entry.mode() == OWN => object.try_set_slot(entry.slot(), value),
            Some(entry) if guard == 0 || object.inherited_bits(&GUARDED_KEYS) & guard == 0 => {
                object.set_shape(entry.shape(1));
                object.push_slot(value);
                None
            }
            _ => Some(value),
        }
    }

    /// Does `write`, which asks no prototype, or repeats what it has done to an object of the same shape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write_own(
        &self,
        target: &Value,
        key: &'static Literal,
        value: Value,
        write: fn(&Value, &Value, Value) -> Result<()>,
    ) -> Result<()> {
        #[inline(never)]
        fn slowly(
            cache: &Cache,
            target: &Value,
            key: &'static Literal,
            value: Value,
            write: fn(&Value, &Value, Value) -> Result<()>,
        ) -> Result<()> {
            let before = target.shape();
            write(target, &key.into(), value)?;
            if is_time_to_learn(cache) {
                cache.learn(Entry::for_write(before, target, key));
            }
            Ok(())
        }
        self.try_write(target, 0, value)
            .map_or(Ok(()), |value| slowly(self, target, key, value, write))
    }

    /// Does `target[key] = value` if it repeats an earlier write, and otherwise gives the value back.
    #[inline(never)]
    pub(crate) fn try_set(
        &self,
        target: &Value,
        key: &'static Literal,
        value: Value,
    ) -> Option<Value> {
        self.try_write(target, shape::guard_bit(key), value)
    }

    /// `target[key] = value`, where `key` is always the same and is not an index.
    pub(crate) fn set(
        &self,
        target: &Value,
        key: &'static Literal,
        value: Value,
        strict: bool,
    ) -> Result<()> {
        self.try_set(target, key, value)
            .map_or(Ok(()), |value| self.set_slowly(target, key, value, strict))
    }

    /// The rest of [`Cache::set`].
    #[inline(never)]
    pub(crate) fn set_slowly(
        &self,
        target: &Value,
        literal: &'static Literal,
        value: Value,
        strict: bool,
    ) -> Result<()> {
        let key = Key::from_canonical(literal.into());
        if !is_time_to_learn(self) {
            return target.assign(&key, value, strict);
        }
        // A prototype that is still lazy guards every key, which would keep this write slow for good.
        let prototypes = target.as_object().into_iter().flat_map(Object::chain).skip(1);
        prototypes.for_each(|holder| holder.materialize(Some(&key)));
        let before = target.shape();
        target.assign(&key, value, strict)?;
        self.learn(Entry::for_write(before, target, literal));
        Ok(())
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
