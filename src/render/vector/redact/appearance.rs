//! Knowing a picture again in another frame, wherever it has moved.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use kurbo::Affine;
use rustc_hash::FxHasher;

use super::parts::ItemParts;
use crate::display::{Brush, Command, Item, Recipe};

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
