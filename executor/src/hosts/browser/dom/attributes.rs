//! An element's attributes, and the properties that reflect them.

use super::{Element, Node, document::page, done, mutation, nullable, this, tree_methods::refusal};
use crate::{
    heap::{JsStr, Result, Value},
    runtime::{Call, Member, array_of, method, throw},
    web::events::arguments,
};

impl Node {
    pub(super) fn attribute(&self, name: &str) -> Option<JsStr> {
        self.attributes
            .borrow()
            .iter()
            .find(|(key, _)| &**key == name)
            .map(|(_, value)| value.clone())
    }

    /// Empty if the attribute is missing.
    pub(super) fn attribute_text(&self, name: &str) -> String {
        self.attribute(name).map(|value| value.to_string()).unwrap_or_default()
    }

    pub(super) fn has_attribute(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }
}

impl Element {
    /// Sets the attribute, or with `None` removes it.
    pub(super) fn set_attribute(&self, name: &str, value: Option<JsStr>) {
        let old = self.attribute(name);
        {
            let mut attributes = self.attributes.borrow_mut();
            match (attributes.iter().position(|(key, _)| &**key == name), value.clone()) {
                (Some(index), Some(value)) => attributes[index].1 = value,
                (Some(index), None) => drop(attributes.remove(index)),
                (None, Some(value)) => attributes.push((name.into(), value)),
                (None, None) => return,
            }
        }
        let page = page();
        if name == "id" && self.is_connected.get() {
            page.forget_id(old.as_ref());
            page.note_id(value.as_ref(), self);
        }
        page.note_change(self);
        mutation::record_attribute(self, name, old);
    }

    pub(super) fn set_flag(&self, name: &str, is_set: bool) {
        self.set_attribute(name, is_set.then(|| "".into()));
    }
}

/// Throws for an attribute that would have a browser evaluate code.
pub(super) fn refuse_inline_handler(name: &str) -> Result<()> {
    if name.starts_with("on")
        && super::HANDLERS.iter().any(|handler| handler.key.to_string() == name)
    {
        return throw!(
            Error,
            "jsloop does not support code in the attribute `{name}`: assign a function, or add a listener"
        );
    }
    Ok(())
}

fn name_argument(call: &Call) -> Result<String> {
    let mut name = call.arg(0).to_rust_string()?;
    name.make_ascii_lowercase();
    Ok(name)
}

fn new_name_argument(call: &Call) -> Result<String> {
    let name = name_argument(call)?;
    if name.is_empty()
        || name.contains(|letter: char| letter.is_ascii_whitespace() || "\0/>=".contains(letter))
    {
        return Err(refusal(
            call,
            "Element",
            "InvalidCharacterError",
            &format!("'{name}' is not a valid attribute name."),
        ));
    }
    refuse_inline_handler(&name).map(|()| name)
}

fn toggle(call: &Call) -> Result {
    let (element, name) = (this(call)?, new_name_argument(call)?);
    let was_set = element.has_attribute(&name);
    let is_set = if call.arg(1).is_undefined() { !was_set } else { call.arg(1).is_truthy() };
    if is_set != was_set {
        element.set_flag(&name, is_set);
    }
    Ok(is_set.into())
}

pub(super) static MEMBERS: &[Member] = &[
    method!("getAttribute", 1, |call| nullable(this(call)?.attribute(&name_argument(call)?))),
    method!("hasAttribute", 1, |call| Ok(this(call)?.has_attribute(&name_argument(call)?).into())),
    method!("setAttribute", 2, |call| {
        arguments::require(call, "Element", &["name", "value"])?;
        this(call)?.set_attribute(&new_name_argument(call)?, Some(call.arg(1).to_js_string()?));
        Ok(Value::UNDEFINED)
    }),
    method!("removeAttribute", 1, |call| {
        this(call)?.set_attribute(&name_argument(call)?, None);
        Ok(Value::UNDEFINED)
    }),
    method!("toggleAttribute", 1, toggle),
    method!("hasAttributes", 0, |call| Ok((!this(call)?.attributes.borrow().is_empty()).into())),
    method!("getAttributeNames", 0, |call| Ok(array_of(
        this(call)?.attributes.borrow().iter().map(|(name, _)| &**name)
    ))),
];

pub(super) fn get_text(call: &Call, name: &str) -> Result {
    Ok(this(call)?.attribute(name).unwrap_or_else(|| "".into()).into())
}

pub(super) fn set_text(call: &Call, name: &str) -> Result {
    let value = call.arg(0).to_js_string()?;
    this(call).map(|element| element.set_attribute(name, Some(value))).map(done)
}

pub(super) fn get_flag(call: &Call, name: &str) -> Result {
    Ok(this(call)?.has_attribute(name).into())
}

pub(super) fn set_flag(call: &Call, name: &str) -> Result {
    this(call).map(|element| element.set_flag(name, call.arg(0).is_truthy())).map(done)
}

/// A string property that mirrors an attribute: `reflect!("id")`, `reflect!("className", "class")`.
macro_rules! reflect {
    ($name:literal) => {
        $crate::hosts::browser::dom::attributes::reflect!($name, $name)
    };
    ($name:literal, $attribute:literal) => {{
        use $crate::hosts::browser::dom::attributes::{get_text, set_text};
        $crate::runtime::accessor!($name, |call| get_text(call, $attribute), |call| set_text(
            call, $attribute
        ))
    }};
}

/// A boolean property that says whether an attribute is present.
macro_rules! reflect_flag {
    ($name:literal) => {
        $crate::hosts::browser::dom::attributes::reflect_flag!($name, $name)
    };
    ($name:literal, $attribute:literal) => {{
        use $crate::hosts::browser::dom::attributes::{get_flag, set_flag};
        $crate::runtime::accessor!($name, |call| get_flag(call, $attribute), |call| set_flag(
            call, $attribute
        ))
    }};
}
pub(super) use {reflect, reflect_flag};
