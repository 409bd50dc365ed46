//! `classList`: the `class` attribute as a set of words.

use std::collections::HashSet;

use super::{
    Element,
    collections::{ITERABLE, index_of},
    done, nullable, this,
    tree::View,
    tree_methods::refusal,
};
use crate::{
    heap::{ExoticHooks, JsStr, Native, Obj, Result, Value, traced},
    runtime::{Call, Class, accessor, getter, method},
    web::events::interface,
};

struct ClassList(Element);
traced!(ClassList { 0 });

impl Native for ClassList {
    const EXOTIC: Option<&'static ExoticHooks> = Some(&ExoticHooks {
        get: |list, key| {
            let index = index_of(key)?;
            list.downcast::<ClassList>()?.words().into_iter().nth(index).map(Value::from)
        },
        set: |_, key, _| Ok(index_of(key).is_some()),
        delete: |_, _| Ok(false),
        keys: |list| {
            (0..list.downcast::<ClassList>().map_or(0, |list| list.words().len()))
                .map(Value::from)
                .collect()
        },
    });
}

fn without_repeats<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    /// Up to this many are quicker to search than to hash.
    const FEW: usize = 16;
    let (mut kept, mut more) = (Vec::new(), None::<HashSet<_>>);
    for word in words {
        let is_among_first = kept[..kept.len().min(FEW)].contains(&word);
        if !is_among_first && (kept.len() < FEW || more.get_or_insert_default().insert(word)) {
            kept.push(word);
        }
    }
    kept
}

impl ClassList {
    fn words(&self) -> Vec<String> {
        let text = self.0.attribute_text("class");
        without_repeats(text.split_ascii_whitespace()).into_iter().map(String::from).collect()
    }

    fn contains(&self, word: &JsStr) -> bool {
        let word = word.to_str();
        self.0
            .attribute("class")
            .is_some_and(|text| text.to_str().split_ascii_whitespace().any(|own| own == word))
    }

    /// Puts `replacement`, or nothing, in the place of each word among `removed`, and appends `added`.
    fn change(&self, removed: &[JsStr], replacement: Option<&JsStr>, added: &[JsStr]) {
        let old = self.0.attribute("class");
        let (text, replacement) = (old.as_ref().map(JsStr::to_str), replacement.map(JsStr::to_str));
        let added: Vec<_> = added.iter().map(JsStr::to_str).collect();
        let kept = text.iter().flat_map(|text| text.split_ascii_whitespace()).filter_map(|word| {
            if removed.iter().any(|other| other.to_str() == word) {
                replacement.as_deref()
            } else {
                Some(word)
            }
        });
        let words = without_repeats(kept.chain(added.iter().map(|word| &**word)));
        self.0.set_attribute("class", Some(words.join(" ").as_str().into()));
    }

    /// Unlike `add`, it never creates the attribute.
    fn remove(&self, words: &[JsStr]) {
        if self.0.attribute("class").is_some() {
            self.change(words, None, &[]);
        }
    }
}

pub(super) fn of(call: &Call) -> Result {
    let element = this(call)?;
    Ok(element.view(View::ClassList, || {
        Obj::new(TOKEN_LIST.prototype(), ClassList(element.clone())).into()
    }))
}

fn word(call: &Call, value: &Value) -> Result<JsStr> {
    let given = value.to_js_string()?;
    let word = given.to_str();
    if word.is_empty() {
        return Err(refusal(
            call,
            "DOMTokenList",
            "SyntaxError",
            "The token provided must not be empty.",
        ));
    }
    if word.contains(|letter: char| letter.is_ascii_whitespace()) {
        let problem = format!(
            "The token provided ('{word}') contains HTML space characters, which are not valid in tokens."
        );
        return Err(refusal(call, "DOMTokenList", "InvalidCharacterError", &problem));
    }
    Ok(given)
}

fn change_by_arguments(call: &Call, change: fn(&ClassList, &[JsStr])) -> Result {
    let given: Vec<_> = call.args.iter().map(|value| word(call, value)).collect::<Result<_>>()?;
    call.receiver::<ClassList>().map(|list| change(list, &given)).map(done)
}

fn toggle(call: &Call) -> Result {
    let (list, word) = (call.receiver::<ClassList>()?, word(call, call.arg(0))?);
    let had = list.contains(&word);
    let has = if call.arg(1).is_undefined() { !had } else { call.arg(1).is_truthy() };
    match (had, has) {
        (false, true) => list.change(&[], None, &[word]),
        (true, false) => list.change(&[word], None, &[]),
        _ => {}
    }
    Ok(has.into())
}

fn replace(call: &Call) -> Result {
    let (list, old, new) =
        (call.receiver::<ClassList>()?, word(call, call.arg(0))?, word(call, call.arg(1))?);
    let had = list.contains(&old);
    if had {
        list.change(&[old], Some(&new), &[]);
    }
    Ok(had.into())
}

fn text(call: &Call) -> Result {
    Ok(call.receiver::<ClassList>()?.0.attribute_text("class").into())
}

pub(super) static TOKEN_LIST: Class = interface!("DOMTokenList").mixins(&[ITERABLE]).members(&[
    getter!("length", |call| Ok(call.receiver::<ClassList>()?.words().len().into())),
    accessor!("value", text, |call| {
        call.receiver::<ClassList>()?.0.set_attribute("class", Some(call.arg(0).to_js_string()?));
        Ok(Value::UNDEFINED)
    }),
    method!("toString", 0, text),
    method!("item", 1, |call| {
        nullable(
            call.receiver::<ClassList>()?
                .words()
                .into_iter()
                .nth(call.arg(0).to_int32()?.cast_unsigned() as usize),
        )
    }),
    method!("contains", 1, |call| Ok(call
        .receiver::<ClassList>()?
        .contains(&call.arg(0).to_js_string()?)
        .into())),
    method!("add", 0, |call| change_by_arguments(call, |list, given| list.change(
        &[],
        None,
        given
    ))),
    method!("remove", 0, |call| change_by_arguments(call, ClassList::remove)),
    method!("toggle", 1, toggle),
    method!("replace", 2, replace),
]);
