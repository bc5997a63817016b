//! A file's sound from ffmpeg, in the one format that the mixer takes.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::probe::Stream;
use super::program::InputFile;
use crate::motion::Ticks;
use crate::resources::{Decoded, Sequence};

pub const SAMPLE_RATE: u32 = 48_000;
/// How many samples are decoded at a time.
pub const CHUNK: usize = SAMPLE_RATE as usize / 10;
/// Up to this many chunks on, reading on is quicker than a seek.
const REACH: usize = 100;
/// The seconds that a decoder is given to settle after a seek.
const PRE_ROLL: f64 = 0.5;
/// The least speed that one `atempo` filter takes.
const SLOWEST_TEMPO: f64 = 0.5;

/// Left and right.
pub type Sample = [f32; 2];
pub type Chunk = Arc<[Sample]>;

pub struct Audio {
    decoder: Arc<AudioDecoder>,
    /// By the bits of the speed.
    sequences: Mutex<FxHashMap<u64, Arc<Sequence<Chunk>>>>,
}

struct AudioDecoder {
    input: InputFile,
    stream: usize,
    is_mono: bool,
    /// The part of the file's own time that is played.
    span: Range<Ticks>,
}

/// To the nearest sample.
pub fn samples_in(ticks: Ticks) -> i64 {
    const TICKS_PER_SAMPLE: i64 = Ticks::PER_SECOND / SAMPLE_RATE as i64;
    ticks.0.saturating_add(TICKS_PER_SAMPLE / 2).div_euclid(TICKS_PER_SAMPLE)
}

impl Audio {
    pub(super) fn new(input: InputFile, stream: &Stream, span: Range<Ticks>) -> Self {
        let decoder = AudioDecoder { input, stream: stream.index, is_mono: stream.channels == 1, span };
        Self { decoder: Arc::new(decoder), sequences: Mutex::default() }
    }

    /// The whole sound at a speed, and at its own pitch. Silence follows it.
    pub fn at_speed(&self, speed: f64) -> Arc<Sequence<Chunk>> {
        let new = || {
            let decoder = self.decoder.clone();
            let samples = samples_in(decoder.span.end - decoder.span.start) as f64 / speed;
            let count = (samples as usize).div_ceil(CHUNK) + 1;
            Sequence::new(count, CHUNK * size_of::<Sample>(), REACH, move |first| decoder.chunks_from(first, speed))
        };
        self.sequences.lock().entry(speed.to_bits()).or_insert_with(new).clone()
    }
}

impl AudioDecoder {
    fn chunks_from(&self, first: usize, speed: f64) -> Result<Decoded<Chunk>, String> {
        let skipped = (first * CHUNK) as f64 / f64::from(SAMPLE_RATE) * speed;
        let start = self.span.start.seconds() + skipped;
        // `async` drops what comes before the start, and fills any gap with silence.
        let mut filters = format!("asetpts=PTS-({start:.6})/TB,aresample={SAMPLE_RATE}:async=1:first_pts=0");
        if self.is_mono {
            // ffmpeg would make it 3 dB quieter than players do.
            filters += ",pan=stereo|c0=c0|c1=c0";
        }
        let mut tempo = speed;
        while tempo != 1.0 {
            let step = tempo.max(SLOWEST_TEMPO);
            filters += &format!(",atempo={step}");
            tempo /= step;
        }
        let seek = (skipped > PRE_ROLL).then_some(start - PRE_ROLL);
        let after = format!("-map 0:{} -af {filters} -ac 2 -ar {SAMPLE_RATE} -f f32le", self.stream);
        let mut ffmpeg = self.input.decode(seek, "", &after)?;
        let input = self.input.clone();
        Ok(Box::new(std::iter::repeat_with(move || {
            const BYTES: usize = CHUNK * size_of::<Sample>();
            let mut bytes = Vec::with_capacity(BYTES);
            _ = ffmpeg.output.by_ref().take(BYTES as u64).read_to_end(&mut bytes);
            if bytes.len() < BYTES
                && let (false, complaints) = ffmpeg.finish()
            {
                return Err(input.damaged(&complaints));
            }
            bytes.resize(BYTES, 0);
            let level =
                |bytes: [u8; 4]| Some(f32::from_le_bytes(bytes)).filter(|level| level.is_finite()).unwrap_or(0.0);
            Ok(bytes.as_chunks::<4>().0.as_chunks::<2>().0.iter().map(|sample| sample.map(level)).collect::<Chunk>())
        })))
    }
}
