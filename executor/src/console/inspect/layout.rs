//! Putting an object's entries on one line, in columns, or each on its own.

use unicode_width::UnicodeWidthChar;

use super::{Inspector, strip_escapes};
use crate::heap::Value;

/// A list with more entries than this may be set in columns.
pub(super) const FEW_ENTRIES: usize = 6;
const MAX_COLUMNS: f64 = 15.0;
/// A character is about this much taller than it is wide, and a block of columns aims to be square.
const CHARACTER_ASPECT: f64 = 2.5;
pub(super) const SEPARATOR: &str = ", ";
/// What Node leaves free on a line of several entries.
pub(super) const MARGIN: usize = 10;

/// What surrounds an object's entries.
#[derive(Default)]
pub(super) struct Frame {
    /// Such as `[Function: f]`, or an error's stack.
    pub heading: String,
    /// Such as `Map(2) {`.
    pub opening: String,
    pub is_list: bool,
}

/// How many cells of a terminal `text` takes.
pub(in crate::console) fn width(text: &str) -> usize {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.len();
    }
    strip_escapes(text).chars().filter_map(char::width).sum()
}

impl Inspector {
    /// `list` is the object itself, whose elements are aligned right if all are numbers.
    pub(super) fn lay_out(
        &self,
        entries: Vec<String>,
        frame: &Frame,
        depth: usize,
        list: &Value,
    ) -> String {
        if self.options.is_dense {
            return self.lay_out_densely(&entries, frame);
        }
        let Frame { heading, opening, .. } = frame;
        let (gap, closing) = (if heading.is_empty() { "" } else { " " }, frame.closing());
        let rows = frame.is_list.then(|| self.rows(&entries, list)).flatten();
        let is_innermost = (self.latest_depth as f64 - depth as f64) < self.options.compact;
        let start = entries.len() + self.indent + length(opening) + length(heading) + MARGIN;
        if rows.is_none()
            && self.options.compact >= 1.0
            && is_innermost
            && self.fits(&entries, start, heading)
            && !entries.iter().any(|entry| entry.contains('\n'))
        {
            return [heading, gap, opening, " ", &entries.join(SEPARATOR), " ", closing].concat();
        }
        let newline = self.indent_lines("\n");
        let body = rows.unwrap_or(entries).join(&format!(",{newline}  "));
        [heading, gap, opening, &newline, "  ", &body, &newline, closing].concat()
    }

    fn lay_out_densely(&self, entries: &[String], frame: &Frame) -> String {
        let Frame { heading, opening, .. } = frame;
        let (gap, closing) = (if heading.is_empty() { "" } else { " " }, frame.closing());
        let newline = self.indent_lines("\n  ");
        let (first, separator) = match () {
            () if self.fits(entries, 0, heading) => (" ", SEPARATOR.to_owned()),
            () if heading.is_empty() && opening.len() == 1 => (" ", format!(",{newline}")),
            () => (newline.as_str(), format!(",{newline}")),
        };
        [opening, gap, heading, first, &entries.join(&separator), " ", closing].concat()
    }

    fn fits(&self, entries: &[String], start: usize, heading: &str) -> bool {
        let visible = |entry: &String| {
            if self.options.colors { length(&strip_escapes(entry)) } else { length(entry) }
        };
        let total = || entries.len() + start + entries.iter().map(visible).sum::<usize>();
        !heading.contains('\n')
            && match self.options.break_length {
                f64::INFINITY => !entries.iter().any(|entry| entry.contains('\n')),
                limit => total() as f64 <= limit,
            }
    }

    /// The entries set in columns, if they are many, short and alike enough.
    fn rows(&self, entries: &[String], list: &Value) -> Option<Vec<String>> {
        if entries.len() <= FEW_ENTRIES || self.options.compact < 1.0 {
            return None;
        }
        // "... more items" gets a line of its own.
        let is_cut = self.options.max_items < entries.len() as f64;
        let (cells, last) = entries.split_at(entries.len() - usize::from(is_cut));
        let widths: Vec<usize> = cells.iter().map(|cell| width(cell)).collect();
        let columns = self.column_count(&widths, entries.len())?;
        let widest_in =
            |column| widths.iter().skip(column).step_by(columns).copied().max().unwrap_or_default();
        let column_widths: Vec<usize> = (0..columns).map(widest_in).collect();
        let is_number = |index: usize| {
            let element = list.as_object().and_then(|list| list.own_property(&index.into()));
            element.is_some_and(|element| element.value().as_number().is_some())
        };
        let aligns_right = (0..entries.len()).all(is_number);
        let row = |(cells, widths): (&[String], &[usize])| {
            let mut row = String::new();
            for (column, cell) in cells.iter().enumerate() {
                let padding = " ".repeat(column_widths[column] - widths[column]);
                row.extend(match (aligns_right, column + 1 == cells.len()) {
                    (true, true) => [&padding, cell, ""],
                    (true, false) => [&padding, cell, SEPARATOR],
                    (false, true) => [cell, "", ""],
                    (false, false) => [cell, SEPARATOR, &padding],
                });
            }
            row
        };
        Some(
            cells
                .chunks(columns)
                .zip(widths.chunks(columns))
                .map(row)
                .chain(last.to_vec())
                .collect(),
        )
    }

    fn column_count(&self, widths: &[usize], entries: usize) -> Option<usize> {
        let total = widths.iter().map(|width| width + SEPARATOR.len()).sum::<usize>() as f64;
        let widest = (widths.iter().max()? + SEPARATOR.len()) as f64;
        let room = self.options.break_length - self.indent as f64;
        // One long entry among short ones would leave wide gaps.
        let is_even = total / widest > 5.0 || widest <= 8.0;
        let typical = (widest - 3.0 - (widest - total / entries as f64).sqrt()).max(1.0);
        let square = ((CHARACTER_ASPECT * typical * widths.len() as f64).sqrt() / typical).round();
        let columns =
            square.min((room / widest).floor()).min(self.options.compact * 4.0).min(MAX_COLUMNS);
        (widest * 3.0 < room && is_even && columns >= 2.0).then_some(columns as usize)
    }
}

impl Frame {
    pub fn closing(&self) -> &'static str {
        if self.is_list { "]" } else { "}" }
    }
}

/// The `length` that a program would see.
fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}
