//! The shapes of `clip-path`: `circle()`, `ellipse()`, `inset()`, `rect()`, `xywh()`, `polygon()` and `path()`.

use kurbo::{Rect, Size, Vec2};

use super::length::{LengthUnits, PercentBasis};
use super::syntax::{CssTerm, arguments, terms};

pub struct BasicShape {
    /// Empty if it is the box itself.
    function: String,
    terms: Vec<CssTerm>,
    /// The box that it is measured in, such as `fill-box`.
    pub frame: String,
}

impl BasicShape {
    /// `None` for a link, and for `none`.
    pub fn parse(value: &str) -> Option<Self> {
        let mut shape = Self { function: String::new(), terms: Vec::new(), frame: "stroke-box".to_owned() };
        for term in terms(value)? {
            match term {
                CssTerm::Word(frame) if frame.ends_with("-box") => shape.frame = frame,
                CssTerm::Function(function, terms) => (shape.function, shape.terms) = (function, terms),
                _ => return None,
            }
        }
        Some(shape)
    }

    /// The SVG element that has its outline, in a box of `size` whose corner is at the origin.
    pub fn element(&self, size: Size, units: &LengthUnits) -> Option<String> {
        let split = |keyword: &str| match self.terms.iter().position(|term| term.is(keyword)) {
            Some(at) => (&self.terms[..at], &self.terms[at + 1..]),
            None => (&self.terms[..], &[][..]),
        };
        match self.function.as_str() {
            "circle" | "ellipse" => {
                let (radii, center) = split("at");
                let center = units.position(center, size).filter(|_| center.len() <= 2)?;
                let axes = if self.function == "circle" {
                    [PercentBasis::Diagonal; 2]
                } else {
                    [PercentBasis::Horizontal, PercentBasis::Vertical]
                };
                let rx = radius(radii.first(), axes[0], center, size, units)?;
                let ry = radius(radii.last(), axes[1], center, size, units)?;
                Some(format!("<ellipse cx='{}' cy='{}' rx='{rx}' ry='{ry}'/>", center.x, center.y))
            }
            "" | "inset" | "rect" | "xywh" => {
                let (edges, corners) = split("round");
                let rect = self.rectangle(edges, size, units)?;
                let (x, y, width, height) = (rect.x0, rect.y0, rect.width(), rect.height());
                let [rx, ry] = match corners {
                    [] => [0.0; 2],
                    [radius] => [units.evaluate(radius, size.width)?, units.evaluate(radius, size.height)?],
                    _ => return None,
                };
                // CSS scales radii that are too large together, where SVG limits each.
                let fit = (width / (2.0 * rx)).min(height / (2.0 * ry)).min(1.0);
                let (rx, ry) = (rx * fit, ry * fit);
                Some(format!("<rect x='{x}' y='{y}' width='{width}' height='{height}' rx='{rx}' ry='{ry}'/>"))
            }
            "polygon" | "path" => {
                let (mut rule, mut data) = ("nonzero", String::new());
                for argument in arguments(&self.terms) {
                    match argument {
                        [word] if word.is("evenodd") => rule = "evenodd",
                        [word] if word.is("nonzero") => {}
                        [CssTerm::Quoted(path)] => data = quick_xml::escape::escape(path).into_owned(),
                        [x, y] => {
                            let (x, y) = (units.evaluate(x, size.width)?, units.evaluate(y, size.height)?);
                            data += &format!("{}{x} {y}", if data.is_empty() { 'M' } else { 'L' });
                        }
                        _ => return None,
                    }
                }
                Some(format!("<path clip-rule='{rule}' d='{data}'/>"))
            }
            _ => None,
        }
    }

    fn rectangle(&self, edges: &[CssTerm], size: Size, units: &LengthUnits) -> Option<Rect> {
        // Missing sides repeat those before them, as for a margin.
        let side = |index: usize, whole| {
            let written = [index, index % 2, 0].iter().find_map(|index| edges.get(*index));
            written.map_or(Some(0.0), |term| units.evaluate(term, whole))
        };
        let Size { width, height } = size;
        if self.function == "xywh" {
            let corner = (side(0, width)?, side(1, height)?);
            return Some(Rect::from_origin_size(corner, (side(2, width)?, side(3, height)?)));
        }
        let (top, right, bottom, left) = (side(0, height)?, side(1, width)?, side(2, height)?, side(3, width)?);
        let (right, bottom) = if self.function == "rect" { (right, bottom) } else { (width - right, height - bottom) };
        Some(Rect::new(left, top, right, bottom))
    }
}

fn radius(written: Option<&CssTerm>, axis: PercentBasis, center: Vec2, size: Size, units: &LengthUnits) -> Option<f64> {
    let sides = [center.x, size.width - center.x, center.y, size.height - center.y].map(f64::abs);
    let sides = match axis {
        PercentBasis::Horizontal => &sides[..2],
        PercentBasis::Vertical => &sides[2..],
        PercentBasis::Diagonal => &sides[..],
    };
    match written {
        Some(term) if term.is("farthest-side") => sides.iter().copied().reduce(f64::max),
        Some(term) if !term.is("closest-side") => units.evaluate(term, axis.of(size)),
        _ => sides.iter().copied().reduce(f64::min),
    }
}
