//! CSV as spreadsheets save it: any usual delimiter, blank lines, and titles and notes around the table.

use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};

use super::{Dataset, FirstRow, Origin};
use crate::source::{Code, Diagnostic, FileId, Result, Span};

/// The later ones win a tie, because they are less likely to be part of a cell.
const DELIMITERS: [u8; 4] = *b"|,;\t";
/// The delimiter and the header are found among this many rows.
const SAMPLE: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct File {
    id: FileId,
    text: Arc<str>,
    pub delimiter: u8,
    row_starts: Vec<u32>,
}

struct Row {
    start: usize,
    cells: StringRecord,
    follows_blank: bool,
}

impl Dataset {
    /// Reads the text of a CSV file. It may come with a warning.
    pub fn from_csv(id: FileId, text: &Arc<str>) -> Result<(Self, Option<Diagnostic>)> {
        let delimiter = DELIMITERS.into_iter().max_by_key(|delimiter| usual_width(text, *delimiter).0);
        let delimiter = delimiter.filter(|found| usual_width(text, *found).0 > 0).unwrap_or(b',');
        let mut file = File { id, text: text.clone(), delimiter, row_starts: Vec::new() };
        let sample: Vec<Row> = rows(text, delimiter).take(SAMPLE).collect();
        let titles = count_titles(&sample);
        let Some(first) = sample.get(titles) else {
            return Err(Diagnostic::error(Code::BadValue, file.line_at(0), "this file has no rows")
                .hint("save it with a header, and the data below that"));
        };
        let mut data = Self::new(first.cells.len(), Origin::Story(Vec::new()));
        let (mut notes_from, mut last) = (None, None);
        for row in rows(text, delimiter).skip(titles) {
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
            last = Some(row);
        }
        last.map_or(Ok(()), |last| file.check_quotes(&last))?;
        data.ends.truncate(notes_from.unwrap_or(file.row_starts.len()) * data.width);
        let (kind, at) = (first.kind(), file.line_at(first.start));
        data.origin = Origin::File(file);
        let data = data.finish(kind.is_header());
        let is_empty = Diagnostic::warning(Code::BadValue, at, "there are no rows below this header").hint("add some");
        let warning = if data.rows() == 0 { Some(is_empty) } else { kind.warning(at) };
        Ok((data, warning))
    }
}

/// The rows in which anything is written.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut after_blank = false;
    // Text in memory, in rows of any length, gives no errors.
    reader.into_records().flatten().filter_map(move |cells| {
        let position = cells.position()?.byte() as usize;
        let start = text.len() - text.get(position..)?.trim_start_matches('\n').len();
        let row = Row { start, cells, follows_blank: after_blank || start > position };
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
fn count_titles(sample: &[Row]) -> usize {
    let mut reaches: Vec<usize> = sample.iter().map(Row::reach).filter(|reach| *reach > 1).collect();
    reaches.sort_unstable();
    let usual = reaches.get(reaches.len() / 2).copied().unwrap_or(1);
    let is_title = |index: usize| {
        let (row, next) = (&sample[index], sample.get(index + 1));
        let is_prose = row.has_spaced_cells() && next.is_some_and(|next| !next.has_spaced_cells());
        let is_alone = row.filled() == 1 && (usual > 2 || !row.cells[0].trim().is_empty());
        row.reach() < usual || usual > 1 && is_alone || is_prose && next.is_some_and(Row::is_header)
    };
    let titles = (0..sample.len()).take_while(|index| is_title(*index)).count();
    // Numbers right below a shorter row are too many for their header, which is an error and no title.
    match (titles.checked_sub(1).map(|last| &sample[last]), sample.get(titles)) {
        (Some(last), Some(first)) if !first.is_header() && (last.filled() > 1 || first.is_split_number()) => titles - 1,
        (_, None) => 0,
        _ => titles,
    }
}

impl Row {
    /// How many cells there are up to the last that is not empty.
    fn reach(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    fn has_spaced_cells(&self) -> bool {
        self.cells.iter().skip(1).any(|cell| cell.starts_with(' '))
    }

    /// Whether it could be one number with a decimal comma.
    fn is_split_number(&self) -> bool {
        self.cells.len() == 2 && self.cells.iter().all(|cell| cell.parse::<i64>().is_ok())
    }

    fn kind(&self) -> FirstRow {
        let cells: Vec<&str> = self.cells.iter().collect();
        // A table that starts further to the right has one empty corner at most.
        let margin = cells.iter().take_while(|cell| cell.trim().is_empty()).count().saturating_sub(1);
        FirstRow::of(&cells[margin..])
    }

    fn is_header(&self) -> bool {
        self.kind().is_header()
    }
}

impl File {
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

    fn too_wide(&self, row: &Row, width: usize) -> Diagnostic {
        let (span, line) = self.cell_at(row.start, width);
        let message = format!("row {line} has {} cells, but the header has {width}", row.reach());
        Diagnostic::error(Code::BadValue, span, message).hint(format!(
            "put a cell that has a `{}` in it in double quotes, or name every column",
            char::from(self.delimiter).escape_default()
        ))
    }

    /// A quote that is never closed makes one cell of all that follows it.
    fn check_quotes(&self, last: &Row) -> Result<()> {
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
