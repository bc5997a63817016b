//! Reference pictures, kept in `tests/pictures`. `UPDATE_PICTURES=1 cargo test --test it` accepts new ones.

use std::path::Path;

use segue::display::DisplayList;
use segue::motion::Ticks;
use segue::render::{Backend, Renderer};
use segue::scene::{self, MorphCache, Viewport};
use segue::timeline::{Position, Timeline};

use crate::docs::{files_under, stories};
use crate::support::{Picture, Story};

const WIDTH: u32 = 384;
/// Processors with other vector instructions round a little differently.
const ROUNDING: u8 = 3;
/// A long step gets a picture about this often, besides the one of its middle.
const SECONDS_APART: f64 = 1.5;

/// Compares named pictures with those in a folder of the project, which must hold no others. Gives what is wrong.
fn faults(folder: &str, pictures: &[(String, Picture)]) -> Vec<String> {
    let is_updating = std::env::var_os("UPDATE_PICTURES").is_some();
    let mut unused = files_under(folder, "png");
    let mut faults = Vec::new();
    for (name, actual) in pictures {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("{folder}/{name}.png"));
        unused.retain(|other| *other != path);
        let expected = path.exists().then(|| Picture::open(&path));
        match expected.filter(|expected| expected.size() == actual.size()) {
            Some(expected) if actual.differing(&expected, ROUNDING) == 0 => {}
            _ if is_updating => actual.save(&path),
            Some(expected) => {
                let strip = actual.keep_difference(&expected, &format!("{folder}/{name}").replace('/', "-"));
                faults.push(format!("{folder}/{name} has changed; see {}", strip.display()));
            }
            None => faults.push(format!("{folder}/{name} has no reference of its size")),
        }
    }
    for path in unused {
        if is_updating {
            std::fs::remove_file(path).unwrap();
        } else {
            faults.push(format!("{} is no longer drawn", path.display()));
        }
    }
    faults
}

#[track_caller]
fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "{}\nIf these are right, run again with UPDATE_PICTURES=1.", faults.join("\n"));
}

#[track_caller]
pub fn assert_folder_holds(folder: &str, pictures: &[(String, Picture)]) {
    assert_no_faults(&faults(folder, pictures));
}

fn viewport(timeline: &Timeline, width: u32) -> Viewport {
    Viewport { width, height: (f64::from(width) * timeline.canvas.height / timeline.canvas.width).round() as u32 }
}

fn render(list: &DisplayList) -> Picture {
    let rgba = Renderer::new(Backend::Cpu).unwrap().render(list).unwrap().to_vec();
    Picture { width: list.width as usize, rgba }
}

/// The frames at these shares of the story's length.
pub fn strip(timeline: &Timeline, shares: &[f64]) -> Picture {
    side_by_side(timeline, shares, |share, viewport| {
        let position = timeline.at(Ticks::from_seconds(timeline.duration.seconds() * share));
        scene::paint(timeline, &position, viewport, &mut MorphCache::default())
    })
}

/// A picture for each subject, with clear gaps between them.
pub fn side_by_side<T>(timeline: &Timeline, subjects: &[T], paint: impl Fn(&T, Viewport) -> DisplayList) -> Picture {
    const STRIP_WIDTH: usize = 1200;
    const GAP: usize = 8;
    let width = STRIP_WIDTH / subjects.len() - GAP;
    let viewport = viewport(timeline, width as u32);
    let frames: Vec<_> = subjects.iter().map(|subject| render(&paint(subject, viewport))).collect();
    let row = |y: usize| {
        let parts: Vec<_> = frames.iter().map(|frame| &frame.rgba[4 * width * y..][..4 * width]).collect();
        parts.join(&[0; 4 * GAP][..])
    };
    Picture { width: (width + GAP) * subjects.len() - GAP, rgba: (0..viewport.height as usize).flat_map(row).collect() }
}

/// Each stop, and times spread over the step that leads to it, of which one is its middle.
fn positions(timeline: &Timeline) -> Vec<(String, Position)> {
    let mut positions = Vec::new();
    let mut start = 0.0;
    for stop in timeline.stop_indices() {
        let end = timeline[stop].moment.ticks.seconds();
        let count = if end > start { ((end - start) / SECONDS_APART) as usize | 1 } else { 0 };
        for index in 0..count {
            let share = (index as f64 + 0.5) / count as f64;
            let position = timeline.at(Ticks::from_seconds(start + (end - start) * share));
            positions.push((format!("{:02}-at-{:02.0}", stop.number(), share * 100.0), position));
        }
        positions.push((format!("{:02}-stop", stop.number()), timeline.at_stop(stop)));
        start = end;
    }
    positions
}

#[test]
fn the_stories_look_as_they_did() {
    let mut all_faults = Vec::new();
    for path in stories() {
        let timeline = Story::open(&path).valid().0.timeline;
        let paint =
            |position| scene::paint(&timeline, &position, viewport(&timeline, WIDTH), &mut MorphCache::default());
        let named = |(name, position)| (name, render(&paint(position)));
        let pictures: Vec<_> = positions(&timeline).into_iter().map(named).collect();
        let folder = path.parent().filter(|folder| !folder.ends_with("stories"));
        let group = folder.unwrap_or(&path).file_stem().unwrap().to_str().unwrap();
        all_faults.extend(faults(&format!("tests/pictures/{group}"), &pictures));
    }
    assert_no_faults(&all_faults);
}
