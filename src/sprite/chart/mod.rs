//! `chart`: the series are picked from the data and laid out as marks, which a frame then only paints.

mod axis;
mod labels;
mod marks;
mod options;
mod outlines;
mod parts;
mod pie;
mod plane;
mod plots;
mod series;
mod series_path;
mod style;
mod time_ticks;

use std::sync::Arc;

use kurbo::Size;

use super::common::{COLOR, REVEAL};
use super::data::{DATA, DECIMAL, DataSource, Names, WrittenFormat, faults};
use super::parts::{PARTS, PartHook, Parts};
use super::text::FONT;
use super::{Body, Kind, Picture, Primary, Sheet, proportional};
use crate::source::{Diagnostic, Result, Span};
use crate::value::{Change, PartMap, Prop, Property, Props, Type, Unit, Value, choice};
use marks::ChartMarks;
use options::{Colors, Limits, Titles};
use series::Selection;
use style::ChartStyle;

static KIND: Property<ChartKind> =
    Property::choice("kind", "How the numbers are shown. `chart: pie` says it too.").morphs();
static LABEL: Property<Option<Arc<Names>>> = Property::data(
    "label",
    Type::Plain(options::read_label),
    Change::Morph,
    "The column that names the rows, or gives their x. By default, the first.",
);
static SERIES: Property<Option<Arc<Names>>> = Property::data(
    "series",
    Type::Plain(Names::read),
    Change::Morph,
    "The column to draw, or a list of them. By default, all the others that have numbers.",
);
static RANGE: Property<Option<Arc<Limits>>> = Property::data(
    "range",
    Type::Plain(Limits::read),
    Change::Morph,
    "`[low, high]` for the values, or `[[x0, x1], [low, high]]` where x is a number too. By default it fits the data.",
);
static COLORS: Property<Option<Arc<Colors>>> = Property::data(
    "colors",
    Type::Plain(Colors::read),
    Change::Morph,
    "A list of colours for the series (or a pie's wedges), or a mapping from the names of series and labels.",
);
static FORMAT: Property<Option<Arc<WrittenFormat>>> = Property::data(
    "format",
    Type::Plain(|node| WrittenFormat::parse(node).map(Value::data)),
    Change::Morph,
    "How values are written, such as `\"$,.0f\"` or `\".1%\"`. By default they keep the data's currency or percent sign.",
);
static STACKED: Property<bool> =
    Property::switch("stacked", false, "Whether the series of bars or areas stand on one another.").morphs();
static HORIZONTAL: Property<bool> =
    Property::switch("horizontal", false, "Whether bars run from left to right, which suits long labels.").morphs();
static LOG: Property<bool> = Property::switch("log", false, "Whether the axis of values is logarithmic.").morphs();
static TITLES: Property<Option<Arc<Titles>>> = Property::data(
    "titles",
    Type::Plain(Titles::read),
    Change::Morph,
    "The names of the axis along the bottom and of the one up the side, as `[x, y]`. They take inline markdown.",
);
static VALUES: Property<AutoSwitch> =
    Property::choice("values", "Whether marks show their values. By default, bars and wedges do where they fit.")
        .morphs();
static LEGEND: Property<AutoSwitch> =
    Property::choice("legend", "Whether the series are named above the chart. By default, if there are several.")
        .morphs();
static INNER: Property<f64> =
    Property::number("inner", Unit::Fraction, 0.0, "The radius of a pie's hole, as a fraction of the whole.");
static FONT_SIZE: Property<Option<f64>> = Property::new(
    "fontSize",
    Type::Number(Unit::Length),
    Value::None,
    Change::Morph,
    "The size of the labels, in pixels. By default it follows the chart's size.",
);

choice! {
    enum ChartKind { Bar = "bar", Line = "line", Area = "area", Pie = "pie", Scatter = "scatter" }
}

choice! {
    enum AutoSwitch { Auto = "auto", Yes = "true", No = "false" }
}

impl AutoSwitch {
    fn or(self, usually: bool) -> bool {
        self == Self::Yes || self == Self::Auto && usually
    }
}

pub static CHART: Kind = Kind {
    names: &["chart"],
    doc: "A bar, line, area, pie or scatter chart, 800x450 unless told. When its data changes, its marks glide.",
    primary: Primary::Prop(&DATA.prop),
    own: &[
        &DATA.prop,
        &KIND.prop,
        &LABEL.prop,
        &SERIES.prop,
        &RANGE.prop,
        &COLORS.prop,
        &FORMAT.prop,
        &STACKED.prop,
        &HORIZONTAL.prop,
        &LOG.prop,
        &TITLES.prop,
        &VALUES.prop,
        &LEGEND.prop,
        &INNER.prop,
        &DECIMAL.prop,
        &COLOR.prop,
        &FONT.prop,
        &FONT_SIZE.prop,
    ],
    body: Body::Picture(Picture {
        sizes_itself: false,
        reveals: true,
        family: Some("chart"),
        takes_text_defaults: true,
        parts: Some(PartHook {
            list: parts,
            has_fills: false,
            hint: "its parts are the labels and series of its data",
        }),
        check: Some(check),
        ..Picture::new(|props| proportional(Size::new(800.0, 450.0), props), paint)
    }),
};

fn selection(source: &DataSource, props: &dyn Props) -> Arc<Result<Selection>> {
    let inputs = [&KIND.prop, &LABEL.prop, &SERIES.prop, &STACKED.prop, &HORIZONTAL.prop, &LOG.prop, &DECIMAL.prop]
        .map(|prop| props.value(prop));
    source.remember(inputs.into(), || Selection::pick(&source.data, props))
}

fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic> {
    let Some(source) = props.get(&DATA) else { return Vec::new() };
    let found = match &*selection(&source, props) {
        Ok(selection) => selection.warnings.clone(),
        // The error that is remembered may point at another sprite's fields.
        Err(_) => Vec::from_iter(Selection::pick(&source.data, props).err()),
    };
    faults(found, &source.data, props, place(&DATA))
}

/// Reads the marks of a chart of this size. The second argument gives its parts.
fn with_marks<T>(
    props: &dyn Props,
    size: Size,
    read: impl FnOnce(&ChartMarks, &dyn Fn() -> Arc<PartMap>) -> T,
) -> Option<T> {
    let source = props.get(&DATA)?;
    let Ok(selection) = &*selection(&source, props) else { return None };
    // The first is the data itself, which a result that it keeps must not hold on to.
    let inputs = CHART.own[1..].iter().map(|prop| props.value(prop)).chain([Value::Pair(size.to_vec2())]);
    let marks = source.remember(inputs.collect(), || {
        let (style, mut marks) = (ChartStyle::new(props, size, selection), ChartMarks::default());
        match props.get(&KIND) {
            _ if size.min_side() < 1.0 => {}
            ChartKind::Pie => pie::lay_out(selection, &source.data, &style, &mut marks),
            _ => plots::lay_out(selection, &source.data, &style, &mut marks),
        }
        marks
    });
    Some(read(&marks, &|| marks.parts(|row| selection.label(&source.data, row).into()).clone()))
}

fn parts(props: &dyn Props, size: Size) -> Parts {
    Parts { map: with_marks(props, size, |_, parts| parts()).unwrap_or_default(), ..Parts::default() }
}

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    with_marks(props, size, |marks, parts| match props.get(&PARTS) {
        Some(styles) => marks.paint_styled(props.get(&REVEAL), &styles, &parts(), sheet),
        None => marks.paint(props.get(&REVEAL), sheet),
    });
}
