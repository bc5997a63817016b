//! Vars, defaults and styles, and how a file's own and its includes' are layered.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::document::{Document, is_file_name, mapping};
use super::payload::unknown_type;
use super::scope::Scope;
use crate::compile::Compiler;
use crate::compile::syntax::{Effect, Statement};
use crate::source::{Entry, FileId, Node, Result};
use crate::sprite::{Kind, kind_named};
use crate::value::{Paint, read};

type Table<T> = RefCell<IndexMap<Arc<str>, T, FxBuildHasher>>;

/// The vars, defaults and styles of one use of a file, with those of the files that it includes.
#[derive(Default)]
pub struct Theme {
    pub outer: Option<Rc<Theme>>,
    pub vars: Table<Var>,
    pub styles: Table<Layered>,
    /// From the weakest to the strongest.
    pub defaults: RefCell<Vec<Defaults>>,
    pub foreground: RefCell<Option<Paint>>,
}

/// What a file gives itself wins over what it includes.
#[derive(Clone)]
pub struct Layered {
    pub node: Node,
    is_own: bool,
}

#[derive(Clone)]
pub struct Var {
    pub written: Layered,
    pub state: VarState,
}

#[derive(Clone)]
pub enum VarState {
    Unread,
    Reading,
    Constant(Node),
    /// A param's value, which is not read again.
    Fixed(Node),
}

pub struct Defaults {
    pub of: Type,
    pub fields: Arc<[Entry]>,
    is_own: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Builtin(&'static Kind),
    File(FileId),
}

impl Theme {
    /// Gives a param its value for good.
    pub fn fix(&self, name: &Arc<str>, value: Node) {
        let var = Var { written: Layered { node: value.clone(), is_own: true }, state: VarState::Fixed(value) };
        self.vars.borrow_mut().insert(name.clone(), var);
    }

    pub fn was_read(&self, name: &str) -> bool {
        self.vars.borrow().get(name).is_some_and(|var| matches!(var.state, VarState::Constant(_)))
    }

    /// Gives a var a value that no file's overrides.
    pub fn insist(&self, name: &Arc<str>, node: Node) {
        self.vars
            .borrow_mut()
            .insert(name.clone(), Var { written: Layered { node, is_own: true }, state: VarState::Unread });
    }
}

impl Compiler {
    /// Takes in a file's own theme, and those of the files that its story starts by including, so that they reach its
    /// header and its children too. Returns those files, the strongest first.
    pub fn open_theme(&mut self, document: &Rc<Document>, scope: &Scope) -> Vec<Rc<Document>> {
        self.add_theme(document, scope, true);
        let mut documents = Vec::new();
        self.add_leading_includes(document, scope, &mut documents);
        documents.push(document.clone());
        documents.reverse();
        documents
    }

    fn add_leading_includes(&mut self, document: &Document, scope: &Scope, found: &mut Vec<Rc<Document>>) {
        for action in document.story.iter().map_while(Statement::peek) {
            let Effect::Include { file: named } = action.act.effect() else { break };
            // The action itself reports whatever is wrong with it.
            match self.included(named, scope) {
                Ok(included) if found.iter().any(|known| Rc::ptr_eq(known, &included)) => {}
                Ok(included) => {
                    let inner = scope.including(&included, named.span);
                    self.add_leading_includes(&included, &inner, found);
                    self.add_theme(&included, &inner, false);
                    found.push(included);
                }
                Err(_) => self.names.doubts_everything = true,
            }
        }
    }

    pub fn included(&mut self, named: &Node, scope: &Scope) -> Result<Rc<Document>> {
        let name = read::text(&self.once(named, scope)?)
            .map_err(|_| named.expected("the name of a file, such as `./theme.yaml`"))?;
        let document = self.document(&name, named.span, scope)?;
        scope.check_use(&document, named.span).map(|()| document)
    }

    pub fn add_theme(&mut self, document: &Document, scope: &Scope, is_own: bool) {
        let theme = &scope.theme;
        let layered = |entry: &Entry| Layered { node: entry.value.clone(), is_own };
        {
            let (mut vars, mut styles) = (theme.vars.borrow_mut(), theme.styles.borrow_mut());
            for entry in document.params.iter().chain(&*document.vars) {
                if vars.get(&entry.key).is_none_or(|var| !var.written.is_own) {
                    vars.insert(entry.key.clone(), Var { written: layered(entry), state: VarState::Unread });
                }
            }
            // A new var can change those that are made from it.
            for var in
                vars.values_mut().filter(|var| !document.vars.is_empty() && matches!(var.state, VarState::Constant(_)))
            {
                var.state = VarState::Unread;
            }
            for entry in document.styles.iter() {
                if styles.get(&entry.key).is_none_or(|style| !style.is_own) {
                    styles.insert(entry.key.clone(), layered(entry));
                }
            }
        }
        for entry in document.defaults.iter() {
            match self.defaults_entry(entry, scope) {
                Ok((of, fields)) => {
                    let mut defaults = theme.defaults.borrow_mut();
                    defaults.retain(|known| {
                        known.fields.first().map(|field| field.key_span) != fields.first().map(|field| field.key_span)
                    });
                    let strongest =
                        if is_own { defaults.len() } else { defaults.partition_point(|known| !known.is_own) };
                    defaults.insert(strongest, Defaults { of, fields, is_own });
                }
                Err(error) => self.report(error, scope),
            }
        }
    }

    fn defaults_entry(&mut self, entry: &Entry, scope: &Scope) -> Result<(Type, Arc<[Entry]>)> {
        let fields = mapping(&self.follow(&entry.value, scope)?.0)?;
        if is_file_name(&entry.key) {
            return Ok((Type::File(self.document(&entry.key, entry.key_span, scope)?.file), fields));
        }
        let kind = kind_named(&entry.key).ok_or_else(|| unknown_type(&entry.key_node()))?;
        for field in fields.iter().filter(|field| kind.prop(&field.key).is_none()) {
            self.report(field.unknown(&format!("`{}`", entry.key), kind.props().map(|prop| prop.name)), scope);
        }
        Ok((Type::Builtin(kind), fields))
    }
}
