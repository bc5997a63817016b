//! Colours and gradients.

use kurbo::Vec2;
use peniko::Color;

use super::job::LayerReader;
use super::json::Json;
use super::signal::Signal;
use super::value::{GradientFill, PropValue};
use crate::source::Result;
use crate::value::lerp;

/// A story mixes premultiplied colours and Lottie does not, so a stretch where both colour and opacity change is
/// written in this many parts.
const PARTS: usize = 4;

fn color([red, green, blue]: [f64; 3], alpha: f64) -> Color {
    Color::new([red, green, blue, alpha].map(|part| part.clamp(0.0, 1.0) as f32))
}

impl LayerReader<'_> {
    /// A colour's own alpha means nothing: its style has the opacity.
    pub fn color(&self, item: &Json) -> Result<Signal<PropValue>> {
        let read = |json: &Json| match json.numbers()?[..] {
            // Old files count to 255.
            ref parts @ [_, _, _, ..] if parts.iter().any(|part| *part > 2.0) => {
                Ok(parts[..3].iter().map(|part| part / 255.0).collect())
            }
            [red, green, blue, ..] => Ok(vec![red, green, blue]),
            _ => Err(json.malformed("a colour needs three numbers")),
        };
        let parts = self.property(item.need("c", "the colour")?, read)?;
        Ok(parts.map(|parts| PropValue::Color(color([parts[0], parts[1], parts[2]], 1.0))))
    }

    pub fn gradient(&self, item: &Json) -> Result<Signal<PropValue>> {
        let written = item.need("g", "the gradient")?;
        let count = written.need("p", "the number of colours")?.number()? as usize;
        let read = |json: &Json| {
            let numbers = Some(json.numbers()?).filter(|numbers| (1..=numbers.len() / 4).contains(&count));
            numbers.ok_or_else(|| json.malformed("this gradient does not have as many colours as its `p` says"))
        };
        let numbers = self.property(written.need("k", "the stops")?, read)?;
        let is_still = numbers.tracks.is_empty();
        let stops =
            numbers.map(move |numbers| stops(&numbers, count, is_still)).costing(numbers.cost.saturating_mul(8));
        let ends = self.position(item, "s")?.point.zip(&self.position(item, "e")?.point);
        let highlight = self.number(item, "h", 0.0)?.zip(&self.number(item, "a", 0.0)?);
        let is_radial = item.code("t") == Some(2);
        Ok(stops.with(&ends.zip(&highlight), move |stops, ((from, to), (percent, degrees))| {
            let reach = (to - from).hypot() * (percent / 100.0).clamp(-0.99, 0.99);
            let focus = from + Vec2::from_angle((to - from).angle() + degrees.to_radians()) * reach;
            PropValue::Gradient(GradientFill { from, to, focus: is_radial.then_some(focus), stops })
        }))
    }
}

/// Joins `count` stops of colour with the stops of opacity that follow them. Unless the gradient `is_still`, the
/// number of stops does not depend on their values, so that they can be tweened.
fn stops(numbers: &[f64], count: usize, is_still: bool) -> Vec<(f64, Color)> {
    let (colors, opacities) = numbers.split_at(4 * count);
    let (mut colors, mut opacities) = (colors.as_chunks::<4>().0.to_vec(), opacities.as_chunks::<2>().0.to_vec());
    colors.sort_by(|a, b| a[0].total_cmp(&b[0]));
    opacities.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let rgb = |[_, red, green, blue]: [f64; 4]| [red, green, blue];
    let opacity = |at| if opacities.is_empty() { 1.0 } else { stop_at(&opacities, at)[1] };
    let of_colors = colors.iter().map(|stop| (stop[0], rgb(*stop), opacity(stop[0])));
    let mut all: Vec<_> =
        of_colors.chain(opacities.iter().map(|[at, own]| (*at, rgb(stop_at(&colors, *at)), *own))).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    if is_still {
        all.dedup();
    }
    all.resize(all.len().max(2), all[0]);
    let mut stops = vec![(all[0].0, color(all[0].1, all[0].2))];
    for [from, to] in all.array_windows() {
        let both_change = if is_still { from.1 != to.1 && from.2 != to.2 } else { !opacities.is_empty() };
        let parts = if both_change { PARTS } else { 1 };
        stops.extend((1..=parts).map(|part| part as f64 / parts as f64).map(|t| {
            let rgb = [0, 1, 2].map(|index| lerp(from.1[index], to.1[index], t));
            (lerp(from.0, to.0, t), color(rgb, lerp(from.2, to.2, t)))
        }));
    }
    stops
}

/// The stop that would lie `at` a place among these, which are sorted and not empty.
fn stop_at<const N: usize>(stops: &[[f64; N]], at: f64) -> [f64; N] {
    let next = stops.partition_point(|stop| stop[0] <= at);
    let (from, to) = (stops[next.saturating_sub(1)], stops[next.min(stops.len() - 1)]);
    let t = if to[0] > from[0] { (at - from[0]) / (to[0] - from[0]) } else { 0.0 };
    std::array::from_fn(|index| lerp(from[index], to[index], t))
}
