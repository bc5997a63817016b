//! `code`.

use std::sync::Arc;

use kurbo::{Rect, Shape, Size};

use super::highlight::Highlight;
use super::printer::{Accent, Printer};
use super::{
    FONT, FONT_SIZE, ITALIC, LETTER_SPACING, LINE_HEIGHT, REVEAL_BY, REWRAPPING, WEIGHT, constant_text, missing_glyphs,
    read_verbatim, scale, setting,
};
use crate::assets::typeset::{self, EM, Form, Markup, Page, RevealBy, Tone, missing_characters, syntax};
use crate::source::{Code, Diagnostic, Node, Result, Span, nearest, suggest};
use crate::sprite::common::{COLOR, REVEAL};
use crate::sprite::parts::PartHook;
use crate::sprite::{Body, Kind, Picture, Piece, PieceKind, Primary, Sheet, Structure};
use crate::value::expr::constant;
use crate::value::{Change, Context, Prop, Property, Props, Target, Type, Value, lerp, read};

/// The opacity of the lines that are not highlighted.
const DIMMED: f64 = 0.35;
/// The opacity of the band behind those that are.
const BAND: f64 = 0.1;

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
    "A language's name or file extension, such as `rust` or `py`. Without one the code is not coloured.",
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
    "The lines that stand out, such as `[2, 4-6]`, or `none`.",
)
.never_inherited();

pub static CODE: Kind = Kind {
    names: &["code"],
    doc: "Source code, coloured by its syntax.",
    primary: Primary::Prop(&SOURCE.prop),
    own: &[
        &SOURCE.prop,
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
            list: |props, size| Printer::new(&page(props), props, size, 0.0).map(|it| it.parts()).unwrap_or_default(),
            has_fills: false,
            hint: "its parts are its lines, from `line1` on",
        }),
        check: Some(check),
        structure: Some(|props, _| Some(Structure::Listing(props.get(&SOURCE)))),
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

fn page(props: &dyn Props) -> Arc<Page> {
    let (language, theme, has_numbers) = (props.get(&LANGUAGE), props.get(&THEME), props.get(&LINE_NUMBERS));
    typeset::page(
        &props.get(&SOURCE),
        &Markup::Code { language, theme, has_numbers },
        &setting(props),
        props.resources(),
    )
}

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    let (page, highlight) = (page(props), props.get(&HIGHLIGHT).unwrap_or_default());
    let Some(printer) = Printer::new(&page, props, size, 0.0) else { return };
    for band in &highlight.bands {
        let [top, bottom] = [band.top, band.bottom].map(|lines| depth(&page, lines));
        let area = Rect::new(printer.area.x0, top, printer.area.x1, bottom).inflate(0.4 * EM, 0.0);
        let form = Form::Path(Arc::new(area.to_rounded_rect(0.2 * EM).to_path(0.01)));
        let paint = Tone::Faint((BAND * band.strength * props.get(&REVEAL)) as f32).paint(&printer.color);
        let item = paint.draw(printer.area, &|brush| form.item(printer.transform, brush));
        sheet.add(Piece::new(PieceKind::Guide, "highlight", printer.transform.transform_rect_bbox(area))).extend(item);
    }
    printer.print(sheet, |line| Accent { opacity: lerp(1.0, DIMMED, highlight.dimming_of(line)), ..printer.plain() });
}

/// How far down the page so many lines reach. A line that wraps is higher than the others.
fn depth(page: &Page, lines: f64) -> f64 {
    let edge = |lines: usize| page.bottoms[..lines.min(page.bottoms.len())].last().copied().unwrap_or(0.0);
    lerp(edge(lines as usize), edge(lines.ceil() as usize), lines.max(0.0).fract())
}

fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic> {
    let code = props.get(&SOURCE);
    let count = code.trim_end_matches('\n').split('\n').count();
    let last = props.get(&HIGHLIGHT).and_then(|highlight| Some(highlight.bands.last()?.bottom));
    let beyond = last.filter(|last| *last > count as f64).map(|last| {
        Diagnostic::warning(Code::BadValue, place(&HIGHLIGHT), format!("this code has no line {last}"))
            .hint(format!("its last line is {count}"))
    });
    beyond
        .into_iter()
        .chain(missing_glyphs(&missing_characters(&code, props.get(&FONT), props.resources()), place(&SOURCE)))
        .collect()
}
