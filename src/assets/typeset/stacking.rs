//! Where each paragraph stands: under the one before, or in the grid of a table.

use kurbo::Rect;
use parley::Alignment;

use super::marking::MARKER_GAPS;
use super::paragraph::{Cell, Role};
use super::shaping::Shaped;
use super::{Align, EM, Setting};
use crate::value::lerp;

/// So that text which is given exactly its own width does not wrap.
const SLACK: f64 = 0.01;
// In font sizes.
const GUTTER: f64 = 1.4;
const CELL_PADDING: f64 = 0.3;
/// Of the rule under a row, and under a header.
const RULES: [f64; 2] = [0.03, 0.06];

/// The widths of a page.
pub struct Widths {
    /// That of the box in which its lines are aligned.
    pub room: f64,
    pub longest_line: f64,
    /// The least at which no word is broken.
    pub narrowest: f64,
}

/// Breaks the paragraphs into lines, and gives each its frame.
pub fn stack(shaped: &mut [Shaped], setting: &Setting) -> Widths {
    indent_for_markers(shaped);
    let (mut narrowest, mut widest) = (0.0_f64, 0.0_f64);
    for block in shaped.chunk_by(in_one_table) {
        let [least, most] = total(&column_limits(block)).map(|width| width + block[0].indent);
        (narrowest, widest) = (narrowest.max(least), widest.max(most));
    }
    // Lines that do not wrap are aligned with the longest of them.
    let room = setting.width.map_or(widest, |width| width * EM);
    let (mut bottom, mut longest_line) = (None, 0.0_f64);
    for block in shaped.chunk_by_mut(in_one_table) {
        let top = bottom.map_or(0.0, |above| above + block[0].paragraph.space_before * EM);
        let (end, width) = match &mut *block {
            [only] if only.paragraph.cell.is_none() => {
                let align = if only.paragraph.role == Role::Display { Align::Center } else { setting.align };
                let left = if only.layout.is_rtl() { 0.0 } else { only.indent };
                let width = room - only.indent;
                // An item that wraps early would look out of line with the others.
                let is_balanced = setting.balanced && only.paragraph.list.is_none() && !only.paragraph.role.is_code();
                let used = if is_balanced { balanced_width(only, width) } else { width };
                let left = left + share_before(align, only.layout.is_rtl()) * (width - used);
                (place(only, align, left, used, top), f64::from(only.layout.width()))
            }
            cells => place_table(cells, setting.align, room, top),
        };
        bottom = Some(end);
        longest_line = longest_line.max(block[0].indent + width);
    }
    Widths { room, longest_line, narrowest }
}

fn in_one_table(a: &Shaped, b: &Shaped) -> bool {
    matches!((a.paragraph.cell, b.paragraph.cell), (Some(a), Some(b)) if a.table == b.table)
}

/// Sets a list further in if a marker, such as `10.`, would hang out of the page.
fn indent_for_markers(shaped: &mut [Shaped]) {
    for list in shaped.chunk_by_mut(|a, b| a.paragraph.list.is_some() && b.paragraph.list.is_some()) {
        let overhang = |item: &Shaped| {
            let marker = item.marker.as_ref().filter(|_| item.paragraph.list.is_some())?;
            Some(f64::from(marker.layout.width()) + MARKER_GAPS[0] * EM - item.indent)
        };
        let extra = list.iter().filter_map(overhang).fold(0.0, f64::max);
        for item in list {
            item.indent += extra;
        }
    }
}

/// The least and the most width that each column can use. A paragraph outside a table is one column.
fn column_limits(block: &[Shaped]) -> Vec<[f64; 2]> {
    let column = |shaped: &Shaped| shaped.paragraph.cell.map_or(0, |cell| cell.column);
    let mut limits = vec![[0.0_f64; 2]; block.iter().map(column).max().map_or(0, |last| last + 1)];
    for shaped in block {
        let whole = f64::from(shaped.layout.width());
        let [least, most] = &mut limits[column(shaped)];
        *least = least.max(f64::from(shaped.layout.calculate_content_widths().min).min(whole));
        *most = most.max(whole);
    }
    limits
}

fn total(limits: &[[f64; 2]]) -> [f64; 2] {
    let gutters = limits.len().saturating_sub(1) as f64 * GUTTER * EM;
    [0, 1].map(|end| limits.iter().map(|limit| limit[end]).sum::<f64>() + gutters)
}

/// The share of spare width that goes to the left.
fn share_before(align: Align, is_right_to_left: bool) -> f64 {
    match align {
        Align::Start | Align::Justify => f64::from(is_right_to_left),
        Align::Left => 0.0,
        Align::Center => 0.5,
        Align::Right => 1.0,
    }
}

/// About the least width at which a paragraph has no more lines than in `room`.
fn balanced_width(Shaped { layout, .. }: &mut Shaped, room: f64) -> f64 {
    /// More lines look even enough as they are.
    const MAX_LINES: usize = 6;
    const TRIALS: usize = 7;
    let mut narrow = f64::from(layout.calculate_content_widths().min);
    let mut lines_in = |width: f64| {
        layout.break_all_lines(Some((width.max(0.0) + SLACK) as f32));
        layout.lines().count()
    };
    let (lines, mut wide) = (lines_in(room), room);
    if narrow < room && (2..=MAX_LINES).contains(&lines) {
        for _ in 0..TRIALS {
            let middle = narrow.midpoint(wide);
            *(if lines_in(middle) > lines { &mut narrow } else { &mut wide }) = middle;
        }
    }
    wide
}

/// Returns its bottom.
fn place(shaped: &mut Shaped, align: Align, left: f64, width: f64, top: f64) -> f64 {
    let alignment = match align {
        Align::Start => Alignment::Start,
        Align::Left => Alignment::Left,
        Align::Center => Alignment::Center,
        Align::Right => Alignment::Right,
        Align::Justify => Alignment::Justify,
    };
    shaped.layout.set_alignment(alignment, Default::default());
    shaped.layout.break_all_lines(Some((width.max(0.0) + SLACK) as f32));
    let height = f64::from(shaped.layout.height()).max(shaped.least_height);
    (shaped.align, shaped.frame) = (align, Rect::new(left, top, left + width, top + height));
    shaped.frame.y1
}

/// Returns its bottom and its width.
fn place_table(cells: &mut [Shaped], align: Align, room: f64, mut top: f64) -> (f64, f64) {
    let limits = column_limits(cells);
    let [least, most] = total(&limits);
    let indent = cells[0].indent;
    let width = (room - indent).clamp(0.0, most);
    // Where even single words are too wide, everything narrows alike and the words are broken.
    let squeeze = if width < least { width / least } else { 1.0 };
    let unwrapped =
        if width < most && width > least { (width - least) / (most - least) } else { f64::from(width >= most) };
    let left = indent + share_before(align, false) * (room - indent - width);
    let mut columns = Vec::new();
    let mut x = left;
    for [least, most] in limits {
        let own = lerp(least, most, unwrapped) * squeeze;
        columns.push((x, own));
        x += own + GUTTER * EM * squeeze;
    }
    let cell = |shaped: &Shaped| shaped.paragraph.cell.unwrap_or_default();
    for row in cells.chunk_by_mut(|a, b| cell(a).row == cell(b).row) {
        let mut bottom = top;
        for lines in row.chunk_by_mut(|a, b| cell(a).column == cell(b).column) {
            let Cell { column, align, .. } = cell(&lines[0]);
            let (x, own) = columns[column];
            let first = top + CELL_PADDING * EM;
            let end = lines.iter_mut().fold(first, |y, line| place(line, align.unwrap_or(Align::Start), x, own, y));
            bottom = bottom.max(end + CELL_PADDING * EM);
        }
        let thickness = RULES[usize::from(cell(&row[0]).row == 0)] * EM;
        row[0].rule = Some(Rect::new(left, bottom - thickness, left + width, bottom));
        for shaped in row {
            shaped.row_frame = Rect::new(left, top, left + width, bottom);
        }
        top = bottom;
    }
    (top, width)
}
