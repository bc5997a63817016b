//! The rows and columns of a `table` sprite, or of a table in Markdown.

use std::collections::BTreeMap;
use std::ops::Range;

use kurbo::{Affine, Rect};

use super::{PageBlock, PageBlockKind, PageText, TextParagraph};
use crate::display::LineAlign;
use crate::sprite::TableGrid;
use crate::value::lerp;

/// A table down to the last row that shows. It has at least one cell.
pub struct PageTable<'a> {
    /// From its own coordinates to the output.
    pub transform: Affine,
    pub frame: Rect,
    /// The room that the text of each column has.
    pub columns: Vec<Range<f64>>,
    pub rows: Vec<TableRow<'a>>,
    pub has_header: bool,
}

pub struct TableRow<'a> {
    pub top: f64,
    pub bottom: f64,
    /// One for each column.
    pub cells: Vec<Option<TableCell<'a>>>,
}

#[derive(Clone, Copy)]
pub struct TableCell<'a> {
    pub text: &'a PageText,
    /// Those of the text that are in the cell. There is at least one.
    pub paragraphs: &'a [TextParagraph],
    pub align: LineAlign,
}

impl PageBlock {
    pub fn tables(&self) -> Vec<PageTable<'_>> {
        if let PageBlockKind::Table(grid) = &self.kind {
            return Vec::from_iter(PageTable::of_sprite(self, grid));
        }
        let mut tables = Vec::new();
        for text in &self.texts {
            let parts = text.paragraphs.chunk_by(|a, b| a.table() == b.table());
            tables.extend(parts.filter_map(|paragraphs| PageTable::of_markdown(text, paragraphs)));
        }
        tables
    }
}

impl<'a> PageTable<'a> {
    /// Each of the sprite's texts is the cell that it stands in.
    fn of_sprite(block: &'a PageBlock, grid: &TableGrid) -> Option<Self> {
        let last_column = grid.columns.len().checked_sub(1)?;
        let mut rows: Vec<TableRow> = Vec::new();
        for text in &block.texts {
            let bounds = block.transform.inverse().transform_rect_bbox(text.bounds());
            let row = grid.row_bottoms.partition_point(|bottom| *bottom < bounds.center().y);
            let column = grid.columns.partition_point(|column| column.right < bounds.x0).min(last_column);
            if row == grid.row_bottoms.len() {
                continue;
            }
            while rows.len() <= row {
                let top = rows.last().map_or(0.0, |above| above.bottom);
                rows.push(TableRow { top, bottom: grid.row_bottoms[rows.len()], cells: vec![None; last_column + 1] });
            }
            let align = if grid.columns[column].is_numeric { LineAlign::Right } else { LineAlign::Left };
            rows[row].cells[column] = Some(TableCell { text, paragraphs: &text.paragraphs, align });
        }
        let frame = Rect::new(0.0, 0.0, grid.width, rows.last()?.bottom);
        let columns = grid.columns.iter().map(|column| column.left..column.right).collect();
        Some(Self { transform: block.transform, frame, columns, rows, has_header: grid.has_header })
    }

    /// `None` unless the paragraphs are those of a table. It starts at the first row that shows, and lacks the columns
    /// of which nothing does.
    pub fn of_markdown(text: &'a PageText, paragraphs: &'a [TextParagraph]) -> Option<Self> {
        let first = paragraphs.first()?.passage.cell?;
        let room = |paragraph: &TextParagraph| {
            let frame = paragraph.passage.frame;
            Some((paragraph.passage.cell?.column, frame.x0..frame.x1))
        };
        let rooms: BTreeMap<_, _> = paragraphs.iter().filter_map(room).collect();
        let (numbers, columns): (Vec<usize>, Vec<_>) = rooms.into_iter().unzip();
        let mut rows: Vec<TableRow> = Vec::new();
        for paragraphs in paragraphs.chunk_by(|a, b| a.passage.cell == b.passage.cell) {
            let passage = &paragraphs[0].passage;
            let place = passage.cell?;
            let row = place.row - first.row;
            while rows.len() <= row {
                let top = rows.last().map_or(first.row_frame.y0, |above| above.bottom);
                // Blank rows share the room between their neighbours.
                let bottom = match row - rows.len() {
                    0 => place.row_frame.y1,
                    blank => lerp(top, place.row_frame.y0, 1.0 / blank as f64),
                };
                rows.push(TableRow { top, bottom, cells: vec![None; columns.len()] });
            }
            let column = numbers.partition_point(|number| *number < place.column);
            rows[row].cells[column] = Some(TableCell { text, paragraphs, align: passage.align });
        }
        let frame = Rect { y1: rows.last()?.bottom, ..first.row_frame };
        Some(Self { transform: text.transform, frame, columns, rows, has_header: first.row == 0 })
    }

    pub fn cells(&self) -> impl Iterator<Item = &TableCell<'a>> {
        self.rows.iter().flat_map(|row| row.cells.iter().flatten())
    }
}
