//! The mix of an export, as 16-bit stereo samples.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use indicatif::ProgressBar;

use super::output::write_whole;
use super::{ExportError, ExportJob, Frames};
use crate::assets::media::{SAMPLE_RATE, samples_in};
use crate::mixer::{BLOCK, Mixer};
use crate::motion::Ticks;
use crate::render::Purpose;

const BYTES_PER_SAMPLE: u32 = 4;

/// The samples that go with a range of frames.
fn samples(frames: &Frames, range: &Range<usize>) -> Range<i64> {
    samples_in(frames.time_of(range.start))..samples_in(frames.time_of(range.end))
}

/// Writes the samples with no header. `path` is the output that they are for.
pub(super) fn write_mix(
    frames: &Frames,
    range: Range<usize>,
    progress: &ProgressBar,
    out: &mut dyn Write,
    path: &Path,
) -> Result<(), ExportError> {
    let (mut frames, wanted) = (frames.clone(), samples(frames, &range));
    let timeline = frames.timeline;
    let mut mixer = Mixer::new(Purpose::Export, true);
    let mut block = [[0.0; 2]; BLOCK];
    progress.set_message("the sound");
    progress.set_length(range.len() as u64);
    // The parts of a split export have the same blocks, and each starts one early so that nothing fades in.
    let first = (wanted.start / BLOCK as i64 - 1).max(0) * BLOCK as i64;
    for start in (first..wanted.end).step_by(BLOCK) {
        let end = Ticks::from_seconds((start + BLOCK as i64) as f64 / f64::from(SAMPLE_RATE));
        mixer.mix(timeline, frames.seek_time(end), true, &mut block).map_err(ExportError::Sound)?;
        let [from, to] = [wanted.start, wanted.end].map(|sample| (sample - start).clamp(0, BLOCK as i64) as usize);
        let levels = block[from..to].as_flattened().iter().map(|level| (level * f32::from(i16::MAX)).round() as i16);
        out.write_all(&levels.flat_map(i16::to_le_bytes).collect::<Vec<u8>>()).map_err(ExportError::writing(path))?;
        progress.set_position(((end.seconds() * frames.fps) as usize).saturating_sub(range.start) as u64);
    }
    progress.reset();
    Ok(())
}

pub fn write_wav(job: &ExportJob, path: &Path) -> Result<(), ExportError> {
    const HEADER_REST: u32 = 36;
    let Range { start, end } = samples(&job.frames, &job.range);
    let bytes =
        u32::try_from((end - start) * i64::from(BYTES_PER_SAMPLE)).ok().filter(|it| *it <= u32::MAX - HEADER_REST);
    let bytes = bytes
        .ok_or_else(|| io::Error::other("a WAV file holds at most six hours; export a part with `--frames`"))
        .map_err(ExportError::writing(path))?;
    let (pcm, channels, bits) = (1_u16, 2_u16, 16_u16);
    let header = [
        &b"RIFF"[..],
        &(HEADER_REST + bytes).to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &pcm.to_le_bytes(),
        &channels.to_le_bytes(),
        &SAMPLE_RATE.to_le_bytes(),
        &(SAMPLE_RATE * BYTES_PER_SAMPLE).to_le_bytes(),
        &(BYTES_PER_SAMPLE as u16).to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &bytes.to_le_bytes(),
    ]
    .concat();
    write_whole(path, |out| {
        out.write_all(&header).map_err(ExportError::writing(path))?;
        write_mix(&job.frames, job.range.clone(), &job.progress, out, path)
    })
}
