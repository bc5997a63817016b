//! Cutting a window out of a measured path.

use std::ops::Range;

use kurbo::{BezPath, ParamCurve};

use super::measure::{Measure, MeasuredContour, unit_fraction};

/// Which part of a stroke is drawn, as authored. Any numbers will do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trim {
    /// Where the stroke starts, as a fraction of the length.
    pub start: f64,
    /// Where it ends. An end below the start runs forward across the seam.
    pub end: f64,
    /// Moves both forward, in turns.
    pub offset: f64,
}

/// How a trim treats several contours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrimMode {
    /// As one stroke, end to end.
    Sequential,
    /// Each by itself.
    Parallel,
}

impl Default for Trim {
    fn default() -> Self {
        Self { start: 0.0, end: 1.0, offset: 0.0 }
    }
}

impl Trim {
    /// Whether all of the stroke is drawn.
    pub fn is_whole(&self) -> bool {
        unit_fraction(self.start) == 0.0 && unit_fraction(self.end) == 1.0
    }

    /// The fractions drawn up to the seam, and those drawn after crossing it. Either may be empty.
    fn windows(&self) -> [Range<f64>; 2] {
        let offset = if self.offset.is_finite() { self.offset.rem_euclid(1.0) } else { 0.0 };
        let (start, end) = (unit_fraction(self.start), unit_fraction(self.end));
        let end = if end < start { end + 1.0 } else { end };
        let shift = offset - (start + offset).floor();
        [start + shift..(end + shift).min(1.0), 0.0..end + shift - 1.0]
    }
}

impl Measure {
    /// The part of the path that `trim` leaves. A closed contour stays closed only if all of it is left.
    pub fn trim(&self, trim: Trim, mode: TrimMode) -> BezPath {
        let mut path = BezPath::with_capacity(8);
        if trim.is_whole() {
            self.contours.iter().for_each(|measured| measured.contour.append_to(&mut path));
            return path;
        }
        let together = if mode == TrimMode::Parallel { 1 } else { self.contours.len().max(1) };
        for contours in self.contours.chunks(together) {
            self.trim_as_one(contours, trim, &mut path);
        }
        path
    }

    fn trim_as_one(&self, contours: &[MeasuredContour], trim: Trim, path: &mut BezPath) {
        let (start, end) = (contours[0].distances.start, contours[contours.len() - 1].distances.end);
        let is_loop = matches!(contours, [only] if only.contour.closed);
        let mut joined = false;
        for window in trim.windows() {
            let window = start + window.start * (end - start)..start + window.end * (end - start);
            let first = contours.partition_point(|measured| measured.distances.end <= window.start);
            for measured in contours[first..].iter().take_while(|measured| measured.distances.start < window.end) {
                let part = window.start.max(measured.distances.start)..window.end.min(measured.distances.end);
                // A sliver that rounding left would still get caps.
                if part.end - part.start > 2.0 * self.slack() {
                    self.append_part(measured, part, joined, path);
                    joined = is_loop;
                }
            }
        }
    }

    /// Appends the `part` of a contour between two distances, as a new contour unless it is `joined` to the last.
    fn append_part(&self, measured: &MeasuredContour, part: Range<f64>, joined: bool, path: &mut BezPath) {
        if part == measured.distances && !joined {
            return measured.contour.append_to(path);
        }
        let first = measured.place(part.start, |end| end <= part.start + self.slack());
        let last = measured.place(part.end, |end| self.is_behind(end, part.end));
        let segments = &measured.contour.segments;
        if !joined {
            path.move_to(segments[first.segment].eval(first.t));
        }
        for (index, segment) in segments.iter().enumerate().take(last.segment + 1).skip(first.segment) {
            let from = if index == first.segment { first.t } else { 0.0 };
            let to = if index == last.segment { last.t } else { 1.0 };
            path.push(if (from, to) == (0.0, 1.0) { *segment } else { segment.subsegment(from..to) }.as_path_el());
        }
    }
}
