//! Named parts of a sprite, and references to a sprite or to one of its parts.

use std::sync::Arc;

use indexmap::IndexMap;
use kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2};

use super::{Outline, SpriteId, lerp_rect};
use crate::geometry::fit_box;

/// What the manual calls a target: a sprite, or a named part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteRef {
    pub sprite: SpriteId,
    /// Without quotes: `2024.New York` for `sales.2024."New York"`.
    pub part: Option<Arc<str>>,
}

/// A term of a formula, a line of code, a bar of a chart or the like.
#[derive(Clone, Debug)]
pub struct Part {
    pub bounds: Rect,
    /// It is stretched to `bounds`. A part without one is a rectangle.
    outline: Option<Arc<Outline>>,
    /// The point that its `scale` leaves in place, in fractions of `bounds`.
    pivot: Vec2,
    /// The name of the part that it lies in, whose `scale` moves it.
    pub within: Option<Arc<str>>,
}

/// A sprite's parts by their names, in the order in which to list them.
pub type PartMap = IndexMap<Arc<str>, Part>;

impl Part {
    pub fn boxed(bounds: Rect) -> Self {
        Self { bounds, outline: None, pivot: Vec2::splat(0.5), within: None }
    }

    /// A part at whose outline lines stop, and along which sprites move.
    pub fn outlined(mut path: BezPath) -> Self {
        let bounds = path.bounding_box();
        path.apply_affine(Affine::translate(-bounds.origin().to_vec2()));
        Self { outline: Some(Outline::new(path.into(), bounds.size())), ..Self::boxed(bounds) }
    }

    /// This part, scaling about another point than its centre.
    #[must_use]
    pub fn pivoted(self, point: Point) -> Self {
        let share = |offset: f64, side: f64| if side > 0.0 { offset / side } else { 0.5 };
        let offset = point - self.bounds.origin();
        Self { pivot: Vec2::new(share(offset.x, self.bounds.width()), share(offset.y, self.bounds.height())), ..self }
    }

    /// The rectangle that holds this part and `more`.
    #[must_use]
    pub fn widened(&self, more: Rect) -> Self {
        Self { bounds: self.bounds.union(more), outline: None, ..self.clone() }
    }

    /// Whether its outline is a line.
    pub fn is_open(&self) -> bool {
        self.outline.as_ref().is_some_and(|outline| !outline.is_closed())
    }

    pub fn pivot(&self) -> Point {
        self.bounds.origin() + Vec2::new(self.pivot.x * self.bounds.width(), self.pivot.y * self.bounds.height())
    }

    pub fn has_outline(&self) -> bool {
        self.outline.is_some()
    }

    /// Its outline, and the transform from that to where it is.
    pub fn outline(&self) -> (Arc<Outline>, Affine) {
        let size = self.bounds.size();
        let rectangle = || Outline::new(size.to_rect().to_path(1.0).into(), size);
        let outline = self.outline.clone().unwrap_or_else(rectangle);
        let transform = fit_box(outline.size.to_rect(), size).then_translate(self.bounds.origin().to_vec2());
        (outline, transform)
    }

    /// This part after a transform that only scales and moves.
    #[must_use]
    pub fn transformed(self, transform: Affine) -> Self {
        Self { bounds: transform.transform_rect_bbox(self.bounds), ..self }
    }

    /// The part a fraction `t` of the way to `to`, with that one's outline.
    #[must_use]
    pub fn lerp(&self, to: Self, t: f64) -> Self {
        Self { bounds: lerp_rect(self.bounds, to.bounds, t).abs(), ..to }
    }
}
