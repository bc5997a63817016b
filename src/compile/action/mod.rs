//! The verbs. Each is declared, and run, in one file.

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

use std::sync::Arc;

pub(super) use create::{Create, create_child};
pub(super) use repeat::{Rounds, whole};
pub use slide::CHILD_FIELDS as SLIDE_CHILD_FIELDS;
pub(super) use slide::Exit;
pub(super) use snapshot::Snapshot;

use super::Compiler;
use super::read::payload::Field;
use super::read::scope::Scope;
use super::scheduler::Task;
use super::syntax::{Call, Declared, Statement, Verb};
use crate::motion::Animation;
use crate::source::{Code, Diagnostic, Node, Result, Span};
use crate::timeline::{self, InstanceId, Timeline};

pub static VERBS: &[&Verb] = &[
    create::Create::VERB,
    set::Set::VERB,
    morph::Morph::VERB,
    transition::Transition::VERB,
    motion::Motion::VERB,
    destroy::Destroy::VERB,
    destroy::Detach::VERB,
    destroy::Attach::VERB,
    wait::Wait::VERB,
    wait::Pause::VERB,
    slide::Slide::VERB,
    repeat::For::VERB,
    parallel::Parallel::VERB,
    include::Include::VERB,
    snapshot::TakeSnapshot::VERB,
    snapshot::Restore::VERB,
];

/// What is left of an action after it has waited.
pub(super) type Work = Box<dyn FnOnce(&mut Compiler) -> Vec<Task>>;

impl Compiler {
    /// Runs one action, and returns what its cursor is to do next.
    pub(super) fn act(&mut self, statement: &Statement, scope: &Scope) -> Vec<Task> {
        let (is_top_level, before) = (self.scheduler.may_stop, self.now.action);
        let span = statement.span();
        let tasks = self.transact(scope, span, |this| {
            this.count_action(span)?;
            let call = statement.read(scope, &mut |node, scope| this.follow(node, scope))?;
            this.transaction.span = call.span();
            call.action.act.run(this, &call)
        });
        if is_top_level && tasks.is_some() {
            self.timeline
                .actions
                .push(timeline::Action { moment: timeline::Moment { action: before, ..self.now }, span });
        }
        tasks.unwrap_or_else(|| {
            self.recover(statement, scope);
            Vec::new()
        })
    }

    /// Reads `with`, if there is one.
    fn with(&mut self, field: Option<Field>) -> Option<Arc<Animation>> {
        let field = field?;
        let animation = self.animation(&field.entry.value, &field.scope);
        self.attempt(animation, &field.scope)
    }

    /// Refuses what is not a sprite of the story's own making.
    fn ordinary(&self, sprite: InstanceId, call: &Call, span: Span) -> Result<InstanceId> {
        if sprite != Timeline::CAMERA && sprite != call.scope.root {
            return Ok(sprite);
        }
        let name = if sprite == Timeline::CAMERA { "the camera" } else { "`self`" };
        Err(Diagnostic::error(Code::BadValue, span, format!("`{}` cannot act on {name}", call.action.verb.name))
            .hint("change it with `set`"))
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
