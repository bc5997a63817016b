//! Opening a place of the story in the author's editor.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command};

use crate::source::Place;

/// These take over the terminal, where there is room for only one.
const IN_TERMINAL: [&str; 8] = ["vi", "vim", "nvim", "nano", "micro", "kak", "hx", "helix"];

/// What is tried after a program's name. Windows itself adds only `.exe`, and `code` there is `code.cmd`.
const EXTENSIONS: &[&str] = if cfg!(windows) { &["", ".cmd", ".bat"] } else { &[""] };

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
        let words = if Path::new(&visual).is_file() { vec![visual] } else { split(&visual, cfg!(windows)) };
        let Some((program, options)) = words.split_first() else { return place.to_string() };
        let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        if IN_TERMINAL.contains(&&*name) && !self.running.is_empty() {
            return format!("{place} ({name} is open already)");
        }
        let start = |program: String| Command::new(program).args(options).args(arguments(&name, place)).spawn();
        match first_found(program, EXTENSIONS, start) {
            Ok(child) => {
                self.running.push(child);
                place.to_string()
            }
            Err(error) => format!("{place} (cannot start {program}: {error})"),
        }
    }
}

/// Splits a command as a shell does. Where backslashes separate folders, they escape nothing.
fn split(command: &str, keeps_backslashes: bool) -> Vec<String> {
    // No environment variable holds a NUL, so it can stand in for them.
    let hidden = if keeps_backslashes { command.replace('\\', "\0") } else { command.to_owned() };
    shlex::split(&hidden).unwrap_or_default().iter().map(|word| word.replace('\0', "\\")).collect()
}

/// Starts the program with the first of the extensions under which it exists.
fn first_found<T>(program: &str, extensions: &[&str], start: impl Fn(String) -> io::Result<T>) -> io::Result<T> {
    let mut attempts = extensions.iter().map(|extension| start(format!("{program}{extension}")));
    let is_missing = |attempt: &io::Result<T>| matches!(attempt, Err(error) if error.kind() == io::ErrorKind::NotFound);
    attempts.find(|attempt| !is_missing(attempt)).unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()))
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
    fn a_windows_command_keeps_its_backslashes_and_finds_a_script() {
        assert_eq!(
            split(r#""C:\Program Files\Code\bin\code" -r \\host\a"#, true),
            [r"C:\Program Files\Code\bin\code", "-r", r"\\host\a"]
        );
        assert_eq!(split(r"my\ editor -w", false), ["my editor", "-w"]);
        let start = |name: String| if name == "code.cmd" { Ok(name) } else { Err(io::ErrorKind::NotFound.into()) };
        assert_eq!(first_found("code", &["", ".cmd", ".bat"], start).unwrap(), "code.cmd");
        assert!(first_found("code", &[""], start).is_err());
    }

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        let place = Place { file: "/a b/talk.yaml".into(), line: 12, column: 3 };
        assert_eq!(arguments("nvim", &place), ["+12", "/a b/talk.yaml"]);
        assert_eq!(arguments("code", &place), ["--goto", "/a b/talk.yaml:12:3"]);
        assert_eq!(arguments("hx", &place), ["/a b/talk.yaml:12:3"]);
    }
}
