//! Shaping paragraphs with parley.

use std::borrow::Cow;
use std::ops::Range;

use icu_properties::CodePointSetData;
use icu_properties::props::EmojiPresentation;
use kurbo::Rect;
use parley::{
    BaseDirection, FontFamily, FontFamilyName, FontFeatures, FontStyle, FontWeight, InlineBox, InlineBoxKind,
    LineHeight, OverflowWrap, StyleProperty, VerticalAlign,
};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::{self, Fonts};
use super::marking::{self, INLINE_FORMULA};
use super::paragraph::{Paragraph, Role, TextStyle};
use super::stacking::stack;
use super::{Align, EM, Page, Setting, columns};
use crate::resources::Resources;

/// Monospaced letters look larger than proportional ones of their size.
const CODE_IN_PROSE: f64 = 0.88;

pub type ParagraphLayout = parley::Layout<TextStyle>;

/// A paragraph, broken into lines.
pub struct Shaped<'a> {
    pub paragraph: &'a Paragraph,
    pub layout: ParagraphLayout,
    pub marker: Option<Box<Shaped<'a>>>,
    pub least_height: f64,
    /// From here on, what stacking decides. Lengths are those of the page.
    pub indent: f64,
    pub align: Align,
    pub frame: Rect,
    /// The rule under the row of a table that it starts.
    pub rule: Option<Rect>,
    /// That of the row of a table that it is in.
    pub row_frame: Rect,
}

pub fn set(paragraphs: &[Paragraph], setting: &Setting, resources: &Resources) -> Page {
    let table = fonts::table(resources);
    let mut missing = Vec::new();
    let mut shaped: Vec<_> =
        paragraphs.iter().map(|paragraph| shape(paragraph, setting, &mut table.lock(), &mut missing)).collect();
    let widths = stack(&mut shaped, setting);
    let mut page = marking::page(&shaped, setting, widths.room);
    missing.sort_unstable();
    missing.dedup();
    (page.size.width, page.narrowest) = (widths.longest_line, widths.narrowest);
    page.missing = missing;
    page
}

/// Looks further for fonts only while some character has no glyph.
fn shape<'a>(paragraph: &'a Paragraph, setting: &Setting, fonts: &mut Fonts, missing: &mut Vec<char>) -> Shaped<'a> {
    let marker = paragraph.marker.as_deref().map(|marker| Box::new(shape(marker, setting, fonts, missing)));
    let mut rescuers = None;
    loop {
        let families = rescuers.as_deref().unwrap_or_default();
        let mut layout = lay_out(paragraph, setting, families, &[], fonts);
        let lacking = without_glyphs(&layout, &paragraph.text);
        if lacking.is_empty() || rescuers.is_some() {
            missing.extend(lacking);
            if let Some(column) = column_width(paragraph, setting, fonts) {
                let paddings = columns::paddings(&paragraph.text, &layout, column);
                layout = lay_out(paragraph, setting, families, &paddings, fonts);
            }
            let least_height = setting.line_height.max(0.0) * font_size(paragraph.role) * paragraph.line_scale();
            let (indent, align) = (paragraph.indent * EM, setting.align);
            return Shaped {
                paragraph,
                layout,
                marker,
                least_height,
                indent,
                align,
                frame: Rect::ZERO,
                rule: None,
                row_frame: Rect::ZERO,
            };
        }
        if !fonts.load_system() {
            rescuers = Some(fonts.covering(&lacking));
        }
    }
}

/// The width of a column, in a line of monospaced code whose characters may come from several fonts.
fn column_width(paragraph: &Paragraph, setting: &Setting, fonts: &mut Fonts) -> Option<f32> {
    if !paragraph.role.is_code() || paragraph.text.is_ascii() {
        return None;
    }
    let [narrow, wide] = ["i", "W"].map(|letter| {
        lay_out(&Paragraph::new(letter, TextStyle::default(), paragraph.role), setting, &[], &[], fonts).full_width()
    });
    ((wide - narrow).abs() < wide / 100.0).then_some(wide)
}

fn without_glyphs(layout: &ParagraphLayout, text: &str) -> Vec<char> {
    let clusters = layout.lines().flat_map(|line| line.runs()).flat_map(|run| run.clusters());
    let lacking = clusters.filter(|cluster| cluster.glyphs().any(|glyph| glyph.id == 0));
    // A missing accent is found with its letter, which any font has.
    lacking.flat_map(|cluster| text[cluster.text_range()].chars()).filter(|c| !c.is_ascii()).collect()
}

fn font_size(role: Role) -> f64 {
    match role {
        Role::Heading(size) => size * EM,
        Role::Excerpt => CODE_IN_PROSE * EM,
        Role::Prose | Role::Code | Role::Display | Role::Rule => EM,
    }
}

/// `paddings` are stretches of the text, and the extra room after each of their characters.
fn lay_out(
    paragraph: &Paragraph,
    setting: &Setting,
    rescuers: &[String],
    paddings: &[(Range<usize>, f32)],
    fonts: &mut Fonts,
) -> ParagraphLayout {
    let (text, role, size) = (&paragraph.text, paragraph.role, font_size(paragraph.role));
    let families = |first, is_mono| {
        let names = fonts::stack(first, is_mono).chain(rescuers.iter().map(String::as_str));
        FontFamily::List(names.map(FontFamilyName::named).collect())
    };
    let weight = |extra: f64| FontWeight::new((setting.weight + extra).clamp(1.0, 1000.0) as f32);
    let slope = |italic| if italic { FontStyle::Italic } else { FontStyle::Normal };
    // A code font's ligatures are made of glyphs that only make sense together, and hide what was typed.
    let literal = || StyleProperty::FontFeatures(FontFeatures::Source(Cow::Borrowed("'calt' 0, 'liga' 0")));
    // With no height of their own, spans in other fonts leave the lines evenly spaced.
    let flat = || LineHeight::Absolute(0.0);
    let spaced = |scale: f64| LineHeight::Absolute((setting.line_height.max(0.0) * size * scale) as f32);
    let mut builder = fonts.scratch.ranged_builder(&mut fonts.context, text, 1.0, false);
    builder.push_default(families(if role == Role::Excerpt { "" } else { &setting.font }, role.is_code()));
    builder.push_default(StyleProperty::FontSize(size as f32));
    builder.push_default(weight(if matches!(role, Role::Heading(_)) { 300.0 } else { 0.0 }));
    builder.push_default(slope(setting.italic));
    builder.push_default(spaced(paragraph.line_scale()));
    builder.push_default(StyleProperty::LetterSpacing((setting.letter_spacing * EM) as f32));
    builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::BreakWord));
    if setting.tabular {
        builder.push_default(StyleProperty::FontFeatures(FontFeatures::Source(Cow::Borrowed("'tnum' 1"))));
    }
    if role.is_code() {
        builder.push_default(literal());
        builder.set_base_direction(BaseDirection::Ltr);
    } else if let Some(is_right_to_left) = paragraph.is_right_to_left {
        builder.set_base_direction(if is_right_to_left { BaseDirection::Rtl } else { BaseDirection::Ltr });
    }
    for (span, extra) in paddings {
        builder.push(StyleProperty::LetterSpacing((setting.letter_spacing * EM) as f32 + extra), span.clone());
    }
    for (span, style) in &paragraph.spans {
        builder.push(StyleProperty::Brush(*style), span.clone());
        builder.push(slope(setting.italic != style.italic), span.clone());
        if style.bold {
            builder.push(weight(300.0), span.clone());
        }
        if style.code {
            builder.push(families("", true), span.clone());
            builder.push(literal(), span.clone());
        }
        let scale = style.scale() * if style.code { CODE_IN_PROSE } else { 1.0 };
        if scale != 1.0 {
            builder.push(StyleProperty::FontSize((size * scale) as f32), span.clone());
            builder.push(if scale > 1.0 { spaced(scale) } else { flat() }, span.clone());
        }
    }
    // Text fonts have plain outlines for some emoji, and would come first.
    for (at, emoji) in text.grapheme_indices(true).filter(|(_, grapheme)| is_emoji(grapheme)) {
        let span = at..at + emoji.len();
        builder.push(families(fonts::EMOJI, false), span.clone());
        builder.push(FontWeight::NORMAL, span.clone());
        builder.push(FontStyle::Normal, span.clone());
        builder.push(flat(), span);
    }
    for (id, (index, formula)) in paragraph.formulas.iter().enumerate() {
        let scale = INLINE_FORMULA * paragraph.style_at(*index).scale() * size / EM;
        builder.push_inline_box(InlineBox {
            id: id as u64,
            kind: InlineBoxKind::InFlow,
            index: *index,
            width: (formula.page.size.width * scale) as f32,
            height: (formula.page.size.height * scale) as f32,
            baseline: Some((formula.baseline * scale) as f32),
            vertical_align: VerticalAlign::BASELINE,
        });
    }
    let is_alone = !paragraph.images.is_empty() && paragraph.has_only_images();
    let room = setting.width.map(|width| (width - paragraph.indent) * EM);
    for (id, (index, image)) in paragraph.images.iter().enumerate() {
        let fitted = image.fitted(is_alone, paragraph.cell.is_some(), room) * if is_alone { 1.0 } else { size / EM };
        builder.push_inline_box(InlineBox {
            id: (paragraph.formulas.len() + id) as u64,
            kind: InlineBoxKind::InFlow,
            index: *index,
            width: fitted.width as f32,
            height: fitted.height as f32,
            // Its middle is level with that of a capital letter.
            baseline: Some((fitted.height / 2.0 + 0.36 * size) as f32),
            vertical_align: VerticalAlign::BASELINE,
        });
    }
    let mut layout = builder.build(text);
    layout.break_all_lines(None);
    layout
}

pub fn is_emoji(grapheme: &str) -> bool {
    const AS_TEXT: char = '\u{fe0e}';
    const AS_EMOJI: char = '\u{fe0f}';
    let pictures = CodePointSetData::new::<EmojiPresentation>();
    !grapheme.is_ascii()
        && !grapheme.contains(AS_TEXT)
        && grapheme.chars().any(|c| c == AS_EMOJI || pictures.contains(c))
}
