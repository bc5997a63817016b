//! Aligning two figures, so that one can turn into the other with every point moving in a straight line.

mod cuts;
mod outline;
mod track;

use kurbo::{BezPath, Point, Size};

use self::outline::Outline;
use self::track::Track;
use super::contour::{Contour, bounded};
use super::{Details, Figure};

/// How the contours and points of two figures find their partners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pairing {
    /// So that the shapes in between look their best.
    #[default]
    Auto,
    /// In the order written.
    Points,
}

/// One end of a morph.
#[derive(Clone, Copy, Debug)]
pub struct MorphEnd<'a> {
    /// In the coordinates of its box, which it may stick out of.
    pub figure: &'a Figure,
    pub size: Size,
    pub even_odd: bool,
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
    body: Vec<Track>,
    details: Option<Box<[Vec<Track>; 3]>>,
}

impl Alignment {
    pub fn new(from: MorphEnd, to: MorphEnd, _pairing: Pairing) -> Self {
        let align = |old: &BezPath, new: &BezPath| {
            let (old, new) = (from.outlines(old), to.outlines(new));
            let middle = Point::new(0.5, 0.5);
            let track = |index| match (old.get(index), new.get(index)) {
                (Some(old), Some(new)) => Track::between(old, new, &cuts::in_order(old, new)),
                (Some(old), None) => Track::shrinking(old, middle),
                (None, _) => Track::growing(&new[index], middle),
            };
            (0..old.len().max(new.len())).map(track).collect()
        };
        let none = Details::default();
        let [old, new] = [from, to].map(|end| end.figure.details.as_deref().unwrap_or(&none).parts());
        let details = from.figure.details.is_some() || to.figure.details.is_some();
        Self {
            body: align(&from.figure.body, &to.figure.body),
            details: details.then(|| Box::new(std::array::from_fn(|part| align(old[part], new[part])))),
        }
    }

    /// The figure at `t`, which may overshoot 0..1, in a box of `size`.
    pub fn blend(&self, t: f64, size: Size, contours: Contours) -> Figure {
        let (t, size) = (bounded(t), Size::new(bounded(size.width), bounded(size.height)));
        let blend = |tracks: &Vec<Track>| track::blend(tracks, t, size, contours);
        Figure::detailed(blend(&self.body), self.details.as_ref().map(|parts| parts.each_ref().map(blend)))
    }

    /// Whether a contour is missing or open at one end only, so that each end needs a stroke of its own.
    pub fn strokes_differ(&self) -> bool {
        let creases = self.details.iter().flat_map(|parts| &parts[2]);
        self.body.iter().chain(creases).any(Track::strokes_differ)
    }
}

impl MorphEnd<'_> {
    /// The contours of `path`, with this end's box mapped onto the unit square.
    fn outlines(&self, path: &BezPath) -> Vec<Outline> {
        let share = |value: f64, side: f64| if side == 0.0 { 0.5 } else { value / side };
        let map = |p: Point| Point::new(share(p.x, self.size.width), share(p.y, self.size.height));
        Contour::all_mapped(path, map).into_iter().enumerate().map(|(index, c)| Outline::new(c, index)).collect()
    }
}
