//! From the parser's events to nodes: aliases, merge keys, repeated keys and limits.

use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StructureStyle};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Code, Content, Diagnostic, Entry, FileId, MAX_ACTIONS, MAX_FILE_BYTES, MAX_NESTING, Node, Result, Sources, Span,
    Style, too_deep, too_many_actions, traps,
};

/// Parses a file's one document. An empty file gives a null node.
pub fn parse_yaml(sources: &Sources, file: FileId) -> Result<Node> {
    parse_yaml_at(sources, Span::new(file, 0..sources.text(file).len()))
}

/// Parses the YAML in a part of a file, such as a deck's front matter.
pub fn parse_yaml_at(sources: &Sources, part: Span) -> Result<Node> {
    let (file, start) = (part.file, part.start as usize);
    let text = &sources.text(file)[..part.end as usize];
    let in_file = |bytes: Range<usize>| start + bytes.start..start + bytes.end;
    let mut builder =
        Builder { text, file, start, open: Vec::new(), anchors: FxHashMap::default(), size: 0, root: None };
    let options = granit_parser::options! { emit_comments: false };
    for event in Parser::new_from_str_with_options(&text[start..], options) {
        let (event, span) = event.map_err(|error| builder.explain(&error))?;
        if let Some(tag) = span
            .tag_span()
            .and_then(|tag| tag.byte_range())
            .map(in_file)
            .filter(|tag| !text[tag.clone()].starts_with("!!"))
        {
            return Err(builder.trapped(traps::punctuated(
                text,
                tag.start,
                builder.open.last().is_some_and(|open| open.in_flow),
            )));
        }
        builder.take(event, Span::new(file, in_file(span.byte_range().unwrap_or_default())))?;
    }
    Ok(builder.root.unwrap_or(Node::null(Span::new(file, start..start))))
}

struct Builder<'a> {
    text: &'a str,
    file: FileId,
    /// Where in `text` the YAML starts.
    start: usize,
    open: Vec<Collection>,
    anchors: FxHashMap<usize, Anchored>,
    /// A lower bound on the bytes that the document would have with its aliases written out.
    size: usize,
    root: Option<Node>,
}

struct Collection {
    span: Span,
    is_list: bool,
    in_flow: bool,
    anchor: usize,
    size_before: usize,
    height: usize,
    /// For a mapping, keys and values in turn.
    nodes: Vec<Node>,
}

#[derive(Clone)]
struct Anchored {
    node: Node,
    size: usize,
    height: usize,
}

impl Builder<'_> {
    fn take(&mut self, event: Event, span: Span) -> Result<()> {
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let node = match style {
                    ScalarStyle::Plain { .. } if span.bytes().is_empty() || value.is_empty() => self.nothing(span),
                    ScalarStyle::Plain { .. } if ["~", "null", "Null", "NULL"].contains(&&*value) => Node::null(span),
                    ScalarStyle::Plain { .. } => Node::plain(span, value.as_ref()),
                    _ => Node { span, content: Content::Text(value.as_ref().into(), Style::Quoted) },
                };
                self.size += value.len();
                self.add(Anchored { node, size: value.len(), height: 0 }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let anchored = self.anchors.get(&anchor_id).cloned().ok_or_else(|| {
                    Diagnostic::error(Code::Cycle, span, "this alias stands inside its own anchor").hint("move it out")
                })?;
                self.size += anchored.size + 1;
                if self.size > MAX_FILE_BYTES {
                    let message = "with its aliases written out, this file is larger than 64 MiB";
                    return Err(Diagnostic::error(Code::Limit, span, message).hint("use fewer aliases of aliases"));
                }
                self.add(anchored, 0)
            }
            Event::SequenceStart { style, anchor_id, .. } | Event::MappingStart { style, anchor_id, .. } => {
                let (in_flow, size_before) = (style == StructureStyle::Flow, self.size);
                self.open.push(Collection {
                    span,
                    is_list: matches!(event, Event::SequenceStart { .. }),
                    in_flow,
                    anchor: anchor_id,
                    size_before,
                    height: 0,
                    nodes: Vec::new(),
                });
                self.size += 1;
                if self.open.len() > MAX_NESTING { Err(too_deep(span, "this YAML is nested")) } else { Ok(()) }
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Collection { span: start, in_flow, anchor, size_before, height, nodes, .. }) = self.open.pop()
                else {
                    return Ok(());
                };
                let end = if in_flow { span.end } else { nodes.last().map_or(span.end, |last| last.span.end) };
                let content = match event {
                    Event::SequenceEnd { .. } if in_flow => Content::List(self.items(nodes).into()),
                    Event::SequenceEnd { .. } => Content::List(nodes.into()),
                    _ => Content::Map(self.entries(nodes, in_flow)?.into()),
                };
                let node = Node { span: Span { end: end.max(start.start), ..start }, content };
                self.add(Anchored { node, size: self.size - size_before, height: height + 1 }, anchor)
            }
            _ => Ok(()),
        }
    }

    /// A value that is left out. It is placed just after its key's colon, which keeps it on the key's line.
    fn nothing(&self, reported: Span) -> Node {
        let key_end = self.open.last().and_then(|open| open.nodes.last()).map(|key| key.span.end as usize);
        let after_colon = key_end.map(|end| match self.text[end..].trim_start_matches(' ').strip_prefix(':') {
            Some(rest) => self.text.len() - rest.len(),
            None => end,
        });
        Node::null(after_colon.map_or(reported, |at| Span::new(self.file, at..at)))
    }

    fn add(&mut self, anchored: Anchored, anchor: usize) -> Result<()> {
        if self.open.len() + anchored.height > MAX_NESTING {
            return Err(too_deep(anchored.node.span, "through its aliases, this YAML is nested"));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, anchored.clone());
        }
        let Anchored { node, height, .. } = anchored;
        if self.open.last().is_some_and(|list| list.nodes.len() == MAX_ACTIONS) && self.is_in_story() {
            return Err(too_many_actions(node.span));
        }
        match (self.open.last_mut(), &self.root) {
            (Some(parent), _) => {
                parent.height = parent.height.max(height);
                parent.nodes.push(node);
            }
            (None, _) if node.is_null() => {}
            (None, None) => self.root = Some(node),
            (None, Some(_)) => {
                return Err(Diagnostic::error(Code::Syntax, node.span, "a second YAML document starts here")
                    .hint("a file holds one story: remove the `---` above"));
            }
        }
        Ok(())
    }

    /// Whether the open collection is the list of actions. Reading all of one that is too long could fill the memory.
    fn is_in_story(&self) -> bool {
        match &self.open[..] {
            [list] => list.is_list,
            [file, list] => {
                list.is_list && !file.is_list && file.nodes.last().and_then(Node::text).as_deref() == Some("story")
            }
            _ => false,
        }
    }

    fn entries(&self, nodes: Vec<Node>, in_flow: bool) -> Result<Vec<Entry>> {
        let mut entries: Vec<Entry> = Vec::with_capacity(nodes.len() / 2);
        let mut merges = Vec::new();
        let mut nodes = nodes.into_iter();
        while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
            // A field such as `x:5` lacks a space, which is another mistake.
            let is_field = key
                .text()
                .is_some_and(|key| key.split_once(':').is_some_and(|(name, _)| name.chars().all(char::is_alphabetic)));
            let has_no_colon = in_flow && value.is_null() && value.span.start == key.span.end && !is_field;
            if let Some(Entry { value: before, .. }) = entries.last_mut().filter(|_| has_no_colon)
                && matches!(before.content, Content::Text(_, Style::Plain | Style::Split))
            {
                // The text is filled in below, once, however many commas there are.
                *before = Node {
                    span: Span { end: key.span.end, ..before.span },
                    content: Content::Text("".into(), Style::Split),
                };
                continue;
            }
            match key.content {
                Content::Text(text, Style::Plain) if &*text == "<<" => merges.push(value),
                Content::Text(text, _) => entries.push(Entry { key: text, key_span: key.span, value }),
                _ => {
                    let hint = "write a name before the colon, or quote the whole value";
                    return Err(Diagnostic::error(Code::Syntax, key.span, "a key must be a name").hint(hint));
                }
            }
        }
        for Entry { value, .. } in &mut entries {
            if let Content::Text(text, Style::Split) = &mut value.content {
                *text = self.text.get(value.span.bytes()).unwrap_or_default().into();
            }
        }
        refuse_repeats(&entries)?;
        merge(&mut entries, &merges)?;
        Ok(entries)
    }

    /// Joins the items that a comma between parentheses has split, as in `[rgb(1, 2, 3), red]`.
    fn items(&self, nodes: Vec<Node>) -> Vec<Node> {
        let (mut items, mut open): (Vec<Node>, isize) = (Vec::with_capacity(nodes.len()), 0);
        let mut first = 0;
        for node in nodes {
            let was_open = open > 0;
            open = match &node.content {
                Content::Text(text, Style::Plain) => {
                    open.max(0) + text.matches('(').count() as isize - text.matches(')').count() as isize
                }
                _ => 0,
            };
            first = if was_open { first } else { items.len() };
            if was_open && open <= 0 && matches!(node.content, Content::Text(_, Style::Plain)) {
                let span = Span { end: node.span.end, ..items[first].span };
                items.truncate(first);
                items.push(Node {
                    span,
                    content: Content::Text(self.text.get(span.bytes()).unwrap_or_default().into(), Style::Split),
                });
            } else {
                items.push(node);
            }
        }
        items
    }

    fn trapped(&self, trap: traps::Trap) -> Diagnostic {
        Diagnostic::error(Code::Syntax, Span::new(self.file, trap.bytes), trap.message).hint(trap.hint)
    }

    fn explain(&self, error: &ScanError) -> Diagnostic {
        let text = self.text;
        let at = text.floor_char_boundary(error.marker().byte_offset().map_or(text.len(), |at| self.start + at));
        let here = |bytes: Range<usize>| Span::new(self.file, bytes);
        let syntax = |message: &str, hint: &str| Diagnostic::error(Code::Syntax, here(at..at), message).hint(hint);
        match error.kind() {
            ErrorKind::RecursionLimitExceeded => return too_deep(here(at..at), "this YAML is nested"),
            ErrorKind::TabNotAllowed
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabInIndentation
            | ErrorKind::TabInPlainScalar => {
                return syntax("YAML cannot be indented with a tab", "indent with spaces");
            }
            ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => {
                let quote = text[..text.ceil_char_boundary(at + 1)].rfind('"').map_or(at, |quote| quote + 1);
                return syntax(
                    "in double quotes, a backslash starts an escape",
                    &traps::single_quote_it(&text[quote..]),
                );
            }
            _ => {}
        }
        // A comment that swallows a closing brace shows only on a later line, so look from the opening one.
        let first = self.open.iter().find(|open| open.in_flow).map_or(at, |open| at.min(open.span.start as usize));
        let line_start = text[..first].rfind('\n').map_or(0, |end| end + 1);
        let line_end = text[at..].find('\n').map_or(text.len(), |end| at + end);
        match traps::in_unparsable(text, line_start..line_end, at) {
            Some(trap) => self.trapped(trap),
            None if text[line_start..]
                .trim_start()
                .strip_prefix('-')
                .is_some_and(|rest| rest.starts_with(char::is_alphabetic)) =>
            {
                syntax("this `-` does not start a list item", "put a space after it")
            }
            None => syntax(
                &format!("this is not valid YAML: {}", error.kind()),
                "check the indentation here and just above, and that every quote and bracket is closed",
            ),
        }
    }
}

fn refuse_repeats(entries: &[Entry]) -> Result<()> {
    let repeated = if entries.len() <= 12 {
        entries.iter().enumerate().find(|(index, entry)| entries[..*index].iter().any(|other| other.key == entry.key))
    } else {
        let mut seen = FxHashSet::default();
        entries.iter().enumerate().find(|(_, entry)| !seen.insert(&entry.key))
    };
    repeated.map_or(Ok(()), |(_, entry)| {
        Err(Diagnostic::error(Code::Syntax, entry.key_span, format!("the key `{}` is given twice", entry.key))
            .hint("remove one; if this starts another action, put `- ` before it"))
    })
}

/// Adds the entries behind `<<` keys. A mapping's own entries win, then the earlier merges.
fn merge(entries: &mut Vec<Entry>, merges: &[Node]) -> Result<()> {
    if merges.is_empty() {
        return Ok(());
    }
    let mut seen: FxHashSet<_> = entries.iter().map(|entry| entry.key.clone()).collect();
    for merged in merges.iter().flat_map(Node::one_or_many) {
        let more = merged.as_map().ok_or_else(|| merged.expected("the alias of a mapping, as in `<<: *card`"))?;
        entries.extend(more.iter().filter(|entry| seen.insert(entry.key.clone())).cloned());
    }
    Ok(())
}
