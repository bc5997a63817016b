//! Finding a second table in a CSV file, which would otherwise pass for titles, rows or columns of the first.

use super::saved::CsvRow;
use super::{Dataset, FirstRow, is_gap, is_number};

/// Text alone could be notes about the file, unless it has this many rows of one width.
const MIN_TEXT_ROWS: usize = 3;

/// The header of a table among the rows that were taken for titles.
pub(super) fn among_titles(titles: &[CsvRow]) -> Option<&CsvRow> {
    let is_table = |rows: &[CsvRow]| {
        let has_numbers = rows.iter().skip(1).any(|row| row.kind() == FirstRow::Numbers);
        rows[0].filled() > 1 && rows[0].is_header() && (has_numbers || rows.len() >= MIN_TEXT_ROWS)
    };
    let blocks = titles.chunk_by(|a, b| !b.follows_blank && a.reach() == b.reach());
    blocks.into_iter().find(|rows| is_table(rows)).map(|rows| &rows[0])
}

/// Whether a row that stands apart is the header of another table. `previous` is the last row of the table so far.
pub(super) fn is_new_header(row: &CsvRow, next: Option<&CsvRow>, header: &CsvRow, previous: &CsvRow) -> bool {
    let Some(next) = next.filter(|next| !next.follows_blank && next.filled() > 1) else { return false };
    let is_name = |cell: &str| !is_gap(cell.trim()) && !is_number(cell.trim());
    let has_name_for_number = |other: &CsvRow| {
        row.cells.iter().zip(&other.cells).skip(1).any(|(own, theirs)| is_name(own) && is_number(theirs.trim()))
    };
    let is_other_shape =
        row.reach() == next.reach() && row.reach() != header.reach() && row.reach() != previous.reach();
    let is_years =
        row.kind() == FirstRow::Header && previous.kind() == FirstRow::Numbers && next.kind() == FirstRow::Numbers;
    let is_all_numbers =
        row.cells.iter().skip(1).any(|cell| is_number(cell.trim())) && !row.cells.iter().skip(1).any(is_name);
    row.filled() > 1
        && row.is_header()
        && (is_other_shape || has_name_for_number(previous) && has_name_for_number(next) || is_years && is_all_numbers)
}

impl Dataset {
    /// The first column of a table that stands beside the first: labels after an empty column, and numbers after those.
    pub(super) fn table_beside(&self) -> Option<usize> {
        let starts_table = |[before, labels, values]: &[usize; 3]| {
            labels - before > 1 && self.is_numeric(*before) && !self.is_numeric(*labels) && self.is_numeric(*values)
        };
        self.columns.array_windows().find(|columns| starts_table(columns)).map(|columns| columns[1])
    }
}
