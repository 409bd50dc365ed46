//! Shortcuts for an emitter that keeps its properties where the constructor put them, and has nobody listening for
//! changes to its listeners. Each does nothing, and says so, if the shapes do not settle the matter.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::{CAPTURES, COUNT, ERROR_MONITOR, EVENT_EMITTER, EVENTS, LIMIT, SHAPE_MODE};
use crate::heap::{Literal, Obj, Object, ShapeId, Value, lit};
use crate::runtime::{Attributes, Key, Preset};

/// The properties of a new emitter.
static PROPERTIES: Preset<5> = Preset::new([
    (&EVENTS, Attributes::ALL),
    (&COUNT, Attributes::ALL),
    (&LIMIT, Attributes::ALL),
    (&SHAPE_MODE, Attributes::ALL),
    (&CAPTURES, Attributes::ALL),
]);
const EVENTS_SLOT: usize = 0;
const COUNT_SLOT: usize = 1;

/// The bits below for each shape, once it has been looked at.
static TRAITS: [AtomicU8; 1 << ShapeId::BITS] = [const { AtomicU8::new(0) }; 1 << ShapeId::BITS];
const KNOWN: u8 = 1;
/// `_events` and `_eventsCount` are ordinary properties in their usual slots.
const EMITTER: u8 = 2;
/// It lists its keys, and has none of the names that hear about other events.
const QUIET: u8 = 4;
/// It lists its keys, and has none of a new emitter's.
const UNRELATED: u8 = 8;

#[cfg_attr(not(debug_assertions), inline(always))]
fn has_trait(object: &Object, bit: u8) -> bool {
    let traits = TRAITS[usize::from(object.shape())].load(Relaxed);
    traits & bit != 0 || (traits == 0 && learn_traits(object) & bit != 0)
}

#[cold]
#[inline(never)]
extern "C" fn learn_traits(object: &Object) -> u8 {
    let mut traits = KNOWN;
    if let Some(fields) = object.fields() {
        let slot_of = |key| fields.iter().position(|field| Key::from(field.key).is(key));
        let is_at = |key, slot: usize| {
            slot_of(key) == Some(slot) && fields[slot].attributes == Attributes::ALL
        };
        let lacks = |keys: &[&'static Literal]| keys.iter().all(|key| slot_of(key).is_none());
        for (bit, holds) in [
            (EMITTER, is_at(&EVENTS, EVENTS_SLOT) && is_at(&COUNT, COUNT_SLOT)),
            (QUIET, lacks(&[lit!("newListener"), lit!("removeListener"), &ERROR_MONITOR])),
            (UNRELATED, lacks(&[&EVENTS, &COUNT, &LIMIT, &SHAPE_MODE])),
        ] {
            traits |= if holds { bit } else { 0 };
        }
    }
    TRAITS[usize::from(object.shape())].store(traits, Relaxed);
    traits
}

/// A new emitter, if its prototypes have no say in those that it starts with.
#[inline]
pub(super) fn create(prototype: &Object) -> Option<Object> {
    let base = EVENT_EMITTER.prototype();
    let mut holder = prototype.clone();
    while holder != base {
        holder = holder.prototype().filter(|_| has_trait(&holder, UNRELATED))?;
    }
    let is_unset = |key| base.get_by_shapes(key).is_some_and(|value| value.is_undefined());
    let captures = base.get_by_shapes(&CAPTURES)?.as_bool()?;
    if !(is_unset(&EVENTS) && is_unset(&LIMIT) && PROPERTIES.is_unguarded_by(&base)) {
        return None;
    }
    let (shape, events) = (PROPERTIES.shape()?, Object::with_prototype(None).into());
    let values = [events, 0.into(), Value::UNDEFINED, false.into(), captures.into()];
    let spare = prototype.slots_for_heirs().saturating_sub(PROPERTIES.len());
    Some(Obj::allocate(shape, Some(prototype.clone()), (), spare, values).into())
}

/// The `_events` of `emitter`, if that is in its slot and inherits nothing.
#[cfg_attr(not(debug_assertions), inline(always))]
fn events_of(emitter: &Object) -> Option<Object> {
    if !has_trait(emitter, EMITTER) {
        return None;
    }
    let events = emitter.try_slot(EVENTS_SLOT)?.into_object().ok()?;
    (events.prototype_bits() == Value::NULL.bits()).then_some(events)
}

/// What `name` has, if the emitter's names are in a table, as those that are made at run time are.
#[inline]
pub(super) fn in_table(emitter: &Value, name: &Key) -> Option<Value> {
    match events_of(emitter.as_object()?)?.in_table(name)? {
        Some(own) => own.into_plain(),
        None => Some(Value::UNDEFINED),
    }
}

/// One name on such an emitter.
pub(super) struct Usual<'a> {
    emitter: &'a Object,
    events: Object,
    name: &'static Literal,
}

impl<'a> Usual<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of(emitter: &'a Value, name: &Value) -> Option<Usual<'a>> {
        let (emitter, name) = (emitter.as_object()?, name.as_literal()?);
        let events = events_of(emitter)?;
        has_trait(&events, QUIET).then_some(Usual { emitter, events, name })
    }

    /// The listener, the array of them, or `undefined`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn stored(&self) -> Option<Value> {
        self.events.get_by_shapes(self.name)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn changing_count(&self, change: f64, act: impl FnOnce() -> bool) -> bool {
        let count = self.emitter.try_slot(COUNT_SLOT).and_then(|count| count.as_number());
        let Some(count) = count.filter(|_| act()) else { return false };
        self.emitter.set_slot(COUNT_SLOT, (count + change).into());
        true
    }

    /// Adds `listener`, if it is the name's first. Returns whether it did.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn add_first(&self, listener: &Value) -> bool {
        !self.name.may_be_index()
            && self.changing_count(1.0, || {
                self.events.add_by_shapes(self.name, listener.clone()).is_none()
            })
    }

    /// Removes `listener`, if it is the name's only one. Returns whether it did.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn remove_only(&self, listener: &Value) -> bool {
        self.stored().is_some_and(|stored| stored.bits() == listener.bits())
            && self.changing_count(-1.0, || self.events.delete_by_shapes(self.name))
    }
}
