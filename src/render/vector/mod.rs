//! Display lists as SVG and PDF.
//!
//! A list is first [redacted](redact) to what it shows, and then [flattened](flatten) to a tree of what the format can say,
//! with pixels in place of the rest. A writer only spells that tree out.

mod flatten;
pub mod glyphs;
mod gradient;
pub mod pdf;
mod redact;
mod stand_ins;
pub mod svg;

use kurbo::Rect;
use peniko::BlendMode;

use crate::display::{Clip, Fill, Glyphs, Image, Owner, Shadow, Stroke};

pub use super::codec::{Encoded, encode_compactly};
pub use flatten::portable_stroke;
pub use gradient::straight_stops;
pub use redact::{Redactor, SeenClip, Showing, Viewing};
pub use stand_ins::{DENSITY, StandIns};

/// Every transform can be inverted, and every gradient is linear or radial.
enum Node {
    /// The nodes that follow among its siblings were painted by this sprite, or else by that of their group.
    Owner(Option<Owner>),
    Fill(Fill),
    Stroke(Stroke),
    /// With a transparent brush, it is only there to be found and selected.
    Text(Glyphs),
    Image(Image),
    Group(Box<Group>),
}

/// As in [`Effects`](crate::display::Effects).
#[derive(Default)]
struct Group {
    nodes: Vec<Node>,
    /// Covers all that can matter of the nodes and of the result.
    region: Rect,
    clip: Option<Clip>,
    mask: Option<Vec<Node>>,
    blur: f64,
    shadow: Option<Shadow>,
    /// `None` is opaque.
    opacity: Option<f32>,
    blend: BlendMode,
}

impl Group {
    /// Whether its nodes must be kept from blending with what is behind it.
    fn needs_isolation(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::Group(group) if group.blend != BlendMode::default()))
    }
}

impl From<Group> for Node {
    fn from(group: Group) -> Self {
        Self::Group(Box::new(group))
    }
}
