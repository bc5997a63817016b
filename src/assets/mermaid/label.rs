//! Mermaid's labels, which hold entities and a little HTML, as markdown.

use std::sync::Arc;

use html5gum::{Token, Tokenizer};
use merman_model::text::restore_mermaid_entity_spelling;

/// Stands between a mark of emphasis and punctuation, where markdown would take the mark for text.
const WORD_JOINER: &str = "\u{2060}";

pub fn plain(label: &str) -> Arc<str> {
    convert(label, false)
}

/// `label_type` is `markdown` for a label in backquotes.
pub fn of_type(label: &str, label_type: Option<&str>) -> Arc<str> {
    convert(label, label_type == Some("markdown"))
}

fn convert(label: &str, is_markdown: bool) -> Arc<str> {
    let html = restore_mermaid_entity_spelling(label).replace("\\n", "\n");
    let mut markdown = String::new();
    let (mut is_bold, mut is_italic) = (false, false);
    for token in Tokenizer::new(&html).flatten() {
        let (name, opens) = match &token {
            Token::StartTag(tag) => (tag.name.as_slice(), true),
            Token::EndTag(tag) => (tag.name.as_slice(), false),
            Token::String(text) => {
                let mark = &"***"[..2 * usize::from(is_bold) + usize::from(is_italic)];
                push_text(&mut markdown, &String::from_utf8_lossy(text), mark, is_markdown);
                continue;
            }
            _ => continue,
        };
        match name {
            b"b" | b"strong" => is_bold = opens,
            b"i" | b"em" => is_italic = opens,
            b"br" | b"p" | b"div" | b"li" | b"hr" => markdown.push('\n'),
            _ => {}
        }
    }
    let lines = markdown.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\\\n").into()
}

fn push_text(markdown: &mut String, text: &str, mark: &str, is_markdown: bool) {
    for line in text.split_inclusive('\n') {
        // Font Awesome's icons are not at hand.
        let is_icon = |word: &&str| word.starts_with("fa") && word.contains(":fa-");
        let words = line.split_whitespace().filter(|word| !is_icon(word)).collect::<Vec<_>>().join(" ");
        if line.starts_with(char::is_whitespace) {
            markdown.push(' ');
        }
        if !words.is_empty() {
            let joiner = if mark.is_empty() { "" } else { WORD_JOINER };
            markdown.extend([mark, joiner, &escaped(&words, is_markdown), joiner, mark]);
        }
        markdown.extend(line.chars().last().filter(|last| last.is_whitespace()));
    }
}

/// A markdown label keeps its emphasis and its code. Nothing in a label starts a list or a heading.
fn escaped(text: &str, is_markdown: bool) -> String {
    let is_kept = |c: char| !c.is_ascii_punctuation() || is_markdown && "*_`".contains(c);
    text.chars().flat_map(|c| (!is_kept(c)).then_some('\\').into_iter().chain([c])).collect()
}
