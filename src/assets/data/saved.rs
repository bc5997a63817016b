//! CSV as spreadsheets save it: any usual delimiter, blank lines, and titles and notes around the table.

use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};

use super::{DataOrigin, Dataset, FirstRow, tables};
use crate::source::{Code, Diagnostic, FileId, Result, Span};

/// The later ones win a tie, because they are less likely to be part of a cell.
const DELIMITERS: [u8; 4] = *b"|,;\t";
/// The delimiter and the header are found among this many rows.
const SAMPLE: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct CsvFile {
    id: FileId,
    text: Arc<str>,
    pub delimiter: u8,
    row_starts: Vec<u32>,
}

pub(super) struct CsvRow {
    start: usize,
    pub cells: StringRecord,
    pub follows_blank: bool,
}

impl Dataset {
    /// Reads the text of a CSV file. It may come with a warning.
    pub fn from_csv(id: FileId, text: &Arc<str>) -> Result<(Self, Option<Diagnostic>)> {
        let delimiter = DELIMITERS.into_iter().max_by_key(|delimiter| usual_width(text, *delimiter).0);
        let delimiter = delimiter.filter(|found| usual_width(text, *found).0 > 0).unwrap_or(b',');
        let mut file = CsvFile { id, text: text.clone(), delimiter, row_starts: Vec::new() };
        let sample: Vec<CsvRow> = rows(text, delimiter).take(SAMPLE).collect();
        let titles = count_titles(&sample);
        let Some(first) = sample.get(titles) else {
            return Err(Diagnostic::error(Code::BadValue, file.line_at(0), "this file has no rows")
                .hint("save it with a header, and the data below that"));
        };
        let mut data = Self::new(first.cells.len(), DataOrigin::Story(Vec::new()));
        let mut notes_from = None;
        let mut last: Option<CsvRow> = None;
        // The last row of the table itself, where `last` may be a note.
        let mut last_full: Option<CsvRow> = None;
        let mut other_table = tables::among_titles(&sample[..titles]).map(|header| header.start);
        let mut rest = rows(text, delimiter).skip(titles).peekable();
        while let Some(row) = rest.next() {
            let stands_apart = (row.follows_blank || notes_from.is_some()) && file.row_starts.len() > 1;
            let previous = last_full.as_ref().or(last.as_ref()).filter(|_| stands_apart);
            if previous.is_some_and(|previous| tables::is_new_header(&row, rest.peek(), first, previous)) {
                other_table.get_or_insert(row.start);
                break;
            }
            if row.reach() > data.width {
                return Err(file.too_wide(&row, data.width));
            }
            // Lines of one cell that end the file, apart from the table, are notes.
            let is_apart =
                row.follows_blank || notes_from.is_some() || !row.cells[0].starts_with(char::is_alphanumeric);
            let is_note = first.reach() > 1 && row.reach() == 1 && is_apart;
            notes_from = is_note.then(|| notes_from.unwrap_or(file.row_starts.len()));
            data.push(&row.cells, Span::new(id, row.start..row.start))?;
            file.row_starts.push(row.start as u32);
            let before = last.replace(row);
            last_full = if is_note { last_full.or(before) } else { None };
        }
        last.map_or(Ok(()), |last| file.check_quotes(&last))?;
        data.ends.truncate(notes_from.unwrap_or(file.row_starts.len()) * data.width);
        let (kind, at) = (first.kind(), file.line_at(first.start));
        let other_table = other_table.map(|start| file.line_at(start));
        data.origin = DataOrigin::File(file);
        let data = data.finish(kind.is_header());
        let is_empty = Diagnostic::warning(Code::BadValue, at, "there are no rows below this header").hint("add some");
        let left_out = other_table.map(|at| {
            Diagnostic::warning(Code::LeftOut, at, "this file has more than one table, and this one is left out")
                .hint("save each table as a file of its own")
        });
        let beside = data.table_beside().map(|column| {
            let message = "another table seems to start in this column, but its rows are read as those of the first";
            Diagnostic::warning(Code::BadValue, data.locate(0, column).0, message)
                .hint("save each table as a file of its own, or remove the empty column")
        });
        let warning = if data.rows() == 0 { Some(is_empty) } else { left_out.or(beside).or_else(|| kind.warning(at)) };
        Ok((data, warning))
    }
}

/// The rows in which anything is written.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = CsvRow> {
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut after_blank = false;
    // Text in memory, in rows of any length, gives no errors.
    reader.into_records().flatten().filter_map(move |cells| {
        let position = cells.position()?.byte() as usize;
        let start = text.len() - text.get(position..)?.trim_start_matches('\n').len();
        let row = CsvRow { start, cells, follows_blank: after_blank || start > position };
        after_blank = row.reach() == 0;
        (!after_blank).then_some(row)
    })
}

/// How many of the first rows share a number of cells above one, and that number.
fn usual_width(text: &str, delimiter: u8) -> (usize, usize) {
    let widths: Vec<usize> = rows(text, delimiter).take(SAMPLE).map(|row| row.cells.len()).collect();
    let count = |width: &usize| (widths.iter().filter(|other| *other == width).count(), *width);
    widths.iter().filter(|width| **width > 1).map(count).max().unwrap_or_default()
}

/// How many rows stand above the header.
fn count_titles(sample: &[CsvRow]) -> usize {
    let mut reaches: Vec<usize> = sample.iter().map(CsvRow::reach).filter(|reach| *reach > 1).collect();
    reaches.sort_unstable();
    let usual = reaches.get(reaches.len() / 2).copied().unwrap_or(1);
    let is_title = |index: usize| {
        let (row, next) = (&sample[index], sample.get(index + 1));
        let is_prose = row.has_spaced_cells() && next.is_some_and(|next| !next.has_spaced_cells());
        let is_alone = row.filled() == 1 && (usual > 2 || !row.cells[0].trim().is_empty());
        row.reach() < usual || usual > 1 && is_alone || is_prose && next.is_some_and(CsvRow::is_header)
    };
    let titles = (0..sample.len()).take_while(|index| is_title(*index)).count();
    // Numbers right below a shorter row are too many for their header, which is an error and no title.
    match (titles.checked_sub(1).map(|last| &sample[last]), sample.get(titles)) {
        (Some(last), Some(first)) if !first.is_header() && (last.filled() > 1 || first.is_split_number()) => titles - 1,
        (_, None) => 0,
        _ => titles,
    }
}

impl CsvRow {
    /// How many cells there are up to the last that is not empty.
    pub fn reach(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    fn has_spaced_cells(&self) -> bool {
        self.cells.iter().skip(1).any(|cell| cell.starts_with(' '))
    }

    /// Whether it could be one number with a decimal comma.
    fn is_split_number(&self) -> bool {
        self.cells.len() == 2 && self.cells.iter().all(|cell| cell.parse::<i64>().is_ok())
    }

    pub fn kind(&self) -> FirstRow {
        let cells: Vec<&str> = self.cells.iter().collect();
        // A table that starts further to the right has one empty corner at most.
        let margin = cells.iter().take_while(|cell| cell.trim().is_empty()).count().saturating_sub(1);
        FirstRow::of(&cells[margin..])
    }

    pub fn is_header(&self) -> bool {
        self.kind().is_header()
    }
}

impl CsvFile {
    fn line_at(&self, start: usize) -> Span {
        Span::new(self.id, start..start + self.text[start..].find('\n').unwrap_or(self.text.len() - start))
    }

    /// Where a cell is, and the number of its line.
    pub fn locate(&self, row: usize, column: usize) -> (Span, usize) {
        self.cell_at(self.row_starts[row] as usize, column)
    }

    fn cell_at(&self, row_start: usize, column: usize) -> (Span, usize) {
        let (mut start, mut end, mut passed, mut is_quoted) = (row_start, self.text.len(), 0, false);
        for (at, byte) in self.text.bytes().enumerate().skip(row_start) {
            is_quoted ^= byte == b'"' && self.text.as_bytes()[start] == b'"';
            if !is_quoted && (byte == b'\n' || byte == self.delimiter) {
                if passed == column || byte == b'\n' {
                    end = at;
                    break;
                }
                (start, passed) = (at + 1, passed + 1);
            }
        }
        (Span::new(self.id, start..end), self.text[..row_start].matches('\n').count() + 1)
    }

    fn too_wide(&self, row: &CsvRow, width: usize) -> Diagnostic {
        let (span, line) = self.cell_at(row.start, width);
        let message = format!("row {line} has {} cells, but the header has {width}", row.reach());
        Diagnostic::error(Code::BadValue, span, message).hint(format!(
            "put a cell that has a `{}` in it in double quotes, or name every column",
            char::from(self.delimiter).escape_default()
        ))
    }

    /// A quote that is never closed makes one cell of all that follows it.
    fn check_quotes(&self, last: &CsvRow) -> Result<()> {
        let (span, line) = self.cell_at(last.start, last.cells.len() - 1);
        let cell = &self.text[span.bytes()];
        if cell.starts_with('"') && cell.matches('"').count() % 2 == 1 {
            let quote = Span { end: span.start + 1, ..span };
            return Err(Diagnostic::error(Code::BadValue, quote, format!("a quote in row {line} is never closed"))
                .hint("close it, or remove it"));
        }
        Ok(())
    }
}
