//! From a payload to instances.

use std::rc::Rc;
use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};

use super::Compiler;
use super::document::Document;
use super::payload::{Field, Fields, Payload, is_field};
use super::scheduler::SpriteStory;
use super::scope::{Defaults, Scope, Type};
use crate::motion::{Animation, Ticks};
use crate::source::{Code, Diagnostic, Entry, MAX_NESTING, Node, Result, Span, too_deep};
use crate::sprite::common::{ALONG, BOX, COLOR, DETACHED, H, SPACE, W, X, Y};
use crate::sprite::layer::{AXES, CLIP, LAYOUT, Layout, ORIGIN, RANGE, UNION};
use crate::sprite::shape::{FILL, STROKE, TRIM_MODE, TrimWay, path};
use crate::sprite::text::TEXT;
use crate::sprite::{Body, Primary, Sizing};
use crate::timeline::{Instance, InstanceId, Origin, Timeline};
use crate::value::{Choice, FromValue, Paint, Prop, SpriteId, Target, Value, read};

/// What the running action has done.
#[derive(Default)]
pub struct Batch {
    pub first_new: InstanceId,
    pub span: Span,
    pub has_failed: bool,
    pub touched: Vec<InstanceId>,
    /// The properties that the story wrote, and where.
    pub written: Vec<(InstanceId, &'static Prop, Span)>,
    /// The properties that it set out to change, whether or not their values could be read.
    pub meant: Vec<(InstanceId, &'static Prop)>,
    /// The scope in which each new instance was written, where that is not the action's.
    pub scopes: Vec<(InstanceId, Scope)>,
    /// Layers whose children may have moved, each with the layer that it was before.
    pub reflows: Vec<(InstanceId, InstanceId, Arc<Animation>)>,
    pub awaited: Vec<(InstanceId, Ticks)>,
    pub stories: Vec<SpriteStory>,
    /// The `steps` of payloads, if the action takes them.
    pub steps: Option<Vec<(InstanceId, Field)>>,
    /// Fields that read other sprites, to be read again when all the new ones exist.
    unsettled: Vec<(InstanceId, &'static Prop, Field)>,
    unfinished: Vec<InstanceId>,
}

impl Batch {
    pub fn begin(&mut self, first_new: InstanceId, span: Span) {
        // These keep their room from one action to the next.
        let (mut touched, mut written) = (std::mem::take(&mut self.touched), std::mem::take(&mut self.written));
        touched.clear();
        written.clear();
        let mut meant = std::mem::take(&mut self.meant);
        meant.clear();
        *self = Self { first_new, span, touched, written, meant, ..Self::default() };
    }
}

/// What a new sprite takes from the one whose place it takes.
#[derive(Clone, Copy)]
pub enum Heritage {
    Nothing,
    /// Only its identity, as a child of its layer's replacement does.
    Namesake(InstanceId),
    /// Its identity, with its space and its place in the drawing order.
    Identity(InstanceId),
    /// Its identity, and every property that the payload leaves out.
    Everything(InstanceId),
}

impl Heritage {
    fn old(self) -> Option<InstanceId> {
        if let Self::Namesake(old) | Self::Identity(old) | Self::Everything(old) = self { Some(old) } else { None }
    }
}

impl Compiler {
    /// Makes a sprite with its children. [`Self::settle`] completes all those of one action.
    pub fn build(
        &mut self,
        parent: InstanceId,
        name: &Arc<str>,
        mut payload: Payload,
        heritage: Heritage,
        scope: &Scope,
    ) -> Result<InstanceId> {
        let span = payload.type_entry.key_span;
        if std::iter::successors(Some(parent), |layer| self.timeline[*layer].parent).count() > MAX_NESTING {
            // A layer that holds itself twice would get here in more ways than can be counted.
            return Err(self.give_up(too_deep(span, "layers are nested")));
        }
        let id = self.add_instance(&payload, name, Some(parent), heritage.old());
        self.batch.unfinished.push(id);
        if scope.trace().next().is_some() {
            self.batch.scopes.push((id, scope.clone()));
        }
        if let Some(steps) = &mut self.batch.steps {
            steps.extend(payload.fields.take("steps").map(|field| (id, field)));
        }
        let defaults = self.defaults(&payload, scope);
        if let Some(document) = payload.document.clone() {
            self.open_file(id, &document, &mut payload.fields, &defaults, heritage, scope)?;
        }
        let children = if payload.kind.is_layer() { payload.fields.take_all("children") } else { Vec::new() };
        let mut given = self.write_fields(id, payload.fields, Vec::new());
        if let Heritage::Everything(old) = heritage {
            self.inherit(id, old, &mut given);
        }
        if let Heritage::Identity(old) | Heritage::Everything(old) = heritage {
            self.carry_over(id, old, &mut given)?;
        }
        let given = self.write_fields(id, defaults, given);
        self.complete(id, &given, &payload.type_entry, scope)?;
        self.build_children(id, children, heritage.old())?;
        Ok(id)
    }

    pub fn add_instance(
        &mut self,
        payload: &Payload,
        name: &Arc<str>,
        parent: Option<InstanceId>,
        old: Option<InstanceId>,
    ) -> InstanceId {
        let timeline = &mut self.timeline;
        let id = InstanceId(timeline.instances.len() as u32);
        let identity = old.map_or(SpriteId(timeline.identities.len() as u32), |old| timeline[old].identity);
        timeline.identities.resize_with(timeline.identities.len().max(identity.0 as usize + 1), Default::default);
        timeline.identities[identity.0 as usize].push(id);
        let Entry { key, key_span, .. } = &payload.type_entry;
        timeline.instances.push(Instance::new(
            payload.kind,
            key.clone(),
            name.clone(),
            *key_span,
            identity,
            parent,
            self.now.step,
        ));
        timeline[id].rank = id.0;
        self.batch.touched.push(id);
        if let Some(parent) = parent {
            timeline[parent].children.iter_mut().for_each(|children| children.all.push(id));
            self.batch.touched.push(parent);
            self.names.set(parent, name, Some(id));
        }
        id
    }

    /// Builds a layer's children. Each that has a namesake in `old` takes on its identity.
    pub fn build_children(&mut self, layer: InstanceId, lists: Vec<Field>, old: Option<InstanceId>) -> Result<()> {
        for (name, child) in self.children(lists)? {
            let Some(Field { entry, scope, .. }) = child.last() else { continue };
            self.count_action(entry.key_span)?;
            let built = self.child_payload(&child, layer).and_then(|payload| {
                let namesake = old.and_then(|old| self.namesake(old, &name, payload.kind));
                self.build(
                    layer,
                    &name,
                    payload,
                    namesake.map_or(Heritage::Nothing, Heritage::Namesake),
                    &scope.in_layer(layer),
                )
            });
            if self.attempt(built, scope).is_none() {
                self.names.concern(layer, &name);
                self.names.doubt(layer, &name);
            }
        }
        Ok(())
    }

    /// The theme's defaults for a payload's type, strongest first.
    fn defaults(&self, payload: &Payload, scope: &Scope) -> Fields {
        let own = payload.document.as_ref().map_or(Type::Builtin(payload.kind), |document| Type::File(document.file));
        let of_text =
            payload.kind.picture().is_some_and(|picture| picture.takes_text_defaults).then_some(Type::Builtin(&TEXT));
        let mut fields = Fields::default();
        for wanted in std::iter::once(own).chain(of_text) {
            for theme in scope.themes() {
                for Defaults { fields: entries, .. } in
                    theme.defaults.borrow().iter().rev().filter(|defaults| defaults.of == wanted)
                {
                    let applies = |entry: &&Entry| {
                        payload.document.is_some()
                            || payload.kind.prop(&entry.key).is_some_and(|prop| wanted == own || TEXT.has(prop))
                    };
                    fields.extend(entries.iter().filter(applies), &scope.themed(theme), true);
                }
            }
        }
        fields
    }

    /// Starts one use of a sprite file: fixes its params, and puts its own fields under the payload's.
    fn open_file(
        &mut self,
        id: InstanceId,
        document: &Rc<Document>,
        fields: &mut Fields,
        defaults: &Fields,
        heritage: Heritage,
        scope: &Scope,
    ) -> Result<()> {
        let span = self.timeline[id].span;
        scope.check_use(document, span)?;
        let inner = scope.inside(document, span, id);
        let same_file = match heritage {
            Heritage::Everything(old) => self.timeline[old]
                .origin
                .as_ref()
                .filter(|origin| origin.file == document.file)
                .map(|origin| origin.params.clone()),
            _ => None,
        };
        for (index, param) in document.params.iter().enumerate() {
            // The first param is the primary, which is never inherited.
            let inherited = same_file.as_ref().filter(|_| index > 0).map(|params| params[index].1.clone());
            let value = match (fields.take(&param.key).as_ref(), inherited, defaults.get(&param.key)) {
                (None, Some(inherited), _) => inherited,
                (Some(field), ..) | (None, None, Some(field)) if field.entry.value.is_null() => {
                    return Err(field.entry.value.expected("a value"));
                }
                (Some(field), ..) | (None, None, Some(field)) => self.once(&field.entry.value, &field.scope)?,
                (None, None, None) => continue,
            };
            inner.theme.fix(&param.key, value);
        }
        self.open_theme(document, &inner);
        let opened = self.read_file_header(id, document, fields, &inner);
        opened.map_err(|error| error.traced(inner.trace()))
    }

    fn read_file_header(
        &mut self,
        id: InstanceId,
        document: &Rc<Document>,
        fields: &mut Fields,
        inner: &Scope,
    ) -> Result<()> {
        let mut params = Vec::new();
        for param in document.params.iter() {
            let use_of = Node {
                span: param.key_span,
                content: crate::source::Content::Text(format!("${}", param.key).into(), crate::source::Style::Plain),
            };
            params.push((param.key.clone(), self.once(&use_of, inner)?));
        }
        if let Some(foreground) = &document.foreground {
            inner.theme.foreground.replace(Some(Paint::read(&self.once(foreground, inner)?)?));
        }
        let sizing =
            document.sizing.as_ref().map_or(Ok(Sizing::Auto), |sizing| Sizing::read(&self.once(sizing, inner)?))?;
        self.timeline[id].origin = Some(Box::new(Origin { file: document.file, params, sizing }));
        let entry = |key: &str, value: Node| Entry { key: key.into(), key_span: value.span, value };
        fields.extend(&document.properties, inner, false);
        if let Some(size) = &document.size {
            let [width, height] = self.sides(size, inner)?;
            fields.extend(&[entry("w", width), entry("h", height)], inner, false);
        }
        fields.extend(&document.children.clone().map(|children| entry("children", children)), inner, false);
        let period = document.period.as_ref().map(|period| self.period(period, inner)).transpose()?;
        if !document.story.is_empty() {
            self.batch.stories.push(SpriteStory {
                owner: id,
                actions: document.story.clone(),
                scope: inner.clone(),
                period,
            });
        }
        Ok(())
    }

    pub fn period(&mut self, node: &Node, scope: &Scope) -> Result<Ticks> {
        match read::duration(&self.once(node, scope)?)? {
            Ticks::ZERO => Err(node.invalid("a loop cannot be empty").hint("give it a duration, such as `2s`")),
            period => Self::within_limit(period, node.span),
        }
    }

    /// Writes the fields whose properties are not among `given`, and returns all that are given then.
    pub fn write_fields(
        &mut self,
        id: InstanceId,
        fields: Fields,
        mut given: Vec<&'static Prop>,
    ) -> Vec<&'static Prop> {
        let instance = &self.timeline[id];
        let (kind, is_top_level) = (instance.kind, instance.parent == Some(Timeline::ROOT));
        for field in fields.0 {
            let Entry { key, key_span, value } = &field.entry;
            let Some(prop) = kind.prop(key) else {
                let is_param = self.timeline[id]
                    .origin
                    .as_ref()
                    .is_some_and(|origin| origin.params.iter().any(|param| param.0 == *key));
                if !(field.is_styled && (is_param || is_field(key))) {
                    self.fail(self.unknown_field(id, key, *key_span), &field.scope);
                }
                continue;
            };
            if given.contains(&prop) || *prop == *SPACE && !is_top_level && field.is_styled {
                continue;
            }
            if *prop == *SPACE && !is_top_level {
                self.fail(no_space(*key_span), &field.scope);
            }
            given.push(prop);
            self.excuse_if_optional(id, prop, value);
            let target = prop.ty.target(value, &mut self.reader(&field.scope, id));
            let is_settled = matches!(target, Ok(Target::Const(_)));
            if let Ok(target) = target {
                self.write(id, prop, target, None, value.span);
            }
            if !is_settled {
                self.batch.unsettled.push((id, prop, field));
            }
        }
        given
    }

    fn inherit(&mut self, id: InstanceId, old: InstanceId, given: &mut Vec<&'static Prop>) {
        let (new, was) = (&self.timeline[id], &self.timeline[old]);
        let (kind, is_file) = (new.kind, new.origin.is_some());
        let lays_out = new.is_given(&LAYOUT) || !is_file && was.is_given(&LAYOUT);
        // A file says for itself how large it is, and so do the children of a group, or of a layout that hugged them.
        let is_canvas = if lays_out {
            was.is_given(&LAYOUT)
        } else {
            given.contains(&&*W) || !is_file && (given.contains(&&*H) || new.is_given(&RANGE) || was.is_given(&RANGE))
        };
        let (places_itself, sizes_itself) = match &kind.body {
            Body::Shape(shape) => (shape.is_traced() && !given.contains(&&*path::VIEW_BOX), false),
            Body::Layer => (!lays_out && !is_canvas, is_file || !is_canvas),
            Body::Picture(picture) => (false, picture.sizes_itself),
            Body::Nothing => (false, false),
        };
        let is_moved = places_itself || given.contains(&&*X) || given.contains(&&*Y);
        let follows = self.is_following(old);
        let is_line = kind.shape().is_some_and(|shape| shape.is_line);
        let was_placed_by_content = self.with_model(old, |old| old.is_placed_by_content());
        let mut inherited = Vec::new();
        for prop in kind.props().filter(|prop| prop.inherited && !given.contains(prop) && was.kind.has(prop)) {
            let (is_position, is_size) = (BOX[..2].contains(&prop), BOX[2..].contains(&prop));
            let target = match was.target(prop) {
                _ if is_position && places_itself || is_size && (places_itself || sizes_itself) => continue,
                _ if *prop == *ALONG && is_moved || *prop == *FILL && is_line => continue,
                // A file says for itself what its layer looks like.
                _ if is_file && kind.own.contains(&prop) => continue,
                Target::Const(Value::Text(_)) if *prop == *CLIP => continue,
                Target::Const(Value::Paint(Paint::None)) if *prop == *STROKE && is_line => continue,
                _ if is_position && follows => Target::Const(self.model(old, prop)),
                Target::Derived if is_size && lays_out && kind.is_layer() => continue,
                Target::Derived if is_size || is_position && was_placed_by_content => {
                    Target::Const(self.model(old, prop))
                }
                Target::Derived => continue,
                target => target.clone(),
            };
            inherited.push((prop, target));
        }
        for (prop, target) in inherited {
            given.push(prop);
            self.write(id, prop, target, None, self.timeline[id].span);
        }
        if self.timeline[old].is_given(&DETACHED) {
            self.jump(id, &DETACHED, self.model(old, &DETACHED));
        }
    }

    /// What goes with an identity: its space, and its place in the drawing order.
    fn carry_over(&mut self, id: InstanceId, old: InstanceId, given: &mut Vec<&'static Prop>) -> Result<()> {
        let space = self.model(old, &SPACE);
        if given.contains(&&*SPACE) && self.model(id, &SPACE) != space {
            return Err(space_change(self.written_at(id, &SPACE)));
        }
        given.push(&SPACE);
        self.timeline[id].rank = self.with_model(old, |old| old.rank());
        if self.timeline[old].is_given(&SPACE) {
            self.jump(id, &SPACE, space);
        }
        Ok(())
    }

    /// Gives a sprite what its type needs and nothing has given it.
    fn complete(&mut self, id: InstanceId, given: &[&'static Prop], named: &Entry, scope: &Scope) -> Result<()> {
        let kind = self.timeline[id].kind;
        let lacks = |prop: &'static Prop| !given.contains(&prop);
        if let Primary::Prop(primary) = kind.primary
            && primary.default == Value::None
            && lacks(primary)
        {
            return Err(named
                .value
                .invalid(format!("`{}` has no value", named.key))
                .hint(format!("write it after the colon. {}", primary.doc)));
        }
        let foreground = Value::Paint(scope.foreground());
        match &kind.body {
            Body::Shape(shape) if shape.is_line && lacks(&STROKE) => self.jump(id, &STROKE, foreground),
            // An absent fill is a value too, which a morph passes on.
            Body::Shape(shape) if lacks(&FILL) && !shape.is_line => {
                self.jump(id, &FILL, if lacks(&STROKE) { foreground } else { Value::Paint(Paint::None) })
            }
            Body::Picture(_) if kind.has(&COLOR) && lacks(&COLOR) => self.jump(id, &COLOR, foreground),
            Body::Layer if Layout::from_value(self.model(id, &LAYOUT)) == Layout::None => {
                match (lacks(&W), lacks(&H), lacks(&RANGE)) {
                    (true, true, true) => self.jump(id, &UNION, Value::Pair(Vec2::ZERO)),
                    (false, false, _) => {}
                    _ => {
                        let hint = "give it both, as in `layer: 400x300`; with neither, and no `range`, it is a group";
                        return Err(named.key_node().invalid("this layer needs both `w` and `h`").hint(hint));
                    }
                }
            }
            _ => {}
        }
        if lacks(&RANGE) && !lacks(&AXES) && self.model(id, &AXES) != Value::None {
            let hint = "give it one, as in `range: [[-5, 5], [0, 10]]`";
            return Err(named.key_node().invalid("this layer has `axes` but no `range`").hint(hint));
        }
        if kind.is_layer() && !lacks(&RANGE) {
            // For its axes. A story cannot name it, because `color` is a usual name for a param.
            self.jump(id, &COLOR, Value::Paint(scope.foreground()));
        }
        if kind.shape().is_some_and(|shape| shape.is_line) && lacks(&FILL) {
            self.jump(id, &FILL, Value::Paint(Paint::None));
        }
        if *kind == path::PATH && lacks(&TRIM_MODE) {
            self.jump(id, &TRIM_MODE, TrimWay::Single.into());
        }
        Ok(())
    }

    /// Completes the new sprites, now that each can name all the others.
    pub fn settle(&mut self) -> Result<()> {
        let is_alone = self.batch.unfinished.len() == 1;
        for (id, prop, field) in std::mem::take(&mut self.batch.unsettled) {
            if !is_alone || !self.timeline[id].is_given(prop) {
                let target = prop.ty.target(&field.entry.value, &mut self.reader(&field.scope, id));
                if let Some(target) = self.attempt(target, &field.scope) {
                    self.write(id, prop, target, None, field.entry.value.span);
                }
            }
        }
        self.checkpoint()?;
        // Children come first, because a group's box is their union.
        while let Some(id) = self.batch.unfinished.pop() {
            if self.timeline[id].is_given(&ALONG) {
                self.follow_route(id, None);
            }
            if self.timeline[id].is_given(&UNION) {
                let union = self.with_model(id, |group| {
                    let boxes = group
                        .children()
                        .into_iter()
                        .filter(|child| child.instance.kind.is_visual())
                        .map(|child| child.box_bounds(Affine::IDENTITY));
                    boxes
                        .reduce(|a, b| a.union(b))
                        .unwrap_or_else(|| Rect::from_origin_size(group.centre_for_children(), (0.0, 0.0)))
                });
                self.jump(id, &ORIGIN, Value::Pair(union.origin().to_vec2()));
                self.jump(id, &UNION, Value::Pair(union.size().to_vec2()));
            }
        }
        Ok(())
    }
}

pub fn no_space(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnknownField, span, "only a top-level sprite has `space`")
        .hint("give it to the outermost layer")
}

pub fn space_change(span: Span) -> Diagnostic {
    Diagnostic::error(Code::SpaceChange, span, "a sprite's `space` is fixed for life")
        .hint("destroy it, and create it again in the other space")
}
