//! `segue export`.

use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Failure;
use super::arguments::{DrawingArgs, StoryArgs, rate, time};
use crate::compile::Story;
use crate::document::Paging;
use crate::export::{self, CaptionFormat, DocumentJob, ExportJob, Frames, MAX_GIF_FPS, Numbering, Video};
use crate::motion::Ticks;
use crate::scene::Viewport;
use crate::source::Sources;

const FPS: f64 = 60.0;
const GIF_FPS: f64 = 25.0;

#[derive(clap::Args)]
pub struct ExportArgs {
    #[command(flatten)]
    input: StoryArgs,
    /// A .mp4, .webm, .mov, .gif, .pdf, .pptx or .html file, .wav for the sound, .srt or .vtt for captions, numbered
    /// pictures such as frames/%04d.png, or `-` for raw RGBA on standard output
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true, required_unless_present = "count")]
    #[arg(value_parser = PathBufValueParser::new().try_map(target))]
    output: Option<OutputFile>,
    /// Frames per second [default: 60, or 25 for GIF]
    #[arg(long, value_parser = rate)]
    fps: Option<f64>,
    /// How long each stop but the last is held, unless it has its own `hold`, or a voice or a clip plays for longer
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = time)]
    hold: Ticks,
    /// Write only frames A to B - 1, counting from 0
    #[arg(long, value_name = "A..B", value_parser = range)]
    frames: Option<Range<usize>>,
    /// Which stops become the pages of a PDF, the slides of a PPTX, or the pages that an HTML file prints [default: slides]
    #[arg(long, value_enum)]
    pages: Option<Paging>,
    /// Put the speaker's notes in a PDF, PPTX or HTML file
    #[arg(long)]
    notes: bool,
    /// Print the number of frames, and write nothing
    #[arg(long)]
    count: bool,
    /// Remove the numbered pictures that a longer export has left after the last frame
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    drawing: DrawingArgs,
}

#[derive(Clone)]
enum OutputFile {
    Raw,
    Numbered(Numbering),
    Video(Video, PathBuf),
    Gif(PathBuf),
    Wav(PathBuf),
    Captions(CaptionFormat, PathBuf),
    Document(DocumentFormat, PathBuf),
}

#[derive(Clone, Copy)]
enum DocumentFormat {
    Pdf,
    Pptx,
    Html,
}

fn target(path: PathBuf) -> Result<OutputFile, &'static str> {
    Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        _ if path.as_os_str() == "-" => OutputFile::Raw,
        Some("mp4") => OutputFile::Video(Video::Mp4, path),
        Some("webm") => OutputFile::Video(Video::WebM, path),
        Some("mov") => OutputFile::Video(Video::Mov, path),
        Some("gif") => OutputFile::Gif(path),
        Some("wav") => OutputFile::Wav(path),
        Some("srt") => OutputFile::Captions(CaptionFormat::Srt, path),
        Some("vtt") => OutputFile::Captions(CaptionFormat::WebVtt, path),
        Some("pdf") => OutputFile::Document(DocumentFormat::Pdf, path),
        Some("pptx") => OutputFile::Document(DocumentFormat::Pptx, path),
        Some("html" | "htm") => OutputFile::Document(DocumentFormat::Html, path),
        Some("png") => OutputFile::Numbered(Numbering::new(&path).ok_or(
            "give the file's name one place for the number, as in frames/%04d.png; `segue frame` writes one picture",
        )?),
        Some("svg") => {
            return Err("`segue frame` writes an SVG picture; for all stops, name a .pdf, .pptx or .html file");
        }
        _ => {
            return Err(
                "name a .mp4, .webm, .mov, .gif, .pdf, .pptx, .html, .wav, .srt or .vtt file, pictures such as \
                 %04d.png, or `-`",
            );
        }
    })
}

impl OutputFile {
    fn check_size(&self, Viewport { width, height }: Viewport) -> Result<(), Failure> {
        let holds_frames = matches!(self, Self::Raw | Self::Video(..) | Self::Gif(_));
        if holds_frames && u64::from(width) * u64::from(height) > export::MAX_WHOLE_AREA {
            return Err(Failure::Other(format!(
                "frames of {width}x{height} take too much memory for this format, which holds as many pixels as \
                 8192x8192; give a smaller `--size`, or export numbered .png files"
            )));
        }
        Ok(())
    }

    /// Refuses to harm any file. Returns the numbered pictures past all `count` frames, which are to be removed.
    fn check_files(
        &self,
        range: Range<usize>,
        count: usize,
        force: bool,
        sources: &Sources,
    ) -> Result<Vec<PathBuf>, Failure> {
        let names = match self {
            Self::Raw => return Ok(Vec::new()),
            Self::Numbered(names) => names,
            Self::Video(_, path)
            | Self::Gif(path)
            | Self::Wav(path)
            | Self::Captions(_, path)
            | Self::Document(_, path) => {
                return Ok(export::check_targets([path.clone()], sources).map(|()| Vec::new())?);
            }
        };
        // The parts of a split export all know the whole count, so none takes another's frames for leftovers.
        let leftovers = names.files_from(count);
        export::check_targets(range.map(|frame| names.path(frame)).chain(leftovers.iter().cloned()), sources)?;
        match leftovers.last().filter(|_| !force) {
            Some(last) => Err(Failure::Other(format!(
                "this export ends at `{}`, but the numbers there go on to `{}`; name another folder, or add `--force` to \
                 remove the higher ones",
                names.path(count - 1).display(),
                last.display()
            ))),
            None => Ok(leftovers),
        }
    }
}

fn range(text: &str) -> Result<Range<usize>, &'static str> {
    let bound = |text: &str, default| if text.is_empty() { Some(default) } else { text.parse().ok() };
    let range = text.split_once("..").and_then(|(start, end)| Some(bound(start, 0)?..bound(end, usize::MAX)?));
    range.filter(|range| !range.is_empty()).ok_or("write the first frame and the one after the last, such as 0..600")
}

impl ExportArgs {
    pub(super) fn run(self) -> Result<(), Failure> {
        self.refuse_idle_options();
        let Story { timeline, report } = self.input.load_valid()?;
        let fps = self.fps();
        let frames = Frames::new(&timeline, fps, self.hold.min(Ticks::LIMIT));
        let range = self.range(frames.count())?;
        let Some(target) = self.output.filter(|_| !self.count) else {
            return Ok(writeln!(io::stdout(), "{}", range.len())?);
        };
        let (viewport, backend) = (self.drawing.viewport(&timeline)?, self.drawing.renderer);
        target.check_size(viewport)?;
        let leftovers = target.check_files(range.clone(), frames.count(), self.force, &report.sources)?;
        let job = ExportJob { frames, range, viewport, backend, progress: progress_bar() };
        watch_for_interrupts()?;
        Ok(match target {
            OutputFile::Raw => export::write_raw(job, &mut unbuffered_stdout()?),
            OutputFile::Numbered(names) => export::write_numbered(job, &names, &leftovers),
            OutputFile::Video(video, path) => export::write_video(job, video, &path),
            OutputFile::Gif(path) => export::write_gif(job, &path),
            OutputFile::Wav(path) => export::write_wav(&job, &path),
            OutputFile::Captions(format, path) => export::write_captions(&job, format, &path),
            OutputFile::Document(format, path) => {
                let (paging, has_notes) = (self.pages.unwrap_or_default(), self.notes);
                let job = DocumentJob {
                    timeline: &timeline,
                    viewport,
                    paging,
                    has_notes,
                    progress: job.progress.with_message("the CPU"),
                };
                match format {
                    DocumentFormat::Pdf => export::write_pdf(&job, &path),
                    DocumentFormat::Pptx => export::write_pptx(&job, &path),
                    DocumentFormat::Html => export::write_html(&job, fps, &path),
                }
            }
        }?)
    }

    /// Ends the program if an option means nothing for this kind of output.
    fn refuse_idle_options(&self) {
        let message = match self.output {
            Some(OutputFile::Document(..)) if self.frames.is_some() => {
                "`--frames` cannot split a PDF, PPTX or HTML file\n"
            }
            Some(OutputFile::Document(..)) => return,
            _ if self.notes || self.pages.is_some() => "`--notes` and `--pages` are for a PDF, PPTX or HTML file\n",
            _ => return,
        };
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }

    fn fps(&self) -> f64 {
        match (&self.output, self.fps) {
            (Some(OutputFile::Gif(_)), Some(fps)) if fps > MAX_GIF_FPS => {
                _ = writeln!(
                    io::stderr(),
                    "warning: using {MAX_GIF_FPS} frames a second, the most that a GIF can play"
                );
                MAX_GIF_FPS
            }
            (Some(OutputFile::Gif(_)), fps) => fps.unwrap_or(GIF_FPS),
            (_, fps) => fps.unwrap_or(FPS),
        }
    }

    /// A range may reach past the end, so that a job runner can cut a story into equal parts.
    fn range(&self, count: usize) -> Result<Range<usize>, Failure> {
        match self.frames.clone().unwrap_or(0..count) {
            Range { start, end } if start < count => Ok(start..end.min(count)),
            Range { start, .. } => Err(Failure::Other(format!("there is no frame {start}: the last is {}", count - 1))),
        }
    }
}

pub(super) fn watch_for_interrupts() -> Result<(), Failure> {
    export::clean_up_on_interrupt().map_err(|error| Failure::Other(format!("cannot watch for Ctrl-C: {error}")))
}

/// It shows only if standard error is a terminal.
fn progress_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_msg}\n{wide_bar} {pos}/{len}, {eta} left").expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

/// The standard library's `stdout` would search every frame for line ends.
fn unbuffered_stdout() -> Result<std::fs::File, Failure> {
    if io::stdout().is_terminal() {
        return Err(Failure::Other("raw frames are not for a terminal; pipe them to a program or a file".to_owned()));
    }
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    Ok(handle?.into())
}
