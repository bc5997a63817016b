//! Takes the large upright pictures out of a band's ops, with the plain layers around them.
//!
//! Those are drawn straight into the band, several times faster than vello_cpu would. It draws what lies between them.

use kurbo::{Affine, Rect};
use peniko::{BlendMode, Compose, Mix, Style};

use super::CpuOp;
use super::blit::Blit;
use super::composite::{Compositing, Pixel};
use crate::display::upright_rect;
use crate::render::plan::{Layer, OpKind, OpPaint, PixelView, StyledPath};

/// A narrower picture, as a share of the view, or a lower one, saves less than it costs to interrupt vello_cpu.
const MIN_WIDTH_SHARE: f64 = 1.0 / 8.0;
const MIN_HEIGHT: f64 = 64.0;
/// Layers that lie deeper are left to vello_cpu.
const MAX_DEPTH: usize = 8;

/// Ops with their indices in the plan.
pub type IndexedOps<'a> = &'a [(usize, &'a CpuOp)];

/// What is drawn on a band or on a layer, from the bottom up.
pub struct Stack<'a>(Vec<StackPart<'a>>);

enum StackPart<'a> {
    Ops(IndexedOps<'a>),
    Picture(Blit<'a>, Compositing),
    Layer(Stack<'a>, Compositing),
}

impl<'a> Stack<'a> {
    /// `None` if vello_cpu is to draw all of the ops.
    pub fn of(ops: IndexedOps<'a>, view: PixelView) -> Option<Self> {
        Self::within(ops, view, view.rect(), 0)
    }

    /// Only the whole pixels of `window` are needed.
    fn within(ops: IndexedOps<'a>, view: PixelView, window: Rect, depth: usize) -> Option<Self> {
        let (mut parts, mut has_picture) = (Vec::new(), false);
        // The ops from `pending` up to `start` are vello_cpu's.
        let (mut pending, mut start) = (0, 0);
        while let Some((_, op)) = ops.get(start) {
            let end = start + extent(&ops[start..]);
            let part = match &op.kind {
                OpKind::Push(layer) => {
                    let inside = &ops[start + 1..end - 1];
                    let is_normal = layer.blend == BlendMode::default();
                    // A layer's bounds may come to reach a band that is not drawn again, so an empty one must not count.
                    if is_normal && inside.iter().all(|(_, op)| op.paint().is_none()) && pending == start {
                        (pending, start) = (end, end);
                        continue;
                    }
                    let compositing = plain_layer(layer, op.bounds, view, window).filter(|_| depth < MAX_DEPTH);
                    let stack = compositing.as_ref().and_then(|it| Self::within(inside, view, it.rect(), depth + 1));
                    has_picture |= stack.is_some();
                    match (stack, compositing) {
                        (Some(stack), Some(compositing)) => Some(stack.into_layer(compositing)),
                        _ if is_normal => None,
                        // vello_cpu blends only with what it has drawn itself.
                        (_, compositing) => Some(StackPart::Layer(Self(vec![StackPart::Ops(inside)]), compositing?)),
                    }
                }
                _ => upright_picture(op, view, window).inspect(|_| has_picture = true),
            };
            if let Some(part) = part {
                parts.extend((pending < start).then(|| StackPart::Ops(&ops[pending..start])));
                parts.push(part);
                pending = end;
            }
            start = end;
        }
        parts.extend((pending < start).then(|| StackPart::Ops(&ops[pending..])));
        has_picture.then_some(Self(parts))
    }

    /// A layer with one thing on it needs no pixels of its own.
    fn into_layer(mut self, outer: Compositing) -> StackPart<'a> {
        let is_alone = self.0.len() == 1;
        match self.0.pop_if(|part| is_alone && !matches!(part, StackPart::Ops(_))) {
            Some(StackPart::Picture(blit, inner)) => StackPart::Picture(blit, inner.then(&outer)),
            Some(StackPart::Layer(stack, inner)) => StackPart::Layer(stack, inner.then(&outer)),
            _ => StackPart::Layer(self, outer),
        }
    }

    /// Draws over `band`, which has rows of `width` pixels. `spare` keeps the memory of layers.
    pub fn draw(
        &self,
        band: &mut [Pixel],
        width: usize,
        spare: &mut Vec<Vec<Pixel>>,
        draw_ops: &mut impl FnMut(IndexedOps<'a>, &mut [Pixel]),
    ) {
        for part in &self.0 {
            match part {
                StackPart::Ops(ops) => draw_ops(ops, band),
                StackPart::Picture(_, compositing) | StackPart::Layer(_, compositing) if compositing.is_empty() => {}
                StackPart::Picture(blit, compositing) => blit.draw(compositing, band, width),
                StackPart::Layer(stack, compositing) => {
                    let mut layer = spare.pop().unwrap_or_default();
                    layer.clear();
                    layer.resize(band.len(), [0; 4]);
                    stack.draw(&mut layer, width, spare, draw_ops);
                    for y in compositing.down.pixels.clone() {
                        let source = &mut layer[y * width..][compositing.across.pixels.clone()];
                        compositing.apply(source, y, &mut band[y * width..]);
                    }
                    spare.push(layer);
                }
            }
        }
    }
}

/// How many ops the first one stands for: itself, or the whole layer that it begins.
fn extent(ops: IndexedOps<'_>) -> usize {
    let mut depth = 0;
    let is_last = |(_, op): &(usize, &CpuOp)| {
        depth += op.nesting();
        depth == 0
    };
    ops.iter().position(is_last).map_or(ops.len(), |last| last + 1)
}

/// Whether the op is a picture that may be worth taking out. It is the same in every band of the view.
pub fn is_large_picture(op: &CpuOp, view: PixelView) -> bool {
    matches!(op.kind, OpKind::Draw(_, OpPaint::Picture(..))) && {
        let size = view.transform.transform_rect_bbox(op.bounds).size();
        size.width >= f64::from(view.width) * MIN_WIDTH_SHARE && size.height >= MIN_HEIGHT
    }
}

fn upright_picture(op: &CpuOp, view: PixelView, window: Rect) -> Option<StackPart<'_>> {
    let OpKind::Draw(shape, OpPaint::Picture(picture, placement)) = &op.kind else { return None };
    let to_picture = (view.transform * shape.transform * *placement).inverse();
    if !is_large_picture(op, view) || !is_upright(to_picture) || picture.image.data.is_empty() {
        return None;
    }
    let compositing = Compositing::over(filled_rect(shape, view)?.intersect(window));
    Some(StackPart::Picture(Blit { picture, to_picture }, compositing))
}

/// How to composite a layer that is laid over or added, and has no clip but an upright rectangle.
fn plain_layer(layer: &Layer, bounds: Rect, view: PixelView, window: Rect) -> Option<Compositing> {
    let adds = match layer.blend {
        BlendMode { mix: Mix::Normal, compose: Compose::SrcOver } => false,
        BlendMode { mix: Mix::Normal, compose: Compose::Plus } => true,
        _ => return None,
    };
    let mut rect = view.transform.transform_rect_bbox(bounds).inflate(1.0, 1.0).expand().intersect(window);
    if let Some(clip) = &layer.clip {
        rect = rect.intersect(filled_rect(clip, view)?);
    }
    Some(Compositing { opacity: layer.opacity, adds, ..Compositing::over(rect) })
}

fn is_upright(transform: Affine) -> bool {
    let [_, b, c, ..] = transform.as_coeffs();
    b == 0.0 && c == 0.0 && transform.is_finite()
}

/// The rectangle that a shape fills, in the view's pixels, if it is one with upright sides.
fn filled_rect(shape: &StyledPath, view: PixelView) -> Option<Rect> {
    upright_rect(&shape.path, view.transform * shape.transform).filter(|_| matches!(shape.style, Style::Fill(_)))
}
