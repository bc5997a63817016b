//! How large a story's files may be, and how much they may ask for.

use super::{Code, Diagnostic, Span};

pub const MAX_FILE_BYTES: usize = 64 << 20;
/// How deep YAML, layers, files and expressions may nest.
pub const MAX_NESTING: usize = 64;
/// With loops and files expanded.
pub const MAX_ACTIONS: usize = 2_000_000;

pub fn too_deep(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("{what} more than {MAX_NESTING} deep")).hint("flatten it")
}

pub fn too_many_actions(span: Span) -> Diagnostic {
    Diagnostic::error(
        Code::Limit,
        span,
        "with its loops and files expanded, this story has more than 2,000,000 actions",
    )
    .hint("repeat less often; `repeat` in a tween costs nothing")
}
