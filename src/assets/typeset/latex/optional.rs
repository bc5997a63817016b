//! Commands with an optional first argument, which ratex cannot define. The argument is made an ordinary one:
//!
//! | Written | Parsed |
//! |---|---|
//! | `\newcommand{\norm}[2][p]{…}` | `\new@optional\norm\norm@default2{p}{…}` |
//! | `\norm[1]{x}` | `\norm{1}{x}` |
//! | `\norm{x}` | `\norm{\norm@default}{x}` |

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::source::brace_depths;

const DEFINERS: [&str; 3] = [r"\newcommand", r"\renewcommand", r"\providecommand"];
/// In bytes, so that a text full of `[` is not searched to its end each time.
const LONGEST_ARGUMENT: usize = 1000;

/// LaTeX in which no command of the author's has an optional argument.
pub struct Unbracketed {
    pub text: String,
    /// Stretches of the original, in order, and what replaces each.
    edits: Vec<(Range<usize>, String)>,
}

/// What follows a `\newcommand`, up to its body. Positions are in the whole text.
struct Definition<'a> {
    name: &'a str,
    name_end: usize,
    /// The number of its arguments, and where the default of the first is, between its brackets.
    optional: Option<(&'a str, Range<usize>)>,
}

impl Unbracketed {
    pub fn new(latex: &str) -> Self {
        let definition_after = |(at, command): (usize, &str)| {
            DEFINERS.contains(&command).then(|| definition(latex, at + command.len()))?
        };
        // A definition may use a command that is defined after it.
        let definitions = commands(latex).filter_map(definition_after);
        let mut with_optional: FxHashSet<&str> = definitions.filter_map(|it| it.optional.map(|_| it.name)).collect();
        let mut edits = Vec::new();
        let mut defined_until = 0;
        for (at, command) in commands(latex) {
            let end = at + command.len();
            if let Some(Definition { name, name_end, optional }) = definition_after((at, command)) {
                defined_until = name_end;
                let Some((count, default)) = optional else {
                    with_optional.remove(name);
                    continue;
                };
                with_optional.insert(name);
                edits.push((at..default.start, format!(r"\new@optional{name}{name}@default{count}{{")));
                edits.push((default.end..default.end + 1, "}".to_owned()));
            } else if command == r"\def" {
                let Some((offset, name)) = commands(&latex[end..]).next() else { break };
                defined_until = end + offset + name.len();
                with_optional.remove(name);
            } else if at >= defined_until && with_optional.contains(command) {
                match bracketed(latex, end) {
                    Some(given) => {
                        edits.push((given.start - 1..given.start, "{".to_owned()));
                        edits.push((given.end..given.end + 1, "}".to_owned()));
                    }
                    None => edits.push((end..end, format!("{{{command}@default}}"))),
                }
            }
        }
        edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        // Two arguments end at one bracket only in faulty text.
        edits.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
        let mut text = String::new();
        let mut copied = 0;
        for (bytes, replacement) in &edits {
            text.extend([&latex[copied..bytes.start], replacement]);
            copied = bytes.end;
        }
        Self { text: text + &latex[copied..], edits }
    }

    /// The byte of the original that a byte of the text comes from.
    pub fn original(&self, mut at: usize) -> usize {
        for (bytes, replacement) in &self.edits {
            if at < bytes.start + replacement.len() {
                return at.min(bytes.start);
            }
            at = at - replacement.len() + bytes.len();
        }
        at
    }
}

/// Each command outside the comments, with its index.
fn commands(latex: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        loop {
            let at = done + latex[done..].find(['\\', '%'])?;
            let rest = &latex[at + 1..];
            if latex[at..].starts_with('%') {
                done = at + 1 + rest.find('\n')?;
                continue;
            }
            let letters = rest.bytes().take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'@').count();
            done = at + 1 + rest.ceil_char_boundary(letters.max(1));
            return Some((at, &latex[at..done]));
        }
    })
}

fn definition(latex: &str, from: usize) -> Option<Definition<'_>> {
    let named = latex[from..].trim_start_matches(|c: char| c.is_whitespace() || "*{".contains(c));
    let (_, name) = named.starts_with('\\').then(|| commands(named).next())??;
    let name_end = latex.len() - named.len() + name.len();
    let after = latex[name_end..].trim_start();
    let optional = bracketed(latex, latex.len() - after.strip_prefix('}').unwrap_or(after).len()).and_then(|count| {
        let default = bracketed(latex, count.end + 1)?;
        let count = latex[count].trim();
        matches!(count.as_bytes(), [b'1'..=b'9']).then_some((count, default))
    });
    Some(Definition { name, name_end, optional })
}

/// What stands between the square brackets that follow a byte, if some do. A `]` inside braces does not close them.
fn bracketed(latex: &str, from: usize) -> Option<Range<usize>> {
    let inside = latex[from..].trim_start().strip_prefix('[')?;
    let start = latex.len() - inside.len();
    let length = brace_depths(inside).take(LONGEST_ARGUMENT).position(|it| it == (Some(b']'), 0))?;
    Some(start..start + length)
}
