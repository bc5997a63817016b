//! Files, their YAML nodes, and diagnostics that point into them.

mod compressed;
mod diagnostic;
mod files;
mod limits;
mod node;
mod report;
mod root;
mod traps;
mod yaml;

pub use compressed::{gunzipped, is_gzip, unpacked, unpacking_error};
pub use diagnostic::{Code, Diagnostic, Diagnostics, Result, Severity, nearest, suggest};
pub use files::{FileId, Made, Overlays, Place, Sources, Span, read_file, unreadable};
pub use limits::{MAX_ACTIONS, MAX_FILE_BYTES, MAX_NESTING, too_deep, too_many_actions};
pub use node::{Content, Entry, Node, Style, number_text};
pub use report::Report;
pub use root::{DOT_LOTTIE_FOLDERS, real_path};
pub use traps::text_trap;
pub use yaml::{parse_yaml, parse_yaml_at};
