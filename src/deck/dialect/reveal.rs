//! reveal-md: `---` and `----` split, and notes follow a line of `Note:`.

use super::{Evidence, FrontMatter, between_lines, is_dark_theme, is_dashes};
use crate::deck::html::comment_attributes;
use crate::deck::markup::read_comments;
use crate::deck::reader::DeckReader;
use crate::deck::scan::{Lexeme, free_lines};
use crate::source::Node;

pub fn recognises(evidence: &Evidence) -> bool {
    evidence.settings.has_any(&["revealOptions", "separator", "verticalSeparator", "highlightTheme"])
        || evidence.has_theme("black white league beige sky night serif simple solarized moon dracula blood")
        || evidence.has_comment(&[".element", ".slide"])
        || evidence.lines.iter().any(|line| ["Note:", "Notes:", "note:"].contains(line))
        || evidence.lines.contains(&"----") && evidence.lines.contains(&"---")
}

pub fn read(reader: &mut DeckReader, front: &FrontMatter, lexemes: &[Lexeme]) {
    let (text, settings) = (reader.text.clone(), &front.settings);
    reader.choose_theme(settings.get("theme"), settings.text("theme").is_none_or(|name| is_dark_theme(&name)));
    // They are patterns, but nearly always of one plain line.
    let plain = |pattern: String| ["\\r?", "\\n", "\n", "^", "$"].iter().fold(pattern, |it, part| it.replace(part, ""));
    let own = ["separator", "verticalSeparator"].map(|key| settings.text(key).map(plain).filter(|it| !it.is_empty()));
    let separates = |line: &str| {
        own.iter().flatten().any(|separator| separator == line.trim())
            || own[0].is_none() && is_dashes(line) && line.trim_end().len() <= 4
    };
    for mut bytes in between_lines(&text, front, lexemes, separates) {
        let mut slide = reader.new_slide(bytes.clone());
        let label = |line: &str| {
            line.split_once(':')
                .filter(|(word, _)| ["note", "notes"].contains(&&*word.to_lowercase()))
                .map(|(word, _)| word.len() + 1)
        };
        if let Some((at, length)) =
            free_lines(&text, bytes.clone(), lexemes).find_map(|(at, line)| Some((at, label(line)?)))
        {
            slide.notes.push(text[at + length..bytes.end].to_owned());
            bytes.end = at;
        }
        let mut nodes = reader.markup(bytes);
        read_comments(&mut nodes, &mut |comment| {
            for (key, value) in comment_attributes(&text[comment.clone()], ".slide")? {
                let value = Node::computed(reader.span(comment.clone()), value);
                match &*key {
                    "data-background" | "data-background-color" | "data-background-image" => {
                        reader.set_background(&mut slide, &value, true)
                    }
                    "id" => slide.name = Some(value),
                    _ => {}
                }
            }
            None
        });
        reader.add_plain_slide(slide, &nodes);
    }
}
