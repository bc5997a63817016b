//! The parts of the compiler, and how an action's success or failure reaches each.

use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::build::{Snapshots, TimelineBuilder};
use super::check::budget::Budget;
use super::check::recovery::Recovery;
use super::part_search::PartSearch;
use super::pending::Pending;
use super::read::animations::Animations;
use super::read::document::Document;
use super::read::documents::Documents;
use super::read::scope::Scope;
use super::scheduler::Scheduler;
use super::slides::SlideState;
use crate::source::{Diagnostic, Diagnostics, Result, Sources, Span, too_many_actions};
use crate::value::SpriteId;

#[derive(Default)]
pub struct Compiler {
    pub(super) builder: TimelineBuilder,
    pub(super) sources: Sources,
    pub(super) diagnostics: Diagnostics,
    pub(super) documents: Documents,
    pub(super) budget: Budget,
    pub(super) recovery: Recovery,
    pub(super) scheduler: Scheduler,
    pub(super) slides: SlideState,
    pub(super) snapshots: Snapshots,
    pub(super) animations: Animations,
    pub(super) pending: Pending,
    /// How many calls of `random` have been given a seed.
    pub(super) seeds: u32,
    /// Sprites that may be out of sight on purpose: something reads them, or a var decides whether they show.
    pub(super) excused: FxHashSet<SpriteId>,
    part_search: Option<PartSearch>,
    /// The story's own file, until its actions have been counted ahead.
    unestimated: Option<(Rc<Document>, Scope)>,
    /// Whether the running action has reported an error.
    has_failed: bool,
}

impl Compiler {
    pub fn new(slide_count: Option<usize>) -> Self {
        Self { slides: SlideState::new(slide_count), ..Self::default() }
    }

    pub fn searching(self, search: &PartSearch) -> Self {
        Self { part_search: Some(search.clone()), ..self }
    }

    /// A compiler to run the same files again with their hidden slides. It adds to the same diagnostics.
    pub fn again_with_hidden(self, slide_count: usize) -> Self {
        let Self { sources, diagnostics, documents, part_search, .. } = self;
        Self {
            sources,
            diagnostics,
            documents,
            part_search,
            slides: SlideState::with_hidden(slide_count),
            ..Self::default()
        }
    }

    /// Runs an action under the next index. If it fails or reports an error, all that it did is undone.
    pub fn transact<T>(&mut self, scope: &Scope, span: Span, run: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        self.builder.begin(span);
        self.recovery.begin();
        self.pending = Pending::default();
        self.has_failed = false;
        let result = run(self);
        let result = self.attempt(result, scope);
        if let Some(search) = &self.part_search {
            search.look_at_action(&self.builder, &self.sources);
        }
        if !self.has_failed {
            self.validate(scope);
        }
        if self.has_failed {
            self.recovery.roll_back(&self.builder);
            self.builder.roll_back();
            return None;
        }
        self.recovery.commit(&self.builder);
        self.builder.commit();
        self.scheduler.schedule(&self.builder, &mut self.pending.stories);
        result
    }

    /// Makes sprites only to look at them, and then undoes that. It cannot stand within [`Self::transact`].
    pub fn dry_run<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> T) -> T {
        self.builder.begin(span);
        let (recovery, excused, seeds) = (take(&mut self.recovery), take(&mut self.excused), self.seeds);
        if recovery.is_everything_tainted() {
            self.recovery.taint_everything();
        }
        self.pending = Pending::default();
        let result = run(self);
        self.builder.roll_back();
        (self.recovery, self.excused, self.seeds, self.pending) = (recovery, excused, seeds, Pending::default());
        result
    }

    /// Returns the first error that `run` finds instead of reporting any, so that the caller can stand something in.
    pub fn first_error<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let reported = take(&mut self.diagnostics);
        self.has_failed = false;
        self.pending.unsettled.clear();
        let result = run(self);
        let found = std::mem::replace(&mut self.diagnostics, reported).into_sorted();
        let (errors, warnings): (Vec<_>, Vec<_>) = found.into_iter().partition(Diagnostic::is_error);
        for warning in warnings {
            self.diagnostics.push(warning, &self.sources);
        }
        errors.into_iter().next().map_or(result, Err)
    }

    /// Reports an error and fails the action, but lets it go on to find more.
    pub fn attempt<T>(&mut self, result: Result<T>, scope: &Scope) -> Option<T> {
        result.map_err(|error| self.fail(error, scope)).ok()
    }

    pub fn fail(&mut self, error: Diagnostic, scope: &Scope) {
        self.has_failed = true;
        self.report(error, scope);
    }

    pub fn report(&mut self, diagnostic: Diagnostic, scope: &Scope) {
        self.diagnostics.push(diagnostic.traced(scope.trace()), &self.sources);
    }

    /// Stops here if an error has been reported, because what comes next would only add errors that follow from it.
    pub fn checkpoint(&self) -> Result<()> {
        if self.has_failed { Err(Diagnostic::consequence()) } else { Ok(()) }
    }

    /// The file that `name`, written at `span`, means.
    pub fn document(&mut self, name: &Arc<str>, span: Span, scope: &Scope) -> Result<Rc<Document>> {
        self.documents.open(name, span, scope, &mut self.sources, &mut self.diagnostics)
    }

    /// Has the story's actions counted ahead, if it turns out to be large.
    pub fn estimate_later(&mut self, story: &Rc<Document>, scope: &Scope) {
        self.unestimated = Some((story.clone(), scope.clone()));
    }

    /// Refuses work that would go past the limit, now or later in the story. That ends the story.
    pub fn expect_actions(&mut self, count: usize, span: Span) -> Result<()> {
        self.budget.expect_actions(count, span)?;
        if let Some((story, scope)) = self.unestimated.take_if(|_| self.budget.is_worth_an_estimate())
            && self.has_too_many_actions(&story, &scope)
        {
            return Err(self.budget.give_up(too_many_actions(span)));
        }
        Ok(())
    }

    pub fn count_action(&mut self, span: Span) -> Result<()> {
        self.expect_actions(1, span)?;
        self.budget.spend_action();
        self.budget.check_memory(self.builder.memory_estimate() + self.scheduler.memory_estimate(), span)
    }
}
