//! Text that has been set.
//!
//! Everything on a page has a *place*: a number that grows in reading order. Units of `reveal` and tokens are
//! stretches of places, so they work alike for any script and for formulas.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use kurbo::{Affine, BezPath, Point, Rect, Size, Vec2};
use peniko::Color;
use peniko::color::Rgba8;
use rustc_hash::FxBuildHasher;
use skrifa::FontRef;
use skrifa::raw::TableProvider;

use super::TextImage;
use super::parts::PartSpan;
use crate::display::{Brush, Glyph, GlyphRun, Glyphs, Item, RunOrigin};
use crate::motion::ColorSpace;
use crate::value::{Paint, PartMap, choice, lerp_color};

choice! {
    pub enum RevealBy { Glyph = "glyph", Word = "word", Line = "line", Item = "item", Stroke = "stroke" }
}

#[derive(Default)]
pub struct Page {
    /// As wide as its longest line.
    pub size: Size,
    /// The least width at which none of its words is broken.
    pub narrowest: f64,
    /// Back to front.
    pub marks: Vec<Mark>,
    /// Where each paragraph ends, from the top.
    pub bottoms: Vec<f64>,
    pub is_right_to_left: bool,
    /// The characters that no font has.
    pub missing: Vec<char>,
    /// For each way to reveal it, the place at which each unit starts.
    pub(super) units: [Vec<u32>; 4],
    /// The place at which each token starts, the hash of its text, and its kind.
    pub(super) keys: Vec<(u32, u64, TokenKind)>,
    /// In the order of their starts, each before those that lie in it.
    pub part_spans: Vec<PartSpan>,
    pub(super) parts: OnceLock<Arc<PartMap>>,
    tokens: OnceLock<Vec<Token>>,
}

/// What is drawn with one brush.
#[derive(Clone)]
pub struct Mark {
    pub form: MarkForm,
    pub tone: Tone,
    /// The index of its paragraph, or in a formula of its named part, from 1.
    pub owner: u32,
    pub baseline: f64,
    /// From left to right. There is at least one.
    pub clusters: Vec<Cluster>,
}

#[derive(Clone)]
pub enum MarkForm {
    Glyphs(Arc<GlyphRun>),
    Path(Arc<BezPath>),
    Image(Arc<TextImage>, Rect),
}

/// Glyphs that are never shown apart: a letter with its accents, a ligature, an emoji.
#[derive(Clone)]
pub struct Cluster {
    pub place: u32,
    /// All of a formula in a text has one place. This is the place that the cluster has in the formula.
    pub(super) inner_place: u32,
    /// Of the mark's glyphs.
    pub(super) glyphs: Range<u32>,
    /// Of the mark's text.
    pub(super) text: Range<u32>,
    pub(super) across: Range<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tone {
    /// The colour of the text.
    #[default]
    Plain,
    /// The colour of the text, at this opacity.
    Faint(f32),
    /// The accent of a text that has one, and else as `Faint`.
    Accent(f32),
    /// One colour for dark backgrounds, and one for light.
    Colored([Rgba8; 2]),
}

/// A word, a token of code or a symbol, which glides in a morph.
pub struct Token {
    pub key: u64,
    pub kind: TokenKind,
    /// Its paragraph, or its row in a formula.
    pub line: u32,
    /// For glyphs, an upright line one font size long, so that they are scaled and never stretched.
    pub frame: Rect,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// Brackets, dots, bullets and rules, which mean nothing away from their words.
    Punctuation,
    LineNumber,
    /// A letter or a digit of a formula.
    Symbol,
    /// A sign or a rule of a formula.
    Operator,
    /// A dot, a comma or a bar of a formula.
    Delimiter,
    /// A bracket of a formula.
    Bracket {
        opens: bool,
    },
}

impl TokenKind {
    pub fn is_in_formula(self) -> bool {
        matches!(self, Self::Symbol | Self::Operator | Self::Delimiter | Self::Bracket { .. })
    }

    pub fn is_punctuation(self) -> bool {
        matches!(self, Self::Punctuation | Self::Delimiter | Self::Bracket { .. })
    }
}

pub(super) fn key(of: impl Hash) -> u64 {
    FxBuildHasher.hash_one(of)
}

impl Page {
    fn starts(&self, by: RevealBy) -> &[u32] {
        &self.units[if by == RevealBy::Stroke { RevealBy::Glyph } else { by } as usize]
    }

    pub fn count(&self, by: RevealBy) -> usize {
        self.starts(by).len()
    }

    /// The index of the unit that a place is in.
    pub fn unit(&self, by: RevealBy, place: u32) -> usize {
        self.starts(by).partition_point(|start| *start <= place).saturating_sub(1)
    }

    pub(super) fn start(&mut self, by: RevealBy, place: u32) {
        self.units[by as usize].push(place);
    }

    /// The marks, cut into tokens, in reading order.
    pub fn tokens(&self) -> &[Token] {
        self.tokens.get_or_init(|| {
            let index_of = |cluster: &Cluster| self.keys.partition_point(|key| key.0 <= cluster.place);
            let (mut tokens, mut open): (Vec<Token>, _) = (Vec::new(), None);
            // A word has a space after it or none, as its line ends, and is the same word either way.
            let mut parts: Vec<_> = (self.marks.iter())
                .flat_map(|mark| mark.split(move |cluster| (index_of(cluster), mark.is_space(cluster))))
                .collect();
            parts.sort_by_key(|((index, _), _)| *index);
            for ((index, _), mark) in parts {
                let (place, text, kind) = index.checked_sub(1).map_or((0, 0, TokenKind::Word), |at| self.keys[at]);
                let line = if kind.is_in_formula() { self.unit(RevealBy::Item, place) as u32 } else { mark.owner };
                let run = match &mark.form {
                    MarkForm::Glyphs(run) if run.text.trim().is_empty() => continue,
                    MarkForm::Glyphs(run) => run,
                    MarkForm::Image(image, frame) => {
                        let (key, frame) = (key([image.size.width, image.size.height].map(f64::to_bits)), *frame);
                        tokens.push(Token { key, kind, line, frame, marks: vec![mark] });
                        open = None;
                        continue;
                    }
                    MarkForm::Path(path) => {
                        let (key, frame) = (key((text, path.elements().len())), path.control_box());
                        let kind = if kind.is_in_formula() { kind } else { TokenKind::Punctuation };
                        tokens.push(Token { key, kind, line, frame, marks: vec![mark] });
                        open = None;
                        continue;
                    }
                };
                let (left, right) = (mark.clusters[0].across.start, mark.clusters[mark.clusters.len() - 1].across.end);
                let size = f64::from(run.size);
                let frame =
                    Rect::new(left.into(), mark.baseline - 0.8 * size, right.into(), mark.baseline + 0.2 * size);
                // A change of style or font cuts a word into several marks.
                match tokens.last_mut().filter(|_| open == Some((index, mark.baseline))) {
                    Some(token) => token.frame = token.frame.union(frame),
                    None => tokens.push(Token { key: text, kind, line, frame, marks: Vec::new() }),
                }
                open = Some((index, mark.baseline));
                let last = tokens.len() - 1;
                tokens[last].marks.push(mark);
            }
            for Token { frame, .. } in
                tokens.iter_mut().filter(|token| matches!(token.marks[0].form, MarkForm::Glyphs(_)))
            {
                (frame.x0, frame.x1) = (frame.center().x, frame.center().x);
            }
            tokens
        })
    }
}

impl Mark {
    pub(super) fn path(path: BezPath, tone: Tone, place: u32) -> Self {
        Self::whole(MarkForm::Path(Arc::new(path)), tone, place)
    }

    /// One that is a single cluster.
    pub(super) fn whole(form: MarkForm, tone: Tone, place: u32) -> Self {
        let cluster = Cluster { place, inner_place: 0, glyphs: 0..0, text: 0..0, across: 0.0..0.0 };
        Self { form, tone, owner: 0, baseline: 0.0, clusters: vec![cluster] }
    }

    /// Says what its glyphs are in a paragraph.
    pub(super) fn originating(mut self, origin: RunOrigin) -> Self {
        if let MarkForm::Glyphs(run) = &mut self.form {
            Arc::make_mut(run).origin = Some(origin);
        }
        self
    }

    pub(super) fn is_space(&self, cluster: &Cluster) -> bool {
        let MarkForm::Glyphs(run) = &self.form else { return false };
        run.text
            .get(cluster.text.start as usize..cluster.text.end as usize)
            .is_some_and(|text| text.starts_with(char::is_whitespace) && text.trim().is_empty())
    }

    /// Cuts it wherever `class` changes from one cluster to the next.
    pub fn split<T: PartialEq>(&self, class: impl Fn(&Cluster) -> T + Copy) -> impl Iterator<Item = (T, Self)> {
        let chunks = self.clusters.chunk_by(move |a, b| class(a) == class(b));
        chunks.map(move |clusters| (class(&clusters[0]), self.slice(clusters)))
    }

    fn slice(&self, clusters: &[Cluster]) -> Self {
        let (MarkForm::Glyphs(run), [first, .., last] | [first @ last]) = (&self.form, clusters) else {
            return self.clone();
        };
        if clusters.len() == self.clusters.len() {
            return self.clone();
        }
        let (glyph, byte) = (first.glyphs.start, first.text.start.min(last.text.start));
        let bytes = byte as usize..first.text.end.max(last.text.end) as usize;
        let rebased = |cluster: &Cluster| Cluster {
            glyphs: cluster.glyphs.start - glyph..cluster.glyphs.end - glyph,
            text: cluster.text.start - byte..cluster.text.end - byte,
            ..cluster.clone()
        };
        let form = MarkForm::glyphs(run.part(glyph as usize..last.glyphs.end as usize, bytes));
        Self { form, clusters: clusters.iter().map(rebased).collect(), ..*self }
    }

    /// A copy that is scaled, moved, and all at one place.
    pub(super) fn moved(&self, scale: f64, offset: Vec2, place: u32) -> Self {
        let transform = Affine::scale(scale).then_translate(offset);
        let form = match &self.form {
            MarkForm::Path(path) => MarkForm::Path(Arc::new(transform * &**path)),
            MarkForm::Image(image, frame) => MarkForm::Image(image.clone(), transform.transform_rect_bbox(*frame)),
            MarkForm::Glyphs(run) => {
                let glyph = |glyph: &Glyph| {
                    let Point { x, y } = transform * Point::new(glyph.x.into(), glyph.y.into());
                    Glyph { x: x as f32, y: y as f32, ..*glyph }
                };
                let (size, glyphs) = (run.size * scale as f32, run.glyphs.iter().map(glyph).collect());
                MarkForm::glyphs(GlyphRun { size, glyphs, ..GlyphRun::clone(run) })
            }
        };
        let x = |x: f32| x * scale as f32 + offset.x as f32;
        let cluster = |old: &Cluster| Cluster {
            place,
            inner_place: old.place,
            across: x(old.across.start)..x(old.across.end),
            ..old.clone()
        };
        let clusters = self.clusters.iter().map(cluster).collect();
        Self { form, baseline: self.baseline * scale + offset.y, clusters, ..*self }
    }
}

impl MarkForm {
    /// Works out the run's bounds.
    pub(super) fn glyphs(mut run: GlyphRun) -> Self {
        // In font sizes. Bitmap fonts do not say how far their glyphs reach.
        let mut reach = Rect::new(-0.2, -1.1, 1.4, 0.4);
        if let Ok(head) = FontRef::from_index(run.font.data.data(), run.font.index).and_then(|font| font.head()) {
            let [x0, y0, x1, y1] = [head.x_min(), head.y_min(), head.x_max(), head.y_max()].map(f64::from);
            reach = reach.union(Rect::new(x0, -y1, x1, -y0).scale_from_origin(f64::from(head.units_per_em()).recip()));
        }
        // Other weights and a slant reach a little further.
        let reach = reach.inflate(0.2 + f64::from(run.slant.abs()), 0.1).scale_from_origin(run.size.into());
        let boxes = run.glyphs.iter().map(|glyph| reach + Vec2::new(glyph.x.into(), glyph.y.into()));
        run.bounds = boxes.reduce(|a, b| a.union(b)).unwrap_or_default();
        Self::Glyphs(Arc::new(run))
    }

    pub fn item(&self, transform: Affine, brush: Brush) -> Item {
        match self {
            Self::Glyphs(run) => Glyphs { run: run.clone(), transform, brush }.into(),
            Self::Path(path) => Item::filled(path.clone(), transform, brush),
            Self::Image(image, frame) => image.item(*frame, transform),
        }
    }

    pub fn is_colored(&self) -> bool {
        match self {
            Self::Glyphs(run) => run.is_colored(),
            Self::Path(_) => false,
            Self::Image(..) => true,
        }
    }
}

impl Tone {
    pub const MUTED: Self = Self::Faint(0.7);

    /// As [`paint`](Self::paint), in a text that may have an accent.
    pub fn accented(self, text: &Paint, accent: &Paint) -> Paint {
        if matches!(self, Self::Accent(_)) && !accent.is_none() { accent.clone() } else { self.paint(text) }
    }

    /// Its paint in a text of this colour. Dark text is taken to stand on a light background.
    pub fn paint(self, text: &Paint) -> Paint {
        match self {
            Self::Plain => text.clone(),
            Self::Faint(opacity) | Self::Accent(opacity) => text.map_colors(&|color| color.multiply_alpha(opacity)),
            Self::Colored([on_dark, on_light]) => {
                let color = if let Paint::Solid(color) = text { *color } else { Color::WHITE };
                let lightness = color.convert::<peniko::color::Oklab>().components[0];
                let toward_light = f64::from(0.65 - lightness) / 0.1;
                Paint::Solid(lerp_color(on_dark.into(), on_light.into(), toward_light, ColorSpace::Oklab))
            }
        }
    }
}
