//! Aligning two figures, so that one can turn into the other with every point moving in a straight line.
//!
//! 1. Each contour is flattened to a [`polyline`]. [`nesting`] tells solids from holes and gives each kind one direction.
//! 2. [`partners`] pairs solids with solids, and the holes of each pair. The others shrink into a point.
//! 3. A [`warp`] says which points of a pair correspond. [`elastic`] finds it on a few [`sample_points`] of each
//!    contour, and keeps any [`symmetry`] that they share. That makes a first [`matching`].
//! 4. [`score`] draws four tiny in-between frames, and [`refine`] tries other warps and points while those have faults.
//! 5. [`cuts`] splits both contours at each other's vertices, which gives the [`blend`] that each frame evaluates.
//!
//! What both ends have is held in arrays of two, indexed by *side*: 0 for the old figure and 1 for the new.

mod blend;
mod cuts;
mod elastic;
mod end;
mod in_order;
mod matching;
mod nesting;
mod partners;
mod path_pair;
mod polyline;
mod refine;
mod sample_points;
mod score;
mod symmetry;
#[cfg(test)]
mod tests;
mod warp;

use kurbo::Size;

use self::blend::ContourBlend;
pub use self::end::BoxedFigure;
pub use self::in_order::lerp_in_order;
use self::path_pair::PathPair;
use super::contour::bounded;
use super::{Figure, SolidDetails};

/// How the contours and points of two figures find their partners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PointOrder {
    /// So that the shapes in between look their best.
    #[default]
    Best,
    /// In the order written.
    Written,
}

/// Which contours a blend has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contours {
    /// All of them, for filling. A contour is closed unless one of its ends is open.
    All,
    /// Those of the old figure, in its order, and closed, started and directed as it has them.
    From,
    /// Likewise for the new figure.
    To,
}

/// Two figures, cut so that their segments correspond one to one.
#[derive(Clone, Debug, PartialEq)]
pub struct Alignment {
    body: Vec<ContourBlend>,
    details: Option<Box<[Vec<ContourBlend>; 3]>>,
}

impl Alignment {
    pub fn new(from: BoxedFigure, to: BoxedFigure, order: PointOrder) -> Self {
        let ends = [from, to];
        let bodies = PathPair::new(ends, ends.map(|end| &*end.figure.body), order);
        let body = bodies.align_bodies(ends.map(|end| end.even_odd));
        let details = ends.iter().any(|end| end.figure.details.is_some()).then(|| {
            let none = SolidDetails::default();
            let [old, new] = ends.map(|end| end.figure.details.as_deref().unwrap_or(&none).parts());
            let seeds = [from.seed_in(&to), to.seed_in(&from)];
            Box::new([0, 1, 2].map(|part| PathPair::new(ends, [old[part], new[part]], order).align_details(seeds)))
        });
        Self { body, details }
    }

    /// The figure at `t`, which may overshoot 0..1, in a box of `size`.
    pub fn blend(&self, t: f64, size: Size, contours: Contours) -> Figure {
        let (t, size) = (bounded(t), Size::new(bounded(size.width), bounded(size.height)));
        let blend = |blends: &Vec<ContourBlend>| blend::path(blends, t, size, contours);
        Figure::detailed(blend(&self.body), self.details.as_ref().map(|parts| parts.each_ref().map(blend)))
    }

    /// Whether a contour is missing or open at one end only, so that each end needs a stroke of its own.
    pub fn strokes_differ(&self) -> bool {
        let creases = self.details.iter().flat_map(|parts| &parts[2]);
        self.body.iter().chain(creases).any(ContourBlend::strokes_differ)
    }
}
