//! Time values, and their parts in the Gregorian calendar.

use tz::UtcDateTime;

pub(super) const DAY: f64 = 86_400_000.0;

pub(crate) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(crate) const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// The year, month from 0, day from 1, hours, minutes, seconds and milliseconds.
pub(crate) type Parts = [f64; 7];

/// TimeClip.
pub(super) fn clip(time: f64) -> f64 {
    if time.abs() <= 1e8 * DAY { time.trunc() + 0.0 } else { f64::NAN }
}

/// MakeDate: any part may be out of its range.
pub(super) fn join(parts: Parts) -> f64 {
    let [year, month, day, hours, minutes, seconds, milliseconds] = parts.map(f64::trunc);
    let year = year + (month / 12.0).floor();
    if !parts.iter().all(|part| part.is_finite()) || year.abs() > 1e6 {
        return f64::NAN;
    }
    let first = UtcDateTime::new(year as i32, month.rem_euclid(12.0) as u8 + 1, 1, 0, 0, 0, 0);
    let days = first.map_or(f64::NAN, |first| (first.unix_time() / 86_400) as f64) + day - 1.0;
    days * DAY + (hours * 3_600_000.0 + minutes * 60_000.0 + seconds * 1000.0 + milliseconds)
}

/// The second in which a valid time falls.
pub(super) fn to_second(time: f64) -> UtcDateTime {
    UtcDateTime::from_timespec((time as i64).div_euclid(1000), 0).expect("`tz` spans more years")
}

/// The parts of a valid time.
pub(crate) fn split(time: f64) -> Parts {
    let moment = to_second(time);
    let [month, day, hours, minutes, seconds] =
        [moment.month() - 1, moment.month_day(), moment.hour(), moment.minute(), moment.second()]
            .map(f64::from);
    let milliseconds = (time as i64).rem_euclid(1000) as f64;
    [moment.year().into(), month, day, hours, minutes, seconds, milliseconds]
}

/// From 0 for Sunday.
pub(crate) fn weekday(time: f64) -> usize {
    (time.div_euclid(DAY) + 4.0).rem_euclid(7.0) as usize
}
