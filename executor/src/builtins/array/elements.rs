//! Reading the elements of an array-like object, and writing those of a result.

use std::cell::RefMut;
use std::ops::Range;

use super::ARRAY;
use crate::heap::{List, Object, Result, Value, lit};
use crate::runtime::{Array, Call, Key, get_cached, is_pristine, string_to_number, symbol, throw};

/// The most elements that one call writes into an array. V8 runs out of memory near here.
pub(super) const MAX_FILLED: usize = 1 << 27;
/// How many holes in a row are passed one at a time.
const SHORT_GAP: usize = 1024;

/// `this` as an object.
#[inline]
pub(super) fn this_object(call: &Call) -> Result<Object> {
    #[cold]
    fn converting(call: &Call) -> Result<Object> {
        if call.this.is_nullish() {
            return throw!(
                TypeError,
                "Array.prototype.{} called on null or undefined",
                call.callee.info.name
            );
        }
        call.this.to_object()
    }
    call.this.as_object().map_or_else(|| converting(call), |list| Ok(list.clone()))
}

/// `this` as an object, and its `length`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn this_list(call: &Call) -> Result<(Object, usize)> {
    #[cold]
    fn of_other(call: &Call) -> Result<(Object, usize)> {
        let list = this_object(call)?;
        list.length().map(|length| (list, length))
    }
    match call.this.downcast::<Array>() {
        Some(array) => Ok((array.object().clone(), array.len())),
        None => of_other(call),
    }
}

/// The elements of a dense array, if a hole among them means that there is nothing to inherit either.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn dense(list: &Value) -> Option<RefMut<'_, List>> {
    list.as_array().filter(|_| is_pristine())?.dense_mut()
}

/// As [`dense`], unless reading the arguments has changed the `length`.
#[inline]
pub(super) fn dense_with(list: &Value, length: usize) -> Option<RefMut<'_, List>> {
    dense(list).filter(|items| items.len() == length)
}

/// A hole reads as `undefined`.
#[inline]
pub(super) fn filled(item: Value) -> Value {
    if item.is_hole() { Value::UNDEFINED } else { item }
}

/// Throws if there is no room for this many elements.
#[inline]
pub(super) fn check_room(count: usize) -> Result<()> {
    if count > MAX_FILLED { throw!(RangeError, "Invalid array length") } else { Ok(()) }
}

/// The values at `indices`, with `undefined` for holes.
pub(super) fn read_all(
    list: &Value,
    indices: impl ExactSizeIterator<Item = usize>,
) -> Result<Vec<Value>> {
    check_room(indices.len())?;
    indices.map(|index| list.get_index(index)).collect()
}

/// The element at `index`, own or inherited, if there is one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn element(list: &Object, index: usize) -> Result<Option<Value>> {
    match list.downcast::<Array>().and_then(|array| array.item(index)) {
        None => look_up(list, index),
        item => Ok(item),
    }
}

#[inline(never)]
fn look_up(list: &Object, index: usize) -> Result<Option<Value>> {
    if dense(list).is_some() {
        return Ok(None);
    }
    let key = Key::from(index);
    list.find_property(&key).map(|property| property.read(&key, list)).transpose()
}

/// The indices in `range` at which `list` or a prototype has a property, in no order.
pub(super) fn occupied(list: &Object, range: Range<usize>) -> impl Iterator<Item = usize> + use<> {
    let index = |key: Key| {
        key.value().as_number().or_else(|| key.value().as_string().map(string_to_number))
    };
    let numbers = list.chain().flat_map(|holder| holder.own_keys()).filter_map(index);
    numbers
        .filter(|number| *number >= 0.0)
        .map(|number| number as usize)
        .filter(move |index| range.contains(index))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    #[inline]
    pub(super) fn next(self, range: &mut Range<usize>) -> Option<usize> {
        if self == Direction::Forward { range.next() } else { range.next_back() }
    }
}

/// The elements that are present in a range, each read when its turn comes. Long gaps are jumped.
pub(super) struct Elements<'a> {
    list: &'a Object,
    range: Range<usize>,
    direction: Direction,
    /// How many holes to pass before a jump, which costs as much as there are keys.
    patience: usize,
}

impl<'a> Elements<'a> {
    #[inline]
    pub(super) fn new(list: &'a Object, range: Range<usize>, direction: Direction) -> Elements<'a> {
        Elements { list, range, direction, patience: SHORT_GAP }
    }

    #[inline]
    pub(super) fn forward(list: &'a Object, range: Range<usize>) -> Elements<'a> {
        Elements::new(list, range, Direction::Forward)
    }

    /// The next index and element.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Result<Option<(usize, Value)>> {
        let mut holes = 0;
        while let Some(index) = self.direction.next(&mut self.range) {
            if let Some(item) = element(self.list, index)? {
                return Ok(Some((index, item)));
            }
            holes += 1;
            if holes == self.patience {
                self.jump();
            }
        }
        Ok(None)
    }

    #[cold]
    fn jump(&mut self) {
        let indices: Vec<usize> = occupied(self.list, 0..usize::MAX).collect();
        self.patience = SHORT_GAP + indices.len();
        let ahead = indices.iter().filter(|index| self.range.contains(index));
        self.range = match self.direction {
            Direction::Forward => ahead.min().map_or(0..0, |&first| first..self.range.end),
            Direction::Backward => ahead.max().map_or(0..0, |&last| self.range.start..last + 1),
        };
    }
}

/// A result under construction.
pub(super) enum Output {
    /// An ordinary array, which no program can see yet.
    Plain(List),
    /// An instance of a subclass, or an array with long gaps.
    Object(Object),
}

impl Output {
    /// ArraySpeciesCreate.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn like(original: &Value, length: usize) -> Result<Output> {
        if original.iterates_as_array() && length <= MAX_FILLED {
            return Ok(Output::Plain(List::with_capacity(length)));
        }
        Output::of_species(original, length)
    }

    #[cold]
    fn of_species(original: &Value, length: usize) -> Result<Output> {
        if original.as_array().is_none() {
            return Output::plain(length);
        }
        let mut class = get_cached!(original, "constructor")?;
        if class.as_object().is_some() {
            class = Some(get_cached!(&class, &symbol::SPECIES)?)
                .filter(|class| !class.is_null())
                .unwrap_or_default();
        }
        if !class.is_undefined() && !class.is_constructor() {
            return throw!(TypeError, "object.constructor[Symbol.species] is not a constructor");
        }
        Output::of_class(&class, Some(length))
    }

    /// `new class(length)`, or an ordinary array if `class` is no constructor.
    pub(super) fn of_class(class: &Value, length: Option<usize>) -> Result<Output> {
        if !class.is_constructor() || class.bits() == ARRAY.constructor().bits() {
            return Output::plain(length.unwrap_or(0));
        }
        Ok(Output::Object(class.construct(length.map(Value::from).as_slice())?.to_object()?))
    }

    #[inline]
    fn plain(length: usize) -> Result<Output> {
        if length > MAX_FILLED {
            return Array::to_length(&length.into()).map(|_| Output::Plain(List::default()));
        }
        Ok(Output::Plain(List::with_capacity(length)))
    }

    /// Defines an element. Indices must rise from one call to the next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn put(&mut self, index: usize, item: Value) -> Result<()> {
        match self {
            Output::Plain(items) if index == items.len() && index < MAX_FILLED => items.push(item),
            _ => self.put_slowly(index, item)?,
        }
        Ok(())
    }

    #[cold]
    fn put_slowly(&mut self, index: usize, item: Value) -> Result<()> {
        match self {
            Output::Object(object) => return object.create_property(index, item),
            Output::Plain(items) if index <= items.len() + SHORT_GAP => {
                check_room(index + 1)?;
                items.pad(index);
            }
            Output::Plain(items) => {
                *self = Output::Object(Array::create(std::mem::take(items)).into())
            }
        }
        self.put(index, item)
    }

    /// Copies the elements of `list` in `range`, the first to `start`.
    pub(super) fn copy(&mut self, start: usize, list: &Object, range: Range<usize>) -> Result<()> {
        if let Output::Plain(items) = self
            && let Some(source) =
                dense(list).filter(|source| range.end <= source.len() && start == items.len())
        {
            check_room(start + range.len())?;
            items.extend_from_slice(&source[range]);
            return Ok(());
        }
        let mut elements = Elements::forward(list, range.clone());
        while let Some((index, item)) = elements.next()? {
            self.put(start + index - range.start, item)?;
        }
        Ok(())
    }

    /// The result, which was made with this `length` or has grown to it.
    #[inline]
    pub(super) fn into_value(self, length: usize) -> Result {
        match self {
            Output::Plain(items) if items.len() == length => Ok(Array::create(items).into()),
            Output::Object(object)
                if object.as_array().is_none_or(|array| array.len() >= length) =>
            {
                Ok(object.into())
            }
            _ => self.with_length(length),
        }
    }

    /// The result, after setting its `length`.
    #[inline]
    pub(super) fn with_length(self, length: usize) -> Result {
        let list: Value = match self {
            Output::Plain(items) if items.len() == length => return Ok(Array::create(items).into()),
            Output::Plain(items) => Array::create(items).into(),
            Output::Object(object) => object.into(),
        };
        list.set(lit!("length"), length).map(|()| list)
    }
}
