//! Shapes: the keys and attributes that objects built the same way have in common.
//!
//! A shape holds only literals, and says nothing of the prototype. So shapes are shared by every thread and loop and
//! never change, and a cache of them never needs to be invalidated. When the ids run out, objects use tables instead.

use std::sync::atomic::{AtomicU16, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::{Attributes, Key};
use crate::heap::{Literal, ShapeId, Value, lit};

/// The properties are in a table in slot 0.
pub const TABLE: ShapeId = 1;
/// A built-in object whose members are not made yet.
pub const LAZY_MEMBERS: ShapeId = 2;
/// A function whose `length`, `name` and `prototype` are not made yet.
pub const LAZY_FUNCTION: ShapeId = 3;
/// The root for ordinary objects.
pub const EMPTY: ShapeId = 4;
/// The root for arrays, which have a `length` outside their shape.
pub const ARRAY: ShapeId = 5;
/// The root for objects with computed properties.
pub const EXOTIC: ShapeId = 6;

const IDS: usize = 1 << ShapeId::BITS;
const MAX_PROPERTIES: usize = 128;

#[derive(Clone, Copy)]
pub struct Field {
    pub key: &'static Literal,
    hash: u32,
    pub attributes: Attributes,
}

pub struct Shape {
    pub root: ShapeId,
    pub parent: ShapeId,
    /// One for each slot.
    pub fields: Vec<Field>,
    /// A Bloom filter of their keys.
    keys: u64,
    /// With the hash of the key that each adds.
    children: Mutex<Vec<(u32, ShapeId)>>,
}

static SHAPES: [OnceLock<&Shape>; IDS] = [const { OnceLock::new() }; IDS];
static NEXT_ID: AtomicUsize = AtomicUsize::new(EXOTIC as usize + 1);

/// For each shape, a Bloom filter of the keys that an object inheriting from it cannot simply add: those with a setter
/// or read-only. One more bit, [`HAS_THEN`], is exact. It has every bit for shapes that do not list their keys.
pub static GUARDED_KEYS: [AtomicU64; IDS] = [const { AtomicU64::new(0) }; IDS];

/// The bit of [`GUARDED_KEYS`] for a shape with the key `then`.
const HAS_THEN: u64 = 1;

impl Value {
    /// Whether this is known, without running any code, to have no `then`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lacks_then(&self) -> bool {
        self.as_object().is_none_or(|object| {
            let own = GUARDED_KEYS[usize::from(object.shape())].load(Ordering::Relaxed);
            (own | object.inherited_bits(&GUARDED_KEYS)) & HAS_THEN == 0
        })
    }
}

/// The bit of `key` in [`GUARDED_KEYS`].
#[inline(always)]
pub fn guard_bit(key: &Literal) -> u64 {
    1 << (key.hash() % 64).max(1)
}

#[inline]
pub fn get(id: ShapeId) -> &'static Shape {
    SHAPES[usize::from(id)].get().copied().unwrap_or_else(|| make_root(id))
}

#[cold]
fn make_root(id: ShapeId) -> &'static Shape {
    SHAPES[usize::from(id)].get_or_init(|| Shape::leak(id, id, Vec::new()))
}

/// Must run before any cache is used.
pub fn guard_unlisted_keys() {
    for id in [TABLE, LAZY_MEMBERS, LAZY_FUNCTION, EXOTIC] {
        GUARDED_KEYS[usize::from(id)].store(u64::MAX, Ordering::Relaxed);
    }
}

fn key_bit(hash: u32) -> u64 {
    1 << (hash % 64)
}

/// The hash of a key that could be in a shape.
#[inline]
fn hash_of(key: &Key) -> Option<u32> {
    key.value().as_literal().map(Literal::hash).or_else(|| Some(key.value().as_string()?.hash()))
}

impl Shape {
    fn leak(root: ShapeId, parent: ShapeId, fields: Vec<Field>) -> &'static Shape {
        let keys = fields.iter().fold(0, |bits, field| bits | key_bit(field.hash));
        Box::leak(Box::new(Shape { root, parent, fields, keys, children: Mutex::default() }))
    }

    /// The slot and attributes of `key`.
    #[inline]
    pub fn find(&self, key: &Key) -> Option<(usize, Attributes)> {
        let hash = hash_of(key).filter(|&hash| self.keys & key_bit(hash) != 0)?;
        let slot = self.fields.iter().position(|field| field.hash == hash && key.is(field.key))?;
        Some((slot, self.fields[slot].attributes))
    }
}

/// The shape `root` with these properties added, or [`TABLE`] if there is none to be had.
pub fn extend_by_all(
    root: ShapeId,
    fields: impl IntoIterator<Item = (&'static Literal, Attributes)>,
) -> ShapeId {
    let mut fields = fields.into_iter();
    fields
        .try_fold(root, |id, (key, attributes)| extend(id, &key.into(), attributes))
        .unwrap_or(TABLE)
}

/// The shape `id` with one more property. A key that is not a literal can only follow a path that a literal has made.
pub fn extend(id: ShapeId, key: &Key, attributes: Attributes) -> Option<ShapeId> {
    /// The children that were last asked for, so that most are found without the lock.
    static RECENT: [AtomicU16; 2048] = [const { AtomicU16::new(0) }; 2048];
    let hash = hash_of(key)?;
    let recent =
        &RECENT[(hash as usize + usize::from(id) * 157 + usize::from(attributes.bits()) * 31)
            % RECENT.len()];
    let adds_it = |child: &Shape| {
        child.parent == id
            && child
                .fields
                .last()
                .is_some_and(|last| last.attributes == attributes && key.is(last.key))
    };
    let guess = recent.load(Ordering::Acquire);
    if guess != 0 && adds_it(get(guess)) {
        return Some(guess);
    }
    let shape = get(id);
    let mut children = shape.children.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&(_, child)) =
        children.iter().find(|&&(other, child)| other == hash && adds_it(get(child)))
    {
        recent.store(child, Ordering::Release);
        return Some(child);
    }
    let key = key.value().as_literal().filter(|_| shape.fields.len() < MAX_PROPERTIES)?;
    let child = NEXT_ID
        .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |id| (id < IDS - 1).then_some(id + 1))
        .ok()?;
    let fields = [&shape.fields[..], &[Field { key, hash, attributes }]].concat();
    let guard = if attributes.is_plain_writable() { 0 } else { guard_bit(key) };
    let guard = guard | if key.units() == lit!("then").units() { HAS_THEN } else { 0 };
    GUARDED_KEYS[child]
        .store(GUARDED_KEYS[usize::from(id)].load(Ordering::Relaxed) | guard, Ordering::Relaxed);
    SHAPES[child].get_or_init(|| Shape::leak(shape.root, id, fields));
    children.push((hash, child as ShapeId));
    Some(child as ShapeId)
}

/// The shape `id` without the property in `slot`.
///
/// Keys that come and go in any order could use up every id, so this serves only small objects, and only while few ids
/// are taken.
pub fn without(id: ShapeId, slot: usize) -> Option<ShapeId> {
    const FEW_PROPERTIES: usize = 8;
    let shape = get(id);
    let later = &shape.fields[slot + 1..];
    if shape.fields.len() > FEW_PROPERTIES || NEXT_ID.load(Ordering::Relaxed) > IDS / 8 {
        return None;
    }
    let before = later.iter().fold(shape.parent, |id, _| get(id).parent);
    later.iter().try_fold(before, |id, field| {
        extend(id, &Key::from_canonical(field.key.into()), field.attributes)
    })
}
