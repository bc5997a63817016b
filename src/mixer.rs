//! The sound of a story, a block of samples at a time, for a window and for an export alike.
//!
//! What is heard is a function of the position, as the picture is. The mixer only remembers where each sound was and
//! how loud, so that it can read on from there, and fade over one block where a sound is cut.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::assets::media::{CHUNK, Chunk, Excerpt, SAMPLE_RATE, Sample, samples_in};
use crate::motion::Ticks;
use crate::render::Purpose;
use crate::resources::{Reader, Resources, Sequence, Stretch};
use crate::scene::active_runs;
use crate::timeline::{Position, Timeline};

/// How many samples are best mixed at a time: 10 ms.
pub const BLOCK: usize = SAMPLE_RATE as usize / 100;
/// A sound that is within this many samples of where it belongs plays on undisturbed.
const SLACK: i64 = SAMPLE_RATE as i64 / 500;
/// Sounds that start within this time have their decoders started.
const LOOKAHEAD: Ticks = Ticks(2 * Ticks::PER_SECOND);
const MAX_UPCOMING: usize = 8;
/// A sound of up to this many bytes stays in the cache, since a story may play it hundreds of times.
const SHORT_BYTES: usize = 2 << 20;

pub struct Mixer {
    /// An export waits for each sample. A window has silence where one is late.
    purpose: Purpose,
    with_voices: bool,
    /// By the index of the run.
    channels: FxHashMap<usize, Channel>,
}

/// A run as it is being mixed. All times are in samples.
struct Channel {
    excerpt: Excerpt,
    chunks: Arc<Sequence<Chunk>>,
    stretch: Stretch,
    /// Where in the chunks a round starts, and how long one is.
    offset: usize,
    round: i64,
    /// The age of the next sample.
    next: i64,
    gain: f32,
    reader: Option<Arc<Reader<Chunk>>>,
    loop_reader: Option<Arc<Reader<Chunk>>>,
}

#[derive(PartialEq, Eq, Hash)]
struct ShortSound(u64, u64, usize, usize);

impl Mixer {
    pub fn new(purpose: Purpose, with_voices: bool) -> Self {
        Self { purpose, with_voices, channels: FxHashMap::default() }
    }

    /// Fills a block that ends at a position. Unless it `is_heard`, all fades to silence and stays ready to go on.
    /// A sound that cannot be decoded is left out, and is the error.
    pub fn mix(
        &mut self,
        timeline: &Timeline,
        end: &Position,
        is_heard: bool,
        out: &mut [Sample],
    ) -> Result<(), String> {
        out.fill([0.0; 2]);
        let (purpose, with_voices, resources) = (self.purpose, self.with_voices, &*timeline.resources);
        let mut earlier = std::mem::take(&mut self.channels);
        let mut outcome = Ok(());
        let count = out.len() as i64;
        let mut play = |channel: &mut Channel, gain: f32| {
            if let Err(fault) = channel.add(gain, purpose, resources, out) {
                outcome = Err(fault);
            }
        };
        for active in active_runs(timeline, end).iter().filter(|active| active.run.has_sound(with_voices)) {
            let (excerpt, first) = (&active.run.excerpt, samples_in(active.age) - count);
            if excerpt.length().is_some_and(|length| first >= samples_in(length)) {
                continue;
            }
            let known = earlier.remove(&active.index).filter(|channel| channel.excerpt == *excerpt);
            let Some(mut channel) = known.or_else(|| Channel::new(excerpt)) else { continue };
            let gain = if is_heard && !active.is_held { active.volume as f32 } else { 0.0 };
            if channel.gain == 0.0 || (channel.next - first).abs() > SLACK {
                if channel.gain > 0.0 {
                    play(&mut channel, 0.0);
                }
                // A sound's own start needs no fade.
                (channel.next, channel.gain) = (first, if first <= 0 { gain } else { 0.0 });
            }
            play(&mut channel, gain);
            self.channels.insert(active.index, channel);
        }
        for cut in earlier.values_mut().filter(|channel| channel.gain > 0.0) {
            play(cut, 0.0);
        }
        let now = timeline.moment(end);
        let upcoming = timeline.runs.iter().enumerate().filter(|(_, run)| {
            run.start.action > now.action && run.start.ticks <= now.ticks + LOOKAHEAD && run.has_sound(with_voices)
        });
        for (index, run) in upcoming.take(MAX_UPCOMING) {
            let known = earlier.remove(&index).filter(|channel| channel.excerpt == run.excerpt);
            if let Some(mut channel) = known.or_else(|| Channel::new(&run.excerpt)) {
                channel.follow(channel.offset / CHUNK, resources);
                self.channels.insert(index, channel);
            }
        }
        for level in out.as_flattened_mut() {
            *level = level.clamp(-1.0, 1.0);
        }
        outcome
    }
}

impl Channel {
    fn new(excerpt: &Excerpt) -> Option<Self> {
        let chunks = excerpt.media.audio.as_ref()?.at_speed(excerpt.speed);
        let offset = samples_in(excerpt.time_for(excerpt.from)) as usize;
        let round = samples_in(excerpt.time_for(excerpt.to - excerpt.from)).max(1);
        let units = offset / CHUNK..(offset + round as usize).div_ceil(CHUNK);
        let stretch = Stretch { units, loops: excerpt.rounds.is_none() };
        let excerpt = excerpt.clone();
        Some(Self { excerpt, chunks, stretch, offset, round, next: 0, gain: 0.0, reader: None, loop_reader: None })
    }

    /// Has a chunk made ready, without waiting for it. A seek that is under way is left to finish.
    fn follow(&mut self, index: usize, resources: &Resources) {
        if self.chunks.fault(index).is_some() {
            return;
        }
        let is_held = |reader: &Arc<Reader<Chunk>>| self.reader.as_ref().is_some_and(|own| Arc::ptr_eq(own, reader));
        let found = self.chunks.find(index, is_held).or_else(|| self.reader.clone().filter(|own| own.is_seeking()));
        let reader = found.unwrap_or_else(|| self.chunks.reader(index, &self.stretch, is_held));
        let bytes = self.chunks.bytes(&self.stretch);
        if bytes <= SHORT_BYTES && !is_held(&reader) {
            let (Excerpt { media, speed, .. }, units) = (&self.excerpt, &self.stretch.units);
            resources.cache.keep(ShortSound(media.id, speed.to_bits(), units.start, units.end), reader.clone(), bytes);
        }
        self.reader = Some(reader);
        self.loop_reader = self.chunks.loop_reader(index, &self.stretch);
    }

    fn chunk(&mut self, index: usize, purpose: Purpose, resources: &Resources) -> Result<Option<Chunk>, String> {
        self.follow(index, resources);
        if purpose == Purpose::Export {
            let (chunk, reader) = self.chunks.wait_for(index, &self.stretch)?;
            self.reader = Some(reader);
            return Ok(Some(chunk));
        }
        self.chunks.fault(index).map_or_else(|| Ok(self.reader.as_ref().and_then(|reader| reader.get(index))), Err)
    }

    /// Adds its next samples to a block, over which its gain goes to `gain`.
    fn add(&mut self, gain: f32, purpose: Purpose, resources: &Resources, out: &mut [Sample]) -> Result<(), String> {
        let first = self.next;
        let earlier_gain = std::mem::replace(&mut self.gain, gain);
        self.next += out.len() as i64;
        if earlier_gain == 0.0 && gain == 0.0 {
            if purpose == Purpose::Window {
                self.follow((self.offset + (first.max(0) % self.round) as usize) / CHUNK, resources);
            }
            return Ok(());
        }
        let slope = (gain - earlier_gain) / out.len() as f32;
        let end = self.next.min(self.excerpt.length().map_or(i64::MAX, samples_in));
        let mut age = first.max(0);
        while age < end {
            let in_round = age % self.round;
            let at = self.offset + in_round as usize;
            let count = ((end - age).min(self.round - in_round) as usize).min(CHUNK - at % CHUNK);
            let done = (age - first) as usize;
            match self.chunk(at / CHUNK, purpose, resources)? {
                Some(chunk) => {
                    for (step, sample) in (done..).zip(&chunk[at % CHUNK..][..count]) {
                        let gain = earlier_gain + slope * step as f32;
                        out[step] = [0, 1].map(|side| out[step][side] + gain * sample[side]);
                    }
                }
                // It fades in when its samples arrive.
                None => self.gain = 0.0,
            }
            age += count as i64;
        }
        Ok(())
    }
}
