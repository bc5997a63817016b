//! The attributes of a rewritten element: its own, and its style.

use std::borrow::Cow;

use kurbo::{Affine, Rect};
use quick_xml::escape::escape;
use usvg::roxmltree::{NS_XML_URI, Node};

use super::{Rewriter, href};
use crate::assets::svg::css::{BasicShape, ComputedStyle, CssProperty, CssTransform, PercentBasis};

/// usvg takes these only from CSS.
const CSS_ONLY: [&str; 4] = ["font-kerning", "image-rendering", "isolation", "mix-blend-mode"];
/// These go into one matrix.
const TRANSFORMS: [&str; 5] = ["transform", "translate", "rotate", "scale", "transform-box"];
/// Browsers have this feature, which is HTML in a `foreignObject`.
const EXTENSIBILITY: &str = "http://www.w3.org/TR/SVG11/feature#Extensibility";

#[derive(Clone, Default)]
pub(super) struct ElementAttributes<'s> {
    list: Vec<(&'s str, Cow<'s, str>)>,
    /// The element's transform, if [`Rewriter::tracks_scale`].
    pub transform: Affine,
}

impl<'s> ElementAttributes<'s> {
    pub fn set(&mut self, name: &'s str, value: impl Into<Cow<'s, str>>) {
        self.remove(&[name]);
        self.list.push((name, value.into()));
    }

    pub fn remove(&mut self, names: &[&str]) {
        self.list.retain(|(name, _)| !names.contains(name));
    }

    /// Writes the start tag of an element that has them.
    pub fn open(&self, tag: &str, out: &mut String) {
        out.extend(["<", tag]);
        for (name, value) in &self.list {
            out.extend([" ", name, "='", &escape(&**value), "'"]);
        }
        out.push('>');
    }
}

impl Rewriter<'_, '_> {
    /// `to_picture` starts from the coordinates of the element's parent.
    pub(super) fn attributes<'s>(
        &mut self,
        element: Node<'s, '_>,
        style: &'s ComputedStyle,
        to_picture: Affine,
    ) -> ElementAttributes<'s> {
        let mut attributes = ElementAttributes::default();
        for attribute in element.attributes() {
            let (name, value) = (attribute.name(), attribute.value());
            match (attribute.namespace(), name) {
                (Some(NS_XML_URI), "space") => attributes.set("xml:space", value),
                (Some(_), _) | (_, "style" | "class" | "href") => {}
                // HTML takes the name in any case, so web pages get away with this.
                (_, "viewbox" | "viewBox") => attributes.set("viewBox", value),
                (_, "id") if !self.copying.is_empty() => {}
                (_, "requiredFeatures") if value == EXTENSIBILITY => {}
                _ if CssProperty::is_attribute(name) || name.starts_with("data-") => {}
                _ => attributes.list.push((name, value.into())),
            }
        }
        if let Some(link) = href(element) {
            attributes.set("href", link);
        }
        let mut css = String::new();
        for (name, value) in style.all().filter(|(name, _)| !TRANSFORMS.contains(name)) {
            if CSS_ONLY.contains(&name) {
                css.extend([name, ":", value, ";"]);
            } else {
                attributes.set(name, value);
            }
        }
        if !css.is_empty() {
            attributes.set("style", css);
        }
        self.check_links(element, style, &mut attributes);
        self.add_transform(element, style, &mut attributes);
        self.add_clip_shape(element, style, &mut attributes);
        if style.own("vector-effect") == Some("non-scaling-stroke") {
            self.keep_stroke_width(element, style, to_picture, &mut attributes);
        }
        attributes
    }

    /// A picture that is taken out of a web page may name a gradient or a filter that was elsewhere in it.
    fn check_links(&self, element: Node, style: &ComputedStyle, attributes: &mut ElementAttributes) {
        for name in ["fill", "stroke", "filter"] {
            let link = style.own(name).and_then(|value| value.strip_prefix("url(")?.strip_suffix(')'));
            let id = link.and_then(|link| link.strip_prefix('#')).filter(|id| !id.contains(')'));
            if let Some(link) = link.filter(|_| id.is_some_and(|id| !self.svg.ids.contains_key(id))) {
                self.svg.omissions.link(element.range().start, link);
                // Without its filter usvg would drop the element, which a browser draws.
                if name == "filter" {
                    attributes.remove(&[name]);
                }
            }
        }
    }

    fn add_transform(&mut self, element: Node, style: &ComputedStyle, attributes: &mut ElementAttributes) {
        let Some(transform) = CssTransform::of(style) else { return };
        if let Some(value) = transform.as_attribute() {
            attributes.set("transform", value.to_owned());
            if self.tracks_scale {
                attributes.transform = transform.matrix(Rect::ZERO);
            }
            return;
        }
        let frame = transform.own_box().unwrap_or("view-box");
        let Some(frame) = self.frame(element, style, ("transform-box", frame), attributes) else { return };
        attributes.transform = transform.matrix(frame);
        let [a, b, c, d, x, y] = attributes.transform.as_coeffs();
        attributes.set("transform", format!("matrix({a} {b} {c} {d} {x} {y})"));
        attributes.remove(&["transform-origin"]);
    }

    fn add_clip_shape(&mut self, element: Node, style: &ComputedStyle, attributes: &mut ElementAttributes) {
        let Some(value) = style.own("clip-path").filter(|value| !value.starts_with("url(")) else { return };
        let Some(shape) = BasicShape::parse(value) else { return };
        attributes.remove(&["clip-path"]);
        let name = if element.parent_element().is_none() { "view-box" } else { &shape.frame };
        let Some(frame) = self.frame(element, style, ("clip-path", name), attributes) else { return };
        let id = format!("segue-clip-{}", self.elements);
        let outline = shape.element(frame.size(), &style.units).unwrap_or_default();
        self.definitions +=
            &format!("<clipPath id='{id}' transform='translate({} {})'>{outline}</clipPath>", frame.x0, frame.y0);
        attributes.set("clip-path", format!("url(#{id})"));
    }

    /// The box, such as `fill-box`, that a property is measured in. A draft gives the element an id to find it by.
    fn frame(
        &mut self,
        element: Node,
        style: &ComputedStyle,
        (property, frame): (&str, &str),
        attributes: &mut ElementAttributes,
    ) -> Option<Rect> {
        if frame == "view-box" {
            return Some(style.units.viewport.to_rect());
        }
        let id = element.attribute("id").map_or_else(|| format!("segue-node-{}", element.id().get()), str::to_owned);
        let Some(bounds) = self.bounds else {
            self.needs_bounds = true;
            if self.copying.is_empty() {
                attributes.set("id", id);
            }
            return None;
        };
        let found =
            bounds.get(&id).map(|both| both[usize::from(!["fill-box", "content-box", "padding-box"].contains(&frame))]);
        if found.is_none() && style.chain().all(|style| style.own("display") != Some("none")) {
            self.svg.omissions.css_value(element.range().start, property, style.own(property).unwrap_or(frame));
        }
        found
    }

    /// Makes a stroke as wide in the picture as it is written.
    fn keep_stroke_width(
        &self,
        element: Node,
        style: &ComputedStyle,
        to_picture: Affine,
        attributes: &mut ElementAttributes,
    ) {
        let matrix = to_picture * attributes.transform;
        let scale = matrix.determinant().abs().sqrt();
        if scale == 0.0 || element.has_tag_name("g") {
            return;
        }
        if matrix.spectral_norm() > 1.1 * scale && style.inherited("stroke").is_some_and(|paint| paint != "none") {
            self.svg.omissions.css_value(element.range().start, "vector-effect", "non-scaling-stroke");
        }
        attributes.set("stroke-width", (style.inherited_length("stroke-width").unwrap_or(1.0) / scale).to_string());
        if let Some(dashed) = style.chain().find(|style| style.own("stroke-dasharray").is_some()) {
            let dashes = dashed.lengths("stroke-dasharray", PercentBasis::Diagonal);
            attributes
                .set("stroke-dasharray", dashes.iter().map(|dash| format!("{} ", dash / scale)).collect::<String>());
        }
    }
}
