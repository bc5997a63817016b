//! Rows and columns, written in a story or saved by a spreadsheet.

mod column;
mod dates;
mod inline;
mod number;
mod saved;
mod tables;

pub use column::{Decimal, Numbers, has_decimal_point};
pub use dates::Dates;
pub use number::{Signs, is_gap, is_number};

use crate::source::{Code, Diagnostic, Result, Span, suggest};

/// As many as the largest file can hold.
const MAX_CELLS: usize = crate::source::MAX_FILE_BYTES;

/// Cells stay text, as typed, until a chart or a table says which of them are numbers.
#[derive(Debug)]
pub struct Dataset {
    /// Every cell, row after row, the header too.
    text: String,
    ends: Vec<u32>,
    width: usize,
    /// All but the empty ones that a spreadsheet saves around a table.
    columns: Vec<usize>,
    has_header: bool,
    origin: DataOrigin,
}

#[derive(Debug)]
enum DataOrigin {
    /// The place of every cell.
    Story(Vec<Span>),
    File(saved::CsvFile),
}

impl Dataset {
    fn new(width: usize, origin: DataOrigin) -> Self {
        Self { text: String::new(), ends: Vec::new(), width, columns: Vec::new(), has_header: true, origin }
    }

    /// Adds a row, filled up with empty cells.
    fn push<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>, at: Span) -> Result<()> {
        let end = self.ends.len() + self.width;
        for cell in cells.into_iter().take(self.width) {
            self.text.push_str(cell.as_ref().trim());
            self.ends.push(self.text.len() as u32);
            if end.max(self.text.len()) > MAX_CELLS {
                let error = Diagnostic::error(Code::Limit, at, "with every cell written out, this is over 64 MiB");
                return Err(error.hint("keep only the rows and columns to show"));
            }
        }
        self.ends.resize(end, self.text.len() as u32);
        Ok(())
    }

    fn finish(mut self, has_header: bool) -> Self {
        self.has_header = false;
        let is_margin = |column: usize| self.is_from_file() && self.cells(column).all(str::is_empty);
        self.columns = (0..self.width).filter(|column| !is_margin(*column)).collect();
        Self { has_header, ..self }
    }

    pub fn has_header(&self) -> bool {
        self.has_header
    }

    pub fn is_from_file(&self) -> bool {
        self.delimiter().is_some()
    }

    /// How many rows there are below the header.
    pub fn rows(&self) -> usize {
        (self.ends.len() / self.width.max(1)).saturating_sub(self.has_header.into())
    }

    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// A column's heading, or without a header its number.
    pub fn name(&self, column: usize) -> String {
        if self.has_header { self.stored(column).to_owned() } else { (column + 1).to_string() }
    }

    /// The column of this name, in whatever case. `at` is where the story names it.
    pub fn column(&self, name: &str, at: Span) -> Result<usize> {
        let named = |fold: fn(&str) -> String| {
            self.columns.iter().copied().find(|column| fold(&self.name(*column)) == fold(name.trim()))
        };
        named(str::to_owned).or_else(|| named(str::to_lowercase)).ok_or_else(|| {
            let names = self.columns.iter().map(|column| self.name(*column));
            Diagnostic::error(Code::BadValue, at, format!("the data has no column `{name}`")).hint(suggest(
                name,
                names,
                "its columns are",
            ))
        })
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.stored((row + usize::from(self.has_header)) * self.width + column)
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        (0..self.rows()).map(move |row| self.cell(row, column))
    }

    fn stored(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }

    /// Where a cell is written, and words that quote it and name its row and column.
    pub fn locate(&self, row: usize, column: usize) -> (Span, String) {
        let stored = row + usize::from(self.has_header);
        let (span, number) = match &self.origin {
            DataOrigin::Story(spans) => (spans[stored * self.width + column], row + 1),
            DataOrigin::File(file) => file.locate(stored, column),
        };
        let (cell, name) = (self.cell(row, column), self.name(column));
        let shown = &cell[..cell.floor_char_boundary(60)];
        let name = if self.has_header && !name.is_empty() { format!("`{name}`") } else { (column + 1).to_string() };
        (span, format!("`{shown}{}` in row {number}, column {name},", if shown == cell { "" } else { "…" }))
    }
}

impl PartialEq for Dataset {
    fn eq(&self, other: &Self) -> bool {
        let content = |data: &Self| (data.width, data.has_header, data.delimiter());
        content(self) == content(other) && self.text == other.text && self.ends == other.ends
    }
}

/// What a first row is, judged by the cells after its label.
#[derive(Clone, Copy, PartialEq)]
enum FirstRow {
    Header,
    /// One number that may be a year.
    Year,
    Numbers,
}

impl FirstRow {
    fn of(cells: &[&str]) -> Self {
        let after_label = cells.iter().skip(usize::from(cells.len() > 1));
        let values: Vec<&str> = after_label.map(|cell| cell.trim()).filter(|cell| !is_gap(cell)).collect();
        let is_year = |cell: &&str| cell.parse().is_ok_and(|year: u16| (1800..2200).contains(&year));
        match values.len() {
            _ if cells.first().is_none_or(|corner| corner.trim().is_empty()) => Self::Header,
            _ if values.is_empty() || !values.iter().all(|cell| is_number(cell)) => Self::Header,
            1 if is_year(&values[0]) => Self::Year,
            _ if values.iter().all(is_year) => Self::Header,
            _ => Self::Numbers,
        }
    }

    fn is_header(self) -> bool {
        self != Self::Numbers
    }

    fn warning(self, at: Span) -> Option<Diagnostic> {
        let (message, hint) = match self {
            Self::Header => return None,
            Self::Year => (
                "this row is read as the header, because its number looks like a year",
                "if it is data, put a header above it; if not, add a word to the year",
            ),
            Self::Numbers => (
                "this row is read as data, because it has numbers where a header has names",
                "put a header above it; if it is the header, empty its first cell",
            ),
        };
        Some(Diagnostic::warning(Code::BadValue, at, message).hint(hint))
    }
}
