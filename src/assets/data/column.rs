//! A column as numbers. Its cells decide together whether the decimal mark is a point or a comma.

use super::number::{Signs, is_gap, is_number, spelled};
use super::{DataOrigin, Dataset};
use crate::source::{Code, Diagnostic, Result, number_text};
use crate::value::choice;

const POINT: usize = 0;
const COMMA: usize = 1;
/// How many cells of the other columns are asked when a column's own do not tell.
const MAX_OTHER_CELLS: usize = 10_000;

choice! {
    pub enum Decimal { Auto = "auto", Point = "point", Comma = "comma" }
}

#[derive(Clone, Debug)]
pub struct Numbers {
    /// NaN stands for a gap.
    pub values: Vec<f64>,
    pub signs: Signs,
    pub warning: Option<Diagnostic>,
}

impl Dataset {
    /// Whether a column is meant to have numbers, though a few of its cells may be none.
    pub fn is_numeric(&self, column: usize) -> bool {
        let filled = self.cells(column).filter(|cell| !is_gap(cell)).take(100);
        filled.map(|cell| if is_number(cell) { 2 } else { -1 }).sum::<i32>() > 0
    }

    pub fn numbers(&self, column: usize, decimal: Decimal) -> Result<Numbers> {
        let mut readings = Vec::with_capacity(self.rows());
        let mut signed: Option<(usize, Signs)> = None;
        for (row, cell) in self.cells(column).enumerate() {
            if is_gap(cell) {
                readings.push([Some(f64::NAN); 2]);
                continue;
            }
            let number = spelled(cell).ok_or_else(|| {
                self.fault(row, column, "is not a number").hint("write a number, or leave the cell empty for a gap")
            })?;
            readings.push(number.values);
            // Spreadsheets often show the currency in the first row only, but `5` among percentages is in doubt.
            let bare = Signs::default();
            match &signed {
                Some((_, signs)) if *signs == number.signs || number.signs == bare && !signs.is_percent() => {}
                Some((first, signs)) if *signs != bare || number.signs.is_percent() => {
                    let fault = format!("has another unit than `{}` above it", self.cell(*first, column));
                    return Err(self.fault(row, column, &fault).hint("use one unit in a column"));
                }
                _ => signed = Some((row, number.signs)),
            }
        }
        let signs = signed.map(|(_, signs)| signs).unwrap_or_default();
        let (mark, warning) = match decimal {
            Decimal::Auto => self.decimal_mark(column, &readings, &signs)?,
            Decimal::Point => (POINT, None),
            Decimal::Comma => (COMMA, None),
        };
        let value = |(row, reading): (usize, &[Option<f64>; 2])| {
            reading[mark].ok_or_else(|| {
                self.fault(row, column, &format!("is not a number with a decimal {}", ["point", "comma"][mark]))
                    .hint("write all the numbers of a column in one way")
            })
        };
        Ok(Numbers { values: readings.iter().enumerate().map(value).collect::<Result<_>>()?, signs, warning })
    }

    fn decimal_mark(
        &self,
        column: usize,
        readings: &[[Option<f64>; 2]],
        signs: &Signs,
    ) -> Result<(usize, Option<Diagnostic>)> {
        if let Some(mark) = readings.iter().find_map(only_mark) {
            return Ok((mark, None));
        }
        let differing = readings.iter().enumerate().find_map(|(row, reading)| match *reading {
            [Some(point), Some(comma)] if (point - comma).abs() > 0.0 => Some((row, [point, comma])),
            _ => None,
        });
        let (Some((row, values)), Some(delimiter)) = (differing, self.delimiter()) else { return Ok((POINT, None)) };
        let has_comma = self.cell(row, column).contains(',');
        if !has_comma && delimiter == b',' {
            return Ok((POINT, None));
        }
        if let Some(mark) = self.mark_of_the_others() {
            return Ok((mark, None));
        }
        let [point, comma] = values.map(number_text);
        let hint = format!("give the sprite `decimal: point` for {point}, or `decimal: comma` for {comma}");
        let (span, cell) = self.locate(row, column);
        let doubt = |reading: &str, other: &str| {
            let message = format!("{cell} is read as {reading}, but could be {other}");
            Some(Diagnostic::warning(Code::BadValue, span, message).hint(&hint))
        };
        match (delimiter, has_comma) {
            (b',', _) if ["$", "£"].contains(&&*signs.before) => Ok((POINT, None)),
            (b',', _) => Ok((POINT, doubt(&point, &comma))),
            (b';', true) => Ok((COMMA, doubt(&comma, &point))),
            (b'\t' | b'|', false) => Ok((POINT, doubt(&point, &comma))),
            _ => Err(self.fault(row, column, &format!("could be {point} or {comma}")).hint(&hint)),
        }
    }

    /// The decimal mark of the file's first cells, if some show it and they agree.
    fn mark_of_the_others(&self) -> Option<usize> {
        let cells = (0..self.ends.len().min(MAX_OTHER_CELLS)).map(|index| self.stored(index));
        let mut marks = cells.filter_map(|cell| only_mark(&spelled(cell)?.values));
        marks.next().filter(|first| marks.all(|mark| mark == *first))
    }

    pub(super) fn delimiter(&self) -> Option<u8> {
        if let DataOrigin::File(file) = &self.origin { Some(file.delimiter) } else { None }
    }

    /// The error for a cell, whose message goes on with `fault`.
    pub fn fault(&self, row: usize, column: usize, fault: &str) -> Diagnostic {
        let (span, cell) = self.locate(row, column);
        Diagnostic::error(Code::BadValue, span, format!("{cell} {fault}"))
    }
}

/// Whether the first of these cells that shows a decimal mark, if any does, shows a point.
pub fn has_decimal_point<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    cells.find_map(|cell| only_mark(&spelled(cell)?.values)) != Some(COMMA)
}

fn only_mark(reading: &[Option<f64>; 2]) -> Option<usize> {
    reading.iter().position(Option::is_none).map(|ruled_out| 1 - ruled_out)
}
