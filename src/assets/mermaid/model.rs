//! What a diagram says, before it has any geometry. Labels are markdown.

use std::sync::Arc;

use peniko::Color;

#[derive(Debug, PartialEq)]
pub enum Diagram {
    /// A flowchart or a state diagram.
    Graph(Graph),
    Sequence(SequenceDiagram),
}

#[derive(Debug, Default, PartialEq)]
pub struct Graph {
    pub direction: FlowDirection,
    /// A group comes after those that it is in.
    pub vertices: Vec<GraphVertex>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FlowDirection {
    #[default]
    Down,
    Up,
    Right,
    Left,
}

/// A node, or a group of them.
#[derive(Debug, PartialEq)]
pub struct GraphVertex {
    pub id: Arc<str>,
    pub label: Arc<str>,
    pub symbol: Symbol,
    /// The index of the group that it is in.
    pub parent: Option<usize>,
    pub style: Overrides,
    /// The statement that brings it in. Only the order of these numbers matters.
    pub statement: usize,
}

/// How a vertex or a participant is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Box,
    Rounded,
    Stadium,
    Subroutine,
    Cylinder,
    Circle,
    DoubleCircle,
    Diamond,
    Hexagon,
    LeanRight,
    LeanLeft,
    Trapezoid,
    InvertedTrapezoid,
    Triangle,
    Flag,
    Document,
    Text,
    Note,
    Person,
    Start,
    End,
    /// A fork or a join.
    Bar,
    /// A subgraph or a composite state, which may have a direction of its own.
    Group(Option<FlowDirection>),
}

#[derive(Debug, PartialEq)]
pub struct Edge {
    /// Indices of vertices, or in a sequence diagram of participants.
    pub ends: [usize; 2],
    pub label: Arc<str>,
    pub heads: [Head; 2],
    pub weight: LineStyle,
    /// How many ranks it spans at least.
    pub length: usize,
    pub style: Overrides,
    pub statement: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    None,
    Arrow,
    Open,
    Dot,
    Cross,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStyle {
    Normal,
    Dotted,
    Thick,
    /// It only steers the layout.
    Invisible,
}

/// What `style`, `classDef` and `linkStyle` say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides {
    pub fill: Option<Color>,
    pub stroke: Option<Color>,
    pub color: Option<Color>,
    pub stroke_width: Option<f64>,
    pub is_dashed: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct SequenceDiagram {
    pub participants: Vec<Participant>,
    /// Participants that stand in one box.
    pub boxes: Vec<ParticipantBox>,
    pub events: Vec<SequenceEvent>,
}

#[derive(Debug, PartialEq)]
pub struct Participant {
    pub id: Arc<str>,
    pub label: Arc<str>,
    pub symbol: Symbol,
}

#[derive(Debug, PartialEq)]
pub struct ParticipantBox {
    pub label: Arc<str>,
    /// Its first and last participant.
    pub across: [usize; 2],
    pub tint: Option<Color>,
}

#[derive(Debug, PartialEq)]
pub enum SequenceEvent {
    Message(Edge),
    Note {
        label: Arc<str>,
        place: NotePlace,
    },
    Activate(usize),
    Deactivate(usize),
    /// The start of a block such as `loop` or `alt`. A `rect` has a tint and no keyword.
    Open {
        keyword: &'static str,
        label: Arc<str>,
        tint: Option<Color>,
    },
    /// `else`, `and` or `option`.
    Divide(Arc<str>),
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotePlace {
    LeftOf(usize),
    RightOf(usize),
    Over([usize; 2]),
}

impl FlowDirection {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "TB" | "TD" | "v" => Some(Self::Down),
            "BT" | "^" => Some(Self::Up),
            "LR" | ">" => Some(Self::Right),
            "RL" | "<" => Some(Self::Left),
            _ => None,
        }
    }

    pub fn is_horizontal(self) -> bool {
        matches!(self, Self::Right | Self::Left)
    }
}

impl Symbol {
    pub fn is_group(self) -> bool {
        matches!(self, Self::Group(_))
    }
}
