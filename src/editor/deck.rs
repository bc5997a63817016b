//! The YAML in a Markdown deck: what fits in each piece of it, and the story that it amounts to.

use std::sync::LazyLock;

use super::lenient_yaml::{entries, parse_part_leniently};
use crate::compile::syntax::{Declared, FieldDef, Form, SWITCH, field};
use crate::compile::{SLIDE_CHILD_FIELDS, SlideAction};
use crate::deck::{Dialect, SlideLayout, YamlPart, yaml_parts};
use crate::source::{Content, Entry, FileId, Node, Sources, Span};
use crate::value::Choice;

/// What front matter may have besides a story's header.
pub const FRONT_MATTER_FIELDS: [FieldDef; 2] = [
    field("footer", Form::Any, "A line of Markdown at the foot of each slide."),
    field(
        "dialect",
        Form::Words(Dialect::NAMES),
        "The tool that the deck is written for. By default its markers decide.",
    ),
];

static COMMENT_FIELDS: LazyLock<Vec<FieldDef>> = LazyLock::new(|| {
    let own = [
        field("name", Form::Any, "The slide's name, for `--slide` and for links."),
        field(
            "layout",
            Form::Words(SlideLayout::NAMES),
            "The slide's layout, or a master of your own. By default its content decides.",
        ),
        field("footer", Form::Any, "A line of Markdown at the foot of this slide."),
        field("number", Form::Words(SWITCH), "Whether the slide shows its number."),
    ];
    // Its children are its blocks, and those of its `segue` fences.
    own.into_iter().chain(SlideAction::VERB.fields.iter().copied().filter(|field| field.name != "children")).collect()
});

static SEGUE_FENCE_FIELDS: [FieldDef; 2] = [
    field("children", Form::Children(SLIDE_CHILD_FIELDS), "Sprites that join the slide, or fields for its blocks."),
    field("story", Form::Actions, "Actions that run after the slide's steps so far."),
];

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

/// A mapping of one entry, whose key is written nowhere.
fn under(key: &str, value: Node) -> Node {
    let (span, key_span) = (value.span, Span::new(value.span.file, 0..0));
    Node { span, content: Content::Map([Entry { key: key.into(), key_span, value }].into()) }
}

/// The piece of YAML that holds the cursor. That of a `chart` fence is made a payload.
pub fn yaml_at(sources: &Sources, cursor: Span) -> Option<(Node, Form)> {
    let mut parts = yaml_parts(sources, cursor.file).into_iter();
    let (part, bytes) = parts.find(|(_, bytes)| (bytes.start..=bytes.end).contains(&cursor.bytes().start))?;
    let node = parse_part_leniently(sources.text(cursor.file), cursor.file, bytes);
    Some(match part {
        YamlPart::Header => (node, Form::File),
        YamlPart::SlideFields => (node, Form::Fields(&COMMENT_FIELDS)),
        YamlPart::Script if node.as_list().is_some() => (node, Form::Actions),
        YamlPart::Script => (node, Form::Fields(&SEGUE_FENCE_FIELDS)),
        YamlPart::Chart => (under("chart", node), Form::Payload(&[])),
    })
}

/// A story that declares the same names as the deck.
pub fn story_of_deck(sources: &Sources, file: FileId) -> Node {
    let (text, nowhere) = (sources.text(file), Span::new(file, 0..0));
    let slide = |children: Node| under("slide", under("children", children));
    let blocks = BLOCKS.map(|(name, kind)| Entry::implied(name, under(kind, Node::null(nowhere))));
    let mut story = vec![slide(Node { span: nowhere, content: Content::Map(blocks.into()) })];
    let mut header = Vec::new();
    for (part, bytes) in yaml_parts(sources, file) {
        let node = parse_part_leniently(text, file, bytes);
        match part {
            YamlPart::Header => header = entries(Some(&node)).to_vec(),
            YamlPart::Script => story.extend(node.get("children").cloned().map(slide)),
            YamlPart::SlideFields | YamlPart::Chart => continue,
        }
        story.extend_from_slice(node.get("story").unwrap_or(&node).as_list().unwrap_or_default());
    }
    let whole = Span::new(file, 0..text.len());
    header.retain(|entry| &*entry.key != "story");
    header.push(Entry::implied("story", Node { span: whole, content: Content::List(story.into()) }));
    // A theme that the front matter names comes first, and so is the one that is found.
    header.push(Entry::implied("theme", Node::plain(nowhere, "dark")));
    Node { span: whole, content: Content::Map(header.into()) }
}
