//! What a `wait` on sprites waits for.

use super::Scheduler;
use crate::compile::build::TimelineBuilder;
use crate::motion::Ticks;
use crate::timeline::{InstanceId, Timeline};

impl Scheduler {
    /// The cursor of a sprite file's story that has to end before these sprites are still.
    pub(super) fn running_story(
        &self,
        builder: &TimelineBuilder,
        sprites: &[InstanceId],
        waiter: InstanceId,
    ) -> Option<usize> {
        let stories = &self.stories;
        if stories.is_empty() || sprites == [Timeline::ROOT] {
            return stories.values().next().copied();
        }
        if are_crowded(builder, sprites) {
            return stories
                .iter()
                .find(|(owner, _)| **owner != waiter && is_within(builder, **owner, sprites))
                .map(|story| *story.1);
        }
        let mut members = sprites.iter().flat_map(|sprite| builder.names().family(*sprite));
        members.find_map(|member| stories.get(&member).copied().filter(|_| member != waiter))
    }

    /// When the last finite animation of these sprites, and of all that is in them, ends.
    pub fn busy_until(&mut self, builder: &TimelineBuilder, sprites: &[InstanceId]) -> Ticks {
        if sprites != [Timeline::ROOT] {
            let members: Vec<_> = if are_crowded(builder, sprites) {
                self.busy.retain(|(until, _)| *until > builder.now().ticks);
                self.busy.iter().map(|(_, id)| *id).filter(|id| is_within(builder, *id, sprites)).collect()
            } else {
                sprites.iter().flat_map(|sprite| builder.names().family(*sprite)).collect()
            };
            return members.into_iter().map(|member| builder[member].busy_until()).max().unwrap_or_default();
        }
        // An entry is too late if a later action has cut the animation short.
        while let Some((until, id)) = self.busy.peek().copied() {
            let actual = builder[id].busy_until();
            if actual >= until {
                return actual;
            }
            self.busy.pop();
            self.busy.extend((actual > builder.now().ticks).then_some((actual, id)));
        }
        Ticks::ZERO
    }
}

/// Whether it is quicker to ask of all that is moving whether it is in these sprites, than to visit all that is.
fn are_crowded(builder: &TimelineBuilder, sprites: &[InstanceId]) -> bool {
    const CROWD: usize = 256;
    matches!(sprites, [layer] if builder.names().in_layer(*layer).nth(CROWD).is_some())
}

fn is_within(builder: &TimelineBuilder, inner: InstanceId, sprites: &[InstanceId]) -> bool {
    builder[inner].end.is_none() && builder.timeline().lineage(inner).any(|id| sprites.contains(&id))
}
