//! What a speaker and an author wait for, up to the finished pixels of a 1080p frame on the CPU.

use std::cell::RefCell;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use divan::Bencher;
use segue::compile::{Options, compile};
use segue::display::DisplayList;
use segue::player::{InputEvent, Key, Mode, Playback, Reloader, Revision, StartAt, Talk, WindowRole, WindowView};
use segue::render::{Backend, Renderer};
use segue::scene::Viewport;
use segue::timeline::StopIndex;
use tempfile::TempDir;
use winit::keyboard::NamedKey;

const VIEW: WindowView = WindowView {
    role: WindowRole::Alone,
    viewport: Viewport { width: 1920, height: 1080 },
    scale: 1.0,
    latency: Duration::from_micros(16_667),
};
/// The shortest that a speaker stays at a stop.
const BREATH: Duration = Duration::from_millis(500);

fn main() {
    // This comes first, while nothing else has filled the process's caches.
    if std::env::args().any(|word| word == "--bench") {
        memory_over_ten_thousand_steps();
    }
    divan::main();
}

/// Slides with a title and a shape that morph, and some lines of text.
fn plain_deck(slides: usize) -> String {
    let slide = |index: usize| {
        let shape = ["circle", "star", "rect", "donut"][index % 4];
        format!(
            "- slide@s{index}:
    notes: Explain point {index}
    children:
      title: {{text: Point {index} of the talk, y: 80, fontSize: 56}}
      body: {{text: \"What point {index} is\\nWhy it matters\\nWhat follows from it\", x: 380}}
      mark: {{{shape}: 240, x: 960, fill: '#38bdf8'}}
"
        )
    };
    (0..slides).map(slide).collect()
}

/// Slides of sixty outlines that all have to be aligned, each pair differently.
fn heavy_deck(slides: usize) -> String {
    let mut text = String::new();
    for slide in 0..slides {
        _ = writeln!(text, "- slide:\n    children:");
        for index in 0..60 {
            let (x, y, size) = (100 + index % 10 * 120, 60 + index / 10 * 120, 50 + index);
            let shape = [format!("star: {size}, points: {}", 5 + (slide + index) % 9), format!("donut: {size}")];
            _ = writeln!(text, "      p{index}: {{{}, x: {x}, y: {y}}}", shape[slide % 2]);
        }
    }
    text
}

/// Slides that take turns at a photo, code and maths. The photos, of six megapixels each, are put in `folder`.
fn rich_deck(slides: usize, folder: &TempDir) -> String {
    const PHOTOS: usize = 8;
    for photo in 0..PHOTOS {
        let color =
            |x: u32, y: u32| image::Rgb([(x / 12) as u8, (y / 8) as u8, ((x ^ y) % 32) as u8 + 28 * photo as u8]);
        image::RgbImage::from_fn(3000, 2000, color).save(folder.path().join(format!("{photo}.jpg"))).unwrap();
    }
    let slide = |index: usize| {
        let body = match index % 3 {
            0 => format!("image: {}.jpg, w: 780", index % PHOTOS),
            1 => format!(
                r#"language: rust, code: "{}""#,
                format!(r"let total = items.iter().sum::<u32>() + {index};\n").repeat(12)
            ),
            _ => format!(r"math: '\sum_{{k=1}}^{{{index}}} \frac{{x^k}}{{k!}} \approx e^x - 1'"),
        };
        format!(
            "- slide@s{index}: {{children: {{title: {{text: Point {index} of the talk, y: 60}}, body: {{{body}}}}}}}\n"
        )
    };
    (0..slides).map(slide).collect()
}

struct Session {
    _folder: TempDir,
    file: PathBuf,
    talk: Talk,
    renderer: Renderer,
    now: Instant,
    steps: usize,
}

impl Session {
    /// Opens a story, and draws its first frame.
    fn open(folder: TempDir, text: &str, start: StartAt) -> Self {
        let file = folder.path().join("story.yaml");
        std::fs::write(&file, text).unwrap();
        let story = compile(&file, &Options::default());
        assert!(!story.report.has_errors(), "{:?}", story.report.diagnostics);
        let (talk, renderer) =
            (Talk::new(Playback::new(Revision::new(story), start, false)), Renderer::new(Backend::Cpu));
        let mut session =
            Self { _folder: folder, file, talk, renderer: renderer.unwrap(), now: Instant::now(), steps: 0 };
        session.draw();
        session
    }

    fn of(text: &str) -> Self {
        Self::open(TempDir::new().unwrap(), text, StartAt::Stop(StopIndex(0)))
    }

    fn draw(&mut self) -> DisplayList {
        let list = self.talk.paint(VIEW, self.now).list;
        self.renderer.render(&list).unwrap();
        list
    }

    /// Presses Next up to the last stop, then Back down to the first, and so on.
    fn step(&mut self) {
        let is_returning = self.steps / (self.talk.playback().timeline().stops.len() - 1) % 2 == 1;
        let key = if is_returning { NamedKey::PageUp } else { NamedKey::PageDown };
        self.talk.react(VIEW, InputEvent::Key(Key::Named(key)), self.now);
        self.steps += 1;
    }

    fn reach_stop(&mut self) {
        self.now += Duration::from_secs(5);
    }
}

fn key_to_frame(bencher: Bencher, session: Session) {
    let session = RefCell::new(session);
    let hold = || {
        session.borrow_mut().reach_stop();
        let still = session.borrow_mut().draw();
        std::thread::sleep(BREATH);
        still
    };
    bencher.with_inputs(hold).bench_local_refs(|still| {
        session.borrow_mut().step();
        assert!(session.borrow_mut().draw() != *still, "the first frame after a key has to differ");
    });
}

#[divan::bench(args = [5, 500], sample_count = 20, sample_size = 1)]
fn key_to_first_frame(bencher: Bencher, slides: usize) {
    key_to_frame(bencher, Session::of(&plain_deck(slides)));
}

#[divan::bench(sample_count = 20, sample_size = 1)]
fn key_to_first_frame_of_sixty_morphs(bencher: Bencher) {
    key_to_frame(bencher, Session::of(&heavy_deck(8)));
}

#[divan::bench(sample_count = 20, sample_size = 1)]
fn key_to_first_frame_of_photos_code_and_maths(bencher: Bencher) {
    let folder = TempDir::new().unwrap();
    let text = rich_deck(30, &folder);
    key_to_frame(bencher, Session::open(folder, &text, StartAt::Stop(StopIndex(0))));
}

#[divan::bench(args = [5, 500], sample_count = 10, sample_size = 1)]
fn open_to_first_frame(bencher: Bencher, slides: usize) {
    let text = plain_deck(slides);
    bencher.bench_local(|| Session::of(&text));
}

#[divan::bench(sample_count = 20, sample_size = 1)]
fn save_to_picture_of_a_hundred_slides(bencher: Bencher) {
    let folder = TempDir::new().unwrap();
    let text = rich_deck(100, &folder);
    let mut session = Session::open(folder, &text, StartAt::Stop(StopIndex(51)));
    let (sender, reloads) = mpsc::channel();
    let resources = session.talk.playback().timeline().resources.clone();
    let reloader = Reloader::new(&session.file, Options { resources, ..Options::default() });
    reloader.spawn(session.talk.playback().revision().clone(), move |reload| sender.send(reload).is_ok());
    let mut edits = (0..).map(|edit| text.replace("Point 51 ", &format!("Edit {edit} ")));
    let next_edit = RefCell::new(|| {
        std::thread::sleep(BREATH);
        edits.next().unwrap()
    });
    bencher.with_inputs(|| next_edit.borrow_mut()()).bench_local_values(|edited| {
        std::fs::write(&session.file, edited).unwrap();
        // The first reload is a check for changes before watching began.
        let reload = reloads.iter().find(|reload| reload.saved.is_some());
        session.talk.playback().reload(reload.unwrap(), session.now);
        session.draw();
    });
}

/// Prints the resident memory along the way, where the system has a `/proc`.
fn memory_over_ten_thousand_steps() {
    let mut session = Session::of(&plain_deck(50));
    for step in 1..=10_000 {
        session.step();
        session.talk.paint(VIEW, session.now);
        session.reach_stop();
        session.talk.paint(VIEW, session.now);
        if step % 100 == 0 {
            session.draw();
        }
        if step % 2000 == 0 {
            let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown");
            println!("resident after {step:>5} steps: {}", resident.trim());
        }
    }
}
