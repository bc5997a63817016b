//! A few dozen points that stand for a contour while its partners are sought.

use kurbo::{Point, Vec2};

use super::polyline::Polyline;
use crate::geometry::contour::{end_direction, start_direction};

/// A contour with more vertices than this keeps the sharpest of each of this many stretches.
const MAX_VERTICES: usize = 72;
/// About how far apart the samples between vertices are, as a fraction of the view.
const SPACING: f64 = 0.1;
/// A vertex that turns by more radians than this is a corner.
const CORNER: f64 = 0.3;

/// Samples along a contour, from its very start to its very end.
pub(super) struct SamplePoints {
    pub samples: Vec<SamplePoint>,
}

#[derive(Clone, Copy)]
pub(super) struct SamplePoint {
    pub point: Point,
    /// The fraction of the length up to here.
    pub along: f64,
    /// The angle by which the contour turns clockwise here, if this is one of its vertices.
    pub turn: Option<f64>,
}

impl SamplePoints {
    pub fn of(polyline: &Polyline) -> Self {
        let mut vertices = vertices(polyline);
        vertices.push(SamplePoint { point: polyline.at(1.0).point, along: 1.0, ..vertices[0] });
        let density = (polyline.length / SPACING).clamp(12.0, 28.0);
        let mut samples = Vec::with_capacity(vertices.len() + density as usize);
        for ends in vertices.windows(2) {
            let gap = ends[1].along - ends[0].along;
            let steps = (gap * density + 0.75) as u32;
            samples.push(ends[0]);
            samples.extend((1..steps).map(|step| {
                let along = ends[0].along + gap * f64::from(step) / f64::from(steps);
                SamplePoint { point: polyline.at(along).point, along, turn: None }
            }));
        }
        samples.extend(vertices.last());
        Self { samples }
    }

    pub fn has_corners(&self) -> bool {
        self.samples.iter().any(|sample| sample.turn.is_some_and(|turn| turn.abs() > CORNER))
    }

    /// The samples at which an edge starts: all but the last.
    pub fn starts(&self) -> &[SamplePoint] {
        &self.samples[..self.samples.len() - 1]
    }
}

fn vertices(polyline: &Polyline) -> Vec<SamplePoint> {
    let segments = &polyline.contour.segments;
    let mut arriving = if polyline.is_loop() { end_direction(segments[segments.len() - 1]) } else { Vec2::ZERO };
    let mut samples: Vec<SamplePoint> = Vec::new();
    for (waypoint, &segment) in polyline.vertices().zip(segments) {
        let leaving = start_direction(segment);
        let turn = if arriving == Vec2::ZERO { 0.0 } else { arriving.cross(leaving).atan2(arriving.dot(leaving)) };
        let sample = SamplePoint { point: waypoint.point, along: waypoint.along, turn: Some(turn) };
        arriving = end_direction(segment);
        let stretch = |sample: &SamplePoint| (sample.along * MAX_VERTICES as f64) as usize;
        match samples.last_mut() {
            Some(last) if segments.len() > MAX_VERTICES && stretch(last) == stretch(&sample) => {
                if last.along > 0.0 && Some(turn.abs()) > last.turn.map(f64::abs) {
                    *last = sample;
                }
            }
            _ => samples.push(sample),
        }
    }
    samples
}
