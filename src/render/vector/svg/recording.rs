//! Many frames as one SVG tree that changes.
//!
//! An element that lasts from frame to frame is one *track*, with a curve for each attribute and one for its children.
//! So what only moves or fades is stored once. The result is JSON, `{"values": […], "tracks": […]}`, in which everything
//! is referred to by its index:
//!
//! - A track is `[form, children, attributes…]`. Track 0 is the root. A form is a value, `[tag, names…]`.
//! - A curve is a value, or `[frame, value, frame, value…]`.
//! - A value for children is `[first track, count, first track, count…]`.
//! - A value for an attribute is its text, a [motion](super::motion), `{"picture": N}`, or
//!   `{"glyphs": [outline, dx, dy, …]}`, whose outlines are values with path data.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::sync::Arc;

use kurbo::{Point, Vec2};
use rustc_hash::{FxHashMap, FxHasher};
use serde_json::{Value as Json, json};

use super::curve::{AttributeCurve, Segments, Values};
use super::element::{Attribute, SvgElement};
use super::markup::ElementBuilder;
use super::notation::Decimals;
use crate::display::{DisplayList, GlyphRun};
use crate::render::RenderError;
use crate::render::codec::{Encoded, encode_compactly};
use crate::render::plan::Cache;
use crate::render::vector::flatten::{self, Abilities, Flattener};
use crate::render::vector::glyphs;

const BROWSER: Abilities = Abilities { blurs: true, adds: true };

type Result<T = ()> = std::result::Result<T, RenderError>;

/// A font's file, its index in that, its variation and its slant.
type FaceKey = (u64, u32, Vec<i16>, u32);

pub struct Recording {
    flattener: Flattener,
    root: ElementTrack,
    store: Store,
}

/// An element of the latest frame.
#[derive(Default)]
struct ElementTrack {
    number: usize,
    /// An element of the next frame continues the track that has its key.
    key: u64,
    form: usize,
    attributes: Vec<AttributeCurve>,
    children: Vec<ElementTrack>,
    child_lists: Segments,
}

#[derive(Default)]
struct Store {
    /// The one that is being recorded.
    frame: usize,
    values: Values,
    /// As JSON. Those that have not ended are empty.
    tracks: Vec<String>,
    pictures: Vec<Encoded>,
    /// Of the tracks and the pictures.
    bytes: usize,
    /// The values of pictures, by the ids of their pixels.
    picture_values: FxHashMap<u64, usize>,
    /// The values of glyphs, by face and glyph.
    glyph_values: FxHashMap<FaceKey, FxHashMap<u32, usize>>,
    /// The values of runs, by their address, which holding the run keeps from being reused.
    run_values: Cache<usize, (usize, Arc<GlyphRun>)>,
}

impl Default for Recording {
    fn default() -> Self {
        let mut store = Store::default();
        Self { flattener: Flattener::new(BROWSER), root: store.start(&SvgElement::group(Vec::new()), 0), store }
    }
}

impl Recording {
    /// Adds a frame, which must be [redacted](crate::render::vector::Redactor).
    pub fn add(&mut self, list: DisplayList) -> Result {
        let (items, page) = flatten::page(list);
        let elements = ElementBuilder { copies_text: false }.elements(&self.flattener.nodes(&items, page)?);
        self.store.continue_track(&mut self.root, SvgElement::group(elements))?;
        self.flattener.end_frame();
        self.store.run_values.end_frame();
        self.store.frame += 1;
        Ok(())
    }

    /// About how many bytes it has come to, before compression.
    pub fn size(&self) -> usize {
        self.store.bytes + self.store.values.bytes
    }

    /// The value of the picture whose pixels have this id.
    pub fn picture_value(&self, pixels: u64) -> Option<usize> {
        self.store.picture_values.get(&pixels).copied()
    }

    /// Writes the JSON, and returns the pictures that it refers to.
    pub fn finish(self, out: &mut impl Write) -> io::Result<Vec<Encoded>> {
        let Self { root, mut store, .. } = self;
        store.end(root);
        let values: Vec<_> = store.values.all.into_iter().collect();
        write!(out, r#"{{"values":[{}],"tracks":[{}]}}"#, values.join(","), store.tracks.join(","))?;
        Ok(store.pictures)
    }
}

impl Store {
    fn start(&mut self, element: &SvgElement, key: u64) -> ElementTrack {
        let form: Vec<_> = [element.tag].into_iter().chain(element.attributes.iter().map(|(name, _)| *name)).collect();
        self.tracks.push(String::new());
        ElementTrack {
            number: self.tracks.len() - 1,
            key,
            form: self.values.number(&json!(form)),
            attributes: element.attributes.iter().map(|_| AttributeCurve::default()).collect(),
            ..ElementTrack::default()
        }
    }

    fn end(&mut self, track: ElementTrack) {
        let mut fields = vec![json!(track.form), track.child_lists.json()];
        fields.extend(track.attributes.into_iter().map(|curve| curve.finish(&mut self.values)));
        self.tracks[track.number] = Json::Array(fields).to_string();
        self.bytes += self.tracks[track.number].len();
        track.children.into_iter().for_each(|child| self.end(child));
    }

    fn continue_track(&mut self, track: &mut ElementTrack, element: SvgElement) -> Result {
        for (curve, (_, attribute)) in track.attributes.iter_mut().zip(element.attributes) {
            match self.stored(&attribute)? {
                Some(value) => curve.push_value(self.frame, value),
                None => curve.push(self.frame, attribute, &mut self.values),
            }
        }
        let keys: Vec<u64> = element.children.iter().map(key).collect();
        if !track.children.iter().map(|child| &child.key).eq(&keys) {
            self.match_children(track, &element.children, &keys);
        }
        track.children.iter_mut().zip(element.children).try_for_each(|(track, child)| self.continue_track(track, child))
    }

    /// Gives each element the next unused track that has its key, or a new one.
    fn match_children(&mut self, parent: &mut ElementTrack, elements: &[SvgElement], keys: &[u64]) {
        let mut unused: FxHashMap<u64, VecDeque<ElementTrack>> = FxHashMap::default();
        for track in std::mem::take(&mut parent.children) {
            unused.entry(track.key).or_default().push_back(track);
        }
        for (element, key) in elements.iter().zip(keys) {
            let old = unused.get_mut(key).and_then(VecDeque::pop_front);
            parent.children.push(old.unwrap_or_else(|| self.start(element, *key)));
        }
        let mut ended: Vec<_> = unused.into_values().flatten().collect();
        ended.sort_by_key(|track| track.number);
        ended.into_iter().for_each(|track| self.end(track));
        let runs = parent.children.chunk_by(|a, b| a.number + 1 == b.number).flat_map(|run| [run[0].number, run.len()]);
        parent.child_lists.push(self.frame, self.values.number(&runs.collect()));
    }

    /// The value of a picture or of glyphs.
    fn stored(&mut self, attribute: &Attribute) -> Result<Option<usize>> {
        Ok(match attribute {
            Attribute::Picture(pixels) if let Some(known) = self.picture_values.get(&pixels.data.id()) => Some(*known),
            Attribute::Picture(pixels) => {
                let file = encode_compactly(pixels)?;
                self.bytes += file.bytes().len();
                self.pictures.push(file);
                let value = self.values.number(&json!({"picture": self.pictures.len() - 1}));
                self.picture_values.insert(pixels.data.id(), value);
                Some(value)
            }
            Attribute::Glyphs(run) => {
                let mut known = std::mem::take(&mut self.run_values);
                let value = known.get_or_make(Arc::as_ptr(run).addr(), |_| (self.run_value(run), run.clone())).0;
                self.run_values = known;
                Some(value)
            }
            _ => None,
        })
    }

    fn run_value(&mut self, run: &GlyphRun) -> usize {
        let face = (run.font.data.id(), run.font.index, run.variation.clone(), run.slant.to_bits());
        let outlines = self.glyph_values.entry(face).or_default();
        let to_space = glyphs::outline_space(run).inverse();
        let mut numbers = Vec::new();
        let mut previous = Point::ZERO;
        for (index, glyph) in run.glyphs.iter().enumerate() {
            let outline = *outlines.entry(glyph.id).or_insert_with(|| {
                let alone = run.part(index..index + 1, 0..0);
                let path = glyphs::outline_space(&alone).inverse() * glyphs::outline(&alone);
                self.values.number(&json!(Decimals::WHOLE.path(&path)))
            });
            let origin = (to_space * Point::new(glyph.x.into(), glyph.y.into())).round();
            let Vec2 { x, y } = origin - std::mem::replace(&mut previous, origin);
            numbers.extend([outline as i64, x as i64, y as i64]);
        }
        self.values.number(&json!({"glyphs": numbers}))
    }
}

/// Elements with one key have the same attributes. A word keeps its key wherever it goes.
fn key(element: &SvgElement) -> u64 {
    let mut hasher = FxHasher::default();
    (element.tag, element.owner).hash(&mut hasher);
    element.attributes.iter().for_each(|(name, _)| name.hash(&mut hasher));
    let first_child = element.children.iter().take(1).flat_map(|child| &child.attributes);
    for (_, attribute) in element.attributes.iter().chain(first_child) {
        if let Attribute::Glyphs(run) = attribute {
            run.text.hash(&mut hasher);
        }
    }
    hasher.finish()
}
