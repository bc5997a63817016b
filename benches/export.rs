//! Time to export a second of a mostly still 1080p slide, on the CPU.

use std::path::Path;

use divan::Bencher;
use indicatif::ProgressBar;
use segue::compile::{Options, compile};
use segue::export::{self, DocumentJob, ExportError, ExportJob, Frames, Numbering, Video};
use segue::motion::Ticks;
use segue::render::Backend;
use segue::scene::Viewport;

const SLIDE: &str = "
size: 1920x1080
story:
  - for@i:
      in: 10
      do: [{create@line$(i): {text: 'A line of text that stands still, number $(i)', y: $(100 + 60 * i)}}]
  - create@ball: {circle: 120, x: 160, y: 900}
  - set: {ball.x: 1760, with: 1s}
";

fn main() {
    divan::main();
}

/// Gives `write` the slide's frames and a folder.
fn measure(bencher: Bencher, write: impl Fn(ExportJob, &Path) -> Result<(), ExportError>) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("slide.yaml");
    std::fs::write(&file, SLIDE).unwrap();
    let story = compile(&file, &Options::default());
    assert!(!story.report.has_errors());
    bencher.bench_local(|| {
        let (frames, viewport) = (Frames::new(&story.timeline, 60.0, Ticks::ZERO), Viewport::of(&story.timeline));
        let job = ExportJob {
            range: 0..frames.count(),
            frames,
            viewport,
            backend: Backend::Cpu,
            progress: ProgressBar::hidden(),
        };
        write(job, folder.path()).unwrap();
    });
}

#[divan::bench(sample_count = 20)]
fn raw(bencher: Bencher) {
    measure(bencher, |job, _| export::write_raw(job, &mut std::io::sink()));
}

#[divan::bench(args = [Video::Mp4, Video::WebM, Video::Mov], sample_count = 3)]
fn video(bencher: Bencher, video: Video) {
    measure(bencher, |job, folder| export::write_video(job, video, &folder.join("video")));
}

#[divan::bench(sample_count = 5)]
fn gif(bencher: Bencher) {
    measure(bencher, |job, folder| export::write_gif(job, &folder.join("slide.gif")));
}

#[divan::bench(sample_count = 5)]
fn numbered(bencher: Bencher) {
    measure(bencher, |job, folder| export::write_numbered(job, &Numbering::new(&folder.join("%d.png")).unwrap(), &[]));
}

fn document(job: ExportJob<'_>) -> DocumentJob<'_> {
    let ExportJob { frames, viewport, progress, .. } = job;
    DocumentJob { timeline: frames.timeline, viewport, paging: Default::default(), has_notes: false, progress }
}

#[divan::bench(sample_count = 20)]
fn html(bencher: Bencher) {
    measure(bencher, |job, folder| export::write_html(&document(job), 60.0, &folder.join("slide.html")));
}

#[divan::bench(sample_count = 20)]
fn pdf(bencher: Bencher) {
    measure(bencher, |job, folder| export::write_pdf(&document(job), &folder.join("slide.pdf")));
}

#[divan::bench(sample_count = 20)]
fn pptx(bencher: Bencher) {
    measure(bencher, |job, folder| export::write_pptx(&document(job), &folder.join("slide.pptx")));
}
