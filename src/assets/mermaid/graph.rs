//! Putting a graph together from vertices and edges that name one another.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Edge, FlowDirection, Graph, GraphVertex, MAX_EDGES, MAX_NODES, MermaidError};

const MAX_GROUP_DEPTH: usize = 16;

#[derive(Default)]
pub struct GraphBuilder<'a> {
    vertices: Vec<(GraphVertex, Option<&'a str>)>,
    edges: Vec<(Edge, [&'a str; 2])>,
}

impl<'a> GraphBuilder<'a> {
    /// Its own `parent` is ignored.
    pub fn add_vertex(&mut self, vertex: GraphVertex, parent: Option<&'a str>) {
        self.vertices.push((vertex, parent));
    }

    /// Its own `ends` are ignored.
    pub fn add_edge(&mut self, edge: Edge, ends: [&'a str; 2]) {
        self.edges.push((edge, ends));
    }

    pub fn finish(mut self, direction: FlowDirection) -> Result<Graph, MermaidError> {
        if self.vertices.len() > MAX_NODES || self.edges.len() > MAX_EDGES {
            return Err(MermaidError::too_large("1,000 nodes or 2,000 edges"));
        }
        let parents: FxHashMap<Arc<str>, Option<&str>> =
            self.vertices.iter().map(|(vertex, parent)| (vertex.id.clone(), *parent)).collect();
        let depth = |parent: Option<&str>| {
            std::iter::successors(parent, |id| *parents.get(*id)?).take(MAX_GROUP_DEPTH + 1).count()
        };
        if self.vertices.iter().any(|(_, parent)| depth(*parent) > MAX_GROUP_DEPTH) {
            return Err(MermaidError::too_large("16 groups inside one another, or a group inside itself"));
        }
        self.vertices
            .sort_by_cached_key(|(vertex, parent)| if vertex.symbol.is_group() { depth(*parent) } else { usize::MAX });
        let indices: FxHashMap<Arc<str>, usize> =
            self.vertices.iter().enumerate().map(|(index, (vertex, _))| (vertex.id.clone(), index)).collect();
        let index = |id: &str| indices.get(id).copied();
        let vertices =
            self.vertices.into_iter().map(|(vertex, parent)| GraphVertex { parent: parent.and_then(index), ..vertex });
        let edges = self
            .edges
            .into_iter()
            .filter_map(|(edge, [from, to])| Some(Edge { ends: [index(from)?, index(to)?], ..edge }));
        let mut graph = Graph { direction, vertices: vertices.collect(), edges: edges.collect() };
        graph.order_statements();
        Ok(graph)
    }
}

impl Graph {
    /// A vertex is there by the time of its first edge, and a group by the time of its first member.
    fn order_statements(&mut self) {
        for edge in &self.edges {
            for end in edge.ends {
                self.vertices[end].statement = self.vertices[end].statement.min(edge.statement);
            }
        }
        for index in (0..self.vertices.len()).rev() {
            let GraphVertex { parent, statement, .. } = self.vertices[index];
            if let Some(parent) = parent {
                self.vertices[parent].statement = self.vertices[parent].statement.min(statement);
            }
        }
    }
}
