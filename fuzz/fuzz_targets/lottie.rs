//! Any text as a Lottie animation. What is imported must be a story without errors.

#![no_main]

use std::path::Path;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use segue::source::Sources;
use segue_fuzz::{STORY_PATH, play};

fuzz_target!(|data: &[u8]| {
    let mut sources = Sources::default();
    let file = sources.add(Path::new("fuzzed.json"), &String::from_utf8_lossy(data));
    if let Ok(imported) = segue::lottie::import(&mut sources, file, Path::new(STORY_PATH)) {
        let report = play(&imported.story).report;
        assert!(!report.has_errors(), "{}", report.describe(&report.diagnostics[0], 100, false));
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    segue_fuzz::mutate::text(data, size, max_size, seed)
});
