//! Which columns a chart shows, and their numbers.

use std::borrow::Cow;

use super::{ChartKind, HORIZONTAL, KIND, LABEL, LOG, SERIES, STACKED};
use crate::assets::data::{Dataset, Dates, Decimal, Numbers, Signs, is_gap, is_number};
use crate::source::{Code, Diagnostic, Result};
use crate::sprite::data::DECIMAL;
use crate::value::Props;

const MAX_SERIES: usize = 100;
/// A line with no more rows than this, at even distances, shows their labels as they are written.
const MAX_LISTED: usize = 24;
/// Dates are evenly spaced if no gap is more than this many times another, as with months.
const EVEN_GAPS: f64 = 1.15;
const TOTALS: [&str; 8] = ["total", "totals", "totale", "totaal", "sum", "summe", "gesamt", "gesamtergebnis"];

pub struct Series {
    pub name: String,
    /// NaN where the cell is empty.
    pub values: Vec<f64>,
    /// What each value stands on. Empty unless the series are stacked.
    bases: Vec<f64>,
    pub signs: Signs,
}

#[derive(Default)]
pub struct Selection {
    pub rows: usize,
    pub has_header: bool,
    label: Option<usize>,
    /// Where the rows stand, if they are not simply one after another.
    pub x: Option<Series>,
    /// If x is in seconds since 1970: whether the labels have days, and not only times of day.
    pub time_has_days: Option<bool>,
    /// The data's row for each of the chart's. Empty unless dates have been sorted.
    order: Vec<usize>,
    /// Whether the rows have names besides their x.
    pub has_named_points: bool,
    pub series: Vec<Series>,
    pub is_stacked: bool,
    pub warnings: Vec<Diagnostic>,
}

impl Series {
    /// Where a row's mark starts and ends on the axis of values.
    pub fn span(&self, row: usize) -> Option<[f64; 2]> {
        let (base, value) = (self.bases.get(row).copied().unwrap_or_default(), self.values[row]);
        (!value.is_nan()).then_some([base, base + value])
    }

    pub fn ends(&self) -> impl Iterator<Item = f64> {
        (0..self.values.len()).filter_map(|row| Some(self.span(row)?[1]))
    }
}

impl Selection {
    pub fn pick(data: &Dataset, props: &dyn Props) -> Result<Self> {
        let (kind, decimal) = (props.get(&KIND), props.get(&DECIMAL));
        let mut picked = Self { rows: data.rows(), has_header: data.has_header(), ..Self::default() };
        let named = props.get(&SERIES).map(|names| names.columns(data)).transpose()?;
        picked.label = match props.get(&LABEL) {
            Some(name) => name.columns(data)?.pop(),
            None => usual_label(data, named.as_deref()),
        };
        let mut columns = named.unwrap_or_else(|| picked.usual_series(data));
        columns.truncate(if kind == ChartKind::Pie { 1 } else { usize::MAX });
        if let Some(extra) = columns.get(MAX_SERIES).filter(|_| picked.rows > 0) {
            let message = format!("a chart shows at most {MAX_SERIES} series, and this has {}", columns.len());
            return Err(Diagnostic::error(Code::Limit, data.locate(0, *extra).0, message)
                .hint("name the columns to show in `series`"));
        }
        for column in columns.iter().take(MAX_SERIES) {
            let series = picked.read(data, *column, decimal)?;
            if let Some(row) = series.values.iter().position(|value| *value < 0.0).filter(|_| kind == ChartKind::Pie) {
                return Err(data.fault(row, *column, "is negative, which a pie cannot show").hint("use `kind: bar`"));
            }
            picked.series.push(series);
        }
        picked.drop_total(data);
        if props.get(&LOG) && kind != ChartKind::Pie {
            picked.drop_unless_positive(data, &columns);
        }
        if kind != ChartKind::Pie && !(kind == ChartKind::Bar && props.get(&HORIZONTAL)) {
            picked.place_dates(data, kind);
        }
        if picked.x.is_none() {
            picked.place_rows(data, kind, decimal)?;
        }
        if props.get(&STACKED) && matches!(kind, ChartKind::Bar | ChartKind::Area) {
            picked.stack();
        }
        Ok(picked)
    }

    /// A row's label, or else its number.
    pub fn label<'a>(&self, data: &'a Dataset, row: usize) -> Cow<'a, str> {
        let row = self.order.get(row).copied().unwrap_or(row);
        self.label.map_or_else(|| (row + 1).to_string().into(), |column| data.cell(row, column).into())
    }

    fn read(&mut self, data: &Dataset, column: usize, decimal: Decimal) -> Result<Series> {
        let Numbers { values, signs, warning } = data.numbers(column, decimal)?;
        self.warnings.extend(warning);
        Ok(Series { name: data.name(column), values, bases: Vec::new(), signs })
    }

    /// Columns of words are left out, unless there are no others: then their first cell is the error.
    fn usual_series(&mut self, data: &Dataset) -> Vec<usize> {
        let others = data.columns().iter().copied().filter(|column| Some(*column) != self.label);
        let (numbers, words): (Vec<_>, Vec<_>) = others.partition(|column| !has_only_words(data, *column));
        if numbers.is_empty() {
            return words;
        }
        for column in words.into_iter().take(MAX_SERIES) {
            let row = data.cells(column).position(|cell| !cell.is_empty()).unwrap_or_default();
            let (span, cell) = data.locate(row, column);
            let message = format!("{cell} is not a number, nor is any below it, so the column is left out");
            self.warnings
                .push(Diagnostic::warning(Code::BadValue, span, message).hint("name the columns to show in `series`"));
        }
        numbers
    }

    /// A spreadsheet's last row often adds up the others, which it would dwarf in a chart.
    fn drop_total(&mut self, data: &Dataset) {
        let Some(last) = self.rows.checked_sub(1).filter(|last| *last > 1 && data.is_from_file()) else { return };
        let is_sum = |series: &Series| {
            let above = || series.values[..last].iter().filter(|value| !value.is_nan());
            (above().sum::<f64>() - series.values[last]).abs() <= 0.005 * above().map(|value| value.abs()).sum::<f64>()
        };
        let label = self.label(data, last).to_lowercase();
        if label.split(|c: char| !c.is_alphabetic()).any(|word| TOTALS.contains(&word))
            && self.series.iter().any(is_sum)
        {
            self.rows = last;
            self.series.iter_mut().for_each(|series| series.values.truncate(last));
        }
    }

    fn drop_unless_positive(&mut self, data: &Dataset, columns: &[usize]) {
        for (series, column) in self.series.iter_mut().zip(columns) {
            if let Some(row) = series.values.iter().position(|value| *value <= 0.0) {
                let (span, cell) = data.locate(row, *column);
                let message = format!("{cell} has no place on a logarithmic axis, so it is left out");
                self.warnings.push(Diagnostic::warning(Code::BadValue, span, message).hint("use `log: false`"));
            }
            for value in series.values.iter_mut().filter(|value| **value <= 0.0) {
                *value = f64::NAN;
            }
        }
    }

    /// Puts the rows in the order of their dates, at their times. Bars that are evenly spaced keep a label each.
    fn place_dates(&mut self, data: &Dataset, kind: ChartKind) {
        let Some(column) = self.label.filter(|_| self.rows > 1) else { return };
        let mut readings = data.dates(column, self.rows);
        if readings.len() > 1 && readings.iter().any(|dates| !is_even(&dates.seconds)) {
            let (span, cell) = data.locate(0, column);
            let message = format!("{cell} could have the day or the month first, so the rows are spaced evenly");
            let warning = Diagnostic::warning(Code::BadValue, span, message);
            self.warnings.push(warning.hint("write dates with the year first, as in `2024-12-31`"));
        }
        let Some(Dates { seconds, have_days }) = readings.pop().filter(|_| readings.is_empty()) else { return };
        // Times of day that run past midnight, and bars of one date, have only their order to go by.
        let gaps = || seconds.array_windows().map(|[a, b]| b - a);
        let is_unordered = !have_days && gaps().any(|gap| gap < 0.0);
        if is_unordered
            || gaps().all(|gap| gap == 0.0)
            || kind == ChartKind::Bar && (is_even(&seconds) || gaps().any(|gap| gap == 0.0))
        {
            return;
        }
        self.order = (0..self.rows).collect();
        self.order.sort_by(|a, b| seconds[*a].total_cmp(&seconds[*b]));
        let sorted = |values: &[f64]| self.order.iter().map(|row| values[*row]).collect();
        for series in &mut self.series {
            series.values = sorted(&series.values);
        }
        let values = sorted(&seconds);
        self.x = Some(Series { name: data.name(column), values, bases: Vec::new(), signs: Signs::default() });
        self.time_has_days = Some(have_days);
    }

    /// The least distance between two rows on a time axis.
    pub fn least_gap(&self) -> Option<f64> {
        let times = &self.x.as_ref().filter(|_| self.time_has_days.is_some())?.values;
        times.array_windows().map(|[a, b]| b - a).filter(|gap| *gap > 0.0).reduce(f64::min)
    }

    /// Gives the rows an x, where their labels are numbers that matter as such.
    fn place_rows(&mut self, data: &Dataset, kind: ChartKind, decimal: Decimal) -> Result<()> {
        let Some(label) = self.label else { return Ok(()) };
        match kind {
            ChartKind::Scatter if data.is_numeric(label) => {
                self.x = Some(self.read(data, label, decimal)?);
            }
            ChartKind::Scatter if self.series.len() > 1 => {
                (self.x, self.has_named_points) = (Some(self.series.remove(0)), true);
            }
            ChartKind::Line | ChartKind::Area => {
                let steps = |x: &Series| x.values.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>();
                self.x = self.read(data, label, decimal).ok().filter(|x| {
                    let steps = steps(x);
                    let is_even = steps.iter().all(|step| (step / steps[0] - 1.0).abs() < 1e-6);
                    steps.iter().all(|step| *step > 0.0) && (!is_even || self.rows > MAX_LISTED)
                });
            }
            _ => {}
        }
        Ok(())
    }

    /// Negative values pile up below zero, and the others above it.
    fn stack(&mut self) {
        let mut piles = vec![[0.0; 2]; self.rows];
        for series in &mut self.series {
            let pile_on = |(value, piles): (&f64, &mut [f64; 2])| {
                let pile = &mut piles[usize::from(*value < 0.0)];
                std::mem::replace(pile, if value.is_nan() { *pile } else { *pile + value })
            };
            series.bases = series.values.iter().zip(&mut piles).map(pile_on).collect();
        }
        self.is_stacked = true;
    }
}

fn is_even(times: &[f64]) -> bool {
    let gaps = || times.array_windows().map(|[a, b]| (b - a).abs());
    gaps().fold(0.0, f64::max) <= EVEN_GAPS * gaps().fold(f64::INFINITY, f64::min)
}

fn has_only_words(data: &Dataset, column: usize) -> bool {
    data.cells(column).any(|cell| !is_gap(cell)) && !data.cells(column).any(is_number)
}

/// The first column, unless that has the only numbers or is one of the series.
fn usual_label(data: &Dataset, series: Option<&[usize]>) -> Option<usize> {
    match (data.columns(), series) {
        (columns, Some(series)) => columns.iter().copied().find(|column| !series.contains(column)),
        ([] | [_], None) => None,
        ([first, others @ ..], None) => {
            let is_swapped = !has_only_words(data, *first) && others.iter().all(|it| has_only_words(data, *it));
            Some(if is_swapped && data.rows() > 1 { others[0] } else { *first })
        }
    }
}
