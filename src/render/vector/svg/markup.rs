//! Nodes as SVG elements.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kurbo::{Affine, BezPath, Cap, Join};
use peniko::{BlendMode, Color, Compose, Extend, Gradient, GradientKind, Mix};
use rustc_hash::FxHashMap;

use super::notation::{Decimals, area, color, escaped, transform};
use crate::display::{Brush, Clip, GlyphRun, Glyphs, Image, Shadow, Stroke};
use crate::render::RenderError;
use crate::render::codec::{Encoded, encode_compactly};
use crate::render::plan::Cache;
use crate::render::vector::gradient::straight_stops;
use crate::render::vector::{Group, Node, glyphs};

/// A longer path is defined once and then used, since it is often filled and stroked, or shown in many frames.
const MAX_INLINE_ELEMENTS: usize = 32;

type Result<T> = std::result::Result<T, RenderError>;

/// Writes elements, and keeps what they refer to as numbered pieces. Equal pieces get one number.
#[derive(Default)]
pub struct Markup {
    /// By hash and length, so that a long film's markup need not be kept.
    numbers: FxHashMap<(u64, usize), usize>,
    pieces: Vec<String>,
    /// By the run's address, which holding the run keeps from being reused.
    runs: Cache<(usize, Decimals), (usize, Arc<GlyphRun>)>,
    images: Cache<u64, Option<usize>>,
}

impl Markup {
    /// The pieces since the last call, which ends a frame.
    pub fn take_pieces(&mut self) -> Vec<String> {
        self.runs.end_frame();
        self.images.end_frame();
        std::mem::take(&mut self.pieces)
    }

    pub fn number(&mut self, piece: String) -> usize {
        self.intern(piece, |piece, _| piece)
    }

    /// Gives an element an `id`, which follows the tag's name.
    fn define(&mut self, element: String) -> usize {
        self.intern(element, |element, number| element.replacen(' ', &format!(r#" id="d{number}" "#), 1))
    }

    fn intern(&mut self, text: String, spell: impl FnOnce(String, usize) -> String) -> usize {
        let (hash, next) = (BuildHasherDefault::<DefaultHasher>::new().hash_one(&text), self.numbers.len());
        *self.numbers.entry((hash, text.len())).or_insert_with(|| {
            self.pieces.push(spell(text, next));
            next
        })
    }

    /// Whole elements, and the two ends of each group.
    pub fn nodes(&mut self, nodes: &[Node]) -> Result<Vec<String>> {
        let mut out = Vec::new();
        for node in nodes {
            match node {
                Node::Fill(fill) => {
                    let look = self.paint("fill", &fill.brush) + rule(fill.rule, r#" fill-rule="evenodd""#);
                    out.push(self.shape(&fill.path, fill.transform, &look));
                }
                Node::Stroke(stroke) => {
                    let look = self.paint("stroke", &stroke.brush) + &pen(stroke);
                    out.push(self.shape(&stroke.path, stroke.transform, &look));
                }
                Node::Text(text) => out.extend(self.outlines(text).into_iter().chain(unseen_text(text))),
                Node::Image(image) => out.push(self.image(image)?),
                Node::Group(group) => self.group(group, &mut out)?,
            }
        }
        Ok(out)
    }

    fn shape(&mut self, path: &BezPath, placement: Affine, look: &str) -> String {
        let data = Decimals::under(placement).path(path);
        if path.elements().len() <= MAX_INLINE_ELEMENTS {
            return format!(r#"<path{}{look} d="{data}"/>"#, transform("transform", placement));
        }
        used(self.define(format!(r#"<path d="{data}"/>"#)), placement, look)
    }

    fn outlines(&mut self, Glyphs { run, transform, brush }: &Glyphs) -> Option<String> {
        if *brush == Brush::Solid(Color::TRANSPARENT) {
            return None;
        }
        let (decimals, mut runs) = (Decimals::under(*transform), std::mem::take(&mut self.runs));
        let &mut (number, _) = runs.get_or_make((Arc::as_ptr(run).addr(), decimals), |_| {
            let data = decimals.path(&glyphs::outline(run, |origin| decimals.round(origin)));
            (self.define(format!(r#"<path d="{data}"/>"#)), run.clone())
        });
        self.runs = runs;
        Some(used(number, *transform, &self.paint("fill", brush)))
    }

    fn image(&mut self, image: &Image) -> Result<String> {
        let key = image.pixels.data.id();
        let number = match *self.images.get_or_make(key, |_| None) {
            Some(number) => number,
            None => {
                let (format, file) = match encode_compactly(&image.pixels)? {
                    Encoded::Png(file) => ("png", file),
                    Encoded::Jpeg(file) => ("jpeg", file),
                };
                let (area, data) = (area(image.rect()), BASE64_STANDARD.encode(file));
                let number = self.define(format!(r#"<image{area} xlink:href="data:image/{format};base64,{data}"/>"#));
                *self.images.get_or_make(key, |_| None).insert(number)
            }
        };
        Ok(used(number, image.transform, ""))
    }

    fn paint(&mut self, attribute: &str, brush: &Brush) -> String {
        match brush {
            Brush::Solid(solid) => color(attribute, &format!("{attribute}-opacity"), *solid),
            Brush::Gradient(colors, placement) => self.reference(attribute, gradient(colors, *placement)),
        }
    }

    fn reference(&mut self, attribute: &str, element: String) -> String {
        format!(r#" {attribute}="url(#d{})""#, self.define(element))
    }

    fn group(&mut self, group: &Group, out: &mut Vec<String>) -> Result<()> {
        let (mut outer, mut cut) = (String::new(), String::new());
        if let Some(Clip { path, transform, rule: fill_rule }) = &group.clip {
            let shape = self.shape(path, *transform, rule(*fill_rule, r#" clip-rule="evenodd""#));
            cut +=
                &self.reference("clip-path", format!(r#"<clipPath clipPathUnits="userSpaceOnUse">{shape}</clipPath>"#));
        }
        if let Some(mask) = &group.mask {
            let (area, picture) = (area(group.region), self.nodes(mask)?.concat());
            let element = format!(r#"<mask maskUnits="userSpaceOnUse"{area} mask-type="alpha">{picture}</mask>"#);
            cut += &self.reference("mask", element);
        }
        outer.extend(group.opacity.map(|opacity| format!(r#" opacity="{opacity:.4}""#)));
        if group.blend != BlendMode::default() {
            outer += &format!(r#" style="mix-blend-mode:{}""#, blend_name(group.blend));
        } else if group.needs_isolation() {
            outer += r#" style="isolation:isolate""#;
        }
        // One element would be filtered before it is cut.
        let layers = match filter(group) {
            Some(filter) => vec![outer + &self.reference("filter", filter), cut],
            None => vec![outer + &cut],
        };
        let layers = layers.iter().filter(|attributes| !attributes.is_empty());
        out.extend(layers.clone().map(|attributes| format!("<g{attributes}>")));
        out.extend(self.nodes(&group.nodes)?);
        out.extend(layers.map(|_| "</g>".to_owned()));
        Ok(())
    }
}

fn used(definition: usize, placement: Affine, look: &str) -> String {
    format!(r##"<use xlink:href="#d{definition}"{}{look}/>"##, transform("transform", placement))
}

fn rule(rule: peniko::Fill, even_odd: &str) -> &str {
    if rule == peniko::Fill::EvenOdd { even_odd } else { "" }
}

fn pen(Stroke { style, .. }: &Stroke) -> String {
    let mut pen = format!(r#" fill="none" stroke-width="{}""#, style.width as f32);
    pen += match style.end_cap {
        Cap::Butt => "",
        Cap::Round => r#" stroke-linecap="round""#,
        Cap::Square => r#" stroke-linecap="square""#,
    };
    match style.join {
        Join::Miter => pen += &format!(r#" stroke-miterlimit="{}""#, style.miter_limit.max(1.0)),
        Join::Round => pen += r#" stroke-linejoin="round""#,
        Join::Bevel => pen += r#" stroke-linejoin="bevel""#,
    }
    if !style.dash_pattern.is_empty() {
        let lengths: Vec<_> = style.dash_pattern.iter().map(|length| (length.max(0.0) as f32).to_string()).collect();
        pen +=
            &format!(r#" stroke-dasharray="{}" stroke-dashoffset="{}""#, lengths.join(" "), style.dash_offset as f32);
    }
    pen
}

fn unseen_text(Glyphs { run, transform: placement, .. }: &Glyphs) -> Option<String> {
    let first = run.glyphs.first().filter(|_| !run.text.trim().is_empty())?;
    let place = format!(r#" x="{}" y="{}"{}"#, first.x, first.y, transform("transform", *placement));
    let size = format!(r#" font-size="{}" textLength="{}""#, run.size, glyphs::advance(run).max(0.0));
    Some(format!(r#"<text{place}{size} fill-opacity="0" xml:space="preserve">{}</text>"#, escaped(&run.text)))
}

fn gradient(gradient: &Gradient, placement: Affine) -> String {
    let (tag, place) = match gradient.kind {
        GradientKind::Linear(at) => {
            let (from, to) = (at.start, at.end);
            ("linearGradient", format!(r#"x1="{}" y1="{}" x2="{}" y2="{}""#, from.x, from.y, to.x, to.y))
        }
        GradientKind::Radial(at) => {
            let (focus, center) = (at.start_center, at.end_center);
            let focus = format!(r#"fx="{}" fy="{}" fr="{}""#, focus.x, focus.y, at.start_radius);
            ("radialGradient", format!(r#"{focus} cx="{}" cy="{}" r="{}""#, center.x, center.y, at.end_radius))
        }
        GradientKind::Sweep(_) => unreachable!("a sweep is flattened to pixels"),
    };
    let spread = match gradient.extend {
        Extend::Pad => "",
        Extend::Repeat => r#" spreadMethod="repeat""#,
        Extend::Reflect => r#" spreadMethod="reflect""#,
    };
    let stop = |(offset, shade)| format!(r#"<stop offset="{offset}"{}/>"#, color("stop-color", "stop-opacity", shade));
    let stops: String = straight_stops(gradient).into_iter().map(stop).collect();
    let placement = transform("gradientTransform", placement);
    format!(r#"<{tag} gradientUnits="userSpaceOnUse" {place}{placement}{spread}>{stops}</{tag}>"#)
}

/// The shadow is spelled out, because some editors lack `feDropShadow`.
fn filter(&Group { region, blur, shadow, .. }: &Group) -> Option<String> {
    let blurred = |sigma: f64| match sigma as f32 {
        sigma if sigma > 0.0 => format!(r#"<feGaussianBlur stdDeviation="{sigma}"/>"#),
        _ => String::new(),
    };
    let mut steps = blurred(blur);
    if let Some(Shadow { offset, blur, color: shade }) = shadow {
        steps += &format!(
            r#"<feOffset result="body"/>{}<feOffset dx="{}" dy="{}" result="cast"/><feFlood{}/>"#,
            blurred(blur),
            offset.x as f32,
            offset.y as f32,
            color("flood-color", "flood-opacity", shade),
        );
        steps += r#"<feComposite in2="cast" operator="in" result="shadow"/><feComposite in="body" in2="shadow"/>"#;
    }
    let units = r#"filterUnits="userSpaceOnUse" color-interpolation-filters="sRGB""#;
    (!steps.is_empty()).then(|| format!("<filter {units}{}>{steps}</filter>", area(region)))
}

fn blend_name(blend: BlendMode) -> &'static str {
    match blend.mix {
        Mix::Normal if blend.compose == Compose::Plus => "plus-lighter",
        Mix::Normal => "normal",
        Mix::Multiply => "multiply",
        Mix::Screen => "screen",
        Mix::Overlay => "overlay",
        Mix::Darken => "darken",
        Mix::Lighten => "lighten",
        Mix::ColorDodge => "color-dodge",
        Mix::ColorBurn => "color-burn",
        Mix::HardLight => "hard-light",
        Mix::SoftLight => "soft-light",
        Mix::Difference => "difference",
        Mix::Exclusion => "exclusion",
        Mix::Hue => "hue",
        Mix::Saturation => "saturation",
        Mix::Color => "color",
        Mix::Luminosity => "luminosity",
    }
}
