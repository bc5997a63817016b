//! Painted glyphs, put back together as paragraphs.

use std::sync::Arc;

use indexmap::IndexMap;
use kurbo::{Affine, Rect};
use peniko::Color;
use peniko::color::Srgb;

use super::Link;
use crate::display::{Brush, GlyphRun, Glyphs, GlyphsKey, Passage, RunPart, RunStyle};
use crate::render::vector::glyphs;
use crate::timeline::Timeline;

/// Paragraphs that were set together: a text sprite, a table's cell, a chart's label.
pub struct PageText {
    /// From its own coordinates to the output.
    pub transform: Affine,
    /// Those of which anything shows.
    pub paragraphs: Vec<TextParagraph>,
}

pub struct TextParagraph {
    pub passage: Arc<Passage>,
    /// Its bullet, or the number of its item or line.
    pub marker: Option<TextRun>,
    /// In reading order.
    pub runs: Vec<TextRun>,
}

/// Text of one style on one line, or a formula.
pub struct TextRun {
    /// The painted runs that it is made of.
    pub keys: Vec<GlyphsKey>,
    /// The first of those.
    pub glyphs: Arc<GlyphRun>,
    pub text: String,
    /// The spaces between it and the run before, which have no glyphs where a line wraps.
    pub space_before: String,
    /// Whether words before it are not shown.
    pub follows_gap: bool,
    pub part: RunPart,
    pub style: RunStyle,
    pub brush: Brush,
    /// The first of the brush's.
    pub color: Color,
    pub link: Option<Link>,
    /// As wide as its glyphs advance, and about as high as its letters.
    pub frame: Rect,
    pub baseline: f64,
}

impl PageText {
    /// Gathers one sprite's runs, each with the opacity of the groups around it.
    pub(super) fn gather(painted: &[(&Glyphs, f32)], timeline: &Timeline) -> Vec<Self> {
        type Paragraphs = IndexMap<(usize, u64), TextParagraph>;
        let mut texts: IndexMap<[u64; 6], (Affine, Paragraphs)> = IndexMap::new();
        for (glyphs, opacity) in painted {
            let Some((origin, run)) = glyphs.run.origin.as_ref().zip(TextRun::new(glyphs, *opacity, timeline)) else {
                continue;
            };
            let (_, paragraphs) = texts
                .entry(glyphs.transform.as_coeffs().map(f64::to_bits))
                .or_insert((glyphs.transform, Paragraphs::new()));
            let passage = origin.passage.clone();
            let paragraph = paragraphs.entry((passage.index, passage.text_hash)).or_insert(TextParagraph {
                passage,
                marker: None,
                runs: Vec::new(),
            });
            match (run.part, &mut paragraph.marker, paragraph.runs.last_mut()) {
                (RunPart::Marker, Some(marker), _) => marker.absorb(run),
                (RunPart::Marker, marker, _) => *marker = Some(run),
                (RunPart::Formula(_), _, Some(last)) if last.part == run.part => last.absorb(run),
                _ => paragraph.runs.push(run),
            }
        }
        let text = |(transform, paragraphs): (Affine, Paragraphs)| {
            let mut paragraphs: Vec<_> = paragraphs.into_values().collect();
            paragraphs.sort_by_key(|paragraph| paragraph.passage.index);
            paragraphs.iter_mut().for_each(TextParagraph::join_runs);
            Self { transform, paragraphs }
        };
        texts.into_values().map(text).collect()
    }

    pub fn runs(&self) -> impl Iterator<Item = &TextRun> {
        self.paragraphs.iter().flat_map(|paragraph| paragraph.marker.iter().chain(&paragraph.runs))
    }

    /// In the output.
    pub fn bounds(&self) -> Rect {
        self.transform
            .transform_rect_bbox(self.runs().map(|run| run.frame).reduce(|a, b| a.union(b)).unwrap_or_default())
    }

    /// Its paragraphs between spaces.
    pub fn plain(&self) -> String {
        self.paragraphs.iter().map(TextParagraph::plain).collect::<Vec<_>>().join(" ")
    }
}

impl TextParagraph {
    /// Puts the runs in reading order, and finds what lies between them.
    fn join_runs(&mut self) {
        let start = |run: &TextRun| if let RunPart::Words(at) | RunPart::Formula(at) = run.part { at } else { 0 };
        self.runs.sort_by_key(start);
        // A cross-fade of colours paints a run twice.
        self.runs.dedup_by_key(|run| start(run));
        let mut end = 0;
        for run in &mut self.runs {
            let between = self.passage.text.get(end..start(run)).unwrap_or_default();
            run.follows_gap = !between.trim().is_empty();
            run.space_before = if run.follows_gap { " ".repeat(end.min(1)) } else { between.to_owned() };
            end = start(run) + if run.is_formula() { char::REPLACEMENT_CHARACTER.len_utf8() } else { run.text.len() };
        }
    }

    pub fn plain(&self) -> String {
        self.runs.iter().flat_map(|run| [&run.space_before[..], &run.text]).collect()
    }

    /// Which of its text's tables it is in.
    pub(super) fn table(&self) -> Option<usize> {
        self.passage.cell.map(|cell| cell.table)
    }

    /// The runs of each line.
    pub fn lines(&self) -> impl Iterator<Item = &[TextRun]> {
        let least_step = self.passage.line_height / 2.0;
        self.runs.chunk_by(move |a, b| b.baseline - a.baseline < least_step)
    }
}

impl TextRun {
    fn new(painted: &Glyphs, opacity: f32, timeline: &Timeline) -> Option<Self> {
        let run = &painted.run;
        let origin = run.origin.as_ref()?;
        let first = run.glyphs.first()?;
        let [left, baseline, size] = [first.x, first.y, run.size].map(f64::from);
        let color = match &painted.brush {
            Brush::Solid(color) => *color,
            Brush::Gradient(gradient, _) => gradient.stops.first()?.color.to_alpha_color::<Srgb>(),
        };
        let address = match origin.part {
            RunPart::Words(at) => origin.passage.links.iter().find(|(bytes, _)| bytes.contains(&at)),
            RunPart::Marker | RunPart::Formula(_) => None,
        };
        Some(Self {
            keys: vec![painted.key()],
            glyphs: run.clone(),
            text: run.text.clone(),
            space_before: String::new(),
            follows_gap: false,
            part: origin.part,
            style: origin.style,
            brush: painted.brush.clone().with_opacity(opacity),
            color: color.multiply_alpha(opacity),
            link: address.and_then(|(_, address)| Link::new(address, timeline)),
            frame: Rect::new(
                left,
                baseline - 0.9 * size,
                left + f64::from(glyphs::advance(run)),
                baseline + 0.25 * size,
            ),
            baseline,
        })
    }

    fn absorb(&mut self, next: Self) {
        self.keys.extend(next.keys);
        self.text += &next.text;
        self.frame = self.frame.union(next.frame);
    }

    pub fn is_formula(&self) -> bool {
        matches!(self.part, RunPart::Formula(_))
    }

    pub fn size(&self) -> f64 {
        self.glyphs.size.into()
    }
}
