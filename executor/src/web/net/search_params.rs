//! `URLSearchParams`: <https://url.spec.whatwg.org/#interface-urlsearchparams>.

use std::cell::{Cell, RefCell};

use url::form_urlencoded;

use super::pairs::{ITERATION, Pairs, read_pairs};
use crate::{
    console::{self, errors::coded},
    heap::{Native, Obj, Result, Value, traced},
    runtime::{Call, Class, ErrorKind, Order, array_of, getter, method},
    web::events::{
        arguments::{is_node, require, type_error},
        interface,
    },
};

const NAME: &str = "URLSearchParams";

#[derive(Default)]
pub(super) struct SearchParams {
    pub(super) list: RefCell<Pairs>,
    /// Whether the URL that owns it, if any, has yet to catch up.
    pub(super) is_changed: Cell<bool>,
}
traced!(SearchParams {});
impl Native for SearchParams {}

pub(super) fn parse_query(query: &str) -> Pairs {
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

impl SearchParams {
    pub(super) fn new(list: Pairs) -> SearchParams {
        SearchParams { list: list.into(), is_changed: Cell::new(false) }
    }

    pub(super) fn serialize(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&*self.list.borrow()).finish()
    }
}

pub(crate) static SEARCH_PARAMS: Class =
    interface!("URLSearchParams", 0, construct).mixins(&[ITERATION]).members(&[
        getter!("size", |call| Ok(call.receiver::<SearchParams>()?.list.borrow().len().into())),
        method!("append", 2, |call| {
            let pair = name_and_value(call)?;
            change(call, |list| list.push(pair))
        }),
        method!("set", 2, set),
        method!("delete", 1, |call| {
            let is_meant = matcher(call)?;
            change(call, |list| list.retain(|pair| !is_meant(pair)))
        }),
        method!("has", 1, |call| {
            let is_meant = matcher(call)?;
            Ok(call.receiver::<SearchParams>()?.list.borrow().iter().any(is_meant).into())
        }),
        method!("get", 1, |call| Ok(values(call)?
            .into_iter()
            .next()
            .map_or(Value::NULL, Value::from))),
        method!("getAll", 1, |call| Ok(array_of(values(call)?))),
        method!("sort", 0, |call| change(call, |list| {
            list.order_by(|left, right| left.0.encode_utf16().cmp(right.0.encode_utf16()));
        })),
        method!("toString", 0, |call| Ok(call.receiver::<SearchParams>()?.serialize().into())),
        console::prints!(print),
    ]);

fn construct(call: &Call) -> Result {
    let prototype = call.new_prototype(&SEARCH_PARAMS)?;
    let not_a_pair = || match is_node() {
        true => {
            let message = "Each query pair must be an iterable [name, value] tuple";
            coded(ErrorKind::TypeError, "ERR_INVALID_TUPLE", message)
        }
        false => type_error(call, NAME, "Sequence initializer must only contain pair elements"),
    };
    let list = match call.arg(0) {
        source if source.is_undefined() => Pairs::new(),
        source if source.as_object().is_some() => read_pairs(source, &not_a_pair)?,
        source => {
            let query = source.to_rust_string()?;
            parse_query(query.strip_prefix('?').unwrap_or(&query))
        }
    };
    Ok(Obj::new(prototype, SearchParams::new(list)).into())
}

fn change(call: &Call, change: impl FnOnce(&mut Pairs)) -> Result {
    let params = call.receiver::<SearchParams>()?;
    change(&mut params.list.borrow_mut());
    params.is_changed.set(true);
    Ok(Value::UNDEFINED)
}

fn name(call: &Call) -> Result<String> {
    require(call, NAME, &["name"])?;
    call.arg(0).to_rust_string()
}

fn name_and_value(call: &Call) -> Result<(String, String)> {
    require(call, NAME, &["name", "value"])?;
    Ok((name(call)?, call.arg(1).to_rust_string()?))
}

/// Tests a pair against the call's name, and its value if it has one.
fn matcher(call: &Call) -> Result<impl Fn(&(String, String)) -> bool + use<>> {
    let name = name(call)?;
    let value = (!call.arg(1).is_undefined()).then(|| call.arg(1).to_rust_string()).transpose()?;
    Ok(move |pair: &(String, String)| {
        pair.0 == name && value.as_ref().is_none_or(|value| pair.1 == *value)
    })
}

fn values(call: &Call) -> Result<Vec<String>> {
    let name = name(call)?;
    let list = call.receiver::<SearchParams>()?.list.borrow();
    Ok(list.iter().filter(|pair| pair.0 == name).map(|pair| pair.1.clone()).collect())
}

fn set(call: &Call) -> Result {
    let (name, value) = name_and_value(call)?;
    change(call, |list| {
        let first = list.iter().position(|pair| pair.0 == name).unwrap_or(list.len());
        list.retain(|pair| pair.0 != name);
        list.insert(first, (name, value));
    })
}

fn print(call: &Call) -> Result {
    let list = call.receiver::<SearchParams>()?.list.borrow().clone();
    let show = |(name, value): (String, String)| {
        Ok(format!("{} => {}", console::inspect(&name.into())?, console::inspect(&value.into())?))
    };
    let pairs = list.into_iter().map(show).collect::<Result<Vec<_>>>()?;
    Ok(match pairs.join(", ") {
        line if line.is_empty() => format!("{NAME} {{}}"),
        line if line.len() <= 80 => format!("{NAME} {{ {line} }}"),
        _ => format!("{NAME} {{\n  {} }}", pairs.join(",\n  ")),
    }
    .into())
}
