//! The wedges of a pie, with their labels around it.

use std::f64::consts::{PI, TAU};

use kurbo::{Line, Point, Vec2};
use peniko::Color;

use super::marks::{Marks, Shape};
use super::outlines::heading;
use super::series::{Selection, Series};
use super::style::Style;
use super::{INNER, LEGEND, VALUES};
use crate::assets::data::Dataset;
use crate::assets::label::Label;

/// Past this many, the smallest are shown as one.
const MOST_WEDGES: usize = 12;

struct Wedge {
    name: String,
    value: f64,
    color: Color,
    /// Clockwise from the top.
    angles: [f64; 2],
}

/// A wedge's name and its share.
struct Note<'a> {
    wedge: &'a Wedge,
    texts: [Option<Label>; 2],
    y: f64,
}

impl Wedge {
    fn middle(&self) -> f64 {
        f64::midpoint(self.angles[0], self.angles[1])
    }
}

pub fn lay_out(selection: &Selection, data: &Dataset, style: &Style, marks: &mut Marks) {
    let Some(series) = selection.series.first() else { return };
    let (wedges, em, size) = (wedges(selection, series, data, style), style.em, style.size);
    let total: f64 = wedges.iter().map(|wedge| wedge.value).sum();
    let shown = || wedges.iter().filter(|wedge| wedge.value > 0.0);
    let on_right = shown().filter(|wedge| wedge.middle() <= PI).count();
    // The share stands below the name where there is room for that, and otherwise after it.
    let is_tall = on_right.max(shown().count() - on_right) as f64 * 3.4 * em <= size.height;
    let texts = |Wedge { name, value, .. }: &Wedge| {
        let share = style.props.get(&VALUES).or(true).then(|| style.strong.label(&share_text(*value, total, style)));
        let taken = share.as_ref().filter(|_| !is_tall).map_or(0.0, |share| share.size().width);
        let name = style.props.get(&LEGEND).or(true).then(|| style.fitted(name, 0.26 * size.width - taken));
        [name, share]
    };
    let note = |wedge| Note { wedge, texts: texts(wedge), y: 0.0 };
    let mut notes: Vec<Note> = shown().map(note).filter(|note| note.texts.iter().any(Option::is_some)).collect();
    let widest = notes.iter().map(|note| note.width(is_tall, em) + 1.6 * em).fold(0.0, f64::max);
    let margin = if notes.is_empty() { 0.0 } else { 1.2 * em };
    let radius = (size.width / 2.0 - widest).min(size.height / 2.0 - margin).max(size.min_side() / 8.0);
    let (center, radii) = (size.to_rect().center(), [radius * style.props.get(&INNER).clamp(0.0, 0.98), radius]);
    let gap = if shown().count() > 1 { 0.07 * em } else { 0.0 };
    for Wedge { name, color, angles, .. } in &wedges {
        marks.add((&series.name, name), Shape::Wedge { center, radii, angles: *angles, gap }, *color, [0.0, 1.0]);
    }
    for note in &mut notes {
        note.y = center.y + heading(note.wedge.middle()).y * (radius + 1.1 * em);
    }
    let (mut right, mut left): (Vec<_>, Vec<_>) = notes.into_iter().partition(|note| note.wedge.middle() <= PI);
    left.reverse();
    for side in [&mut right, &mut left] {
        spread(side, em * if is_tall { 2.7 } else { 1.3 }, size.height);
    }
    right.into_iter().chain(left).for_each(|note| note.add(center, radius, is_tall, style, marks));
}

fn wedges(selection: &Selection, series: &Series, data: &Dataset, style: &Style) -> Vec<Wedge> {
    let mut rows: Vec<usize> = (0..selection.rows).filter(|row| !series.values[*row].is_nan()).collect();
    let mut rest = None;
    if rows.len() > MOST_WEDGES {
        rows.select_nth_unstable_by(MOST_WEDGES - 1, |a, b| {
            series.values[*b].total_cmp(&series.values[*a]).then(a.cmp(b))
        });
        let others = rows.split_off(MOST_WEDGES - 1);
        let value = others.iter().map(|row| series.values[*row]).sum();
        rest = Some((format!("{} others", others.len()), value, Some(style.faint(0.3))));
        rows.sort_unstable();
    }
    let parts = rows.iter().map(|row| (selection.label(data, *row).into_owned(), series.values[*row], None));
    let parts: Vec<_> = parts.chain(rest).collect();
    let (total, mut before) = (parts.iter().map(|part| part.1).sum::<f64>().max(f64::MIN_POSITIVE), 0.0);
    let wedge = |(index, (name, value, color)): (usize, (String, f64, Option<Color>))| {
        let angles = [before, before + value].map(|sum| TAU * (sum / total));
        before += value;
        Wedge { color: color.unwrap_or_else(|| style.color(index, &name)), name, value, angles }
    };
    parts.into_iter().enumerate().map(wedge).collect()
}

/// The value if the story says how to write one, and otherwise its percentage of the total.
fn share_text(value: f64, total: f64, style: &Style) -> String {
    match 100.0 * (value / total) {
        _ if style.values.format.is_some() || style.values.signs.is_percent() => style.values.value(value),
        ..0.05 => "<0.1%".to_owned(),
        share if !(0.95..99.5).contains(&share) && share < 100.0 => format!("{:.1}%", share.min(99.9)),
        share => format!("{}%", share.round()),
    }
}

/// Moves notes, which are in order from the top, apart and into the box.
fn spread(notes: &mut [Note], pitch: f64, height: f64) {
    let mut least = pitch / 2.0;
    for note in notes.iter_mut() {
        note.y = note.y.max(least);
        least = note.y + pitch;
    }
    let mut most = height - pitch / 2.0;
    for note in notes.iter_mut().rev() {
        note.y = note.y.min(most);
        most = note.y - pitch;
    }
}

impl Note<'_> {
    fn width(&self, is_tall: bool, em: f64) -> f64 {
        let widths = self.texts.iter().flatten().map(|text| text.size().width);
        widths.reduce(|a, b| if is_tall { a.max(b) } else { a + 0.4 * em + b }).unwrap_or_default()
    }

    fn add(self, center: Point, radius: f64, is_tall: bool, style: &Style, marks: &mut Marks) {
        let (em, wedge, width) = (style.em, self.wedge, self.width(is_tall, style.em));
        let side = if wedge.middle() <= PI { 1.0 } else { -1.0 };
        // It clears the rim with its corner that is nearest to the centre.
        let rise = ((self.y - center.y).abs() - em * if is_tall { 1.0 } else { 0.4 }).max(0.0);
        let rim = center + heading(wedge.middle()) * (radius + 0.2 * em);
        let clear = ((radius + 0.4 * em).powi(2) - rise.powi(2)).max(0.0).sqrt().max((rim.x - center.x).abs());
        let near = Point::new(center.x + side * (clear + 0.9 * em), self.y);
        let from = 0.75 + 0.15 * wedge.middle() / TAU;
        let window = [from, from + 0.1];
        let line = Line::new(rim, near - Vec2::new(side * 0.3 * em, 0.0));
        marks.add(("leader", &wedge.name), Shape::Rule { line, width: (em / 16.0).max(1.0) }, wedge.color, window);
        let is_two_lines = is_tall && self.texts.iter().all(Option::is_some);
        for (index, text) in self.texts.into_iter().enumerate().filter_map(|(index, text)| Some((index, text?))) {
            let shape = if is_two_lines {
                Shape::text(text, near + (0.0, (index as f64 - 0.5) * 1.2 * em), [0.5 - side / 2.0, 0.5], em)
            } else {
                let left = if side > 0.0 { near.x } else { near.x - width };
                Shape::text(text, Point::new(left + index as f64 * width, near.y), [index as f64, 0.5], em)
            };
            marks.add(("note", &wedge.name, index), shape, [style.muted(), style.ink][index], window);
        }
    }
}
