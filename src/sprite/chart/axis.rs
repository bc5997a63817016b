//! One axis of a chart: the range that holds its values, and its ticks.

use super::labels::AxisLabels;
use super::series::{Selection, Series};
use super::style::{ChartStyle, Numerals};
use super::time_ticks::time_ticks;
use super::{ChartKind, KIND};
use crate::sprite::ticks::TickStep;

/// The fraction of an axis that keeps dots off its ends.
const DOT_MARGIN: f64 = 0.03;

pub struct ChartAxis {
    pub range: [f64; 2],
    pub labels: AxisLabels,
    /// Between its ticks, if they are evenly spaced numbers.
    pub step: Option<TickStep>,
}

fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    match values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)]) {
        [low, high] if low > high => [0.0, 1.0],
        [0.0, 0.0] => [0.0, 1.0],
        [low, high] if high - low <= 1e-12 * high.abs() => [low.min(0.0), high.max(0.0)],
        extent => extent,
    }
}

/// The values that an axis has to hold, and those for which it also leaves room, though not up to a round number.
#[derive(Clone, Copy)]
pub struct ValueExtent {
    held: [f64; 2],
    roomy: [f64; 2],
}

impl ValueExtent {
    /// With this fraction of the extent to spare at each end, but never past zero.
    fn new(held @ [low, high]: [f64; 2], [below, above]: [f64; 2]) -> Self {
        let away = |end: f64, by: f64| if (end + by) * end <= 0.0 { 0.0 } else { end + by };
        Self { held, roomy: [away(low, -below * (high - low)), away(high, above * (high - low))] }
    }

    pub fn of_values(selection: &Selection, kind: ChartKind, is_horizontal: bool, style: &ChartStyle) -> Self {
        let [low, high] = extent(selection.series.iter().flat_map(Series::ends));
        // Lengths and areas mislead unless they start at zero. Points do so only if that wastes little room.
        let has_zero =
            matches!(kind, ChartKind::Bar | ChartKind::Area) || low.abs().min(high.abs()) < 0.5 * (high - low);
        let share = |ems: f64, side: f64| (ems * style.em / side).min(0.3);
        let spare = match kind {
            ChartKind::Scatter => [DOT_MARGIN; 2],
            _ if !style.has_texts || selection.is_stacked => [0.0; 2],
            // A value is written beyond the end of its mark. The top already has a margin.
            _ if is_horizontal => [share(7.5, style.size.width); 2],
            _ => [2.2, 1.0].map(|ems| share(ems, style.size.height)),
        };
        Self::new(if has_zero { [low.min(0.0), high.max(0.0)] } else { [low, high] }, spare)
    }
}

impl ChartAxis {
    /// Round numbers that hold `reach`, or that lie in the range that is `given`.
    pub fn of_numbers(
        ValueExtent { held, roomy }: ValueExtent,
        given: Option<[f64; 2]>,
        parts: f64,
        series: &[Series],
        numerals: &Numerals,
        style: &ChartStyle,
    ) -> Self {
        let reach = given.unwrap_or(held);
        let mut step = TickStep::cutting(reach, parts.max(2.0));
        let are_whole = || series.iter().flat_map(|series| &series.values).all(|it| it.is_nan() || it.fract() == 0.0);
        if step.size() < 1.0 && given.is_none() && are_whole() {
            step = TickStep::at_least(1.0);
        }
        // A format with few decimals would round finer ticks to numbers that they are not.
        let misleads = |step: TickStep| {
            let texts: Vec<_> =
                step.ticks(step.around(reach)).map(|tick| numerals.text(tick, step.size(), 1.0)).collect();
            texts.windows(2).any(|pair| pair[0] == pair[1])
        };
        while numerals.format.is_some() && misleads(step) {
            step = step.next();
        }
        let range = given.unwrap_or_else(|| {
            let [low, high] = step.around(held);
            [low.min(roomy[0]), high.max(roomy[1])]
        });
        let range = if range[0] < range[1] { range } else { [range[0], range[0] + step.size()] };
        Self { range, labels: AxisLabels::ticks(step.ticks(range), range, step, numerals, style), step: Some(step) }
    }

    /// The ticks that it lacks but a nearby scale would have. Unseen, they give those somewhere to glide from and to.
    pub fn hidden_ticks(&self, style: &ChartStyle) -> AxisLabels {
        let Some(step) = self.step else { return AxisLabels::texts([], style) };
        let [low, high] = self.range;
        let (fine, coarse) = (TickStep::at_least(0.35 * step.size()), step.next());
        let wider = |times: f64| [low - times * (high - low), high + times * (high - low)];
        let mut ticks: Vec<f64> = [(fine, 0.0), (step, 0.6), (coarse, 2.0), (coarse.next(), 4.0)]
            .into_iter()
            .flat_map(|(step, times)| step.ticks(wider(times)))
            .filter(|at| self.labels.list.iter().all(|tick| tick.at != *at))
            .collect();
        ticks.sort_by(f64::total_cmp);
        ticks.dedup();
        AxisLabels::ticks(ticks.into_iter(), self.range, fine, &style.values, style)
    }

    /// Powers of ten, with the twos and the fives between them where there is room.
    pub fn of_powers(selection: &Selection, given: Option<[f64; 2]>, parts: f64, style: &ChartStyle) -> Self {
        let ends = || selection.series.iter().flat_map(Series::ends);
        let [least, most] = [ends().reduce(f64::min), ends().reduce(f64::max)].map(|end| end.unwrap_or(1.0).log10());
        // The shortest bar needs a length, and a value needs room above the longest.
        let is_bar = style.props.get(&KIND) == ChartKind::Bar;
        let low = if is_bar { (least - 0.1).floor() } else { least.floor() };
        let high = most.ceil().max(low + 1.0).max(most + if style.has_texts { 0.08 * (most - low) } else { 0.0 });
        let range = given
            .filter(|[low, _]| *low > 0.0)
            .unwrap_or([low, high].map(|power| 10_f64.powf(power.clamp(-300.0, 300.0))));
        let [low, high] = range.map(f64::log10);
        let digits: &[f64] = if 3.0 * (high - low) <= parts { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let stride = ((high - low) / parts.max(1.0)).ceil().max(1.0) as i32;
        let powers = (low.floor() as i32..=high.ceil() as i32).filter(|power| power % stride == 0);
        let ticks = powers.flat_map(|power| digits.iter().map(move |digit| digit * 10_f64.powi(power)));
        let held = ticks.filter(|at| (range[0] * 0.999..=range[1] * 1.001).contains(at));
        Self {
            range,
            labels: AxisLabels::texts(held.map(|at| (at, vec![style.values.text(at, at, at)])), style),
            step: None,
        }
    }

    /// A line runs from edge to edge, while bars and dots need room at the ends.
    pub fn of_time(x: &Series, has_days: bool, least_gap: f64, width: f64, style: &ChartStyle) -> Self {
        let [first, last] = [x.values[0], x.values[x.values.len() - 1]];
        let margin = match style.props.get(&KIND) {
            ChartKind::Bar => (least_gap / 2.0).max(0.01 * (last - first)),
            ChartKind::Scatter => DOT_MARGIN * (last - first),
            _ => 0.0,
        };
        let range = [first - margin, last + margin];
        Self::spaced(width, style.em, |parts| Self {
            range,
            labels: AxisLabels::texts(time_ticks(range, parts, has_days), style),
            step: None,
        })
    }

    /// As many ticks as fit side by side.
    pub fn spaced(width: f64, em: f64, axis: impl Fn(f64) -> Self) -> Self {
        let parts = |label: f64| (width / (label + 2.2 * em)).min(10.0);
        axis(parts(axis(parts(2.0 * em)).labels.widest()))
    }

    /// A line runs from edge to edge, while dots lie between round numbers.
    pub fn of_x(x: &Series, given: Option<[f64; 2]>, kind: ChartKind, width: f64, style: &ChartStyle) -> Self {
        let reach = extent(x.ends());
        let given = given.or((kind != ChartKind::Scatter).then_some(reach));
        let numerals = Numerals { format: None, signs: x.signs.clone(), is_grouped: false };
        let most = if x.values.iter().all(|it| it.fract() == 0.0) { reach[1] - reach[0] } else { f64::INFINITY };
        Self::spaced(width, style.em, |parts| {
            Self::of_numbers(
                ValueExtent::new(reach, [DOT_MARGIN; 2]),
                given,
                parts.min(most),
                std::slice::from_ref(x),
                &numerals,
                style,
            )
        })
    }
}
