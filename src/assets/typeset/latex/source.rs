//! Parsing LaTeX, with its macros and the names of its parts.
//!
//! ratex knows no names, but it passes colours on to every symbol. So `\part{name}{…}` becomes a colour that stands for
//! the part's number.

use std::sync::Arc;

use ratex_parser::ParseNode;

use super::LatexError;
use super::optional::Unbracketed;
use super::words::shielded;

/// The red and green of the colours that stand for parts. Blue is the number.
pub const PART_COLOR: [u8; 2] = [0x01, 0xfd];

/// `\part`, and what papers use that KaTeX lacks. KaTeX also has names that LaTeX leaves to authors, such as `\R`, so
/// a new command may replace one.
const PRELUDE: &str = concat!(
    r"\def\part#1#2{\@ifnextchar\limits{\part@limits{#1}{#2}}{\textcolor{#1}{#2}}}",
    r"\def\part@limits#1#2#3{\textcolor{#1}{#2#3}}",
    r"\def\newcommand{\@ifstar\providecommand\providecommand}\def\renewcommand{\newcommand}",
    r"\def\new@optional#1#2#3#4{\def#2{#4}\providecommand#1[#3]}",
    r"\def\DeclareMathOperator{\@ifstar\declare@limits\declare@operator}",
    r"\def\declare@limits#1#2{\def#1{\operatorname*{#2}}}\def\declare@operator#1#2{\def#1{\operatorname{#2}}}",
    r"\def\mbox{\text}\def\ensuremath#1{#1}\def\label#1{}",
);

/// A `\part`. A name has one of these for each part that it is used in.
#[derive(PartialEq)]
pub struct FormulaPart {
    pub name: Arc<str>,
    /// The index of the part that it lies in.
    pub outer: Option<usize>,
}

/// The nodes of a formula, and its parts.
pub fn parse(source: &str, macros: &str) -> Result<(Vec<ParseNode>, Vec<FormulaPart>), LatexError> {
    let NamedSource { tagged, blanked, parts } = name_parts(source)?;
    let before = format!("{}\n", shielded(macros));
    let parse = |source: &str| {
        let own = Unbracketed::new(&format!("{before}{source}"));
        ratex_parser::parse(&format!("{PRELUDE}{}", own.text)).map_err(|error| {
            // A fault before the source is in a macro that it uses.
            let in_source = |at: usize| own.original(at.checked_sub(PRELUDE.len())?).checked_sub(before.len());
            LatexError { message: error.message, at: error.loc.and_then(|place| in_source(place.start)) }
        })
    };
    let nodes =
        parse(&shielded(&tagged)).map_err(|error| parse(&blanked).err().unwrap_or(LatexError { at: None, ..error }))?;
    Ok((nodes, parts))
}

/// Checks that `macros` defines commands, and does nothing else.
pub fn check_macros(macros: &str) -> Result<(), LatexError> {
    let (nodes, _) = parse(macros, "")?;
    let is_silent = |node: &ParseNode| matches!(node, ParseNode::Internal { .. });
    if nodes.iter().all(is_silent) {
        return Ok(());
    }
    Err(LatexError { message: "there is more here than definitions".to_owned(), at: None })
}

struct NamedSource {
    /// With colours for names.
    tagged: String,
    /// With spaces for names, so that a fault is at the same byte as in the source.
    blanked: String,
    parts: Vec<FormulaPart>,
}

fn name_parts(source: &str) -> Result<NamedSource, LatexError> {
    const COMMAND: &str = r"\part";
    let (mut tagged, mut blanked, mut parts) = (String::new(), source.to_owned(), Vec::new());
    // The parts that are open, each with the byte at which it ends.
    let (mut copied, mut open) = (0, Vec::<(usize, usize)>::new());
    for (at, _) in source.match_indices(COMMAND) {
        let after = &source[at + COMMAND.len()..];
        if after.starts_with(|c: char| c.is_ascii_alphabetic()) {
            continue;
        }
        let fault = |message: &str| LatexError { message: message.to_owned(), at: Some(at) };
        let named = after.trim_start().strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (name, rest) = named
            .filter(|(name, rest)| crate::value::expr::is_name(name) && rest.trim_start().starts_with('{'))
            .ok_or_else(|| fault(r"a part needs a name and a formula, as in `\part{lhs}{a + b}`"))?;
        open.retain(|(_, end)| *end > at);
        let part = FormulaPart { name: name.into(), outer: open.last().map(|(outer, _)| *outer) };
        let index = parts.iter().position(|known| *known == part).unwrap_or(parts.len());
        parts.extend((index == parts.len()).then_some(part));
        open.push((index, source.len() - rest.len() + group_length(rest)));
        let number = u8::try_from(index + 1).map_err(|_| fault("a formula has at most 255 names"))?;
        let [r, g] = PART_COLOR;
        tagged.extend([&source[copied..at], &format!("{COMMAND}{{{r:02x}{g:02x}{number:02x}}}")]);
        copied = source.len() - rest.len();
        blanked.replace_range(at..copied, &" ".repeat(copied - at));
    }
    tagged.push_str(&source[copied..]);
    Ok(NamedSource { tagged, blanked, parts })
}

/// The bytes up to the brace that closes the first group.
fn group_length(source: &str) -> usize {
    brace_depths(source).position(|it| it == (Some(b'}'), 0)).unwrap_or(source.len())
}

/// Each byte unless it is escaped, and how many braces are open after it.
pub fn brace_depths(source: &str) -> impl Iterator<Item = (Option<u8>, i32)> {
    let mut depth = 0;
    let mut is_escaped = false;
    source.bytes().map(move |byte| {
        let plain = (!is_escaped).then_some(byte);
        is_escaped = plain == Some(b'\\');
        depth += i32::from(plain == Some(b'{')) - i32::from(plain == Some(b'}'));
        (plain, depth)
    })
}
