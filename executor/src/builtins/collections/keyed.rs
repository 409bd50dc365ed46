//! What `Map` and `Set` share: a set is a map whose values are its keys, and so take no room.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use crate::builtins::iterator::{Part, this_iterator};
use crate::builtins::support::{Visitor, receiver};
use crate::heap::{Native, Obj, Result, Slot, Trace, Tracer, Value};
use crate::runtime::{Call, Class, Cursor, Namespace, Table};

/// The inside of a `Map`.
pub(crate) type Map = Keyed<Value>;
/// The inside of a `Set`.
pub(crate) type Set = Keyed<()>;
/// The inside of an iterator over a `Map`.
pub(crate) type MapIterator = KeyedIterator<Value>;
/// The inside of an iterator over a `Set`.
pub(crate) type SetIterator = KeyedIterator<()>;

/// What a collection stores beside each key.
pub(crate) trait Stored: Trace + Default + 'static {
    const ITERATOR_NAME: &str;
    fn class() -> &'static Class;
    fn iterator_prototype() -> &'static Namespace;
    /// The entry's value, as programs see it.
    fn value_for(&self, key: &Value) -> Value;
}

#[derive(Default)]
pub(crate) struct Keyed<V>(RefCell<Table<V>>);

impl<V: Stored> Trace for Keyed<V> {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl<V: Stored> Native for Keyed<V> {}

/// `-0` becomes `0`.
#[inline]
pub(super) fn canonical(key: Value) -> Value {
    if key.as_number() == Some(0.0) { 0.into() } else { key }
}

impl<V: Stored> Keyed<V> {
    /// An empty collection.
    pub(crate) fn create() -> Obj<Self> {
        Obj::new(V::class().prototype(), Self::default())
    }

    /// The `size`.
    pub(crate) fn len(&self) -> usize {
        self.0.borrow().len()
    }

    #[inline]
    pub(crate) fn has(&self, key: &Value) -> bool {
        self.0.borrow().get(key).is_some()
    }

    #[inline]
    pub(crate) fn get(&self, key: &Value) -> Option<Value> {
        self.0.borrow().get(key).map(|stored| stored.value_for(key))
    }

    #[inline]
    pub(crate) fn insert(&self, key: Value, stored: V) {
        let replaced = self.0.borrow_mut().insert(canonical(key), stored);
        drop(replaced);
    }

    pub(crate) fn remove(&self, key: &Value) -> bool {
        let removed = self.0.borrow_mut().remove(key);
        removed.is_some()
    }

    /// The keys and values, in order.
    pub(crate) fn entries(&self) -> Vec<(Value, Value)> {
        self.walk(Cursor::default()).collect()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&self, cursor: &mut Cursor) -> Option<(Value, Value)> {
        self.0.borrow().next(cursor).map(|(key, stored)| (key.clone(), stored.value_for(key)))
    }

    /// The entries from `cursor` on, with any that are added meanwhile.
    pub(super) fn walk(&self, mut cursor: Cursor) -> impl Iterator<Item = (Value, Value)> {
        std::iter::from_fn(move || self.next(&mut cursor))
    }

    #[inline]
    pub(super) fn this<'a>(call: &Call<'a>) -> Result<&'a Obj<Self>> {
        receiver(call, V::class())
    }

    pub(super) fn clear(call: &Call) -> Result {
        let removed = Self::this(call)?.0.borrow_mut().clear();
        drop(removed);
        Ok(Value::UNDEFINED)
    }

    pub(super) fn for_each(call: &Call) -> Result {
        let (collection, visitor) = (Self::this(call)?, Visitor::new(call)?);
        for (key, value) in collection.walk(Cursor::default()) {
            visitor.visit(&value, key, call.this)?;
        }
        Ok(Value::UNDEFINED)
    }

    pub(super) fn iterate(call: &Call, part: Part) -> Result {
        let collection = Slot::new(Self::this(call)?.value().clone());
        let iterator =
            KeyedIterator::<V> { collection, cursor: Cell::default(), part, stored: PhantomData };
        Ok(Obj::new(V::iterator_prototype().object(), iterator).into())
    }
}

pub(crate) struct KeyedIterator<V> {
    /// Empty once the iterator is done.
    collection: Slot,
    cursor: Cell<Cursor>,
    /// What it gives.
    pub part: Part,
    stored: PhantomData<V>,
}

impl<V> Trace for KeyedIterator<V> {
    fn trace(&self, tracer: &mut Tracer) {
        self.collection.trace(tracer);
    }
}

impl<V: Stored> Native for KeyedIterator<V> {}

impl<V: Stored> KeyedIterator<V> {
    /// The entries that it has yet to give.
    pub(crate) fn remaining(&self) -> Vec<(Value, Value)> {
        let collection = self.collection.get();
        collection
            .downcast::<Keyed<V>>()
            .map(|entries| entries.walk(self.cursor.get()).collect())
            .unwrap_or_default()
    }

    pub(super) fn step(this: &Value) -> Result<Option<Value>> {
        let iterator = this_iterator::<Self>(this, V::ITERATOR_NAME)?;
        let (collection, mut cursor) = (iterator.collection.take(), iterator.cursor.get());
        let entry = collection.downcast::<Keyed<V>>().and_then(|entries| entries.next(&mut cursor));
        Ok(entry.map(|(key, value)| {
            iterator.collection.set(collection);
            iterator.cursor.set(cursor);
            iterator.part.of(key, value)
        }))
    }
}
