//! A story as a document: which stops become pages, and what is on a page, in reading order.
//!
//! The [outline](PageOutline) of a page is read from what is painted and seen, so it has no word that the picture lacks.

mod link;
mod nesting;
mod notes;
mod order;
mod outline;
mod pages;
mod table;
mod text;

pub use link::{Link, link_at};
pub use nesting::{Nested, nest};
pub use notes::{notes, without_marks};
pub use outline::{PageBlock, PageBlockKind, PageOutline};
pub use pages::{DocumentPage, Paging, pages, paint_built};
pub use table::{PageTable, TableCell};
pub use text::{PageText, TextParagraph, TextRun};
