//! The actions of a story, one to a file.

mod camera;
mod create;
mod destroy;
mod include;
mod morph;
mod motion;
mod parallel;
mod repeat;
mod set;
mod slide;
mod snapshot;
mod steps;
mod transition;
mod wait;
mod written;

use std::sync::Arc;

pub(super) use create::create_child;
pub(super) use repeat::{Rounds, whole};
pub(super) use slide::Exit;
pub(super) use snapshot::Snapshot;
pub use written::{Written, verb_of};

use super::Compiler;
use super::read::payload::{Field, Fields};
use super::read::scope::Scope;
use super::scheduler::Task;
use crate::motion::Animation;
use crate::source::{Code, Content, Diagnostic, Entry, Node, Result, Span, suggest};
use crate::timeline::{self, InstanceId, Timeline};

pub struct Verb {
    pub name: &'static str,
    pub doc: &'static str,
    /// A short, whole use of it.
    pub example: &'static str,
    pub subject: Subject,
    /// Its own fields, which may stand inside its payload or beside it.
    pub fields: &'static [&'static str],
    run: fn(&mut Compiler, &Action) -> Result<Vec<Task>>,
}

/// Whether an action takes a name after `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Never,
    Optional,
    Required,
}

pub static VERBS: &[&Verb] = &[
    &create::CREATE,
    &set::SET,
    &morph::MORPH,
    &transition::TRANSITION,
    &motion::MOTION,
    &destroy::DESTROY,
    &destroy::DETACH,
    &destroy::ATTACH,
    &wait::WAIT,
    &wait::PAUSE,
    &slide::SLIDE,
    &repeat::FOR,
    &parallel::PARALLEL,
    &include::INCLUDE,
    &snapshot::SNAPSHOT,
    &snapshot::RESTORE,
];

/// What is left of an action after it has waited.
pub(super) type Work = Box<dyn FnOnce(&mut Compiler) -> Vec<Task>>;

/// An action as it is written.
#[derive(Clone)]
struct Action {
    verb: &'static Verb,
    /// All of it.
    node: Node,
    /// The key that names it.
    span: Span,
    /// What follows the `@`.
    subject: Option<Node>,
    body: Node,
    beside: Vec<Entry>,
    scope: Scope,
}

fn unknown_action(entry: &Entry) -> Diagnostic {
    let name = entry.key.split('@').next().unwrap_or_default();
    let hint = match name.split_once(' ').and_then(|(first, _)| verb_of(first)) {
        Some(verb) => format!("write it like `{}`", verb.example),
        None => suggest(name, VERBS.iter().map(|verb| verb.name), "the actions are"),
    };
    Diagnostic::error(Code::UnknownAction, entry.key_span, format!("there is no action `{name}`")).hint(hint)
}

impl Compiler {
    /// Runs one action, and returns what its cursor is to do next.
    pub(super) fn act(&mut self, node: &Node, scope: &Scope) -> Vec<Task> {
        let (is_top_level, before) = (self.scheduler.may_stop, self.now.action);
        let tasks = self.transact(scope, node.span, |this| {
            this.count_action(node.span)?;
            let action = this.read_action(node, scope)?;
            this.transaction.span = action.span;
            (action.verb.run)(this, &action)
        });
        if is_top_level && tasks.is_some() {
            self.timeline
                .actions
                .push(timeline::Action { moment: timeline::Moment { action: before, ..self.now }, span: node.span });
        }
        tasks.unwrap_or_else(|| {
            self.doubt_action(node, scope);
            Vec::new()
        })
    }

    fn read_action(&mut self, node: &Node, scope: &Scope) -> Result<Action> {
        let (node, scope) = self.follow(node, scope)?;
        // A bare word is an action with no body.
        let whole = match &node.content {
            Content::Text(key, _) => {
                Node { span: node.span, content: Content::Map([Entry::implied(key, Node::null(node.span))].into()) }
            }
            _ => node.clone(),
        };
        let entries = whole.as_map().filter(|entries| !entries.is_empty()).ok_or_else(|| {
            Diagnostic::error(Code::UnknownAction, node.span, "this is not an action")
                .hint("write one such as `- wait: 1s`")
        })?;
        let written @ Written { verb, entry, .. } = Written::of(&whole).ok_or_else(|| unknown_action(&entries[0]))?;
        let subject = written.subject().map(|subject| subject.key_node());
        let beside: Vec<Entry> = entries.iter().filter(|other| other.key != entry.key).cloned().collect();
        let usage = format!("write it like `{}`", verb.example);
        match (verb.subject, &subject) {
            (Subject::Required, None) => {
                return Err(entry.key_node().invalid(format!("`{}` needs a name after `@`", verb.name)).hint(usage));
            }
            (Subject::Never, Some(subject)) => {
                return Err(subject.invalid(format!("`{}` takes no name after `@`", verb.name)).hint(usage));
            }
            _ => {}
        }
        if let Some(stray) = beside.iter().find(|other| !verb.fields.contains(&&*other.key)) {
            let error = stray.unknown(&format!("`{}`", verb.name), verb.fields.iter().copied());
            let error = match verb_of(&stray.key) {
                Some(_) => error.hint("this starts another action: put `- ` before it"),
                None if entry.value.is_null() || super::read::payload::is_field(&stray.key) => {
                    error.hint(format!("indent it further, so that it is inside `{}`", entry.key))
                }
                None => error,
            };
            return Err(error);
        }
        Ok(Action { verb, node: node.clone(), span: entry.key_span, subject, body: entry.value.clone(), beside, scope })
    }

    /// Reads `with`, if there is one.
    fn with(&mut self, field: Option<Field>) -> Option<Arc<Animation>> {
        let field = field?;
        let animation = self.animation(&field.entry.value, &field.scope);
        self.attempt(animation, &field.scope)
    }

    /// Refuses what is not a sprite of the story's own making.
    fn ordinary(&self, sprite: InstanceId, action: &Action, span: Span) -> Result<InstanceId> {
        if sprite != Timeline::CAMERA && sprite != action.scope.root {
            return Ok(sprite);
        }
        let name = if sprite == Timeline::CAMERA { "the camera" } else { "`self`" };
        Err(Diagnostic::error(Code::BadValue, span, format!("`{}` cannot act on {name}", action.verb.name))
            .hint("change it with `set`"))
    }
}

impl Action {
    /// The entries of its payload and those beside it. The payload may be left empty.
    fn fields(&self, compiler: &mut Compiler) -> Result<Fields> {
        let (body, scope) = compiler.follow(&self.body, &self.scope)?;
        let mut fields = Fields::default();
        if !body.is_null() {
            fields.extend(body.as_map().ok_or_else(|| self.malformed(&body))?, &scope, false);
        }
        fields.extend(&self.beside, &self.scope, false);
        fields.refuse_repeats().map(|()| fields)
    }

    /// As `fields`, for an action that has no others than its own.
    fn own_fields(&self, compiler: &mut Compiler) -> Result<Fields> {
        let fields = self.fields(compiler)?;
        self.refuse_others(&fields).map(|()| fields)
    }

    fn refuse_others(&self, fields: &Fields) -> Result<()> {
        let unknown = fields.0.iter().find(|field| !self.verb.fields.contains(&&*field.entry.key));
        unknown.map_or(Ok(()), |field| {
            Err(field.entry.unknown(&format!("`{}`", self.verb.name), self.verb.fields.iter().copied()))
        })
    }

    /// For an action on names: the names, from after the `@` or else from the payload, and its fields.
    fn operands(&self, compiler: &mut Compiler) -> Result<(Node, Fields)> {
        if let Some(subject) = &self.subject {
            return Ok((subject.clone(), self.own_fields(compiler)?));
        }
        if self.body.is_null() || self.body.as_map().is_some() {
            return Err(self.malformed(&self.body));
        }
        let mut fields = Fields::default();
        fields.extend(&self.beside, &self.scope, false);
        Ok((self.body.clone(), fields))
    }

    fn malformed(&self, node: &Node) -> Diagnostic {
        node.expected(&format!("it like `{}`", self.verb.example))
    }

    fn missing(&self, what: &str) -> Diagnostic {
        Diagnostic::error(Code::BadValue, self.span, format!("`{}` needs {what}", self.verb.name))
            .hint(format!("write it like `{}`", self.verb.example))
    }
}

impl Field {
    fn read(&self, compiler: &mut Compiler) -> Result<Node> {
        compiler.once(&self.entry.value, &self.scope)
    }

    fn as_source(&self) -> (&Node, &Scope) {
        (&self.entry.value, &self.scope)
    }
}
