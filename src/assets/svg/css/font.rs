//! The `font` shorthand, lists of families, and `@font-face`.

use usvg::{FontFamily, FontStretch};

use super::length::LengthUnits;
use super::syntax::{CssDeclaration, CssTerm, arguments, terms, written};

const SIZES: [(&str, f64); 8] = [
    ("xx-small", 9.0),
    ("x-small", 10.0),
    ("small", 13.0),
    ("medium", 16.0),
    ("large", 18.0),
    ("x-large", 24.0),
    ("xx-large", 32.0),
    ("xxx-large", 48.0),
];
/// From one size to the next, for `larger` and `smaller`.
const SIZE_RATIO: f64 = 1.2;

/// What a text asks of its font.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FontRequest {
    /// In lower case.
    pub families: Vec<String>,
    pub weight: u16,
    pub is_italic: bool,
    pub stretch: FontStretch,
}

/// A font that the file brings.
pub struct FontFaceRule {
    /// In lower case.
    pub family: String,
    /// The least and the most.
    pub weights: [u16; 2],
    pub is_italic: bool,
    /// The first that can be read counts.
    pub urls: Vec<String>,
}

impl From<&usvg::Font> for FontRequest {
    fn from(font: &usvg::Font) -> Self {
        let name = |family: &FontFamily| match family {
            FontFamily::Named(name) => name.to_lowercase(),
            generic => generic.to_string(),
        };
        Self {
            families: font.families().iter().map(name).collect(),
            weight: font.weight(),
            is_italic: font.style() != usvg::FontStyle::Normal,
            stretch: font.stretch(),
        }
    }
}

impl FontFaceRule {
    pub(super) fn new(descriptors: &[CssDeclaration]) -> Option<Self> {
        let get = |name: &str| descriptors.iter().rfind(|it| it.name == name).and_then(|it| terms(it.value));
        let weights = get("font-weight").unwrap_or_default();
        let weight = |term: Option<&CssTerm>| term.map_or(400, |term| weight(&term.to_string(), 400));
        let url = |term| if let CssTerm::Url(url) = term { Some(url) } else { None };
        Some(Self {
            family: families(&get("font-family")?).first()?.to_lowercase(),
            weights: [weight(weights.first()), weight(weights.last())],
            is_italic: get("font-style").is_some_and(|style| style.first().is_some_and(|word| !word.is("normal"))),
            urls: get("src").unwrap_or_default().into_iter().filter_map(url).collect(),
        })
    }
}

pub fn families(terms: &[CssTerm]) -> Vec<String> {
    let name = |terms: &[CssTerm]| if let [CssTerm::Quoted(name)] = terms { name.clone() } else { written(terms) };
    arguments(terms).map(name).filter(|name| !name.is_empty()).collect()
}

/// The number that a `font-weight` stands for.
pub fn weight(value: &str, inherited: u16) -> u16 {
    match value {
        "normal" => 400,
        "bold" => 700,
        "bolder" => [400, 700, 900][[350, 550].partition_point(|limit| *limit <= inherited)],
        "lighter" => [100, 400, 700][[550, 750].partition_point(|limit| *limit <= inherited)],
        _ => value.parse().map_or(inherited, |weight: f64| weight.clamp(1.0, 1000.0) as u16),
    }
}

pub fn stretch(value: &str) -> Option<FontStretch> {
    Some(match value {
        "ultra-condensed" => FontStretch::UltraCondensed,
        "extra-condensed" => FontStretch::ExtraCondensed,
        "condensed" => FontStretch::Condensed,
        "semi-condensed" => FontStretch::SemiCondensed,
        "semi-expanded" => FontStretch::SemiExpanded,
        "expanded" => FontStretch::Expanded,
        "extra-expanded" => FontStretch::ExtraExpanded,
        "ultra-expanded" => FontStretch::UltraExpanded,
        _ => return None,
    })
}

/// A `font-size` in pixels. `units` are those of the parent.
pub fn size(term: &CssTerm, units: &LengthUnits) -> Option<f64> {
    match SIZES.iter().find(|(name, _)| term.is(name)) {
        Some((_, size)) => Some(*size),
        None if term.is("larger") => Some(units.font_size * SIZE_RATIO),
        None if term.is("smaller") => Some(units.font_size / SIZE_RATIO),
        None => units.evaluate(term, units.font_size),
    }
}

/// The properties that `font: italic 700 24px/1.2 Inter, serif` sets.
pub fn shorthand(terms: &[CssTerm], units: &LengthUnits) -> Option<[(&'static str, String); 7]> {
    let is_size = |(at, term): (usize, &CssTerm)| match term {
        CssTerm::Number(_, unit) if unit == "deg" => false,
        // A bare number is a weight, unless only the families follow.
        CssTerm::Number(_, unit) if unit.is_empty() => !terms[at + 1..].iter().any(|it| size(it, units).is_some()),
        _ => size(term, units).is_some(),
    };
    let (before, rest) = terms.split_at(terms.iter().enumerate().position(is_size)?);
    let (size, line_height, families) = match rest {
        [size, CssTerm::Slash, line_height, families @ ..] => (size, line_height.to_string(), families),
        [size, families @ ..] => (size, "normal".to_owned(), families),
        [] => return None,
    };
    let pick = |is_wanted: &dyn Fn(&str) -> bool| {
        let mut words = before.iter().map(|term| term.to_string().to_ascii_lowercase());
        words.find(|word| is_wanted(word)).unwrap_or_else(|| "normal".to_owned())
    };
    (!families.is_empty()).then(|| {
        [
            ("font-style", pick(&|word| matches!(word, "italic" | "oblique"))),
            ("font-variant", pick(&|word| word == "small-caps")),
            ("font-weight", pick(&|word| word != "normal" && weight(word, 0) > 0)),
            ("font-stretch", pick(&|word| stretch(word).is_some())),
            ("font-size", size.to_string()),
            ("line-height", line_height),
            ("font-family", written(families)),
        ]
    })
}
