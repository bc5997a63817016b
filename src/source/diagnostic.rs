//! What is wrong, where, and the way out.

use rustc_hash::FxHashSet;

use super::{Content, Node, Sources, Span, Style, traps};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Syntax,
    MissingFile,
    OutsideRoot,
    UnknownAction,
    UnknownType,
    UnknownField,
    UnknownSprite,
    UnknownVar,
    BadValue,
    BadPath,
    DuplicateName,
    SpaceChange,
    IncompatibleMorph,
    TrimContours,
    TrimEmpty,
    TrimViewbox,
    TrimDynamic,
    TrimDash,
    Cycle,
    Limit,
    TextOverflow,
    TextOverlap,
    NeverVisible,
    /// Something in an imported file that a story cannot show.
    LeftOut,
    /// A failure that only follows from one already reported. It is never shown.
    Consequence,
}

impl std::fmt::Display for Code {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        serde::Serialize::serialize(self, out)
    }
}

/// Boxed, so that a `Result` stays small.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<DiagnosticDetails>);

#[derive(Clone, Debug)]
pub struct DiagnosticDetails {
    pub severity: Severity,
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub hint: String,
    /// Where the file that holds `span` was used, innermost first.
    pub trace: Vec<Span>,
    /// How many characters of the scalar at `span`, not counting spaces, come before the fault.
    characters_before: Option<usize>,
}

impl std::ops::Deref for Diagnostic {
    type Target = DiagnosticDetails;

    fn deref(&self) -> &DiagnosticDetails {
        &self.0
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        let (message, hint, trace) = (message.into(), String::new(), Vec::new());
        Self(Box::new(DiagnosticDetails {
            severity: Severity::Error,
            code,
            span,
            message,
            hint,
            trace,
            characters_before: None,
        }))
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::error(code, span, message).into_warning()
    }

    #[must_use]
    pub fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    pub fn consequence() -> Self {
        Self::error(Code::Consequence, Span::default(), "")
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = hint.into();
        self
    }

    /// Adds the places that led here, unless an inner caller has done so.
    #[must_use]
    pub fn traced(mut self, trace: impl IntoIterator<Item = Span>) -> Self {
        if self.trace.is_empty() {
            self.0.trace = trace.into_iter().collect();
        }
        self
    }

    /// Adds where a story names the file that this is about, if that is another file.
    #[must_use]
    pub fn named_at(self, span: Span) -> Self {
        if self.span.file == span.file { self } else { self.traced([span]) }
    }

    /// Points at byte `offset` of the text of `node`, if this is about that node.
    #[must_use]
    pub fn inside(mut self, node: &Node, offset: usize) -> Self {
        if let Content::Text(text, Style::Plain | Style::Quoted) = &node.content
            && self.span == node.span
        {
            let before = text.get(..offset).unwrap_or(text).chars().filter(|c| !c.is_whitespace());
            self.0.characters_before.get_or_insert(before.count());
        }
        self
    }

    /// Folding and indenting change only a scalar's spaces, so counting the rest finds the fault in the source.
    fn narrow(&mut self, sources: &Sources) {
        let Some(count) = self.0.characters_before.take() else { return };
        let source = sources.text(self.span.file).get(self.span.bytes()).unwrap_or_default();
        let quote = usize::from(source.starts_with(['"', '\'']));
        let found = source.char_indices().filter(|(_, c)| !c.is_whitespace()).nth(count + quote);
        let (at, length) = found.map_or((source.trim_end().len(), 0), |(at, c)| (at, c.len_utf8()));
        let start = self.span.start as usize + at;
        self.0.span = Span::new(self.span.file, start..start + length);
    }
}

/// The diagnostics of one story. A line that runs many times is reported once.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    seen: FxHashSet<(Span, Code, Severity)>,
}

impl Diagnostics {
    pub fn push(&mut self, mut diagnostic: Diagnostic, sources: &Sources) {
        if diagnostic.code == Code::Consequence {
            return;
        }
        match traps::behind(&diagnostic, sources) {
            Some(trap) => (diagnostic.0.message, diagnostic.0.hint) = (trap.message, trap.hint),
            None => diagnostic.narrow(sources),
        }
        if self.seen.insert((diagnostic.span, diagnostic.code, diagnostic.severity)) {
            self.list.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.list.iter().any(Diagnostic::is_error)
    }

    /// In the order of the files, and of the lines within each.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.list.sort_by_key(|diagnostic| diagnostic.span);
        self.list
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    // Bounded, so that many errors among many names do not take quadratic time.
    const MAX_CANDIDATES: usize = 500;
    let fold = |text: &str| text.chars().take(64).filter(|c| !"-_".contains(*c)).collect::<String>().to_lowercase();
    let (typed, name) = (name, fold(name));
    let score = |candidate: &str| {
        let folded = fold(candidate);
        let distance = strsim::damerau_levenshtein(&name, &folded);
        let lengths = [&name, &folded].map(|text| text.chars().count());
        let alike = 1.0 - distance as f64 / lengths[0].max(lengths[1]).max(1) as f64;
        let shared_start = name.chars().zip(folded.chars()).take_while(|(a, b)| a == b).count();
        if is_part(&name, candidate, &folded) || is_part(&folded, typed, &name) {
            0.6 + 0.4 * alike
        } else if distance <= (lengths[0] / 3).max(1) || shared_start >= 4 {
            // A slip or two, or another ending, as in `rotate` for `rotation`.
            alike
        } else {
            0.0
        }
    };
    let scored = candidates.into_iter().take(MAX_CANDIDATES).map(|candidate| (score(candidate.as_ref()), candidate));
    scored
        .filter(|(score, _)| *score >= 0.6)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|best| best.1)
}

/// Whether `part` is a telling part of a name: `font` and `size` of `fontSize`, but not `ring` of `spring`.
/// `folded` is the name in lower case and without dashes, as `part` is.
fn is_part(part: &str, name: &str, folded: &str) -> bool {
    let starts_word = |(at, c): &(usize, char)| c.is_uppercase() || name[..*at].ends_with(['-', '_', ' ']);
    let mut words = name.char_indices().filter(starts_word).map(|(at, _)| &name[at..]);
    part.len() >= 3
        && folded.contains(part)
        && (part.len() >= 5 || folded.starts_with(part) || words.any(|word| word.to_lowercase().starts_with(part)))
}

/// A hint with the nearest candidate, or else a list of them that begins with `listing`.
pub fn suggest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>, listing: &str) -> String {
    const MAX_LISTED: usize = 60;
    if let Some((key, value)) = name.split_once(':') {
        return format!("put a space after the colon: `{key}: {}`", value.trim());
    }
    let candidates: Vec<S> = candidates.into_iter().take(500).collect();
    let names: Vec<&str> = candidates.iter().map(AsRef::as_ref).collect();
    match nearest(name, &names) {
        Some(near) => format!("did you mean `{near}`?"),
        None if names.is_empty() => "there are none here".to_owned(),
        None if names.len() > MAX_LISTED => format!("{listing} {}, …", names[..MAX_LISTED].join(", ")),
        None => format!("{listing} {}", names.join(", ")),
    }
}
