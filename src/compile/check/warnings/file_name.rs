//! `code: main.go` shows the name of the file, where its content was probably meant.

use crate::compile::read::payload::Payload;
use crate::source::{Code, Content, Diagnostic, Sources, Style};

const LONGEST_NAME: usize = 200;

pub fn file_name_shown(payload: &Payload, sources: &Sources) -> Option<Diagnostic> {
    payload.kind.file_prop()?;
    let kind = payload.kind.name();
    let value = &payload.fields.get(kind)?.entry.value;
    let Content::Text(name, Style::Plain | Style::Quoted) = &value.content else { return None };
    // Only what could be a name is worth a look at the disk.
    let (_, extension) = name.rsplit_once('.').filter(|_| name.len() <= LONGEST_NAME && !name.contains('\n'))?;
    if !extension.starts_with(char::is_alphabetic) || !extension.chars().all(char::is_alphanumeric) {
        return None;
    }
    let path = sources.beside(value.span, name);
    if !sources.exists(&path) || sources.check_root(&path, value.span).is_err() {
        return None;
    }
    let warning =
        Diagnostic::warning(Code::BadValue, value.span, format!("this shows the name `{name}`, not that file"));
    Some(warning.hint(format!("for its content, write `{kind}: {{file: {name}}}`; for the name, take it from a var")))
}
