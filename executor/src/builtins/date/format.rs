//! The fixed text forms of a valid date.

use super::calendar::{MONTHS, WEEKDAYS, split, weekday};
use super::zone::{self, rule_at, to_local};

/// The names that V8 gives to common zones, by abbreviation and standard or daylight offset in minutes.
const ZONE_NAMES: [(&str, i32, &str); 26] = [
    ("UTC", 0, "Coordinated Universal Time"),
    ("GMT", 0, "Greenwich Mean Time"),
    ("BST", 60, "British Summer Time"),
    ("WET", 0, "Western European Standard Time"),
    ("WEST", 60, "Western European Summer Time"),
    ("CET", 60, "Central European Standard Time"),
    ("CEST", 120, "Central European Summer Time"),
    ("EET", 120, "Eastern European Standard Time"),
    ("EEST", 180, "Eastern European Summer Time"),
    ("MSK", 180, "Moscow Standard Time"),
    ("IST", 330, "India Standard Time"),
    ("CST", 480, "China Standard Time"),
    ("JST", 540, "Japan Standard Time"),
    ("KST", 540, "Korean Standard Time"),
    ("AEST", 600, "Australian Eastern Standard Time"),
    ("AEDT", 660, "Australian Eastern Daylight Time"),
    ("NZST", 720, "New Zealand Standard Time"),
    ("NZDT", 780, "New Zealand Daylight Time"),
    ("EST", -300, "Eastern Standard Time"),
    ("EDT", -240, "Eastern Daylight Time"),
    ("CST", -360, "Central Standard Time"),
    ("CDT", -300, "Central Daylight Time"),
    ("MST", -420, "Mountain Standard Time"),
    ("MDT", -360, "Mountain Daylight Time"),
    ("PST", -480, "Pacific Standard Time"),
    ("PDT", -420, "Pacific Daylight Time"),
];

fn clock(time: f64) -> String {
    let [_, _, _, hours, minutes, seconds, _] = split(time).map(|part| part as i32);
    format!("{hours:02}:{minutes:02}:{seconds:02}")
}

/// The weekday, month, day and year.
fn date_words(time: f64) -> [String; 4] {
    let [year, month, day, ..] = split(time);
    let year = if year < 0.0 { format!("{year:05}") } else { format!("{year:04}") };
    [
        WEEKDAYS[weekday(time)][..3].to_owned(),
        MONTHS[month as usize][..3].to_owned(),
        format!("{day:02}"),
        year,
    ]
}

pub(super) fn iso(time: f64) -> String {
    let [year, month, day, hours, minutes, seconds, milliseconds] =
        split(time).map(|part| part as i32);
    let mut text = String::with_capacity(32);
    let year_digits = if (0..=9999).contains(&year) { 4 } else { 6 };
    if year_digits > 4 {
        text.push(if year < 0 { '-' } else { '+' });
    }
    // Logs ask for this at every line, and `format!` would take most of the time.
    let mut push = |number: i32, digits: u32, after: char| {
        for place in (0..digits).rev() {
            text.push(char::from(b'0' + (number / 10_i32.pow(place) % 10) as u8));
        }
        text.push(after);
    };
    push(year.abs(), year_digits, '-');
    push(month + 1, 2, '-');
    push(day, 2, 'T');
    push(hours, 2, ':');
    push(minutes, 2, ':');
    push(seconds, 2, '.');
    push(milliseconds, 3, 'Z');
    text
}

pub(super) fn utc(time: f64) -> String {
    let [weekday, month, day, year] = date_words(time);
    format!("{weekday}, {day} {month} {year} {} GMT", clock(time))
}

pub(super) fn local_date(time: f64) -> String {
    date_words(to_local(time, zone::system())).join(" ")
}

/// The standard leaves the zone's name open. One that is not listed goes by its offset, as it does in V8.
pub(super) fn local_time(time: f64) -> String {
    let zone = zone::system();
    let rule = rule_at(time, zone);
    let offset = rule.ut_offset() / 60;
    let (sign, hours, minutes) =
        (if offset < 0 { '-' } else { '+' }, offset.abs() / 60, offset.abs() % 60);
    let known = ZONE_NAMES.iter().find(|(abbreviation, known, _)| {
        *abbreviation == rule.time_zone_designation() && *known == offset
    });
    let name = known.map_or_else(
        || format!("GMT{sign}{hours:02}:{minutes:02}"),
        |(.., name)| (*name).to_owned(),
    );
    format!("{} GMT{sign}{hours:02}{minutes:02} ({name})", clock(to_local(time, zone)))
}

pub(super) fn local(time: f64) -> String {
    format!("{} {}", local_date(time), local_time(time))
}
