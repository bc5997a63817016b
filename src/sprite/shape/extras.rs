//! What a shape draws besides its outline: a label, and for a plot the area under it. Few shapes have either.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Size};

use super::label::ShapeLabel;
use super::plot_area::AreaLimit;
use super::{Geometry, Shape, into_box};
use crate::geometry::fit_box;
use crate::value::{Outline, Props};

/// In a morph there are those of both sides.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub(super) labels: Vec<ShapeLabel>,
    /// If there are any, these are filled instead of the outline.
    pub(super) areas: Vec<FilledArea>,
}

#[derive(Clone, Debug)]
pub(super) struct FilledArea {
    pub weight: f64,
    /// In a box of size `size`. Without one it stands for the outline itself.
    path: Option<Arc<BezPath>>,
    size: Size,
    /// What it reaches to, as that was written.
    limit: Option<Arc<str>>,
}

impl FilledArea {
    /// What to fill, and the transform from that to the box of an outline.
    pub fn on(&self, outline: &Outline) -> (Arc<BezPath>, Affine) {
        match &self.path {
            Some(path) => (path.clone(), fit_box(self.size.to_rect(), outline.size)),
            None => (outline.figure.body.clone(), Affine::IDENTITY),
        }
    }
}

impl Shape {
    pub fn extras(&self, props: &dyn Props, outline: &Outline) -> Option<Arc<Extras>> {
        let area = self.area.and_then(|area| props.get(area)).and_then(|area| {
            let Geometry::Path(curve) = self.geometry else { return None };
            let path =
                into_box(&*props.get(curve)?, props, outline.size) * area.placement() * &*area.outline.figure.body;
            let limit = area.source::<AreaLimit>().map(|limit| limit.written.clone());
            Some(FilledArea { weight: 1.0, path: Some(Arc::new(path)), size: outline.size, limit })
        });
        let label = self.label(props, outline);
        (area.is_some() || label.is_some())
            .then(|| Arc::new(Extras { labels: Vec::from_iter(label), areas: Vec::from_iter(area) }))
    }
}

impl Extras {
    /// The extras a fraction `t` of the way through a morph. `are_filled` says which sides have a `fill`.
    pub fn blend(sides: [Option<&Self>; 2], are_filled: [bool; 2], t: f64) -> Option<Arc<Self>> {
        let none = Self::default();
        sides[0].or(sides[1])?;
        let [old, new] = sides.map(|side| side.unwrap_or(&none));
        let labels = ShapeLabel::blend(&old.labels, new.labels.first().cloned(), t);
        let mut areas: Vec<FilledArea> = Vec::new();
        if !old.areas.is_empty() || !new.areas.is_empty() {
            let outline = [FilledArea { weight: 1.0, path: None, size: Size::ZERO, limit: None }];
            // The new side comes first, so that an area which both have follows the curve as that changes.
            for (side, is_filled, share) in [(new, are_filled[1], t), (old, are_filled[0], 1.0 - t)] {
                let own = if side.areas.is_empty() && is_filled { &outline[..] } else { &side.areas };
                for area in own.iter().filter(|area| area.weight > 1e-3) {
                    match areas.iter_mut().find(|known| known.limit == area.limit) {
                        Some(known) => known.weight += area.weight * share,
                        None => areas.push(FilledArea { weight: area.weight * share, ..area.clone() }),
                    }
                }
            }
        }
        Some(Arc::new(Self { labels, areas }))
    }
}
