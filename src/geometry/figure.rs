//! What a shape draws: a silhouette, and perhaps faces and edges inside it.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect, Size};

use super::contour::bounded;
use super::simplify::simplify;

/// The geometry of one shape. Cloning it is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// The whole silhouette, which is filled and stroked.
    pub body: Arc<BezPath>,
    pub details: Option<Arc<SolidDetails>>,
}

/// The parts that make a flat figure look solid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SolidDetails {
    /// Faces filled over the body in a lighter shade.
    pub light: BezPath,
    /// Faces filled over the body in a darker shade.
    pub dark: BezPath,
    /// Open inner edges, which are only stroked.
    pub creases: BezPath,
}

impl SolidDetails {
    pub(super) fn parts(&self) -> [&BezPath; 3] {
        [&self.light, &self.dark, &self.creases]
    }
}

impl From<BezPath> for Figure {
    fn from(body: BezPath) -> Self {
        Self { body: Arc::new(body), details: None }
    }
}

impl Figure {
    /// A figure with details, unless all three parts are empty.
    pub(super) fn detailed(body: BezPath, parts: Option<[BezPath; 3]>) -> Self {
        let parts = parts.filter(|parts| parts.iter().any(|part| !part.elements().is_empty()));
        let details = parts.map(|[light, dark, creases]| Arc::new(SolidDetails { light, dark, creases }));
        Self { body: Arc::new(body), details }
    }

    pub fn transformed(&self, transform: Affine) -> Figure {
        self.map(|path| transform * path)
    }

    /// The same figure within `accuracy`, without the segments and specks that it can do without.
    ///
    /// Every blend has the cuts of both its ends, so this keeps a chain of interrupted morphs from growing.
    pub fn simplified(&self, accuracy: f64) -> Figure {
        self.map(|path| simplify(path, accuracy))
    }

    /// All that is stroked: the body, then the creases.
    pub fn stroked(&self) -> Arc<BezPath> {
        match &self.details {
            Some(details) => Arc::new(self.body.iter().chain(&details.creases).collect()),
            None => Arc::clone(&self.body),
        }
    }

    /// All that is filled: the body, then the light and the dark faces.
    pub fn outline(&self) -> BezPath {
        let faces = self.details.iter().flat_map(|details| details.light.iter().chain(&details.dark));
        self.body.iter().chain(faces).collect()
    }

    fn map(&self, change: impl Fn(&BezPath) -> BezPath) -> Figure {
        Self::detailed(change(&self.body), self.details.as_ref().map(|details| details.parts().map(&change)))
    }
}

/// Maps `from` onto the box of size `to` at the origin. An axis on which `from` has no extent is only centred.
pub fn fit_box(from: Rect, to: Size) -> Affine {
    let axis = |start: f64, end: f64, size: f64| {
        let [start, end, size] = [start, end, size].map(bounded);
        let scale = size / (end - start);
        let has_extent = (end - start).abs() > 1e-14 * start.abs() && (start * scale).is_finite();
        if has_extent { (scale, -start * scale) } else { (1.0, size / 2.0 - start) }
    };
    let (scale_x, x) = axis(from.x0, from.x1, to.width);
    let (scale_y, y) = axis(from.y0, from.y1, to.height);
    Affine::new([scale_x, 0.0, 0.0, scale_y, x, y])
}

/// As [`fit_box`], for a box that is anywhere.
pub fn fit_rect(from: Rect, to: Rect) -> Affine {
    fit_box(from, to.size()).then_translate(to.origin().to_vec2())
}

#[cfg(test)]
mod tests {
    use kurbo::Point;

    use super::*;
    use crate::geometry::{contour_count, presets};

    #[test]
    fn a_box_is_stretched_but_a_flat_axis_is_centred() {
        let fit = fit_box(Rect::new(10.0, 7.0, 30.0, 7.0), Size::new(100.0, 50.0));
        assert_eq!(fit * Point::new(30.0, 8.0), Point::new(100.0, 26.0));
        assert!(fit_box(Rect::ZERO, Size::ZERO).is_finite());
    }

    #[test]
    fn creases_are_stroked_and_faces_are_filled() {
        let cube = presets::cube(Size::new(100.0, 100.0), 0.25).transformed(Affine::scale(2.0));
        assert_eq!([contour_count(&cube.stroked()), contour_count(&cube.outline())], [3, 3]);
        assert_eq!(cube.details.unwrap().light.control_box(), Rect::new(0.0, 0.0, 200.0, 50.0));
    }
}
