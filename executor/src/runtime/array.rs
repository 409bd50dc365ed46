//! Arrays. A dense array keeps its elements in a [`List`], where both ends are cheap. One with large gaps or with locked
//! elements is sparse: its elements are ordinary properties.

use std::cell::{Cell, Ref, RefCell, RefMut};

use super::shape::ARRAY;
use super::{Attributes, Intrinsic, Key, Property, is_pristine, throw};
use crate::heap::{Kind, List, Native, Obj, Object, Result, Value, lit, traced};

/// A write further than this past the end makes the array sparse, unless its index is below [`ALWAYS_DENSE`].
const MAX_GAP: usize = 1024;
/// Programs fill arrays of this size backwards, or at random.
const ALWAYS_DENSE: usize = 1 << 20;
/// Up to this many elements are cut from a sparse array one by one, without listing its keys.
const SMALL_CUT: usize = 1024;
/// Setting `length` above this makes it sparse.
const MAX_PREALLOCATED: usize = 1 << 25;

/// About as many arguments as fit on Node's stack.
const MAX_ARGUMENTS: usize = 1 << 20;

/// The inside of an array or an `arguments` object.
pub struct Array {
    /// Missing elements are [`Value::HOLE`]. Empty in a sparse array.
    items: RefCell<List>,
    sparse_length: Cell<u32>,
    sparse: Cell<bool>,
    length_locked: Cell<bool>,
    is_arguments: bool,
}
traced!(Array { items });

impl Native for Array {
    const KIND: Kind = Kind::Array;
}

/// A new array of these items.
pub fn array_of<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    Array::create(items.into_iter().map(Into::into).collect::<List>()).into()
}

impl Array {
    #[inline(always)]
    fn holding(items: List, is_arguments: bool) -> Array {
        let (sparse_length, sparse, length_locked) = Default::default();
        Array { items: RefCell::new(items), sparse_length, sparse, length_locked, is_arguments }
    }

    /// A new array of `items`, among which there may be holes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn create(items: impl Into<List>) -> Obj<Array> {
        Array::with_prototype(Intrinsic::ArrayPrototype.get(), items.into())
    }

    /// As [`Array::create`], for a subclass.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with_prototype(prototype: Object, items: List) -> Obj<Array> {
        Obj::new(prototype, Array::holding(items, false))
    }

    pub(crate) fn arguments(items: &[Value]) -> Obj<Array> {
        let array = Array::holding(items.into(), true);
        // With room for `callee` and the iterator.
        Obj::allocate(ARRAY, Some(Intrinsic::ObjectPrototype.get()), array, 2, [])
    }

    /// Whether this is an `arguments` object and not a true array.
    #[inline]
    pub fn is_arguments(&self) -> bool {
        self.is_arguments
    }

    /// The `length`.
    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len() + self.sparse_length.get() as usize
    }

    /// The element at `index`, if the array is dense and has one there. Otherwise use an ordinary `get`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn item(&self, index: usize) -> Option<Value> {
        List::read(&self.items, index).filter(|item| !item.is_hole())
    }

    /// The elements, holes included, if the array is dense.
    #[inline]
    pub fn dense(&self) -> Option<Ref<'_, List>> {
        (!self.sparse.get()).then(|| self.items.borrow())
    }

    /// The elements, if the array is dense and has no holes.
    #[inline]
    pub fn gapless(&self) -> Option<Ref<'_, List>> {
        self.dense().filter(|items| !items.iter().any(Value::is_hole))
    }

    /// The elements, holes included, if the array is dense and so free to change.
    #[inline]
    pub fn dense_mut(&self) -> Option<RefMut<'_, List>> {
        (!self.sparse.get()).then(|| self.items.borrow_mut())
    }

    /// Appends to a dense array. A sparse one gives the value back.
    #[inline]
    pub fn try_push(&self, value: Value) -> Option<Value> {
        let Some(mut items) = self.dense_mut() else { return Some(value) };
        items.push(value);
        None
    }

    /// Overwrites an element of a dense array, or appends one. If it cannot, gives the value back.
    #[inline]
    pub(crate) fn try_store(&self, index: usize, value: Value) -> Option<Value> {
        let mut items = self.items.borrow_mut();
        let len = items.len();
        match items.get_mut(index) {
            Some(item) if !item.is_hole() || is_pristine() => {
                let old = std::mem::replace(item, value);
                drop((items, old));
                None
            }
            None if index == len && is_pristine() => {
                drop(items);
                self.try_push(value)
            }
            _ => Some(value),
        }
    }

    /// `value` as an array's length.
    pub fn to_length(value: &Value) -> Result<u32> {
        let number = value.to_number()?;
        if f64::from(number as u32) == number {
            Ok(number as u32)
        } else {
            throw!(RangeError, "Invalid array length")
        }
    }

    pub(super) fn own_element(&self, key: &Key) -> Option<Property> {
        match key.index() {
            Some(index) => {
                self.item(index as usize).map(|item| Property::data(item, Attributes::ALL))
            }
            None => key.is(lit!("length")).then(|| {
                Property::data(
                    self.len(),
                    Attributes::NONE.with(Attributes::WRITABLE, !self.length_locked.get()),
                )
            }),
        }
    }

    pub(super) fn element_keys(&self) -> Vec<Key> {
        let items = self.items.borrow();
        let present = (0..items.len()).filter(|&index| !items[index].is_hole());
        present.map(Key::from).chain([lit!("length").into()]).collect()
    }

    pub(super) fn remove_element(&self, key: &Key) -> bool {
        let mut items = self.items.borrow_mut();
        let removed = key
            .index()
            .and_then(|index| items.get_mut(index as usize))
            .map(|item| std::mem::replace(item, Value::HOLE));
        drop(items);
        removed.is_some()
    }

    pub(super) fn has_room_for(&self, key: &Key) -> bool {
        !self.length_locked.get() || key.index().is_none_or(|index| (index as usize) < self.len())
    }
}

impl Obj<Array> {
    /// Sets `length`, as far as permanent elements allow.
    pub fn resize(&self, length: u32) {
        let (old, new) = (self.len(), length as usize);
        if new > MAX_PREALLOCATED.max(old + MAX_GAP) {
            self.make_sparse();
        }
        if let Some(mut items) = self.dense_mut() {
            let cut = if new == 0 {
                std::mem::take(&mut *items)
            } else {
                items.remove(new.min(old)..old)
            };
            items.pad(new);
            return drop((items, cut));
        }
        let is_small_cut = old.saturating_sub(new) <= SMALL_CUT;
        let keys = if is_small_cut {
            (new..old).map(Key::from).collect()
        } else {
            self.object().own_keys()
        };
        let mut doomed = keys.iter().rev().filter(|key| key.index() >= Some(length));
        let permanent = doomed.find(|key| !matches!(self.object().try_delete(key), Ok(true)));
        self.sparse_length.set(permanent.and_then(Key::index).map_or(length, |index| index + 1));
    }

    pub(super) fn make_sparse(&self) {
        if self.sparse.replace(true) {
            return;
        }
        let mut items = self.items.take();
        self.sparse_length.set(items.len() as u32);
        for (index, item) in
            items.iter_mut().map(std::mem::take).enumerate().filter(|(_, item)| !item.is_hole())
        {
            self.object().store(&index.into(), Property::data(item, Attributes::ALL));
        }
    }

    /// Takes an element or the `length`. Gives back what must be stored as an ordinary property.
    pub(super) fn put_element(&self, key: &Key, property: Property) -> Option<Property> {
        let Some(index) = key.index() else {
            if !key.is(lit!("length")) {
                return Some(property);
            }
            self.resize(property.stored.as_number().unwrap_or_default() as u32);
            if !property.attributes.has(Attributes::WRITABLE) {
                self.make_sparse();
                self.length_locked.set(true);
            }
            return None;
        };
        if property.attributes != Attributes::ALL
            || index as usize > ALWAYS_DENSE.max(self.len() + MAX_GAP)
        {
            self.make_sparse();
        }
        if index as usize >= self.len() {
            self.resize(index + 1);
        }
        let Some(mut items) = self.dense_mut() else { return Some(property) };
        let old = std::mem::replace(&mut items[index as usize], property.stored);
        drop((items, old));
        None
    }
}

impl Value {
    /// The array, if `Array.isArray` holds.
    #[inline]
    pub(crate) fn as_array(&self) -> Option<&Obj<Array>> {
        self.downcast::<Array>().filter(|array| !array.is_arguments)
    }

    /// `self[index]`, quick for a dense array.
    #[inline]
    pub(crate) fn get_index(&self, index: usize) -> Result {
        #[cold]
        fn by_key(target: &Value, index: usize) -> Result {
            target.get(index)
        }
        self.downcast::<Array>()
            .and_then(|array| array.item(index))
            .map_or_else(|| by_key(self, index), Ok)
    }

    /// LengthOfArrayLike.
    #[inline]
    pub(crate) fn length(&self) -> Result<usize> {
        match self.downcast::<Array>() {
            Some(array) => Ok(array.len()),
            None => Ok(self.get(lit!("length"))?.to_integer()?.clamp(0.0, 9_007_199_254_740_991.0)
                as usize),
        }
    }

    /// CreateListFromArrayLike: the arguments for `apply`.
    #[inline]
    pub(crate) fn to_list(&self) -> Result<List> {
        if let Some(items) = self.downcast::<Array>().and_then(|array| array.gapless())
            && items.len() <= MAX_ARGUMENTS
        {
            return Ok(List::from(&**items));
        }
        self.read_list()
    }

    #[inline(never)]
    fn read_list(&self) -> Result<List> {
        match self.as_object().map(|_| self.length()).transpose()? {
            None => throw!(TypeError, "CreateListFromArrayLike called on non-object"),
            Some(length) if length > MAX_ARGUMENTS => Err(super::stack::overflow()),
            Some(length) => {
                let mut list = List::with_capacity(length);
                for index in 0..length {
                    list.push(self.get_index(index)?);
                }
                Ok(list)
            }
        }
    }
}
