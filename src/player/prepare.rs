//! Works out ahead, off the drawing thread, what the steps on either side of a stop will need.
//!
//! Painting a step's frames once fills every cache that they use: alignments, shaped text, and the timeline's memos.
//! Their photos are decoded and cut down to size as well.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use rayon::ThreadPoolBuilder;

use super::Revision;
use crate::assets::photo::Photo;
use crate::motion::Ticks;
use crate::render::{PhotosAhead, Thumbnails};
use crate::scene::{self, MorphCache, Viewport};
use crate::timeline::{Position, StopIndex, Timeline};

/// How many frames of a step are painted at even times, and how many at most where its actions happen.
const EVEN_SAMPLES: i64 = 6;
const MAX_ACTION_SAMPLES: usize = 24;
/// Lets the frame that made a request have every core, and a drag of the bar or of the window's edge pass.
const DELAY: Duration = Duration::from_millis(25);
/// As much as the drawing thread has.
const STACK_BYTES: usize = 8 << 20;

pub struct Preparer {
    /// The alignments of the two steps, until another stop is prepared for.
    pub reserve: Arc<MorphCache>,
    requests: Sender<Request>,
    thumbnails: Thumbnails,
}

struct Request {
    revision: Arc<Revision>,
    /// The more urgent first.
    steps: [StopIndex; 2],
    viewport: Viewport,
}

impl Preparer {
    pub fn new() -> Self {
        let reserve = Arc::<MorphCache>::default();
        let (requests, queue) = mpsc::channel();
        let cache = reserve.clone();
        let threads = rayon::current_num_threads().div_ceil(2);
        std::thread::spawn(move || {
            // It has a pool of its own, so that no frame queues behind its work.
            let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
            pool.map(|pool| pool.install(move || serve(&queue, &cache)))
        });
        Self { reserve, requests, thumbnails: Thumbnails::default() }
    }

    /// Makes a thumbnail of each of a story's photos, to stand in after a jump and to fill the overview.
    pub fn make_thumbnails(&self, timeline: &Timeline) {
        let photos = timeline.files.iter().filter_map(|made| made.downcast_ref::<Photo>());
        self.thumbnails.make(photos.map(|photo| photo.pyramid.clone()));
    }

    pub fn prepare(&self, revision: Arc<Revision>, steps: [StopIndex; 2], viewport: Viewport) {
        // If the thread has gone, frames do the work themselves.
        _ = self.requests.send(Request { revision, steps, viewport });
    }
}

/// Works on the latest request only.
fn serve(queue: &Receiver<Request>, reserve: &MorphCache) {
    let mut newer = None;
    // It outlives a request, since dropping it would cancel its work.
    let mut ahead = None;
    while let Some(Request { revision, steps, viewport }) = newer.take().or_else(|| queue.recv().ok()) {
        newer = queue.recv_timeout(DELAY).ok();
        if newer.is_some() {
            continue;
        }
        let timeline = &revision.timeline;
        let photos = ahead.insert(PhotosAhead::default());
        // The presenter's view shows the stop after next as soon as the next step begins.
        let after_next = timeline.at_stop(steps[0].max(steps[1]) + 1);
        let steps = steps.into_iter().filter(|step| *step <= timeline.last_stop());
        for position in steps.flat_map(|step| samples(timeline, step)).chain([after_next]) {
            let span = timeline.step_span(position.stop.min(timeline.last_stop()));
            let is_still = [span.start, span.end].contains(&position.ticks);
            photos.add(&scene::paint_keeping(timeline, &position, viewport, reserve).list, is_still);
            newer = queue.try_iter().last();
            if newer.is_some() {
                break;
            }
        }
        reserve.sweep();
    }
}

/// Positions within a step, in the order of time.
fn samples(timeline: &Timeline, step: StopIndex) -> impl Iterator<Item = Position> {
    let span = timeline.step_span(step);
    let first = timeline.actions.partition_point(|action| action.moment.ticks < span.start);
    let acted = timeline.actions[first..].iter().map(|action| action.moment.ticks);
    let mut times: Vec<_> = acted.take_while(|ticks| *ticks < span.end).collect();
    times.dedup();
    times.truncate(MAX_ACTION_SAMPLES);
    times
        .extend((0..=EVEN_SAMPLES).map(|sample| span.start + Ticks((span.end - span.start).0 * sample / EVEN_SAMPLES)));
    times.sort();
    times.dedup();
    times.into_iter().map(move |ticks| Position { ticks, stop: step, ..Position::default() })
}
