//! The plan of a morph between two pictures that are made of pieces.

use kurbo::{Point, Rect, Vec2};

use super::ActionIndex;
use crate::geometry::Alignment;
use crate::sprite::Piece;

/// Places are in the new side's box, and times are fractions of the animation's length.
#[derive(Debug)]
pub struct Glide {
    pub old: Vec<Faded>,
    /// The keys of the new pieces that it was planned for. A live text may have others in some frames.
    pub keys: Vec<Option<u64>>,
    /// Back to front.
    pub motions: Vec<PieceMotion>,
    pub timing: TravelTiming,
    /// Only for pictures that keep their own size.
    pub zoom: Option<Zoom>,
}

/// A piece that may be fading. Marks of one weight and generation fade as one picture.
#[derive(Clone, Debug)]
pub struct Faded {
    pub weight: f64,
    pub generation: ActionIndex,
    pub piece: Piece,
}

/// What an old piece, a new one, or a pair of them does.
#[derive(Debug)]
pub struct PieceMotion {
    /// Its index among the old pieces, and among the new.
    pub pieces: [Option<usize>; 2],
    pub travel: Travel,
    /// When an old piece by itself is gone, or a new one starts to show.
    pub fade: f64,
    /// Whether it is a bar that changes its order with another.
    pub is_passing: bool,
    /// For each item of a pair, how to get between paths that are not built alike. Mostly empty.
    pub alignments: Vec<Option<Alignment>>,
}

/// The way of a rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    pub ends: [Rect; 2],
    /// What it turns about at each end.
    pub pivots: Option<[Point; 2]>,
    /// How far its arc takes it beyond both ends.
    pub lift: Vec2,
}

/// When and how the pieces travel. They all do so together.
#[derive(Clone, Copy, Debug)]
pub struct TravelTiming {
    pub span: [f64; 2],
    pub has_arcs: bool,
    /// How much of a spring's overshoot there is room for, from 0 to 1.
    pub overshoot: f64,
    /// When what leaves is gone and what arrives starts to show, if nothing is in the way.
    pub turn: f64,
}

/// A text whose font size changes is scaled as a whole, whatever its words do.
#[derive(Clone, Copy, Debug)]
pub struct Zoom {
    /// The old font size over the new.
    pub from: f64,
    pub center: Point,
    /// The point of the box, in fractions, to which both sides hold while the box changes.
    pub anchor: Vec2,
    /// Whether it keeps pace with the words rather than with the box. A text that wraps would outgrow that otherwise.
    pub follows_travel: bool,
}
