//! Arrays as text.

use std::cell::RefCell;

use super::elements::{Elements, this_list, this_object};
use crate::builtins::object_tag;
use crate::builtins::support::given;
use crate::heap::{JsStr, Object, Result, StringBuilder, Value, lit};
use crate::runtime::{Call, get_cached};

/// A guess at the length of an element's text.
const USUAL_LENGTH: usize = 8;
const MAX_EXPECTED: usize = 1 << 16;

thread_local! {
    /// The identities of the lists whose elements are being converted. One that contains itself gives an empty string there.
    static JOINING: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// Keeps a list in [`JOINING`] while it lives.
struct Joining;

impl Joining {
    fn new(list: &Object) -> Joining {
        JOINING.with_borrow_mut(|lists| lists.push(list.bits()));
        Joining
    }
}

impl Drop for Joining {
    fn drop(&mut self) {
        JOINING.with_borrow_mut(Vec::pop);
    }
}

fn is_being_joined(list: &Object) -> bool {
    JOINING.with_borrow(|lists| lists.contains(&list.bits()))
}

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
    let expected = length.saturating_mul(separator.len() + USUAL_LENGTH).min(MAX_EXPECTED);
    let (mut text, mut separators) = (StringBuilder::with_capacity(expected, false), 0);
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
    let (list, length) = this_list(call)?;
    let separator = given(call, 0).map_or(Ok(lit!(",").into()), Value::to_js_string)?;
    join_with(&list, length, &separator, StringBuilder::push_value)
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
