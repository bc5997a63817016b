//! The state of a scene as JSON.

use std::sync::Arc;

use kurbo::{Affine, Rect, Shape, Size};
use serde_json::{Map, Value as Json, json};

use super::paint::frame::frame;
use super::{MorphCache, Sampler, SpriteView, Viewport};
use crate::geometry::to_path_data;
use crate::motion::Ticks;
use crate::source::{Content, Node};
use crate::sprite::common::{DETACHED, SPACE};
use crate::sprite::shape::{STROKE_WIDTH, TRIM};
use crate::timeline::{Aim, Moment, Position, Slide, Timeline};
use crate::value::{Choice, FromValue, Target, Unit, read};

/// Describes the scene at a position, which goes through the cache as a frame does.
pub fn inspect(timeline: &Timeline, position: &Position, cache: &mut MorphCache) -> Json {
    let sampler = Sampler::new(timeline, &position.holds, cache);
    let view = sampler.view(timeline.moment(position));
    frame(view, Viewport::of(timeline));
    let (mut sprites, mut camera) = (Map::new(), Map::new());
    describe_children(view.sprite(Timeline::ROOT), "", None, &mut sprites);
    values(view.sprite(Timeline::CAMERA), &mut camera);
    cache.sweep();
    json!({
        "time": position.ticks.seconds(),
        "duration": timeline.duration.seconds(),
        "stops": timeline.stops.iter().map(|stop| stop.moment.ticks.seconds()).collect::<Vec<_>>(),
        "slides": slides(timeline),
        "cache": cache.counts(),
        "camera": camera,
        "sprites": sprites,
    })
}

fn slides(timeline: &Timeline) -> Json {
    let describe = |(index, slide): (usize, &Slide)| {
        let stops = timeline.stops_of_slide(index);
        json!({"name": slide.name.as_deref(), "notes": slide.notes.as_deref(), "stops": [stops.start.number(), stops.end.0]})
    };
    timeline.slides.iter().enumerate().map(describe).collect()
}

fn describe_children(layer: SpriteView, prefix: &str, space: Option<&str>, sprites: &mut Map<String, Json>) {
    let mut children = layer.children();
    children.retain(|child| child.is_named());
    children.sort_by_cached_key(|child| child.rank());
    for child in children {
        let (name, space) = (format!("{prefix}{}", child.instance.name), space.unwrap_or(child.get(&SPACE).name()));
        sprites.insert(name.clone(), describe(child, space));
        describe_children(child, &format!("{name}."), Some(space), sprites);
    }
}

fn describe(sprite: SpriteView, space: &str) -> Json {
    let instance = sprite.instance;
    let mut fields = Map::new();
    fields.extend(
        [("type", json!(*instance.type_name)), ("id", json!(instance.identity.0 - 1)), ("space", json!(space))]
            .map(owned),
    );
    values(sprite, &mut fields);
    let morph =
        sprite.playing().map(|playing| json!({"progress": playing.progress, "sizing": playing.morph.sizing.name()}));
    let is_trim_active =
        TRIM.iter().filter_map(|prop| instance.track(prop)).any(|track| sprite.has_happened(track.segments[0].action));
    fields.extend(
        [("morph", json!(morph)), ("trimActive", json!(is_trim_active)), ("detached", json!(sprite.get(&DETACHED)))]
            .map(owned),
    );
    if instance.kind.is_visual() {
        let size = sprite.size();
        let transform = sprite.parent_to_canvas(false) * sprite.transform(size);
        let Rect { x0, y0, x1, y1 } = match instance.kind.shape() {
            Some(_) => describe_shape(sprite, size, transform, &mut fields),
            None => transform.transform_rect_bbox(size.to_rect()),
        };
        fields.insert("bounds".to_owned(), json!([x0, y0, x1, y1]));
        if instance.kind.part_hook().is_some() {
            fields.insert("parts".to_owned(), describe_parts(sprite, size, transform));
        }
    }
    fields.into()
}

fn describe_parts(sprite: SpriteView, size: Size, transform: Affine) -> Json {
    let describe = |name: &Arc<str>| {
        let part = sprite.part(name, size)?;
        let Rect { x0, y0, x1, y1 } = transform.transform_rect_bbox(part.bounds);
        let mut fields = json!({"bounds": [x0, y0, x1, y1]});
        if part.has_outline() {
            let (outline, placing) = part.outline();
            fields["outline"] = to_path_data(&(transform * placing * &*outline.figure.body)).into();
        }
        Some((name.to_string(), fields))
    };
    sprite.own_parts(size).map.keys().filter_map(describe).collect::<Map<_, _>>().into()
}

fn owned((key, value): (&str, Json)) -> (String, Json) {
    (key.to_owned(), value)
}

fn values(sprite: SpriteView, fields: &mut Map<String, Json>) {
    for (key, sprite) in [("model", sprite.view.model().sprite(sprite.id)), ("shown", sprite)] {
        let params = sprite
            .instance
            .origin
            .iter()
            .flat_map(|origin| &origin.params)
            .map(|(name, node)| (&**name, node_json(node)));
        // A param hides a property of the same name.
        let props = sprite
            .instance
            .kind
            .props()
            .filter(|prop| params.clone().all(|(name, _)| name != prop.name))
            .map(|prop| (prop.name, prop.ty.json(&sprite.value(prop))));
        fields.insert(key.to_owned(), params.clone().chain(props).map(owned).collect());
    }
}

fn node_json(node: &Node) -> Json {
    match &node.content {
        Content::List(items) => items.iter().map(node_json).collect(),
        Content::Map(entries) => entries.iter().map(|entry| (entry.key.to_string(), node_json(&entry.value))).collect(),
        _ => (read::number(node, Unit::Plain).map(Json::from))
            .or_else(|_| read::switch(node).map(Json::from))
            .unwrap_or_else(|_| json!(node.text())),
    }
}

/// Adds the outline and the stroke, and returns the bounds, which trim never shrinks.
fn describe_shape(sprite: SpriteView, size: Size, transform: Affine, fields: &mut Map<String, Json>) -> Rect {
    let mut drawing = sprite.drawing(size);
    let outline = transform * drawing.outline.figure.outline();
    let is_stroked = !drawing.look.stroke.is_none();
    let stroke = if is_stroked { to_path_data(&(transform * &*drawing.stroked())) } else { String::new() };
    fields.extend([("outline", json!(to_path_data(&outline))), ("stroke", json!(stroke))].map(owned));
    drawing.look.pen.style.width = widest_stroke(sprite);
    let reach = if is_stroked { drawing.look.pen.reach() } else { 0.0 };
    let [a, b, c, d, _, _] = transform.as_coeffs();
    let bounds = outline.bounding_box().inflate(reach * a.hypot(c), reach * b.hypot(d));
    drawing.label_bounds().map_or(bounds, |label| bounds.union(transform.transform_rect_bbox(label)))
}

/// The largest stroke width that it animates through, overshoots included.
fn widest_stroke(sprite: SpriteView) -> f64 {
    const SAMPLES: i64 = 256;
    let mut widest = sprite.get(&STROKE_WIDTH);
    for segment in sprite.instance.track(&STROKE_WIDTH).into_iter().flat_map(|track| &track.segments) {
        if let Aim::Own(Target::Const(width)) = &segment.aim {
            widest = widest.max(f64::from_value(width.clone()));
        }
        if let Some(timing) = segment.motion.as_ref().map(|motion| &motion.timing) {
            let length = timing.animation.length().min(Ticks::from_seconds(60.0));
            let at =
                |sample| Moment { ticks: timing.begins + Ticks(length.0 / SAMPLES * sample), action: timing.action };
            widest = (0..SAMPLES)
                .map(|sample| sprite.view.at(at(sample)).sprite(sprite.id).get(&STROKE_WIDTH))
                .fold(widest, f64::max);
        }
    }
    widest
}
