//! Outlines that remember their measurements, and path data as a value.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use kurbo::{Affine, BezPath, PathEl, Rect, Shape, Size};
use rustc_hash::FxHasher;

use super::{Data, Value, read};
use crate::geometry::{Figure, MAX_SEGMENTS, Measure, PathError, parse_path, to_path_data};
use crate::source::{Code, Diagnostic, Node, Result};

/// A figure in the coordinates of its box.
#[derive(Debug)]
pub struct Outline {
    pub figure: Figure,
    pub size: Size,
    measure: OnceLock<Measure>,
    digest: OnceLock<u64>,
}

impl Outline {
    pub fn new(figure: Figure, size: Size) -> Arc<Self> {
        Arc::new(Self { figure, size, measure: OnceLock::new(), digest: OnceLock::new() })
    }

    pub fn is_closed(&self) -> bool {
        self.figure.body.elements().last() == Some(&PathEl::ClosePath)
    }

    /// The arc lengths of what is stroked. Trim and followers share them.
    pub fn measure(&self) -> &Measure {
        self.measure.get_or_init(|| Measure::new(&self.figure.stroked()))
    }
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.size == other.size && self.figure == other.figure
    }
}

impl Eq for Outline {}

impl Hash for Outline {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(*self.digest.get_or_init(|| {
            let mut hasher = FxHasher::default();
            for end in self.figure.body.elements().iter().filter_map(PathEl::end_point) {
                // Adding zero makes the two zeros, which are equal, hash alike.
                ((end.x + 0.0).to_bits(), (end.y + 0.0).to_bits()).hash(&mut hasher);
            }
            hasher.finish()
        }));
    }
}

#[derive(Debug)]
pub struct PathData {
    /// Tight, in the coordinates in which the data is written.
    pub bounds: Rect,
    /// The path within `bounds`.
    pub outline: Arc<Outline>,
    /// As it was written. A path that was worked out has no text.
    text: Option<Arc<str>>,
    /// What it was worked out from, for a live value that blends from it.
    source: Option<Arc<dyn Any + Send + Sync>>,
}

impl PathData {
    pub fn read(node: &Node) -> Result<Value> {
        let text =
            read::text(node).map_err(|_| node.expected("SVG path data in quotes, such as \"M 0,0 L 100,50\""))?;
        let path = parse_path(&text).map_err(|error| match error {
            PathError::Syntax { offset, message } => {
                Diagnostic::error(Code::BadPath, node.span, format!("bad path data: {message}"))
                    .hint("path data is as in SVG: \"M 0,0 L 100,50 C 120,60 140,60 160,50 Z\"")
                    .inside(node, offset)
            }
            PathError::TooManySegments => {
                Diagnostic::error(Code::Limit, node.span, format!("this path has more than {MAX_SEGMENTS} segments"))
                    .hint("simplify it, or split it into several sprites")
            }
        })?;
        let data = Self::new(path).ok_or_else(|| {
            Diagnostic::error(Code::BadPath, node.span, "this path is too large").hint("keep its numbers below 1e15")
        })?;
        Ok(Value::data(Self { text: Some(text), ..data }))
    }

    /// `None` if the path is too large to draw.
    pub fn new(mut path: BezPath) -> Option<Self> {
        let Rect { x0, y0, x1, y1 } = path.control_box();
        if !path.is_finite() || [x0, y0, x1, y1].iter().any(|side| side.abs() > read::LARGEST) {
            return None;
        }
        let bounds = path.bounding_box();
        path.apply_affine(Affine::translate(-bounds.origin().to_vec2()));
        Some(Self { bounds, outline: Outline::new(path.into(), bounds.size()), text: None, source: None })
    }

    #[must_use]
    pub fn with_source(self, source: Arc<dyn Any + Send + Sync>) -> Self {
        Self { source: Some(source), ..self }
    }

    pub fn source<T: Any>(&self) -> Option<&T> {
        self.source.as_deref()?.downcast_ref()
    }

    /// From the outline to the coordinates in which the data is written.
    pub fn placement(&self) -> Affine {
        Affine::translate(self.bounds.origin().to_vec2())
    }
}

impl Data for PathData {
    fn json(&self) -> serde_json::Value {
        self.text
            .as_deref()
            .map_or_else(|| to_path_data(&(self.placement() * &*self.outline.figure.body)), str::to_owned)
            .into()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| self.bounds == other.bounds && self.outline == other.outline)
    }
}
