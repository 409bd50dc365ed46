//! `sort` and `toSorted`.
//!
//! A comparator may throw, log its calls or contradict itself, so the standard library's sort will not do. This one is
//! a natural merge sort. Below 64 elements it makes the same comparisons as V8's, in the same order.

use std::mem;

use super::edit::delete_range;
use super::elements::{Elements, dense_with, read_all, this_list};
use crate::builtins::support::{given, show};
use crate::heap::{Obj, Result, Value};
use crate::runtime::{Array, Call, Function, throw};

const MIN_MERGED: usize = 64;
/// With fewer elements, V8 does not look for a run that is already in order.
const MIN_FOR_RUNS: usize = 8;

struct Comparator<'a>(&'a Obj<Function>);

impl Comparator<'_> {
    /// Whether `later`, which now comes after `earlier`, belongs before it.
    #[inline]
    fn precedes(&self, later: &Value, earlier: &Value) -> Result<bool> {
        Ok(self.0.call_back(Value::undefined(), &[later.clone(), earlier.clone()])?.to_number()?
            < 0.0)
    }

    fn sort(&self, items: &mut [Value], spare: &mut Vec<Value>) -> Result<()> {
        if items.len() < MIN_MERGED {
            return self.insertion_sort(items);
        }
        let middle = items.len() / 2;
        self.sort(&mut items[..middle], spare)?;
        self.sort(&mut items[middle..], spare)?;
        if self.precedes(&items[middle], &items[middle - 1])? {
            self.merge(items, middle, spare)
        } else {
            Ok(())
        }
    }

    /// Sorts the run that `items` start with, and returns its length.
    fn first_run(&self, items: &mut [Value]) -> Result<usize> {
        if items.len() < MIN_FOR_RUNS {
            return Ok(1);
        }
        let (descends, mut end) = (self.precedes(&items[1], &items[0])?, 2);
        while end < items.len() && self.precedes(&items[end], &items[end - 1])? == descends {
            end += 1;
        }
        if descends {
            items[..end].reverse();
        }
        Ok(end)
    }

    fn insertion_sort(&self, items: &mut [Value]) -> Result<()> {
        for next in self.first_run(items)?..items.len() {
            let (mut low, mut high) = (0, next);
            while low < high {
                let middle = low.midpoint(high);
                (low, high) = if self.precedes(&items[next], &items[middle])? {
                    (low, middle)
                } else {
                    (middle + 1, high)
                };
            }
            items[low..=next].rotate_right(1);
        }
        Ok(())
    }

    fn merge(&self, items: &mut [Value], middle: usize, spare: &mut Vec<Value>) -> Result<()> {
        spare.clear();
        spare.extend(items[..middle].iter_mut().map(mem::take));
        let (mut left, mut right) = (0, middle);
        while left < middle {
            let target = left + right - middle;
            if right < items.len() && self.precedes(&items[right], &spare[left])? {
                items.swap(target, right);
                right += 1;
            } else {
                mem::swap(&mut items[target], &mut spare[left]);
                left += 1;
            }
        }
        Ok(())
    }
}

fn comparator<'a>(call: &Call<'a>) -> Result<Option<Comparator<'a>>> {
    let check = |value: &'a Value| match value.as_function() {
        Some(function) => Ok(Comparator(function)),
        None => throw!(
            TypeError,
            "The comparison function must be either a function or undefined: {}",
            show(value)
        ),
    };
    given(call, 0).map(check).transpose()
}

fn sorted(mut items: Vec<Value>, comparator: Option<Comparator>) -> Result<Vec<Value>> {
    let count = items.len();
    items.retain(|item| !item.is_undefined());
    if let Some(comparator) = comparator {
        comparator.sort(&mut items, &mut Vec::new())?;
    } else if items.len() > 1 {
        let texts = items.iter().map(Value::to_js_string).collect::<Result<Vec<_>>>()?;
        let mut keyed: Vec<_> = texts.iter().map(|text| text.units()).zip(items).collect();
        keyed.sort_by_key(|(text, _)| *text);
        items = keyed.into_iter().map(|(_, item)| item).collect();
    }
    items.resize(count, Value::UNDEFINED);
    Ok(items)
}

pub(super) fn sort(call: &Call) -> Result {
    let (comparator, (list, length)) = (comparator(call)?, this_list(call)?);
    if length < 2 {
        return Ok(list.into());
    }
    let mut elements = Elements::forward(&list, 0..length);
    let present = std::iter::from_fn(|| elements.next().transpose())
        .map(|element| element.map(|(_, item)| item));
    let mut items = sorted(present.collect::<Result<_>>()?, comparator)?;
    if let Some(mut old) = dense_with(&list, length) {
        items.resize(length, Value::HOLE);
        let replaced = mem::replace(&mut *old, items.into());
        drop((old, replaced));
    } else {
        let count = items.len();
        items.into_iter().enumerate().try_for_each(|(index, item)| list.set(index, item))?;
        delete_range(&list, count..length)?;
    }
    Ok(list.into())
}

pub(super) fn to_sorted(call: &Call) -> Result {
    let (comparator, (list, length)) = (comparator(call)?, this_list(call)?);
    Ok(Array::create(sorted(read_all(&list, 0..length)?, comparator)?).into())
}
