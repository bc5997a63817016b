//! `text`, `markdown`, `code` and `math`, and what they share.

mod code;
mod font;
mod highlight;
mod math;
mod printer;
mod prose;
mod scroll;
mod source;

use std::sync::Arc;

pub use code::CODE;
pub use font::{FONT, read_font};
pub use highlight::{BAND, DIMMED, Highlight, depth_of_lines};
pub use math::MATH;
pub use prose::{MARKDOWN, TEXT, check_markdown};

use super::artwork::Outlines;
use super::common::{IS_LIVE, W};
use crate::assets::label::Lettering;
pub use crate::assets::typeset::RevealBy;
use crate::assets::typeset::{EM, Page, Setting};
use crate::source::{Code, Diagnostic, Node, Result, Span, text_trap};
use crate::value::expr::{Expr, expand_var};
use crate::value::{Change, Context, Paint, Prop, Property, Props, Target, Type, Unit, Value, read};

static FONT_SIZE: Property<f64> = Property::number("fontSize", Unit::Length, 48.0, "The size of the font, in pixels.");
static WEIGHT: Property<f64> = Property::new(
    "weight",
    Type::Plain(font::read_weight),
    Value::Number(400.0),
    Change::Interpolate,
    "From 100, thin, to 900, black, or a name such as `bold`.",
);
static ITALIC: Property<bool> = Property::switch("italic", false, "Whether it is italic.").morphs();
static LINE_HEIGHT: Property<f64> =
    Property::number("lineHeight", Unit::Fraction, 1.25, "From one line to the next, in font sizes.");
static LETTER_SPACING: Property<f64> =
    Property::number("letterSpacing", Unit::Pixels, 0.0, "Extra room after each letter, in pixels.");
pub static REVEAL_BY: Property<RevealBy> = Property::choice(
    "revealBy",
    "What `reveal` brings in, one after another. `stroke` writes each glyph: its outline, then its fill.",
);

pub static ACCENT: Property<Paint> =
    Property::paint("accent", "The colour of links, bullets and rules, and of `[words]{color=accent}`.");

static REWRAPPING: [&Prop; 3] = [&FONT_SIZE.prop, &WEIGHT.prop, &LETTER_SPACING.prop];

/// The lettering of a sprite that has `font`.
pub fn lettering(props: &dyn Props, size: f64) -> Lettering {
    Lettering { font: props.get(&FONT), ..Lettering::new(props.resources(), size) }
}

/// Emoji are pictures, so a text that holds one has no outlines.
fn outlines(page: &Page) -> Option<Outlines> {
    /// A word or two, or a short formula.
    const FEW_GLYPHS: usize = 16;
    Outlines::counted(page.count(RevealBy::Glyph), FEW_GLYPHS, 0)
        .filter(|_| !page.marks.iter().any(|mark| mark.form.is_colored()))
}

/// From the units of a page to pixels.
fn scale(props: &dyn Props) -> f64 {
    props.get(&FONT_SIZE).max(0.0) / EM
}

fn setting(props: &dyn Props) -> Setting {
    // Shaping works in single precision, so no length may be vast.
    let size = props.get(&FONT_SIZE).max(1e-3);
    Setting {
        font: props.get(&FONT),
        weight: props.get(&WEIGHT),
        italic: props.get(&ITALIC),
        line_height: props.get(&LINE_HEIGHT).clamp(0.0, 1e4),
        letter_spacing: (props.get(&LETTER_SPACING) / size).clamp(-1e4, 1e4),
        // So that a number which counts does not shake the words around it.
        tabular: props.get(&IS_LIVE),
        width: props.get(&W).map(|width| width / size),
        ..Setting::default()
    }
}

/// Reads text in which a dollar sign means nothing, unless all of it is one var.
fn read_verbatim(node: &Node, is_latex: bool, context: &mut dyn Context) -> Result<(Node, Arc<str>)> {
    let Expr::Const(node) = expand_var(node, context)? else {
        return Err(node.invalid("this cannot follow a sprite or `time`").hint("change it with `set` or `morph`"));
    };
    let text = read::text(&node)?;
    if let Some(warning) = text_trap(&node, is_latex, context.sources()) {
        context.warn(warning);
    }
    Ok((node, text))
}

fn constant_text(text: Arc<str>) -> Target {
    Target::Const(Value::Text(text))
}

/// The warning for characters that no font has, if there are any.
pub(super) fn missing_glyphs(missing: &[char], at: Span) -> Option<Diagnostic> {
    const MAX_NAMED: usize = 8;
    let names: Vec<_> = missing.iter().take(MAX_NAMED).map(|c| format!("`{c}` (U+{:04X})", u32::from(*c))).collect();
    let message = format!("no font has {}{}", names.join(", "), if missing.len() > MAX_NAMED { ", …" } else { "" });
    let hint = "it is drawn as a box; install a font that has it, or name a font file with `font`";
    (!missing.is_empty()).then(|| Diagnostic::warning(Code::BadValue, at, message).hint(hint))
}
