//! What a failed action may have been meant to do, so that errors which only follow from it are not reported.

use crate::compile::Compiler;
use crate::compile::action::create::Create;
use crate::compile::read::scope::Scope;
use crate::compile::syntax::{Call, Declared, Effect, Statement};
use crate::source::{Entry, Node};
use crate::sprite::common::KEEP;
use crate::timeline::Timeline;
use crate::value::{Value, read};

impl Compiler {
    /// Notes what a failed action would have done. It goes by a guess, since the action may be too wrong to be read.
    pub fn recover(&mut self, failed: &Statement, scope: &Scope) {
        let guess = failed.guess(scope, Create::VERB, &mut |node, scope| self.follow(node, scope));
        let Some(Call { action, scope }) = guess else { return };
        match action.act.effect() {
            Effect::Create { name, .. } | Effect::Replace { name, .. } if name.is_null() => {}
            Effect::Create { name, .. } | Effect::Replace { name, .. } => self.taint_name(name, &scope),
            Effect::Destroy { names } => {
                for name in names.one_or_many() {
                    if let Ok(sprite) = self.sprite(name, &scope) {
                        self.recovery.intend_to_destroy(sprite);
                    }
                }
            }
            Effect::Snapshot { name, .. } => {
                if let Ok(name) = read::text(name) {
                    self.snapshots.announce(scope.root, name);
                }
            }
            Effect::Slide { children } => {
                self.taint_slide(children.and_then(|children| children.value().as_map()).unwrap_or_default(), &scope);
            }
            Effect::Repeat { body: Some(body), .. } => self.taint_actions(body.value(), &scope),
            Effect::Choose { branches, .. } => {
                for branch in branches.into_iter().flatten() {
                    self.taint_actions(branch.value(), &scope);
                }
            }
            Effect::Fork { branches } => {
                let followed = self.follow(branches, &scope).ok();
                self.taint_actions(followed.as_ref().map_or(branches, |(node, _)| node), &scope);
            }
            Effect::Repeat { body: None, .. } | Effect::Include { .. } => self.recovery.taint_everything(),
            // The transaction has recorded the properties that it set out to change.
            Effect::Set { .. } | Effect::Alter | Effect::None => {}
        }
    }

    /// For an action, or lists of them.
    fn taint_actions(&mut self, actions: &Node, scope: &Scope) {
        // They count as if they had run, which bounds this work too.
        if self.count_action(actions.span).is_err() {
            return;
        }
        match actions.as_list() {
            Some(list) => list.iter().for_each(|inner| self.taint_actions(inner, scope)),
            None if actions.as_map().is_some() => self.recover(&Statement::Written(actions.clone()), scope),
            None if actions.text().is_some_and(|text| text.starts_with('$')) => self.recovery.taint_everything(),
            None => {}
        }
    }

    fn taint_slide(&mut self, children: &[Entry], scope: &Scope) {
        for old in self.builder.names().children(Timeline::ROOT) {
            if self.builder.model(old, &KEEP) != Value::Switch(true) {
                self.recovery.intend_to_destroy(old);
            }
        }
        children.iter().for_each(|child| self.taint_name(&child.key_node(), scope));
    }

    /// Of a name that cannot be worked out, such as `dot$(i)` outside its loop, only the start is known.
    fn taint_name(&mut self, name: &Node, scope: &Scope) {
        let written = name.text().unwrap_or_default();
        if let Ok((layer, name)) = self.place_for(name, scope) {
            return self.recovery.taint(layer, &name);
        }
        let Some((start, _)) = written.split_once('$') else { return };
        let (layer, start) = start.rsplit_once('.').unwrap_or(("self", start));
        if let Some(layer) = self.find(layer, scope) {
            self.recovery.taint_prefix(layer, start);
        }
    }
}
