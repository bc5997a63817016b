//! What is valid but probably a mistake. Where the author may well mean it, there is no warning.

mod dead_links;
mod file_name;
mod measure;
mod overflow;
mod overlap;
mod units;
mod unseen;

pub use file_name::file_name_shown;
pub use units::mixed_units;

use crate::compile::Compiler;
use crate::scene::{MorphCache, Sampler};
use crate::source::{Code, Diagnostic, Node};
use crate::sprite::common::{OPACITY, REVEAL, SCALE, VISIBLE};
use crate::timeline::{Holds, Instance, InstanceId, Timeline};
use crate::value::{Prop, SpriteId};

/// The properties that can hide a sprite.
static HIDING: [&Prop; 4] = [&VISIBLE.prop, &OPACITY.prop, &REVEAL.prop, &SCALE.prop];

impl Compiler {
    /// Looks at the finished timeline, unless failed actions have left it other than the story means it to be.
    pub fn warn_of_mistakes(&mut self) {
        if self.diagnostics.has_errors() {
            return;
        }
        let (holds, cache) = (Holds::default(), MorphCache::default());
        let sampler = Sampler::new(self.builder.timeline(), &holds, &cache);
        // A link may lead to a hidden slide, so the run that takes those in checks the links.
        let dead_links = if self.slides.has_skipped() { Vec::new() } else { dead_links::find(sampler.timeline) };
        for warning in unseen::find(&sampler, &self.excused)
            .into_iter()
            .chain(overflow::find(&sampler))
            .chain(overlap::find(&sampler))
            .chain(dead_links)
        {
            self.diagnostics.push(warning, &self.sources);
        }
    }

    /// Notes that a sprite has a use even if it is never seen.
    pub fn excuse(&mut self, sprite: InstanceId) -> SpriteId {
        let identity = self.builder[sprite].identity;
        self.excused.insert(identity);
        identity
    }

    /// `visible: $debug` is a part that is switched off, not a forgotten one.
    pub fn excuse_if_optional(&mut self, sprite: InstanceId, prop: &'static Prop, value: &Node) {
        if HIDING.contains(&prop) && value.text().is_some_and(|text| text.contains('$')) {
            self.excuse(sprite);
        }
    }
}

/// Every instance that the story has made, each after its parent.
fn instances(timeline: &Timeline) -> impl Iterator<Item = (InstanceId, &Instance)> {
    (0..).map(InstanceId).zip(&timeline.instances).filter(|(_, instance)| instance.parent.is_some())
}

/// A sprite and the layers around it, without the canvas.
fn lineage(timeline: &Timeline, sprite: InstanceId) -> impl Iterator<Item = &Instance> {
    timeline.lineage(sprite).map(|id| &timeline[id]).filter(|instance| instance.parent.is_some())
}

fn warning(timeline: &Timeline, sprite: InstanceId, code: Code, fault: &str, hint: &str) -> Diagnostic {
    let uses = lineage(timeline, sprite).skip(1).filter(|layer| layer.origin.is_some()).map(|layer| layer.span);
    Diagnostic::warning(code, timeline[sprite].span, format!("`{}` {fault}", timeline.dotted_name(sprite)))
        .hint(hint)
        .traced(uses)
}
