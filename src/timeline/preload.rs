//! Fetching instances into the processor's cache ahead of their use.
//!
//! Sampling follows a chain of pointers from each instance, and in a large story every link is a wait for memory. Each
//! loop here reads one link of many chains, so that the waits overlap.

use std::hint::black_box;
use std::sync::Arc;

use super::{InstanceId, MorphEnds, Timeline};

impl Timeline {
    pub fn preload(&self, ids: impl Iterator<Item = InstanceId> + Clone) {
        let instances = || ids.clone().map(|id| &self[id]);
        let tracks = || instances().flat_map(|instance| instance.tracks());
        let morphs = || instances().filter_map(|instance| instance.morphs.last());
        for track in tracks() {
            black_box((track.prop, track.segments.len()));
        }
        for morph in morphs() {
            black_box((morph.timing.action, morph.crosses_over, morph.stretch_gap.is_some()));
        }
        for ends in morphs().filter_map(|morph| morph.ends.0.get()) {
            preload(&ends.value);
        }
        for motion in tracks().filter_map(|track| track.segments.last()?.motion.as_ref()) {
            black_box((motion.timing.action, motion.start.0.get().map(|start| start.value.velocity)));
        }
    }
}

fn preload(ends: &Arc<MorphEnds>) {
    black_box((Arc::strong_count(ends), ends.size, ends.visibility, ends.fading.len()));
    for look in ends.drawings.iter().flatten().map(|drawing| &drawing.look) {
        black_box((look.fill.is_none(), look.stroke.is_none(), look.pen.style.width, look.shading, look.reveal));
    }
}
