//! Handles to JavaScript objects, with or without the [`Native`] type of their Rust data.
//!
//! What an object's slots mean is the business of its shape, which this module treats as a number.

use std::any::TypeId;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{mem, ptr};

use super::cell::CellRef;
use super::instance::{Base, Instance};
use super::{Kind, Result, Slot, Trace, Value};

/// Names the layout of an object's slots. Zero stands for "not an object".
pub type ShapeId = u16;

/// Rust data that can be the inside of a JavaScript object.
pub trait Native: Trace + Sized + 'static {
    /// Each kind above [`Kind::Object`] belongs to exactly one type, which is then recognized by its kind alone.
    const KIND: Kind = Kind::Object;
    /// For an object with properties that are computed, such as `process.env`.
    const EXOTIC: Option<&'static ExoticHooks> = None;

    /// What a [`Job`](super::Job) that targets the object does. `Err` is an uncaught exception.
    fn run(_this: Obj<Self>, _input: Result) -> Result<()> {
        Ok(())
    }
}

impl Native for () {}

/// Computed own properties, consulted after the stored ones. A key is a string, a symbol or an array index (a number).
pub struct ExoticHooks {
    /// The value of the property, which counts as writable, enumerable and configurable. May instead store it.
    pub get: fn(&Object, key: &Value) -> Option<Value>,
    /// Returns false to leave the write to the ordinary rules.
    pub set: fn(&Object, key: &Value, &Value) -> Result<bool>,
    /// Returns false to refuse.
    pub delete: fn(&Object, key: &Value) -> Result<bool>,
    /// The keys of the computed properties.
    pub keys: fn(&Object) -> Vec<Value>,
}

/// A JavaScript object of any type. It dereferences to its [`Value`].
#[derive(Clone)]
#[repr(transparent)]
pub struct Object(pub(super) CellRef);

impl Object {
    #[inline(always)]
    fn base(&self) -> &Base {
        // SAFETY: every object cell starts with a `Base`.
        unsafe { self.0.view() }
    }

    /// The object as a value.
    #[inline(always)]
    pub fn value(&self) -> &Value {
        self.0.value()
    }

    /// The object's prototype.
    #[inline]
    pub fn prototype(&self) -> Option<Object> {
        self.base().prototype.get().into_object().ok()
    }

    /// The identity of the prototype, as [`Value::bits`] gives it.
    #[inline(always)]
    pub(crate) fn prototype_bits(&self) -> u64 {
        self.base().prototype.bits()
    }

    /// Replaces the prototype, with none of the language's checks.
    pub(crate) fn store_prototype(&self, prototype: Option<Object>) {
        self.base().prototype.set(prototype.map_or(Value::NULL, Value::from));
    }

    #[inline(always)]
    pub(crate) fn set_shape(&self, shape: ShapeId) {
        self.0.header().shape.set(shape);
    }

    /// How many slots to give a new object that has this one as its prototype. It rises while such objects outgrow theirs.
    #[inline(always)]
    pub(crate) fn slots_for_heirs(&self) -> u8 {
        self.base().counts.heirs_need.get()
    }

    /// Whether `ancestor` is among the object's prototypes.
    #[inline]
    pub(crate) fn inherits_from(&self, ancestor: &Object) -> bool {
        // SAFETY: no other code runs during the walk.
        let mut chain =
            std::iter::successors(Some(self.base()), |holder| unsafe { holder.parent() });
        chain.any(|holder| holder.prototype.bits() == ancestor.bits())
    }

    /// Bits that the property code keeps.
    #[inline(always)]
    pub(crate) fn flags(&self) -> &Cell<u8> {
        &self.base().counts.flags
    }

    /// A byte, zero at first, that is free for the object's [`Native`] type to use.
    #[inline(always)]
    pub(crate) fn state(&self) -> &Cell<u8> {
        &self.base().counts.state
    }

    #[inline]
    pub(crate) fn exotic(&self) -> Option<&'static ExoticHooks> {
        self.0.header().vtable.exotic
    }

    /// The value in slot `index`, or `undefined` if there is no such slot.
    #[inline(always)]
    pub(crate) fn slot(&self, index: usize) -> Value {
        self.base().slot(index).unwrap_or_default()
    }

    /// The value in slot `index`, if there is such a slot.
    #[inline(always)]
    pub(crate) fn try_slot(&self, index: usize) -> Option<Value> {
        self.base().slot(index)
    }

    /// Overwrites slot `index`. If there is none, gives the value back.
    #[inline(always)]
    pub(crate) fn try_set_slot(&self, index: usize, value: Value) -> Option<Value> {
        // SAFETY: the old value is dropped only after the borrow has ended.
        let Some(slot) = unsafe { self.base().slots() }.get(index) else { return Some(value) };
        let old = slot.replace(value);
        drop(old);
        None
    }

    /// Whether [`Object::push_slot`] can do without allocating.
    #[inline(always)]
    pub(crate) fn has_spare_slot(&self) -> bool {
        self.base().counts.len.get() != self.base().counts.capacity.get()
    }

    /// Overwrites slot `index`, if there is one.
    #[inline(always)]
    pub(crate) fn set_slot(&self, index: usize, value: Value) {
        self.try_set_slot(index, value);
    }

    #[inline(always)]
    pub(crate) fn push_slot(&self, value: Value) {
        let base = self.base();
        if !self.has_spare_slot() {
            base.grow();
        }
        // SAFETY: there is room for one more slot.
        unsafe { base.slots.get().add(usize::from(base.counts.len.get())).write(Slot::new(value)) };
        base.counts.len.set(base.counts.len.get() + 1);
    }

    #[inline]
    pub(crate) fn pop_slot(&self) -> Option<Value> {
        self.base().pop()
    }

    /// Follows one prototype for each of `shapes`, if it has that shape, and reads slot `index` of the last. With no
    /// `index`, gives `undefined` if the chain ends there.
    #[inline(always)]
    pub(crate) fn inherited_slot(&self, shapes: &[ShapeId], index: Option<usize>) -> Option<Value> {
        // SAFETY: no other code runs during the walk.
        unsafe {
            let mut holder = self.base();
            for &shape in shapes {
                holder = holder.parent().filter(|parent| parent.header.shape.get() == shape)?;
            }
            match index {
                Some(index) => holder.slot(index),
                None => holder.parent().is_none().then_some(Value::UNDEFINED),
            }
        }
    }

    /// The union of `bits[shape]` over the shapes of all the object's prototypes.
    #[inline(always)]
    pub(crate) fn inherited_bits(&self, bits: &[AtomicU64; 1 << ShapeId::BITS]) -> u64 {
        let (mut union, mut holder) = (0, self.base());
        // SAFETY: no other code runs during the walk.
        while let Some(parent) = unsafe { holder.parent() } {
            union |= bits[usize::from(parent.header.shape.get())].load(Ordering::Relaxed);
            holder = parent;
        }
        union
    }
}

impl Deref for Object {
    type Target = Value;

    #[inline(always)]
    fn deref(&self) -> &Value {
        self.value()
    }
}

impl PartialEq for Object {
    #[inline]
    fn eq(&self, other: &Object) -> bool {
        self.bits() == other.bits()
    }
}

/// A JavaScript object whose Rust data is a `T`. It dereferences to that data.
#[repr(transparent)]
pub struct Obj<T>(pub(super) Object, pub(super) PhantomData<T>);

impl<T: Native> Obj<T> {
    /// An object with `values` as its captures if it is a function, and otherwise as its first slots. It has room for
    /// `spare` more slots in its own cell.
    #[inline(always)]
    pub(crate) fn allocate<const N: usize>(
        shape: ShapeId,
        prototype: Option<Object>,
        data: T,
        spare: u8,
        values: [Value; N],
    ) -> Obj<T> {
        // SAFETY: the vtable is the type's own.
        unsafe {
            Instance::<T>::allocate(
                const { &Instance::<T>::VTABLE },
                (shape, prototype),
                data,
                spare,
                values,
            )
        }
    }

    /// The values that a function closed over.
    #[inline(always)]
    pub(crate) fn captures(&self) -> &[Value] {
        // SAFETY: a function has no extra part, its captures never change, and any other object has none.
        unsafe { &*Instance::<T>::captures(self.0.0.pointer().cast()) }
    }
}

impl<T> Obj<T> {
    /// The object without its type.
    #[inline(always)]
    pub fn object(&self) -> &Object {
        &self.0
    }

    /// The object as a value.
    #[inline(always)]
    pub fn value(&self) -> &Value {
        self.0.value()
    }
}

impl<T> Clone for Obj<T> {
    #[inline(always)]
    fn clone(&self) -> Obj<T> {
        Obj(self.0.clone(), PhantomData)
    }
}

impl<T> PartialEq for Obj<T> {
    fn eq(&self, other: &Obj<T>) -> bool {
        self.0 == other.0
    }
}

impl<T> Deref for Obj<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the cell starts with an `Instance<T>`, whatever its extra part.
        unsafe { &self.0.0.view::<Instance<T>>().data }
    }
}

impl<T> From<Obj<T>> for Object {
    #[inline(always)]
    fn from(typed: Obj<T>) -> Object {
        typed.0
    }
}

impl<T> From<Obj<T>> for Value {
    #[inline(always)]
    fn from(typed: Obj<T>) -> Value {
        typed.0.into()
    }
}

impl From<Object> for Value {
    #[inline(always)]
    fn from(object: Object) -> Value {
        object.0.into_value()
    }
}

#[doc(hidden)]
impl Value {
    /// The shape of an object; zero for any other value.
    #[inline(always)]
    pub fn shape(&self) -> ShapeId {
        self.cell().map_or(0, |cell| cell.header().shape.get())
    }

    /// The object, if this is one with `shape`.
    #[inline(always)]
    pub fn with_shape(&self, shape: ShapeId) -> Option<&Object> {
        // SAFETY: only objects have a shape other than zero, and `Object` is transparent.
        (self.shape() == shape && shape != 0).then(|| unsafe { &*ptr::from_ref(self).cast() })
    }

    /// The object, if this is one. Functions and arrays are.
    #[inline(always)]
    pub fn as_object(&self) -> Option<&Object> {
        // SAFETY: these kinds are objects, and `Object` is transparent.
        (self.kind() >= Some(Kind::Object)).then(|| unsafe { &*ptr::from_ref(self).cast() })
    }

    /// The object, or the value back.
    #[inline(always)]
    pub fn into_object(self) -> std::result::Result<Object, Value> {
        if self.as_object().is_some() {
            // SAFETY: as in `as_object`; the count moves.
            Ok(unsafe { mem::transmute::<Value, Object>(self) })
        } else {
            Err(self)
        }
    }

    /// As [`Value::downcast`], or the value back.
    #[inline(always)]
    pub fn into_typed<T: Native>(self) -> std::result::Result<Obj<T>, Value> {
        if self.downcast::<T>().is_some() {
            // SAFETY: as in `downcast`; the count moves.
            Ok(unsafe { mem::transmute::<Value, Obj<T>>(self) })
        } else {
            Err(self)
        }
    }

    /// The object, if this is one whose Rust data is a `T`.
    #[inline(always)]
    pub fn downcast<T: Native>(&self) -> Option<&Obj<T>> {
        let header = self.cell()?.header();
        let matches = header.kind == T::KIND
            && (T::KIND > Kind::Object || header.vtable.payload == TypeId::of::<T>());
        // SAFETY: the type was checked, by its id or by the kind that it alone has, and `Obj` is transparent.
        matches.then(|| unsafe { &*ptr::from_ref(self).cast() })
    }
}
