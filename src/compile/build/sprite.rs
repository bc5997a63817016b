//! From a payload to instances.

use std::sync::Arc;

use kurbo::{Affine, Rect};

use super::inherit::Inherit;
use crate::compile::Compiler;
use crate::compile::read::payload::{Field, Fields, Payload, is_field};
use crate::compile::read::scope::Scope;
use crate::compile::read::theme::{Defaults, Type};
use crate::source::{Code, Diagnostic, Entry, MAX_NESTING, Result, Span, too_deep};
use crate::sprite::NewSprite;
use crate::sprite::common::{ALONG, SPACE};
use crate::sprite::layer::{ORIGIN, UNION};
use crate::timeline::{Instance, InstanceId, Timeline};
use crate::value::{Prop, SpriteId, Target, Value};

impl Compiler {
    /// Makes a sprite with its children. [`Self::settle`] completes all those of one action.
    pub fn build(
        &mut self,
        parent: InstanceId,
        name: &Arc<str>,
        mut payload: Payload,
        inherit: Inherit,
        scope: &Scope,
    ) -> Result<InstanceId> {
        let span = payload.type_entry.key_span;
        if self.timeline.lineage(parent).count() > MAX_NESTING {
            // A layer that holds itself twice would get here in more ways than can be counted.
            return Err(self.give_up(too_deep(span, "layers are nested")));
        }
        let id = self.add_instance(&payload, name, Some(parent), inherit.old());
        self.transaction.unfinished.push(id);
        if scope.trace().next().is_some() {
            self.transaction.scopes.push((id, scope.clone()));
        }
        if let Some(steps) = &mut self.transaction.steps {
            steps.extend(payload.fields.take("steps").map(|field| (id, field)));
        }
        let defaults = self.defaults(&payload, scope);
        if let Some(document) = payload.document.clone() {
            self.open_file(id, &document, &mut payload.fields, &defaults, inherit, scope)?;
        }
        let children = if payload.kind.is_layer() { payload.fields.take_all("children") } else { Vec::new() };
        let mut given = self.write_fields(id, payload.fields, Vec::new());
        if let Inherit::Everything(old) = inherit {
            self.inherit(id, old, &mut given);
        }
        if let Inherit::Identity(old) | Inherit::Everything(old) = inherit {
            self.carry_over(id, old, &mut given)?;
        }
        let given = self.write_fields(id, defaults, given);
        self.complete(id, &given, &payload.type_entry, scope)?;
        self.build_children(id, children, inherit.old())?;
        Ok(id)
    }

    pub fn add_instance(
        &mut self,
        payload: &Payload,
        name: &Arc<str>,
        parent: Option<InstanceId>,
        old: Option<InstanceId>,
    ) -> InstanceId {
        let timeline = &mut self.timeline;
        let id = InstanceId(timeline.instances.len() as u32);
        let identity = old.map_or(SpriteId(timeline.identities.len() as u32), |old| timeline[old].identity);
        timeline.identities.resize_with(timeline.identities.len().max(identity.0 as usize + 1), Default::default);
        timeline.identities[identity.0 as usize].push(id);
        let Entry { key, key_span, .. } = &payload.type_entry;
        timeline.instances.push(Instance::new(
            payload.kind,
            key.clone(),
            name.clone(),
            *key_span,
            identity,
            parent,
            self.now.action,
        ));
        timeline[id].rank = id.0;
        self.transaction.touched.push(id);
        if let Some(parent) = parent {
            timeline[parent].children.iter_mut().for_each(|children| children.all.push(id));
            self.transaction.touched.push(parent);
            self.names.set(parent, name, Some(id));
        }
        id
    }

    /// Builds a layer's children. Each that has a namesake in `old` takes on its identity.
    pub fn build_children(&mut self, layer: InstanceId, lists: Vec<Field>, old: Option<InstanceId>) -> Result<()> {
        for (name, child) in self.children(lists)? {
            let Some(Field { entry, scope, .. }) = child.last() else { continue };
            self.count_action(entry.key_span)?;
            let built = self.child_payload(&child, layer).and_then(|payload| {
                let namesake = old.and_then(|old| self.namesake(old, &name, payload.kind));
                self.build(
                    layer,
                    &name,
                    payload,
                    namesake.map_or(Inherit::Nothing, Inherit::Namesake),
                    &scope.in_layer(layer),
                )
            });
            if self.attempt(built, scope).is_none() {
                self.names.concern(layer, &name);
                self.names.doubt(layer, &name);
            }
        }
        Ok(())
    }

    /// The theme's defaults for a payload's type, strongest first.
    pub fn defaults(&self, payload: &Payload, scope: &Scope) -> Fields {
        let own = payload.document.as_ref().map_or(Type::Builtin(payload.kind), |document| Type::File(document.file));
        let lender = payload.kind.borrows_defaults_from();
        let mut fields = Fields::default();
        for wanted in std::iter::once(own).chain(lender.map(Type::Builtin)) {
            for theme in scope.themes() {
                for Defaults { fields: entries, .. } in
                    theme.defaults.borrow().iter().rev().filter(|defaults| defaults.of == wanted)
                {
                    let applies = |entry: &&Entry| {
                        let is_meant = |prop| wanted == own || lender.is_some_and(|lender| lender.has(prop));
                        payload.document.is_some() || payload.kind.prop(&entry.key).is_some_and(is_meant)
                    };
                    fields.extend(entries.iter().filter(applies), &scope.themed(theme), true);
                }
            }
        }
        fields
    }

    /// Writes the fields whose properties are not among `given`, and returns all that are given then.
    pub fn write_fields(
        &mut self,
        id: InstanceId,
        fields: Fields,
        mut given: Vec<&'static Prop>,
    ) -> Vec<&'static Prop> {
        let instance = &self.timeline[id];
        let (kind, is_top_level) = (instance.kind, instance.parent == Some(Timeline::ROOT));
        for field in fields.0 {
            let Entry { key, key_span, value } = &field.entry;
            let Some(prop) = kind.prop(key) else {
                let is_param = self.timeline[id]
                    .origin
                    .as_ref()
                    .is_some_and(|origin| origin.params.iter().any(|param| param.0 == *key));
                if !(field.is_styled && (is_param || is_field(key))) {
                    self.fail(self.unknown_field(id, key, *key_span), &field.scope);
                }
                continue;
            };
            if given.contains(&prop) || *prop == *SPACE && !is_top_level && field.is_styled {
                continue;
            }
            if *prop == *SPACE && !is_top_level {
                self.fail(no_space(*key_span), &field.scope);
            }
            given.push(prop);
            self.excuse_if_optional(id, prop, value);
            let target = prop.ty.target(value, &mut self.reader(&field.scope, id));
            let is_settled = matches!(target, Ok(Target::Const(_)));
            if let Ok(target) = target {
                self.write(id, prop, target, None, value.span);
            }
            if !is_settled {
                self.transaction.unsettled.push((id, prop, field));
            }
        }
        given
    }

    /// Gives a sprite what its type needs and nothing has given it.
    fn complete(&mut self, id: InstanceId, given: &[&'static Prop], type_entry: &Entry, scope: &Scope) -> Result<()> {
        let model = |prop| self.model(id, prop);
        let new = NewSprite { given, model: &model, foreground: scope.foreground(), type_entry };
        for (prop, value) in self.timeline[id].kind.initial_values(&new)? {
            self.jump(id, prop, value);
        }
        Ok(())
    }

    /// Completes the new sprites, now that each can name all the others.
    pub fn settle(&mut self) -> Result<()> {
        let is_alone = self.transaction.unfinished.len() == 1;
        for (id, prop, field) in std::mem::take(&mut self.transaction.unsettled) {
            if !is_alone || !self.timeline[id].is_given(prop) {
                let target = prop.ty.target(&field.entry.value, &mut self.reader(&field.scope, id));
                if let Some(target) = self.attempt(target, &field.scope) {
                    self.write(id, prop, target, None, field.entry.value.span);
                }
            }
        }
        self.checkpoint()?;
        // Children come first, because a group's box is their union.
        while let Some(id) = self.transaction.unfinished.pop() {
            if self.timeline[id].is_given(&ALONG) {
                self.follow_route(id, None);
            }
            if self.timeline[id].is_given(&UNION) {
                let union = self.with_model(id, |group| {
                    let boxes = group
                        .children()
                        .into_iter()
                        .filter(|child| child.instance.kind.is_visual())
                        .map(|child| child.box_bounds(Affine::IDENTITY));
                    boxes
                        .reduce(|a, b| a.union(b))
                        .unwrap_or_else(|| Rect::from_origin_size(group.centre_for_children(), (0.0, 0.0)))
                });
                self.jump(id, &ORIGIN, Value::Pair(union.origin().to_vec2()));
                self.jump(id, &UNION, Value::Pair(union.size().to_vec2()));
            }
        }
        Ok(())
    }
}

pub fn no_space(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnknownField, span, "only a top-level sprite has `space`")
        .hint("give it to the outermost layer")
}

pub fn space_change(span: Span) -> Diagnostic {
    Diagnostic::error(Code::SpaceChange, span, "a sprite's `space` is fixed for life")
        .hint("destroy it, and create it again in the other space")
}
