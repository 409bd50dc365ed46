//! What kind of built-in thing an object is, whatever its prototype says.

use super::SHOWN;
use crate::builtins::{Date, Map, MapIterator, Part, RegExp, Set, SetIterator, WeakMap, WeakSet};
use crate::heap::{Object, Result, Value};
use crate::promise::Promise;
use crate::runtime::{
    Array, Attributes, Boxed, ErrorData, ErrorKind, FunctionKind, Intrinsic, Key, Type, symbol,
};

pub(crate) enum Category {
    Array,
    Arguments,
    Function(FunctionKind),
    Map,
    Set,
    MapIterator {
        has_pairs: bool,
    },
    SetIterator {
        has_pairs: bool,
    },
    WeakMap,
    WeakSet,
    Date(f64),
    /// With its text, as `/a+/g`.
    RegExp(String),
    Error,
    /// With its outcome, once settled.
    Promise(Option<Result>),
    Boxed(Value),
    Module,
    Other,
}

/// Whether `value` was made by an error class or inherits from `Error`.
pub(crate) fn is_error(value: &Value) -> bool {
    let inherits = |object: &Object| {
        object
            .chain()
            .any(|holder| Intrinsic::ErrorPrototype(ErrorKind::Error).is_prototype_of(&holder))
    };
    value.downcast::<ErrorData>().is_some() || value.as_object().is_some_and(inherits)
}

fn is_module(object: &Object) -> bool {
    object.prototype().is_none()
        && object.own_property(&Key::from(&symbol::TO_STRING_TAG)).is_some_and(|tag| {
            tag.attributes == Attributes::NONE
                && tag.value().as_string().is_some_and(|tag| tag == "Module")
        })
}

/// The properties that `object`'s class lists with [`shows!`](super::shows).
pub(crate) fn shown_keys(object: &Object) -> Result<Vec<Key>> {
    // A prototype has none of the state that its getters read.
    let names = object.data_value(&SHOWN);
    if names.is_undefined() || object.has_own(&SHOWN) || super::inspect::is_prototype(object) {
        return Ok(Vec::new());
    }
    names.to_list()?.iter().map(Value::to_key).collect()
}

impl Category {
    pub fn of(object: &Object) -> Category {
        match () {
            () if let Some(array) = object.downcast::<Array>() => {
                if array.is_arguments() {
                    Category::Arguments
                } else {
                    Category::Array
                }
            }
            () if let Some(function) = object.as_function() => {
                Category::Function(function.info.kind)
            }
            () if is_error(object) => Category::Error,
            () if is_module(object) => Category::Module,
            () if object.downcast::<()>().is_some() => Category::Other,
            () if object.downcast::<Map>().is_some() => Category::Map,
            () if object.downcast::<Set>().is_some() => Category::Set,
            () if let Some(iterator) = object.downcast::<MapIterator>() => {
                Category::MapIterator { has_pairs: matches!(iterator.part, Part::Entries) }
            }
            () if let Some(iterator) = object.downcast::<SetIterator>() => {
                Category::SetIterator { has_pairs: matches!(iterator.part, Part::Entries) }
            }
            () if object.downcast::<WeakMap>().is_some() => Category::WeakMap,
            () if object.downcast::<WeakSet>().is_some() => Category::WeakSet,
            () if let Some(date) = object.downcast::<Date>() => Category::Date(date.time()),
            () if let Some(regexp) = object.downcast::<RegExp>() => {
                Category::RegExp(format!("/{}/{}", regexp.source(), regexp.flags()))
            }
            () if let Some(promise) = object.downcast::<Promise>() => {
                Category::Promise(promise.outcome())
            }
            () if let Some(boxed) = object.downcast::<Boxed>() => Category::Boxed(boxed.0.clone()),
            () => Category::Other,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Category::Array => "Array",
            Category::Arguments => "Arguments",
            Category::Function(_) => "Function",
            Category::Map => "Map",
            Category::Set => "Set",
            Category::MapIterator { .. } => "Map Iterator",
            Category::SetIterator { .. } => "Set Iterator",
            Category::WeakMap => "WeakMap",
            Category::WeakSet => "WeakSet",
            Category::Date(_) => "Date",
            Category::RegExp(_) => "RegExp",
            Category::Error => "Error",
            Category::Promise(_) => "Promise",
            Category::Boxed(primitive) => match primitive.classify() {
                Type::Number(_) => "Number",
                Type::String(_) => "String",
                Type::Boolean(_) => "Boolean",
                _ => "Symbol",
            },
            Category::Module => "Module",
            Category::Other => "Object",
        }
    }

    /// The keys of `object`, which is of this category, without those of its elements or characters.
    pub fn named_keys(&self, object: &Object, with_hidden: bool) -> Vec<Key> {
        let elements = match self {
            Category::Array => u32::MAX,
            Category::Boxed(primitive) => primitive.as_string().map_or(0, |text| text.len() as u32),
            _ => 0,
        };
        if !with_hidden && object.iterates_as_array() {
            return Vec::new();
        }
        let mut keys = object.own_keys();
        keys.retain(|key| {
            key.index().is_none_or(|index| index >= elements)
                && (with_hidden
                    || object.own_property(key).is_some_and(|property| property.is_enumerable()))
        });
        keys
    }

    /// The keys and values in a map or a set, or ahead of an iterator over one. An iterator over keys has them as its values.
    pub fn entries(object: &Object) -> Vec<(Value, Value)> {
        match () {
            () if let Some(map) = object.downcast::<Map>() => map.entries(),
            () if let Some(set) = object.downcast::<Set>() => set.entries(),
            () if let Some(iterator) = object.downcast::<SetIterator>() => iterator.remaining(),
            () if let Some(iterator) = object.downcast::<MapIterator>() => {
                let mut entries = iterator.remaining();
                if matches!(iterator.part, Part::Keys) {
                    entries.iter_mut().for_each(|(key, value)| std::mem::swap(key, value));
                }
                entries
            }
            () => Vec::new(),
        }
    }
}
