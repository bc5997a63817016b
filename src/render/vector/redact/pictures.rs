//! Photos, and whatever else leaves as pixels: each is stored once, with only the pixels that were seen, and no finer
//! than it was shown.

use std::hash::{Hash, Hasher};
use std::slice;
use std::sync::Arc;

use kurbo::{Affine, Rect, Size};
use peniko::{Blob, Color, ImageAlphaType, ImageData, ImageFormat};
use rustc_hash::{FxHashMap, FxHasher};

use super::parts::ItemParts;
use super::scan::Spans;
use super::sight::Sight;
use crate::display::{Brush, Command, DisplayList, FootageFrame, Image, Item, MAX_SIDE, Procedural, Recipe};
use crate::render::plan::Cache;
use crate::render::vector::stand_ins::finest_density;
use crate::render::{RenderError, cpu};

/// A blur leaves no detail that needs more pixels than this to its standard deviation.
const PIXELS_PER_SIGMA: f64 = 3.0;

/// An item that leaves as pixels.
pub struct PictureSource<'a> {
    item: &'a Item,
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

/// A hash of how items look after `to_own`, rounded so that the errors of moving them there change nothing.
pub fn appearance(items: &[Item], to_own: Affine) -> u64 {
    let mut hasher = FxHasher::default();
    items.iter().for_each(|item| fingerprint(item, to_own, &mut hasher));
    hasher.finish()
}

fn fingerprint(item: &Item, to_own: Affine, hasher: &mut FxHasher) {
    let scale = to_own.spectral_norm();
    let number = |number: f64, hasher: &mut FxHasher| ((number * 1e4).round() as i64).hash(hasher);
    let place = |transform: Affine, hasher: &mut FxHasher| {
        (to_own * transform).as_coeffs().into_iter().for_each(|coefficient| number(coefficient, hasher));
    };
    let paint = |brush: &Brush, hasher: &mut FxHasher| match brush {
        Brush::Solid(color) => color.components.map(f32::to_bits).hash(hasher),
        gradient => format!("{gradient:?}").hash(hasher),
    };
    if let Some((parts, transform)) = ItemParts::of(&item.command) {
        parts.keys().hash(hasher);
        place(transform, hasher);
    }
    match &item.command {
        Command::Fill(fill) => paint(&fill.brush, hasher),
        Command::Stroke(stroke) => {
            format!("{:?}", stroke.style).hash(hasher);
            paint(&stroke.brush, hasher);
        }
        Command::Glyphs(text) => {
            (text.run.font.data.id(), text.run.size.to_bits(), &text.run.variation).hash(hasher);
            paint(&text.brush, hasher);
        }
        Command::Image(image) => {
            image.pixels.data.id().hash(hasher);
            place(image.transform, hasher);
        }
        Command::Procedural(picture) => {
            match &picture.recipe {
                Recipe::Raster(raster) => Arc::as_ptr(raster).addr().hash(hasher),
                Recipe::Photo { pyramid, is_smooth } => (pyramid.id, is_smooth).hash(hasher),
                Recipe::Footage(frame) => (frame.footage.id, frame.index, frame.is_smooth, frame.run).hash(hasher),
                Recipe::Shader(shading) => (&shading.module, shading.time.to_bits(), &shading.uniforms).hash(hasher),
            }
            [picture.rect.width(), picture.rect.height()].map(f64::to_bits).hash(hasher);
            place(picture.transform, hasher);
        }
        Command::Group(group) => {
            let effects = &group.effects;
            if let Some(clip) = &effects.clip {
                ItemParts::Contours(clip.path.clone()).keys().hash(hasher);
                place(clip.transform, hasher);
            }
            if let Some(shadow) = effects.shadow {
                [shadow.offset.x, shadow.offset.y, shadow.blur].into_iter().for_each(|it| number(it * scale, hasher));
                paint(&Brush::Solid(shadow.color), hasher);
            }
            number(effects.blur * scale, hasher);
            format!("{:?}", (effects.opacity, effects.blend, effects.mask_mode, group.items.len())).hash(hasher);
            for inner in group.items.iter().chain(effects.mask.iter().flatten()) {
                fingerprint(inner, to_own, hasher);
            }
        }
        Command::Mix(pictures) => {
            for (weight, items) in pictures {
                weight.to_bits().hash(hasher);
                items.iter().for_each(|inner| fingerprint(inner, to_own, hasher));
            }
        }
    }
}

/// How a picture has been seen.
#[derive(Clone, Default)]
struct Viewing {
    /// In its own coordinates. A clear sight is the only one.
    sights: Vec<Sight>,
    /// The most stored pixels that any frame wants to each of its units.
    scale: f64,
    /// That of its pixels once they have been made, so that writers know them again if they are made anew.
    id: Option<u64>,
    /// A raster is known by its address, which no other may take meanwhile.
    recipe: Option<Recipe>,
    /// For a clip, the observed frames in which something lies over it, in order.
    covered: Vec<(usize, Sight)>,
}

#[derive(Default)]
pub struct Pictures {
    viewings: FxHashMap<u64, Viewing>,
    /// Each is placed in its source's coordinates.
    stored: Cache<u64, Option<Image>>,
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
    viewing: Viewing,
    covered: Vec<(usize, Sight)>,
    renderer: cpu::CpuRenderer,
}

impl SeenClip {
    /// A frame, with only what was ever seen of the clip, and without what covers it in one `observed` frame.
    pub fn pixels(&mut self, frame: FootageFrame, observed: Option<usize>) -> Result<Option<ImageData>, RenderError> {
        let covered = observed.and_then(|observed| self.covered.binary_search_by_key(&observed, |it| it.0).ok());
        let mut viewing = Viewing { id: None, ..self.viewing.clone() };
        for sight in &mut viewing.sights {
            sight.covers.extend(covered.iter().flat_map(|at| self.covered[*at].1.covers.iter().cloned()));
        }
        let rect = frame.footage.rect();
        let item = Procedural { recipe: Recipe::Footage(frame), rect, transform: Affine::IDENTITY }.into();
        Ok(store(&PictureSource::new(&item), &mut viewing, &mut self.renderer)?.map(|image| image.pixels))
    }
}

impl Pictures {
    /// Notes that a picture is seen, with `density` pixels wanted for each of the output.
    pub fn observe(&mut self, source: &PictureSource, sight: Sight, density: f64) {
        let viewing = self.viewings.entry(source.key).or_default();
        viewing.scale = viewing.scale.max((source.placement.spectral_norm() * density).min(source.finest));
        if let Command::Procedural(picture) = &source.item.command {
            viewing.recipe = Some(picture.recipe.clone());
        }
        if matches!(viewing.recipe, Some(Recipe::Footage(_))) && !sight.covers.is_empty() {
            viewing.covered.push((self.frame, sight.clone()));
        }
        if sight.is_clear() {
            viewing.sights.clear();
        }
        if !viewing.sights.last().is_some_and(|last| last.is_clear() || last.resembles(&sight)) {
            viewing.sights.push(sight);
        }
    }

    pub fn knows(&self, source: &PictureSource) -> bool {
        self.viewings.contains_key(&source.key)
    }

    /// Whether the stored picture has all that lies in `seen` of the output.
    pub fn has_shown(&self, source: &PictureSource, seen: Rect) -> bool {
        let wanted = source.placement.inverse().transform_rect_bbox(seen).intersect(source.rect);
        let shows = |sight: &Sight| {
            sight.covers.is_empty() && sight.bounds(source.rect).inflate(1e-3, 1e-3).contains_rect(wanted)
        };
        self.viewings.get(&source.key).is_some_and(|viewing| viewing.sights.iter().any(shows))
    }

    /// The stored picture, in the source's place. `None` if nothing of it was ever seen.
    pub fn image(&mut self, source: &PictureSource) -> Result<Option<Image>, RenderError> {
        let Some(viewing) = self.viewings.get_mut(&source.key) else { return Ok(None) };
        let stored = self.stored.get_or_try(source.key, || store(source, viewing, &mut self.renderer))?;
        Ok(stored.clone().map(|image| Image { transform: source.placement * image.transform, ..image }))
    }

    /// The clips that have been stored, in the order of their runs.
    pub fn clips(&self) -> Vec<SeenClip> {
        let clip = |viewing: &Viewing| {
            let Some(Recipe::Footage(FootageFrame { run: Some(run), .. })) = viewing.recipe else { return None };
            let mut viewing = viewing.clone();
            let covered = std::mem::take(&mut viewing.covered);
            Some(SeenClip { run, poster: viewing.id?, viewing, covered, renderer: cpu::CpuRenderer::default() })
        };
        let mut clips: Vec<_> = self.viewings.values().filter_map(clip).collect();
        clips.sort_by_key(|clip| clip.run);
        clips
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        self.stored.end_frame();
    }
}

fn store(
    source: &PictureSource,
    viewing: &mut Viewing,
    renderer: &mut cpu::CpuRenderer,
) -> Result<Option<Image>, RenderError> {
    let areas = viewing.sights.iter().map(|sight| sight.bounds(source.rect)).filter(|area| !area.is_zero_area());
    let Some(area) = areas.reduce(|a, b| a.union(b)) else { return Ok(None) };
    // The picture's edges fall between pixels, so that an opaque one stays opaque.
    let whole = (source.rect.size() * viewing.scale.min(finest_density(area.size()))).round();
    let whole = Size::new(whole.width.max(1.0), whole.height.max(1.0));
    let to_whole = Affine::scale_non_uniform(whole.width / source.rect.width(), whole.height / source.rect.height())
        .pre_translate(-source.rect.origin().to_vec2());
    let crop = to_whole.transform_rect_bbox(area).inflate(-1e-3, -1e-3).abs().expand();
    if !crop.is_finite() || crop.is_zero_area() || crop.size().max_side() > MAX_SIDE.into() {
        return Ok(None);
    }
    let to_pixels = to_whole.then_translate(-crop.origin().to_vec2());
    let [width, height] = [crop.width(), crop.height()].map(|side| side as u32);
    let seen = seen_pixels(&viewing.sights, to_pixels, width as usize, height as usize);
    if !seen.contains(&true) {
        return Ok(None);
    }
    let mut item = source.item.clone();
    item.transform(to_pixels * source.placement.inverse());
    let list = DisplayList { width, height, background: Color::TRANSPARENT, items: vec![item] };
    let mut bytes = renderer.render(&list)?.to_vec();
    blank(bytes.as_chunks_mut().0, &seen, width as usize);
    let (bytes, fresh_id) = Blob::from(bytes).into_raw_parts();
    let data = Blob::from_raw_parts(bytes, *viewing.id.get_or_insert(fresh_id));
    let pixels = ImageData { data, format: ImageFormat::Rgba8, alpha_type: ImageAlphaType::Alpha, width, height };
    Ok(Some(Image { pixels, transform: to_pixels.inverse() }))
}

/// Whether any sight shows something of each pixel's middle line.
fn seen_pixels(sights: &[Sight], to_pixels: Affine, width: usize, height: usize) -> Vec<bool> {
    let mut seen = vec![false; width * height];
    for scanner in sights.iter().map(|sight| sight.scanner(to_pixels, 1.0)) {
        for (y, row) in seen.chunks_mut(width).enumerate() {
            for span in scanner.seen(Spans::of(0.0..width as f64), y as f64 + 0.5).0 {
                let end = ((span.end - 1e-3).ceil() as usize).min(width);
                row[((span.start + 1e-3) as usize).min(end)..end].fill(true);
            }
        }
    }
    seen
}

/// Overwrites the pixels that were never seen with the nearest in their row or column that were. Any fixed colour would
/// show as a fringe where a viewer smooths the picture.
fn blank(pixels: &mut [[u8; 4]], seen: &[bool], width: usize) {
    let mut seen_rows = Vec::new();
    for (y, (row, seen)) in pixels.chunks_mut(width).zip(seen.chunks(width)).enumerate() {
        if !seen.contains(&true) {
            continue;
        }
        seen_rows.push(y);
        let mut start = 0;
        for stretch in seen.chunk_by(|a, b| a == b) {
            let end = start + stretch.len();
            if !stretch[0] {
                let left = row[start.checked_sub(1).unwrap_or(end)];
                let right = row.get(end).copied().unwrap_or(left);
                row[start..start.midpoint(end)].fill(left);
                row[start.midpoint(end)..end].fill(right);
            }
            start = end;
        }
    }
    for y in 0..pixels.len() / width {
        let Err(next) = seen_rows.binary_search(&y) else { continue };
        let neighbours = seen_rows[next.saturating_sub(1)..].iter().take(2);
        if let Some(nearest) = neighbours.min_by_key(|row| row.abs_diff(y)) {
            pixels.copy_within(nearest * width..(nearest + 1) * width, y * width);
        }
    }
}
