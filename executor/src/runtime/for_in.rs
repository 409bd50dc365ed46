//! The keys that a `for…in` loop visits.

use std::cell::{Cell, RefCell};

use super::{Attributes, Field, Key, Table};
use crate::heap::{Gc, Managed, Object, Result, ShapeId, Value, traced};

/// The keys that a `for…in` loop has yet to visit.
pub struct Keys {
    object: Option<Object>,
    /// The object's shape at the start, and those of its fields that are left, if the shape gives all its own keys.
    shape: ShapeId,
    fields: Cell<&'static [Field]>,
    /// The keys that come after those.
    others: RefCell<std::vec::IntoIter<Key>>,
}
traced!(Keys { object });
impl Managed for Keys {}

fn is_listed(field: &Field) -> bool {
    field.attributes.has(Attributes::ENUMERABLE) && field.key.is_string()
}

/// Built-in prototypes have nothing to enumerate until a program adds to them, and nor have those of classes.
fn may_list_keys(prototype: &Object) -> bool {
    prototype
        .fields()
        .map_or_else(|| !prototype.is_untouched_builtin(), |fields| fields.iter().any(is_listed))
}

/// Adds the keys of the prototypes of `object`, leaving out those that are shadowed.
#[cold]
fn add_inherited(object: &Object, keys: &mut Vec<Key>) {
    let mut inherited = Table::default();
    for holder in object.chain().skip(1).filter(may_list_keys) {
        for key in holder.enumerable_keys() {
            let mut nearer = object.chain().take_while(|nearer| *nearer != holder);
            if !nearer.any(|nearer| nearer.has_own(&key))
                && inherited.insert(key.value().clone(), ()).is_none()
            {
                keys.push(key);
            }
        }
    }
}

impl Keys {
    /// The enumerable string keys of `target` and its prototypes.
    #[inline]
    pub fn of(target: &Value) -> Result<Keys> {
        let object = (!target.is_nullish()).then(|| target.to_object()).transpose()?;
        let (mut shape, mut fields, mut others) = (0, &[][..], Vec::new());
        if let Some(object) = &object {
            match object.fields() {
                Some(own) => (shape, fields) = (object.shape(), own),
                None => others = object.enumerable_keys(),
            }
            if object.chain().skip(1).any(|prototype| may_list_keys(&prototype)) {
                add_inherited(object, &mut others);
            }
        }
        Ok(Keys {
            object,
            shape,
            fields: Cell::new(fields),
            others: RefCell::new(others.into_iter()),
        })
    }

    /// The next key that the object still has.
    #[inline]
    pub fn step(this: &Gc<Keys>) -> Option<Value> {
        let object = this.object.as_ref()?;
        while let [field, rest @ ..] = this.fields.get() {
            this.fields.set(rest);
            if is_listed(field) && (object.shape() == this.shape || object.has(field.key)) {
                return Some(field.key.into());
            }
        }
        std::iter::from_fn(|| this.others.borrow_mut().next())
            .find(|key| object.has(key))
            .map(|key| key.to_value())
    }
}
