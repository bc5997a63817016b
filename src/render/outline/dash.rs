//! Dashes, at a cost that follows what is seen and not the path's length.

use kurbo::{Affine, BezPath, Cap, Dashes, ParamCurve, ParamCurveArclen, PathEl, PathSeg, Rect, Stroke};

use super::crop::Window;
use super::measurable_hull;
use crate::display::stroke_reach;
use crate::geometry::{control_length, written_contours};

/// A pattern that repeats within this many pixels looks like an even tone.
const FINEST_PERIOD: f64 = 0.25;
/// The most dashes that a thin stroke may have in view.
const MAX_DASHES: f64 = 500_000.0;

/// If the dashes are too fine or too many to draw, the opacity of the solid stroke that stands in for them.
pub fn as_tone(path: &BezPath, style: &Stroke, transform: Affine, region: Rect) -> Option<f32> {
    let pattern = &style.dash_pattern;
    if pattern.is_empty() {
        return None;
    }
    // Twice through, since a pattern of odd length swaps dashes and gaps the second time.
    let lengths = || pattern.iter().chain(pattern).map(|length| length.max(0.0));
    let total: f64 = lengths().sum();
    if total == 0.0 || !total.is_finite() || measurable_hull(path, transform).is_none() {
        return Some(1.0);
    }
    let (scale, period) = (transform.spectral_norm(), total / pattern.len() as f64);
    let too_many = || {
        let reach = stroke_reach(style) * scale;
        let window = Window { transform, rect: region.inflate(reach, reach) };
        let mut seen_length = 0.0;
        for segment in path.segments() {
            window.split(segment, |piece, seen| seen_length += if seen { length(piece, period) } else { 0.0 });
        }
        seen_length / period * (1.0 + style.width * scale).sqrt() > MAX_DASHES
    };
    let caps = if style.end_cap == Cap::Butt { 0.0 } else { style.width };
    let gaps: f64 = lengths().skip(1).step_by(2).map(|gap| (gap - caps).max(0.0)).sum();
    (period * scale < FINEST_PERIOD || too_many()).then_some((1.0 - gaps / total) as f32)
}

/// The dashes in the window. Unseen pieces are only measured, to keep the pattern in step.
pub(super) fn apply(path: &BezPath, style: &Stroke, window: Window) -> BezPath {
    let accuracy = 1e-3 / window.transform.spectral_norm();
    let mut dashes = BezPath::new();
    let window_side = window.rect.size().max_side() / window.transform.spectral_norm();
    let mut add = |elements: &[PathEl], offset: f64| {
        // kurbo measures to a fixed accuracy, too coarse for tiny units and out of reach for vast or far ones. So the
        // run is moved to the origin, in units that make it or the window about a thousand wide. Being a power of two
        // they round nothing.
        let Some(start) = elements[0].end_point() else { return };
        let ends = elements.iter().filter_map(PathEl::end_point);
        let side = ends.fold(window_side, |side, end| side.max(end.distance(start)));
        let unit = (side / 1000.0).log2().round().exp2();
        let back = Affine::scale(unit).then_translate(start.to_vec2());
        let near = |&element| Affine::scale(unit.recip()) * (Affine::translate(-start.to_vec2()) * element);
        let pattern: Dashes = style.dash_pattern.iter().map(|length| length / unit).collect();
        dashes.extend(kurbo::dash(elements.iter().map(near), offset / unit, &pattern).map(|element| back * element));
    };
    let mut pieces: Vec<(PathSeg, bool)> = Vec::new();
    for contour in written_contours(path) {
        pieces.clear();
        for segment in kurbo::segments(contour.iter().copied()) {
            window.split(segment, |piece, seen| pieces.push((piece, seen)));
        }
        if pieces.iter().all(|&(_, seen)| seen) {
            add(contour, style.dash_offset);
            continue;
        }
        let mut offset = style.dash_offset;
        for run in pieces.chunk_by(|a, b| a.1 == b.1) {
            let segments = || run.iter().map(|&(piece, _)| piece);
            if run[0].1 {
                let start = PathEl::MoveTo(run[0].0.start());
                add(&Vec::from_iter(std::iter::once(start).chain(segments().map(|piece| piece.as_path_el()))), offset);
            }
            offset += segments().map(|piece| length(piece, accuracy)).sum::<f64>();
        }
    }
    // When one dash covers all of a closed contour, kurbo closes it before its last segment.
    let elements = dashes.elements_mut();
    for index in (1..elements.len()).rev() {
        if elements[index - 1] == PathEl::ClosePath && !matches!(elements[index], PathEl::MoveTo(_)) {
            elements.swap(index - 1, index);
        }
    }
    dashes
}

/// Asks for no more digits than there are, which would take a vast curve very long.
fn length(piece: PathSeg, accuracy: f64) -> f64 {
    piece.arclen(accuracy.max(control_length(piece) * 1e-10))
}
