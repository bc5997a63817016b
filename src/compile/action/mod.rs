//! The verbs. Each is declared, and run, in one file.

mod condition;
pub mod create;
mod destroy;
mod include;
mod morph;
mod motion;
mod narration;
mod parallel;
mod repeat;
pub mod set;
pub mod slide;
mod slide_stage;
mod snapshot;
mod steps;
mod transition;
pub mod wait;

use std::sync::Arc;

use super::Compiler;
use super::read::fields::Field;
use super::read::scope::Scope;
use super::scheduler::Task;
use super::syntax::{Call, Declared, Statement, Verb};
use crate::motion::Animation;
use crate::source::{Code, Diagnostic, Node, Result, Span};
use crate::timeline::{InstanceId, Timeline};

pub static VERBS: &[&Verb] = &[
    create::Create::VERB,
    set::Set::VERB,
    morph::MorphAction::VERB,
    transition::Transition::VERB,
    motion::MotionAction::VERB,
    destroy::Destroy::VERB,
    destroy::Detach::VERB,
    destroy::Attach::VERB,
    wait::Wait::VERB,
    wait::Pause::VERB,
    slide::SlideAction::VERB,
    repeat::For::VERB,
    condition::If::VERB,
    parallel::Parallel::VERB,
    include::Include::VERB,
    snapshot::TakeSnapshot::VERB,
    snapshot::Restore::VERB,
];

impl Compiler {
    /// Runs one action, and returns what its cursor is to do next.
    pub(super) fn act(&mut self, statement: &Statement, scope: &Scope) -> Vec<Task> {
        let is_top_level = self.scheduler.may_stop();
        let before = self.builder.now().action;
        let span = statement.span();
        let tasks = self.transact(scope, span, |this| {
            this.count_action(span)?;
            let call = statement.read(scope, &mut |node, scope| this.follow(node, scope))?;
            this.builder.set_action_span(call.span());
            if scope.root == Timeline::ROOT && this.slides.skips(call.action.act.effect()) {
                return Ok(Vec::new());
            }
            call.action.act.run(this, &call)
        });
        if is_top_level && tasks.is_some() {
            self.builder.list_action(before, span);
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
