//! `transform` in the syntax of CSS, with `translate`, `rotate` and `scale`.

use kurbo::{Affine, Rect, Size};

use super::cascade::ComputedStyle;
use super::length::LengthUnits;
use super::syntax::{CssTerm, terms};

/// In the order in which they are multiplied.
const PROPERTIES: [&str; 4] = ["translate", "rotate", "scale", "transform"];

/// How an element is moved.
pub struct CssTransform<'s, 'a>(&'s ComputedStyle<'s, 'a>);

impl<'s, 'a> CssTransform<'s, 'a> {
    pub fn of(style: &'s ComputedStyle<'s, 'a>) -> Option<Self> {
        PROPERTIES.iter().any(|name| style.own(name).is_some()).then_some(Self(style))
    }

    /// The `transform-box`, if its origin and percentages are of the element's own bounds.
    pub fn own_box(&self) -> Option<&str> {
        self.0.own("transform-box").filter(|name| *name != "view-box")
    }

    /// Its attribute as it is, if that is all there is to it.
    pub fn as_attribute(&self) -> Option<&str> {
        let is_alone = self.own_box().is_none() && PROPERTIES[..3].iter().all(|name| self.0.own(name).is_none());
        self.0.own("transform").filter(|value| is_alone && value.parse::<svgtypes::Transform>().is_ok())
    }

    /// `frame` is its `transform-box`.
    pub fn matrix(&self, frame: Rect) -> Affine {
        let units = &self.0.units;
        let part = |name: &&str| property(name, self.0.own(name)?, units, frame.size());
        let matrix = PROPERTIES.iter().filter_map(part).fold(Affine::IDENTITY, |all, next| all * next);
        let origin = self.0.own("transform-origin").and_then(|origin| units.position(&terms(origin)?, frame.size()));
        let origin = frame.origin().to_vec2() + origin.unwrap_or_default();
        Affine::translate(origin) * matrix * Affine::translate(-origin)
    }
}

/// The matrix of one of the four properties. `size` is what percentages are of.
pub(super) fn property(name: &str, value: &str, units: &LengthUnits, size: Size) -> Option<Affine> {
    if value == "none" {
        return Some(Affine::IDENTITY);
    } else if name != "transform" {
        return function(name, &terms(value)?, units, size);
    } else if let Ok(svgtypes::Transform { a, b, c, d, e, f }) = value.parse() {
        return Some(Affine::new([a, b, c, d, e, f]));
    }
    terms(value)?.iter().try_fold(Affine::IDENTITY, |all, term| match term {
        CssTerm::Function(name, terms) => Some(all * function(name, terms, units, size)?),
        _ => None,
    })
}

/// Without perspective, depth makes no difference to the picture.
fn function(name: &str, terms: &[CssTerm], units: &LengthUnits, size: Size) -> Option<Affine> {
    let whole = |index: usize| match name {
        "translatey" => size.height,
        _ if name.starts_with("translate") => [size.width, size.height][index.min(1)],
        _ => 1.0,
    };
    let terms = terms.iter().filter(|term| **term != CssTerm::Comma).enumerate();
    let values: Vec<f64> = terms.map(|(index, term)| units.evaluate(term, whole(index))).collect::<Option<_>>()?;
    let slope = |degrees: f64| degrees.to_radians().tan();
    Some(match (name, &values[..]) {
        ("matrix", &[a, b, c, d, x, y]) | ("matrix3d", &[a, b, _, 0.0, c, d, _, 0.0, _, _, _, _, x, y, _, 1.0]) => {
            Affine::new([a, b, c, d, x, y])
        }
        ("translate" | "translatex", &[x]) => Affine::translate((x, 0.0)),
        ("translatey", &[y]) => Affine::translate((0.0, y)),
        ("translate" | "translate3d", &[x, y, ..]) => Affine::translate((x, y)),
        ("translatez" | "scalez", &[_]) => Affine::IDENTITY,
        ("scale", &[factor]) => Affine::scale(factor),
        ("scale" | "scale3d", &[x, y, ..]) => Affine::scale_non_uniform(x, y),
        ("scalex", &[x]) => Affine::scale_non_uniform(x, 1.0),
        ("scaley", &[y]) => Affine::scale_non_uniform(1.0, y),
        ("rotate" | "rotatez", &[angle]) => Affine::rotate(angle.to_radians()),
        ("rotatex", &[angle]) => Affine::scale_non_uniform(1.0, angle.to_radians().cos()),
        ("rotatey", &[angle]) => Affine::scale_non_uniform(angle.to_radians().cos(), 1.0),
        ("skew" | "skewx", &[x]) => Affine::skew(slope(x), 0.0),
        ("skewy", &[y]) => Affine::skew(0.0, slope(y)),
        ("skew", &[x, y]) => Affine::skew(slope(x), slope(y)),
        _ => return None,
    })
}
