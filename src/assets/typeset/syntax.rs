//! Highlighting code, with syntect. Grammars and themes are loaded when the first code asks for one.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use peniko::color::Rgba8;
use syntect::highlighting::{
    Color, FontStyle, HighlightIterator, HighlightState, Highlighter, StyleModifier, Theme, ThemeItem,
};
use syntect::parsing::{ParseState, ScopeStack, SyntaxReference, SyntaxSet};
use two_face::theme::{EmbeddedLazyThemeSet, EmbeddedThemeName};

use super::marking::MARKER_GAPS;
use super::paragraph::{Paragraph, Role, TextStyle, lines};
use super::{Listing, Tone, cached};
use crate::resources::Resources;

/// Longer lines are generated, and some grammars take quadratic time on them. They stay plain.
const LONGEST_LINE: usize = 2000;
/// The width of a monospaced digit, in font sizes.
const DIGIT: f64 = 0.6;

/// Scopes, each with its colour in each of our own palettes. 0 is the colour of the text.
#[rustfmt::skip]
const PALETTE: [(&str, [u32; 5]); 11] = [
    // dark, light, paper, terminal, dusk
    ("comment, punctuation.definition.comment", [0x8492a6, 0x626d7f, 0x77695a, 0x7d9485, 0x9d89ad]),
    ("keyword, storage, variable.language, keyword.operator.word, markup.heading", [0xc4a1ff, 0x7c3aed, 0x9c2b1f, 0x5fe88f, 0xff93bd]),
    ("keyword.operator, punctuation.separator.key-value", [0x8fd3e8, 0x0e7490, 0x685d50, 0x9fc9ad, 0xd9b8e8]),
    ("string, markup.inserted, markup.raw", [0x9be29b, 0x15803d, 0x3f6b3a, 0xc5e87a, 0x9be5c8]),
    ("constant, support.constant, string constant.other.placeholder", [0xffb27a, 0xc2410c, 0x8f5c0a, 0xf2c55c, 0xffb38a]),
    ("entity.name.function, support.function, variable.function, support.macro, meta.diff", [0x7cbcff, 0x1d5fd6, 0x2c5777, 0x62d4e8, 0xb7a4ff]),
    ("entity.name.tag, meta.mapping.key string, support.type.property-name", [0x7cbcff, 0x1d5fd6, 0x2c5777, 0x62d4e8, 0xb7a4ff]),
    ("entity.name, entity.other, support.type, support.class, variable.annotation", [0xf5d78a, 0xa16207, 0x6b4a7d, 0x9ff0d8, 0xffd98a]),
    ("markup.deleted", [0xff8f9c, 0xd01c3c, 0xa3264f, 0xff8478, 0xff9494]),
    ("variable.parameter", [0xf4b8d8, 0xa3226b, 0x7a4a2b, 0xf0e0b0, 0xf8cfe0]),
    ("meta.interpolation, meta.template.expression, string source", [0; 5]),
];
/// Our own themes, each with its palette for a dark and for a light background.
const OWN_NAMES: [(&str, [usize; 2]); 6] =
    [("auto", [0, 1]), ("dark", [0, 0]), ("light", [1, 1]), ("paper", [0, 2]), ("terminal", [3, 1]), ("dusk", [4, 1])];

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
static NAMED_THEMES: LazyLock<EmbeddedLazyThemeSet> = LazyLock::new(two_face::theme::extra);
static OWN_THEMES: LazyLock<[Theme; 5]> = LazyLock::new(|| std::array::from_fn(own_theme));

fn own_theme(palette: usize) -> Theme {
    let item = |(scopes, colors): (&str, [u32; 5])| {
        let [_, r, g, b] = colors[palette].to_be_bytes();
        let style = StyleModifier { foreground: Some(Color { r, g, b, a: 255 }), ..StyleModifier::default() };
        Some(ThemeItem { scope: scopes.parse().ok()?, style })
    };
    Theme { scopes: PALETTE.into_iter().filter_map(item).collect(), ..Theme::default() }
}

fn named_themes() -> impl Iterator<Item = EmbeddedThemeName> {
    // These hold a terminal's colour numbers, not colours.
    let is_for_terminals = |name| matches!(name, "ansi" | "base16" | "base16-256");
    EmbeddedLazyThemeSet::theme_names().iter().copied().filter(move |theme| !is_for_terminals(theme.as_name()))
}

/// In lower case, with hyphens between the words.
fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

pub fn theme_names() -> impl Iterator<Item = String> {
    OWN_NAMES.map(|(name, _)| name).into_iter().chain(named_themes().map(EmbeddedThemeName::as_name)).map(slug)
}

/// The name by which `theme_names` knows a theme, however it is spelled.
pub fn theme_named(name: &str) -> Option<String> {
    let name = slug(name).replace('-', "");
    theme_names().find(|known| known.replace('-', "") == name)
}

/// For a dark and for a light background.
fn themes(name: &str) -> [&'static Theme; 2] {
    if let Some(theme) = named_themes().find(|theme| slug(theme.as_name()) == name) {
        return [NAMED_THEMES.get(theme); 2];
    }
    let (_, palettes) = OWN_NAMES.iter().find(|(own, _)| *own == name).unwrap_or(&OWN_NAMES[0]);
    palettes.map(|palette| &OWN_THEMES[palette])
}

fn is_plain(language: &str) -> bool {
    ["", "none", "plain", "plaintext", "text"].iter().any(|name| name.eq_ignore_ascii_case(language))
}

fn grammar(language: &str) -> Option<&'static SyntaxReference> {
    let token = match &*language.to_lowercase() {
        _ if is_plain(language) => return None,
        "shell" | "console" | "shell-session" | "shellscript" => "sh",
        "csharp" => "cs",
        "golang" => "go",
        "jsonc" | "json5" | "jsonl" => "json",
        "objc" => "objective-c",
        "python3" => "py",
        "jsx" => "tsx",
        "docker" => "dockerfile",
        _ => language,
    };
    GRAMMARS.find_syntax_by_token(token)
}

/// PHP's usual grammar is that of a page, in which code starts only after `<?php`.
fn grammar_of(code: &str, language: &str) -> Option<&'static SyntaxReference> {
    let usual = grammar(language)?;
    let is_bare_php = usual.name == "PHP" && !code.contains("<?");
    is_bare_php.then(|| GRAMMARS.find_syntax_by_scope("source.php".parse().ok()?)).flatten().or(Some(usual))
}

pub fn is_language(name: &str) -> bool {
    is_plain(name) || grammar(name).is_some()
}

pub fn language_names() -> impl Iterator<Item = String> {
    GRAMMARS.syntaxes().iter().map(|grammar| grammar.name.to_lowercase())
}

/// One paragraph for each line.
pub(super) fn highlighted(
    code: &Arc<str>,
    language: &Arc<str>,
    theme: &Arc<str>,
    resources: &Resources,
) -> Arc<[Paragraph]> {
    cached(resources, [code, language, theme].map(Arc::clone), code.len(), || {
        let plain = |line| Paragraph::new(line, TextStyle::default(), Role::Code);
        let Some(grammar) = grammar_of(code, language) else { return lines(code).map(plain).collect() };
        let (mut parser, highlighters) = (ParseState::new(grammar), themes(theme).map(Highlighter::new));
        let mut states = highlighters.each_ref().map(|highlighter| HighlightState::new(highlighter, ScopeStack::new()));
        let mut colored = |line: &str| {
            let line = (line.len() <= LONGEST_LINE).then(|| format!("{line}\n"))?;
            let (changes, [on_dark, on_light]) = (parser.parse_line(&line, &GRAMMARS).ok()?, &mut states);
            let on_dark = HighlightIterator::new(on_dark, &changes, &line, &highlighters[0]);
            let on_light = HighlightIterator::new(on_light, &changes, &line, &highlighters[1]);
            let mut paragraph = plain("");
            for ((look, text), (other, _)) in on_dark.zip(on_light) {
                let colors = [look, other].map(|look| look.foreground).map(|Color { r, g, b, a }| Rgba8 { r, g, b, a });
                let is_plain = look.foreground == highlighters[0].get_default().foreground;
                let tone = if is_plain { Tone::Plain } else { Tone::Colored(colors) };
                let [bold, italic] = [FontStyle::BOLD, FontStyle::ITALIC].map(|style| look.font_style.contains(style));
                paragraph.push(text, TextStyle { tone, bold, italic, ..TextStyle::default() });
            }
            Some(paragraph)
        };
        lines(code).map(|line| colored(line).unwrap_or_else(|| plain(line))).collect()
    })
}

/// The paragraphs of a `code` sprite. Its items are the blocks between blank lines.
pub(super) fn listing(code: &Arc<str>, listing: &Listing, resources: &Resources) -> Vec<Paragraph> {
    let Listing { language, theme, has_numbers, lines: wanted } = listing;
    let first = wanted.as_ref().map_or(1, |wanted| *wanted.start());
    let mut lines = match wanted {
        Some(wanted) => excerpt(code, wanted, listing, resources),
        None => highlighted(code, language, theme, resources).to_vec(),
    };
    let (digits, mut follows_blank) = ((first - 1 + lines.len()).to_string().len(), true);
    for (number, line) in (first..).zip(&mut lines) {
        line.starts_item = std::mem::replace(&mut follows_blank, line.is_blank());
        line.line = Some(number);
        if *has_numbers {
            let faint = TextStyle { tone: Tone::Faint(0.38), ..TextStyle::default() };
            line.marker = Some(Box::new(Paragraph::new(&number.to_string(), faint, Role::Code)));
            line.indent = digits as f64 * DIGIT + MARKER_GAPS[1];
        }
    }
    lines
}

/// Some lines, coloured as they are in the whole, and without the indent that they share.
fn excerpt(code: &str, wanted: &RangeInclusive<usize>, listing: &Listing, resources: &Resources) -> Vec<Paragraph> {
    /// Further into a file, colouring all that comes before would be too slow, and the grammar starts afresh.
    const MAX_SKIPPED: usize = 1000;
    let before = wanted.start() - 1;
    let unread = if before > MAX_SKIPPED { before } else { 0 };
    let read = lines(code).take(*wanted.end()).skip(unread).collect::<Vec<_>>().join("\n");
    let all = highlighted(&read.into(), &listing.language, &listing.theme, resources);
    let mut shown = all.get(before - unread..).unwrap_or_default().to_vec();
    let indent_of = |line: &Paragraph| line.text.len() - line.text.trim_start_matches(' ').len();
    let indent = shown.iter().filter(|line| !line.is_blank()).map(indent_of).min().unwrap_or(0);
    shown.iter_mut().for_each(|line| line.skip(indent));
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scope_of_the_palette_parses() {
        assert_eq!(OWN_THEMES[0].scopes.len(), PALETTE.len());
    }

    #[test]
    fn a_comment_goes_on_across_lines() {
        let lines = highlighted(&"/* a\nb */ c".into(), &"c".into(), &"".into(), &Resources::default());
        assert_eq!(lines[1].spans, [(0..4, lines[0].spans[0].1)]);
    }

    #[test]
    fn names_are_forgiving() {
        assert_eq!(theme_named("Solarized (dark)").as_deref(), Some("solarized-dark"));
        for name in
            ["Rust", "py", "c++", "c#", "shell", "typescript", "js", "yaml", "toml", "sql", "wgsl", "jsx", "text"]
        {
            assert!(is_language(name), "{name}");
        }
    }
}
