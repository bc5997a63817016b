//! Fenced blocks: listings and their steps, diagrams, charts, and YAML for the slide.

use std::ops::Range;

use super::dialect::Dialect;
use super::flow::{FlowReader, Inherited};
use super::model::{Block, BlockKind, ListingBlock, PictureBlock};
use super::scan::{LexemeKind, scan};
use super::snippet::Snippet;
use super::strings::{lines, longest_backticks};
use crate::source::{Content, Entry, Node, parse_yaml_at};

/// What follows a fence's opening mark.
#[derive(Default)]
struct FenceInfo<'a> {
    language: &'a str,
    name: Option<&'a str>,
    /// What stands out, at first and then at each step.
    highlights: Vec<&'a str>,
    has_numbers: bool,
}

impl<'a> FenceInfo<'a> {
    fn read(info: &'a str) -> Self {
        let is_word = |c: char| c.is_alphanumeric() || "+#-_".contains(c);
        // pandoc writes `{.python}`, and Quarto `{r}`.
        let start = info.trim_start_matches(['{', '.', ' ']);
        let word = start.split(|c| !is_word(c)).next().unwrap_or_default();
        let is_language = word.starts_with(char::is_alphabetic) && word != "all";
        let mut read = Self { language: if is_language { word } else { "" }, ..Self::default() };
        let squeezed = info.replace(' ', "");
        read.has_numbers =
            ["+line_numbers", "lines:true", "numberLines", "{lines}"].iter().any(|it| squeezed.contains(it));
        for group in info.split(['{', '[', '"']).skip(1).filter_map(|rest| rest.split(['}', ']', '"']).next()) {
            let name = group.split_whitespace().find_map(|word| word.strip_prefix('#'));
            read.name = read.name.or(name);
            let is_lines = |step: &str| {
                ["all", "none", "hide", "*"].contains(&step.trim())
                    || step.chars().all(|c| c.is_ascii_digit() || ",- ".contains(c))
            };
            let is_parts = read.language == "mermaid" && name.is_none() && !group.contains(':') && group != "mermaid";
            if read.highlights.is_empty() && !group.trim().is_empty() && (is_parts || group.split('|').all(is_lines)) {
                read.highlights = group.split('|').map(str::trim).collect();
            }
        }
        read
    }
}

/// The language of a fence, from its source.
pub fn language(fence: &str) -> &str {
    FenceInfo::read(info_of(fence)).language
}

fn info_of(fence: &str) -> &str {
    fence.lines().next().unwrap_or_default().trim_start_matches([' ', '`', '~'])
}

/// The bytes between the lines of a fence's marks.
pub fn fence_content(text: &str, fence: Range<usize>) -> Range<usize> {
    let start = lines(text, fence.clone()).nth(1).map_or(fence.end, |(at, _)| at);
    let last = lines(text, start..fence.end).last().filter(|(_, line)| line.trim().starts_with(['`', '~']));
    start..last.map_or(fence.end, |(at, _)| at)
}

/// Code as a fence within Markdown.
pub fn fenced(info: &str, code: &str) -> String {
    let mark = "`".repeat(longest_backticks(code).max(2) + 1);
    format!("{mark}{}\n{}\n{mark}", FenceInfo::read(info).language, code.trim_end())
}

/// The lines that a step names, as far as the code has them.
fn existing_lines(step: &str, code: &str) -> String {
    let count = code.lines().count();
    let range = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last) =
            (first.trim().parse::<usize>().ok()?.max(1), last.trim().parse().unwrap_or(count).min(count));
        (first <= last).then(|| format!("{first}-{last}"))
    };
    let ranges: Vec<_> = step.split(',').filter_map(range).collect();
    if ranges.is_empty() { "none".to_owned() } else { ranges.join(",") }
}

impl FlowReader<'_, '_> {
    pub fn fence(&mut self, bytes: Range<usize>, info: &str, code: &str, inherited: &Inherited) -> Option<Block> {
        let (read, text) = (FenceInfo::read(info), self.deck.text.clone());
        let content = fence_content(&text, bytes.clone());
        let kind = match read.language {
            "segue" => {
                let script = self.yaml(content)?;
                self.slide.scripts.push((self.clicks, script));
                return None;
            }
            "chart" if self.deck.dialect == Dialect::Segue => BlockKind::Chart(self.yaml(content)?),
            "mermaid" => BlockKind::Diagram(self.verbatim(content, code)),
            "math" => self.formula(content, inherited).kind,
            "latex" if info.contains("+render") => self.formula(content, inherited).kind,
            _ if info.contains("magic-move") => return self.versions(bytes, content, &read, inherited),
            // Quarto runs such a cell, and shows nothing of it.
            _ if info.replace(' ', "").contains("include=FALSE") || code.contains("#| include: false") => return None,
            _ => BlockKind::Code(self.listing(&read, code)),
        };
        let block = self.block(bytes, kind, inherited);
        Some(self.with_info(block, &read, code))
    }

    /// A listing from a file, or a placeholder for one that cannot be read.
    pub fn snippet(&mut self, bytes: Range<usize>, inherited: &Inherited) -> Block {
        let Some(Snippet { info, code }) = self.deck.snippet(bytes.clone()) else {
            let description = self.deck.text[bytes.clone()].to_owned();
            return self.block(
                bytes,
                BlockKind::Picture(PictureBlock { description, ..PictureBlock::default() }),
                inherited,
            );
        };
        let info = FenceInfo::read(&info);
        let block = self.block(bytes, BlockKind::Code(self.listing(&info, &code)), inherited);
        self.with_info(block, &info, &code)
    }

    /// Gives a block its name and its highlights.
    fn with_info(&mut self, mut block: Block, info: &FenceInfo, code: &str) -> Block {
        let step = block.step;
        self.add_highlights(&mut block, info, code, step);
        Block { name: info.name.map(str::to_owned), ..block }
    }

    fn yaml(&mut self, bytes: Range<usize>) -> Option<Node> {
        let parsed = parse_yaml_at(self.deck.sources, self.deck.span(bytes));
        parsed.map_err(|error| self.deck.diagnostics.push(error)).ok()
    }

    fn listing(&self, info: &FenceInfo, code: &str) -> ListingBlock {
        let is_option = |line: &&str| self.deck.dialect == Dialect::Pandoc && line.starts_with("#| ");
        let lines: Vec<_> = code.lines().filter(|line| !is_option(line)).collect();
        let has_numbers = info.has_numbers || self.deck.numbers_lines;
        ListingBlock { code: lines.join("\n").trim_end().to_owned(), language: info.language.to_owned(), has_numbers }
    }

    /// The first holds from `step` on, and each of the others takes a click.
    fn add_highlights(&mut self, block: &mut Block, info: &FenceInfo, code: &str, step: usize) {
        for (index, highlight) in info.highlights.iter().enumerate() {
            let text = |text: &str| Node::computed(block.span, text.trim());
            let value = match block.kind {
                BlockKind::Code(_) => text(&existing_lines(highlight, code)),
                BlockKind::Diagram(_) if ["all", "none", "*", ""].contains(highlight) => text("none"),
                BlockKind::Diagram(_) => {
                    Node { span: block.span, content: Content::List(highlight.split(',').map(text).collect()) }
                }
                _ => return,
            };
            block.changes.push((if index == 0 { step } else { self.click() }, Entry::implied("highlight", value)));
        }
    }

    /// Slidev's `magic-move`: the fences and files within are versions of one listing.
    fn versions(
        &mut self,
        bytes: Range<usize>,
        content: Range<usize>,
        outer: &FenceInfo,
        inherited: &Inherited,
    ) -> Option<Block> {
        let text = self.deck.text.clone();
        let mut block: Option<Block> = None;
        for version in scan(&text, content) {
            let (info, code) = match version.kind {
                LexemeKind::Fence => {
                    let fence = version.bytes.clone();
                    (info_of(&text[fence.clone()]).to_owned(), text[fence_content(&text, fence)].to_owned())
                }
                LexemeKind::Snippet(source) => match self.deck.snippet(source) {
                    Some(Snippet { info, code }) => (info, code),
                    None => continue,
                },
                _ => continue,
            };
            let mut info = FenceInfo::read(&info);
            info.has_numbers |= outer.has_numbers;
            let listing = self.listing(&info, &code);
            let step = if block.is_some() { self.click() } else { self.step(inherited) };
            let block =
                block.get_or_insert_with(|| self.block(bytes.clone(), BlockKind::Code(listing.clone()), inherited));
            let fields = [("code", &*listing.code), ("language", &listing.language), ("highlight", "none")];
            let fields = fields.into_iter().filter(|(key, value)| *key == "code" || !value.is_empty());
            let span = self.deck.span(version.bytes);
            block.changes.extend(fields.map(|(key, value)| (step, Entry::implied(key, Node::computed(span, value)))));
            self.add_highlights(block, &info, &listing.code, step);
        }
        block.map(|block| Block { name: outer.name.map(str::to_owned), ..block })
    }
}
