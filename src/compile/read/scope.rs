//! What names mean at a place in a story: vars, themes, and the layer whose children are in reach.

use std::rc::Rc;
use std::sync::Arc;

use super::theme::Theme;
use crate::source::{Code, Diagnostic, FileId, MAX_NESTING, Node, Result, Span, too_deep};
use crate::timeline::{InstanceId, Timeline};
use crate::value::Paint;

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
    pub fn including(&self, file: FileId, at: Span) -> Self {
        Self { used: Some(Rc::new(Use { file, at: Some(at), outer: self.used.clone() })), nesting: 0, ..self.clone() }
    }

    /// The scope inside one use of a sprite file.
    pub fn inside(&self, file: FileId, at: Span, layer: InstanceId) -> Self {
        let theme = Rc::new(Theme { outer: Some(self.theme.clone()), ..Theme::default() });
        Self { theme, locals: None, root: layer, layer, ..self.including(file, at) }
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

    /// The scope inside a `for`, an `if` or a `parallel`. Through a var, one of those could hold itself.
    pub fn nested(&self, at: Span) -> Result<Self> {
        if usize::from(self.nesting) == MAX_NESTING {
            return Err(too_deep(at, "loops and branches are nested"));
        }
        Ok(Self { nesting: self.nesting + 1, ..self.clone() })
    }

    /// Refuses a file that is already being used here, or one too many.
    pub fn check_use(&self, file: FileId, span: Span) -> Result<()> {
        if self.files().any(|used| used == file) {
            return Err(Diagnostic::error(Code::Cycle, span, "this file uses itself")
                .hint("remove this use, or move the shared part to a third file"));
        }
        if self.files().count() > MAX_NESTING { Err(too_deep(span, "files are nested")) } else { Ok(()) }
    }

    pub fn has_var(&self, name: &str) -> bool {
        self.locals().any(|local| *local.name == *name)
            || self.themes().any(|theme| theme.vars.borrow().contains_key(name))
    }

    pub fn check_may_move_camera(&self, at: Span) -> Result<()> {
        if self.root == Timeline::ROOT {
            return Ok(());
        }
        Err(Diagnostic::error(Code::BadValue, at, "a sprite file cannot move the camera")
            .hint("move it from the story that uses this file"))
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
