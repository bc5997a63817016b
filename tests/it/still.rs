//! What is kept from frame to frame equals what would be painted afresh.

use std::sync::Arc;

use segue::display::{Command, DisplayList};
use segue::motion::Ticks;
use segue::scene::{self, MorphCache, Viewport};
use segue::timeline::{Position, Timeline};

use crate::docs::stories;
use crate::support::*;

const VIEWPORT: Viewport = Viewport { width: 333, height: 200 };

/// Plays positions forwards and then backwards with one cache, and finds one that differs from a first frame.
pub fn first_stale_frame(timeline: &Timeline, positions: &[Position]) -> Option<Position> {
    let paint = |position, cache: &MorphCache| {
        let painted = scene::paint_keeping(timeline, position, VIEWPORT, cache);
        (painted.list, painted.runs_on)
    };
    let fresh: Vec<_> = positions.iter().map(|position| (position, paint(position, &MorphCache::default()))).collect();
    let cache = MorphCache::default();
    let stale = fresh.iter().chain(fresh.iter().rev()).find(|(position, fresh)| paint(position, &cache) != *fresh);
    stale.map(|(position, _)| (*position).clone())
}

/// So many times a second, and then held at the end.
fn throughout(timeline: &Timeline, rate: f64) -> Vec<Position> {
    let frames = 0..=(timeline.duration.seconds() * rate) as u32;
    let played = frames.map(|frame| timeline.at(Ticks::from_seconds(f64::from(frame) / rate)));
    let held = [0.0, 0.1, 0.2, 0.7].map(|seconds| {
        let mut position = timeline.end();
        position.holds.add(timeline.last_stop(), Ticks::from_seconds(seconds));
        position
    });
    played.chain(held).collect()
}

#[test]
fn no_frame_of_the_stories_is_stale() {
    for path in stories() {
        let timeline = Story::open(&path).valid().0.timeline;
        assert_eq!(first_stale_frame(&timeline, &throughout(&timeline, 5.0)), None, "{}", path.display());
    }
}

#[test]
fn no_frame_of_a_crowd_or_of_a_chain_is_stale() {
    for place in ["y: $(i)", "y: '$((\"s\" + i).y + 1)'"] {
        let story = story(&format!(
            "- create@s0: {{rect: 4, y: 0}}
- for@i:
    in: 300
    do:
      - create@s$(i + 1): {{rect: 4, x: $(i), {place}}}
      - set@s$(i + 1): {{w: 9, with: {{tween: 0.2s, delay: $(i / 300)}}}}
- set: {{s0.y: 50, camera.x: 90, with: 0.7s}}
- wait: 2s"
        ));
        assert_eq!(first_stale_frame(&story.0.timeline, &throughout(&story.0.timeline, 8.0)), None, "{place}");
    }
}

#[test]
fn a_chain_is_painted_whole_and_in_order() {
    let story = story(
        "- create@s0: {rect: 1, x: 0}
- for@i: {in: 400, do: [{create@s$(i + 1): {rect: 1, x: '$((\"s\" + i).x + 1)'}}]}",
    );
    let timeline = &story.0.timeline;
    let list = scene::paint(timeline, &timeline.end(), Viewport::of(timeline), &mut MorphCache::default());
    let centres: Vec<_> = list.items.iter().map(|item| item.bounds.center().x).collect();
    assert_eq!(centres, (0..=400).map(f64::from).collect::<Vec<_>>());
}

#[test]
fn a_still_sprite_is_not_painted_again_under_a_moving_camera() {
    // Painting a trimmed stroke makes a new path each time.
    let story = story(
        "- create@a: {circle: 90, fill: none, stroke: white, trimEnd: 0.5}\n- set: {camera.x: 9, with: 1s}\n- wait: 1s",
    );
    let mut cache = MorphCache::default();
    let [_, second, third] = [0.1, 0.2, 0.3].map(|seconds| {
        let list = scene::paint(&story.0.timeline, &story.at(seconds), VIEWPORT, &mut cache);
        let Command::Stroke(stroke) = list.items[0].command.clone() else { panic!("{list:?}") };
        stroke
    });
    assert!(Arc::ptr_eq(&second.path, &third.path) && second.transform != third.transform);
}

#[test]
fn a_reloaded_story_shows_nothing_of_the_old_one() {
    let paint = |color: &str, cache: &mut MorphCache| -> [DisplayList; 3] {
        let story = story(&format!("- create@a: {{rect: 90, fill: {color}}}"));
        [(); 3].map(|()| scene::paint(&story.0.timeline, &story.at(0.0), VIEWPORT, cache))
    };
    let mut cache = MorphCache::default();
    paint("red", &mut cache);
    assert_eq!(paint("blue", &mut cache), paint("blue", &mut MorphCache::default()));
}
