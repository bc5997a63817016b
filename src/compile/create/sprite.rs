//! From a payload to instances.

use std::sync::Arc;

use crate::compile::Compiler;
use crate::compile::build::{Inherit, no_space};
use crate::compile::check::warnings::file_name_shown;
use crate::compile::read::fields::{Field, Fields};
use crate::compile::read::keys::is_field;
use crate::compile::read::payload::Payload;
use crate::compile::read::scope::Scope;
use crate::compile::read::theme::DefaultsKey;
use crate::source::{Entry, MAX_NESTING, Result, too_deep};
use crate::sprite::NewSprite;
use crate::sprite::attachment::{ATTACHMENTS, can_combine};
use crate::sprite::common::SPACE;
use crate::timeline::{InstanceId, Timeline};
use crate::value::{Prop, Target};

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
        if self.builder.timeline().lineage(parent).count() > MAX_NESTING {
            // A layer that holds itself twice would get here in more ways than can be counted.
            return Err(self.budget.give_up(too_deep(span, "layers are nested")));
        }
        let id = self.builder.add_sprite(payload.kind, &payload.type_entry, name, parent, inherit.old());
        if scope.trace().next().is_some() {
            self.pending.scopes.push((id, scope.clone()));
        }
        if let Some(steps) = &mut self.pending.steps {
            steps.extend(payload.fields.take("steps").map(|field| (id, field)));
        }
        if let Some(warning) = file_name_shown(&payload, &self.sources) {
            self.report(warning, scope);
        }
        let mut defaults = self.defaults(&payload, scope);
        if let Some(document) = payload.document.clone() {
            self.open_file(id, &document, &mut payload, &mut defaults, inherit, scope)?;
        }
        let children = if payload.kind.is_layer() { payload.fields.take_all("children") } else { Vec::new() };
        let mut given = self.write_fields(id, payload.fields, Vec::new());
        if let Inherit::Everything(old) = inherit {
            self.builder.inherit(id, old, &mut given);
        }
        if let Inherit::Identity(old) | Inherit::Everything(old) = inherit {
            self.builder.carry_over(id, old, &mut given)?;
        }
        let given = self.write_fields(id, defaults, given);
        self.complete(id, &given, &payload.type_entry, scope)?;
        self.build_children(id, children, inherit.old())?;
        Ok(id)
    }

    /// Builds a layer's children. Each that has a namesake in `old` takes on its identity.
    pub fn build_children(&mut self, layer: InstanceId, lists: Vec<Field>, old: Option<InstanceId>) -> Result<()> {
        for (name, child) in self.children(lists)? {
            let Some(Field { entry, scope, .. }) = child.last() else { continue };
            self.count_action(entry.key_span)?;
            let built = self.child_payload(&child, layer).and_then(|payload| {
                let namesake = old.and_then(|old| self.builder.namesake(old, &name, payload.kind));
                self.build(
                    layer,
                    &name,
                    payload,
                    namesake.map_or(Inherit::Nothing, Inherit::Namesake),
                    &scope.in_layer(layer),
                )
            });
            if self.attempt(built, scope).is_none() {
                self.recovery.concern(layer, &name);
                self.recovery.taint(layer, &name);
            }
        }
        Ok(())
    }

    /// The theme's defaults for a payload's type, strongest first.
    pub fn defaults(&self, payload: &Payload, scope: &Scope) -> Fields {
        let own = payload
            .document
            .as_ref()
            .map_or(DefaultsKey::Builtin(payload.kind), |document| DefaultsKey::File(document.file));
        let lender = payload.kind.borrows_defaults_from();
        let mut fields = Fields::default();
        for wanted in std::iter::once(own).chain(lender.map(DefaultsKey::Builtin)) {
            let applies = |entry: &Entry| {
                let is_meant = |prop| wanted == own || payload.kind.borrows_default(prop);
                payload.document.is_some() || payload.kind.prop(&entry.key).is_some_and(is_meant)
            };
            fields.0.append(&mut Fields::defaults(scope, wanted, applies).0);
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
        let instance = &self.builder[id];
        let (kind, is_top_level) = (instance.kind, instance.parent == Some(Timeline::ROOT));
        for field in fields.0 {
            let Entry { key, key_span, value } = &field.entry;
            let Some(prop) = kind.prop(key) else {
                if !(field.is_styled && is_field(key)) {
                    self.fail(self.unknown_field(id, key, *key_span), &field.scope);
                }
                continue;
            };
            if given.contains(&prop) || *prop == *SPACE && !is_top_level && field.is_styled {
                continue;
            }
            // The attachment that a sprite has for itself comes before that of a style.
            let rules_out = |earlier: &&Prop| ATTACHMENTS.contains(earlier) && !can_combine(earlier, prop);
            if field.is_styled && ATTACHMENTS.contains(&prop) && given.iter().any(rules_out) {
                continue;
            }
            if *prop == *SPACE && !is_top_level {
                self.fail(no_space(*key_span), &field.scope);
            }
            given.push(prop);
            if field.is_styled {
                self.pending.styled.insert(value.span);
            }
            self.excuse_if_optional(id, prop, value);
            let target = prop.ty.target(value, &mut self.reader(&field.scope, id));
            let is_settled = matches!(target, Ok(Target::Const(_)));
            if let Ok(target) = target {
                self.builder.write(id, prop, target, None, value.span);
            }
            if !is_settled {
                self.pending.unsettled.push((id, prop, field));
            }
        }
        given
    }

    /// Gives a sprite what its type needs and nothing has given it.
    fn complete(&mut self, id: InstanceId, given: &[&'static Prop], type_entry: &Entry, scope: &Scope) -> Result<()> {
        let model = |prop| self.builder.model(id, prop);
        let new = NewSprite { given, model: &model, foreground: scope.foreground(), type_entry };
        for (prop, value) in self.builder[id].kind.initial_values(&new)? {
            self.builder.jump(id, prop, value);
        }
        Ok(())
    }

    /// Completes the new sprites, now that each can name all the others.
    pub fn settle(&mut self) -> Result<()> {
        let is_alone = self.builder.unfinished_count() == 1;
        for (id, prop, field) in std::mem::take(&mut self.pending.unsettled) {
            if !is_alone || !self.builder[id].is_given(prop) {
                let target = prop.ty.target(&field.entry.value, &mut self.reader(&field.scope, id));
                if let Some(target) = self.attempt(target, &field.scope) {
                    self.builder.write(id, prop, target, None, field.entry.value.span);
                }
            }
        }
        self.checkpoint()?;
        self.builder.finish_new_sprites();
        Ok(())
    }
}
