//! A table on a slide.

use std::fmt::Write;

use kurbo::{Affine, Point, Rect};
use peniko::Color;

use super::geometry::{ShapeFrame, length};
use super::leaves::Leaf;
use super::paint::{self, NO_FILL};
use super::shapes::{Object, ObjectBody};
use super::text::{TextFlow, TextWriter, is_broken};
use crate::display::{Brush, Command, LineAlign};
use crate::document::{PageTable, TableCell};

/// The style that has no fills and no lines.
const NO_STYLE: &str = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}";
/// The attributes and the content of a border's element.
const NO_BORDER: &str = r#" w="0"><a:noFill/>"#;
/// The room that the text of an outer column gets to spare, in font sizes, since it may be wider in another font.
const SPARE_WIDTH: f64 = 0.4;

/// The line under a row.
pub struct Rule {
    /// The index of the leaf that draws it.
    pub leaf: usize,
    border: String,
}

/// The rule under each row, if it has one.
pub fn rules(table: &PageTable, leaves: &[Leaf], background: Color, emu: f64) -> Vec<Option<Rule>> {
    let under = |row: Rect| {
        leaves.iter().enumerate().find_map(|(index, leaf)| {
            let Command::Fill(fill) = &leaf.item.command else { return None };
            let Brush::Solid(color) = fill.brush else { return None };
            let bounds = leaf.item.bounds;
            // The band of a highlight ends where a row does too.
            let is_rule = (bounds.y1 - row.y1).abs() < 0.1 && bounds.height() < row.height() / 4.0;
            is_rule.then(|| {
                // LibreOffice draws every border opaque.
                let color = background.lerp_rect(color.with_alpha(1.0), color.components[3] * leaf.opacity);
                Rule {
                    leaf: index,
                    border: format!(r#" w="{}">{}"#, length(bounds.height() * emu), paint::solid(color)),
                }
            })
        })
    };
    let rows = table.rows.iter().map(|row| Rect { y0: row.top, y1: row.bottom, ..table.frame });
    rows.map(|row| under(table.transform.transform_rect_bbox(row))).collect()
}

/// A cell with a formula stays empty, and its words and shapes lie over it.
pub fn holds(cell: &TableCell) -> bool {
    !cell.paragraphs.iter().any(is_broken)
}

/// Takes a table that is upright, as a slide's must be.
pub fn table(table: &PageTable, rules: &[Option<Rule>], writer: &mut TextWriter, emu: f64) -> Object {
    let to_slide = Affine::scale(emu) * table.transform;
    let [across, _, _, down, ..] = to_slide.as_coeffs();
    let to_table = |cell: &TableCell| table.transform.inverse() * cell.text.transform;
    let size_of = |cell: &TableCell| Some(cell.paragraphs[0].runs.first()?.size() * to_table(cell).spectral_norm());
    let font_size = table.cells().find_map(size_of).unwrap_or_default();
    let edges = edges(table, SPARE_WIDTH * font_size);
    let mut xml = format!(
        r#"<a:tbl><a:tblPr firstRow="{}"><a:tableStyleId>{NO_STYLE}</a:tableStyleId></a:tblPr><a:tblGrid>"#,
        u8::from(table.has_header)
    );
    for [left, right] in edges.array_windows() {
        _ = write!(xml, r#"<a:gridCol w="{}"/>"#, length((right - left) * across));
    }
    xml += "</a:tblGrid>";
    let mut border_above = NO_BORDER;
    for (row, rule) in table.rows.iter().zip(rules) {
        _ = write!(xml, r#"<a:tr h="{}">"#, length((row.bottom - row.top) * down));
        let border_below = rule.as_ref().map_or(NO_BORDER, |rule| &rule.border);
        for ((cell, column), [left, right]) in row.cells.iter().zip(&table.columns).zip(edges.array_windows()) {
            let (before, after) = (column.start - left, right - column.end);
            let (paragraphs, [left, right], top) = match cell.filter(holds) {
                Some(cell) => {
                    writer.scale = cell.text.transform.spectral_norm() * emu;
                    let flows: Vec<_> = cell.paragraphs.iter().map(TextFlow::whole).collect();
                    let margins = match cell.align {
                        LineAlign::Left | LineAlign::Justify => [before, 0.0],
                        LineAlign::Center => [before - after, after - before],
                        LineAlign::Right => [0.0, after],
                    };
                    let top = (to_table(&cell) * Point::new(0.0, flows[0].frame().y0)).y - row.top;
                    (writer.paragraphs(&flows, cell.paragraphs[0].passage.frame, Some(cell.align)), margins, top)
                }
                None => {
                    writer.scale = down;
                    (format!(r#"<a:p><a:endParaRPr sz="{}"/></a:p>"#, writer.font_size(font_size)), [before, 0.0], 0.0)
                }
            };
            let [left, right, top] = [left * across, right * across, top * down].map(|margin| length(margin).max(0));
            _ = write!(xml, "<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{paragraphs}</a:txBody>");
            _ = write!(xml, r#"<a:tcPr marL="{left}" marR="{right}" marT="{top}" marB="0" anchor="t">"#);
            for (side, border) in [("L", NO_BORDER), ("R", NO_BORDER), ("T", border_above), ("B", border_below)] {
                _ = write!(xml, "<a:ln{side}{border}</a:ln{side}>");
            }
            _ = write!(xml, "{NO_FILL}</a:tcPr></a:tc>");
        }
        xml += "</a:tr>";
        border_above = border_below;
    }
    let rect = to_slide.transform_rect_bbox(Rect { x0: edges[0], x1: edges[edges.len() - 1], ..table.frame });
    Object { frame: ShapeFrame::upright(rect), body: ObjectBody::Table(xml + "</a:tbl>") }
}

/// Each column reaches halfway to its neighbours, and the outer ones at least `spare` past their text.
fn edges(PageTable { frame, columns, .. }: &PageTable, spare: f64) -> Vec<f64> {
    let first = columns.first().map(|first| frame.x0.min(first.start - spare));
    let between = columns.array_windows().map(|[left, right]| left.end.midpoint(right.start));
    let last = columns.last().map(|last| frame.x1.max(last.end + spare));
    first.into_iter().chain(between).chain(last).collect()
}
