//! A layer's masks, combined into one.

use kurbo::Size;

use super::job::{ITEM, LayerReader};
use super::json::Json;
use super::sprite::{Sprite, SpriteFrame};
use super::value::{OPACITY, PIXELS};
use crate::source::Result;
use crate::sprite::layer::Masking;

/// The side of a square that covers any layer.
const EVERYWHERE: f64 = 100_000.0;

/// What a sprite covers, or all that it does not.
#[derive(Clone)]
struct MaskArea {
    sprite: Sprite,
    is_inverse: bool,
}

impl From<Sprite> for MaskArea {
    fn from(sprite: Sprite) -> Self {
        Self { sprite, is_inverse: false }
    }
}

impl MaskArea {
    fn inverse(self) -> Self {
        Self { is_inverse: !self.is_inverse, ..self }
    }

    fn cut_from(self, content: Sprite) -> Sprite {
        content.masked(self.sprite, if self.is_inverse { Masking::InverseAlpha } else { Masking::Alpha })
    }

    fn drawn(self) -> Sprite {
        if !self.is_inverse {
            return self.sprite;
        }
        let name = self.sprite.name.clone();
        let everything =
            Sprite { frame: SpriteFrame::Placed, ..Sprite::boxed(&name, "rect", Size::new(EVERYWHERE, EVERYWHERE)) };
        self.cut_from(everything.with("x", 0).with("y", 0).with("fill", "white"))
    }

    /// There is at least one.
    fn union(mut areas: Vec<Self>) -> Self {
        match areas.len() {
            1 => areas.remove(0),
            _ => Sprite::layer("masks", areas.into_iter().map(Self::drawn).collect()).into(),
        }
    }

    fn intersection(self, other: Self) -> Self {
        other.cut_from(self.drawn()).into()
    }
}

fn mode(mask: &Json) -> &str {
    mask.text("mode").unwrap_or("i")
}

impl LayerReader<'_> {
    pub fn masked(&self, content: Sprite, layer: &Json) -> Result<Sprite> {
        let masks: Vec<&Json> = layer.list("masksProperties")?.iter().filter(|mask| mode(mask) != "n").collect();
        self.job.spend(layer.list("masksProperties")?.len(), layer)?;
        let mut so_far: Option<MaskArea> = None;
        // A run of masks that add, or that subtract, acts as their union.
        for run in masks.chunk_by(|a, b| mode(a) == mode(b) && ["a", "l", "s"].contains(&mode(a))) {
            let own = MaskArea::union(run.iter().map(|mask| self.area(mask)).collect::<Result<_>>()?);
            let area = match (so_far, mode(run[0])) {
                (None, "s") => own.inverse(),
                (None, _) => own,
                (Some(before), "s") => before.intersection(own.inverse()),
                (Some(before), "i" | "d") => before.intersection(own),
                (Some(before), "f") => {
                    self.job.spend(4 * (before.sprite.weight() + own.sprite.weight()), run[0])?;
                    let only_before = before.clone().intersection(own.clone().inverse());
                    MaskArea::union(vec![only_before, own.intersection(before.inverse())])
                }
                (Some(before), _) => MaskArea::union(vec![before, own]),
            };
            so_far = Some(MaskArea { sprite: area.sprite.checked(run[0])?, ..area });
        }
        let is_sharp = |sprite: &Sprite| {
            sprite.children.is_empty()
                && sprite.fields.iter().all(|field| !["opacity", "blur", "visible"].contains(&field.0))
        };
        Ok(match so_far {
            None => content,
            Some(MaskArea { sprite, is_inverse: false }) if is_sharp(&sprite) => content.clipped(sprite),
            Some(area) => area.cut_from(content),
        })
    }

    fn area(&self, mask: &Json) -> Result<MaskArea> {
        self.job.spend(2 * ITEM, mask)?;
        if let Some(expansion) = mask.get("x")
            && !self.number(mask, "x", 0.0)?.is_always(0.0)
        {
            self.leave_out(expansion, "mask expansion", "draw the mask at its full size before exporting");
        }
        let (shape, _) =
            self.job.path_sprite(mask.text("nm").unwrap_or("mask"), &self.path(mask, "pt")?, false, mask)?;
        // A feather is about as wide as three standard deviations of a blur.
        let blur = self.vector(mask, "f", 0.0)?.map(|feather| (feather.x.abs() + feather.y.abs()) / 6.0);
        let sprite = shape.with("fill", "white").with("blur", self.job.numbers(&blur, PIXELS));
        let (area, opacity) = (MaskArea { sprite, is_inverse: mask.flag("inv") }, self.fraction(mask, "o", 1.0)?);
        Ok(if opacity.is_always(1.0) {
            area
        } else {
            area.drawn().with("opacity", self.job.numbers(&opacity, OPACITY)).into()
        })
    }
}
