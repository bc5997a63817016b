//! Morphs, and the pictures that they start from.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock, Weak};

use kurbo::{Affine, Point, Rect, Size, Vec2};
use parking_lot::Mutex;
use peniko::BlendMode;

use super::{ActionIndex, Faded, Glide, InstanceId, Memo, Moment};
use crate::display::Item;
use crate::geometry::{Alignment, PointOrder};
use crate::motion::{Animation, Ticks};
use crate::sprite::Sizing;
use crate::sprite::artwork::{Artwork, ArtworkBlend};
use crate::sprite::shape::Drawing;

/// An animation, placed in the story.
#[derive(Clone, Debug)]
pub struct Timing {
    pub action: ActionIndex,
    /// When its delay ends.
    pub begins: Ticks,
    pub animation: Arc<Animation>,
}

impl Timing {
    pub fn new(now: Moment, animation: &Arc<Animation>) -> Self {
        Self { action: now.action, begins: now.ticks + animation.delay, animation: animation.clone() }
    }

    pub fn end(&self) -> Ticks {
        self.begins + self.animation.length()
    }

    /// The moment at which it begins to move, as things would be without its action.
    pub fn just_before(&self) -> Moment {
        Moment { ticks: self.begins, action: self.action }.before()
    }
}

/// The change of an instance's picture from another's, or from its own. Its properties travel on their own tracks.
#[derive(Debug)]
pub struct Morph {
    pub timing: Timing,
    pub from: InstanceId,
    /// Never `Auto`.
    pub sizing: Sizing,
    pub blend: Blend,
    /// Whether it is a transition from another parent or space.
    pub crosses_over: bool,
    pub ends: Memo<Arc<MorphEnds>>,
    /// Only for a morph into or out of a layout, which may stretch its side.
    pub stretch_gap: Option<Memo<Vec2>>,
}

#[derive(Debug)]
pub enum Blend {
    Fade,
    /// The two sides differ only in properties that interpolate.
    Same,
    /// Two shapes become one. One preset needs no alignment, because its adjust values interpolate.
    Outline(Option<PointOrder>),
    /// Two pictures of paths or glyphs, or one and a shape, morph by their outlines.
    Artwork,
    /// Equal pieces glide.
    Pieces,
    /// These old and new children morph, each pair by itself.
    Children(Vec<(InstanceId, InstanceId)>),
}

pub type BlendModes = smallvec::SmallVec<[(BlendMode, f32); 1]>;

/// The two ends of a morph. An interrupted morph is flattened into the next one's, never nested in it.
#[derive(Debug, Default)]
pub struct MorphEnds {
    /// The old box.
    pub size: Size,
    /// The new box, as it will be at the end.
    pub own_size: Size,
    /// The blend modes of the old picture, each with its weight.
    pub blend_modes: BlendModes,
    /// How visible the old side was.
    pub visibility: f64,
    /// The parts of the old picture that only fade out.
    pub fading: Vec<Side>,
    /// The old drawing, and the new one as it will be at the end.
    pub drawings: Option<[Drawing; 2]>,
    /// Likewise for [`Blend::Artwork`].
    pub artworks: Option<[Arc<Artwork>; 2]>,
    /// The morph cache's entry for either pair. It does not keep the entry alive.
    pub aligned: Mutex<Weak<CacheEntry>>,
    pub glide: Option<Glide>,
    /// The old layer's children, back to front. If their order was changing there are several, each with its weight.
    pub children: Vec<(f64, Vec<Leftover>)>,
    pub old_parent: Option<OldParent>,
}

#[derive(Debug)]
pub struct CacheEntry {
    pub cache: usize,
    pub even_odd: [bool; 2],
    pub alignment: Arc<OnceLock<Aligned>>,
    pub is_used: AtomicBool,
}

#[derive(Debug)]
pub enum Aligned {
    Shapes(Alignment),
    Artworks(ArtworkBlend),
}

/// Where a picture that comes from another parent was.
#[derive(Clone, Copy, Debug)]
pub struct OldParent {
    /// From the old parent's pixels to the canvas.
    pub to_screen: Affine,
    /// The anchor, in those pixels and as `x` and `y`.
    pub anchor: Point,
    pub coordinates: Point,
    /// Of the old parent and the layers around it.
    pub opacity: f64,
}

/// One of the pictures of which a morph is the weighted sum.
#[derive(Clone, Debug)]
pub struct Side {
    pub weight: f64,
    /// Whether it only hides the seam of an interruption, and so fades out early.
    pub is_brief: bool,
    /// Whether it keeps its size under `resize`.
    pub is_rigid: bool,
    pub content: SideContent,
    /// The size at which it is drawn.
    pub size: Size,
    /// From its own box to the sprite's.
    pub transform: Affine,
    pub clip: Option<Rect>,
}

#[derive(Clone, Debug)]
pub enum SideContent {
    /// An instance's own picture at a moment.
    Instance(InstanceId, Moment),
    Drawing(Drawing),
    /// A picture between two artworks.
    Artwork(Arc<[Item]>),
    Pieces(Arc<[Faded]>),
}

/// A child of the old side of a morph between two layers.
#[derive(Clone, Copy, Debug)]
pub enum Leftover {
    /// It goes on as this child of the new layer.
    Paired(InstanceId),
    /// It fades out from this weight, as it was at this moment.
    Fading(InstanceId, Moment, f64),
}
