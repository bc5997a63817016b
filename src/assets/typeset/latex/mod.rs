//! LaTeX to a page, with ratex and KaTeX's fonts.

mod accents;
mod nodes;
mod optional;
mod prepare;
mod source;
mod words;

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
use super::parts::{PartPlace, PartSpan};
use super::{EM, Mark, MarkForm, Page, RevealBy, TokenKind, Tone, cached};
use crate::display::{Glyph, GlyphRun};
use crate::resources::Resources;
use prepare::{Preparation, SymbolColors};
pub use source::check_macros;
use source::{FormulaPart, PART_COLOR};
use words::{FormulaWord, FormulaWords, WORD_SCALE};

/// The width of the paths that are stroked, in font sizes.
const PEN: f64 = 0.04;

pub struct Formula {
    pub source: Arc<str>,
    pub page: Page,
    /// From the top.
    pub baseline: f64,
    /// The names of its parts. A mark's `owner` is an index here plus 1, or 0 outside any part.
    pub parts: Vec<Arc<str>>,
    /// The names in it that are no colours. What they colour is left as it was.
    pub unknown_colors: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct LatexError {
    pub message: String,
    /// The byte of the source at which it goes wrong.
    pub at: Option<usize>,
}

/// Sets LaTeX in display style, with the definitions in `macros`. Formulas are cached, so this is cheap to call in
/// every frame.
pub fn formula(source: &Arc<str>, macros: &Arc<str>, resources: &Resources) -> Result<Arc<Formula>, LatexError> {
    cached(resources, (source.clone(), macros.clone()), source.len(), || set(source, macros, resources).map(Arc::new))
}

fn set(source: &Arc<str>, macros: &str, resources: &Resources) -> Result<Formula, LatexError> {
    let (mut nodes, parts) = source::parse(source, macros)?;
    let mut preparation = Preparation::default();
    preparation.formula(&mut nodes);
    let Preparation { words, unknown_colors, colors } = preparation;
    let [r, g] = PART_COLOR.map(|channel| f32::from(channel) / 255.0);
    let options = LayoutOptions { color: ratex_types::color::Color::rgb(r, g, 0.0), ..LayoutOptions::default() };
    let measure = |(symbol, word): (char, &FormulaWord)| {
        let width = WORD_SCALE * word.page(resources).size.width / EM;
        (symbol, FallbackGlyphMetrics { width, height: 0.72, depth: 0.2 })
    };
    let metrics: HashMap<_, _> = words.all().map(measure).collect();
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
        add_row(items, &words, &colors, &mut page, resources);
    }
    add_part_spans(&parts, &mut page);
    let parts = parts.into_iter().map(|part| part.name).collect();
    Ok(Formula { source: source.clone(), page, baseline: list.height * EM, parts, unknown_colors })
}

/// Gives each part the runs of symbols that are in it, or in a part inside it.
fn add_part_spans(parts: &[FormulaPart], page: &mut Page) {
    let mut latest: Vec<Option<usize>> = vec![None; parts.len()];
    for mark in &page.marks {
        let place = mark.clusters[0].place;
        let innermost = (mark.owner as usize).checked_sub(1).filter(|index| *index < parts.len());
        let around: Vec<usize> = std::iter::successors(innermost, |index| parts[*index].outer).collect();
        for index in around.into_iter().rev() {
            match latest[index].map(|span| &mut page.part_spans[span].places) {
                Some(places) if places.end >= PartPlace::at(place) => places.end = PartPlace::at(place + 1),
                _ => {
                    latest[index] = Some(page.part_spans.len());
                    let span = PartSpan::new(parts[index].name.clone(), place..place + 1);
                    page.part_spans.push(PartSpan { is_in_formula: true, ..span });
                }
            }
        }
    }
    page.sort_part_spans();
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
fn add_row(
    items: &[&DisplayItem],
    words: &FormulaWords,
    colors: &SymbolColors,
    page: &mut Page,
    resources: &Resources,
) {
    for (index, item) in items.iter().enumerate() {
        let (place, first) = (page.keys.len() as u32, page.marks.len());
        let (symbol, color) = add_item(item, place, words, page, resources);
        let (part, color) = colors.decode(Color::new([color.r, color.g, color.b, color.a]).to_rgba8());
        for mark in &mut page.marks[first..] {
            (mark.tone, mark.owner) = (color.map_or(Tone::Plain, |color| Tone::Colored([color; 2])), part.into());
        }
        let word = symbol.and_then(|symbol| words.get(symbol));
        let kind = match symbol {
            Some('(' | '[' | '{' | '⟨' | '⌊' | '⌈') => TokenKind::Bracket { opens: true },
            Some(')' | ']' | '}' | '⟩' | '⌋' | '⌉') => TokenKind::Bracket { opens: false },
            Some('|' | '∣' | '∥' | '.' | ',' | ';' | ':' | '!' | '′') => TokenKind::Delimiter,
            Some(symbol) if symbol.is_alphanumeric() || word.is_some() => TokenKind::Symbol,
            _ => TokenKind::Operator,
        };
        page.keys.push((place, word.map_or_else(|| key(symbol), |word| key(&word.text)), kind));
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
    words: &FormulaWords,
    page: &mut Page,
    resources: &Resources,
) -> (Option<char>, ratex_types::color::Color) {
    let (path, color) = match *item {
        DisplayItem::GlyphPath { x, y, scale, ref font, char_code, color } => {
            let (symbol, origin) = (char::from_u32(char_code).unwrap_or_default(), Vec2::new(x, y) * EM);
            if let Some(mark) = katex_glyph(font, symbol) {
                page.marks.push(mark.moved(scale, origin, place));
            } else {
                let text = match words.get(symbol) {
                    Some(word) => word.page(resources),
                    None => FormulaWord::new(&symbol.to_string(), None).page(resources),
                };
                let scale = scale * WORD_SCALE;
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
    let cluster =
        Cluster { place: 0, inner_place: 0, glyphs: 0..1, text: 0..symbol.len_utf8() as u32, across: 0.0..advance };
    let form = MarkForm::glyphs(GlyphRun {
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
        set(&source.into(), "", &Resources::default()).unwrap()
    }

    #[test]
    fn names_reach_every_symbol_of_a_part() {
        let formula = good(r"\part{lhs}{\frac a b} = \partial \part{rhs}{c}");
        assert_eq!(formula.parts, ["lhs".into(), "rhs".into()]);
        assert_eq!(formula.page.marks.iter().map(|mark| mark.owner).collect::<Vec<_>>(), [1, 1, 1, 0, 0, 2]);
    }

    #[test]
    fn a_fault_is_placed_in_the_source() {
        assert_eq!(set(&r"\part{a}{α} + \nope".into(), "", &Resources::default()).err().unwrap().at, Some(15));
    }

    #[test]
    fn rows_are_items() {
        let formula = good(r"\begin{aligned} \frac a b &= c + d \\ &= \frac e f \end{aligned}");
        assert_eq!([RevealBy::Item, RevealBy::Word].map(|by| formula.page.count(by)), [2, 4]);
    }
}
