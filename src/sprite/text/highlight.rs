//! The lines of code or the rows of a table that stand out, and the states between two choices of them.

use std::ops::RangeInclusive;

use serde_json::json;

use crate::motion::ColorSpace;
use crate::source::{Node, Result};
use crate::value::{Data, Value, lerp};

/// The opacity of the lines that are not highlighted.
pub const DIMMED: f64 = 0.35;
/// The opacity of the band behind those that are.
pub const BAND: f64 = 0.1;
/// However often a change is interrupted, bands that have faded this far are dropped.
const FAINTEST: f64 = 1e-3;

#[derive(Debug, Default, PartialEq)]
pub struct Highlight {
    pub bands: Vec<Band>,
    /// How far the other lines have receded, from 0 to 1.
    pub dimming: f64,
    /// For each choice that has a share in this state, the stretch from its first line to its last.
    pub focuses: Vec<Band>,
}

/// Its edges are counted in lines from the top, so line 1 lies between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub top: f64,
    pub bottom: f64,
    pub strength: f64,
}

/// How far down so many lines reach, where `edge` says that for whole numbers of them.
pub fn depth_of_lines(lines: f64, edge: impl Fn(usize) -> f64) -> f64 {
    lerp(edge(lines as usize), edge(lines.ceil() as usize), lines.max(0.0).fract())
}

impl Highlight {
    pub fn read(node: &Node) -> Result<Value> {
        let mut bands = Vec::new();
        for entry in node.one_or_many() {
            let wrong = || entry.expected("lines, counted from 1, such as `2`, `[2, 4-6]` or `none`");
            let text = entry.text().ok_or_else(wrong)?;
            for range in text.split(',').filter(|range| !matches!(range.trim(), "none" | "false")) {
                let (first, last) = range.split_once(['-', '–']).unwrap_or((range, range));
                let [Ok(first), Ok(last)] = [first, last].map(|line| line.trim().parse::<u32>()) else {
                    return Err(wrong());
                };
                if first == 0 || last < first {
                    return Err(wrong());
                }
                bands.push(Band { top: f64::from(first - 1), bottom: last.into(), strength: 1.0 });
            }
        }
        bands.sort_by(|a, b| a.top.total_cmp(&b.top));
        bands.dedup_by(|next, band| {
            let touches = next.top <= band.bottom;
            band.bottom = if touches { band.bottom.max(next.bottom) } else { band.bottom };
            touches
        });
        let (Some(first), Some(last)) = (bands.first(), bands.last()) else { return Ok(Value::None) };
        let focuses = vec![Band { bottom: last.bottom, ..*first }];
        Ok(Value::data(Self { bands, dimming: 1.0, focuses }))
    }

    /// The same lines, in a listing that leaves out so many at its start.
    #[must_use]
    pub fn skipping(&self, lines: usize) -> Self {
        let moved = |band: &Band| Band { top: band.top - lines as f64, bottom: band.bottom - lines as f64, ..*band };
        let [bands, focuses] = [&self.bands, &self.focuses].map(|all| all.iter().map(moved).collect());
        Self { bands, focuses, dimming: self.dimming }
    }

    /// The number of its first or its last line, if that is not among these.
    pub fn line_outside(&self, lines: RangeInclusive<usize>) -> Option<usize> {
        let ends = [self.bands.first()?.top as usize + 1, self.bands.last()?.bottom as usize];
        ends.into_iter().rev().find(|line| !lines.contains(line))
    }

    /// How far a line has receded, from 0 to 1.
    pub fn dimming_of(&self, index: usize) -> f64 {
        let top = index as f64;
        let covered = |band: &Band| band.strength * (band.bottom.min(top + 1.0) - band.top.max(top)).max(0.0);
        (self.dimming - self.bands.iter().map(covered).sum::<f64>()).max(0.0)
    }
}

impl Data for Highlight {
    fn json(&self) -> serde_json::Value {
        let lines = |band: &Band| match (band.top.round() as i64 + 1, band.bottom.round() as i64) {
            (first, last) if last <= first => json!(first),
            (first, last) => json!(format!("{first}-{last}")),
        };
        self.bands.iter().map(lines).collect()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }

    /// Bands slide where both sides have as many, and fade otherwise.
    fn lerp(&self, to: &Value, t: f64, _: ColorSpace) -> Option<Value> {
        let none = Self::default();
        let (to, weight) = (to.as_data().unwrap_or(&none), t.clamp(0.0, 1.0));
        let slid = |(from, to): (&Band, &Band)| Band {
            top: lerp(from.top, to.top, t),
            bottom: lerp(from.bottom, to.bottom, t),
            strength: lerp(from.strength, to.strength, weight),
        };
        let faded = |weight: f64| move |band: &Band| Band { strength: band.strength * weight, ..*band };
        let mut bands: Vec<Band> = if self.bands.len() == to.bands.len() {
            self.bands.iter().zip(&to.bands).map(slid).collect()
        } else {
            self.bands.iter().map(faded(1.0 - weight)).chain(to.bands.iter().map(faded(weight))).collect()
        };
        bands.retain(|band| band.strength > FAINTEST);
        let focuses = self.focuses.iter().map(faded(1.0 - weight)).chain(to.focuses.iter().map(faded(weight)));
        let focuses = focuses.filter(|focus| focus.strength > FAINTEST * FAINTEST).collect();
        Some(Value::data(Self { bands, focuses, dimming: lerp(self.dimming, to.dimming, weight) }))
    }
}
