//! What the fuzz targets share: playing a story, and making inputs that get past the parsers.

pub mod geometry;
pub mod mutate;

use std::path::Path;

use segue::compile::{Options, Story, compile};
use segue::display::{Command, Item};
use segue::motion::Ticks;
use segue::render::{Backend, Renderer};
use segue::scene::{self, MorphCache, Viewport};
use segue::source::Overlays;

/// Where a fuzzed story stands, so that it finds sprite files and themes.
pub const STORY_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../stories/fuzzed.yaml");
pub const DECK_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../stories/fuzzed.md");

pub fn play(text: &str) -> Story {
    play_file(Path::new(STORY_PATH), text)
}

/// Compiles a story, words its diagnostics, and then inspects, paints and draws it at a few positions.
pub fn play_file(path: &Path, text: &str) -> Story {
    let story = compile(path, &Options { overlays: Overlays::of(path, text), ..Options::default() });
    let Story { timeline, report } = &story;
    for diagnostic in report.diagnostics.iter().take(8) {
        report.describe(diagnostic, 100, false);
    }
    let mut cache = MorphCache::default();
    let mut renderer = Renderer::new(Backend::Cpu).unwrap();
    let mut positions = [0, 7, 3, 10].map(|tenths| timeline.at(Ticks(timeline.duration.0 / 10 * tenths))).to_vec();
    positions.dedup();
    scene::inspect(timeline, &positions[positions.len() / 2], &mut cache);
    for position in &positions {
        let list = scene::paint(timeline, position, Viewport { width: 64, height: 36 }, &mut cache);
        assert_finite(&list.items);
        renderer.render(&list).unwrap();
    }
    story
}

/// An item without an area is never drawn, so its numbers do not matter.
fn assert_finite(items: &[Item]) {
    for item in items.iter().filter(|item| !item.bounds.is_zero_area()) {
        assert!(item.bounds.is_finite(), "{item:?}");
        match &item.command {
            Command::Fill(fill) => assert!(fill.path.is_finite() && fill.transform.is_finite(), "{fill:?}"),
            Command::Stroke(stroke) => assert!(stroke.path.is_finite() && stroke.transform.is_finite(), "{stroke:?}"),
            Command::Glyphs(glyphs) => assert!(glyphs.transform.is_finite(), "{glyphs:?}"),
            Command::Image(_) | Command::Procedural(_) => {}
            Command::Group(group) => {
                assert_finite(&group.items);
                assert_finite(group.effects.mask.as_deref().unwrap_or_default());
            }
            Command::Mix(pictures) => pictures.iter().for_each(|(_, items)| assert_finite(items)),
        }
    }
}
