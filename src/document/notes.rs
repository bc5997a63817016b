//! The speaker's notes.

use std::ops::RangeInclusive;

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use crate::timeline::{StopIndex, Timeline};

/// Those of the last stop's slide and then those of the stops, as Markdown.
pub fn notes(timeline: &Timeline, stops: RangeInclusive<StopIndex>) -> String {
    let (first, last) = stops.into_inner();
    let of_slide = timeline.slide_of(last).and_then(|slide| timeline.slides[slide].notes.as_deref());
    let of_stops = timeline.stops[first.0..=last.0].iter().filter_map(|stop| stop.notes.as_deref());
    of_slide.into_iter().chain(of_stops).map(str::trim).collect::<Vec<_>>().join("\n\n")
}

/// Notes for a place that shows only plain text. Lines, lists and addresses stay, and the other marks go.
pub fn without_marks(notes: &str) -> String {
    let mut plain = String::new();
    // For each open list, the number of its next item.
    let mut lists: Vec<Option<u64>> = Vec::new();
    let mut address = None;
    let end_with = |plain: &mut String, ending: &str| {
        plain.truncate(plain.trim_end().len());
        *plain += ending;
    };
    for event in Parser::new(notes) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) | Event::Html(text) => plain += &*text,
            Event::SoftBreak | Event::HardBreak => plain.push('\n'),
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                address = (!matches!(link_type, LinkType::Autolink | LinkType::Email)).then_some(dest_url);
            }
            Event::End(TagEnd::Link) => plain.extend(address.take().map(|address| format!(" ({address})"))),
            Event::Start(Tag::List(first)) => lists.push(first),
            Event::Start(Tag::Item) if let [outer @ .., number] = &mut lists[..] => {
                let marker = number.map_or("•".to_owned(), |number| format!("{number}."));
                end_with(&mut plain, &format!("\n{}{marker} ", "    ".repeat(outer.len())));
                *number = number.map(|number| number + 1);
            }
            Event::End(
                end
                @ (TagEnd::List(_) | TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::HtmlBlock),
            ) => {
                lists.pop_if(|_| matches!(end, TagEnd::List(_)));
                end_with(&mut plain, if lists.is_empty() { "\n\n" } else { "\n" });
            }
            _ => {}
        }
    }
    plain.trim().to_owned()
}
