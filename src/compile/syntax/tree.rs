//! The typed tree of a story's actions.
//!
//! A list of actions is read one at a time, when it is walked: a var may stand for an action or for its operand, and
//! a mistake is reported only where the story gets to it. Values stay nodes, since they may hold expressions.

use std::rc::Rc;

use super::{Declared, Verb};
use crate::compile::Compiler;
use crate::compile::read::fields::Field;
use crate::compile::read::scope::Scope;
use crate::compile::scheduler::Task;
use crate::source::{Code, Diagnostic, Entry, Node, Result, Span};

pub type Statements = Rc<[Statement]>;

/// An item of a list of actions.
#[derive(Clone)]
pub enum Statement {
    /// YAML that has yet to be read.
    Written(Node),
    Read(Rc<Action>),
}

pub struct Action<A: ?Sized = dyn Act> {
    pub verb: &'static Verb,
    /// All of it. For one that was not read from YAML, this is an empty node with its span.
    pub written: Node,
    /// The key that names the verb.
    pub key_span: Span,
    /// The verb's own struct.
    pub act: A,
}

/// What a verb does.
pub trait Act: 'static {
    fn effect(&self) -> Effect<'_>;

    /// Runs it inside a transaction, and returns what its cursor is to do next.
    fn run(&self, compiler: &mut Compiler, call: &Call) -> Result<Vec<Task>>;
}

/// What an action declares, changes or holds, for all that looks at a story without running it.
#[derive(Clone, Copy)]
pub enum Effect<'a> {
    /// It changes no sprite, and declares no name.
    None,
    Create {
        name: &'a Node,
        payload: &'a Node,
    },
    Replace {
        name: &'a Node,
        payload: &'a Node,
    },
    Destroy {
        names: &'a Node,
    },
    /// It changes the properties that these keys name.
    Set {
        changes: &'a [Arg],
    },
    /// It changes properties that it does not name.
    Alter,
    /// It replaces all that is on the screen.
    Slide {
        children: Option<&'a Arg>,
    },
    Snapshot {
        name: &'a Node,
        sprites: &'a Node,
    },
    Include {
        file: &'a Node,
    },
    Repeat {
        item: Option<&'a Node>,
        index: Option<&'a Arg>,
        over: Option<&'a Arg>,
        body: Option<&'a Arg>,
    },
    /// It runs the first branch if the condition holds, and otherwise the second.
    Choose {
        condition: &'a Node,
        branches: [Option<&'a Arg>; 2],
    },
    /// Each item of the list is an action, or a list of them.
    Fork {
        branches: &'a Node,
    },
}

/// A field that an action is given.
#[derive(Clone)]
pub struct Arg {
    pub entry: Entry,
    /// Where to read it, if it came through a var or a style. Otherwise that is where the action runs.
    pub(super) scope: Option<Scope>,
}

/// One run of an action.
#[derive(Clone)]
pub struct Call {
    pub action: Rc<Action>,
    pub scope: Scope,
}

impl Statement {
    /// An action that is not written in YAML. Errors about it as a whole point at `span`.
    pub fn new<A: Declared>(span: Span, act: A) -> Self {
        Self::Read(Rc::new(Action { verb: A::VERB, written: Node::null(span), key_span: span, act }))
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Written(node) => node.span,
            Self::Read(action) => action.written.span,
        }
    }
}

impl Arg {
    pub fn value(&self) -> &Node {
        &self.entry.value
    }

    /// Where to read it, in an action that runs in `scope`.
    pub fn scope<'a>(&'a self, scope: &'a Scope) -> &'a Scope {
        self.scope.as_ref().unwrap_or(scope)
    }

    pub fn field(&self, scope: &Scope) -> Field {
        Field::own(self.entry.clone(), self.scope(scope))
    }
}

impl From<Entry> for Arg {
    fn from(entry: Entry) -> Self {
        Self { entry, scope: None }
    }
}

impl From<Field> for Arg {
    fn from(field: Field) -> Self {
        Self { entry: field.entry, scope: Some(field.scope) }
    }
}

impl Call {
    pub fn span(&self) -> Span {
        self.action.key_span
    }

    pub fn field(&self, arg: &Option<Arg>) -> Option<Field> {
        arg.as_ref().map(|arg| arg.field(&self.scope))
    }

    /// A field that has to be given. `what` names it in the error.
    pub fn required(&self, arg: &Option<Arg>, what: &str) -> Result<Field> {
        self.field(arg).ok_or_else(|| self.missing(what))
    }

    pub fn missing(&self, what: &str) -> Diagnostic {
        let verb = self.action.verb;
        Diagnostic::error(Code::BadValue, self.span(), format!("`{}` needs {what}", verb.name)).hint(verb.usage())
    }
}
