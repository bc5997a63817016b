//! presenterm: comments are commands, and the front matter makes a title slide.

use super::{Evidence, FrontMatter, between, is_dashes};
use crate::deck::markup::read_comments;
use crate::deck::model::SlideLayout;
use crate::deck::reader::DeckReader;
use crate::deck::scan::{Directive, Lexeme, LexemeKind, free_lines};
use crate::deck::settings::DeckSettings;

pub fn recognises(evidence: &Evidence) -> bool {
    evidence.settings.has_any(&["sub_title", "options"])
        || evidence.settings.get("theme").is_some_and(|theme| theme.as_map().is_some())
        || evidence.has_comment(&["speaker_note", "column_layout", "jump_to_middle", "incremental_lists"])
}

pub fn read(reader: &mut DeckReader, front: &FrontMatter, lexemes: &[Lexeme]) {
    let (text, settings) = (reader.text.clone(), &front.settings);
    let theme = settings.get("theme");
    let name = theme.and_then(|theme| theme.get("name")?.text()).unwrap_or_default();
    reader.choose_theme(theme, !["light", "latte", "day"].iter().any(|word| name.contains(word)));
    let has_option =
        |key: &str| settings.get("options").and_then(|it| it.get(key)?.text()).is_some_and(|it| it == "true");
    reader.builds_lists = has_option("incremental_lists");
    reader.add_title_slide(front, &["sub_title", "author", "authors", "event", "location", "date"]);
    let ends =
        |lexeme: &&Lexeme| matches!(&lexeme.kind, LexemeKind::Comment(it) if text[it.clone()].trim() == "end_slide");
    let mut separators: Vec<_> = lexemes.iter().filter(ends).map(|lexeme| lexeme.bytes.clone()).collect();
    let lines: Vec<_> = free_lines(&text, front.body.clone(), lexemes).collect();
    for pair in lines.windows(2).filter(|pair| is_dashes(pair[1].1)) {
        let [(title, above), (at, rule)] = [pair[0], pair[1]];
        match above.trim().is_empty() {
            true if has_option("end_slide_shorthand") => separators.push(at..at + rule.len()),
            false if has_option("implicit_slide_ends") => separators.push(title..title),
            _ => {}
        }
    }
    separators.sort_by_key(|separator| separator.start);
    for bytes in between(front.body.clone(), separators).into_iter().filter(|it| !text[it.clone()].trim().is_empty()) {
        let (mut slide, mut nodes, mut is_skipped) = (reader.new_slide(bytes.clone()), reader.markup(bytes), false);
        read_comments(&mut nodes, &mut |comment| {
            match text[comment.clone()].trim() {
                "pause" => return Some(Directive::Pause),
                "reset_layout" => return Some(Directive::EndColumns),
                "jump_to_middle" => slide.layout = Some(SlideLayout::Center),
                "skip_slide" => is_skipped = true,
                _ => {}
            }
            let command = DeckSettings::read(reader.sources, reader.file, comment)?;
            slide.notes.extend(command.text("speaker_note"));
            let weights = command
                .words("column_layout")
                .iter()
                .filter_map(|it| it.parse::<u8>().ok())
                .map(|it| f64::from(it.max(1)))
                .collect::<Vec<_>>();
            let columns = (!weights.is_empty()).then_some(Directive::Columns(weights));
            let column = command.text("column").and_then(|index| index.parse().ok()).map(Directive::Column);
            columns.or(column).or(command.text("incremental_lists").map(|it| Directive::BuildLists(it == "true")))
        });
        if !is_skipped {
            reader.add_plain_slide(slide, &nodes);
        }
    }
}
