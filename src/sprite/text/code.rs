//! `code`.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use kurbo::{Rect, Shape, Size};

use super::highlight::{BAND, DIMMED, Highlight};
use super::printer::{OwnerLook, Printer};
use super::scroll::{Scroll, depth};
use super::source::{FILE, Wording, hidden_file};
use super::{
    FONT, FONT_SIZE, ITALIC, LETTER_SPACING, LINE_HEIGHT, REVEAL_BY, REWRAPPING, WEIGHT, constant_text, missing_glyphs,
    read_verbatim, scale, setting,
};
use crate::assets::typeset::{self, EM, Listing, MarkForm, Markup, Page, RevealBy, Tone, missing_characters, syntax};
use crate::source::{Code, Diagnostic, Node, Result, Span, nearest, suggest};
use crate::sprite::common::{COLOR, H, REVEAL};
use crate::sprite::parts::PartHook;
use crate::sprite::{Body, Kind, Picture, Piece, PieceKind, Primary, Sheet, Structure};
use crate::value::expr::constant;
use crate::value::{Change, Context, Data, Prop, Property, Props, Target, Type, Value, lerp, read};

/// The opacity of the scroll bar.
const THUMB: f64 = 0.25;

static SOURCE: Property<Arc<str>> = Property::new(
    "code",
    Type::Linked(|node, context| Ok(constant_text(read_verbatim(node, false, context)?.1))),
    Value::None,
    Change::Morph,
    "The code. It is not scanned for expressions.",
)
.never_inherited();
static LANGUAGE: Property<Arc<str>> = Property::new(
    "language",
    Type::Linked(read_language),
    Value::None,
    Change::Morph,
    "A language's name or file extension, such as `rust` or `py`. Without one or a `file`, the code is not coloured.",
);
static THEME: Property<Arc<str>> = Property::new(
    "theme",
    Type::Plain(read_theme),
    Value::None,
    Change::Morph,
    "`dark`, `light`, or a name such as `nord`. The default, `auto`, suits the background that `color` is made for.",
);
static LINE_NUMBERS: Property<bool> =
    Property::switch("lineNumbers", false, "Whether its lines are numbered.").morphs();
static HIGHLIGHT: Property<Option<Arc<Highlight>>> = Property::data(
    "highlight",
    Type::Plain(Highlight::read),
    Change::Interpolate,
    "The lines that stand out, such as `[2, 4-6]`, or `none`. A listing that is higher than its `h` scrolls to them.",
)
.never_inherited();
static LINES: Property<Option<Arc<LineRange>>> = Property::data(
    "lines",
    Type::Plain(LineRange::read),
    Change::Morph,
    "The lines to show, such as `10-24` or `10-`. They keep their numbers. By default, `all`.",
)
.never_inherited();

/// Counted from 1.
#[derive(Debug, PartialEq)]
struct LineRange(RangeInclusive<usize>);

impl LineRange {
    fn read(node: &Node) -> Result<Value> {
        let wrong = || node.expected("a range of lines, counted from 1, such as `10-24`, `10-` or `all`");
        let text = node.text().ok_or_else(wrong)?;
        if text == "all" {
            return Ok(Value::None);
        }
        let (first, last) = text.split_once(['-', '–']).unwrap_or((&text, &text));
        let last = if last.trim().is_empty() { Ok(u32::MAX) } else { last.trim().parse() };
        match (first.trim().parse::<u32>(), last) {
            (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Value::data(Self(first as usize..=last as usize))),
            _ => Err(wrong()),
        }
    }

    fn is_open(&self) -> bool {
        *self.0.end() == u32::MAX as usize
    }
}

impl Data for LineRange {
    fn json(&self) -> serde_json::Value {
        let last = if self.is_open() { String::new() } else { self.0.end().to_string() };
        format!("{}-{last}", self.0.start()).into()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }
}

pub static CODE: Kind = Kind {
    names: &["code"],
    doc: "Source code, coloured by its syntax.",
    primary: Primary::Prop(&SOURCE.prop),
    own: &[
        &SOURCE.prop,
        &FILE.prop,
        &LINES.prop,
        &LANGUAGE.prop,
        &THEME.prop,
        &LINE_NUMBERS.prop,
        &HIGHLIGHT.prop,
        &COLOR.prop,
        &FONT.prop,
        &FONT_SIZE.prop,
        &WEIGHT.prop,
        &ITALIC.prop,
        &LINE_HEIGHT.prop,
        &LETTER_SPACING.prop,
        &REVEAL_BY.prop,
    ],
    body: Body::Picture(Picture {
        rigid: true,
        rewrapped_by: &REWRAPPING,
        colored_by: &[&LANGUAGE.prop],
        reveals: true,
        family: Some("code"),
        outlines: Some(|props| super::outlines(&page(props))),
        items: Some(|props| page(props).count(RevealBy::Item)),
        parts: Some(PartHook {
            list: |props, size| printer(&page(props), props, size).map(|(it, _)| it.parts()).unwrap_or_default(),
            has_fills: false,
            hint: "its parts are its lines, from `line1` on",
        }),
        check: Some(check),
        structure: Some(|props, _| Some(Structure::Listing(shown_lines(props).1.into()))),
        highlighted_by: &[&HIGHLIGHT.prop],
        ..Picture::new(|props| page(props).size * scale(props), paint)
    }),
};

fn read_language(node: &Node, context: &mut dyn Context) -> Result<Target> {
    let name = read::text(&constant(node, context)?)?;
    if !syntax::is_language(&name) {
        let message = format!("there is no language `{name}`, so this code is not coloured");
        let otherwise = "write a name or a file extension, such as `python` or `rs`".to_owned();
        let hint = nearest(&name, syntax::language_names()).map_or(otherwise, |near| format!("did you mean `{near}`?"));
        context.warn(Diagnostic::warning(Code::BadValue, node.span, message).hint(hint));
    }
    Ok(constant_text(name))
}

fn read_theme(node: &Node) -> Result<Value> {
    let name = read::text(node)?;
    let unknown = || node.expected("").hint(suggest(&name, syntax::theme_names(), "write one of"));
    Ok(Value::Text(syntax::theme_named(&name).ok_or_else(unknown)?.into()))
}

/// The one that is given, or else that of the file's extension, or of a name such as `Makefile`.
fn language(props: &dyn Props) -> Arc<str> {
    let given = props.get(&LANGUAGE);
    let Some(file) = props.get(&FILE).filter(|_| given.is_empty()) else { return given };
    let path = Path::new(&*file.name);
    path.extension().or(path.file_name()).unwrap_or_default().to_string_lossy().into()
}

fn page(props: &dyn Props) -> Arc<Page> {
    let listing = Listing {
        language: language(props),
        theme: props.get(&THEME),
        has_numbers: props.get(&LINE_NUMBERS),
        lines: props.get(&LINES).map(|lines| lines.0.clone()),
    };
    typeset::page(&Wording::of(&SOURCE, props).text, &Markup::Code(listing), &setting(props), props.resources())
}

/// With the lines counted from the first that is shown.
fn highlight(props: &dyn Props) -> Arc<Highlight> {
    let highlight = props.get(&HIGHLIGHT).unwrap_or_default();
    match props.get(&LINES) {
        Some(lines) => Arc::new(highlight.skipping(lines.0.start() - 1)),
        None => highlight,
    }
}

fn printer<'a>(page: &'a Page, props: &dyn Props, size: Size) -> Option<(Printer<'a>, Option<Scroll<'a>>)> {
    let mut printer = Printer::new(page, props, size, 0.0)?;
    let scroll = props.get(&H).and_then(|_| Scroll::new(page, &highlight(props), printer.area.height()));
    if let Some(scroll) = &scroll {
        printer.scroll_to(scroll.shown.start);
    }
    Some((printer, scroll))
}

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    let (page, highlight) = (page(props), highlight(props));
    let Some((printer, scroll)) = printer(&page, props, size) else { return };
    let mut tint = |key: &str, area: Rect, opacity: f64| {
        let form = MarkForm::Path(Arc::new(area.to_rounded_rect(0.2 * EM).to_path(0.01)));
        let paint = Tone::Faint((opacity * props.get(&REVEAL)) as f32).paint(&printer.color);
        let item = paint.draw(printer.area, &|brush| form.item(printer.transform, brush));
        sheet.add(Piece::new(PieceKind::Guide, key, printer.transform.transform_rect_bbox(area))).extend(item);
    };
    for band in &highlight.bands {
        let shown = |y: f64| scroll.as_ref().map_or(y, |scroll| y.min(scroll.shown.end).max(scroll.shown.start));
        let [top, bottom] = [band.top, band.bottom].map(|lines| shown(depth(&page, lines)));
        let area = Rect::new(printer.area.x0, top, printer.area.x1, bottom).inflate(0.4 * EM, 0.0);
        tint("highlight", area, BAND * band.strength);
    }
    if let Some(scroll) = &scroll {
        tint("thumb", scroll.thumb(printer.area.x1 + 0.2 * EM), THUMB);
    }
    printer.print(sheet, |line| {
        let in_view = scroll.as_ref().map_or(1.0, |scroll| scroll.opacity_of(line));
        OwnerLook { opacity: in_view * lerp(1.0, DIMMED, highlight.dimming_of(line)), ..printer.plain() }
    });
}

/// The numbers of the lines that are shown, and those lines.
fn shown_lines(props: &dyn Props) -> (RangeInclusive<usize>, String) {
    let (first, last) = props.get(&LINES).map_or((1, usize::MAX), |lines| lines.0.clone().into_inner());
    let code = Wording::of(&SOURCE, props).text;
    let lines: Vec<&str> = code.trim_end_matches('\n').split('\n').take(last).skip(first - 1).collect();
    (first..=first - 1 + lines.len(), lines.join("\n"))
}

fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(hidden_file(&SOURCE, props, place));
    let (shown, code) = shown_lines(props);
    let no_line = |prop: &Prop, line: usize| {
        Diagnostic::warning(Code::BadValue, place(prop), format!("this code has no line {line}"))
    };
    let wanted = props.get(&LINES);
    if let Some(wanted) = &wanted {
        let last = *if wanted.is_open() { wanted.0.start() } else { wanted.0.end() };
        if !shown.contains(&last) {
            let count = Wording::of(&SOURCE, props).text.lines().count();
            found.push(no_line(&LINES, last).hint(format!("its last line is {count}")));
        }
    }
    if let Some(line) = props.get(&HIGHLIGHT).and_then(|highlight| highlight.line_outside(shown.clone())) {
        found.push(no_line(&HIGHLIGHT, line).hint(match wanted {
            Some(_) => format!("it shows lines {} to {}, and they keep their numbers", shown.start(), shown.end()),
            None => format!("its last line is {}", shown.end()),
        }));
    }
    let missing = missing_characters(&code, props.get(&FONT), props.resources());
    found
        .extend(missing_glyphs(&missing, place(if props.get(&SOURCE).is_empty() { &FILE.prop } else { &SOURCE.prop })));
    found
}
