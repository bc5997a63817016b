//! `text` and `markdown`.

use std::sync::Arc;

use kurbo::Size;

use super::math::{MACROS, formula_warnings};
use super::printer::Printer;
use super::source::{FILE, MARKDOWN_FILE, Wording, hidden_file};
use super::{
    ACCENT, FONT, FONT_SIZE, ITALIC, LETTER_SPACING, LINE_HEIGHT, REVEAL_BY, REWRAPPING, WEIGHT, missing_glyphs, scale,
    setting,
};
use crate::assets::typeset::{self, Align, EM, Markup, Page, RevealBy, Setting, formulas_in, missing_characters};
use crate::source::{Code, Diagnostic, Span};
use crate::sprite::common::{COLOR, H, W};
use crate::sprite::parts::PartHook;
use crate::sprite::{Body, Kind, Picture, Primary, Sheet};
use crate::value::{Change, Prop, Property, Props, Type, Value, choice};

static PLAIN: Property<Arc<str>> = Property::text("text", "What it says.").never_inherited();
static MARKED: Property<Value> = Property::new(
    "markdown",
    Type::LinkingText(Wording::link),
    Value::None,
    Change::Morph,
    "What it says, in Markdown.",
)
.never_inherited();
static BALANCE: Property<bool> = Property::switch(
    "balance",
    false,
    "Whether up to six wrapped lines are made about equally long, as suits a title.",
)
.morphs();
static FIT: Property<TextFit> = Property::choice(
    "fit",
    "`shrink` makes the font smaller until the text fits `w` and `h`. With only a `w`, it shrinks instead of wrapping.",
)
.morphs();
static ALIGN: Property<Align> =
    Property::choice("align", "Where its lines stand in its box. `start` is the right in a right-to-left script.")
        .morphs();

choice! {
    enum TextFit { None = "none", Shrink = "shrink" }
}

pub static TEXT: Kind = Kind {
    names: &["text"],
    doc: "Plain text. It wraps at `w` when given one.",
    primary: Primary::Prop(&PLAIN.prop),
    own: &own(&PLAIN.prop, &FILE.prop),
    body: body::<false>(),
};

pub static MARKDOWN: Kind = Kind {
    names: &["markdown"],
    doc: "Text with emphasis, code, maths, headings, lists, tables and images. It wraps at `w` when given one.",
    primary: Primary::Prop(&MARKED.prop),
    own: &with_markup(own(&MARKED.prop, &MARKDOWN_FILE.prop)),
    body: body::<true>(),
};

const fn own(content: &'static Prop, file: &'static Prop) -> [&'static Prop; 13] {
    [
        content,
        file,
        &COLOR.prop,
        &FONT.prop,
        &FONT_SIZE.prop,
        &WEIGHT.prop,
        &ITALIC.prop,
        &ALIGN.prop,
        &BALANCE.prop,
        &FIT.prop,
        &LINE_HEIGHT.prop,
        &LETTER_SPACING.prop,
        &REVEAL_BY.prop,
    ]
}

const fn with_markup(own: [&'static Prop; 13]) -> [&'static Prop; 15] {
    let mut all = [&MACROS.prop; 15];
    all[own.len()] = &ACCENT.prop;
    all.split_at_mut(own.len()).0.copy_from_slice(&own);
    all
}

const SPANS: PartHook = PartHook {
    list: |props, size| printer(&page(props, true), props, size).map(|printer| printer.parts()).unwrap_or_default(),
    has_fills: false,
    hint: "name one with `[its words]{#name}`, or in a formula with `\\part{name}{…}`",
};

const fn body<const IS_MARKDOWN: bool>() -> Body {
    Body::Picture(Picture {
        rigid: true,
        rewrapped_by: &REWRAPPING,
        reveals: true,
        family: Some("text"),
        outlines: Some(|props| super::outlines(&page(props, IS_MARKDOWN).0)),
        takes_text_defaults: IS_MARKDOWN,
        items: Some(|props| page(props, IS_MARKDOWN).0.count(RevealBy::Item)),
        parts: if IS_MARKDOWN { Some(SPANS) } else { None },
        check: Some(|props, place| check(props, place, IS_MARKDOWN)),
        ..Picture::new(
            |props| {
                let (page, scale) = page(props, IS_MARKDOWN);
                page.size * scale
            },
            |props, size, sheet| paint(&page(props, IS_MARKDOWN), props, size, sheet),
        )
    })
}

fn primary(is_markdown: bool) -> &'static Prop {
    if is_markdown { &MARKED.prop } else { &PLAIN.prop }
}

/// A page, and the pixels for each of its units.
type ScaledPage = (Arc<Page>, f64);

fn page(props: &dyn Props, is_markdown: bool) -> ScaledPage {
    let Wording { text, images } = Wording::of(primary(is_markdown), props);
    let (markup, macros) =
        if is_markdown { (Markup::Markdown, props.get(&MACROS)) } else { (Markup::Plain, Arc::default()) };
    let setting = Setting { align: props.get(&ALIGN), balanced: props.get(&BALANCE), macros, images, ..setting(props) };
    let scale = scale(props);
    if props.get(&FIT) == TextFit::None || scale == 0.0 {
        return (typeset::page(&text, &markup, &setting, props.resources()), scale);
    }
    let height = props.get(&H).map(|height| height / (scale * EM));
    let (page, share) = typeset::shrunk(&text, &markup, &setting, height, props.resources());
    (page, scale * share)
}

fn printer<'a>((page, scale): &'a ScaledPage, props: &dyn Props, size: Size) -> Option<Printer<'a>> {
    // With a `w` the lines are aligned in it already. Without one, a layout can still stretch the box.
    let across = match props.get(&ALIGN) {
        _ if props.get(&W).is_some() => 0.0,
        Align::Start | Align::Justify if page.is_right_to_left => 1.0,
        Align::Start | Align::Justify | Align::Left => 0.0,
        Align::Center => 0.5,
        Align::Right => 1.0,
    };
    Printer::at_scale(page, *scale, props, size, across)
}

fn paint(page: &ScaledPage, props: &dyn Props, size: Size, sheet: &mut Sheet) {
    if let Some(printer) = printer(page, props, size) {
        printer.print(sheet, |_| printer.plain());
    }
}

fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span, is_markdown: bool) -> Vec<Diagnostic> {
    let primary = primary(is_markdown);
    let file = if is_markdown { &MARKDOWN_FILE.prop } else { &FILE.prop };
    let at = place(if props.value(primary) == Value::None { file } else { primary });
    let text = Wording::of(primary, props).text;
    let mut found = Vec::from_iter(hidden_file(primary, props, place));
    if is_markdown {
        found.extend(check_markdown(&text, &props.get(&MACROS), props.get(&FONT), at, props));
    } else {
        found.extend(missing_glyphs(&missing_characters(&text, props.get(&FONT), props.resources()), at));
    }
    found
}

/// The faults in the formulas and the characters of a text that is written at `at`.
pub fn check_markdown(text: &str, macros: &Arc<str>, font: Arc<str>, at: Span, props: &dyn Props) -> Vec<Diagnostic> {
    let formulas = if text.contains('$') { formulas_in(text, macros, props.resources()) } else { Vec::new() };
    let errors = formulas.into_iter().flat_map(|(source, formula)| match formula {
        Ok(formula) => formula_warnings(&formula, at),
        Err(error) => {
            let message = format!("bad LaTeX in `${source}$`: {}", error.message);
            vec![Diagnostic::error(Code::BadValue, at, message).hint("correct it, or write `\\$` for a dollar sign")]
        }
    });
    errors.chain(missing_glyphs(&missing_characters(text, font, props.resources()), at)).collect()
}
