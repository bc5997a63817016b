//! From the root of a file down to the scalar under the cursor, following the grammar.

use super::deck::yaml_at;
use super::surroundings::{KeyOwner, Surroundings};
use super::symbols::{declaration, type_entry};
use crate::compile::syntax::{Action, Declared, Effect, Form, Subject, verb_of};
use crate::compile::{SlideAction, is_file_name};
use crate::source::{Content, Entry, Node, Span};

/// The scalar under the cursor.
pub struct Site {
    pub span: Span,
    /// For a key, the form of its mapping.
    pub form: Form,
    pub owner: KeyOwner,
    /// For a key, the other entries of its mapping.
    pub others: Option<Vec<Entry>>,
}

impl Surroundings {
    pub fn site(&mut self) -> Option<Site> {
        if !self.is_in_deck() {
            return self.descend(&self.root.clone(), Form::File, KeyOwner::Unknown);
        }
        let (node, form) = yaml_at(&self.workspace.sources, self.cursor)?;
        let owner = match form {
            Form::Payload(_) => KeyOwner::Sprite("chart".to_owned(), node.clone()),
            _ => KeyOwner::Unknown,
        };
        self.descend(&node, form, owner)
    }

    fn is_under_cursor(&self, span: Span) -> bool {
        (span.start..=span.end).contains(&self.cursor.start)
    }

    fn descend(&mut self, node: &Node, form: Form, owner: KeyOwner) -> Option<Site> {
        match &node.content {
            Content::List(items) => {
                let item = items.iter().find(|item| self.is_under_cursor(item.span))?;
                let form = self.bare_form(form, &owner);
                self.descend(item, form, owner)
            }
            Content::Map(all) => {
                let is_here =
                    |entry: &&Entry| self.is_under_cursor(entry.key_span) || self.is_under_cursor(entry.value.span);
                let entry = all.iter().find(is_here)?;
                let others: Vec<&Entry> = all.iter().filter(|other| !std::ptr::eq(*other, entry)).collect();
                let owner = if matches!(form, Form::Actions) { self.enter_action(node) } else { owner };
                if self.is_under_cursor(entry.key_span) {
                    let others = Some(others.into_iter().cloned().collect());
                    return Some(Site { span: entry.key_span, form, owner, others });
                }
                let (form, owner) = self.after(entry, form, owner, &others);
                self.descend(&entry.value, form, owner)
            }
            Content::Text(..) if self.is_under_cursor(node.span) => {
                // A word on a line of its own, where a mapping belongs, is its first key.
                let before =
                    self.workspace.sources.text(node.span.file)[..node.span.start as usize].trim_end_matches(' ');
                let is_key = !before.ends_with([':', '"', '\'']) && !self.keys(form, &owner, &[]).is_empty();
                Some(Site { span: node.span, form, owner, others: is_key.then(Vec::new) })
            }
            _ => None,
        }
    }

    /// Brings an action's loop variables in reach, and gives the sprite that it is about.
    fn enter_action(&mut self, action: &Node) -> KeyOwner {
        let Some(action) = Action::peek(action) else { return KeyOwner::Unknown };
        let named = match action.act.effect() {
            Effect::Repeat { item, index, over, .. } => {
                let over = over.map(|over| over.value().clone()).unwrap_or_default();
                self.locals.extend(item.and_then(|item| declaration(item, &over)));
                self.locals.extend(index.and_then(|index| declaration(index.value(), &Node::null(index.value().span))));
                None
            }
            Effect::Create { name, payload } | Effect::Replace { name, payload } => {
                return name.text().map_or(KeyOwner::Unknown, |name| KeyOwner::Sprite(name.into(), payload.clone()));
            }
            Effect::Destroy { names } => Some(names.clone()),
            Effect::Set { .. }
            | Effect::Alter
            | Effect::Slide { .. }
            | Effect::Snapshot { .. }
            | Effect::Include { .. }
            | Effect::Choose { .. }
            | Effect::Fork { .. }
            | Effect::None => match action.verb.subject {
                Subject::Optional(Form::SpriteNames) | Subject::Required(Form::SpriteNames) => action.written_subject(),
                _ => None,
            },
        };
        named.as_ref().and_then(Node::text).map_or(KeyOwner::Unknown, |name| self.resolve(KeyOwner::Unknown, &name))
    }

    /// What follows a key's colon, and whose properties are named there.
    fn after(&mut self, entry: &Entry, form: Form, owner: KeyOwner, others: &[&Entry]) -> (Form, KeyOwner) {
        let form = match form {
            Form::Body(verb) => verb.operand_form().filter(|form| matches!(form, Form::Payload(_))).unwrap_or(form),
            form => form,
        };
        match form {
            Form::Actions if let Some(verb) = verb_of(&entry.key) => return (Form::Body(verb), owner),
            Form::NamedFiles => return (Form::FileName, owner),
            Form::Styles => return (Form::Style, KeyOwner::Unknown),
            Form::Defaults if *entry.key == *SlideAction::VERB.name => return (Form::Body(SlideAction::VERB), owner),
            Form::Defaults => return (Form::Offstage, KeyOwner::Sprite(String::new(), entry.key_node())),
            Form::Payload(extras) if is_file_name(&entry.key) && type_entry(others.iter().copied()).is_none() => {
                return (Form::Primary(extras), owner);
            }
            Form::Children(extras) => {
                if let KeyOwner::Sprite(_, layer) = &owner {
                    self.siblings.extend(self.workspace.children(layer));
                }
                self.siblings.extend(others.iter().copied().cloned());
                return (Form::Payload(extras), KeyOwner::Sprite(entry.key.to_string(), entry.value.clone()));
            }
            _ => {}
        }
        let (terms, name, owner) = match entry.key.rsplit_once('.') {
            Some((path, name)) => {
                let owner = self.resolve(owner, path);
                (self.members(&owner), name, owner)
            }
            None => (self.keys(form, &owner, others), &*entry.key, owner),
        };
        let found = terms.iter().find(|term| term.name == name && !matches!(term.form, Form::Any));
        let owner = if matches!(form, Form::File) && name != "story" { KeyOwner::This } else { owner };
        (found.map_or(Form::Any, |term| term.form), owner)
    }
}
