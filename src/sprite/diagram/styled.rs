//! Elements with their colours, in the pixels of the sprite's box.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Cap, Join, Rect, Shape, Size};
use peniko::Color;
use peniko::color::{AlphaColor, Oklch, Srgb};

use super::layout::{Caption, Element, ElementKind};
use super::sequence::ACTIVATION_WIDTH;
use crate::assets::mermaid::{Head, LineStyle};
use crate::display::{Brush, Clip, Effects, Item, Stroke};
use crate::geometry::{Measure, Trim, TrimMode};
use crate::motion::{ColorSpace, smoothstep};
use crate::sprite::shape::arrowhead::{Arrowhead, with_heads};
use crate::value::{Paint, ink_on, is_light, lerp_color};

/// How far a line keeps from a label that it would cross.
const CLEARANCE: Size = Size::new(5.0, 1.0);
const NOTE: Color = Color::from_rgb8(0xf5, 0x9e, 0x0b);

/// The colours that a diagram takes from the story.
pub struct DiagramColors {
    pub ink: Color,
    pub accent: Color,
}

#[derive(Clone)]
pub struct StyledElement {
    pub element: Element,
    /// Pixels for each unit of the layout.
    pub scale: f64,
    pub fill: Color,
    pub stroke: Color,
    /// Of the stroke, in units of the layout.
    pub width: f64,
    pub ink: Color,
    pub opacity: f64,
    pub caption_opacity: f64,
    /// How much of a line has drawn on.
    pub drawn: f64,
}

impl DiagramColors {
    /// The ink, `share` of the way to the background. It is opaque, so that lines do not darken where they meet.
    fn muted(&self, share: f64) -> Color {
        let background = if is_light(self.ink) { Color::BLACK } else { Color::WHITE };
        lerp_color(self.ink, background.with_alpha(self.ink.components[3]), share, ColorSpace::Srgb)
    }

    /// A colour of this hue that reads on the background. `None` for a grey that does not.
    fn readable(&self, color: Color) -> Option<Color> {
        if is_light(color) == is_light(self.ink) {
            return Some(color);
        }
        let [_, chroma, hue, alpha] = color.convert::<Oklch>().components;
        let lightness = if is_light(self.ink) { 0.75 } else { 0.5 };
        let turned = AlphaColor::<Oklch>::new([lightness, chroma.min(0.14), hue, alpha]).convert::<Srgb>();
        (chroma > 0.05).then(|| Color::new(turned.components.map(|part| part.clamp(0.0, 1.0))))
    }
}

/// How far `t` is through a phase, eased at both ends.
pub fn phase(t: f64, [start, end]: [f64; 2]) -> f64 {
    smoothstep((t - start) / (end - start))
}

impl StyledElement {
    pub fn new(element: &Element, transform: Affine, colors: &DiagramColors) -> Self {
        let DiagramColors { ink, accent } = *colors;
        let (none, line) = (Color::TRANSPARENT, colors.muted(0.4));
        let (fill, stroke, width) = match element.kind {
            ElementKind::Group => (ink.multiply_alpha(0.04), ink.multiply_alpha(0.2), 1.0),
            ElementKind::Block => (none, ink.multiply_alpha(0.3), 1.0),
            ElementKind::Lifeline => (none, colors.muted(0.72), 1.2),
            ElementKind::Activation => (none, accent.multiply_alpha(0.45), ACTIVATION_WIDTH),
            ElementKind::Edge(_, weight) => (none, line, if weight == LineStyle::Thick { 3.0 } else { 1.5 }),
            ElementKind::Note => (NOTE.multiply_alpha(0.14), NOTE.multiply_alpha(0.6), 1.0),
            ElementKind::Node => (accent.multiply_alpha(0.13), accent, 1.5),
            ElementKind::Solid => (line, line, 1.5),
            ElementKind::Text => (none, none, 0.0),
        };
        let style = element.style;
        let is_quiet = matches!(element.kind, ElementKind::Group | ElementKind::Block | ElementKind::Edge(..));
        let mut styled = Self {
            element: element.transformed(transform),
            scale: transform.as_coeffs()[0],
            fill,
            stroke: style.stroke.unwrap_or(stroke),
            width: style.stroke_width.unwrap_or(width),
            ink: if is_quiet { colors.muted(0.16) } else { ink },
            opacity: 1.0,
            caption_opacity: 1.0,
            drawn: 1.0,
        };
        // A pale fill that was chosen for a white page would hide the lines that cross a group on a dark one.
        let suited = |fill: Color| {
            let hides_lines =
                element.kind == ElementKind::Group && is_light(fill) == is_light(ink) && fill.components[3] > 0.5;
            if hides_lines { fill.with_alpha(0.12) } else { fill }
        };
        styled.fill_with(style.fill.map_or(fill, suited));
        // A text colour that was chosen with a fill reads on that fill, and any other must read on the story's background.
        let is_on_own_fill = style.fill.is_some() && styled.fill.components[3] > 0.5;
        let readable = |color| if is_on_own_fill { Some(color) } else { colors.readable(color) };
        styled.ink = style.color.and_then(readable).unwrap_or(styled.ink);
        styled
    }

    /// Also turns its text to a colour that reads on the fill.
    pub fn fill_with(&mut self, fill: Color) {
        self.fill = fill;
        if is_light(fill) == is_light(self.ink) {
            self.ink =
                lerp_color(self.ink, ink_on(fill), phase(fill.components[3].into(), [0.4, 0.6]), ColorSpace::Srgb);
        }
    }

    /// Brings it in: a line draws on and then gains its label, and a shape fades in as it grows a little.
    pub fn enter(&mut self, t: f64) {
        if self.element.kind.is_line() {
            self.drawn *= phase(t, [0.0, 0.9]);
            self.caption_opacity *= phase(t, [0.45, 1.0]);
            return;
        }
        let shown = phase(t, [0.0, 1.0]);
        self.opacity *= shown;
        if shown < 1.0 && !matches!(self.element.kind, ElementKind::Group | ElementKind::Block) {
            let center = self.element.path.control_box().center();
            self.element = self.element.transformed(Affine::scale_about(0.85 + 0.15 * shown, center));
        }
    }

    /// What lines keep out of. It opens from its middle as the label appears.
    fn obstacle(&self) -> Option<Rect> {
        let whole = match self.element.kind {
            ElementKind::Note => self.element.path.control_box(),
            ElementKind::Node | ElementKind::Solid => return None,
            _ => self
                .element
                .caption
                .as_ref()?
                .rect()
                .inflate(CLEARANCE.width * self.scale, CLEARANCE.height * self.scale),
        };
        let open = (4.0 * self.opacity * self.caption_opacity).min(1.0);
        (open > 0.0).then(|| Rect::from_center_size(whole.center(), whole.size() * open))
    }

    fn paint_shape(&self, obstacles: &[Rect], out: &mut Vec<Item>) {
        let Element { kind, details, style, .. } = &self.element;
        let (mut path, mut heads) = (self.element.outline(self.scale), None);
        if self.drawn < 1.0 {
            let trim = Trim { start: 0.0, end: self.drawn, offset: 0.0 };
            path = Arc::new(Measure::new(&path).trim(trim, TrimMode::Sequential));
        }
        if let ElementKind::Edge(ends, _) = kind
            && let Some((shaft, filled)) =
                with_heads(&(Affine::scale(self.scale.recip()) * &*path), ends.map(arrowhead), self.width)
        {
            let back = Affine::scale(self.scale);
            (path, heads) = (Arc::new(back * &*shaft), Some(back * filled));
        }
        // An end state is a ring around its details.
        let filled = details.as_ref().filter(|_| *kind == ElementKind::Solid).unwrap_or(&path);
        if self.fill.components[3] > 0.0 && !kind.is_line() {
            out.push(Item::filled(filled.clone(), Affine::IDENTITY, Brush::Solid(self.fill)));
        }
        let first = out.len();
        let mut pen = kurbo::Stroke::new(self.width * self.scale).with_caps(Cap::Butt).with_join(Join::Round);
        if style.is_dashed || matches!(kind, ElementKind::Edge(_, LineStyle::Dotted)) {
            pen = pen.with_dashes(0.0, [5.0, 4.0].map(|length| length * self.scale));
        }
        if self.width > 0.0 && self.stroke.components[3] > 0.0 {
            for path in [Some(&path), details.as_ref()].into_iter().flatten() {
                let (path, brush) = (path.clone(), Brush::Solid(self.stroke));
                out.push(Stroke { path, transform: Affine::IDENTITY, style: pen.clone(), brush }.into());
            }
        }
        if !matches!(kind, ElementKind::Note | ElementKind::Node | ElementKind::Solid) {
            cut_around(obstacles, &path, pen.width, first, out);
        }
        out.extend(heads.map(|heads| Item::solid(heads, self.stroke)));
    }

    fn paint_caption(&self, caption: &Caption, out: &mut Vec<Item>) {
        let transform = Affine::scale(caption.scale).then_translate(caption.rect().origin().to_vec2());
        let opacity = (self.opacity * self.caption_opacity) as f32;
        for mark in caption.page.marks.iter().filter(|_| opacity > 0.0) {
            let color = mark.tone.paint(&Paint::Solid(self.ink)).plain_color();
            let item = mark.form.item(transform, Brush::Solid(color));
            let first = out.len();
            out.push(item);
            Effects::fading(opacity).apply(out, first);
        }
    }
}

fn arrowhead(head: Head) -> Arrowhead {
    match head {
        Head::None => Arrowhead::None,
        Head::Arrow => Arrowhead::Triangle,
        Head::Open => Arrowhead::Open,
        Head::Dot => Arrowhead::Dot,
        Head::Cross => Arrowhead::Cross,
    }
}

/// Cuts the strokes from `first` on where they would cross a label.
fn cut_around(obstacles: &[Rect], path: &BezPath, width: f64, first: usize, out: &mut Vec<Item>) {
    let whole = path.control_box().inflate(width + 1.0, width + 1.0);
    let is_crossed = |obstacle: &&Rect| {
        whole.overlaps(**obstacle)
            && path.segments().any(|leg| leg.bounding_box().inflate(width, width).overlaps(**obstacle))
    };
    let mut holes = obstacles.iter().filter(is_crossed).peekable();
    if holes.peek().is_some() {
        let mut kept = whole.to_path(1.0);
        kept.extend(holes.flat_map(|hole| hole.intersect(whole).to_path(1.0).reverse_subpaths()));
        Clip::to(Arc::new(kept), Affine::IDENTITY).apply(out, first);
    }
}

/// Labels go above every shape.
pub fn paint(elements: &[StyledElement], out: &mut Vec<Item>) {
    let obstacles: Vec<Rect> = elements.iter().filter_map(StyledElement::obstacle).collect();
    for styled in elements.iter().filter(|styled| styled.opacity > 0.0 && styled.drawn > 0.0) {
        let first = out.len();
        styled.paint_shape(&obstacles, out);
        Effects::fading(styled.opacity as f32).apply(out, first);
    }
    for styled in elements {
        if let Some(caption) = &styled.element.caption {
            styled.paint_caption(caption, out);
        }
    }
}
