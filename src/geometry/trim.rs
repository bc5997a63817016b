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

#[cfg(test)]
mod tests {
    use kurbo::PathEl;
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::testing::{any_path, arc_length, extreme, ordinary, path, seeded};
    use crate::geometry::to_path_data;

    const LINE: &str = "M0,0 H100";
    const SQUARE: &str = "M0,0 H100 V100 H0 Z";

    fn trimmed(data: &str, [start, end, offset]: [f64; 3], mode: TrimMode) -> String {
        to_path_data(&Measure::new(&path(data)).trim(Trim { start, end, offset }, mode))
    }

    #[test]
    fn the_window() {
        for (data, window, expected) in [
            (LINE, [0.25, 0.5, 0.0], "M25,0 L50,0"),
            (LINE, [-3.0, 7.0, 0.3], "M0,0 L100,0"),
            (LINE, [f64::NAN, 0.5, f64::INFINITY], "M0,0 L50,0"),
            (LINE, [0.75, 0.25, 0.0], "M75,0 L100,0 M0,0 L25,0"),
            (LINE, [1.0, 0.25, 0.0], "M0,0 L25,0"),
            (LINE, [0.0, 0.7, 2.3], "M30,0 L100,0"),
            (SQUARE, [0.0, 1.0, 0.1], "M0,0 L100,0 L100,100 L0,100 Z"),
            (SQUARE, [0.8, 0.2, 0.0], "M0,80 L0,0 L80,0"),
            (SQUARE, [0.0, 0.25, -0.75], "M100,0 L100,100"),
            (SQUARE, [0.5, 0.5, 0.0], ""),
            (SQUARE, [1.0, 0.0, 0.3], ""),
            ("M5,5 Z", [0.0, 0.5, 0.0], ""),
            ("M5,5 Z", [0.0, 1.0, 0.0], "M5,5 Z"),
        ] {
            assert_eq!(trimmed(data, window, TrimMode::Sequential), expected, "{window:?}");
        }
    }

    #[test]
    fn several_contours_go_in_turn_or_together() {
        let data = "M0,0 H50 Z M0,9 H300";
        assert_eq!(trimmed(data, [0.0, 0.5, 0.0], TrimMode::Sequential), "M0,0 L50,0 Z M0,9 L100,9");
        assert_eq!(trimmed(data, [0.0, 0.5, 0.0], TrimMode::Parallel), "M0,0 L50,0 M0,9 L150,9");
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_trim_keeps_its_share_of_the_length(
            path in any_path(ordinary()),
            (start, end, offset) in (0.0..1.0, 0.0..1.0, -3.0..3.0),
            mode in prop::sample::select(&[TrimMode::Sequential, TrimMode::Parallel]),
        ) {
            let measure = Measure::new(&path);
            let kept = arc_length(&measure.trim(Trim { start, end, offset }, mode));
            prop_assert!((kept - measure.length() * (end - start).rem_euclid(1.0)).abs() < 2e-3);
        }

        #[test]
        fn a_follower_is_on_the_leading_edge(path in any_path(ordinary()), end in 0.01..1.0) {
            let measure = Measure::new(&path);
            let stroke = measure.trim(Trim { end, ..Trim::default() }, TrimMode::Sequential);
            if let Some(edge) = stroke.elements().last().and_then(PathEl::end_point) {
                prop_assert!(edge.distance(measure.at(end).unwrap().0) < 1e-9);
            }
        }

        #[test]
        fn extreme_numbers_give_finite_results(path in any_path(extreme()), end in extreme(), offset in extreme()) {
            let measure = Measure::new(&path);
            let (point, tangent) = measure.at(end).unwrap();
            prop_assert!(measure.length().is_finite() && point.is_finite() && tangent.is_finite());
            let stroke = measure.trim(Trim { start: 0.25, end, offset }, TrimMode::Parallel);
            prop_assert!(stroke.is_finite());
        }
    }
}
