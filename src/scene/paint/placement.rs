//! What painting hands down from a layer to its children, and up again.

use kurbo::Affine;

use crate::display::Item;

/// Where a sprite is painted.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// To the output, or to the pixels of the nearest layer around it, which then moves the items on.
    pub transform: Affine,
    /// The factor on its `reveal`, from the layers around it that are revealing their children.
    pub reveal: f64,
    /// How many layers around it are being painted twice.
    pub doubled: u8,
}

/// The items of transitions between layers, which are drawn above everything because neither layer may clip them.
pub(crate) type Topmost = Vec<Item>;

impl Placement {
    pub fn then(self, inner: Affine) -> Self {
        Self { transform: self.transform * inner, ..self }
    }
}
