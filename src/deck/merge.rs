//! Finding a slide's title, and joining its paragraphs, headings and lists into as few texts as their steps allow.

use super::inline::{BREAK, LATE};
use super::model::{Block, BlockKind, Flow, Prose, ProseRole};
use crate::source::{Entry, Node};

/// Of a text whose words wait for clicks.
const MAX_VERSIONS: usize = 32;

/// Takes out the heading that the slide starts with. Pictures may stand before it.
pub fn take_title(body: &mut Vec<Flow<Block>>) -> Option<Block> {
    let heading = |part: Option<&Flow<Block>>| match part? {
        Flow::Block(block) if block.step == 0 && block.until.is_none() => match block.role()? {
            ProseRole::Heading(level) => Some(level),
            _ => None,
        },
        _ => None,
    };
    let is_pictures = |part: &Flow<Block>| Flow::blocks(std::slice::from_ref(part)).iter().all(|it| it.is_picture());
    let index = body.iter().position(|part| !is_pictures(part))?;
    let level = heading(body.get(index))?;
    let Flow::Block(mut title) = body.remove(index) else { return None };
    // Some break a long title by writing two.
    if level == 1
        && heading(body.get(index)) == Some(1)
        && let (Flow::Block(second), BlockKind::Text(first)) = (body.remove(index), &mut title.kind)
    {
        first.markdown.extend([BREAK, second.prose().map_or("", |prose| &prose.markdown)]);
    }
    add_steps(&mut title);
    Some(title)
}

/// `largest` is the level of the largest heading that the texts may have.
pub fn merge_texts(flow: Vec<Flow<Block>>, largest: usize) -> Vec<Flow<Block>> {
    let mut lists_joined: Vec<Flow<Block>> = Vec::new();
    for mut part in flow {
        if let Flow::Columns(columns) = &mut part {
            for (_, column) in columns {
                *column = merge_texts(std::mem::take(column), largest);
            }
        }
        push_or_join(&mut lists_joined, part, &|a, b| {
            let goes_on = a.prose().and_then(|list| list.items.last()).is_some_and(|last| *last < b.step);
            [a.role(), b.role()] == [Some(ProseRole::List); 2] && goes_on
        });
    }
    let mut merged = Vec::new();
    for mut part in lists_joined {
        if let Flow::Block(block) = &mut part {
            write_in_full(block, largest);
        }
        let is_mixed = |block: &Block| matches!(block.role(), Some(ProseRole::Mixed { .. }));
        push_or_join(&mut merged, part, &|a, b| is_mixed(a) && is_mixed(b) && a.step == b.step);
    }
    for part in &mut merged {
        if let Flow::Block(block) = part {
            add_steps(block);
        }
    }
    merged
}

fn push_or_join(flow: &mut Vec<Flow<Block>>, part: Flow<Block>, may_join: &dyn Fn(&Block, &Block) -> bool) {
    if let (Some(Flow::Block(last)), Flow::Block(next)) = (flow.last_mut(), &part)
        && last.look == next.look
        && last.until == next.until
        && last.name.is_none()
        && next.name.is_none()
        && may_join(last, next)
        && let (BlockKind::Text(text), Some(more)) = (&mut last.kind, next.prose())
    {
        text.markdown.extend([if text.role == ProseRole::List { "\n" } else { "\n\n" }, &more.markdown]);
        text.items.extend(&more.items);
        if let (ProseRole::Mixed { is_ragged: before, .. }, ProseRole::Mixed { is_ragged, ends_in_heading }) =
            (text.role, more.role)
        {
            text.role = ProseRole::Mixed { is_ragged: before || is_ragged, ends_in_heading };
        }
        last.span.end = next.span.end.max(last.span.end);
        return;
    }
    flow.push(part);
}

/// Gives a text that comes in whole the marks of its role, so that it can stand among others.
fn write_in_full(block: &mut Block, largest: usize) {
    let BlockKind::Text(Prose { markdown, role, items }) = &mut block.kind else { return };
    let is_whole = items.iter().all(|step| *step == items[0]);
    if is_whole && let Some(step) = items.first() {
        block.step = *step;
        items.clear();
    }
    match *role {
        ProseRole::Heading(level) => *markdown = format!("{} {markdown}", "#".repeat(level.max(largest))),
        ProseRole::Quote => *markdown = markdown.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n"),
        ProseRole::Paragraph => {}
        ProseRole::List if is_whole => {}
        ProseRole::List | ProseRole::Table | ProseRole::Mixed { .. } => return,
    }
    let is_ragged = matches!(role, ProseRole::List | ProseRole::Quote);
    *role = ProseRole::Mixed { is_ragged, ends_in_heading: matches!(role, ProseRole::Heading(_)) };
}

/// Turns the items and the words that wait for a click into changes of the sprite.
pub fn add_steps(block: &mut Block) {
    let BlockKind::Text(Prose { markdown, items, .. }) = &mut block.kind else { return };
    let (span, changes) = (block.span, &mut block.changes);
    if !items.is_empty() {
        changes.push((0, Entry::implied("revealBy", Node::plain(span, "item"))));
        changes.push((0, Entry::implied("reveal", Node::number(span, 0.0))));
        // An item cannot show before those above it.
        let mut step = 0;
        for (index, own) in items.iter().enumerate() {
            step = step.max(*own);
            changes.push((step, Entry::implied("reveal", Node::number(span, (index + 1) as f64 / items.len() as f64))));
        }
    }
    let late = markdown.split(LATE[0]).skip(1).filter_map(|rest| rest.split_once(';')?.0.parse().ok());
    let mut steps: Vec<usize> = late.collect();
    if !steps.is_empty() {
        steps.push(0);
        steps.sort_unstable();
        steps.dedup();
        // Each step has a text of its own, so their number is held down.
        steps.drain(MAX_VERSIONS.min(steps.len() - 1)..steps.len() - 1);
        let version =
            |step: &usize| (*step, Entry::implied("markdown", Node::computed(span, text_at(markdown, *step))));
        changes.extend(steps.iter().map(version));
        *markdown = text_at(markdown, usize::MAX);
    }
}

/// The text without the words that come after a step.
pub fn text_at(markdown: &str, step: usize) -> String {
    let (mut text, mut hidden) = (String::new(), Vec::new());
    let mut starts_late = false;
    for part in markdown.split_inclusive(LATE) {
        let mut words = part.trim_end_matches(LATE);
        if starts_late && let Some((own, rest)) = words.split_once(';') {
            hidden.push(own.parse().is_ok_and(|own: usize| own > step));
            words = rest;
        }
        text.push_str(if hidden.contains(&true) { "" } else { words });
        starts_late = part.ends_with(LATE[0]);
        if part.ends_with(LATE[1]) {
            hidden.pop();
        }
    }
    text
}
