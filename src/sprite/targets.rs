//! Fields that point at sprites, at their parts, or at points.

use std::sync::Arc;

use kurbo::{Point, Rect};

use crate::source::{Node, Result, Span};
use crate::value::expr::{Expr, expand, expand_var, var_name};
use crate::value::{Context, Data, Input, SpriteId, SpriteRef, Target, Value, World, read};

/// The value of a field that names one target or more.
#[derive(Debug)]
pub struct Targets {
    pub all: Vec<SpriteRef>,
    /// As they were written.
    names: Vec<Arc<str>>,
}

/// The value of a node where targets are expected: `$name` is that name, unless it is only a var's.
pub fn target_names(node: &Node, context: &mut dyn Context) -> Result<Node> {
    match var_name(node) {
        Some(name) if context.has_sprite(name) || context.var(name, node.span)?.is_none() => {
            Ok(Node::computed(node.span, name))
        }
        _ if node.as_list().is_some() => Ok(node.clone()),
        _ => crate::value::expr::constant(node, context),
    }
}

impl Targets {
    pub fn read(node: &Node, context: &mut dyn Context) -> Result<Target> {
        let named = target_names(node, context)?;
        if named.text().as_deref() == Some("none") && !context.has_sprite("none") {
            return Ok(Target::Const(Value::None));
        }
        Ok(Target::Const(Value::data(Self::named(named.one_or_many(), node, context)?)))
    }

    /// `whole` is the field that lists the items.
    pub fn named(items: &[Node], whole: &Node, context: &mut dyn Context) -> Result<Self> {
        if items.is_empty() {
            return Err(whole.expected("a sprite, a part such as `eq.lhs`, or a list of them"));
        }
        let (mut all, mut names) = (Vec::new(), Vec::new());
        for item in items {
            let name = target_names(item, context)?;
            all.push(context.sprite(&name)?);
            names.push(read::text(&name)?);
        }
        Ok(Self { all, names })
    }

    /// The box that holds them all, in the pixels of the parent of `seen_from`.
    pub fn bounds(&self, seen_from: SpriteId, world: &dyn World) -> Option<Rect> {
        self.all.iter().filter_map(|target| world.bounds(target, seen_from)).reduce(|a, b| a.union(b))
    }

    pub fn inputs(&self, found: &mut Vec<Input>) {
        found.extend(self.all.iter().map(|target| Input::Outline(target.sprite)));
    }
}

impl Data for Targets {
    fn json(&self) -> serde_json::Value {
        match &self.names[..] {
            [only] => (**only).into(),
            names => names.iter().map(|name| &**name).collect(),
        }
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| other.all == self.all)
    }
}

/// A point of a line or a brace.
#[derive(Debug)]
pub enum Waypoint {
    /// `[x, y]`, in the units of the sprite that has it.
    At(Expr),
    On(SpriteRef),
}

impl Waypoint {
    /// Whether an item of a list of points is a target rather than `[x, y]`.
    pub fn is_target(item: &Node, context: &mut dyn Context) -> Result<bool> {
        Ok(match var_name(item) {
            Some(name) if context.has_sprite(name) || context.var(name, item.span)?.is_none() => true,
            _ => {
                matches!(expand_var(item, context)?, Expr::Const(_))
                    && matches!(expand(item, context)?, Expr::Const(named) if named.text().is_some())
            }
        })
    }

    pub fn read(item: &Node, context: &mut dyn Context) -> Result<Self> {
        if Self::is_target(item, context)? {
            return Ok(Self::On(context.sprite(item)?));
        }
        let point = expand(item, context)?;
        read::point(&point.evaluate(item.span, context.trial())?)?;
        Ok(Self::At(point))
    }

    /// The point, or the target's centre, in the pixels of the parent of `owner`.
    pub fn point(&self, owner: SpriteId, world: &dyn World) -> Option<Point> {
        match self {
            Self::At(point) => {
                let point = read::point(&point.evaluate(Span::default(), world).ok()?).ok()?;
                Some(world.units(owner) * point.to_point())
            }
            Self::On(target) => world.center(target, owner),
        }
    }

    pub fn inputs(&self, found: &mut Vec<Input>) {
        match self {
            Self::At(point) => point.inputs(found),
            Self::On(target) => found.push(Input::Outline(target.sprite)),
        }
    }
}
