//! Nodes as SVG elements.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Cap, Join, Rect};
use peniko::{BlendMode, Color, Compose, Extend, Gradient, GradientKind, Mix};

use super::element::{Attribute, SHARED_NAME, SvgElement};
use super::notation::Decimals;
use crate::display::{Brush, Clip, Glyphs, Image, Shadow, Stroke, hull};
use crate::render::vector::gradient::straight_stops;
use crate::render::vector::{Group, Node, glyphs};

/// Refers to the sibling that [`defining`] made.
const DEFINED: &str = "url(#@)";

#[derive(Clone, Copy)]
pub struct ElementBuilder {
    /// Whether outlined text gets an unseen copy, to search and select.
    pub copies_text: bool,
}

impl ElementBuilder {
    pub fn elements(self, nodes: &[Node]) -> Vec<SvgElement> {
        let mut out = Vec::new();
        let mut owner = None;
        // The lines of one text share a transform, so that only one attribute changes when the text moves.
        let is_one_text =
            |a: &Node, b: &Node| matches!((a, b), (Node::Text(a), Node::Text(b)) if a.transform == b.transform);
        for nodes in nodes.chunk_by(is_one_text) {
            let element = match &nodes[0] {
                Node::Owner(next) => {
                    owner = *next;
                    continue;
                }
                Node::Fill(fill) => {
                    let shape = with_rule(shape(&fill.path, fill.transform), "fill-rule", fill.rule);
                    painted(shape, FILL, &fill.brush, Affine::IDENTITY)
                }
                Node::Stroke(stroke) => painted(pen(stroke), STROKE, &stroke.brush, Affine::IDENTITY),
                Node::Text(first) => self.text(nodes, first.transform),
                Node::Image(image) => picture(image),
                Node::Group(group) => self.group(group),
            };
            out.push(SvgElement { owner, ..element });
        }
        out
    }

    fn text(self, nodes: &[Node], transform: Affine) -> SvgElement {
        let runs = || nodes.iter().filter_map(|node| if let Node::Text(text) = node { Some(text) } else { None });
        let extent = runs().fold(Rect::ZERO, |extent, text| extent.union(text.run.bounds));
        let copies = runs().filter(|_| self.copies_text).filter_map(unseen_copy);
        SvgElement::group(runs().filter_map(outlines).chain(copies).collect()).placed(transform, extent)
    }

    fn group(self, group: &Group) -> SvgElement {
        let mut inner = self.elements(&group.nodes);
        if let Some(Clip { path, transform, rule }) = &group.clip {
            let clip = SvgElement::new("clipPath").around(vec![with_rule(shape(path, *transform), "clip-rule", *rule)]);
            inner = defining(clip, SvgElement::group(inner).word("clip-path", DEFINED));
        }
        if let Some(mask) = &group.mask {
            let area = SvgElement::new("mask").word("maskUnits", "userSpaceOnUse").area(group.region);
            let mask = area.word("mask-type", "alpha").around(self.elements(mask));
            inner = defining(mask, SvgElement::group(inner).word("mask", DEFINED));
        }
        if let Some(filter) = filter(group) {
            inner = defining(filter, SvgElement::group(inner).word("filter", DEFINED));
        }
        let outer = SvgElement::group(inner).fraction("opacity", group.opacity.unwrap_or(1.0));
        if group.blend != BlendMode::default() {
            outer.word("style", blend_style(group.blend))
        } else if group.needs_isolation() {
            outer.word("style", "isolation:isolate")
        } else {
            outer
        }
    }
}

/// A definition and the element that refers to it, which must be the only children of their parent.
fn defining(definition: SvgElement, user: SvgElement) -> Vec<SvgElement> {
    vec![definition.word("id", SHARED_NAME), user]
}

fn shape(path: &Arc<BezPath>, placement: Affine) -> SvgElement {
    let data = Attribute::Path(path.clone(), Decimals::under(placement));
    SvgElement::new("path").with("d", data).placed(placement, hull(path))
}

fn with_rule(shape: SvgElement, attribute: &'static str, rule: peniko::Fill) -> SvgElement {
    if rule == peniko::Fill::EvenOdd { shape.word(attribute, "evenodd") } else { shape }
}

/// The attributes for a paint and for its opacity.
type PaintNames = [&'static str; 2];
const FILL: PaintNames = ["fill", "fill-opacity"];
const STROKE: PaintNames = ["stroke", "stroke-opacity"];

/// `to_shape` leads from the brush's path to the coordinates that the shape is written in.
fn painted(shape: SvgElement, [paint, opacity]: PaintNames, brush: &Brush, to_shape: Affine) -> SvgElement {
    match brush {
        Brush::Solid(color) => shape.color(paint, opacity, *color),
        Brush::Gradient(colors, placement) => {
            SvgElement::group(defining(gradient(colors, to_shape * *placement), shape.word(paint, DEFINED)))
        }
    }
}

fn outlines(Glyphs { run, brush, .. }: &Glyphs) -> Option<SvgElement> {
    if *brush == Brush::Solid(Color::TRANSPARENT) || run.size <= 0.0 {
        return None;
    }
    let space = glyphs::outline_space(run);
    let extent = space.inverse().transform_rect_bbox(run.bounds);
    let shape = SvgElement::new("path").with("d", Attribute::Glyphs(run.clone())).placed(space, extent);
    Some(painted(shape, FILL, brush, space.inverse()))
}

fn unseen_copy(Glyphs { run, .. }: &Glyphs) -> Option<SvgElement> {
    let first = run.glyphs.first().filter(|_| !run.text.trim().is_empty())?;
    let length = glyphs::advance(run).max(0.0);
    let numbers = [("x", first.x), ("y", first.y), ("font-size", run.size), ("textLength", length)];
    let copy = SvgElement::new("text").numbers(numbers.map(|(name, it)| (name, it.into())), Decimals::FRACTION);
    Some(SvgElement { text: Some(run.text.clone()), ..copy.word("fill-opacity", "0").word("xml:space", "preserve") })
}

fn picture(image: &Image) -> SvgElement {
    let pixels = SvgElement::new("image").area(image.rect()).with("href", Attribute::Picture(image.pixels.clone()));
    SvgElement::group(vec![pixels]).placed(image.transform, image.rect())
}

fn pen(Stroke { path, transform, style, .. }: &Stroke) -> SvgElement {
    let decimals = Decimals::under(transform.pre_scale(10.0));
    let mut pen = shape(path, *transform).word("fill", "none").numbers([("stroke-width", style.width)], decimals);
    pen = match style.end_cap {
        Cap::Butt => pen,
        Cap::Round => pen.word("stroke-linecap", "round"),
        Cap::Square => pen.word("stroke-linecap", "square"),
    };
    pen = match style.join {
        Join::Miter => pen.numbers([("stroke-miterlimit", style.miter_limit.max(1.0))], Decimals::FRACTION),
        Join::Round => pen.word("stroke-linejoin", "round"),
        Join::Bevel => pen.word("stroke-linejoin", "bevel"),
    };
    if style.dash_pattern.is_empty() {
        return pen;
    }
    let lengths = style.dash_pattern.iter().map(|length| length.max(0.0)).collect();
    pen.with("stroke-dasharray", Attribute::Numbers(lengths, decimals))
        .numbers([("stroke-dashoffset", style.dash_offset)], decimals)
}

fn gradient(gradient: &Gradient, placement: Affine) -> SvgElement {
    let decimals = Decimals::under(placement.pre_scale(10.0));
    let (element, extent) = match gradient.kind {
        GradientKind::Linear(at) => {
            let ends = [("x1", at.start.x), ("y1", at.start.y), ("x2", at.end.x), ("y2", at.end.y)];
            (SvgElement::new("linearGradient").numbers(ends, decimals), Rect::from_points(at.start, at.end))
        }
        GradientKind::Radial(at) => {
            let radius = f64::from(at.end_radius);
            let focus = [("fx", at.start_center.x), ("fy", at.start_center.y), ("fr", at.start_radius.into())];
            let rim = [("cx", at.end_center.x), ("cy", at.end_center.y), ("r", radius)];
            let extent = Rect::from_center_size(at.end_center, (2.0 * radius, 2.0 * radius));
            (SvgElement::new("radialGradient").numbers(focus, decimals).numbers(rim, decimals), extent)
        }
        GradientKind::Sweep(_) => unreachable!("a sweep is flattened to pixels"),
    };
    let element = match gradient.extend {
        Extend::Pad => element,
        Extend::Repeat => element.word("spreadMethod", "repeat"),
        Extend::Reflect => element.word("spreadMethod", "reflect"),
    };
    let stop =
        |(offset, color)| SvgElement::new("stop").fraction("offset", offset).color("stop-color", "stop-opacity", color);
    element
        .word("gradientUnits", "userSpaceOnUse")
        .with("gradientTransform", Attribute::Transform(placement, Decimals::reaching(extent.scale_from_origin(10.0))))
        .around(straight_stops(gradient).into_iter().map(stop).collect())
}

/// The shadow is spelled out, because some editors lack `feDropShadow`.
fn filter(&Group { region, blur, shadow, .. }: &Group) -> Option<SvgElement> {
    let decimals = Decimals::under(Affine::IDENTITY);
    let blurred = |sigma: f64| {
        (sigma > 0.0).then(|| SvgElement::new("feGaussianBlur").numbers([("stdDeviation", sigma)], decimals))
    };
    let mut steps = Vec::from_iter(blurred(blur));
    if let Some(Shadow { offset, blur, color }) = shadow {
        steps.push(SvgElement::new("feOffset").word("result", "body"));
        steps.extend(blurred(blur));
        steps.extend([
            SvgElement::new("feOffset").numbers([("dx", offset.x), ("dy", offset.y)], decimals).word("result", "cast"),
            SvgElement::new("feFlood").color("flood-color", "flood-opacity", color),
            SvgElement::new("feComposite").word("in2", "cast").word("operator", "in").word("result", "shadow"),
            SvgElement::new("feComposite").word("in", "body").word("in2", "shadow"),
        ]);
    }
    let filter =
        SvgElement::new("filter").word("filterUnits", "userSpaceOnUse").word("color-interpolation-filters", "sRGB");
    (!steps.is_empty()).then(|| filter.area(region).around(steps))
}

fn blend_style(blend: BlendMode) -> &'static str {
    match blend.mix {
        Mix::Normal if blend.compose == Compose::Plus => "mix-blend-mode:plus-lighter",
        Mix::Normal => "mix-blend-mode:normal",
        Mix::Multiply => "mix-blend-mode:multiply",
        Mix::Screen => "mix-blend-mode:screen",
        Mix::Overlay => "mix-blend-mode:overlay",
        Mix::Darken => "mix-blend-mode:darken",
        Mix::Lighten => "mix-blend-mode:lighten",
        Mix::ColorDodge => "mix-blend-mode:color-dodge",
        Mix::ColorBurn => "mix-blend-mode:color-burn",
        Mix::HardLight => "mix-blend-mode:hard-light",
        Mix::SoftLight => "mix-blend-mode:soft-light",
        Mix::Difference => "mix-blend-mode:difference",
        Mix::Exclusion => "mix-blend-mode:exclusion",
        Mix::Hue => "mix-blend-mode:hue",
        Mix::Saturation => "mix-blend-mode:saturation",
        Mix::Color => "mix-blend-mode:color",
        Mix::Luminosity => "mix-blend-mode:luminosity",
    }
}
