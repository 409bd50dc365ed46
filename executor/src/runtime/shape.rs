//! Shapes: the keys and attributes that objects built the same way have in common.
//!
//! A shape holds only literals, and says nothing of the prototype. So shapes are shared by every thread and loop and
//! never change, and a cache of them never needs to be invalidated. When the ids run out, objects use tables instead.

use std::ptr;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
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
    /// Most shapes have one child, which is found without the lock.
    first_child: OnceLock<ShapeId>,
    children: Mutex<Vec<ShapeId>>,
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

impl Shape {
    fn leak(root: ShapeId, parent: ShapeId, fields: Vec<Field>) -> &'static Shape {
        Box::leak(Box::new(Shape {
            root,
            parent,
            fields,
            first_child: OnceLock::new(),
            children: Mutex::default(),
        }))
    }

    /// The slot and attributes of `key`.
    #[inline]
    pub fn find(&self, key: &Key) -> Option<(usize, Attributes)> {
        let literal = key.value().as_literal();
        let hash = literal.map(Literal::hash).or_else(|| Some(key.value().as_string()?.hash()))?;
        let is_key = |field: &Field| {
            literal.is_some_and(|literal| ptr::eq(literal, field.key)) || key.is(field.key)
        };
        let slot = self.fields.iter().position(|field| field.hash == hash && is_key(field))?;
        Some((slot, self.fields[slot].attributes))
    }
}

/// The shape `id` with one more property. A key that is not a literal can only follow a path that a literal has made.
pub fn extend(id: ShapeId, key: &Key, attributes: Attributes) -> Option<ShapeId> {
    if key.index().is_some() {
        return None;
    }
    let shape = get(id);
    let adds_it = |child: &ShapeId| {
        get(*child)
            .fields
            .last()
            .is_some_and(|last| last.attributes == attributes && key.is(last.key))
    };
    if let Some(child) = shape.first_child.get().copied().filter(adds_it) {
        return Some(child);
    }
    let mut children = shape.children.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(child) = children.iter().copied().find(adds_it) {
        return Some(child);
    }
    let key = key.value().as_literal().filter(|_| shape.fields.len() < MAX_PROPERTIES)?;
    let child = NEXT_ID
        .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |id| (id < IDS - 1).then_some(id + 1))
        .ok()?;
    let fields = [&shape.fields[..], &[Field { key, hash: key.hash(), attributes }]].concat();
    let guard = if attributes.is_plain_writable() { 0 } else { guard_bit(key) };
    let guard = guard | if key.units() == lit!("then").units() { HAS_THEN } else { 0 };
    GUARDED_KEYS[child]
        .store(GUARDED_KEYS[usize::from(id)].load(Ordering::Relaxed) | guard, Ordering::Relaxed);
    SHAPES[child].get_or_init(|| Shape::leak(shape.root, id, fields));
    children.push(child as ShapeId);
    shape.first_child.get_or_init(|| child as ShapeId);
    Some(child as ShapeId)
}
