//! What an inline cache remembers of one case, packed in a word.

use super::lookup::{Location, locate};
use super::shape::{self, EXOTIC};
use super::{Attributes, Key, chains};
use crate::heap::{Literal, Object, ShapeId, Value};

/// One case in a [`Cache`](super::Cache): a shape, a slot, how to use them, and two more shapes.
#[derive(Clone, Copy)]
pub struct Entry(pub u64);

/// The modes 0, 1 and 2 read a slot that many prototypes up.
pub const OWN: u8 = 0;
/// As a depth: any more. The second shape is then the number of the prototypes' shapes among the [`chains`].
const FAR: u8 = 3;
/// No more prototypes than this are cached.
const MAX_DEPTH: usize = 16;
/// Added to a depth: the chain ends there, without the key.
const ABSENT: u8 = 4;
/// Added to a depth: the slot holds a getter or a binding.
pub const INDIRECT: u8 = 8;
/// A write adds the property, and the second shape is the new one.
const ADD: u8 = 16;

impl Entry {
    pub fn new(shapes: [ShapeId; 3], slot: usize, mode: u8) -> Entry {
        let [first, second, third] = shapes.map(u64::from);
        Entry(first | (slot as u64) << 16 | u64::from(mode) << 24 | second << 32 | third << 48)
    }

    /// The shape of the prototype at `depth`, which is 1 or 2.
    #[inline(always)]
    pub fn shape(self, depth: u32) -> ShapeId {
        (self.0 >> (16 + 16 * depth)) as ShapeId
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        usize::from((self.0 >> 16) as u8)
    }

    #[inline(always)]
    pub fn mode(self) -> u8 {
        (self.0 >> 24) as u8
    }

    /// The slot if the entry has `mode`, and otherwise one that no object has. So the bounds check tests both.
    #[inline(always)]
    pub fn slot_in(self, mode: u8) -> usize {
        usize::from((self.0 >> 16) as u16 ^ u16::from(mode) << 8)
    }

    /// What the entry's slot holds for `object`, which has the first shape.
    #[inline(always)]
    pub fn read(self, object: &Object) -> Option<Value> {
        let slot = (self.mode() & ABSENT == 0).then_some(self.slot());
        match self.mode() % ABSENT {
            0 => object.inherited_slot(&[], slot),
            1 => object.inherited_slot(&[self.shape(1)], slot),
            2 => object.inherited_slot(&[self.shape(1), self.shape(2)], slot),
            _ => object.inherited_slot(chains::numbered(self.shape(1))?, slot),
        }
    }

    /// What a write of `key` has just done to `target`, whose shape was `before`, if that was to set or add a plain property.
    pub fn for_write(before: ShapeId, target: &Value, key: &'static Literal) -> Option<Entry> {
        let after = shape::get(target.shape());
        let (slot, attributes) = after.find(&Key::from_canonical(key.into()))?;
        if before == target.shape() {
            return attributes.is_plain_writable().then(|| Entry::new([before, 0, 0], slot, OWN));
        }
        let is_plain = attributes == Attributes::ALL || (key.is_private() && attributes.is_plain());
        let added_last = after.parent == before && slot + 1 == after.fields.len();
        (is_plain && added_last && after.root != EXOTIC)
            .then(|| Entry::new([before, target.shape(), 0], slot, ADD))
    }

    /// Finds `key` by shapes alone, or gives `None` if they do not settle where it is.
    pub fn resolve(object: &Object, key: &'static Literal) -> Option<Entry> {
        let mut shapes = [0; MAX_DEPTH + 1];
        for (depth, holder) in object.chain().take(shapes.len()).enumerate() {
            holder.materialize(Some(&Key::from_canonical(key.into())));
            shapes[depth] = holder.shape();
            let (slot, mode) = match locate(holder.shape(), key) {
                Location::Unknown => return None,
                Location::Absent(_) if holder.prototype().is_some() => continue,
                Location::Absent(_) => (0, ABSENT),
                Location::Slot(slot, attributes) => {
                    (slot.into(), if attributes.is_plain() { OWN } else { INDIRECT })
                }
            };
            if depth >= FAR.into() {
                shapes[1] = chains::number_of(&shapes[1..=depth])?;
            }
            return Some(Entry::new(
                [shapes[0], shapes[1], shapes[2]],
                slot,
                mode + FAR.min(depth as u8),
            ));
        }
        None
    }
}
