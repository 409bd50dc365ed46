//! `Map`.

use super::keyed::{Map, MapIterator, Stored, canonical};
use super::{computer, fill_map};
use crate::builtins::iterator::{Part, iterator_prototype};
use crate::builtins::support::{SPECIES, shared_function};
use crate::heap::{Obj, Result, Value, lit};
use crate::runtime::{
    Call, Class, Member, Namespace, Quick, array_of, getter, method, symbol, throw, value,
};

pub(crate) static MAP: Class = Class::new(lit!("Map"), 0, construct)
    .tagged()
    .members(&[
        method!("get", 1, |call| Ok(Map::this(call)?.get(call.arg(0)).unwrap_or_default()))
            .known_as(Quick::Get),
        method!("set", 2, |call| {
            Map::this(call)?.insert(call.arg(0).clone(), call.arg(1).clone());
            Ok(call.this.clone())
        }),
        method!("has", 1, |call| Ok(Map::this(call)?.has(call.arg(0)).into())),
        method!("delete", 1, |call| Ok(Map::this(call)?.remove(call.arg(0)).into())),
        method!("clear", 0, Map::clear),
        value!("entries", entries_function),
        method!("forEach", 1, Map::for_each),
        method!("keys", 0, |call| Map::iterate(call, Part::Keys)),
        getter!("size", |call| Ok(Map::this(call)?.len().into())),
        method!("values", 0, |call| Map::iterate(call, Part::Values)),
        method!("getOrInsert", 2, |call| get_or_insert(Map::this(call)?, call.arg(0), |_| Ok(
            call.arg(1).clone()
        ))),
        method!("getOrInsertComputed", 2, |call| get_or_insert(
            Map::this(call)?,
            call.arg(0),
            computer(call)?
        )),
        value!(&symbol::ITERATOR, entries_function),
    ])
    .statics(&[method!("groupBy", 2, |call| group(call, "Map", Ok).map(Value::from)), SPECIES]);

static ITERATOR_PROTOTYPE: Namespace =
    iterator_prototype(lit!("Map Iterator"), &[Member::next(MapIterator::step)]);

impl Stored for Value {
    const ITERATOR_NAME: &str = "Map Iterator";

    fn class() -> &'static Class {
        &MAP
    }

    fn iterator_prototype() -> &'static Namespace {
        &ITERATOR_PROTOTYPE
    }

    #[inline]
    fn value_for(&self, _: &Value) -> Value {
        self.clone()
    }
}

fn construct(call: &Call) -> Result {
    fill_map(Obj::new(call.new_prototype(&MAP)?, Map::default()).into(), call.arg(0))
}

fn entries_function() -> Value {
    shared_function!("entries", 0, |call| Map::iterate(call, Part::Entries)).into()
}

fn get_or_insert(map: &Map, key: &Value, make: impl FnOnce(&Value) -> Result) -> Result {
    let insert =
        || make(&canonical(key.clone())).inspect(|value| map.insert(key.clone(), value.clone()));
    map.get(key).map_or_else(insert, Ok)
}

/// GroupBy, for `groupBy` of the class named `owner`: arrays of items, by what `to_key` makes of the callback's results.
pub(crate) fn group(call: &Call, owner: &str, to_key: fn(Value) -> Result) -> Result<Obj<Map>> {
    if call.arg(0).is_nullish() {
        return throw!(TypeError, "{owner}.groupBy called on null or undefined");
    }
    call.arg(1).require_function()?;
    let (groups, mut count) = (Map::create(), 0_usize);
    call.arg(0).for_each(|item| {
        let key = to_key(call.arg(1).call_with(&[item.clone(), count.into()])?)?;
        count += 1;
        get_or_insert(&groups, &key, |_| Ok(array_of::<Value>([])))?
            .as_array()
            .and_then(|group| group.try_push(item));
        Ok(())
    })?;
    Ok(groups)
}
