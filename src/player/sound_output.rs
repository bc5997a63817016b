//! The window's sound: the mixer, playing into the system's default device.
//!
//! The device's thread has a copy of the transport, and works out from that where the story will be when each block is
//! heard. So sound waits for no frame, and follows the same clock as the picture. A device has a clock of its own,
//! which is kept in step by stretching a block by one sample.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::sound_device::start_device;
use super::{PlayState, Playback, Revision, Transport};
use crate::assets::media::{SAMPLE_RATE, Sample};
use crate::mixer::{BLOCK, Mixer};
use crate::render::Purpose;

/// A device holds three blocks, so one that is asked for is heard after the other two.
const LATENCY: Duration = Duration::from_millis(20);
/// The weight of one block in the mean lag. Devices ask for blocks in bursts.
const SMOOTHING: f64 = 0.02;
/// A mean lag of more samples than the first is stretched away, and one of more than the second is skipped.
const LAG_TO_STRETCH: f64 = SAMPLE_RATE as f64 * 0.002;
const LAG_TO_SKIP: f64 = SAMPLE_RATE as f64 * 0.02;

type Warn = Arc<dyn Fn(String) + Send + Sync>;

/// It opens the device only when a story has something to hear.
pub struct SoundOutput {
    with_voices: bool,
    warn: Warn,
    latest: Arc<Mutex<Option<PlaybackCopy>>>,
    /// Dropping it closes the device.
    device: Option<mpsc::Sender<()>>,
}

#[derive(Clone)]
struct PlaybackCopy {
    revision: Arc<Revision>,
    transport: Transport,
    /// The instant that the transport stands for. `None` before the first frame.
    clock: Option<Instant>,
    is_muted: bool,
}

/// What the device's thread keeps from one block to the next.
struct Feed {
    latest: Arc<Mutex<Option<PlaybackCopy>>>,
    mixer: Mixer,
    clock: DeviceClock,
    mixed: Vec<Sample>,
    warn: Warn,
    reported: FxHashSet<String>,
}

/// Which stretch of the system's time each block stands for.
#[derive(Default)]
struct DeviceClock {
    origin: Option<Instant>,
    /// How many samples since then have been mixed or skipped.
    head: i64,
    /// By how many samples the head has lately been behind the system's time.
    lag: f64,
}

impl SoundOutput {
    pub fn new(with_voices: bool, warn: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self { with_voices, warn: Arc::new(warn), latest: Arc::default(), device: None }
    }

    /// Takes in whatever has happened to the playback.
    pub fn follow(&mut self, playback: &Playback) {
        if self.device.is_none() && !playback.timeline().has_sound(self.with_voices) {
            return;
        }
        let (revision, transport) = (playback.revision().clone(), playback.transport().clone());
        let copy = PlaybackCopy { revision, transport, clock: playback.clock(), is_muted: playback.is_muted };
        // An old revision takes long to drop, so that happens outside the lock.
        let _earlier = self.latest.lock().replace(copy);
        if self.device.is_none() {
            self.device = Some(self.open());
        }
    }

    /// A sound server can take seconds to answer, so this has a thread of its own.
    fn open(&self) -> mpsc::Sender<()> {
        let (open, closed) = mpsc::channel();
        let warn = self.warn.clone();
        let mut feed = Feed {
            latest: self.latest.clone(),
            mixer: Mixer::new(Purpose::Window, self.with_voices),
            clock: DeviceClock::default(),
            mixed: Vec::new(),
            warn: warn.clone(),
            reported: FxHashSet::default(),
        };
        std::thread::spawn(move || match start_device(move |out| feed.fill(out, Instant::now())) {
            Some(_device) => _ = closed.recv(),
            None => warn("there is no sound device, so the story plays silently".to_owned()),
        });
        open
    }
}

impl Feed {
    fn fill(&mut self, out: &mut [Sample], now: Instant) {
        let (count, end) = self.clock.next_block(out.len(), now);
        let Some(PlaybackCopy { revision, mut transport, clock, is_muted }) = self.latest.lock().clone() else {
            return;
        };
        let timeline = &revision.timeline;
        if let Some(clock) = clock {
            transport.advance(timeline, (end + LATENCY).saturating_duration_since(clock).into());
        }
        let is_heard =
            clock.is_some() && !is_muted && matches!(transport.motion(), PlayState::Playing | PlayState::Holding);
        self.mixed.resize(count, [0.0; 2]);
        if let Err(fault) = self.mixer.mix(timeline, transport.position(), is_heard, &mut self.mixed)
            && self.reported.insert(fault.clone())
        {
            (self.warn)(fault);
        }
        stretch(&self.mixed, out);
    }
}

impl DeviceClock {
    /// How many samples to mix for a block of `count` that is asked for now, and the instant at which those end.
    fn next_block(&mut self, count: usize, now: Instant) -> (usize, Instant) {
        let (origin, rate) = (*self.origin.get_or_insert(now), f64::from(SAMPLE_RATE));
        let lag = now.saturating_duration_since(origin).as_secs_f64() * rate - self.head as f64;
        self.lag += SMOOTHING * (lag - self.lag);
        if self.lag.abs() > LAG_TO_SKIP {
            self.head += lag as i64;
            self.lag = 0.0;
        }
        let is_stretched = self.lag.abs() > LAG_TO_STRETCH && count >= BLOCK / 2;
        let count = count.saturating_add_signed(if is_stretched { self.lag.signum() as isize } else { 0 });
        self.head += count as i64;
        (count, origin + Duration::from_secs_f64(self.head.max(0) as f64 / rate))
    }
}

/// Fills `out` with about as many samples, of which the first and the last stay as they are.
fn stretch(samples: &[Sample], out: &mut [Sample]) {
    if samples.len() == out.len() {
        return out.copy_from_slice(samples);
    }
    let step = (samples.len() - 1) as f32 / (out.len() - 1) as f32;
    for (index, sample) in out.iter_mut().enumerate() {
        let place = index as f32 * step;
        let before = (place as usize).min(samples.len() - 2);
        let (from, to) = (samples[before], samples[before + 1]);
        *sample = [0, 1].map(|side| from[side] + (to[side] - from[side]) * (place - before as f32));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_whose_clock_drifts_stays_in_step_without_a_skip() {
        for drift in [0.9995, 1.0, 1.0005] {
            let (origin, mut clock) = (Instant::now(), DeviceClock::default());
            let mut mixed = 0;
            // Five minutes, asked for two blocks at a time.
            for block in 0..30_000 {
                let asked = origin + Duration::from_secs_f64(f64::from(block / 2) * 0.02 * drift);
                let (count, end) = clock.next_block(BLOCK, asked);
                mixed += count as i64;
                let due = f64::from(block + 1) * 0.01 * drift;
                assert!(((end - origin).as_secs_f64() - due).abs() < 0.01, "{drift} at {block}");
            }
            assert_eq!(mixed, clock.head);
        }
    }

    #[test]
    fn the_time_that_a_stall_loses_is_skipped() {
        let (origin, mut clock) = (Instant::now(), DeviceClock::default());
        let asked = |block: u64| origin + Duration::from_millis(10 * block + if block < 50 { 0 } else { 300 });
        let ends: Vec<Instant> = (0..60).map(|block| clock.next_block(BLOCK, asked(block)).1).collect();
        assert!((ends[59] - asked(59)).abs_diff(Duration::from_millis(10)) < Duration::from_millis(1));
    }
}
