//! Shapes: an outline that is filled, stroked and trimmed.

pub(super) mod arrowhead;
pub(super) mod brace;
mod drawing;
mod elbow;
mod extras;
mod label;
pub(super) mod line;
mod look;
pub(super) mod path;
pub(super) mod plot;
mod plot_area;
mod plot_blend;
mod plot_flatten;
pub(super) mod presets;
mod rules;
pub(super) mod trace;

use std::sync::Arc;

use kurbo::{Affine, Size};

pub use drawing::{Drawing, Earlier, Revealed};
pub use extras::Extras;
pub use label::LABEL;
pub(super) use label::{LABEL_COLOR, LABEL_FONT};
use label::{LabelArea, LabelSpot};
pub use look::{ALL, FILL, Look, Pen, STROKE, STROKE_WIDTH, TRIM, trim_of};

use super::artwork::Outlines;
use super::{Edited, Extent, Initial, NewSprite, proportional};
use crate::display::placed_bounds;
use crate::geometry::{Figure, fit_box};
use crate::source::Result;
use crate::value::{Outline, PathData, Property, Props};

pub struct Shape {
    pub geometry: Geometry,
    /// Whether it is a stroke by nature: it has one by default, and inherits no fill.
    pub is_open: bool,
    pub label_spot: LabelSpot,
    /// The property that may hold an area to fill instead of the outline, in the same coordinates as its path.
    pub area: Option<&'static Property<Option<Arc<PathData>>>>,
    /// Adds what a new one needs beyond its fill and its stroke.
    pub initial_values: fn(&NewSprite, &mut Initial),
    /// Refuses a trim that its outline cannot have.
    pub check_trim: fn(&dyn Edited) -> Result<()>,
}

pub enum Geometry {
    /// A figure that fills any box.
    Preset(fn(&dyn Props, Size) -> Figure),
    /// A property holds a path in the parent's coordinates, which decides the box.
    Path(&'static Property<Option<Arc<PathData>>>),
}

impl Shape {
    pub const fn closed(geometry: Geometry) -> Self {
        Self {
            geometry,
            is_open: false,
            label_spot: LabelSpot::Inside(LabelArea::BOX),
            area: None,
            initial_values: |_, _| {},
            check_trim: |_| Ok(()),
        }
    }

    pub const fn open(geometry: Geometry) -> Self {
        Self { is_open: true, label_spot: LabelSpot::Middle, ..Self::closed(geometry) }
    }

    pub fn is_preset(&self) -> bool {
        matches!(self.geometry, Geometry::Preset(_))
    }

    pub(super) fn extent(&self, props: &dyn Props) -> Extent {
        match (&self.geometry, props.get(&path::VIEW_BOX)) {
            (Geometry::Preset(_), _) => {
                Extent { size: self.hugging_size(props).unwrap_or(Size::new(100.0, 100.0)), origin: None }
            }
            (_, Some(view)) => Extent { size: proportional(view.0.size(), props), origin: None },
            (Geometry::Path(data), None) => {
                let bounds = placed_bounds(props.get(data).map(|data| data.bounds).unwrap_or_default(), props.units());
                Extent { size: bounds.size(), origin: Some(bounds.origin()) }
            }
        }
    }

    /// A shape that is partly trimmed has none, since a trim does not interpolate across a morph.
    pub(super) fn outlines(&self, props: &dyn Props) -> Option<Outlines> {
        let segments = self.outline(props, self.extent(props).size).figure.body.elements().len();
        Outlines::counted(1, 1, segments).filter(|_| trim_of(props).is_whole())
    }

    pub fn outline(&self, props: &dyn Props, size: Size) -> Arc<Outline> {
        let data = match &self.geometry {
            Geometry::Preset(figure) => return Outline::new(figure(props, size), size),
            Geometry::Path(data) => props.get(data),
        };
        let Some(data) = data else { return Outline::new(kurbo::BezPath::new().into(), size) };
        if size == data.outline.size && props.units() == Affine::IDENTITY && props.get(&path::VIEW_BOX).is_none() {
            return data.outline.clone();
        }
        Outline::new(data.outline.figure.transformed(into_box(&data, props, size) * data.placement()), size)
    }
}

/// From the coordinates in which a shape's path is written to its box.
fn into_box(data: &PathData, props: &dyn Props, size: Size) -> Affine {
    match props.get(&path::VIEW_BOX) {
        Some(view) => fit_box(view.0, size),
        None => fit_box(props.units().transform_rect_bbox(data.bounds), size) * props.units(),
    }
}
