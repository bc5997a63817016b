//! The YAML in a Markdown deck, put together as the story that it amounts to, so that it completes as a story does.

use super::lenient_yaml::parse_part_leniently;
use super::symbols::entries;
use crate::deck::{YamlPart, yaml_parts};
use crate::source::{Content, Entry, FileId, Node, Sources, Span};

/// The usual name of each kind of block, and the type of its sprite.
const BLOCKS: [(&str, &str); 8] = [
    ("title", "markdown"),
    ("text", "markdown"),
    ("table", "markdown"),
    ("code", "code"),
    ("math", "math"),
    ("diagram", "diagram"),
    ("chart", "chart"),
    ("image", "image"),
];

pub fn story_of_deck(sources: &Sources, file: FileId) -> Node {
    let (text, nowhere) = (sources.text(file), Span::new(file, 0..0));
    let under = |key: &str, value: Node| Node {
        span: value.span,
        content: Content::Map([Entry { key: key.into(), key_span: nowhere, value }].into()),
    };
    let blocks = BLOCKS.map(|(name, kind)| Entry::implied(name, under(kind, Node::null(nowhere))));
    let blocks = Node { span: nowhere, content: Content::Map(blocks.into()) };
    let (mut header, mut story) = (Vec::new(), vec![under("slide", under("children", blocks))]);
    for (part, bytes) in yaml_parts(sources, file) {
        let node = parse_part_leniently(text, file, bytes);
        match part {
            YamlPart::Header if node.as_map().is_none() && !node.is_null() => {
                header.push(Entry::implied(&node.text().unwrap_or_default(), Node::null(node.span)));
            }
            YamlPart::Header => header = entries(Some(&node)).to_vec(),
            YamlPart::SlideFields => story.push(under("slide", node)),
            YamlPart::Chart => story.push(under("create@chart", under("chart", node))),
            YamlPart::Script => {
                story.extend(node.get("children").map(|children| under("slide", under("children", children.clone()))));
                story.extend_from_slice(node.get("story").unwrap_or(&node).as_list().unwrap_or_default());
            }
        }
    }
    let whole = Span::new(file, 0..text.len());
    // A key that is still being typed may become `theme`.
    if !header.iter().any(|entry| &*entry.key == "theme" || entry.value.is_null()) {
        header.push(Entry::implied("theme", Node::plain(nowhere, "dark")));
    }
    let story = Node { span: whole, content: Content::List(story.into()) };
    header.push(Entry { key: "story".into(), key_span: nowhere, value: story });
    Node { span: whole, content: Content::Map(header.into()) }
}
