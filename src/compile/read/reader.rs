//! Reading fields: their vars, expressions and animations.

use std::sync::Arc;

use kurbo::Affine;

use super::lookup::Member;
use super::scope::Scope;
use super::theme::VarState;
use crate::compile::Compiler;
use crate::compile::check::budget::within_limit;
use crate::motion::Animation;
use crate::source::{Code, Content, Diagnostic, MAX_NESTING, Node, Result, Sources, Span, nearest, too_deep};
use crate::timeline::InstanceId;
use crate::value::expr::{Expr, expand, is_name, var_name};
use crate::value::{Context, Prop, SpriteId, SpriteRef, Target, Type, Value, World, builtin_animation_names};

/// How many parts a value may have with its vars written out, as a file may with its aliases.
const MAX_PARTS: usize = 8_000_000;
/// A live var is written out at each use, so that a chain of them could double at each link.
const MAX_LIVE_USES: usize = 10_000;

pub struct FieldReader<'a> {
    compiler: &'a mut Compiler,
    scope: Scope,
    this: InstanceId,
    depth: usize,
    live_uses: usize,
}

impl Compiler {
    /// Reads fields of the sprite `this`.
    pub fn reader(&mut self, scope: &Scope, this: InstanceId) -> FieldReader<'_> {
        FieldReader { compiler: self, scope: scope.clone(), this, depth: 0, live_uses: 0 }
    }

    /// The value of a node now. Whatever is live in it is read once, from model values.
    pub fn once(&mut self, node: &Node, scope: &Scope) -> Result<Node> {
        let expr = expand(node, &mut self.reader(scope, scope.root))?;
        self.evaluate_once(expr, node.span)
    }

    /// As [`Self::once`], for a node at `span` that has been expanded.
    pub fn evaluate_once(&mut self, expr: Expr, span: Span) -> Result<Node> {
        match expr {
            Expr::Const(node) => Ok(node),
            live => {
                let result = self.builder.with_view(|view| live.evaluate(span, &view.model()))?;
                self.budget.add_text(&result).map(|()| result)
            }
        }
    }

    /// The node that a `$name` stands for, as it was written, and the scope in which to read it.
    pub fn follow(&mut self, node: &Node, scope: &Scope) -> Result<(Node, Scope)> {
        let (mut node, mut scope) = (node.clone(), scope.clone());
        for _ in 0..=MAX_NESTING {
            let Some(name) = var_name(&node).filter(|name| scope.locals().all(|local| *local.name != **name)) else {
                let is_structure = !matches!(&node.content, Content::Text(text, _) if text.starts_with('$'));
                return Ok((if is_structure { node } else { self.once(&node, &scope)? }, scope));
            };
            let written = scope
                .themes()
                .find_map(|theme| Some((theme.vars.borrow().get(name)?.written.node.clone(), scope.themed(theme))));
            let Some(written) = written else { return Ok((self.once(&node, &scope)?, scope)) };
            (node, scope) = written;
        }
        Err(var_cycle(node.span))
    }

    pub fn animation(&mut self, node: &Node, scope: &Scope) -> Result<Arc<Animation>> {
        let written = self.once(node, scope)?;
        let animation = self.animations.read(written)?;
        let length = if animation.is_endless() { Default::default() } else { animation.length() };
        within_limit(self.builder.now().ticks + animation.delay + length, node.span)?;
        Ok(animation)
    }
}

fn var_cycle(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Cycle, span, "this var is made from itself").hint("give one of these vars a plain value")
}

/// Refuses a value that vars have made deeper or larger than a file may be.
fn check_size(node: &Node, depth: usize, parts: &mut usize, span: Span) -> Result<()> {
    *parts += 1;
    if *parts > MAX_PARTS {
        return Err(Diagnostic::error(
            Code::Limit,
            span,
            "with its vars written out, this value is larger than 64 MiB",
        )
        .hint("use fewer vars of vars"));
    }
    match &node.content {
        _ if depth > MAX_NESTING => Err(too_deep(span, "through its vars, this value is nested")),
        Content::List(items) => items.iter().try_for_each(|item| check_size(item, depth + 1, parts, span)),
        Content::Map(entries) => entries.iter().try_for_each(|entry| check_size(&entry.value, depth + 1, parts, span)),
        _ => Ok(()),
    }
}

impl Context for FieldReader<'_> {
    fn var(&mut self, name: &str, at: Span) -> Result<Option<Expr>> {
        if let Some(local) = self.scope.locals().find(|local| *local.name == *name) {
            return Ok(Some(Expr::Const(local.value.clone())));
        }
        let Some((theme, var)) =
            self.scope.themes().find_map(|theme| Some((theme.clone(), theme.vars.borrow().get(name)?.clone())))
        else {
            let builtin = self.compiler.animations.builtin(name, &mut self.compiler.sources);
            return Ok(builtin.map(|node| Expr::Const(Node { span: at, ..node })));
        };
        match var.state {
            VarState::Constant(node) | VarState::Fixed(node) => return Ok(Some(Expr::Const(node))),
            VarState::Reading => return Err(var_cycle(at)),
            VarState::Unread if self.depth >= MAX_NESTING || self.live_uses > MAX_LIVE_USES => {
                return Err(too_deep(at, "vars are made from vars"));
            }
            VarState::Unread => {}
        }
        let set_state = |state| theme.vars.borrow_mut().get_mut(name).map(|var| var.state = state);
        set_state(VarState::Reading);
        let inner = self.scope.themed(&theme).without_locals();
        let outer = std::mem::replace(&mut self.scope, inner);
        self.depth += 1;
        let value = stacker::maybe_grow(2 << 20, 8 << 20, || expand(&var.written.node, self));
        (self.scope, self.depth) = (outer, self.depth - 1);
        set_state(VarState::Unread);
        match value? {
            Expr::Const(node) => {
                check_size(&node, 0, &mut 0, at)?;
                set_state(VarState::Constant(node.clone()));
                Ok(Some(Expr::Const(node)))
            }
            live => {
                self.live_uses += 1;
                Ok(Some(live))
            }
        }
    }

    fn unknown_var(&self, name: &str, at: Span) -> Diagnostic {
        if self.compiler.recovery.is_everything_tainted() {
            return Diagnostic::consequence();
        }
        let mut known: Vec<Arc<str>> = self.scope.locals().map(|local| local.name.clone()).collect();
        self.scope.themes().for_each(|theme| known.extend(theme.vars.borrow().keys().take(500).cloned()));
        known.extend(builtin_animation_names().map(Arc::from));
        let hint = match nearest(name, &known) {
            Some(near) => format!("did you mean `${near}`?"),
            None => format!("add it to `vars`, or write `$${name}` for the text itself"),
        };
        Diagnostic::error(Code::UnknownVar, at, format!("there is no var `{name}`")).hint(hint)
    }

    fn has_sprite(&self, name: &str) -> bool {
        name.split('.').all(is_name) && self.compiler.find(name, &self.scope).is_some()
    }

    fn sprite(&mut self, node: &Node) -> Result<SpriteRef> {
        let (sprite, part) = self.compiler.target(node, &self.scope)?;
        Ok(SpriteRef { sprite: self.compiler.excuse(sprite), part })
    }

    fn sprite_property(&mut self, path: &[&str], at: Span) -> Result<(Expr, usize)> {
        let (sprite, member, rest) = self.compiler.property(path, at, &self.scope)?;
        let expr = match member {
            Member::Prop(prop) => Expr::Property(self.compiler.excuse(sprite), prop),
            Member::Param(value) => Expr::Const(value),
        };
        Ok((expr, path.len() - rest.len()))
    }

    fn this(&self) -> SpriteId {
        self.compiler.builder[self.this].identity
    }

    fn count_text(&mut self, result: &Node) -> Result<()> {
        self.compiler.budget.add_text(result)
    }

    fn slide_count(&mut self) -> usize {
        self.compiler.slides.count()
    }

    fn fresh_seed(&mut self) -> f64 {
        self.compiler.seeds += 1;
        // Between the whole numbers that authors use as seeds.
        f64::from(self.compiler.seeds) + 0.375
    }

    fn trial(&self) -> &dyn World {
        self
    }

    fn sources(&mut self) -> &mut Sources {
        &mut self.compiler.sources
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.compiler.report(warning, &self.scope);
    }
}

/// Constant model values, with a stand-in of the right type for the rest, so that a trial never follows a chain.
impl World for FieldReader<'_> {
    fn property(&self, sprite: SpriteId, prop: &'static Prop) -> Value {
        let timeline = self.compiler.builder.timeline();
        match (timeline.instances_of(sprite).last().map(|id| timeline[*id].target(prop)), &prop.ty) {
            (Some(Target::Const(value)), _) => value.clone(),
            (_, Type::Text | Type::LinkingText(_)) => Value::Text("1".into()),
            (_, Type::Number(_)) if prop.default == Value::None => Value::Number(1.0),
            _ => prop.default.clone(),
        }
    }

    fn units(&self, _: SpriteId) -> Affine {
        Affine::IDENTITY
    }

    fn time(&self) -> f64 {
        self.compiler.builder.now().ticks.seconds()
    }

    fn slide(&self) -> usize {
        self.compiler.builder.timeline().slide_count().max(1)
    }
}
