//! Paragraphs, lists, quotations, tables and footnotes.

use super::flow::{FlowReader, Inherited, row, row_length, stands_alone};
use super::inline::{BREAK, escaped, superscript};
use super::markup::{MarkupElement, MarkupKind, MarkupNode};
use super::model::{Block, BlockKind, BlockLook, Flow, Prose, ProseRole};
use super::picture::only_pictures;

/// Relative to the slide's text.
const FOOTNOTE_SIZE: f64 = 0.62;

/// The elements of a name in `element`, but not those within one another.
fn find_all<'a>(element: &'a MarkupElement, names: &[&str], found: &mut Vec<&'a MarkupElement>) {
    for child in element.children.iter().filter_map(MarkupNode::element) {
        if names.contains(&&*child.name) { found.push(child) } else { find_all(child, names, found) }
    }
}

fn descendants<'a>(element: &'a MarkupElement, names: &[&str]) -> Vec<&'a MarkupElement> {
    let mut found = Vec::new();
    find_all(element, names, &mut found);
    found
}

/// Whether it holds what no cell of a Markdown table can.
fn holds_blocks(element: &MarkupElement) -> bool {
    element.children.iter().any(|child| match &child.kind {
        MarkupKind::Element(inner) => child.is_list() || inner.name == "table" || holds_blocks(inner),
        kind => matches!(kind, MarkupKind::Fence { .. } | MarkupKind::Snippet(_)),
    })
}

impl FlowReader<'_, '_> {
    /// Lines that hold only pictures are taken out of the text.
    pub fn paragraph(&mut self, nodes: &[MarkupNode], inherited: &Inherited) -> Vec<Flow<Block>> {
        let ends_line = |node: &MarkupNode| matches!(node.kind, MarkupKind::Newline) || node.is_named("br");
        let lines: Vec<_> = nodes.split_inclusive(ends_line).map(|line| (line.len(), only_pictures(line))).collect();
        let (mut flow, mut rest) = (Vec::new(), nodes);
        for group in lines.chunk_by(|a, b| a.1 == b.1) {
            let nodes;
            (nodes, rest) = rest.split_at(group.iter().map(|(length, _)| length).sum());
            if group[0].1 {
                let pictures: Vec<_> = nodes.iter().flat_map(|node| self.pictures(node, inherited)).collect();
                for pictures in pictures.chunks(row_length(pictures.len())) {
                    flow.extend(row(pictures.iter().map(|it| (1.0, vec![Flow::Block(it.clone())])).collect()));
                }
                continue;
            }
            let markdown = self.line(nodes, inherited);
            if !markdown.is_empty() {
                let start = nodes[0].bytes.start;
                let bytes = start..nodes[nodes.len() - 1].bytes.end.max(start);
                let kind = BlockKind::Text(Prose::new(markdown, ProseRole::Paragraph));
                flow.push(Flow::Block(self.block(bytes, kind, inherited)));
            }
            flow.extend(self.displaced.drain(..).map(Flow::Block));
        }
        flow
    }

    /// To which depth the list or table that starts here comes in item by item.
    fn build_depth(&mut self, inherited: &Inherited, is_list: bool) -> usize {
        let builds = std::mem::take(&mut self.builds_next) || self.builds_lists && is_list;
        if builds { usize::MAX } else { inherited.build_depth }
    }

    pub fn list(&mut self, element: &MarkupElement, inherited: &Inherited) -> Prose {
        let mut list = Prose::new(String::new(), ProseRole::List);
        let build_depth = self.build_depth(inherited, true);
        self.write_list(&mut list, element, "", &Inherited { build_depth, ..inherited.clone() });
        list.markdown.truncate(list.markdown.trim_end().len());
        list
    }

    fn write_list(&mut self, list: &mut Prose, element: &MarkupElement, indent: &str, outer: &Inherited) {
        let first: u32 = element.attribute("start").and_then(|start| start.parse::<u16>().ok()).unwrap_or(1).into();
        let mut number = first;
        for node in &element.children {
            let Some(item) = node.element().filter(|item| item.name == "li") else {
                match &node.kind {
                    MarkupKind::Element(inner) if node.is_list() && number > first => {
                        self.write_list(list, inner, &format!("{indent}    "), outer);
                    }
                    MarkupKind::Element(inner) if !descendants(inner, &["li"]).is_empty() => {
                        let inherited = self.enter(inner, outer);
                        self.write_list(list, inner, indent, &inherited);
                    }
                    _ => self.displace(node, outer),
                }
                continue;
            };
            // `- 1. a` is one item with two markers.
            if let [only] = &item.children[..]
                && let Some(inner) = only.element().filter(|_| only.is_list())
            {
                self.write_list(list, inner, indent, outer);
                continue;
            }
            let mut inner = self.enter(item, outer);
            if inner.build_depth > 0 && inner.step == outer.step {
                inner.step = self.click();
            }
            inner.build_depth = inner.build_depth.saturating_sub(1);
            let marker = if element.name == "ol" { format!("{number}. ") } else { "- ".to_owned() };
            number += 1;
            let task = item.attribute("task").map(|mark| format!("[{mark}] ")).unwrap_or_default();
            let (start, count) = (list.markdown.len(), list.items.len());
            list.items.push(self.step(&inner));
            list.markdown.extend([indent, &marker, &task]);
            let content_start = list.markdown.len();
            self.write_blocks(list, &item.children, &format!("{indent}{}", " ".repeat(marker.len())), &inner);
            if list.markdown.len() == content_start {
                list.markdown.truncate(start);
                list.items.truncate(count);
            }
        }
    }

    /// Writes the content of an item or a quotation. The first line goes on where the text ends.
    fn write_blocks(&mut self, prose: &mut Prose, nodes: &[MarkupNode], indent: &str, inherited: &Inherited) {
        let is_apart = |node: &MarkupNode| stands_alone(node) && !matches!(node.kind, MarkupKind::Math { .. });
        let mut is_first = true;
        for run in nodes.chunk_by(|a, b| !is_apart(a) && !is_apart(b)) {
            let text = match &run[0].kind {
                MarkupKind::Element(list) if run[0].is_list() => {
                    // A list that does not start at 1 cannot follow a line of text.
                    let is_late = list.attribute("start").is_some_and(|start| start != "1");
                    prose.markdown.push_str(if is_first && !indent.is_empty() { "&nbsp;\n" } else { "" });
                    prose.markdown.push_str(if is_late || indent.is_empty() { "\n" } else { "" });
                    let inner = self.enter(list, inherited);
                    self.write_list(prose, list, indent, &inner);
                    is_first = false;
                    continue;
                }
                MarkupKind::Element(table) if table.name == "table" => {
                    self.displace(&run[0], inherited);
                    continue;
                }
                MarkupKind::Fence { info, code } if !info.starts_with("mermaid") => super::fence::fenced(info, code),
                _ => self.line(run, inherited),
            };
            for (index, line) in text.lines().enumerate() {
                match (is_first, index) {
                    (true, 0) => {}
                    (false, 0) => prose.markdown.extend(["\n", indent]),
                    _ => prose.markdown.push_str(indent),
                }
                prose.markdown.extend([line, "\n"]);
            }
            is_first &= text.is_empty();
        }
    }

    pub fn quote(&mut self, element: &MarkupElement, inherited: &Inherited) -> Prose {
        let mut quote = Prose::new(String::new(), ProseRole::Quote);
        quote.markdown.extend(element.attribute("title").map(|title| format!("**{}**{BREAK}", escaped(title))));
        self.write_blocks(&mut quote, &element.children, "", &Inherited { build_depth: 0, ..inherited.clone() });
        Prose::new(quote.markdown.trim().to_owned(), ProseRole::Quote)
    }

    /// A table that only sets blocks or pictures side by side gives those instead.
    pub fn table(&mut self, element: &MarkupElement, outer: &Inherited) -> Result<Prose, Vec<Flow<Block>>> {
        let rows: Vec<_> =
            descendants(element, &["tr"]).into_iter().map(|it| (it, descendants(it, &["td", "th"]))).collect();
        let mut all = rows.iter().flat_map(|(_, cells)| cells);
        if holds_blocks(element) || all.any(|cell| only_pictures(&cell.children) && !self.are_icons(&cell.children)) {
            let mut flow = Vec::new();
            for (_, cells) in &rows {
                flow.extend(row(cells.iter().map(|cell| (1.0, self.flow(&cell.children, outer))).collect()));
            }
            return Err(flow);
        }
        let mut table = Prose::new(String::new(), ProseRole::Table);
        let width = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or_default();
        let Some((first, cells)) = rows.first().filter(|_| width > 0) else { return Ok(table) };
        let has_header = first.has_class("header") || cells.iter().all(|cell| cell.name == "th");
        let rule = |column: usize| match cells.get(column).and_then(|cell| cell.attribute("align")) {
            Some("center") => "|:-:",
            Some("right") => "|--:",
            _ => "|---",
        };
        let rule = (0..width).map(rule).collect::<String>() + "|\n";
        if !has_header {
            table.markdown = format!("{}|\n{rule}", "| ".repeat(width));
        }
        let builds = self.build_depth(outer, false) > 0;
        for (index, (row, cells)) in rows.iter().enumerate() {
            let (is_header, mut inner) = (index == 0 && has_header, self.enter(row, outer));
            if !is_header {
                inner.step = if builds { self.click() } else { inner.step };
                table.items.push(self.step(&inner));
            }
            for cell in cells {
                let text = self.line(&cell.children, &inner);
                table.markdown.extend(["| ", &text.replace("\\|", "|").replace('|', "\\|"), " "]);
            }
            table.markdown.extend([&"| ".repeat(if is_header { width - cells.len() } else { 0 }), "|\n"]);
            table.markdown.push_str(if is_header { &rule } else { "" });
        }
        table.markdown.pop();
        Ok(table)
    }

    /// The notes that the slide refers to, in small print.
    pub fn footnote_block(&mut self, outer: &Inherited) -> Option<Block> {
        let (mut lines, mut place) = (Vec::new(), None);
        for (index, label) in self.footnotes.clone().iter().enumerate() {
            let bytes = self.deck.definitions.get(label)?.clone();
            let note = self.line(&self.deck.markup(bytes.clone()), outer);
            lines.push(format!("{} {note}", superscript(index + 1)));
            place = place.or(Some(bytes));
        }
        let kind = BlockKind::Text(Prose::new(lines.join(BREAK), ProseRole::Paragraph));
        let look = BlockLook { size: Some(FOOTNOTE_SIZE), ..outer.look.clone() };
        Some(Block { look, name: Some("footnotes".to_owned()), ..self.block(place?, kind, outer) })
    }
}
