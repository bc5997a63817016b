//! What names mean at a place in a story: vars, themes, and the layer whose children are in reach.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Compiler;
use super::document::{Document, is_file_name, mapping};
use crate::source::{Code, Content, Diagnostic, Entry, FileId, MAX_NESTING, Node, Result, Span, suggest, too_deep};
use crate::sprite::{Kind, kind_named, type_names};
use crate::timeline::InstanceId;
use crate::value::{Paint, read};

#[derive(Clone)]
pub struct Scope {
    pub theme: Rc<Theme>,
    pub locals: Option<Rc<Local>>,
    /// The layer of the enclosing file, which is `self`.
    pub root: InstanceId,
    /// Names are looked up among this layer's children first, and then outwards as far as `root`.
    pub layer: InstanceId,
    used: Option<Rc<Use>>,
    /// How many loops and branches of this file are around it.
    nesting: u8,
}

/// A loop variable, and those of the loops around it.
pub struct Local {
    pub name: Arc<str>,
    pub value: Node,
    pub outer: Option<Rc<Local>>,
}

struct Use {
    file: FileId,
    /// Where it was used. The story's own file was not.
    at: Option<Span>,
    outer: Option<Rc<Use>>,
}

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

impl Scope {
    pub fn of_story(file: FileId, root: InstanceId) -> Self {
        Self {
            theme: Rc::default(),
            locals: None,
            root,
            layer: root,
            used: Some(Rc::new(Use { file, at: None, outer: None })),
            nesting: 0,
        }
    }

    /// The scope of an included file's story, which shares all of this one.
    pub fn including(&self, document: &Document, at: Span) -> Self {
        Self {
            used: Some(Rc::new(Use { file: document.file, at: Some(at), outer: self.used.clone() })),
            nesting: 0,
            ..self.clone()
        }
    }

    /// The scope inside one use of a sprite file.
    pub fn inside(&self, document: &Document, at: Span, layer: InstanceId) -> Self {
        let theme = Rc::new(Theme { outer: Some(self.theme.clone()), ..Theme::default() });
        Self { theme, locals: None, root: layer, layer, ..self.including(document, at) }
    }

    /// This scope with a sprite as `self`, to look up names within that sprite.
    pub fn rooted_at(&self, root: InstanceId) -> Self {
        Self { root, layer: root, ..self.clone() }
    }

    pub fn in_layer(&self, layer: InstanceId) -> Self {
        Self { layer, ..self.clone() }
    }

    pub fn without_locals(self) -> Self {
        Self { locals: None, ..self }
    }

    /// The scope of fields that a theme gives to a payload here: its vars, but the payload's sprites.
    pub fn themed(&self, theme: &Rc<Theme>) -> Self {
        Self {
            theme: theme.clone(),
            locals: self.locals.clone().filter(|_| Rc::ptr_eq(theme, &self.theme)),
            ..self.clone()
        }
    }

    /// The scope inside a `for` or a `parallel`. Through a var, one of those could hold itself.
    pub fn nested(&self, at: Span) -> Result<Self> {
        if usize::from(self.nesting) == MAX_NESTING {
            return Err(too_deep(at, "loops and branches are nested"));
        }
        Ok(Self { nesting: self.nesting + 1, ..self.clone() })
    }

    /// The scope of one round of a loop. `names` are those of its item and of its position.
    pub fn in_round(&self, names: &[Option<Arc<str>>; 2], items: Option<&[Node]>, index: usize, at: Span) -> Self {
        let position = Node::number(at, index as f64);
        let values = [items.map_or(&position, |items| &items[index]).clone(), position];
        let named = names.iter().zip(values).filter_map(|(name, value)| Some((name.clone()?, value)));
        let locals =
            named.fold(self.locals.clone(), |outer, (name, value)| Some(Rc::new(Local { name, value, outer })));
        Self { locals, ..self.clone() }
    }

    pub fn locals(&self) -> impl Iterator<Item = &Local> {
        std::iter::successors(self.locals.as_deref(), |local| local.outer.as_deref())
    }

    /// From the innermost outwards.
    pub fn themes(&self) -> impl Iterator<Item = &Rc<Theme>> {
        std::iter::successors(Some(&self.theme), |theme| theme.outer.as_ref())
    }

    fn uses(&self) -> impl Iterator<Item = &Use> {
        std::iter::successors(self.used.as_deref(), |used| used.outer.as_deref())
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.uses().map(|used| used.file)
    }

    /// The places through which this one was reached, innermost first.
    pub fn trace(&self) -> impl Iterator<Item = Span> {
        self.uses().filter_map(|used| used.at)
    }

    pub fn foreground(&self) -> Paint {
        self.themes().find_map(|theme| theme.foreground.borrow().clone()).unwrap_or(Paint::Solid(peniko::Color::WHITE))
    }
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
        for named in document.story.iter().map_while(|action| action.get("include")) {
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

pub fn unknown_type(key: &Node) -> Diagnostic {
    let name = if let Content::Text(name, _) = &key.content { &**name } else { "" };
    let hint = if name.contains('/') {
        format!("a file is named with `./` first: `./{name}`")
    } else {
        suggest(name, type_names(), "the types are")
    };
    Diagnostic::error(Code::UnknownType, key.span, format!("there is no type `{name}`")).hint(hint)
}
