//! How a property's value is written.

use std::sync::Arc;

use kurbo::Vec2;
use serde_json::json;

use super::expr::{Expr, expand};
use super::{Context, Input, Live, Paint, Target, Value, World, read};
use crate::source::{Content, Node, Result, Span, text_trap};

/// Presets stay under the limit on a path's segments.
const LARGEST_COUNT: u32 = 500_000;

#[derive(Debug)]
pub enum Type {
    Number(Unit),
    Count {
        least: u32,
    },
    Pair(PairForm),
    Switch,
    Choice(&'static [&'static str]),
    Text,
    /// Text that may name files. Its target goes through the function, with what it says at first and where it was written.
    LinkingText(fn(Target, Arc<str>, Span, &mut dyn Context) -> Target),
    Paint,
    /// Read after its vars and expressions are replaced, and again in every frame if one of those is live.
    Plain(fn(&Node) -> Result<Value>),
    /// Read as written, by a function that can look up sprites and files.
    Linked(fn(&Node, &mut dyn Context) -> Result<Target>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Plain,
    Pixels,
    /// Pixels, never negative.
    Length,
    Degrees,
    /// May be written as a percentage.
    Fraction,
    /// A fraction that counts as 0 unless it is finite.
    Trim,
}

/// What a pair means when it is written as one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairForm {
    /// One number is both.
    Both(Unit),
    /// One number is the first, and the second is 0.
    First(Unit),
    /// A word names a point of the unit square.
    Anchor,
}

impl PairForm {
    pub const ANCHORS: [&str; 9] =
        ["top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right"];

    fn read(self, node: &Node) -> Result<Vec2> {
        let unit = if let Self::Both(unit) | Self::First(unit) = self { unit } else { Unit::Fraction };
        match self {
            _ if node.as_list().is_some_and(|items| items.len() == 2) => {
                read::numbers(node, unit, "a pair of numbers").map(|[x, y]| Vec2::new(x, y))
            }
            _ if node.as_list().is_some() => Err(node.expected("a pair of numbers, such as `[1, 0.5]`")),
            Self::Both(_) => read::number(node, unit).map(Vec2::splat),
            Self::First(_) => read::number(node, unit).map(|x| Vec2::new(x, 0.0)),
            Self::Anchor => {
                read::choice(node, &Self::ANCHORS).map(|index| Vec2::new((index % 3) as f64, (index / 3) as f64) / 2.0)
            }
        }
    }
}

impl Type {
    /// Reads a field, which may be live.
    pub fn target(&'static self, node: &Node, context: &mut dyn Context) -> Result<Target> {
        match self {
            Self::Linked(read) => read(node, context),
            _ => self.bind(expand(node, context)?, node.span, context),
        }
    }

    /// The target for an expanded field that was written at `span`.
    pub fn bind(&'static self, expr: Expr, span: Span, context: &mut dyn Context) -> Result<Target> {
        let Expr::Const(node) = &expr else {
            // One trial shows whether the result has the right type.
            let trial = expr.evaluate(span, context.trial())?;
            let first = self.read_live(&trial)?;
            return Ok(self.linked(Target::Live(Arc::new(Binding { expr, ty: self })), first, span, context));
        };
        let value = self.read(node)?;
        if matches!(self, Self::Text | Self::LinkingText(_))
            && let Some(warning) = text_trap(node, false, context.sources())
        {
            context.warn(warning);
        }
        Ok(self.linked(Target::Const(value.clone()), value, node.span, context))
    }

    /// A target with the files that its `first` value names.
    fn linked(&self, target: Target, first: Value, span: Span, context: &mut dyn Context) -> Target {
        match (self, first) {
            (Self::LinkingText(link), Value::Text(text)) => link(target, text, span, context),
            _ => target,
        }
    }

    /// Reads a node that has no vars or expressions left.
    pub fn read(&self, node: &Node) -> Result<Value> {
        Ok(match self {
            Self::Number(unit) => Value::Number(read::number(node, *unit)?),
            Self::Count { least } => Value::Number(read::count(node, *least..=LARGEST_COUNT)?.into()),
            Self::Pair(form) => Value::Pair(form.read(node)?),
            Self::Switch => Value::Switch(read::switch(node)?),
            Self::Choice(names) => Value::Choice(read::choice(node, names)? as u8),
            Self::Text | Self::LinkingText(_) => Value::Text(read::text(node)?),
            Self::Paint => Value::Paint(Paint::read(node)?),
            Self::Plain(read) => read(node)?,
            Self::Linked(_) => return Err(node.expected("a constant")),
        })
    }

    /// Reads the amount of a relative change, which may be negative also where the value may not.
    pub fn read_difference(&self, node: &Node) -> Result<Value> {
        match self {
            Self::Number(Unit::Length) | Self::Count { .. } => Self::Number(Unit::Pixels).read(node),
            _ => self.read(node),
        }
    }

    /// A live number cannot be refused in the middle of a story, so it is brought into range.
    fn read_live(&self, node: &Node) -> Result<Value> {
        let Content::Number(number) = node.content else { return self.read(node) };
        let number = if number.is_finite() { number.clamp(-read::LARGEST, read::LARGEST) } else { 0.0 };
        match self {
            Self::Number(Unit::Length) => Ok(Value::Number(number.max(0.0))),
            Self::Number(_) => Ok(Value::Number(number)),
            Self::Count { least } => Ok(Value::Number(number.round().clamp((*least).into(), LARGEST_COUNT.into()))),
            _ => self.read(&Node::number(node.span, number)),
        }
    }

    /// How `inspect` shows a value of this type.
    pub fn json(&self, value: &Value) -> serde_json::Value {
        match (value, self) {
            (Value::Number(number), _) => json!(number),
            (Value::Pair(pair), Self::Pair(PairForm::Both(_))) if pair.x == pair.y => json!(pair.x),
            (Value::Pair(pair), Self::Pair(PairForm::First(_))) if pair.y == 0.0 => json!(pair.x),
            (Value::Pair(pair), _) => json!([pair.x, pair.y]),
            (Value::Switch(on), _) => json!(on),
            (Value::Choice(index), Self::Choice(names)) => json!(names.get(usize::from(*index))),
            (Value::Text(text), _) => json!(**text),
            (Value::Paint(paint), _) => paint.json(),
            (Value::Data(data), _) => data.json(),
            (Value::None | Value::Choice(_), _) => serde_json::Value::Null,
        }
    }

    /// A value of this type as an expression sees it.
    pub fn node(&self, value: &Value, span: Span) -> Node {
        match value {
            Value::Number(number) => Node::number(span, *number),
            _ => from_json(&self.json(value), span),
        }
    }
}

fn from_json(json: &serde_json::Value, span: Span) -> Node {
    let content = match json {
        serde_json::Value::Bool(truth) => Content::Bool(*truth),
        serde_json::Value::Number(number) => Content::Number(number.as_f64().unwrap_or_default()),
        serde_json::Value::String(text) => return Node::computed(span, text.as_str()),
        serde_json::Value::Array(items) => Content::List(items.iter().map(|item| from_json(item, span)).collect()),
        serde_json::Value::Object(entries) => Content::Map(
            entries
                .iter()
                .map(|(key, value)| crate::source::Entry {
                    key: key.as_str().into(),
                    key_span: span,
                    value: from_json(value, span),
                })
                .collect(),
        ),
        serde_json::Value::Null => return Node::computed(span, "none"),
    };
    Node { span, content }
}

#[derive(Debug)]
struct Binding {
    expr: Expr,
    ty: &'static Type,
}

impl Live for Binding {
    fn value(&self, world: &dyn World) -> Option<Value> {
        self.ty.read_live(&self.expr.evaluate(Span::default(), world).ok()?).ok()
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        self.expr.inputs(found);
    }
}
