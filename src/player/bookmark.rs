//! Finding the same place again in a story that has been edited.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_deadline};

use super::{Revision, Transport};
use crate::timeline::{Position, StopIndex};

/// Past this, the steps of two stories that have little in common are paired roughly.
const MAX_DIFF_TIME: Duration = Duration::from_millis(10);

/// The position in `new` that stands for where the transport is in `old`: as far into the same step.
pub fn find_again(transport: &Transport, old: &Revision, new: &Revision) -> Position {
    let (position, is_at_stop) = (transport.position(), transport.is_at_stop(&old.timeline));
    let step = if transport.is_at_end(&old.timeline) {
        new.timeline.last_stop()
    } else {
        let everything = [old, new].map(|revision| StopIndex::FIRST..StopIndex(revision.steps.len()));
        same_step(position.stop, is_at_stop, old, new, same_slide(position.stop, old, new).unwrap_or(everything))
    };
    as_far_into(step, transport, old, new)
}

/// The position that is as far into a step of `new` as the transport is into its step of `old`.
pub fn as_far_into(step: StopIndex, transport: &Transport, old: &Revision, new: &Revision) -> Position {
    let (position, is_at_stop) = (transport.position(), transport.is_at_stop(&old.timeline));
    let (before, after) = (old.timeline.step_span(position.stop), new.timeline.step_span(step));
    let ticks = if is_at_stop { after.end } else { after.end.min(after.start + (position.ticks - before.start)) };
    let mut holds = position.holds.clone();
    holds.renumber(position.stop, step);
    holds.forget_from(step + usize::from(is_at_stop));
    Position { ticks, stop: step, holds }
}

/// The old and the new steps of the slide that an old step is in, if both stories have its name.
fn same_slide(step: StopIndex, old: &Revision, new: &Revision) -> Option<[Range<StopIndex>; 2]> {
    let slide = old.timeline.slide_of(step)?;
    let name = old.timeline.slides[slide].name.as_ref()?;
    let namesakes = |revision: &Revision| -> Vec<usize> {
        let slides = &revision.timeline.slides;
        (0..slides.len()).filter(|index| slides[*index].name.as_ref() == Some(name)).collect()
    };
    let namesake = *namesakes(new).get(namesakes(old).binary_search(&slide).ok()?)?;
    Some([old.timeline.stops_of_slide(slide), new.timeline.stops_of_slide(namesake)])
}

/// Pairs steps by the text of their actions, as a diff pairs lines.
fn same_step(
    step: StopIndex,
    is_at_stop: bool,
    old: &Revision,
    new: &Revision,
    among: [Range<StopIndex>; 2],
) -> StopIndex {
    let StopIndex(step) = step;
    let [among_old, among_new] = among.map(|steps| steps.start.0..steps.end.0);
    let last = among_new.end - 1;
    let deadline = Some(Instant::now() + MAX_DIFF_TIME);
    let changes = capture_diff_deadline(Algorithm::Myers, &old.steps, among_old, &new.steps, among_new, deadline);
    let found = changes.iter().map(|change| change.as_tag_tuple()).find(|(_, old, _)| old.contains(&step));
    let paired = found.map(|(tag, old, new)| match tag {
        DiffTag::Delete => new.start,
        // A step that was split in two still ends where it did.
        _ if is_at_stop && step + 1 == old.end => new.end - 1,
        _ => (new.start + step - old.start).min(new.end - 1),
    });
    StopIndex(paired.unwrap_or(last).min(last))
}
