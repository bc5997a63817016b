//! The units in which a layer places its children.

use std::sync::Arc;

use kurbo::{Affine, Size};
use serde_json::json;

use super::axis_ticks::TickedRange;
use crate::motion::{ColorSpace, logarithmic_share};
use crate::source::{Node, Result};
use crate::value::{Data, Unit, Value, WeightedSum, lerp, read};

/// The values at the left and right, and at the bottom and top.
#[derive(Debug)]
pub struct Range {
    pub x: [f64; 2],
    pub y: [f64; 2],
    /// The x and y that decide its ticks: those of the ranges that it is on its way between, or else its own.
    pub(super) ticked: WeightedSum<[TickedRange; 2]>,
}

impl Range {
    pub(super) fn read(node: &Node) -> Result<Value> {
        const EXPECTED: &str = "two ranges that are not empty, such as `[[-5, 5], [0, 10]]`";
        let Some([x, y]) = node.as_list() else { return Err(node.expected(EXPECTED)) };
        let (x, y) = (read::numbers(x, Unit::Plain, EXPECTED)?, read::numbers(y, Unit::Plain, EXPECTED)?);
        if [x, y].iter().any(|[from, to]| (to - from).abs() < 1e-15) {
            return Err(node.invalid("this range is empty").hint(format!("write {EXPECTED}")));
        }
        Ok(Value::data(Self { x, y, ticked: WeightedSum::of([x, y].map(TickedRange::still)) }))
    }

    /// A live range while it moves. `others` are its values at other times, each with its share in the ticks.
    #[must_use]
    pub fn moving(&self, others: &[(f64, Arc<Self>)]) -> Self {
        let Self { x, y, .. } = *self;
        // An animation of the range itself has chosen its ticks already.
        if self.ticked.terms().count() > 1 {
            return Self { x, y, ticked: self.ticked.clone() };
        }
        let own = [
            TickedRange::moving(x, others.iter().map(|(_, other)| other.x)),
            TickedRange::moving(y, others.iter().map(|(_, other)| other.y)),
        ];
        let mixed = |all: WeightedSum<_>, (share, other): &(f64, Arc<Self>)| all.lerp(&other.ticked, *share);
        Self { x, y, ticked: others.iter().fold(WeightedSum::of(own), mixed) }
    }

    /// From these units to the pixels of a box.
    pub fn to_pixels(&self, size: Size) -> Affine {
        let per_unit =
            |pixels: f64, [from, to]: [f64; 2]| pixels.max(1e-6) / if to == from { 1e-15 } else { to - from };
        Affine::scale_non_uniform(per_unit(size.width, self.x), -per_unit(size.height, self.y))
            * Affine::translate((-self.x[0], -self.y[1]))
    }
}

impl Data for Range {
    fn json(&self) -> serde_json::Value {
        json!([self.x, self.y])
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| (self.x, self.y) == (other.x, other.y))
    }

    /// The length of each axis changes evenly on a logarithmic scale, about the one value that stays in its place.
    fn lerp(&self, to: &Value, t: f64, _: ColorSpace) -> Option<Value> {
        let to = to.as_data::<Self>()?;
        let between = |from: [f64; 2], to: [f64; 2]| {
            let share = logarithmic_share((to[1] - to[0]) / (from[1] - from[0]), t);
            [lerp(from[0], to[0], share), lerp(from[1], to[1], share)]
        };
        let ticked = self.ticked.lerp(&to.ticked, t.clamp(0.0, 1.0));
        Some(Value::data(Self { x: between(self.x, to.x), y: between(self.y, to.y), ticked }))
    }
}
