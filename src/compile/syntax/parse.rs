//! From YAML to typed actions: strictly for the compiler, and leniently for error recovery and editors.

use std::rc::Rc;

use super::{Action, ActionParts, Arg, Call, Operand, Statement, Statements, Subject, Verb};
use crate::compile::action::VERBS;
use crate::compile::read::keys::{is_field, refuse_repeats};
use crate::compile::read::scope::Scope;
use crate::source::{Code, Content, Diagnostic, Entry, Node, Result, Span, nearest, suggest};

/// Gives the node that a `$name` stands for, and the scope in which to read that.
type Follow<'a> = &'a mut dyn FnMut(&Node, &Scope) -> Result<(Node, Scope)>;

/// The verb of a key such as `create@dot`.
pub fn verb_of(key: &str) -> Option<&'static Verb> {
    let name = key.split('@').next().unwrap_or(key).trim();
    VERBS.iter().copied().find(|verb| verb.name == name)
}

/// A list of actions. One that is left empty has none.
pub fn statements(node: &Node) -> Result<Statements> {
    match &node.content {
        Content::List(actions) => Ok(actions.iter().cloned().map(Statement::Written).collect()),
        Content::Null => Ok(Statements::default()),
        _ => Err(node.expected("a list of actions, each starting with `- `")),
    }
}

/// The actions of a branch. One alone needs no list around it.
pub fn branch_statements(node: &Node) -> Statements {
    statements(node).unwrap_or_else(|_| [Statement::Written(node.clone())].into())
}

impl Statement {
    /// The action as it is to run in `scope`, or the first mistake in its shape.
    pub fn read(&self, scope: &Scope, follow: Follow) -> Result<Call> {
        let node = match self {
            Self::Read(action) => return Ok(Call { action: action.clone(), scope: scope.clone() }),
            Self::Written(node) => node,
        };
        let (node, scope) = follow(node, scope)?;
        let mut written = Written::of(&node)?;
        written.check_key()?;
        if written.has_fields_inside() && is_computed(&written.operand) {
            let (operand, inner) = follow(&written.operand, &scope)?;
            (written.operand, written.operand_scope) = (operand, Some(inner));
        }
        written.check_operand()?;
        Ok(Call { action: written.into_action(), scope })
    }

    /// Reads it once for many runs, unless a var decides its shape or it has a mistake to report.
    #[must_use]
    pub fn read_ahead(&self) -> Self {
        let Self::Written(node) = self else { return self.clone() };
        match Written::of(node) {
            Ok(written) if written.check_key().is_ok() && written.check_operand().is_ok() => {
                Self::Read(written.into_action())
            }
            _ => self.clone(),
        }
    }

    /// The action as far as it can be read, whatever mistakes it has, and without following vars.
    pub fn peek(&self) -> Option<Rc<Action>> {
        match self {
            Self::Written(node) => Action::peek(node),
            Self::Read(action) => Some(action.clone()),
        }
    }

    /// What a failed action may have been meant to be, with its verb and its fields put right where they are misspelt.
    /// An unknown verb with a name after it is taken for `fallback`.
    pub fn guess(&self, scope: &Scope, fallback: &'static Verb, follow: Follow) -> Option<Call> {
        let node = match self {
            Self::Written(node) => node,
            Self::Read(action) if action.written.is_null() => return self.read(scope, follow).ok(),
            Self::Read(action) => &action.written,
        };
        let (node, scope) = follow(node, scope).ok()?;
        let entries = node.as_map()?;
        let entry = entries.iter().find(|entry| verb_of(&entry.key).is_some()).or(entries.first())?;
        let mut words = entry.key.splitn(2, ['@', ' ']);
        let verb = nearest(words.next()?, VERBS.iter().map(|verb| verb.name)).and_then(verb_of);
        let subject = words.next().map(|name| Node::plain(entry.key_span, name.trim_matches(['@', ' '])));
        let verb = verb.or(subject.is_some().then_some(fallback))?;
        let mut written = Written { subject, ..Written::new(verb, &node, entry) };
        if written.has_fields_inside()
            && let Ok((operand, _)) = follow(&written.operand, &scope)
        {
            written.operand = operand;
        }
        let mut parts = written.into_parts();
        for arg in &mut parts.args {
            if let Some(name) = nearest(&arg.entry.key, verb.fields.iter().map(|field| field.name)) {
                arg.entry.key = name.into();
            }
        }
        Some(Call { action: (verb.build)(verb, parts), scope })
    }
}

impl Action {
    /// See [`Statement::peek`].
    pub fn peek(node: &Node) -> Option<Rc<Self>> {
        Written::find(node).map(Written::into_action)
    }

    /// The name after the `@`, as it is written.
    pub fn written_subject(&self) -> Option<Node> {
        Written::find(&self.written)?.subject
    }
}

/// An action whose verb has been found.
struct Written<'a> {
    verb: &'static Verb,
    whole: &'a Node,
    /// The key that names the verb.
    key: &'a str,
    key_span: Span,
    subject: Option<Node>,
    operand: Node,
    /// Where a var gave the operand, the scope of that var.
    operand_scope: Option<Scope>,
}

impl<'a> Written<'a> {
    fn new(verb: &'static Verb, whole: &'a Node, entry: &'a Entry) -> Self {
        Self::at_key(verb, whole, &entry.key, entry.key_span, entry.value.clone())
    }

    fn at_key(verb: &'static Verb, whole: &'a Node, key: &'a str, key_span: Span, operand: Node) -> Self {
        let subject = key.split_once('@').map(|(before, name)| {
            let start = (key_span.start + before.len() as u32 + 1).min(key_span.end);
            Node::plain(Span { start, ..key_span }, name.trim())
        });
        Self { verb, whole, key, key_span, subject, operand, operand_scope: None }
    }

    fn find(whole: &'a Node) -> Option<Self> {
        match &whole.content {
            // A bare word is an action with no operand.
            Content::Text(key, _) => Some(Self::at_key(verb_of(key)?, whole, key, whole.span, Node::null(whole.span))),
            _ => whole.as_map()?.iter().find_map(|entry| Some(Self::new(verb_of(&entry.key)?, whole, entry))),
        }
    }

    fn of(whole: &'a Node) -> Result<Self> {
        Self::find(whole).ok_or_else(|| match (&whole.content, whole.as_map().and_then(<[_]>::first)) {
            (Content::Text(key, _), _) => unknown_action(key, whole.span),
            (_, Some(first)) => unknown_action(&first.key, first.key_span),
            _ => Diagnostic::error(Code::UnknownAction, whole.span, "this is not an action")
                .hint("write one such as `- wait: 1s`"),
        })
    }

    fn has_fields_inside(&self) -> bool {
        match self.verb.operand {
            Operand::Fields | Operand::StyledFields | Operand::Changes => true,
            Operand::Names(_) => self.subject.is_some(),
            Operand::Value(_) => !self.verb.fields.is_empty() && self.operand.as_map().is_some(),
            Operand::Payload => false,
        }
    }

    fn inside(&self) -> &[Entry] {
        self.operand.as_map().filter(|_| self.has_fields_inside()).unwrap_or_default()
    }

    fn beside(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.whole.as_map().unwrap_or_default().iter().filter(|entry| *entry.key != *self.key)
    }

    /// Checks the name after the `@`, and the keys beside the verb's.
    fn check_key(&self) -> Result<()> {
        let verb = self.verb;
        match (verb.subject, &self.subject) {
            (Subject::Required(_), None) => {
                let message = format!("`{}` needs a name after `@`", verb.name);
                return Err(Diagnostic::error(Code::BadValue, self.key_span, message).hint(verb.usage()));
            }
            (Subject::Never, Some(subject)) => {
                return Err(subject.invalid(format!("`{}` takes no name after `@`", verb.name)).hint(verb.usage()));
            }
            _ => {}
        }
        let Some(stray) = self.beside().find(|entry| !verb.has_field(&entry.key)) else { return Ok(()) };
        let error = verb.unknown_field(stray);
        Err(match verb_of(&stray.key) {
            Some(_) => error.hint("this starts another action: put `- ` before it"),
            None if self.operand.is_null() || is_field(&stray.key) => {
                error.hint(format!("indent it further, so that it is inside `{}`", self.key))
            }
            None => error,
        })
    }

    fn check_operand(&self) -> Result<()> {
        let (verb, operand) = (self.verb, &self.operand);
        let could_hold_fields = operand.is_null() || operand.as_map().is_some();
        if !self.has_fields_inside() {
            let lacks_names = matches!(verb.operand, Operand::Names(_)) && could_hold_fields;
            return if lacks_names { Err(verb.malformed(operand)) } else { Ok(()) };
        }
        if !could_hold_fields {
            return Err(verb.malformed(operand));
        }
        refuse_repeats(self.inside().iter().chain(self.beside()))?;
        let takes_others = matches!(verb.operand, Operand::StyledFields | Operand::Changes);
        match self.inside().iter().find(|entry| !takes_others && !verb.has_field(&entry.key)) {
            Some(unknown) => Err(verb.unknown_field(unknown)),
            None => Ok(()),
        }
    }

    fn into_parts(self) -> ActionParts {
        let inside = self.inside().iter().map(|entry| Arg { entry: entry.clone(), scope: self.operand_scope.clone() });
        let args = inside.chain(self.beside().cloned().map(Arg::from)).collect();
        let (subject, operand) = match (self.verb.operand, self.has_fields_inside()) {
            (Operand::Names(_), true) => (None, self.subject.unwrap_or_default()),
            (_, true) => (self.subject, Node::null(self.operand.span)),
            (_, false) => (self.subject, self.operand),
        };
        ActionParts { written: self.whole.clone(), key_span: self.key_span, subject, operand, args }
    }

    fn into_action(self) -> Rc<Action> {
        let verb = self.verb;
        (verb.build)(verb, self.into_parts())
    }
}

/// Whether a node is a var or an expression.
fn is_computed(node: &Node) -> bool {
    matches!(&node.content, Content::Text(text, _) if text.starts_with('$'))
}

fn unknown_action(key: &str, span: Span) -> Diagnostic {
    let name = key.split('@').next().unwrap_or_default();
    let hint = match name.split_once(' ').and_then(|(first, _)| verb_of(first)) {
        Some(verb) => verb.usage(),
        None => suggest(name, VERBS.iter().map(|verb| verb.name), "the actions are"),
    };
    Diagnostic::error(Code::UnknownAction, span, format!("there is no action `{name}`")).hint(hint)
}
