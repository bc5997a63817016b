//! The arguments that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::Failure;
use crate::compile::{Options, Story, compile};
use crate::display::MAX_SIDE;
use crate::motion::Ticks;
use crate::render::Backend;
use crate::resources::Resources;
use crate::scene::Viewport;
use crate::source::{Node, Span, suggest};
use crate::timeline::{Position, StopIndex, Timeline};
use crate::value::read;

#[derive(Args)]
pub struct AllowArgs {
    /// Let the story read from this folder too, as from those that SEGUE_ALLOW lists
    #[arg(long = "allow", value_name = "DIR")]
    folders: Vec<PathBuf>,
}

#[derive(Args)]
pub struct VarArgs {
    /// Override a param or var
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = assignment)]
    vars: Vec<(String, String)>,
    #[command(flatten)]
    allow: AllowArgs,
    #[arg(skip)]
    resources: Arc<Resources>,
}

#[derive(Args)]
pub struct StoryArgs {
    /// The story
    pub file: PathBuf,
    #[command(flatten)]
    pub vars: VarArgs,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct PositionArgs {
    /// A time, such as 1.5s
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub at: Option<Ticks>,
    /// A stop, counting from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub stop: Option<u32>,
    /// A slide, by its number or its name
    #[arg(long, value_name = "SLIDE")]
    pub slide: Option<String>,
}

#[derive(Args)]
pub struct DrawingArgs {
    /// The size in pixels; the canvas is fitted and centred [default: the canvas size]
    #[arg(long, value_name = "WxH", value_parser = pixels)]
    size: Option<[u32; 2]>,
    /// What draws the frames
    #[arg(long, value_enum, default_value_t)]
    pub renderer: Backend,
}

impl AllowArgs {
    pub fn options(&self) -> Options {
        let listed = std::env::var_os("SEGUE_ALLOW").unwrap_or_default();
        // An empty entry would be the current folder.
        let listed = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
        Options {
            allowed: self.folders.iter().cloned().chain(listed).collect(),
            defers_decoding: true,
            ..Options::default()
        }
    }
}

impl VarArgs {
    pub fn options(&self) -> Options {
        Options { vars: self.vars.clone(), resources: self.resources.clone(), ..self.allow.options() }
    }
}

impl StoryArgs {
    /// Compiles the story and prints its diagnostics.
    pub fn load(&self) -> Story {
        let story = compile(&self.file, &self.vars.options());
        story.report.print();
        story
    }

    pub fn load_valid(&self) -> Result<Story, Failure> {
        Some(self.load()).filter(|story| !story.report.has_errors()).ok_or(Failure::Story)
    }
}

impl PositionArgs {
    /// The position that was asked for, if any.
    pub fn position(&self, timeline: &Timeline) -> Result<Option<Position>, Failure> {
        if let Some(name) = &self.slide {
            return at_slide(timeline, name).map(Some);
        }
        self.stop.map_or(Ok(self.at.map(|at| timeline.at(at))), |stop| at_stop(timeline, stop).map(Some))
    }
}

/// A slide with all of its steps made.
pub fn at_slide(timeline: &Timeline, name: &str) -> Result<Position, Failure> {
    if let Some(stops) = timeline.stops_named(name) {
        return Ok(timeline.at_stop(stops.end - 1));
    }
    let mut names = timeline.slides.iter().filter_map(|slide| slide.name.as_deref()).peekable();
    let reason = if timeline.with_hidden.as_ref().is_some_and(|all| all.slide_named(name).is_some()) {
        "it is hidden".to_owned()
    } else if timeline.slides.is_empty() {
        format!("the story has none, and its last stop is {}", timeline.stops.len())
    } else if name.parse::<usize>().is_ok() || names.peek().is_none() {
        format!("they are numbered from 1 to {}", timeline.slide_count())
    } else {
        suggest(name, names, "the names are")
    };
    Err(Failure::Other(format!("there is no slide `{name}`: {reason}")))
}

pub fn at_stop(timeline: &Timeline, number: u32) -> Result<Position, Failure> {
    match timeline.stops.len() {
        count if number as usize > count => {
            Err(Failure::Other(format!("there is no stop {number}: the last is {count}")))
        }
        _ => Ok(timeline.at_stop(StopIndex(number as usize - 1))),
    }
}

impl DrawingArgs {
    /// The size that was asked for, if any.
    pub fn size(&self) -> Result<Option<Viewport>, Failure> {
        match self.size {
            Some([width, height]) if width.max(height) > MAX_SIDE => {
                Err(Failure::Other(format!("`--size` is past the limit of {MAX_SIDE} pixels a side")))
            }
            size => Ok(size.map(|[width, height]| Viewport { width, height })),
        }
    }

    pub fn viewport(&self, timeline: &Timeline) -> Result<Viewport, Failure> {
        Ok(self.size()?.unwrap_or(Viewport::of(timeline)))
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.to_owned())).ok_or("write NAME=VALUE")
}

pub fn time(text: &str) -> Result<Ticks, String> {
    read::duration(&Node::computed(Span::default(), text)).map_err(|error| format!("{}; {}", error.message, error.hint))
}

pub fn rate(text: &str) -> Result<f64, &'static str> {
    let (frames, seconds) = text.split_once('/').unwrap_or((text, "1"));
    let fps = || Some(frames.trim().parse::<f64>().ok()? / seconds.trim().parse::<f64>().ok()?);
    fps()
        .filter(|fps| (0.001..=10_000.0).contains(fps))
        .ok_or("write frames per second, from 0.001 to 10000, such as 60 or 30000/1001")
}

fn pixels(text: &str) -> Result<[u32; 2], &'static str> {
    let size = read::size(&Node::computed(Span::default(), text))
        .ok()
        .filter(|size| size.min_side() >= 1.0 && size.round() == *size);
    size.map(|size| [size.width as u32, size.height as u32]).ok_or("write whole pixels, such as 1920x1080")
}
