//! Pictures that are made of painted paths, such as words, formulas and plain SVGs: morphing them and drawing them on.
//!
//! 1. An [`Artwork`] is [`read`] from display items, so every type that has [`Outlines`] takes one way through here.
//! 2. It is taken apart into [`patch`]es: islands of one paint.
//! 3. [`pairing`] gives each patch a partner, cutting one into [`shares`] where several need it. The [`lone`] rest
//!    shrink and grow. [`order`] keeps what overlaps in its order from back to front.
//! 4. The outlines of each pair are aligned, which gives the [`blend`] that each frame evaluates.

mod blend;
mod brush;
mod draw_on;
mod lone;
mod order;
mod pairing;
mod patch;
mod patch_blend;
mod read;
mod shares;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use kurbo::{BezPath, PathEl, Size};

pub use self::blend::ArtworkBlend;
pub use self::brush::Repaint;
pub use self::draw_on::{Stylus, staggered};
use crate::display::{Brush, Item};

/// A picture that has more glyphs or paths than this, or more segments, counts as having no outlines.
const MAX_PATHS: usize = 500;
const MAX_SEGMENTS: usize = 20_000;
/// One that has more segments than this morphs by outline only when it is asked to.
const FEW_SEGMENTS: usize = 5_000;

/// What a sprite says of its outlines, if it has any.
#[derive(Clone, Debug)]
pub struct Outlines {
    /// Whether they are few enough to morph by outline without being asked to.
    pub are_few: bool,
    /// The hash of the name of each path, in the order of painting. It may be empty.
    pub ids: Arc<[Option<u64>]>,
}

impl Outlines {
    /// For so many `paths` without names, of which its type takes up to `few` for few. `None` if they are too many.
    pub fn counted(paths: usize, few: usize, segments: usize) -> Option<Self> {
        let are_few = (1..=few).contains(&paths) && segments <= FEW_SEGMENTS;
        (paths <= MAX_PATHS && segments <= MAX_SEGMENTS).then(|| Self { are_few, ids: Arc::default() })
    }
}

/// A picture as a list of paths, in the coordinates of its box.
#[derive(Debug, PartialEq)]
pub struct Artwork {
    size: Size,
    /// Back to front.
    paths: Vec<PaintedPath>,
    /// Whether those paths give the very picture, which they do not where it is clipped or faded as a group.
    is_exact: bool,
    /// The picture that it was read from, unless that is made of too many others to keep.
    original: Option<Vec<Item>>,
}

#[derive(Clone, Debug, PartialEq)]
struct PaintedPath {
    id: Option<u64>,
    path: BezPath,
    fill: Option<(Brush, peniko::Fill)>,
    stroke: Option<Border>,
}

/// A stroke along an outline.
#[derive(Clone, Debug, PartialEq)]
struct Border {
    brush: Brush,
    style: kurbo::Stroke,
}

impl Eq for Artwork {}

impl Hash for Artwork {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for end in self.paths.iter().flat_map(|painted| painted.path.elements()).filter_map(PathEl::end_point) {
            // Adding zero makes the two zeros, which are equal, hash alike.
            ((end.x + 0.0).to_bits(), (end.y + 0.0).to_bits()).hash(state);
        }
    }
}
