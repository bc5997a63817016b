//! Drawing the pixels that a document stores of a picture.

use kurbo::{Affine, Size};
use peniko::{Blob, Color, ImageAlphaType, ImageData, ImageFormat};

use super::pictures::PictureSource;
use super::scan::Spans;
use super::sight::Sight;
use crate::display::{DisplayList, Image, MAX_SIDE};
use crate::render::vector::stand_ins::finest_density;
use crate::render::{RenderError, cpu};

/// How a picture has been seen.
#[derive(Clone, Default)]
pub struct Viewing {
    /// In its own coordinates. A clear sight is the only one.
    pub(super) sights: Vec<Sight>,
    /// The most stored pixels that any frame wants to each of its units.
    pub(super) scale: f64,
}

impl Viewing {
    /// Whether it cuts a picture down in the same way, but for rounding.
    pub fn resembles(&self, other: &Self) -> bool {
        (self.scale - other.scale).abs() < 1e-6
            && self.sights.len() == other.sights.len()
            && self.sights.iter().zip(&other.sights).all(|(own, other)| own.resembles(other))
    }
}

/// The picture in its source's coordinates. `None` if nothing of it was seen.
pub fn store(
    source: &PictureSource,
    viewing: &Viewing,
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
    let data = Blob::from(bytes);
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
