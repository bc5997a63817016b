//! Finding a sprite's named parts for an editor. Its content decides them, so the story has to be run.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::build::TimelineBuilder;
use crate::source::{Sources, real_path};
use crate::sprite::Kind;
use crate::timeline::InstanceId;
use crate::value::PartMap;

#[derive(Clone)]
pub struct SpriteParts {
    pub kind: &'static Kind,
    pub map: Arc<PartMap>,
}

/// Where an action is written, seen from the cursor. The greatest is the likeliest to give the sprite that is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    After(Reverse<u32>),
    OtherFile,
    Before(u32),
}

/// It sees each action before that can be undone, since the one that is being typed usually fails.
#[derive(Clone)]
pub struct PartSearch {
    /// The end of the sprite's dotted name.
    name: Arc<str>,
    file: PathBuf,
    cursor: u32,
    best: Rc<RefCell<Option<(Nearness, SpriteParts)>>>,
}

impl PartSearch {
    /// For what `name` means at byte `cursor` of `file`.
    pub fn new(name: &str, file: &Path, cursor: u32) -> Self {
        Self { name: name.into(), file: real_path(file), cursor, best: Rc::default() }
    }

    pub(super) fn look_at_action(&self, builder: &TimelineBuilder, sources: &Sources) {
        let is_meant = |id: &&InstanceId| {
            let mut names = builder.timeline().lineage(**id).map(|id| &*builder[id].name);
            builder[**id].end.is_none() && self.name.rsplit('.').all(|name| names.next() == Some(name))
        };
        let Some(&sprite) = builder.touched().iter().rfind(is_meant) else { return };
        let action = builder.action_span();
        let nearness = if real_path(sources.path(action.file)) != self.file {
            Nearness::OtherFile
        } else if action.start <= self.cursor {
            Nearness::Before(action.start)
        } else {
            Nearness::After(Reverse(action.start))
        };
        if self.best.borrow().as_ref().is_none_or(|(best, _)| nearness > *best) {
            let kind = builder[sprite].kind;
            let map = kind.part_hook().map(|_| builder.with_model(sprite, |sprite| kind.part_names(&sprite.props())));
            self.best.replace(Some((nearness, SpriteParts { kind, map: map.unwrap_or_default() })));
        }
    }

    pub(super) fn found(&self) -> Option<SpriteParts> {
        self.best.take().map(|(_, parts)| parts)
    }
}
