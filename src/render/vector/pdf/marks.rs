//! Marks the content of a page as it is drawn, so that a structure tree can refer to it.

use indexmap::IndexMap;
use krilla::surface::Surface;
use krilla::tagging::{Artifact, ArtifactType, ContentTag, Identifier, SpanTag};
use peniko::BlendMode;
use rustc_hash::FxHashSet;

use super::{Painter, Result, convert};
use crate::display::{Glyphs, GlyphsKey, Owner};
use crate::render::vector::{Group, Node};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MarkSubject {
    Text(GlyphsKey),
    Drawing(Owner),
}

/// The marks of a page that have no place in its structure yet.
#[derive(Default)]
pub struct ContentMarks(IndexMap<MarkSubject, Vec<Identifier>>);

impl ContentMarks {
    pub fn take_text(&mut self, text: GlyphsKey) -> Vec<Identifier> {
        self.0.get_mut(&MarkSubject::Text(text)).map(std::mem::take).unwrap_or_default()
    }

    pub fn take_drawings(&mut self, owner: Owner) -> Vec<Identifier> {
        self.0.get_mut(&MarkSubject::Drawing(owner)).map(std::mem::take).unwrap_or_default()
    }

    /// In the order in which they were drawn.
    pub fn into_rest(self) -> impl Iterator<Item = Identifier> {
        self.0.into_values().flatten()
    }
}

pub(super) struct Marker<'a> {
    pub painter: &'a mut Painter,
    pub figures: &'a FxHashSet<Owner>,
    pub marks: ContentMarks,
}

impl Marker<'_> {
    /// `outer` owns the group that the nodes are in.
    pub fn nodes(&mut self, nodes: &[Node], outer: Option<Owner>, surface: &mut Surface) -> Result {
        let mut owner = outer;
        let is_drawing = |node: &Node| matches!(node, Node::Fill(_) | Node::Stroke(_) | Node::Image(_));
        for nodes in nodes.chunk_by(|a, b| is_drawing(a) && is_drawing(b)) {
            match &nodes[0] {
                Node::Owner(next) => owner = next.or(outer),
                Node::Group(group) if only_clips(group) => self.clipped(group, owner, surface)?,
                // Any other group is a stream of its own, in which a page's marks cannot be.
                first => {
                    let figure = owner.filter(|owner| self.figures.contains(owner)).map(MarkSubject::Drawing);
                    let text = first_text(first).filter(|text| text.run.origin.is_some() || figure.is_none());
                    let subject = text.map(|text| MarkSubject::Text(text.key())).or(figure);
                    let mark = surface.start_tagged(match (subject, first) {
                        (None, _) => ContentTag::Artifact(Artifact::with_kind(ArtifactType::Layout)),
                        (_, Node::Text(_)) => ContentTag::Span(SpanTag::empty()),
                        _ => ContentTag::Other,
                    });
                    let drawn = self.painter.nodes(nodes, surface);
                    surface.end_tagged();
                    if let Some(subject) = subject {
                        self.marks.0.entry(subject).or_default().push(mark);
                    }
                    drawn?;
                }
            }
        }
        Ok(())
    }

    fn clipped(&mut self, group: &Group, owner: Option<Owner>, surface: &mut Surface) -> Result {
        match group.clip.as_ref().map(convert::clip) {
            None => self.nodes(&group.nodes, owner, surface),
            Some(None) => Ok(()),
            Some(Some((path, rule))) => {
                surface.push_clip_path(&path, &rule);
                let drawn = self.nodes(&group.nodes, owner, surface);
                surface.pop();
                drawn
            }
        }
    }
}

fn only_clips(group: &Group) -> bool {
    group.opacity.is_none() && group.mask.is_none() && group.blend == BlendMode::default() && !group.needs_isolation()
}

fn first_text(node: &Node) -> Option<&Glyphs> {
    match node {
        Node::Text(text) => Some(text),
        Node::Group(group) => group.nodes.iter().find_map(first_text),
        _ => None,
    }
}
