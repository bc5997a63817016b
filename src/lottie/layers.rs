//! Compositions: their layers, the parents of those, and their mattes.
//!
//! A parent passes on only its transform, and its children may lie anywhere in the stack. So each run of neighbours
//! with one parent is put in a layer that has only that transform.

use kurbo::{Affine, Size};
use rustc_hash::FxHashMap;

use super::job::{ITEM, LayerReader};
use super::json::Json;
use super::keyframes::{Clock, frame};
use super::signal::Signal;
use super::sprite::Sprite;
use super::transform::Transform;
use super::value::{OPACITY, PropValue};
use crate::source::{Code, Diagnostic, Node, Result};
use crate::sprite::layer::Masking;
use crate::value::read_color;

/// The outer transforms of a longer line of parents are multiplied into one, because layers nest only so deep.
const MAX_NESTED_PARENTS: usize = 12;

struct Composition<'a> {
    layers: &'a [Json],
    /// Where in `layers` each `ind` is.
    places: FxHashMap<i64, usize>,
}

/// The picture of a layer, not yet transformed.
struct LayerContent {
    /// The layers whose transforms it needs, from the outermost.
    lineage: Vec<usize>,
    sprite: Sprite,
    /// Whether the last of those is the layer itself.
    is_own: bool,
}

fn name(layer: &Json) -> &str {
    layer.text("nm").unwrap_or("layer")
}

impl<'a> LayerReader<'a> {
    /// Back to front.
    pub fn composition(&self, json: &'a Json) -> Result<Vec<Sprite>> {
        let layers = json.list("layers")?;
        self.job.spend(layers.len() * ITEM, json)?;
        let places = layers.iter().enumerate().rev().filter_map(|(place, layer)| Some((layer.code("ind")?, place)));
        let composition = Composition { layers, places: places.collect() };
        let mut is_matte: Vec<bool> = layers.iter().map(|layer| layer.flag("td")).collect();
        for place in (0..layers.len()).filter(|place| layers[*place].get("tp").is_none()) {
            if let Some((matte, _)) = composition.matte_of(place) {
                is_matte[matte] = true;
            }
        }
        let mut pictures = Vec::new();
        for place in (0..layers.len()).rev().filter(|place| !is_matte[*place] && !layers[*place].flag("hd")) {
            pictures.extend(self.picture(&composition, place)?);
        }
        self.nest(&composition, pictures, 0)
    }

    fn picture(&self, composition: &Composition<'a>, place: usize) -> Result<Option<LayerContent>> {
        let layer = &composition.layers[place];
        let Some(sprite) = self.in_layer(layer).content(layer)? else { return Ok(None) };
        let lineage = composition.lineage(place)?;
        self.job.spend(ITEM + 20 * lineage.len(), layer)?;
        let mut picture = LayerContent { lineage, sprite, is_own: true };
        if let Some((matte, mode)) = composition.matte_of(place) {
            match self.deeper(layer)?.picture(composition, matte)? {
                Some(matte) => picture = self.matted(composition, picture, matte, mode)?,
                None if matches!(mode, Masking::Alpha | Masking::Luminance) => return Ok(None),
                None => {}
            }
        }
        Ok(Some(LayerContent { sprite: picture.sprite.blended(layer).checked(layer)?, ..picture }))
    }

    fn matted(
        &self,
        composition: &Composition<'a>,
        content: LayerContent,
        matte: LayerContent,
        mode: Masking,
    ) -> Result<LayerContent> {
        let shared = content.lineage.iter().zip(&matte.lineage).take_while(|(own, other)| own == other).count();
        let (lineage, name) = (content.lineage[..shared].to_vec(), content.sprite.name.clone());
        let placed = |picture: LayerContent| {
            let own = LayerContent { lineage: picture.lineage[shared..].to_vec(), ..picture };
            self.nest(composition, vec![own], 0).map(|mut sprites| sprites.remove(0))
        };
        let sprite = Sprite::layer(&name, vec![placed(content)?]).masked(placed(matte)?, mode);
        Ok(LayerContent { lineage, sprite, is_own: false })
    }

    /// Puts pictures, which share the first `done` of their lineages, in layers with the rest of those transforms.
    fn nest(&self, composition: &Composition<'a>, pictures: Vec<LayerContent>, done: usize) -> Result<Vec<Sprite>> {
        // Which of its transforms the next layer around a picture has.
        let next = |picture: &LayerContent| {
            let end = picture.lineage.len().saturating_sub(MAX_NESTED_PARENTS).max(done + 1);
            picture.lineage.get(done..end).map(<[usize]>::to_vec)
        };
        let (mut sprites, mut pictures) = (Vec::new(), pictures.into_iter().peekable());
        while let Some(first) = pictures.next() {
            let Some(places) = next(&first) else {
                sprites.push(first.sprite);
                continue;
            };
            let (layer, done) = (&composition.layers[places[places.len() - 1]], done + places.len());
            let mut run = vec![first];
            run.extend(std::iter::from_fn(|| pictures.next_if(|other| next(other).as_ref() == Some(&places))));
            let sprite = match &run[..] {
                [only] if only.is_own && only.lineage.len() == done => run.remove(0).sprite,
                _ => Sprite::layer(name(layer), self.nest(composition, run, done)?),
            };
            sprites.push(self.combined(composition, &places)?.place(sprite, self.job).checked(layer)?);
            self.job.spend(ITEM, layer)?;
        }
        Ok(sprites)
    }

    fn combined(&self, composition: &Composition<'a>, places: &[usize]) -> Result<Transform> {
        let own = |place: &usize| {
            let layer = &composition.layers[*place];
            self.job.spend(ITEM, layer)?;
            let Some(json) = layer.get("ks") else { return Ok(Transform::from_matrix(&Affine::IDENTITY.into())) };
            self.in_layer(layer).transform(json).map(|own| if layer.flag("ao") { own.oriented() } else { own })
        };
        let mut all = places.iter().map(own).collect::<Result<Vec<_>>>()?;
        if all.len() == 1 {
            return Ok(all.remove(0));
        }
        let matrices = Signal::all(&all.iter().map(Transform::matrix).collect::<Vec<_>>());
        Ok(Transform::from_matrix(
            &matrices.map(|all| all.into_iter().fold(Affine::IDENTITY, |outer, inner| outer * inner)),
        ))
    }

    /// What a layer shows, in its own coordinates.
    fn content(&self, layer: &'a Json) -> Result<Option<Sprite>> {
        let (first, last) = (layer.number_or("ip", f64::MIN)?, layer.number_or("op", f64::MAX)?);
        let visible = self.job.switches(&self.clock.between(frame(first), frame(last)));
        let opacity = layer.get("ks").map_or(Ok(1.0.into()), |transform| self.fraction(transform, "o", 1.0))?;
        if visible.is_always("false") || opacity.is_always(0.0) {
            return Ok(None);
        }
        let left_out = |feature, hint| {
            self.leave_out(layer, feature, hint);
            None
        };
        let sprite = match layer.need("ty", "the type of a layer")?.number()? as i64 {
            0 => self.precomposition(layer)?,
            1 => Some(self.solid(layer)?),
            2 => self.image(name(layer), layer)?,
            3 => None,
            4 => Sprite::group(name(layer), self.shape_layer(layer)?),
            5 => left_out("text", "convert it to shapes before exporting, or add a `text` sprite"),
            6 => left_out("audio", "play its file with a `sound` sprite"),
            13 => left_out("a camera", "animate the story's `camera` instead"),
            _ => left_out("content of an unknown type", "turn it into a shape layer before exporting"),
        };
        for (key, feature) in [("ef", "an effect"), ("sy", "a layer style")] {
            let all = layer.list(key)?;
            self.job.spend(20 * all.len(), layer)?;
            for effect in all.iter().filter(|effect| effect.code("en") != Some(0)) {
                self.leave_out(effect, feature, "a sprite's `blur`, `shadow` or `blend` may come close");
            }
        }
        let Some(sprite) = sprite else { return Ok(None) };

        Ok(Some(
            self.masked(sprite, layer)?.with("opacity", self.job.numbers(&opacity, OPACITY)).with("visible", visible),
        ))
    }

    fn precomposition(&self, layer: &'a Json) -> Result<Option<Sprite>> {
        let (mut inside, asset, fps) = (self.deeper(layer)?, self.job.asset(layer)?, self.job.fps);
        let stretch = Some(layer.number_or("sr", 1.0)?).filter(|stretch| stretch.abs() > 1e-4).unwrap_or(1.0);
        inside.clock = match layer.get("tm") {
            Some(_) => {
                // A remap that ends where the last layer does holds its last picture.
                let ends = asset.list("layers")?.iter().filter_map(|layer| layer.get("op")?.number().ok());
                let end = frame(ends.fold(f64::MIN, f64::max));
                let time = self.number(layer, "tm", 0.0)?.map(move |seconds| seconds * fps);
                Clock::Remapped(time.map(move |time| if (time - end).abs() < 0.1 { end - 1e-6 } else { frame(time) }))
            }
            None => self.clock.inner(frame(layer.number_or("st", 0.0)?), stretch),
        };
        let children = inside.composition(asset)?;
        let size = Size::new(layer.number_or("w", 0.0)?, layer.number_or("h", 0.0)?);
        if children.is_empty() || size.min_side() <= 0.0 {
            return Ok(Sprite::group(name(layer), children));
        }
        Ok(Some(Sprite::boxed(name(layer), "layer", size).holding(children).with("clip", true)))
    }

    fn solid(&self, layer: &Json) -> Result<Sprite> {
        let side = |key, what| Ok::<_, Diagnostic>(layer.need(key, what)?.number()?.max(0.0));
        let size = Size::new(side("sw", "the width")?, side("sh", "the height")?);
        let written = layer.get("sc").unwrap_or(layer);
        let text = written.as_text().unwrap_or_default();
        self.job.spend(8 * text.len(), written)?;
        let read = |text: &str| read_color(&Node::computed(written.span, text)).ok();
        // Players draw a solid without a colour in black.
        let color = read(text).or_else(|| read(&format!("#{text}"))).unwrap_or_else(|| {
            self.leave_out(
                written,
                "a colour that cannot be read",
                "the solid is black; write one such as \"#38bdf8\"",
            );
            peniko::Color::BLACK
        });
        Ok(Sprite::boxed(name(layer), "rect", size).with("fill", PropValue::Color(color).yaml()))
    }
}

impl Composition<'_> {
    fn find(&self, layer: &Json, key: &str) -> Option<usize> {
        self.places.get(&layer.code(key)?).copied()
    }

    /// The layer that it names, or else the one above it.
    fn matte_of(&self, place: usize) -> Option<(usize, Masking)> {
        let layer = &self.layers[place];
        let mode = match layer.code("tt")? {
            1 => Masking::Alpha,
            2 => Masking::InverseAlpha,
            3 => Masking::Luminance,
            4 => Masking::InverseLuminance,
            _ => return None,
        };
        Some((self.find(layer, "tp").or(place.checked_sub(1))?, mode))
    }

    /// A layer's parents from the outermost, and then itself. A parent that is not there is none, as in other players.
    fn lineage(&self, place: usize) -> Result<Vec<usize>> {
        let parents = std::iter::successors(Some(place), |place| self.find(&self.layers[*place], "parent"));
        let mut lineage: Vec<usize> = parents.take(self.layers.len() + 1).collect();
        if lineage.len() > self.layers.len() {
            let span = self.layers[lineage[self.layers.len()]].span;
            return Err(Diagnostic::error(Code::Cycle, span, "this layer is among its own parents")
                .hint("give it another `parent`"));
        }
        lineage.reverse();
        Ok(lineage)
    }
}
