//! Vars, defaults and styles, and how a file's own and its includes' are layered.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::document::Document;
use crate::source::{Entry, FileId, Node};
use crate::sprite::Kind;
use crate::value::Paint;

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
    /// The file that a header's `theme` names, and then the one that it names in turn, and so on.
    pub named: RefCell<Vec<Rc<Document>>>,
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
    /// A param's value or a file's data, which is not read again.
    Fixed(Node),
}

pub struct Defaults {
    pub of: DefaultsKey,
    pub fields: Arc<[Entry]>,
    is_own: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DefaultsKey {
    Builtin(&'static Kind),
    File(FileId),
    Slide,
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

    /// Takes in a file's vars and styles. Those of the theme's own file win over those of the files that it includes.
    pub fn add<'a>(&self, vars: impl Iterator<Item = &'a Entry>, styles: &[Entry], is_own: bool) {
        let layered = |entry: &Entry| Layered { node: entry.value.clone(), is_own };
        let mut known = self.vars.borrow_mut();
        for entry in vars {
            if known.get(&entry.key).is_none_or(|var| !var.written.is_own) {
                known.insert(entry.key.clone(), Var { written: layered(entry), state: VarState::Unread });
            }
        }
        let mut known = self.styles.borrow_mut();
        for entry in styles {
            if known.get(&entry.key).is_none_or(|style| !style.is_own) {
                known.insert(entry.key.clone(), layered(entry));
            }
        }
    }

    /// Takes in a var whose value has nothing in it to be read.
    pub fn add_data(&self, name: &Arc<str>, value: Node, is_own: bool) {
        let mut known = self.vars.borrow_mut();
        if known.get(name).is_none_or(|var| !var.written.is_own) {
            known.insert(
                name.clone(),
                Var { written: Layered { node: value.clone(), is_own }, state: VarState::Fixed(value) },
            );
        }
    }

    /// Has the vars read again, since a new one can change those that are made from it.
    pub fn forget_values(&self) {
        for var in self.vars.borrow_mut().values_mut().filter(|var| matches!(var.state, VarState::Constant(_))) {
            var.state = VarState::Unread;
        }
    }

    pub fn add_defaults(&self, of: DefaultsKey, fields: Arc<[Entry]>, is_own: bool) {
        let place = |fields: &[Entry]| fields.first().map(|field| field.key_span);
        let mut defaults = self.defaults.borrow_mut();
        defaults.retain(|known| place(&known.fields) != place(&fields));
        let strongest = if is_own { defaults.len() } else { defaults.partition_point(|known| !known.is_own) };
        defaults.insert(strongest, Defaults { of, fields, is_own });
    }

    /// Gives a var a value that no file's overrides.
    pub fn insist(&self, name: &Arc<str>, node: Node) {
        self.vars
            .borrow_mut()
            .insert(name.clone(), Var { written: Layered { node, is_own: true }, state: VarState::Unread });
    }
}
