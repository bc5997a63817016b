//! Text, markdown, code and formulas, set into pages of glyphs.
//!
//! Every page is set at one font size, [`EM`], and scaled when it is drawn. So a page serves every size, and a change
//! of size is as smooth as a change of scale.

mod columns;
pub mod fonts;
mod images;
mod latex;
mod markdown;
mod marking;
mod page;
mod paragraph;
mod parts;
mod shaping;
mod shrinking;
mod stacking;
pub mod syntax;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use images::{TextImage, TextImages};
pub use latex::{Formula, LatexError, check_macros, formula};
pub use markdown::{formulas_in, images_in};
pub use page::{Mark, MarkForm, Page, RevealBy, TokenKind, Tone};
pub use parts::{PartPlace, PartSpan};
pub use shaping::is_emoji;
pub use shrinking::shrunk;

use crate::resources::{CacheKey, CacheValue, Resources};
use crate::value::choice;

/// The font size of a page, in its own units.
pub const EM: f64 = 64.0;

choice! {
    /// `start` is where a paragraph's script starts: the right, for Arabic or Hebrew.
    pub enum Align { Start = "start", Left = "left", Center = "center", Right = "right", Justify = "justify" }
}

/// How a text is to be understood.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Markup {
    Plain,
    Markdown,
    Code(Listing),
}

/// How code is shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Listing {
    pub language: Arc<str>,
    pub theme: Arc<str>,
    pub has_numbers: bool,
    /// Those that are shown, counted from 1, unless all are.
    pub lines: Option<RangeInclusive<usize>>,
}

/// How a text is set. Lengths are in font sizes.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Families between commas, the first that has a character winning.
    pub font: Arc<str>,
    pub weight: f64,
    pub italic: bool,
    /// Whether all digits are equally wide.
    pub tabular: bool,
    pub align: Align,
    /// Whether the lines of a short paragraph are made about equally long.
    pub balanced: bool,
    pub line_height: f64,
    pub letter_spacing: f64,
    /// Where it wraps.
    pub width: Option<f64>,
    /// The LaTeX definitions that its formulas can use.
    pub macros: Arc<str>,
    /// An image that is not among these shows its description.
    pub images: Option<TextImages>,
}

impl Default for Setting {
    fn default() -> Self {
        Self {
            font: Arc::default(),
            weight: 400.0,
            italic: false,
            tabular: false,
            balanced: false,
            align: Align::Left,
            line_height: 1.25,
            letter_spacing: 0.0,
            width: None,
            macros: Arc::default(),
            images: None,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct PageKey {
    text: Arc<str>,
    markup: Markup,
    font: Arc<str>,
    macros: Arc<str>,
    images: Option<TextImages>,
    italic: bool,
    tabular: bool,
    balanced: bool,
    align: Align,
    numbers: [u32; 4],
}

impl PageKey {
    fn new(text: &Arc<str>, markup: &Markup, setting: &Setting) -> Self {
        let Setting {
            font,
            macros,
            images,
            weight,
            italic,
            tabular,
            balanced,
            align,
            line_height,
            letter_spacing,
            width,
        } = setting.clone();
        let numbers =
            [weight, line_height, letter_spacing, width.unwrap_or(f64::INFINITY)].map(|n| (n as f32).to_bits());
        Self {
            text: text.clone(),
            markup: markup.clone(),
            font,
            macros,
            images,
            italic,
            tabular,
            balanced,
            align,
            numbers,
        }
    }
}

/// What `make` makes of a source of `length` bytes, unless the cache has it.
fn cached<K: CacheKey, V: CacheValue>(resources: &Resources, key: K, length: usize, make: impl FnOnce() -> V) -> V {
    /// Text counts for several times its size: a counter makes new pages without end, and each is quick to set again.
    const WEIGHT: usize = 4;
    /// So that a few huge texts do not push each other out in every frame.
    const MAX_BYTES: usize = 4 << 20;
    resources.cache.get_or_make(key, (WEIGHT * (1000 + 60 * length)).min(MAX_BYTES), make)
}

/// Frees the font files that no story holds any more.
pub fn forget_unused_fonts(resources: &Resources) {
    if fonts::table(resources).lock().forget_unused() {
        // A page holds the fonts of its glyphs.
        resources.cache.forget::<PageKey, Arc<Page>>();
    }
}

/// Pages are cached, so this is cheap to call in every frame.
pub fn page(text: &Arc<str>, markup: &Markup, setting: &Setting, resources: &Resources) -> Arc<Page> {
    cached(resources, PageKey::new(text, markup, setting), text.len(), || {
        Arc::new(set(text, markup, setting, resources))
    })
}

fn set(text: &Arc<str>, markup: &Markup, setting: &Setting, resources: &Resources) -> Page {
    let paragraphs = match markup {
        Markup::Plain => paragraph::plain(text),
        Markup::Markdown => markdown::paragraphs(text, setting, resources),
        Markup::Code(listing) => syntax::listing(text, listing, resources),
    };
    shaping::set(&paragraphs, setting, resources)
}

/// The characters of `text` that no font has. Text that the built-in fonts surely cover is not even shaped.
pub fn missing_characters(text: &str, font: Arc<str>, resources: &Resources) -> Vec<char> {
    if text.is_ascii() {
        return Vec::new();
    }
    page(&text.into(), &Markup::Plain, &Setting { font, ..Setting::default() }, resources).missing.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(text: &str) -> Arc<Page> {
        page(&text.into(), &Markup::Plain, &Setting::default(), &Resources::default())
    }

    #[test]
    fn equal_text_is_set_once() {
        let resources = Resources::default();
        let text = || page(&"once".into(), &Markup::Plain, &Setting::default(), &resources);
        let square = || formula(&"x^2".into(), &Arc::default(), &resources).unwrap();
        assert!(Arc::ptr_eq(&text(), &text()) && Arc::ptr_eq(&square(), &square()));
    }

    #[test]
    fn units_are_whole_clusters_and_words() {
        let counts = |text| [RevealBy::Glyph, RevealBy::Word, RevealBy::Line].map(|by| plain(text).count(by));
        assert_eq!(counts("e\u{301}, 👩‍👩‍👧\n\n🇳🇴\n"), [4, 3, 2]);
        assert_eq!(counts("لا"), [1, 1, 1]);
        assert_eq!(counts(""), [0, 0, 0]);
    }

    #[test]
    fn an_empty_line_is_as_high_as_any() {
        assert_eq!(plain("a\n\n😀").size.height, 3.0 * 1.25 * EM);
    }
}
