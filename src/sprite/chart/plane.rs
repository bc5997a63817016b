//! The two axes of a chart, and the room that they leave for its marks.

use kurbo::{Affine, Line, Point, Rect, Size};

use super::axis::{ChartAxis, ValueExtent};
use super::labels::{AxisLabels, RowLabels, add_legend};
use super::marks::{ChartMarks, EARLY, MarkShape};
use super::series::Selection;
use super::style::ChartStyle;
use super::{ChartKind, HORIZONTAL, KIND, LEGEND, LOG, RANGE, TITLES};
use crate::assets::label::Label;
use crate::value::lerp;

/// Marks are laid out upright, with rows along x. `turn` then lays those of a horizontal chart on their side.
pub struct ChartPlane {
    pub bounds: Rect,
    pub turn: Affine,
    rows: [f64; 2],
    values: [f64; 2],
    is_logarithmic: bool,
}

fn fraction([from, to]: [f64; 2], value: f64) -> f64 {
    // Far outside, but still a number that can be cut.
    ((value - from) / (to - from)).clamp(-1e9, 1e9)
}

impl ChartPlane {
    pub fn x(&self, row: f64) -> f64 {
        lerp(self.bounds.x0, self.bounds.x1, fraction(self.rows, row))
    }

    pub fn y(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.is_logarithmic { value.max(0.0).ln() } else { value };
        lerp(self.bounds.y1, self.bounds.y0, fraction(self.values.map(scaled), scaled(value)))
    }

    /// In pixels, of a distance along the rows.
    pub fn width_of(&self, distance: f64) -> f64 {
        self.bounds.width() * distance / (self.rows[1] - self.rows[0])
    }

    /// Where a value is, or the edge beyond which it is.
    pub fn y_within(&self, value: f64) -> f64 {
        self.y(value).clamp(self.bounds.y0, self.bounds.y1)
    }

    pub fn is_horizontal(&self) -> bool {
        self.turn != Affine::IDENTITY
    }

    /// Adds the legend, the grid and the labels.
    pub fn lay_out(selection: &Selection, labels: RowLabels, style: &ChartStyle, marks: &mut ChartMarks) -> Self {
        let (props, em, kind) = (style.props, style.em, style.props.get(&KIND));
        let (is_horizontal, limits) = (kind == ChartKind::Bar && props.get(&HORIZONTAL), props.get(&RANGE));
        let mut room = style.size.to_rect();
        let has_legend = props.get(&LEGEND).or(selection.series.len() > 1 && selection.has_header);
        if has_legend {
            room.y0 = add_legend(selection, style, marks);
        }
        let [x_title, y_title] = titles(selection, has_legend, style);
        if let Some(title) = y_title {
            marks.add("y title", MarkShape::text(title, room.origin(), [0.0, 0.0], em), style.ink, EARLY);
            room.y0 += 1.8 * em;
        }
        if let Some(title) = x_title {
            marks.add("x title", MarkShape::text(title, (room.x1, room.y1).into(), [1.0, 1.0], em), style.ink, EARLY);
            room.y1 -= 1.5 * em;
        }
        let extent = ValueExtent::of_values(selection, kind, is_horizontal, style);
        let given = limits.as_ref().map(|limits| limits.values);
        let is_logarithmic = props.get(&LOG);
        let values = |parts| match is_logarithmic {
            true => ChartAxis::of_powers(selection, given, parts, style),
            false => ChartAxis::of_numbers(extent, given, parts, &selection.series, &style.values, style),
        };
        let slots = [-0.5, selection.rows.max(1) as f64 - 0.5];
        let (left, bottom) = if is_horizontal {
            let space = Size::new(0.33 * room.width(), (room.height() - 2.4 * em).max(1.0));
            let left =
                ChartAxis { range: slots, labels: AxisLabels::down(selection.rows, labels, space, style), step: None };
            let width = room.width() - left.labels.widest();
            (left, ChartAxis::spaced(width, em, values))
        } else {
            let left = values(((room.height() - 2.5 * em) / (2.6 * em)).min(7.0));
            let width = (room.width() - left.labels.widest() - 0.6 * em).max(1.0);
            let bottom = match &selection.x {
                Some(x) if let Some(has_days) = selection.time_has_days => {
                    ChartAxis::of_time(x, has_days, selection.least_gap().unwrap_or(1.0), width, style)
                }
                Some(x) => ChartAxis::of_x(x, limits.and_then(|limits| limits.x), kind, width, style),
                None => {
                    let (count, is_run) = (selection.rows, matches!(kind, ChartKind::Line | ChartKind::Area));
                    let labels = AxisLabels::across(count, labels, width, !is_run || count <= 8, style);
                    ChartAxis {
                        range: if is_run && count > 1 { [0.0, count as f64 - 1.0] } else { slots },
                        labels,
                        step: None,
                    }
                }
            };
            (left, bottom)
        };
        let plane = Self { is_logarithmic, ..Self::within(room, &left, &bottom, is_horizontal, em) };
        let (values, rows) = if is_horizontal { (bottom, left) } else { (left, bottom) };
        plane.add_axes(values, rows.labels, selection.x.is_some() && kind == ChartKind::Scatter, style, marks);
        plane
    }

    fn within(room: Rect, left: &ChartAxis, bottom: &ChartAxis, is_horizontal: bool, em: f64) -> Self {
        let (mut x0, mut x1) = (left.labels.widest() + 0.6 * em, room.x1 - 0.4 * em);
        // Making room for labels at the ends moves those labels too, by less each time.
        for _ in 0..4 {
            let [start, end] = bottom.labels.extent(|at| lerp(x0, x1, fraction(bottom.range, at)));
            (x0, x1) = (x0 + (room.x0 - start).max(0.0), x1 - (end - room.x1).max(0.0));
        }
        let (y0, y1) = (room.y0 + 0.65 * em, room.y1 - bottom.labels.depth() - 0.55 * em);
        let (x1, y1) = (x1.max(x0 + 1.0), y1.max(y0 + 1.0));
        if is_horizontal {
            let turn = Affine::new([0.0, 1.0, -1.0, 0.0, 0.0, 0.0]);
            Self {
                bounds: Rect::new(y0, -x1, y1, -x0),
                turn,
                rows: left.range,
                values: bottom.range,
                is_logarithmic: false,
            }
        } else {
            Self {
                bounds: Rect::new(x0, y0, x1, y1),
                turn: Affine::IDENTITY,
                rows: bottom.range,
                values: left.range,
                is_logarithmic: false,
            }
        }
    }

    fn add_axes(
        &self,
        values: ChartAxis,
        rows: AxisLabels,
        has_row_grid: bool,
        style: &ChartStyle,
        marks: &mut ChartMarks,
    ) {
        let (Rect { x0, y0, x1, y1 }, is_horizontal, gap) = (self.bounds, self.is_horizontal(), 0.55 * style.em);
        let rule = |marks: &mut ChartMarks, key, at: f64, line: Line, alpha: f32| {
            let (line, width) = (self.turn * line, (style.em / 18.0).max(1.0));
            let color = style.faint(alpha * if at == 0.0 { 0.45 } else { 0.12 });
            marks.add((key, is_horizontal, at.to_bits()), MarkShape::Rule { line, width }, color, EARLY);
        };
        let beside = if is_horizontal { x1 + gap } else { x0 - gap };
        for (ticks, alpha) in [(values.hidden_ticks(style), 0.0), (values.labels, 1.0)] {
            for at in ticks.list.iter().map(|tick| tick.at) {
                rule(marks, "grid", at, Line::new((x0, self.y_within(at)), (x1, self.y_within(at))), alpha);
            }
            let place = |at| self.turn * Point::new(beside, self.y_within(at));
            ticks.add(is_horizontal, place, style.muted().multiply_alpha(alpha), marks);
        }
        for at in rows.list.iter().map(|tick| tick.at).filter(|_| has_row_grid) {
            rule(marks, "row grid", at, Line::new((self.x(at), y0), (self.x(at), y1)), 1.0);
        }
        rows.add(!is_horizontal, |at| self.turn * Point::new(self.x(at), y1 + gap), style.muted(), marks);
    }
}

/// The titles of x and of y. Without `titles`, a scatter chart takes them from the data's header.
fn titles(selection: &Selection, has_legend: bool, style: &ChartStyle) -> [Option<Label>; 2] {
    if let Some(titles) = style.props.get(&TITLES) {
        return titles.0.each_ref().map(|title| (!title.is_empty()).then(|| style.plain.inline_markdown(title)));
    }
    let x = selection.x.as_ref().filter(|_| style.props.get(&KIND) == ChartKind::Scatter && selection.has_header);
    let y = selection.series.first().filter(|_| x.is_some() && !has_legend);
    [x, y].map(|series| series.map(|series| style.fitted(&series.name, style.size.width)))
}
