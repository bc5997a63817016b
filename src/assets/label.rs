//! Short texts, for charts, tables and for the player's own interface.

use std::sync::Arc;

use kurbo::{Affine, Point, Size, Vec2};
use peniko::Color;
use unicode_segmentation::UnicodeSegmentation;

use super::typeset::{Align, EM, Markup, Page, Setting, fonts, page};
use crate::display::{Brush, Item};
use crate::resources::Resources;
use crate::value::Paint;

#[derive(Clone, Debug)]
pub struct Lettering {
    pub size: f64,
    pub weight: f64,
    /// Where it wraps.
    pub width: Option<f64>,
    /// Whether all digits are equally wide, so that they line up in a column.
    pub tabular: bool,
    pub align: Align,
    pub(crate) font: Arc<str>,
    pub(crate) resources: Arc<Resources>,
}

#[derive(Clone)]
pub struct Label {
    page: Arc<Page>,
    scale: f64,
    /// How far its longest line starts from the left of the page, in pixels.
    indent: f64,
}

impl Lettering {
    pub fn new(resources: &Arc<Resources>, size: f64) -> Self {
        Self {
            size,
            weight: 400.0,
            width: None,
            tabular: false,
            align: Align::Left,
            font: Arc::default(),
            resources: resources.clone(),
        }
    }

    #[must_use]
    pub fn monospaced(self) -> Self {
        Self { font: fonts::MONO.into(), ..self }
    }

    #[must_use]
    pub fn weighted(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    #[must_use]
    pub fn wrapped(self, width: f64) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Shaping is cached, so this is cheap to call in every frame.
    pub fn label(&self, text: &str) -> Label {
        self.set(text, &Markup::Plain)
    }

    /// Text with emphasis, code and maths, but no lists or headings.
    pub fn inline_markdown(&self, text: &str) -> Label {
        if !text.contains(['*', '_', '`', '$', '~', '[']) && !text.contains("<br") {
            return self.label(text);
        }
        // No block starts at a character that is neither a space nor a sign, and this one has no width.
        let starts_block = |line: &str| !line.starts_with(['*', '_', '`', '$', '~', '[']) || line.starts_with("* ");
        let line = |line: &str| format!("{}{line}", if starts_block(line) { "\u{2060}" } else { "" });
        self.set(&text.lines().map(line).collect::<Vec<_>>().join("\\\n"), &Markup::Markdown)
    }

    /// Markdown in which each line end counts, and a lone sign such as `+` or `> 5` starts no list or quote.
    pub fn markdown(&self, text: &str) -> Label {
        match text.trim() {
            line if !line.contains('\n') && !line.starts_with("# ") => self.inline_markdown(line),
            lines => self.set(&lines.replace('\n', "  \n"), &Markup::Markdown),
        }
    }

    fn set(&self, text: &str, markup: &Markup) -> Label {
        let width = self.width.map(|width| width / self.size);
        let setting = Setting {
            font: self.font.clone(),
            weight: self.weight,
            tabular: self.tabular,
            align: self.align,
            width,
            ..Setting::default()
        };
        let (page, scale) = (page(&text.into(), markup, &setting, &self.resources), self.size / EM);
        let centred_in = self.width.filter(|_| self.align == Align::Center);
        Label { indent: centred_in.map_or(0.0, |width| (width - page.size.width * scale).max(0.0) / 2.0), page, scale }
    }

    /// Text on one line, cut short with an ellipsis if it is wider than `room`.
    pub fn shortened(&self, text: &str, room: f64) -> Label {
        /// No line shows more than this many bytes, so no more are shaped.
        const LONGEST_LINE: usize = 400;
        let line = text[..text.floor_char_boundary(LONGEST_LINE)].replace(char::is_control, " ");
        let whole = self.label(&line);
        if text.len() <= LONGEST_LINE && whole.size().width <= room {
            return whole;
        }
        let cut = |end: usize| self.label(&format!("{}…", line[..end].trim_end()));
        let ends: Vec<usize> = line.grapheme_indices(true).map(|(at, _)| at).collect();
        let fitting = ends.partition_point(|end| cut(*end).size().width <= room);
        cut(fitting.checked_sub(1).map_or(0, |last| ends[last]))
    }
}

impl Label {
    pub fn size(&self) -> Size {
        self.page.size * self.scale
    }

    /// The least width at which none of its words is broken.
    pub fn narrowest(&self) -> f64 {
        self.page.narrowest * self.scale
    }

    pub fn paint(&self, top_left: Point, color: Color, out: &mut Vec<Item>) {
        self.paint_with(top_left, &Paint::Solid(color), out);
    }

    pub fn paint_with(&self, top_left: Point, paint: &Paint, out: &mut Vec<Item>) {
        self.paint_accented(top_left, paint, &Paint::None, 1.0, out);
    }

    /// `accent` is for links, and `opacity` also reaches the words that have a colour of their own.
    pub fn paint_accented(&self, top_left: Point, paint: &Paint, accent: &Paint, opacity: f32, out: &mut Vec<Item>) {
        let transform = Affine::scale(self.scale).then_translate(top_left.to_vec2() - Vec2::new(self.indent, 0.0));
        // The lengths of a gradient are pixels, whatever the font size.
        let area = (self.page.size * self.scale).to_rect() + top_left.to_vec2();
        for mark in &self.page.marks {
            match mark.tone.accented(paint, accent).map_colors(&|color| color.multiply_alpha(opacity)) {
                // A clear label is still there for a morph to fade in.
                Paint::Solid(color) => out.push(mark.form.item(transform, Brush::Solid(color))),
                paint => out.extend(
                    paint.draw(area, &|brush| mark.form.item(transform, brush.transformed(transform.inverse()))),
                ),
            }
        }
    }
}

impl std::fmt::Debug for Label {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Label({})", self.size())
    }
}
