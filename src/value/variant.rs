//! The value of a property, and the values between two of them.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use kurbo::{Rect, Vec2};
use peniko::Color;

use super::Paint;
use crate::motion::ColorSpace;

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    None,
    Number(f64),
    Pair(Vec2),
    Switch(bool),
    /// An index into the names of a [`Type::Choice`](super::Type::Choice).
    Choice(u8),
    Text(Arc<str>),
    Paint(Paint),
    Data(Arc<dyn Data>),
}

/// A value with a structure of its own, such as path data.
pub trait Data: Any + Debug + Send + Sync {
    /// How `inspect` shows it.
    fn json(&self) -> serde_json::Value;

    fn equals(&self, other: &Value) -> bool;

    /// The value a fraction `t` of the way to `to`, if there is one.
    fn lerp(&self, _to: &Value, _t: f64, _space: ColorSpace) -> Option<Value> {
        None
    }

    /// What it becomes when it takes the place of an earlier value, if that makes a difference.
    fn replacing(&self, _earlier: &Value) -> Option<Value> {
        None
    }

    /// For a value with named members: this one, with the members that `named` has taken from `over`.
    fn merged(&self, _over: &Value, _named: &Value) -> Option<Value> {
        None
    }
}

pub fn lerp_rect(from: Rect, to: Rect, t: f64) -> Rect {
    Rect::new(lerp(from.x0, to.x0, t), lerp(from.y0, to.y0, t), lerp(from.x1, to.x1, t), lerp(from.y1, to.y1, t))
}

pub fn lerp(from: f64, to: f64, t: f64) -> f64 {
    // Exact at both ends.
    if t < 0.5 { from + (to - from) * t } else { to - (to - from) * (1.0 - t) }
}

impl Value {
    pub fn data(data: impl Data) -> Self {
        Self::Data(Arc::new(data))
    }

    pub fn as_data<T: Data>(&self) -> Option<&T> {
        if let Self::Data(data) = self { (&**data as &dyn Any).downcast_ref() } else { None }
    }

    /// The value a fraction `t` of the way to `to`. Where there is none in between, it is `to`.
    #[must_use]
    pub fn lerp(&self, to: &Self, t: f64, space: ColorSpace) -> Self {
        match (self, to) {
            (Self::Number(from), Self::Number(to)) => Self::Number(lerp(*from, *to, t)),
            (Self::Pair(from), Self::Pair(to)) => Self::Pair(Vec2::new(lerp(from.x, to.x, t), lerp(from.y, to.y, t))),
            (Self::Paint(from), Self::Paint(to)) => Self::Paint(from.lerp(to, t, space)),
            (Self::Data(from), _) => from.lerp(to, t, space).unwrap_or_else(|| to.clone()),
            (Self::None, Self::Data(data)) => data.lerp(self, 1.0 - t, space).unwrap_or_else(|| to.clone()),
            _ => to.clone(),
        }
    }

    pub fn has_members(&self) -> bool {
        matches!(self, Self::Data(data) if data.merged(self, self).is_some())
    }

    /// As [`Data::merged`]. A value without members gives way to `over` as a whole.
    #[must_use]
    pub fn merged(&self, over: &Self, named: &Self) -> Self {
        if let Self::Data(data) = self { data.merged(over, named) } else { None }.unwrap_or_else(|| over.clone())
    }

    /// This value with all the members of `over` laid over it.
    #[must_use]
    pub fn overlaid(&self, over: &Self) -> Self {
        self.merged(over, over)
    }

    /// A number or a pair as a vector, for the arithmetic that only those two allow.
    pub fn vector(&self) -> Option<Vec2> {
        match self {
            Self::Number(number) => Some(Vec2::new(*number, *number)),
            Self::Pair(pair) => Some(*pair),
            _ => None,
        }
    }

    #[must_use]
    pub fn shifted(self, by: Vec2) -> Self {
        match self {
            Self::Number(number) => Self::Number(number + by.x),
            Self::Pair(pair) => Self::Pair(pair + by),
            other => other,
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Pair(a), Self::Pair(b)) => a == b,
            (Self::Switch(a), Self::Switch(b)) => a == b,
            (Self::Choice(a), Self::Choice(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Paint(a), Self::Paint(b)) => a == b,
            (Self::Data(a), Self::Data(b)) => Arc::ptr_eq(a, b) || a.equals(other),
            _ => false,
        }
    }
}

impl From<Color> for Value {
    fn from(color: Color) -> Self {
        Self::Paint(Paint::Solid(color))
    }
}

/// The Rust type in which a property is read.
pub trait FromValue {
    fn from_value(value: Value) -> Self;
}

impl FromValue for f64 {
    fn from_value(value: Value) -> Self {
        if let Value::Number(number) = value { number } else { 0.0 }
    }
}

impl FromValue for Option<f64> {
    fn from_value(value: Value) -> Self {
        if let Value::Number(number) = value { Some(number) } else { None }
    }
}

impl FromValue for u32 {
    fn from_value(value: Value) -> Self {
        f64::from_value(value) as Self
    }
}

impl FromValue for Vec2 {
    fn from_value(value: Value) -> Self {
        value.vector().unwrap_or_default()
    }
}

impl FromValue for bool {
    fn from_value(value: Value) -> Self {
        matches!(value, Value::Switch(true))
    }
}

impl FromValue for Arc<str> {
    fn from_value(value: Value) -> Self {
        if let Value::Text(text) = value { text } else { Self::default() }
    }
}

impl FromValue for Paint {
    fn from_value(value: Value) -> Self {
        if let Value::Paint(paint) = value { paint } else { Self::None }
    }
}

impl FromValue for Value {
    fn from_value(value: Value) -> Self {
        value
    }
}

impl<T: Data> FromValue for Option<Arc<T>> {
    fn from_value(value: Value) -> Self {
        let Value::Data(data) = value else { return None };
        (data as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}

/// What [`Data::merged`] does for members that are kept in a map.
pub fn merge_members<K: Ord + Clone, V: Clone>([own, over, named]: [&BTreeMap<K, V>; 3]) -> BTreeMap<K, V> {
    let taken = over.iter().filter(|(name, _)| named.contains_key(name));
    own.iter().chain(taken).map(|(name, member)| (name.clone(), member.clone())).collect()
}
