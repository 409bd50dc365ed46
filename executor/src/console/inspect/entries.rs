//! An object's entries as text: what it holds, then its properties.

use super::super::Category;
use super::layout::{Frame, width};
use super::primitive::counted;
use super::{Inspector, Outline, Sorting, Style};
use crate::heap::{Object, Result, Value, lit};
use crate::runtime::{Accessor, Attributes, Key, Order, Property, array_of};

fn more_items(count: usize) -> Option<String> {
    (count > 0).then(|| format!("... {}", counted(count, "more item")))
}

impl Inspector {
    pub(super) fn entries(
        &mut self,
        object: &Object,
        outline: &Outline,
        depth: usize,
    ) -> Result<Vec<String>> {
        let mut entries = self.contents(object, &outline.category, depth)?;
        let is_list = outline.frame.is_list;
        let unsorted = if is_list { entries.len() } else { 0 };
        for key in &outline.shown {
            let property = Property::data(object.get(key)?, Attributes::ALL);
            entries.push(self.property(object, key, property, depth, is_list)?);
        }
        for key in &outline.keys {
            let property = object.own_property(key).unwrap_or_default();
            entries.push(self.property(object, key, property, depth, is_list)?);
        }
        for (key, property) in &outline.inherited {
            let entry = self.property(object, key, property.clone(), depth, false)?;
            entries.push(if self.options.colors {
                format!("\x1b[2m{entry}\x1b[22m")
            } else {
                entry
            });
        }
        self.sort(&mut entries[unsorted..])?;
        Ok(entries)
    }

    fn sort(&self, entries: &mut [String]) -> Result<()> {
        match &self.options.sorting {
            Sorting::Unsorted => {}
            Sorting::ByText => {
                entries.order_by(|left, right| left.encode_utf16().cmp(right.encode_utf16()))
            }
            Sorting::With(compare) => {
                let list = array_of(entries.iter().map(String::as_str));
                list.invoke(lit!("sort"), std::slice::from_ref(compare))?;
                for (index, entry) in entries.iter_mut().enumerate() {
                    *entry = list.get_index(index)?.to_rust_string()?;
                }
            }
        }
        Ok(())
    }

    fn contents(
        &mut self,
        object: &Object,
        category: &Category,
        depth: usize,
    ) -> Result<Vec<String>> {
        Ok(match category {
            Category::Array => self.elements(object, depth)?,
            Category::Map
            | Category::Set
            | Category::MapIterator { .. }
            | Category::SetIterator { .. } => {
                let mut members = Category::entries(object);
                let size = members.len();
                members.truncate(self.options.max_items as usize);
                self.indent += 2;
                let shown =
                    members.iter().map(|(key, value)| self.member(category, key, value, depth));
                let shown =
                    shown.chain(more_items(size - members.len()).map(Ok)).collect::<Result<_>>();
                self.indent -= 2;
                shown?
            }
            Category::WeakMap | Category::WeakSet => {
                vec![self.paint("<items unknown>", Style::Special)?]
            }
            Category::Promise(None) => vec![self.paint("<pending>", Style::Special)?],
            Category::Promise(Some(Ok(value))) => vec![self.nested(value, depth, 2)?],
            Category::Promise(Some(Err(reason))) => {
                let reason = self.nested(&reason.clone().into_value(), depth, 2)?;
                vec![format!("{} {reason}", self.paint("<rejected>", Style::Special)?)]
            }
            _ => Vec::new(),
        })
    }

    fn member(
        &mut self,
        category: &Category,
        key: &Value,
        value: &Value,
        depth: usize,
    ) -> Result<String> {
        match category {
            Category::Map => {
                Ok(format!("{} => {}", self.value(key, depth)?, self.value(value, depth)?))
            }
            Category::MapIterator { has_pairs: true }
            | Category::SetIterator { has_pairs: true } => {
                let pair = vec![self.value(key, depth)?, self.value(value, depth)?];
                let frame = Frame { opening: "[".to_owned(), is_list: true, ..Frame::default() };
                Ok(self.lay_out(pair, &frame, depth, Value::undefined()))
            }
            _ => self.value(value, depth),
        }
    }

    /// The elements, with each run of holes as one entry.
    fn elements(&mut self, array: &Object, depth: usize) -> Result<Vec<String>> {
        let (length, mut index, mut entries, mut keys) = (array.length()?, 0, Vec::new(), None);
        while index < length && (entries.len() as f64) < self.options.max_items {
            if let Some(element) = array.own_property(&index.into()) {
                entries.push(self.property_value(array, &index.into(), element, depth, 2)?);
                index += 1;
                continue;
            }
            let present = keys
                .get_or_insert_with(|| array.own_keys().into_iter().filter_map(|key| key.index()));
            let next = present.map(|at| at as usize).find(|&at| at > index).unwrap_or(length);
            entries.push(self.paint(
                format!("<{}>", counted(next.abs_diff(index), "empty item")),
                Style::Undefined,
            )?);
            index = next;
        }
        entries.extend(more_items(length.saturating_sub(index)));
        Ok(entries)
    }

    fn property(
        &mut self,
        object: &Object,
        key: &Key,
        property: Property,
        depth: usize,
        in_list: bool,
    ) -> Result<String> {
        let (is_dense, is_enumerable) =
            (self.options.is_dense && !in_list, property.is_enumerable());
        let indent = if is_dense { 3 } else { 2 };
        let value = self.property_value(object, key, property, depth, indent)?;
        let moves_down = is_dense && self.options.break_length < width(&value) as f64;
        let gap = if moves_down { &self.indent_lines("\n   ") } else { " " };
        let [before, after] = if is_enumerable { ["", ":"] } else { ["[", "]:"] };
        Ok([before, &self.key(key)?, after, gap, &value].concat())
    }

    fn property_value(
        &mut self,
        object: &Object,
        key: &Key,
        property: Property,
        depth: usize,
        indent: usize,
    ) -> Result<String> {
        if let Some(accessor) = property.accessor() {
            return self.accessor(object, accessor, depth);
        }
        match property.read(key, object) {
            Ok(value) => self.nested(&value, depth, indent),
            // Only a module's export that is not yet declared fails to be read.
            Err(_) => self.paint("<uninitialized>", Style::Special),
        }
    }

    fn accessor(&mut self, object: &Object, accessor: &Accessor, depth: usize) -> Result<String> {
        let (label, is_called) = match (accessor.get.is_function(), accessor.set.is_function()) {
            (true, true) => ("Getter/Setter", self.options.getters.1),
            (true, false) => ("Getter", self.options.getters.0),
            (false, true) => ("Setter", false),
            (false, false) => return self.primitive(Value::undefined()),
        };
        let bare = self.paint(format!("[{label}]"), Style::Special)?;
        let inside = match is_called.then(|| accessor.get.call(object, &[])) {
            None => return Ok(bare),
            Some(Ok(value)) if value.as_object().is_some() => {
                return Ok(format!("{bare} {}", self.nested(&value, depth, 2)?));
            }
            Some(Ok(value)) => self.nested(&value, depth, 2)?,
            Some(Err(thrown)) => {
                format!("<Inspection threw ({})>", self.nested(&thrown.caught()?, depth, 2)?)
            }
        };
        Ok(format!(
            "{} {inside}{}",
            self.paint(format!("[{label}:"), Style::Special)?,
            self.paint("]", Style::Special)?
        ))
    }
}
