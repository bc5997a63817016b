//! The animations that a story has read.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::motion::Animation;
use crate::source::{Node, Result, Sources};
use crate::value::{builtin_animation, builtin_animation_names, read_animation};

const MAX_RECENT: usize = 4;

#[derive(Default)]
pub struct Animations {
    recent: VecDeque<(Node, Arc<Animation>)>,
    builtin: FxHashMap<&'static str, Node>,
}

impl Animations {
    /// Nearby actions with equal animations share one, which is then read once, and sampled once a frame.
    pub fn read(&mut self, written: Node) -> Result<Arc<Animation>> {
        if let Some((_, animation)) = self.recent.iter().find(|(recent, _)| recent.is_like(&written)) {
            return Ok(animation.clone());
        }
        let animation = Arc::new(read_animation(&written)?);
        self.recent.truncate(MAX_RECENT - 1);
        self.recent.push_front((written, animation.clone()));
        Ok(animation)
    }

    /// The value of a var that every story has, such as `smooth`.
    pub fn builtin(&mut self, name: &str, sources: &mut Sources) -> Option<Node> {
        let name = builtin_animation_names().find(|builtin| *builtin == name)?;
        Some(self.builtin.entry(name).or_insert_with(|| builtin_animation(name, sources).unwrap_or_default()).clone())
    }
}
