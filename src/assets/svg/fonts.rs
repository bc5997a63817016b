//! The fonts of text in an SVG: those that it brings, those in the binary, and the system's. None is read until a
//! file has text.

use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use skrifa::attribute::Style;
use skrifa::{FontRef, MetadataProvider, Tag};
use usvg::fontdb::{self, Database, Source};
use usvg::{FontData, FontKey, FontResolver};

use super::css::{FontFaceRule, FontRequest};
use crate::assets::typeset::fonts::bundled;
use crate::assets::typeset::is_emoji;
use crate::source::MAX_FILE_BYTES;

pub const SANS: &str = "Inter Variable";
const MONO: &str = "DejaVu Sans Mono";
const EMOJI: &str = "noto color emoji";
/// For what the families of a text lack, in lower case.
const FALLBACKS: [&str; 3] = ["sans-serif", "dejavu sans", EMOJI];
/// Starts a family name that stands for one face.
const FACE_PREFIX: &str = "face#";
/// The least weight that counts as bold.
const BOLD: u16 = 600;
/// Set in the key of a face that the file brings.
const EMBEDDED: u64 = 1 << 32;

/// Families that tools name, and what stands in for those that are missing: first a font of the same widths.
const STAND_INS: [(&[&str], &[&str]); 5] = [
    (&["Arial", "Helvetica", "Helvetica Neue", "Trebuchet MS"], &["Arial", "Helvetica", "Liberation Sans", SANS]),
    (
        &["serif", "ui-serif", "Times New Roman", "Times", "Times-Roman"],
        &["Times New Roman", "Times", "Liberation Serif", "DejaVu Serif"],
    ),
    (&["Courier New", "Courier"], &["Courier New", "Liberation Mono", MONO]),
    (&["monospace", "ui-monospace", "Consolas", "Menlo", "Monaco"], &[MONO]),
    (
        &["sans-serif", "ui-sans-serif", "system-ui", "sans", "Inter", "Segoe UI", "Calibri", "Roboto", "Verdana"],
        &[SANS],
    ),
];

/// The fonts in the binary and on the system, which do not change while the program runs.
struct InstalledFonts {
    database: Database,
    /// A key is an index here.
    faces: Vec<fontdb::ID>,
    /// From the name of a family in lower case to the name in the database of it, or of its stand-in.
    families: FxHashMap<String, String>,
}

static INSTALLED: LazyLock<InstalledFonts> = LazyLock::new(|| {
    let mut database = Database::new();
    for (_, font) in bundled() {
        database.load_font_source(Source::Binary(Arc::new(font)));
    }
    database.load_system_fonts();
    let names = database.faces().flat_map(|face| &face.families);
    let mut families: FxHashMap<_, _> = names.map(|(name, _)| (name.to_lowercase(), name.clone())).collect();
    for (names, stand_ins) in STAND_INS {
        let found = stand_ins.iter().find(|name| families.contains_key(&name.to_lowercase())).unwrap_or(&SANS);
        for name in names {
            families.entry(name.to_lowercase()).or_insert_with(|| (*found).to_owned());
        }
    }
    InstalledFonts { faces: database.faces().map(|face| face.id).collect(), database, families }
});

/// A face from an `@font-face` rule.
pub struct EmbeddedFace {
    rule: FontFaceRule,
    /// `None` if none of its files can be read.
    data: Option<FontData>,
}

#[derive(Default)]
pub struct LackingFaces {
    pub bold: bool,
    pub italic: bool,
}

/// Chooses and loads the faces for one SVG.
pub struct SvgFonts {
    embedded: Arc<[EmbeddedFace]>,
    loaded: Mutex<FxHashMap<FontKey, Option<FontData>>>,
    /// The faces to try for a request, in order.
    candidates: Mutex<FxHashMap<FontRequest, Arc<[FontKey]>>>,
    /// For characters that no candidate had: a face that has them, if any does.
    rescuers: Mutex<FxHashMap<char, Option<FontKey>>>,
}

impl EmbeddedFace {
    /// `read` gives the content of a linked file.
    pub fn new(mut rule: FontFaceRule, read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        let load = |url: String| {
            let bytes = match data_url::DataUrl::process(&url) {
                Ok(embedded) => embedded.decode_to_vec().ok()?.0,
                Err(_) => read(url.split(['?', '#']).next()?)?,
            };
            let font = match bytes.get(..4)? {
                b"wOF2" => wuff::decompress_woff2(&bytes).ok()?,
                b"wOFF" => wuff::decompress_woff1(&bytes).ok()?,
                _ => bytes,
            };
            (font.len() <= MAX_FILE_BYTES && FontRef::from_index(&font, 0).is_ok()).then(|| FontData::new(font, 0))
        };
        Self { data: std::mem::take(&mut rule.urls).into_iter().find_map(load), rule }
    }

    /// How far it is from what is asked for.
    fn distance(&self, request: &FontRequest) -> (bool, u16) {
        let [least, most] = self.rule.weights;
        let weight = least.saturating_sub(request.weight).max(request.weight.saturating_sub(most));
        (self.rule.is_italic != request.is_italic, weight)
    }
}

/// The `font-family` that selects exactly this face.
pub fn family_of(face: FontKey) -> String {
    format!("\"{FACE_PREFIX}{}\"", face.0)
}

impl SvgFonts {
    pub fn new(embedded: Arc<[EmbeddedFace]>) -> Self {
        Self { embedded, loaded: Mutex::default(), candidates: Mutex::default(), rescuers: Mutex::default() }
    }

    /// A family that the text was meant to have and will not: one whose file cannot be read, or the first if there
    /// is none of them.
    pub fn missing_family<'r>(&self, request: &'r FontRequest) -> Option<&'r str> {
        let first_found = request.families.iter().position(|family| !self.faces(family, request).is_empty());
        let skipped = &request.families[..first_found.unwrap_or(request.families.len())];
        let is_declared = |family: &&String| self.embedded.iter().any(|face| face.rule.family == **family);
        skipped.iter().find(is_declared).or(skipped.first().filter(|_| first_found.is_none())).map(String::as_str)
    }

    /// Whether a text is to be bold, and whether italic, in a font that the file brings without such a face.
    pub fn lacking(&self, request: &FontRequest) -> LackingFaces {
        let face = self.first_face(request).and_then(|key| self.embedded.get(key.0.checked_sub(EMBEDDED)? as usize));
        let font = face.and_then(|face| FontRef::from_index(face.data.as_ref()?.as_bytes(), 0).ok());
        let Some((face, font)) = face.zip(font) else { return LackingFaces::default() };
        let (own, varies) = (font.attributes(), |axis: &[u8; 4]| font.axes().get_by_tag(Tag::new(axis)).is_some());
        let is_bold = face.rule.weights[1] >= BOLD || own.weight.value() >= BOLD.into() || varies(b"wght");
        let is_italic = face.rule.is_italic || own.style != Style::Normal || varies(b"ital") || varies(b"slnt");
        LackingFaces { bold: request.weight >= BOLD && !is_bold, italic: request.is_italic && !is_italic }
    }

    /// The face in which a text is set, as far as that has its characters.
    pub fn first_face(&self, request: &FontRequest) -> Option<FontKey> {
        self.candidates(request).first().copied()
    }

    /// The face for each of `graphemes`: the first that has all of it, or at least its base.
    pub fn faces_for<'t>(&self, request: &FontRequest, graphemes: impl Iterator<Item = &'t str>) -> Vec<FontKey> {
        let candidates = self.candidates(request);
        let face = |grapheme: &str| {
            // Text fonts have plain outlines for some emoji, and would come first.
            let emoji = if is_emoji(grapheme) { self.faces(EMOJI, request) } else { Vec::new() };
            let base = grapheme.chars().next()?;
            let mut with_base = emoji.iter().chain(&*candidates).copied().filter(|face| self.has(*face, base));
            let has_marks = |face: &FontKey| !emoji.is_empty() || grapheme.chars().skip(1).all(|c| self.has(*face, c));
            with_base.clone().find(has_marks).or_else(|| with_base.next()).or_else(|| self.rescuer(base))
        };
        graphemes.map(|grapheme| face(grapheme).or(candidates.first().copied()).unwrap_or(FontKey(0))).collect()
    }

    fn candidates(&self, request: &FontRequest) -> Arc<[FontKey]> {
        let mut known = self.candidates.lock();
        if !known.contains_key(request) {
            let families = request.families.iter().map(String::as_str).chain(FALLBACKS);
            known.insert(request.clone(), families.flat_map(|family| self.faces(family, request)).collect());
        }
        known[request].clone()
    }

    /// The faces of a family that suit best. A file may bring one font in several parts, each with some characters.
    fn faces(&self, family: &str, request: &FontRequest) -> Vec<FontKey> {
        if let Some(key) = family.strip_prefix(FACE_PREFIX).and_then(|key| key.parse().ok()) {
            return vec![FontKey(key)];
        }
        let own =
            self.embedded.iter().zip(EMBEDDED..).filter(|(face, _)| face.rule.family == family && face.data.is_some());
        if let Some(nearest) = own.clone().map(|(face, _)| face.distance(request)).min() {
            return own.filter(|(face, _)| face.distance(request) == nearest).map(|(_, key)| FontKey(key)).collect();
        }
        let installed = INSTALLED.families.get(family).and_then(|name| {
            let id = INSTALLED.database.query(&fontdb::Query {
                families: &[fontdb::Family::Name(name)],
                weight: fontdb::Weight(request.weight),
                stretch: request.stretch.into(),
                style: if request.is_italic { fontdb::Style::Italic } else { fontdb::Style::Normal },
            })?;
            INSTALLED.faces.iter().position(|face| *face == id)
        });
        installed.map(|index| FontKey(index as u64)).into_iter().collect()
    }

    fn has(&self, face: FontKey, character: char) -> bool {
        self.load(face).is_some_and(|font| has_glyph(font.as_bytes(), font.index, character))
    }

    fn rescuer(&self, character: char) -> Option<FontKey> {
        let has_it = |key: &FontKey| {
            let check = |data: &[u8], index| has_glyph(data, index, character);
            INSTALLED.database.with_face_data(INSTALLED.faces[key.0 as usize], check) == Some(true)
        };
        let mut rescuers = self.rescuers.lock();
        if let Some(known) = rescuers.get(&character) {
            return *known;
        }
        // The face that had the last character will mostly have this one. Otherwise the regular faces come first.
        let found = rescuers.values().flatten().next().copied().filter(has_it).or_else(|| {
            let mut all: Vec<_> = INSTALLED.database.faces().zip(0..).collect();
            all.sort_by_key(|(face, _)| (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400)));
            all.into_iter().map(|(_, key)| FontKey(key)).find(has_it)
        });
        *rescuers.entry(character).or_insert(found)
    }
}

fn has_glyph(font: &[u8], index: u32, character: char) -> bool {
    FontRef::from_index(font, index).is_ok_and(|font| font.charmap().map(character).is_some())
}

impl FontResolver for SvgFonts {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        self.first_face(&font.into())
    }

    fn select_fallback(&self, character: char, font: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        self.faces_for(&font.into(), [&*character.to_string()].into_iter()).pop()
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        if let Some(index) = key.0.checked_sub(EMBEDDED) {
            return self.embedded.get(index as usize)?.data.clone();
        }
        let read = || {
            let id = *INSTALLED.faces.get(key.0 as usize)?;
            match INSTALLED.database.face_source(id)? {
                (Source::Binary(data), index) => Some(FontData { data, index }),
                _ => INSTALLED.database.with_face_data(id, |data, index| FontData::new(data.to_vec(), index)),
            }
        };
        self.loaded.lock().entry(key).or_insert_with(read).clone()
    }
}
