//! The named parts of a page: terms of a formula, spans of markdown and lines of code.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use kurbo::{Rect, Shape, Vec2};

use super::page::Cluster;
use super::{Form, Mark, Page};
use crate::display::GlyphRun;
use crate::value::{Part, PartMap};

/// How far a part of a text reaches above and below its baseline, in font sizes.
const ASCENT: f64 = 0.92;
const DESCENT: f64 = 0.22;

/// A stretch of a page that belongs to a part. A part may have several, and they may nest.
#[derive(Clone)]
pub struct PartSpan {
    pub name: Arc<str>,
    pub places: Range<u32>,
    /// Where the part is if nothing is drawn in it.
    pub(super) if_blank: Option<Rect>,
}

impl Page {
    /// Puts the spans in the order of their starts, each before those that lie in it.
    pub(super) fn sort_part_spans(&mut self) {
        self.part_spans.sort_by_key(|span| (span.places.start, Reverse(span.places.end)));
    }

    /// The part of a formula is as large as its ink, and that of a text as high as its line, whatever its letters.
    pub fn parts(&self) -> &Arc<PartMap> {
        self.parts.get_or_init(|| {
            let mut boxes: Vec<(u32, Rect)> = Vec::new();
            for mark in self.marks.iter().filter(|_| !self.part_spans.is_empty()) {
                let measure = if self.is_formula { ink } else { line_box };
                boxes.extend(mark.clusters.iter().filter_map(|cluster| Some((cluster.place, measure(mark, cluster)?))));
            }
            boxes.sort_by_key(|(place, _)| *place);
            let (mut parts, mut open) = (PartMap::new(), Vec::<&PartSpan>::new());
            for span in &self.part_spans {
                open.retain(|outer| outer.places.end >= span.places.end && outer.name != span.name);
                let [first, end] = [span.places.start, span.places.end].map(|at| boxes.partition_point(|it| it.0 < at));
                let drawn = boxes[first..end].iter().map(|(_, frame)| *frame).reduce(|a, b| a.union(b));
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
        Form::Glyphs(run) => run,
        Form::Image(_, frame) => return Some(*frame),
        Form::Path(_) => return None,
    };
    let (size, across) = (f64::from(run.size), &cluster.across);
    let (top, bottom) = (mark.baseline - ASCENT * size, mark.baseline + DESCENT * size);
    (!mark.is_space(cluster)).then(|| Rect::new(across.start.into(), top, across.end.into(), bottom))
}

fn ink(mark: &Mark, cluster: &Cluster) -> Option<Rect> {
    match &mark.form {
        Form::Path(path) => Some(path.bounding_box()),
        Form::Image(_, frame) => Some(*frame),
        Form::Glyphs(run) => glyph_ink(run, cluster).or_else(|| line_box(mark, cluster)),
    }
}

fn glyph_ink(run: &GlyphRun, cluster: &Cluster) -> Option<Rect> {
    let glyphs = &run.glyphs[cluster.glyphs.start as usize..cluster.glyphs.end as usize];
    let inks = glyphs.iter().zip(run.ink_boxes(glyphs.iter().map(|glyph| glyph.id)));
    inks.filter_map(|(glyph, ink)| Some(ink? + Vec2::new(glyph.x.into(), glyph.y.into()))).reduce(|a, b| a.union(b))
}
