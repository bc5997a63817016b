//! What stands still is painted once, and kept from frame to frame.
//!
//! Between two actions, sampling knows when all that it has read comes to rest (see [`Sampler::settling`]). A layer's
//! order and each child's items are kept with that time, and hold at any later one. The items are in the layer's own
//! pixels, so they also outlast any move of the layer or the camera. The next action drops them all.
//!
//! [`Sampler::settling`]: crate::scene::Sampler::settling

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::stacking::StackEntry;
use crate::display::Item;
use crate::scene::sample::sampler::Settled;
use crate::scene::{SpriteView, View};
use crate::timeline::{ActionIndex, InstanceId, LayerSerial, Timeline};

/// A layer of one timeline, after an action.
type LayerKey = (LayerSerial, ActionIndex);

#[derive(Default)]
pub(crate) struct StillCache(Mutex<StillLayers>);

#[derive(Default)]
struct StillLayers {
    /// The root in the latest frame.
    root: Option<LayerKey>,
    /// Whether the frame before had the same. A single picture is not worth a copy.
    is_keeping: bool,
    layers: FxHashMap<LayerKey, StillLayer>,
}

#[derive(Default)]
pub(super) struct StillLayer {
    pub entries: Option<Settled<Vec<StackEntry>>>,
    /// By their places in the drawing order.
    pub children: Vec<Option<Settled<Fragment>>>,
}

/// What a child has painted, in its layer's pixels.
pub(super) struct Fragment {
    pub id: InstanceId,
    /// Whether the camera applies to it.
    pub is_in_world: bool,
    pub items: Vec<Item>,
}

impl View<'_> {
    /// Drops what was kept for another action or another timeline.
    pub(super) fn begin_frame(self) {
        let root = self.sprite(Timeline::ROOT).layer_key();
        let mut still = self.sampler.cache.still.0.lock();
        still.is_keeping = std::mem::replace(&mut still.root, root) == root;
        if !still.is_keeping {
            still.layers.clear();
        }
    }
}

impl SpriteView<'_> {
    /// `None` unless it is a layer whose picture depends on the moment alone.
    fn layer_key(self) -> Option<LayerKey> {
        let View { sampler, moment, is_model, resized } = self.view;
        let is_plain = !is_model && resized.is_none() && sampler.is_plain();
        Some((self.instance.children.as_ref()?.serial.filter(|_| is_plain)?, moment.action))
    }

    /// Takes what is kept of this layer out of the cache, if anything of it is to be kept.
    pub(super) fn take_still(self) -> Option<StillLayer> {
        let key = self.layer_key()?;
        let mut still = self.view.sampler.cache.still.0.lock();
        still.is_keeping.then(|| still.layers.remove(&key).unwrap_or_default())
    }

    pub(super) fn keep_still(self, layer: StillLayer) {
        if let Some(key) = self.layer_key() {
            self.view.sampler.cache.still.0.lock().layers.insert(key, layer);
        }
    }
}
