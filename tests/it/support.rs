//! Small stories in scratch folders, and the pictures and states that they give.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use kurbo::{BezPath, Rect};
use segue::compile::{Options, compile};
use segue::motion::Ticks;
use segue::render::{Backend, Renderer};
use segue::scene::{self, MorphCache, Viewport};
use segue::timeline::{Position, StopIndex};
use serde_json::Value as Json;
use tempfile::TempDir;

/// What a bare list of actions gets: a black 400x400 canvas, and `$lin`, a linear second.
const HEADER: &str = "size: 400x400\nbackground: black\nvars: {lin: {tween: 1s, easing: linear}}\nstory:\n";

pub const BLACK: [u8; 3] = [0, 0, 0];
pub const WHITE: [u8; 3] = [255, 255, 255];
pub const RED: [u8; 3] = [255, 0, 0];
pub const LIME: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// How long a busy machine may take over anything.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Text without the indentation that it has in a test.
pub fn dedent(text: &str) -> String {
    let lines = || text.lines().skip_while(|line| line.trim().is_empty());
    let indent = lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start().len())
        .min()
        .unwrap_or(0);
    lines().map(|line| format!("{}\n", line.get(indent..).unwrap_or_default())).collect()
}

pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

impl Folder {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn bytes(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn file(&self, name: &str, text: &str) -> PathBuf {
        self.bytes(name, dedent(text))
    }

    /// Writes `story.yaml`.
    pub fn write_story(&self, text: &str) -> PathBuf {
        let text = dedent(text);
        self.bytes("story.yaml", if text.starts_with('-') { format!("{HEADER}{text}") } else { text })
    }

    /// Compiles a story that may have errors.
    pub fn attempt(&self, text: &str) -> Story {
        Story::open(&self.write_story(text))
    }

    #[track_caller]
    pub fn story(&self, text: &str) -> Story {
        self.attempt(text).valid()
    }

    /// The program, started in this folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_segue"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }
}

/// Runs ffmpeg in a folder, and returns its standard output.
#[track_caller]
pub fn ffmpeg(folder: &Folder, words: &str) -> Vec<u8> {
    let mut command = Command::new("ffmpeg");
    command.current_dir(folder.path("")).args(["-v", "error", "-y"]).args(words.split_whitespace());
    let output = command.output().expect("ffmpeg is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[track_caller]
pub fn story(text: &str) -> Story {
    Folder::default().story(text)
}

pub fn attempt(text: &str) -> Story {
    Folder::default().attempt(text)
}

pub struct Story(pub segue::compile::Story);

impl Story {
    pub fn open(path: &Path) -> Self {
        Self(compile(path, &Options::default()))
    }

    #[track_caller]
    pub fn valid(self) -> Self {
        assert!(!self.0.report.has_errors(), "{}", self.report());
        self
    }

    pub fn report(&self) -> String {
        self.0
            .report
            .diagnostics
            .iter()
            .map(|diagnostic| self.0.report.describe(diagnostic, 140, false) + "\n")
            .collect()
    }

    /// As `check --format json` gives them.
    pub fn diagnostics(&self, severity: &str) -> Vec<Json> {
        self.0.report.json().filter(|diagnostic| diagnostic["severity"] == severity).collect()
    }

    pub fn codes(&self) -> Vec<String> {
        self.diagnostics("error").iter().map(|error| error["code"].as_str().unwrap().to_owned()).collect()
    }

    /// The one error that there is.
    #[track_caller]
    pub fn error(&self) -> Json {
        let mut errors = self.diagnostics("error");
        assert_eq!(errors.len(), 1, "{}", self.report());
        errors.remove(0)
    }

    pub fn at(&self, seconds: f64) -> Position {
        self.0.timeline.at(Ticks::from_seconds(seconds))
    }

    /// Counting from 0.
    pub fn at_stop(&self, stop: usize) -> Position {
        self.0.timeline.at_stop(StopIndex(stop))
    }

    pub fn state_at(&self, position: &Position) -> Json {
        scene::inspect(&self.0.timeline, position, &mut MorphCache::default())
    }

    pub fn state(&self, seconds: f64) -> Json {
        self.state_at(&self.at(seconds))
    }

    pub fn sprite(&self, name: &str, seconds: f64) -> Json {
        self.state(seconds)["sprites"][name].take()
    }

    /// The shown value of a numeric property such as `card.title.x`.
    #[track_caller]
    pub fn shown(&self, property: &str, seconds: f64) -> f64 {
        let (name, prop) = property.rsplit_once('.').unwrap();
        self.sprite(name, seconds)["shown"][prop].as_f64().expect("no such number")
    }

    pub fn outline(&self, shape: &str, seconds: f64) -> BezPath {
        BezPath::from_svg(self.sprite(shape, seconds)["outline"].as_str().unwrap()).unwrap()
    }

    /// The bounds of a sprite, or of a part such as `eq.lhs`.
    #[track_caller]
    pub fn bounds(&self, target: &str, seconds: f64) -> Rect {
        let sprites = &self.state(seconds)["sprites"];
        let part = || target.split_once('.').map(|(sprite, part)| &sprites[sprite]["parts"][part]);
        let sides = sprites.get(target).or_else(part).expect("no such sprite")["bounds"].clone();
        let [x0, y0, x1, y1] = serde_json::from_value(sides).expect("no such part");
        Rect::new(x0, y0, x1, y1)
    }

    pub fn picture(&self, position: &Position, backend: Backend) -> Picture {
        let timeline = &self.0.timeline;
        let list = scene::paint(timeline, position, Viewport::of(timeline), &mut MorphCache::default());
        Picture { width: list.width as usize, rgba: Renderer::new(backend).unwrap().render(&list).unwrap().to_vec() }
    }

    pub fn frame(&self, seconds: f64) -> Picture {
        self.picture(&self.at(seconds), Backend::Cpu)
    }
}

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: usize,
    pub rgba: Vec<u8>,
}

impl Picture {
    pub fn open(path: &Path) -> Self {
        let image = image::open(path).unwrap().into_rgba8();
        Self { width: image.width() as usize, rgba: image.into_raw() }
    }

    fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    pub fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels()[y * self.width + x]
    }

    pub fn has(&self, x: usize, y: usize, color: [u8; 3]) -> bool {
        self.pixel(x, y).iter().zip(color).all(|(got, wanted)| got.abs_diff(wanted) <= 6)
    }

    #[track_caller]
    pub fn shows(&self, x: usize, y: usize, color: [u8; 3]) -> &Self {
        assert!(
            self.has(x, y, color),
            "({x}, {y}) is {:?}, not {color:?}; see {}",
            self.pixel(x, y),
            keep(&[self], &test_name()).display()
        );
        self
    }

    /// The area covered, for full-strength colours on black.
    pub fn ink(&self) -> f64 {
        self.pixels().iter().map(|[r, g, b, _]| f64::from(*r.max(g).max(b)) / 255.0).sum()
    }

    /// The left, top, right and bottom of what is not black.
    pub fn ink_box(&self) -> [usize; 4] {
        let inked = self.pixels().iter().enumerate().filter(|(_, [r, g, b, _])| *r.max(g).max(b) > 40);
        let places = inked.map(|(index, _)| (index % self.width, index / self.width));
        places.fold([usize::MAX, usize::MAX, 0, 0], |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        })
    }

    /// This picture with black for all but one colour.
    pub fn only(&self, color: [u8; 3]) -> Self {
        let is_near = |pixel: &[u8; 4]| pixel.iter().zip(color).all(|(got, wanted)| got.abs_diff(wanted) < 100);
        let rgba = self.pixels().iter().flat_map(|pixel| if is_near(pixel) { [255; 4] } else { [0, 0, 0, 255] });
        Self { width: self.width, rgba: rgba.collect() }
    }

    /// How many pixels differ by more than `by` in some channel.
    pub fn differing(&self, other: &Self, by: u8) -> usize {
        assert_eq!((self.width, self.rgba.len()), (other.width, other.rgba.len()));
        self.pixels()
            .iter()
            .zip(other.pixels())
            .filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > by))
            .count()
    }

    /// Asserts that it is `expected`, up to antialiasing: a few pixels may differ much, but no area may change colour.
    #[track_caller]
    pub fn resembles(&self, expected: &Self) {
        let pixels = self.differing(expected, 128);
        let patches = self.patches().differing(&expected.patches(), 12);
        assert!(
            pixels < 40 && patches < 3,
            "{pixels} pixels and {patches} patches differ; see {}",
            self.keep_difference(expected, &test_name()).display()
        );
    }

    /// The mean colour of each square of 8 pixels a side.
    fn patches(&self) -> Self {
        let (width, height) = self.size();
        let small = image::imageops::thumbnail(&self.image(), width.div_ceil(8), height.div_ceil(8));
        Self { width: small.width() as usize, rgba: small.into_raw() }
    }

    pub fn size(&self) -> (u32, u32) {
        (self.width as u32, (self.pixels().len() / self.width) as u32)
    }

    fn image(&self) -> image::RgbaImage {
        let (width, height) = self.size();
        image::RgbaImage::from_raw(width, height, self.rgba.clone()).unwrap()
    }

    pub fn save(&self, path: &Path) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = std::fs::File::create(path).unwrap();
        let encoder = PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::Adaptive);
        self.image().write_with_encoder(encoder).unwrap();
    }

    /// Saves a strip of the expected picture, the difference (four times as strong), and this one.
    pub fn keep_difference(&self, expected: &Self, name: &str) -> PathBuf {
        let difference = |(a, b): (&[u8; 4], &[u8; 4])| {
            let [red, green, blue, alpha] = std::array::from_fn(|at| a[at].abs_diff(b[at]).saturating_mul(4));
            [red.max(alpha), green.max(alpha), blue.max(alpha), 255]
        };
        let rgba = self.pixels().iter().zip(expected.pixels()).flat_map(difference).collect();
        keep(&[expected, &Self { width: self.width, rgba }, self], name)
    }
}

fn test_name() -> String {
    std::thread::current().name().unwrap_or("picture").replace("::", "-")
}

/// Saves pictures side by side.
fn keep(pictures: &[&Picture], name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
    let width = pictures[0].width;
    let row = |y: usize| pictures.iter().flat_map(move |picture| &picture.pixels()[y * width..][..width]);
    let rgba = (0..pictures[0].size().1 as usize).flat_map(row).flatten().copied().collect();
    Picture { width: width * pictures.len(), rgba }.save(&path);
    path
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64, within: f64) {
    assert!((got - wanted).abs() <= within, "{got} is not within {within} of {wanted}");
}

/// Asserts the left, top, right and bottom of a box, to a twentieth of a pixel.
#[track_caller]
pub fn assert_box(got: Rect, wanted: [f64; 4]) {
    let sides = [got.x0, got.y0, got.x1, got.y1];
    assert!(sides.iter().zip(wanted).all(|(got, wanted)| (got - wanted).abs() < 0.05), "{sides:?} is not {wanted:?}");
}
