//! `toLocaleString`, `toLocaleDateString` and `toLocaleTimeString` of dates.

use super::Options;
use crate::builtins::date::calendar::{MONTHS, WEEKDAYS, split, weekday};
use crate::builtins::date::try_text;
use crate::builtins::date::zone::{self, to_local};
use crate::heap::Result;
use crate::runtime::{Call, throw};

/// What is shown when the options ask for nothing of its kind.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Defaults {
    Date,
    Time,
    Both,
}

/// How one part is written, if it is: "numeric", "2-digit", "short" or "long".
type Style = Option<&'static str>;

const NUMERIC: Style = Some("numeric");
const NUMBERS: &[&str] = &["numeric", "2-digit"];

/// The styles of the weekday, month, day and year, and those of the hour, minute and second.
fn styles(
    options: &Options,
    defaults: Defaults,
    has_fraction: bool,
) -> Result<([Style; 4], [Style; 3])> {
    let (long, short) = (Some("long"), Some("short"));
    let mut date = [
        options.choice("weekday", &["short", "long"])?,
        options.choice("month", &["numeric", "2-digit", "short", "long"])?,
        options.choice("day", NUMBERS)?,
        options.choice("year", NUMBERS)?,
    ];
    let mut time = [
        options.choice("hour", NUMBERS)?,
        options.choice("minute", NUMBERS)?,
        options.choice("second", NUMBERS)?,
    ];
    let (has_date, has_time) = (date != [None; 4], time != [None; 3] || has_fraction);
    let date_style = options.choice("dateStyle", &["full", "long", "medium", "short"])?;
    let time_style = options.choice("timeStyle", &["medium", "short"])?;

    if date_style.or(time_style).is_some() {
        let conflicts = [
            ("option", has_date || has_time),
            ("dateStyle", date_style.is_some() && defaults == Defaults::Time),
            ("timeStyle", time_style.is_some() && defaults == Defaults::Date),
        ];
        if let Some((name, _)) = conflicts.iter().find(|(_, conflicts)| *conflicts) {
            return throw!(TypeError, "Invalid option : {name}");
        }
        date = match date_style {
            None => date,
            Some("short") => [None, NUMERIC, NUMERIC, Some("2-digit")],
            Some("medium") => [None, short, NUMERIC, NUMERIC],
            Some(style) => [long.filter(|_| style == "full"), long, NUMERIC, NUMERIC],
        };
        return Ok((
            date,
            time_style
                .map_or(time, |style| [NUMERIC, NUMERIC, NUMERIC.filter(|_| style == "medium")]),
        ));
    }
    let has_neither = !has_date && !has_time;
    if (defaults == Defaults::Date && !has_date) || (defaults == Defaults::Both && has_neither) {
        date = [None, NUMERIC, NUMERIC, NUMERIC];
    }
    if (defaults == Defaults::Time && !has_time) || (defaults == Defaults::Both && has_neither) {
        time = [NUMERIC; 3];
    }
    Ok((date, time))
}

fn number(value: f64, style: &str) -> String {
    if style == "2-digit" { format!("{:02}", value % 100.0) } else { value.to_string() }
}

fn name(name: &str, style: &str) -> String {
    if style == "long" { name } else { &name[..3] }.to_owned()
}

/// `None` for a choice of parts that has no usual form.
fn date_text(
    local: f64,
    [weekday_style, month_style, day_style, year_style]: [Style; 4],
) -> Option<String> {
    let [year, month, day, ..] = split(local);
    let year = year_style.map(|style| number(if year > 0.0 { year } else { 1.0 - year }, style));
    let day = day_style.map(|style| number(day, style));
    let weekday = weekday_style.map(|style| name(WEEKDAYS[weekday(local)], style));
    let Some(month_style) = month_style else {
        let mut given = [weekday, day, year].into_iter().flatten();
        return Some(given.next().unwrap_or_default()).filter(|_| given.next().is_none());
    };
    let lead = if day.is_some() {
        weekday.map(|weekday| weekday + ", ")
    } else {
        weekday.is_none().then_some(None)?
    };
    let (month, before_day, before_year) = match NUMBERS.contains(&month_style) {
        true => (number(month + 1.0, month_style), "/", "/"),
        false => {
            (name(MONTHS[month as usize], month_style), " ", if day.is_some() { ", " } else { " " })
        }
    };
    let (day, year) = (
        day.map(|day| format!("{before_day}{day}")),
        year.map(|year| format!("{before_year}{year}")),
    );
    Some([lead, Some(month), day, year].into_iter().flatten().collect())
}

/// `None` for a choice of parts that has no usual form.
fn time_text(
    local: f64,
    styles: [Style; 3],
    places: Option<i32>,
    has_half_days: bool,
) -> Option<String> {
    let [.., hours, minutes, seconds, milliseconds] = split(local);
    let fraction = places
        .map(|places| format!(".{}", &format!("{milliseconds:03}")[..places as usize]))
        .unwrap_or_default();
    let (hour, half) = match styles[0].filter(|_| has_half_days) {
        Some(style) => {
            (number((hours + 11.0) % 12.0 + 1.0, style), if hours < 12.0 { " AM" } else { " PM" })
        }
        None => (format!("{hours:02}"), ""),
    };
    Some(match styles.map(|style| style.is_some()) {
        [true, true, true] => format!("{hour}:{minutes:02}:{seconds:02}{fraction}{half}"),
        [false, true, true] => format!("{minutes:02}:{seconds:02}{fraction}"),
        _ if places.is_some() => return None,
        [true, true, false] => format!("{hour}:{minutes:02}{half}"),
        [true, false, false] => format!("{hour}{half}"),
        [false, false, false] => String::new(),
        _ => return None,
    })
}

fn format(time: f64, options: &Options, defaults: Defaults) -> Result<String> {
    options.forbid(&["calendar", "numberingSystem", "era", "dayPeriod", "timeZoneName"])?;
    let named = match options.get("timeZone")?.map(|name| name.to_rust_string()).transpose()? {
        Some(name) => Some(zone::named(&name).ok_or_else(|| {
            crate::runtime::ErrorKind::RangeError
                .throw(&format!("Invalid time zone specified: {name}"))
        })?),
        None => None,
    };
    let zone = named.as_ref().map_or_else(|| zone::system(), tz::TimeZone::as_ref);
    let cycle = options.choice("hourCycle", &["h12", "h23"])?;
    let has_half_days = options.flag("hour12")?.unwrap_or(cycle != Some("h23"));
    let places = options.count("fractionalSecondDigits", 1, 3)?;
    let (local, (date_styles, time_styles)) =
        (to_local(time, zone), styles(options, defaults, places.is_some())?);

    let parts =
        date_text(local, date_styles).zip(time_text(local, time_styles, places, has_half_days));
    match (parts, date_styles) {
        (Some((date, time)), _) if date.is_empty() || time.is_empty() => Ok(date + &time),
        (Some((date, time)), [_, Some("long"), ..]) => Ok(format!("{date} at {time}")),
        (Some((date, time)), [_, Some(_), ..]) => Ok(format!("{date}, {time}")),
        _ => options.refuse(
            "this choice of parts",
            "build the text from `getMonth`, `getHours` and the like",
        ),
    }
}

pub(super) fn to_locale_string(call: &Call, defaults: Defaults) -> Result {
    try_text(call, |time| format(time, &Options::of(call, 0)?, defaults))
}
