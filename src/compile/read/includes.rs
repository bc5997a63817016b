//! Taking in the themes of a file and of the files that it includes.

use std::rc::Rc;
use std::sync::Arc;

use super::builtin_themes::builtin_theme_names;
use super::data;
use super::document::{DEFAULT_CANVAS, Document};
use super::keys::{is_file_name, mapping, unknown_type};
use super::scope::Scope;
use super::theme::DefaultsKey;
use crate::compile::Compiler;
use crate::compile::action::slide::SlideAction;
use crate::compile::syntax::{Action, Declared, Effect, Statement};
use crate::source::{Content, Entry, Node, Result, Span, suggest};
use crate::sprite::kind_named;
use crate::value::read;

impl Compiler {
    /// Takes in a file's own theme, the one that it names, and those of the files that its story starts by including,
    /// so that they reach its header and its children too. Returns those files, the strongest first.
    pub fn open_theme(&mut self, document: &Rc<Document>, scope: &Scope) -> Vec<Rc<Document>> {
        self.add_theme(document, scope, true);
        let mut documents = Vec::new();
        self.add_named_theme(document, scope, &mut documents);
        self.add_leading_includes(document, scope, &mut documents);
        documents.push(document.clone());
        documents.reverse();
        documents
    }

    /// Takes in the theme that a file's header names. There is only one, so an included file's gives way to the story's.
    pub fn add_named_theme(&mut self, document: &Document, scope: &Scope, found: &mut Vec<Rc<Document>>) {
        if scope.theme.named.borrow().is_empty() {
            self.add_theme_chain(document, scope, found);
        }
    }

    fn add_theme_chain(&mut self, document: &Document, scope: &Scope, found: &mut Vec<Rc<Document>>) {
        let Some(named) = &document.theme else { return };
        match self.theme_document(named, scope) {
            Ok(theme) => {
                let inner = scope.including(theme.file, named.span);
                scope.theme.named.borrow_mut().push(theme.clone());
                self.add_theme_chain(&theme, &inner, found);
                self.add_leading_includes(&theme, &inner, found);
                self.add_theme(&theme, &inner, false);
                self.add_canvas_var(named.span, scope);
                found.push(theme);
            }
            Err(error) => {
                self.report(error, scope);
                self.recovery.taint_everything();
            }
        }
    }

    fn theme_document(&mut self, named: &Node, scope: &Scope) -> Result<Rc<Document>> {
        let name = read::text(&self.once(named, scope)?)
            .map_err(|_| named.expected("the name of a built-in theme, such as `dark`, or of a file"))?;
        if let Some(builtin) = self.documents.builtin_theme(&name, &mut self.sources) {
            return Ok(builtin);
        }
        let path = self.sources.find_yaml(named.span, &name);
        if !is_file_name(&name) && !self.sources.exists(&path) {
            let hint = suggest(&name, builtin_theme_names(), "name a file, or one of");
            return Err(named.invalid(format!("there is no theme `{name}`")).hint(hint));
        }
        let theme = self.included(named, scope)?;
        let is_include = |action: Rc<Action>| matches!(action.act.effect(), Effect::Include { .. });
        if !theme.story.iter().all(|statement| statement.peek().is_some_and(is_include)) {
            let error = named.invalid(format!("`{name}` has actions, which a theme does not run"));
            return Err(error.hint(format!("start the story with `- include: {name}` instead")));
        }
        Ok(theme)
    }

    /// Gives a named theme the var `canvas`, by which its lengths follow the canvas and yet are constants.
    pub fn add_canvas_var(&mut self, span: Span, scope: &Scope) {
        let size = self.builder.timeline().canvas;
        let unit = (size.area() / DEFAULT_CANVAS.area()).sqrt();
        let members = [("w", size.width), ("h", size.height), ("unit", unit)]
            .map(|(name, number)| Entry::implied(name, Node::number(span, number)));
        scope.theme.add_data(&"canvas".into(), Node { span, content: Content::Map(members.into()) }, false);
        scope.theme.forget_values();
    }

    fn add_leading_includes(&mut self, document: &Document, scope: &Scope, found: &mut Vec<Rc<Document>>) {
        for action in document.story.iter().map_while(Statement::peek) {
            let Effect::Include { file: named } = action.act.effect() else { break };
            // The action itself reports whatever is wrong with it.
            match self.included(named, scope) {
                Ok(included) if found.iter().any(|known| Rc::ptr_eq(known, &included)) => {}
                Ok(included) => {
                    let inner = scope.including(included.file, named.span);
                    self.add_named_theme(&included, &inner, found);
                    self.add_leading_includes(&included, &inner, found);
                    self.add_theme(&included, &inner, false);
                    found.push(included);
                }
                Err(_) => self.recovery.taint_everything(),
            }
        }
    }

    pub fn included(&mut self, named: &Node, scope: &Scope) -> Result<Rc<Document>> {
        let name = read::text(&self.once(named, scope)?)
            .map_err(|_| named.expected("the name of a file, such as `./theme.yaml`"))?;
        let document = self.document(&name, named.span, scope)?;
        scope.check_use(document.file, named.span).map(|()| document)
    }

    pub fn add_theme(&mut self, document: &Document, scope: &Scope, is_own: bool) {
        scope.theme.add(document.params.iter().chain(&*document.vars), &document.styles, is_own);
        for entry in document.data.iter() {
            if let Err(error) = self.add_data(entry, scope, is_own) {
                self.report(error, scope);
                self.recovery.taint_everything();
            }
        }
        if !document.vars.is_empty() || !document.data.is_empty() {
            scope.theme.forget_values();
        }
        for entry in document.defaults.iter() {
            match self.defaults_entry(entry, scope) {
                Ok((of, fields)) => scope.theme.add_defaults(of, fields, is_own),
                Err(error) => self.report(error, scope),
            }
        }
    }

    fn add_data(&mut self, entry: &Entry, scope: &Scope, is_own: bool) -> Result<()> {
        let name = self.once(&entry.value, scope)?;
        let file = data::load(&name, &mut self.sources)?;
        for warning in &file.warnings {
            self.report(warning.clone().named_at(name.span), scope);
        }
        scope.theme.add_data(&entry.key, file.value.clone(), is_own);
        Ok(())
    }

    fn defaults_entry(&mut self, entry: &Entry, scope: &Scope) -> Result<(DefaultsKey, Arc<[Entry]>)> {
        let fields = mapping(&self.follow(&entry.value, scope)?.0)?;
        if is_file_name(&entry.key) {
            return Ok((DefaultsKey::File(self.document(&entry.key, entry.key_span, scope)?.file), fields));
        }
        if *entry.key == *SlideAction::VERB.name {
            for field in fields.iter().filter(|field| !SlideAction::VERB.has_field(&field.key)) {
                self.report(SlideAction::VERB.unknown_field(field), scope);
            }
            return Ok((DefaultsKey::Slide, fields));
        }
        let kind = kind_named(&entry.key).ok_or_else(|| unknown_type(&entry.key_node()))?;
        for field in fields.iter().filter(|field| kind.prop(&field.key).is_none()) {
            self.report(field.unknown(&format!("`{}`", entry.key), kind.props().map(|prop| prop.name)), scope);
        }
        Ok((DefaultsKey::Builtin(kind), fields))
    }
}
