//! Reading, writing and deleting properties, along the prototype chain (ECMAScript 10.1).

use super::shape::{ARRAY, EMPTY, EXOTIC, TABLE};
use super::{Array, Attributes, Descriptor, ErrorKind, Intrinsic, Key, Property, Type, throw};
use crate::heap::{Kind, Native, Obj, Object, Result, Throw, Value, lit};

/// Room for this many properties comes with a plain object whose size is not known.
const USUAL_SLOTS: u8 = 4;

/// Why an assignment had no effect. Strict code throws for it.
#[derive(Clone, Copy)]
pub enum Refusal {
    ReadOnly,
    GetterOnly,
    NotExtensible,
    Primitive,
}

impl Refusal {
    #[cold]
    pub(crate) fn into_throw(self, target: &Value, key: &Key) -> Throw {
        let (sort, target) = (target.type_of(), target.describe().trim_matches('"').to_owned());
        ErrorKind::TypeError.throw(&match self {
            Refusal::ReadOnly => {
                format!("Cannot assign to read only property '{key}' of {sort} '{target}'")
            }
            Refusal::GetterOnly => {
                format!("Cannot set property {key} of {target} which has only a getter")
            }
            Refusal::NotExtensible => {
                format!("Cannot add property {key}, object is not extensible")
            }
            Refusal::Primitive => format!("Cannot create property '{key}' on {sort} '{target}'"),
        })
    }
}

impl<T: Native> Obj<T> {
    /// An object with `data` inside and no properties.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(prototype: Object, data: T) -> Obj<T> {
        let shape = match T::KIND {
            Kind::Array => ARRAY,
            _ if T::EXOTIC.is_some() => EXOTIC,
            _ => EMPTY,
        };
        Obj::allocate(shape, Some(prototype), data, 0, [])
    }
}

impl Object {
    /// `{}`.
    #[inline]
    pub(crate) fn plain() -> Object {
        Object::with_prototype(Some(Intrinsic::ObjectPrototype.get()))
    }

    /// `Object.create(prototype)`.
    #[inline]
    pub(crate) fn with_prototype(prototype: Option<Object>) -> Object {
        Obj::allocate(EMPTY, prototype, (), USUAL_SLOTS, []).into()
    }

    /// Adds an ordinary property to an object under construction: `Object::plain().with(lit!("ok"), true)`.
    pub(crate) fn with(self, key: impl Into<Key>, value: impl Into<Value>) -> Object {
        self.define(key, value, Attributes::ALL);
        self
    }

    /// Adds or replaces a data property, with none of the language's checks.
    pub(crate) fn define(
        &self,
        key: impl Into<Key>,
        value: impl Into<Value>,
        attributes: Attributes,
    ) {
        self.put_property(&key.into(), Property::data(value, attributes));
    }

    /// This object, then its prototypes.
    pub(crate) fn chain(&self) -> impl Iterator<Item = Object> + use<> {
        std::iter::successors(Some(self.clone()), Object::prototype)
    }

    /// The property `key`, own or inherited, without running a getter.
    pub(crate) fn find_property(&self, key: &Key) -> Option<Property> {
        let mut holder = self.clone();
        loop {
            match holder.own_property(key) {
                None => holder = holder.prototype()?,
                found => return found,
            }
        }
    }

    /// `Object.hasOwn`.
    pub(crate) fn has_own(&self, key: impl Into<Key>) -> bool {
        self.own_property(&key.into()).is_some()
    }

    /// The `in` operator.
    pub(crate) fn has(&self, key: impl Into<Key>) -> bool {
        self.find_property(&key.into()).is_some()
    }

    /// `Object.keys`.
    pub(crate) fn enumerable_keys(&self) -> Vec<Key> {
        let mut keys = self.keys_where(|key, attributes| {
            attributes.has(Attributes::ENUMERABLE) && !key.is_symbol()
        });
        // A computed property gets its attributes only when it is read.
        if self.exotic().is_some() {
            keys.retain(|key| self.own_property(key).is_some_and(|own| own.is_enumerable()));
        }
        keys
    }

    /// `Reflect.get`.
    pub(crate) fn get_for(&self, key: &Key, receiver: &Value) -> Result {
        if self.shape() != TABLE
            && let Some(value) = key.value().as_literal().and_then(|key| self.get_by_shapes(key))
        {
            return Ok(value);
        }
        let found = match self.in_table(key) {
            Some(None) => self.prototype().and_then(|prototype| prototype.find_property(key)),
            Some(own) => own,
            None => self.find_property(key),
        };
        found.map_or(Ok(Value::UNDEFINED), |property| property.read(key, receiver))
    }

    /// `Reflect.set`, with the reason if it fails.
    pub(crate) fn set_for(
        &self,
        key: &Key,
        value: Value,
        receiver: &Value,
    ) -> Result<Option<Refusal>> {
        let is_direct = receiver.bits() == self.bits();
        let unstored = match key.value().as_literal().filter(|_| is_direct) {
            Some(key) => self.set_by_shapes(key, value),
            None => Some(value),
        };
        let unstored = if is_direct {
            unstored.and_then(|value| self.set_in_table(key, value))
        } else {
            unstored
        };
        let Some(value) = unstored else { return Ok(None) };
        if let Some(hooks) = self.exotic().filter(|_| is_direct && self.stored(key).is_none())
            && (hooks.set)(self, key.value(), &value)?
        {
            return Ok(None);
        }
        let own = self.in_table(key).unwrap_or_else(|| self.own_property(key));
        let inherited = || self.prototype()?.find_property(key);
        if let Some(found) = own
            .clone()
            .filter(|own| !own.attributes.is_plain_writable())
            .or_else(|| own.is_none().then(inherited)?)
        {
            match found.accessor() {
                Some(accessor) if accessor.set.is_undefined() => {
                    return Ok(Some(Refusal::GetterOnly));
                }
                Some(accessor) => return accessor.set.call(receiver, &[value]).map(|_| None),
                None if !found.attributes.has(Attributes::WRITABLE) => {
                    return Ok(Some(Refusal::ReadOnly));
                }
                None => {}
            }
        }
        let Some(target) = receiver.as_object() else { return Ok(Some(Refusal::Primitive)) };
        match if is_direct { own } else { target.own_property(key) } {
            Some(own) if !own.attributes.has(Attributes::WRITABLE) => {
                return Ok(Some(Refusal::ReadOnly));
            }
            Some(own) if own.attributes.is_plain() && target.downcast::<Array>().is_none() => {
                target.store(key, Property::data(value, own.attributes));
            }
            Some(_) => {
                let changed = target.try_define_property(
                    key,
                    Descriptor { value: Some(value), ..Descriptor::default() },
                )?;
                return Ok((!changed).then_some(Refusal::ReadOnly));
            }
            None if target.can_add(key) => {
                target.put_property(key, Property::data(value, Attributes::ALL))
            }
            None => return Ok(Some(Refusal::NotExtensible)),
        }
        Ok(None)
    }

    /// `Reflect.deleteProperty`: false if the property is permanent.
    pub(crate) fn try_delete(&self, key: &Key) -> Result<bool> {
        if key.value().as_literal().is_some_and(|key| self.delete_by_shapes(key))
            || self.delete_from_table(key)
        {
            return Ok(true);
        }
        match (self.own_property(key), self.exotic()) {
            (Some(property), _) if !property.attributes.has(Attributes::CONFIGURABLE) => {
                return Ok(false);
            }
            (Some(_), Some(hooks)) if self.stored(key).is_none() => {
                return (hooks.delete)(self, key.value());
            }
            (Some(_), _) => self.remove(key),
            (None, _) => {}
        }
        Ok(true)
    }

    /// `delete` in strict code.
    pub(crate) fn delete(&self, key: impl Into<Key>) -> Result<()> {
        let key = key.into();
        if self.try_delete(&key)? {
            Ok(())
        } else {
            throw!(TypeError, "Cannot delete property '{key}' of {}", self.describe())
        }
    }

    /// `Object.setPrototypeOf`. It runs no JavaScript, so any `Err` is a refusal.
    pub(crate) fn set_prototype(&self, prototype: Option<Object>) -> Result<()> {
        if prototype == self.prototype() {
            return Ok(());
        }
        if !self.is_extensible() {
            return throw!(TypeError, "{} is not extensible", self.describe());
        }
        if prototype.iter().flat_map(Object::chain).any(|ancestor| ancestor == *self) {
            return throw!(TypeError, "Cyclic __proto__ value");
        }
        self.note_change(None);
        self.store_prototype(prototype);
        Ok(())
    }

    /// CopyDataProperties: what `{ ...source }` adds, leaving out `excluded`.
    pub(crate) fn copy_properties(&self, source: &Value, excluded: &[Key]) -> Result<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = source.to_object()?;
        if excluded.is_empty() && self.copy_slots(&source) {
            return Ok(());
        }
        for key in source.own_keys().iter().filter(|key| !excluded.contains(key)) {
            if let Some(property) = source.own_property(key).filter(Property::is_enumerable) {
                self.define(key, property.read(key, &source)?, Attributes::ALL);
            }
        }
        Ok(())
    }
}

impl Property {
    /// The property's value, from its getter if it has one.
    #[inline]
    pub(crate) fn read(self, key: &Key, receiver: &Value) -> Result {
        if self.attributes.is_plain() {
            return Ok(self.stored);
        }
        match (self.accessor(), self.binding()) {
            (Some(accessor), _) if !accessor.get.is_undefined() => accessor.get.call(receiver, &[]),
            (_, Some(binding)) if binding.slot().get().is_hole() => {
                throw!(ReferenceError, "Cannot access '{key}' before initialization")
            }
            _ => Ok(self.value()),
        }
    }
}

impl Value {
    /// The object on which a search for a primitive's properties starts.
    pub(super) fn primitive_prototype(&self) -> Option<Object> {
        let intrinsic = match self.classify() {
            Type::String(_) => Intrinsic::StringPrototype,
            Type::Number(_) => Intrinsic::NumberPrototype,
            Type::Boolean(_) => Intrinsic::BooleanPrototype,
            Type::Symbol => Intrinsic::SymbolPrototype,
            Type::Undefined | Type::Null | Type::Object(_) => return None,
        };
        Some(intrinsic.get())
    }

    /// `self[key]`.
    #[inline]
    pub(crate) fn get(&self, key: impl Into<Key>) -> Result {
        self.get_key(&key.into())
    }

    pub(super) fn get_key(&self, key: &Key) -> Result {
        if let Some(object) = self.as_object() {
            return object.get_for(key, self);
        }
        if let Some(own) = self.as_string().and_then(|text| text.own_property(key)) {
            return Ok(own.stored);
        }
        match self.primitive_prototype() {
            Some(prototype) => prototype.get_for(key, self),
            None => {
                throw!(TypeError, "Cannot read properties of {} (reading '{key}')", self.describe())
            }
        }
    }

    /// `self[key] = value` in strict code.
    #[inline]
    pub(crate) fn set(&self, key: impl Into<Key>, value: impl Into<Value>) -> Result<()> {
        self.assign(&key.into(), value.into(), true)
    }

    /// `self[key] = value`.
    pub(crate) fn assign(&self, key: &Key, value: Value, strict: bool) -> Result<()> {
        let refusal = match (
            self.as_object(),
            self.as_object().map_or_else(|| self.primitive_prototype(), |_| None),
        ) {
            (Some(object), _) => object.set_for(key, value, self)?,
            _ if self.as_string().is_some_and(|text| text.own_property(key).is_some()) => {
                Some(Refusal::ReadOnly)
            }
            (_, Some(prototype)) => prototype.set_for(key, value, self)?,
            _ => {
                return throw!(
                    TypeError,
                    "Cannot set properties of {} (setting '{key}')",
                    self.describe()
                );
            }
        };
        refusal.filter(|_| strict).map_or(Ok(()), |refusal| Err(refusal.into_throw(self, key)))
    }

    /// GetMethod: the function `self[key]`, or `None` for `null` and `undefined`.
    pub(crate) fn get_method(&self, key: impl Into<Key>) -> Result<Option<Value>> {
        let method = self.get(key)?;
        if method.is_nullish() {
            Ok(None)
        } else {
            method.require_function().map(|()| Some(method))
        }
    }

    /// `self[key](...arguments)`.
    pub(crate) fn invoke(&self, key: impl Into<Key>, arguments: &[Value]) -> Result {
        self.get(key)?.call(self, arguments)
    }
}

impl crate::heap::JsStr {
    /// A string's `length`, or its character at an index.
    #[inline]
    pub(super) fn own_property(&self, key: &Key) -> Option<Property> {
        match key.index().map(|index| index as usize) {
            Some(index) => self.at(index).map(|unit| Property::data(unit, Attributes::ENUMERABLE)),
            None => key.is(lit!("length")).then(|| Property::data(self.len(), Attributes::NONE)),
        }
    }
}
