//! Outlines: parsing, presets, measuring, trimming, cutting and aligning. Built on kurbo alone.

mod align;
mod arc;
mod contour;
mod corners;
mod elements;
mod figure;
mod measure;
mod path_data;
pub mod presets;
mod region;
mod search;
mod simplify;
#[cfg(test)]
mod testing;
mod trim;

pub use align::{Alignment, BoxedFigure, Contours, PointOrder, lerp_in_order};
pub use arc::QUARTER_HANDLE;
pub use contour::contour_count;
pub use corners::with_round_corners;
pub use elements::{as_dot, command, control_length, polygon, polyline, vertices, written_contours, zip_points};
pub use figure::{Figure, SolidDetails, fit_box, fit_rect};
pub use measure::Measure;
pub use path_data::{MAX_SEGMENTS, PathError, parse_path, to_path_data};
pub use region::{Direction, Envelope, Region, Winding};
pub use search::bisect;
pub use simplify::simplify;
pub use trim::{Trim, TrimMode};
