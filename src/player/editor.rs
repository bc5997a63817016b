//! Opening a place of the story in the author's editor.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command};

use crate::source::Place;

/// These take over the terminal, where there is room for only one.
const IN_TERMINAL: [&str; 8] = ["vi", "vim", "nvim", "nano", "micro", "kak", "hx", "helix"];

#[derive(Default)]
pub struct Editor {
    running: Vec<Child>,
}

impl Editor {
    /// Prints the place, and opens it in `$VISUAL` if that is set. Returns what to tell the author.
    pub fn open(&mut self, place: &Place) -> String {
        // The window says it too, so a closed pipe loses nothing.
        _ = writeln!(io::stdout(), "{place}");
        self.running.retain_mut(|child| matches!(child.try_wait(), Ok(None)));
        let visual = std::env::var("VISUAL").unwrap_or_default();
        let words = if Path::new(&visual).is_file() { vec![visual] } else { shlex::split(&visual).unwrap_or_default() };
        let Some((program, options)) = words.split_first() else { return place.to_string() };
        let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
        if IN_TERMINAL.contains(&&*name) && !self.running.is_empty() {
            return format!("{place} ({name} is open already)");
        }
        match Command::new(program).args(options).args(arguments(&name, place)).spawn() {
            Ok(child) => {
                self.running.push(child);
                place.to_string()
            }
            Err(error) => format!("{place} (cannot start {program}: {error})"),
        }
    }
}

/// How an editor is told a line.
fn arguments(editor: &str, place: &Place) -> Vec<OsString> {
    // Whatever the file is called, its whole path cannot pass for an option.
    let file = std::path::absolute(&place.file).unwrap_or_else(|_| place.file.clone()).into_os_string();
    let mut placed = file.clone();
    placed.push(format!(":{}:{}", place.line, place.column));
    match editor {
        "code" | "code-insiders" | "codium" | "cursor" => vec!["--goto".into(), placed],
        "subl" | "zed" | "hx" | "helix" => vec![placed],
        "kate" | "idea" | "mate" => vec!["--line".into(), place.line.to_string().into(), file],
        _ => vec![format!("+{}", place.line).into(), file],
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        let place = Place { file: "/a b/talk.yaml".into(), line: 12, column: 3 };
        assert_eq!(arguments("nvim", &place), ["+12", "/a b/talk.yaml"]);
        assert_eq!(arguments("code", &place), ["--goto", "/a b/talk.yaml:12:3"]);
        assert_eq!(arguments("hx", &place), ["/a b/talk.yaml:12:3"]);
    }
}
