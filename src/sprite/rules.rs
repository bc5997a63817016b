//! What the compiler asks of a type: the values that a new sprite lacks, what it inherits, and its faults.

use smallvec::SmallVec;

use super::attachment::{self, AROUND, ATTACHMENTS, MARGIN};
use super::common::{COLOR, H, W};
use super::parts::PARTS;
use super::shape::{FILL, STROKE};
use super::shape::{LABEL, LABEL_COLOR, LABEL_FONT};
use super::text::{REVEAL_BY, RevealBy, TEXT};
use super::{Body, Kind, Picture, Primary, layer};
use crate::source::{Diagnostic, Entry, Result, Span};
use crate::value::{Paint, Prop, Props, Target, Value};

/// A new sprite, once the story, the sprite that it replaces and the theme have given it their properties.
pub struct NewSprite<'a> {
    pub given: &'a [&'static Prop],
    pub model: &'a dyn Fn(&'static Prop) -> Value,
    pub foreground: Paint,
    /// The entry that names its type, where an error points.
    pub type_entry: &'a Entry,
}

/// The values that a type gives a new sprite, where a property's own default does not suit.
pub type Initial = SmallVec<[(&'static Prop, Value); 3]>;

/// A new sprite that takes the place of another in a morph, before it has inherited anything.
pub struct Replacement<'a> {
    /// What its payload gives it.
    pub given: &'a [&'static Prop],
    /// Whether the old sprite was given a property.
    pub had: &'a dyn Fn(&Prop) -> bool,
    /// Whether it is the layer of a sprite file.
    pub is_file: bool,
}

/// How much of the old sprite's box a replacement does without.
#[derive(Clone, Copy, Default)]
pub struct OwnBox {
    /// Its content decides where it is, and how large.
    pub is_placed: bool,
    /// Its content decides how large it is.
    pub is_sized: bool,
    /// It takes a side that the old sprite was given, but not one that the old content decided.
    pub hugs: bool,
}

/// A sprite that an action has just written to.
pub trait Edited {
    /// The properties that the action wrote, each with its place. There is at least one.
    fn written(&self) -> &[(&'static Prop, Span)];

    fn target(&self, prop: &Prop) -> &Target;

    fn model(&self, prop: &'static Prop) -> Value;

    /// Runs a check on all of its model values.
    fn with_model(&self, check: &dyn Fn(&dyn Props) -> Vec<Diagnostic>) -> Vec<Diagnostic>;

    /// Whether what is at a span was written for this sprite, rather than inherited or held by a style or a theme.
    fn is_stated(&self, span: Span) -> bool;

    /// Whether this or any earlier action has written a property.
    fn has_track(&self, prop: &Prop) -> bool;

    /// Whether its picture is morphing because of the latest change to a property.
    fn is_morphed_by(&self, prop: &Prop) -> bool;

    /// Whether an earlier action that failed would have changed a property, so that its value here may be wrong.
    fn is_unsure(&self, prop: &'static Prop) -> bool;

    /// Whether any action that failed would have written a property.
    fn has_missed(&self, prop: &'static Prop) -> bool;

    /// The type of the child that a name at `span` refers to.
    fn child(&self, name: &str, span: Span) -> Result<&'static Kind>;
}

impl NewSprite<'_> {
    pub fn lacks(&self, prop: &Prop) -> bool {
        !self.given.contains(&prop)
    }
}

impl Replacement<'_> {
    pub fn is_given(&self, prop: &Prop) -> bool {
        self.given.contains(&prop)
    }
}

impl dyn Edited + '_ {
    /// Where the action first wrote a property that passes a test.
    pub fn place(&self, is_wanted: impl Fn(&Prop) -> bool) -> Option<Span> {
        self.written().iter().find(|(prop, _)| is_wanted(prop)).map(|(_, span)| *span)
    }
}

impl Kind {
    /// The values that a new sprite still needs, or the error if it cannot be made.
    pub fn initial_values(&self, new: &NewSprite) -> Result<Initial> {
        if let Primary::Prop(primary) = self.primary
            && primary.default == Value::None
            && new.lacks(primary)
            && self.file_prop().is_none_or(|file| new.lacks(file))
        {
            let Entry { key, value, .. } = new.type_entry;
            let hint = format!("write it after the colon. {}", primary.doc);
            return Err(value.invalid(format!("`{key}` has no value")).hint(hint));
        }
        let mut initial = Initial::new();
        match &self.body {
            Body::Shape(shape) => shape.add_initial_values(new, &mut initial),
            Body::Layer => layer::add_initial_values(new, &mut initial)?,
            Body::Picture(_) if self.has(&COLOR) && new.lacks(&COLOR) => {
                initial.push((&COLOR, Value::Paint(new.foreground.clone())));
            }
            Body::Picture(_) | Body::Nothing => {}
        }
        Ok(initial)
    }

    /// The property that names a file in place of the primary, if it has one.
    pub fn file_prop(&self) -> Option<&'static Prop> {
        self.own.iter().copied().find(|prop| prop.name == "file")
    }

    /// The type whose `defaults` in a theme reach this one too.
    pub fn borrows_defaults_from(&self) -> Option<&'static Self> {
        self.picture().map_or(self.shape().is_some(), |picture| picture.takes_text_defaults).then_some(&TEXT)
    }

    /// Whether one of its properties takes such a default.
    pub fn borrows_default(&self, prop: &Prop) -> bool {
        if self.shape().is_some() { *prop == *LABEL_FONT } else { TEXT.has(prop) }
    }

    /// Whether a sprite that is given this property has to know the foreground of the place where that is written.
    pub fn needs_foreground(&self, prop: &Prop) -> bool {
        *prop == *LABEL
    }

    /// The value of a property that is not given, where that depends on the others.
    #[inline]
    pub fn derived(&self, prop: &Prop, props: &dyn Props) -> Value {
        match self.shape() {
            _ if *prop == *MARGIN => Value::Number(attachment::default_margin(props.get(&AROUND).is_some())),
            Some(shape) if *prop == *LABEL_COLOR && props.value(&LABEL) != Value::None => {
                Value::Paint(shape.readable_color(props))
            }
            _ => Value::None,
        }
    }

    pub fn own_box(&self, new: &Replacement) -> OwnBox {
        match &self.body {
            Body::Shape(shape) => shape.own_box(new),
            Body::Layer => layer::own_box(new),
            Body::Picture(picture) => OwnBox { is_sized: picture.sizes_itself, ..OwnBox::default() },
            Body::Nothing => OwnBox::default(),
        }
    }

    /// Whether a replacement of this type takes an inherited property on, when the old sprite has it at `old`.
    pub fn inherits(&self, prop: &Prop, old: &Target, new: &Replacement) -> bool {
        match &self.body {
            Body::Shape(shape) => shape.inherits(prop, old),
            Body::Layer => layer::inherits(prop, old, new),
            Body::Picture(_) | Body::Nothing => true,
        }
    }

    /// A shape's `fill` and the `color` of a picture of outlines stand for each other. This is the one of them that an
    /// `old` sprite has, and the one of this type that takes it on. A shape that is given only a stroke stays unfilled.
    pub fn paint_from(&self, old: &Self, new: &Replacement) -> Option<(&'static Prop, &'static Prop)> {
        let has_color = |kind: &Self| kind.may_have_outlines() && kind.has(&COLOR);
        let pair = match self.shape() {
            Some(shape) if has_color(old) && !shape.is_open && !new.is_given(&STROKE) => (&COLOR.prop, &FILL.prop),
            None if has_color(self) && old.has(&FILL) => (&FILL.prop, &COLOR.prop),
            _ => return None,
        };
        (!new.is_given(pair.1)).then_some(pair)
    }

    /// The faults that show only in a sprite as a whole.
    pub fn check(&self, sprite: &dyn Edited) -> Vec<Diagnostic> {
        let mut faults = match &self.body {
            Body::Shape(shape) => shape.check(sprite),
            Body::Layer => Vec::from_iter(layer::check(sprite).err()),
            Body::Picture(picture) => self.check_picture(picture, sprite),
            Body::Nothing => Vec::new(),
        };
        faults.extend(self.check_excerpt(sprite));
        if sprite.place(|prop| ATTACHMENTS.contains(&prop)).is_some() {
            faults.extend(attachment::conflict(sprite));
        }
        let styles: Vec<Span> = sprite.written().iter().filter(|it| *it.0 == *PARTS).map(|it| it.1).collect();
        if !styles.is_empty() && !self.own.iter().any(|prop| sprite.is_unsure(prop)) {
            faults.extend(sprite.with_model(&|props| self.check_part_styles(props, &styles)));
        }
        faults
    }

    fn check_picture(&self, picture: &Picture, sprite: &dyn Edited) -> Vec<Diagnostic> {
        let matters = |prop: &Prop| self.own.contains(&prop) || *prop == *W || *prop == *H;
        let (Some(check), Some(first)) = (picture.check, sprite.place(matters)) else { return Vec::new() };
        let earlier = Span { end: first.start, ..first };
        let place = |prop: &Prop| sprite.place(|written| written == prop).unwrap_or(earlier);
        let mut found = sprite.with_model(&|props| check(props, &place));
        // A warning about what an earlier action wrote was given there.
        found.retain(|fault| fault.is_error() || fault.span != earlier);
        found
    }

    /// The setting that makes `reveal` bring in whole items, for a type that can reveal in other ways too.
    pub fn reveal_by_item(&self) -> Option<(&'static Prop, Value)> {
        self.has(&REVEAL_BY).then_some((&REVEAL_BY, Value::Choice(RevealBy::Item as u8)))
    }
}
