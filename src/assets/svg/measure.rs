//! What drawing an SVG would cost, found before it is tried.

use usvg::{Node, Paint};

use super::convert::{affine, masks};
use super::{MAX_DEPTH, MAX_ELEMENTS};

/// Whether the picture stays small with every mask, clip and pattern drawn anew for each use, as they are.
pub fn is_drawable(tree: &usvg::Tree) -> bool {
    fn fits(group: &usvg::Group, depth: usize, count: &mut usize) -> bool {
        // Each link of a chain is one more layer.
        let depth = depth + masks(group).count() + clips(group).count();
        let node_fits = |node: &Node| {
            *count += 1;
            let mut all = *count <= MAX_ELEMENTS;
            for_each_inner(node, |inner| all = all && fits(inner, depth + 1, count));
            all
        };
        depth <= 2 * MAX_DEPTH as usize && group.children().iter().all(node_fits)
    }
    fits(tree.root(), 0, &mut 0)
}

/// The area of the largest pattern tile under a node, in the coordinates of the node's parent.
pub fn largest_tile(node: &Node) -> f64 {
    let growth = |transform| affine(transform).spectral_norm().powi(2);
    let (mut largest, mut zoom) = (0.0_f64, 1.0_f64);
    if let Node::Path(path) = node {
        for paint in [path.fill().map(usvg::Fill::paint), path.stroke().map(usvg::Stroke::paint)] {
            let Some(Paint::Pattern(pattern)) = paint else { continue };
            let (tile, growth) = (pattern.rect(), growth(pattern.transform()));
            largest = largest.max(f64::from(tile.width()) * f64::from(tile.height()) * growth);
            zoom = zoom.max(growth);
        }
    }
    for_each_inner(node, |inner| {
        let inside = inner.children().iter().map(largest_tile).fold(0.0, f64::max);
        largest = largest.max(inside * zoom * growth(inner.transform()));
    });
    largest
}

fn clips(group: &usvg::Group) -> impl Iterator<Item = &usvg::ClipPath> {
    std::iter::successors(group.clip_path(), |clip| clip.clip_path())
}

/// Visits each group that is drawn in order to draw a node.
fn for_each_inner(node: &Node, mut visit: impl FnMut(&usvg::Group)) {
    node.subroots(&mut visit);
    let Node::Group(group) = node else { return };
    visit(group);
    // usvg lists only the first two of a chain.
    masks(group).skip(2).for_each(|mask| visit(mask.root()));
    clips(group).skip(2).for_each(|clip| visit(clip.root()));
}
