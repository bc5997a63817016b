//! Counting a story's actions without running them, because two million sprites would fill the memory first.
//!
//! The count errs on the low side: what depends on chance, on a mistake, or on a value that changes counts as nothing.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::compile::Compiler;
use crate::compile::read::document::Document;
use crate::compile::read::fields::Field;
use crate::compile::read::payload::Payload;
use crate::compile::read::scope::Scope;
use crate::compile::syntax::{Call, Effect, Statement, branch_statements, statements};
use crate::source::{Content, MAX_ACTIONS, MAX_NESTING, Node, Result, Span};
use crate::value::expr::{Expr, expand, is_true};
use crate::value::{Input, Target, read};

struct Estimate<'a> {
    compiler: &'a mut Compiler,
    total: usize,
    depth: usize,
    /// Whether what is being counted has read a var, and so could differ in another round or another use.
    reads_vars: bool,
    /// Stands for the sprite files around what is being counted, and their params.
    setting: u64,
    /// What the sprite that is written at a place brings with it: in one setting, or else in all.
    known: FxHashMap<(Span, Option<u64>), usize>,
    /// The names of the properties that have been set so far, and of the sprites that have been replaced.
    changed: FxHashSet<String>,
    /// Set by an action that could have changed any.
    has_changed_anything: bool,
}

impl Compiler {
    pub fn has_too_many_actions(&mut self, story: &Document, scope: &Scope) -> bool {
        // Reading values must leave no trace on the run that follows.
        let seeds = self.seeds;
        let budget = self.budget.clone();
        let mut estimate = Estimate {
            compiler: self,
            total: 0,
            depth: 0,
            reads_vars: false,
            setting: 0,
            known: FxHashMap::default(),
            changed: FxHashSet::default(),
            has_changed_anything: false,
        };
        estimate.file(story, scope);
        let is_over = estimate.is_over();
        self.seeds = seeds;
        self.budget = budget;
        is_over
    }
}

impl Estimate<'_> {
    fn is_over(&self) -> bool {
        self.total > MAX_ACTIONS
    }

    /// Counts one action or child, and then what is `inside` it.
    fn one(&mut self, inside: impl FnOnce(&mut Self) -> Option<()>) {
        self.total += 1;
        if self.depth < MAX_NESTING && !self.is_over() {
            self.depth += 1;
            inside(self);
            self.depth -= 1;
        }
    }

    /// What `count` adds to the total, and whether it has read a var.
    fn part(&mut self, count: impl FnOnce(&mut Self)) -> (usize, bool) {
        let (before, outer) = (self.total, std::mem::take(&mut self.reads_vars));
        count(self);
        let part = (self.total - before, self.reads_vars);
        self.reads_vars |= outer;
        part
    }

    fn follow(&mut self, node: &Node, scope: &Scope) -> Result<(Node, Scope)> {
        self.reads_vars |= node.text().is_some_and(|text| text.contains('$'));
        self.compiler.follow(node, scope)
    }

    /// The value that a node will have when the story gets there, if that is certain.
    fn value(&mut self, node: &Node, scope: &Scope) -> Option<Node> {
        self.reads_vars |= node.text().is_none_or(|text| text.contains('$'));
        let seeds = self.compiler.seeds;
        let expr = expand(node, &mut self.compiler.reader(scope, scope.root)).ok();
        let expr = expr.filter(|_| self.compiler.seeds == seeds)?;
        if let Expr::Const(value) = expr {
            return Some(value);
        }
        let mut inputs = Vec::new();
        expr.inputs(&mut inputs);
        let is_certain = self.setting == 0 && !inputs.is_empty() && inputs.iter().all(|input| self.is_fixed(*input));
        is_certain.then(|| self.compiler.builder.with_view(|view| expr.evaluate(node.span, &view.model()).ok()))?
    }

    /// Whether it is a property that has been given one constant, which nothing so far changes.
    fn is_fixed(&self, input: Input) -> bool {
        let (Input::Property(sprite, prop), timeline) = (input, self.compiler.builder.timeline()) else { return false };
        let &[only] = timeline.instances_of(sprite) else { return false };
        let mut names = timeline.lineage(only).map(|id| &*timeline[id].name).chain([prop.name]);
        !self.has_changed_anything
            && !names.any(|name| self.changed.contains(name))
            && timeline[only].track(prop).is_some_and(|track| track.segments.len() == 1)
            && matches!(timeline[only].target(prop), Target::Const(_))
    }

    /// Notes the last part of a dotted name. One that starts with an expression could be any.
    fn note_change(&mut self, name: &str) {
        let last = name.rsplit('.').next().unwrap_or_default();
        self.has_changed_anything |= last.starts_with('$');
        if !self.changed.contains(last) {
            self.changed.insert(last.to_owned());
        }
    }

    fn file(&mut self, document: &Document, scope: &Scope) {
        self.children(Vec::from_iter(document.children.as_ref().map(|list| Field::children(list, scope))));
        self.actions(&document.story, scope);
    }

    fn actions(&mut self, actions: &[Statement], scope: &Scope) {
        actions.iter().for_each(|action| self.one(|this| this.action(action, scope)));
    }

    fn action(&mut self, statement: &Statement, scope: &Scope) -> Option<()> {
        let Call { action, scope } = statement.read(scope, &mut |node, scope| self.follow(node, scope)).ok()?;
        match action.act.effect() {
            Effect::Repeat { item, index, over, body } => {
                let names = [item, index.map(|index| index.value())].map(|name| name?.text().map(Into::into));
                let over = self.value(over?.value(), over?.scope(&scope))?;
                let (body, _) = self.follow(body?.value(), body?.scope(&scope)).ok()?;
                self.rounds(&over, &statements(&body).ok()?, &names, &scope)?;
            }
            Effect::Choose { condition, branches: [then, otherwise] } => {
                let Some(value) = self.value(condition, &scope) else {
                    self.has_changed_anything = true;
                    return None;
                };
                let branch = if is_true(&value) { then? } else { otherwise? };
                let (actions, scope) = self.follow(branch.value(), branch.scope(&scope)).ok()?;
                self.actions(&branch_statements(&actions), &scope);
            }
            Effect::Fork { branches } => {
                let (branches, scope) = self.follow(branches, &scope).ok()?;
                for branch in branches.as_list()? {
                    let (branch, scope) = self.follow(branch, &scope).ok()?;
                    self.actions(&branch_statements(&branch), &scope);
                }
            }
            Effect::Include { file } => {
                let name = self.value(file, &scope)?;
                let document = self.compiler.included(&name, &scope).ok()?;
                self.file(&document, &scope.including(document.file, file.span));
            }
            Effect::Create { payload, .. } => self.sprite(payload, &scope, false)?,
            Effect::Replace { name, payload } => {
                self.note_change(&name.text()?);
                self.sprite(payload, &scope, true)?;
            }
            Effect::Set { changes } => changes.iter().for_each(|change| self.note_change(&change.entry.key)),
            Effect::Slide { children } => {
                self.has_changed_anything = true;
                self.children(vec![children?.field(&scope)])?;
            }
            Effect::Destroy { .. } | Effect::Alter => self.has_changed_anything = true,
            Effect::Snapshot { .. } | Effect::None => {}
        }
        Some(())
    }

    fn rounds(&mut self, over: &Node, body: &[Statement], names: &[Option<Arc<str>>; 2], scope: &Scope) -> Option<()> {
        let count = over.as_list().map(<[_]>::len).or_else(|| read::whole(over))?;
        for round in 0..count {
            let scope = scope.in_round(names, over.as_list(), round, over.span);
            let (each, may_vary) = self.part(|this| this.actions(body, &scope));
            if !may_vary || self.is_over() {
                self.total += each.saturating_mul(count - round - 1).min(MAX_ACTIONS);
                break;
            }
        }
        Some(())
    }

    fn children(&mut self, lists: Vec<Field>) -> Option<()> {
        for child in self.compiler.children(lists).ok()?.values() {
            let Field { entry, scope, .. } = child.last()?;
            self.one(|this| this.sprite(&entry.value, scope, false));
        }
        Some(())
    }

    /// Counts a sprite's children, and what its file holds.
    fn sprite(&mut self, written: &Node, scope: &Scope, inherits: bool) -> Option<()> {
        let (written, scope) = self.follow(written, scope).ok()?;
        if let Some(known) = self.known.get(&(written.span, None)) {
            self.total += known;
            return Some(());
        }
        let mut payload = self.compiler.payload(&written, &[], &scope).ok()?;
        let lists = payload.fields.take_all("children");
        let (brought, may_vary) = self.part(|this| {
            this.use_of_file(&payload, written.span, &scope, inherits);
            this.children(lists);
        });
        // A flat story has many sprites, and none that is worth remembering.
        if !may_vary && (brought > 0 || self.depth > 1) {
            self.known.insert((written.span, None), brought);
        }
        Some(())
    }

    fn use_of_file(&mut self, payload: &Payload, at: Span, scope: &Scope, inherits: bool) -> Option<()> {
        let document = payload.document.as_ref()?;
        scope.check_use(document.file, at).ok()?;
        let (inner, defaults) = (scope.inside(document.file, at, scope.root), self.compiler.defaults(payload, scope));
        let (mut setting, reads_vars) = (FxHasher::default(), self.reads_vars);
        (self.setting, document.file).hash(&mut setting);
        for param in document.params.iter() {
            let value = match payload.params.get(&param.key).or(defaults.get(&param.key).filter(|_| !inherits)) {
                Some(given) => self.value(&given.entry.value, &given.scope).unwrap_or_default(),
                None if inherits => Node::default(),
                None => continue,
            };
            param.key.hash(&mut setting);
            digest(&value, &mut setting);
            inner.theme.fix(&param.key, value);
        }
        // Its params matter only if the file reads a var.
        self.reads_vars = reads_vars;
        let setting = setting.finish();
        if let Some(known) = self.known.get(&(at, Some(setting))) {
            (self.total, self.reads_vars) = (self.total + known, true);
            return Some(());
        }
        self.compiler.add_theme(document, &inner, true);
        let outer = std::mem::replace(&mut self.setting, setting);
        let (brought, may_vary) = self.part(|this| this.file(document, &inner));
        self.setting = outer;
        self.known.extend(may_vary.then_some(((at, Some(setting)), brought)));
        Some(())
    }
}

fn digest(value: &Node, hasher: &mut FxHasher) {
    match &value.content {
        Content::List(items) => items.iter().for_each(|item| digest(item, hasher)),
        Content::Map(entries) => entries.iter().for_each(|entry| digest(&entry.value, hasher)),
        _ => {}
    }
    value.text().hash(hasher);
}
