//! Small pictures of stops.

use std::sync::{Arc, Weak};

use kurbo::Rect;
use rustc_hash::FxHashMap;

use super::Overlay;
use crate::display::DisplayList;
use crate::player::Revision;
use crate::scene::{self, MorphCache, Viewport};
use crate::timeline::StopIndex;

/// A picture is painted once, and kept for as long as every frame shows it.
#[derive(Default)]
pub struct Stills {
    revision: Weak<Revision>,
    /// By stop and size, each with whether it has been shown since the last sweep.
    pictures: FxHashMap<(StopIndex, [u32; 2]), (DisplayList, bool)>,
}

impl Stills {
    pub fn paint(&mut self, overlay: &mut Overlay, revision: &Arc<Revision>, stop: StopIndex, rect: Rect) {
        if !std::mem::replace(&mut self.revision, Arc::downgrade(revision)).ptr_eq(&self.revision) {
            self.pictures.clear();
        }
        let [width, height] =
            [rect.width(), rect.height()].map(|side| (side * overlay.view.scale).round().max(1.0) as u32);
        let (list, is_shown) = self.pictures.entry((stop, [width, height])).or_insert_with(|| {
            let (timeline, viewport) = (&revision.timeline, Viewport { width, height });
            (scene::paint(timeline, &timeline.at_stop(stop), viewport, &mut MorphCache::default()), true)
        });
        *is_shown = true;
        overlay.picture(list, rect.origin());
    }

    pub fn sweep(&mut self) {
        self.pictures.retain(|_, (_, is_shown)| std::mem::take(is_shown));
    }
}
