//! Reading fields: vars, sprites by name, and expressions.

use std::sync::Arc;

use kurbo::Affine;

use super::Compiler;
use super::scope::{Scope, VarState};
use crate::motion::Animation;
use crate::source::{Code, Content, Diagnostic, MAX_NESTING, Node, Result, Sources, Span, nearest, suggest, too_deep};
use crate::timeline::{InstanceId, Timeline};
use crate::value::expr::{Expr, expand, is_name, var_name};
use crate::value::{
    Context, Outline, Prop, SpriteId, Target, Value, World, builtin_animation, builtin_animation_names, read,
    read_animation,
};

/// How many parts a value may have with its vars written out, as a file may with its aliases.
const MOST_PARTS: usize = 8_000_000;
/// A live var is written out at each use, so that a chain of them could double at each link.
const MOST_LIVE_USES: usize = 10_000;

const RECENT_ANIMATIONS: usize = 4;

pub struct Reader<'a> {
    compiler: &'a mut Compiler,
    scope: Scope,
    this: InstanceId,
    depth: usize,
    live_uses: usize,
}

impl Compiler {
    /// Reads fields of the sprite `this`.
    pub fn reader(&mut self, scope: &Scope, this: InstanceId) -> Reader<'_> {
        Reader { compiler: self, scope: scope.clone(), this, depth: 0, live_uses: 0 }
    }

    /// The value of a node now. Whatever is live in it is read once, from model values.
    pub fn once(&mut self, node: &Node, scope: &Scope) -> Result<Node> {
        match expand(node, &mut self.reader(scope, scope.root))? {
            Expr::Const(node) => Ok(node),
            live => self.with_view(|view| live.evaluate(node.span, &view.model())),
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
        let animation = match self.recent_animations.iter().find(|(recent, _)| recent.is_like(&written)) {
            Some((_, animation)) => animation.clone(),
            None => {
                let animation = Arc::new(read_animation(&written)?);
                self.recent_animations.truncate(RECENT_ANIMATIONS - 1);
                self.recent_animations.push_front((written, animation.clone()));
                animation
            }
        };
        let length = if animation.is_endless() { Default::default() } else { animation.length() };
        Self::within_limit(self.now.ticks + animation.delay + length, node.span)?;
        Ok(animation)
    }

    /// The layers in which a name is looked up, from the innermost.
    fn layers_in_reach(&self, scope: &Scope) -> impl Iterator<Item = InstanceId> {
        let root = scope.root;
        std::iter::successors(Some(scope.layer), move |layer| self.timeline[*layer].parent.filter(|_| *layer != root))
    }

    /// Follows a dotted name as far as it goes, and says how many parts that was.
    fn descend(&self, path: &[&str], scope: &Scope) -> Option<(InstanceId, usize)> {
        let mut sprite = match *path.first()? {
            "self" => scope.root,
            name => self
                .layers_in_reach(scope)
                .find_map(|layer| self.names.get(layer, name))
                .or((name == "camera").then_some(Timeline::CAMERA))?,
        };
        let mut used = 1;
        while let Some(child) = path.get(used).and_then(|name| self.names.get(sprite, name)) {
            (sprite, used) = (child, used + 1);
        }
        Some((sprite, used))
    }

    pub fn find(&self, name: &str, scope: &Scope) -> Option<InstanceId> {
        let path: Vec<&str> = name.split('.').collect();
        self.descend(&path, scope).filter(|(_, used)| *used == path.len()).map(|(sprite, _)| sprite)
    }

    /// Whether a failed action may have left this sprite, or a layer around it, other than the story means it to be.
    pub fn is_doubtful(&self, sprite: InstanceId) -> bool {
        let instance = &self.timeline[sprite];
        instance.parent.is_some_and(|parent| self.names.is_doubtful(parent, &instance.name) || self.is_doubtful(parent))
    }

    pub fn unknown_sprite(&self, name: &str, span: Span, scope: &Scope) -> Diagnostic {
        let path: Vec<&str> = name.split('.').collect();
        let (layers, used) = self
            .descend(&path, scope)
            .map_or_else(|| (self.layers_in_reach(scope).collect(), 0), |(layer, used)| (vec![layer], used));
        let missing = path.get(used).copied().unwrap_or_default();
        if self.names.doubts_everything
            || layers
                .iter()
                .any(|layer| self.names.is_doubtful(*layer, missing) || used > 0 && self.is_doubtful(*layer))
        {
            return Diagnostic::consequence();
        }
        let was_ended = |layer: &InstanceId| {
            let latest = self.timeline[*layer].children.iter().flat_map(|children| children.all.iter().rev().take(500));
            latest.map(|child| &self.timeline[*child]).any(|child| child.end.is_some() && *child.name == *missing)
        };
        let hint = match nearest(missing, layers.iter().flat_map(|layer| self.names.in_layer(*layer))) {
_ if layers.iter().any(was_ended) => {
"it has been destroyed, or left out of a slide, which frees its name at once; `wait: all` waits for its exit".into()
}
            Some(near) => format!("did you mean `{}`?", [&path[..used], &[near]].concat().join(".")),
            None => format!("make it first, with `create@{name}`"),
        };
        Diagnostic::error(Code::UnknownSprite, span, format!("there is no sprite `{name}` at this point")).hint(hint)
    }

    /// The sprite that a node names. A sprite's own name comes before a var's.
    pub fn sprite(&mut self, node: &Node, scope: &Scope) -> Result<InstanceId> {
        let name = self.sprite_name(node, scope)?;
        let name = read::text(&name).map_err(|_| name.expected("the name of a sprite"))?;
        let name = name.trim_start_matches('$');
        self.find(name, scope).ok_or_else(|| self.unknown_sprite(name, node.span, scope))
    }

    /// The value of a node where a sprite is expected: `$name` is that name, unless it is only a var's.
    pub fn sprite_name(&mut self, node: &Node, scope: &Scope) -> Result<Node> {
        match var_name(node) {
            Some(name) if self.find(name, scope).is_some() || !scope.has_var(name) => {
                Ok(Node::computed(node.span, name))
            }
            _ => self.once(node, scope),
        }
    }

    /// The sprites that a name, a list or a var with a list names. Each that is missing is reported.
    pub fn sprites(&mut self, node: &Node, scope: &Scope) -> Result<Vec<InstanceId>> {
        let named = if node.as_list().is_some() { node.clone() } else { self.sprite_name(node, scope)? };
        let mut found = Vec::new();
        for item in named.one_or_many() {
            let sprite = self.sprite(item, scope);
            found.extend(self.attempt(sprite, scope));
        }
        Ok(found)
    }

    /// The property that a dotted name such as `card.title.x` means, and the members that follow it.
    pub fn property<'p>(
        &self,
        path: &'p [&'p str],
        span: Span,
        scope: &Scope,
    ) -> Result<(InstanceId, Member, &'p [&'p str])> {
        let parents = &path[..path.len() - 1];
        let Some((sprite, used)) = self.descend(parents, scope) else {
            return Err(match self.descend(path, scope) {
                Some((sprite, _)) => self.not_a_property(sprite, path[0], span),
                None => self.unknown_sprite(&path[..parents.len().max(1)].join("."), span, scope),
            });
        };
        let (instance, name, rest) = (&self.timeline[sprite], path[used], &path[used + 1..]);
        let param = || {
            instance
                .origin
                .as_ref()?
                .params
                .iter()
                .find(|param| *param.0 == *name)
                .map(|param| Member::Param(param.1.clone()))
        };
        match instance.kind.prop(name).map(Member::Prop).or_else(param) {
            Some(member) => Ok((sprite, member, rest)),
            None if !rest.is_empty() && instance.kind.is_layer() => {
                Err(self.unknown_sprite(&parents.join("."), span, scope))
            }
            None => Err(match self.names.get(sprite, name) {
                Some(child) => self.not_a_property(child, &path.join("."), span),
                None => self.unknown_field(sprite, name, span),
            }),
        }
    }

    fn not_a_property(&self, sprite: InstanceId, name: &str, span: Span) -> Diagnostic {
        let example = if self.timeline[sprite].kind.is_visual() { "x" } else { self.timeline[sprite].kind.own[0].name };
        Diagnostic::error(Code::UnknownField, span, format!("`{name}` is a sprite, not a property"))
            .hint(format!("name one of its properties, as in `{name}.{example}`"))
    }

    pub fn unknown_field(&self, sprite: InstanceId, name: &str, span: Span) -> Diagnostic {
        let instance = &self.timeline[sprite];
        if sprite < self.batch.first_new
            && self.is_doubtful(sprite)
            && crate::sprite::KINDS.iter().any(|kind| kind.prop(name).is_some())
        {
            return Diagnostic::consequence();
        }
        let params = instance.origin.iter().flat_map(|origin| &origin.params).map(|param| &*param.0);
        let known = params.chain(instance.kind.props().map(|prop| prop.name));
        // People mix these two up, and no spelling check would tell them.
        let meant = [
            ("color", "fill"),
            ("colour", "color"),
            ("colour", "fill"),
            ("fill", "color"),
            ("fill", "background"),
            ("width", "w"),
            ("height", "h"),
            ("size", "fontSize"),
        ]
        .into_iter()
        .find(|(typed, meant)| *typed == name && instance.kind.prop(meant).is_some());
        let hint = match (meant, name) {
            (Some((_, meant)), _) => format!("did you mean `{meant}`?"),
            (_, "with") => {
                "it belongs to an action, or to a slide's own child, and then animates the whole sprite".into()
            }
            (_, "enter" | "steps") => {
                "it belongs to the sprite that a `create` makes, or to a slide's own child".into()
            }
            (_, "exit") => "it belongs to `destroy`, or to a slide's own child".into(),
            (_, "sizing" | "pairing") => "it belongs to `morph` or `transition`, or to a slide's own child".into(),
            (_, "children") if instance.kind.is_layer() => {
                "add one with `create@LAYER.NAME`, or replace them all with `morph`".into()
            }
            (_, "size") if instance.kind.is_visual() => "give `w` and `h`".into(),
            _ => suggest(name, known, "its fields are"),
        };
        Diagnostic::error(Code::UnknownField, span, format!("`{}` has no field `{name}`", instance.type_name))
            .hint(hint)
    }
}

pub enum Member {
    Prop(&'static Prop),
    Param(Node),
}

impl Scope {
    pub fn has_var(&self, name: &str) -> bool {
        self.locals().any(|local| *local.name == *name)
            || self.themes().any(|theme| theme.vars.borrow().contains_key(name))
    }
}

fn var_cycle(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Cycle, span, "this var is made from itself").hint("give one of these vars a plain value")
}

/// Refuses a value that vars have made deeper or larger than a file may be.
fn check_size(node: &Node, depth: usize, parts: &mut usize, span: Span) -> Result<()> {
    *parts += 1;
    if *parts > MOST_PARTS {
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

impl Context for Reader<'_> {
    fn var(&mut self, name: &str, at: Span) -> Result<Option<Expr>> {
        if let Some(local) = self.scope.locals().find(|local| *local.name == *name) {
            return Ok(Some(Expr::Const(local.value.clone())));
        }
        let Some((theme, var)) =
            self.scope.themes().find_map(|theme| Some((theme.clone(), theme.vars.borrow().get(name)?.clone())))
        else {
            let Some(name) = builtin_animation_names().find(|builtin| *builtin == name) else { return Ok(None) };
            let Compiler { builtin_vars, sources, .. } = self.compiler;
            let node = builtin_vars.entry(name).or_insert_with(|| builtin_animation(name, sources).unwrap_or_default());
            return Ok(Some(Expr::Const(Node { span: at, ..node.clone() })));
        };
        match var.state {
            VarState::Constant(node) | VarState::Fixed(node) => return Ok(Some(Expr::Const(node))),
            VarState::Reading => return Err(var_cycle(at)),
            VarState::Unread if self.depth >= MAX_NESTING || self.live_uses > MOST_LIVE_USES => {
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
        if self.compiler.names.doubts_everything {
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

    fn sprite(&mut self, node: &Node) -> Result<SpriteId> {
        self.compiler.sprite(node, &self.scope).map(|sprite| self.compiler.excuse(sprite))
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
        self.compiler.timeline[self.this].identity
    }

    fn slide_count(&mut self) -> usize {
        self.compiler.is_slide_count_read = true;
        self.compiler.slide_count.unwrap_or_default()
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
impl World for Reader<'_> {
    fn property(&self, sprite: SpriteId, prop: &'static Prop) -> Value {
        let timeline = &self.compiler.timeline;
        match (timeline.instances_of(sprite).last().map(|id| timeline[*id].target(prop)), &prop.ty) {
            (Some(Target::Const(value)), _) => value.clone(),
            (_, crate::value::Type::Text) => Value::Text("1".into()),
            (_, crate::value::Type::Number(_)) if prop.default == Value::None => Value::Number(1.0),
            _ => prop.default.clone(),
        }
    }

    fn outline(&self, _: SpriteId, _: SpriteId) -> Option<(Arc<Outline>, Affine)> {
        None
    }

    fn units(&self, _: SpriteId) -> Affine {
        Affine::IDENTITY
    }

    fn time(&self) -> f64 {
        self.compiler.now.ticks.seconds()
    }

    fn slide(&self) -> usize {
        self.compiler.timeline.slides.len().max(1)
    }
}
