//! What every dialect's reader yields: slides, and the blocks on them.

use super::strings::dedent;
use crate::source::{Diagnostic, Entry, Node, Span};
use crate::value::choice;

pub struct MarkdownDeck {
    /// The story's header, as a mapping.
    pub header: Node,
    pub slides: Vec<DeckSlide>,
    /// The theme that a deck for another tool names, and whether a light one would be most like that.
    pub other_theme: Option<Node>,
    pub is_light: bool,
    /// Whether it is written for Segue. In another tool's deck, what Segue cannot show is only a warning.
    pub is_native: bool,
    pub diagnostics: Vec<Diagnostic>,
}

choice! {
    /// Each is the name of a theme's master too.
    pub enum SlideLayout {
        Page = "page", Columns = "columns", Cover = "cover", Section = "section", Center = "center", Quote = "quote",
        Image = "image", ImageLeft = "image-left", ImageRight = "image-right",
    }
}

#[derive(Default)]
pub struct DeckSlide {
    pub span: Span,
    pub name: Option<Node>,
    /// Until the deck has been read, only one that the slide asks for.
    pub layout: Option<SlideLayout>,
    /// The master, where the slide names it itself. It may be one of the story's own.
    pub master: Option<Node>,
    /// Fields for the `slide` action.
    pub fields: Vec<Entry>,
    pub notes: Vec<String>,
    pub title: Option<Block>,
    pub body: Vec<Flow<Block>>,
    /// The pictures behind the slide, or beside its text.
    pub backdrop: Backdrop,
    pub footer: Option<Block>,
    pub hides_number: bool,
    /// Whether its few short blocks may be set larger than the theme has them.
    pub is_sparse: bool,
    /// Whether the theme's foreground and background change places.
    pub is_inverted: bool,
    /// What its `segue` fences hold, each with the step after which its story runs.
    pub scripts: Vec<(usize, Node)>,
}

impl DeckSlide {
    /// As one text, without the indentation of the comments that they stood in.
    pub fn joined_notes(&self) -> Option<String> {
        let unindented = |note: &String| {
            let lines: Vec<_> = note.trim().lines().collect();
            let (first, rest) = lines.split_first()?;
            Some(if rest.is_empty() { (*first).to_owned() } else { format!("{first}\n{}", dedent(rest)) })
        };
        let notes: Vec<_> = self.notes.iter().filter_map(unindented).collect();
        (!notes.is_empty()).then(|| notes.join("\n\n"))
    }
}

#[derive(Default)]
pub struct Backdrop {
    pub pictures: Vec<Block>,
    /// How much of the slide's width they take at its side, if the author says.
    pub share: Option<f64>,
    pub is_stacked: bool,
    /// Whether they come from a setting, and give way to those that the slide's content has.
    pub is_default: bool,
}

/// One of the things that stand below one another.
pub enum Flow<T> {
    Block(T),
    /// Each with its weight in the width.
    Columns(Vec<(f64, Vec<Self>)>),
}

impl<T> Flow<T> {
    /// In reading order.
    pub fn blocks(flow: &[Self]) -> Vec<&T> {
        let mut blocks = Vec::new();
        for part in flow {
            match part {
                Self::Block(block) => blocks.push(block),
                Self::Columns(columns) => blocks.extend(columns.iter().flat_map(|(_, flow)| Self::blocks(flow))),
            }
        }
        blocks
    }

    /// The same arrangement, of other things.
    pub fn map<'a, U>(flow: &'a [Self], convert: &mut dyn FnMut(&'a T) -> U) -> Vec<Flow<U>> {
        let part = |part: &'a Self| match part {
            Self::Block(block) => Flow::Block(convert(block)),
            Self::Columns(columns) => {
                Flow::Columns(columns.iter().map(|(weight, flow)| (*weight, Self::map(flow, convert))).collect())
            }
        };
        flow.iter().map(part).collect()
    }
}

/// What becomes one sprite. Steps count the clicks since the slide arrived.
#[derive(Clone)]
pub struct Block {
    pub span: Span,
    /// What `{#name}` gives.
    pub name: Option<String>,
    pub kind: BlockKind,
    pub look: BlockLook,
    /// The step at which it appears.
    pub step: usize,
    /// The step at which it goes again.
    pub until: Option<usize>,
    /// New values of its sprite's fields, by step. Those up to its own step hold from the start.
    pub changes: Vec<(usize, Entry)>,
}

#[derive(Clone)]
pub enum BlockKind {
    Text(Prose),
    Code(ListingBlock),
    Math(Node),
    Diagram(Node),
    /// The fields of a chart.
    Chart(Node),
    Picture(PictureBlock),
}

#[derive(Clone)]
pub struct Prose {
    pub markdown: String,
    pub role: ProseRole,
    /// The step at which each item of a list, or row of a table, appears.
    pub items: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProseRole {
    /// Its Markdown has no `#` yet.
    Heading(usize),
    Paragraph,
    List,
    /// Its Markdown has no `>` yet.
    Quote,
    Table,
    /// Several of the others, or one in its full form.
    Mixed {
        /// Whether it has a list or a quotation, whose lines are never centred.
        is_ragged: bool,
        ends_in_heading: bool,
    },
}

#[derive(Clone, Default)]
pub struct ListingBlock {
    pub code: String,
    pub language: String,
    pub has_numbers: bool,
}

#[derive(Clone, Default)]
pub struct PictureBlock {
    /// Relative to the deck. `None` for one that cannot be shown.
    pub file: Option<String>,
    /// What stands in for it.
    pub description: String,
    pub sides: [Option<SlideLength>; 2],
    /// Whether it is cropped to fill its place, as a background is.
    pub covers: bool,
    /// The colour that it stands on.
    pub background: Option<String>,
    /// Switches of a clip, such as `loop`.
    pub fields: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SlideLength {
    /// On a slide that is 720 high.
    Pixels(f64),
    /// Of the room that there is.
    Share(f64),
}

#[derive(Clone, Default, PartialEq)]
pub struct BlockLook {
    /// A word for `align`.
    pub align: Option<&'static str>,
    pub color: Option<String>,
    /// Relative to the theme's.
    pub size: Option<f64>,
    pub is_bold: bool,
    pub is_italic: bool,
}

impl Block {
    pub fn new(span: Span, kind: BlockKind) -> Self {
        Self { span, name: None, kind, look: BlockLook::default(), step: 0, until: None, changes: Vec::new() }
    }

    pub fn prose(&self) -> Option<&Prose> {
        if let BlockKind::Text(prose) = &self.kind { Some(prose) } else { None }
    }

    pub fn role(&self) -> Option<ProseRole> {
        self.prose().map(|prose| prose.role)
    }

    pub fn is_picture(&self) -> bool {
        matches!(self.kind, BlockKind::Picture(_))
    }

    /// The name of the first block of its kind on a slide.
    pub fn usual_name(&self) -> &'static str {
        match &self.kind {
            BlockKind::Text(prose) if prose.role == ProseRole::Table => "table",
            BlockKind::Text(_) => "text",
            BlockKind::Code(_) => "code",
            BlockKind::Math(_) => "math",
            BlockKind::Diagram(_) => "diagram",
            BlockKind::Chart(_) => "chart",
            BlockKind::Picture(_) => "image",
        }
    }
}

impl Prose {
    pub fn new(markdown: String, role: ProseRole) -> Self {
        Self { markdown, role, items: Vec::new() }
    }
}
