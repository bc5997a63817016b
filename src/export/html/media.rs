//! The clips and sounds of a web page, as elements that hold their files in base 64.

use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use indicatif::ProgressBar;
use serde_json::{Value as Json, json};

use super::steps::{RecordedStep, frames};

use crate::export::clips::{EmbeddedClip, Round, VideoFile};
use crate::export::ffmpeg::encode_sound;
use crate::export::output::Drafts;
use crate::export::sound::write_mix;
use crate::export::{ExportError, Frames, Video, warn};

use crate::scene::active_runs;
use crate::timeline::{MediaRun, Timeline};

/// The volume of a sound that has not begun, or has been taken away.
const ABSENT: f64 = -1.0;
/// A sound's length is rounded up to so many parts of a second.
const BLOCKS_PER_SECOND: f64 = 100.0;

/// One file, however often the story plays it.
pub struct EmbeddedSound {
    round: Round,
    pub bytes: Vec<u8>,
    /// As `SoundData` in `deck.d.ts`.
    runs: Vec<Json>,
}

/// The `sound` sprites and the voices that are ever heard. `path` is the page.
pub fn embed_sounds(
    timeline: &Timeline,
    steps: &[RecordedStep],
    path: &Path,
) -> Result<Vec<EmbeddedSound>, ExportError> {
    let mut sounds: Vec<EmbeddedSound> = Vec::new();
    let mut lacks_any = false;
    for (run, volumes) in timeline.runs.iter().zip(volumes(timeline, steps)) {
        if !volumes.iter().any(|(_, volume)| *volume > 0.0) {
            continue;
        }
        // The page knows a run's age only from the time of its one start.
        if run.instance.is_some_and(|id| timeline.is_replayed(run.start.action, id)) {
            lacks_any = true;
            continue;
        }
        let mut data = timing(run);
        data["isVoice"] = json!(run.is_voice());
        data["volumes"] = volumes.into_iter().flat_map(|(frame, volume)| [json!(frame), json!(volume)]).collect();
        let round = Round::of(run);
        match sounds.iter_mut().find(|sound| sound.round == round) {
            Some(known) => known.runs.push(data),
            None => {
                sounds.push(EmbeddedSound { bytes: encode(&round.as_story(timeline), path)?, round, runs: vec![data] })
            }
        }
    }
    if lacks_any {
        warn("a web page leaves out the sounds that a sprite file with `loop` starts; a video has them");
    }
    Ok(sounds)
}

/// For each run, the frames at which its volume changes. Those of a clip are left empty.
fn volumes(timeline: &Timeline, steps: &[RecordedStep]) -> Vec<Vec<(usize, f64)>> {
    let mut changes = vec![Vec::new(); timeline.runs.len()];
    let is_wanted: Vec<bool> = timeline.runs.iter().map(|run| timeline.is_only_heard(run)).collect();
    if !is_wanted.contains(&true) {
        return changes;
    }
    for (frame, (step, within)) in frames(steps).enumerate() {
        let mut now = vec![ABSENT; changes.len()];
        for active in active_runs(timeline, &step.position(within, timeline)) {
            now[active.index] = (active.volume.min(1.0) * 100.0).round() / 100.0;
        }
        for ((changes, volume), is_wanted) in changes.iter_mut().zip(now).zip(&is_wanted) {
            if *is_wanted && changes.last().is_none_or(|(_, last)| *last != volume) {
                changes.push((frame, volume));
            }
        }
    }
    changes
}

fn encode(story: &Timeline, path: &Path) -> Result<Vec<u8>, ExportError> {
    let frames = Frames::unheld(story, BLOCKS_PER_SECOND);
    let range = 0..(frames.count() - 1).max(1);
    let drafts = Drafts::beside(path).map_err(ExportError::writing(path))?;
    encode_sound(&drafts.path(0), path, |out| write_mix(&frames, range, &ProgressBar::hidden(), out, path))?;
    std::fs::read(drafts.path(0)).map_err(ExportError::writing(path))
}

/// As `Timing` in `deck.d.ts`.
fn timing(MediaRun { excerpt, start, is_story_time, .. }: &MediaRun) -> Json {
    json!({
        "start": start.ticks.seconds(),
        "seconds": excerpt.time_for(excerpt.to - excerpt.from).seconds(),
        "loops": excerpt.rounds.is_none(),
        "isStoryTime": is_story_time,
    })
}

/// Each clip that plays the file comes with the recording's value for its first frame.
pub fn write_video<'a>(
    file: &VideoFile,
    clips: impl Iterator<Item = &'a (EmbeddedClip<'a>, usize)>,
    out: &mut impl Write,
) -> io::Result<()> {
    // As `ClipData` in `deck.d.ts`.
    let data = |(clip, poster): &(EmbeddedClip, usize)| {
        let mut data = timing(clip.run);
        data["poster"] = json!(poster);
        data["type"] = json!(if file.video == Video::WebM { "video/webm" } else { "video/mp4" });
        data["volume"] = json!(clip.volume);
        data
    };
    write_element("clip", &clips.map(data).collect(), &file.bytes, out)
}

pub fn write_sound(sound: &EmbeddedSound, out: &mut impl Write) -> io::Result<()> {
    write_element("sound", &json!(sound.runs), &sound.bytes, out)
}

/// `runs` lists the playings of the file, and has none of the user's text.
fn write_element(class: &str, runs: &Json, file: &[u8], out: &mut impl Write) -> io::Result<()> {
    let file = BASE64_STANDARD.encode(file);
    writeln!(out, r#"<script class="{class}" type="text/plain" data-runs='{runs}'>{file}</script>"#)
}
