//! Footnotes are numbered in the order in which the text refers to them, and stand at its end.

use indexmap::IndexSet;
use pulldown_cmark::{Event, Tag, TagEnd};
use rustc_hash::FxHashMap;

/// The events with the definitions last, and with a number for each label.
pub fn numbered<'a>(events: impl Iterator<Item = Event<'a>>) -> Vec<Event<'a>> {
    let mut labels = IndexSet::new();
    let mut text = Vec::new();
    let mut notes: Vec<(String, Vec<Event>)> = Vec::new();
    let mut depth = 0;
    for event in events {
        let event = match event {
            Event::FootnoteReference(label) => {
                Event::FootnoteReference((labels.insert_full(label.to_lowercase()).0 + 1).to_string().into())
            }
            Event::Start(Tag::FootnoteDefinition(label)) => {
                notes.push((label.to_lowercase(), Vec::new()));
                depth += 1;
                continue;
            }
            Event::End(TagEnd::FootnoteDefinition) => {
                depth -= 1;
                continue;
            }
            event => event,
        };
        notes.last_mut().filter(|_| depth > 0).map_or(&mut text, |note| &mut note.1).push(event);
    }
    // A note that nothing refers to is shown all the same.
    labels.extend(notes.iter().map(|note| note.0.clone()));
    let mut by_label: FxHashMap<String, Vec<Event>> = FxHashMap::default();
    for (label, events) in notes {
        by_label.entry(label).or_default().extend(events);
    }
    for (index, label) in labels.iter().enumerate() {
        text.push(Event::Start(Tag::FootnoteDefinition((index + 1).to_string().into())));
        text.extend(by_label.remove(label).unwrap_or_default());
        text.push(Event::End(TagEnd::FootnoteDefinition));
    }
    text
}
