//! One HTML file that plays the story stop by stop.
//!
//! Every frame is recorded as SVG, so it is sharp at any size and needs no encoder. The recording is lines of JSON,
//! gzipped and in base 64. A string is a new piece of markup, numbered from 0. An array is a frame: pairs of a piece's
//! number and how many pieces from there on it shows. Pieces are numbered as they first appear, so all that stands
//! still takes a few pairs.

use std::io::{self, Write};
use std::path::Path;

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::output::write_whole;
use super::{ExportError, ExportJob};
use crate::render::vector::svg::{Film, escaped};
use crate::render::vector::{Redactor, Showing};
use crate::scene::{self, MorphCache, Viewport};

const STYLE: &str = include_str!("deck.css");
const PLAYER: &str = include_str!("deck.js");
/// A browser has to hold all the markup.
const MAX_MARKUP: usize = 1 << 30;

/// The job must hold each stop for a frame, or a stop between two frames would not be seen.
pub fn write_deck(job: ExportJob, path: &Path) -> Result<(), ExportError> {
    let ExportJob { mut frames, viewport, progress, .. } = job;
    let (timeline, failed) = (frames.timeline, ExportError::writing(path));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let title = escaped(timeline.title.as_deref().unwrap_or(&stem));
    let script = serde_json::json!({"fps": frames.fps, "loops": timeline.loops, "stops": frames.stops()});
    let Viewport { width, height } = viewport;
    let page = format!(
        r#"<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}</style>
<noscript>This presentation needs JavaScript.</noscript>
<svg viewBox="0 0 {width} {height}"><defs></defs><svg width="{width}" height="{height}"><g id="stage"></g></svg></svg>
<script type="module">
const {{ fps, loops, stops }} = {script};
{PLAYER}</script>
<script id="recording" type="application/gzip">"#
    );
    write_whole(path, |out| {
        out.write_all(page.as_bytes()).map_err(failed)?;
        let mut recording = GzEncoder::new(EncoderWriter::new(out, &BASE64_STANDARD), Compression::default());
        let (mut film, mut cache, mut markup) = (Film::default(), MorphCache::default(), 0);
        progress.set_length(frames.count() as u64);
        let (count, stops) = (frames.count(), frames.stops());
        let mut paint = |frame| scene::paint(timeline, frames.seek(frame), viewport, &mut cache);
        let (mut redactor, mut showings, mut previous) = (Redactor::for_recording(), Vec::new(), None);
        for frame in 0..count {
            let list = paint(frame);
            let is_still = stops.binary_search(&frame).is_ok() || previous.as_ref() == Some(&list);
            redactor.observe(&list, *showings.push_mut(if is_still { Showing::Still } else { Showing::Passing }));
            previous = Some(list);
        }
        for (frame, showing) in showings.into_iter().enumerate() {
            let (pieces, shown) = film.shoot(redactor.redact(paint(frame), showing)?)?;
            markup += pieces.iter().map(String::len).sum::<usize>();
            if markup > MAX_MARKUP {
                let advice = "too much moves for a browser to hold; lower `--fps` or `--size`, or export a video";
                return Err(failed(io::Error::other(advice)));
            }
            record(&pieces, &shown, &mut recording).map_err(failed)?;
            progress.inc(1);
        }
        recording.finish().and_then(|mut text| text.finish()?.write_all(b"</script>\n")).map_err(failed)
    })
}

fn record(pieces: &[String], shown: &[usize], out: &mut impl Write) -> io::Result<()> {
    let mut lines = Vec::new();
    for piece in pieces {
        serde_json::to_writer(&mut lines, piece)?;
        lines.push(b'\n');
    }
    let runs: Vec<_> = shown.chunk_by(|a, b| a + 1 == *b).flat_map(|run| [run[0], run.len()]).collect();
    serde_json::to_writer(&mut lines, &runs)?;
    lines.push(b'\n');
    out.write_all(&lines)
}
