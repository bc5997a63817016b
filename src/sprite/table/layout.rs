//! Where a table's cells go, and how they are painted.

use std::sync::{Arc, OnceLock};

use kurbo::{Point, Rect, Shape, Size};
use peniko::Color;

use super::FONT_SIZE;
use super::content::{Column, Content};
use crate::assets::data::{has_decimal_point, is_number};
use crate::assets::label::{Label, Lettering};
use crate::assets::typeset::TokenKind;
use crate::display::Item;
use crate::sprite::parts::{Aspect, PartLook, PartStyles};
use crate::sprite::text::lettering;
use crate::sprite::{GridColumn, Piece, PieceKind, Sheet, TableGrid};
use crate::value::{Part, PartMap, Props};

// In font sizes.
const GUTTER: f64 = 1.6;

const INSET: f64 = 0.4;

const PADDING: f64 = 0.42;

/// Text wraps to no less than the first, and without a `w` at the second.
const COLUMN_WIDTHS: [f64; 2] = [7.0, 20.0];

pub struct Layout {
    pub size: Size,
    em: f64,
    /// The header too.
    rows: Vec<Row>,
    columns: Vec<GridColumn>,
    parts: OnceLock<Arc<PartMap>>,
}

struct Row {
    bottom: f64,
    /// Each with its top left corner.
    cells: Vec<(Label, Point)>,
}

/// The part of a number from its decimal mark on, or else what follows its digits.
fn tail(number: &str, has_point: bool) -> &str {
    let mark = number.rfind(if has_point { '.' } else { ',' }).filter(|_| is_number(number));
    let digits_end = || number.rfind(|c: char| c.is_ascii_digit()).map_or(number.len(), |last| last + 1);
    &number[mark.unwrap_or_else(digits_end)..]
}

impl Layout {
    /// At the largest font size, up to the one asked for, at which it fits the sides that are given.
    pub fn fitted(content: &Content, props: &dyn Props, sides: [Option<f64>; 2]) -> Self {
        let wanted = Self::new(content, props, props.get(&FONT_SIZE), sides);
        let share = |side: Option<f64>, needed: f64| side.map_or(1.0, |side| (side / needed).min(1.0));
        match share(sides[0], wanted.size.width).min(share(sides[1], wanted.size.height)) {
            0.9999.. => wanted,
            share => Self::new(content, props, wanted.em * share, sides),
        }
    }

    fn new(content: &Content, props: &dyn Props, em: f64, [width, height]: [Option<f64>; 2]) -> Self {
        let header = usize::from(content.has_header);
        let plain = lettering(props, em);
        let lettering = |column: &Column, row: usize| match row < header {
            true => plain.clone().weighted(600.0),
            false => Lettering { tabular: column.is_numeric, ..plain.clone().weighted(400.0) },
        };
        let measure = |column: &Column, row: usize, text: &str| lettering(column, row).label(text).size().width;
        // Numbers are set in from the right by what their tails lack, so that their decimal marks line up.
        let indents = |column: &Column| -> Vec<f64> {
            let body = &column.cells[header..];
            let has_point = has_decimal_point(body.iter().map(String::as_str));
            let tails = || body.iter().map(|cell| measure(column, header, tail(cell, has_point)));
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
            let words = cells().flat_map(|(row, cell)| cell.split_whitespace().map(move |word| (row, word)));
            let least = words
                .filter(|(_, word)| word.len() < 60)
                .map(|(row, it)| measure(column, row, it))
                .fold(least, f64::max);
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
            let room = crate::value::lerp(least, most, unwrapped);
            for (row, text) in column.cells.iter().enumerate() {
                let wraps = measure(column, row, text) > room + 0.01;
                let label = if wraps { lettering(column, row).wrapped(room + 0.01) } else { lettering(column, row) }
                    .label(text);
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

    pub fn grid(&self, content: &Content) -> TableGrid {
        let row_bottoms = self.rows.iter().map(|row| row.bottom).collect();
        TableGrid { width: self.size.width, columns: self.columns.clone(), row_bottoms, has_header: content.has_header }
    }
}

impl Layout {
    /// Its rows by their first cells, its columns, and its cells as `column.row`. The first of a name has it.
    pub fn parts(&self, content: &Content) -> &Arc<PartMap> {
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
    pub fn paint(
        &self,
        content: &Content,
        whole_ink: Color,
        reveal: f64,
        styles: Option<&PartStyles>,
        sheet: &mut Sheet,
    ) {
        let (em, header) = (self.em, usize::from(content.has_header));
        for (index, row) in self.rows.iter().enumerate() {
            let shown = reveal * content.items().max(1) as f64 - index.saturating_sub(header) as f64;
            if shown < 1e-9 {
                break;
            }
            let (ink, is_header) = (whole_ink.multiply_alpha(shown.min(1.0) as f32), index < header);
            let line = index as u32;
            let name = content.columns.first().and_then(|first| first.cells.get(index)).filter(|_| !is_header);
            for ((label, corner), column) in row.cells.iter().zip(&content.columns) {
                let edge = if column.is_numeric { label.size().width } else { 0.0 };
                let cell =
                    Piece::text(PieceKind::Token(TokenKind::Word), (name, &column.name), *corner + (edge, 0.0), em);
                let look = styles.map_or_else(PartLook::default, |styles| {
                    let own = name.map(|name| format!("{}.{name}", column.name));
                    let names = [Some(&column.name).filter(|column| name != Some(column)), name, own.as_ref()];
                    styles.look(names.into_iter().flatten().map(String::as_str), self.parts(content))
                });
                let opacity = (look.opacity * shown.min(1.0)) as f32;
                let color = look.color(Aspect::Color, whole_ink).multiply_alpha(opacity);
                sheet.transformed(look.transform, |sheet| {
                    label.paint(*corner, color, sheet.add(Piece { line, ..cell }))
                });
            }
            let (thickness, alpha) = if is_header { (em / 14.0, 0.6) } else { (em / 28.0, 0.16) };
            let rule = Rect::new(0.0, row.bottom - thickness, self.size.width, row.bottom);
            let piece = Piece::new(PieceKind::Token(TokenKind::Punctuation), name, rule);
            sheet.add(Piece { line, em, ..piece }).push(Item::solid(rule.to_path(1.0), ink.multiply_alpha(alpha)));
        }
    }
}
