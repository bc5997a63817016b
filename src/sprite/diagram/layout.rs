//! A diagram that has been laid out, in units in which its text is [`TEXT_SIZE`] high.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Shape, Size};
use rustc_hash::FxHashMap;

use crate::assets::mermaid::{Edge, FlowDirection, Head, LineStyle, Overrides};
use crate::assets::typeset::{Align, EM, Markup, Page, Setting, page};
use crate::geometry::{polyline, vertices, with_round_corners};
use crate::resources::Resources;
use crate::value::{Part, PartMap};

pub const TEXT_SIZE: f64 = 16.0;
/// Of the labels of edges, notes and groups.
pub const SMALL_TEXT_SIZE: f64 = 14.0;
pub const CORNER_RADIUS: f64 = 10.0;

#[derive(Default)]
pub struct DiagramLayout {
    pub size: Size,
    /// Back to front.
    pub elements: Vec<Element>,
    pub parts: Arc<PartMap>,
    /// How many statements bring something in.
    pub items: usize,
    pub order: Option<NodeOrder>,
}

/// The order of a graph's nodes, for the next diagram to keep.
pub struct NodeOrder {
    pub direction: FlowDirection,
    /// By id, each node's rank along the flow and its place across it.
    pub places: FxHashMap<Arc<str>, (u32, f64)>,
}

#[derive(Clone)]
pub struct Element {
    /// Unique in its layout. It pairs by this in a morph.
    pub name: Arc<str>,
    /// Whether a story can point at it by that name.
    pub is_part: bool,
    pub kind: ElementKind,
    /// A closed outline, or a line of straight legs, whose corners are rounded when it is painted.
    pub path: Arc<BezPath>,
    /// Lines inside an outline, such as a cylinder's rim.
    pub details: Option<Arc<BezPath>>,
    pub caption: Option<Caption>,
    pub style: Overrides,
    /// The item of `reveal` that brings it in.
    pub item: usize,
    /// The names of the nodes that it joins or hangs from.
    pub ends: Option<[Arc<str>; 2]>,
    /// The name of the innermost group that holds all of it.
    pub within: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementKind {
    Group,
    /// A block of a sequence diagram, or a line that divides one.
    Block,
    Lifeline,
    Activation,
    Edge([Head; 2], LineStyle),
    Note,
    Node,
    /// A start, an end or a fork: filled with the colour of the edges.
    Solid,
    /// Only a caption.
    Text,
}

#[derive(Clone)]
pub struct Caption {
    pub text: Arc<str>,
    pub page: Arc<Page>,
    pub scale: f64,
    pub center: Point,
}

/// Sets the labels of one diagram.
pub struct Typesetter<'a> {
    pub resources: &'a Resources,
    pub font: Arc<str>,
}

impl Typesetter<'_> {
    /// Centred on the origin, and wrapped at `width` font sizes into lines of about equal length.
    pub fn caption(&self, text: &Arc<str>, size: f64, weight: f64, width: f64) -> Option<Caption> {
        let set = |width| {
            let setting =
                Setting { font: self.font.clone(), weight, align: Align::Center, width, ..Setting::default() };
            page(text, &Markup::Markdown, &setting, self.resources)
        };
        let unwrapped = (!text.is_empty()).then(|| set(None))?;
        let longest = unwrapped.size.width / EM;
        // An identifier is never broken, however long.
        let word = text.split_whitespace().map(|word| word.chars().filter(|c| *c != '\\').count()).max().unwrap_or(0);
        let even = (longest / (longest / width).ceil() + 2.5).max(0.68 * word as f64);
        // Lines are centred in the width that they wrap at, so that is made the width of the longest.
        let page =
            if longest <= width.max(even) { unwrapped } else { set(Some(set(Some(even)).size.width / EM + 0.01)) };
        Some(Caption { text: text.clone(), page, scale: size / EM, center: Point::ZERO })
    }
}

impl Caption {
    pub fn size(&self) -> Size {
        self.page.size * self.scale
    }

    pub fn rect(&self) -> Rect {
        Rect::from_center_size(self.center, self.size())
    }

    #[must_use]
    pub fn at(self, center: impl Into<Point>) -> Self {
        Self { center: center.into(), ..self }
    }
}

/// The size of a caption that may not be there.
pub fn size_of(caption: Option<&Caption>) -> Size {
    caption.map_or(Size::ZERO, Caption::size)
}

impl Element {
    pub fn new(name: impl Into<Arc<str>>, kind: ElementKind, path: BezPath, item: usize) -> Self {
        Self {
            name: name.into(),
            is_part: false,
            kind,
            path: Arc::new(path),
            details: None,
            caption: None,
            style: Overrides::default(),
            item,
            ends: None,
            within: None,
        }
    }

    pub fn edge(edge: &Edge, ends: [Arc<str>; 2], route: &[Point], caption: Option<Caption>, item: usize) -> Self {
        let plain = Self::new(
            format!("{}-{}", ends[0], ends[1]),
            ElementKind::Edge(edge.heads, edge.weight),
            polyline(route.iter().copied()),
            item,
        );
        Self { is_part: true, caption, style: edge.style, ends: Some(ends), ..plain }
    }

    /// Its outline, or its whole line with the corners rounded, where a unit of the layout is `scale` long.
    pub fn outline(&self, scale: f64) -> Arc<BezPath> {
        if !self.kind.is_line() {
            return self.path.clone();
        }
        Arc::new(with_round_corners(&vertices(&self.path), CORNER_RADIUS * scale))
    }

    pub fn part(&self, scale: f64) -> Option<(Arc<str>, Part)> {
        let mut part = self.is_part.then(|| Part::outlined(Arc::unwrap_or_clone(self.outline(scale))))?;
        part.within = self.within.clone();
        Some((self.name.clone(), part))
    }

    pub fn bounds(&self) -> Rect {
        let outline = self.path.bounding_box();
        self.caption.as_ref().map_or(outline, |caption| outline.union(caption.rect()))
    }

    /// `transform` must scale both ways alike.
    #[must_use]
    pub fn transformed(&self, transform: Affine) -> Self {
        let moved = |path: &Arc<BezPath>| Arc::new(transform * &**path);
        let caption = |old: Caption| Caption {
            scale: old.scale * transform.as_coeffs()[0],
            center: transform * old.center,
            ..old
        };
        Self {
            path: moved(&self.path),
            details: self.details.as_ref().map(moved),
            caption: self.caption.clone().map(caption),
            ..self.clone()
        }
    }
}

impl ElementKind {
    pub fn depth(self) -> u8 {
        match self {
            Self::Group => 0,
            Self::Block => 1,
            Self::Lifeline => 2,
            Self::Activation => 3,
            Self::Edge(..) => 4,
            Self::Note | Self::Node | Self::Solid | Self::Text => 5,
        }
    }

    pub fn is_line(self) -> bool {
        matches!(self, Self::Lifeline | Self::Activation | Self::Edge(..))
    }
}

impl DiagramLayout {
    /// Moves the elements to the origin, numbers their items from 0, and makes their names unique.
    pub fn new(mut elements: Vec<Element>) -> Self {
        let Some(bounds) = elements.iter().map(Element::bounds).reduce(|a, b| a.union(b)) else {
            return Self::default();
        };
        let bounds = bounds.inflate(2.0, 2.0);
        let mut items: Vec<usize> = elements.iter().map(|element| element.item).collect();
        items.sort_unstable();
        items.dedup();
        let mut uses: FxHashMap<Arc<str>, usize> = FxHashMap::default();
        // Nodes come first, so that no edge takes the name of one.
        elements.sort_by_key(|element| element.kind.is_line());
        for element in &mut elements {
            *element = element.transformed(Affine::translate(-bounds.origin().to_vec2()));
            element.item = items.partition_point(|item| *item < element.item);
            let count = uses.entry(element.name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > 1 {
                element.name = format!("{}-{count}", element.name).into();
            }
        }
        let parts = Arc::new(elements.iter().filter_map(|element| element.part(1.0)).collect());
        elements.sort_by_key(|element| element.kind.depth());
        Self { size: bounds.size(), elements, parts, items: items.len(), order: None }
    }
}
