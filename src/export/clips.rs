//! The clips of a web page or a PPTX, as video files to embed.
//!
//! Each is encoded anew from what the document shows of it: only its excerpt, at the size at which it is shown, and
//! without the pixels that are cut off or covered. Its first frame, which the document has as a picture, says where it goes.

use std::io::Write;
use std::path::Path;

use indicatif::ProgressBar;
use kurbo::Affine;
use peniko::Color;

use super::ffmpeg::VideoFormat;
use super::output::Drafts;
use super::sound::write_mix;
use super::{ExportError, Frames, Video};
use crate::assets::media::Excerpt;
use crate::display::{DisplayList, Image};
use crate::motion::Ticks;
use crate::render::vector::SeenClip;
use crate::render::{Backend, Renderer, Yuv, are_opaque};
use crate::scene::{Viewport, active_runs};
use crate::timeline::{MediaRun, Moment, Stop, Timeline};

pub(super) struct EmbeddedClip<'a> {
    pub run: &'a MediaRun,
    /// The id of the pixels of its first frame.
    pub poster: u64,
    /// WebM if it has transparency, and otherwise MP4.
    pub video: Video,
    pub bytes: Vec<u8>,
    pub volume: f64,
}

/// One round of a clip. `observed_at` gives the frame that the redactor observed for a story time, if it saw the motion.
/// `path` is the document.
pub(super) fn embed<'a>(
    mut seen: SeenClip,
    timeline: &'a Timeline,
    observed_at: impl Fn(Ticks) -> Option<usize>,
    path: &Path,
) -> Result<Option<EmbeddedClip<'a>>, ExportError> {
    let run = &timeline.runs[seen.run];
    let alone = one_round(run, timeline);
    let excerpt = &alone.runs[0].excerpt;
    let frames = Frames::unheld(&alone, excerpt.frame_rate());
    let count = (frames.count() - 1).max(1);
    let volume = if run.has_sound(false) { volume(seen.run, timeline) } else { 0.0 };
    let poster = seen.poster;
    let mut pixels = |frame: usize| {
        let age = frames.time_of(frame);
        // Only in story time is it known what covers each frame.
        let observed = observed_at(run.start.ticks + age).filter(|_| run.is_story_time);
        excerpt.frame(age, true).map_or(Ok(None), |frame| seen.pixels(frame, observed))
    };
    let Some(first) = pixels(0)? else { return Ok(None) };
    let has_alpha = !are_opaque(first.data.data().as_chunks().0);
    let video = if has_alpha { Video::WebM } else { Video::Mp4 };
    let viewport @ Viewport { width, height } = Viewport { width: first.width, height: first.height };
    let format = VideoFormat { video, viewport, fps: frames.fps, has_alpha };
    let drafts = Drafts::beside(path).map_err(ExportError::writing(path))?;
    let mix = |out: &mut dyn Write| write_mix(&frames, 0..count, &ProgressBar::hidden(), out, path);

    format.encode(&drafts.path(0), path, (volume > 0.0).then_some(mix), |mut input| {
        let (mut renderer, mut yuv) = (Renderer::new(Backend::Cpu)?, Yuv::new(has_alpha));
        (0..count).try_for_each(|frame| {
            let items =
                Vec::from_iter(pixels(frame)?.map(|pixels| Image { pixels, transform: Affine::IDENTITY }.into()));
            let list = DisplayList { width, height, background: Color::TRANSPARENT, items };
            input.write_all(yuv.draw(&list, &mut renderer)?).map_err(ExportError::Stream)
        })
    })?;
    let bytes = std::fs::read(drafts.path(0)).map_err(ExportError::writing(path))?;
    Ok(Some(EmbeddedClip { run, poster, video, bytes, volume }))
}

/// A story of nothing but one round of a run, or as much of that as is ever played.
pub(super) fn one_round(run: &MediaRun, like: &Timeline) -> Timeline {
    let excerpt = Excerpt { rounds: Some(1), ..run.excerpt.clone() };
    let played = run.end.filter(|_| run.is_story_time).map_or(Ticks::NEVER, |end| end.gone - run.start.ticks);
    let duration = excerpt.time_for(excerpt.to - excerpt.from).min(played);
    let start = Moment::default();
    let run = MediaRun { excerpt, instance: None, start, end: None, is_story_time: false };
    let stop = Stop { moment: Moment { ticks: duration, ..start }, notes: None, voice: None, hold: None };
    Timeline { duration, stops: vec![stop], runs: vec![run], resources: like.resources.clone(), ..Timeline::default() }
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
