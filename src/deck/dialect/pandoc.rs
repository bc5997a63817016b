//! pandoc and Quarto: headings split, and the front matter makes a title slide.

use super::{Evidence, FrontMatter, between, is_dark_theme, is_dashes};
use crate::deck::html::BLOCK_NAME;
use crate::deck::markup::MarkupKind;
use crate::deck::reader::DeckReader;
use crate::deck::scan::{Lexeme, free_lines};
use crate::source::Node;

fn heading_level(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches('#');
    Some(line.len() - rest.len()).filter(|level| *level > 0 && (rest.is_empty() || rest.starts_with(' ')))
}

pub fn recognises(evidence: &Evidence) -> bool {
    let headings = evidence.lines.iter().filter(|line| heading_level(line).is_some_and(|level| level <= 2)).count();
    let has_rules = evidence.lines.iter().any(|line| is_dashes(line));
    let has_marker = |line: &&str| {
        *line == ". . ." || line.starts_with(":::") && (line.contains("notes") || line.contains("incremental"))
    };
    evidence.settings.has_any(&["format", "output", "slide-level", "institute", "bibliography"])
        || evidence.lines.iter().any(has_marker)
        || !has_rules && (headings > 2 || headings > 0 && evidence.settings.has_any(&["author", "date"]))
}

pub fn read(reader: &mut DeckReader, front: &FrontMatter, lexemes: &[Lexeme]) {
    let (text, settings) = (reader.text.clone(), &front.settings);
    let format = settings.get("format").or(settings.get("output")).and_then(|formats| formats.as_map()?.first());
    let option = |key: &str| format.and_then(|format| format.value.get(key)).or(settings.get(key));
    let word = |key: &str| option(key).and_then(|value| value.one_or_many().first()?.text()).unwrap_or_default();
    reader.choose_theme(option("theme"), is_dark_theme(&word("theme")));
    reader.builds_lists = word("incremental") == "true";
    reader.add_title_slide(front, &["subtitle", "author", "institute", "date"]);
    let slide_level = word("slide-level").parse().unwrap_or(2);
    let lines: Vec<_> = free_lines(&text, front.body.clone(), lexemes).collect();
    let (mut separators, mut open_divs) = (Vec::new(), 0_usize);
    for (index, (at, line)) in lines.iter().enumerate() {
        let (above_at, above) = index.checked_sub(1).map_or((*at, ""), |index| lines[index]);
        let is_underline = line.starts_with("===") && line.trim_end().bytes().all(|byte| byte == b'=');
        match line.trim().strip_prefix(":::").map(|rest| rest.trim_matches([':', ' '])) {
            Some("") => open_divs = open_divs.saturating_sub(1),
            Some(_) => open_divs += 1,
            None if open_divs > 0 => {}
            None if heading_level(line).is_some_and(|level| level <= slide_level) => separators.push(*at..*at),
            None if is_dashes(line) && above.trim().is_empty() => separators.push(*at..at + line.len()),
            None if is_dashes(line) || is_underline => separators.push(above_at..above_at),
            None => {}
        }
    }
    for bytes in between(front.body.clone(), separators) {
        let (mut slide, mut nodes) = (reader.new_slide(bytes.clone()), reader.markup(bytes));
        let builds_lists = reader.builds_lists;
        let mut has_heading = false;
        // A heading's attributes are its slide's.
        if let Some(first) = nodes.first_mut()
            && let MarkupKind::Element(heading) = &mut first.kind
            && heading.heading_level().is_some()
        {
            has_heading = true;
            reader.builds_lists |= heading.has_class("incremental");
            for (key, value) in std::mem::take(&mut heading.attributes) {
                let value = Node::computed(reader.span(first.bytes.clone()), value);
                match key.trim_start_matches("data-") {
                    BLOCK_NAME => slide.name = Some(value),
                    "background" | "background-color" | "background-image" => {
                        reader.set_background(&mut slide, &value, true)
                    }
                    _ => {}
                }
            }
        }
        reader.add_plain_slide(slide, &nodes);
        reader.slides.pop_if(|slide| !has_heading && slide.title.is_none() && slide.body.is_empty());
        reader.builds_lists = builds_lists;
    }
}
