//! SVG path data, read and written.

use std::fmt::Write;

use kurbo::{BezPath, PathEl, Point, SvgArc, Vec2};
use svgtypes::{PathParser, PathSegment};

use super::arc::append_svg_arc;
use super::command;
use super::contour::bounded_point;

/// The most segments that one path may have.
pub const MAX_SEGMENTS: usize = 1_000_000;

/// Why path data was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    /// The data goes wrong at byte `offset`.
    #[error("{message}")]
    Syntax { offset: usize, message: String },
    #[error("a path can have at most {MAX_SEGMENTS} segments")]
    TooManySegments,
}

/// Reads SVG path data. Arcs become cubics, and every contour starts with a move.
pub fn parse_path(data: &str) -> Result<BezPath, PathError> {
    let mut reader = CommandReader::default();
    for command in PathParser::from(data) {
        reader.follow(command.map_err(|error| syntax_error(data, &error))?);
        if reader.path.elements().len() - reader.moves > MAX_SEGMENTS {
            return Err(PathError::TooManySegments);
        }
    }
    match data.trim_end().strip_suffix(',') {
        Some(rest) => Err(PathError::Syntax { offset: rest.len(), message: "path data ends with a comma".into() }),
        None => Ok(reader.path),
    }
}

fn syntax_error(data: &str, error: &svgtypes::Error) -> PathError {
    use svgtypes::Error::{InvalidNumber, UnexpectedData};
    // svgtypes counts characters from one.
    let place = match *error {
        InvalidNumber(column) | UnexpectedData(column) => data.char_indices().nth(column.saturating_sub(1)),
        _ => None,
    };
    let Some((offset, found)) = place else {
        let message = "path data ends in the middle of a command".into();
        return PathError::Syntax { offset: data.trim_end().len(), message };
    };
    let message = match error {
        InvalidNumber(_) if found.is_ascii_digit() || "+-.".contains(found) => "expected a finite number".into(),
        InvalidNumber(_) => format!("expected a number, found `{found}`"),
        _ if data[..offset].trim().is_empty() => format!("path data starts with `M`, not `{found}`"),
        _ => format!("unexpected `{found}` in path data"),
    };
    PathError::Syntax { offset, message }
}

/// Turns commands, with their relative coordinates and shorthands, into absolute elements.
#[derive(Default)]
struct CommandReader {
    path: BezPath,
    moves: usize,
    start: Point,
    position: Point,
    /// The last control point of the previous command, if it was a cubic, for `S` to mirror.
    cubic_control: Option<Point>,
    /// Likewise for a quadratic and `T`.
    quad_control: Option<Point>,
}

impl CommandReader {
    fn follow(&mut self, command: PathSegment) {
        let here = self.position;
        let origin = if command.is_abs() { Point::ZERO } else { here };
        let point = |x, y| bounded_point(origin + Vec2::new(x, y));
        let mirrored = |control: Option<Point>| control.map_or(here, |control| bounded_point(here + (here - control)));
        let (cubic_control, quad_control) = (self.cubic_control.take(), self.quad_control.take());
        match command {
            PathSegment::MoveTo { x, y, .. } => self.move_to(point(x, y)),
            PathSegment::LineTo { x, y, .. } => self.contour().line_to(point(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => self.contour().line_to((point(x, 0.0).x, here.y)),
            PathSegment::VerticalLineTo { y, .. } => self.contour().line_to((here.x, point(0.0, y).y)),
            PathSegment::CurveTo { x1, y1, x2, y2, x, y, .. } => self.cubic(point(x1, y1), point(x2, y2), point(x, y)),
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                self.cubic(mirrored(cubic_control), point(x2, y2), point(x, y));
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => self.quad(point(x1, y1), point(x, y)),
            PathSegment::SmoothQuadratic { x, y, .. } => self.quad(mirrored(quad_control), point(x, y)),
            PathSegment::EllipticalArc { x, y, .. } if point(x, y) == here => {}
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                let (radii, x_rotation) = (Vec2::new(rx, ry), x_axis_rotation.to_radians());
                let arc = SvgArc { from: here, to: point(x, y), radii, x_rotation, large_arc, sweep };
                append_svg_arc(self.contour(), &arc);
            }
            PathSegment::ClosePath { .. } if self.is_closed() => {}
            PathSegment::ClosePath { .. } => self.path.close_path(),
        }
        self.position = self.path.elements().last().and_then(PathEl::end_point).unwrap_or(self.start);
    }

    fn move_to(&mut self, point: Point) {
        // A move that draws nothing is dropped, so that data of moves alone cannot grow past the limit.
        if let Some(PathEl::MoveTo(_)) = self.path.elements().last() {
            self.path.pop();
        } else {
            self.moves += 1;
        }
        self.path.move_to(point);
        self.start = point;
    }

    fn cubic(&mut self, p1: Point, p2: Point, p3: Point) {
        self.contour().curve_to(p1, p2, p3);
        self.cubic_control = Some(p2);
    }

    fn quad(&mut self, p1: Point, p2: Point) {
        self.contour().quad_to(p1, p2);
        self.quad_control = Some(p1);
    }

    fn is_closed(&self) -> bool {
        self.path.elements().last() == Some(&PathEl::ClosePath)
    }

    /// The path, ready for another segment.
    fn contour(&mut self) -> &mut BezPath {
        if self.is_closed() {
            self.move_to(self.start);
        }
        &mut self.path
    }
}

/// Writes absolute `M`, `L`, `Q`, `C` and `Z` commands, to six decimals.
pub fn to_path_data(path: &BezPath) -> String {
    let mut data = String::new();
    for element in path.iter() {
        let (letter, points) = command(element);
        if !data.is_empty() {
            data.push(' ');
        }
        data.push(letter);
        for (index, point) in points.enumerate() {
            let gap = if index == 0 { "" } else { " " };
            write!(data, "{gap}{},{}", rounded(point.x), rounded(point.y)).expect("a string takes any text");
        }
    }
    data
}

fn rounded(value: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    if value.abs() < 1e9 { (value * 1e6).round() / 1e6 + 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use kurbo::{ParamCurve, Shape};
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::testing::{extreme, path, seeded};

    #[test]
    fn commands_become_absolute_elements() {
        for (data, expected) in [
            (" ", ""),
            ("m1 2 3 4h1v-1z", "M1,2 L4,6 L5,6 L5,5 Z"),
            ("M1,1 H9 Z Z l0,5", "M1,1 L9,1 Z M1,1 L1,6"),
            ("M0,0 C0,1 2,3 4,4 s1,1 2,0", "M0,0 C0,1 2,3 4,4 C6,5 5,5 6,4"),
            ("M0,0 Q1,1 2,0 T4,0 t2,0", "M0,0 Q1,1 2,0 Q3,-1 4,0 Q5,1 6,0"),
            ("M0,0 Q1,1 2,0 S3,3 4,0 T9,9", "M0,0 Q1,1 2,0 C2,0 3,3 4,0 Q4,0 9,9"),
            ("M0,0 A0,5 0 0 0 9,9 A5,5 0 0 0 9,9", "M0,0 L9,9"),
            ("M.1234567-1e-9L1e3.5", "M0.123457,0 L1000,0.5"),
        ] {
            assert_eq!(to_path_data(&path(data)), expected);
        }
    }

    #[test]
    fn arcs_follow_their_ellipse() {
        for (data, centre, bottom) in [
            ("M100,0 A100,100 0 0 1 0,100", (0.0, 0.0), 100.0),
            ("M100,0 A100,100 0 1 0 0,100", (0.0, 0.0), 100.0),
            ("M100,0 A100,100 30 1 1 0,100", (100.0, 100.0), 200.0),
            ("M-100,0 a1,1 0 0 0 200,0", (0.0, 0.0), 100.0),
        ] {
            let arc = path(data);
            assert!(arc.segments().all(|segment| (segment.eval(0.2).distance(centre.into()) - 100.0).abs() < 1e-3));
            assert!((arc.bounding_box().y1 - bottom).abs() < 1e-3, "{data}");
        }
        let upright = path("M0,0 A200,100 90 0 1 200,0").bounding_box();
        assert!((upright.y0 + 200.0).abs() < 1e-3);
    }

    #[test]
    fn an_error_says_where_and_why() {
        for (data, offset, message) in [
            (" L1,1", 1, "path data starts with `M`, not `L`"),
            ("M0,0 L1,x", 8, "expected a number, found `x`"),
            ("M0,0 H1e999", 6, "expected a finite number"),
            ("M0,0 H9 é", 8, "unexpected `é` in path data"),
            ("M0,0 Z 4", 7, "unexpected `4` in path data"),
            ("M0,0 C1,1 ", 9, "path data ends in the middle of a command"),
            ("M0,0 H9, ", 7, "path data ends with a comma"),
        ] {
            assert_eq!(parse_path(data), Err(PathError::Syntax { offset, message: message.into() }));
        }
    }

    #[test]
    fn the_segment_limit_is_exact() {
        let longest = format!("M0,0{}", "h1".repeat(MAX_SEGMENTS));
        assert!(parse_path(&longest).is_ok());
        assert_eq!(parse_path(&(longest + "h1")), Err(PathError::TooManySegments));
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn extreme_numbers_give_a_finite_path([x, y, rx, ry, turn] in prop::array::uniform5(extreme()), large in 0..2) {
            let data = format!("M{y:e},{x:e} a{rx:e},{ry:e} {turn:e} {large} 1 {x:e},{y:e} t{x:e},{x:e} t1,1");
            prop_assert!(path(&data).is_finite());
        }
    }
}
