//! The records themselves, and the log that undoes a transaction's changes to them.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    ops::{Bound, RangeBounds},
    rc::Rc,
};

use super::key::{Key, KeyPath, KeyRange, Ordered};
use crate::{
    heap::{Result, Value},
    web::{events::dom_throw, messaging::Message},
};

#[derive(Default)]
pub(super) struct UndoLog(RefCell<Vec<Box<dyn FnOnce()>>>);

impl UndoLog {
    pub(super) fn add(&self, undo: impl FnOnce() + 'static) {
        self.0.borrow_mut().push(Box::new(undo));
    }

    /// Forgets the changes, after undoing them if asked to.
    pub(super) fn close(&self, rolls_back: bool) {
        self.0.take().into_iter().rev().filter(|_| rolls_back).for_each(|undo| undo());
    }
}

/// An index's key, or a store's, and the primary key of its record.
pub(super) type Entry = (Key, Key);

/// Keys in order, each with the primary keys of the records that have it.
#[derive(Default)]
pub(super) struct Entries(RefCell<BTreeMap<Key, BTreeSet<Key>>>);

impl Entries {
    fn set(&self, (key, primary): Entry, is_present: bool) {
        let mut entries = self.0.borrow_mut();
        let primaries = entries.entry(key.clone()).or_default();
        if is_present {
            primaries.insert(primary);
        } else if primaries.remove(&primary) && primaries.is_empty() {
            entries.remove(&key);
        }
    }

    fn change(self: &Rc<Self>, entry: Entry, is_present: bool, log: &UndoLog) {
        self.set(entry.clone(), is_present);
        let entries = self.clone();
        log.add(move || entries.set(entry, !is_present));
    }

    /// The primary keys in a range, in order.
    pub(super) fn primaries(&self, range: &KeyRange, limit: usize) -> Vec<Key> {
        self.0
            .borrow()
            .range(range.bounds())
            .flat_map(|(_, primaries)| primaries)
            .take(limit)
            .cloned()
            .collect()
    }

    /// The entry that a cursor at `from` goes to. A unique cursor sees the first record of each key.
    pub(super) fn step(
        &self,
        range: &KeyRange,
        from: Option<&Entry>,
        is_backward: bool,
        is_unique: bool,
    ) -> Option<Entry> {
        fn beyond(key: &Key, is_backward: bool) -> (Bound<&Key>, Bound<&Key>) {
            if is_backward {
                (Bound::Unbounded, Bound::Excluded(key))
            } else {
                (Bound::Excluded(key), Bound::Unbounded)
            }
        }
        fn nearest<T>(
            mut items: impl DoubleEndedIterator<Item = T>,
            is_backward: bool,
        ) -> Option<T> {
            if is_backward { items.next_back() } else { items.next() }
        }
        let entries = self.0.borrow();
        let with_same_key = from.filter(|_| !is_unique).and_then(|(key, primary)| {
            Some((
                key,
                nearest(entries.get(key)?.range(beyond(primary, is_backward)), is_backward)?,
            ))
        });
        let (key, primary) = with_same_key.or_else(|| {
            let bounds = from.map_or(range.bounds(), |(key, _)| beyond(key, is_backward));
            let (key, primaries) = nearest(entries.range(bounds), is_backward)?;
            Some((key, nearest(primaries.iter(), is_backward && !is_unique)?))
        })?;
        range.bounds().contains(key).then(|| (key.clone(), primary.clone()))
    }
}

pub(super) struct Index {
    pub(super) name: String,
    pub(super) key_path: KeyPath,
    pub(super) is_unique: bool,
    pub(super) is_multi_entry: bool,
    pub(super) entries: Rc<Entries>,
}

impl Index {
    fn keys_of(&self, value: &Value) -> Result<BTreeSet<Key>> {
        let found = self.key_path.read(value)?;
        let candidates = if self.is_multi_entry && found.as_array().is_some() {
            found.to_list()?
        } else {
            [found].into()
        };
        Ok(candidates.iter().filter_map(Key::of).collect())
    }

    /// Throws if another record has one of this value's keys.
    fn check(&self, value: &Value, primary: &Key) -> Result<()> {
        let is_taken = |key: &Key| {
            self.entries.0.borrow().get(key).is_some_and(|owners| !owners.contains(primary))
        };
        if self.is_unique && self.keys_of(value)?.iter().any(is_taken) {
            let message = format!(
                "Unable to add key to index '{}': at least one key does not satisfy the uniqueness requirements.",
                self.name
            );
            return Err(dom_throw("ConstraintError", &message));
        }
        Ok(())
    }

    fn change(&self, value: &Value, primary: &Key, is_present: bool, log: &UndoLog) -> Result<()> {
        self.keys_of(value)?
            .into_iter()
            .for_each(|key| self.entries.change((key, primary.clone()), is_present, log));
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Store {
    pub(super) name: String,
    pub(super) key_path: Option<KeyPath>,
    /// The next key to generate, if the store generates them.
    pub(super) generator: Cell<Option<f64>>,
    pub(super) entries: Rc<Entries>,
    values: RefCell<BTreeMap<Key, Rc<Message>>>,
    /// The indexes that a script sees, and those that the requests so far have built.
    pub(super) indexes: RefCell<BTreeMap<String, Rc<Index>>>,
    built: RefCell<Vec<Rc<Index>>>,
    /// How many running transactions read it, and how many write it.
    pub(super) readers: Cell<usize>,
    pub(super) writers: Cell<usize>,
}

impl Store {
    pub(super) fn new(name: String, key_path: Option<KeyPath>, generates_keys: bool) -> Store {
        Store {
            name,
            key_path,
            generator: Cell::new(generates_keys.then_some(1.0)),
            ..Store::default()
        }
    }

    /// A copy of a record's value, or `undefined`.
    pub(super) fn read(&self, key: &Key) -> Result {
        let stored = self.values.borrow().get(key).cloned();
        stored.map_or(Ok(Value::UNDEFINED), |stored| stored.copy())
    }

    /// Stores a cloned value, under a generated key if it has none, and gives the key.
    pub(super) fn write(
        self: &Rc<Self>,
        value: &Value,
        key: Option<Key>,
        may_replace: bool,
        log: &UndoLog,
    ) -> Result {
        let next = self.generator.get();
        let is_generated = key.is_none();
        let key = key.unwrap_or(Key::Number(Ordered(next.unwrap_or_default())));
        if let Some(path) = self.key_path.as_ref().filter(|_| is_generated) {
            path.write(value, &key)?;
        }
        if !may_replace && self.values.borrow().contains_key(&key) {
            return Err(dom_throw("ConstraintError", "Key already exists in the object store."));
        }
        self.built.borrow().iter().try_for_each(|index| index.check(value, &key))?;
        self.remove(&key, log)?;
        self.built.borrow().iter().try_for_each(|index| index.change(value, &key, true, log))?;
        self.set_value(&key, Some(Rc::new(Message::of(value)?)), log);
        if let Key::Number(Ordered(number)) = key {
            self.generator.set(next.map(|next| next.max(number.floor() + 1.0)));
            let store = self.clone();
            log.add(move || store.generator.set(next));
        }
        Ok(key.to_value())
    }

    pub(super) fn remove(self: &Rc<Self>, key: &Key, log: &UndoLog) -> Result<()> {
        if self.values.borrow().contains_key(key) {
            self.built
                .borrow()
                .iter()
                .try_for_each(|index| index.change(&self.read(key)?, key, false, log))?;
            self.set_value(key, None, log);
        }
        Ok(())
    }

    fn set_value(self: &Rc<Self>, key: &Key, value: Option<Rc<Message>>, log: &UndoLog) {
        self.entries.change((key.clone(), key.clone()), value.is_some(), log);
        let (store, key) = (self.clone(), key.clone());
        let swap = move |value| match value {
            Some(value) => store.values.borrow_mut().insert(key.clone(), value),
            None => store.values.borrow_mut().remove(&key),
        };
        let old = swap(value);
        log.add(move || drop(swap(old)));
    }

    /// Fills a new index from the records, and keeps it up to date from now on.
    pub(super) fn build(self: &Rc<Self>, index: &Rc<Index>, log: &UndoLog) -> Result<()> {
        for key in self.entries.primaries(&KeyRange::ALL, usize::MAX) {
            let value = self.read(&key)?;
            index.check(&value, &key)?;
            index.change(&value, &key, true, log)?;
        }
        self.change_built(log, |built| built.push(index.clone()));
        Ok(())
    }

    pub(super) fn discard(self: &Rc<Self>, index: &Rc<Index>, log: &UndoLog) {
        self.change_built(log, |built| built.retain(|other| !Rc::ptr_eq(other, index)));
    }

    fn change_built(self: &Rc<Self>, log: &UndoLog, change: impl FnOnce(&mut Vec<Rc<Index>>)) {
        let (store, before) = (self.clone(), self.built.borrow().clone());
        change(&mut self.built.borrow_mut());
        log.add(move || drop(store.built.replace(before)));
    }
}
