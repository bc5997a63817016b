//! Aligning one path of the old figure with its like in the new.

use kurbo::{Affine, BezPath, Point, Rect};

use super::blend::ContourBlend;
use super::matching::{ContourLink, Matching, NestedContours};
use super::polyline::{Polyline, tidy};
use super::refine::refine;
use super::{BoxedFigure, PointOrder, cuts};
use crate::geometry::contour::Contour;

/// The body, or one kind of detail, of both ends.
pub(super) struct PathPair {
    polylines: [Vec<Polyline>; 2],
    order: PointOrder,
    /// Maps the moving box to where both ends just fit the unit square, in their halfway proportions.
    view: Affine,
}

impl PathPair {
    pub fn new(ends: [BoxedFigure; 2], paths: [&BezPath; 2], order: PointOrder) -> Self {
        let mut contours = [0, 1].map(|side| ends[side].contours(paths[side]));
        if order == PointOrder::Best {
            contours.iter_mut().flatten().for_each(tidy);
        }
        let bounds = contours.iter().flatten().map(Contour::bounds).reduce(|a, b| a.union(b));
        let view = view(ends, bounds.unwrap_or_default());
        let polyline = |(index, contour)| Polyline::new(contour, index, view);
        Self { polylines: contours.map(|side| side.into_iter().enumerate().map(polyline).collect()), order, view }
    }

    pub fn align_bodies(self, even_odd: [bool; 2]) -> Vec<ContourBlend> {
        let unview = self.view.inverse();
        if self.order == PointOrder::Written {
            return self.in_order(|polyline, _| unview * polyline.bounds.center());
        }
        let mut matching = self.matching(even_odd);
        refine(&mut matching);
        matching.blends(unview)
    }

    /// Details with no partner vanish at the seed of their side.
    pub fn align_details(self, seeds: [Point; 2]) -> Vec<ContourBlend> {
        if self.order == PointOrder::Written {
            return self.in_order(|_, side| seeds[side]);
        }
        let view = self.view;
        // Details have no fill rule of their own, and even-odd leaves their directions free.
        let mut matching = self.matching([true; 2]);
        for link in &mut matching.links {
            if let ContourLink::Lone { side, point, .. } = link {
                *point = view * seeds[*side];
            }
        }
        matching.blends(view.inverse())
    }

    fn matching(self, even_odd: [bool; 2]) -> Matching {
        let [old, new] = self.polylines;
        Matching::new([NestedContours::new(old, even_odd[0]), NestedContours::new(new, even_odd[1])])
    }

    /// Pairs contours and points as written. `point_of` says where a contour that is left over on a side vanishes.
    fn in_order(&self, point_of: impl Fn(&Polyline, usize) -> Point) -> Vec<ContourBlend> {
        let [old, new] = &self.polylines;
        let pairs = old.iter().zip(new).map(|(old, new)| ContourBlend::between(old, new, &cuts::in_order(old, new)));
        let side = usize::from(new.len() > old.len());
        let left_over = self.polylines[side].iter().skip(old.len().min(new.len()));
        pairs.chain(left_over.map(|polyline| ContourBlend::lone(polyline, side, point_of(polyline, side)))).collect()
    }
}

/// The view in which `bounds`, of the moving box, fit the unit square. Flat things get depth, so it has an inverse.
fn view(ends: [BoxedFigure; 2], bounds: Rect) -> Affine {
    let size = ends[0].box_size() + ends[1].box_size();
    let side = |side: f64| (side / size.max_side()).max(0.01);
    let proportions = Affine::scale_non_uniform(side(size.width), side(size.height));
    let bounds = proportions.transform_rect_bbox(bounds);
    let origin = bounds.origin().to_vec2();
    let extent = bounds.size().max_side().max(1e-9 * (1.0 + origin.hypot()));
    proportions.then_translate(-origin).then_scale(extent.recip())
}
