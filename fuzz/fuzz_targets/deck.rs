//! Any text as a Markdown deck.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|data: &[u8]| {
    segue_fuzz::play_file(segue_fuzz::DECK_PATH.as_ref(), &String::from_utf8_lossy(data));
});
