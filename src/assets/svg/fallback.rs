//! The parts of an SVG that resvg draws, at the size at which they are shown.

use std::sync::{Arc, Weak};

use kurbo::Affine;
use peniko::ImageData;
use resvg::tiny_skia::{Pixmap, Transform};
use usvg::Node;

use super::convert::{affine, rect};
use super::fresh_id;
use super::measure::largest_tile;
use crate::display::{Grid, Item, Procedural, Raster, Recipe, premultiplied};
use crate::resources::Resources;

/// resvg draws a pattern's tile whole, however little of it is seen. In pixels.
const MAX_TILE_AREA: f64 = 32e6;

#[derive(Debug)]
struct RasterPart {
    id: u64,
    finest: f64,
    node: Node,
    resources: Weak<Resources>,
}

/// `transform` starts from the coordinates of the node's parent.
pub fn item(node: Node, transform: Affine, resources: &Arc<Resources>) -> Option<Item> {
    let bounds = match &node {
        Node::Group(group) => {
            affine(group.transform()).transform_rect_bbox(rect(group.layer_bounding_box()?.to_rect()))
        }
        _ => rect(node.stroke_bounding_box()?),
    };
    // With a margin, the edge of the picture does not soften the edge of what is in it.
    let margin = bounds.size().max_side() / 32.0;
    let finest = (MAX_TILE_AREA / largest_tile(&node)).sqrt();
    let recipe =
        Recipe::Raster(Arc::new(RasterPart { id: fresh_id(), finest, node, resources: Arc::downgrade(resources) }));
    Some(Procedural { recipe, rect: bounds.inflate(margin, margin), transform }.into())
}

impl Raster for RasterPart {
    fn finest_scale(&self) -> f64 {
        self.finest
    }

    fn pixels(&self, grid: Grid) -> Option<ImageData> {
        let resources = self.resources.upgrade().unwrap_or_default();
        // A part that moves comes back to the same few grids.
        let key = (self.id, grid.key());
        resources.cache.get(&key).or_else(|| {
            let mut pixmap = Pixmap::new(grid.width, grid.height)?;
            let [a, b, c, d, x, y] = grid.transform.as_coeffs().map(|coefficient| coefficient as f32);
            // resvg moves a node to the corner of the target, which is undone here.
            let corner = self.node.abs_layer_bounding_box()?;
            let transform = Transform::from_row(a, b, c, d, x, y).pre_translate(corner.x(), corner.y());
            resvg::render_node(&self.node, transform, &mut pixmap.as_mut())?;
            let bytes = pixmap.data().len();
            Some(resources.cache.keep(key, premultiplied(pixmap.take(), grid.width, grid.height), bytes))
        })
    }
}
