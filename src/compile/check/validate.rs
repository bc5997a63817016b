//! The faults that show only in a sprite as a whole, found after an action has written to it.

use rustc_hash::FxHashMap;

use super::cycles::find_cycle;
use super::warnings::mixed_units;
use crate::compile::Compiler;
use crate::compile::read::scope::Scope;
use crate::source::{Code, Diagnostic, Result, Span, suggest};
use crate::sprite::common::POSITION;
use crate::sprite::{Edited, Kind};
use crate::timeline::{Instance, InstanceId};
use crate::value::{Prop, Props, Target, Value};

impl Compiler {
    pub fn validate(&mut self, scope: &Scope) {
        self.builder.sort_writes();
        let written = self.builder.writes();
        let scopes: FxHashMap<_, _> = std::mem::take(&mut self.pending.scopes).into_iter().collect();
        let mut found: Vec<_> = find_cycle(&self.builder, written).into_iter().collect();
        let mut places = Vec::new();
        for writes in written.chunk_by(|a, b| a.0 == b.0) {
            let id = writes[0].0;
            places.clear();
            places.extend(writes.iter().map(|(_, prop, span)| (*prop, *span)));
            let sprite = EditedSprite { compiler: self, id, instance: &self.builder[id], written: &places };
            found.extend(sprite.instance.kind.check(&sprite).into_iter().map(|diagnostic| (id, diagnostic)));
            // What is inherited has the sprite's own span, and was warned of where it was written.
            let placing = places.iter().filter(|(prop, span)| POSITION.contains(prop) && *span != sprite.instance.span);
            let warnings =
                placing.filter_map(|(prop, span)| mixed_units(&self.builder, id, &sprite.target(prop).inputs(), *span));
            found.extend(warnings.take(1).map(|warning| (id, warning)));
        }
        for (id, diagnostic) in found {
            let scope = scopes.get(&id).unwrap_or(scope);
            if diagnostic.is_error() { self.fail(diagnostic, scope) } else { self.report(diagnostic, scope) }
        }
    }
}

struct EditedSprite<'a> {
    compiler: &'a Compiler,
    id: InstanceId,
    instance: &'a Instance,
    written: &'a [(&'static Prop, Span)],
}

impl Edited for EditedSprite<'_> {
    fn written(&self) -> &[(&'static Prop, Span)] {
        self.written
    }

    fn target(&self, prop: &Prop) -> &Target {
        self.instance.target(prop)
    }

    fn model(&self, prop: &'static Prop) -> Value {
        self.compiler.builder.model(self.id, prop)
    }

    fn with_model(&self, check: &dyn Fn(&dyn Props) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
        self.compiler.builder.with_model(self.id, |sprite| check(&sprite.props()))
    }

    fn is_stated(&self, span: Span) -> bool {
        span != self.instance.span && !self.compiler.pending.styled.contains(&span)
    }

    fn has_track(&self, prop: &Prop) -> bool {
        self.instance.track(prop).is_some()
    }

    fn is_morphed_by(&self, prop: &Prop) -> bool {
        let changed_at = self.instance.track(prop).and_then(|track| track.segments.last()).map(|last| last.action);
        self.instance.morphs.last().is_some_and(|morph| {
            let is_under_way = morph.timing.end() > self.compiler.builder.now().ticks;
            morph.from == self.id && Some(morph.timing.action) == changed_at && is_under_way
        })
    }

    fn is_unsure(&self, prop: &'static Prop) -> bool {
        self.compiler.recovery.is_prop_tainted(&self.compiler.builder, self.id, prop)
    }

    fn has_missed(&self, prop: &'static Prop) -> bool {
        self.compiler.recovery.has_missed(self.id, prop)
    }

    fn child(&self, name: &str, span: Span) -> Result<&'static Kind> {
        let Compiler { builder, recovery, .. } = self.compiler;
        let names = builder.names();
        match names.get(self.id, name) {
            Some(child) => Ok(builder[child].kind),
            None if recovery.is_name_tainted(self.id, name) => Err(Diagnostic::consequence()),
            None => {
                let children = names.children(self.id);
                let hint = suggest(name, children.iter().map(|child| &builder[*child].name), "its children are");
                Err(Diagnostic::error(Code::UnknownSprite, span, format!("this layer has no child `{name}`"))
                    .hint(hint))
            }
        }
    }
}
