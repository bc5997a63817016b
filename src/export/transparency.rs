//! Whether a story needs an alpha channel, which an encoder has to know before the first frame.

use crate::scene::{MorphCache, Sampler};
use crate::sprite::layer::BACKGROUND;
use crate::timeline::{Holds, Moment, Timeline};

/// Whether the background is ever anything but opaque.
pub fn may_be_transparent(timeline: &Timeline) -> bool {
    let (holds, cache) = (Holds::default(), MorphCache::default());
    let sampler = Sampler::new(timeline, &holds, &cache);
    let is_transparent = |moment| !sampler.view(moment).model().sprite(Timeline::ROOT).get(&BACKGROUND).is_opaque();
    let changes = timeline[Timeline::ROOT].track(&BACKGROUND.prop).into_iter().flat_map(|track| &track.segments);
    let later = changes.map(|segment| Moment { ticks: segment.start, action: segment.action });
    later.chain([timeline.moment(&timeline.at(Default::default()))]).any(is_transparent)
}
