//! The named parts of a page: terms of a formula, spans of markdown and lines of code.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use kurbo::{Rect, Shape, Vec2};

use super::page::Cluster;
use super::{Mark, MarkForm, Page};
use crate::display::GlyphRun;
use crate::value::{Part, PartMap};

/// How far a part of a text reaches above and below its baseline, in font sizes.
const ASCENT: f64 = 0.92;
const DESCENT: f64 = 0.22;

/// A stretch of a page that belongs to a part. A part may have several, and they may nest.
#[derive(Clone)]
pub struct PartSpan {
    pub name: Arc<str>,
    pub places: Range<PartPlace>,
    pub(super) is_in_formula: bool,
    /// Where the part is if nothing is drawn in it.
    pub(super) if_blank: Option<Rect>,
}

/// A place of a page, and one within the formula that stands there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartPlace(u32, u32);

impl PartPlace {
    pub(super) fn at(place: u32) -> Self {
        Self(place, 0)
    }
}

impl Cluster {
    pub fn part_place(&self) -> PartPlace {
        PartPlace(self.place, self.inner_place)
    }
}

impl PartSpan {
    pub(super) fn new(name: Arc<str>, places: Range<u32>) -> Self {
        let places = PartPlace::at(places.start)..PartPlace::at(places.end);
        Self { name, places, is_in_formula: false, if_blank: None }
    }

    /// This span of a formula, in a text that has the formula at a place.
    pub(super) fn within(&self, place: u32) -> Self {
        Self { places: PartPlace(place, self.places.start.0)..PartPlace(place, self.places.end.0), ..self.clone() }
    }
}

impl Page {
    /// Puts the spans in the order of their starts, each before those that lie in it.
    pub(super) fn sort_part_spans(&mut self) {
        self.part_spans.sort_by_key(|span| (span.places.start, Reverse(span.places.end)));
    }

    /// The part of a formula is as large as its ink, and that of a text as high as its line, whatever its letters.
    pub fn parts(&self) -> &Arc<PartMap> {
        self.parts.get_or_init(|| {
            let mut clusters: Vec<(&Mark, &Cluster)> = Vec::new();
            for mark in self.marks.iter().filter(|_| !self.part_spans.is_empty()) {
                clusters.extend(mark.clusters.iter().map(|cluster| (mark, cluster)));
            }
            clusters.sort_by_key(|(_, cluster)| cluster.part_place());
            let (mut parts, mut open) = (PartMap::new(), Vec::<&PartSpan>::new());
            for span in &self.part_spans {
                open.retain(|outer| outer.places.end >= span.places.end && outer.name != span.name);
                let index_of = |place| clusters.partition_point(|(_, cluster)| cluster.part_place() < place);
                let own = &clusters[index_of(span.places.start)..index_of(span.places.end)];
                let measure = if span.is_in_formula { ink } else { line_box };
                let drawn = own.iter().filter_map(|(mark, cluster)| measure(mark, cluster)).reduce(|a, b| a.union(b));
                let Some(bounds) = drawn.or(span.if_blank) else { continue };
                let part = parts.entry(span.name.clone()).or_insert_with(|| {
                    let mut part = Part::boxed(bounds);
                    part.within = open.last().map(|outer| outer.name.clone());
                    part
                });
                part.bounds = part.bounds.union(bounds);
                open.push(span);
            }
            Arc::new(parts)
        })
    }
}

fn line_box(mark: &Mark, cluster: &Cluster) -> Option<Rect> {
    let run = match &mark.form {
        MarkForm::Glyphs(run) => run,
        MarkForm::Image(_, frame) => return Some(*frame),
        MarkForm::Path(_) => return None,
    };
    let (size, across) = (f64::from(run.size), &cluster.across);
    let (top, bottom) = (mark.baseline - ASCENT * size, mark.baseline + DESCENT * size);
    (!mark.is_space(cluster)).then(|| Rect::new(across.start.into(), top, across.end.into(), bottom))
}

fn ink(mark: &Mark, cluster: &Cluster) -> Option<Rect> {
    match &mark.form {
        MarkForm::Path(path) => Some(path.bounding_box()),
        MarkForm::Image(_, frame) => Some(*frame),
        MarkForm::Glyphs(run) => glyph_ink(run, cluster).or_else(|| line_box(mark, cluster)),
    }
}

fn glyph_ink(run: &GlyphRun, cluster: &Cluster) -> Option<Rect> {
    let glyphs = &run.glyphs[cluster.glyphs.start as usize..cluster.glyphs.end as usize];
    let inks = glyphs.iter().zip(run.ink_boxes(glyphs.iter().map(|glyph| glyph.id)));
    inks.filter_map(|(glyph, ink)| Some(ink? + Vec2::new(glyph.x.into(), glyph.y.into()))).reduce(|a, b| a.union(b))
}
