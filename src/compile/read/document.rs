//! The parts of a file. One format serves stories, sprites and themes.

use std::sync::Arc;

use kurbo::Size;

use super::keys::{check_name, mapping};
use super::version1;
use crate::compile::syntax::{FieldDef, Form, PAINT, SIZING, Statements, field, statements, verb_of};
use crate::source::{Content, Diagnostic, Entry, FileId, Node, Result};
use crate::sprite::layer::LAYER;

pub const DEFAULT_CANVAS: Size = Size::new(1280.0, 720.0);

/// What a file may give besides the properties of a layer.
pub const HEADER_FIELDS: &[FieldDef] = &[
    field("title", Form::Any, "The name of the story, for windows and exports."),
    field("language", Form::Any, "The language of the story, such as `en` or `pt-BR`, for those who read its exports."),
    field("size", Form::Any, "The canvas, such as `1280x720`. In a sprite file, the size of the sprite."),
    field("theme", Form::Theme, "A built-in theme, such as `dark` or `paper`, or a file that holds one."),
    field("foreground", PAINT, "The colour of text, and of shapes that have no fill or stroke."),
    field("params", Form::Any, "Values that each use of this file can override. The first is its primary."),
    field("vars", Form::Any, "Named values, used as `$name`."),
    field("data", Form::NamedFiles, "Names for JSON, YAML, CSV or TSV files, whose content is used as vars are."),
    field("defaults", Form::Defaults, "For each type, the fields that apply where nothing else gives them."),
    field("styles", Form::Styles, "Named sets of fields, taken in with `style`."),
    field("sizing", SIZING.form, "How this file prefers to be sized in a morph."),
    field("loop", Form::Any, "Makes the story last exactly this long, and repeat."),
    field("children", Form::Children(&[]), "Sprites that exist from the start, back to front."),
    field("story", Form::Actions, "The list of actions."),
];

pub fn is_header_field(name: &str) -> bool {
    HEADER_FIELDS.iter().any(|field| field.name == name)
}

#[derive(Default)]
pub struct Document {
    pub file: FileId,
    pub title: Option<Node>,
    pub language: Option<Node>,
    pub size: Option<Node>,
    pub theme: Option<Node>,
    pub foreground: Option<Node>,
    pub params: Arc<[Entry]>,
    pub vars: Arc<[Entry]>,
    /// The names of vars, and of the files that hold their values.
    pub data: Arc<[Entry]>,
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
        let declared = || document.params.iter().chain(&*document.vars);
        for twice in document.data.iter().filter(|data| declared().any(|var| var.key == data.key)) {
            errors.push(
                twice
                    .key_node()
                    .invalid(format!("`{}` is a var or a param already", twice.key))
                    .hint("rename one of them"),
            );
        }
        document
    }

    pub fn has_param(&self, name: &str) -> bool {
        self.params.iter().any(|param| *param.key == *name)
    }

    fn take(&mut self, entry: &Entry) -> Result<()> {
        let value = &entry.value;
        match &*entry.key {
            "title" => self.title = Some(value.clone()),
            "language" => self.language = Some(value.clone()),
            "size" => self.size = Some(value.clone()),
            "theme" => self.theme = Some(value.clone()),
            "foreground" => self.foreground = Some(value.clone()),
            "sizing" => self.sizing = Some(value.clone()),
            "loop" => self.period = Some(value.clone()),
            "children" => self.children = Some(value.clone()),
            "story" => self.story = statements(value)?,
            "vars" => self.vars = named(value)?,
            "data" => self.data = named(value)?,
            "styles" => self.styles = named(value)?,
            "defaults" => self.defaults = mapping(value)?,
            "params" => {
                self.params = named(value)?;
                if let Some(param) = self.params.iter().find(|param| version1::is_reserved(&param.key)) {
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

fn named(node: &Node) -> Result<Arc<[Entry]>> {
    let entries = mapping(node)?;
    entries.iter().try_for_each(|entry| check_name(&entry.key, entry.key_span))?;
    Ok(entries)
}
