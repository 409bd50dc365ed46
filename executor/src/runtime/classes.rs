//! What `class` syntax and object literals need: defining members, fields and private names, and `super`.

use super::{
    Accessor, At, Attributes, Cache, Call, Descriptor, Intrinsic, Key, Property, RealmSlot, Symbol,
    rarely, throw,
};
use crate::heap::{Literal, Object, Result, Value, lit};

/// What a method definition defines.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Role {
    Method,
    Getter,
    Setter,
}

/// Links `constructor` to its `parent` (a hole if it extends nothing), and returns its new prototype.
pub fn define_class(constructor: &Value, parent: &Value) -> Result {
    let class = constructor.to_object()?;
    let inherited = match parent {
        _ if parent.is_hole() => Some(Intrinsic::ObjectPrototype.get()),
        _ if parent.is_null() => None,
        _ if parent.is_constructor() => {
            class.store_prototype(parent.as_object().cloned());
            match parent.get(lit!("prototype"))?.into_object() {
                Err(other) if !other.is_null() => {
                    return throw!(
                        TypeError,
                        "Class extends value does not have valid prototype property {}",
                        other.describe()
                    );
                }
                prototype => prototype.ok(),
            }
        }
        _ => {
            return throw!(
                TypeError,
                "Class extends value {} is not a constructor or null",
                parent.describe()
            );
        }
    };
    let prototype = Object::with_prototype(inherited);
    prototype.define(lit!("constructor"), constructor, Attributes::HIDDEN);
    class.define(lit!("prototype"), prototype.value(), Attributes::NONE);
    Ok(prototype.into())
}

/// Gives an anonymous function the name of the computed `key` that it is stored under.
pub fn name_function(function: &Value, key: &Value, role: Role) -> Result<()> {
    let name = match key.symbol_description().filter(|_| key.is_symbol()) {
        Some(description) if key.is_private_name() => description.to_string(),
        Some(description) => format!("[{description}]"),
        None if key.is_symbol() => String::new(),
        None => key.to_rust_string()?,
    };
    let prefix = match role {
        Role::Method => "",
        Role::Getter => "get ",
        Role::Setter => "set ",
    };
    let function = function.to_object()?;
    if function.data_string(lit!("name")).is_some_and(|name| name.is_empty()) {
        function.define(lit!("name"), format!("{prefix}{name}"), Attributes::CONFIGURABLE);
    }
    Ok(())
}

/// Defines a method, getter or setter. A private one is read-only, and is added to each instance.
pub fn define_method(
    target: &Value,
    key: &Value,
    function: Value,
    role: Role,
    enumerable: bool,
) -> Result<()> {
    let (target, key) = (target.to_object()?, key.to_key()?);
    if key.value().is_private_name() {
        let old =
            target.own_property(&key).and_then(|old| old.accessor().cloned()).unwrap_or_default();
        let property = match role {
            Role::Method => Property::data(function, Attributes::NONE),
            Role::Getter => {
                Property::from_accessor(Accessor { get: function, ..old }, Attributes::NONE)
            }
            Role::Setter => {
                Property::from_accessor(Accessor { set: function, ..old }, Attributes::NONE)
            }
        };
        target.put_property(&key, property);
        return Ok(());
    }
    let common = Descriptor {
        enumerable: Some(enumerable),
        configurable: Some(true),
        ..Descriptor::default()
    };
    target.define_property(
        &key,
        match role {
            Role::Method => Descriptor { value: Some(function), writable: Some(true), ..common },
            Role::Getter => Descriptor { get: Some(function), ..common },
            Role::Setter => Descriptor { set: Some(function), ..common },
        },
    )
}

/// Defines a field of a class or a property of a literal, under any key.
pub fn define_field(target: &Value, key: &Value, value: Value) -> Result<()> {
    let (target, key) = (target.to_object()?, key.to_key()?);
    match key.value().is_private_name() {
        true if target.has_own(&key) => {
            return throw!(TypeError, "Cannot initialize {key} twice on the same object");
        }
        true => target.define(&key, value, Attributes::ALL),
        false => target.create_property(key, value)?,
    }
    Ok(())
}

/// The property that a private name stands for, or a `TypeError` about the failed `action`.
fn private_property(target: &Value, name: &Key, action: &str) -> Result<Property> {
    match target.as_object().and_then(|object| object.own_property(name)) {
        Some(property) => Ok(property),
        None if target.is_nullish() => target.get(name).map(|_| Property::default()),
        None => {
            let direction = if action == "read" { "from" } else { "to" };
            throw!(
                TypeError,
                "Cannot {action} private member {name} {direction} an object whose class did not declare it"
            )
        }
    }
}

fn get_private(target: &Value, name: &Value) -> Result {
    let name = Key::from_canonical(name.clone());
    match private_property(target, &name, "read")? {
        property if property.accessor().is_some_and(|accessor| accessor.get.is_undefined()) => {
            throw!(TypeError, "'{name}' was defined without a getter")
        }
        property => property.read(&name, target),
    }
}

fn set_private(target: &Value, name: &Value, value: Value) -> Result<()> {
    let name = Key::from_canonical(name.clone());
    let property = private_property(target, &name, "write")?;
    match property.accessor() {
        Some(accessor) if accessor.set.is_undefined() => {
            throw!(TypeError, "'{name}' was defined without a setter")
        }
        None if !property.attributes.has(Attributes::WRITABLE) => {
            throw!(TypeError, "Private method '{name}' is not writable")
        }
        _ => target.assign(&name, value, true),
    }
}

/// `#name in target`.
pub fn has_private(target: &Value, name: &Value) -> Result<bool> {
    match target.as_object() {
        Some(object) => Ok(object.has_own(Key::from_canonical(name.clone()))),
        None => super::operators::has_property(name, target),
    }
}

/// Gives an instance, or a class, a private method.
#[inline(never)]
pub fn add_private_method(
    cache: &Cache,
    target: &Value,
    name: &Value,
    function: Value,
) -> Result<()> {
    let define = |target: &Value, name: &Value, function| {
        define_method(target, name, function, Role::Method, false)
    };
    match name.as_literal() {
        Some(name) => cache.write_own(target, name, function, define),
        None => define(target, name, function),
    }
}

/// The name for one evaluation of a class. The first gets `literal`, which shapes and caches can hold.
pub fn private_name(
    place: &RealmSlot,
    literal: &'static Literal,
    description: &'static Literal,
) -> Value {
    let mut is_first = false;
    place.get_or_init(|| {
        is_first = true;
        Object::with_prototype(None)
    });
    if is_first { literal.into() } else { Symbol::private_name(description) }
}

impl Cache {
    /// [`define_field`] for a key that is the same literal each time, if it is a literal at all.
    #[inline(never)]
    pub fn define(&self, target: &Value, key: &Value, value: Value) -> Result<()> {
        match key.as_literal() {
            Some(key) => self.write_own(target, key, value, define_field),
            None => define_field(target, key, value),
        }
    }

    /// `target.#name`.
    #[inline(never)]
    pub(crate) fn get_private(&self, target: &Value, name: &Value) -> Result {
        let cached = name.as_literal().and_then(|name| self.own_or_learn(target, name));
        cached.map_or_else(|| get_private(target, name), Ok)
    }

    /// `target.#name = value`.
    #[inline(never)]
    pub(crate) fn set_private(&self, target: &Value, name: &Value, value: Value) -> Result<()> {
        match name.as_literal() {
            Some(name) => self.write_own(target, name, value, set_private),
            None => set_private(target, name, value),
        }
    }
}

/// Throws if a class's constructor was called without `new`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn require_new(call: &Call, at: At) -> Result<()> {
    fn refuse(class: &Value) -> Result<()> {
        throw!(
            TypeError,
            "Class constructor {} cannot be invoked without 'new'",
            class.function_name()
        )
    }
    if call.new_target.is_undefined() { rarely(at, || refuse(call.callee.value())) } else { Ok(()) }
}

/// `Object.getPrototypeOf(home)`: where `super` starts.
#[inline]
pub fn super_of(home: &Value) -> Value {
    home.as_object().and_then(Object::prototype).map_or(Value::NULL, Value::from)
}

/// Throws if `super()` has already given the constructor its `this`.
#[inline]
pub fn check_unbound(this: &Value) -> Result<()> {
    if this.is_hole() {
        Ok(())
    } else {
        throw!(ReferenceError, "Super constructor may only be called once")
    }
}

/// `this` in the constructor of a derived class.
#[inline]
pub fn bound_this(this: Value) -> Result {
    if this.is_hole() {
        let message = "Must call super constructor in derived class before accessing 'this' or returning from derived constructor";
        return throw!(ReferenceError, "{message}");
    }
    Ok(this)
}

/// What `new` gives when the constructor of a derived class returns `returned`.
#[inline]
pub fn derived_result(returned: Value, this: Value) -> Result {
    match returned.as_object() {
        Some(_) => Ok(returned),
        None if returned.is_undefined() => bound_this(this),
        None => throw!(TypeError, "Derived constructors may only return object or undefined"),
    }
}

/// `super[key]`.
pub fn get_super(parent: &Value, key: &Value, this: &Value) -> Result {
    let key = key.to_key()?;
    parent.as_object().map_or_else(|| parent.get(&key), |parent| parent.get_for(&key, this))
}

/// `super[key] = value`.
pub fn set_super(
    parent: &Value,
    key: &Value,
    this: &Value,
    value: Value,
    strict: bool,
) -> Result<()> {
    let key = key.to_key()?;
    let refusal = parent.to_object()?.set_for(&key, value, this)?;
    refusal.filter(|_| strict).map_or(Ok(()), |refusal| Err(refusal.into_throw(this, &key)))
}
