//! `table`.

mod content;
mod layout;

use std::sync::Arc;

use kurbo::Size;

use self::content::{Formats, MAX_COLUMNS, TableContent};
use self::layout::{TableLayout, TableLook};
use super::common::{COLOR, H, REVEAL, W};
use super::data::{DATA, DECIMAL, DataSource, Names, faults};
use super::parts::{PARTS, PartHook, Parts};
use super::text::{ACCENT, FONT, Highlight};
use super::{Body, Kind, Picture, Primary, Sheet, Structure};
use crate::source::{Code, Diagnostic, Result, Span};
use crate::value::{Change, Prop, Property, Props, Type, Unit, Value};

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
static HIGHLIGHT: Property<Option<Arc<Highlight>>> = Property::data(
    "highlight",
    Type::Plain(Highlight::read),
    Change::Interpolate,
    "The rows that stand out, counted from 1 under the header, such as `[2, 4-6]`, or `none`.",
)
.never_inherited();
static FONT_SIZE: Property<f64> =
    Property::number("fontSize", Unit::Length, 28.0, "In pixels. It shrinks if the table does not fit its box.")
        .morphs();

static LAID_OUT_BY: [&Prop; 5] = [&COLUMNS.prop, &FORMAT.prop, &DECIMAL.prop, &FONT.prop, &FONT_SIZE.prop];

pub static TABLE: Kind = Kind {
    names: &["table"],
    doc: "Rows under a header, with numbers aligned and inline Markdown in cells. `reveal` and `steps: item` bring in one row after another.",
    primary: Primary::Prop(&DATA.prop),
    own: &[
        &DATA.prop,
        &COLUMNS.prop,
        &FORMAT.prop,
        &DECIMAL.prop,
        &HIGHLIGHT.prop,
        &COLOR.prop,
        &ACCENT.prop,
        &FONT.prop,
        &FONT_SIZE.prop,
    ],
    body: Body::Picture(Picture {
        rigid: true,
        reveals: true,
        family: Some("table"),
        takes_text_defaults: true,
        items: Some(|props| with_content(props, |_, content| content.items()).unwrap_or_default()),
        parts: Some(PartHook { list: parts, has_fills: false, hint: "its parts are its rows, by their first cells" }),
        check: Some(check),
        structure: Some(structure),
        highlighted_by: &[&HIGHLIGHT.prop],
        ..Picture::new(natural, paint)
    }),
};

fn content(source: &DataSource, props: &dyn Props) -> Arc<Result<TableContent>> {
    let inputs = [&COLUMNS.prop, &FORMAT.prop, &DECIMAL.prop].map(|prop| props.value(prop));
    source.remember(inputs.into(), || TableContent::pick(&source.data, props))
}

fn with_content<T>(props: &dyn Props, read: impl FnOnce(&DataSource, &TableContent) -> T) -> Option<T> {
    let source = props.get(&DATA)?;
    content(&source, props).as_ref().as_ref().ok().map(|content| read(&source, content))
}

fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic> {
    let Some(source) = props.get(&DATA) else { return Vec::new() };
    let found = match &*content(&source, props) {
        Err(_) => Vec::from_iter(TableContent::pick(&source.data, props).err()),
        Ok(content) if content.columns.len() > MAX_COLUMNS => {
            let message = format!("a table shows at most {MAX_COLUMNS} columns");
            vec![Diagnostic::error(Code::Limit, place(&DATA), message).hint("name the ones to show in `columns`")]
        }
        Ok(TableContent { rows, left_out, warnings, .. }) => {
            let message = format!("this table shows the first {rows} of its {} rows", rows + left_out);
            let cut = Diagnostic::warning(Code::Limit, place(&DATA), message).hint("keep fewer rows, or use a chart");
            let beyond = props.get(&HIGHLIGHT).and_then(|highlight| highlight.line_outside(1..=*rows)).map(|row| {
                Diagnostic::warning(Code::BadValue, place(&HIGHLIGHT), format!("this table has no row {row}"))
                    .hint(format!("it has {rows} under its header"))
            });
            warnings.iter().cloned().chain((*left_out > 0).then_some(cut)).chain(beyond).collect()
        }
    };
    faults(found, &source.data, props, place(&DATA))
}

fn layout(source: &DataSource, content: &TableContent, props: &dyn Props) -> Arc<TableLayout> {
    let inputs = LAID_OUT_BY.into_iter().chain([&W.prop, &H.prop]).map(|prop| props.value(prop));
    let sides = [props.get(&W), props.get(&H)];
    source.remember(inputs.collect(), || TableLayout::fitted(content, props, sides))
}

fn natural(props: &dyn Props) -> Size {
    with_content(props, |source, content| layout(source, content, props).size).unwrap_or_default()
}

/// The layout in a box of this size. A layer's layout or a morph may give it another than it asks for.
fn layout_in(size: Size, source: &DataSource, content: &TableContent, props: &dyn Props) -> Arc<TableLayout> {
    let natural = layout(source, content, props);
    if (natural.size - size).to_vec2().hypot() < 0.01 {
        return natural;
    }
    let inputs = LAID_OUT_BY.into_iter().map(|prop| props.value(prop)).chain([Value::Pair(size.to_vec2())]);
    source.remember(inputs.collect(), || TableLayout::fitted(content, props, [Some(size.width), Some(size.height)]))
}

fn parts(props: &dyn Props, size: Size) -> Parts {
    let map = with_content(props, |source, content| layout_in(size, source, content, props).parts(content).clone());
    Parts { map: map.unwrap_or_default(), ..Parts::default() }
}

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    with_content(props, |source, content| {
        let look = TableLook {
            ink: props.get(&COLOR).plain_color(),
            accent: props.get(&ACCENT),
            reveal: props.get(&REVEAL),
            highlight: props.get(&HIGHLIGHT).unwrap_or_default(),
            styles: props.get(&PARTS),
        };
        layout_in(size, source, content, props).paint(content, &look, sheet);
    });
}

fn structure(props: &dyn Props, size: Size) -> Option<Structure> {
    with_content(props, |source, content| Structure::Table(layout_in(size, source, content, props).grid(content)))
}
