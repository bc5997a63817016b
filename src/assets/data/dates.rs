//! Columns of dates and times, as ISO 8601 and as spreadsheets write them.

use jiff::civil::Date;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

use super::Dataset;

/// The last is for times of day alone.
const DATE_FORMATS: [&str; 23] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y-%m",
    "%Y/%m",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %Y",
    "%B %Y",
    "%b-%Y",
    "%m/%Y",
    "",
];
const TIME_FORMATS: [&str; 6] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f%:z", "%H:%M%:z"];

#[derive(Debug, PartialEq)]
pub struct Dates {
    /// Since 1970, on the clock that the first cell is written in.
    pub seconds: Vec<f64>,
    /// Otherwise they are times of day.
    pub have_days: bool,
}

impl Dataset {
    /// Each different way in which the first `rows` of a column are all dates. Day and month may swap, which gives two.
    pub fn dates(&self, column: usize, rows: usize) -> Vec<Dates> {
        let mut readings = Vec::new();
        for format in DATE_FORMATS {
            let mut clock = None;
            let seconds = self.cells(column).take(rows).map(|cell| read_date(cell.trim(), format, &mut clock));
            let dates = seconds.collect::<Option<_>>().map(|seconds| Dates { seconds, have_days: !format.is_empty() });
            readings.extend(dates.filter(|dates| !readings.contains(dates)));
        }
        readings
    }
}

fn read_date(cell: &str, format: &str, clock: &mut Option<Offset>) -> Option<f64> {
    let (parts, end) = BrokenDownTime::parse_prefix(format, cell).ok()?;
    // `%Y` would take the 24 of `01/02/24` for a year, too.
    let year = Some(parts.year().unwrap_or(1970)).filter(|year| *year >= 1000)?;
    let date = Date::new(year, parts.month().unwrap_or(1), parts.day().unwrap_or(1)).ok()?;
    let days = date.duration_since(Date::constant(1970, 1, 1)).as_secs_f64();
    let rest = cell.get(end..)?;
    if rest.is_empty() {
        return (end > 0).then_some(days);
    }
    let time = if end == 0 { rest } else { rest.strip_prefix(['T', ' ', ','])?.trim_start() };
    let parts =
        TIME_FORMATS.iter().find_map(|format| BrokenDownTime::parse(format, time.trim_end_matches('Z')).ok())?;
    let offset = parts.offset().unwrap_or(Offset::UTC);
    let shift = clock.get_or_insert(offset).seconds() - offset.seconds();
    Some(days + parts.to_time().ok()?.duration_since(jiff::civil::Time::midnight()).as_secs_f64() + f64::from(shift))
}
