//! `slide`: what the whole screen shows.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::wait::stop;
use super::{Action, Subject, Verb};
use crate::compile::Compiler;
use crate::compile::build::inherit::Inherit;
use crate::compile::build::morph::MorphOptions;
use crate::compile::read::assignment::Assignment;
use crate::compile::read::payload::{Field, Fields};
use crate::compile::scheduler::Task;
use crate::motion::Animation;
use crate::scene::weave;
use crate::source::{Node, Result};
use crate::sprite::camera::CAMERA;
use crate::sprite::common::{KEEP, RANK};
use crate::sprite::layer::BACKGROUND;
use crate::timeline::{Aim, InstanceId, Restack, Slide, Timeline, Timing};
use crate::value::{Target, Value, read};

pub static SLIDE: Verb = Verb {
    name: "slide",
    doc: "Pauses, and then says what the whole screen shows: names that are there morph, new ones enter, and the rest leave.",
    example: "slide@intro: {children: {title: {text: Hello}}}",
    subject: Subject::Optional,
    fields: &["children", "notes", "camera", "background", "with", "style", "enter", "exit", "steps"],
    run,
};

/// How a slide's child will leave.
pub type Exit = Field;

/// A child of the slide, and how it gets there.
struct Arrival {
    sprite: InstanceId,
    with: Arc<Animation>,
    enter: Option<Field>,
    from: Option<(InstanceId, MorphOptions)>,
}

fn run(compiler: &mut Compiler, action: &Action) -> Result<Vec<Task>> {
    compiler.check_may_stop(action.span)?;
    let action = action.clone();
    let later = move |compiler: &mut Compiler| {
        // It takes effect only now, after its pause.
        compiler.timeline.actions.last_mut().into_iter().for_each(|listed| listed.moment = compiler.now);
        let count = compiler.timeline.slides.len();
        let tasks = compiler.transact(&action.scope, action.span, |compiler| show(compiler, &action));
        if tasks.is_none() {
            compiler.timeline.slides.truncate(count);
            compiler.doubt_action(&action.node, &action.scope);
        }
        // Even a slide that changes nothing has its stop.
        compiler.is_dirty = true;
        tasks.unwrap_or_default()
    };
    let pause = compiler.is_dirty.then(|| stop(None)).into_iter().flatten();
    Ok(pause.chain([Task::Later(Box::new(later))]).collect())
}

fn show(compiler: &mut Compiler, action: &Action) -> Result<Vec<Task>> {
    let scope = &action.scope;
    let mut fields = action.fields(compiler)?;
    compiler.add_styles(&mut fields)?;
    let known = action.refuse_others(&fields);
    compiler.attempt(known, scope);
    let name = action.subject.as_ref().map(|subject| read::text(&compiler.once(subject, scope)?)).transpose()?;
    let notes = fields.take("notes").map(|notes| compiler.notes(&notes.entry.value, &notes.scope)).transpose();
    let notes = compiler.attempt(notes, scope).flatten();
    compiler.timeline.slides.push(Slide { name, start: compiler.now, notes });
    let smooth = Node::plain(action.span, "$smooth");
    let with = compiler.with(fields.take("with")).map_or_else(|| compiler.animation(&smooth, scope), Ok)?;
    let children = compiler.children(fields.take_all("children"))?;

    let mut before = compiler.names.children(Timeline::ROOT);
    compiler.with_view(|view| before.sort_by_cached_key(|sprite| view.sprite(*sprite).rank()));
    for old in &before {
        if !children.contains_key(&compiler.timeline[*old].name) && compiler.model(*old, &KEEP) != Value::Switch(true) {
            let exit = compiler.exits.get(old).cloned();
            compiler.leave(*old, exit.as_ref(), Some(&with))?;
        }
    }
    compiler.transaction.steps = Some(Vec::new());
    let (mut arrivals, mut exits) = (Vec::new(), Vec::new());
    for (name, child) in &children {
        compiler.names.concern(Timeline::ROOT, name);
        let arrival = arrive(compiler, name, child, &fields, &with, &mut exits);
        arrivals.extend(compiler.attempt(arrival, scope));
    }
    compiler.settle()?;
    let animations: FxHashMap<_, _> = arrivals.iter().map(|arrival| (arrival.sprite, arrival.with.clone())).collect();
    let mut steps = compiler.steps(&|sprite| Some(animations.get(&sprite).unwrap_or(&with).clone()))?;
    if let Some(own) = fields.take("steps") {
        steps.extend(compiler.steps_of(None, &own, Some(with.clone()))?);
    }
    restack(compiler, &arrivals, before, &with);
    for arrival in arrivals {
        match arrival.from {
            Some((old, bridge)) => {
                compiler.bridge(old, arrival.sprite, &bridge);
                compiler.end(old, compiler.now.ticks);
            }
            None => compiler.enter(arrival.sprite, arrival.enter.as_ref(), Some(&arrival.with))?,
        }
    }
    set_stage(compiler, &mut fields, &with)?;
    compiler.await_also(Timeline::ROOT, Timing::new(compiler.now, &with).end());
    compiler.exits = exits.into_iter().collect();
    Ok(compiler.latecomers().into_iter().chain(steps).collect())
}

fn arrive(
    compiler: &mut Compiler,
    name: &Arc<str>,
    child: &[Field],
    slide: &Fields,
    with: &Arc<Animation>,
    exits: &mut Vec<(InstanceId, Exit)>,
) -> Result<Arrival> {
    let Some(Field { entry, scope, .. }) = child.last() else { return Err(crate::source::Diagnostic::consequence()) };
    compiler.count_action(entry.key_span)?;
    let mut payload = compiler.child_payload(child, Timeline::ROOT)?;
    let with = compiler.with(payload.fields.take("with")).unwrap_or_else(|| with.clone());
    let [enter, exit] = ["enter", "exit"].map(|name| {
        payload.fields.take(name).or_else(|| slide.get(name).cloned().filter(|_| payload.kind.is_visual()))
    });
    let bridge = compiler.read_bridge(&mut payload.fields, Some(&with))?;
    let mut old = compiler.names.get(Timeline::ROOT, name);
    if let Some(unlike) = old.take_if(|old| compiler.timeline[*old].kind.is_visual() != payload.kind.is_visual()) {
        compiler.leave(unlike, None, Some(&with))?;
    }
    if old.is_none() {
        compiler.claim(Timeline::ROOT, name, entry.key_span)?;
    }
    let sprite =
        compiler.build(Timeline::ROOT, name, payload, old.map_or(Inherit::Nothing, Inherit::Identity), scope)?;
    exits.extend(exit.map(|exit| (sprite, exit)));
    Ok(Arrival { sprite, with, enter, from: old.zip(bridge) })
}

/// Draws the slide's children in the order in which it lists them, and what leaves or is kept where it was among them.
fn restack(compiler: &mut Compiler, arrivals: &[Arrival], before: Vec<InstanceId>, with: &Arc<Animation>) {
    let old_ranks = arrivals
        .iter()
        .filter_map(|arrival| arrival.from.as_ref())
        .map(|(old, _)| compiler.with_model(*old, |old| old.rank()));
    if !old_ranks.is_sorted() {
        compiler.restack(Timeline::ROOT, Restack { timing: Timing::new(compiler.now, with), swap: None });
    }
    let listed = arrivals.iter().map(|arrival| arrival.sprite).collect();
    let stack = weave(listed, before, |sprite| compiler.timeline[*sprite].identity);
    let new: FxHashSet<_> = arrivals.iter().map(|arrival| arrival.sprite).collect();
    // There have been at least this many instances, so whatever is created later still comes out on top.
    for (sprite, rank) in stack.into_iter().zip(0..) {
        if new.contains(&sprite) {
            compiler.timeline[sprite].rank = rank;
        } else if compiler.with_model(sprite, |sprite| sprite.rank()) != rank {
            compiler.jump(sprite, &RANK, Value::Number(rank.into()));
        }
    }
}

/// The camera and the background are as the slide gives them, or else go home.
fn set_stage(compiler: &mut Compiler, fields: &mut Fields, with: &Arc<Animation>) -> Result<()> {
    let home = CAMERA.props().map(|prop| (Timeline::CAMERA, prop, Target::Derived));
    for (sprite, prop, target) in
        home.chain([(Timeline::ROOT, &BACKGROUND.prop, Target::Const(compiler.home_background.clone()))])
    {
        let is_home = match (&target, compiler.timeline[sprite].target(prop)) {
            (Target::Const(home), now) => now.is_const(home) || matches!(now, Target::Live(_)),
            (_, now) => matches!(now, Target::Derived),
        };
        if !is_home {
            compiler.aim(sprite, prop, Aim::Own(target), Some(with));
        }
    }
    let mut assignments: Vec<Assignment> = Vec::new();
    if let Some(camera) = fields.take("camera") {
        let (node, scope) = compiler.follow(&camera.entry.value, &camera.scope)?;
        let entries = node
            .as_map()
            .ok_or_else(|| node.expected("the camera's properties, such as `{zoom: 2}` or `{fit: chart}`"))?;
        assignments = compiler.assignments(Some(Timeline::CAMERA), entries, &scope);
    }
    if let Some(background) = fields.take("background") {
        assignments.push(compiler.assignment(
            Timeline::ROOT,
            &BACKGROUND,
            &background.entry.value,
            &background.scope,
        )?);
    }
    compiler.assign(assignments, Some(with))
}
