//! Aligning one path of the old figure with its like in the new.

use kurbo::{Affine, BezPath, Point, Rect};

use super::outline::{Outline, tidy};
use super::plan::{Course, Plan, Side};
use super::refine::rehearse;
use super::track::Track;
use super::{MorphEnd, Pairing, cuts};
use crate::geometry::contour::Contour;

/// The body, or one kind of detail, of both ends.
pub(super) struct Part {
    outlines: [Vec<Outline>; 2],
    pairing: Pairing,
    /// Maps the moving box to where both ends just fit the unit square, in their halfway proportions.
    view: Affine,
}

impl Part {
    pub fn new(ends: [MorphEnd; 2], paths: [&BezPath; 2], pairing: Pairing) -> Self {
        let mut contours = [0, 1].map(|side| ends[side].contours(paths[side]));
        if pairing == Pairing::Auto {
            contours.iter_mut().flatten().for_each(tidy);
        }
        let bounds = contours.iter().flatten().map(Contour::bounds).reduce(|a, b| a.union(b));
        let view = view(ends, bounds.unwrap_or_default());
        let outline = |(index, contour)| Outline::new(contour, index, view);
        Self { outlines: contours.map(|side| side.into_iter().enumerate().map(outline).collect()), pairing, view }
    }

    pub fn align_bodies(self, even_odd: [bool; 2]) -> Vec<Track> {
        let unview = self.view.inverse();
        if self.pairing == Pairing::Points {
            return self.in_order(|outline, _| unview * outline.bounds.center());
        }
        let mut plan = self.plan(even_odd);
        rehearse(&mut plan);
        plan.tracks(unview)
    }

    /// Details with no partner vanish at the seed of their side.
    pub fn align_details(self, seeds: [Point; 2]) -> Vec<Track> {
        if self.pairing == Pairing::Points {
            return self.in_order(|_, side| seeds[side]);
        }
        let view = self.view;
        // Details have no fill rule of their own, and even-odd leaves their directions free.
        let mut plan = self.plan([true; 2]);
        for course in &mut plan.courses {
            if let Course::Lone { side, point, .. } = course {
                *point = view * seeds[*side];
            }
        }
        plan.tracks(view.inverse())
    }

    fn plan(self, even_odd: [bool; 2]) -> Plan {
        let [old, new] = self.outlines;
        Plan::new([Side::new(old, even_odd[0]), Side::new(new, even_odd[1])])
    }

    /// Pairs contours and points as written. `point_of` says where an outline that is left over on a side vanishes.
    fn in_order(&self, point_of: impl Fn(&Outline, usize) -> Point) -> Vec<Track> {
        let [old, new] = &self.outlines;
        let pairs = old.iter().zip(new).map(|(old, new)| Track::between(old, new, &cuts::in_order(old, new)));
        let side = usize::from(new.len() > old.len());
        let left_over = self.outlines[side].iter().skip(old.len().min(new.len()));
        pairs.chain(left_over.map(|outline| Track::lone(outline, side, point_of(outline, side)))).collect()
    }
}

/// The view in which `bounds`, of the moving box, fit the unit square. Flat things get depth, so it has an inverse.
fn view(ends: [MorphEnd; 2], bounds: Rect) -> Affine {
    let size = ends[0].box_size() + ends[1].box_size();
    let side = |side: f64| (side / size.max_side()).max(0.01);
    let proportions = Affine::scale_non_uniform(side(size.width), side(size.height));
    let bounds = proportions.transform_rect_bbox(bounds);
    let origin = bounds.origin().to_vec2();
    let extent = bounds.size().max_side().max(1e-9 * (1.0 + origin.hypot()));
    proportions.then_translate(-origin).then_scale(extent.recip())
}
