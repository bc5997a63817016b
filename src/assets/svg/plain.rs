//! Whether a picture is nothing but paths, and what those are called.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use kurbo::Affine;
use rustc_hash::FxBuildHasher;
use usvg::Node;

use super::paint;

/// Far more paths than are ever morphed or drawn on. Looking no further keeps a large map quick to load.
const MAX_PATHS: usize = 2000;

/// The paths of a picture that has no text, image, filter, mask, pattern, blend mode or clip that cuts.
#[derive(Clone)]
pub struct PlainPaths {
    /// The hash of each path's `id`, in the order of painting.
    pub ids: Arc<[Option<u64>]>,
    pub segments: usize,
}

#[derive(Default)]
struct PathCounter<'a> {
    paths: usize,
    segments: usize,
    /// The paths that each `id` covers, innermost first.
    named: Vec<(&'a str, Range<usize>)>,
}

impl PlainPaths {
    pub(super) fn of(tree: &usvg::Tree) -> Option<Self> {
        let mut counter = PathCounter::default();
        counter.group(tree.root())?;
        let mut ids = vec![None; counter.paths];
        // A group that holds most of the picture is an editor's layer, whose name says nothing about its paths.
        for (id, paths) in counter.named.into_iter().filter(|(_, paths)| paths.len() <= (counter.paths / 2).max(1)) {
            for slot in &mut ids[paths] {
                slot.get_or_insert(FxBuildHasher.hash_one(id));
            }
        }
        Some(Self { ids: ids.into(), segments: counter.segments })
    }
}

impl<'a> PathCounter<'a> {
    fn group(&mut self, group: &'a usvg::Group) -> Option<()> {
        let is_plain = group.filters().is_empty()
            && group.mask().is_none()
            && group.blend_mode() == usvg::BlendMode::Normal
            && group.clip_path().is_none_or(is_frame);
        is_plain.then_some(())?;
        for node in group.children() {
            let first = self.paths;
            match node {
                _ if first > MAX_PATHS => return None,
                Node::Group(group) if group.opacity().get() <= 0.0 => {}
                Node::Group(group) => self.group(group)?,
                Node::Path(path) if !path.is_visible() => {}
                Node::Path(path) => {
                    self.paths += usize::from(!paint::items(path, Affine::IDENTITY)?.is_empty());
                    self.segments += path.data().len();
                }
                Node::Image(_) | Node::Text(_) => return None,
            }
            // Rewriting the file makes up ids of its own, which say nothing about the picture.
            if !node.id().is_empty() && !node.id().starts_with("segue-") {
                self.named.push((node.id(), first..self.paths));
            }
        }
        Some(())
    }
}

/// Whether a clip is one rectangle, such as design tools put round all that they export.
fn is_frame(clip: &usvg::ClipPath) -> bool {
    let mut group = clip.root();
    loop {
        match group.children() {
            [Node::Group(inner)] => group = inner,
            [Node::Path(path)] => return clip.clip_path().is_none() && (4..=5).contains(&path.data().points().len()),
            _ => return false,
        }
    }
}
