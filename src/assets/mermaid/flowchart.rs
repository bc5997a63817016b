//! Flowcharts.

use merman_core_flow::flowchart::{FlowchartLexer, FlowchartSyntaxDiagnostic, FlowchartToken, parse_flowchart};
use merman_model::OperationControl;
use merman_model::families::flowchart::{FlowEdge, FlowEdgeMarker, FlowEdgeStroke, FlowEdgeVisibility, FlowchartModel};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::GraphBuilder;
use super::{
    Edge, FlowDirection, Graph, GraphVertex, Head, LineStyle, MAX_EDGES, MermaidError, Overrides, Symbol, label, style,
};

/// Mermaid's names for its shapes. The rest are boxes.
const SYMBOLS: &[(Symbol, &str)] = &[
    (Symbol::Rounded, "roundedRect rounded event delay half-rounded-rectangle cloud"),
    (Symbol::Stadium, "stadium pill terminal"),
    (Symbol::Subroutine, "subroutine subproc subprocess fr-rect framed-rectangle lin-rect lin-proc lined-process"),
    (Symbol::Cylinder, "cylinder cyl db database lin-cyl disk lined-cylinder h-cyl das horizontal-cylinder bucket"),
    (Symbol::Circle, "circle circ ellipse cross-circ summary crossed-circle"),
    (Symbol::DoubleCircle, "doublecircle dbl-circ double-circle"),
    (Symbol::Diamond, "diamond diam decision question choice"),
    (Symbol::Hexagon, "hexagon hex prepare"),
    (Symbol::LeanRight, "lean_right lean-r lean-right in-out"),
    (Symbol::LeanLeft, "lean_left lean-l lean-left out-in"),
    (Symbol::Trapezoid, "trapezoid trap-b trapezoid-bottom priority"),
    (Symbol::InvertedTrapezoid, "inv_trapezoid inv-trapezoid trap-t trapezoid-top manual"),
    (Symbol::Triangle, "tri triangle extract"),
    (Symbol::Flag, "odd rect_left_inv_arrow"),
    (
        Symbol::Document,
        "doc document docs documents st-doc stacked-document lin-doc lined-document tag-doc tagged-document",
    ),
    (Symbol::Text, "text"),
    (Symbol::Note, "note comment brace brace-l brace-r braces"),
    (Symbol::Person, "person"),
    (Symbol::Start, "start sm-circ small-circle f-circ filled-circle junction"),
    (Symbol::End, "stop fr-circ framed-circle"),
    (Symbol::Bar, "fork join"),
];

pub fn read(code: &str, control: &OperationControl) -> Result<Graph, MermaidError> {
    let ast = parse_flowchart(FlowchartLexer::new(code), control, 2 * MAX_EDGES, code.len())?;
    let ast = ast.map_err(|diagnostic| match diagnostic {
        FlowchartSyntaxDiagnostic::User { message, .. } if message.contains("limit") => {
            MermaidError::too_large("2,000 edges")
        }
        FlowchartSyntaxDiagnostic::User { message, span, recovery_span } => {
            MermaidError::new(span.unwrap_or(recovery_span).start, format!("the diagram has a mistake: {message}"))
        }
        FlowchartSyntaxDiagnostic::UnexpectedToken { span, .. } => MermaidError::unexpected(code, span.start),
        FlowchartSyntaxDiagnostic::UnexpectedEof { .. } => MermaidError::unfinished(code),
    })?;
    let model = ast.into_model("flowchart-v2", &super::config(), None, None, control)?;
    let model = model.map_err(|error| MermaidError::new(0, format!("the diagram has a mistake: {error}")))?;
    graph(&model, &Mentions::in_source(code))
}

fn graph(model: &FlowchartModel, mentions: &Mentions) -> Result<Graph, MermaidError> {
    let mut parents: FxHashMap<&str, &str> = FxHashMap::default();
    for (group, member) in model.subgraphs.iter().flat_map(|group| group.nodes.iter().map(move |id| (group, id))) {
        if *member != group.id {
            parents.entry(member).or_insert(&group.id);
        }
    }
    let mut builder = GraphBuilder::default();
    let mut add = |id: &str, label, symbol, style| {
        let vertex = GraphVertex { id: id.into(), label, symbol, parent: None, style, statement: mentions.first(id) };
        builder.add_vertex(vertex, parents.get(id).copied());
    };
    let nodes: FxHashMap<&str, _> = model.nodes.iter().map(|node| (&*node.id, node)).collect();
    let mut groups = FxHashSet::default();
    for group in model.subgraphs.iter().filter(|group| groups.insert(&*group.id)) {
        // `style` and `class` give a subgraph's look to a node of its name.
        let (classes, styles) = nodes.get(&*group.id).map_or((&[][..], &[][..]), |node| (&node.classes, &node.styles));
        let style = styled(model, group.classes.iter().chain(classes), group.styles.iter().chain(styles));
        let symbol = Symbol::Group(group.dir.as_deref().and_then(FlowDirection::named));
        add(&group.id, label::of_type(&group.title, group.label_type.as_deref()), symbol, style);
    }
    let default = ["default".to_owned()];
    for node in model.nodes.iter().filter(|node| !groups.contains(&*node.id)) {
        let shape = node.layout_shape.as_deref().unwrap_or_default();
        let symbol = SYMBOLS.iter().find(|(_, names)| names.split(' ').any(|name| name == shape));
        let label = label::of_type(node.label.as_ref().unwrap_or(&node.id), node.label_type.as_deref());
        let style = styled(model, default.iter().chain(&node.classes), &node.styles);
        add(&node.id, label, symbol.map_or(Symbol::Box, |found| found.0), style);
    }
    let mut statement = 0;
    for link in &model.edges {
        statement = mentions.next_of_both(&link.from, &link.to, statement);
        builder.add_edge(edge(model, link, statement), [&link.from, &link.to]);
    }
    builder.finish(model.direction.as_deref().and_then(FlowDirection::named).unwrap_or_default())
}

fn edge(model: &FlowchartModel, link: &FlowEdge, statement: usize) -> Edge {
    let head = |marker| match marker {
        FlowEdgeMarker::None => Head::None,
        FlowEdgeMarker::Point => Head::Arrow,
        FlowEdgeMarker::Circle => Head::Dot,
        FlowEdgeMarker::Cross => Head::Cross,
    };
    let weight = match (link.visibility, link.stroke_kind) {
        (FlowEdgeVisibility::Invisible, _) => LineStyle::Invisible,
        (_, FlowEdgeStroke::Normal) => LineStyle::Normal,
        (_, FlowEdgeStroke::Dotted) => LineStyle::Dotted,
        (_, FlowEdgeStroke::Thick) => LineStyle::Thick,
    };
    let defaults = model.edge_defaults.iter().flat_map(|defaults| &defaults.style);
    Edge {
        ends: [0; 2],
        label: label::of_type(link.label.as_deref().unwrap_or_default(), link.label_type.as_deref()),
        heads: [link.start_marker, link.end_marker].map(head),
        weight,
        length: link.length,
        style: Overrides { fill: None, ..styled(model, &link.classes, defaults.chain(&link.style)) },
        statement,
    }
}

fn styled<'a>(
    model: &'a FlowchartModel,
    classes: impl IntoIterator<Item = &'a String>,
    own: impl IntoIterator<Item = &'a String>,
) -> Overrides {
    style::overrides(classes.into_iter().filter_map(|class| model.class_defs.get(class)).flatten().chain(own))
}

/// The statements that name each node, in order. The parser's model does not keep them.
struct Mentions(FxHashMap<String, Vec<(usize, bool)>>);

impl Mentions {
    fn in_source(code: &str) -> Self {
        let tokens: Vec<_> = FlowchartLexer::new(code).map_while(Result::ok).map(|(_, token, _)| token).collect();
        let mut mentions: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for (statement, tokens) in tokens.split(|token| matches!(token, FlowchartToken::Sep)).enumerate() {
            let has_edge = tokens.iter().any(|token| matches!(token, FlowchartToken::Arrow(_)));
            for token in tokens {
                if let FlowchartToken::Id(id) = token {
                    mentions.entry(id.clone()).or_default().push((statement, has_edge));
                }
            }
        }
        Self(mentions)
    }

    fn of(&self, id: &str) -> &[(usize, bool)] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }

    fn first(&self, id: &str) -> usize {
        self.of(id).first().map_or(usize::MAX, |(statement, _)| *statement)
    }

    /// The first statement with an edge, from `earliest` on, that names both.
    fn next_of_both(&self, from: &str, to: &str, earliest: usize) -> usize {
        let later = &self.of(from)[self.of(from).partition_point(|(statement, _)| *statement < earliest)..];
        let both = later.iter().find(|mention| mention.1 && self.of(to).binary_search(mention).is_ok());
        both.map_or(earliest, |(statement, _)| *statement)
    }
}
