//! Arrays as text.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use super::elements::{Elements, this_list, this_object};
use crate::builtins::object_tag;
use crate::builtins::support::given;
use crate::heap::{
    InlineLocal, JsStr, MAX_STRING_LENGTH, Object, Result, StringBuilder, Value, lit,
};
use crate::runtime::{Call, get_cached};

/// A guess at the length of a number's text.
const USUAL_LENGTH: usize = 8;

thread_local! {
    /// The identities of the lists whose elements are being converted. One that contains itself gives an empty string there.
    static JOINING: ManuallyDrop<RefCell<Vec<u64>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// Keeps a list in [`JOINING`] while it lives.
struct Joining;

impl Joining {
    fn new(list: &Object) -> Joining {
        JOINING.with_inline(|lists| lists.borrow_mut().push(list.bits()));
        Joining
    }
}

impl Drop for Joining {
    fn drop(&mut self) {
        JOINING.with_inline(|lists| {
            let mut lists = lists.borrow_mut();
            lists.pop();
            // The thread-local has no destructor.
            if lists.is_empty() {
                *lists = Vec::new();
            }
        });
    }
}

#[inline]
fn is_being_joined(list: &Value) -> bool {
    JOINING.with_inline(|lists| lists.borrow().contains(&list.bits()))
}

#[inline(never)]
fn join_with(
    list: &Object,
    length: usize,
    separator: &JsStr,
    push: impl Fn(&mut StringBuilder, &Value) -> Result<()>,
) -> Result {
    if length == 0 || is_being_joined(list) {
        return Ok(lit!("").into());
    }
    JsStr::check_length((length - 1) as f64 * separator.len() as f64)?;
    let (mut text, mut separators) = (StringBuilder::default(), 0);
    let separator = separator.units();
    let mut separate_to = |text: &mut StringBuilder, index| {
        let missing = index - std::mem::replace(&mut separators, index);
        for _ in 0..if separator.is_empty() { 0 } else { missing } {
            text.push_units(separator);
        }
    };
    let mut elements = Elements::forward(list, 0..length);
    while let Some((index, item)) = elements.next()? {
        separate_to(&mut text, index);
        if item.as_object().is_some() {
            let _joining = Joining::new(list);
            push(&mut text, &item)?;
        } else if !item.is_nullish() {
            push(&mut text, &item)?;
        }
    }
    separate_to(&mut text, length - 1);
    text.finish().map(Value::from)
}

pub(super) fn join(call: &Call) -> Result {
    let comma = JsStr::from(lit!(","));
    if let Some(separator) = given(call, 0).map_or(Some(&comma), Value::as_string)
        && let Some(items) = call.this.as_array().and_then(|array| array.dense())
        && !is_being_joined(call.this)
        && let Some(joined) = join_texts(&items, separator)
    {
        return Ok(joined.into());
    }
    let (list, length) = this_list(call)?;
    let separator = given(call, 0).map_or(Ok(comma), Value::to_js_string)?;
    join_with(&list, length, &separator, StringBuilder::push_value)
}

/// Joins `items` if they are all strings and numbers, so that no other code runs and the length is known.
#[inline]
fn join_texts(items: &[Value], separator: &JsStr) -> Option<JsStr> {
    let ((first, rest), mut wide) = (items.split_first()?, separator.is_wide());
    let mut length = rest.len() * separator.len();
    for item in items {
        length += match item.as_string() {
            Some(text) => {
                wide |= text.is_wide();
                text.len()
            }
            None => item.as_number().map(|_| USUAL_LENGTH)?,
        };
    }
    if length > MAX_STRING_LENGTH {
        return None;
    }
    let mut text = StringBuilder::with_capacity(length, wide);
    text.push_value(first).ok()?;
    for item in rest {
        text.push(separator);
        text.push_value(item).ok()?;
    }
    text.into_string()
}

pub(super) fn to_locale_string(call: &Call) -> Result {
    let (list, length) = this_list(call)?;
    join_with(&list, length, &lit!(",").into(), |text, item| {
        text.push_value(&item.invoke(lit!("toLocaleString"), call.args)?)
    })
}

pub(super) fn to_string(call: &Call) -> Result {
    let list = this_object(call)?;
    match get_cached!(&list, "join")?.as_function() {
        Some(join) => join.call(&list, &[]),
        None => object_tag(&list).map(Value::from),
    }
}
