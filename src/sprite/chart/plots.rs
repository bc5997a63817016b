//! The marks of bar, line, area and scatter charts.

use std::sync::Arc;

use kurbo::{Circle, Line, Point, Rect, Size};
use peniko::Color;
use rustc_hash::FxHashSet;

use super::labels::RowLabels;
use super::marks::{ChartMarks, MarkShape};
use super::plane::ChartPlane;
use super::series::{Selection, Series};
use super::series_path::{SeriesPath, SeriesPoint};
use super::style::ChartStyle;
use super::{ChartKind, KIND, VALUES};
use crate::assets::data::Dataset;
use crate::assets::label::{Label, Lettering};
use crate::sprite::key_of;
use crate::value::ink_on;

/// In pixels. Thinner bars are drawn as the area that they cover.
const THINNEST_BAR: f64 = 1.5;
/// More dots than this are one cloud.
const MAX_DOTS: usize = 2000;
/// With more values than this, a row is a part only if it has a mark.
const MAX_POINTS: usize = 20_000;
/// As a fraction of the font size.
const SMALLEST_TEXT: f64 = 0.75;
const THROUGHOUT: [f64; 2] = [0.0, 1.0];

struct MarkBuilder<'a> {
    selection: &'a Selection,
    labels: RowLabels<'a>,
    style: &'a ChartStyle<'a>,
    plane: ChartPlane,
    marks: &'a mut ChartMarks,
    /// For the values of bars, which shrink a little to fit between their neighbours.
    bar_lettering: Lettering,
    /// These go on top, once it is known which of them fit.
    texts: Vec<ValueLabel<'a>>,
}

struct ValueLabel<'a> {
    series: &'a str,
    row: usize,
    label: Label,
    frame: Rect,
    color: Color,
    from: f64,
}

pub fn lay_out(selection: &Selection, data: &Dataset, style: &ChartStyle, marks: &mut ChartMarks) {
    let labels = &|row| selection.label(data, row).into_owned();
    let plane = ChartPlane::lay_out(selection, labels, style, marks);
    let Rect { x0, x1, y1, .. } = plane.bounds;
    marks.baseline = Some(plane.turn * Line::new((x0, y1), (x1, y1)));
    let mut plot =
        MarkBuilder { selection, labels, style, plane, marks, bar_lettering: style.strong.clone(), texts: Vec::new() };
    let kind = style.props.get(&KIND);
    let colors = || selection.series.iter().enumerate().map(|(index, it)| (index, it, style.color(index, &it.name)));
    match kind {
        ChartKind::Bar => {
            let has_texts = plot.fit_bar_texts();
            colors().for_each(|(index, series, color)| plot.bars(index, series, color, has_texts));
        }
        ChartKind::Scatter => colors().for_each(|(_, series, color)| plot.scatter(series, color)),
        _ => {
            let traces: Vec<_> = selection.series.iter().map(|series| plot.trace(series)).collect();
            for (index, series, color) in colors().filter(|_| kind == ChartKind::Area) {
                let alpha = if selection.is_stacked { 0.6 } else { 0.3 / (selection.series.len() as f32).powf(0.7) };
                plot.area(series, traces[index].clone(), color.multiply_alpha(alpha));
            }
            colors().for_each(|(index, series, color)| plot.line(series, traces[index].clone(), color, kind));
        }
    }
    plot.add_points();
    plot.add_texts();
}

impl<'a> MarkBuilder<'a> {
    fn x(&self, row: usize) -> f64 {
        self.plane.x(self.selection.x.as_ref().map_or(row as f64, |x| x.values[row]))
    }

    /// The room that one row has.
    fn slot(&self) -> f64 {
        let even = self.plane.bounds.width() / self.selection.rows.max(1) as f64;
        // Bars on a time axis must not reach their nearest neighbours.
        let gap = self.selection.least_gap().filter(|_| self.style.props.get(&KIND) == ChartKind::Bar);
        gap.map_or(even, |gap| self.plane.width_of(gap).max(THINNEST_BAR / 0.69).min(even))
    }

    /// How far across the chart `x` is, from 0 to 1.
    fn progress(&self, x: f64) -> f64 {
        ((x - self.plane.bounds.x0) / self.plane.bounds.width()).clamp(0.0, 1.0)
    }

    /// How many bars stand side by side, and the distance from one to the next.
    fn pitch(&self) -> (f64, f64) {
        let abreast = if self.selection.is_stacked { 1.0 } else { self.selection.series.len() as f64 };
        (abreast, (self.slot() * if abreast > 1.0 { 0.8 } else { 0.7 } / abreast).min(7.0 * self.style.em))
    }

    /// Chooses the size of the bars' values, and says whether they are shown.
    fn fit_bar_texts(&mut self) -> bool {
        let (style, (abreast, pitch)) = (self.style, self.pitch());
        if !style.has_texts {
            return false;
        }
        let values = self.selection.series.iter().flat_map(|series| &series.values).filter(|value| !value.is_nan());
        let widths = values.map(|value| style.strong.label(&style.values.value(*value)).size().width + 0.15 * style.em);
        let needed = if self.plane.is_horizontal() { style.em } else { widths.fold(0.0, f64::max) };
        let share = if abreast > 1.0 || self.selection.is_stacked { pitch } else { 0.9 * self.slot() } / needed;
        self.bar_lettering.size = style.em * share.clamp(SMALLEST_TEXT, 1.0);
        style.props.get(&VALUES).or(share >= SMALLEST_TEXT)
    }

    fn bars(&mut self, index: usize, series: &'a Series, color: Color, has_texts: bool) {
        let (Selection { rows, is_stacked, series: all, .. }, em) = (self.selection, self.style.em);
        let ((abreast, pitch), place) = (self.pitch(), if *is_stacked { 0.0 } else { index as f64 });
        if pitch < THINNEST_BAR {
            return self.area(
                series,
                self.envelope(series),
                color.multiply_alpha(if abreast > 1.0 { 0.7 } else { 1.0 }),
            );
        }
        let half = pitch / 2.0 - if abreast > 1.0 { (0.05 * pitch).min(0.1 * em) } else { 0.0 };
        for (row, span) in (0..*rows).filter_map(|row| Some((row, series.span(row)?))) {
            let (label, x) = ((self.labels)(row), self.x(row) + (place - (abreast - 1.0) / 2.0) * pitch);
            let ([base, tip], value) = (span.map(|value| self.plane.y_within(value)), series.values[row]);
            let is_covered = *is_stacked && all[index + 1..].iter().any(|later| later.values[row] * value > 0.0);
            let radius = if is_covered { 0.0 } else { (0.25 * em).min(half / 3.0) };
            let (across, zero, turn) = ([x - half, x + half], self.plane.y_within(0.0), self.plane.turn);
            let (key, start) = (key_of(&label), 0.3 * row as f64 / *rows as f64);
            let color = self.style.named_color(&label).unwrap_or(color);
            self.marks.add_to(
                &series.name,
                key,
                MarkShape::Bar { across, base, tip, zero, radius, turn },
                color,
                [start, start + 0.7],
            );
            self.marks.label_last(&label);
            if has_texts {
                self.bar_text(&series.name, row, value, Rect::new(x - half, base, x + half, tip), color, start + 0.62);
            }
        }
    }

    /// A value beyond the tip of its bar, or inside a stacked one. `bar` runs from its base, `y0`, to its tip.
    fn bar_text(&mut self, series: &'a str, row: usize, value: f64, bar: Rect, fill: Color, from: f64) {
        let label = self.bar_lettering.label(&self.style.values.value(value));
        let size = label.size();
        let upright = if self.plane.is_horizontal() { Size::new(size.height, size.width) } else { size };
        let gap = self.style.em * if self.plane.is_horizontal() { 0.4 } else { 0.15 };
        let outward = (upright.height / 2.0 + gap) * if value < 0.0 { 1.0 } else { -1.0 };
        let beyond = Point::new(bar.center().x, bar.y1 + outward);
        let bounds = self.plane.bounds;
        let reach = upright.height / 2.0 - gap;
        let has_room = beyond.y - reach >= bounds.y0 - 0.7 * self.style.em && beyond.y + reach <= bounds.y1 + gap;
        let (center, color) = if has_room && !self.selection.is_stacked {
            (beyond, self.style.ink)
        } else if upright.width <= bar.width() && upright.height + 2.0 * gap <= bar.height().abs() {
            let inside = if self.selection.is_stacked { bar.center() } else { beyond - (0.0, 2.0 * outward) };
            (inside, ink_on(fill))
        } else {
            return;
        };
        self.texts.push(ValueLabel {
            series,
            row,
            label,
            frame: Rect::from_center_size(self.plane.turn * center, size),
            color,
            from,
        });
    }

    /// The rows, in groups that share a column of pixels.
    fn columns(&self) -> Vec<std::ops::Range<usize>> {
        let Rect { x0, x1, .. } = self.plane.bounds;
        let pixel = |row: usize| self.x(row).floor();
        // One row on either side is kept, for the line that leads to it.
        let first = (1..self.selection.rows).take_while(|row| self.x(*row) < x0).count();
        let mut columns: Vec<std::ops::Range<usize>> = Vec::new();
        for row in first..self.selection.rows {
            match columns.last_mut() {
                Some(_) if self.x(row - 1) > x1 => break,
                Some(column) if pixel(column.start) == pixel(row) => column.end = row + 1,
                _ => columns.push(row..row + 1),
            }
        }
        columns
    }

    fn traced(&self, samples: impl Fn(std::ops::Range<usize>) -> Vec<SeriesPoint>) -> Arc<SeriesPath> {
        let columns: Vec<_> = self.columns().into_iter().map(samples).collect();
        let runs = columns.split(Vec::is_empty).filter(|run| !run.is_empty()).map(<[_]>::concat).collect();
        Arc::new(SeriesPath { runs, bounds: self.plane.bounds })
    }

    /// Of the rows in one column of pixels, the lowest and the highest are all that shows.
    fn trace(&self, series: &Series) -> Arc<SeriesPath> {
        self.traced(|rows| {
            let count = rows.len().min(2);
            let spans = rows.filter_map(|row| Some((row, series.span(row)?)));
            let by_value = |a: &(usize, [f64; 2]), b: &(usize, [f64; 2])| a.1[1].total_cmp(&b.1[1]);
            let mut ends: Vec<_> = spans.clone().min_by(by_value).into_iter().chain(spans.max_by(by_value)).collect();
            ends.sort_by_key(|(row, _)| *row);
            let sample = |(row, span): (usize, [f64; 2])| {
                let [base, y] = span.map(|value| self.plane.y(value));
                SeriesPoint { x: self.x(row), y, base, key: key_of((self.labels)(row)) }
            };
            ends.into_iter().take(count).map(sample).collect()
        })
    }

    /// All that the bars in each column of pixels cover.
    fn envelope(&self, series: &Series) -> Arc<SeriesPath> {
        self.traced(|rows| {
            let ends = rows.clone().filter_map(|row| series.span(row)).flatten().map(|value| self.plane.y(value));
            let Some((y, base)) = ends.clone().reduce(f64::min).zip(ends.reduce(f64::max)) else { return Vec::new() };
            let sides = [rows.start, rows.end].map(|row| self.plane.x(row as f64 - 0.5));
            let middle = self.x(rows.start);
            let sides = if self.selection.x.is_some() { [middle - 0.5, middle + 0.5] } else { sides };
            sides.map(|x| SeriesPoint { x, y, base, key: rows.start as u64 }).into()
        })
    }

    fn area(&mut self, series: &Series, trace: Arc<SeriesPath>, color: Color) {
        self.marks.add_to(&series.name, "area", MarkShape::Area { trace, turn: self.plane.turn }, color, THROUGHOUT);
    }

    fn line(&mut self, series: &'a Series, trace: Arc<SeriesPath>, color: Color, kind: ChartKind) {
        let (em, slot) = (self.style.em, self.slot());
        let width = em * (0.07 + 0.04 * slot).min(0.16);
        self.marks.add_to(&series.name, "line", MarkShape::Line { trace, width }, color, THROUGHOUT);
        let has_dots = kind == ChartKind::Line && slot >= 1.2 * em || self.style.has_texts;
        let is_given = |row: Option<usize>| row.and_then(|row| series.values.get(row)).is_some_and(|it| !it.is_nan());
        for row in (0..self.selection.rows).filter(|_| slot >= THINNEST_BAR || has_dots) {
            // A point between two gaps has no line to show it.
            if has_dots || !is_given(row.checked_sub(1)) && !is_given(Some(row + 1)) {
                self.dot(series, row, (0.26 * em).min(slot), color);
            }
        }
    }

    fn point(&self, series: &Series, row: usize) -> Option<Point> {
        let point = Point::new(self.x(row), self.plane.y(series.span(row)?[1]));
        self.plane.bounds.inflate(0.01, 0.01).contains(point).then_some(point)
    }

    fn dot(&mut self, series: &'a Series, row: usize, radius: f64, color: Color) {
        let Some(center) = self.point(series, row) else { return };
        let (name, reached) = ((self.labels)(row), self.progress(center.x));
        let (key, from) = (key_of(&name), (reached - 0.02).clamp(0.0, 0.94));
        let color = self.style.named_color(&name).unwrap_or(color);
        self.marks.add_to(&series.name, key, MarkShape::Dot(Circle::new(center, radius)), color, [from, from + 0.06]);
        self.marks.label_last(&name);
        if self.style.has_texts {
            let label = match self.selection.has_named_points {
                true => self.style.fitted(&name, 9.0 * self.style.em),
                false => self.style.strong.label(&self.style.values.value(series.values[row])),
            };
            let (size, room) = (label.size(), self.style.size.width);
            let lift = radius + 0.1 * self.style.em + size.height / 2.0;
            let y = if center.y - lift < size.height / 2.0 { center.y + lift } else { center.y - lift };
            let x = center.x.min(room - size.width / 2.0).max(self.plane.bounds.x0 + size.width / 2.0);
            self.texts.push(ValueLabel {
                series: &series.name,
                row,
                label,
                frame: Rect::from_center_size((x, y), size),
                color: self.style.ink,
                from,
            });
        }
    }

    fn scatter(&mut self, series: &'a Series, color: Color) {
        let (rows, em) = (self.selection.rows, self.style.em);
        let count = rows * self.selection.series.len();
        let radius = em * (2.4 / (count as f64).sqrt()).powf(0.6).clamp(0.11, 0.4);
        if count <= MAX_DOTS {
            return (0..rows).for_each(|row| self.dot(series, row, radius, color.multiply_alpha(0.85)));
        }
        // A dot that another all but covers adds nothing.
        let mut taken = FxHashSet::default();
        let cell = |point: &Point| [point.x, point.y].map(|at| (at / (1.2 * radius)) as i32);
        let points = (0..rows).filter_map(|row| self.point(series, row));
        let mut centers: Vec<Point> = points.filter(|point| taken.insert(cell(point))).collect();
        centers.sort_by(|a, b| a.x.total_cmp(&b.x));
        let cloud = MarkShape::Cloud { centers, radius, bounds: self.plane.bounds };
        self.marks.add_to(&series.name, "cloud", cloud, color.multiply_alpha(0.8), THROUGHOUT);
    }

    /// Notes where the rows are, for those that have no mark of their own.
    fn add_points(&mut self) {
        let Selection { rows, series, .. } = self.selection;
        let has_bars = self.style.props.get(&KIND) == ChartKind::Bar && self.pitch().1 >= THINNEST_BAR;
        for series in series.iter().filter(|_| !has_bars && rows * series.len() <= MAX_POINTS) {
            let name: Arc<str> = series.name.as_str().into();
            let points =
                (0..*rows).filter_map(|row| Some((name.clone(), row, self.plane.turn * self.point(series, row)?)));
            let points: Vec<_> = points.collect();
            self.marks.points.extend(points);
        }
    }

    /// A text that would overlap an earlier one is left out.
    fn add_texts(self) {
        let mut kept = Vec::<ValueLabel>::new();
        let ink = |text: &ValueLabel| text.frame.inflate(0.0, -0.16 * text.frame.height());
        for text in self.texts {
            if !kept.iter().any(|other| ink(other).overlaps(ink(&text))) {
                kept.push(text);
            }
        }
        for ValueLabel { series, row, label, frame, color, from } in kept {
            let shape = MarkShape::text(label, frame.center(), [0.5, 0.5], frame.height());
            let name = (self.labels)(row);
            self.marks.add_to(series, ("text", key_of(&name)), shape, color, [from, (from + 0.08).min(1.0)]);
            self.marks.label_last(&name);
        }
    }
}
