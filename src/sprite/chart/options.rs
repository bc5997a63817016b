//! A chart's options that have a structure of their own.

use std::sync::Arc;

use peniko::Color;
use serde_json::json;

use crate::source::{Node, Result};
use crate::sprite::data::Names;
use crate::value::{Data, Unit, Value, color_text, read, read_color};

pub fn read_label(node: &Node) -> Result<Value> {
    if node.one_or_many().len() > 1 { Err(node.expected("the name of one column")) } else { Names::read(node) }
}

/// The ends of the axes.
#[derive(Debug, PartialEq)]
pub struct Limits {
    pub x: Option<[f64; 2]>,
    pub values: [f64; 2],
}

impl Limits {
    pub fn read(node: &Node) -> Result<Value> {
        let rising = |node: &Node| match read::numbers(node, Unit::Fraction, "a range, such as `[0, 100]`")? {
            [low, high] if low < high => Ok([low, high]),
            _ => Err(node.invalid("this range does not rise").hint("put the lower end first, as in `[0, 100]`")),
        };
        Ok(match node.one_or_many() {
            [word] if word.text().as_deref() == Some("auto") => Value::None,
            [x, values] if x.as_list().is_some() => Value::data(Self { x: Some(rising(x)?), values: rising(values)? }),
            _ => Value::data(Self { x: None, values: rising(node)? }),
        })
    }
}

impl Data for Limits {
    fn json(&self) -> serde_json::Value {
        self.x.map_or(json!(self.values), |x| json!([x, self.values]))
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }
}

/// The titles of x and of y. An empty one is left out.
#[derive(Debug, PartialEq)]
pub struct Titles(pub [Arc<str>; 2]);

impl Titles {
    pub fn read(node: &Node) -> Result<Value> {
        let Some([x, y]) = node.as_list() else { return Err(node.expected("two titles, such as `[Year, Users]`")) };
        Ok(Value::data(Self([read::text(x)?, read::text(y)?])))
    }
}

impl Data for Titles {
    fn json(&self) -> serde_json::Value {
        self.0.iter().map(|title| &**title).collect()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }
}

#[derive(Debug, PartialEq)]
pub enum Colors {
    InTurn(Vec<Color>),
    ByName(indexmap::IndexMap<Arc<str>, Color>),
}

impl Colors {
    pub fn read(node: &Node) -> Result<Value> {
        Ok(match (node.as_map(), node.one_or_many()) {
            (Some(entries), _) => {
                let named = entries.iter().map(|entry| Ok((entry.key.clone(), read_color(&entry.value)?)));
                Value::data(Self::ByName(named.collect::<Result<_>>()?))
            }
            (None, []) => Value::None,
            (None, items) => Value::data(Self::InTurn(items.iter().map(read_color).collect::<Result<_>>()?)),
        })
    }
}

impl Data for Colors {
    fn json(&self) -> serde_json::Value {
        match self {
            Self::InTurn(colors) => colors.iter().map(|color| color_text(*color)).collect(),
            Self::ByName(colors) => colors.iter().map(|(name, color)| (name.to_string(), color_text(*color))).collect(),
        }
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }
}
