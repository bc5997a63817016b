//! What a failed action may have been meant to do, so that errors which only follow from it are not reported.

use crate::compile::Compiler;
use crate::compile::action::{VERBS, verb_of};
use crate::compile::read::scope::Scope;
use crate::source::{Entry, Node, nearest};
use crate::sprite::common::KEEP;
use crate::timeline::{InstanceId, Timeline};
use crate::value::{Prop, Value, read};

impl Compiler {
    /// Goes by how the action is written, since it may be too wrong to be read.
    pub fn doubt_action(&mut self, action: &Node, scope: &Scope) {
        let Ok((action, scope)) = self.follow(action, scope) else { return };
        let entries = action.as_map().unwrap_or_default();
        let Some(entry) = entries.iter().find(|entry| verb_of(&entry.key).is_some()).or(entries.first()) else {
            return;
        };
        let mut words = entry.key.splitn(2, ['@', ' ']);
        let verb = nearest(words.next().unwrap_or_default(), VERBS.iter().map(|verb| verb.name));
        let as_typed = |name: &str| Node::plain(entry.key_span, name);
        let subject = words.next().map(|name| as_typed(name.trim_matches(['@', ' '])));
        let body = self.follow(&entry.value, &scope).map_or_else(|_| entry.value.clone(), |(body, _)| body);
        let field = |name: &'static str| {
            let fields = body.as_map().unwrap_or_default().iter().chain(entries);
            fields.filter(move |field| nearest(&field.key, [name]).is_some()).map(|field| &field.value)
        };
        match (verb, subject) {
            (Some("create" | "morph") | None, Some(subject)) => self.doubt_name(&subject, &scope),
            (Some("destroy"), subject) => {
                for name in subject.as_ref().unwrap_or(&entry.value).one_or_many() {
                    self.sprite(name, &scope).into_iter().for_each(|sprite| self.names.mean_to_destroy(sprite));
                }
            }
            (Some("snapshot"), Some(subject)) => {
                _ = read::text(&subject).map(|name| self.snapshots.entry((scope.root, name)).or_default())
            }
            (Some("slide"), _) => self.doubt_slide(field("children").filter_map(Node::as_map).flatten(), &scope),
            (Some("for"), _) if field("do").next().is_some() => {
                field("do").for_each(|actions| self.doubt_actions(actions, &scope))
            }
            (Some("parallel"), _) => self.doubt_actions(&body, &scope),
            (Some("for" | "include"), _) => self.names.doubts_everything = true,
            _ => {}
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
            None if actions.as_map().is_some() => self.doubt_action(actions, scope),
            None => self.names.doubts_everything |= actions.text().is_some_and(|text| text.starts_with('$')),
        }
    }

    fn doubt_slide<'a>(&mut self, children: impl Iterator<Item = &'a Entry>, scope: &Scope) {
        for old in self.names.children(Timeline::ROOT) {
            if self.model(old, &KEEP) != Value::Switch(true) {
                self.names.mean_to_destroy(old);
            }
        }
        children.for_each(|child| self.doubt_name(&child.key_node(), scope));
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
