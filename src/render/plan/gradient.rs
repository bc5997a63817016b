//! Brings gradients to a form that both backends draw alike, and as CSS and SVG say.
//!
//! Each library looks colours up in a table from offset 0 to 1, and repeats the table's ends beyond those. They differ
//! on all that such a table cannot hold: stops that are out of order or share an end, and geometry with no extent.

use std::sync::Arc;

use kurbo::Affine;
use peniko::color::{ColorSpaceTag, Srgb};
use peniko::{ColorStop, Extend, Gradient, GradientKind, InterpolationAlphaSpace};

use super::{OpPaint, Shared};

/// How far a stop is moved in from an end that it shares, so that the table has a place for the end's own colour.
const END_GAP: f32 = 1.0 / 1024.0;
/// vello draws nothing for two circles that differ by less, in the gradient's own units.
const MIN_RADIAL_EXTENT: f64 = 1.0 / 4096.0;
/// vello_cpu draws only the first colour of a shorter line.
const MIN_LINEAR_EXTENT: f64 = 2e-6;

/// `None` if the gradient leaves no mark.
pub fn paint<P>(gradient: &Arc<Gradient>, placement: Affine) -> Option<OpPaint<P>> {
    let last = gradient.stops.last().filter(|_| is_finite(gradient))?;
    if gradient.stops.len() == 1 || has_no_extent(gradient.kind) {
        return Some(OpPaint::Solid(last.color.to_alpha_color::<Srgb>()));
    }
    let mut gradient = gradient.clone();
    // Only vello_cpu can interpolate in other spaces than premultiplied sRGB.
    let css = (ColorSpaceTag::Srgb, InterpolationAlphaSpace::Premultiplied);
    if (gradient.interpolation_cs, gradient.interpolation_alpha_space) != css {
        let own = Arc::make_mut(&mut gradient);
        (own.interpolation_cs, own.interpolation_alpha_space) = css;
    }
    if !fits_a_table(&gradient.stops) {
        fit_to_a_table(Arc::make_mut(&mut gradient));
    }
    Some(OpPaint::Gradient(Shared(gradient), placement))
}

/// Whether the stops are in order, with one alone at each end.
fn fits_a_table(stops: &[ColorStop]) -> bool {
    let [first, inner @ .., last] = stops else { return false };
    (first.offset, last.offset) == (0.0, 1.0)
        && inner.iter().all(|stop| (END_GAP..=1.0 - END_GAP).contains(&stop.offset))
        && inner.is_sorted_by_key(|stop| stop.offset)
}

fn fit_to_a_table(gradient: &mut Gradient) {
    let stops = &mut gradient.stops.0;
    let mut reached = 0.0;
    for stop in stops.iter_mut() {
        stop.offset = stop.offset.clamp(reached, 1.0);
        reached = stop.offset;
    }
    // Where nothing is padded, a stop that another hides at an end is never seen.
    while gradient.extend != Extend::Pad && stops.len() > 2 {
        match stops[..] {
            [_, second, ..] if second.offset == 0.0 => stops.remove(0),
            [.., before_last, _] if before_last.offset == 1.0 => stops.remove(stops.len() - 1),
            _ => break,
        };
    }
    let (first, last) = (stops[0], stops[stops.len() - 1]);
    if first.offset > 0.0 {
        stops.insert(0, ColorStop { offset: 0.0, ..first });
    }
    if last.offset < 1.0 {
        stops.push(ColorStop { offset: 1.0, ..last });
    }
    if let [_, inner @ .., _] = &mut stops[..] {
        inner.iter_mut().for_each(|stop| stop.offset = stop.offset.clamp(END_GAP, 1.0 - END_GAP));
    }
}

fn has_no_extent(kind: GradientKind) -> bool {
    match kind {
        GradientKind::Linear(at) => at.start.distance(at.end) < MIN_LINEAR_EXTENT,
        GradientKind::Radial(at) => {
            let growth = f64::from(at.end_radius - at.start_radius).abs();
            at.start_radius.min(at.end_radius) < 0.0
                || at.start_center.distance(at.end_center).max(growth) < MIN_RADIAL_EXTENT
        }
        GradientKind::Sweep(at) => at.end_angle <= at.start_angle,
    }
}

fn is_finite(gradient: &Gradient) -> bool {
    let placed = match gradient.kind {
        GradientKind::Linear(at) => at.start.is_finite() && at.end.is_finite(),
        GradientKind::Radial(at) => {
            at.start_center.is_finite() && at.end_center.is_finite() && (at.start_radius + at.end_radius).is_finite()
        }
        GradientKind::Sweep(at) => at.center.is_finite() && (at.start_angle + at.end_angle).is_finite(),
    };
    placed && gradient.stops.iter().all(|stop| stop.offset.is_finite())
}
