//! The parts of a file. One format serves stories, sprites and themes.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::scope::Scope;
use crate::compile::Compiler;
use crate::compile::syntax::{FieldDef, Form, PAINT, SIZING, Statements, field, statements, verb_of};
use crate::lottie;
use crate::source::{Code, Content, Diagnostic, Entry, FileId, MAX_NESTING, Node, Result, Span, parse_yaml, too_deep};
use crate::sprite::layer::LAYER;
use crate::value::expr::is_name;

/// What a file may give besides the properties of a layer.
pub const HEADER_FIELDS: &[FieldDef] = &[
    field("title", Form::Any, "The name of the story, for windows and exports."),
    field("size", Form::Any, "The canvas, such as `1280x720`. In a sprite file, the size of the sprite."),
    field("foreground", PAINT, "The colour of text, and of shapes that have no fill or stroke."),
    field("params", Form::Any, "Values that each use of this file can override. The first is its primary."),
    field("vars", Form::Any, "Named values, used as `$name`."),
    field("defaults", Form::Defaults, "For each type, the fields that apply where nothing else gives them."),
    field("styles", Form::Styles, "Named sets of fields, taken in with `style`."),
    field("sizing", SIZING.form, "How this file prefers to be sized in a morph."),
    field("loop", Form::Any, "Makes the story last exactly this long, and repeat."),
    field("children", Form::Children(&[]), "Sprites that exist from the start, back to front."),
    field("story", Form::Actions, "The list of actions."),
];

#[derive(Default)]
pub struct Document {
    pub file: FileId,
    pub title: Option<Node>,
    pub size: Option<Node>,
    pub foreground: Option<Node>,
    pub params: Arc<[Entry]>,
    pub vars: Arc<[Entry]>,
    pub defaults: Arc<[Entry]>,
    pub styles: Arc<[Entry]>,
    pub sizing: Option<Node>,
    pub period: Option<Node>,
    pub children: Option<Node>,
    pub story: Statements,
    /// Properties of the file's layer.
    pub properties: Vec<Entry>,
}

impl Document {
    /// Reads all that it can, and adds an error for each part that it cannot.
    pub fn read(root: &Node, errors: &mut Vec<Diagnostic>) -> Self {
        let mut document = Self { file: root.span.file, ..Self::default() };
        match &root.content {
            Content::Null => {}
            Content::List(_) => document.story = statements(root).unwrap_or_default(),
            Content::Map(entries) => errors.extend(entries.iter().filter_map(|entry| document.take(entry).err())),
            _ => errors.push(root.expected("a list of actions, each starting with `- `, or a mapping with `story`")),
        }
        document
    }

    fn take(&mut self, entry: &Entry) -> Result<()> {
        let value = &entry.value;
        match &*entry.key {
            "title" => self.title = Some(value.clone()),
            "size" => self.size = Some(value.clone()),
            "foreground" => self.foreground = Some(value.clone()),
            "sizing" => self.sizing = Some(value.clone()),
            "loop" => self.period = Some(value.clone()),
            "children" => self.children = Some(value.clone()),
            "story" => self.story = statements(value)?,
            "vars" => self.vars = named(value)?,
            "styles" => self.styles = named(value)?,
            "defaults" => self.defaults = mapping(value)?,
            "params" => {
                self.params = named(value)?;
                let is_taken =
                    |name: &str| LAYER.prop(name).is_some() || super::payload::STRUCTURAL_FIELDS.contains(&name);
                if let Some(param) = self.params.iter().find(|param| is_taken(&param.key)) {
                    let message =
                        format!("a param cannot be named `{}`, which every use of a file has already", param.key);
                    return Err(param.key_node().invalid(message).hint("give it another name"));
                }
            }
            key if LAYER.prop(key).is_some() => self.properties.push(entry.clone()),
            key => {
                let error = entry.unknown(
                    "a file",
                    HEADER_FIELDS.iter().map(|field| field.name).chain(LAYER.props().map(|prop| prop.name)),
                );
                return Err(if verb_of(key).is_some() {
                    error.hint("an action is an item of a list: put `- ` before it, under `story:`")
                } else {
                    error
                });
            }
        }
        Ok(())
    }
}

/// A mapping's entries. A section that is left empty has none.
pub fn mapping(node: &Node) -> Result<Arc<[Entry]>> {
    match &node.content {
        Content::Map(entries) => Ok(entries.clone()),
        Content::Null => Ok(Arc::default()),
        _ => Err(node.expected("a mapping, with a `name: value` on each line")),
    }
}

fn named(node: &Node) -> Result<Arc<[Entry]>> {
    let entries = mapping(node)?;
    entries.iter().try_for_each(|entry| check_name(&entry.key, entry.key_span))?;
    Ok(entries)
}

pub fn check_name(name: &str, span: Span) -> Result<()> {
    if is_name(name) {
        return Ok(());
    }
    Err(Diagnostic::error(Code::BadValue, span, format!("`{name}` cannot be a name"))
        .hint("use only letters, digits, `_` and `-`"))
}

/// Whether a type is a file.
pub fn is_file_name(name: &str) -> bool {
    let has_start = ["./", "../", "/", ".\\", "..\\"].iter().any(|start| name.starts_with(start));
    has_start
        || Path::new(name)
            .extension()
            .is_some_and(|end| ["yaml", "yml", "json"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}

impl Compiler {
    /// The file that `name`, written at `span`, means. A file's errors are reported when it is first read.
    pub fn document(&mut self, name: &Arc<str>, span: Span, scope: &Scope) -> Result<Rc<Document>> {
        if let Some(known) = self.used_documents.get(&(span.file, name.clone())) {
            return Ok(known.clone());
        }
        let path = self.sources.find_yaml(span, name);
        let key = path.canonicalize().unwrap_or_else(|_| path.clone());
        if !self.documents.contains_key(&key) {
            let file = self
                .sources
                .read_text(&path, span)
                .map_err(|error| if error.span == span { error } else { error.traced([span]) })?;
            let mut errors = Vec::new();
            let trace: Vec<Span> = std::iter::once(span).chain(scope.trace()).collect();
            let document = self
                .story_in(file, &trace)
                .map(|root| Document::read(&root, &mut errors))
                .map_err(|error| errors.push(error));
            self.documents.insert(key.clone(), document.ok().filter(|_| errors.is_empty()).map(Rc::new));
            for error in errors {
                self.diagnostics.push(error.traced(trace.iter().copied()), &self.sources);
            }
        }
        self.sources.want(&path);
        let document = self.documents[&key].clone().ok_or_else(Diagnostic::consequence)?;
        self.used_documents.insert((span.file, name.clone()), document.clone());
        Ok(document)
    }

    /// What a file says, or the story that it becomes if it is a Lottie animation. `trace` is where it was used.
    pub fn story_in(&mut self, file: FileId, trace: &[Span]) -> Result<Node> {
        let mut path = self.sources.path(file).to_owned();
        let is_json = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        // JSON is YAML too, so a program may well write a story in it. A story that is opened has no `layers`.
        if !is_json || trace.is_empty() {
            let written = parse_yaml(&self.sources, file);
            if !is_json || written.as_ref().is_ok_and(|root| root.get("layers").is_none()) {
                return written;
            }
        }
        path.as_mut_os_string().push(" (imported)");
        let imported = lottie::import(&mut self.sources, file, &path)?;
        for warning in imported.warnings {
            self.diagnostics.push(warning.traced(trace.iter().copied()), &self.sources);
        }
        let story = self.sources.add(&path, &imported.story);
        parse_yaml(&self.sources, story)
    }
}

impl Scope {
    /// Refuses a file that is already being used here, or one too many.
    pub fn check_use(&self, document: &Document, span: Span) -> Result<()> {
        if self.files().any(|file| file == document.file) {
            return Err(Diagnostic::error(Code::Cycle, span, "this file uses itself")
                .hint("remove this use, or move the shared part to a third file"));
        }
        if self.files().count() > MAX_NESTING { Err(too_deep(span, "files are nested")) } else { Ok(()) }
    }
}
