//! Highlighting code, with syntect. Grammars and themes are loaded when the first code asks for one.

use std::sync::{Arc, LazyLock};

use peniko::color::Rgba8;
use syntect::highlighting::{
    Color, FontStyle, HighlightIterator, HighlightState, Highlighter, StyleModifier, Theme, ThemeItem,
};
use syntect::parsing::{ParseState, ScopeStack, SyntaxReference, SyntaxSet};
use two_face::theme::{EmbeddedLazyThemeSet, EmbeddedThemeName};

use super::marking::MARKER_GAPS;
use super::paragraph::{Paragraph, Role, Style, lines};
use super::{Tone, cached};
use crate::resources::Resources;

/// Longer lines are generated, and some grammars take quadratic time on them. They stay plain.
const LONGEST_LINE: usize = 2000;
/// The width of a monospaced digit, in font sizes.
const DIGIT: f64 = 0.6;

/// Scopes, with their colours on a dark and on a light background. 0 is the colour of the text.
const PALETTE: [(&str, [u32; 2]); 11] = [
    ("comment, punctuation.definition.comment", [0x8492a6, 0x6b7688]),
    ("keyword, storage, variable.language, keyword.operator.word, markup.heading", [0xc4a1ff, 0x7c3aed]),
    ("keyword.operator, punctuation.separator.key-value", [0x8fd3e8, 0x0e7490]),
    ("string, markup.inserted, markup.raw", [0x9be29b, 0x15803d]),
    ("constant, support.constant, string constant.other.placeholder", [0xffb27a, 0xc2410c]),
    ("entity.name.function, support.function, variable.function, support.macro, meta.diff", [0x7cbcff, 0x1d5fd6]),
    ("entity.name.tag, meta.mapping.key string, support.type.property-name", [0x7cbcff, 0x1d5fd6]),
    ("entity.name, entity.other, support.type, support.class, variable.annotation", [0xf5d78a, 0xa16207]),
    ("markup.deleted", [0xff8f9c, 0xd01c3c]),
    ("variable.parameter", [0xf4b8d8, 0xa3226b]),
    ("meta.interpolation, meta.template.expression, string source", [0, 0]),
];

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
static NAMED_THEMES: LazyLock<EmbeddedLazyThemeSet> = LazyLock::new(two_face::theme::extra);
static OWN_THEMES: LazyLock<[Theme; 2]> = LazyLock::new(|| [0, 1].map(own_theme));

fn own_theme(background: usize) -> Theme {
    let item = |(scopes, colors): (&str, [u32; 2])| {
        let [_, r, g, b] = colors[background].to_be_bytes();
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
    ["auto", "dark", "light"].into_iter().chain(named_themes().map(EmbeddedThemeName::as_name)).map(slug)
}

/// The name by which `theme_names` knows a theme, however it is spelled.
pub fn theme_named(name: &str) -> Option<String> {
    let name = slug(name).replace('-', "");
    theme_names().find(|known| known.replace('-', "") == name)
}

/// For a dark and for a light background.
fn themes(name: &str) -> [&'static Theme; 2] {
    match (name, named_themes().find(|theme| slug(theme.as_name()) == name)) {
        (_, Some(theme)) => [NAMED_THEMES.get(theme); 2],
        ("dark", _) => [&OWN_THEMES[0]; 2],
        ("light", _) => [&OWN_THEMES[1]; 2],
        _ => OWN_THEMES.each_ref(),
    }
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
        let plain = |line| Paragraph::new(line, Style::default(), Role::Code);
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
                paragraph.push(text, Style { tone, bold, italic, ..Style::default() });
            }
            Some(paragraph)
        };
        lines(code).map(|line| colored(line).unwrap_or_else(|| plain(line))).collect()
    })
}

/// The paragraphs of a `code` sprite. Its items are the blocks between blank lines.
pub(super) fn listing(
    code: &Arc<str>,
    language: &Arc<str>,
    theme: &Arc<str>,
    has_numbers: bool,
    resources: &Resources,
) -> Vec<Paragraph> {
    let mut lines = highlighted(code, language, theme, resources).to_vec();
    let (digits, mut follows_blank) = (lines.len().to_string().len(), true);
    for (index, line) in lines.iter_mut().enumerate() {
        line.starts_item = std::mem::replace(&mut follows_blank, line.is_blank());
        if has_numbers {
            let faint = Style { tone: Tone::Faint(0.38), ..Style::default() };
            line.marker = Some(Box::new(Paragraph::new(&(index + 1).to_string(), faint, Role::Code)));
            line.indent = digits as f64 * DIGIT + MARKER_GAPS[1];
        }
    }
    lines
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
