//! A table's cells as a table on a slide.

use std::fmt::Write;

use kurbo::{Affine, Point, Rect};
use peniko::Color;

use super::geometry::{ShapeFrame, is_upright, length};
use super::leaves::Leaf;
use super::paint::{self, NO_FILL};
use super::shapes::{Object, ObjectBody};
use super::text::{TextFlow, TextWriter};
use crate::display::{Brush, Command, LineAlign};
use crate::document::PageBlock;
use crate::sprite::TableGrid;

/// The style that has no fills and no lines.
const NO_STYLE: &str = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}";

/// `leaves` have the rules under its rows. `None` for a table that is turned, which a slide's cannot be.
pub fn table(
    block: &PageBlock,
    grid: &TableGrid,
    leaves: &[Leaf],
    background: Color,
    writer: &mut TextWriter,
    emu: f64,
) -> Option<Object> {
    let to_slide = Affine::scale(emu) * block.transform;
    let rows = block.cells(grid);
    let last_row = rows.len().checked_sub(1).filter(|_| is_upright(to_slide))?;
    let [across, _, _, down, ..] = to_slide.as_coeffs();
    // Each column reaches halfway to its neighbours.
    let between = grid.columns.array_windows().map(|[left, right]| left.right.midpoint(right.left));
    let edges: Vec<_> = [0.0].into_iter().chain(between).chain([grid.width]).collect();
    let mut xml = format!(
        r#"<a:tbl><a:tblPr firstRow="{}"><a:tableStyleId>{NO_STYLE}</a:tableStyleId></a:tblPr><a:tblGrid>"#,
        u8::from(grid.has_header)
    );
    for [left, right] in edges.array_windows() {
        _ = write!(xml, r#"<a:gridCol w="{}"/>"#, length((right - left) * across));
    }
    xml += "</a:tblGrid>";
    let mut top = 0.0;
    let mut rule_above = NO_BORDER.to_owned();
    for (cells, bottom) in rows.iter().zip(&grid.row_bottoms) {
        _ = write!(xml, r#"<a:tr h="{}">"#, length((bottom - std::mem::replace(&mut top, *bottom)) * down));
        let rule = rule(leaves, (block.transform * Point::new(0.0, *bottom)).y, background, emu);
        for ((cell, column), [left, right]) in cells.iter().zip(&grid.columns).zip(edges.array_windows()) {
            let (align, margins) = match column.is_numeric {
                true => (LineAlign::Right, [0.0, right - column.right]),
                false => (LineAlign::Left, [column.left - left, 0.0]),
            };
            let paragraphs = match cell {
                Some(text) => {
                    writer.scale = text.transform.spectral_norm() * emu;
                    let flows: Vec<_> = text.paragraphs.iter().map(TextFlow::whole).collect();
                    writer.paragraphs(&flows, text.paragraphs[0].passage.frame, Some(align))
                }
                None => r#"<a:p><a:endParaRPr sz="100"/></a:p>"#.to_owned(),
            };
            let [left, right] = margins.map(|margin| length(margin * across).max(0));
            _ = write!(xml, "<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{paragraphs}</a:txBody>");
            _ = write!(xml, r#"<a:tcPr marL="{left}" marR="{right}" marT="0" marB="0" anchor="ctr">"#);
            for (side, border) in [("L", NO_BORDER), ("R", NO_BORDER), ("T", &rule_above), ("B", &rule)] {
                _ = write!(xml, "<a:ln{side}{border}</a:ln{side}>");
            }
            _ = write!(xml, "{NO_FILL}</a:tcPr></a:tc>");
        }
        xml += "</a:tr>";
        rule_above = rule;
    }
    let rect = to_slide.transform_rect_bbox(Rect::new(0.0, 0.0, grid.width, grid.row_bottoms[last_row]));
    Some(Object { frame: ShapeFrame::upright(rect), body: ObjectBody::Table(xml + "</a:tbl>") })
}

/// The attributes and the content of a border's element.
const NO_BORDER: &str = r#" w="0"><a:noFill/>"#;

/// The border for the rule that ends at `y` of the output, if there is one.
fn rule(leaves: &[Leaf], y: f64, background: Color, emu: f64) -> String {
    let border = |leaf: &Leaf| match &leaf.item.command {
        Command::Fill(fill) if let Brush::Solid(color) = fill.brush => {
            let width = length(leaf.item.bounds.height() * emu);
            // LibreOffice draws every border opaque.
            let color = background.lerp_rect(color.with_alpha(1.0), color.components[3] * leaf.opacity);
            Some(format!(r#" w="{width}">{}"#, paint::solid(color)))
        }
        _ => None,
    };
    leaves
        .iter()
        .filter(|leaf| (leaf.item.bounds.y1 - y).abs() < 0.1)
        .find_map(border)
        .unwrap_or_else(|| NO_BORDER.to_owned())
}
