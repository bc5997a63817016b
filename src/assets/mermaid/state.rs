//! State diagrams.

use merman_core_graph::state::{StateModelError, StateSyntax, StateSyntaxDiagnostic};
use merman_model::OperationControl;
use merman_model::families::state::{StateDiagramModel, StateNode};
use rustc_hash::FxHashMap;

use super::graph::GraphBuilder;
use super::{Edge, FlowDirection, Graph, GraphVertex, Head, LineStyle, MermaidError, Overrides, Symbol, label, style};

pub fn read(code: &str, control: &OperationControl) -> Result<Graph, MermaidError> {
    let source = StateSyntax::lex(code, control)?.into_source(control)?.map_err(|diagnostic| match diagnostic {
        StateSyntaxDiagnostic::Lexical { error, fallback_offset } => {
            MermaidError::unexpected(code, error.span.map_or(fallback_offset, |span| span.start))
        }
        StateSyntaxDiagnostic::UnexpectedToken { eof_separator: true, .. }
        | StateSyntaxDiagnostic::UnexpectedEof { .. } => MermaidError::unfinished(code),
        StateSyntaxDiagnostic::UnexpectedToken { span, .. } => MermaidError::unexpected(code, span.start),
    })?;
    let model = source.into_semantic_model_controlled(&super::config(), control)?;
    graph(&model.map_err(|error| match error {
        StateModelError::Graph(message) => MermaidError::new(0, format!("the diagram has a mistake: {message}")),
        StateModelError::Document(error) => MermaidError::new(0, format!("the diagram has a mistake: {error}")),
    })?)
}

fn graph(model: &StateDiagramModel) -> Result<Graph, MermaidError> {
    let nodes: FxHashMap<&str, &StateNode> = model.nodes.iter().map(|node| (&*node.id, node)).collect();
    let mut builder = GraphBuilder::default();
    // A note stands in the group of the state that it is about.
    let mut subjects = FxHashMap::default();
    for (statement, edge) in model.edges.iter().enumerate() {
        let is_note = |id: &str| nodes.get(id).is_some_and(|node| node.shape == "note");
        let ends = [&*edge.start, &*edge.end];
        subjects.extend([(ends[0], ends[1]), (ends[1], ends[0])].into_iter().filter(|(note, _)| is_note(note)));
        let (head, weight) = if ends.into_iter().any(is_note) {
            (Head::None, LineStyle::Dotted)
        } else {
            (Head::Arrow, LineStyle::Normal)
        };
        let (label, style) = (label::plain(&edge.label), Overrides::default());
        builder.add_edge(
            Edge { ends: [0; 2], label, heads: [Head::None, head], weight, length: 1, style, statement },
            ends,
        );
    }
    for (index, node) in model.nodes.iter().enumerate().filter(|(_, node)| node.shape != "noteGroup") {
        let holder = subjects.get(&*node.id).and_then(|subject| nodes.get(subject)).unwrap_or(&node);
        let symbol = symbol(node);
        let vertex = GraphVertex {
            id: (*node.id).into(),
            label: label::plain(&text(node)),
            symbol,
            parent: None,
            style: style::overrides(node.css_compiled_styles.iter().chain(&node.css_styles)),
            // A state comes in with its first transition, and one that has none at the end.
            statement: model.edges.len() + index,
        };
        builder.add_vertex(vertex, holder.parent_id.as_deref());
    }
    builder.finish(FlowDirection::named(&model.direction).unwrap_or_default())
}

fn symbol(node: &StateNode) -> Symbol {
    match &*node.shape {
        _ if node.is_group => Symbol::Group(
            node.dir.as_deref().filter(|_| node.explicit_dir != Some(false)).and_then(FlowDirection::named),
        ),
        "stateStart" => Symbol::Start,
        "stateEnd" => Symbol::End,
        "fork" | "join" => Symbol::Bar,
        "choice" => Symbol::Diamond,
        "note" => Symbol::Note,
        _ => Symbol::Rounded,
    }
}

/// A state's name, in bold if descriptions follow it.
fn text(node: &StateNode) -> String {
    let label = node.label.as_ref().filter(|_| !matches!(&*node.shape, "choice" | "divider"));
    let lines = label.map_or(&[][..], |label| label.as_array().map_or(std::slice::from_ref(label), Vec::as_slice));
    let name = lines.iter().filter_map(|line| line.as_str()).collect::<Vec<_>>().join("\n");
    match node.description.as_deref() {
        None | Some([]) => name,
        Some(descriptions) => format!("<b>{name}</b>\n{}", descriptions.join("\n")),
    }
}
