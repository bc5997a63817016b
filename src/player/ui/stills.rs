//! Small pictures of stops.

use std::ops::Range;
use std::sync::{Arc, Weak};

use kurbo::Rect;
use rustc_hash::FxHashMap;

use super::Overlay;
use crate::display::DisplayList;
use crate::document::paint_built;
use crate::player::{Playback, Revision};
use crate::scene::{self, MorphCache, Viewport};
use crate::timeline::StopIndex;

/// A picture is painted once, and kept for as long as every frame shows it.
#[derive(Default)]
pub struct Stills {
    revision: Weak<Revision>,
    /// By stops and size, each with whether it has been shown since the last sweep.
    pictures: FxHashMap<(Range<StopIndex>, [u32; 2]), (DisplayList, bool)>,
    cache: MorphCache,
}

impl Stills {
    /// Paints the last of the stops, without a highlight that moves over them.
    pub fn paint(&mut self, overlay: &mut Overlay, revision: &Arc<Revision>, stops: Range<StopIndex>, rect: Rect) {
        if !std::mem::replace(&mut self.revision, Arc::downgrade(revision)).ptr_eq(&self.revision) {
            self.pictures.clear();
        }
        let viewport @ Viewport { width, height } = viewport_for(overlay, rect);
        let entry = self.pictures.entry((stops.clone(), [width, height]));
        let (list, is_shown) = entry.or_insert_with(|| (paint_built(&revision.timeline, stops, viewport), true));
        *is_shown = true;
        overlay.picture(list, rect.origin());
    }

    /// The stop that a talk is at or heading for. With a clip in the picture, it is that very moment instead.
    pub fn paint_current(&mut self, overlay: &mut Overlay, playback: &Playback, rect: Rect) {
        let transport = playback.transport();
        if playback.clips().next().is_none() {
            return self.paint(overlay, playback.revision(), transport.step()..transport.step() + 1, rect);
        }
        let list =
            scene::paint(playback.timeline(), transport.position(), viewport_for(overlay, rect), &mut self.cache);
        overlay.picture(&list, rect.origin());
    }

    pub fn sweep(&mut self) {
        self.pictures.retain(|_, (_, is_shown)| std::mem::take(is_shown));
    }
}

fn viewport_for(overlay: &Overlay, rect: Rect) -> Viewport {
    let [width, height] = [rect.width(), rect.height()].map(|side| (side * overlay.view.scale).round().max(1.0) as u32);
    Viewport { width, height }
}
