//! How a slide's time is shared between what leaves and what enters.

use std::sync::Arc;

use kurbo::Rect;

use super::TimelineBuilder;
use crate::motion::{Animation, Easing, Ticks};
use crate::scene::SpriteView;
use crate::sprite::common::{DETACHED, OPACITY, PRESENCE, VISIBLE};
use crate::timeline::{Aim, InstanceId};
use crate::value::{Target, Value};

/// Of a slide with more sprites that move, only so many are checked for being in the way.
const MAX_MOVES: usize = 256;

impl TimelineBuilder {
    /// The animation of what leaves and of what enters, where that is not the whole of `with`. `arrivals` are the
    /// slide's children, each after its namesake on the slide before.
    ///
    /// Each gives way to the other. Text also gives way to a sprite that morphs into its place, out of it or across it.
    pub fn slide_phases(
        &self,
        with: &Animation,
        leaving: &[InstanceId],
        arrivals: impl Iterator<Item = (Option<InstanceId>, InstanceId)>,
    ) -> [Option<Arc<Animation>>; 2] {
        let Some(parts) = with.out_then_in() else { return [None, None] };
        let give_way = self.with_view(|view| {
            let (before, after) = (view.at(self.now.before()), view.model());
            let (mut entering, mut morphs) = (Vec::new(), Vec::new());
            for (old, new) in arrivals {
                match old {
                    Some(old) => morphs.push([before.sprite(old), after.sprite(new)]),
                    None => entering.push(after.sprite(new)),
                }
            }
            let leaving = leaving.iter().map(|old| before.sprite(*old));
            let sides: [Vec<_>; 2] = [leaving.filter(shows).collect(), entering.into_iter().filter(shows).collect()];
            if sides[0].is_empty() == sides[1].is_empty() {
                return [!sides[0].is_empty(); 2];
            }
            let boxes = morphs.into_iter().filter_map(|[old, new]| Some([text_box(old)?, text_box(new)?]));
            let moves: Vec<_> = boxes.filter(|[from, to]| from != to).take(MAX_MOVES).collect();
            [0, 1].map(|side| {
                let is_in_the_way = |place: Rect| {
                    moves.iter().any(|ends| overlap(ends[0].union(ends[1]), place) && !overlap(ends[side], place))
                };
                !moves.is_empty() && sides[side].iter().copied().filter_map(text_box).any(is_in_the_way)
            })
        });
        let [first, second] = parts.map(Arc::new);
        [give_way[0].then_some(first), give_way[1].then_some(second)]
    }

    /// Keeps a new sprite out of the picture for a while.
    pub fn hide_for(&mut self, id: InstanceId, delay: Ticks) {
        let at_once = Arc::new(Animation { delay, ..Animation::tween(Ticks::ZERO, Easing::Linear) });
        self.seed(id, &PRESENCE, Aim::Own(Target::Const(Value::Number(0.0))), &at_once, true);
    }
}

/// Whether there is anything to see of a sprite.
fn shows(sprite: &SpriteView) -> bool {
    let kind = sprite.instance.kind;
    let is_empty = || sprite.instance.is_blank() || kind.picture().is_some() && sprite.size().is_zero_area();
    kind.is_visual() && sprite.get(&VISIBLE) && !sprite.get(&DETACHED) && sprite.get(&OPACITY) > 0.0 && !is_empty()
}

/// The box of a picture or a layer, which are what may have text in them.
fn text_box(sprite: SpriteView) -> Option<Rect> {
    (shows(&sprite) && sprite.instance.kind.shape().is_none())
        .then(|| sprite.box_bounds(sprite.parent_to_canvas(false)))
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.intersect(b).area() > 0.0
}
