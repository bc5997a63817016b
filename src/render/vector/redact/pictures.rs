//! Photos, and whatever else leaves as pixels: each is stored once, with only the pixels that were seen, and no finer
//! than it was shown.

use std::slice;
use std::sync::Arc;

use kurbo::{Affine, Rect};
use peniko::{Blob, ImageAlphaType, ImageData, ImageFormat};
use rustc_hash::FxHashMap;

use super::appearance::appearance;
use super::parts::ItemParts;
use super::prefetch::PhotoPrefetch;
use super::sight::Sight;
use super::store::{Viewing, store};
use crate::display::{Command, FootageFrame, Image, Item, Procedural, Recipe};
use crate::render::plan::Cache;
use crate::render::{RenderError, cpu};

/// A blur leaves no detail that needs more pixels than this to its standard deviation.
const PIXELS_PER_SIGMA: f64 = 3.0;

/// An item that leaves as pixels.
pub struct PictureSource<'a> {
    pub item: &'a Item,
    /// The same in every frame in which it only moves.
    key: u64,
    /// From its own coordinates to the output.
    pub placement: Affine,
    pub rect: Rect,
    /// The most pixels that it has to each of its own units.
    finest: f64,
}

impl<'a> PictureSource<'a> {
    /// Takes an image, a procedural picture or a blurred group.
    pub fn new(item: &'a Item) -> Self {
        let (placement, rect, finest) = match &item.command {
            Command::Image(image) => (image.transform, image.rect(), 1.0),
            Command::Procedural(picture) => (picture.transform, picture.rect, picture.recipe.finest_scale()),
            other => {
                let placement = first_placement(item).unwrap_or_default();
                let mut own = item.clone();
                own.transform(placement.inverse());
                let sigma = if let Command::Group(group) = other { group.effects.blur } else { 0.0 };
                (placement, own.bounds, PIXELS_PER_SIGMA * placement.spectral_norm() / sigma)
            }
        };
        Self { item, key: appearance(slice::from_ref(item), placement.inverse()), placement, rect, finest }
    }

    /// A pixel that fills its place, and whose id stands for what it shows.
    pub fn placeholder(&self) -> Image {
        // A shader is one picture, whatever the time.
        let data = Blob::from_raw_parts(Arc::new([0; 4]), if self.is_shader() { 0 } else { self.key });
        let pixels =
            ImageData { data, format: ImageFormat::Rgba8, alpha_type: ImageAlphaType::Alpha, width: 1, height: 1 };
        let Rect { x0, y0, .. } = self.rect;
        Image {
            pixels,
            transform: self.placement * Affine::new([self.rect.width(), 0.0, 0.0, self.rect.height(), x0, y0]),
        }
    }

    pub fn is_shader(&self) -> bool {
        matches!(&self.item.command, Command::Procedural(picture) if matches!(picture.recipe, Recipe::Shader(_)))
    }
}

/// The place, turn and size of the first thing in a group, without any stretch, which would distort a blur.
fn first_placement(item: &Item) -> Option<Affine> {
    let transform = match &item.command {
        Command::Group(group) => return group.items.iter().find_map(first_placement),
        Command::Mix(pictures) => return pictures.iter().flat_map(|(_, items)| items).find_map(first_placement),
        Command::Image(image) => image.transform,
        Command::Procedural(picture) => picture.transform,
        other => ItemParts::of(other)?.1,
    };
    let [a, b, _, _, x, y] = transform.as_coeffs();
    Some(Affine::new([a, b, -b, a, x, y])).filter(|placement| placement.determinant().is_normal())
}

/// What is known of a picture from the frames that show it.
#[derive(Clone, Default)]
struct SeenPicture {
    viewing: Viewing,
    /// That of its pixels once they have been made, so that writers know them again if they are made anew.
    id: Option<u64>,
    /// A raster is known by its address, which no other may take meanwhile.
    recipe: Option<Recipe>,
    /// For a clip, the observed frames in which something lies over it, in order.
    covered: Vec<(usize, Sight)>,
}

#[derive(Default)]
pub struct Pictures {
    seen: FxHashMap<u64, SeenPicture>,
    /// Each is placed in its source's coordinates.
    stored: Cache<u64, Option<Image>>,
    photos: PhotoPrefetch,
    renderer: cpu::CpuRenderer,
    /// How many frames have ended.
    frame: usize,
}

/// A clip whose first frame has been stored. Its other frames are cut down in the same way.
pub struct SeenClip {
    /// Among the timeline's runs.
    pub run: usize,
    /// The id of the stored pixels.
    pub poster: u64,
    pub viewing: Viewing,
    covered: Vec<(usize, Sight)>,
    renderer: cpu::CpuRenderer,
}

impl SeenClip {
    /// Whether anything lies over it in any observed frame.
    pub fn is_ever_covered(&self) -> bool {
        !self.covered.is_empty()
    }

    /// A frame, with only what was ever seen of the clip, and without what covers it in one `observed` frame.
    pub fn pixels(&mut self, frame: FootageFrame, observed: Option<usize>) -> Result<Option<ImageData>, RenderError> {
        let covered = observed.and_then(|observed| self.covered.binary_search_by_key(&observed, |it| it.0).ok());
        let mut viewing = self.viewing.clone();
        for sight in &mut viewing.sights {
            sight.covers.extend(covered.iter().flat_map(|at| self.covered[*at].1.covers.iter().cloned()));
        }
        let rect = frame.footage.rect();
        let item = Procedural { recipe: Recipe::Footage(frame), rect, transform: Affine::IDENTITY }.into();
        Ok(store(&PictureSource::new(&item), &viewing, &mut self.renderer)?.map(|image| image.pixels))
    }
}

impl Pictures {
    /// Notes that a picture is seen, with `density` pixels wanted for each of the output.
    pub fn observe(&mut self, source: &PictureSource, sight: Sight, density: f64) {
        let seen = self.seen.entry(source.key).or_default();
        if let Command::Procedural(picture) = &source.item.command
            && seen.recipe.replace(picture.recipe.clone()).is_none()
            && matches!(picture.recipe, Recipe::Photo { .. })
        {
            self.photos.expect(source.key, source.item.clone());
        }
        if matches!(seen.recipe, Some(Recipe::Footage(_))) && !sight.covers.is_empty() {
            seen.covered.push((self.frame, sight.clone()));
        }
        let viewing = &mut seen.viewing;
        viewing.scale = viewing.scale.max((source.placement.spectral_norm() * density).min(source.finest));
        if sight.is_clear() {
            viewing.sights.clear();
        }
        if !viewing.sights.last().is_some_and(|last| last.is_clear() || last.resembles(&sight)) {
            viewing.sights.push(sight);
        }
    }

    pub fn knows(&self, source: &PictureSource) -> bool {
        self.seen.contains_key(&source.key)
    }

    /// Whether the stored picture has all that lies in `seen` of the output.
    pub fn has_shown(&self, source: &PictureSource, seen: Rect) -> bool {
        let wanted = source.placement.inverse().transform_rect_bbox(seen).intersect(source.rect);
        let shows = |sight: &Sight| {
            sight.covers.is_empty() && sight.bounds(source.rect).inflate(1e-3, 1e-3).contains_rect(wanted)
        };
        self.seen.get(&source.key).is_some_and(|seen| seen.viewing.sights.iter().any(shows))
    }

    /// The stored picture, in the source's place. `None` if nothing of it was ever seen.
    pub fn image(&mut self, source: &PictureSource) -> Result<Option<Image>, RenderError> {
        let Self { seen, stored, photos, renderer, .. } = self;
        if !seen.contains_key(&source.key) {
            return Ok(None);
        }
        let stored = stored.get_or_try(source.key, || {
            let viewing = |key: u64| seen[&key].viewing.clone();
            photos.take(source.key, viewing).unwrap_or_else(|| store(source, &seen[&source.key].viewing, renderer))
        })?;
        let Some((Image { mut pixels, transform }, seen)) = stored.clone().zip(seen.get_mut(&source.key)) else {
            return Ok(None);
        };
        let (bytes, fresh_id) = pixels.data.into_raw_parts();
        pixels.data = Blob::from_raw_parts(bytes, *seen.id.get_or_insert(fresh_id));
        Ok(Some(Image { pixels, transform: source.placement * transform }))
    }

    /// The clips that have been stored, in the order of their runs.
    pub fn clips(&self) -> Vec<SeenClip> {
        let clip = |seen: &SeenPicture| {
            let Some(Recipe::Footage(FootageFrame { run: Some(run), .. })) = seen.recipe else { return None };
            let poster = seen.id?;
            let SeenPicture { viewing, covered, .. } = seen.clone();
            Some(SeenClip { run, poster, viewing, covered, renderer: cpu::CpuRenderer::default() })
        };
        let mut clips: Vec<_> = self.seen.values().filter_map(clip).collect();
        clips.sort_by_key(|clip| clip.run);
        clips
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        self.stored.end_frame();
    }
}
