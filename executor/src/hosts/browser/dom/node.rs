//! `Node`, and its subclasses other than elements and the document.

use super::{
    Element, Kind, Node,
    collections::child_list,
    document, done, interaction, nullable, text_or_empty, this,
    tree_methods::{self, CHILD_MEMBERS, PARENT_MEMBERS},
};
use crate::{
    console::prints,
    heap::{JsStr, Result, StringBuilder, Value},
    hosts::browser::window::unsupported_names,
    runtime::{Call, Class, Member, accessor, constant, getter, method, throw},
    web::events::{EVENT_TARGET, interface, target_hooks},
};

impl Element {
    pub(super) fn text_content(&self) -> Result<JsStr> {
        if self.has_data() {
            return Ok(self.data());
        }
        let mut text = StringBuilder::default();
        self.subtree()
            .filter(|node| node.kind == Kind::Text)
            .for_each(|node| text.push(&node.data()));
        text.finish()
    }

    pub(super) fn set_text_content(&self, text: JsStr) {
        match self.kind {
            Kind::Text | Kind::Comment => self.set_data(text),
            Kind::Element | Kind::Fragment => {
                self.replace_children((!text.is_empty()).then(|| Node::text(text)).as_ref())
            }
            Kind::Document => {}
        }
    }

    /// As Chromium's console names a node: `div#id.class`.
    fn summary(&self) -> String {
        let name = if self.is_element() { self.tag.to_string() } else { self.name() };
        let (id, classes) = (self.attribute_text("id"), self.attribute_text("class"));
        let id = id.split_ascii_whitespace().flat_map(|id| ["#", id]);
        let classes = classes.split_ascii_whitespace().flat_map(|class| [".", class]);
        [name.as_str()].into_iter().chain(id).chain(classes).collect()
    }

    pub(super) fn name(&self) -> String {
        match self.kind {
            Kind::Element => self.tag.to_ascii_uppercase(),
            Kind::Text => "#text".into(),
            Kind::Comment => "#comment".into(),
            Kind::Document => "#document".into(),
            Kind::Fragment => "#document-fragment".into(),
        }
    }
}

fn set_text(call: &Call) -> Result {
    let text = if call.arg(0).is_undefined() { "".into() } else { text_or_empty(call.arg(0))? };
    this(call).map(|node| node.set_text_content(text)).map(done)
}

fn data(call: &Call) -> Result {
    nullable(Some(this(call)?).filter(|node| node.has_data()).map(|node| node.data()))
}

fn set_data(call: &Call) -> Result {
    let (node, text) = (this(call)?, text_or_empty(call.arg(0))?);
    if node.has_data() {
        node.set_data(text);
    }
    Ok(Value::UNDEFINED)
}

static TYPES: &[Member] = &[
    constant!("ELEMENT_NODE", 1),
    constant!("ATTRIBUTE_NODE", 2),
    constant!("TEXT_NODE", 3),
    constant!("COMMENT_NODE", 8),
    constant!("DOCUMENT_NODE", 9),
    constant!("DOCUMENT_TYPE_NODE", 10),
    constant!("DOCUMENT_FRAGMENT_NODE", 11),
];

pub(super) static NODE: Class = interface!("Node")
    .extends(&EVENT_TARGET)
    .statics(TYPES)
    .mixins(&[
        TYPES,
        unsupported_names!(""; "baseURI" "compareDocumentPosition" "isEqualNode" "normalize"),
    ])
    .members(&[
        prints!(|call| Ok(this(call)?.summary().into())),
        target_hooks! { dispatch: interaction::dispatch },
        getter!("nodeType", |call| Ok((this(call)?.kind as u32).into())),
        getter!("nodeName", |call| Ok(this(call)?.name().into())),
        getter!("isConnected", |call| Ok(this(call)?.is_connected.get().into())),
        getter!("ownerDocument", |call| nullable(
            (this(call)?.kind != Kind::Document).then(document)
        )),
        getter!("parentNode", |call| nullable(this(call)?.parent())),
        getter!("parentElement", |call| nullable(
            this(call)?.parent().filter(|parent| parent.is_element())
        )),
        getter!("childNodes", |call| Ok(child_list(this(call)?, false))),
        getter!("firstChild", |call| nullable(this(call)?.first_child())),
        getter!("lastChild", |call| nullable(this(call)?.last_child())),
        getter!("previousSibling", |call| nullable(this(call)?.previous())),
        getter!("nextSibling", |call| nullable(this(call)?.next())),
        accessor!("nodeValue", data, set_data),
        accessor!(
            "textContent",
            |call| nullable(
                Some(this(call)?)
                    .filter(|node| node.kind != Kind::Document)
                    .map(Element::text_content)
                    .transpose()?
            ),
            set_text
        ),
        method!("appendChild", 1, tree_methods::append_child),
        method!("insertBefore", 2, tree_methods::insert_before),
        method!("removeChild", 1, tree_methods::remove_child),
        method!("replaceChild", 2, tree_methods::replace_child),
        method!("cloneNode", 0, |call| match this(call)? {
            node if node.kind == Kind::Document =>
                throw!(Error, "jsloop does not support a second document"),
            node => Ok(node.copy(call.arg(0).is_truthy()).into()),
        }),
        method!("contains", 1, |call| {
            let node = this(call)?;
            Ok(call.arg(0).downcast().is_some_and(|other| node.contains(other)).into())
        }),
        method!("getRootNode", 0, |call| Ok(this(call)?.root().into())),
        method!("hasChildNodes", 0, |call| Ok((this(call)?.child_count.get() > 0).into())),
        method!("isSameNode", 1, |call| Ok(call.this.strict_equals(call.arg(0)).into())),
    ]);

pub(super) static CHARACTER_DATA: Class = interface!("CharacterData")
    .extends(&NODE)
    .mixins(&[
        CHILD_MEMBERS,
        unsupported_names!("assign to `data`"; "deleteData" "insertData" "replaceData" "substringData" "splitText" "wholeText"),
    ])
    .members(&[
        accessor!("data", data, set_data),
        getter!("length", |call| Ok(this(call)?.data().len().into())),
        method!("appendData", 1, |call| {
            let (node, more) = (this(call)?, call.arg(0).to_js_string()?);
            node.data().join(&more).map(|data| node.set_data(data)).map(done)
        }),
    ]);

fn construct(call: &Call, class: &'static Class, kind: Kind) -> Result {
    let data = if call.arg(0).is_undefined() { "".into() } else { call.arg(0).to_js_string()? };
    let node = Node::create(kind, "", data);
    node.object().store_prototype(Some(call.new_prototype(class)?));
    Ok(node.into())
}

pub(super) static TEXT: Class =
    interface!("Text", 0, |call| construct(call, &TEXT, Kind::Text)).extends(&CHARACTER_DATA);

pub(super) static COMMENT: Class =
    interface!("Comment", 0, |call| construct(call, &COMMENT, Kind::Comment))
        .extends(&CHARACTER_DATA);

pub(super) static FRAGMENT: Class =
    interface!("DocumentFragment", 0, |call| construct(call, &FRAGMENT, Kind::Fragment))
        .extends(&NODE)
        .mixins(&[PARENT_MEMBERS])
        .members(&[method!("getElementById", 1, document::get_element_by_id)]);
