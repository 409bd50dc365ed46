//! `console.table`.

use super::errors::invalid_arg_type;
use super::inspect::width;
use super::methods::relay;
use super::sink::Sink;
use super::{Category, Options, inspect_with};
use crate::event_loop::Stream;
use crate::heap::{Object, Result, Value, lit};
use crate::runtime::{Call, Key, Order, Table, realm_local};

/// A heading, then a cell for each row.
type Column = Vec<String>;

pub(super) fn table(call: &Call) -> Result {
    let (data, chosen) = (call.arg(0), call.arg(1));
    if !chosen.is_undefined() && chosen.as_array().is_none() {
        return Err(invalid_arg_type("properties", "an instance of Array", chosen));
    }
    let Some(object) = data.as_object().filter(|_| !data.is_function()) else {
        return relay(lit!("log"), std::slice::from_ref(data));
    };
    let columns = match Category::of(object) {
        Category::Map | Category::MapIterator { has_pairs: true } => {
            collection_columns(object, true)?
        }
        Category::Set | Category::MapIterator { .. } | Category::SetIterator { .. } => {
            collection_columns(object, false)?
        }
        _ => property_columns(object, chosen)?,
    };
    relay(lit!("log"), &[draw(&columns).into()])
}

fn cell(value: &Value) -> Result<String> {
    let is_large =
        |object: &Object| value.as_array().is_none() && object.enumerable_keys().len() > 2;
    let depth = if value.as_object().is_some_and(is_large) { -1.0 } else { 0.0 };
    let options = realm_local::<Sink>().options(Stream::Stdout)?;
    inspect_with(value, Options { depth, max_items: 3.0, break_length: f64::INFINITY, ..options })
}

fn column(heading: &str, values: impl Iterator<Item = Value>) -> Result<Column> {
    std::iter::once(Ok(heading.to_owned())).chain(values.map(|value| cell(&value))).collect()
}

fn collection_columns(collection: &Object, has_keys: bool) -> Result<Vec<Column>> {
    let entries = Category::entries(collection);
    let mut columns = vec![column("(iteration index)", (0..entries.len()).map(Value::from))?];
    if has_keys {
        columns.push(column("Key", entries.iter().map(|(key, _)| key.clone()))?);
    }
    columns.push(column("Values", entries.into_iter().map(|(_, value)| value))?);
    Ok(columns)
}

fn property_columns(data: &Object, chosen: &Value) -> Result<Vec<Column>> {
    let chosen: Option<Vec<Key>> = chosen
        .as_array()
        .map(|_| chosen.to_list()?.iter().map(Value::to_key).collect())
        .transpose()?;
    let names = data.enumerable_keys();
    let blank = |heading: String| [vec![heading], vec![String::new(); names.len()]].concat();
    let (mut places, mut named, mut primitives) =
        (Table::default(), Vec::<(Key, Column)>::new(), None);
    for (row, name) in (1..).zip(&names) {
        let item = data.get(name)?;
        let Some(keys) = chosen.clone().or_else(|| item.as_object().map(Object::enumerable_keys))
        else {
            primitives.get_or_insert_with(|| blank("Values".to_owned()))[row] = cell(&item)?;
            continue;
        };
        for key in keys {
            let place = places.get(key.value()).copied().unwrap_or_else(|| {
                places.insert(key.value().clone(), named.len());
                named.push((key.clone(), blank(key.to_string())));
                named.len() - 1
            });
            if item.as_object().is_some_and(|item| item.has_own(&key)) {
                named[place].1[row] = cell(&item.get(&key)?)?;
            }
        }
    }
    named.order_by_key(|(key, _)| key.index().unwrap_or(u32::MAX));
    let index =
        std::iter::once("(index)".to_owned()).chain(names.iter().map(Key::to_string)).collect();
    Ok([index]
        .into_iter()
        .chain(named.into_iter().map(|(_, cells)| cells))
        .chain(primitives)
        .collect())
}

fn draw(columns: &[Column]) -> String {
    let widest = |column: &Column| column.iter().map(|cell| width(cell)).max().unwrap_or_default();
    let widths: Vec<usize> = columns.iter().map(widest).collect();
    let rule = |left, middle, right| {
        let spans: Vec<String> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
        format!("{left}{}{right}", spans.join(middle))
    };
    let row = |row: usize| {
        let padded = |(column, widest): (&Column, &usize)| {
            format!("{}{}", column[row], " ".repeat(widest - width(&column[row])))
        };
        format!("│ {} │", columns.iter().zip(&widths).map(padded).collect::<Vec<_>>().join(" │ "))
    };
    let mut lines = vec![rule("┌", "┬", "┐"), row(0), rule("├", "┼", "┤")];
    lines.extend((1..columns[0].len()).map(row));
    lines.push(rule("└", "┴", "┘"));
    lines.join("\n")
}
