//! `table`.

use std::sync::Arc;

use kurbo::{Affine, Point, Rect, Shape, Size};
use peniko::Color;

use super::common::{COLOR, H, REVEAL, W};
use super::data::{DATA, DECIMAL, Format, Name, Names, Source, check_glyphs, traced};
use super::text::{FONT, lettering};
use super::{Body, Kind, Picture, Primary, Sheet};
use crate::assets::data::{Dataset, has_decimal_point, is_number};
use crate::assets::label::{Label, Lettering};
use crate::display::{Brush, Fill};
use crate::source::{Code, Diagnostic, Node, Result, Span};
use crate::value::{Change, Data, Prop, Property, Props, Type, Unit, Value};

/// A table with more cells shows its first rows, and says how many are left.
const MOST_CELLS: usize = 4000;
const MOST_COLUMNS: usize = 100;
/// In bytes.
const LONGEST_CELL: usize = 2000;
// In font sizes.
const GUTTER: f64 = 1.6;
const INSET: f64 = 0.4;
const PADDING: f64 = 0.42;
/// Text wraps to no less than the first, and without a `w` at the second.
const COLUMN_WIDTHS: [f64; 2] = [7.0, 20.0];

static COLUMNS: Property<Option<Arc<Names>>> = Property::data(
    "columns",
    Type::Plain(Names::read),
    Change::Morph,
    "The columns to show, in order. By default, all.",
);
static FORMAT: Property<Option<Arc<Formats>>> = Property::data(
    "format",
    Type::Plain(Formats::read),
    Change::Morph,
    "How the numbers after the first column are written, or a mapping from columns to that. By default, as typed.",
);
static FONT_SIZE: Property<f64> =
    Property::number("fontSize", Unit::Length, 28.0, "In pixels. It shrinks if the table does not fit its box.")
        .morphs();

pub static TABLE: Kind = Kind {
    names: &["table"],
    doc: "Rows under a header, with numbers aligned. `reveal` and `steps: item` bring in one row after another.",
    primary: Primary::Prop(&DATA.prop),
    own: &[&DATA.prop, &COLUMNS.prop, &FORMAT.prop, &DECIMAL.prop, &COLOR.prop, &FONT.prop, &FONT_SIZE.prop],
    body: Body::Picture(Picture {
        rigid: true,
        reveals: true,
        family: Some("table"),
        takes_text_defaults: true,
        items: Some(|props| with_content(props, |_, content| content.items()).unwrap_or_default()),
        check: Some(check),
        ..Picture::new(natural, paint)
    }),
};

/// Each is for the column that it names, or else for all.
#[derive(Debug)]
struct Formats(Vec<(Option<Name>, Format)>);

impl Formats {
    fn read(node: &Node) -> Result<Value> {
        let Some(entries) = node.as_map() else { return Ok(Value::data(Self(vec![(None, Format::parse(node)?)]))) };
        let named = entries.iter().map(|it| Ok((Some((it.key.clone(), it.key_span)), Format::parse(&it.value)?)));
        Ok(Value::data(Self(named.collect::<Result<_>>()?)))
    }

    fn of(&self, column: usize, is_first: bool, data: &Dataset) -> Result<Option<&Format>> {
        for (name, format) in &self.0 {
            let applies = match name {
                Some((name, span)) => data.column(name, *span)? == column,
                None => (!is_first || data.columns().len() == 1) && data.is_numeric(column),
            };
            if applies {
                return Ok(Some(format));
            }
        }
        Ok(None)
    }
}

impl Data for Formats {
    fn json(&self) -> serde_json::Value {
        match &self.0[..] {
            [(None, all)] => all.json(),
            named => named.iter().filter_map(|(name, it)| Some((name.as_ref()?.0.to_string(), it.json()))).collect(),
        }
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| other.json() == self.json())
    }
}

/// The texts that are shown.
#[derive(Default)]
struct Content {
    columns: Vec<Column>,
    has_header: bool,
    rows: usize,
    left_out: usize,
    warnings: Vec<Diagnostic>,
}

struct Column {
    name: String,
    /// The header too.
    cells: Vec<String>,
    is_numeric: bool,
}

impl Content {
    fn pick(data: &Dataset, props: &dyn Props) -> Result<Self> {
        let columns = props.get(&COLUMNS).map_or_else(|| Ok(data.columns().to_vec()), |names| names.columns(data))?;
        let rows = data.rows().min(MOST_CELLS / columns.len().clamp(4, MOST_COLUMNS));
        let mut content = Self { has_header: data.has_header(), rows, left_out: data.rows() - rows, ..Self::default() };
        let formats = props.get(&FORMAT);
        for (index, column) in columns.into_iter().take(MOST_COLUMNS + 1).enumerate() {
            let shortened = |cell: &str| match cell.split_at(cell.floor_char_boundary(LONGEST_CELL)) {
                (all, "") => all.to_owned(),
                (start, _) => format!("{start}…"),
            };
            let mut cells: Vec<String> = data.cells(column).take(rows).map(shortened).collect();
            if let Some(given) = formats.as_ref().map(|it| it.of(column, index == 0, data)).transpose()?.flatten() {
                let numbers = data.numbers(column, props.get(&DECIMAL))?;
                content.warnings.extend(numbers.warning);
                let filled = cells.iter_mut().zip(numbers.values).filter(|(_, value)| !value.is_nan());
                filled.for_each(|(cell, value)| *cell = given.format.apply(value));
            }
            cells.splice(..0, data.has_header().then(|| shortened(&data.name(column))));
            content.columns.push(Column { name: data.name(column), cells, is_numeric: data.is_numeric(column) });
        }
        Ok(content)
    }

    fn items(&self) -> usize {
        self.rows + usize::from(self.left_out > 0)
    }
}

fn content(source: &Source, props: &dyn Props) -> Arc<Result<Content>> {
    let inputs = [&COLUMNS.prop, &FORMAT.prop, &DECIMAL.prop].map(|prop| props.value(prop));
    source.remember(inputs.into(), || Content::pick(&source.data, props))
}

fn with_content<T>(props: &dyn Props, read: impl FnOnce(&Source, &Content) -> T) -> Option<T> {
    let source = props.get(&DATA)?;
    content(&source, props).as_ref().as_ref().ok().map(|content| read(&source, content))
}

fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic> {
    let Some(source) = props.get(&DATA) else { return Vec::new() };
    let found = match &*content(&source, props) {
        Err(_) => Vec::from_iter(Content::pick(&source.data, props).err()),
        Ok(content) if content.columns.len() > MOST_COLUMNS => {
            let message = format!("a table shows at most {MOST_COLUMNS} columns");
            vec![Diagnostic::error(Code::Limit, place(&DATA), message).hint("name the ones to show in `columns`")]
        }
        Ok(Content { rows, left_out, warnings, .. }) => {
            let message = format!("this table shows the first {rows} of its {} rows", rows + left_out);
            let cut = Diagnostic::warning(Code::Limit, place(&DATA), message).hint("keep fewer rows, or use a chart");
            warnings.iter().cloned().chain((*left_out > 0).then_some(cut)).collect()
        }
    };
    let at = place(&DATA);
    found.into_iter().map(|found| traced(found, at)).chain(check_glyphs(&source.data, props, at)).collect()
}

struct Layout {
    size: Size,
    em: f64,
    /// The header too.
    rows: Vec<Row>,
}

struct Row {
    bottom: f64,
    /// Each with its top left corner.
    cells: Vec<(Label, Point)>,
}

/// The part of a number from its decimal mark on, or else what follows its digits.
fn tail(number: &str, has_point: bool) -> &str {
    let mark = number.rfind(if has_point { '.' } else { ',' }).filter(|_| is_number(number));
    let digits_end = || number.rfind(|c: char| c.is_ascii_digit()).map_or(number.len(), |last| last + 1);
    &number[mark.unwrap_or_else(digits_end)..]
}

impl Layout {
    /// At the largest font size, up to the one asked for, at which it fits the sides that are given.
    fn fitted(content: &Content, props: &dyn Props, sides: [Option<f64>; 2]) -> Self {
        let wanted = Self::new(content, props, props.get(&FONT_SIZE), sides);
        let share = |side: Option<f64>, needed: f64| side.map_or(1.0, |side| (side / needed).min(1.0));
        match share(sides[0], wanted.size.width).min(share(sides[1], wanted.size.height)) {
            0.9999.. => wanted,
            share => Self::new(content, props, wanted.em * share, sides),
        }
    }

    fn new(content: &Content, props: &dyn Props, em: f64, [width, height]: [Option<f64>; 2]) -> Self {
        let header = usize::from(content.has_header);
        let plain = lettering(props, em);
        let lettering = |column: &Column, row: usize| match row < header {
            true => plain.clone().weighted(600.0),
            false => Lettering { tabular: column.is_numeric, ..plain.clone().weighted(400.0) },
        };
        let measure = |column: &Column, row: usize, text: &str| lettering(column, row).label(text).size().width;
        // Numbers are set in from the right by what their tails lack, so that their decimal marks line up.
        let indents = |column: &Column| -> Vec<f64> {
            let body = &column.cells[header..];
            let has_point = has_decimal_point(body.iter().map(String::as_str));
            let tails = || body.iter().map(|cell| measure(column, header, tail(cell, has_point)));
            let longest = if column.is_numeric { tails().fold(0.0, f64::max) } else { 0.0 };
            std::iter::repeat_n(0.0, header).chain(tails().map(|tail| (longest - tail).max(0.0))).collect()
        };
        let indents: Vec<Vec<f64>> = content.columns.iter().map(indents).collect();
        let limits = |(column, indents): (&Column, &Vec<f64>)| {
            let cells = || column.cells.iter().enumerate();
            let whole = cells().map(|(row, cell)| measure(column, row, cell) + indents[row]).fold(0.0, f64::max);
            let [least, most] = COLUMN_WIDTHS.map(|width| width * em);
            if column.is_numeric || whole <= least {
                return [whole; 2];
            }
            let words = cells().flat_map(|(row, cell)| cell.split_whitespace().map(move |word| (row, word)));
            let least = words
                .filter(|(_, word)| word.len() < 60)
                .map(|(row, it)| measure(column, row, it))
                .fold(least, f64::max);
            [least, if width.is_some() { whole } else { whole.min(most).max(least) }]
        };
        let limits: Vec<[f64; 2]> = content.columns.iter().zip(&indents).map(limits).collect();
        let gaps = limits.len().saturating_sub(1) as f64;
        let [least, most] =
            [0, 1].map(|end| limits.iter().map(|it| it[end]).sum::<f64>() + (gaps * GUTTER + 2.0 * INSET) * em);
        let total = width.unwrap_or(most).max(least);
        let unwrapped = if total >= most { 1.0 } else { (total - least) / (most - least) };
        let gutter = GUTTER * em + (total - most).max(0.0) / gaps.max(1.0);

        let mut rows: Vec<Row> = (0..header + content.rows).map(|_| Row { bottom: 0.0, cells: Vec::new() }).collect();
        let mut left = INSET * em;
        for ((column, [least, most]), indents) in content.columns.iter().zip(limits).zip(indents) {
            let room = crate::value::lerp(least, most, unwrapped);
            for (row, text) in column.cells.iter().enumerate() {
                let wraps = measure(column, row, text) > room + 0.01;
                let label = if wraps { lettering(column, row).wrapped(room + 0.01) } else { lettering(column, row) }
                    .label(text);
                let x = if column.is_numeric { left + room - indents[row] - label.size().width } else { left };
                rows[row].cells.push((label, Point::new(x, 0.0)));
            }
            left += room + gutter;
        }
        if content.left_out > 0 {
            let note = plain.clone().weighted(400.0).label(&format!("… and {} more rows", content.left_out));
            rows.push(Row { bottom: 0.0, cells: vec![(note, Point::new(INSET * em, 0.0))] });
        }
        let text_height = |row: &Row| row.cells.iter().map(|cell| cell.0.size().height).fold(1.25 * em, f64::max);
        let spare = height.map_or(0.0, |height| height - rows.iter().map(text_height).sum::<f64>());
        let (padding, mut top) = ((spare / (2 * rows.len().max(1)) as f64).max(PADDING * em), 0.0);
        for row in &mut rows {
            row.cells.iter_mut().for_each(|(_, corner)| corner.y = top + padding);
            top += text_height(row) + 2.0 * padding;
            row.bottom = top;
        }
        Self { size: Size::new(total, top), em, rows }
    }
}

fn layout(source: &Source, content: &Content, props: &dyn Props) -> Arc<Layout> {
    let inputs = [&COLUMNS.prop, &FORMAT.prop, &DECIMAL.prop, &FONT.prop, &FONT_SIZE.prop, &W.prop, &H.prop];
    let sides = [props.get(&W), props.get(&H)];
    source.remember(inputs.map(|prop| props.value(prop)).into(), || Layout::fitted(content, props, sides))
}

fn natural(props: &dyn Props) -> Size {
    with_content(props, |source, content| layout(source, content, props).size).unwrap_or_default()
}

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    with_content(props, |source, content| {
        let natural = layout(source, content, props);
        // A layout or a morph may give it another box than it asks for.
        let is_natural = (natural.size - size).to_vec2().hypot() < 0.01;
        let inputs = TABLE.own[1..].iter().map(|prop| props.value(prop)).chain([Value::Pair(size.to_vec2())]);
        let fitted = || Layout::fitted(content, props, [Some(size.width), Some(size.height)]);
        let layout = if is_natural { natural } else { source.remember(inputs.collect(), fitted) };
        layout.paint(content, props.get(&COLOR).plain_color(), props.get(&REVEAL), sheet);
    });
}

impl Layout {
    /// Cells pair by their column and by the first cell of their row.
    fn paint(&self, content: &Content, ink: Color, reveal: f64, sheet: &mut Sheet) {
        let (em, header) = (self.em, usize::from(content.has_header));
        for (index, row) in self.rows.iter().enumerate() {
            let shown = reveal * content.items().max(1) as f64 - index.saturating_sub(header) as f64;
            if shown < 1e-9 {
                break;
            }
            let (ink, is_header) = (ink.multiply_alpha(shown.min(1.0) as f32), index < header);
            let name = content.columns.first().and_then(|first| first.cells.get(index)).filter(|_| !is_header);
            for ((label, corner), column) in row.cells.iter().zip(&content.columns) {
                let edge = if column.is_numeric { label.size().width } else { 0.0 };
                let frame = Rect::from_center_size(*corner + (edge, 0.0), (em, em));
                label.paint(*corner, ink, sheet.piece((name, &column.name), frame));
            }
            let (thickness, alpha) = if is_header { (em / 14.0, 0.6) } else { (em / 28.0, 0.16) };
            let rule = Rect::new(0.0, row.bottom - thickness, self.size.width, row.bottom);
            let (path, brush) = (Arc::new(rule.to_path(1.0)), Brush::Solid(ink.multiply_alpha(alpha)));
            let fill = Fill { path, transform: Affine::IDENTITY, rule: peniko::Fill::NonZero, brush };
            sheet.piece(name, rule).push(fill.into());
        }
    }
}
