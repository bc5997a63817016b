//! The compiler's state, and actions as transactions.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::action::{Exit, Snapshot};
use super::build::names::Names;
use super::build::transaction::Transaction;
use super::read::document::Document;
use super::read::scope::Scope;
use super::scheduler::Scheduler;
use super::syntax::Statements;
use crate::motion::{Animation, Ticks};
use crate::scene::{MorphCache, Sampler, SpriteView, View};
use crate::source::{
    Code, Diagnostic, Diagnostics, FileId, MAX_ACTIONS, Node, Result, Sources, Span, too_many_actions,
};
use crate::timeline::{Holds, InstanceId, Moment, Timeline};
use crate::value::{Prop, SpriteId, Value};

/// A story that asks for this many actions is counted to its end, before it goes on.
const CENSUS_AFTER: usize = 20_000;

#[derive(Default)]
pub struct Compiler {
    pub timeline: Timeline,
    pub sources: Sources,
    pub diagnostics: Diagnostics,
    /// The moment of the action that is running.
    pub now: Moment,
    pub names: Names,
    pub scheduler: Scheduler,
    /// What the running action has done so far.
    pub transaction: Transaction,
    /// By canonical path. `None` stands for a file that has been found to be broken.
    pub documents: FxHashMap<PathBuf, Option<Rc<Document>>>,
    /// By the place that names each, so that a use in a loop does not go to the disk again.
    pub used_documents: FxHashMap<(FileId, Arc<str>), Rc<Document>>,
    /// Actions with equal animations share one, which is then read once, and sampled once a frame.
    pub recent_animations: VecDeque<(Node, Arc<Animation>)>,
    pub builtin_vars: FxHashMap<&'static str, Node>,
    pub snapshots: FxHashMap<(InstanceId, Arc<str>), Option<Rc<Snapshot>>>,
    /// How the children of the present slide will leave.
    pub exits: FxHashMap<InstanceId, Exit>,
    pub home_background: Value,
    /// Whether anything has happened since the last stop.
    pub is_dirty: bool,
    pub slide_count: Option<usize>,
    pub top_level: Statements,
    pub seeds: u32,
    /// The bytes of the long texts that expressions have made.
    pub made_text: usize,
    /// Sprites that may be out of sight on purpose: something reads them, or a var decides whether they show.
    pub excused: FxHashSet<SpriteId>,
    /// The story's own file, until its actions have been counted ahead.
    pub uncounted: Option<(Rc<Document>, Scope)>,
    /// Properties that a failed action would have changed.
    pub unsure: FxHashSet<(InstanceId, &'static Prop)>,
    actions: usize,
    /// The actions that have run, and those that loops have announced.
    expected: usize,
    holds: Holds,
    cache: MorphCache,
}

impl Compiler {
    pub fn new(slide_count: Option<usize>) -> Self {
        Self { slide_count, ..Self::default() }
    }

    /// Runs an action under the next index. If it fails or reports an error, all that it did is undone.
    pub fn transact<T>(&mut self, scope: &Scope, span: Span, run: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        self.now.action = self.now.action.next();
        self.transaction.begin(InstanceId(self.timeline.instances.len() as u32), span);
        let identities = self.timeline.identities.len();
        let result = run(self);
        let result = self.attempt(result, scope);
        if !self.transaction.has_failed {
            self.validate(scope);
        }
        if self.transaction.has_failed {
            self.roll_back(identities);
            return None;
        }
        self.names.commit();
        if !self.unsure.is_empty() {
            self.transaction.meant.iter().for_each(|meant| _ = self.unsure.remove(meant));
        }
        self.is_dirty |= !self.transaction.touched.is_empty();
        self.record_reflows();
        self.timeline.action_times.record(self.now);
        self.schedule_transaction();
        result
    }

    fn roll_back(&mut self, identities: usize) {
        let (first_new, timeline) = (self.transaction.first_new, &mut self.timeline);
        for instance in timeline.instances.drain(first_new.0 as usize..) {
            timeline.identities[instance.identity.0 as usize].pop();
        }
        timeline.identities.truncate(identities);
        for id in self.transaction.touched.iter().filter(|id| **id < first_new) {
            timeline[*id].forget(self.now.action, first_new);
        }
        self.names.roll_back(first_new);
        self.unsure.extend(self.transaction.meant.iter().filter(|(id, _)| *id < first_new));
    }

    /// Reports an error and fails the action, but lets it go on to find more.
    pub fn attempt<T>(&mut self, result: Result<T>, scope: &Scope) -> Option<T> {
        result.map_err(|error| self.fail(error, scope)).ok()
    }

    pub fn fail(&mut self, error: Diagnostic, scope: &Scope) {
        self.transaction.has_failed = true;
        self.report(error, scope);
    }

    pub fn report(&mut self, diagnostic: Diagnostic, scope: &Scope) {
        self.diagnostics.push(diagnostic.traced(scope.trace()), &self.sources);
    }

    /// Stops here if an error has been reported, because what comes next would only add errors that follow from it.
    pub fn checkpoint(&self) -> Result<()> {
        if self.transaction.has_failed { Err(Diagnostic::consequence()) } else { Ok(()) }
    }

    /// Refuses work that would go past the limit. That ends the story.
    pub fn expect_actions(&mut self, count: usize, span: Span) -> Result<()> {
        if self.is_exhausted() {
            return Err(Diagnostic::consequence());
        }
        self.expected = self.expected.saturating_add(count);
        let uncounted = self.uncounted.take_if(|_| self.expected > CENSUS_AFTER);
        if self.actions.saturating_add(count) <= MAX_ACTIONS
            && !uncounted.is_some_and(|(story, scope)| self.has_too_many_actions(&story, &scope))
        {
            return Ok(());
        }
        Err(self.give_up(too_many_actions(span)))
    }

    /// Makes an error the story's last.
    pub fn give_up(&mut self, error: Diagnostic) -> Diagnostic {
        self.actions = usize::MAX;
        error
    }

    pub fn count_action(&mut self, span: Span) -> Result<()> {
        self.expect_actions(1, span).map(|()| self.actions += 1)
    }

    pub fn is_exhausted(&self) -> bool {
        self.actions == usize::MAX
    }

    /// Refuses a time past the limit on a story's length.
    pub fn within_limit(ticks: Ticks, span: Span) -> Result<Ticks> {
        if ticks <= Ticks::LIMIT {
            return Ok(ticks);
        }
        Err(Diagnostic::error(Code::Limit, span, "this makes the story longer than 24 hours")
            .hint("a bare number is seconds; write `ms` for milliseconds"))
    }

    /// Looks at the shown values, as they are with what the action has done so far.
    pub fn with_view<T>(&self, look: impl FnOnce(View) -> T) -> T {
        look(Sampler::new(&self.timeline, &self.holds, &self.cache).view(self.now))
    }

    pub fn with_model<T>(&self, id: InstanceId, look: impl FnOnce(SpriteView) -> T) -> T {
        self.with_view(|view| look(view.model().sprite(id)))
    }

    pub fn model(&self, id: InstanceId, prop: &'static Prop) -> Value {
        self.with_model(id, |sprite| sprite.own(prop))
    }
}
