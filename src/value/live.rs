//! Values that follow other sprites, and what reading a field may look up.

use std::fmt::Debug;
use std::sync::Arc;

use kurbo::{Affine, Point, Rect};

use super::expr::Expr;
use super::{Outline, Prop, SpriteRef, Value};
use crate::source::{Diagnostic, Node, Result, Sources, Span};

/// A sprite's identity, which outlasts its morphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpriteId(pub u32);

/// Where a property is heading.
#[derive(Clone, Debug)]
pub enum Target {
    Const(Value),
    Live(Arc<dyn Live>),
    /// Not given: the default, or for a box whatever the parent and the content decide.
    Derived,
}

impl Target {
    /// What it reads, which is nothing unless it is live.
    pub fn inputs(&self) -> Vec<Input> {
        let mut found = Vec::new();
        if let Self::Live(live) = self {
            live.inputs(&mut found);
        }
        found
    }

    pub fn is_const(&self, value: &Value) -> bool {
        matches!(self, Self::Const(own) if own == value)
    }
}

/// A value that is worked out again in every frame.
pub trait Live: Debug + Send + Sync {
    fn value(&self, world: &dyn World) -> Option<Value>;

    /// Lists what `value` reads, so that cycles can be refused.
    fn inputs(&self, found: &mut Vec<Input>);

    /// Whether it stays live when a `set` gives it, as a line between sprites does. Otherwise it is read once.
    fn outlasts_set(&self) -> bool {
        true
    }

    /// Whether `along`, `around` or the like has made it, rather than the story's own expression.
    fn is_from_attachment(&self) -> bool {
        false
    }

    /// Whether [`Self::blend_from`] gives the values between it and another of its property.
    fn blends(&self) -> bool {
        false
    }

    /// The value a fraction `t` of the way from an earlier value of its property to this one.
    fn blend_from(&self, _from: &Value, _t: f64, _world: &dyn World) -> Option<Value> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Property(SpriteId, &'static Prop),
    Outline(SpriteId),
    Time,
}

/// The story at one moment, as live values see it.
pub trait World {
    fn property(&self, sprite: SpriteId, prop: &'static Prop) -> Value;

    /// A target's outline (or else its box), and the transform from it to the pixels of the parent of `seen_from`.
    fn outline(&self, _target: &SpriteRef, _seen_from: SpriteId) -> Option<(Arc<Outline>, Affine)> {
        None
    }

    /// The upright box that holds a target, in those pixels.
    fn bounds(&self, _target: &SpriteRef, _seen_from: SpriteId) -> Option<Rect> {
        None
    }

    /// The upright box that holds a target's own box and label, in the canvas's pixels before the camera, after `turn`.
    fn canvas_bounds(&self, _target: &SpriteRef, _turn: Affine) -> Option<Rect> {
        None
    }

    /// The centre of a target's own box, in the pixels of the parent of `seen_from`.
    fn center(&self, _target: &SpriteRef, _seen_from: SpriteId) -> Option<Point> {
        None
    }

    /// The points that a target's centre has been at since a `trace` began to follow it, in the units of that trace.
    fn trail(&self, _target: &SpriteRef, _trace: SpriteId) -> Vec<Point> {
        Vec::new()
    }

    /// The upright box that holds a sprite when its anchor is at the origin of its parent's pixels.
    fn bounds_from_anchor(&self, _sprite: SpriteId) -> Rect {
        Rect::ZERO
    }

    /// What a follower of a target's outline takes its place from: the weighted sum of its places on these.
    fn routes(&self, _target: &SpriteRef, _seen_from: SpriteId) -> Vec<Route> {
        Vec::new()
    }

    /// From the units in which a sprite is placed to its parent's pixels.
    fn units(&self, sprite: SpriteId) -> Affine;

    /// The box, in those pixels, of the layer whose `range` gives a sprite its units.
    fn ranged_box(&self, _sprite: SpriteId) -> Option<Rect> {
        None
    }

    /// Seconds since the story began, with the time spent holding at stops.
    fn time(&self) -> f64;

    /// The number of the present slide, from 1.
    fn slide(&self) -> usize;
}

pub struct Route {
    pub weight: f64,
    pub outline: Arc<Outline>,
    pub transform: Affine,
}

/// The surroundings of a field while it is read. `at` is where an error would point.
pub trait Context {
    /// A var, param or loop variable.
    fn var(&mut self, name: &str, at: Span) -> Result<Option<Expr>>;

    fn unknown_var(&self, name: &str, at: Span) -> Diagnostic;

    /// Whether a name, which may be dotted, is a sprite's.
    fn has_sprite(&self, name: &str) -> bool;

    /// The sprite or the part that a node names, with or without its `$`.
    fn sprite(&mut self, node: &Node) -> Result<SpriteRef>;

    /// Reads the property that starts a dotted path, such as `card.title.x`. Also says how many parts that took.
    fn sprite_property(&mut self, path: &[&str], at: Span) -> Result<(Expr, usize)>;

    /// The sprite whose field this is.
    fn this(&self) -> SpriteId;

    /// Counts an expression's result toward the limit on the text that a story's expressions make.
    fn count_text(&mut self, result: &Node) -> Result<()>;

    fn slide_count(&mut self) -> usize;

    /// A seed that no other call of `random` has.
    fn fresh_seed(&mut self) -> f64;

    /// A world in which to try a live expression once.
    fn trial(&self) -> &dyn World;

    fn sources(&mut self) -> &mut Sources;

    fn warn(&mut self, warning: Diagnostic);
}
