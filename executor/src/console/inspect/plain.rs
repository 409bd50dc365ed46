//! A shortcut for what programs mostly log: plain objects and short arrays that fit on a line.
//!
//! It runs no JavaScript, and gives up at anything that the general code might print in another way.

use super::layout::{FEW_ENTRIES, MARGIN, SEPARATOR};
use super::primitive::is_identifier;
use super::{Inspector, Options, Sorting, push_number};
use crate::heap::{Object, Units, Value, lit};
use crate::runtime::{Attributes, Intrinsic, Type, is_pristine, symbol};

/// How many levels it opens. With the standard options, that many may share a line.
const MAX_LEVELS: usize = 3;

struct Line<'a> {
    text: String,
    options: &'a Options,
    /// The most that the text may take.
    room: usize,
    /// The depth from which no more is opened.
    too_deep: usize,
    latest_depth: usize,
}

/// Whether the instances of a built-in class still print with no name.
fn is_nameless(prototype: Intrinsic, name: &str) -> bool {
    let prototype = prototype.get();
    let class = prototype.get_by_shapes(lit!("constructor"));
    let own_name = class.and_then(|class| class.as_object()?.get_by_shapes(lit!("name")));
    own_name.is_some_and(|own| own.as_string().is_some_and(|own| own.units() == Units::Ascii(name)))
        && prototype.get_by_shapes(&symbol::TO_STRING_TAG).is_some_and(|tag| tag.is_undefined())
}

impl Inspector {
    /// The text of `object`, if it is such data.
    pub(super) fn plain_line(&mut self, object: &Object, depth: usize) -> Option<String> {
        let options = &self.options;
        let is_standard = !(options.is_styled() || options.show_hidden || options.is_dense)
            && options.compact >= MAX_LEVELS as f64
            && matches!(options.sorting, Sorting::Unsorted);
        if !is_standard || !is_pristine() {
            return None;
        }
        // The general rule counts each separator, and so one more than there are, but not the padding and the last bracket.
        let room = (options.break_length as usize).checked_sub(self.indent + MARGIN - 1)?;
        let too_deep = (depth + MAX_LEVELS).min((options.depth.floor() + 1.0) as usize);
        let (text, latest_depth) = (String::with_capacity(room.min(128)), self.latest_depth);
        let mut line = Line { text, options, room, too_deep, latest_depth };
        line.object(object, depth)?;
        self.latest_depth = line.latest_depth;
        Some(line.text)
    }
}

impl Line<'_> {
    fn value(&mut self, value: &Value, depth: usize) -> Option<()> {
        match value.classify() {
            Type::Undefined => self.text.push_str("undefined"),
            Type::Null => self.text.push_str("null"),
            Type::Boolean(truth) => self.text.push_str(if truth { "true" } else { "false" }),
            Type::Number(number) => push_number(&mut self.text, number, self.options),
            Type::String(text) => {
                let fits = text.len() <= self.room.min(self.options.max_string_length as usize);
                let Units::Ascii(text) = fits.then(|| text.units())? else { return None };
                if !text
                    .bytes()
                    .all(|byte| matches!(byte, b' '..=b'~') && byte != b'\'' && byte != b'\\')
                {
                    return None;
                }
                self.text.push('\'');
                self.text.push_str(text);
                self.text.push('\'');
            }
            Type::Symbol => return None,
            Type::Object(object) => self.object(object, depth)?,
        }
        (self.text.len() <= self.room).then_some(())
    }

    fn object(&mut self, object: &Object, depth: usize) -> Option<()> {
        if object.iterates_as_array() {
            let items = object.as_array()?.gapless()?;
            if items.len() > FEW_ENTRIES.min(self.options.max_items as usize)
                || !is_nameless(Intrinsic::ArrayPrototype, "Array")
            {
                return None;
            }
            return self.entries(['[', ']'], items.len(), depth, |line, at| {
                line.value(&items[at], depth + 1)
            });
        }
        let fields = object.downcast::<()>().and(object.fields())?;
        if !Intrinsic::ObjectPrototype.is_prototype_of(object)
            || !is_nameless(Intrinsic::ObjectPrototype, "Object")
        {
            return None;
        }
        self.entries(['{', '}'], fields.len(), depth, |line, slot| {
            let field = &fields[slot];
            let Units::Ascii(key) = field.key.units() else { return None };
            let is_ordinary = field.attributes.has(Attributes::ENUMERABLE)
                && !field.attributes.has(Attributes::ACCESSOR | Attributes::BINDING);
            if !(is_ordinary && field.key.is_string() && is_identifier(key)) || key == "constructor"
            {
                return None;
            }
            line.text.push_str(key);
            line.text.push_str(": ");
            line.value(&object.slot(slot), depth + 1)
        })
    }

    #[inline]
    fn entries(
        &mut self,
        [opening, closing]: [char; 2],
        count: usize,
        depth: usize,
        entry: impl Fn(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        self.text.push(opening);
        if count > 0 {
            self.latest_depth = Some(depth + 1).filter(|_| depth < self.too_deep)?;
            for index in 0..count {
                self.text.push_str(if index == 0 { " " } else { SEPARATOR });
                entry(self, index)?;
            }
            self.text.push(' ');
        }
        self.text.push(closing);
        (self.text.len() <= self.room).then_some(())
    }
}
