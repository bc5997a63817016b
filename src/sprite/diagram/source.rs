//! The value of `diagram`: Mermaid source that has been read, or a state between two such values.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::layout::{DiagramLayout, Typesetter};
use super::{graph, sequence};
use crate::assets::mermaid::{self, Diagram, MermaidError};
use crate::motion::ColorSpace;
use crate::resources::Resources;
use crate::source::{Diagnostic, Node, Result, Span};
use crate::value::expr::constant;
use crate::value::{Context, Data, Target, Value, read};

/// A change that is interrupted more often than this in a row forgets its oldest state.
const MAX_INTERRUPTIONS: usize = 8;
/// After this many related diagrams in a row, the next is laid out afresh.
const MAX_HISTORY: usize = 100;

#[derive(Clone, Debug)]
pub enum DiagramValue {
    One(Arc<ParsedDiagram>),
    /// A fraction of the way from one to another.
    Between(Arc<Self>, Arc<Self>, f64),
}

#[derive(Debug)]
pub struct ParsedDiagram {
    pub text: Arc<str>,
    diagram: Arc<Diagram>,
    /// The graph that this one replaced, whose order of nodes it keeps.
    earlier: Option<Arc<Self>>,
    /// How many earlier ones there are, and a hash of their texts.
    history: (usize, u64),
}

impl ParsedDiagram {
    fn parse(text: &Arc<str>, resources: &Resources) -> std::result::Result<Arc<Self>, MermaidError> {
        let diagram =
            resources.cache.get_or_make(text.clone(), 20 * text.len(), || mermaid::read(text).map(Arc::new))?;
        Ok(Arc::new(Self { text: text.clone(), diagram, earlier: None, history: (0, 0) }))
    }

    /// The error is the reason why it could not be laid out.
    pub fn layout(&self, font: Arc<str>, resources: &Resources) -> std::result::Result<Arc<DiagramLayout>, String> {
        let key = (self.text.clone(), self.history, font.clone());
        resources.cache.get_or_make(key, 200 * self.text.len(), || {
            let earlier = self.earlier.as_ref().and_then(|earlier| earlier.layout(font.clone(), resources).ok());
            let order = earlier.as_ref().and_then(|earlier| earlier.order.as_ref());
            let typesetter = Typesetter { resources, font };
            match &*self.diagram {
                Diagram::Graph(graph) => graph::lay_out(graph, order, &typesetter).map(Arc::new),
                Diagram::Sequence(sequence) => Ok(Arc::new(sequence::lay_out(sequence, &typesetter))),
            }
        })
    }

    /// Whether two graphs have enough nodes in common for their order to matter.
    fn is_related_to(&self, other: &Self) -> bool {
        let (Diagram::Graph(own), Diagram::Graph(other)) = (&*self.diagram, &*other.diagram) else { return false };
        let ids: FxHashSet<&str> = other.vertices.iter().map(|vertex| &*vertex.id).collect();
        own.vertices.iter().filter(|vertex| ids.contains(&*vertex.id)).count() > 1
    }
}

impl DiagramValue {
    pub fn read(node: &Node, context: &mut dyn Context) -> Result<Target> {
        let node = constant(node, context)?;
        let written = read::text(&node)?;
        let sources = context.sources();
        let error = |span, fault: MermaidError| Diagnostic::error(fault.code, span, fault.message).hint(fault.hint);
        let source = if is_file_name(&written) {
            let path = sources.beside(node.span, &written);
            let read = sources.once(&path, node.span, |sources| {
                let file = sources.read_text(&path, node.span)?;
                ParsedDiagram::parse(sources.text(file), &sources.resources)
                    .map_err(|fault| error(Span::new(file, fault.at..fault.at), fault))
            });
            read.map_err(|error| error.named_at(node.span))?
        } else {
            ParsedDiagram::parse(&written, &sources.resources).map_err(|fault| {
                let at = fault.at;
                error(node.span, fault).inside(&node, at)
            })?
        };
        Ok(Target::Const(Value::data(Self::One(source))))
    }

    /// The diagram that it is, or is turning into.
    pub fn newest(&self) -> &Arc<ParsedDiagram> {
        match self {
            Self::One(source) => source,
            Self::Between(_, to, _) => to.newest(),
        }
    }

    /// The same, with no more than `depth` changes inside one another.
    fn limited(&self, depth: usize) -> Self {
        match self {
            Self::Between(from, to, t) if depth > 0 => Self::Between(Arc::new(from.limited(depth - 1)), to.clone(), *t),
            _ => Self::One(self.newest().clone()),
        }
    }
}

fn is_file_name(text: &str) -> bool {
    let extension = Path::new(text).extension().unwrap_or_default();
    !text.contains('\n') && ["mmd", "mermaid"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

impl Data for DiagramValue {
    fn json(&self) -> serde_json::Value {
        (*self.newest().text).into()
    }

    fn equals(&self, other: &Value) -> bool {
        matches!((self, other.as_data()), (Self::One(own), Some(Self::One(other))) if own.text == other.text && own.history == other.history)
    }

    fn replacing(&self, earlier: &Value) -> Option<Value> {
        let (new, old) = (self.newest(), earlier.as_data::<Self>()?.newest());
        if new.text == old.text {
            return Some(earlier.clone());
        }
        let history = (old.history.0 + 1, FxBuildHasher.hash_one((old.history, &old.text)));
        let (text, diagram) = (new.text.clone(), new.diagram.clone());
        let kept = ParsedDiagram { text, diagram, earlier: Some(old.clone()), history };
        (history.0 <= MAX_HISTORY && new.is_related_to(old)).then(|| Value::data(Self::One(Arc::new(kept))))
    }

    fn lerp(&self, to: &Value, t: f64, _: ColorSpace) -> Option<Value> {
        let to = to.as_data::<Self>().filter(|_| !self.equals(to))?;
        Some(Value::data(Self::Between(Arc::new(self.limited(MAX_INTERRUPTIONS)), Arc::new(to.clone()), t)))
    }
}
