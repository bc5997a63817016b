//! A property is declared once. Its parsing, errors, inheritance, animation and documentation follow from that.

use std::marker::PhantomData;
use std::sync::Arc;

use kurbo::{Affine, Vec2};

use super::{FromValue, Paint, PairForm, Type, Unit, Value};
use crate::resources::Resources;

/// A declaration. Each is a `static`, and two are the same property only if they are the same `static`.
#[derive(Debug)]
pub struct Prop {
    pub name: &'static str,
    pub ty: Type,
    pub default: Value,
    pub change: Change,
    /// Whether a morph's replacement takes it from the old sprite.
    pub inherited: bool,
    /// Whether its text is the name of a file, which an editor can complete.
    pub names_file: bool,
    /// Whether it points at sprites or their parts, which an editor can complete.
    pub names_targets: bool,
    pub doc: &'static str,
    /// One bit picked by the name. A sprite keeps the union of its properties' bits, to rule others out quickly.
    pub bit: u64,
}

/// What a `set` with an animation does to a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Interpolate,
    /// It changes at once.
    Switch,
    /// It has no values in between, so the picture morphs.
    Morph,
}

impl PartialEq for Prop {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Prop {}

impl std::hash::Hash for Prop {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// A declaration, with the Rust type in which it is read.
pub struct Property<T> {
    pub prop: Prop,
    read_as: PhantomData<fn() -> T>,
}

impl<T> std::ops::Deref for Property<T> {
    type Target = Prop;

    fn deref(&self) -> &Prop {
        &self.prop
    }
}

impl<T> Property<T> {
    pub const fn new(name: &'static str, ty: Type, default: Value, change: Change, doc: &'static str) -> Self {
        let (mut hash, mut index) = (0_u64, 0);
        while index < name.len() {
            hash = (hash ^ name.as_bytes()[index] as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            index += 1;
        }
        Self {
            prop: Prop {
                name,
                ty,
                default,
                change,
                inherited: true,
                names_file: false,
                names_targets: false,
                doc,
                bit: 1 << (hash >> 58),
            },
            read_as: PhantomData,
        }
    }

    #[must_use]
    pub const fn never_inherited(mut self) -> Self {
        self.prop.inherited = false;
        self
    }

    #[must_use]
    pub const fn naming_a_file(mut self) -> Self {
        self.prop.names_file = true;
        self
    }

    #[must_use]
    pub const fn naming_targets(mut self) -> Self {
        self.prop.names_targets = true;
        self
    }

    /// Makes an animated change morph the picture.
    #[must_use]
    pub const fn morphs(mut self) -> Self {
        self.prop.change = Change::Morph;
        self
    }
}

impl Property<f64> {
    pub const fn number(name: &'static str, unit: Unit, default: f64, doc: &'static str) -> Self {
        Self::new(name, Type::Number(unit), Value::Number(default), Change::Interpolate, doc)
    }
}

impl Property<Option<f64>> {
    /// A number that is derived until it is given.
    pub const fn optional(name: &'static str, unit: Unit, doc: &'static str) -> Self {
        Self::new(name, Type::Number(unit), Value::None, Change::Interpolate, doc)
    }
}

impl Property<u32> {
    pub const fn count(name: &'static str, least: u32, default: u32, doc: &'static str) -> Self {
        Self::new(name, Type::Count { least }, Value::Number(default as f64), Change::Morph, doc)
    }
}

impl Property<Vec2> {
    pub const fn pair(name: &'static str, form: PairForm, default: f64, doc: &'static str) -> Self {
        Self::new(name, Type::Pair(form), Value::Pair(Vec2::new(default, default)), Change::Interpolate, doc)
    }
}

impl Property<bool> {
    pub const fn switch(name: &'static str, default: bool, doc: &'static str) -> Self {
        Self::new(name, Type::Switch, Value::Switch(default), Change::Switch, doc)
    }
}

impl Property<Arc<str>> {
    pub const fn text(name: &'static str, doc: &'static str) -> Self {
        Self::new(name, Type::Text, Value::None, Change::Morph, doc)
    }
}

impl Property<Paint> {
    pub const fn paint(name: &'static str, doc: &'static str) -> Self {
        Self::new(name, Type::Paint, Value::Paint(Paint::None), Change::Interpolate, doc)
    }
}

impl<T> Property<Option<Arc<T>>> {
    /// A value with a structure of its own, which is absent until it is given.
    pub const fn data(name: &'static str, ty: Type, change: Change, doc: &'static str) -> Self {
        Self::new(name, ty, Value::None, change, doc)
    }
}

impl<T: Choice> Property<T> {
    /// The default is the first choice.
    pub const fn choice(name: &'static str, doc: &'static str) -> Self {
        Self::new(name, Type::Choice(T::NAMES), Value::Choice(0), Change::Switch, doc)
    }
}

/// An enum whose variants are written as words. Declare one with `choice!`.
pub trait Choice: Copy + 'static {
    const NAMES: &[&str];
    const ALL: &[Self];

    fn name(self) -> &'static str;

    fn read(node: &crate::source::Node) -> crate::source::Result<Self> {
        Ok(Self::ALL[super::read::choice(node, Self::NAMES)?])
    }
}

macro_rules! choice {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name { $($(#[$doc])* $variant),+ }

        impl $crate::value::Choice for $name {
            const NAMES: &[&str] = &[$($word),+];
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl $crate::value::FromValue for $name {
            fn from_value(value: $crate::value::Value) -> Self {
                let all = <Self as $crate::value::Choice>::ALL;
                let index = if let $crate::value::Value::Choice(index) = value { index.into() } else { 0 };
                *all.get(index).unwrap_or(&all[0])
            }
        }
    };
}
pub(crate) use choice;

/// The properties of one sprite at one moment.
pub trait Props {
    fn value(&self, prop: &'static Prop) -> Value;

    /// Where a property is heading.
    fn model(&self, prop: &'static Prop) -> Value {
        self.value(prop)
    }

    /// From the units in which the sprite is placed to its parent's pixels.
    fn units(&self) -> Affine;

    /// As [`World::time`](super::World::time). A picture that asks for it keeps moving during a hold.
    fn time(&self) -> f64;

    /// The fonts and the cache of the story.
    fn resources(&self) -> &Arc<Resources>;
}

/// `props`, but with whatever value `other` gives for a property.
pub fn overridden<'a>(props: &'a dyn Props, other: impl Fn(&'static Prop) -> Option<Value> + 'a) -> impl Props + 'a {
    Overridden { props, other }
}

struct Overridden<'a, F> {
    props: &'a dyn Props,
    other: F,
}

impl<F: Fn(&'static Prop) -> Option<Value>> Props for Overridden<'_, F> {
    fn value(&self, prop: &'static Prop) -> Value {
        (self.other)(prop).unwrap_or_else(|| self.props.value(prop))
    }

    fn units(&self) -> Affine {
        self.props.units()
    }

    fn time(&self) -> f64 {
        self.props.time()
    }

    fn resources(&self) -> &Arc<Resources> {
        self.props.resources()
    }
}

impl dyn Props + '_ {
    pub fn get<T: FromValue>(&self, property: &'static Property<T>) -> T {
        T::from_value(self.value(property))
    }
}
