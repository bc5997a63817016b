//! Finding sprites and their properties by name, and saying what is wrong when there is none.

use std::sync::Arc;

use super::missing_sprite;
use super::scope::Scope;
use crate::compile::Compiler;
use crate::source::{Code, Diagnostic, Node, Result, Span, suggest};
use crate::sprite::parts::part_name;
use crate::timeline::{InstanceId, Timeline};
use crate::value::expr::var_name;
use crate::value::{Prop, Type, read};

impl Compiler {
    /// The layers in which a name is looked up, from the innermost.
    fn layers_in_reach(&self, scope: &Scope) -> impl Iterator<Item = InstanceId> {
        let root = scope.root;
        std::iter::successors(Some(scope.layer), move |layer| self.builder[*layer].parent.filter(|_| *layer != root))
    }

    /// Follows a dotted name as far as it goes, and says how many parts that was.
    fn descend(&self, path: &[&str], scope: &Scope) -> Option<(InstanceId, usize)> {
        let mut sprite = match *path.first()? {
            "self" => scope.root,
            name => self
                .layers_in_reach(scope)
                .find_map(|layer| self.builder.names().get(layer, name))
                .or((name == "camera").then_some(Timeline::CAMERA))?,
        };
        let mut used = 1;
        while let Some(child) = path.get(used).and_then(|name| self.builder.names().get(sprite, name)) {
            (sprite, used) = (child, used + 1);
        }
        Some((sprite, used))
    }

    pub fn find(&self, name: &str, scope: &Scope) -> Option<InstanceId> {
        let path: Vec<&str> = name.split('.').collect();
        self.descend(&path, scope).filter(|(_, used)| *used == path.len()).map(|(sprite, _)| sprite)
    }

    pub fn unknown_sprite(&self, name: &str, span: Span, scope: &Scope) -> Diagnostic {
        let path: Vec<&str> = name.split('.').collect();
        let (layers, used) = self
            .descend(&path, scope)
            .map_or_else(|| (self.layers_in_reach(scope).collect(), 0), |(layer, used)| (vec![layer], used));
        let missing = path.get(used).copied().unwrap_or_default();
        if self.recovery.is_everything_tainted()
            || layers.iter().any(|layer| {
                self.recovery.is_name_tainted(*layer, missing)
                    || used > 0 && self.recovery.is_sprite_tainted(&self.builder, *layer)
            })
        {
            return Diagnostic::consequence();
        }
        let hint = missing_sprite::hint(&self.builder, &path, used, &layers, scope.root);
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

    /// The sprite or the part that a node names.
    pub fn target(&mut self, node: &Node, scope: &Scope) -> Result<(InstanceId, Option<Arc<str>>)> {
        let name = self.sprite_name(node, scope)?;
        let text = name.text().unwrap_or_default();
        let path: Vec<&str> = text.trim_start_matches('$').split('.').collect();
        let has_part =
            |(sprite, used): &(InstanceId, usize)| *used < path.len() && !self.builder[*sprite].kind.is_layer();
        let Some((sprite, used)) = self.descend(&path, scope).filter(has_part) else {
            return Ok((self.sprite(&name, scope)?, None));
        };
        let (kind, part) = (self.builder[sprite].kind, part_name(&path[used..]));
        match self.builder.with_model(sprite, |sprite| kind.unknown_part(&sprite.props(), &part, node.span)) {
            None => Ok((sprite, Some(part))),
            Some(_) if kind.own.iter().any(|prop| self.recovery.is_prop_tainted(&self.builder, sprite, prop)) => {
                Err(Diagnostic::consequence())
            }
            Some(error) => Err(error),
        }
    }

    /// What `find` makes of each name in a name, a list or a var with a list. Each that is missing is reported.
    pub fn each_named<T>(
        &mut self,
        node: &Node,
        scope: &Scope,
        find: fn(&mut Self, &Node, &Scope) -> Result<T>,
    ) -> Result<Vec<T>> {
        let named = if node.as_list().is_some() { node.clone() } else { self.sprite_name(node, scope)? };
        let mut found = Vec::new();
        for item in named.one_or_many() {
            let one = find(self, item, scope);
            found.extend(self.attempt(one, scope));
        }
        Ok(found)
    }

    pub fn sprites(&mut self, node: &Node, scope: &Scope) -> Result<Vec<InstanceId>> {
        self.each_named(node, scope, Self::sprite)
    }

    /// The sprite and the part that a dotted name such as `eq.lhs.color` sets something of, if it is such a name.
    pub fn styled_part(&self, path: &[&str], scope: &Scope) -> Option<(InstanceId, Arc<str>)> {
        let owner = &path[..path.len() - 1];
        let (sprite, used) = self.descend(owner, scope)?;
        let (kind, first, part) = (self.builder[sprite].kind, owner.get(used)?, part_name(&owner[used..]));
        kind.part_hook()?;
        // A part may well be named `x`. Where there is no such part, the name may be that of a property with members.
        let may_have_members = kind.prop(first).is_some_and(|prop| matches!(prop.ty, Type::Plain(_)));
        (!may_have_members || self.has_part(sprite, &part)).then_some((sprite, part))
    }

    fn has_part(&self, sprite: InstanceId, name: &str) -> bool {
        let kind = self.builder[sprite].kind;
        kind.part_hook().is_some()
            && self.builder.with_model(sprite, |it| kind.part_names(&it.props()).contains_key(name))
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
        let (instance, name, rest) = (&self.builder[sprite], path[used], &path[used + 1..]);
        let param = || {
            instance
                .origin
                .as_ref()?
                .params
                .iter()
                .find(|param| *param.0 == *name)
                .map(|param| Member::Param(param.1.clone()))
        };
        match param().or_else(|| instance.kind.prop(name).map(Member::Prop)) {
            Some(member) => Ok((sprite, member, rest)),
            None if !rest.is_empty() && instance.kind.is_layer() => {
                Err(self.unknown_sprite(&parents.join("."), span, scope))
            }
            None => Err(match self.builder.names().get(sprite, name) {
                Some(child) => self.not_a_property(child, &path.join("."), span),
                None => self.unknown_field(sprite, name, span),
            }),
        }
    }

    fn not_a_property(&self, sprite: InstanceId, name: &str, span: Span) -> Diagnostic {
        let example = if self.builder[sprite].kind.is_visual() { "x" } else { self.builder[sprite].kind.own[0].name };
        Diagnostic::error(Code::UnknownField, span, format!("`{name}` is a sprite, not a property"))
            .hint(format!("name one of its properties, as in `{name}.{example}`"))
    }

    pub fn unknown_field(&self, sprite: InstanceId, name: &str, span: Span) -> Diagnostic {
        let instance = &self.builder[sprite];
        if !self.builder.is_new(sprite)
            && self.recovery.is_sprite_tainted(&self.builder, sprite)
            && crate::sprite::KINDS.iter().any(|kind| kind.prop(name).is_some())
        {
            return Diagnostic::consequence();
        }
        let params = instance.origin.iter().flat_map(|origin| &origin.params).map(|param| &*param.0);
        let known = params.chain(instance.kind.props().map(|prop| prop.name));
        // People mix these two up, and no spelling check would tell them.
        let meant = [
            ("color", "fill"),
            ("colour", "fill"),
            ("colour", "color"),
            ("fill", "color"),
            ("fill", "background"),
            ("width", "w"),
            ("height", "h"),
            ("size", "fontSize"),
        ]
        .into_iter()
        .find(|(typed, meant)| *typed == name && instance.kind.prop(meant).is_some());
        let hint = match (meant, name) {
            _ if self.has_part(sprite, name) => {
                let part = format!("{}.{name}", instance.name);
                format!("it is a part: `set` its `color`, `opacity` or `scale`, or point at it, as in `above: {part}`")
            }
            (_, "size") if instance.kind.shape().is_some() => "give `w` and `h`, or for its label `fontSize`".into(),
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
