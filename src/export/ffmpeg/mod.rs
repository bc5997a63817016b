//! Video, encoded by the `ffmpeg` program.

mod encoder;

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;

use super::interrupt::{stop, unfinished};
use super::output::make_whole;
use super::pipeline::{Encoding, Rgba};
use super::sound::write_mix;
use super::transparency::may_be_transparent;
use super::{ExportError, ExportJob, warn};
use crate::assets::media::SAMPLE_RATE;
use crate::assets::media::program::first_lines;
use crate::display::DisplayList;
use crate::render::{Renderer, Yuv};
use crate::scene::Viewport;
use encoder::{VideoEncoder, audio_encoder};

const TAGS: &str = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Video {
    Mp4,
    WebM,
    Mov,
}

/// What a video file is to be.
pub(super) struct VideoFormat {
    pub video: Video,
    pub viewport: Viewport,
    pub fps: f64,
    pub has_alpha: bool,
}

pub fn write_video(job: ExportJob, video: Video, path: &Path) -> Result<(), ExportError> {
    let has_alpha = video != Video::Mp4 && may_be_transparent(job.frames.timeline);
    let format = VideoFormat { video, viewport: job.viewport, fps: job.frames.fps, has_alpha };
    let (frames, range, progress) = (job.frames.clone(), job.range.clone(), job.progress.clone());
    let mix = |out: &mut dyn Write| write_mix(&frames, range, &progress, out, path);
    make_whole(path, |draft, _| {
        format.encode(draft, path, frames.timeline.has_sound(true).then_some(mix), |mut input| {
            let feed = move |_: usize, frame: &[u8]| input.write_all(frame).map_err(ExportError::Stream);
            match video {
                Video::Mp4 | Video::WebM => job.run(&Yuv::new(has_alpha), feed),
                Video::Mov => job.run(&Rgba, feed),
            }
        })
    })
}

impl VideoFormat {
    /// Makes a `draft` for the output at `path`, of the samples that `mix` writes and the frames that `feed` does.
    pub fn encode(
        &self,
        draft: &Path,
        path: &Path,
        mix: Option<impl FnOnce(&mut dyn Write) -> Result<(), ExportError>>,
        feed: impl FnOnce(ChildStdin) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let Self { video, viewport, fps, has_alpha } = *self;
        let arguments = |encoder: &VideoEncoder| arguments(video, encoder, viewport, fps, has_alpha);
        let (failed, not_started) = (failure(path), failure_to_start(path));
        let works = |encoder: &VideoEncoder| can_encode(&arguments(encoder), frame_bytes(video, viewport, has_alpha));
        let encoder = VideoEncoder::choose(video, has_alpha, works).map_err(not_started)?.ok_or_else(|| {
            let names: Vec<_> = VideoEncoder::suiting(video, has_alpha).map(|encoder| encoder.name).collect();
            failed(format!(
                "has no working encoder for this format{}; install a build that has one of {}, or export another format",
                if has_alpha { " with transparency" } else { "" },
                names.join(", ")
            ))
        })?;
        if let Some(caveat) = encoder.caveat {
            warn(caveat);
        }
        let mut arguments = arguments(encoder);
        let samples = mix.is_some().then(|| draft.with_extension("pcm"));
        if let Some((mix, samples)) = mix.zip(samples.as_ref()) {
            let created = {
                // A new file would keep an interrupt from removing the folder.
                let _unfinished = unfinished();
                File::create_new(samples)
            };
            let mut out = BufWriter::new(created.map_err(ExportError::writing(path))?);
            mix(&mut out)?;
            out.flush().map_err(ExportError::writing(path))?;
            arguments = format!("{arguments} {}", audio_encoder(video).map_err(not_started)?);
        }
        let (ffmpeg, input) = Ffmpeg::start(samples.as_deref(), &arguments, draft).map_err(not_started)?;
        match feed(input) {
            Ok(()) => ffmpeg.finish(true).map_err(failed),
            Err(ExportError::Stream(_)) => ffmpeg.finish(false).map_err(failed),
            other => other,
        }
    }
}

/// Makes a `draft` in AAC for the output at `path`, of the samples that `mix` writes.
pub(super) fn encode_sound(
    draft: &Path,
    path: &Path,
    mix: impl FnOnce(&mut dyn Write) -> Result<(), ExportError>,
) -> Result<(), ExportError> {
    let arguments = format!("-v error -xerror -y -f s16le -ac 2 -ar {SAMPLE_RATE} -i pipe:0 -c:a aac -b:a 96k -f mp4");
    let (ffmpeg, mut input) = Ffmpeg::start(None, &arguments, draft).map_err(failure_to_start(path))?;
    let mixed = mix(&mut input);
    drop(input);
    match mixed {
        Ok(()) | Err(ExportError::Write { .. }) => ffmpeg.finish(mixed.is_ok()).map_err(failure(path)),
        other => other,
    }
}

/// For `map_err`.
fn failure(path: &Path) -> impl Fn(String) -> ExportError + Copy {
    move |failure| ExportError::Ffmpeg { path: path.to_owned(), failure }
}

fn failure_to_start(path: &Path) -> impl Fn(io::Error) -> ExportError + Copy {
    move |error| match error.kind() {
        ErrorKind::NotFound => ExportError::NoFfmpeg,
        _ => failure(path)(format!("could not be started: {error}")),
    }
}

/// Whether ffmpeg, given these arguments, encodes one blank frame.
fn can_encode(arguments: &str, frame_bytes: u64) -> bool {
    // The last `-f` counts, and `null` writes nothing.
    let arguments = format!("{} -f null", arguments.replace("-movflags +faststart", ""));
    let Ok((ffmpeg, mut input)) = Ffmpeg::start(None, &arguments, Path::new("-")) else { return false };
    let is_fed = io::copy(&mut io::repeat(0).take(frame_bytes), &mut input).is_ok();
    drop(input);
    ffmpeg.finish(is_fed).is_ok()
}

/// The size of one frame as it is given to ffmpeg, which takes a part of one for an error.
fn frame_bytes(video: Video, Viewport { width, height }: Viewport, has_alpha: bool) -> u64 {
    let [even_width, even_height] = Yuv::padded(width, height).map(u64::from);
    match video {
        Video::Mp4 | Video::WebM => even_width * even_height * if has_alpha { 5 } else { 3 } / 2,
        Video::Mov => 4 * u64::from(width) * u64::from(height),
    }
}

impl Encoding for Yuv {
    fn encode<'a>(&'a mut self, list: &DisplayList, renderer: &'a mut Renderer) -> Result<&'a [u8], ExportError> {
        Ok(self.draw(list, renderer)?)
    }
}

/// Everything but the output, separated by spaces. None of it is the user's text.
fn arguments(
    video: Video,
    encoder: &VideoEncoder,
    Viewport { width, height }: Viewport,
    fps: f64,
    has_alpha: bool,
) -> String {
    let [even_width, even_height] = Yuv::padded(width, height);
    let codec = encoder.arguments(f64::from(width) * f64::from(height) * fps);
    let planes = |output: &str| {
        let format = if has_alpha { "yuva420p" } else { "yuv420p" };
        let input = format!("-pixel_format {format} -video_size {even_width}x{even_height}");
        (input, format!("-vf {TAGS} -chroma_sample_location center {output}"))
    };
    let (input, output) = match video {
        Video::Mp4 => planes(&format!("{codec} -movflags +faststart -f mp4")),
        Video::WebM => planes(&format!("{codec} -f webm")),
        // ProRes keeps more colour than 8-bit 4:2:0 has, so ffmpeg converts for it.
        Video::Mov => {
            let (profile, format) = if has_alpha { ("4", "yuva444p10le") } else { ("3", "yuv422p10le") };
            let (right, bottom) = (even_width - width, even_height - height);
            let pad = format!("pad={even_width}:{even_height},fillborders=right={right}:bottom={bottom}:mode=smear");
            let convert = format!("scale=out_color_matrix=bt709:out_range=tv,format={format}");
            let output = format!("-vf {pad},{convert},{TAGS} {codec} -profile:v {profile} -f mov");
            (format!("-pixel_format rgba -video_size {width}x{height}"), output)
        }
    };
    // Without -xerror, ffmpeg reports success after failing to write the end of a file.
    format!(
        "-v error -xerror -y -f rawvideo -framerate {fps} {input} -i pipe:0 \
         -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709 {output}"
    )
}

/// A running encoder. Dropping it ends it.
struct Ffmpeg {
    process: Arc<Mutex<Child>>,
    complaints: Option<JoinHandle<String>>,
}

impl Ffmpeg {
    /// The paths are absolute, so they are taken neither for an option nor for a protocol.
    fn start(mix: Option<&Path>, arguments: &str, output: &Path) -> io::Result<(Self, ChildStdin)> {
        let mut command = Command::new("ffmpeg");
        if let Some(mix) = mix {
            command.args(["-f", "s16le", "-ac", "2", "-ar", &SAMPLE_RATE.to_string(), "-i"]).arg(mix);
        }
        command.args(arguments.split_whitespace()).arg(output);
        let mut unfinished = unfinished();
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let (input, errors) = process.stdin.take().zip(process.stderr.take()).ok_or(ErrorKind::BrokenPipe)?;
        let complaints = Some(std::thread::spawn(|| first_lines(errors)));
        Ok((Self { process: unfinished.adopt(process), complaints }, input))
    }

    /// Waits for the end, once the input is closed. An error completes the sentence "ffmpeg …".
    fn finish(mut self, took_every_frame: bool) -> Result<(), String> {
        // This waits first, because an interrupt needs the lock on the process.
        let complaints = self.complaints.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        match self.process.lock().wait() {
            Ok(status) if status.success() && took_every_frame => Ok(()),
            Ok(status) if status.success() => Err(format!("stopped before the last frame{complaints}")),
            Ok(status) => Err(format!("failed ({status}){complaints}")),
            Err(error) => Err(format!("was lost: {error}")),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        stop(&self.process);
    }
}
