//! `slide`: what the whole screen shows.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::wait::stop;
use crate::compile::Compiler;
use crate::compile::build::Assignment;
use crate::compile::build::Inherit;
use crate::compile::build::MorphOptions;
use crate::compile::read::fields::{Field, Fields};
use crate::compile::scheduler::Task;
use crate::compile::syntax::{
    Act, Arg, Call, Declared, ENTER, EXIT, Effect, FieldDef, Form, Operand, PAINT, PAIRING, SIZING, STEPS, STYLE,
    Statement, Subject, WITH, field, verb,
};
use crate::motion::Animation;
use crate::scene::weave;
use crate::source::{Node, Result};
use crate::sprite::camera::CAMERA;
use crate::sprite::common::{KEEP, RANK};
use crate::sprite::layer::BACKGROUND;
use crate::timeline::{self, Aim, InstanceId, Restack, Timeline, Timing};
use crate::value::{Target, Value, read};

/// What a slide's own child takes besides the fields of its type.
pub const CHILD_FIELDS: &[FieldDef] = &[WITH, ENTER, EXIT, SIZING, PAIRING, STEPS];

verb! {
    pub struct Slide {
        name: "slide",
        doc: "Pauses, and then says what the whole screen shows: names that are there morph, new ones enter, and the rest leave.",
        example: "slide@intro: {children: {title: {text: Hello}}}",
        subject name: Option<Node> = Subject::Optional(Form::Any),
        operand unknown: Vec<Arg> = Operand::StyledFields,
        fields {
            children: field("children", Form::Children(CHILD_FIELDS), "The sprites that it shows, by name, back to front."),
            notes: field("notes", Form::Any, "The speaker's notes."),
            camera: field("camera", Form::Camera, "The camera's properties. Without them it returns home."),
            background: field("background", PAINT, "The paint of the canvas during this slide."),
            with: WITH,
            style: STYLE,
            enter: ENTER,
            exit: EXIT,
            steps: STEPS,
        }
    }
}

/// What the slide gives a child that does not say for itself.
struct ChildDefaults {
    with: Arc<Animation>,
    enter: Option<Field>,
    exit: Option<Field>,
}

/// A child of the slide, and how it gets there.
struct Arrival {
    sprite: InstanceId,
    with: Arc<Animation>,
    enter: Option<Field>,
    from: Option<(InstanceId, MorphOptions)>,
}

impl Act for Slide {
    fn effect(&self) -> Effect<'_> {
        Effect::Slide { children: self.children.as_ref() }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        compiler.check_may_stop(call.span())?;
        let slide = self.clone();
        let call = call.clone();
        let later = move |compiler: &mut Compiler| {
            // It takes effect only now, after its pause.
            compiler.builder.postpone_listed_action();
            let tasks = compiler.transact(&call.scope, call.span(), |compiler| show(compiler, slide, &call));
            if tasks.is_none() {
                compiler.recover(&Statement::Read(call.action), &call.scope);
            }
            // Even a slide that changes nothing has its stop.
            compiler.builder.set_needs_stop(true);
            tasks.unwrap_or_default()
        };
        let pause = compiler.builder.needs_stop().then(|| stop(None)).into_iter().flatten();
        Ok(pause.chain([Task::Later(Box::new(later))]).collect())
    }
}

fn show(compiler: &mut Compiler, mut slide: Slide, call: &Call) -> Result<Vec<Task>> {
    let scope = &call.scope;
    let mut styled = Fields(Vec::from_iter(call.field(&slide.style)));
    compiler.add_styles(&mut styled)?;
    // A master's children lie under the slide's own. Of every other field, only the strongest counts.
    let children = call.field(&slide.children).into_iter().chain(styled.take_all("children")).collect();
    slide = slide.or(&mut styled);
    if let Some(unknown) = slide.unknown.first().map(|arg| &arg.entry).or(styled.0.first().map(|field| &field.entry)) {
        compiler.fail(Slide::VERB.unknown_field(unknown), scope);
    }
    let name = slide.name.as_ref().map(|name| read::text(&compiler.once(name, scope)?)).transpose()?;
    let notes = call.field(&slide.notes).map(|notes| compiler.notes(&notes.entry.value, &notes.scope)).transpose();
    let notes = compiler.attempt(notes, scope).flatten();
    compiler.builder.add_slide(timeline::Slide { name, start: compiler.builder.now(), notes });
    let smooth = Node::plain(call.span(), "$smooth");
    let with = compiler.with(call.field(&slide.with)).map_or_else(|| compiler.animation(&smooth, scope), Ok)?;
    let children = compiler.children(children)?;

    let mut before = compiler.builder.names().children(Timeline::ROOT);
    compiler.builder.with_view(|view| before.sort_by_cached_key(|sprite| view.sprite(*sprite).rank()));
    for old in &before {
        if !children.contains_key(&compiler.builder[*old].name)
            && compiler.builder.model(*old, &KEEP) != Value::Switch(true)
        {
            let exit = compiler.slides.exit_of(*old);
            compiler.leave(*old, exit.as_ref(), Some(&with))?;
        }
    }
    compiler.pending.steps = Some(Vec::new());
    let defaults = ChildDefaults { enter: call.field(&slide.enter), exit: call.field(&slide.exit), with: with.clone() };
    let (mut arrivals, mut exits) = (Vec::new(), Vec::new());
    for (name, child) in &children {
        compiler.recovery.concern(Timeline::ROOT, name);
        let arrival = arrive(compiler, name, child, &defaults, &mut exits);
        arrivals.extend(compiler.attempt(arrival, scope));
    }
    compiler.settle()?;
    let animations: FxHashMap<_, _> = arrivals.iter().map(|arrival| (arrival.sprite, arrival.with.clone())).collect();
    let mut steps = compiler.steps(&|sprite| Some(animations.get(&sprite).unwrap_or(&with).clone()))?;
    if let Some(own) = call.field(&slide.steps) {
        steps.extend(compiler.steps_of(None, &own, Some(with.clone()))?);
    }
    restack(compiler, &arrivals, before, &with);
    for arrival in arrivals {
        match arrival.from {
            Some((old, options)) => {
                compiler.builder.morph(old, arrival.sprite, &options);
                compiler.builder.end(old, compiler.builder.now().ticks);
            }
            None => compiler.enter(arrival.sprite, arrival.enter.as_ref(), Some(&arrival.with))?,
        }
    }
    set_stage(compiler, call.field(&slide.camera), call.field(&slide.background), &with)?;
    compiler.builder.await_also(Timeline::ROOT, Timing::new(compiler.builder.now(), &with).end());
    compiler.slides.set_exits(exits);
    Ok(compiler.late_children_task().into_iter().chain(steps).collect())
}

fn arrive(
    compiler: &mut Compiler,
    name: &Arc<str>,
    child: &[Field],
    defaults: &ChildDefaults,
    exits: &mut Vec<(InstanceId, Field)>,
) -> Result<Arrival> {
    let Some(Field { entry, scope, .. }) = child.last() else { return Err(crate::source::Diagnostic::consequence()) };
    compiler.count_action(entry.key_span)?;
    let mut payload = compiler.child_payload(child, Timeline::ROOT)?;
    let with = compiler.with(payload.fields.take(WITH.name)).unwrap_or_else(|| defaults.with.clone());
    let [enter, exit] = [(ENTER, &defaults.enter), (EXIT, &defaults.exit)].map(|(own, default)| {
        payload.fields.take(own.name).or_else(|| default.clone().filter(|_| payload.kind.is_visual()))
    });
    let options =
        compiler.morph_options(payload.fields.take(SIZING.name), payload.fields.take(PAIRING.name), Some(&with))?;
    let mut old = compiler.builder.names().get(Timeline::ROOT, name);
    if let Some(unlike) = old.take_if(|old| compiler.builder[*old].kind.is_visual() != payload.kind.is_visual()) {
        compiler.leave(unlike, None, Some(&with))?;
    }
    if old.is_none() {
        compiler.claim(Timeline::ROOT, name, entry.key_span)?;
    }
    let sprite =
        compiler.build(Timeline::ROOT, name, payload, old.map_or(Inherit::Nothing, Inherit::Identity), scope)?;
    exits.extend(exit.map(|exit| (sprite, exit)));
    Ok(Arrival { sprite, with, enter, from: old.zip(options) })
}

/// Draws the slide's children in the order in which it lists them, and what leaves or is kept where it was among them.
fn restack(compiler: &mut Compiler, arrivals: &[Arrival], before: Vec<InstanceId>, with: &Arc<Animation>) {
    let old_ranks = arrivals
        .iter()
        .filter_map(|arrival| arrival.from.as_ref())
        .map(|(old, _)| compiler.builder.with_model(*old, |old| old.rank()));
    if !old_ranks.is_sorted() {
        compiler
            .builder
            .restack(Timeline::ROOT, Restack { timing: Timing::new(compiler.builder.now(), with), swap: None });
    }
    let listed = arrivals.iter().map(|arrival| arrival.sprite).collect();
    let stack = weave(listed, before, |sprite| compiler.builder[*sprite].identity);
    let new: FxHashSet<_> = arrivals.iter().map(|arrival| arrival.sprite).collect();
    // There have been at least this many instances, so whatever is created later still comes out on top.
    for (sprite, rank) in stack.into_iter().zip(0..) {
        if new.contains(&sprite) {
            compiler.builder.set_rank(sprite, rank);
        } else if compiler.builder.with_model(sprite, |sprite| sprite.rank()) != rank {
            compiler.builder.jump(sprite, &RANK, Value::Number(rank.into()));
        }
    }
}

/// The camera and the background are as the slide gives them, or else go home.
fn set_stage(
    compiler: &mut Compiler,
    camera: Option<Field>,
    background: Option<Field>,
    with: &Arc<Animation>,
) -> Result<()> {
    let home = CAMERA.props().map(|prop| (Timeline::CAMERA, prop, Target::Derived));
    for (sprite, prop, target) in
        home.chain([(Timeline::ROOT, &BACKGROUND.prop, Target::Const(compiler.slides.home_background().clone()))])
    {
        let is_home = match (&target, compiler.builder[sprite].target(prop)) {
            (Target::Const(home), now) => now.is_const(home) || matches!(now, Target::Live(_)),
            (_, now) => matches!(now, Target::Derived),
        };
        if !is_home {
            compiler.builder.aim(sprite, prop, Aim::Own(target), Some(with));
        }
    }
    let mut assignments: Vec<Assignment> = Vec::new();
    if let Some(camera) = camera {
        let (node, scope) = compiler.follow(&camera.entry.value, &camera.scope)?;
        let entries = node
            .as_map()
            .ok_or_else(|| node.expected("the camera's properties, such as `{zoom: 2}` or `{fit: chart}`"))?;
        assignments = compiler.assignments(Some(Timeline::CAMERA), entries, &scope);
    }
    if let Some(background) = background {
        assignments.push(compiler.assignment(
            Timeline::ROOT,
            &BACKGROUND,
            &background.entry.value,
            &background.scope,
        )?);
    }
    compiler.assign(assignments, Some(with))
}
