//! Painting a whole frame: the canvas, its background and the bars beside it.

use kurbo::{Rect, Shape};
use peniko::Color;

use super::canvas::paint_canvas;
use crate::display::{Brush, Clip, Command, DisplayList, Fill, Item};
use crate::scene::{MorphCache, Sampler, View, Viewport};
use crate::sprite::Kind;
use crate::timeline::{InstanceId, Position, Timeline};

/// A painted position.
pub struct Painted {
    pub list: DisplayList,
    /// Whether the picture goes on changing while the story holds here.
    pub runs_on: bool,
}

/// Paints one frame, then drops the alignments that it did not use.
pub fn paint(timeline: &Timeline, position: &Position, viewport: Viewport, cache: &mut MorphCache) -> DisplayList {
    let list = paint_keeping(timeline, position, viewport, cache).list;
    cache.sweep();
    list
}

/// Paints one frame, and leaves it to the caller to sweep the cache.
pub fn paint_keeping(timeline: &Timeline, position: &Position, viewport: Viewport, cache: &MorphCache) -> Painted {
    let sampler = Sampler::new(timeline, &position.holds, cache);
    let list = frame(sampler.view(timeline.moment(position)), viewport);
    Painted { list, runs_on: sampler.has_read_clock() }
}

/// Paints as [`paint_keeping`] does, but with the first frames of the clips that a web page plays by itself.
pub fn paint_posters(timeline: &Timeline, position: &Position, viewport: Viewport, cache: &MorphCache) -> Painted {
    let mut sampler = Sampler::new(timeline, &position.holds, cache);
    sampler.shows_first_frames = Kind::is_embedded;
    let list = frame(sampler.view(timeline.moment(position)), viewport);
    Painted { list, runs_on: sampler.has_read_clock() }
}

/// Paints as [`paint`] does, but clips at their first frames, and some sprites without their highlight.
pub fn paint_unhighlighted(
    timeline: &Timeline,
    position: &Position,
    viewport: Viewport,
    sprites: &[InstanceId],
    cache: &mut MorphCache,
) -> DisplayList {
    let mut sampler = Sampler::new(timeline, &position.holds, cache);
    sampler.unhighlighted = sprites;
    sampler.shows_first_frames = Kind::may_play;
    let list = frame(sampler.view(timeline.moment(position)), viewport);
    drop(sampler);
    cache.sweep();
    list
}

pub(crate) fn frame(view: View, viewport: Viewport) -> DisplayList {
    let canvas = view.sampler.timeline.canvas;
    let transform = viewport.fit(canvas);
    let mut items = paint_canvas(view, transform);
    let (shown, whole) = (transform.transform_rect_bbox(canvas.to_rect()), viewport.rect());
    let background = take_background(&mut items, shown);
    // The bars end on whole pixels, so that the canvas has a sharp edge.
    let Rect { x0, y0, x1, y1 } = shown.round();
    for bar in [Rect { x1: x0, ..whole }, Rect { x0: x1, ..whole }, Rect { y1: y0, ..whole }, Rect { y0: y1, ..whole }]
    {
        if bar.area() > 0.0 {
            items.push(Item::solid(bar.to_path(1.0), Color::BLACK));
        }
    }
    DisplayList { width: viewport.width, height: viewport.height, background, items }
}

/// Clearing is cheaper than filling, so a first item that is one colour all over the canvas becomes the background.
fn take_background(items: &mut Vec<Item>, canvas: Rect) -> Color {
    let Some(Item { command: Command::Fill(Fill { path, transform, brush: Brush::Solid(color), .. }), .. }) =
        items.first()
    else {
        return Color::TRANSPARENT;
    };
    let color = *color;
    if !Clip::to(path.clone(), *transform).surrounds(canvas) {
        return Color::TRANSPARENT;
    }
    items.remove(0);
    color
}
