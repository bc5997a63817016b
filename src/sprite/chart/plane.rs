//! The two axes of a chart, and the room that they leave for its marks.

use kurbo::{Affine, Line, Point, Rect, Size};

use super::labels::{AxisLabels, RowLabels, add_legend};
use super::marks::{ChartMarks, EARLY, MarkShape};
use super::series::{Selection, Series};
use super::style::{ChartStyle, Numerals};
use super::time_ticks::time_ticks;
use super::{ChartKind, HORIZONTAL, KIND, LEGEND, LOG, RANGE, TITLES};
use crate::assets::label::Label;
use crate::sprite::ticks::TickStep;
use crate::value::lerp;

/// The fraction of an axis that keeps dots off its ends.
const DOT_MARGIN: f64 = 0.03;

/// Marks are laid out upright, with rows along x. `turn` then lays those of a horizontal chart on their side.
pub struct ChartPlane {
    pub bounds: Rect,
    pub turn: Affine,
    rows: [f64; 2],
    values: [f64; 2],
    is_logarithmic: bool,
}

struct ChartAxis {
    range: [f64; 2],
    labels: AxisLabels,
    /// Between its ticks, if they are evenly spaced numbers.
    step: Option<TickStep>,
}

fn fraction([from, to]: [f64; 2], value: f64) -> f64 {
    // Far outside, but still a number that can be cut.
    ((value - from) / (to - from)).clamp(-1e9, 1e9)
}

impl ChartPlane {
    pub fn x(&self, row: f64) -> f64 {
        lerp(self.bounds.x0, self.bounds.x1, fraction(self.rows, row))
    }

    pub fn y(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.is_logarithmic { value.max(0.0).ln() } else { value };
        lerp(self.bounds.y1, self.bounds.y0, fraction(self.values.map(scaled), scaled(value)))
    }

    /// In pixels, of a distance along the rows.
    pub fn width_of(&self, distance: f64) -> f64 {
        self.bounds.width() * distance / (self.rows[1] - self.rows[0])
    }

    /// Where a value is, or the edge beyond which it is.
    pub fn y_within(&self, value: f64) -> f64 {
        self.y(value).clamp(self.bounds.y0, self.bounds.y1)
    }

    pub fn is_horizontal(&self) -> bool {
        self.turn != Affine::IDENTITY
    }

    /// Adds the legend, the grid and the labels.
    pub fn lay_out(selection: &Selection, labels: RowLabels, style: &ChartStyle, marks: &mut ChartMarks) -> Self {
        let (props, em, kind) = (style.props, style.em, style.props.get(&KIND));
        let (is_horizontal, limits) = (kind == ChartKind::Bar && props.get(&HORIZONTAL), props.get(&RANGE));
        let mut room = style.size.to_rect();
        let has_legend = props.get(&LEGEND).or(selection.series.len() > 1 && selection.has_header);
        if has_legend {
            room.y0 = add_legend(selection, style, marks);
        }
        let [x_title, y_title] = titles(selection, has_legend, style);
        if let Some(title) = y_title {
            marks.add("y title", MarkShape::text(title, room.origin(), [0.0, 0.0], em), style.ink, EARLY);
            room.y0 += 1.8 * em;
        }
        if let Some(title) = x_title {
            marks.add("x title", MarkShape::text(title, (room.x1, room.y1).into(), [1.0, 1.0], em), style.ink, EARLY);
            room.y1 -= 1.5 * em;
        }
        let reach = ValueExtent::of_values(selection, kind, is_horizontal, style);
        let given = limits.as_ref().map(|limits| limits.values);
        let is_logarithmic = props.get(&LOG);
        let values = |parts| match is_logarithmic {
            true => ChartAxis::of_powers(selection, given, parts, style),
            false => ChartAxis::of_numbers(reach, given, parts, &selection.series, &style.values, style),
        };
        let slots = [-0.5, selection.rows.max(1) as f64 - 0.5];
        let (left, bottom) = if is_horizontal {
            let space = Size::new(0.33 * room.width(), (room.height() - 2.4 * em).max(1.0));
            let left =
                ChartAxis { range: slots, labels: AxisLabels::down(selection.rows, labels, space, style), step: None };
            let width = room.width() - left.labels.widest();
            (left, ChartAxis::spaced(width, em, values))
        } else {
            let left = values(((room.height() - 2.5 * em) / (2.6 * em)).min(7.0));
            let width = (room.width() - left.labels.widest() - 0.6 * em).max(1.0);
            let bottom = match &selection.x {
                Some(x) if let Some(has_days) = selection.time_has_days => {
                    ChartAxis::of_time(x, has_days, selection.least_gap().unwrap_or(1.0), width, style)
                }
                Some(x) => ChartAxis::of_x(x, limits.and_then(|limits| limits.x), kind, width, style),
                None => {
                    let (count, is_run) = (selection.rows, matches!(kind, ChartKind::Line | ChartKind::Area));
                    let labels = AxisLabels::across(count, labels, width, !is_run || count <= 8, style);
                    ChartAxis {
                        range: if is_run && count > 1 { [0.0, count as f64 - 1.0] } else { slots },
                        labels,
                        step: None,
                    }
                }
            };
            (left, bottom)
        };
        let plane = Self { is_logarithmic, ..Self::within(room, &left, &bottom, is_horizontal, em) };
        let (values, rows) = if is_horizontal { (bottom, left) } else { (left, bottom) };
        plane.add_axes(values, rows.labels, selection.x.is_some() && kind == ChartKind::Scatter, style, marks);
        plane
    }

    fn within(room: Rect, left: &ChartAxis, bottom: &ChartAxis, is_horizontal: bool, em: f64) -> Self {
        let (mut x0, mut x1) = (left.labels.widest() + 0.6 * em, room.x1 - 0.4 * em);
        // Making room for labels at the ends moves those labels too, by less each time.
        for _ in 0..4 {
            let [start, end] = bottom.labels.extent(|at| lerp(x0, x1, fraction(bottom.range, at)));
            (x0, x1) = (x0 + (room.x0 - start).max(0.0), x1 - (end - room.x1).max(0.0));
        }
        let (y0, y1) = (room.y0 + 0.65 * em, room.y1 - bottom.labels.depth() - 0.55 * em);
        let (x1, y1) = (x1.max(x0 + 1.0), y1.max(y0 + 1.0));
        if is_horizontal {
            let turn = Affine::new([0.0, 1.0, -1.0, 0.0, 0.0, 0.0]);
            Self {
                bounds: Rect::new(y0, -x1, y1, -x0),
                turn,
                rows: left.range,
                values: bottom.range,
                is_logarithmic: false,
            }
        } else {
            Self {
                bounds: Rect::new(x0, y0, x1, y1),
                turn: Affine::IDENTITY,
                rows: bottom.range,
                values: left.range,
                is_logarithmic: false,
            }
        }
    }

    fn add_axes(
        &self,
        values: ChartAxis,
        rows: AxisLabels,
        has_row_grid: bool,
        style: &ChartStyle,
        marks: &mut ChartMarks,
    ) {
        let (Rect { x0, y0, x1, y1 }, is_horizontal, gap) = (self.bounds, self.is_horizontal(), 0.55 * style.em);
        let rule = |marks: &mut ChartMarks, key, at: f64, line: Line, alpha: f32| {
            let (line, width) = (self.turn * line, (style.em / 18.0).max(1.0));
            let color = style.faint(alpha * if at == 0.0 { 0.45 } else { 0.12 });
            marks.add((key, is_horizontal, at.to_bits()), MarkShape::Rule { line, width }, color, EARLY);
        };
        let beside = if is_horizontal { x1 + gap } else { x0 - gap };
        for (ticks, alpha) in [(values.hidden_ticks(style), 0.0), (values.labels, 1.0)] {
            for at in ticks.list.iter().map(|tick| tick.at) {
                rule(marks, "grid", at, Line::new((x0, self.y_within(at)), (x1, self.y_within(at))), alpha);
            }
            let place = |at| self.turn * Point::new(beside, self.y_within(at));
            ticks.add(is_horizontal, place, style.muted().multiply_alpha(alpha), marks);
        }
        for at in rows.list.iter().map(|tick| tick.at).filter(|_| has_row_grid) {
            rule(marks, "row grid", at, Line::new((self.x(at), y0), (self.x(at), y1)), 1.0);
        }
        rows.add(!is_horizontal, |at| self.turn * Point::new(self.x(at), y1 + gap), style.muted(), marks);
    }
}

/// The titles of x and of y. Without `titles`, a scatter chart takes them from the data's header.
fn titles(selection: &Selection, has_legend: bool, style: &ChartStyle) -> [Option<Label>; 2] {
    if let Some(titles) = style.props.get(&TITLES) {
        return titles.0.each_ref().map(|title| (!title.is_empty()).then(|| style.plain.inline_markdown(title)));
    }
    let x = selection.x.as_ref().filter(|_| style.props.get(&KIND) == ChartKind::Scatter && selection.has_header);
    let y = selection.series.first().filter(|_| x.is_some() && !has_legend);
    [x, y].map(|series| series.map(|series| style.fitted(&series.name, style.size.width)))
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
struct ValueExtent {
    held: [f64; 2],
    roomy: [f64; 2],
}

impl ValueExtent {
    /// With this fraction of the extent to spare at each end, but never past zero.
    fn new(held @ [low, high]: [f64; 2], [below, above]: [f64; 2]) -> Self {
        let away = |end: f64, by: f64| if (end + by) * end <= 0.0 { 0.0 } else { end + by };
        Self { held, roomy: [away(low, -below * (high - low)), away(high, above * (high - low))] }
    }

    fn of_values(selection: &Selection, kind: ChartKind, is_horizontal: bool, style: &ChartStyle) -> Self {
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
    fn of_numbers(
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
    fn hidden_ticks(&self, style: &ChartStyle) -> AxisLabels {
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
    fn of_powers(selection: &Selection, given: Option<[f64; 2]>, parts: f64, style: &ChartStyle) -> Self {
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
    fn of_time(x: &Series, has_days: bool, least_gap: f64, width: f64, style: &ChartStyle) -> Self {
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
    fn spaced(width: f64, em: f64, axis: impl Fn(f64) -> Self) -> Self {
        let parts = |label: f64| (width / (label + 2.2 * em)).min(10.0);
        axis(parts(axis(parts(2.0 * em)).labels.widest()))
    }

    /// A line runs from edge to edge, while dots lie between round numbers.
    fn of_x(x: &Series, given: Option<[f64; 2]>, kind: ChartKind, width: f64, style: &ChartStyle) -> Self {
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
