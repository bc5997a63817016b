//! Styled text that is ready to be shaped. Plain text, markdown and code all come to this.

use std::ops::Range;
use std::sync::Arc;

use unicode_bidi::{BidiClass, bidi_class};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{Align, Formula, TextImage, Tone};
use crate::display::ListPlace;

const TAB_STOP: usize = 4;
/// The object replacement character.
const OBJECT: &str = "\u{fffc}";

/// How a span differs from the text around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextStyle {
    pub tone: Tone,
    /// Whether a span has named its colour, which one around it then leaves.
    pub has_own_color: bool,
    /// As a share of the paragraph's.
    pub size: Option<f32>,
    pub script: Option<Script>,
    /// Whether it has a highlighter's colour behind it.
    pub marked: bool,
    pub bold: bool,
    pub italic: bool,
    /// Code in the middle of prose.
    pub code: bool,
    pub struck: bool,
    pub underlined: bool,
    /// Counts the links of the text, so that two in a row are two runs.
    pub link: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Super,
    Sub,
}

impl TextStyle {
    /// Its font size, as a share of the paragraph's.
    pub fn scale(&self) -> f64 {
        f64::from(self.size.unwrap_or(1.0)) * if self.script.is_some() { 0.68 } else { 1.0 }
    }

    /// How far it stands below the baseline, in its own font sizes.
    pub fn drop(&self) -> f64 {
        match self.script {
            Some(Script::Super) => -0.52,
            Some(Script::Sub) => 0.24,
            None => 0.0,
        }
    }
}

/// Where a paragraph is in a table. Row 0 is the header.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    /// Counts the tables of the text.
    pub table: usize,
    pub row: usize,
    pub column: usize,
    pub align: Option<Align>,
}

/// Text that only wrapping breaks. Lengths are in font sizes of the page.
#[derive(Clone, Default)]
pub struct Paragraph {
    pub text: String,
    pub spans: Vec<(Range<usize>, TextStyle)>,
    /// Each stands for the object replacement character at its index.
    pub formulas: Vec<(usize, Arc<Formula>)>,
    /// As `formulas`.
    pub images: Vec<(usize, Arc<TextImage>)>,
    /// Each with the address that was written for it.
    pub links: Vec<(Range<usize>, Arc<str>)>,
    /// Its stretches of named spans.
    pub parts: Vec<(Range<usize>, Arc<str>)>,
    pub role: Role,
    pub list: Option<ListPlace>,
    pub cell: Option<Cell>,
    /// In a listing, its number in the file.
    pub line: Option<usize>,
    pub indent: f64,
    pub space_before: f64,
    /// A bullet or a number that hangs before the first line.
    pub marker: Option<Box<Paragraph>>,
    /// The indent at which a bar runs beside it.
    pub bar: Option<f64>,
    pub starts_item: bool,
    /// Its direction, unless its first letter decides that.
    pub is_right_to_left: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Prose,
    /// With its font size.
    Heading(f64),
    /// A line of a `code` sprite.
    Code,
    /// A line of code between paragraphs of prose.
    Excerpt,
    /// A formula on a line of its own.
    Display,
    Rule,
}

impl Role {
    pub fn is_code(self) -> bool {
        matches!(self, Self::Code | Self::Excerpt)
    }
}

impl Paragraph {
    pub fn new(text: &str, style: TextStyle, role: Role) -> Self {
        let mut paragraph = Self { role, ..Self::default() };
        paragraph.push(text, style);
        paragraph
    }

    /// Adds text. Fonts have no glyphs for control characters, so tabs become spaces and the others are dropped.
    pub fn push(&mut self, text: &str, style: TextStyle) {
        let start = self.text.len();
        for (index, piece) in text.split('\t').enumerate() {
            if index > 0 {
                // Columns no longer line up in a very long line, so there it is enough to measure its end.
                let from = self.text.floor_char_boundary(self.text.len().saturating_sub(1000));
                let since_stop = self.text[from..].width() % TAB_STOP;
                self.text.extend(std::iter::repeat_n(' ', TAB_STOP - since_stop));
            }
            self.text.extend(piece.chars().filter(|c| !c.is_control()));
        }
        self.add_span(start..self.text.len(), style);
    }

    fn add_span(&mut self, bytes: Range<usize>, style: TextStyle) {
        match self.spans.last_mut() {
            Some((span, last)) if span.end == bytes.start && *last == style => span.end = bytes.end,
            _ if style == TextStyle::default() || bytes.is_empty() => {}
            _ => self.spans.push((bytes, style)),
        }
    }

    /// Changes the style of all its text from a byte on.
    pub fn restyle_from(&mut self, start: usize, change: impl Fn(TextStyle) -> TextStyle) {
        let reached = self.spans.split_off(self.spans.partition_point(|(span, _)| span.end <= start));
        let mut done = start;
        for (span, style) in reached {
            self.add_span(span.start.min(start)..start, style);
            self.add_span(done..span.start.max(done), change(TextStyle::default()));
            self.add_span(span.start.max(start)..span.end, change(style));
            done = span.end;
        }
        self.add_span(done..self.text.len(), change(TextStyle::default()));
    }

    /// Removes its first bytes.
    pub fn skip(&mut self, bytes: usize) {
        let bytes = self.text.floor_char_boundary(bytes);
        self.text.drain(..bytes);
        self.spans.retain_mut(|(span, _)| {
            *span = span.start.saturating_sub(bytes)..span.end.saturating_sub(bytes);
            span.start < span.end
        });
    }

    pub fn style_at(&self, byte: usize) -> TextStyle {
        let span = self.spans.get(self.spans.partition_point(|(span, _)| span.end <= byte));
        span.filter(|(span, _)| span.start <= byte).map(|(_, style)| *style).unwrap_or_default()
    }

    /// The share of the usual line height that it needs, which is less if all of its text is small.
    pub fn line_scale(&self) -> f64 {
        let styled: usize = self.spans.iter().map(|(span, _)| span.len()).sum();
        let largest = self.spans.iter().map(|(_, style)| f64::from(style.size.unwrap_or(1.0))).reduce(f64::max);
        largest.filter(|_| styled == self.text.len()).map_or(1.0, |largest| largest.min(1.0))
    }

    pub fn push_formula(&mut self, formula: Arc<Formula>, style: TextStyle) {
        self.formulas.push((self.text.len(), formula));
        self.push(OBJECT, TextStyle { tone: style.tone, size: style.size, ..TextStyle::default() });
    }

    pub fn push_image(&mut self, image: Arc<TextImage>) {
        self.images.push((self.text.len(), image));
        self.text.push_str(OBJECT);
    }

    pub fn has_only_images(&self) -> bool {
        self.formulas.is_empty() && self.text.split(OBJECT).all(|between| between.trim().is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Its words and its punctuation, each with its index.
    pub fn tokens(&self) -> Vec<(usize, &str)> {
        let mut tokens: Vec<(usize, &str)> = Vec::new();
        if self.role.is_code() {
            // Prose keeps `a.b` and `a:b` together. Code does not.
            let is_name = |text: &str| text.starts_with(unicode_ident::is_xid_continue);
            for (at, grapheme) in self.text.grapheme_indices(true) {
                match tokens.last_mut() {
                    Some((start, last)) if is_name(last) && is_name(grapheme) => {
                        *last = &self.text[*start..at + grapheme.len()];
                    }
                    _ => tokens.push((at, grapheme)),
                }
            }
        } else {
            tokens.extend(self.text.split_word_bound_indices());
        }
        tokens.retain(|(_, token)| !token.trim().is_empty());
        tokens
    }
}

/// Gives the paragraphs of one list or quote one direction: that in which they all start, or else that of most of
/// their letters.
pub fn share_direction(paragraphs: &mut [Paragraph]) {
    fn directions(paragraph: &Paragraph) -> impl Iterator<Item = bool> {
        let letters = paragraph.text.chars().filter(|_| !paragraph.role.is_code());
        letters.filter_map(|letter| match bidi_class(letter) {
            BidiClass::L => Some(false),
            BidiClass::R | BidiClass::AL => Some(true),
            _ => None,
        })
    }
    let starts = || paragraphs.iter().filter_map(|paragraph| directions(paragraph).next());
    let balance = || paragraphs.iter().flat_map(directions).map(|is_rtl| if is_rtl { 1 } else { -1 }).sum::<i64>();
    let is_right_to_left = starts().any(|is_rtl| is_rtl) && (starts().all(|is_rtl| is_rtl) || balance() > 0);
    for paragraph in paragraphs {
        paragraph.is_right_to_left = Some(is_right_to_left);
        if let Some(marker) = &mut paragraph.marker {
            marker.is_right_to_left = Some(is_right_to_left);
        }
    }
}

/// The lines of a text, without the line ends that a YAML block leaves behind it.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end_matches(['\n', '\r']).split(['\n', '\u{2028}', '\u{2029}'])
}

pub fn plain(text: &str) -> Vec<Paragraph> {
    lines(text)
        .map(|line| Paragraph { starts_item: true, ..Paragraph::new(line, TextStyle::default(), Role::Prose) })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_has_smaller_tokens_than_prose() {
        let tokens = |role| {
            let paragraph = Paragraph::new("self.is_on, it's", TextStyle::default(), role);
            paragraph.tokens().iter().map(|token| token.1).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(tokens(Role::Prose), "self.is_on , it's");
        assert_eq!(tokens(Role::Code), "self . is_on , it ' s");
    }

    #[test]
    fn tabs_go_to_the_next_stop() {
        assert_eq!(plain("\té\tb\r")[0].text, "    é   b");
    }
}
