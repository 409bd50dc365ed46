//! `Date.parse`: the standard's ISO form, and the looser forms that V8 accepts where that one stops fitting.

use super::calendar::{MONTHS, clip, join};
use super::zone::{self, from_local};

const ZONES: [(&str, i32); 12] = [
    ("ut", 0),
    ("utc", 0),
    ("z", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

pub(super) fn parse(text: &str) -> f64 {
    let text = text.to_ascii_lowercase();
    let mut parser = Parser { rest: &text, ..Parser::default() };
    parser.iso().and_then(|()| parser.loose()).and_then(|()| parser.finish()).map_or(f64::NAN, clip)
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    /// The year, month and day, in the order written.
    date: Vec<i32>,
    is_iso: bool,
    named_month: Option<i32>,
    /// The hours, minutes, seconds and milliseconds, so far.
    time: Vec<i32>,
    /// 0 after "am" and 12 after "pm".
    half_day: Option<i32>,
    /// The sign, hours and minutes of the offset.
    zone: Option<(i32, i32, Option<i32>)>,
}

fn number(digits: &str) -> i32 {
    digits
        .trim_start_matches('0')
        .bytes()
        .take(9)
        .fold(0, |sum, digit| 10 * sum + i32::from(digit - b'0'))
}

fn is_letter(character: char) -> bool {
    character >= 'A' && !character.is_whitespace()
}

impl<'a> Parser<'a> {
    fn eat(&mut self, character: char) -> bool {
        self.rest.strip_prefix(character).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self
            .rest
            .split_at(self.rest.find(|character| !belongs(character)).unwrap_or(self.rest.len()));
        taken
    }

    fn digits(&mut self) -> &'a str {
        self.take(|character| character.is_ascii_digit())
    }

    fn sign(&mut self) -> Option<i32> {
        if self.eat('+') { Some(1) } else { self.eat('-').then_some(-1) }
    }

    /// A number of exactly `count` digits within `range`. Otherwise nothing is read.
    fn fixed(&mut self, count: usize, range: std::ops::RangeInclusive<i32>) -> Option<i32> {
        let (before, digits) = (self.rest, self.digits());
        let found =
            Some(number(digits)).filter(|found| digits.len() == count && range.contains(found));
        if found.is_none() {
            self.rest = before;
        }
        found
    }

    fn milliseconds(&mut self) -> Option<i32> {
        let digits = self.digits();
        (!digits.is_empty()).then(|| number(&format!("{digits:0<3.3}")))
    }

    /// Reads as much as is in the ISO form. After a `T`, all must be.
    fn iso(&mut self) -> Option<()> {
        let year = match self.sign() {
            Some(sign) => self.fixed(6, i32::from(sign < 0)..=999_999).map(|year| sign * year),
            None => self.fixed(4, 0..=9999),
        };
        let Some(year) = year else { return Some(()) };
        self.date.push(year);
        for last in [12, 31] {
            if self.eat('-') {
                let Some(part) = self.fixed(2, 1..=last) else { return Some(()) };
                self.date.push(part);
            }
        }
        if self.rest.is_empty() {
            (self.is_iso, self.zone) = (true, Some((1, 0, None)));
        } else if self.rest.strip_prefix('t').is_some_and(|rest| !rest.starts_with(is_letter)) {
            self.is_iso = self.eat('t');
            self.iso_time()?;
        }
        Some(())
    }

    fn iso_time(&mut self) -> Option<()> {
        self.time = vec![self.fixed(2, 0..=24)?];
        while self.time.len() < 3 && self.eat(':') {
            let part = self.fixed(2, 0..=59)?;
            self.time.push(part);
        }
        if self.time.len() == 3 && self.eat('.') {
            let milliseconds = self.milliseconds()?;
            self.time.push(milliseconds);
        }
        if let Some(sign) = self.sign() {
            let (hours, minutes) = match self.fixed(4, 0..=2359) {
                Some(both) => (both / 100, both % 100),
                None => (self.fixed(2, 0..=23).filter(|_| self.eat(':'))?, self.fixed(2, 0..=59)?),
            };
            self.zone = Some((sign, hours, Some((minutes < 60).then_some(minutes)?)));
        } else if self.eat('z') {
            self.zone = Some((1, 0, None));
        }
        (self.time.len() > 1 && self.rest.is_empty()).then_some(())
    }

    fn loose(&mut self) -> Option<()> {
        let mut has_number = !self.date.is_empty();
        while let Some(next) = self.rest.chars().next() {
            let takes_offset = !self.time.is_empty() || matches!(self.zone, Some((_, 0, Some(0))));
            match next {
                '0'..='9' => self.loose_number().map(|()| has_number = true)?,
                '+' | '-' if takes_offset => self.loose_offset().map(|()| has_number = true)?,
                '+' | '-' | ')' if has_number => return None,
                '(' => self.skip_comment(),
                _ if is_letter(next) => self.word(has_number)?,
                _ => _ = self.eat(next),
            }
        }
        Some(())
    }

    fn skip_comment(&mut self) {
        let mut depth = 0;
        let end = self.rest.find(|character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth == 0
        });
        self.rest = end.map_or("", |end| &self.rest[end + 1..]);
    }

    fn loose_number(&mut self) -> Option<()> {
        let value = number(self.digits());
        let continues_time = matches!((self.time.len(), value), (1 | 2, ..60) | (3, ..1000));
        if self.eat(':') {
            self.time.push(value);
            if self.eat(':') {
                (self.time.len() == 1).then(|| self.time.push(0))?;
            }
            self.eat('.');
        } else if self.eat('.') && continues_time {
            let milliseconds = self.milliseconds()?;
            self.time.extend([value, milliseconds]);
            self.time.resize(4, 0);
        } else if let (Some((_, _, minutes @ None)), ..60) = (&mut self.zone, value) {
            *minutes = Some(value);
        } else if continues_time {
            self.time.push(value);
            self.time.resize(4, 0);
            self.rest
                .chars()
                .next()
                .is_none_or(|next| next.is_whitespace() || "z+-".contains(next))
                .then_some(())?;
        } else {
            self.date.push(value);
            self.eat('-');
        }
        (self.time.len() <= 4 && self.date.len() <= 3).then_some(())
    }

    fn loose_offset(&mut self) -> Option<()> {
        let (sign, digits) = (self.sign()?, self.digits());
        let value = number(digits);
        self.zone = Some(match digits.len() {
            _ if self.rest.starts_with(':') => (sign, value, None),
            1 | 2 => (sign, value, Some(0)),
            3 | 4 => (sign, value / 100, Some(value % 100)),
            _ => return None,
        });
        Some(())
    }

    /// Words that mean nothing are allowed only before the first number, and not right before it.
    fn word(&mut self, has_number: bool) -> Option<()> {
        let word = self.take(is_letter);
        let is_month = |month: &&str| {
            word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(&month[..3]))
        };
        if matches!(word, "am" | "pm") && !self.time.is_empty() {
            self.half_day = Some(if word == "am" { 0 } else { 12 });
        } else if let Some(month) = MONTHS.iter().position(is_month) {
            self.named_month = Some(month as i32 + 1);
            self.eat('-');
        } else if let Some((_, hours)) = ZONES.iter().find(|(name, _)| has_number && *name == word)
        {
            self.zone = Some((hours.signum(), hours.abs(), Some(0)));
        } else if has_number || self.rest.starts_with(|next: char| next.is_ascii_digit()) {
            return None;
        }
        Some(())
    }

    fn finish(&self) -> Option<f64> {
        let [first, second, third] =
            [*self.date.first()?, *self.date.get(1).unwrap_or(&1), *self.date.get(2).unwrap_or(&1)];
        let (year, month, day) = match (self.named_month, self.is_iso || !(1..=31).contains(&first))
        {
            (None, true) => (first, second, third),
            (None, false) => (third, first, second),
            (Some(month), true) => (first, month, second),
            (Some(month), false) => (second, month, first),
        };
        let year = match year {
            0..50 if !self.is_iso => year + 2000,
            50..100 if !self.is_iso => year + 1900,
            _ => year,
        };
        let [hours, minutes, seconds, milliseconds] =
            std::array::from_fn(|index| *self.time.get(index).unwrap_or(&0));
        let hours =
            self.half_day.map_or(Some(hours), |half| (hours <= 12).then_some(hours % 12 + half))?;
        let is_time = matches!(
            [hours, minutes, seconds, milliseconds],
            [..24, ..60, ..60, ..1000] | [24, 0, 0, 0]
        );
        (is_time && matches!((month, day), (1..=12, 1..=31))).then_some(())?;

        let time =
            join([year, month - 1, day, hours, minutes, seconds, milliseconds].map(f64::from));
        Some(match self.zone {
            Some((sign, hours, minutes)) => {
                time - 60_000.0
                    * f64::from(sign)
                    * (60.0 * f64::from(hours) + f64::from(minutes.unwrap_or(0)))
            }
            None => from_local(time, zone::system()),
        })
    }
}
