//! `text`.

use std::sync::Arc;

use kurbo::{Affine, Size};

use super::common::{COLOR, W};
use super::{Body, Kind, Picture, Primary, Sheet};
use crate::assets::label::Lettering;
use crate::assets::shaping::{Request, Shaped, shape};
use crate::display::Glyphs;
use crate::value::{Property, Props, Unit, choice};

static CONTENT: Property<Arc<str>> = Property::text("text", "What it says.").never_inherited();
pub static FONT: Property<Arc<str>> = Property::text("font", "A font family.");
static FONT_SIZE: Property<f64> = Property::number("fontSize", Unit::Length, 48.0, "The size of the font, in pixels.");
static WEIGHT: Property<f64> = Property::number("weight", Unit::Length, 400.0, "From 100, thin, to 900, black.");
static ITALIC: Property<bool> = Property::switch("italic", false, "Whether it is italic.").morphs();
static ALIGN: Property<Align> = Property::choice("align", "Where its lines stand in its box.").morphs();
static LINE_HEIGHT: Property<f64> =
    Property::number("lineHeight", Unit::Fraction, 1.25, "From one line to the next, in font sizes.");
static LETTER_SPACING: Property<f64> =
    Property::number("letterSpacing", Unit::Pixels, 0.0, "Extra room after each letter.");
pub static REVEAL_BY: Property<RevealBy> = Property::choice("revealBy", "What `reveal` brings in, one after another.");

choice! {
    enum Align { Left = "left", Center = "center", Right = "right" }
}

choice! {
    pub enum RevealBy { Glyph = "glyph", Word = "word", Line = "line", Item = "item" }
}

pub static TEXT: Kind = Kind {
    names: &["text"],
    doc: "Plain text. It wraps at `w` when given one.",
    primary: Primary::Prop(&CONTENT.prop),
    own: &[
        &CONTENT.prop,
        &COLOR.prop,
        &FONT.prop,
        &FONT_SIZE.prop,
        &WEIGHT.prop,
        &ITALIC.prop,
        &ALIGN.prop,
        &LINE_HEIGHT.prop,
        &LETTER_SPACING.prop,
        &REVEAL_BY.prop,
    ],
    body: Body::Picture(Picture { rigid: true, ..Picture::new(|props| shaped(props).size, paint) }),
};

/// The lettering of a sprite that has `font`.
pub fn lettering(props: &dyn Props, size: f64) -> Lettering {
    Lettering { font: props.get(&FONT), ..Lettering::new(size) }
}

fn shaped(props: &dyn Props) -> Arc<Shaped> {
    let width = props.get(&W).unwrap_or(f64::INFINITY);
    let numbers =
        [props.get(&FONT_SIZE), props.get(&WEIGHT), props.get(&LINE_HEIGHT), props.get(&LETTER_SPACING), width];
    shape(&Request {
        text: props.get(&CONTENT),
        font: props.get(&FONT),
        numbers: numbers.map(|number| (number as f32).to_bits()),
        italic: props.get(&ITALIC),
        align: props.get(&ALIGN) as u8,
    })
}

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    let color = props.get(&COLOR);
    for run in &shaped(props).runs {
        sheet.items().extend(
            color.draw(size.to_rect(), &|brush| Glyphs { run: run.clone(), transform: Affine::IDENTITY, brush }.into()),
        );
    }
}
