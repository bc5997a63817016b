//! The clips of a web page or a PPTX, as video files to embed.
//!
//! Each is encoded anew from what the document shows of it: only its excerpt, at the size at which it is shown, and
//! without the pixels that are cut off or covered. Its first frame, which the document has as a picture, says where it goes.

use std::io::Write;
use std::path::Path;

use indicatif::ProgressBar;
use kurbo::Affine;
use peniko::{Color, ImageData};

use super::ffmpeg::VideoFormat;
use super::output::Drafts;
use super::sound::write_mix;
use super::{ExportError, Frames, Video};
use crate::assets::media::Excerpt;
use crate::display::{DisplayList, Image, Item};
use crate::motion::Ticks;
use crate::render::vector::{SeenClip, Viewing};
use crate::render::{Backend, RenderError, Renderer, Yuv, are_opaque};
use crate::scene::{Viewport, active_runs};
use crate::timeline::{MediaRun, Moment, Stop, Timeline};

/// One playing of a clip.
pub(super) struct EmbeddedClip<'a> {
    pub run: &'a MediaRun,

    /// Among the document's [`VideoFiles`].
    pub file: usize,
    pub volume: f64,
}

/// Those of one document. Clips that are cut alike share one.
#[derive(Default)]
pub(super) struct VideoFiles(pub Vec<VideoFile>);

pub(super) struct VideoFile {
    /// WebM if it has transparency, and otherwise MP4.
    pub video: Video,
    pub bytes: Vec<u8>,
    round: Round,
    has_sound: bool,
    /// `None` if that changes from frame to frame.
    viewing: Option<Viewing>,
}

/// What a document stores of a run: one round, or as much of that as is ever played.
#[derive(PartialEq)]
pub(super) struct Round {
    excerpt: Excerpt,
    length: Ticks,
}

impl VideoFiles {
    /// `observed_at` gives the frame that the redactor observed for a story time, if it saw the motion. `path` is the
    /// document.
    pub fn embed<'a>(
        &mut self,
        mut seen: SeenClip,
        timeline: &'a Timeline,
        observed_at: impl Fn(Ticks) -> Option<usize>,
        path: &Path,
    ) -> Result<Option<EmbeddedClip<'a>>, ExportError> {
        let run = &timeline.runs[seen.run];

        let volume = if run.has_sound(false) { volume(seen.run, timeline) } else { 0.0 };
        let round = Round::of(run);
        let has_sound = volume > 0.0;
        // Only in story time is it known what covers each frame.
        let viewing = (!run.is_story_time || !seen.is_ever_covered()).then(|| seen.viewing.clone());
        let is_alike = |file: &VideoFile| {
            let is_cut_alike = file.viewing.as_ref().zip(viewing.as_ref()).is_some_and(|(a, b)| a.resembles(b));
            is_cut_alike && file.round == round && file.has_sound == has_sound
        };
        if let Some(file) = self.0.iter().position(is_alike) {
            return Ok(Some(EmbeddedClip { run, file, volume }));
        }
        let pixels = |age: Ticks| {
            let observed = observed_at(run.start.ticks + age).filter(|_| run.is_story_time);
            round.excerpt.frame(age, true).map_or(Ok(None), |frame| seen.pixels(frame, observed))
        };
        let alone = round.as_story(timeline);
        let frames = Frames::unheld(&alone, round.excerpt.frame_rate());
        let Some((video, bytes)) = encode(&frames, pixels, has_sound, path)? else { return Ok(None) };
        self.0.push(VideoFile { video, bytes, round, has_sound, viewing });
        Ok(Some(EmbeddedClip { run, file: self.0.len() - 1, volume }))
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|file| file.bytes.len()).sum()
    }
}

/// `pixels` gives the picture at an age of the clip. `None` if nothing of the first is seen.
fn encode(
    frames: &Frames,
    mut pixels: impl FnMut(Ticks) -> Result<Option<ImageData>, RenderError>,
    has_sound: bool,
    path: &Path,
) -> Result<Option<(Video, Vec<u8>)>, ExportError> {
    let count = (frames.count() - 1).max(1);
    let Some(first) = pixels(Ticks::ZERO)? else { return Ok(None) };
    let has_alpha = !are_opaque(first.data.data().as_chunks().0);
    let video = if has_alpha { Video::WebM } else { Video::Mp4 };
    let viewport @ Viewport { width, height } = Viewport { width: first.width, height: first.height };
    let format = VideoFormat { video, viewport, fps: frames.fps, has_alpha };
    let drafts = Drafts::beside(path).map_err(ExportError::writing(path))?;
    let mix = |out: &mut dyn Write| write_mix(frames, 0..count, &ProgressBar::hidden(), out, path);
    format.encode(&drafts.path(0), path, has_sound.then_some(mix), |mut input| {
        let (mut renderer, mut yuv) = (Renderer::new(Backend::Cpu)?, Yuv::new(has_alpha));
        (0..count).try_for_each(|frame| {
            let image = pixels(frames.time_of(frame))?.map(|pixels| Image { pixels, transform: Affine::IDENTITY });
            let items = Vec::from_iter(image.map(Item::from));
            let list = DisplayList { width, height, background: Color::TRANSPARENT, items };
            input.write_all(yuv.draw(&list, &mut renderer)?).map_err(ExportError::Stream)
        })
    })?;
    Ok(Some((video, std::fs::read(drafts.path(0)).map_err(ExportError::writing(path))?)))
}

impl Round {
    pub fn of(run: &MediaRun) -> Self {
        let excerpt = Excerpt { rounds: Some(1), ..run.excerpt.clone() };
        let played = run.end.filter(|_| run.is_story_time).map_or(Ticks::NEVER, |end| end.gone - run.start.ticks);
        Self { length: excerpt.time_for(excerpt.to - excerpt.from).min(played), excerpt }
    }

    /// A story that plays nothing else.
    pub fn as_story(&self, like: &Timeline) -> Timeline {
        let duration = self.length;
        let start = Moment::default();
        let run = MediaRun { excerpt: self.excerpt.clone(), instance: None, start, end: None, is_story_time: false };
        let stop = Stop { moment: Moment { ticks: duration, ..start }, notes: None, voice: None, hold: None };
        Timeline {
            duration,
            stops: vec![stop],
            runs: vec![run],
            resources: like.resources.clone(),
            ..Timeline::default()
        }
    }
}

/// A document gives a clip one volume: the highest that it has at a stop, or half way through.
fn volume(run: usize, timeline: &Timeline) -> f64 {
    let MediaRun { excerpt, start, end, .. } = &timeline.runs[run];
    let last = (start.ticks + excerpt.length().unwrap_or(Ticks::NEVER)).min(end.map_or(Ticks::NEVER, |end| end.gone));
    let middle = timeline.at(Ticks(start.ticks.0.midpoint(last.0)));
    let positions = timeline.stop_indices().map(|stop| timeline.at_stop(stop)).chain([middle]);
    let active = positions.flat_map(|position| active_runs(timeline, &position)).filter(|active| active.index == run);
    active.map(|active| active.volume).fold(0.0, f64::max).min(1.0)
}
