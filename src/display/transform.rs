//! Moving items that are already painted.

use kurbo::Affine;

use super::{Command, Item, bounds, placed_bounds};

/// Applies `outer` after the transforms of all the items.
pub fn transform_all(items: &mut [Item], outer: Affine) {
    items.iter_mut().for_each(|item| item.transform(outer));
}

impl Item {
    /// Applies `outer` after the item's own transforms.
    pub fn transform(&mut self, outer: Affine) {
        let all = |items: &mut [Self]| transform_all(items, outer);
        match &mut self.command {
            Command::Fill(fill) => fill.transform = outer * fill.transform,
            Command::Stroke(stroke) => stroke.transform = outer * stroke.transform,
            Command::Glyphs(glyphs) => glyphs.transform = outer * glyphs.transform,
            Command::Image(image) => image.transform = outer * image.transform,
            Command::Procedural(picture) => picture.transform = outer * picture.transform,
            Command::Mix(pictures) => pictures.iter_mut().for_each(|(_, items)| all(items)),
            Command::Group(group) => {
                let (effects, scale) = (&mut group.effects, outer.determinant().abs().sqrt());
                all(&mut group.items);
                effects.mask.as_deref_mut().map(all);
                if let Some(clip) = &mut effects.clip {
                    clip.transform = outer * clip.transform;
                }
                effects.blur *= scale;
                if let Some(shadow) = &mut effects.shadow {
                    shadow.offset *= scale;
                    shadow.blur *= scale;
                }
            }
        }
        // Where nothing turns, the bounds move as they are, which saves reading the path again.
        let is_path = matches!(self.command, Command::Fill(_) | Command::Stroke(_));
        let [across, skew_y, skew_x, down, ..] = outer.as_coeffs();
        let moved = placed_bounds(self.bounds, outer);
        let is_upright = skew_x == 0.0 && skew_y == 0.0 && across > 0.0 && down > 0.0;
        let has_area = moved.area().is_normal();
        self.bounds = if is_path && is_upright && has_area { moved } else { bounds::of(&self.command) };
    }
}
