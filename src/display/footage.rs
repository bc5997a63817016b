//! The frames of a clip or of an animated image, which are decoded only when a renderer asks for them.

use std::sync::Arc;

use kurbo::{Affine, Rect};
use peniko::ImageData;

use super::Footprint;
use crate::resources::{Sequence, Stretch};

/// Its frames are premultiplied.
pub struct Footage {
    /// It follows from the file.
    pub id: u64,
    pub size: [u32; 2],
    /// At its own size, and then at half the size of the level before. There is at least one.
    pub levels: Vec<Arc<Sequence<ImageData>>>,
}

/// One frame. Its units are the pixels of the footage.
#[derive(Clone, Debug, PartialEq)]
pub struct FootageFrame {
    pub footage: Arc<Footage>,
    pub index: usize,
    /// The frames that it is being played among.
    pub stretch: Stretch,
    /// Otherwise its pixels stay square when it is enlarged.
    pub is_smooth: bool,
    /// For a `video`, the index of its run in the timeline, by which a document embeds it.
    pub run: Option<usize>,
}

impl Footage {
    pub fn rect(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size[0].into(), self.size[1].into())
    }

    /// The coarsest level that has all the detail of a frame which `transform` puts on pixels that are `pixel` wide.
    pub fn level(&self, transform: Affine, region: Rect, pixel: f64) -> usize {
        let cut = Footprint::new(self.size, transform, region, pixel).cut(true);
        let [across, down] = cut.map_or([0, 0], |cut| cut.halvings());
        (across.min(down) as usize).min(self.levels.len() - 1)
    }

    /// From the pixels of a frame of any level to those of the footage.
    pub fn placement(&self, frame: &ImageData) -> Affine {
        let [width, height] = self.size.map(f64::from);
        Affine::scale_non_uniform(width / f64::from(frame.width), height / f64::from(frame.height))
    }
}

impl PartialEq for Footage {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for Footage {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Footage({:016x}, {}x{})", self.id, self.size[0], self.size[1])
    }
}
