//! A chart's colours and lettering, and how it writes numbers.

use std::sync::Arc;

use kurbo::Size;
use peniko::Color;

use super::options::Colors;
use super::series::Selection;
use super::{AutoSwitch, COLORS, ChartKind, FONT_SIZE, FORMAT, KIND, VALUES};
use crate::assets::data::Signs;
use crate::assets::label::{Label, Lettering};
use crate::motion::ColorSpace;
use crate::sprite::common::COLOR;
use crate::sprite::data::WrittenFormat;
use crate::sprite::text::lettering;
use crate::sprite::ticks::short_text;
use crate::value::{Props, is_light, lerp_color};

/// The same hues for a dark background and for a light one. Neighbours differ in lightness too.
const ON_DARK: [u32; 8] = [0x38bdf8, 0xfbbf24, 0xf472b6, 0x34d399, 0xa78bfa, 0xfb923c, 0xa3e635, 0x94a3b8];
const ON_LIGHT: [u32; 8] = [0x0284c7, 0xf59e0b, 0xdb2777, 0x059669, 0x7c3aed, 0xea580c, 0x65a30d, 0x64748b];
/// More marks than these have no text: by default, and when it is asked for.
const MAX_TEXTS: [usize; 2] = [30, 300];
/// No label has room for more than this many bytes on a line, or this many words.
const LONGEST_LABEL: usize = 240;

pub struct ChartStyle<'a> {
    pub props: &'a dyn Props,
    pub size: Size,
    /// The font size, which all other lengths follow.
    pub em: f64,
    pub ink: Color,
    pub plain: Lettering,
    /// For the values on marks.
    pub strong: Lettering,
    pub values: Numerals,
    /// Whether marks are to show their values, or their names.
    pub has_texts: bool,
    colors: Option<Arc<Colors>>,
}

/// How the numbers of one axis are written.
pub struct Numerals {
    pub format: Option<Arc<WrittenFormat>>,
    pub signs: Signs,
    pub is_grouped: bool,
}

impl<'a> ChartStyle<'a> {
    pub fn new(props: &'a dyn Props, size: Size, selection: &Selection) -> Self {
        let usual = (size.area().sqrt().min(1.6 * size.min_side()) / 32.0).max(14.0).min(size.min_side() / 13.0);
        let em = props.get(&FONT_SIZE).unwrap_or(usual).max(0.01);
        let mut signs = selection.series.iter().map(|series| &series.signs);
        let signs = signs.next().filter(|first| signs.all(|other| other == *first)).cloned().unwrap_or_default();
        let wish = props.get(&VALUES);
        Self {
            props,
            size,
            em,
            ink: props.get(&COLOR).plain_color(),
            plain: lettering(props, em),
            strong: lettering(props, em).weighted(600.0),
            values: Numerals { format: props.get(&FORMAT), signs, is_grouped: true },
            has_texts: wish.or(props.get(&KIND) == ChartKind::Bar || selection.has_named_points)
                && selection.rows * selection.series.len() <= MAX_TEXTS[usize::from(wish == AutoSwitch::Yes)],
            colors: props.get(&COLORS),
        }
    }

    pub fn faint(&self, alpha: f32) -> Color {
        self.ink.multiply_alpha(alpha)
    }

    pub fn muted(&self) -> Color {
        self.faint(0.72)
    }

    /// The colour that the story gives a series or a label by name.
    pub fn named_color(&self, name: &str) -> Option<Color> {
        if let Colors::ByName(colors) = self.colors.as_deref()? { colors.get(name).copied() } else { None }
    }

    pub fn color(&self, index: usize, name: &str) -> Color {
        if let Some(Colors::InTurn(colors)) = self.colors.as_deref() {
            return colors[index % colors.len()];
        }
        self.named_color(name).unwrap_or_else(|| {
            let palette = if is_light(self.ink) { ON_DARK } else { ON_LIGHT };
            let [_, red, green, blue] = palette[index % palette.len()].to_be_bytes();
            // Later rounds of the palette are darker, and then paler.
            let (toward, by) =
                [(Color::BLACK, 0.0), (Color::BLACK, 0.3), (Color::WHITE, 0.5)][index / palette.len() % 3];
            lerp_color(Color::from_rgb8(red, green, blue), toward, by, ColorSpace::Oklab)
        })
    }

    /// The words of a text on one line, cut short if they are wider than `room`.
    pub fn fitted(&self, text: &str, room: f64) -> Label {
        let kept = &text[..text.floor_char_boundary(LONGEST_LABEL)];
        let line = kept.split_whitespace().collect::<Vec<_>>().join(" ");
        self.plain.shortened(&if kept.len() < text.len() { line + "…" } else { line }, room)
    }

    /// Text broken between words, and whether all of it fits in `most` lines of this width.
    pub fn lines(&self, text: &str, room: f64, most: usize) -> (Vec<Label>, bool) {
        let fits = |line: &str| line.len() <= LONGEST_LABEL && self.plain.label(line).size().width <= room;
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace().take(LONGEST_LABEL) {
            let is_full = lines.len() >= most;
            match lines.last_mut() {
                Some(line) if is_full || fits(&format!("{line} {word}")) => line.extend([" ", word]),
                _ => lines.push(word.to_owned()),
            }
        }
        (lines.iter().map(|line| self.fitted(line, room)).collect(), lines.iter().all(|line| fits(line)))
    }
}

impl Numerals {
    /// A value to the nearest `precision`, in a set whose largest magnitude is `largest`.
    pub fn text(&self, value: f64, precision: f64, largest: f64) -> String {
        if let Some(given) = &self.format {
            return given.format.apply(value).replace('-', "−");
        }
        let factor = if self.signs.is_percent() { 100.0 } else { 1.0 };
        let digits = short_text(value.abs() * factor, precision * factor, largest * factor, self.is_grouped);
        format!("{}{}{digits}{}", if value < 0.0 { "−" } else { "" }, self.signs.before, self.signs.after)
    }

    /// A mark's value: whole up to a million, and otherwise to three or four digits.
    pub fn value(&self, value: f64) -> String {
        let size = value.abs();
        let precision = match 10_f64.powf(size.log10().floor()) {
            leading @ 1e6.. => leading / 100.0,
            leading => (leading / if size < 1.0 { 100.0 } else { 1000.0 }).min(1.0),
        };
        self.text(value, precision, size)
    }
}
