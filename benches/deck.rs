//! Opening a Markdown deck, and showing a save of it.

use std::path::Path;

use divan::Bencher;
use segue::compile::{Options, compile};
use segue::scene::{self, MorphCache, Viewport};
use segue::source::Overlays;

const SLIDES: [usize; 2] = [100, 1000];

fn main() {
    divan::main();
}

/// Lists, listings, tables and formulas, no two alike. `edit` changes one word of one slide.
fn deck(slides: usize, edit: usize) -> String {
    let slide = |number: usize| {
        let word = if number == slides / 2 { edit } else { 0 };
        let body: String = match number % 4 {
            0 => {
                (0..5).map(|item| format!("- Point {item} of slide {number} has **bold** words and `code`\n")).collect()
            }
            1 => {
                let lines: String =
                    (0..8).map(|line| format!("total_{line} = sum(p * {number} for p in basket)\n")).collect();
                format!("```python {{all|2-3}}\n{lines}```\n")
            }
            2 => (0..5).fold("| Region | Sales |\n|---|--:|\n".to_owned(), |table, row| {
                table + &format!("| Area {row} | {} |\n", row * number)
            }),
            _ => format!("The sum of the first {number} numbers is\n\n$$\\sum_{{i=1}}^{{{number}}} i$$\n"),
        };
        format!("## Slide {number}, draft {word}\n\n{body}\n<!-- A note for the speaker. -->\n")
    };
    (0..slides).map(slide).collect::<Vec<_>>().join("\n---\n\n")
}

/// Compiles the deck, and paints the slide in its middle.
fn show(text: &str, options: &Options) -> usize {
    let path = Path::new("deck.md");
    let story = compile(path, &Options { overlays: Overlays::of(path, text), ..options.clone() });
    assert!(story.report.diagnostics.is_empty());
    let timeline = &story.timeline;
    let position = timeline.at_stop(timeline.stops_of_slide(timeline.slides.len() / 2).start);
    scene::paint(timeline, &position, Viewport::of(timeline), &mut MorphCache::default()).items.len()
}

/// With nothing cached.
#[divan::bench(args = SLIDES, sample_count = 10)]
fn open(bencher: Bencher, slides: usize) {
    let text = deck(slides, 0);
    bencher.with_inputs(Options::default).bench_refs(|options| show(&text, options));
}

#[divan::bench(args = SLIDES, sample_count = 10)]
fn save(bencher: Bencher, slides: usize) {
    let (options, mut edits) = (Options::default(), 0);
    show(&deck(slides, edits), &options);
    let next = || {
        edits += 1;
        deck(slides, edits)
    };
    bencher.with_inputs(next).bench_local_refs(|text| show(text, &options));
}
