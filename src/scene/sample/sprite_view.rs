//! The one evaluator of properties, for model and shown values alike.

use std::sync::Arc;

use kurbo::Affine;

use super::sampler::MemoKey;
use super::view::View;
use crate::motion::Ticks;
use crate::resources::Resources;
use crate::sprite::Primary;
use crate::sprite::common::{H, HEADING, IS_LIVE, REVEAL, ROTATION, W, X, Y};
use crate::sprite::media::AGE;
use crate::timeline::{ActionIndex, Aim, Instance, InstanceId};
use crate::value::{FromValue, Prop, Property, Props, Target, Value, World};

/// An instance in a view.
#[derive(Clone, Copy)]
pub struct SpriteView<'a> {
    pub view: View<'a>,
    pub id: InstanceId,
    pub instance: &'a Instance,
}

/// A sprite as its type sees it. `reveal` is what the layers around it have let through.
pub struct SpriteProps<'a> {
    pub sprite: SpriteView<'a>,
    pub reveal: f64,
}

impl<'a> View<'a> {
    pub fn sprite(self, id: InstanceId) -> SpriteView<'a> {
        SpriteView { view: self, id, instance: &self.sampler.timeline[id] }
    }
}

impl<'a> SpriteView<'a> {
    /// Most properties are at their defaults, and inlining makes those constants.
    #[inline(always)]
    pub fn get<T: FromValue>(self, property: &'static Property<T>) -> T {
        match self.default_of(property) {
            Some(default) => T::from_value(default.clone()),
            None => T::from_value(self.own(property)),
        }
    }

    /// A property's default, if it is quick to see that this is its value.
    #[inline(always)]
    fn default_of(self, prop: &'static Prop) -> Option<&'static Value> {
        (!self.instance.may_have_track(prop) && !matches!(prop.default, Value::None)).then_some(&prop.default)
    }

    /// A property as a story reads it, with what layout and `orient` add.
    pub fn value(self, prop: &'static Prop) -> Value {
        match () {
            () if *prop == *W => Value::Number(self.size().width),
            () if *prop == *H => Value::Number(self.size().height),
            () if *prop == *ROTATION && !self.view.is_model => Value::Number(self.get(&ROTATION) + self.get(&HEADING)),
            () => self.own(prop),
        }
    }

    /// A property as its track has it.
    pub fn own(self, prop: &'static Prop) -> Value {
        match self.instance.track(prop) {
            Some(track) => self.track_value(track, track.segments.len()),
            None => self.derived(prop),
        }
    }

    pub fn props(self) -> SpriteProps<'a> {
        SpriteProps { sprite: self, reveal: 1.0 }
    }

    /// Whether a property is a highlight that the sampler leaves out.
    fn is_shown_without(self, prop: &Prop) -> bool {
        self.view.sampler.unhighlighted.contains(&self.id)
            && self.instance.kind.picture().is_some_and(|picture| picture.highlighted_by.contains(&prop))
    }

    pub fn parent(self) -> Option<Self> {
        self.instance.parent.map(|parent| self.view.sprite(parent))
    }

    /// Whether a property has been given a value by now.
    pub(crate) fn is_given(self, prop: &Prop) -> bool {
        !matches!(self.target(prop), Target::Derived)
    }

    /// Where a property is heading by now.
    pub(crate) fn target(self, prop: &Prop) -> &'a Target {
        let Some(track) = self.instance.track(prop) else { return &Target::Derived };
        track.target_among(self.known(&track.segments, |segment| segment.action))
    }

    fn is_live(self) -> bool {
        matches!(self.instance.kind.primary, Primary::Prop(primary) if !self.target(primary).inputs().is_empty())
    }

    /// Whether it has been made and not yet destroyed or replaced, so that its name leads to it.
    pub fn is_named(self) -> bool {
        self.has_happened(self.instance.born) && !self.instance.end.is_some_and(|end| self.has_happened(end.action))
    }

    /// Whether it is named, or its picture is still leaving.
    pub(crate) fn is_present(self) -> bool {
        let is_gone = |action: ActionIndex, at: Ticks| {
            self.has_happened(action) && {
                self.view.sampler.changes_until(at);
                self.moment_for(action).ticks >= at
            }
        };
        self.has_happened(self.instance.born)
            && !self.instance.end.is_some_and(|end| is_gone(end.action, end.last.ticks))
    }

    /// The present children, in the order of their births.
    pub fn children(self) -> Vec<Self> {
        let (mut found, timeline) = (Vec::new(), self.view.sampler.timeline);
        if let Some(children) = &self.instance.children {
            let action = self.view.moment.action;
            let born = children.all.partition_point(|child| timeline[*child].born <= action);
            children.visit(born, action, &mut |child| {
                found.extend(Some(self.view.sprite(child)).filter(|child| child.is_present()))
            });
        }
        found
    }

    /// The value of a property that is not given: its default, or for the box what the content and the parent decide.
    pub(crate) fn derived(self, prop: &'static Prop) -> Value {
        if !matches!(prop.default, Value::None) {
            return prop.default.clone();
        }
        match () {
            () if *prop == *X => Value::Number(self.natural_position().x),
            () if *prop == *Y => Value::Number(self.natural_position().y),
            () if *prop == *W => Value::Number(self.natural_size().width),
            () if *prop == *H => Value::Number(self.natural_size().height),
            () if *prop == *AGE => self.age().map_or(Value::None, |age| Value::Number(age.seconds())),
            () => self.instance.kind.derived(prop, &self.props()),
        }
    }

    /// A side of the box only if the story gives it, and without a morph's way there, so that text does not reflow.
    pub(crate) fn given(self, prop: &'static Prop) -> Value {
        let Some(track) = self.instance.track(prop).filter(|_| self.is_given(prop)) else { return Value::None };
        let Some(index) = self.in_force(track, track.segments.len()) else { return Value::None };
        let segment = &track.segments[index];
        let side = || match &segment.motion {
            _ if matches!(track.target_among(index + 1), Target::Derived) => Value::None,
            Some(motion) if motion.is_seed => self.aim(track, index),
            _ => self.own(prop),
        };
        match (&segment.aim, &segment.motion) {
            (Aim::Own(Target::Const(side)), None) => side.clone(),
            // Any other side can fall back on the content's size, which asks for it again.
            _ => self.view.once(MemoKey::Side(self.id, prop), side).unwrap_or(Value::None),
        }
    }
}

impl Props for SpriteProps<'_> {
    fn value(&self, prop: &'static Prop) -> Value {
        match () {
            () if *prop == *W || *prop == *H => match self.sprite.given(prop) {
                Value::None if *prop == *W => self.sprite.offered_width().map_or(Value::None, Value::Number),
                given => given,
            },
            () if *prop == *REVEAL => Value::Number(self.sprite.get(&REVEAL).clamp(0.0, 1.0) * self.reveal),
            () if *prop == *IS_LIVE => Value::Switch(self.sprite.is_live()),
            () if self.sprite.default_of(prop).is_some() || self.sprite.is_shown_without(prop) => prop.default.clone(),
            () => self.sprite.own(prop),
        }
    }

    fn model(&self, prop: &'static Prop) -> Value {
        self.sprite.view.model().sprite(self.sprite.id).own(prop)
    }

    fn units(&self) -> Affine {
        self.sprite.units()
    }

    fn time(&self) -> f64 {
        self.sprite.view.time()
    }

    fn resources(&self) -> &Arc<Resources> {
        &self.sprite.view.sampler.timeline.resources
    }
}
