//! Luminance masks, built from blends that both backends have.
//!
//! Painting a colour of luminance `l` and alpha `a` over a luminance `b` gives `b (1 - a) + l a`. So each item first
//! erases by its alpha, and then adds `l a`.

use std::sync::Arc;

use peniko::color::Srgb;
use peniko::{Blob, Compose, ImageAlphaType, ImageData};

use crate::display::{Brush, Command, Effects, Item, Procedural};

/// Gives the pixels of a procedural picture.
pub(super) type Resolve<'a> = &'a mut dyn FnMut(&Procedural) -> Option<Item>;

/// A picture whose alpha is the luminance that `items` have over black. Blend modes among them count as normal.
pub(super) fn as_alpha(items: &[Item], resolve: Resolve) -> Vec<Item> {
    let composed =
        |item, compose: Compose| Item::group(vec![item], Effects { blend: compose.into(), ..Effects::default() });
    let mut picture = Vec::new();
    for item in items {
        let Some(lit) = lit(item, resolve) else { continue };
        if picture.is_empty() {
            picture.push(lit);
        } else {
            picture.extend([composed(item.clone(), Compose::DestOut), composed(lit, Compose::Plus)]);
        }
    }
    picture
}

fn lit(item: &Item, resolve: Resolve) -> Option<Item> {
    let mut command = item.command.clone();
    match &mut command {
        Command::Fill(fill) => dim(&mut fill.brush),
        Command::Stroke(stroke) => dim(&mut stroke.brush),
        Command::Glyphs(glyphs) => dim(&mut glyphs.brush),
        Command::Image(image) => image.pixels = dimmed(&image.pixels),
        Command::Procedural(picture) => return lit(&resolve(picture)?, resolve),
        Command::Group(group) => group.items = as_alpha(&group.items, resolve),
        Command::Mix(pictures) => pictures.iter_mut().for_each(|(_, items)| *items = as_alpha(items, resolve)),
    }
    Some(Item { command, ..*item })
}

/// The weights of SVG's masks.
fn luminance([red, green, blue, _]: [f32; 4]) -> f32 {
    0.2125 * red + 0.7154 * green + 0.0721 * blue
}

fn dim(brush: &mut Brush) {
    match brush {
        Brush::Solid(color) => *color = color.multiply_alpha(luminance(color.components)),
        Brush::Gradient(gradient, _) => {
            for stop in Arc::make_mut(gradient).stops.iter_mut() {
                stop.color = stop.color.multiply_alpha(luminance(stop.color.to_alpha_color::<Srgb>().components));
            }
        }
    }
}

fn dimmed(image: &ImageData) -> ImageData {
    let dim = |&pixel: &[u8; 4]| {
        let parts = pixel.map(f32::from);
        let alpha = if image.alpha_type == ImageAlphaType::Alpha { parts[3] / 255.0 } else { 1.0 };
        [0, 0, 0, (luminance(parts) * alpha).round() as u8]
    };
    let pixels: Vec<u8> = image.data.data().as_chunks().0.iter().flat_map(dim).collect();
    ImageData { data: Blob::new(Arc::new(pixels)), ..image.clone() }
}
