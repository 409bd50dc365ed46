//! Defining and locking properties, with the checks that the language makes (ECMAScript 10.1.6).

use super::property::NOT_EXTENSIBLE;
use super::{Accessor, Array, Attributes, Key, Property, throw};
use crate::heap::{Object, Result, Value, lit};

/// The argument of `Object.defineProperty`: any field may be absent.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub writable: Option<bool>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl Descriptor {
    /// What an assignment creates.
    pub(crate) fn ordinary(value: Value) -> Descriptor {
        let (value, yes) = (Some(value), Some(true));
        Descriptor {
            value,
            writable: yes,
            enumerable: yes,
            configurable: yes,
            get: None,
            set: None,
        }
    }

    fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    fn is_allowed_on(&self, current: &Property) -> bool {
        let keeps =
            |new: &Option<Value>, old: &Value| new.as_ref().is_none_or(|new| new.same_value(old));
        current.attributes.has(Attributes::CONFIGURABLE)
            || (self.configurable != Some(true)
                && self.enumerable.is_none_or(|enumerable| enumerable == current.is_enumerable())
                && match current.accessor() {
                    Some(old) => {
                        !self.is_data() && keeps(&self.get, &old.get) && keeps(&self.set, &old.set)
                    }
                    None if self.is_accessor() => false,
                    None if current.attributes.has(Attributes::WRITABLE) => true,
                    None => self.writable != Some(true) && keeps(&self.value, &current.value()),
                })
    }

    fn apply_to(self, current: Property) -> Property {
        let changes = [
            (Attributes::WRITABLE, self.writable),
            (Attributes::ENUMERABLE, self.enumerable),
            (Attributes::CONFIGURABLE, self.configurable),
        ];
        let attributes = changes
            .iter()
            .fold(current.attributes, |all, &(one, set)| set.map_or(all, |set| all.with(one, set)));
        if self.is_accessor() || (current.accessor().is_some() && !self.is_data()) {
            let old = current.accessor().cloned().unwrap_or_default();
            let accessor =
                Accessor { get: self.get.unwrap_or(old.get), set: self.set.unwrap_or(old.set) };
            return Property::from_accessor(accessor, attributes);
        }
        if let Some(binding) = current.binding().filter(|_| self.writable != Some(false)) {
            self.value.into_iter().for_each(|value| binding.slot().set(value));
            return Property { attributes, ..current };
        }
        let attributes = attributes.with(Attributes::ACCESSOR | Attributes::BINDING, false);
        Property::data(self.value.unwrap_or_else(|| current.value()), attributes)
    }
}

impl Object {
    /// `Reflect.defineProperty`: false if the definition is not allowed.
    pub(crate) fn try_define_property(
        &self,
        key: &Key,
        mut descriptor: Descriptor,
    ) -> Result<bool> {
        let array = self.downcast::<Array>();
        let resized = array.filter(|_| key.is(lit!("length")));
        if let (Some(_), Some(length)) = (resized, &mut descriptor.value) {
            *length = Array::to_length(length)?.into();
        }
        let current = match self.own_property(key) {
            Some(current) if descriptor.is_allowed_on(&current) => current,
            None if self.can_add(key) => Property::default(),
            _ => return Ok(false),
        };
        let wanted_length = descriptor.value.as_ref().and_then(Value::as_number);
        self.put_property(key, descriptor.apply_to(current));
        Ok(resized.zip(wanted_length).is_none_or(|(array, wanted)| array.len() as f64 == wanted))
    }

    /// `Object.defineProperty`.
    pub(crate) fn define_property(&self, key: &Key, descriptor: Descriptor) -> Result<()> {
        match self.try_define_property(key, descriptor)? {
            true => Ok(()),
            false if self.has_own(key) => throw!(TypeError, "Cannot redefine property: {key}"),
            false => throw!(TypeError, "Cannot define property {key}, object is not extensible"),
        }
    }

    /// CreateDataPropertyOrThrow: like an assignment, but setters and the prototype have no say.
    pub(crate) fn create_property(
        &self,
        key: impl Into<Key>,
        value: impl Into<Value>,
    ) -> Result<()> {
        let key = key.into();
        let unstored = match key.value().as_literal() {
            Some(key) => self.define_by_shapes(key, value.into()),
            None => Some(value.into()),
        };
        unstored.map_or(Ok(()), |value| self.define_property(&key, Descriptor::ordinary(value)))
    }

    pub(super) fn can_add(&self, key: &Key) -> bool {
        self.is_extensible() && self.downcast::<Array>().is_none_or(|array| array.has_room_for(key))
    }

    /// Whether properties can be added.
    pub(crate) fn is_extensible(&self) -> bool {
        self.flags().get() & NOT_EXTENSIBLE == 0
    }

    /// `Object.preventExtensions`.
    pub(crate) fn prevent_extensions(&self) {
        self.materialize(None);
        self.downcast::<Array>().into_iter().for_each(|array| array.make_sparse());
        self.flags().set(self.flags().get() | NOT_EXTENSIBLE);
    }

    /// Prevents extensions and takes `lost` from every property: `CONFIGURABLE` seals, and with `WRITABLE` it freezes.
    pub(crate) fn lock(&self, lost: Attributes) {
        self.prevent_extensions();
        let has_private = !self.stored_keys(|key, _| key.value().is_private_name()).is_empty();
        if self.downcast::<Array>().is_none()
            && !has_private
            && self.reshape(|_, old| old.with(lost, false))
        {
            return;
        }
        for key in self.own_keys() {
            if let Some(property) = self.own_property(&key) {
                self.put_property(
                    &key,
                    Property { attributes: property.attributes.with(lost, false), ..property },
                );
            }
        }
    }
}
