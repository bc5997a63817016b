//! What a failed action may have been meant to do, so that errors which only follow from it are not reported.

use crate::compile::Compiler;
use crate::compile::action::Create;
use crate::compile::read::scope::Scope;
use crate::compile::syntax::{Call, Declared, Effect, Statement};
use crate::source::{Entry, Node};
use crate::sprite::common::KEEP;
use crate::timeline::{InstanceId, Timeline};
use crate::value::{Prop, Value, read};

impl Compiler {
    /// Notes what a failed action would have done. It goes by a guess, since the action may be too wrong to be read.
    pub fn recover(&mut self, failed: &Statement, scope: &Scope) {
        let guess = failed.guess(scope, Create::VERB, &mut |node, scope| self.follow(node, scope));
        let Some(Call { action, scope }) = guess else { return };
        match action.act.effect() {
            Effect::Create { name, .. } | Effect::Replace { name, .. } if name.is_null() => {}
            Effect::Create { name, .. } | Effect::Replace { name, .. } => self.doubt_name(name, &scope),
            Effect::Destroy { names } => {
                for name in names.one_or_many() {
                    if let Ok(sprite) = self.sprite(name, &scope) {
                        self.names.mean_to_destroy(sprite);
                    }
                }
            }
            Effect::Snapshot { name, .. } => {
                if let Ok(name) = read::text(name) {
                    self.snapshots.entry((scope.root, name)).or_default();
                }
            }
            Effect::Slide { children } => {
                self.doubt_slide(children.and_then(|children| children.value().as_map()).unwrap_or_default(), &scope);
            }
            Effect::Repeat { body: Some(body), .. } => self.doubt_actions(body.value(), &scope),
            Effect::Fork { branches } => {
                let followed = self.follow(branches, &scope).ok();
                self.doubt_actions(followed.as_ref().map_or(branches, |(node, _)| node), &scope);
            }
            Effect::Repeat { body: None, .. } | Effect::Include { .. } => self.names.doubts_everything = true,
            // The transaction has recorded the properties that it set out to change.
            Effect::Set { .. } | Effect::Alter | Effect::None => {}
        }
    }

    /// Whether a failed action may have left a property other than the story means it to be.
    pub fn is_unsure(&self, sprite: InstanceId, prop: &'static Prop) -> bool {
        let is_earlier = sprite < self.transaction.first_new && !self.transaction.meant.contains(&(sprite, prop));
        is_earlier && (self.unsure.contains(&(sprite, prop)) || self.is_doubtful(sprite))
    }

    /// For an action, or lists of them.
    fn doubt_actions(&mut self, actions: &Node, scope: &Scope) {
        // They count as if they had run, which bounds this work too.
        if self.count_action(actions.span).is_err() {
            return;
        }
        match actions.as_list() {
            Some(list) => list.iter().for_each(|inner| self.doubt_actions(inner, scope)),
            None if actions.as_map().is_some() => self.recover(&Statement::Written(actions.clone()), scope),
            None => self.names.doubts_everything |= actions.text().is_some_and(|text| text.starts_with('$')),
        }
    }

    fn doubt_slide(&mut self, children: &[Entry], scope: &Scope) {
        for old in self.names.children(Timeline::ROOT) {
            if self.model(old, &KEEP) != Value::Switch(true) {
                self.names.mean_to_destroy(old);
            }
        }
        children.iter().for_each(|child| self.doubt_name(&child.key_node(), scope));
    }

    /// Of a name that cannot be worked out, such as `dot$(i)` outside its loop, only the start is known.
    fn doubt_name(&mut self, name: &Node, scope: &Scope) {
        let written = name.text().unwrap_or_default();
        if let Ok((layer, name)) = self.place_for(name, scope) {
            return self.names.doubt(layer, &name);
        }
        let Some((start, _)) = written.split_once('$') else { return };
        let (layer, start) = start.rsplit_once('.').unwrap_or(("self", start));
        self.find(layer, scope).into_iter().for_each(|layer| self.names.doubt_start(layer, start));
    }
}
