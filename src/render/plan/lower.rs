//! Lowers a display list to ops.

use std::sync::Arc;

use kurbo::{Affine, Rect, Shape as _, Vec2};
use peniko::{BlendMode, Compose, Fill, Mix, Style};

use super::blur::{self, BlurEffect, Blurs};
use super::images::Images;
use super::procedural::Procedurals;
use super::{DrawOp, Layer, OpKind, OpPaint, PlacedGlyphs, PlanBackend, Shared, StyledPath, gradient, luminance, meet};
use crate::display::{
    BLUR_REACH, Brush, Clip, Command, DisplayList, Effects, Group, Item, MaskMode, Stroke, placed_hull,
};
use crate::render::outline::dash;
use crate::render::{Graphics, RenderError, Resolver};

/// Larger text, in output pixels, is left out: both libraries draw glyphs in single precision, and unclipped.
const MAX_FONT_SIZE: f64 = 4e6;
/// Groups are lowered by recursion, on whichever thread draws, and the innermost may draw a whole blur.
const MIN_STACK: usize = 512 << 10;
const MORE_STACK: usize = 8 << 20;

/// Makes the plan of each frame, and keeps pictures from one frame to the next.
pub struct Planner<P> {
    /// Whether the latest plan has a coarser picture in place of one that a later plan of the same list will have.
    /// Only a window's ever does.
    pub is_provisional: bool,
    graphics: Graphics,
    images: Images<P>,
    procedurals: Procedurals<P>,
    blurs: Blurs<P>,
}

impl<P> Planner<P> {
    pub fn new(graphics: &Graphics) -> Self {
        Self {
            is_provisional: false,
            graphics: graphics.clone(),
            images: Images::default(),
            procedurals: Procedurals::default(),
            blurs: Blurs::new(graphics.purpose),
        }
    }

    /// For when the backend could not draw the blurs that it was asked for.
    pub fn forget_blurs(&mut self) {
        self.blurs = Blurs::new(self.graphics.purpose);
    }

    /// Replaces `ops` with the plan of `list`.
    pub fn plan(
        &mut self,
        list: &DisplayList,
        backend: &mut impl PlanBackend<Picture = P>,
        ops: &mut Vec<DrawOp<P>>,
    ) -> Result<(), RenderError> {
        ops.clear();

        let visibility = Visibility { seen: list.rect(), sigma: 0.0, pixel: 1.0 };
        let mut lowering = Lowering { planner: self, backend, ops, failure: None };
        lowering.items(&list.items, visibility);
        let failure = lowering.failure;

        self.images.end_frame();
        self.is_provisional = self.procedurals.end_frame() | self.blurs.end_frame();
        failure.map_or(Ok(()), Err)
    }
}

/// Which part of some items can reach the output, and in what detail.
#[derive(Clone, Copy)]
pub(super) struct Visibility {
    seen: Rect,
    /// All the blurs on the way to the output, as one standard deviation.
    sigma: f64,
    /// The width of the pixels that the items are drawn on, in output pixels.
    pub pixel: f64,
}

impl Visibility {
    pub fn region(self) -> Rect {
        let margin = self.sigma * BLUR_REACH + 2.0 * (self.pixel - 1.0);
        self.seen.inflate(margin, margin)
    }

    pub fn blurred(self, sigma: f64) -> Self {
        Self { sigma: self.sigma.hypot(sigma), pixel: self.pixel.max(blur::pixel_for(sigma)), ..self }
    }

    /// For items that are seen both as they are and as a shadow.
    fn shadowed(self, offset: Vec2, sigma: f64) -> Self {
        Self { seen: self.seen.union(self.seen - offset), sigma: self.sigma.hypot(sigma), ..self }
    }
}

struct Lowering<'a, S: PlanBackend> {
    planner: &'a mut Planner<S::Picture>,
    backend: &'a mut S,
    ops: &'a mut Vec<DrawOp<S::Picture>>,
    failure: Option<RenderError>,
}

impl<S: PlanBackend> Lowering<'_, S> {
    fn items(&mut self, items: &[Item], visibility: Visibility) {
        let region = visibility.region();
        for item in items.iter().filter(|item| meet(item.bounds, region)) {
            match &item.command {
                Command::Group(group) => stacker::maybe_grow(MIN_STACK, MORE_STACK, || self.group(group, visibility)),
                Command::Mix(pictures) => self.mix(pictures, visibility),
                leaf => {
                    let kind = self.leaf(leaf, visibility);
                    self.ops.extend(kind.map(|kind| DrawOp { bounds: item.bounds, kind }));
                }
            }
        }
    }

    fn leaf(&mut self, command: &Command, visibility: Visibility) -> Option<OpKind<S::Picture>> {
        match command {
            Command::Fill(fill) if has_area(fill.transform) => {
                let path = Shared(fill.path.clone());
                Some(OpKind::Draw(
                    StyledPath { path, transform: fill.transform, style: fill.rule.into() },
                    paint(&fill.brush)?,
                ))
            }
            Command::Stroke(stroke) if has_area(stroke.transform) => lower_stroke(stroke, visibility),
            Command::Glyphs(glyphs) if has_area(glyphs.transform) => {
                let text = PlacedGlyphs { run: Shared(glyphs.run.clone()), transform: glyphs.transform };
                let drawable = text.size() > 0.0 && text.size() < MAX_FONT_SIZE && text.run.slant.abs() < 8.0;
                drawable.then_some(OpKind::Glyphs(text, paint(&glyphs.brush)?))
            }
            Command::Image(image) if has_area(image.transform) => {
                let paint = self.planner.images.paint(image, visibility.region(), visibility.pixel, self.backend)?;
                Some(OpKind::Draw(rectangle(image.rect(), image.transform), paint))
            }
            Command::Procedural(picture) if has_area(picture.transform) && self.failure.is_none() => {
                let Planner { procedurals, graphics, .. } = self.planner;
                let made = procedurals.paint(picture, visibility.region(), visibility.pixel, graphics, self.backend);
                let paint = made.map_err(|failure| self.failure = Some(failure)).ok()??;
                Some(OpKind::Draw(rectangle(picture.rect, picture.transform), paint))
            }
            _ => None,
        }
    }

    /// Adds the pictures up in a layer of their own, so that nothing beneath takes part in the sum.
    fn mix(&mut self, pictures: &[(f32, Vec<Item>)], visibility: Visibility) {
        self.layer(Layer::default(), |this| {
            for (index, (weight, items)) in pictures.iter().enumerate() {
                // The first has nothing under it to add to, and the usual way of compositing is far quicker.
                let compose = if index == 0 { Compose::SrcOver } else { Compose::Plus };
                let share = Layer { clip: None, opacity: *weight, blend: BlendMode::new(Mix::Normal, compose) };
                this.layer(share, |this| this.items(items, visibility));
            }
        });
    }

    fn group(&mut self, group: &Group, visibility: Visibility) {
        let Effects { blur, shadow, opacity, blend, .. } = group.effects;
        let outer = Layer { clip: None, opacity, blend };
        let (blur, shadow) = (sane_sigma(blur), shadow.filter(|shadow| shadow.offset.is_finite()));
        if blur == 0.0 && shadow.is_none() {
            return self.cut_out(group, outer, visibility);
        }
        self.layer(outer, |this| {
            let first = this.ops.len();
            let caster =
                shadow.map_or(visibility, |shadow| visibility.shadowed(shadow.offset, sane_sigma(shadow.blur)));
            this.cut_out(group, Layer::default(), caster.blurred(blur));
            if blur > 0.0 {
                let effect = BlurEffect { offset: Vec2::ZERO, sigma: blur, tint: None };
                let op = this.planner.blurs.blurred(&this.ops[first..], effect, caster, this.backend);
                this.ops.splice(first.., op);
            }
            if let Some(shadow) = shadow {
                let effect =
                    BlurEffect { offset: shadow.offset, sigma: sane_sigma(shadow.blur), tint: Some(shadow.color) };
                let op = this.planner.blurs.blurred(&this.ops[first..], effect, visibility, this.backend);
                this.ops.splice(first..first, op);
            }
        });
    }

    /// The group's items, clipped and masked, as `layer`.
    fn cut_out(&mut self, Group { items, effects }: &Group, mut layer: Layer, mut visibility: Visibility) {
        // A clip round all that is seen needs no layer. A blur keeps it, as a window may move that picture into view.
        let cuts = |clip: &&Clip| visibility.sigma > 0.0 || !clip.surrounds(visibility.region());
        if let Some(clip) = effects.clip.as_ref().filter(cuts) {
            if !has_area(clip.transform) || !meet(clip.bounds(), visibility.region()) {
                return;
            }
            layer.clip = Some(StyledPath {
                path: Shared(clip.path.clone()),
                transform: clip.transform,
                style: clip.rule.into(),
            });
            if visibility.sigma == 0.0 {
                visibility.seen = visibility.seen.intersect(clip.bounds().expand());
            }
        }
        self.layer(layer, |this| {
            let first = this.ops.len();
            this.items(items, visibility);
            if let Some(mask) = &effects.mask {
                this.mask(first, mask, effects.mask_mode, visibility);
            }
        });
    }

    /// Multiplies the ops from `first` on by what the mask lets through.
    fn mask(&mut self, first: usize, mask: &[Item], mode: MaskMode, visibility: Visibility) {
        let Some(bounds) = bounds_of(&self.ops[first..]) else { return };
        let compose = if mode.is_inverse { Compose::DestOut } else { Compose::DestIn };
        let layer = Layer { blend: BlendMode::new(Mix::Normal, compose), ..Layer::default() };
        self.ops.push(DrawOp { bounds, kind: OpKind::Push(layer) });
        // A luminance mask needs the pixels themselves.
        let mut resolver = Resolver(self.planner.graphics.clone());
        let mut resolve = |picture: &_| {
            let resolved = resolver.resolve(picture, visibility.region(), visibility.pixel.recip());
            resolved.map_err(|failure| self.failure = Some(failure)).ok()?
        };
        let lit = mode.by_luminance.then(|| luminance::as_alpha(mask, &mut resolve));
        self.items(lit.as_deref().unwrap_or(mask), visibility);
        self.ops.push(DrawOp { bounds, kind: OpKind::Pop });
    }

    /// Wraps the ops that `fill` adds in `layer`. A layer that would show nothing, or change nothing, is left out.
    fn layer(&mut self, mut layer: Layer, fill: impl FnOnce(&mut Self)) {
        if layer.opacity <= 0.0 || layer.opacity.is_nan() {
            return;
        }
        let push = self.ops.len();
        self.ops.push(DrawOp { bounds: Rect::ZERO, kind: OpKind::Pop });
        fill(self);
        let Some(mut bounds) = bounds_of(&self.ops[push + 1..]) else { return self.ops.truncate(push) };
        let is_blended =
            |op: &DrawOp<_>| matches!(&op.kind, OpKind::Push(inner) if inner.blend != BlendMode::default());
        if layer == Layer::default() && !outermost(&self.ops[push + 1..]).any(is_blended) {
            self.ops.remove(push);
            return;
        }
        match &layer.clip {
            Some(clip) => bounds = bounds.intersect(placed_hull(&clip.path, clip.transform)),
            // Such a blend erases what is under the layer's empty parts, and no item may reach beyond its bounds.
            None if layer.blend.is_destructive() => layer.clip = Some(rectangle(bounds, Affine::IDENTITY)),
            None => {}
        }
        self.ops[push] = DrawOp { bounds, kind: OpKind::Push(layer) };
        self.ops.push(DrawOp { bounds, kind: OpKind::Pop });
    }
}

fn lower_stroke<P>(Stroke { path, transform, style, brush }: &Stroke, visibility: Visibility) -> Option<OpKind<P>> {
    if style.width <= 0.0 || !style.is_finite() {
        return None;
    }
    let mut style = style.clone();
    let paint = match dash::as_tone(path, &style, *transform, visibility.region()) {
        Some(tone) => {
            style.dash_pattern.clear();
            paint(&brush.clone().with_opacity(tone))
        }
        None => paint(brush),
    };
    Some(OpKind::Draw(
        StyledPath { path: Shared(path.clone()), transform: *transform, style: Style::Stroke(style) },
        paint?,
    ))
}

/// `None` if the brush leaves no mark.
fn paint<P>(brush: &Brush) -> Option<OpPaint<P>> {
    match brush {
        Brush::Solid(color) => (color.components[3] > 0.0).then_some(OpPaint::Solid(*color)),
        Brush::Gradient(gradient, placement) if has_area(*placement) => gradient::paint(gradient, *placement),
        Brush::Gradient(..) => None,
    }
}

fn has_area(transform: Affine) -> bool {
    transform.is_finite() && transform.determinant().is_normal()
}

/// Keeps the square of a standard deviation finite. A NaN is no blur.
fn sane_sigma(sigma: f64) -> f64 {
    if sigma > 0.0 { sigma.min(1e100) } else { 0.0 }
}

/// Covers what the ops draw. It skips the insides of layers, which may be clipped.
pub(super) fn bounds_of<P>(ops: &[DrawOp<P>]) -> Option<Rect> {
    outermost(ops).map(|op| op.bounds).reduce(|a, b| a.union(b))
}

/// The ops that are in no layer, and the start of each layer that is in no other.
pub(super) fn outermost<P>(ops: &[DrawOp<P>]) -> impl Iterator<Item = &DrawOp<P>> {
    let mut depth = 0;
    ops.iter().filter(move |op| {
        let is_outermost = depth == 0;
        depth += op.nesting();
        is_outermost
    })
}

pub fn rectangle(rect: Rect, transform: Affine) -> StyledPath {
    StyledPath { path: Shared(Arc::new(rect.to_path(0.0))), transform, style: Fill::NonZero.into() }
}
