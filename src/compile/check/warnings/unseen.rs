//! Sprites that are never visible. Each is judged by its tracks, with at most one look at where it stands.

use kurbo::{Affine, Point, Rect, Size};
use rustc_hash::FxHashSet;

use super::{HIDING, instances, lineage, warning};
use crate::motion::Ticks;
use crate::scene::{Sampler, SpriteView};
use crate::source::{Code, Diagnostic};
use crate::sprite::camera::ZOOM;
use crate::sprite::common::{BLUR, OPACITY, REVEAL, ROTATION, SHADOW, SPACE, Space, X, Y};
use crate::sprite::layer::{CLIP, LAYOUT, MASK};
use crate::sprite::shape::{STROKE_WIDTH, TRIM};
use crate::timeline::{Aim, Instance, InstanceId, Moment, Segment, Timeline, Track};
use crate::value::{Prop, SpriteId, Target, Type, Value};

enum Reason {
    Hidden(&'static Prop),
    Fleeting,
    Outside,
}

pub(super) fn find(sampler: &Sampler, excused: &FxHashSet<SpriteId>) -> Vec<Diagnostic> {
    let timeline = sampler.timeline;
    let outside = outside(sampler);
    // Of the sprites that one line of a loop makes, some may well go unseen.
    let (mut unseen, mut seen_lines) = (Vec::new(), FxHashSet::default());
    let mut is_explained = vec![false; timeline.instances.len()];
    for (id, instance) in instances(timeline).filter(|(_, instance)| instance.kind.is_visual()) {
        let reason = hidden_by(instance)
            .map(Reason::Hidden)
            .or_else(|| is_fleeting(timeline, instance).then_some(Reason::Fleeting))
            .or_else(|| outside[id.0 as usize].then_some(Reason::Outside));
        let follows_parent = instance.parent.is_some_and(|parent| is_explained[parent.0 as usize]);
        is_explained[id.0 as usize] = follows_parent || reason.is_some();
        match reason.filter(|_| !follows_parent && !excused.contains(&instance.identity) && !has_a_use(timeline, id)) {
            Some(reason) => unseen.push((id, reason)),
            None => _ = seen_lines.insert(instance.span),
        }
    }
    unseen.retain(|(id, _)| seen_lines.insert(timeline[*id].span));
    unseen.into_iter().map(|(id, reason)| explain(timeline, id, &reason)).collect()
}

fn explain(timeline: &Timeline, sprite: InstanceId, reason: &Reason) -> Diagnostic {
    let (cause, hint) = match reason {
        Reason::Hidden(prop) => (
            format!("its `{}` stays {}", prop.name, if matches!(prop.ty, Type::Switch) { "false" } else { "0" }),
            format!("`set` its `{}` when it is to appear, or remove it", prop.name),
        ),
        Reason::Fleeting => (
            "it ends at the moment at which it is made".to_owned(),
            "only `wait` and `pause` let time pass: put one between the two".to_owned(),
        ),
        Reason::Outside => (
            "it lies outside the canvas".to_owned(),
            format!("the canvas is {}x{}, from its top left corner", timeline.canvas.width, timeline.canvas.height),
        ),
    };
    warning(timeline, sprite, Code::NeverVisible, &format!("is never visible: {cause}"), &hint)
}

/// Whether it is an end of a morph, a spacer, a stencil, or a part of a file that another story may show.
fn has_a_use(timeline: &Timeline, sprite: InstanceId) -> bool {
    let instance = &timeline[sprite];
    let serves = |layer: &Instance| {
        let names_it = |prop: &Prop| {
            let at_birth = layer.track(prop).map(|track| track.target_among(track.known(instance.born)));
            let mut targets = at_birth.into_iter().chain([layer.target(prop)]);
            targets.any(|target| matches!(target, Target::Const(Value::Text(name)) if *name == instance.name))
        };
        layer.track(&LAYOUT).is_some() || names_it(&CLIP) || names_it(&MASK)
    };
    timeline.instances_of(instance.identity).len() > 1
        || instance.parent.is_some_and(|layer| serves(&timeline[layer]))
        || lineage(timeline, sprite).skip(1).any(|layer| layer.origin.is_some())
}

fn constant(segment: &Segment) -> Option<&Value> {
    if let Aim::Own(Target::Const(value)) = &segment.aim { Some(value) } else { None }
}

/// The property that hides it from its birth on.
fn hidden_by(instance: &Instance) -> Option<&'static Prop> {
    let hides = |segment: &Segment| match constant(segment) {
        Some(Value::Switch(is_visible)) => !is_visible,
        Some(Value::Number(number)) => *number <= 0.0,
        Some(Value::Pair(scale)) => scale.x * scale.y == 0.0,
        _ => false,
    };
    let always_hides = |track: &Track| track.known(instance.born) > 0 && track.segments.iter().all(hides);
    HIDING.into_iter().find(|prop| instance.track(prop).is_some_and(always_hides))
}

fn birth(instance: &Instance) -> Option<Moment> {
    let starts = instance.tracks().iter().filter_map(|track| track.segments.first());
    let ticks: Option<Ticks> = starts.filter(|first| first.action == instance.born).map(|first| first.start).min();
    Some(Moment { ticks: ticks?, action: instance.born })
}

/// Whether it ends before any time has passed, and before any stop.
fn is_fleeting(timeline: &Timeline, instance: &Instance) -> bool {
    let (Some(end), Some(birth), None) = (instance.end, birth(instance), instance.cycle) else { return false };
    let stops_before = |action| timeline.stops.partition_point(|stop| stop.moment.action < action);
    let ends_with_parent =
        instance.parent.and_then(|layer| timeline[layer].end).is_some_and(|its| its.action == end.action);
    end.last.ticks == birth.ticks && stops_before(birth.action) == stops_before(end.action) && !ends_with_parent
}

/// For each instance, whether it stands still for life where neither it nor a child is ever in view.
fn outside(sampler: &Sampler) -> Vec<bool> {
    let timeline = sampler.timeline;
    let mut outside = vec![false; timeline.instances.len()];
    let mut is_fixed = outside.clone();
    let world = ever_in_view(sampler);
    for (id, instance) in instances(timeline) {
        let is_anchored = |layer: InstanceId| layer == Timeline::ROOT || is_fixed[layer.0 as usize];
        is_fixed[id.0 as usize] = instance.parent.is_some_and(is_anchored) && stands_still(timeline, instance);
        let Some(birth) = birth(instance).filter(|_| is_fixed[id.0 as usize]) else { continue };
        let sprite = sampler.view(birth).model().sprite(id);
        let top = std::iter::successors(Some(sprite), |inner| inner.parent().filter(|up| up.id != Timeline::ROOT));
        let is_on_screen = top.last().is_some_and(|top| top.get(&SPACE) == Space::Screen);
        let view = if is_on_screen { Some(timeline.canvas.to_rect()) } else { world };
        outside[id.0 as usize] = view.is_some_and(|view| misses(sprite, view));
    }
    for (index, instance) in timeline.instances.iter().enumerate().rev() {
        if let Some(layer) = instance.parent.filter(|_| instance.kind.is_visual() && !outside[index]) {
            outside[layer.0 as usize] = false;
        }
    }
    outside
}

/// Whether nothing ever changes its place or its size, or those of its children.
fn stands_still(timeline: &Timeline, instance: &Instance) -> bool {
    let is_look = |prop| [&OPACITY.prop, &REVEAL.prop].contains(&prop) || TRIM.contains(&prop);
    let is_fixed =
        |segment: &Segment| segment.action == instance.born && segment.motion.is_none() && constant(segment).is_some();
    let stays = |track: &Track| {
        is_look(track.prop) || matches!(track.prop.ty, Type::Paint) || track.segments.iter().all(is_fixed)
    };
    instance.track(&LAYOUT).is_none()
        && timeline.instances_of(instance.identity).len() == 1
        && instance.tracks().iter().all(stays)
}

fn misses(sprite: SpriteView, view: Rect) -> bool {
    let outer: Affine = sprite.parent_to_canvas(false);
    // Most sprites have their anchor in view, which spares measuring them.
    if view.contains(outer * sprite.transform(Size::ZERO) * Point::ZERO) {
        return false;
    }
    let shadow = sprite.get(&SHADOW).map_or(0.0, |shadow| shadow.offset.length() + 2.0 * shadow.blur);
    let (reach, size) = (4.0 * (sprite.get(&STROKE_WIDTH) + sprite.get(&BLUR)) + shadow, sprite.size());
    let bounds = (outer * sprite.transform(size)).transform_rect_bbox(size.to_rect().inflate(reach, reach));
    bounds.is_finite() && !bounds.overlaps(view)
}

/// A part of the world that holds all that the camera ever shows, unless it turns or follows something.
fn ever_in_view(sampler: &Sampler) -> Option<Rect> {
    let (canvas, camera) = (sampler.timeline.canvas, &sampler.timeline[Timeline::CAMERA]);
    let targets = |prop: &Prop, home: f64| {
        let mut segments = camera.track(prop).into_iter().flat_map(|track| &track.segments);
        segments.try_fold([home; 2], |[least, most], segment| match &segment.aim {
            Aim::Own(Target::Const(Value::Number(number))) => Some([least.min(*number), most.max(*number)]),
            Aim::Own(Target::Derived) => Some([least, most]),
            _ => None,
        })
    };
    targets(&ROTATION, 0.0).filter(|turns| *turns == [0.0; 2])?;
    let ([left, right], [top, bottom]) = (targets(&X, canvas.width / 2.0)?, targets(&Y, canvas.height / 2.0)?);
    let half = canvas / (2.0 * targets(&ZOOM, 1.0)?[0]);
    Some(Rect::new(left, top, right, bottom).inflate(half.width, half.height)).filter(Rect::is_finite)
}
