//! A contour made ready for aligning.

use crate::geometry::contour::Contour;

pub(super) struct Outline {
    pub contour: Contour,
    /// Its place among the contours as written.
    pub index: usize,
    /// Whether it now runs against the direction it was written in.
    pub reversed: bool,
}

impl Outline {
    pub fn new(contour: Contour, index: usize) -> Self {
        Self { contour, index, reversed: false }
    }
}
