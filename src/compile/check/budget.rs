//! The limits on a story as a whole. Going past one ends the story.

use std::sync::Arc;

use crate::motion::Ticks;
use crate::source::{Code, Content, Diagnostic, MAX_ACTIONS, Node, Result, Span, too_many_actions};

/// A story that asks for this many actions is counted to its end, before it goes on.
const ESTIMATE_AFTER: usize = 20_000;
/// With the program itself and a frame, this fits in 1 GiB.
const MAX_MEMORY: usize = 850_000_000;
const MAX_MADE_TEXT: usize = 512 << 20;
/// Shorter texts are in step with the actions that make them, and are not counted.
const LONG_TEXT: usize = 1024;

#[derive(Clone, Default)]
pub struct Budget {
    actions: usize,
    /// The actions that have run, and those that loops have announced.
    expected: usize,
    /// The actions in the rounds of all loops that have begun, whether or not they have run yet.
    looped: usize,
    /// The bytes of the long texts that expressions have made.
    made_text: usize,
    is_exhausted: bool,
}

impl Budget {
    /// Announces `count` more actions, and refuses them if they would go past the limit.
    pub fn expect_actions(&mut self, count: usize, span: Span) -> Result<()> {
        if self.is_exhausted {
            return Err(Diagnostic::consequence());
        }
        self.expected = self.expected.saturating_add(count);
        if self.actions.saturating_add(count) > MAX_ACTIONS {
            Err(self.give_up(too_many_actions(span)))
        } else {
            Ok(())
        }
    }

    /// Counts the actions of a loop's rounds as it begins. Staggered rounds take memory long before they run.
    pub fn begin_loop(&mut self, actions: usize, span: Span) -> Result<()> {
        self.looped = self.looped.saturating_add(actions);
        if self.looped > MAX_ACTIONS { Err(self.give_up(too_many_actions(span))) } else { Ok(()) }
    }

    pub fn spend_action(&mut self) {
        self.actions += 1;
    }

    /// Refuses a story that has come to need too many `bytes`.
    pub fn check_memory(&mut self, bytes: usize, span: Span) -> Result<()> {
        if bytes <= MAX_MEMORY {
            return Ok(());
        }
        let error = Diagnostic::error(
            Code::Limit,
            span,
            "this story has too many sprites and changes for 1 GiB of memory",
        )
        .hint("about 150,000 sprites and morphs fit, or 3,000,000 changes; many points fit in one `path` or `chart`");
        Err(self.give_up(error))
    }

    pub fn is_worth_an_estimate(&self) -> bool {
        self.expected > ESTIMATE_AFTER
    }

    /// Counts an expression's result. Texts that double one another would fill the memory from a file of a few lines.
    pub fn add_text(&mut self, result: &Node) -> Result<()> {
        self.made_text += new_text(result);
        if self.made_text <= MAX_MADE_TEXT {
            return Ok(());
        }
        let error =
            Diagnostic::error(Code::Limit, result.span, "this story's expressions make more than 512 MiB of text");
        Err(self.give_up(error.hint("make the texts shorter, or use one var for those that are equal")))
    }

    /// Makes an error the story's last.
    pub fn give_up(&mut self, error: Diagnostic) -> Diagnostic {
        self.is_exhausted = true;
        error
    }

    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }
}

/// The bytes of long text that only this node holds.
fn new_text(node: &Node) -> usize {
    match &node.content {
        Content::Text(text, _) if text.len() > LONG_TEXT && Arc::strong_count(text) == 1 => text.len(),
        Content::List(items) if Arc::strong_count(items) == 1 => items.iter().map(new_text).sum(),
        _ => 0,
    }
}

/// Refuses a time past the limit on a story's length.
pub fn within_limit(ticks: Ticks, span: Span) -> Result<Ticks> {
    if ticks <= Ticks::LIMIT {
        return Ok(ticks);
    }
    Err(Diagnostic::error(Code::Limit, span, "this makes the story longer than 24 hours")
        .hint("a bare number is seconds; write `ms` for milliseconds"))
}
