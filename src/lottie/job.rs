//! One import: the animation as a whole, the work that it may take, and what it leaves out.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use kurbo::Size;
use rustc_hash::FxHashMap;

use super::json::Json;
use super::keyframes::{Clock, frame};
use super::package::DotLottie;
use crate::display::MAX_SIDE;
use crate::motion::Ticks;
use crate::source::{Code, Diagnostic, MAX_NESTING, Result, Sources, Span, too_deep};

/// Precompositions and repeaters multiply, so a small file could ask for any amount of work. A unit is about one
/// number handled, and a file is given these and some more for each of its bytes.
const BUDGET: usize = 200_000_000;
const BUDGET_PER_BYTE: usize = 8;
/// The work that each layer, shape or sprite counts as, which also bounds their memory.
pub const ITEM: usize = 500;

pub struct Job<'a> {
    pub root: &'a Json,
    pub size: Size,
    pub fps: f64,
    /// The length of the story. Its frames count from the in point.
    pub frames: f64,
    pub story_path: &'a Path,
    pub sources: &'a Sources,
    /// The archive that holds the animation and its images.
    pub archive: RefCell<Option<DotLottie>>,
    /// The image files that it has looked for.
    pub wanted: RefCell<BTreeSet<PathBuf>>,
    in_point: f64,
    assets: FxHashMap<&'a str, &'a Json>,
    budget: Cell<usize>,
    /// One for each layer and feature.
    warnings: RefCell<BTreeMap<(Span, &'static str), Diagnostic>>,
}

impl<'a> Job<'a> {
    pub fn new(root: &'a Json, archive: Option<DotLottie>, sources: &'a Sources, story_path: &'a Path) -> Result<Self> {
        if root.get("layers").is_none() {
            return Err(root
                .malformed("this is not a Lottie animation: it has no `layers`")
                .hint("other JSON needs no import: a story reads it with `data: {name: FILE}` in its header"));
        }
        let positive = |key, what| {
            let json = root.need(key, what)?;
            Some(json.number()?).filter(|n| *n > 0.0).ok_or_else(|| json.malformed(format!("{what} must be above 0")))
        };
        let size = Size::new(positive("w", "the width")?.ceil(), positive("h", "the height")?.ceil());
        let (fps, out_point) = (positive("fr", "the frame rate")?, root.need("op", "the out point")?);
        let in_point = frame(root.number_or("ip", 0.0)?);
        let frames = frame(out_point.number()?) - in_point;
        let limit = |at: &Json, message| Err(Diagnostic::error(Code::Limit, at.span, message).hint("make it less"));
        if frames < 0.0 {
            return Err(out_point.malformed("the out point is before the in point"));
        } else if frames / fps > Ticks::LIMIT.seconds() {
            return limit(out_point, "the animation lasts longer than 24 hours");
        } else if size.max_side() > MAX_SIDE.into() {
            let side = root.get(if size.width > MAX_SIDE.into() { "w" } else { "h" });
            return limit(side.unwrap_or(root), "a side of the animation is longer than 16,384 pixels");
        }
        let assets = root.list("assets")?.iter().filter_map(|asset| Some((asset.text("id")?, asset))).collect();
        let budget = Cell::new(BUDGET + BUDGET_PER_BYTE * sources.text(root.span.file).len());
        let (wanted, warnings) = Default::default();
        Ok(Self {
            root,
            size,
            fps,
            frames,
            story_path,
            sources,
            archive: archive.into(),
            wanted,
            in_point,
            assets,
            budget,
            warnings,
        })
    }

    /// The asset that a layer refers to.
    pub fn asset(&self, layer: &Json) -> Result<&'a Json> {
        let id = layer.need("refId", "the name of an asset")?;
        self.spend(id.weight(), id)?;
        id.as_text().and_then(|id| self.assets.get(id).copied()).ok_or_else(|| id.malformed("there is no such asset"))
    }

    /// Whether there is any budget left after this much work.
    pub fn afford(&self, work: usize) -> bool {
        self.budget.update(|budget| budget.saturating_sub(work));
        self.budget.get() > 0
    }

    /// Also reports work that was given up earlier, for lack of budget.
    pub fn spend(&self, work: usize, at: &Json) -> Result<()> {
        if self.afford(work) { Ok(()) } else { Err(too_large(at)) }
    }

    /// In the order of their layers.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take().into_values().collect()
    }
}

pub fn too_large(at: &Json) -> Diagnostic {
    Diagnostic::error(Code::Limit, at.span, "with its copies and keyframes written out, this animation is too large")
        .hint("use fewer copies and precompositions, or a shorter animation")
}

/// A job, as seen from one place in the file.
#[derive(Clone)]
pub struct LayerReader<'a> {
    pub job: &'a Job<'a>,
    pub clock: Clock,
    /// The layer that is being read.
    layer: &'a Json,
    /// The groups, repeaters, mattes and precompositions around it.
    around: Vec<Span>,
}

impl<'a> LayerReader<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        Self { job, clock: Clock::Steady { start: -job.in_point, stretch: 1.0 }, layer: job.root, around: Vec::new() }
    }

    pub fn in_layer(&self, layer: &'a Json) -> Self {
        Self { layer, ..self.clone() }
    }

    /// For the inside of a group, a repeater, a matte or a precomposition.
    pub fn deeper(&self, at: &Json) -> Result<Self> {
        if self.around.contains(&at.span) {
            return Err(Diagnostic::error(
                Code::Cycle,
                at.span,
                "this layer is part of its own precomposition or matte",
            )
            .hint("remove it there"));
        } else if self.around.len() == MAX_NESTING {
            return Err(too_deep(at.span, "this animation is nested"));
        }
        Ok(Self { around: [&self.around[..], &[at.span]].concat(), ..self.clone() })
    }

    pub fn leave_out(&self, at: &Json, feature: &'static str, hint: &str) {
        self.job.warnings.borrow_mut().entry((self.layer.span, feature)).or_insert_with(|| {
            let layer = match (self.layer.text("nm"), self.layer.code("ind")) {
                (Some(name), _) => format!("layer `{}`", name.chars().take(60).collect::<String>()),
                (None, Some(index)) => format!("layer {index}"),
                (None, None) => "a layer with no name".to_owned(),
            };
            Diagnostic::warning(Code::LeftOut, at.span, format!("{feature} in {layer} is left out")).hint(hint)
        });
    }
}
