//! Laying a graph out without its groups, and drawing their frames around the result.
//!
//! Shoal orders the inside of each group before it looks at what is outside, so edges that enter a group often cross.
//! Without groups it sees the whole graph at once.

use kurbo::{Insets, Point, Rect, Shape};
use merman_layout_shoal::{self as shoal, Endpoint, GroupId, NodeId};

use super::placement::GraphPlacement;
use crate::geometry::polyline;

/// Room for two frames and a title between nodes of neighbouring groups.
const SPACING: f64 = 68.0;
/// How many unseen edges tie a node to the others of its group. Parting them costs as many crossings.
const TIES: usize = 2;

/// `None` unless each frame holds only its own members, and no edge runs through a frame that it has no end in.
pub fn place(input: &shoal::Graph, options: &shoal::Options) -> Option<GraphPlacement> {
    let node = |end| if let Endpoint::Node(NodeId(index)) = end { Some(index as usize) } else { None };
    let ends: Vec<[usize; 2]> =
        input.edges.iter().map(|edge| Some([node(edge.source)?, node(edge.target)?])).collect::<Option<_>>()?;
    if input.groups.iter().any(|group| group.direction.is_some_and(|own| own != input.direction)) {
        return None;
    }
    let mut options = *options;
    (options.spacing.node, options.spacing.rank, options.spacing.component) = (SPACING, SPACING, SPACING);
    let mut placement = GraphPlacement::of(&without_groups(input, &ends), &options).ok()?;
    placement.nodes.truncate(input.nodes.len());
    placement.routes.truncate(input.edges.len());
    placement.groups = frames(input, &ends, &placement)?;
    is_tidy(input, &ends, &placement).then_some(placement)
}

fn is_inside(input: &shoal::Graph, parent: Option<GroupId>, group: usize) -> bool {
    std::iter::successors(parent, |id| input.groups[id.0 as usize].parent).any(|id| id.0 as usize == group)
}

/// The same nodes and edges first, and then unseen ones that keep each group together.
fn without_groups(input: &shoal::Graph, ends: &[[usize; 2]]) -> shoal::Graph {
    let endpoint = |index: usize| Endpoint::Node(NodeId(index as u32));
    let members = |group| (0..input.nodes.len()).filter(move |index| input.nodes[*index].parent == Some(group));
    let mut flat = input.clone();
    flat.groups.clear();
    for node in &mut flat.nodes {
        node.parent = None;
    }
    // A group that only feeds another stands wholly before it.
    let mut feeds: Vec<[u32; 2]> =
        ends.iter().filter_map(|[from, to]| Some([input.nodes[*from].parent?.0, input.nodes[*to].parent?.0])).collect();
    feeds.sort_unstable();
    feeds.dedup();
    for &[before, after] in feeds.iter().filter(|[before, after]| !feeds.contains(&[*after, *before])) {
        let pairs = members(GroupId(before)).flat_map(|from| members(GroupId(after)).map(move |to| (from, to)));
        flat.rank_constraints
            .extend(pairs.map(|(from, to)| shoal::RankConstraint::new(endpoint(from), endpoint(to), 1)));
    }
    // The members that no edge leads to hang from one unseen node.
    for group in 0..input.groups.len() {
        let loose: Vec<usize> =
            members(GroupId(group as u32)).filter(|index| ends.iter().all(|[_, to]| to != index)).collect();
        if loose.len() > 1 {
            let hub = endpoint(flat.nodes.len());
            flat.nodes.push(shoal::NodeSpec::new(shoal::Size { width: 1.0, height: 1.0 }, input.groups[group].seq));
            flat.edges.extend(
                loose
                    .into_iter()
                    .flat_map(|index| std::iter::repeat_n(shoal::EdgeSpec::new(hub, endpoint(index)), TIES)),
            );
        }
    }
    flat
}

/// Each frame goes around its nodes, the edges between them, and the frames inside it. `None` if a group is empty.
fn frames(input: &shoal::Graph, ends: &[[usize; 2]], placement: &GraphPlacement) -> Option<Vec<(Rect, Option<Point>)>> {
    let mut frames = vec![(Rect::ZERO, None); input.groups.len()];
    // A group comes after those that it is in.
    for (index, group) in input.groups.iter().enumerate().rev() {
        let holds = |node: usize| is_inside(input, input.nodes[node].parent, index);
        let nodes = (0..input.nodes.len()).filter(|node| holds(*node)).map(|node| placement.nodes[node]);
        let inner = (0..frames.len()).filter(|other| is_inside(input, input.groups[*other].parent, index));
        let edges = (0..ends.len()).filter(|edge| ends[*edge].into_iter().all(holds)).map(|edge| {
            let route = &placement.routes[edge];
            let label = route.label.zip(input.edges[edge].label);
            let label = label.map(|(center, size)| Rect::from_center_size(center, (size.width, size.height)));
            label
                .into_iter()
                .fold(polyline(route.corners.iter().copied()).bounding_box(), |line, label| line.union(label))
        });
        let content = nodes.chain(inner.map(|other| frames[other].0)).chain(edges).reduce(|a, b| a.union(b))?;
        let shoal::Insets { top, right, bottom, left } = group.padding;
        let padded = content + Insets::new(left, top, right, bottom);
        let frame = padded.inflate((group.min_size.width - padded.width()).max(0.0) / 2.0, 0.0);
        frames[index] = (frame, group.title.map(|_| Point::new(frame.center().x, frame.y0 + top / 2.0)));
    }
    Some(frames)
}

fn is_tidy(input: &shoal::Graph, ends: &[[usize; 2]], placement: &GraphPlacement) -> bool {
    placement.groups.iter().enumerate().all(|(index, (frame, _))| {
        let room = frame.inflate(4.0, 4.0);
        let holds = |node: usize| is_inside(input, input.nodes[node].parent, index);
        let is_related = |other: usize| {
            is_inside(input, Some(GroupId(other as u32)), index) || is_inside(input, Some(GroupId(index as u32)), other)
        };
        let strays_in = |edge: usize| {
            let mut legs =
                placement.routes[edge].corners.array_windows().map(|[from, to]| Rect::from_points(*from, *to));
            !ends[edge].into_iter().any(holds) && legs.any(|leg| leg.overlaps(room))
        };
        (0..input.nodes.len()).all(|node| holds(node) || !placement.nodes[node].overlaps(room))
            && placement.groups.iter().enumerate().all(|(other, (frame, _))| is_related(other) || !frame.overlaps(room))
            && !(0..ends.len()).any(strays_in)
    })
}
