//! How an object stores its own properties: in slots under a shape, or in a table. No JavaScript runs here.

use std::cell::RefCell;
use std::ops::BitOr;

use super::lookup::{Location, locate};
use super::shape::{self, LAZY_FUNCTION, LAZY_MEMBERS, TABLE};
use super::{Array, Key, Table, function, lazy, realm};
use crate::heap::{Env, Gc, Managed, Object, Slot, Value, traced};

/// The attributes of a property.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Attributes(u8);

impl Attributes {
    /// Read-only, not enumerable and permanent.
    pub const NONE: Attributes = Attributes(0);
    /// Assignment changes the value.
    pub const WRITABLE: Attributes = Attributes(1);
    /// `Object.keys` lists it.
    pub const ENUMERABLE: Attributes = Attributes(2);
    /// It can be deleted or redefined.
    pub const CONFIGURABLE: Attributes = Attributes(4);
    /// The value is an [`Accessor`].
    pub const ACCESSOR: Attributes = Attributes(8);
    /// The value is a [`Binding`].
    pub const BINDING: Attributes = Attributes(16);
    /// What an assignment creates.
    pub const ALL: Attributes = Attributes(7);
    /// What a built-in method has: all but enumerable.
    pub const HIDDEN: Attributes = Attributes(5);

    #[inline]
    pub(super) fn bits(self) -> u8 {
        self.0
    }

    /// Whether any of `other` is set.
    #[inline]
    pub fn has(self, other: Attributes) -> bool {
        self.0 & other.0 != 0
    }

    /// These attributes with `other` set or cleared.
    pub fn with(self, other: Attributes, set: bool) -> Attributes {
        Attributes(if set { self.0 | other.0 } else { self.0 & !other.0 })
    }

    /// Whether the stored value is the property's value.
    #[inline]
    pub(super) fn is_plain(self) -> bool {
        !self.has(Attributes::ACCESSOR | Attributes::BINDING)
    }

    #[inline]
    pub(super) fn is_plain_writable(self) -> bool {
        self.is_plain() && self.has(Attributes::WRITABLE)
    }
}

impl BitOr for Attributes {
    type Output = Attributes;

    #[inline]
    fn bitor(self, other: Attributes) -> Attributes {
        Attributes(self.0 | other.0)
    }
}

/// A getter and a setter; a missing one is `undefined`.
#[derive(Clone, Default)]
pub struct Accessor {
    /// The getter.
    pub get: Value,
    /// The setter.
    pub set: Value,
}
traced!(Accessor { get, set });
impl Managed for Accessor {}

/// A variable that a property stands for: a module's export, a classic script's `var`, a sloppy function's parameter.
pub struct Binding {
    /// The scope.
    pub env: Value,
    /// The variable's place in it.
    pub index: usize,
}
traced!(Binding { env });
impl Managed for Binding {}

impl Binding {
    pub(crate) fn slot(&self) -> &Slot {
        &Env::slots(&self.env)[self.index]
    }
}

/// An own property.
#[derive(Clone, Default)]
pub struct Property {
    pub(super) stored: Value,
    /// Its attributes.
    pub attributes: Attributes,
}
traced!(Property { stored });

impl Property {
    /// A data property.
    #[inline]
    pub fn data(value: impl Into<Value>, attributes: Attributes) -> Property {
        Property { stored: value.into(), attributes }
    }

    /// An accessor property.
    pub fn from_accessor(accessor: Accessor, attributes: Attributes) -> Property {
        let attributes = attributes.with(Attributes::WRITABLE | Attributes::BINDING, false)
            | Attributes::ACCESSOR;
        Property { stored: Gc::new(accessor).into(), attributes }
    }

    /// A data property that reads and writes a variable.
    pub fn from_binding(binding: Binding, attributes: Attributes) -> Property {
        Property { stored: Gc::new(binding).into(), attributes: attributes | Attributes::BINDING }
    }

    /// The getter and setter, for an accessor property.
    #[inline]
    pub fn accessor(&self) -> Option<&Accessor> {
        self.stored.as_gc::<Accessor>().map(|accessor| &**accessor)
    }

    pub(super) fn binding(&self) -> Option<&Gc<Binding>> {
        self.stored.as_gc()
    }

    /// The value of a data property; `undefined` for an accessor, and for a variable that is not initialized.
    pub fn value(&self) -> Value {
        match self.binding() {
            Some(binding) => {
                Some(binding.slot().get()).filter(|value| !value.is_hole()).unwrap_or_default()
            }
            None if self.attributes.is_plain() => self.stored.clone(),
            None => Value::UNDEFINED,
        }
    }

    /// The value, if reading it runs no code.
    #[inline]
    pub(crate) fn into_plain(self) -> Option<Value> {
        self.attributes.is_plain().then_some(self.stored)
    }

    /// Whether `Object.keys` lists it.
    pub fn is_enumerable(&self) -> bool {
        self.attributes.has(Attributes::ENUMERABLE)
    }
}

struct Properties(RefCell<Table<Property>>);
traced!(Properties { 0 });
impl Managed for Properties {}

/// A bit of [`Object::flags`]: no property can be added.
pub(super) const NOT_EXTENSIBLE: u8 = 1;
/// A bit of [`Object::flags`]: a built-in that shortcuts rely on, so the realm hears of changes to it.
pub(super) const WATCHED: u8 = 2;

impl Object {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn table(&self) -> Option<Gc<Properties>> {
        if self.shape() == TABLE { self.slot(0).as_gc().cloned() } else { None }
    }

    /// Makes the properties that were put off, if a look at `key` (or at all keys) could tell.
    #[inline]
    pub(super) fn materialize(&self, key: Option<&Key>) {
        match self.shape() {
            LAZY_MEMBERS => lazy::materialize(self),
            LAZY_FUNCTION if key.is_none_or(function::is_lazy_key) => function::materialize(self),
            _ => {}
        }
    }

    /// The keys and attributes of the slots, if those are all of this object's own properties.
    #[inline]
    pub(crate) fn fields(&self) -> Option<&'static [shape::Field]> {
        let shape = shape::get(self.shape());
        (shape.root == shape::EMPTY).then_some(&shape.fields)
    }

    /// A property in the slots or the table.
    #[inline]
    pub(super) fn stored(&self, key: &Key) -> Option<Property> {
        match key.value().as_literal().map(|key| locate(self.shape(), key)) {
            Some(Location::Slot(slot, attributes)) => {
                return Some(Property { stored: self.slot(slot.into()), attributes });
            }
            Some(Location::Absent(_)) => return None,
            _ => self.materialize(Some(key)),
        }
        if let Some(table) = self.table() {
            return table.0.borrow().get(key.value()).cloned();
        }
        let (slot, attributes) = shape::get(self.shape()).find(key)?;
        Some(Property { stored: self.slot(slot), attributes })
    }

    /// The own property `key`, without running a getter.
    #[inline]
    pub(crate) fn own_property(&self, key: &Key) -> Option<Property> {
        if let Some(property) = self.downcast::<Array>().and_then(|array| array.own_element(key)) {
            return Some(property);
        }
        self.stored(key).or_else(|| {
            let computed =
                (self.exotic().filter(|_| !key.value().is_private_name())?.get)(self, key.value());
            computed
                .map(|value| Property::data(value, Attributes::ALL))
                .or_else(|| self.stored(key))
        })
    }

    /// Adds or replaces an own property, with none of the language's checks.
    pub(crate) fn put_property(&self, key: &Key, property: Property) {
        let property = match self.downcast::<Array>() {
            Some(array) => array.put_element(key, property),
            None => Some(property),
        };
        if let Some(property) = property {
            self.store(key, property);
        }
    }

    pub(super) fn store(&self, key: &Key, mut property: Property) {
        if let Some(key) =
            key.value().as_literal().filter(|_| property.attributes == Attributes::ALL)
        {
            let Some(value) = self.add_by_shapes(key, property.stored) else { return };
            property.stored = value;
        }
        self.materialize(None);
        self.note_change(Some(key));
        if self.shape() != TABLE {
            match shape::get(self.shape()).find(key) {
                Some((slot, attributes)) if attributes == property.attributes => {
                    return self.set_slot(slot, property.stored);
                }
                Some((slot, _)) => {
                    let new_attributes =
                        |other, old| if other == slot { property.attributes } else { old };
                    if self.reshape(new_attributes) {
                        return self.set_slot(slot, property.stored);
                    }
                }
                None => {
                    if let Some(extended) = shape::extend(self.shape(), key, property.attributes) {
                        self.push_slot(property.stored);
                        return self.set_shape(extended);
                    }
                }
            }
        }
        let table = self.to_table();
        let replaced = table.0.borrow_mut().insert(key.value().clone(), property);
        drop(replaced);
    }

    /// Moves to the shape with the same keys and other attributes. Returns false if there is none to be had.
    pub(super) fn reshape(&self, attributes: impl Fn(usize, Attributes) -> Attributes) -> bool {
        let old = shape::get(self.shape());
        let mut fields = old.fields.iter().enumerate();
        let new = fields.try_fold(old.root, |id, (slot, field)| {
            shape::extend(id, &field.key.into(), attributes(slot, field.attributes))
        });
        new.filter(|_| self.shape() != TABLE).map(|id| self.set_shape(id)).is_some()
    }

    fn to_table(&self) -> Gc<Properties> {
        self.table().unwrap_or_else(|| {
            let mut table = Table::default();
            for (slot, field) in shape::get(self.shape()).fields.iter().enumerate() {
                table.insert(
                    field.key.into(),
                    Property { stored: self.slot(slot), attributes: field.attributes },
                );
            }
            let table = Gc::new(Properties(RefCell::new(table)));
            while self.pop_slot().is_some() {}
            self.push_slot(table.clone().into());
            self.set_shape(TABLE);
            table
        })
    }

    /// Removes an own property, with none of the language's checks.
    pub(super) fn remove(&self, key: &Key) {
        if self.downcast::<Array>().is_some_and(|array| array.remove_element(key))
            || self.stored(key).is_none()
        {
            return;
        }
        self.note_change(Some(key));
        if !shape::get(self.shape()).find(key).is_some_and(|(slot, _)| self.remove_slot(slot)) {
            let table = self.to_table();
            let removed = table.0.borrow_mut().remove(key.value());
            drop(removed);
        }
    }

    /// The own property `key`, if a table has all of the object's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn in_table(&self, key: &Key) -> Option<Option<Property>> {
        let table = self
            .table()
            .filter(|_| self.downcast::<Array>().is_none() && self.exotic().is_none())?;
        Some(table.0.borrow().get(key.value()).cloned())
    }

    /// The table of an object that nothing watches or restricts.
    #[inline]
    fn dictionary(&self) -> Option<Gc<Properties>> {
        self.table().filter(|_| self.flags().get() == 0)
    }

    /// `self[key] = value`, if that only replaces a value in the table. If not, gives the value back.
    #[inline]
    pub(super) fn set_in_table(&self, key: &Key, value: Value) -> Option<Value> {
        let Some(table) = self.dictionary() else { return Some(value) };
        let mut table = table.0.borrow_mut();
        let found = table.get_mut(key.value()).filter(|own| own.attributes.is_plain_writable());
        let Some(own) = found else { return Some(value) };
        let old = std::mem::replace(&mut own.stored, value);
        drop((table, old));
        None
    }

    /// `delete self[key]`, if that removes a property from the table. Returns whether it did.
    #[inline]
    pub(super) fn delete_from_table(&self, key: &Key) -> bool {
        let Some(table) = self.dictionary() else { return false };
        let can_go = |own: &Property| own.attributes.has(Attributes::CONFIGURABLE);
        let is_there = table.0.borrow().get(key.value()).is_some_and(can_go);
        let removed = if is_there { table.0.borrow_mut().remove(key.value()) } else { None };
        removed.is_some()
    }

    /// Gives an empty object the properties of `source`, if those are ordinary ones in slots. Returns whether it did.
    pub(crate) fn copy_slots(&self, source: &Object) -> bool {
        let is_ordinary =
            |field: &shape::Field| field.attributes == Attributes::ALL && !field.key.is_private();
        let fields = source.fields().filter(|fields| {
            self.shape() == shape::EMPTY
                && self.flags().get() == 0
                && fields.iter().all(is_ordinary)
        });
        let Some(fields) = fields else { return false };
        (0..fields.len()).for_each(|slot| self.push_slot(source.slot(slot)));
        self.set_shape(source.shape());
        true
    }

    /// The keys in the slots or the table that are `wanted`, private names included, oldest first.
    pub(super) fn stored_keys(&self, wanted: fn(&Key, Attributes) -> bool) -> Vec<Key> {
        self.materialize(None);
        let keep = |key: Key, attributes| wanted(&key, attributes).then_some(key);
        let mut keys = Vec::new();
        if let Some(table) = self.table() {
            let table = table.0.borrow();
            keys.reserve(table.len());
            keys.extend(
                table.iter().filter_map(|(key, own)| {
                    keep(Key::from_canonical(key.clone()), own.attributes)
                }),
            );
        } else {
            let fields = &shape::get(self.shape()).fields;
            keys.reserve(fields.len());
            keys.extend(fields.iter().filter_map(|field| keep(field.key.into(), field.attributes)));
        }
        keys
    }

    /// `Reflect.ownKeys`.
    pub(crate) fn own_keys(&self) -> Vec<Key> {
        self.keys_where(|key, _| !key.value().is_private_name())
    }

    /// The own keys that are `wanted`: indices in rising order, then strings, then symbols.
    pub(super) fn keys_where(&self, wanted: fn(&Key, Attributes) -> bool) -> Vec<Key> {
        let mut keys = Vec::new();
        if let Some(array) = self.downcast::<Array>() {
            keys = array.element_keys();
            keys.retain(|key| {
                array.own_element(key).is_some_and(|own| wanted(key, own.attributes))
            });
        }
        let computed = self.exotic().into_iter().flat_map(|hooks| (hooks.keys)(self));
        keys.extend(computed.map(Key::from_canonical).filter(|key| wanted(key, Attributes::ALL)));
        match self.stored_keys(wanted) {
            stored if keys.is_empty() => keys = stored,
            stored => keys.extend(stored),
        }
        if !keys.iter().all(|key| key.value().as_string().is_some()) {
            keys.sort_by_key(|key| (key.is_symbol(), key.index().unwrap_or(u32::MAX)));
        }
        keys
    }

    /// `key` is `None` when the prototype changes.
    #[inline]
    pub(super) fn note_change(&self, key: Option<&Key>) {
        if self.flags().get() & WATCHED != 0 {
            realm::note_patch(key);
        }
    }
}
