//! Counting a story's actions without running them, because two million sprites would fill the memory first.
//!
//! The count errs on the low side: what depends on a sprite, a computed param or a mistake counts as nothing.

use rustc_hash::FxHashMap;

use super::action::whole;
use super::compiler::MAX_ACTIONS;
use super::document::{Document, action_list};
use super::payload::{Field, Fields};
use super::scope::Scope;
use super::{Compiler, verb_of};
use crate::source::{Entry, MAX_NESTING, Node, Span};
use crate::value::expr::constant;

struct Census<'a> {
    compiler: &'a mut Compiler,
    total: usize,
    depth: usize,
    /// Whether anything that was counted could differ in another round of its loop.
    may_vary: bool,
    /// What the sprite that is written at each place brings with it.
    known: FxHashMap<Span, usize>,
}

impl Compiler {
    pub fn has_too_many_actions(&mut self, story: &Document, scope: &Scope) -> bool {
        let mut census = Census { compiler: self, total: 0, depth: 0, may_vary: false, known: FxHashMap::default() };
        census.file(story, scope);
        census.is_over()
    }
}

impl Census<'_> {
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

    fn follow(&mut self, node: &Node, scope: &Scope) -> Option<(Node, Scope)> {
        self.may_vary |= node.text().is_some_and(|text| text.contains('$'));
        self.compiler.follow(node, scope).ok()
    }

    fn constant(&mut self, node: &Node, scope: &Scope) -> Option<Node> {
        self.may_vary = true;
        constant(node, &mut self.compiler.reader(scope, scope.root)).ok()
    }

    fn file(&mut self, document: &Document, scope: &Scope) {
        self.children(children_field(document.children.as_ref(), scope));
        self.actions(&document.story, scope);
    }

    fn actions(&mut self, actions: &[Node], scope: &Scope) {
        actions.iter().for_each(|action| self.one(|this| this.action(action, scope)));
    }

    fn action(&mut self, action: &Node, scope: &Scope) -> Option<()> {
        let (action, scope) = self.follow(action, scope)?;
        let (verb, body) = action.as_map()?.iter().find_map(|entry| Some((verb_of(&entry.key)?, &entry.value)))?;
        let (body, scope) = self.follow(body, &scope)?;
        let field = |name| body.get(name).or_else(|| action.get(name));
        match verb.name {
            "for" => self.rounds(field("in")?, field("do")?, &action, field("index"), &scope)?,
            "parallel" => {
                for branch in body.as_list()? {
                    let (branch, scope) = self.follow(branch, &scope)?;
                    self.actions(branch.one_or_many(), &scope);
                }
            }
            "include" => {
                let name = self.constant(&body, &scope)?;
                let document = self.compiler.included(&name, &scope).ok()?;
                self.file(&document, &scope.including(&document, body.span));
            }
            "create" | "morph" => self.sprite(&body, &scope)?,
            "slide" => self.children(children_field(field("children"), &scope))?,
            _ => {}
        }
        Some(())
    }

    fn rounds(&mut self, over: &Node, body: &Node, action: &Node, index: Option<&Node>, scope: &Scope) -> Option<()> {
        let over = self.constant(over, scope)?;
        let count = over.as_list().map(<[_]>::len).or_else(|| whole(&over))?;
        let body = action_list(&self.follow(body, scope)?.0).ok()?;
        let item = action.as_map()?.iter().find_map(|entry| Some(entry.key.split_once('@')?.1.trim().into()));
        let names = [item, index.and_then(Node::text).map(Into::into)];
        for round in 0..count {
            let before = self.total;
            self.may_vary = false;
            self.actions(&body, &scope.in_round(&names, over.as_list(), round, over.span));
            if !self.may_vary || self.is_over() {
                self.total += (self.total - before).saturating_mul(count - round - 1).min(MAX_ACTIONS);
                break;
            }
        }
        self.may_vary = true;
        Some(())
    }

    fn children(&mut self, mut fields: Fields) -> Option<()> {
        for child in self.compiler.children(fields.take_all("children")).ok()?.values() {
            let Field { entry, scope, .. } = child.last()?;
            self.one(|this| this.sprite(&entry.value, scope));
        }
        Some(())
    }

    /// Counts a sprite's children, and what its file holds.
    fn sprite(&mut self, written: &Node, scope: &Scope) -> Option<()> {
        let (written, scope) = self.follow(written, scope)?;
        if let Some(known) = self.known.get(&written.span) {
            self.total += known;
            return Some(());
        }
        let (before, scope) = (self.total, scope.without_locals());
        let payload = self.compiler.payload(&written, &[], &scope).ok()?;
        if let Some(document) = &payload.document {
            scope.check_use(document, written.span).ok()?;
            let inner = scope.inside(document, written.span, scope.root);
            for param in document.params.iter() {
                // Only a plain count is the same at each use from this place.
                let given = payload.fields.get(&param.key).map(|field| &field.entry.value);
                inner.theme.fix(&param.key, given.filter(|given| whole(given).is_some()).cloned().unwrap_or_default());
            }
            self.compiler.add_theme(document, &inner, true);
            self.file(document, &inner);
        }
        self.children(payload.fields);
        // A flat story has many sprites, and none that is worth remembering.
        if self.total > before || self.depth > 1 {
            self.known.insert(written.span, self.total - before);
        }
        Some(())
    }
}

fn children_field(children: Option<&Node>, scope: &Scope) -> Fields {
    let mut fields = Fields::default();
    let entry = children.map(|node| Entry { key: "children".into(), key_span: node.span, value: node.clone() });
    fields.extend(&entry, scope, false);
    fields
}
