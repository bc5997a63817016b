//! Where a table's cells go, and how they are painted.

use std::sync::{Arc, OnceLock};

use kurbo::{Point, Rect, Shape, Size};
use peniko::Color;

use super::FONT_SIZE;
use super::content::{Column, TableContent, unmarked};
use crate::assets::data::{has_decimal_point, is_number};
use crate::assets::label::{Label, Lettering};
use crate::assets::typeset::{TokenKind, Tone};
use crate::display::Item;
use crate::sprite::parts::{Aspect, PartLook, PartStyles};
use crate::sprite::text::{BAND, DIMMED, Highlight, depth_of_lines, lettering};
use crate::sprite::{GridColumn, Piece, PieceKind, Sheet, TableGrid};
use crate::value::{Paint, Part, PartMap, Props, lerp};

// In font sizes.
const GUTTER: f64 = 1.6;
const INSET: f64 = 0.4;
const PADDING: f64 = 0.42;

/// Text wraps to no less than the first, and without a `w` at the second.
const COLUMN_WIDTHS: [f64; 2] = [7.0, 20.0];

/// A longer word, such as an address, is broken.
const LONGEST_WORD: f64 = 32.0;

pub struct TableLayout {
    pub size: Size,
    em: f64,
    /// The header too.
    rows: Vec<Row>,
    columns: Vec<GridColumn>,
    parts: OnceLock<Arc<PartMap>>,
}

/// What a table's picture depends on, but not its layout.
pub struct TableLook {
    pub ink: Color,
    pub accent: Paint,
    pub reveal: f64,
    pub highlight: Arc<Highlight>,
    pub styles: Option<Arc<PartStyles>>,
}

struct Row {
    bottom: f64,
    /// Each with its top left corner.
    cells: Vec<(Label, Point)>,
}

/// A number is never Markdown, whatever its currency sign.
fn cell_label(lettering: &Lettering, text: &str) -> Label {
    if is_number(text) && !text.starts_with('*') { lettering.label(text) } else { lettering.inline_markdown(text) }
}

/// The part of a number from its decimal mark on, or else what follows its digits.
fn tail(number: &str, has_point: bool) -> &str {
    let mark = number.rfind(if has_point { '.' } else { ',' }).filter(|_| is_number(number));
    let digits_end = || number.rfind(|c: char| c.is_ascii_digit()).map_or(number.len(), |last| last + 1);
    &number[mark.unwrap_or_else(digits_end)..]
}

impl TableLayout {
    /// At the largest font size, up to the one asked for, at which it fits the sides that are given.
    pub fn fitted(content: &TableContent, props: &dyn Props, sides: [Option<f64>; 2]) -> Self {
        let wanted = Self::new(content, props, props.get(&FONT_SIZE), sides);
        let share = |side: Option<f64>, needed: f64| side.map_or(1.0, |side| (side / needed).min(1.0));
        match share(sides[0], wanted.size.width).min(share(sides[1], wanted.size.height)) {
            0.9999.. => wanted,
            share => Self::new(content, props, wanted.em * share, sides),
        }
    }

    fn new(content: &TableContent, props: &dyn Props, em: f64, [width, height]: [Option<f64>; 2]) -> Self {
        let header = usize::from(content.has_header);
        let plain = lettering(props, em);
        let lettering = |column: &Column, row: usize| match row < header {
            true => plain.clone().weighted(600.0),
            false => Lettering { tabular: column.is_numeric, ..plain.clone().weighted(400.0) },
        };
        let measure = |column: &Column, row: usize, text: &str| cell_label(&lettering(column, row), text).size().width;
        // Numbers are set in from the right by what their tails lack, so that their decimal marks line up.
        let indents = |column: &Column| -> Vec<f64> {
            let body = &column.cells[header..];
            let has_point = has_decimal_point(body.iter().map(|cell| unmarked(cell)));
            let tails = || body.iter().map(|cell| measure(column, header, tail(unmarked(cell), has_point)));
            let longest = if column.is_numeric { tails().fold(0.0, f64::max) } else { 0.0 };
            std::iter::repeat_n(0.0, header).chain(tails().map(|tail| (longest - tail).max(0.0))).collect()
        };
        let indents: Vec<Vec<f64>> = content.columns.iter().map(indents).collect();
        let limits = |(column, indents): (&Column, &Vec<f64>)| {
            let cells = || column.cells.iter().enumerate();
            let whole = cells().map(|(row, cell)| measure(column, row, cell) + indents[row]).fold(0.0, f64::max);
            let [least, most] = COLUMN_WIDTHS.map(|width| width * em);
            if column.is_numeric || whole <= least {
                return [whole; 2];
            }
            let longest_word = |(row, cell): (usize, &String)| cell_label(&lettering(column, row), cell).narrowest();
            let least = cells().map(longest_word).filter(|word| *word < LONGEST_WORD * em).fold(least, f64::max);
            [least, if width.is_some() { whole } else { whole.min(most).max(least) }]
        };
        let limits: Vec<[f64; 2]> = content.columns.iter().zip(&indents).map(limits).collect();
        let gaps = limits.len().saturating_sub(1) as f64;
        let [least, most] =
            [0, 1].map(|end| limits.iter().map(|it| it[end]).sum::<f64>() + (gaps * GUTTER + 2.0 * INSET) * em);
        let total = width.unwrap_or(most).max(least);
        let unwrapped = if total >= most { 1.0 } else { (total - least) / (most - least) };
        let gutter = GUTTER * em + (total - most).max(0.0) / gaps.max(1.0);

        let mut rows: Vec<Row> = (0..header + content.rows).map(|_| Row { bottom: 0.0, cells: Vec::new() }).collect();
        let mut left = INSET * em;
        let mut columns = Vec::new();
        for ((column, [least, most]), indents) in content.columns.iter().zip(limits).zip(indents) {
            let room = lerp(least, most, unwrapped);
            for (row, text) in column.cells.iter().enumerate() {
                let wraps = measure(column, row, text) > room + 0.01;
                let own = if wraps { lettering(column, row).wrapped(room + 0.01) } else { lettering(column, row) };
                let label = cell_label(&own, text);
                let x = if column.is_numeric { left + room - indents[row] - label.size().width } else { left };
                rows[row].cells.push((label, Point::new(x, 0.0)));
            }
            columns.push(GridColumn { left, right: left + room, is_numeric: column.is_numeric });
            left += room + gutter;
        }
        if content.left_out > 0 {
            let note = plain.clone().weighted(400.0).label(&format!("… and {} more rows", content.left_out));
            rows.push(Row { bottom: 0.0, cells: vec![(note, Point::new(INSET * em, 0.0))] });
        }
        let text_height = |row: &Row| row.cells.iter().map(|cell| cell.0.size().height).fold(1.25 * em, f64::max);
        let spare = height.map_or(0.0, |height| height - rows.iter().map(text_height).sum::<f64>());
        let (padding, mut top) = ((spare / (2 * rows.len().max(1)) as f64).max(PADDING * em), 0.0);
        for row in &mut rows {
            row.cells.iter_mut().for_each(|(_, corner)| corner.y = top + padding);
            top += text_height(row) + 2.0 * padding;
            row.bottom = top;
        }
        Self { size: Size::new(total, top), em, rows, columns, parts: OnceLock::new() }
    }

    pub fn grid(&self, content: &TableContent) -> TableGrid {
        let row_bottoms = self.rows.iter().map(|row| row.bottom).collect();
        TableGrid { width: self.size.width, columns: self.columns.clone(), row_bottoms, has_header: content.has_header }
    }

    /// Its rows by their first cells, its columns, and its cells as `column.row`. The first of a name has it.
    pub fn parts(&self, content: &TableContent) -> &Arc<PartMap> {
        self.parts.get_or_init(|| {
            let (mut rows, mut columns, mut cells) = (PartMap::new(), PartMap::new(), PartMap::new());
            let (header, mut top) = (usize::from(content.has_header), 0.0);
            for (index, row) in self.rows.iter().enumerate().take(header + content.rows) {
                let name = content.columns.first().map(|first| Arc::<str>::from(&*first.cells[index]));
                let name = name.filter(|name| index >= header && !name.is_empty());
                for ((label, corner), column) in row.cells.iter().zip(&content.columns) {
                    let mut cell = Part::boxed(Rect::from_origin_size(*corner, label.size()));
                    let whole = columns.entry(column.name.as_str().into()).or_insert_with(|| cell.clone());
                    *whole = whole.widened(cell.bounds);
                    if let Some(name) = &name {
                        cell.within = Some(name.clone());
                        cells.entry(format!("{}.{name}", column.name).into()).or_insert(cell);
                    }
                }
                if let Some(name) = name {
                    rows.entry(name).or_insert(Part::boxed(Rect::new(0.0, top, self.size.width, row.bottom)));
                }
                top = row.bottom;
            }
            for (name, part) in columns.into_iter().chain(cells) {
                rows.entry(name).or_insert(part);
            }
            Arc::new(rows)
        })
    }

    /// In a morph, rows are lines, and cells pair by their column and by the first cell of their row.
    pub fn paint(&self, content: &TableContent, look: &TableLook, sheet: &mut Sheet) {
        let (em, header) = (self.em, usize::from(content.has_header));
        self.paint_bands(header, look, sheet);
        let TableLook { ink: whole_ink, accent, reveal, highlight, styles } = look;
        for (index, row) in self.rows.iter().enumerate() {
            let shown = reveal * content.items().max(1) as f64 - index.saturating_sub(header) as f64;
            if shown < 1e-9 {
                break;
            }
            let is_header = index < header;
            let line = index as u32;
            let dimming = if is_header { 0.0 } else { highlight.dimming_of(index - header) };
            let name = content.columns.first().and_then(|first| first.cells.get(index)).filter(|_| !is_header);
            for ((label, corner), column) in row.cells.iter().zip(&content.columns) {
                let edge = if column.is_numeric { label.size().width } else { 0.0 };
                let cell =
                    Piece::text(PieceKind::Token(TokenKind::Word), (name, &column.name), *corner + (edge, 0.0), em);
                let look = styles.as_ref().map_or_else(PartLook::default, |styles| {
                    let own = name.map(|name| format!("{}.{name}", column.name));
                    let names = [Some(&column.name).filter(|column| name != Some(column)), name, own.as_ref()];
                    styles.look(names.into_iter().flatten().map(String::as_str), self.parts(content))
                });
                let opacity = (look.opacity * shown.min(1.0) * lerp(1.0, DIMMED, dimming)) as f32;
                let color = Paint::Solid(look.color(Aspect::Color, *whole_ink));
                sheet.transformed(look.transform, |sheet| {
                    label.paint_accented(*corner, &color, accent, opacity, sheet.add(Piece { line, ..cell }))
                });
            }
            let (thickness, tone) =
                if is_header { (em / 14.0, Tone::Accent(0.6)) } else { (em / 28.0, Tone::Faint(0.16)) };
            let color = tone.accented(&Paint::Solid(*whole_ink), accent).plain_color();
            let rule = Rect::new(0.0, row.bottom - thickness, self.size.width, row.bottom);
            let piece = Piece::new(PieceKind::Token(TokenKind::Punctuation), name, rule);
            sheet
                .add(Piece { line, em, ..piece })
                .push(Item::solid(rule.to_path(1.0), color.multiply_alpha(shown.min(1.0) as f32)));
        }
    }

    fn paint_bands(&self, header: usize, look: &TableLook, sheet: &mut Sheet) {
        let edge = |rows: usize| self.rows[..(header + rows).min(self.rows.len())].last().map_or(0.0, |row| row.bottom);
        let depth = |rows: f64| depth_of_lines(rows, edge);
        let color = if look.accent.is_none() { look.ink } else { look.accent.plain_color() };
        for band in &look.highlight.bands {
            let area = Rect::new(0.0, depth(band.top), self.size.width, depth(band.bottom));
            let color = color.multiply_alpha((1.3 * BAND * band.strength * look.reveal) as f32);
            sheet.add(Piece::new(PieceKind::Guide, "highlight", area)).push(Item::solid(area.to_path(1.0), color));
        }
    }
}
