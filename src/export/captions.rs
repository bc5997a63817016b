//! The notes of the stops that have a voice, as captions for the video of the same options.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{Event, Parser, TagEnd};
use unicode_segmentation::UnicodeSegmentation;

use super::{ExportError, ExportJob, Frames, write_bytes};
use crate::motion::Ticks;
use crate::timeline::{StopIndex, Timeline};

/// The pause after a sentence takes about as long as this many characters.
const PAUSE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptionFormat {
    Srt,
    WebVtt,
}

struct Cue {
    time: Range<Ticks>,
    text: String,
}

pub fn write_captions(job: &ExportJob, format: CaptionFormat, path: &Path) -> Result<(), ExportError> {
    let frames = &job.frames;
    let all: Vec<Cue> = frames.timeline.stop_indices().flat_map(|stop| captions(frames, stop)).collect();
    if all.is_empty() {
        return Err(ExportError::NoCaptions);
    }
    let (start, end) = (frames.time_of(job.range.start), frames.time_of(job.range.end));
    let mut text = String::from(if format == CaptionFormat::WebVtt { "WEBVTT\n\n" } else { "" });
    let shown = all.iter().filter(|caption| caption.time.end > start && caption.time.start < end);
    for (caption, number) in shown.zip(1..) {
        let [from, to] = [caption.time.start, caption.time.end].map(|time| format.time(time.clamp(start, end) - start));
        _ = write!(text, "{number}\n{from} --> {to}\n{}\n\n", format.escaped(&caption.text));
    }
    write_bytes(path, text.as_bytes())
}

/// Each sentence has a share of the voice's time, by its length.
fn captions(frames: &Frames, stop: StopIndex) -> Vec<Cue> {
    let timeline = frames.timeline;
    let Some((voice, notes)) = timeline[stop].voice.zip(notes(timeline, stop)) else { return Vec::new() };
    let (start, length) = (frames.step_start(stop), timeline.runs[voice].excerpt.media.duration);
    let sentences = sentences(notes);
    let weight = |sentence: &String| sentence.chars().count() + PAUSE;
    let total: usize = sentences.iter().map(weight).sum();
    let time = |spoken: usize| start + Ticks::from_seconds(length.seconds() * spoken as f64 / total as f64);
    let mut spoken = 0;
    let caption = |text: String| {
        let from = time(spoken);
        spoken += weight(&text);
        Cue { time: from..time(spoken), text }
    };
    sentences.into_iter().map(caption).collect()
}

/// A stop's own notes, or its slide's if it is that slide's first stop.
fn notes(timeline: &Timeline, stop: StopIndex) -> Option<&str> {
    let slide_before = stop.previous().and_then(|before| timeline.slide_of(before));
    let begun = timeline.slide_of(stop).filter(|slide| slide_before != Some(*slide));
    timeline[stop].notes.as_deref().or_else(|| timeline.slides[begun?].notes.as_deref())
}

/// The sentences of some markdown, each on one line and without its marks.
fn sentences(markdown: &str) -> Vec<String> {
    let mut plain = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) | Event::Html(text) => plain += &*text,
            Event::SoftBreak | Event::HardBreak => plain.push(' '),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::End(_) | Event::Start(pulldown_cmark::Tag::List(_)) => plain.push('\n'),
            _ => {}
        }
    }
    let lines = plain.split_sentence_bounds().map(|sentence| sentence.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|sentence| !sentence.is_empty()).collect()
}

impl CaptionFormat {
    fn time(self, ticks: Ticks) -> String {
        let millis = (ticks.seconds() * 1000.0).round() as u64;
        let mark = if self == Self::Srt { ',' } else { '.' };
        let seconds = millis / 1000;
        format!("{:02}:{:02}:{:02}{mark}{:03}", seconds / 3600, seconds / 60 % 60, seconds % 60, millis % 1000)
    }

    fn escaped(self, text: &str) -> String {
        match self {
            Self::WebVtt => text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
            // SRT has no escapes. An invisible word joiner keeps a player from seeing a tag, a style or a time.
            Self::Srt => text.replace('<', "<\u{2060}").replace('{', "{\u{2060}").replace("-->", "--\u{2060}>"),
        }
    }
}
