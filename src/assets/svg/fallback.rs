//! The parts of an SVG that resvg draws, at the size at which they are shown.

use std::sync::Arc;

use kurbo::Affine;
use peniko::ImageData;
use resvg::tiny_skia::{Pixmap, Transform};
use usvg::Node;

use super::convert::{affine, rect};
use super::fresh_id;
use super::measure::largest_tile;
use crate::assets::lru_cache::LruCache;
use crate::display::{Grid, GridKey, Item, Procedural, Raster, Recipe, premultiplied};

/// resvg draws a pattern's tile whole, however little of it is seen. In pixels.
const MAX_TILE_AREA: f64 = 32e6;

/// A part that moves comes back to the same few grids.
static PIXELS: LruCache<(u64, GridKey), ImageData> = LruCache::new(256 << 20);

#[derive(Debug)]
struct Part {
    id: u64,
    finest: f64,
    node: Node,
}

/// `transform` starts from the coordinates of the node's parent.
pub fn item(node: Node, transform: Affine) -> Option<Item> {
    let bounds = match &node {
        Node::Group(group) => {
            affine(group.transform()).transform_rect_bbox(rect(group.layer_bounding_box()?.to_rect()))
        }
        _ => rect(node.stroke_bounding_box()?),
    };
    // With a margin, the edge of the picture does not soften the edge of what is in it.
    let margin = bounds.size().max_side() / 32.0;
    let recipe =
        Recipe::Raster(Arc::new(Part { id: fresh_id(), finest: (MAX_TILE_AREA / largest_tile(&node)).sqrt(), node }));
    Some(Procedural { recipe, rect: bounds.inflate(margin, margin), transform }.into())
}

impl Raster for Part {
    fn finest_scale(&self) -> f64 {
        self.finest
    }

    fn pixels(&self, grid: Grid) -> Option<ImageData> {
        let key = (self.id, grid.key());
        PIXELS.get(&key).or_else(|| {
            let mut pixmap = Pixmap::new(grid.width, grid.height)?;
            let [a, b, c, d, x, y] = grid.transform.as_coeffs().map(|coefficient| coefficient as f32);
            // resvg moves a node to the corner of the target, which is undone here.
            let corner = self.node.abs_layer_bounding_box()?;
            let transform = Transform::from_row(a, b, c, d, x, y).pre_translate(corner.x(), corner.y());
            resvg::render_node(&self.node, transform, &mut pixmap.as_mut())?;
            let bytes = pixmap.data().len();
            Some(PIXELS.keep(key, premultiplied(pixmap.take(), grid.width, grid.height), bytes))
        })
    }
}
