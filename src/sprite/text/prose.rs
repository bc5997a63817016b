//! `text` and `markdown`.

use std::sync::Arc;

use kurbo::Size;

use super::math::{MACROS, formula_warnings};
use super::printer::Printer;
use super::{
    FONT, FONT_SIZE, ITALIC, LETTER_SPACING, LINE_HEIGHT, REVEAL_BY, REWRAPPING, WEIGHT, missing_glyphs, scale, setting,
};
use crate::assets::typeset::{self, Align, Markup, Page, RevealBy, Setting, formulas_in, missing_characters};
use crate::source::{Code, Diagnostic, Span};
use crate::sprite::common::{COLOR, W};
use crate::sprite::parts::PartHook;
use crate::sprite::{Body, Kind, Picture, Primary, Sheet};
use crate::value::{Prop, Property, Props};

static PLAIN: Property<Arc<str>> = Property::text("text", "What it says.").never_inherited();
static MARKED: Property<Arc<str>> = Property::text("markdown", "What it says, in Markdown.").never_inherited();
static ALIGN: Property<Align> =
    Property::choice("align", "Where its lines stand in its box. `start` is the right in a right-to-left script.")
        .morphs();

pub static TEXT: Kind = Kind {
    names: &["text"],
    doc: "Plain text. It wraps at `w` when given one.",
    primary: Primary::Prop(&PLAIN.prop),
    own: &own(&PLAIN.prop),
    body: body::<false>(),
};

pub static MARKDOWN: Kind = Kind {
    names: &["markdown"],
    doc: "Text with emphasis, code, maths, headings and lists. It wraps at `w` when given one.",
    primary: Primary::Prop(&MARKED.prop),
    own: &with_macros(own(&MARKED.prop)),
    body: body::<true>(),
};

const fn own(content: &'static Prop) -> [&'static Prop; 10] {
    [
        content,
        &COLOR.prop,
        &FONT.prop,
        &FONT_SIZE.prop,
        &WEIGHT.prop,
        &ITALIC.prop,
        &ALIGN.prop,
        &LINE_HEIGHT.prop,
        &LETTER_SPACING.prop,
        &REVEAL_BY.prop,
    ]
}

const fn with_macros(own: [&'static Prop; 10]) -> [&'static Prop; 11] {
    let mut all = [&MACROS.prop; 11];
    all.split_at_mut(own.len()).0.copy_from_slice(&own);
    all
}

const SPANS: PartHook = PartHook {
    list: |props, size| printer(&page(props, true), props, size).map(|printer| printer.parts()).unwrap_or_default(),
    has_fills: false,
    hint: "name one with `[its words]{#name}`",
};

const fn body<const IS_MARKDOWN: bool>() -> Body {
    Body::Picture(Picture {
        rigid: true,
        rewrapped_by: &REWRAPPING,
        reveals: true,
        family: Some("text"),
        outlines: Some(|props| super::outlines(&page(props, IS_MARKDOWN))),
        takes_text_defaults: IS_MARKDOWN,
        items: Some(|props| page(props, IS_MARKDOWN).count(RevealBy::Item)),
        parts: if IS_MARKDOWN { Some(SPANS) } else { None },
        check: Some(|props, place| check(props, place, IS_MARKDOWN)),
        ..Picture::new(
            |props| page(props, IS_MARKDOWN).size * scale(props),
            |props, size, sheet| paint(&page(props, IS_MARKDOWN), props, size, sheet),
        )
    })
}

fn page(props: &dyn Props, is_markdown: bool) -> Arc<Page> {
    let (content, markup) = if is_markdown { (&MARKED, Markup::Markdown) } else { (&PLAIN, Markup::Plain) };
    let macros = if is_markdown { props.get(&MACROS) } else { Arc::default() };
    typeset::page(
        &props.get(content),
        &markup,
        &Setting { align: props.get(&ALIGN), macros, ..setting(props) },
        props.resources(),
    )
}

fn printer<'a>(page: &'a Page, props: &dyn Props, size: Size) -> Option<Printer<'a>> {
    // With a `w` the lines are aligned in it already. Without one, a layout can still stretch the box.
    let across = match props.get(&ALIGN) {
        _ if props.get(&W).is_some() => 0.0,
        Align::Start | Align::Justify if page.is_right_to_left => 1.0,
        Align::Start | Align::Justify | Align::Left => 0.0,
        Align::Center => 0.5,
        Align::Right => 1.0,
    };
    Printer::new(page, props, size, across)
}

fn paint(page: &Page, props: &dyn Props, size: Size, sheet: &mut Sheet) {
    if let Some(printer) = printer(page, props, size) {
        printer.print(sheet, |_| printer.plain());
    }
}

fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span, is_markdown: bool) -> Vec<Diagnostic> {
    if is_markdown {
        return check_markdown(&props.get(&MARKED), &props.get(&MACROS), props.get(&FONT), place(&MARKED), props);
    }
    let missing = missing_characters(&props.get(&PLAIN), props.get(&FONT), props.resources());
    Vec::from_iter(missing_glyphs(&missing, place(&PLAIN)))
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
