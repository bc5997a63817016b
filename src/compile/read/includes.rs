//! Taking in the themes of a file and of the files that it includes.

use std::rc::Rc;
use std::sync::Arc;

use super::data;
use super::document::Document;
use super::fields::{is_file_name, mapping, unknown_type};
use super::scope::Scope;
use super::theme::Type;
use crate::compile::Compiler;
use crate::compile::action::slide::Slide;
use crate::compile::syntax::{Declared, Effect, Statement};
use crate::source::{Entry, Node, Result};
use crate::sprite::kind_named;
use crate::value::read;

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
                    let inner = scope.including(included.file, named.span);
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

    fn defaults_entry(&mut self, entry: &Entry, scope: &Scope) -> Result<(Type, Arc<[Entry]>)> {
        let fields = mapping(&self.follow(&entry.value, scope)?.0)?;
        if is_file_name(&entry.key) {
            return Ok((Type::File(self.document(&entry.key, entry.key_span, scope)?.file), fields));
        }
        if *entry.key == *Slide::VERB.name {
            for field in fields.iter().filter(|field| !Slide::VERB.has_field(&field.key)) {
                self.report(Slide::VERB.unknown_field(field), scope);
            }
            return Ok((Type::Slide, fields));
        }
        let kind = kind_named(&entry.key).ok_or_else(|| unknown_type(&entry.key_node()))?;
        for field in fields.iter().filter(|field| kind.prop(&field.key).is_none()) {
            self.report(field.unknown(&format!("`{}`", entry.key), kind.props().map(|prop| prop.name)), scope);
        }
        Ok((Type::Builtin(kind), fields))
    }
}
