//! The player's own interface. It is painted as display items, like the story.

mod bar;
mod cards;
mod diagnostics;
mod overlay;
mod overview;
mod presenter_view;
mod stills;

use peniko::Color;

pub use bar::Bar;
pub use cards::{ink, inspection, keys, laser, notice, stats};
pub use diagnostics::diagnostics;
pub use overlay::Overlay;
pub use overview::Overview;
pub use presenter_view::{PresenterView, Status};
pub use stills::Stills;

pub const GROUND: Color = Color::from_rgb8(0x0c, 0x0d, 0x10);
const PANEL: Color = Color::from_rgb8(0x16, 0x18, 0x1d);
const EDGE: Color = Color::from_rgba8(0xff, 0xff, 0xff, 0x24);
const WELL: Color = Color::from_rgba8(0xff, 0xff, 0xff, 0x12);
const TEXT: Color = Color::from_rgb8(0xf1, 0xf3, 0xf6);
const MUTED: Color = Color::from_rgb8(0x9b, 0xa3, 0xb0);
const ACCENT: Color = Color::from_rgb8(0x4c, 0xb8, 0xff);
const ERROR: Color = Color::from_rgb8(0xff, 0x7a, 0x7a);
const WARNING: Color = Color::from_rgb8(0xff, 0xc2, 0x57);

/// Such as `1 error` or `2 errors`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
