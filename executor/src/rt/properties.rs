//! Reading and writing properties, and the parts of object literals and patterns.

use crate::heap::{Literal, Obj, Object, Result, Value, lit};
use crate::runtime::{Array, At, Cache, Call, Key, rarely, throw};

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get(cache: &Cache, target: &Value, key: &'static Literal, at: At) -> Result {
    let Some(value) = cache.own(target) else {
        return rarely(at, || cache.get_method(target, key));
    };
    Ok(value)
}

/// As [`get`], for a key that usually has a getter.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get_accessor(cache: &Cache, target: &Value, key: &'static Literal, at: At) -> Result {
    let Some(getter) = cache.getter(target) else { return get(cache, target, key, at) };
    if let At::Here(line, column) = at {
        super::at(line, column);
    }
    super::calls::make(&Call::plain(&getter, target, &[]))
}

/// As [`get`], for a property that is about to be called.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get_method(cache: &Cache, target: &Value, key: &'static Literal, at: At) -> Result {
    #[inline(never)]
    fn otherwise(cache: &Cache, target: &Value, key: &'static Literal) -> Result {
        cache.on_string(target).map_or_else(|| cache.get_method(target, key), Ok)
    }
    let Some(value) = cache.near(target) else {
        return rarely(at, || otherwise(cache, target, key));
    };
    Ok(value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn set(
    cache: &Cache,
    target: &Value,
    key: &'static Literal,
    value: Value,
    is_strict: bool,
    at: At,
) -> Result<()> {
    let Some(value) = cache.try_overwrite(target, value) else { return Ok(()) };
    let Some(value) = cache.try_set(target, key, value) else { return Ok(()) };
    rarely(at, || cache.set_slowly(target, key, value, is_strict))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get_private(cache: &Cache, target: &Value, name: &Value, at: At) -> Result {
    let Some(value) = name.as_literal().and_then(|_| cache.own(target)) else {
        return rarely(at, || cache.get_private(target, name));
    };
    Ok(value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn set_private(
    cache: &Cache,
    target: &Value,
    name: &Value,
    value: Value,
    at: At,
) -> Result<()> {
    let unstored =
        if name.as_literal().is_some() { cache.try_overwrite(target, value) } else { Some(value) };
    let Some(value) = unstored else { return Ok(()) };
    rarely(at, || cache.set_private(target, name, value))
}

/// As [`get_private`], for a class that is evaluated only once.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get_fixed_private(cache: &Cache, target: &Value, name: &'static Literal, at: At) -> Result {
    let Some(value) = cache.own(target) else {
        return rarely(at, || cache.get_private(target, &name.into()));
    };
    Ok(value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn set_fixed_private(
    cache: &Cache,
    target: &Value,
    name: &'static Literal,
    value: Value,
    at: At,
) -> Result<()> {
    let Some(value) = cache.try_overwrite(target, value) else { return Ok(()) };
    rarely(at, || cache.set_private(target, &name.into(), value))
}

#[inline(always)]
fn element<'v>(target: &'v Value, key: &Value) -> Option<(&'v Obj<Array>, usize)> {
    Some((target.downcast()?, key.as_index()?))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get_at(target: &Value, key: &Value, at: At) -> Result {
    let Some(item) = element(target, key).and_then(|(array, index)| array.item(index)) else {
        return rarely(at, || get_by_key(target, key));
    };
    Ok(item)
}

/// V8 complains of a missing object before it converts the key.
#[inline(always)]
fn key_for(target: &Value, key: &Value) -> Result<Key> {
    if target.is_nullish() && key.as_object().is_some() {
        Ok(key.describe().as_str().into())
    } else {
        key.to_key()
    }
}

#[inline(never)]
fn get_by_key(target: &Value, key: &Value) -> Result {
    if let Some(unit) = target.as_string().and_then(|text| text.at(key.as_index()?)) {
        return Ok(unit.into());
    }
    target.get_quickly(&key_for(target, key)?)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn set_at(target: &Value, key: &Value, value: Value, is_strict: bool, at: At) -> Result<()> {
    let unstored = match element(target, key) {
        Some((array, index)) => array.try_store(index, value),
        None => Some(value),
    };
    let Some(value) = unstored else { return Ok(()) };
    rarely(at, || set_by_key(target, key, value, is_strict))
}

#[inline(never)]
fn set_by_key(target: &Value, key: &Value, value: Value, is_strict: bool) -> Result<()> {
    target.set_quickly(&key_for(target, key)?, value, is_strict)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn get_length(cache: &Cache, target: &Value, at: At) -> Result {
    #[inline(never)]
    fn of_other(cache: &Cache, target: &Value) -> Result {
        target
            .as_string()
            .map_or_else(|| cache.get(target, lit!("length")), |text| Ok(text.len().into()))
    }
    match target.downcast::<Array>() {
        Some(array) => Ok(array.len().into()),
        None => rarely(at, || of_other(cache, target)),
    }
}

pub fn delete(target: &Value, key: &Value, is_strict: bool) -> Result<bool> {
    let (target, key) = (target.to_object()?, key.to_key()?);
    if is_strict { target.delete(key).map(|()| true) } else { target.try_delete(&key) }
}

/// Converts a computed key now, so that using it later runs no code.
pub fn to_key(key: Value) -> Result {
    if key.as_object().is_some() { Ok(key.to_key()?.to_value()) } else { Ok(key) }
}

pub fn spread_properties(target: &Value, source: &Value) -> Result<()> {
    target.to_object()?.copy_properties(source, &[])
}

/// `__proto__: prototype` in a literal.
pub fn set_literal_prototype(target: &Value, prototype: &Value) -> Result<()> {
    match prototype.as_object() {
        None if !prototype.is_null() => Ok(()),
        prototype => target.to_object()?.set_prototype(prototype.cloned()),
    }
}

/// `first` is the pattern's first key, and `name` is how the source spells the value. Either may be empty.
#[inline]
pub fn require_destructurable(value: &Value, first: &str, name: &str, at: At) -> Result<()> {
    #[cold]
    fn refuse(value: &Value, first: &str, name: &str) -> Result<()> {
        let value = value.describe();
        let name = match name {
            "" if value == "null" => "object null",
            "" => &value,
            name => name,
        };
        match first {
            "" => throw!(TypeError, "Cannot destructure '{name}' as it is {value}."),
            first => throw!(
                TypeError,
                "Cannot destructure property '{first}' of '{name}' as it is {value}."
            ),
        }
    }
    if value.is_nullish() { rarely(at, || refuse(value, first, name)) } else { Ok(()) }
}

/// What `...rest` gets in an object pattern.
pub fn remaining_properties(source: &Value, taken: &[Value]) -> Result {
    let (rest, taken) =
        (Object::plain(), taken.iter().map(Value::to_key).collect::<Result<Vec<_>>>()?);
    rest.copy_properties(source, &taken).map(|()| rest.into())
}
