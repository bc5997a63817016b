//! Comments are cut out before the text is parsed. The parser ends one at a blank line, and would show the rest.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

pub fn without_comments(text: &str) -> Cow<'_, str> {
    if !text.contains("<!--") {
        return text.into();
    }
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let events = Parser::new(text).into_offset_iter();
    let code: Vec<Range<usize>> = events.filter(|(event, _)| is_code(event)).map(|(_, bytes)| bytes).collect();
    let is_in_code = |at: usize| code.get(code.partition_point(|it| it.end <= at)).is_some_and(|it| it.start <= at);
    let (mut kept, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices("<!--") {
        if start < copied || text[..start].ends_with('\\') || is_in_code(start) {
            continue;
        }
        let Some(length) = text[start + 2..].find("-->") else { break };
        kept.push_str(&text[copied..start]);
        copied = start + 2 + length + 3;
        let (before, after) = (kept.trim_end_matches([' ', '\t']), text[copied..].trim_start_matches([' ', '\t']));
        let starts_line = before.is_empty() || before.ends_with('\n');
        if starts_line && after.starts_with('\n') {
            // A line of its own leaves no blank line, which would loosen a list.
            kept.truncate(before.len());
            copied = text.len() - after.len() + 1;
        } else if starts_line || before.len() < kept.len() {
            copied = text.len() - after.len();
        }
    }
    (kept + &text[copied..]).into()
}
