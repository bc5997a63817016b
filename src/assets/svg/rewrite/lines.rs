//! Lines of text as runs, each in one face and one direction, and at a place of its own.
//!
//! usvg shapes a whole line in every font that any of it needs, and merges the results glyph by glyph. That loses
//! emoji, ligatures and joined letters, and it takes every line to run from left to right. A run with its own `x` is
//! shaped alone.

use std::ops::Range;

use quick_xml::escape::escape;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;
use usvg::FontKey;

use super::attributes::ElementAttributes;
use crate::assets::svg::css::{ComputedStyle, FontRequest};
use crate::assets::svg::fonts::{SvgFonts, family_of};

/// The font size of the marks that show where runs end, which no real text has.
const END_MARK_SIZE: f32 = 0.015625;
/// The width of the stroke that stands in for a bold face, in font sizes.
const BOLD_STROKE: f64 = 1.0 / 28.0;
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';

#[derive(Default)]
pub(super) struct StyledText {
    pub letters: Vec<Letter>,
    pub styles: Vec<LetterStyle>,
}

#[derive(Clone)]
pub(super) struct Letter {
    pub character: char,
    /// An index of [`StyledText::styles`].
    pub style: usize,
    /// Its `x`, `y`, `dx` and `dy`.
    pub position: [Option<f64>; 4],
    /// Whether it is a space that is dropped at the end of a line.
    pub is_collapsible: bool,
    face: FontKey,
}

pub(super) struct LetterStyle {
    /// The start tags of the `tspan` elements that paint it.
    tags: String,
    tag_count: usize,
    /// The start tag of a `tspan` whose stroke makes it bold, or nothing.
    thickening: String,
    pub font: FontRequest,
    pub size: f64,
    /// All that its width depends on, but for the face.
    metrics: ElementAttributes<'static>,
    letter_spacing: f64,
    /// The share of a line that lies to the left of its `x`.
    pub anchor: f64,
    pub is_right_to_left: bool,
}

struct LetterRun {
    letters: Range<usize>,
    is_right_to_left: bool,
}

impl LetterStyle {
    pub fn new(style: &ComputedStyle, tags: String, tag_count: usize) -> Self {
        let (font, size) = (style.font(), style.units.font_size);
        let letter_spacing = style.inherited_length("letter-spacing").unwrap_or(0.0);
        let mut metrics = ElementAttributes::default();
        metrics.set("font-size", size.to_string());
        metrics.set("font-weight", font.weight.to_string());
        metrics.set("letter-spacing", letter_spacing.to_string());
        metrics.set("word-spacing", style.inherited_length("word-spacing").unwrap_or(0.0).to_string());
        metrics.set("text-anchor", "start");
        for name in ["font-style", "font-stretch", "font-variant", "font-variation-settings", "font-optical-sizing"] {
            if let Some(value) = style.inherited(name) {
                metrics.set(name, value.to_owned());
            }
        }
        let is_right_to_left = style.inherited("direction") == Some("rtl");
        let anchor = match style.inherited("text-anchor") {
            Some("middle") => 0.5,
            anchor if (anchor == Some("end")) != is_right_to_left => 1.0,
            _ => 0.0,
        };
        Self {
            tags,
            tag_count,
            thickening: String::new(),
            font,
            size,
            metrics,
            letter_spacing,
            anchor,
            is_right_to_left,
        }
    }

    /// Makes it bold as a browser does, with a stroke in the paint of its fill.
    pub fn thicken(&mut self, paint: &str, opacity: f64) {
        let mut stroke = ElementAttributes::default();
        stroke.set("stroke", paint);
        stroke.set("stroke-opacity", opacity.to_string());
        stroke.set("stroke-width", (self.size * BOLD_STROKE).to_string());
        stroke.set("stroke-linejoin", "round");
        stroke.set("stroke-dasharray", "none");
        stroke.open("tspan", &mut self.thickening);
        self.tags += &self.thickening;
        self.tag_count += 1;
    }

    /// Some markup, with the stroke that makes it bold if it needs one.
    pub fn thickened(&self, markup: &str) -> String {
        if self.thickening.is_empty() { markup.to_owned() } else { format!("{}{markup}</tspan>", self.thickening) }
    }
}

impl StyledText {
    /// What `text-transform` makes of text that is about to be added.
    pub fn transformed(&self, content: &str, style: &ComputedStyle) -> String {
        match style.inherited("text-transform") {
            Some("uppercase") => content.to_uppercase(),
            Some("lowercase") => content.to_lowercase(),
            Some("capitalize") => {
                let before = std::iter::once(self.letters.last().map_or(' ', |letter| letter.character));
                let cased = |(before, own): (char, char)| match before.is_whitespace() || before == '-' {
                    true => own.to_uppercase().to_string(),
                    false => own.to_string(),
                };
                before.chain(content.chars()).zip(content.chars()).map(cased).collect()
            }
            _ => content.to_owned(),
        }
    }

    pub fn push(&mut self, content: &str, style: LetterStyle, keeps_spaces: bool) {
        for character in content.chars() {
            let is_space = character.is_ascii_whitespace();
            let is_collapsible = is_space && !keeps_spaces;
            if !is_collapsible || self.letters.last().is_some_and(|last| !last.is_collapsible) {
                let character = if is_space { ' ' } else { character };
                let style = self.styles.len();
                self.letters.push(Letter { character, style, position: [None; 4], is_collapsible, face: FontKey(0) });
            }
        }
        self.styles.push(style);
    }

    pub fn trim_end(&mut self) {
        self.letters.pop_if(|last| last.is_collapsible);
    }

    fn string(&self, letters: Range<usize>) -> String {
        self.letters[letters].iter().map(|letter| letter.character).collect()
    }

    pub fn choose_faces(&mut self, fonts: &SvgFonts) {
        for letters in self.letters.chunk_by_mut(|a, b| a.style == b.style) {
            let text: String = letters.iter().map(|letter| letter.character).collect();
            let faces = fonts.faces_for(&self.styles[letters[0].style].font, text.graphemes(true));
            let each = text.graphemes(true).zip(faces).flat_map(|(grapheme, face)| grapheme.chars().map(move |_| face));
            for (letter, face) in letters.iter_mut().zip(each) {
                letter.face = face;
            }
        }
    }

    /// Whether it has several fonts that may each make another number of glyphs of one character. usvg panics if they do.
    pub fn is_hard_to_merge(&self, fonts: &SvgFonts) -> bool {
        let first_face = |letter: &Letter| fonts.first_face(&self.styles[letter.style].font);
        self.letters.iter().any(|letter| !letter.character.is_ascii())
            && self.letters.array_windows().any(|[a, b]| a.style != b.style && first_face(a) != first_face(b))
    }

    /// Whether usvg would set it wrongly.
    pub fn needs_runs(&self, fonts: &SvgFonts) -> bool {
        let first_faces: Vec<_> = self.styles.iter().map(|style| fonts.first_face(&style.font)).collect();
        self.styles.iter().any(|style| style.is_right_to_left)
            || self.letters.iter().any(|letter| Some(letter.face) != first_faces[letter.style])
            || self.is_hard_to_merge(fonts)
    }

    /// The content of a `text` element, with every run at its place. A letter that has an `x` or a `y` starts a line.
    pub fn placed(&self, fonts: &SvgFonts) -> String {
        let starts_line = |index: usize| self.letters[index].position[..2] != [None; 2];
        let lines = split(0..self.letters.len(), starts_line);
        let runs: Vec<_> = lines.iter().map(|line| self.runs(line.clone())).collect();
        let mut widths = self.widths(runs.iter().flatten(), fonts).into_iter();
        let (mut out, mut x, mut y) = (String::new(), 0.0, 0.0);
        for (line, runs) in lines.into_iter().zip(&runs) {
            let (first, style) = (&self.letters[line.start], &self.styles[self.letters[line.start].style]);
            let (anchor_x, line_y) = (first.position[0].unwrap_or(x), first.position[1].unwrap_or(y));
            let widths: Vec<f64> = widths.by_ref().take(runs.len()).collect();
            // Each `dy` moves all that is written after it. A `dx` opens a gap before its letter.
            let mut baselines = Vec::with_capacity(line.len());
            y = line_y;
            for letter in &self.letters[line.clone()] {
                y += letter.position[3].unwrap_or(0.0);
                baselines.push(y);
            }
            let gap = |run: &LetterRun| {
                self.letters[run.letters.start].position[2].filter(|_| run.letters.start > line.start)
            };
            let total = widths.iter().sum::<f64>() + runs.iter().filter_map(gap).sum::<f64>();
            x = anchor_x + first.position[2].unwrap_or(0.0) - style.anchor * total;
            for (run, width) in runs.iter().zip(widths) {
                x += gap(run).unwrap_or(0.0);
                self.write_run(run, [x, baselines[run.letters.start - line.start]], true, &mut out);
                x += width;
            }
            if style.is_right_to_left {
                x -= total;
            }
        }
        out
    }

    /// How wide each stretch of letters is, set by itself.
    pub fn measure(&self, stretches: &[Range<usize>], fonts: &SvgFonts) -> Vec<f64> {
        let runs: Vec<_> = stretches.iter().map(|stretch| self.runs(stretch.clone())).collect();
        let mut widths = self.widths(runs.iter().flatten(), fonts).into_iter();
        runs.iter().map(|runs| widths.by_ref().take(runs.len()).sum()).collect()
    }

    /// The runs of a line, from left to right.
    fn runs(&self, line: Range<usize>) -> Vec<LetterRun> {
        let Some(first) = self.letters[line.clone()].first() else { return Vec::new() };
        let text = self.string(line.clone());
        let base = if self.styles[first.style].is_right_to_left { Level::rtl() } else { Level::ltr() };
        let levels = ParagraphBidiInfo::new(&text, Some(base)).reordered_levels_per_char(0..text.len());
        let level = |index: usize| levels[index - line.start];
        let starts_run = |index: usize| {
            let (before, own) = (&self.letters[index - 1], &self.letters[index]);
            before.face != own.face || level(index - 1) != level(index) || own.position[2..] != [None; 2]
        };
        let runs = split(line.clone(), starts_run);
        let order = ParagraphBidiInfo::reorder_visual(&runs.iter().map(|run| level(run.start)).collect::<Vec<_>>());
        let run = |index: usize| LetterRun {
            letters: runs[index].clone(),
            is_right_to_left: level(runs[index].start).is_rtl(),
        };
        order.into_iter().map(run).collect()
    }

    fn write_run(&self, run: &LetterRun, [x, y]: [f64; 2], is_painted: bool, out: &mut String) {
        let starts_part = |index: usize| self.letters[index - 1].style != self.letters[index].style;
        for part in split(run.letters.clone(), starts_part) {
            let first = &self.letters[part.start];
            let (style, mut text) = (&self.styles[first.style], self.string(part.clone()));
            let mut attributes = style.metrics.clone();
            attributes.set("font-family", family_of(first.face));
            if part.start == run.letters.start {
                attributes.set("x", x.to_string());
                attributes.set("y", y.to_string());
            }
            // Between these marks, spaces and punctuation run from right to left too.
            if run.is_right_to_left {
                text = format!("{RIGHT_TO_LEFT_MARK}{text}{RIGHT_TO_LEFT_MARK}");
            }
            let (tags, count) = if is_painted { (&*style.tags, style.tag_count) } else { ("", 0) };
            out.push_str(tags);
            attributes.open("tspan", out);
            out.extend([&*escape(&text), &"</tspan>".repeat(count + 1)]);
        }
    }

    /// Has usvg set the runs, each followed by a mark that shows where it ends.
    fn widths<'r>(&self, runs: impl Iterator<Item = &'r LetterRun> + Clone, fonts: &SvgFonts) -> Vec<f64> {
        let mut svg = "<svg width='1' height='1'><text xml:space='preserve'>".to_owned();
        for run in runs.clone() {
            self.write_run(run, [0.0; 2], false, &mut svg);
            svg += &format!("<tspan y='0' font-family='monospace' font-size='{END_MARK_SIZE}'>|</tspan>");
        }
        svg += "</text></svg>";
        let resolvers = usvg::Resolvers { font: fonts, ..Default::default() };
        let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers).ok();
        let spans = match tree.as_ref().and_then(|tree| tree.root().children().first()) {
            Some(usvg::Node::Text(text)) => text.layouted(),
            _ => &[],
        };
        let marks = spans.iter().filter(|span| span.font_size.get() == END_MARK_SIZE);
        let mut ends = marks.filter_map(|mark| Some(f64::from(mark.positioned_glyphs.first()?.transform().tx)));
        // usvg leaves out the spacing after the last letter.
        let spacing = |run: &LetterRun| self.styles[self.letters[run.letters.start].style].letter_spacing;
        runs.map(|run| ends.next().unwrap_or(0.0) + spacing(run)).collect()
    }
}

/// Cuts `range` before each index after its first for which `is_start` holds.
pub(super) fn split(range: Range<usize>, is_start: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    for index in range {
        match parts.last_mut() {
            Some(last) if !is_start(index) => last.end += 1,
            _ => parts.push(index..index + 1),
        }
    }
    parts
}
