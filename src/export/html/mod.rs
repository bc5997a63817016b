//! One HTML file that plays the story stop by stop.
//!
//! The motion is a [`Recording`], gzipped and in base 64, so it is sharp at any size and needs no encoder. The text of
//! each stop is real HTML, and each picture has an element of its own. `deck.js` plays it all.

mod media;
mod steps;
mod text;

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value as Json, json};

use super::clips::{EmbeddedClip, VideoFiles};
use super::output::write_whole;
use super::{DocumentJob, ExportError};
use crate::document::{DocumentPage, PageOutline, notes, pages, without_marks};
use crate::render::vector::svg::{Recording, escaped};
use crate::render::vector::{Redactor, Showing};
use crate::scene::{self, MorphCache, Viewport};
use crate::timeline::StopIndex;
use media::{EmbeddedSound, embed_sounds, write_sound, write_video};
use steps::{RecordedStep, frame_at, frames, steps};

const STYLE: &str = include_str!("deck.css");
const CONTROLS: &str = include_str!("controls.html");
/// Each imports only from those before it, so that they make one module once their imports are left out.
const SCRIPTS: [&str; 8] = [
    include_str!("transport.js"),
    include_str!("recording.js"),
    include_str!("media.js"),
    include_str!("text.js"),
    include_str!("gestures.js"),
    include_str!("sheets.js"),
    include_str!("presenter.js"),
    include_str!("deck.js"),
];
/// A browser has to hold all of a recording, and its longest string has 512 MB.
const MAX_RECORDING_BYTES: usize = 256 << 20;

/// All that a page holds besides its text.
struct Recorded<'a> {
    recording: Recording,
    /// Each with the recording's value for its first frame.
    clips: Vec<(EmbeddedClip<'a>, usize)>,
    videos: VideoFiles,
    sounds: Vec<EmbeddedSound>,
}

pub fn write_html(job: &DocumentJob, fps: f64, path: &Path) -> Result<(), ExportError> {
    let failed = ExportError::writing(path);
    write_whole(path, |out| {
        let steps = steps(job.timeline, job.viewport, fps);
        // A place that cannot be written to shows before the long work.
        out.write_all(opening(job, &steps, path).as_bytes()).and_then(|()| out.flush()).map_err(failed)?;
        write_rest(record(job, &steps, path)?, out).map_err(failed)
    })
}

/// The page, up to the start of its recording.
fn opening(job: &DocumentJob, steps: &[RecordedStep], path: &Path) -> String {
    let timeline = job.timeline;
    let pages = pages(timeline, job.paging);
    let (sections, section_of) = sections(job, &pages);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let title = escaped(timeline.title.as_deref().unwrap_or(&stem));
    let language = timeline.language.as_deref().map(|it| format!(r#" lang="{}""#, escaped(it))).unwrap_or_default();
    let Viewport { width, height } = job.viewport;
    // Nothing in it can end its element.
    let deck = description(job, steps, &pages, &section_of).to_string().replace('<', "\\u003c");
    format!(
        r#"<!doctype html>
<html{language}>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; media-src blob:; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}@page {{ size: {width}px {height}px; margin: 0; }}
</style>
<main><div id="text" aria-live="polite" style="width:{width}px;height:{height}px">
{sections}</div></main>
{CONTROLS}<script id="deck" type="application/json">{deck}</script>
<script id="recording" type="application/gzip">"#
    )
}

fn write_rest(Recorded { recording, clips, videos, sounds }: Recorded, out: &mut impl Write) -> io::Result<()> {
    let mut packed = GzEncoder::new(EncoderWriter::new(&mut *out, &BASE64_STANDARD), Compression::default());
    let pictures = recording.finish(&mut packed)?;
    packed.finish()?.finish()?.write_all(b"</script>\n")?;
    for picture in pictures {
        writeln!(out, r#"<script class="picture" type="text/plain">{}</script>"#, picture.data_url())?;
    }
    for (index, file) in videos.0.iter().enumerate() {
        write_video(file, clips.iter().filter(|(clip, _)| clip.file == index), out)?;
    }
    for sound in &sounds {
        write_sound(sound, out)?;
    }
    // The script comes last, so that a file which is cut short keeps the message that says so.
    let script = SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "));
    writeln!(out, "<script type=\"module\">\n{}\n</script>", script.collect::<Vec<_>>().join("\n"))
}

fn record<'a>(job: &DocumentJob<'a>, steps: &[RecordedStep], path: &Path) -> Result<Recorded<'a>, ExportError> {
    let DocumentJob { timeline, viewport, ref progress, .. } = *job;
    let cache = MorphCache::default();
    let paint = |step: &RecordedStep, frame| {
        let list = scene::paint_posters(timeline, &step.position(frame, timeline), viewport, &cache).list;
        cache.sweep();
        list
    };
    let check_size = |bytes: usize| {
        let advice = "it is too much for a browser to hold; lower `--fps` or `--size`, or export a video or a PDF";
        if bytes > MAX_RECORDING_BYTES { Err(ExportError::writing(path)(io::Error::other(advice))) } else { Ok(()) }
    };
    progress.set_length(2 * frames(steps).count() as u64);
    let mut redactor = Redactor::for_recording();
    let mut showings = Vec::new();
    let mut previous = None;
    for (step, frame) in frames(steps) {
        let list = paint(step, frame);
        let is_still = frame >= step.frames || previous.as_ref() == Some(&list);
        redactor.observe(&list, *showings.push_mut(if is_still { Showing::Still } else { Showing::Passing }));
        previous = Some(list);
        progress.inc(1);
    }
    let mut recording = Recording::default();
    for ((step, frame), showing) in frames(steps).zip(showings) {
        recording.add(redactor.redact(paint(step, frame), showing)?)?;
        check_size(recording.size())?;
        progress.inc(1);
    }
    let sounds = embed_sounds(timeline, steps, path)?;
    let size = recording.size() + sounds.iter().map(|sound| sound.bytes.len()).sum::<usize>();
    check_size(size)?;
    let mut clips = Vec::new();
    let mut videos = VideoFiles::default();
    for seen in redactor.clips() {
        let Some(poster) = recording.picture_value(seen.poster) else { continue };
        clips.extend(videos.embed(seen, timeline, |ticks| frame_at(steps, ticks), path)?.map(|clip| (clip, poster)));
        check_size(size + videos.size())?;
    }
    Ok(Recorded { recording, clips, videos, sounds })
}

/// The text of the stops, and for each stop the index of its section. A search finds only the sections of pages, so that
/// it does not halt at every step of a list.
fn sections(job: &DocumentJob, pages: &[DocumentPage]) -> (String, Vec<usize>) {
    let timeline = job.timeline;
    let cache = MorphCache::default();
    let mut out = String::new();
    let mut section_of = Vec::new();
    let mut count = 0;
    for stops in stops_of_each(pages) {
        let markup = |stop: usize| {
            cache.sweep();
            text::markup(&PageOutline::survey(timeline, &timeline.at_stop(StopIndex(stop)), job.viewport, &cache))
        };
        let texts: Vec<_> = stops.map(markup).collect();
        let mut equals = texts.chunk_by(|a, b| a == b).peekable();
        while let Some(equal) = equals.next() {
            let hidden = if equals.peek().is_none() { r#"hidden="until-found""# } else { "hidden" };
            _ = writeln!(out, "<section {hidden}>{}</section>", equal[0]);
            section_of.extend(equal.iter().map(|_| count));
            count += 1;
        }
    }
    (out, section_of)
}

/// The stops up to each page's, from those after the page before.
fn stops_of_each(pages: &[DocumentPage]) -> impl Iterator<Item = std::ops::RangeInclusive<usize>> {
    let starts = [0].into_iter().chain(pages.iter().map(|page| page.stop.0 + 1));
    starts.zip(pages).map(|(start, page)| start..=page.stop.0)
}

/// As `Deck` in `deck.d.ts`.
fn description(job: &DocumentJob, steps: &[RecordedStep], pages: &[DocumentPage], section_of: &[usize]) -> Json {
    let timeline = job.timeline;
    let mut first_frame = 0;
    let step = |step: &RecordedStep| {
        let slide = timeline.slide_of(step.stop);
        first_frame += step.count();
        json!({
            "firstFrame": first_frame - step.count(),
            "frames": step.frames,
            "seconds": step.length.seconds(),
            "idle": step.idle.map(|it| json!({"frames": it.frames, "seconds": it.period.seconds(), "yoyo": it.is_yoyo})),
            "slide": if timeline.slides.is_empty() { step.stop.number() } else { slide.map_or(0, |slide| slide + 1) },
            "section": section_of[step.stop.0],
            "notes": job.has_notes.then(|| without_marks(&notes(timeline, step.stop..=step.stop))),
        })
    };
    json!({
        "width": job.viewport.width,
        "height": job.viewport.height,
        "loops": timeline.loops,
        "steps": steps.iter().map(step).collect::<Json>(),
        "names": timeline.slides.iter().map(|slide| slide.name.as_deref()).collect::<Json>(),
        "pages": pages.iter().map(|page| page.stop.0).collect::<Json>(),
    })
}
