//! The hash table behind `Map`, `Set` and objects with many keys. It keeps insertion order, and can change while it
//! is being iterated.

use hashbrown::HashTable;

use crate::heap::{Trace, Tracer, Value, note_external};

/// Up to this many entries are searched in turn, and need no index.
const FEW: usize = 8;
/// How much of a key's hash is in its stamp.
const TAG_BITS: u32 = u16::BITS;

struct Entry<V> {
    /// A hole once the entry is removed.
    key: Value,
    value: V,
    /// A serial number, then some of the key's hash. It rises along the entries, so that a cursor can find its place after
    /// they have moved.
    stamp: u64,
}

/// Maps values to `V`s, comparing keys as SameValueZero does.
pub struct Table<V> {
    entries: Vec<Entry<V>>,
    /// With more than [`FEW`] entries, the position and hash of each that is not removed.
    index: HashTable<(u32, u32)>,
    len: u32,
    /// Entries before this one are removed: a table used as a queue need not scan them again.
    first: u32,
    last_serial: u64,
}

/// A place in a [`Table`] that stays valid however the table changes. The default is the start.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// Where the entry that it last passed was, and its stamp.
    position: usize,
    stamp: u64,
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn hash_of(key: &Value) -> u32 {
    let bits = match (key.as_string(), key.as_number()) {
        (Some(text), _) => return text.hash(),
        (_, Some(number)) if number.is_nan() => 0,
        (_, Some(number)) => (number + 0.0).to_bits(),
        _ => key.bits(),
    };
    ((bits ^ bits >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

/// hashbrown takes its tag from the top bits and its bucket from the bottom ones.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_0000_0001)
}

fn add_to(index: &mut HashTable<(u32, u32)>, position: usize, hash: u32) {
    index.insert_unique(spread(hash), (position as u32, hash), |&(_, hash)| spread(hash));
}

#[inline(always)]
fn is_same(stored: &Value, key: &Value) -> bool {
    #[inline(never)]
    fn by_contents(stored: &Value, key: &Value) -> bool {
        match (stored.as_string(), key.as_string()) {
            (Some(stored), Some(key)) => stored.units() == key.units(),
            _ => stored.same_value_zero(key),
        }
    }
    stored.bits() == key.bits() || by_contents(stored, key)
}

impl<V> Default for Table<V> {
    #[inline]
    fn default() -> Table<V> {
        Table { entries: Vec::new(), index: HashTable::new(), len: 0, first: 0, last_serial: 0 }
    }
}

impl<V: Default> Table<V> {
    /// How many keys there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    fn has_index(&self) -> bool {
        self.entries.len() > FEW
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn position(&self, key: &Value, hash: u32) -> Option<usize> {
        if !self.has_index() {
            let matches =
                |entry: &Entry<V>| entry.stamp as u16 == hash as u16 && is_same(&entry.key, key);
            return self.entries.iter().position(matches);
        }
        let matches = |&(at, other): &(u32, u32)| {
            other == hash && is_same(&self.entries[at as usize].key, key)
        };
        self.index.find(spread(hash), matches).map(|&(at, _)| at as usize)
    }

    /// What `key` maps to.
    pub fn get(&self, key: &Value) -> Option<&V> {
        Some(&self.entries[self.position(key, hash_of(key))?].value)
    }

    /// What `key` maps to, to change.
    pub fn get_mut(&mut self, key: &Value) -> Option<&mut V> {
        let at = self.position(key, hash_of(key))?;
        Some(&mut self.entries[at].value)
    }

    /// Maps `key` to `value`, and returns what it mapped to before. A key keeps its place in the order.
    pub fn insert(&mut self, key: Value, value: V) -> Option<V> {
        let hash = hash_of(&key);
        if let Some(at) = self.position(&key, hash) {
            return Some(std::mem::replace(&mut self.entries[at].value, value));
        }
        if self.entries.len() == self.entries.capacity() || self.entries.len() == FEW {
            self.make_room();
        }
        if self.entries.len() >= FEW {
            add_to(&mut self.index, self.entries.len(), hash);
        }
        (self.len, self.last_serial) = (self.len + 1, self.last_serial + 1);
        let stamp = self.last_serial << TAG_BITS | u64::from(hash as u16);
        self.entries.push(Entry { key, value, stamp });
        None
    }

    #[inline(never)]
    fn make_room(&mut self) {
        if self.entries.len() == FEW && self.len() < FEW {
            return self.compact();
        }
        if self.entries.len() == FEW {
            self.index.reserve(3 * FEW, |&(_, hash)| spread(hash));
            for (at, entry) in self.entries.iter().enumerate() {
                add_to(&mut self.index, at, hash_of(&entry.key));
            }
        }
        if self.entries.len() == self.entries.capacity() {
            let added = self.entries.len().max(FEW);
            note_external(added * size_of::<Entry<V>>());
            self.entries.reserve_exact(added);
        }
    }

    /// Removes `key`, and returns it with what it mapped to.
    pub fn remove(&mut self, key: &Value) -> Option<(Value, V)> {
        let (hash, has_index) = (hash_of(key), self.has_index());
        let at = if has_index {
            let matches = |&(at, other): &(u32, u32)| {
                other == hash && is_same(&self.entries[at as usize].key, key)
            };
            self.index.find_entry(spread(hash), matches).ok()?.remove().0.0 as usize
        } else {
            self.position(key, hash)?
        };
        let entry = &mut self.entries[at];
        let removed =
            (std::mem::replace(&mut entry.key, Value::HOLE), std::mem::take(&mut entry.value));
        self.len -= 1;
        while self.entries.get(self.first as usize).is_some_and(|entry| entry.key.is_hole()) {
            self.first += 1;
        }
        if self.entries.len() > 2 * self.len() + 16 {
            self.compact();
        }
        Some(removed)
    }

    #[inline(never)]
    fn compact(&mut self) {
        if self.len() <= FEW {
            self.index.clear();
        } else {
            let mut kept = 0;
            let count_kept = |entry: &Entry<V>| {
                kept += u32::from(!entry.key.is_hole());
                kept.wrapping_sub(1)
            };
            let new_positions: Vec<u32> = self.entries.iter().map(count_kept).collect();
            self.index.iter_mut().for_each(|(at, _)| *at = new_positions[*at as usize]);
        }
        self.entries.retain(|entry| !entry.key.is_hole());
        self.first = 0;
        if self.entries.capacity() > 8 * self.len() + 64 {
            self.entries.shrink_to(4 * self.len() + 32);
            self.index.shrink_to(2 * self.len() + 16, |&(_, hash)| spread(hash));
        }
    }

    /// Empties the table, and returns the old contents to be dropped where that is safe.
    pub fn clear(&mut self) -> Table<V> {
        std::mem::replace(self, Table { last_serial: self.last_serial, ..Table::default() })
    }

    /// The entries in order.
    pub fn iter(&self) -> impl Iterator<Item = (&Value, &V)> {
        self.entries[self.first as usize..]
            .iter()
            .filter(|entry| !entry.key.is_hole())
            .map(|entry| (&entry.key, &entry.value))
    }

    /// The entry at or after `cursor`, which moves past it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&self, cursor: &mut Cursor) -> Option<(&Value, &V)> {
        let start = match self.entries.get(cursor.position) {
            Some(entry) if entry.stamp == cursor.stamp => cursor.position + 1,
            _ if cursor.stamp == 0 => 0,
            _ => self.entries.partition_point(|entry| entry.stamp <= cursor.stamp),
        };
        let at = (start.max(self.first as usize)..self.entries.len())
            .find(|&at| !self.entries[at].key.is_hole())?;
        let entry = &self.entries[at];
        *cursor = Cursor { position: at, stamp: entry.stamp };
        Some((&entry.key, &entry.value))
    }
}

impl<V: Trace> Trace for Table<V> {
    fn trace(&self, tracer: &mut Tracer) {
        for entry in &self.entries {
            entry.key.trace(tracer);
            entry.value.trace(tracer);
        }
    }
}
