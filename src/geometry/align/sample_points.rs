//! A few dozen points that stand for an outline while its partners are sought.

use kurbo::{Point, Vec2};

use super::outline::Outline;
use crate::geometry::contour::{end_direction, start_direction};

/// An outline with more vertices than this keeps the sharpest of each of this many stretches.
const MAX_VERTICES: usize = 72;
/// About how far apart the nodes between vertices are, as a fraction of the view.
const SPACING: f64 = 0.1;
/// A vertex that turns by more radians than this is a corner.
const CORNER: f64 = 0.3;

/// Nodes along an outline, from its very start to its very end.
pub(super) struct SamplePoints {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub point: Point,
    /// The fraction of the length up to here.
    pub along: f64,
    /// The angle by which the outline turns clockwise here, if this is one of its vertices.
    pub turn: Option<f64>,
}

impl SamplePoints {
    pub fn of(outline: &Outline) -> Self {
        let mut vertices = vertices(outline);
        vertices.push(Node { point: outline.at(1.0).point, along: 1.0, ..vertices[0] });
        let density = (outline.length / SPACING).clamp(12.0, 28.0);
        let mut nodes = Vec::with_capacity(vertices.len() + density as usize);
        for ends in vertices.windows(2) {
            let gap = ends[1].along - ends[0].along;
            let steps = (gap * density + 0.75) as u32;
            nodes.push(ends[0]);
            nodes.extend((1..steps).map(|step| {
                let along = ends[0].along + gap * f64::from(step) / f64::from(steps);
                Node { point: outline.at(along).point, along, turn: None }
            }));
        }
        nodes.extend(vertices.last());
        Self { nodes }
    }

    pub fn has_corners(&self) -> bool {
        self.nodes.iter().any(|node| node.turn.is_some_and(|turn| turn.abs() > CORNER))
    }

    /// The nodes at which an edge starts: all but the last.
    pub fn starts(&self) -> &[Node] {
        &self.nodes[..self.nodes.len() - 1]
    }
}

fn vertices(outline: &Outline) -> Vec<Node> {
    let segments = &outline.contour.segments;
    let mut arriving = if outline.is_loop() { end_direction(segments[segments.len() - 1]) } else { Vec2::ZERO };
    let mut nodes: Vec<Node> = Vec::new();
    for (station, &segment) in outline.vertices().zip(segments) {
        let leaving = start_direction(segment);
        let turn = if arriving == Vec2::ZERO { 0.0 } else { arriving.cross(leaving).atan2(arriving.dot(leaving)) };
        let node = Node { point: station.point, along: station.along, turn: Some(turn) };
        arriving = end_direction(segment);
        let stretch = |node: &Node| (node.along * MAX_VERTICES as f64) as usize;
        match nodes.last_mut() {
            Some(last) if segments.len() > MAX_VERTICES && stretch(last) == stretch(&node) => {
                if last.along > 0.0 && Some(turn.abs()) > last.turn.map(f64::abs) {
                    *last = node;
                }
            }
            _ => nodes.push(node),
        }
    }
    nodes
}
