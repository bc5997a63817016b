//! Painting the canvas, with the slide before it while that fades or is pushed away.

use kurbo::{Affine, Vec2};

use super::placement::Placement;
use crate::display::{Clip, Item};
use crate::scene::View;
use crate::scene::morph::mixing::mix;
use crate::timeline::{Moment, SlideTransition, Timeline};

/// A slide waits for the one before it, unless that has an endless `with`. Then only so many show at once.
const MAX_SLIDES: usize = 4;

/// `transform` leads from the canvas to the output.
pub(super) fn paint_canvas(view: View, transform: Affine) -> Vec<Item> {
    view.begin_frame();
    slides(view, transform, MAX_SLIDES)
}

fn slides(view: View, transform: Affine, most: usize) -> Vec<Item> {
    let timeline = view.sampler.timeline;
    let Some(slide) = timeline.slide_at(view.moment).map(|index| &timeline.slides[index]).filter(|_| most > 1) else {
        return sprites(view, transform);
    };
    let direction = match slide.transition {
        SlideTransition::Morph | SlideTransition::None => return sprites(view, transform),
        SlideTransition::Fade => None,
        SlideTransition::Push => Some(Vec2::new(-1.0, 0.0)),
        SlideTransition::PushRight => Some(Vec2::new(1.0, 0.0)),
        SlideTransition::PushUp => Some(Vec2::new(0.0, -1.0)),
        SlideTransition::PushDown => Some(Vec2::new(0.0, 1.0)),
    };
    // An overshoot would show what is beyond the slide.
    let progress = slide.timing.animation.at(view.sprite(Timeline::ROOT).elapsed(&slide.timing)).eased.clamp(0.0, 1.0);
    if progress == 1.0 {
        return sprites(view, transform);
    }
    // The old slide is the story as it would have gone on without the new one.
    let before = view.at(Moment { action: slide.start.action, ..view.moment }.before());
    let mut items = Vec::new();
    let Some(direction) = direction else {
        mix([(1.0 - progress, slides(before, transform, most - 1)), (progress, sprites(view, transform))], &mut items);
        return items;
    };
    // Both move by whole pixels, so that no seam shows between them.
    let shown = transform.transform_rect_bbox(timeline.canvas.to_rect()).round();
    let whole_way = Vec2::new(direction.x * shown.width(), direction.y * shown.height());
    let pushed = (whole_way * progress).round();
    for (view, most, offset) in [(before, most - 1, pushed), (view, 1, pushed - whole_way)] {
        let first = items.len();
        items.append(&mut slides(view, transform.then_translate(offset), most));
        Clip::to_rect(shown + offset, Affine::IDENTITY).apply(&mut items, first);
    }
    items
}

fn sprites(view: View, transform: Affine) -> Vec<Item> {
    let (mut items, mut topmost) = (Vec::new(), Vec::new());
    view.sprite(Timeline::ROOT).paint(Placement { transform, reveal: 1.0, doubled: 0 }, &mut items, &mut topmost);
    items.append(&mut topmost);
    items
}
