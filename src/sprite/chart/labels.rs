//! The labels along an axis, fitted into the room that there is, and the legend.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use kurbo::{Circle, Point, Size, Vec2};
use peniko::Color;

use super::marks::{ChartMarks, EARLY, MarkShape};
use super::series::Selection;
use super::style::{ChartStyle, Numerals};
use crate::assets::label::Label;
use crate::sprite::key_of;
use crate::sprite::ticks::TickStep;

/// From one line of a label to the next, in font sizes.
const LEADING: f64 = 1.2;
const MAX_LEGEND_ROWS: f64 = 3.0;

pub struct AxisLabel {
    /// In the axis's units.
    pub at: f64,
    pub key: u64,
    lines: Vec<Label>,
}

pub struct AxisLabels {
    pub list: Vec<AxisLabel>,
    is_slanted: bool,
    em: f64,
}

/// Gives a row's label.
pub type RowLabels<'a> = &'a dyn Fn(usize) -> String;

impl AxisLabel {
    fn width(&self) -> f64 {
        self.lines.iter().map(|line| line.size().width).fold(0.0, f64::max)
    }
}

impl AxisLabels {
    fn upright(list: Vec<AxisLabel>, style: &ChartStyle) -> Self {
        Self { list, is_slanted: false, em: style.em }
    }

    pub fn ticks(
        ticks: impl Iterator<Item = f64>,
        range: [f64; 2],
        step: TickStep,
        numerals: &Numerals,
        style: &ChartStyle,
    ) -> Self {
        let largest = range[0].abs().max(range[1].abs());
        Self::texts(ticks.map(|at| (at, vec![numerals.text(at, step.size(), largest)])), style)
    }

    /// Each with its place, and its lines of text.
    pub fn texts(texts: impl IntoIterator<Item = (f64, Vec<String>)>, style: &ChartStyle) -> Self {
        let axis_label = |(at, lines): (f64, Vec<String>)| AxisLabel {
            at,
            key: at.to_bits(),
            lines: lines.iter().map(|line| style.plain.label(line)).collect(),
        };
        Self::upright(texts.into_iter().map(axis_label).collect(), style)
    }

    /// Every `stride`th row's label.
    fn rows(
        count: usize,
        stride: usize,
        labels: RowLabels,
        mut lines: impl FnMut(&str) -> Vec<Label>,
    ) -> Vec<AxisLabel> {
        let axis_label = |row: usize| {
            let text = labels(row);
            AxisLabel { at: row as f64, key: key_of(&text), lines: lines(&text) }
        };
        (0..count).step_by(stride.max(1)).map(axis_label).collect()
    }

    /// Labels side by side: wrapped if that is enough, else slanted if `all_matter`, else only some of them.
    pub fn across(count: usize, labels: RowLabels, width: f64, all_matter: bool, style: &ChartStyle) -> Self {
        let (em, slot) = (style.em, width / count.max(1) as f64);
        if slot >= 1.3 * em {
            let mut all_fit = true;
            let list = Self::rows(count, 1, labels, |text| {
                let (lines, fits) = style.lines(text, slot - 0.4 * em, 3);
                all_fit &= fits;
                lines
            });
            if all_fit {
                return Self::upright(list, style);
            }
            if all_matter {
                let list = Self::rows(count, 1, labels, |text| vec![style.fitted(text, 0.36 * style.size.height)]);
                return Self { list, is_slanted: true, em };
            }
        }
        let some =
            |stride| Self::rows(count, stride, labels, |text| vec![style.fitted(text, width.min(30.0 * em) / 3.0)]);
        let widest = Self::upright(some(count.div_ceil(32)), style).widest();
        let stride = ((widest + 1.2 * em) / slot).ceil().min(count as f64);
        let stride = if stride > 12.0 { TickStep::at_least(stride).size() } else { stride };
        Self::upright(some(stride as usize), style)
    }

    /// Labels above one another.
    pub fn down(count: usize, labels: RowLabels, room: Size, style: &ChartStyle) -> Self {
        let lines = room.height / count.max(1) as f64 / (LEADING * style.em);
        let (stride, most) = ((0.9 / lines).ceil().min(count as f64) as usize, (lines - 0.2).clamp(1.0, 3.0) as usize);
        Self::upright(Self::rows(count, stride, labels, |text| style.lines(text, room.width, most).0), style)
    }

    pub fn widest(&self) -> f64 {
        self.list.iter().map(AxisLabel::width).fold(0.0, f64::max)
    }

    /// How far they reach below an axis.
    pub fn depth(&self) -> f64 {
        let lines = self.list.iter().map(|axis_label| axis_label.lines.len()).max().unwrap_or_default();
        if self.is_slanted { (self.widest() + self.em) * FRAC_1_SQRT_2 } else { lines as f64 * LEADING * self.em }
    }

    /// The left and the right of all of them, below an axis on which `place` puts them.
    pub fn extent(&self, place: impl Fn(f64) -> f64) -> [f64; 2] {
        let ([left, right], slanted) = if self.is_slanted { ([FRAC_1_SQRT_2, 0.0], self.em) } else { ([0.5; 2], 0.0) };
        self.list.iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[start, end], axis_label| {
            let (x, width) = (place(axis_label.at), axis_label.width() + 0.5 * slanted);
            [start.min(x - left * width), end.max(x + right * width)]
        })
    }

    /// Adds them below their places, or else to the left.
    pub fn add(self, is_below: bool, place: impl Fn(f64) -> Point, color: Color, marks: &mut ChartMarks) {
        let (em, leading) = (self.em, LEADING * self.em);
        for AxisLabel { at, key, lines } in self.list {
            let lift = if is_below { -0.5 } else { (lines.len() as f64 - 1.0) / 2.0 };
            for (index, line) in lines.into_iter().enumerate() {
                let point = place(at) + Vec2::new(0.0, (index as f64 - lift) * leading);
                let shape = match (self.is_slanted, is_below) {
                    (true, _) => {
                        MarkShape::slanted_text(line, place(at) + (0.0, 0.25 * em), [1.0, 0.5], em, -FRAC_PI_4)
                    }
                    (false, true) => MarkShape::text(line, point, [0.5, 0.5], em),
                    (false, false) => MarkShape::text(line, point, [1.0, 0.5], em),
                };
                marks.add(("caption", is_below, self.is_slanted, key, index), shape, color, EARLY);
            }
        }
    }
}

/// Names the series along the top, and says how much room that takes.
pub fn add_legend(selection: &Selection, style: &ChartStyle, marks: &mut ChartMarks) -> f64 {
    let (em, width) = (style.em, style.size.width);
    let (pitch, mut at) = (1.5 * em, Point::new(0.0, 0.65 * em));
    for (index, series) in selection.series.iter().enumerate() {
        let label = style.fitted(&series.name, width - 1.1 * em);
        let (taken, left) = (label.size().width + 1.1 * em, selection.series.len() - index);
        let is_last_row = at.y > (MAX_LEGEND_ROWS - 1.0) * pitch;
        if is_last_row && at.x + taken + if left > 1 { 5.5 * em } else { 0.0 } > width {
            let more = MarkShape::text(style.plain.label(&format!("+{left} more")), at, [0.0, 0.5], em);
            marks.add("more", more, style.muted(), EARLY);
            break;
        }
        if at.x > 0.0 && at.x + taken > width {
            at = Point::new(0.0, at.y + pitch);
        }
        let swatch = MarkShape::Dot(Circle::new(at + (0.35 * em, 0.0), 0.35 * em));
        marks.add(("swatch", &series.name), swatch, style.color(index, &series.name), EARLY);
        marks.add(
            ("legend", &series.name),
            MarkShape::text(label, at + (1.1 * em, 0.0), [0.0, 0.5], em),
            style.ink,
            EARLY,
        );
        at.x += taken + 1.3 * em;
    }
    at.y + 1.3 * em
}
