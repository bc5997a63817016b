//! Which columns a chart shows, and their numbers.

use std::borrow::Cow;

use super::{Form, KIND, LABEL, SERIES, STACKED};
use crate::assets::data::{Dataset, Decimal, Numbers, Signs, is_number};
use crate::source::{Code, Diagnostic, Result};
use crate::sprite::data::DECIMAL;
use crate::value::Props;

const MAX_SERIES: usize = 100;
/// A line with no more rows than this, at even distances, shows their labels as they are written.
const MAX_LISTED: usize = 24;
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
        let (form, decimal) = (props.get(&KIND), props.get(&DECIMAL));
        let mut picked = Self { rows: data.rows(), has_header: data.has_header(), ..Self::default() };
        let named = props.get(&SERIES).map(|names| names.columns(data)).transpose()?;
        picked.label = match props.get(&LABEL) {
            Some(name) => name.columns(data)?.pop(),
            None => usual_label(data, named.as_deref()),
        };
        let mut columns = named.unwrap_or_else(|| picked.usual_series(data));
        columns.truncate(if form == Form::Pie { 1 } else { usize::MAX });
        if let Some(extra) = columns.get(MAX_SERIES).filter(|_| picked.rows > 0) {
            let message = format!("a chart shows at most {MAX_SERIES} series, and this has {}", columns.len());
            return Err(Diagnostic::error(Code::Limit, data.locate(0, *extra).0, message)
                .hint("name the columns to show in `series`"));
        }
        for column in columns.iter().take(MAX_SERIES) {
            let series = picked.read(data, *column, decimal)?;
            if let Some(row) = series.values.iter().position(|value| *value < 0.0).filter(|_| form == Form::Pie) {
                return Err(data.fault(row, *column, "is negative, which a pie cannot show").hint("use `kind: bar`"));
            }
            picked.series.push(series);
        }
        picked.drop_total(data);
        picked.place_rows(data, form, decimal)?;
        if props.get(&STACKED) && matches!(form, Form::Bar | Form::Area) {
            picked.stack();
        }
        Ok(picked)
    }

    /// A row's label, or else its number.
    pub fn label<'a>(&self, data: &'a Dataset, row: usize) -> Cow<'a, str> {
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

    /// Gives the rows an x, where their labels are numbers that matter as such.
    fn place_rows(&mut self, data: &Dataset, form: Form, decimal: Decimal) -> Result<()> {
        let Some(label) = self.label else { return Ok(()) };
        match form {
            Form::Scatter if data.is_numeric(label) => {
                self.x = Some(self.read(data, label, decimal)?);
            }
            Form::Scatter if self.series.len() > 1 => {
                (self.x, self.has_named_points) = (Some(self.series.remove(0)), true);
            }
            Form::Line | Form::Area => {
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

fn has_only_words(data: &Dataset, column: usize) -> bool {
    data.cells(column).any(|cell| !cell.is_empty()) && !data.cells(column).any(is_number)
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
