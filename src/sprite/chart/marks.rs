//! A chart that is laid out, and how each of its marks paints and grows.

use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use kurbo::{Affine, BezPath, Cap, Circle, Line, Point, Rect, Shape as _, Size};
use peniko::Color;

use super::outlines;
use super::parts::{ChartParts, Datum};
use super::series_path::{SeriesPath, SeriesPoint};
use crate::assets::label::Label;
use crate::display::{Brush, Item, Stroke, transform_all};
use crate::sprite::parts::{Aspect, PartLook, PartStyles};
use crate::sprite::{Piece, PieceKind, Sheet, key_of};
use crate::value::{Part, PartMap, lerp};

/// The part of `reveal` in which axes and the legend come in.
pub const EARLY: [f64; 2] = [0.0, 0.25];
/// A longer line glides as a whole, not point by point.
const MAX_STEPS_APART: usize = 400;

pub enum MarkShape {
    /// `placement` takes the label's centre to its place.
    Text {
        label: Label,
        placement: Affine,
        em: f64,
    },
    Rule {
        line: Line,
        width: f64,
    },
    /// It grows from `zero`, and is upright before `turn`.
    Bar {
        across: [f64; 2],
        base: f64,
        tip: f64,
        zero: f64,
        radius: f64,
        turn: Affine,
    },
    Dot(Circle),
    Wedge {
        center: Point,
        radii: [f64; 2],
        angles: [f64; 2],
        gap: f64,
    },
    Line {
        trace: Arc<SeriesPath>,
        width: f64,
    },
    Area {
        trace: Arc<SeriesPath>,
        turn: Affine,
    },
    /// Too many dots to pair, from left to right.
    Cloud {
        centers: Vec<Point>,
        radius: f64,
        bounds: Rect,
    },
}

struct ChartMark {
    key: u64,
    /// The key of the series that it shows, unless it belongs to the axes or the legend.
    series: Option<u64>,
    datum: Datum,
    shape: MarkShape,
    color: Color,
    /// The values of `reveal` at which it starts to show and is whole.
    window: [f64; 2],
}

#[derive(Default)]
pub struct ChartMarks {
    /// Back to front.
    list: Vec<ChartMark>,
    /// What they travel around in a morph.
    pub pivot: Option<Point>,
    /// The axis that they stand on, from the first row's end.
    pub baseline: Option<Line>,
    /// Where the rows are that have no mark of their own, each with its series.
    pub points: Vec<(Arc<str>, usize, Point)>,
    parts: OnceLock<Arc<PartMap>>,
    /// The picture at rest.
    whole: OnceLock<Vec<Item>>,
}

impl MarkShape {
    /// A label with the point `anchor` of its box, in fractions, at `at`.
    pub fn text(label: Label, at: Point, anchor: [f64; 2], em: f64) -> Self {
        Self::slanted_text(label, at, anchor, em, 0.0)
    }

    pub fn slanted_text(label: Label, at: Point, [x, y]: [f64; 2], em: f64, angle: f64) -> Self {
        let Size { width, height } = label.size();
        let to_center = Affine::translate(((0.5 - x) * width, (0.5 - y) * height));
        Self::Text { label, placement: Affine::translate(at.to_vec2()) * Affine::rotate(angle) * to_center, em }
    }

    /// The part that it makes when it is whole. A bar scales from its base, and a wedge from the centre of its pie.
    fn part(&self) -> Part {
        let traced = |trace: &SeriesPath, add: fn(&SeriesPath, &[[SeriesPoint; 2]], &mut BezPath)| {
            let mut path = BezPath::new();
            trace.steps(1.0).for_each(|steps| add(trace, &steps, &mut path));
            path
        };
        match *self {
            Self::Bar { across: [left, right], base, tip, turn, .. } => {
                Part::boxed(turn.transform_rect_bbox(Rect::new(left, base, right, tip)))
                    .pivoted(turn * Point::new(left.midpoint(right), base))
            }
            Self::Wedge { center, radii, angles, gap } => {
                Part::outlined(outlines::wedge(center, radii, angles, gap)).pivoted(center)
            }
            Self::Dot(Circle { center, radius }) => Part::outlined(outlines::dot(center, radius)),
            Self::Text { ref label, placement, .. } => {
                Part::boxed(placement.transform_rect_bbox(Rect::from_center_size(Point::ZERO, label.size())))
            }
            Self::Rule { line, .. } => Part::boxed(line.bounding_box()),
            Self::Line { ref trace, .. } => Part::outlined(traced(trace, SeriesPath::add_line)),
            Self::Area { ref trace, turn } => Part::boxed((turn * traced(trace, SeriesPath::add_area)).bounding_box()),
            Self::Cloud { bounds, .. } => Part::boxed(bounds),
        }
    }
}

impl ChartMarks {
    pub fn add(&mut self, key: impl Hash, shape: MarkShape, color: Color, window: [f64; 2]) {
        self.list.push(ChartMark { key: key_of(key), series: None, datum: Datum::default(), shape, color, window });
    }

    /// In a morph it pairs within its series. If the other chart lacks that, it pairs with a mark of one that is new.
    pub fn add_to(&mut self, series: &str, key: impl Hash, shape: MarkShape, color: Color, window: [f64; 2]) {
        let datum = Datum { series: Some(series.into()), label: None };
        self.list.push(ChartMark { key: key_of(key), series: Some(key_of(series)), datum, shape, color, window });
    }

    /// Says which row the latest mark shows.
    pub fn label_last(&mut self, label: &str) {
        if let Some(last) = self.list.last_mut() {
            last.datum.label = Some(label.into());
        }
    }

    /// `label` gives the label of a row.
    pub fn parts(&self, label: impl Fn(usize) -> Arc<str>) -> &Arc<PartMap> {
        self.parts.get_or_init(|| {
            let mut parts = ChartParts::default();
            // A bar's value counts as part of it, so that what is put above the bar does not cover that.
            let has_bars =
                self.list.iter().any(|mark| mark.series.is_some() && matches!(mark.shape, MarkShape::Bar { .. }));
            let counts = |mark: &&ChartMark| {
                mark.series.is_some() && (has_bars || !matches!(mark.shape, MarkShape::Text { .. }))
            };
            for mark in self.list.iter().filter(counts) {
                parts.add(&mark.datum, mark.shape.part());
            }
            for (series, row, point) in &self.points {
                parts.add_point(&Datum { series: Some(series.clone()), label: Some(label(*row)) }, *point);
            }
            Arc::new(parts.into_map())
        })
    }

    /// Paints each mark with the look that `look_of` gives it.
    fn paint_each(&self, reveal: f64, look_of: impl Fn(&Datum) -> Option<PartLook>, sheet: &mut Sheet) {
        for mark in &self.list {
            let Some(look) = look_of(&mark.datum) else {
                mark.paint(mark.color, reveal, self.pivot, sheet);
                continue;
            };
            sheet.transformed(look.transform, |sheet| mark.paint(mark.styled_color(&look), reveal, self.pivot, sheet));
        }
        sheet.pieces.iter_mut().for_each(|piece| piece.baseline = self.baseline);
    }

    pub fn paint_styled(&self, reveal: f64, styles: &PartStyles, parts: &PartMap, sheet: &mut Sheet) {
        let look_of = |datum: &Datum| {
            let names: Vec<_> = datum.names().filter(|name| styles.has(name)).collect();
            (!names.is_empty()).then(|| styles.look(names.iter().map(|name| &**name), parts))
        };
        self.paint_each(reveal, look_of, sheet);
    }

    pub fn paint(&self, reveal: f64, sheet: &mut Sheet) {
        let paint = |sheet: &mut Sheet| self.paint_each(reveal, |_| None, sheet);
        if reveal < 1.0 || sheet.wants_pieces() {
            return paint(sheet);
        }
        let whole = self.whole.get_or_init(|| {
            let mut sheet = Sheet::new(false);
            paint(&mut sheet);
            std::mem::take(sheet.items())
        });
        sheet.items().extend_from_slice(whole);
    }
}

impl ChartMark {
    fn piece(&self, key: u64, frame: Rect, pivot: Option<Point>) -> Piece {
        let kind = if self.series.is_some() { PieceKind::Mark } else { PieceKind::Guide };
        let is_bar = matches!(self.shape, MarkShape::Bar { .. });
        Piece { group: self.series, pivot, is_bar, ..Piece::new(kind, key, frame) }
    }

    /// Text keeps its colour, so that it can still be read on its bar.
    fn styled_color(&self, look: &PartLook) -> Color {
        let is_text = matches!(self.shape, MarkShape::Text { .. });
        let tinted = look.color(Aspect::Color, self.color.with_alpha(1.0)).multiply_alpha(self.color.components[3]);
        if is_text { self.color } else { tinted }.multiply_alpha(look.opacity as f32)
    }

    fn paint(&self, color: Color, reveal: f64, pivot: Option<Point>, sheet: &mut Sheet) {
        let [start, end] = self.window;
        let grown = if reveal >= end { 1.0 } else { (reveal - start) / (end - start) };
        // An invisible mark is there only as a partner, from which another can glide in.
        if grown <= 0.0 || color.components[3] == 0.0 && !sheet.wants_pieces() {
            return;
        }
        let faded = color.multiply_alpha(grown as f32);
        let mut fill =
            |path: BezPath| sheet.add(self.piece(self.key, path.control_box(), pivot)).push(Item::solid(path, color));
        match self.shape {
            MarkShape::Bar { across, base, tip, zero, radius, turn } => {
                fill(turn * outlines::bar(across, lerp(zero, base, grown), lerp(zero, tip, grown), radius));
            }
            MarkShape::Dot(Circle { center, radius }) => fill(outlines::dot(center, radius * grown)),
            MarkShape::Wedge { center, radii, angles, gap } => {
                fill(outlines::wedge(center, radii, angles.map(|angle| angle * grown), gap));
            }
            MarkShape::Text { ref label, placement, em } => {
                let piece = Piece::text(PieceKind::Label, self.key, placement * Point::ZERO, em);
                let items = sheet.add(Piece { group: self.series, pivot, ..piece });
                let first = items.len();
                label.paint((label.size().to_vec2() / -2.0).to_point(), faded, items);
                transform_all(&mut items[first..], placement);
            }
            MarkShape::Rule { line, width } => {
                sheet.add(self.piece(self.key, line.bounding_box(), pivot)).push(stroked(
                    line.to_path(1.0),
                    width,
                    Cap::Butt,
                    faded,
                ));
            }
            MarkShape::Line { ref trace, width } => {
                self.paint_trace(trace, SeriesPath::add_line, grown, sheet, |path| {
                    stroked(path, width, Cap::Round, color)
                });
            }
            MarkShape::Area { ref trace, turn } => {
                self.paint_trace(trace, SeriesPath::add_area, grown, sheet, |path| Item::solid(turn * path, color));
            }
            MarkShape::Cloud { ref centers, radius, bounds } => {
                let shown = &centers[..(centers.len() as f64 * grown) as usize];
                let path = shown.iter().flat_map(|center| Circle::new(*center, radius).path_elements(0.1)).collect();
                sheet.add(self.piece(self.key, bounds, None)).push(Item::solid(path, color));
            }
        }
    }

    /// In a morph each step is a piece, so that points pair by their labels even when rows come and go.
    fn paint_trace(
        &self,
        trace: &SeriesPath,
        add: fn(&SeriesPath, &[[SeriesPoint; 2]], &mut BezPath),
        shown: f64,
        sheet: &mut Sheet,
        item: impl Fn(BezPath) -> Item,
    ) {
        let is_apart = sheet.wants_pieces() && trace.runs.iter().map(Vec::len).sum::<usize>() <= MAX_STEPS_APART;
        let mut piece = |key: u64, path: BezPath| {
            if !path.is_empty() {
                sheet.add(self.piece(key, trace.bounds, None)).push(item(path));
            }
        };
        if !is_apart {
            let mut path = BezPath::new();
            trace.steps(shown).for_each(|steps| add(trace, &steps, &mut path));
            return piece(self.key, path);
        }
        for step in trace.steps(shown).flatten() {
            let mut path = BezPath::new();
            add(trace, &[step], &mut path);
            piece(key_of((self.key, step[0].key)), path);
        }
    }
}

fn stroked(path: BezPath, width: f64, cap: Cap, color: Color) -> Item {
    let style = kurbo::Stroke::new(width).with_caps(cap);
    Stroke { path: Arc::new(path), transform: Affine::IDENTITY, style, brush: Brush::Solid(color) }.into()
}
