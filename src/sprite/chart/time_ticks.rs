//! Round moments along a time axis, and their text.

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, ToSpan};

use crate::sprite::ticks::TickStep;

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
const MONTH: f64 = 30.44 * DAY;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// The round steps below a month, each with the unit that it counts.
const SHORT_STEPS: [(f64, &[f64]); 4] = [
    (1.0, &[1.0, 2.0, 5.0, 10.0, 15.0, 30.0]),
    (MINUTE, &[1.0, 2.0, 5.0, 10.0, 15.0, 30.0]),
    (HOUR, &[1.0, 2.0, 3.0, 6.0, 12.0]),
    (DAY, &[1.0, 2.0, 7.0, 14.0]),
];

/// In seconds since 1970, with one line of text, or with a second that names the day or the year where that changes.
pub fn time_ticks([from, to]: [f64; 2], parts: f64, have_days: bool) -> Vec<(f64, Vec<String>)> {
    let least = (to - from) / parts.max(1.0);
    let mut short = SHORT_STEPS.iter().flat_map(|(unit, counts)| counts.iter().map(move |count| count * unit));
    let (moments, formats): (Vec<DateTime>, &[&str]) = match short.find(|step| *step >= least) {
        Some(step) => {
            // The fifth of January 1970 was a Monday.
            let start = if step >= 7.0 * DAY { 4.0 * DAY } else { 0.0 };
            let first = ((from - start) / step).ceil();
            let seconds = (0..).map(|index| start + (first + f64::from(index)) * step).take_while(|at| *at <= to);
            let formats = match step {
                DAY.. => &["%-d %b", "%Y"],
                MINUTE.. => &["%H:%M", "%-d %b"],
                _ => &["%H:%M:%S", "%-d %b"],
            };
            (seconds.map_while(moment).collect(), &formats[..1 + usize::from(have_days)])
        }
        None => {
            let years = || 12.0 * TickStep::at_least((least / (12.0 * MONTH)).max(1.0)).size();
            let months = [1.0, 2.0, 3.0, 6.0].into_iter().find(|months| months * MONTH >= least).unwrap_or_else(years);
            (month_starts([from, to], months as i32), if months < 12.0 { &["%b", "%Y"] } else { &["%Y"] })
        }
    };
    let mut context = None;
    let tick = |moment: DateTime| {
        let mut lines: Vec<String> = formats.iter().map(|format| moment.strftime(format).to_string()).collect();
        if lines.len() > 1 && context.replace(lines[1].clone()).as_ref() == lines.last() {
            lines.pop();
        }
        (seconds(moment), lines)
    };
    moments.into_iter().map(tick).collect()
}

fn moment(seconds: f64) -> Option<DateTime> {
    EPOCH.checked_add(SignedDuration::try_from_secs_f64(seconds).ok()?).ok()
}

fn seconds(moment: DateTime) -> f64 {
    moment.duration_since(EPOCH).as_secs_f64()
}

/// The starts of every `months`th month, counted from the year 0.
fn month_starts([from, to]: [f64; 2], months: i32) -> Vec<DateTime> {
    let Some(start) = moment(from) else { return Vec::new() };
    let first = (i32::from(start.year()) * 12 + i32::from(start.month()) - 1).div_euclid(months);
    let nth = |index: i32| Date::constant(0, 1, 1).checked_add((index * months).months()).ok().map(DateTime::from);
    (first..).map_while(nth).skip_while(|at| seconds(*at) < from).take_while(|at| seconds(*at) <= to).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(from: &str, to: &str) -> String {
        let ticks = time_ticks([from, to].map(|text| seconds(text.parse().unwrap())), 5.0, true);
        ticks.iter().map(|(_, lines)| lines.join("/")).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn ticks_are_round_and_name_a_day_or_a_year_once() {
        assert_eq!(labels("1993-04-01", "2024-01-01"), "2000, 2010, 2020");
        assert_eq!(labels("2023-08-15", "2024-07-01"), "Oct/2023, Jan/2024, Apr, Jul");
        assert_eq!(labels("2024-02-01", "2024-02-29"), "5 Feb/2024, 12 Feb, 19 Feb, 26 Feb");
        assert_eq!(labels("2024-02-01T17:10", "2024-02-02T04:00"), "18:00/1 Feb, 21:00, 00:00/2 Feb, 03:00");
    }
}
