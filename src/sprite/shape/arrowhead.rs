//! Heads on the ends of an open stroke.

use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, PathEl, Rect, Shape};

use crate::geometry::{Measure, Trim, TrimMode, polygon};
use crate::value::{Property, choice};

choice! {
    pub enum Arrowhead {
        None = "none", Triangle = "triangle", Open = "open", Dot = "dot", Diamond = "diamond", Bar = "bar",
        Cross = "cross",
        /// A switch is the usual way to ask for an arrow, so its two words are choices too.
        Usual = "true", Off = "false",
    }
}

impl Arrowhead {
    pub(super) const fn property(name: &'static str, doc: &'static str) -> Property<Self> {
        Property::choice(name, doc).morphs()
    }

    /// Without the words of a switch, so that equal heads compare equal.
    pub(super) fn plain(self) -> Self {
        match self {
            Self::Usual => Self::Triangle,
            Self::Off => Self::None,
            head => head,
        }
    }

    pub(super) fn length(self, stroke_width: f64) -> f64 {
        if matches!(self, Self::None | Self::Off) { 0.0 } else { 3.0 * stroke_width + 7.0 }
    }

    /// The head of length 1 with its tip at the origin, pointing right, and how much of the stroke it replaces.
    fn figure(self, stroke_width: f64) -> (BezPath, f64) {
        let thick = stroke_width / self.length(stroke_width);
        match self {
            Self::Triangle | Self::Usual => (polygon([(0.0, 0.0), (-1.0, 0.45), (-1.0, -0.45)]), 0.95),
            Self::Open => {
                let (inner, slant) = (thick * 1.75, thick * 0.82);
                let barb = |side: f64| [(-0.85, 0.6 * side), (-0.85 - slant * 0.7, (0.6 - slant) * side)];
                let ([a, b], [c, d]) = (barb(1.0), barb(-1.0));
                (polygon([(0.0, 0.0), a, b, (-inner, 0.0), d, c]), inner * 0.8)
            }
            Self::Dot => (Circle::new((-0.35, 0.0), 0.35).to_path(1e-3), 0.6),
            Self::Diamond => (polygon([(0.0, 0.0), (-0.55, 0.36), (-1.1, 0.0), (-0.55, -0.36)]), 0.8),
            Self::Bar => (Rect::new(-thick, -0.5, 0.0, 0.5).to_path(1e-3), thick / 2.0),
            Self::Cross => {
                let arm = |angle: f64| {
                    let bar = Rect::from_center_size((0.0, 0.0), (1.0, thick)).to_path(1e-3);
                    Affine::rotate(angle).then_translate((-0.45, 0.0).into()) * bar
                };
                ([FRAC_PI_4, -FRAC_PI_4].into_iter().flat_map(arm).collect(), 0.45)
            }
            Self::None | Self::Off => (BezPath::new(), 0.0),
        }
    }
}

/// The stroke shortened to make room for its heads, and the heads to fill. `None` if there are none to draw.
pub fn with_heads(path: &BezPath, heads: [Arrowhead; 2], stroke_width: f64) -> Option<(Arc<BezPath>, BezPath)> {
    let wanted = heads.map(|head| head.length(stroke_width));
    if wanted == [0.0; 2] || path.elements().last().is_none_or(|last| *last == PathEl::ClosePath) {
        return None;
    }
    let measure = Measure::new(path);
    let whole = Some(measure.length()).filter(|length| *length > 0.0)?;
    // Heads grow with a stroke that is still shorter than they are.
    let shrink = (whole / (wanted[0] + wanted[1])).min(1.0);
    let (mut filled, mut room) = (BezPath::new(), [0.0; 2]);
    for (end, head) in heads.into_iter().enumerate().filter(|(end, _)| wanted[*end] > 0.0) {
        let (figure, replaces) = head.figure(stroke_width);
        let length = wanted[end] * shrink;
        room[end] = replaces * length / whole;
        let from_end =
            |fraction: f64| measure.at(if end == 0 { fraction } else { 1.0 - fraction }).map(|(point, _)| point);
        let (tip, base) = (from_end(0.0)?, from_end(room[end])?);
        filled.extend(
            Affine::translate(tip.to_vec2()) * Affine::rotate((tip - base).angle()) * Affine::scale(length) * figure,
        );
    }
    let shaft = Trim { start: room[0], end: (1.0 - room[1]).max(room[0]), offset: 0.0 };
    Some((Arc::new(measure.trim(shaft, TrimMode::Sequential)), filled))
}
