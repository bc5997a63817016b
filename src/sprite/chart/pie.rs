//! The wedges of a pie, with their labels around it.

use std::f64::consts::{PI, TAU};

use kurbo::{Circle, Line, Point, Vec2};
use peniko::Color;

use super::marks::{ChartMarks, MarkShape};
use super::outlines::heading;
use super::series::{Selection, Series};
use super::style::ChartStyle;
use super::{INNER, LEGEND, VALUES};
use crate::assets::data::Dataset;
use crate::assets::label::Label;
use crate::sprite::key_of;

/// Past this many, the smallest are shown as one.
const MAX_WEDGES: usize = 12;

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
    /// The middle of its side that faces the pie.
    at: Point,
}

/// How the notes are set. The first in which no leader crosses the pie is used.
#[derive(Clone, Copy, PartialEq)]
enum NoteLayout {
    TwoLines,
    OneLine,
    /// In a list beside the pie.
    Listed,
}

struct Pie<'a> {
    setting: NoteLayout,
    rim: Circle,
    notes: Vec<Note<'a>>,
    style: &'a ChartStyle<'a>,
}

impl Wedge {
    fn middle(&self) -> f64 {
        f64::midpoint(self.angles[0], self.angles[1])
    }

    /// 1 on the right of the pie, and -1 on its left.
    fn side(&self) -> f64 {
        if self.middle() <= PI { 1.0 } else { -1.0 }
    }
}

pub fn lay_out(selection: &Selection, data: &Dataset, style: &ChartStyle, marks: &mut ChartMarks) {
    let Some(series) = selection.series.first() else { return };
    let wedges = wedges(selection, series, data, style);
    let mut around = [NoteLayout::TwoLines, NoteLayout::OneLine].into_iter().map(|it| Pie::around(&wedges, it, style));
    let pie = around.find(Pie::is_clear).unwrap_or_else(|| Pie::listed(&wedges, style));
    let Circle { center, radius } = pie.rim;
    let radii = [radius * style.props.get(&INNER).clamp(0.0, 0.98), radius];
    let gap = if wedges.iter().filter(|wedge| wedge.value > 0.0).count() > 1 { 0.07 * style.em } else { 0.0 };
    for Wedge { name, color, angles, .. } in &wedges {
        let shape = MarkShape::Wedge { center, radii, angles: *angles, gap };
        marks.add_to(&series.name, key_of(name), shape, *color, [0.0, 1.0]);
        marks.label_last(name);
    }
    marks.pivot = Some(center);
    pie.add_notes(marks);
}

fn wedges(selection: &Selection, series: &Series, data: &Dataset, style: &ChartStyle) -> Vec<Wedge> {
    let mut rows: Vec<usize> = (0..selection.rows).filter(|row| !series.values[*row].is_nan()).collect();
    let mut rest = None;
    if rows.len() > MAX_WEDGES {
        rows.select_nth_unstable_by(MAX_WEDGES - 1, |a, b| {
            series.values[*b].total_cmp(&series.values[*a]).then(a.cmp(b))
        });
        let others = rows.split_off(MAX_WEDGES - 1);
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
fn share_text(value: f64, total: f64, style: &ChartStyle) -> String {
    match 100.0 * (value / total) {
        _ if style.values.format.is_some() || style.values.signs.is_percent() => style.values.value(value),
        ..0.05 => "<0.1%".to_owned(),
        share if !(0.95..99.5).contains(&share) && share < 100.0 => format!("{:.1}%", share.min(99.9)),
        share => format!("{}%", share.round()),
    }
}

/// The notes of the wedges that show, each no wider than `room` on a line.
fn notes<'a>(wedges: &'a [Wedge], setting: NoteLayout, room: f64, style: &ChartStyle) -> Vec<Note<'a>> {
    let total = wedges.iter().map(|wedge| wedge.value).sum();
    let note = |wedge: &'a Wedge| {
        let share =
            style.props.get(&VALUES).or(true).then(|| style.strong.label(&share_text(wedge.value, total, style)));
        let taken = share.as_ref().filter(|_| setting != NoteLayout::TwoLines).map_or(0.0, |share| share.size().width);
        let name = style.props.get(&LEGEND).or(true).then(|| style.fitted(&wedge.name, room - taken));
        (name.is_some() || share.is_some()).then(|| Note { wedge, texts: [name, share], at: Point::ZERO })
    };
    wedges.iter().filter(|wedge| wedge.value > 0.0).filter_map(note).collect()
}

/// Moves notes, which are in order from the top, apart and into the box.
fn spread(notes: &mut [Note], pitch: f64, height: f64) {
    let mut least = pitch / 2.0;
    for note in notes.iter_mut() {
        note.at.y = note.at.y.max(least);
        least = note.at.y + pitch;
    }
    let mut most = height - pitch / 2.0;
    for note in notes.iter_mut().rev() {
        note.at.y = note.at.y.min(most);
        most = note.at.y - pitch;
    }
}

impl Note<'_> {
    fn width(&self, setting: NoteLayout, em: f64) -> f64 {
        let widths = self.texts.iter().flatten().map(|text| text.size().width);
        widths
            .reduce(|a, b| if setting == NoteLayout::TwoLines { a.max(b) } else { a + 0.7 * em + b })
            .unwrap_or_default()
    }
}

fn widest(notes: &[Note], setting: NoteLayout, em: f64) -> f64 {
    notes.iter().map(|note| note.width(setting, em)).fold(0.0, f64::max)
}

impl<'a> Pie<'a> {
    fn around(wedges: &'a [Wedge], setting: NoteLayout, style: &'a ChartStyle) -> Self {
        let (em, size) = (style.em, style.size);
        let mut notes = notes(wedges, setting, 0.26 * size.width, style);
        let margin = if notes.is_empty() { 0.0 } else { 1.5 * em };
        let radius = (size.width / 2.0 - widest(&notes, setting, em)).min(size.height / 2.0) - margin;
        let (center, radius) = (size.to_rect().center(), radius.max(size.min_side() / 8.0));
        let pitch = em * if setting == NoteLayout::TwoLines { 2.6 } else { 1.3 };
        for note in &mut notes {
            note.at = center + heading(note.wedge.middle()) * (radius + 1.1 * em);
        }
        let on_right = notes.partition_point(|note| note.wedge.side() > 0.0);
        notes[on_right..].reverse();
        spread(&mut notes[..on_right], pitch, size.height);
        spread(&mut notes[on_right..], pitch, size.height);
        for note in &mut notes {
            // It clears the rim with its corner that is nearest to the centre.
            let rise = ((note.at.y - center.y).abs() - 0.4 * pitch).max(0.0);
            let clear = ((radius + 0.4 * em).powi(2) - rise.powi(2)).max(0.0).sqrt();
            note.at.x = center.x + note.wedge.side() * (clear.max((note.at.x - center.x).abs() - 0.8 * em) + 0.9 * em);
        }
        Self { setting, rim: Circle::new(center, radius), notes, style }
    }

    fn listed(wedges: &'a [Wedge], style: &'a ChartStyle) -> Self {
        let (em, size, setting) = (style.em, style.size, NoteLayout::Listed);
        let mut notes = notes(wedges, setting, 0.42 * size.width, style);
        let list = widest(&notes, setting, em) + 3.0 * em;
        let radius = (size.width - list).min(size.height).max(size.min_side() / 4.0) / 2.0;
        let center = size.to_rect().center() - Vec2::new(list / 2.0, 0.0);
        let count = notes.len() as f64;
        let pitch = (size.height / count).min(1.7 * em);
        for (index, note) in notes.iter_mut().enumerate() {
            note.at = center + (radius + 3.0 * em, (index as f64 - (count - 1.0) / 2.0) * pitch);
        }
        Self { setting, rim: Circle::new(center, radius), notes, style }
    }

    fn leader(&self, note: &Note) -> Line {
        let (em, wedge) = (self.style.em, note.wedge);
        let start = self.rim.center + heading(wedge.middle()) * (self.rim.radius + 0.2 * em);
        Line::new(start, note.at - Vec2::new(wedge.side() * 0.3 * em, 0.0))
    }

    fn is_clear(&self) -> bool {
        self.notes.iter().all(|note| {
            let Line { p0, p1 } = self.leader(note);
            note.at.y > 0.6 * self.style.em && (p1 - p0).dot(heading(note.wedge.middle())) > 0.0
        })
    }

    fn add_notes(self, marks: &mut ChartMarks) {
        let (style, em, setting) = (self.style, self.style.em, self.setting);
        let (list, leaders): (_, Vec<_>) =
            (widest(&self.notes, setting, em), self.notes.iter().map(|note| self.leader(note)).collect());
        for (note, line) in self.notes.into_iter().zip(leaders) {
            let (wedge, at, from) = (note.wedge, note.at, 0.75 + 0.15 * note.wedge.middle() / TAU);
            let (pointer, side, width) = match setting {
                NoteLayout::Listed => (MarkShape::Dot(Circle::new(at - (0.75 * em, 0.0), 0.35 * em)), 1.0, list),
                _ => (MarkShape::Rule { line, width: (em / 16.0).max(1.0) }, wedge.side(), note.width(setting, em)),
            };
            let (window, is_listed) = ([from, from + 0.1], setting == NoteLayout::Listed);
            marks.add(("pointer", is_listed, &wedge.name), pointer, wedge.color, window);
            marks.label_last(&wedge.name);
            let is_two_lines = setting == NoteLayout::TwoLines && note.texts.iter().all(Option::is_some);
            for (index, text) in note.texts.into_iter().enumerate().filter_map(|(index, text)| Some((index, text?))) {
                let second = index as f64;
                let shape = if is_two_lines {
                    MarkShape::text(text, at + (0.0, (second - 0.5) * 1.2 * em), [0.5 - side / 2.0, 0.5], em)
                } else {
                    MarkShape::text(text, at + ((second + side.min(0.0)) * width, 0.0), [second, 0.5], em)
                };
                marks.add(("note", is_listed, &wedge.name, index), shape, [style.muted(), style.ink][index], window);
                marks.label_last(&wedge.name);
            }
        }
    }
}
