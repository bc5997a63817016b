//! The parts of a diagram that stand out, and the states between two choices of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::layout::Element;
use crate::motion::ColorSpace;
use crate::source::{Node, Result};
use crate::sprite::parts::Parts;
use crate::value::{Data, Value, lerp, read};

#[derive(Debug, Default, PartialEq)]
pub struct PartHighlight {
    /// By name, from 0 to 1.
    pub strengths: BTreeMap<Arc<str>, f64>,
    /// How far the other parts have receded, from 0 to 1.
    pub dimming: f64,
}

impl PartHighlight {
    pub fn read(node: &Node) -> Result<Value> {
        let names = node.one_or_many().iter().map(read::text).collect::<Result<Vec<_>>>()?;
        if matches!(&names[..], []) || node.text().is_some_and(|word| word == "none") {
            return Ok(Value::None);
        }
        Ok(Value::data(Self { strengths: names.into_iter().map(|name| (name, 1.0)).collect(), dimming: 1.0 }))
    }

    fn strength(&self, name: &str) -> f64 {
        self.strengths.get(name).copied().unwrap_or_default()
    }

    /// What is in a group that stands out does so too, as do an edge between two such nodes and a participant's lifeline.
    pub fn strength_of(&self, element: &Element, parts: &Parts) -> f64 {
        let strength = |name: &str| parts.lineage(name).into_iter().map(|it| self.strength(it)).fold(0.0, f64::max);
        let by_ends = element.ends.as_ref().map_or(0.0, |[from, to]| strength(from).min(strength(to)));
        strength(&element.name).max(by_ends)
    }
}

impl Data for PartHighlight {
    fn json(&self) -> serde_json::Value {
        self.strengths.keys().map(|name| &**name).collect()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }

    fn lerp(&self, to: &Value, t: f64, _: ColorSpace) -> Option<Value> {
        let (none, t) = (Self::default(), t.clamp(0.0, 1.0));
        let to = to.as_data().unwrap_or(&none);
        let names = self.strengths.keys().chain(to.strengths.keys());
        let strengths = names.map(|name| (name.clone(), lerp(self.strength(name), to.strength(name), t))).collect();
        Some(Value::data(Self { strengths, dimming: lerp(self.dimming, to.dimming, t) }))
    }
}
