//! What vector formats need to know of a run of glyphs.

use std::ops::Range;

use kurbo::{Affine, BezPath, Rect, Vec2};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use skrifa::instance::{LocationRef, Size};
use skrifa::string::StringId;
use skrifa::{GlyphId, MetadataProvider, Tag};
use unicode_bidi::{BidiClass, bidi_class};

use crate::display::{Glyph, GlyphRun};
use crate::geometry::bisect;

/// From coordinates in which a run's outlines need no decimals, wherever it stands and however large it is, to its own.
pub fn outline_space(run: &GlyphRun) -> Affine {
    const UNITS_PER_EM: f64 = 2048.0;
    let origin = run.glyphs.first().map_or(Vec2::ZERO, |first| Vec2::new(first.x.into(), first.y.into()));
    Affine::scale(f64::from(run.size) / UNITS_PER_EM).then_translate(origin)
}

/// The name of the family that its font belongs to.
pub fn family(run: &GlyphRun) -> Option<String> {
    let font = run.font_ref()?;
    let name = |id| font.localized_strings(id).english_or_first();
    name(StringId::TYPOGRAPHIC_FAMILY_NAME).or_else(|| name(StringId::FAMILY_NAME)).map(|name| name.to_string())
}

/// All the glyphs as one path.
pub fn outline(run: &GlyphRun) -> BezPath {
    run.glyph_outlines(|origin| origin).into_iter().flatten().collect()
}

/// The box of each glyph's ink. One without an outline, such as a space or an emoji, gets the middle of its cell.
pub fn boxes(run: &GlyphRun) -> Vec<Rect> {
    let cell = |glyph: &Glyph| {
        let metrics = run.font_ref().map(|font| font.glyph_metrics(Size::new(run.size), LocationRef::default()));
        let advance = metrics.and_then(|metrics| metrics.advance_width(GlyphId::new(glyph.id))).unwrap_or_default();
        Rect::new(0.0, (-0.6 * run.size).into(), advance.max(0.1 * run.size).into(), 0.0)
    };
    let inks = run.glyphs.iter().zip(run.ink_boxes(run.glyphs.iter().map(|glyph| glyph.id)));
    inks.map(|(glyph, ink)| ink.unwrap_or_else(|| cell(glyph)) + Vec2::new(glyph.x.into(), glyph.y.into())).collect()
}

/// How far the glyphs advance along their baseline, from the first one's origin.
pub fn advance(run: &GlyphRun) -> f32 {
    let (Some(font), Some(first), Some(last)) = (run.font_ref(), run.glyphs.first(), run.glyphs.last()) else {
        return 0.0;
    };
    let metrics = font.glyph_metrics(Size::new(run.size), LocationRef::default());
    last.x - first.x + metrics.advance_width(GlyphId::new(last.id)).unwrap_or_default()
}

/// The run's variation in the font's own units. The font maps those one way only, so they are found by bisection.
pub fn axis_values(run: &GlyphRun) -> Vec<(Tag, f32)> {
    let Some(axes) = run.font_ref().map(|font| font.axes()) else { return Vec::new() };
    let varied = axes.iter().zip(&run.variation).filter(|(_, wanted)| **wanted != 0);
    let value = |(axis, wanted): (skrifa::Axis, &i16)| {
        let falls_short =
            |value: f64| axes.location([(axis.tag(), value as f32)]).coords()[axis.index()].to_bits() < *wanted;
        (axis.tag(), bisect(axis.min_value().into(), axis.max_value().into(), f32::MANTISSA_DIGITS, falls_short) as f32)
    };
    varied.map(value).collect()
}

/// The part of the run's text that each glyph shows.
///
/// Most glyphs are the font's plain one for their character. Between those, ligatures and other substitutes share the
/// characters that are left.
pub fn clusters(run: &GlyphRun) -> Vec<Range<usize>> {
    let charmap = run.font_ref().map(|font| font.charmap());
    let plain = |character: char| charmap.as_ref().and_then(|map| map.map(character)).map(GlyphId::to_u32);
    let mut characters: Vec<_> = run.text.char_indices().collect();
    let shown: Vec<_> = run.glyphs.iter().map(|glyph| Some(glyph.id)).collect();
    // Glyphs always run from left to right, and a run has one direction.
    if run.text.chars().any(is_right_to_left) {
        characters.reverse();
    }
    let expected: Vec<_> = characters.iter().map(|(_, character)| plain(*character)).collect();
    let bytes = |span: Range<usize>| {
        let each = characters[span].iter().map(|(at, character)| *at..at + character.len_utf8());
        each.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    };
    let mut clusters: Vec<Range<usize>> = Vec::new();
    for (_, from, to) in capture_diff_slices(Algorithm::Myers, &expected, &shown).iter().map(DiffOp::as_tag_tuple) {
        if from.len() == to.len() {
            clusters.extend(from.filter_map(|at| bytes(at..at + 1)));
        } else {
            let shared = bytes(from).or_else(|| clusters.last().cloned()).unwrap_or_default();
            clusters.extend(to.map(|_| shared.clone()));
        }
    }
    clusters
}

fn is_right_to_left(character: char) -> bool {
    character.is_alphabetic() && matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use peniko::{Blob, FontData};
    use skrifa::FontRef;

    use super::*;

    /// What each glyph stands for, when `text` is shown by the plain glyphs of `shown`.
    fn read(text: &str, shown: &str) -> Vec<String> {
        let data = dejavu::sans::regular();
        let charmap = FontRef::new(data).unwrap().charmap();
        let glyph = |character: char| Glyph { id: charmap.map(character).unwrap().to_u32(), x: 0.0, y: 0.0 };
        let run = GlyphRun {
            font: FontData::new(Blob::new(Arc::new(data)), 0),
            size: 10.0,
            variation: Vec::new(),
            slant: 0.0,
            glyphs: shown.chars().map(glyph).collect(),
            bounds: kurbo::Rect::ZERO,
            text: text.to_owned(),
            origin: None,
        };
        clusters(&run).into_iter().map(|range| text[range].to_owned()).collect()
    }

    #[test]
    fn glyphs_find_their_characters() {
        assert_eq!(read("a fin", "a \u{fb01}n"), ["a", " ", "fi", "n"]);
        assert_eq!(read("né\n", "né"), ["n", "é"]);
        assert_eq!(read("\u{5d0}\u{5d1}", "\u{5d1}\u{5d0}"), ["\u{5d1}", "\u{5d0}"]);
        assert_eq!(read("\u{645}\u{646}", "\u{fee6}\u{fee3}"), ["\u{646}", "\u{645}"]);
        assert_eq!(read("", "ab"), ["", ""]);
    }
}
