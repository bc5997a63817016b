//! Rewrites an SVG file as plain SVG 1.1, which usvg then draws as a browser draws the original.
//!
//! The result has no CSS: each element carries its style as attributes. [`text`] places the parts of a text that need
//! several fonts or run from right to left, and [`html`] turns HTML labels into text.

mod attributes;
mod html;
mod lines;
mod text;

use std::sync::Arc;

use kurbo::{Affine, Rect, Size};
use rustc_hash::FxHashMap;
use usvg::roxmltree::{Document, Node, NodeId};

use super::css::{ComputedStyle, PercentBasis, StyleSheet};
use super::faults::SvgFault;
use super::fonts::{EmbeddedFace, SvgFonts};
use super::omissions::Omissions;
use super::{MAX_DEPTH, MAX_ELEMENTS};
use crate::source::MAX_FILE_BYTES;

const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";
/// A `use` is replaced by a copy where that is needed, and copies can multiply.
const MAX_BYTES: usize = 8 * MAX_FILE_BYTES;

/// The bounds of elements without and with their strokes, by their ids.
pub type ElementBounds = FxHashMap<String, [Rect; 2]>;

/// A file that is ready to be rewritten.
pub struct StyledSvg<'a> {
    root: Node<'a, 'a>,
    sheet: StyleSheet<'a>,
    ids: FxHashMap<&'a str, Node<'a, 'a>>,
    pub faces: Arc<[EmbeddedFace]>,
    omissions: &'a Omissions,
}

pub struct PlainSvg {
    pub text: String,
    /// Whether it is only a draft, from which to measure the elements whose style depends on their bounds.
    pub needs_bounds: bool,
}

struct Rewriter<'r, 'a> {
    svg: &'r StyledSvg<'a>,
    fonts: &'r SvgFonts,
    bounds: Option<&'r ElementBounds>,
    needs_bounds: bool,
    out: String,
    /// The clip paths and copies that are made on the way.
    definitions: String,
    elements: usize,
    /// The elements that are being copied for a `use`.
    copying: Vec<NodeId>,
    /// Whether an element must be copied for each `use`.
    needs_copy: FxHashMap<NodeId, bool>,
    /// Whether any stroke may depend on the scale at which it is drawn.
    tracks_scale: bool,
}

/// Where an element stands.
#[derive(Clone, Copy)]
struct ElementPlace {
    depth: u32,
    /// From its coordinates to those of the picture, if [`Rewriter::tracks_scale`].
    to_picture: Affine,
}

fn is_svg(node: Node) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG_NAMESPACE))
}

/// Whether an element is drawn only where a `use` names it.
fn is_only_for_use(element: Node) -> bool {
    const DRAWN: [&str; 10] = ["g", "svg", "text", "path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];
    let tag = element.tag_name().name();
    tag == "symbol" || DRAWN.contains(&tag) && element.parent().is_some_and(|parent| parent.has_tag_name("defs"))
}

/// `href`, or else `xlink:href`.
fn href<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let links = element.attributes().filter(|attribute| attribute.name() == "href");
    links.min_by_key(|link| link.namespace().is_some()).map(|link| link.value())
}

fn view_box(element: Node) -> Option<Size> {
    let written = element.attribute("viewBox").or(element.attribute("viewbox"))?;
    written.parse().ok().map(|view: svgtypes::ViewBox| Size::new(view.w, view.h))
}

impl<'a> StyledSvg<'a> {
    /// `read` gives the content of a linked font file.
    pub fn new(
        document: &'a Document<'a>,
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
        omissions: &'a Omissions,
    ) -> Result<Self, SvgFault> {
        let root = Some(document.root_element()).filter(|root| is_svg(*root) && root.has_tag_name("svg"));
        let root = root.ok_or(usvg::Error::ParsingFailed(usvg::roxmltree::Error::NoRootNode))?;
        let mut sheet = StyleSheet::new(document, &Self::initial_style(root).units, omissions);
        let faces = sheet.font_faces.drain(..).map(|rule| EmbeddedFace::new(rule, read)).collect();
        let mut ids = FxHashMap::default();
        for (id, element) in document.descendants().filter_map(|node| Some((node.attribute("id")?, node))) {
            ids.entry(id).or_insert(element);
        }
        Ok(Self { root, sheet, ids, faces, omissions })
    }

    fn initial_style(root: Node) -> ComputedStyle<'a, 'a> {
        let side = |name| root.attribute(name)?.parse().ok().map(|length: svgtypes::Length| length.number);
        let size = || Size::new(side("width").unwrap_or(100.0), side("height").unwrap_or(100.0));
        ComputedStyle::initial(view_box(root).unwrap_or_else(size))
    }

    pub fn rewritten(&self, fonts: &SvgFonts, bounds: Option<&ElementBounds>) -> Result<PlainSvg, SvgFault> {
        let text = self.root.document().input_text();
        let mut rewriter = Rewriter {
            svg: self,
            fonts,
            bounds,
            needs_bounds: false,
            out: String::with_capacity(text.len()),
            definitions: String::new(),
            elements: 0,
            copying: Vec::new(),
            needs_copy: FxHashMap::default(),
            tracks_scale: text.contains("non-scaling-stroke"),
        };
        let top = ElementPlace { depth: 0, to_picture: Affine::IDENTITY };
        rewriter.element(self.root, &Self::initial_style(self.root), top)?;
        Ok(PlainSvg { text: rewriter.out, needs_bounds: rewriter.needs_bounds })
    }

    fn style<'p>(
        &self,
        element: Node<'a, 'a>,
        defaults: &'a str,
        parent: &'p ComputedStyle<'p, 'a>,
    ) -> ComputedStyle<'p, 'a> {
        parent.child(element, defaults, &self.sheet, self.omissions)
    }

    /// The element that a `use` names.
    fn used_by(&self, element: Node) -> Option<Node<'a, 'a>> {
        self.ids.get(href(element)?.trim().strip_prefix('#')?).copied()
    }
}

impl<'a> Rewriter<'_, 'a> {
    /// Counts one more element against the limits.
    fn count(&mut self, depth: u32) -> Result<(), SvgFault> {
        self.elements += 1;
        if self.svg.sheet.is_exhausted() {
            Err(SvgFault::TooManyRules)
        } else if depth > MAX_DEPTH
            || self.elements > MAX_ELEMENTS
            || self.out.len() + self.definitions.len() > MAX_BYTES
        {
            Err(usvg::Error::ElementsLimitReached.into())
        } else {
            Ok(())
        }
    }

    fn element(
        &mut self,
        element: Node<'a, 'a>,
        parent: &ComputedStyle<'_, 'a>,
        at: ElementPlace,
    ) -> Result<(), SvgFault> {
        let tag = element.tag_name().name();
        if !self.is_drawn(element) {
            return Ok(());
        }
        self.count(at.depth)?;
        let mut style = self.svg.style(element, "", parent);
        let mut attributes = self.attributes(element, &style, at.to_picture);
        let mut inside = ElementPlace { depth: at.depth + 1, to_picture: at.to_picture * attributes.transform };
        match tag {
            "text" => return self.text(element, &style, attributes, inside.depth),
            "foreignObject" => return self.html_label(element, &style, attributes, inside.depth),
            "use" => match self.svg.used_by(element) {
                Some(used) if self.needs_copy(used) && !self.copying.contains(&used.id()) => {
                    attributes.set("href", format!("#{}", self.copy(used, &style, inside)?));
                }
                Some(_) => {}
                None => self.svg.omissions.link(element.range().start, href(element).unwrap_or("use")),
            },
            "svg" if let Some(view) = view_box(element) => {
                let given = [("width", PercentBasis::Horizontal), ("height", PercentBasis::Vertical)];
                let [x, y] = given.map(|(side, axis)| Some(style.length(side, axis)? / axis.of(view)));
                let (x, y) = (x.or(y).unwrap_or(1.0), y.or(x).unwrap_or(1.0));
                let is_stretched = element.attribute("preserveAspectRatio") == Some("none");
                inside.to_picture *=
                    if is_stretched { Affine::scale_non_uniform(x, y) } else { Affine::scale(x.min(y)) };
            }
            _ => {}
        }
        if at.depth == 0 {
            attributes.set("xmlns", SVG_NAMESPACE);
        }
        attributes.open(tag, &mut self.out);
        if let Some(view) = view_box(element).filter(|_| tag == "svg") {
            style.units.viewport = view;
        }
        for child in element.children() {
            // What is wrong with a definition shows in its copies, which have the variables and fonts of their uses.
            let is_original = self.copying.is_empty() && is_only_for_use(child) && self.needs_copy(child);
            let was_muted = self.svg.omissions.is_muted.get();
            self.svg.omissions.is_muted.set(was_muted || is_original);
            self.element(child, &style, inside)?;
            self.svg.omissions.is_muted.set(was_muted);
        }
        if at.depth == 0 && !self.definitions.is_empty() {
            self.out.extend(["<defs>", &self.definitions, "</defs>"]);
        }
        self.out.extend(["</", tag, ">"]);
        Ok(())
    }

    fn is_drawn(&self, element: Node) -> bool {
        let (tag, start, omissions) = (element.tag_name().name(), element.range().start, self.svg.omissions);
        match tag {
            _ if !is_svg(element) => {}
            "style" | "metadata" | "title" | "desc" | "font" | "font-face" => {}
            "animate" | "animateTransform" | "animateMotion" | "animateColor" | "set" => {
                omissions.animation(start, tag)
            }
            "flowRoot" => omissions.element(start, tag, "in Inkscape, use Text > Convert to Text"),
            "meshgradient" | "meshGradient" | "hatch" => omissions.element(start, tag, "export the picture as a PNG"),
            _ => return true,
        }
        false
    }

    /// Whether an element inherits from a `use` what usvg would not pass on: variables, or the font of a text.
    fn needs_copy(&mut self, used: Node<'a, 'a>) -> bool {
        if let Some(known) = self.needs_copy.get(&used.id()) {
            return *known;
        }
        // This ends a cycle of uses.
        self.needs_copy.insert(used.id(), false);
        let needs_copy = used.descendants().filter(Node::is_element).any(|element| match element.tag_name().name() {
            "text" => true,
            _ if ComputedStyle::uses_variables(element, &self.svg.sheet) => true,
            "use" => self.svg.used_by(element).is_some_and(|inner| self.needs_copy(inner)),
            _ => false,
        });
        self.needs_copy.insert(used.id(), needs_copy);
        needs_copy
    }

    /// Defines a copy of an element in the style of a `use`, and gives its id.
    fn copy(
        &mut self,
        used: Node<'a, 'a>,
        style: &ComputedStyle<'_, 'a>,
        at: ElementPlace,
    ) -> Result<String, SvgFault> {
        let id = format!("segue-copy-{}", self.elements);
        let outer = std::mem::take(&mut self.out);
        self.copying.push(used.id());
        self.element(used, style, at)?;
        self.copying.pop();
        let copy = std::mem::replace(&mut self.out, outer);
        // The elements of a copy have no ids, so its first can be given one after its tag.
        if let Some(gap) = copy.find([' ', '>']) {
            self.definitions.extend([&copy[..gap], " id='", &id, "'", &copy[gap..]]);
        }
        Ok(id)
    }
}
