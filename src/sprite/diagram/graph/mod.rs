//! Flowcharts and state diagrams, laid out by Shoal. Only this folder knows that library, which is experimental.

mod placement;
mod ungrouped;

use self::placement::{EdgeRoute, GraphPlacement};
use kurbo::{BezPath, Line, ParamCurve, Point, Size};
use merman_layout_shoal as shoal;
use rustc_hash::FxHashMap;

use crate::assets::mermaid::{Edge, FlowDirection, Graph, Head, LineStyle, Symbol};
use crate::sprite::diagram::layout::{
    CORNER_RADIUS, Caption, DiagramLayout, Element, ElementKind, NodeOrder, SMALL_TEXT_SIZE, Typesetter, size_of,
};
use crate::sprite::diagram::symbols::{MeasuredNode, rounded};

const GROUP_PADDING: f64 = 16.0;
const HEAD: shoal::MarkerMetrics = shoal::MarkerMetrics { length: 12.0, width: 11.0 };

/// A vertex that has been measured, and its index among Shoal's nodes or groups.
enum MeasuredVertex {
    Node(MeasuredNode, usize),
    Group(Option<Caption>, usize),
}

impl MeasuredVertex {
    fn endpoint(&self) -> shoal::Endpoint {
        match self {
            Self::Node(_, index) => shoal::NodeId(*index as u32).into(),
            Self::Group(_, index) => shoal::Endpoint::Group(shoal::GroupId(*index as u32)),
        }
    }
}

/// Where it can, it keeps the order that nodes had in an `earlier` layout. The error is Shoal's reason for giving up.
pub fn lay_out(graph: &Graph, earlier: Option<&NodeOrder>, typesetter: &Typesetter) -> Result<DiagramLayout, String> {
    let mut input = shoal::Graph::default();
    input.direction = direction(graph.direction);
    let vertices = add_vertices(graph, typesetter, &mut input);
    let captions: Vec<_> =
        graph.edges.iter().map(|edge| typesetter.caption(&edge.label, SMALL_TEXT_SIZE, 400.0, 13.0)).collect();
    input.edges =
        graph.edges.iter().zip(&captions).map(|(edge, caption)| edge_spec(edge, caption.as_ref(), &vertices)).collect();
    if let Some(earlier) = earlier.filter(|earlier| earlier.direction == graph.direction) {
        for (vertex, measured) in graph.vertices.iter().zip(&vertices) {
            if let (MeasuredVertex::Node(_, index), Some(&(rank, cross_key))) =
                (measured, earlier.places.get(&vertex.id))
            {
                input.nodes[*index].order_hint = Some(shoal::OrderHint { rank: rank as i32, cross_key });
                input.nodes[*index].order_hint_direction = Some(input.direction);
            }
        }
    }
    let placement = GraphPlacement::search(&input, &options()).map_err(|error| error.to_string())?;
    let mut order = NodeOrder { direction: graph.direction, places: FxHashMap::default() };
    let mut elements = Vec::new();
    for (vertex, measured) in graph.vertices.iter().zip(vertices) {
        let element = match measured {
            MeasuredVertex::Node(node, index) => {
                let center = placement.nodes[index].center();
                let across = if graph.direction.is_horizontal() { center.y } else { center.x };
                order.places.extend(placement.ranks.get(index).map(|rank| (vertex.id.clone(), (*rank, across))));
                node.place(vertex.id.clone(), center, vertex.statement)
            }
            MeasuredVertex::Group(title, index) => {
                let (frame, title_center) = placement.groups[index];
                let plain = Element::new(
                    vertex.id.clone(),
                    ElementKind::Group,
                    rounded(frame, CORNER_RADIUS),
                    vertex.statement,
                );
                Element { is_part: true, caption: title.zip(title_center).map(|(title, at)| title.at(at)), ..plain }
            }
        };
        let within = vertex.parent.map(|group| graph.vertices[group].id.clone());
        elements.push(Element { style: vertex.style, within, ..element });
    }
    for ((edge, caption), EdgeRoute { mut corners, label, .. }) in
        graph.edges.iter().zip(captions).zip(placement.routes)
    {
        if edge.weight == LineStyle::Invisible || corners.len() < 2 {
            continue;
        }
        for end in edge.ends {
            reach_outline(&mut corners, &elements[end].path);
            corners.reverse();
        }
        let caption = caption.zip(label).map(|(caption, at)| caption.at(at));
        let ends = edge.ends.map(|end| graph.vertices[end].id.clone());
        let within = common_group(graph, edge.ends).map(|group| graph.vertices[group].id.clone());
        elements.push(Element { within, ..Element::edge(edge, ends, &corners, caption, edge.statement) });
    }
    Ok(DiagramLayout { order: Some(order), ..DiagramLayout::new(elements) })
}

/// The innermost group that two vertices are both in.
fn common_group(graph: &Graph, [first, second]: [usize; 2]) -> Option<usize> {
    let parent = |vertex: &usize| graph.vertices[*vertex].parent;
    let groups = |vertex: usize| std::iter::successors(parent(&vertex), parent);
    groups(first).find(|group| groups(second).any(|other| other == *group))
}

fn options() -> shoal::Options {
    let mut options = shoal::Options::default();
    options.routing = shoal::RoutingStyle::Orthogonal;
    // Edges that shared a trunk could not be told apart, highlighted or followed.
    options.bus_routing = false;
    options.capture_node_ranks = true;
    options.spacing.node = 32.0;
    options.spacing.rank = 44.0;
    options
}

fn add_vertices(graph: &Graph, typesetter: &Typesetter, input: &mut shoal::Graph) -> Vec<MeasuredVertex> {
    // The order of mention settles ties, so a diagram that grows keeps the order of its old nodes.
    let mut order: Vec<usize> = (0..graph.vertices.len()).collect();
    order.sort_by_key(|index| graph.vertices[*index].statement);
    let mut sequence = vec![0; order.len()];
    for (place, index) in order.into_iter().enumerate() {
        sequence[index] = place as u32;
    }
    let mut sized: Vec<MeasuredVertex> = Vec::new();
    for (vertex, sequence) in graph.vertices.iter().zip(sequence) {
        let parent = match vertex.parent.and_then(|parent| sized.get(parent)) {
            Some(MeasuredVertex::Group(_, index)) => Some(shoal::GroupId(*index as u32)),
            _ => None,
        };
        if let Symbol::Group(own_direction) = vertex.symbol {
            let title = typesetter.caption(&vertex.label, SMALL_TEXT_SIZE, 600.0, 30.0);
            let mut group = shoal::GroupSpec::new(sequence);
            group.parent = parent;
            group.direction = own_direction.map(direction);
            group.title = title.as_ref().map(|title| size(title.size()));
            let top = GROUP_PADDING + title.as_ref().map_or(0.0, |title| title.size().height + 6.0);
            group.padding = shoal::Insets { top, right: GROUP_PADDING, bottom: GROUP_PADDING, left: GROUP_PADDING };
            group.min_size = size(size_of(title.as_ref()) + Size::new(2.0 * GROUP_PADDING, 2.0 * GROUP_PADDING));
            sized.push(MeasuredVertex::Group(title, input.groups.len()));
            input.groups.push(group);
        } else {
            let measured = MeasuredNode::new(vertex.symbol, &vertex.label, graph.direction.is_horizontal(), typesetter);
            let mut node = shoal::NodeSpec::new(size(measured.size), sequence);
            node.parent = parent;
            node.contour = match vertex.symbol {
                Symbol::Diamond => shoal::ShapeContourHint::Diamond,
                Symbol::Circle | Symbol::DoubleCircle | Symbol::Start | Symbol::End => shoal::ShapeContourHint::Ellipse,
                Symbol::Stadium => shoal::ShapeContourHint::Stadium,
                _ => shoal::ShapeContourHint::Rectangle,
            };
            sized.push(MeasuredVertex::Node(measured, input.nodes.len()));
            input.nodes.push(node);
        }
    }
    sized
}

fn edge_spec(edge: &Edge, caption: Option<&Caption>, vertices: &[MeasuredVertex]) -> shoal::EdgeSpec {
    let [from, to] = edge.ends.map(|end| vertices[end].endpoint());
    let mut spec = shoal::EdgeSpec::new(from, to);
    spec.min_rank_span = edge.length.clamp(1, 10) as u32;
    spec.label = caption.map(|caption| size(caption.size() + Size::new(14.0, 10.0)));
    [spec.start_marker, spec.end_marker] =
        edge.heads.map(|head| if head == Head::None { Default::default() } else { HEAD });
    spec
}

/// Shoal starts a route on a node's box. This lengthens its first leg as far as the node's outline.
fn reach_outline(points: &mut [Point], outline: &BezPath) {
    let inward = (points[0] - points[1]).normalize();
    let ray = Line::new(points[0] - inward, points[0] + inward * outline.control_box().size().max_side() / 2.0);
    let hits = outline.segments().flat_map(|segment| segment.intersect_line(ray)).map(|hit| hit.line_t);
    if let Some(nearest) = hits.min_by(f64::total_cmp) {
        points[0] = ray.eval(nearest);
    }
}

fn direction(direction: FlowDirection) -> shoal::Direction {
    match direction {
        FlowDirection::Down => shoal::Direction::Down,
        FlowDirection::Up => shoal::Direction::Up,
        FlowDirection::Right => shoal::Direction::Right,
        FlowDirection::Left => shoal::Direction::Left,
    }
}

fn size(size: Size) -> shoal::Size {
    shoal::Size { width: size.width, height: size.height }
}
