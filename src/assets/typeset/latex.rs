//! LaTeX to a page, with ratex and KaTeX's fonts.
//!
//! ratex knows no names, but it passes colours on to every symbol. So `\part{name}{…}` becomes a colour that stands for
//! the part's number.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use kurbo::{Affine, BezPath, PathEl, Rect, Shape, Size, Stroke, Vec2};
use peniko::{Blob, Color, FontData};
use ratex_font::FontId;
use ratex_layout::layout_box::BoxContent;
use ratex_layout::{FallbackGlyphMetrics, LayoutBox, LayoutOptions};
use ratex_types::display_item::DisplayItem;
use ratex_types::path_command::PathCommand;
use skrifa::instance::{LocationRef, Size as FontSize};
use skrifa::{FontRef, MetadataProvider};

use super::page::{Cluster, key};
use super::{EM, Form, Mark, Markup, Page, RevealBy, Setting, TokenKind, Tone, cached, fonts};
use crate::display::{Glyph, GlyphRun};
use crate::resources::Resources;

/// The red and green of the colours that stand for parts. Blue is the number.
const PART_COLOR: [u8; 2] = [0x01, 0xfd];
/// The empty groups give an operator at either end of a part the space that it would have without the name.
const PART_MACRO: &str = r"\def\part#1#2#3{\textcolor{#1}{#2#3{}}}";
/// The width of the paths that are stroked, in font sizes.
const PEN: f64 = 0.04;

pub struct Formula {
    pub source: Arc<str>,
    pub page: Page,
    /// From the top.
    pub baseline: f64,
    /// The names of its parts. A mark's `owner` is an index here plus 1, or 0 outside any part.
    pub parts: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct LatexError {
    pub message: String,
    /// The byte of the source at which it goes wrong.
    pub at: Option<usize>,
}

/// Sets LaTeX in display style. Formulas are cached, so this is cheap to call in every frame.
pub fn formula(source: &Arc<str>, resources: &Resources) -> Result<Arc<Formula>, LatexError> {
    cached(resources, source.clone(), source.len(), || set(source, resources).map(Arc::new))
}

fn set(source: &Arc<str>, resources: &Resources) -> Result<Formula, LatexError> {
    let Named { tagged, blanked, parts } = name_parts(source)?;
    // The parser counts from the first byte that is not a space.
    let skipped = blanked.len() - blanked.trim_start().len();
    let nodes = ratex_parser::parse(&tagged).map_err(|error| match ratex_parser::parse(&blanked) {
        Err(placed) => LatexError { message: placed.message, at: placed.loc.map(|place| skipped + place.start) },
        Ok(_) => LatexError { message: error.message, at: None },
    })?;
    let [r, g] = PART_COLOR.map(|channel| f32::from(channel) / 255.0);
    let options = LayoutOptions { color: ratex_types::color::Color::rgb(r, g, 0.0), ..LayoutOptions::default() };
    let metrics =
        |c| (c, FallbackGlyphMetrics { width: stand_in(c, resources).size.width / EM, height: 0.75, depth: 0.15 });
    let metrics: HashMap<_, _> = source.chars().filter(|c| !c.is_ascii()).map(metrics).collect();
    let tree = ratex_layout::layout_with_fallback_metrics(&nodes, &options, Arc::new(metrics));
    ratex_layout::validate_layout(&tree).map_err(|message| LatexError { message, at: None })?;
    let list = ratex_layout::to_display_list(&tree);

    let mut page = Page::default();
    page.size = Size::new(list.width.max(0.0), list.total_height().max(0.0)) * EM;
    let bottoms = row_bottoms(&tree);
    let row = |item: &DisplayItem| {
        let (DisplayItem::GlyphPath { y, .. }
        | DisplayItem::Line { y, .. }
        | DisplayItem::Rect { y, .. }
        | DisplayItem::Path { y, .. }) = item;
        bottoms.partition_point(|bottom| bottom < y)
    };
    let mut items: Vec<_> = list.items.iter().collect();
    items.sort_by_key(|item| row(item));
    for items in items.chunk_by(|a, b| row(a) == row(b)) {
        add_row(items, &mut page, resources);
    }
    Ok(Formula { source: source.clone(), page, baseline: list.height * EM, parts })
}

struct Named {
    /// With colours for names.
    tagged: String,
    /// With spaces for names, so that a fault is at the same byte as in the source.
    blanked: String,
    parts: Vec<String>,
}

fn name_parts(source: &str) -> Result<Named, LatexError> {
    const COMMAND: &str = r"\part";
    let (mut tagged, mut blanked, mut parts) = (PART_MACRO.to_owned(), source.to_owned(), Vec::new());
    let mut copied = 0;
    for (at, _) in source.match_indices(COMMAND) {
        let (before, after) = (&source[..at], &source[at + COMMAND.len()..]);
        if after.starts_with(|c: char| c.is_ascii_alphabetic()) {
            continue;
        }
        let fault = |message: &str| LatexError { message: message.to_owned(), at: Some(at) };
        let named = after.trim_start().strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (name, rest) = named
            .filter(|(name, rest)| crate::value::expr::is_name(name) && rest.trim_start().starts_with('{'))
            .ok_or_else(|| fault(r"a part needs a name and a formula, as in `\part{lhs}{a + b}`"))?;
        let index = parts.iter().position(|known| known == name).unwrap_or(parts.len());
        parts.extend((index == parts.len()).then(|| name.to_owned()));
        let number = u8::try_from(index + 1).map_err(|_| fault("a formula has at most 255 names"))?;
        // After an operand a leading minus is a subtraction, and anywhere else a sign.
        let last_word = before.trim_end().trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let follows_operand = !last_word.ends_with('\\')
            && before.trim_end().ends_with(|c: char| c.is_alphanumeric() || ")]}".contains(c));
        let ([r, g], lead) = (PART_COLOR, if follows_operand { "{}" } else { "" });
        tagged.extend([&source[copied..at], &format!("{COMMAND}{{{r:02x}{g:02x}{number:02x}}}{{{lead}}}")]);
        copied = source.len() - rest.len();
        blanked.replace_range(at..copied, &" ".repeat(copied - at));
    }
    tagged.push_str(&source[copied..]);
    Ok(Named { tagged, blanked, parts })
}

/// Where all rows but the last end, if the formula is a table such as `aligned`.
fn row_bottoms(tree: &LayoutBox) -> Vec<f64> {
    match &tree.content {
        BoxContent::HBox(children) if let [only] = &children[..] => row_bottoms(only),
        BoxContent::Array { row_heights, row_depths, .. } => {
            let heights = row_heights.iter().zip(row_depths).take(row_heights.len().saturating_sub(1));
            let mut bottom = 0.0;
            let end = |(height, depth): (&f64, &f64)| {
                bottom += height + depth;
                bottom
            };
            heights.map(end).collect()
        }
        _ => Vec::new(),
    }
}

/// A row is a line and an item. Its words are its terms, each with the operator before it.
fn add_row(items: &[&DisplayItem], page: &mut Page, resources: &Resources) {
    for (index, item) in items.iter().enumerate() {
        let (place, first) = (page.keys.len() as u32, page.marks.len());
        let (symbol, color) = add_item(item, place, page, resources);
        let color = Color::new([color.r, color.g, color.b, color.a]).to_rgba8();
        let is_part = [color.r, color.g] == PART_COLOR;
        for mark in &mut page.marks[first..] {
            (mark.tone, mark.owner) =
                if is_part { (Tone::Plain, color.b.into()) } else { (Tone::Colored([color; 2]), 0) };
        }
        let kind = match symbol {
            Some('(' | '[' | '{' | '⟨' | '⌊' | '⌈') => TokenKind::Bracket { opens: true },
            Some(')' | ']' | '}' | '⟩' | '⌋' | '⌉') => TokenKind::Bracket { opens: false },
            Some('|' | '∣' | '∥' | '.' | ',' | ';' | ':' | '!' | '′') => TokenKind::Delimiter,
            Some(symbol) if symbol.is_alphanumeric() => TokenKind::Symbol,
            _ => TokenKind::Operator,
        };
        page.keys.push((place, key(symbol), kind));
        page.start(RevealBy::Glyph, place);
        if index == 0 || symbol.is_some_and(|symbol| "=+−±∓<>≤≥≈≡⇒⟹⇔→".contains(symbol)) {
            page.start(RevealBy::Word, place);
        }
        if index == 0 {
            page.start(RevealBy::Line, place);
            page.start(RevealBy::Item, place);
        }
    }
}

/// Adds the marks of one item, and gives its character and its colour.
fn add_item(
    item: &DisplayItem,
    place: u32,
    page: &mut Page,
    resources: &Resources,
) -> (Option<char>, ratex_types::color::Color) {
    let (path, color) = match *item {
        DisplayItem::GlyphPath { x, y, scale, ref font, char_code, color } => {
            let (symbol, origin) = (char::from_u32(char_code).unwrap_or_default(), Vec2::new(x, y) * EM);
            if let Some(mark) = katex_glyph(font, symbol) {
                page.marks.push(mark.moved(scale, origin, place));
            } else {
                let text = stand_in(symbol, resources);
                let on_baseline =
                    |mark: &Mark| mark.moved(scale, origin - Vec2::new(0.0, mark.baseline * scale), place);
                page.marks.extend(text.marks.iter().map(on_baseline));
                page.missing.extend(&text.missing);
            }
            return (Some(symbol), color);
        }
        DisplayItem::Line { x, y, width, thickness, color, dashed: false } => {
            (Rect::new(x, y - thickness / 2.0, x + width, y + thickness / 2.0).to_path(1.0), color)
        }
        DisplayItem::Line { x, y, width, thickness, color, dashed: true } => {
            let pen = Stroke::new(thickness).with_dashes(0.0, [(4.0 * thickness).max(width / 1000.0); 2]);
            (stroked(&kurbo::Line::new((x, y), (x + width, y)).to_path(1.0), pen), color)
        }
        DisplayItem::Rect { x, y, width, height, color } => {
            (Rect::new(x, y, x + width, y + height).to_path(1.0), color)
        }
        DisplayItem::Path { x, y, ref commands, fill, color } => {
            let path = Affine::translate((x, y)) * commands.iter().map(element).collect::<BezPath>();
            (if fill { path } else { stroked(&path, Stroke::new(PEN)) }, color)
        }
    };
    page.marks.push(Mark::path(Affine::scale(EM) * path, Tone::Plain, place));
    (None, color)
}

fn stroked(path: &BezPath, pen: Stroke) -> BezPath {
    kurbo::stroke(path, &pen.with_caps(kurbo::Cap::Butt), &Default::default(), 1e-4)
}

fn element(command: &PathCommand) -> PathEl {
    match *command {
        PathCommand::MoveTo { x, y } => PathEl::MoveTo((x, y).into()),
        PathCommand::LineTo { x, y } => PathEl::LineTo((x, y).into()),
        PathCommand::QuadTo { x1, y1, x, y } => PathEl::QuadTo((x1, y1).into(), (x, y).into()),
        PathCommand::CubicTo { x1, y1, x2, y2, x, y } => {
            PathEl::CurveTo((x1, y1).into(), (x2, y2).into(), (x, y).into())
        }
        PathCommand::Close => PathEl::ClosePath,
    }
}

/// A character that the maths fonts lack, set as text.
fn stand_in(character: char, resources: &Resources) -> Arc<Page> {
    let setting = Setting { font: fonts::SERIF.into(), ..Setting::default() };
    super::page(&character.to_string().into(), &Markup::Plain, &setting, resources)
}

/// A symbol with its origin at zero.
fn katex_glyph(name: &str, symbol: char) -> Option<Mark> {
    // Renderers know a font by its blob, so each is made once.
    static FONTS: [OnceLock<Option<FontData>>; FontId::EmojiFallback as usize + 1] = [const { OnceLock::new() }; _];
    let font_id = FontId::parse(name)?;
    let load =
        || Some(FontData::new(Blob::new(Arc::new(ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{name}.ttf"))?)), 0));
    let font = FONTS.get(font_id as usize)?.get_or_init(load).clone()?;
    let face = FontRef::new(font.data.data()).ok()?;
    let id = face.charmap().map(ratex_font::katex_ttf_glyph_char(font_id, symbol.into()))?;
    let advance = face.glyph_metrics(FontSize::new(EM as f32), LocationRef::default()).advance_width(id)?;
    let cluster = Cluster { place: 0, glyphs: 0..1, text: 0..symbol.len_utf8() as u32, across: 0.0..advance };
    let form = Form::glyphs(GlyphRun {
        font,
        size: EM as f32,
        variation: Vec::new(),
        slant: 0.0,
        glyphs: vec![Glyph { id: id.to_u32(), x: 0.0, y: 0.0 }],
        bounds: Rect::ZERO,
        text: symbol.to_string(),
        origin: None,
    });
    Some(Mark { form, tone: Tone::Plain, owner: 0, baseline: 0.0, clusters: vec![cluster] })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn good(source: &str) -> Formula {
        set(&source.into(), &Resources::default()).unwrap()
    }

    #[test]
    fn names_reach_every_symbol_of_a_part() {
        let formula = good(r"\part{lhs}{\frac a b} = \partial \part{rhs}{c}");
        assert_eq!(formula.parts, ["lhs", "rhs"]);
        assert_eq!(formula.page.marks.iter().map(|mark| mark.owner).collect::<Vec<_>>(), [1, 1, 1, 0, 0, 2]);
    }

    #[test]
    fn names_change_no_spacing() {
        for (named, bare) in
            [(r"a \part{p}{+} b", "a + b"), (r"a \part{p}{- b}", "a - b"), (r"a = \part{p}{-b}", "a = -b")]
        {
            assert!((good(named).page.size.width - good(bare).page.size.width).abs() < 1e-6, "{named}");
        }
    }

    #[test]
    fn a_fault_is_placed_in_the_source() {
        assert_eq!(set(&r"\part{a}{α} + \nope".into(), &Resources::default()).err().unwrap().at, Some(15));
    }

    #[test]
    fn rows_are_items() {
        let formula = good(r"\begin{aligned} \frac a b &= c + d \\ &= \frac e f \end{aligned}");
        assert_eq!([RevealBy::Item, RevealBy::Word].map(|by| formula.page.count(by)), [2, 4]);
    }
}
