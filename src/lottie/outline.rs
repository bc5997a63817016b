//! Lottie's shapes as paths, starting where it starts them and running its way.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{BezPath, ParamCurve, PathEl, Point, Shape, Vec2};

use super::job::LayerReader;
use super::json::Json;
use super::keyframes::{MovingPoint, pair};
use super::signal::Signal;
use crate::geometry::{MAX_SEGMENTS, written_contours};
use crate::source::{Code, Diagnostic, Result};
use crate::value::lerp;

/// The length of the handles of a quarter circle of radius 1.
const QUARTER: f64 = 0.551_915;
const MAX_STAR_POINTS: f64 = 10_000.0;

/// A shape that a story has a type for.
#[derive(Clone)]
pub struct Preset {
    pub centre: MovingPoint,
    pub size: Signal<Vec2>,
    /// Only a rectangle has one.
    pub radius: Option<Signal<f64>>,
    pub is_reversed: bool,
}

/// A point of a contour, with its handles relative to it.
#[derive(Clone, Copy)]
struct PathVertex {
    at: Point,
    arriving: Vec2,
    leaving: Vec2,
}

impl PathVertex {
    fn new(at: Point, arriving: Vec2, leaving: Vec2) -> Self {
        Self { at, arriving, leaving }
    }

    /// One of the two that replace a sharp `corner`. It lies `back` from it.
    fn beside(corner: Point, back: Vec2, is_first: bool) -> Self {
        let handles = [Vec2::ZERO, -back * QUARTER];
        Self::new(corner + back, handles[usize::from(!is_first)], handles[usize::from(is_first)])
    }
}

/// Every segment is a cubic, the closing one too, so that a shape has the same ones however it moves.
fn contour(vertices: &[PathVertex], is_closed: bool) -> BezPath {
    let mut path = BezPath::new();
    let Some(first) = vertices.first().filter(|_| is_closed || vertices.len() > 1) else { return path };
    path.move_to(first.at);
    for (from, to) in vertices.iter().zip(vertices[1..].iter().chain(is_closed.then_some(first))) {
        path.curve_to(from.at + from.leaving, to.at + to.arriving, to.at);
    }
    path.extend(is_closed.then_some(PathEl::ClosePath));
    path
}

fn closed(mut vertices: Vec<PathVertex>, is_reversed: bool) -> BezPath {
    if is_reversed && !vertices.is_empty() {
        vertices[1..].reverse();
        vertices.iter_mut().for_each(|vertex| std::mem::swap(&mut vertex.arriving, &mut vertex.leaving));
    }
    contour(&vertices, true)
}

impl Preset {
    pub fn path(&self) -> Signal<BezPath> {
        let (is_reversed, frame) =
            (self.is_reversed, self.centre.point.with(&self.size, |at, size| (at.to_point(), size / 2.0)));
        let vertices = match &self.radius {
            None => frame.map(|(centre, half)| ellipse(centre, half)),
            Some(radius) => {
                let is_sharp = radius.is_always(0.0);
                frame.with(radius, move |(centre, half), radius| rectangle(centre, half, (!is_sharp).then_some(radius)))
            }
        };
        vertices.map(move |vertices| closed(vertices, is_reversed)).costing(50)
    }
}

/// Clockwise from the top.
fn ellipse(centre: Point, half: Vec2) -> Vec<PathVertex> {
    let vertex = |(x, y): (f64, f64)| {
        let leaving = Vec2::new(-y * half.x, x * half.y) * QUARTER;
        PathVertex::new(centre + (x * half.x, y * half.y), -leaving, leaving)
    };
    [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(vertex).into()
}

/// Clockwise from the top of its right side.
fn rectangle(centre: Point, half: Vec2, radius: Option<f64>) -> Vec<PathVertex> {
    let mut vertices = Vec::new();
    for (x, y) in [(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let corner = centre + (x * half.x, y * half.y);
        let Some(radius) = radius.map(|radius| radius.min(half.x).min(half.y)) else {
            vertices.push(PathVertex::new(corner, Vec2::ZERO, Vec2::ZERO));
            continue;
        };
        let (across, down) = (Vec2::new(-x * radius, 0.0), Vec2::new(0.0, -y * radius));
        let [first, second] = if x == y { [down, across] } else { [across, down] };
        vertices.extend([PathVertex::beside(corner, first, true), PathVertex::beside(corner, second, false)]);
    }
    vertices.rotate_left(usize::from(radius.is_some()));
    vertices
}

/// Cuts the corners that have no handles.
pub fn rounded(path: &BezPath, radius: f64) -> BezPath {
    let mut result = BezPath::new();
    for elements in written_contours(path) {
        let is_closed = elements.last() == Some(&PathEl::ClosePath);
        let curves: Vec<_> = elements.path_segments(0.0).map(|segment| segment.to_cubic()).collect();
        let mut vertices = Vec::new();
        for index in 0..curves.len() + usize::from(!is_closed && !curves.is_empty()) {
            let (before, after) = (curves[..index].last().or(curves.last().filter(|_| is_closed)), curves.get(index));
            let at = after.map_or_else(|| curves[index - 1].end(), ParamCurve::start);
            let (arriving, leaving) =
                (before.map_or(at, |curve| curve.p2) - at, after.map_or(at, |curve| curve.p1) - at);
            let toward = |other: Point| (other - at) * (radius / other.distance(at)).min(0.5);
            match before.zip(after).filter(|_| arriving == Vec2::ZERO && leaving == Vec2::ZERO) {
                Some((before, after)) => {
                    vertices.extend([
                        PathVertex::beside(at, toward(before.p0), true),
                        PathVertex::beside(at, toward(after.p3), false),
                    ]);
                }
                None => vertices.push(PathVertex::new(at, arriving, leaving)),
            }
        }
        result.extend(contour(&vertices, is_closed));
    }
    result
}

impl LayerReader<'_> {
    /// A rectangle or an ellipse.
    pub fn preset(&self, item: &Json) -> Result<Preset> {
        let radius = (item.text("ty") == Some("rc")).then(|| self.number(item, "r", 0.0)).transpose()?;
        Ok(Preset {
            centre: self.position(item, "p")?,
            size: self.vector(item, "s", 0.0)?.map(|size| Vec2::new(size.x.abs(), size.y.abs())),
            radius: radius.map(|radius| radius.map(|radius| radius.max(0.0))),
            is_reversed: item.code("d") == Some(3),
        })
    }

    /// A star or a polygon.
    pub fn star(&self, item: &Json) -> Result<Signal<BezPath>> {
        let points = self.number(item, "pt", 5.0)?;
        let most = self.peak(&points, item)?;
        if most > MAX_STAR_POINTS {
            return Err(
                Diagnostic::error(Code::Limit, item.span, "this star has more than 10,000 points").hint("use fewer")
            );
        }
        let (is_polygon, is_reversed) = (item.code("sy") == Some(2), item.code("d") == Some(3));
        let ring = |radius, roundness| {
            Ok::<_, Diagnostic>(self.number(item, radius, 0.0)?.zip(&self.number(item, roundness, 0.0)?))
        };
        let rings = if is_polygon { vec![ring("or", "os")?] } else { vec![ring("or", "os")?, ring("ir", "is")?] };
        let place = self.position(item, "p")?.point.zip(&self.number(item, "r", 0.0)?);
        let path = Signal::all(&rings).with(&points.zip(&place), move |rings, (points, (centre, degrees))| {
            // A polygon gains whole sides, but a star's first point grows out of its inner ring.
            let points = if is_polygon { (points + 1e-6).floor() } else { points }.min(most.ceil());
            let whole = (points - 1e-6).ceil();
            let count = whole as usize * rings.len();
            let vertex = |(index, (radius, roundness)): (usize, &(f64, f64))| {
                let grown = if index == 0 { 1.0 + points - whole } else { 1.0 };
                let turns = (index as f64 + 1.0 - grown) / (points * rings.len() as f64);
                let outward = Vec2::from_angle(degrees.to_radians() - FRAC_PI_2 + TAU * turns);
                let radius = lerp(rings[rings.len() - 1].0, *radius, grown);
                let leaving = outward.turn_90() * (TAU * radius / (4.0 * points) * roundness / 100.0 * grown);
                PathVertex::new((centre + outward * radius).to_point(), -leaving, leaving)
            };
            closed(rings.iter().cycle().take(count).enumerate().map(vertex).collect(), is_reversed)
        });
        Ok(path.costing(20 * most as usize))
    }

    /// The largest value that a count has at the start or at any keyframe.
    pub fn peak(&self, count: &Signal<f64>, at: &Json) -> Result<f64> {
        let mut times: Vec<f64> =
            count.tracks.iter().flat_map(|timings| timings.iter()).map(|timing| timing.time).collect();
        if count.is_irregular {
            times.extend((0..1000).map(|part| self.job.frames * f64::from(part) / 1000.0));
        }
        self.job.spend(times.len().saturating_mul(count.cost), at)?;
        Ok(times.into_iter().map(|time| count.at(time)).fold(count.at(0.0), f64::max))
    }

    /// The path under `key`. Old files say on its owner whether it is closed.
    pub fn path(&self, owner: &Json, key: &str) -> Result<Signal<BezPath>> {
        let is_closed = owner.flag("closed") || owner.flag("cl");
        let numbers = self.property(owner.need(key, "the path")?, |value| path_numbers(value, is_closed))?;
        Ok(numbers.map(|numbers| {
            let vertex =
                |numbers: &[f64]| PathVertex::new(pair(numbers).to_point(), pair(&numbers[2..]), pair(&numbers[4..]));
            contour(&numbers[1..].chunks_exact(6).map(vertex).collect::<Vec<_>>(), numbers[0] > 0.5)
        }))
    }
}

/// Whether it is closed, and then six numbers for each vertex.
fn path_numbers(value: &Json, is_closed: bool) -> Result<Vec<f64>> {
    let value = value.as_list().and_then(<[_]>::first).unwrap_or(value);
    let lists = [value.list("v")?, value.list("i")?, value.list("o")?];
    if !value.is_map() {
        return Err(value.malformed("this should be a path"));
    } else if lists[0].len() > MAX_SEGMENTS {
        let message = format!("this path has more than {MAX_SEGMENTS} segments");
        return Err(Diagnostic::error(Code::Limit, value.span, message).hint("simplify it"));
    }
    let mut numbers = vec![f64::from(is_closed || value.flag("c"))];
    for index in 0..lists[0].len() {
        for list in lists {
            let point = list.get(index).map(Json::numbers).transpose()?.map_or(Vec2::ZERO, |point| pair(&point));
            numbers.extend([point.x, point.y]);
        }
    }
    Ok(numbers)
}
