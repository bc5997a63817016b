//! Files, their YAML nodes, and diagnostics that point into them.

mod diagnostic;
mod files;
mod node;
mod report;
mod traps;
mod yaml;

pub use diagnostic::{Code, Diagnostic, Diagnostics, Result, Severity, nearest, suggest};
pub use files::{FileId, MAX_FILE_BYTES, Overlays, Place, Sources, Span, real_path};
pub use node::{Content, Entry, Node, Style, number_text};
pub use report::Report;
pub use traps::text_trap;
pub use yaml::{MAX_NESTING, parse_yaml, too_deep};
