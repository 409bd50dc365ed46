//! A map in the order of its numeric keys, whose tree is compiled once.
//!
//! A `BTreeMap` is compiled anew for each type of key and value, which lengthens every user's first build.

use std::collections::BTreeMap;

/// A key that is a number, or a pair of them.
pub trait Ranked: Copy {
    /// Differs between keys, and has their order.
    fn rank(self) -> u128;
}

impl Ranked for u64 {
    fn rank(self) -> u128 {
        self.into()
    }
}

impl Ranked for usize {
    fn rank(self) -> u128 {
        self as u128
    }
}

impl Ranked for i32 {
    fn rank(self) -> u128 {
        self.abs_diff(i32::MIN).into()
    }
}

/// Which place holds each key: the part that depends on no type.
#[derive(Default)]
struct Places {
    by_rank: BTreeMap<u128, usize>,
    vacant: Vec<usize>,
}

impl Places {
    /// The place of `rank`, or a vacant one, or else the next.
    fn claim(&mut self, rank: u128) -> usize {
        let count = self.by_rank.len();
        *self.by_rank.entry(rank).or_insert_with(|| self.vacant.pop().unwrap_or(count))
    }

    fn release(&mut self, rank: u128) -> Option<usize> {
        self.by_rank.remove(&rank).inspect(|&place| self.vacant.push(place))
    }
}

pub struct SortedMap<K, V> {
    places: Places,
    entries: Vec<Option<(K, V)>>,
}

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, V> SortedMap<K, V> {
    pub const fn new() -> Self {
        let places = Places { by_rank: BTreeMap::new(), vacant: Vec::new() };
        Self { places, entries: Vec::new() }
    }
}

impl<K: Ranked, V> SortedMap<K, V> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.places.by_rank.is_empty()
    }

    pub fn contains_key(&self, key: K) -> bool {
        self.places.by_rank.contains_key(&key.rank())
    }

    pub fn get(&self, key: K) -> Option<&V> {
        Some(self.at(*self.places.by_rank.get(&key.rank())?).1)
    }

    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        Some(&mut self.entries[*self.places.by_rank.get(&key.rank())?].as_mut()?.1)
    }

    /// Replaces any value that `key` has.
    pub fn insert(&mut self, key: K, value: V) {
        let place = self.places.claim(key.rank());
        if place == self.entries.len() {
            self.entries.push(None);
        }
        self.entries[place] = Some((key, value));
    }

    pub fn remove(&mut self, key: K) -> Option<V> {
        Some(self.entries[self.places.release(key.rank())?].take()?.1)
    }

    pub fn first(&self) -> Option<(K, &V)> {
        Some(self.at(*self.places.by_rank.first_key_value()?.1))
    }

    /// The first entry whose key is at least `key`.
    pub fn first_from(&self, key: K) -> Option<(K, &V)> {
        Some(self.at(*self.places.by_rank.range(key.rank()..).next()?.1))
    }

    /// Removes the first entry, if its key passes `test`.
    pub fn pop_first_if(&mut self, test: impl FnOnce(K) -> bool) -> Option<(K, V)> {
        let (key, _) = self.first()?;
        if test(key) { Some((key, self.remove(key)?)) } else { None }
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.places.by_rank.values().map(|&place| self.at(place))
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.places.by_rank.values().map(|&place| self.at(place).1)
    }

    fn at(&self, place: usize) -> (K, &V) {
        let (key, value) = self.entries[place].as_ref().expect("a claimed place is filled");
        (*key, value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_tree() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut map, mut tree) = (SortedMap::new(), BTreeMap::new());
        for step in 0..2000 {
            let key = random.i32(-20..20);
            if random.bool() {
                map.insert(key, step);
                tree.insert(key, step);
            } else {
                assert_eq!(map.remove(key), tree.remove(&key));
            }
            assert!(map.iter().eq(tree.iter().map(|(&key, value)| (key, value))));
            assert_eq!(map.first_from(key), tree.range(key..).next().map(|(&key, it)| (key, it)));
        }
    }
}
