//! Clips and sounds, which the `ffmpeg` program decodes, and animated images, which need no program.
//!
//! Compiling only finds out what is in a file, and when each of its frames begins. Frames and samples are decoded by the
//! readers of a [`Sequence`](crate::resources::Sequence).

pub mod animation;
mod audio;
mod excerpt;
mod files;
mod packets;
mod probe;
pub mod program;
mod video;

use std::path::Path;
use std::sync::Arc;

use kurbo::Size;

pub use audio::{Audio, CHUNK, Chunk, SAMPLE_RATE, Sample, samples_in};
pub use excerpt::Excerpt;

use crate::display::Footage;
use crate::motion::Ticks;
use crate::source::{Code, Diagnostic, Result, Sources, Span};
use files::MediaFile;
use probe::{MediaProbe, ProbeFault};

/// Sound that outlasts the last frame by less than this is only an encoder's padding.
const PADDING: Ticks = Ticks(Ticks::PER_SECOND / 10);

/// A file that plays.
pub struct Media {
    /// It changes when the file does.
    pub id: u64,
    /// More than zero.
    pub duration: Ticks,
    pub video: Option<VideoTrack>,
    pub audio: Option<Audio>,
}

pub struct VideoTrack {
    pub footage: Arc<Footage>,
    /// Upright, and in its true proportions.
    pub size: Size,
    /// When each frame begins. The first does at zero.
    starts: Vec<Ticks>,
    /// What the author should know about how it is shown.
    caveat: Option<&'static str>,
}

impl Media {
    pub fn open(
        path: &Path,
        named_at: Span,
        sources: &mut Sources,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Self>> {
        sources.admit(path, named_at)?;
        let Some(file) = MediaFile::at(path) else {
            // This finds the cause, unless the file is embedded.
            sources.read_bytes(path, named_at)?;
            return Err(Diagnostic::error(Code::BadValue, named_at, "a clip or a sound cannot be a `data:` URL")
                .hint("save it as a file beside the story, and give its name"));
        };
        let subject = &file.subject;
        let media = file.media(named_at, sources).map_err(|fault| fault.at(named_at, subject))?;
        if let Some(caveat) = media.video.as_ref().and_then(|video| video.caveat) {
            warnings.push(
                Diagnostic::warning(Code::LeftOut, named_at, format!("{subject} {caveat}"))
                    .hint("install a full build of ffmpeg, or export the clip again as standard video"),
            );
        }
        Ok(media)
    }

    fn new(id: u64, probe: &MediaProbe) -> std::result::Result<Self, ProbeFault> {
        let video = video::track(id, probe)?;
        let sound = probe.stream("audio").and_then(|stream| Some((stream, probe.span(stream)?)));
        let span = match (&video, &sound) {
            (Some((_, shown)), Some((_, heard))) if heard.end > shown.end + PADDING => shown.start..heard.end,
            (Some((_, span)), _) | (None, Some((_, span))) => span.clone(),
            (None, None) => return Err(ProbeFault::Empty),
        };
        let duration = span.end - span.start;
        if duration <= Ticks::ZERO {
            return Err(ProbeFault::Empty);
        }
        if duration > Ticks::LIMIT {
            return Err(ProbeFault::TooLong);
        }
        let audio = sound.map(|(stream, _)| Audio::new(probe.input.clone(), stream, span));
        Ok(Self { id, duration, video: video.map(|(track, _)| track), audio })
    }
}

impl std::fmt::Debug for Media {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Media({:016x}, {} s)", self.id, self.duration.seconds())
    }
}
