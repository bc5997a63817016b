//! `slide`: what the whole screen shows.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::narration::{HOLD, VOICE};
use super::slide_stage::set_stage;
use super::wait::stop;
use crate::compile::Compiler;
use crate::compile::build::{Inherit, MorphOptions, With};
use crate::compile::read::fields::{Field, Fields};
use crate::compile::read::theme::DefaultsKey;
use crate::compile::scheduler::Task;
use crate::compile::syntax::{
    Act, Arg, Call, Declared, ENTER, EXIT, Effect, FieldDef, Form, Operand, PAINT, PAIRING, SIZING, STEPS, STYLE,
    SWITCH, Statement, Subject, WITH, field, verb,
};
use crate::motion::Animation;
use crate::scene::weave;
use crate::source::{Diagnostic, Node, Result};
use crate::sprite::common::{KEEP, RANK};
use crate::timeline::{self, InstanceId, Restack, SlideTransition, Timeline, Timing};
use crate::value::{Choice, Value, read};

/// What a slide's own child takes besides the fields of its type.
pub const CHILD_FIELDS: &[FieldDef] = &[WITH, ENTER, EXIT, SIZING, PAIRING, STEPS];

const HIDDEN: FieldDef = field(
    "hidden",
    Form::Words(SWITCH),
    "Whether it and the actions up to the next slide are left out of the talk and its exports.",
);

verb! {
    pub struct SlideAction {
        name: "slide",
        doc: "Pauses, and then says what the whole screen shows: names that are there morph, new ones enter, and the rest leave.",
        example: "slide@intro: {children: {title: {text: Hello}}}",
        subject name: Option<Node> = Subject::Optional(Form::Any),
        operand unknown: Vec<Arg> = Operand::StyledFields,
        fields {
            children: field("children", Form::Children(CHILD_FIELDS), "The sprites that it shows, by name, back to front."),
            notes: field("notes", Form::Any, "The speaker's notes, in Markdown."),
            hidden: HIDDEN,
            camera: field("camera", Form::Camera, "The camera's properties. Without them it returns home."),
            background: field("background", PAINT, "The paint of the canvas during this slide."),
            transition: field("transition", Form::Words(SlideTransition::NAMES), "How it follows the slide before. Only under `morph`, the default, do sprites travel."),
            with: WITH,
            style: STYLE,
            enter: ENTER,
            exit: EXIT,
            steps: STEPS,
            voice: VOICE,
            hold: HOLD,
        }
    }
}

/// What the slide gives a child that does not say for itself.
struct ChildDefaults {
    with: Arc<Animation>,
    /// Whether its sprites travel and fade one by one, rather than its picture as a whole.
    morphs: bool,
    enter: Option<Field>,
    exit: Option<Field>,
}

/// A child of the slide, and how it gets there.
struct Arrival {
    sprite: InstanceId,
    /// For its steps.
    with: Arc<Animation>,
    way: Way,
}

enum Way {
    /// From its namesake, at once if there are no options.
    Morph(InstanceId, Option<MorphOptions>),
    Enter {
        from: Option<Field>,
        with: Option<Arc<Animation>>,
        /// Whether it waits for what leaves, as it does unless it has a `with` of its own.
        may_wait: bool,
    },
}

impl Way {
    fn namesake(&self) -> Option<InstanceId> {
        if let Self::Morph(old, _) = self { Some(*old) } else { None }
    }
}

impl Act for SlideAction {
    fn effect(&self) -> Effect<'_> {
        Effect::Slide { children: self.children.as_ref() }
    }

    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>> {
        compiler.check_may_stop(call.span())?;
        let is_hidden = is_hidden(compiler, self, call)?;
        compiler.slides.reach(is_hidden);
        if compiler.slides.is_skipping() {
            return Ok(Vec::new());
        }
        let slide = self.clone();
        let call = call.clone();
        let later = move |compiler: &mut Compiler| {
            // It takes effect only now, after its pause.
            compiler.builder.postpone_listed_action();
            let tasks = compiler.transact(&call.scope, call.span(), |compiler| show(compiler, slide, is_hidden, &call));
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

/// What the slide's styles and the theme's defaults give, strongest first.
fn styled_fields(compiler: &mut Compiler, slide: &SlideAction, call: &Call) -> Result<Fields> {
    let mut defaults =
        Fields::defaults(&call.scope, DefaultsKey::Slide, |entry| SlideAction::VERB.has_field(&entry.key));
    let mut styled = Fields(Vec::from_iter(call.field(&slide.style).or(defaults.take(STYLE.name))));
    compiler.add_styles(&mut styled)?;
    styled.0.append(&mut defaults.0);
    Ok(styled)
}

fn is_hidden(compiler: &mut Compiler, slide: &SlideAction, call: &Call) -> Result<bool> {
    // A mistake in a style is reported when the slide is shown.
    let field = call.field(&slide.hidden).or_else(|| styled_fields(compiler, slide, call).ok()?.take(HIDDEN.name));
    field.map_or(Ok(false), |field| read::switch(&field.read(compiler)?))
}

/// Takes in the styled fields. Returns the slide's children and those of its styles, strongest first.
fn fill_in(compiler: &mut Compiler, slide: SlideAction, call: &Call) -> Result<(SlideAction, Vec<Field>)> {
    let mut styled = styled_fields(compiler, &slide, call)?;
    // A master's children lie under the slide's own. Of every other field, only the strongest counts.
    let children = call.field(&slide.children).into_iter().chain(styled.take_all("children")).collect();
    let slide = slide.or(&mut styled);
    if let Some(unknown) = slide.unknown.first().map(|arg| &arg.entry).or(styled.0.first().map(|field| &field.entry)) {
        compiler.fail(SlideAction::VERB.unknown_field(unknown), &call.scope);
    }
    Ok((slide, children))
}

/// Adds the slide to the timeline's list.
fn list(
    compiler: &mut Compiler,
    slide: &SlideAction,
    is_hidden: bool,
    call: &Call,
) -> Result<(SlideTransition, Arc<Animation>)> {
    let (scope, start) = (&call.scope, compiler.builder.now());
    let name = slide.name.as_ref().map(|name| read::text(&compiler.once(name, scope)?)).transpose()?;
    let notes = call.field(&slide.notes).map(|notes| compiler.notes(&notes.entry.value, &notes.scope)).transpose();
    let notes = compiler.attempt(notes, scope).flatten();
    let transition = call.field(&slide.transition).map(|field| SlideTransition::read(&field.read(compiler)?));
    let transition = compiler.attempt(transition.transpose(), scope).flatten().unwrap_or(SlideTransition::Morph);
    let smooth = Node::plain(call.span(), "$smooth");
    let with = compiler.with(call.field(&slide.with)).map_or_else(|| compiler.animation(&smooth, scope), Ok)?;
    let timing = Timing::new(start, &with);
    if transition != SlideTransition::None {
        compiler.builder.await_also(Timeline::ROOT, timing.end());
    }
    if !matches!(transition, SlideTransition::Morph | SlideTransition::None) {
        // Like a morph, it has to end on its new picture.
        MorphOptions::new(&with, call.span())?;
    }
    let number = compiler.builder.timeline().slide_count() + usize::from(!is_hidden);
    compiler.builder.add_slide(timeline::Slide { name, number, is_hidden, start, notes, transition, timing });
    Ok((transition, with))
}

fn show(compiler: &mut Compiler, slide: SlideAction, is_hidden: bool, call: &Call) -> Result<Vec<Task>> {
    let scope = &call.scope;
    let replaced = compiler.slides.take_replaced();
    let (slide, children) = fill_in(compiler, slide, call)?;
    let (transition, with) = list(compiler, &slide, is_hidden, call)?;
    let (voice, hold) = compiler.narration(call.field(&slide.voice), call.field(&slide.hold));
    compiler.builder.narrate_slide(voice, hold);
    let morphs = transition == SlideTransition::Morph;
    let children = compiler.children(children)?;

    let mut before = compiler.builder.names().children(Timeline::ROOT);
    compiler.builder.with_view(|view| before.sort_by_cached_key(|sprite| view.sprite(*sprite).rank()));
    let mut leaving = Vec::new();
    for &old in &before {
        let name = compiler.builder[old].name.clone();
        let has_successor = children.contains_key(&name) && !replaced.contains(&name);
        if !has_successor && compiler.builder.model(old, &KEEP) != Value::Switch(true) {
            dismiss(compiler, old, &mut leaving);
        }
    }
    compiler.pending.steps = Some(Vec::new());
    let [enter, exit] = [&slide.enter, &slide.exit].map(|field| call.field(field));
    let defaults = ChildDefaults { with: with.clone(), morphs, enter, exit };
    let (mut arrivals, mut exits) = (Vec::new(), Vec::new());
    for (name, child) in &children {
        compiler.recovery.concern(Timeline::ROOT, name);
        let arrival = arrive(compiler, name, child, &defaults, &mut exits, &mut leaving);
        arrivals.extend(compiler.attempt(arrival, scope));
    }
    compiler.settle()?;
    let animations: FxHashMap<_, _> = arrivals.iter().map(|arrival| (arrival.sprite, arrival.with.clone())).collect();
    let mut steps = compiler.steps(&|sprite| Some(animations.get(&sprite).unwrap_or(&with).clone()))?;
    if let Some(own) = call.field(&slide.steps) {
        steps.extend(compiler.steps_of(None, &own, Some(with.clone()))?);
    }
    let with = morphs.then_some(&with);
    let [leaving_with, entering_with] = with.map_or([None, None], |with| {
        let arrivals = arrivals.iter().map(|arrival| (arrival.way.namesake(), arrival.sprite));
        compiler.builder.slide_phases(with, &leaving, arrivals)
    });
    for old in leaving {
        let exit = compiler.slides.exit_of(old);
        compiler.leave(old, exit.as_ref(), leaving_with.as_ref().or(with))?;
    }
    restack(compiler, &arrivals, before, with);
    arrivals.into_iter().try_for_each(|arrival| bring_in(compiler, arrival, entering_with.as_ref()))?;
    set_stage(compiler, call.field(&slide.camera), call.field(&slide.background), with)?;
    compiler.slides.set_exits(exits);
    Ok(compiler.late_children_task().into_iter().chain(steps).collect())
}

/// Frees a sprite's name at once. How long it has to leave depends on what the slide brings.
fn dismiss(compiler: &mut Compiler, old: InstanceId, leaving: &mut Vec<InstanceId>) {
    let name = compiler.builder[old].name.clone();
    compiler.recovery.concern(Timeline::ROOT, &name);
    compiler.builder.free_name(Timeline::ROOT, &name);
    leaving.push(old);
}

fn arrive(
    compiler: &mut Compiler,
    name: &Arc<str>,
    child: &[Field],
    defaults: &ChildDefaults,
    exits: &mut Vec<(InstanceId, Field)>,
    leaving: &mut Vec<InstanceId>,
) -> Result<Arrival> {
    let Some(Field { entry, scope, .. }) = child.last() else { return Err(Diagnostic::consequence()) };
    compiler.count_action(entry.key_span)?;
    let mut payload = compiler.child_payload(child, Timeline::ROOT)?;
    let is_visual = payload.kind.is_visual();
    let own_with = compiler.with(payload.fields.take(WITH.name));
    let with = own_with.clone().unwrap_or_else(|| defaults.with.clone());
    let morph_with = defaults.morphs.then_some(&with);
    let own_enter = payload.fields.take(ENTER.name);
    let exit = payload.fields.take(EXIT.name).or_else(|| defaults.exit.clone().filter(|_| is_visual));
    let options =
        compiler.morph_options(payload.fields.take(SIZING.name), payload.fields.take(PAIRING.name), morph_with)?;
    let mut old = compiler.builder.names().get(Timeline::ROOT, name);
    if let Some(unlike) = old.take_if(|old| compiler.builder[*old].kind.is_visual() != is_visual) {
        compiler.leave(unlike, None, morph_with)?;
    }
    // Words would drift to the box of an empty placeholder, and linger over what enters.
    if let Some(unlike) = old.take_if(|old| defaults.morphs && compiler.builder[*old].is_blank() != payload.is_blank())
    {
        dismiss(compiler, unlike, leaving);
    }
    if old.is_none() {
        compiler.claim(Timeline::ROOT, name, entry.key_span)?;
    }
    let sprite =
        compiler.build(Timeline::ROOT, name, payload, old.map_or(Inherit::Nothing, Inherit::Identity), scope)?;
    exits.extend(exit.map(|exit| (sprite, exit)));
    let way = old.map(|old| Way::Morph(old, options)).unwrap_or_else(|| {
        // Where the whole picture comes in, a child has an entrance only if it asks for one.
        let enters = defaults.morphs || own_with.is_some() || own_enter.is_some();
        Way::Enter {
            from: own_enter.or_else(|| defaults.enter.clone().filter(|_| is_visual)),
            with: enters.then(|| with.clone()),
            may_wait: is_visual && own_with.is_none(),
        }
    });
    Ok(Arrival { sprite, with, way })
}

/// `late` is the part of the slide's animation that is left for entrances, if they do not have all of it.
fn bring_in(compiler: &mut Compiler, Arrival { sprite, way, .. }: Arrival, late: With) -> Result<()> {
    match way {
        Way::Morph(old, options) => {
            if let Some(options) = options {
                compiler.builder.morph(old, sprite, &options);
            }
            compiler.builder.end(old, compiler.builder.now().ticks);
            Ok(())
        }
        Way::Enter { from, with, may_wait } => {
            let late = late.filter(|_| may_wait);
            // An `enter` need not hide it, as one that only moves it does not.
            if let Some(late) = late.filter(|_| from.is_some()) {
                compiler.builder.hide_for(sprite, late.delay);
            }
            compiler.enter(sprite, from.as_ref(), late.or(with.as_ref()))
        }
    }
}

/// Draws the slide's children in the order in which it lists them, and what leaves or is kept where it was among them.
fn restack(compiler: &mut Compiler, arrivals: &[Arrival], before: Vec<InstanceId>, with: With) {
    let old_ranks = arrivals
        .iter()
        .filter_map(|arrival| arrival.way.namesake())
        .map(|old| compiler.builder.with_model(old, |old| old.rank()));
    if let Some(with) = with.filter(|_| !old_ranks.is_sorted()) {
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
