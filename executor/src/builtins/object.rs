//! The `Object` constructor and its functions.

use super::collections::group;
use super::object_prototype;
use super::support::{require_object, show};
use crate::heap::{List, Literal, Object, Result, Value, lit};
use crate::runtime::{
    Array, Attributes, Call, Class, Descriptor, Field, Key, Property, Template, array_of, method,
    throw,
};

pub(super) static OBJECT: Class =
    Class::new(lit!("Object"), 1, construct).root().members(object_prototype::MEMBERS).statics(&[
        method!("assign", 2, assign),
        method!("getOwnPropertyDescriptor", 2, |call| own_descriptor(
            &call.arg(0).to_object()?,
            call.arg(1)
        )),
        method!("getOwnPropertyDescriptors", 1, own_descriptors),
        method!("getOwnPropertyNames", 1, |call| own_keys(call.arg(0), |key| !key.is_symbol())),
        method!("getOwnPropertySymbols", 1, |call| own_keys(call.arg(0), Key::is_symbol)),
        method!("hasOwn", 2, |call| Ok(call
            .arg(0)
            .to_object()?
            .has_own(call.arg(1).to_key()?)
            .into())),
        method!("is", 2, |call| Ok(call.arg(0).same_value(call.arg(1)).into())),
        method!("preventExtensions", 1, |call| restrict(call, Object::prevent_extensions)),
        method!("seal", 1, |call| restrict(call, |object| object.lock(Attributes::CONFIGURABLE))),
        method!("create", 2, create),
        method!("defineProperties", 2, |call| {
            define_properties(require_object(call.arg(0), "Object.defineProperties")?, call.arg(1))
        }),
        method!("defineProperty", 3, define_property),
        method!("freeze", 1, |call| restrict(call, |object| object.lock(changeable()))),
        method!("getPrototypeOf", 1, |call| Ok(prototype_of(&call.arg(0).to_object()?))),
        method!("setPrototypeOf", 2, set_prototype_of),
        method!("isExtensible", 1, |call| Ok(call
            .arg(0)
            .as_object()
            .is_some_and(Object::is_extensible)
            .into())),
        method!("isFrozen", 1, |call| Ok(is_locked(call.arg(0), changeable()).into())),
        method!("isSealed", 1, |call| Ok(is_locked(call.arg(0), Attributes::CONFIGURABLE).into())),
        method!("keys", 1, keys),
        method!("entries", 1, |call| list(call.arg(0), |key, value| Array::create([
            key.to_value(),
            value
        ])
        .into())),
        method!("fromEntries", 1, from_entries),
        method!("values", 1, |call| list(call.arg(0), |_, value| value)),
        method!("groupBy", 2, group_by),
    ]);

/// What freezing takes from a property.
fn changeable() -> Attributes {
    Attributes::CONFIGURABLE | Attributes::WRITABLE
}

fn construct(call: &Call) -> Result {
    let is_subclass =
        !call.new_target.is_undefined() && call.new_target.bits() != call.callee.value().bits();
    if is_subclass || call.arg(0).is_nullish() {
        return Ok(Object::with_prototype(Some(call.prototype_or(&OBJECT)?)).into());
    }
    call.arg(0).to_object().map(Value::from)
}

/// The keys of an object that has only enumerable strings in its slots. Each comes with its value, if that is still in
/// its slot when its turn comes.
#[inline]
pub(super) fn string_slots(
    object: &Object,
) -> Option<impl ExactSizeIterator<Item = (Key, Option<Value>)>> {
    let is_usual =
        |field: &Field| field.key.is_string() && field.attributes.has(Attributes::ENUMERABLE);
    let (fields, shape) =
        (object.fields().filter(|fields| fields.iter().all(is_usual))?, object.shape());
    Some(fields.iter().enumerate().map(move |(slot, field)| {
        let is_stored = object.shape() == shape
            && !field.attributes.has(Attributes::ACCESSOR | Attributes::BINDING);
        (Key::from_canonical(field.key.into()), is_stored.then(|| object.slot(slot)))
    }))
}

/// Visits the keys that `object` has now, symbols too if asked, and that are enumerable when their turn comes.
#[inline]
fn each_enumerable(
    object: &Object,
    symbols: bool,
    mut visit: impl FnMut(&Key, Value) -> Result<()>,
) -> Result<()> {
    #[inline(never)]
    fn look_up(object: &Object, key: &Key) -> Result<Option<Value>> {
        let own = object.own_property(key).filter(Property::is_enumerable);
        own.map(|own| own.read(key, object)).transpose()
    }
    if let Some(slots) = string_slots(object) {
        for (key, stored) in slots {
            if let Some(value) = if stored.is_some() { stored } else { look_up(object, &key)? } {
                visit(&key, value)?;
            }
        }
        return Ok(());
    }
    for key in object.own_keys().iter().filter(|key| symbols || !key.is_symbol()) {
        look_up(object, key)?.map_or(Ok(()), |value| visit(key, value))?;
    }
    Ok(())
}

fn keys(call: &Call) -> Result {
    let object = call.arg(0).to_object()?;
    Ok(match string_slots(&object) {
        Some(slots) => array_of(slots.map(|(key, _)| key.to_value())),
        None => array_of(object.enumerable_keys().iter().map(Key::to_value)),
    })
}

fn list(source: &Value, item: impl Fn(&Key, Value) -> Value) -> Result {
    let source = source.to_object()?;
    let mut items = List::with_capacity(source.fields().map_or(0, <[Field]>::len));
    each_enumerable(&source, false, |key, value| {
        items.push(item(key, value));
        Ok(())
    })?;
    Ok(Array::create(items).into())
}

fn assign(call: &Call) -> Result {
    let target = call.arg(0).to_object()?;
    for source in call.args_from(1).iter().filter(|source| !source.is_nullish()) {
        each_enumerable(&source.to_object()?, true, |key, value| {
            target.set_quickly(key, value, true)
        })?;
    }
    Ok(target.into())
}

pub(super) fn own_keys(target: &Value, is_wanted: fn(&Key) -> bool) -> Result {
    Ok(array_of(
        target.to_object()?.own_keys().iter().filter(|key| is_wanted(key)).map(Key::to_value),
    ))
}

/// ToPropertyDescriptor.
pub(super) fn to_descriptor(source: &Value) -> Result<Descriptor> {
    let Some(object) = source.as_object() else {
        return throw!(TypeError, "Property description must be an object: {}", show(source));
    };
    let field = |name: &'static Literal| {
        let key = Key::from(name);
        object.find_property(&key).map(|property| property.read(&key, source)).transpose()
    };
    let flag = |name| field(name).map(|flag| flag.map(|flag| flag.is_truthy()));
    let function = |name, role: &str| match field(name)? {
        Some(other) if !other.is_function() && !other.is_undefined() => {
            throw!(TypeError, "{role} must be a function: {}", show(&other))
        }
        function => Ok(function),
    };
    let descriptor = Descriptor {
        enumerable: flag(lit!("enumerable"))?,
        configurable: flag(lit!("configurable"))?,
        value: field(lit!("value"))?,
        writable: flag(lit!("writable"))?,
        get: function(lit!("get"), "Getter")?,
        set: function(lit!("set"), "Setter")?,
    };
    let Descriptor { value, writable, get, set, .. } = &descriptor;
    if (get.is_some() || set.is_some()) && (value.is_some() || writable.is_some()) {
        return throw!(
            TypeError,
            "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute, {}",
            show(source)
        );
    }
    Ok(descriptor)
}

/// FromPropertyDescriptor.
fn describe_property(property: Property) -> Value {
    static DATA: Template =
        Template::new(&[lit!("value"), lit!("writable"), lit!("enumerable"), lit!("configurable")]);
    static ACCESSOR: Template =
        Template::new(&[lit!("get"), lit!("set"), lit!("enumerable"), lit!("configurable")]);
    let [writable, enumerable, configurable] =
        [Attributes::WRITABLE, Attributes::ENUMERABLE, Attributes::CONFIGURABLE]
            .map(|attribute| Value::from(property.attributes.has(attribute)));
    match property.accessor() {
        Some(accessor) => {
            ACCESSOR.create([accessor.get.clone(), accessor.set.clone(), enumerable, configurable])
        }
        None => DATA.create([property.value(), writable, enumerable, configurable]),
    }
}

pub(super) fn own_descriptor(object: &Object, key: &Value) -> Result {
    Ok(object.own_property(&key.to_key()?).map(describe_property).unwrap_or_default())
}

fn own_descriptors(call: &Call) -> Result {
    let object = call.arg(0).to_object()?;
    let descriptors =
        object.own_keys().into_iter().filter_map(|key| Some((object.own_property(&key)?, key)));
    Ok(descriptors
        .fold(Object::plain(), |all, (property, key)| all.with(key, describe_property(property)))
        .into())
}

fn define_property(call: &Call) -> Result {
    let object = require_object(call.arg(0), "Object.defineProperty")?;
    object.define_property(&call.arg(1).to_key()?, to_descriptor(call.arg(2))?)?;
    Ok(call.arg(0).clone())
}

fn define_properties(object: &Object, properties: &Value) -> Result {
    let mut descriptors = Vec::new();
    each_enumerable(&properties.to_object()?, true, |key, source| {
        descriptors.push((key.clone(), to_descriptor(&source)?));
        Ok(())
    })?;
    descriptors
        .into_iter()
        .try_for_each(|(key, descriptor)| object.define_property(&key, descriptor))?;
    Ok(object.value().clone())
}

pub(super) fn prototype_of(object: &Object) -> Value {
    object.prototype().map_or(Value::NULL, Value::from)
}

pub(super) fn to_prototype(value: &Value) -> Result<Option<Object>> {
    match value.as_object() {
        None if !value.is_null() => {
            throw!(TypeError, "Object prototype may only be an Object or null: {}", show(value))
        }
        prototype => Ok(prototype.cloned()),
    }
}

fn create(call: &Call) -> Result {
    let object = Object::with_prototype(to_prototype(call.arg(0))?);
    if call.arg(1).is_undefined() {
        Ok(object.into())
    } else {
        define_properties(&object, call.arg(1))
    }
}

fn set_prototype_of(call: &Call) -> Result {
    if call.arg(0).is_nullish() {
        return throw!(TypeError, "Object.setPrototypeOf called on null or undefined");
    }
    let prototype = to_prototype(call.arg(1))?;
    call.arg(0).as_object().map(|object| object.set_prototype(prototype)).transpose()?;
    Ok(call.arg(0).clone())
}

fn restrict(call: &Call, restriction: fn(&Object)) -> Result {
    call.arg(0).as_object().into_iter().for_each(restriction);
    Ok(call.arg(0).clone())
}

fn is_locked(value: &Value, lost: Attributes) -> bool {
    value.as_object().is_none_or(|object| {
        let keeps = |key: &Key| {
            object.own_property(key).is_some_and(|property| property.attributes.has(lost))
        };
        !object.is_extensible() && !object.own_keys().iter().any(keeps)
    })
}

/// AddEntriesFromIterable: gives `add` the key and value of each pair.
pub(super) fn each_entry(
    pairs: &Value,
    add: &mut dyn FnMut(Value, Value) -> Result<()>,
) -> Result<()> {
    pairs.for_each(|pair| match pair.as_object() {
        Some(_) => add(pair.get_index(0)?, pair.get_index(1)?),
        None => throw!(TypeError, "Iterator value {} is not an entry object", show(&pair)),
    })
}

fn from_entries(call: &Call) -> Result {
    if call.arg(0).is_nullish() {
        return throw!(TypeError, "undefined is not iterable");
    }
    let object = Object::plain();
    each_entry(call.arg(0), &mut |key, value| {
        key.to_key().map(|key| object.define(key, value, Attributes::ALL))
    })?;
    Ok(object.into())
}

fn group_by(call: &Call) -> Result {
    let groups =
        group(call, "Object", |key| Ok(key.to_key()?.value().clone()))?.entries().into_iter();
    Ok(groups
        .fold(Object::with_prototype(None), |all, (key, items)| {
            all.with(Key::from_canonical(key), items)
        })
        .into())
}
