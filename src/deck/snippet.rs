//! A listing from a file, as Slidev writes it: `<<< @/total.py#region python {1|2}`.

use std::ops::Range;
use std::path::Path;

use super::reader::DeckReader;
use super::strings::dedent;
use crate::assets::typeset::syntax::is_language;
use crate::source::{Code, Diagnostic, Result, Span, suggest};

/// What a fence in its place would hold.
pub struct Snippet {
    pub info: String,
    pub code: String,
}

enum RegionMark<'a> {
    Start(&'a str),
    End,
}

/// What a comment such as `// #region name` or `# endregion` marks.
fn region_mark(line: &str) -> Option<RegionMark<'_>> {
    let words = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_comment = line[..line.len() - words.len()].contains(['#', '/', '-', '%', ';']);
    let mut words = words.split_whitespace().skip_while(|word| *word == "pragma");
    match words.next().filter(|_| is_comment)? {
        "region" => Some(RegionMark::Start(words.next().unwrap_or_default())),
        "endregion" => Some(RegionMark::End),
        _ => None,
    }
}

/// The lines of a region, without the marks of the regions within it.
fn region(text: &str, name: &str, at: Span) -> Result<String> {
    let start = |line| if let Some(RegionMark::Start(name)) = region_mark(line) { Some(name) } else { None };
    let mut rest = text.lines().skip_while(|line| start(*line) != Some(name));
    if rest.next().is_none() {
        let hint = match Vec::from_iter(text.lines().filter_map(start)) {
            names if names.is_empty() => format!("put comments of `#region {name}` and `#endregion` around its lines"),
            names => suggest(name, names, "write one of"),
        };
        return Err(Diagnostic::error(Code::BadValue, at, format!("this file has no region `{name}`")).hint(hint));
    }
    let (mut lines, mut depth) = (Vec::new(), 0);
    for line in rest {
        match region_mark(line) {
            Some(RegionMark::Start(_)) => depth += 1,
            Some(RegionMark::End) if depth == 0 => break,
            Some(RegionMark::End) => depth -= 1,
            None => lines.push(line),
        }
    }
    Ok(dedent(&lines))
}

impl DeckReader<'_> {
    /// `bytes` are what follows the `<<<`. For a file that cannot be shown, there is a warning instead.
    pub fn snippet(&mut self, bytes: Range<usize>) -> Option<Snippet> {
        let (text, at) = (self.text.clone(), self.span(bytes.clone()));
        let written = &text[bytes];
        let (address, options) = written.split_at(written.find([' ', '\t', '{']).unwrap_or(written.len()));
        let (name, region_name) = address.split_once('#').unwrap_or((address, ""));
        // `@` is the folder of the deck's own file, even in a file that it imports.
        let (name, named_at) =
            name.strip_prefix("@/").map_or((name, at), |name| (name, Span::new(self.main_file, 0..0)));
        let path = self.sources.beside(named_at, name);
        let code = self.sources.read_text(&path, named_at).and_then(|file| match self.sources.text(file) {
            whole if region_name.is_empty() => Ok(whole.to_string()),
            whole => region(whole, region_name, at),
        });
        let warning = |error: Diagnostic| Diagnostic::warning(error.code, at, &error.message).hint(&error.hint);
        let code = code.map_err(|error| self.diagnostics.push(warning(error))).ok()?;
        let options = options.trim_start();
        let suffix = Path::new(name).extension().or(Path::new(name).file_name()).unwrap_or_default().to_string_lossy();
        let is_implied = !options.starts_with(char::is_alphabetic) && is_language(&suffix);
        Some(Snippet { info: if is_implied { format!("{suffix} {options}") } else { options.to_owned() }, code })
    }
}
