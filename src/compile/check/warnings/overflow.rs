//! Text that, at a stop, reaches past its own box, the box that it stands in, or the canvas.

use kurbo::{Affine, Rect};
use rustc_hash::FxHashSet;

use super::measure::{FAINTEST, MAX_MEASURED, box_size, is_too_long, is_unsuited, items, text_picture};
use super::{instances, lineage, warning};
use crate::display::{Command, Item};
use crate::scene::{Sampler, SpriteView};
use crate::source::{Code, Diagnostic};
use crate::sprite::Picture;
use crate::sprite::common::{DETACHED, H, OPACITY, POSITION, SPACE, Space, VISIBLE, W};
use crate::sprite::layer::{BACKGROUND, CLIP, UNION};
use crate::timeline::{ActionIndex, Instance, InstanceId, Timeline};
use crate::value::{FromValue, Prop, Props, Value};

const MAX_CHANGES: usize = 16;
const TOLERANCE: f64 = 2.0;

pub(super) fn find(sampler: &Sampler) -> Vec<Diagnostic> {
    let timeline = sampler.timeline;
    let (mut found, mut reported, mut measured) = (Vec::new(), FxHashSet::default(), 0);
    for (id, instance) in instances(timeline) {
        let Some(picture) = text_picture(instance) else { continue };
        if measured >= MAX_MEASURED {
            break;
        }
        if is_too_long(instance) || reported.contains(&instance.span) || lineage(timeline, id).any(is_unsuited) {
            continue;
        }
        for stop in stops_to_look_at(timeline, id) {
            let text = sampler.view(timeline.stops[stop].moment).sprite(id);
            measured += 1;
            if let Some((fault, hint)) = overflow(text, picture) {
                found.push(warning(timeline, id, Code::TextOverflow, &format!("{fault} at stop {}", stop + 1), hint));
                reported.insert(instance.span);
                break;
            }
        }
    }
    found
}

/// Its first stop, the first after each of its changes, and in a layer, which may change around it, its last.
fn stops_to_look_at(timeline: &Timeline, text: InstanceId) -> Vec<usize> {
    let instance = &timeline[text];
    let first_from = |action| timeline.stops.partition_point(|stop| stop.moment.action < action);
    let end = lineage(timeline, text).filter_map(|instance| instance.end).map(|end| first_from(end.action)).min();
    let life = first_from(instance.born)..end.unwrap_or(timeline.stops.len());
    let changes = instance.tracks().iter().flat_map(|track| &track.segments).map(|segment| first_from(segment.action));
    let last = life.end.checked_sub(1).filter(|_| instance.parent != Some(Timeline::ROOT));
    let mut stops: Vec<usize> = changes.chain([life.start]).chain(last).filter(|stop| life.contains(stop)).collect();
    stops.sort_unstable();
    stops.dedup();
    stops.drain(MAX_CHANGES.min(stops.len().saturating_sub(1))..stops.len().saturating_sub(1));
    stops
}

/// What is wrong, and the way out.
fn overflow(text: SpriteView, picture: &Picture) -> Option<(String, &'static str)> {
    let around = || std::iter::successors(Some(text), |inner| inner.parent());
    let opacity: f64 = around().map(|sprite| sprite.get(&OPACITY)).product();
    if opacity < FAINTEST || around().any(|sprite| !sprite.get(&VISIBLE) || sprite.get(&DETACHED)) {
        return None;
    }
    let props: &dyn Props = &text.props();
    let given = [props.get(&W), props.get(&H)];
    let size = box_size(text, picture);
    let ink = ink(&items(text, picture, size))?;
    // Only a side that the story gives is a limit: letters may stand a little out of the box that they decide.
    if let Some((_, by)) = excess(ink, size.to_rect(), given.map(|side| side.is_some())) {
        let hint = "make the box larger, the font smaller, or the text shorter";
        return Some((format!("overflows its box by {by:.0} pixels"), hint));
    }
    let hint = match picture.rewrapped_by {
        [] => "move it, make the font smaller, or break it into rows with `\\begin{aligned}` and `\\\\`",
        _ => "move it, give it a `w` to wrap at, or make the font smaller",
    };
    let (mut inner, mut transform, mut is_moved) = (text, Affine::IDENTITY, false);
    while let Some(layer) = inner.parent() {
        is_moved |= POSITION.into_iter().any(|prop| changes(inner.instance, prop));
        transform = inner.transform(if inner.id == text.id { size } else { inner.size() }) * transform;
        let is_canvas = layer.id == Timeline::ROOT;
        let clip = layer.get(&CLIP);
        let clips = clip != Value::Switch(false);
        if is_canvas && inner.get(&SPACE) == Space::World && is_camera_used(text)
            || clips && (is_moved || !bool::from_value(clip) || changes(layer.instance, &W))
        {
            return None;
        }
        transform = layer.inner() * transform;
        let has_edges = layer.instance.track(&UNION).is_none() && (clips || !layer.get(&BACKGROUND).is_none());
        if is_canvas || has_edges {
            let (ink, room) = (transform.transform_rect_bbox(ink), layer.size().to_rect());
            // Text that is too large for its room and is moved there is being scrolled.
            let axes = [ink.width() <= room.width(), ink.height() <= room.height()].map(|fits| fits || !is_moved);
            match excess(ink, room, axes).filter(|_| ink.overlaps(room)) {
                Some((side, by)) => {
                    let name = if is_canvas { "the canvas".to_owned() } else { format!("`{}`", layer.instance.name) };
                    return Some((format!("runs {by:.0} pixels past the {side} edge of {name}"), hint));
                }
                None if clips && !room.contains_rect(ink) => return None,
                None => {}
            }
        }
        inner = layer;
    }
    None
}

fn changes(instance: &Instance, prop: &Prop) -> bool {
    instance.track(prop).and_then(|track| track.segments.last()).is_some_and(|last| last.action > instance.born)
}

/// Whether the camera is away from home, or moves in the sprite's life. It is meant to crop then.
fn is_camera_used(sprite: SpriteView) -> bool {
    let (timeline, born) = (sprite.view.sampler.timeline, sprite.instance.born);
    let last = sprite.instance.end.map_or(ActionIndex::END, |end| end.action.previous());
    timeline[Timeline::CAMERA].tracks().iter().any(|track| track.known(born) < track.known(last))
        || sprite.camera() != Affine::IDENTITY
}

/// A rectangle that the letters surely reach the sides of. An item's own bounds err the other way.
fn ink<'a>(items: impl IntoIterator<Item = &'a Item>) -> Option<Rect> {
    let of = |item: &Item| match &item.command {
        Command::Glyphs(glyphs) => {
            let em = f64::from(glyphs.run.size);
            let letters = glyphs.run.glyphs.iter().map(|glyph| {
                let (x, y) = (f64::from(glyph.x), f64::from(glyph.y));
                Rect::new(x + 0.1 * em, y - 0.6 * em, x + 0.15 * em, y)
            });
            letters.reduce(|a, b| a.union(b)).map(|all| glyphs.transform.transform_rect_bbox(all))
        }
        Command::Group(group) if group.effects.clip.is_none() => ink(&group.items),
        _ => None,
    };
    items.into_iter().filter_map(of).reduce(|a, b| a.union(b))
}

/// The side that `ink` reaches furthest past, and how far. `axes` says whether across and down count.
fn excess(ink: Rect, room: Rect, [across, down]: [bool; 2]) -> Option<(&'static str, f64)> {
    let sides = [
        (across, "left", room.x0 - ink.x0),
        (across, "right", ink.x1 - room.x1),
        (down, "top", room.y0 - ink.y0),
        (down, "bottom", ink.y1 - room.y1),
    ];
    let past = sides.into_iter().filter(|(counts, _, by)| *counts && *by > TOLERANCE).map(|(_, side, by)| (side, by));
    past.max_by(|a, b| a.1.total_cmp(&b.1))
}
