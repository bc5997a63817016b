//! The keys of a mapping, and what a key can name: a type, a file, a field or something of the story's own.

use std::path::Path;
use std::sync::Arc;

use crate::source::{Code, Content, Diagnostic, Entry, Node, Result, Span, suggest};
use crate::sprite::{KINDS, kind_named, type_names};
use crate::value::expr::is_name;

pub fn refuse_repeats<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> Result<()> {
    // The parser has refused repeats within one mapping, and only a verb's few fields can stand beside one.
    const MAX_COMPARED: usize = 256;
    let is_repeat = |(index, entry): &(usize, &Entry)| entries.clone().take(*index).any(|other| other.key == entry.key);
    match entries.clone().enumerate().take(MAX_COMPARED).find(is_repeat) {
        Some((_, entry)) => {
            Err(Diagnostic::error(Code::Syntax, entry.key_span, format!("`{}` is given twice", entry.key))
                .hint("remove one"))
        }
        None => Ok(()),
    }
}

pub fn is_type(key: &str) -> bool {
    kind_named(key).is_some() || is_file_name(key)
}

/// The fields of a sprite that are not properties.
const STRUCTURAL_FIELDS: &[&str] = &["children", "style", "with", "sizing", "pairing", "enter", "exit", "steps"];

/// Whether any type has a field of this name.
pub fn is_field(name: &str) -> bool {
    STRUCTURAL_FIELDS.contains(&name) || KINDS.iter().any(|kind| kind.prop(name).is_some())
}

/// A mapping's entries. A section that is left empty has none.
pub fn mapping(node: &Node) -> Result<Arc<[Entry]>> {
    match &node.content {
        Content::Map(entries) => Ok(entries.clone()),
        Content::Null => Ok(Arc::default()),
        _ => Err(node.expected("a mapping, with a `name: value` on each line")),
    }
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
    // This is asked of every key of every sprite.
    if !name.bytes().any(|byte| byte == b'.' || byte == b'/') {
        return false;
    }
    let has_start = ["./", "../", "/", ".\\", "..\\"].iter().any(|start| name.starts_with(start));
    has_start
        || crate::lottie::is_package(Path::new(name))
        || Path::new(name)
            .extension()
            .is_some_and(|end| ["yaml", "yml", "json"].iter().any(|known| end.eq_ignore_ascii_case(known)))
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
