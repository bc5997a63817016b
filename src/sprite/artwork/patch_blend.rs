//! One patch on its way through a morph.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Shape};

use super::Border;
use super::brush::{Repaint, draw_between, draw_repainted, plain_color};
use super::lone::Lone;
use super::patch::Patch;
use crate::display::{Brush, Command, Fill, Item, Stroke};
use crate::geometry::{Alignment, BoxedFigure, Contours, Envelope, Figure, PointOrder, Winding, fit_rect};
use crate::motion::{ColorSpace, smoothstep};
use crate::value::{lerp, lerp_rect};

/// A share of a shape keeps its own outline by this power of what is left of the way.
const SHARE_LEAD: f64 = 2.6;

#[derive(Debug)]
pub(super) struct PatchBlend {
    /// Its bounds at each end.
    frames: [Rect; 2],
    outline: MovingOutline,
    /// Two lines have no fill.
    fills: Option<[Brush; 2]>,
    pub winding: Winding,
    /// An end that has no stroke has one of no width.
    strokes: Option<[Border; 2]>,
}

#[derive(Debug)]
enum MovingOutline {
    Aligned(Alignment),
    /// One `side` is a share of a shape. The outline is soon the other side's, but is bent into the share's envelope
    /// for longer: between a star and a word lies that word in the shape of a star.
    Bent {
        alignment: Alignment,
        side: usize,
        envelope: Envelope,
    },
    /// The path of one `side`. It shrinks about a moving anchor, within a `span` of the way from its own end.
    Scaled {
        path: BezPath,
        side: usize,
        anchors: [Point; 2],
        span: f64,
    },
}

impl PatchBlend {
    pub fn lone(Lone { side, share: (_, patch), anchor, .. }: Lone, span: f64) -> Self {
        let mut fills = [(); 2].map(|()| Brush::Solid(anchor.color.unwrap_or_else(|| plain_color(&patch.brush))));
        let mut borders = [None, None];
        (fills[side], borders[side]) = (patch.brush, patch.border);
        Self {
            frames: [patch.region.bounds; 2],
            outline: MovingOutline::Scaled { path: patch.region.path, side, anchors: anchor.points, span },
            fills: Some(fills),
            winding: patch.region.winding,
            strokes: both(borders),
        }
    }

    /// `cut_shape` is the side that is a share of a shape, if one is.
    pub fn between(ends: [Patch; 2], cut_shape: Option<usize>) -> Self {
        let [old, new] = &ends;
        if let Some((from, to)) = old.centre_line.as_ref().zip(new.centre_line.as_ref()) {
            let (frames, alignment) = align([&from.0, &to.0], [true; 2]);
            let stroke =
                |patch: &Patch, style: &kurbo::Stroke| Border { brush: patch.brush.clone(), style: style.clone() };
            let strokes = Some([stroke(old, &from.1), stroke(new, &to.1)]);
            return Self {
                frames,
                outline: MovingOutline::Aligned(alignment),
                fills: None,
                winding: Winding::Simple,
                strokes,
            };
        }
        let windings = ends.each_ref().map(|end| end.region.winding);
        let paths = [(old, new), (new, old)].map(|(own, other)| own.region.path_with_holes_of(&other.region));
        let (frames, alignment) = align(paths.each_ref(), windings.map(|winding| winding == Winding::EvenOdd));
        let outline = match cut_shape {
            Some(side) => MovingOutline::Bent { alignment, side, envelope: ends[side].region.envelope() },
            None => MovingOutline::Aligned(alignment),
        };
        let winding = windings.into_iter().find(|it| *it != Winding::Simple).unwrap_or(Winding::Simple);
        let strokes = both([old.border.clone(), new.border.clone()]);
        Self { frames, outline, fills: Some(ends.map(|end| end.brush)), winding, strokes }
    }

    /// Its bounds at `t`, and how far its paints have changed. `None` while it is only a point.
    fn state(&self, t: f64) -> Option<(Rect, f64)> {
        let MovingOutline::Scaled { side, anchors, span, .. } = self.outline else {
            return Some((lerp_rect(self.frames[0], self.frames[1], t), t));
        };
        let gone = from_side(side, t) / span;
        // It slows down as it gets small, where the same speed would be a pop.
        let scale = 1.0 - lerp(gone, smoothstep(gone), 1.0 - span);
        let shrunk = (self.frames[side] - anchors[side].to_vec2()).scale_from_origin(scale);
        (gone < 1.0).then(|| (shrunk + anchors[0].lerp(anchors[1], t).to_vec2(), from_side(side, gone * gone)))
    }

    fn path(&self, t: f64, frame: Rect, contours: Contours) -> Arc<BezPath> {
        let blend = |alignment: &Alignment, t| Arc::unwrap_or_clone(alignment.blend(t, frame.size(), contours).body);
        let path = match &self.outline {
            MovingOutline::Scaled { path, side, .. } => return Arc::new(fit_rect(self.frames[*side], frame) * path),
            MovingOutline::Aligned(alignment) => blend(alignment, t),
            MovingOutline::Bent { alignment, side, envelope } => {
                let left = 1.0 - from_side(*side, t);
                let kept = left.powf(SHARE_LEAD);
                let mut path = blend(alignment, from_side(*side, 1.0 - kept));
                envelope.bend(&mut path, frame.size(), left - kept);
                path
            }
        };
        Arc::new(Affine::translate(frame.origin().to_vec2()) * path)
    }

    pub fn paint(&self, t: f64, space: ColorSpace, repaints: &[Repaint], out: &mut Vec<Item>) {
        let Some((frame, tint)) = self.state(t) else { return };
        let draw = |[old, new]: [&Brush; 2], item: &dyn Fn(Brush) -> Item| {
            draw_repainted(new, repaints, &|new| {
                let ends = [(0, old.clone()), (1, new)]
                    .map(|(side, brush)| brush.transformed(fit_rect(self.frames[side], frame)));
                draw_between(ends, tint, space, item)
            })
        };
        let (whole, transform) = (self.path(t, frame, Contours::All), Affine::IDENTITY);
        if let Some(fills) = &self.fills {
            let rule = if self.winding == Winding::EvenOdd { peniko::Fill::EvenOdd } else { peniko::Fill::NonZero };
            let fill = |brush| Fill { path: whole.clone(), transform, rule, brush }.into();
            out.push(draw(fills.each_ref(), &fill));
        }
        let Some([old, new]) = &self.strokes else { return };
        let width = match self.outline {
            MovingOutline::Scaled { side, .. } => {
                [old, new][side].style.width * frame.width() / self.frames[side].width()
            }
            _ => lerp(old.style.width, new.style.width, t),
        };
        let styles = [old, new].map(|end| kurbo::Stroke { width, ..end.style.clone() });
        let stroke = |path: Arc<BezPath>, style: &kurbo::Stroke| {
            let stroke = |brush| Stroke { path: path.clone(), transform, style: style.clone(), brush }.into();
            draw([&old.brush, &new.brush], &stroke)
        };
        // Caps, joins, dashes and a gap in a line have no values in between, so each end's stroke is drawn.
        let contours_differ = self.fills.is_none()
            && matches!(&self.outline, MovingOutline::Aligned(alignment) if alignment.strokes_differ());
        if contours_differ || styles[0] != styles[1] || !styles[0].dash_pattern.is_empty() {
            let sides = [(1.0 - t, Contours::From), (t, Contours::To)].into_iter().zip(&styles);
            let picture =
                |((weight, contours), style)| (weight as f32, vec![stroke(self.path(t, frame, contours), style)]);
            out.push(Command::Mix(sides.map(picture).collect()).into());
        } else if width > 0.0 {
            out.push(stroke(whole, &styles[0]));
        }
    }
}

/// How far `t` is from the end of one side, which is also how to turn that back.
fn from_side(side: usize, t: f64) -> f64 {
    if side == 0 { t } else { 1.0 - t }
}

fn align(paths: [&BezPath; 2], even_odd: [bool; 2]) -> ([Rect; 2], Alignment) {
    let frames = paths.map(Shape::bounding_box);
    let figures = [0, 1].map(|side| Figure::from(Affine::translate(-frames[side].origin().to_vec2()) * paths[side]));
    let end = |side: usize| BoxedFigure { figure: &figures[side], size: frames[side].size(), even_odd: even_odd[side] };
    (frames, Alignment::new(end(0), end(1), PointOrder::Best))
}

/// A border that only one end has thins away to nothing.
fn both(borders: [Option<Border>; 2]) -> Option<[Border; 2]> {
    let mut absent = borders.iter().flatten().next()?.clone();
    absent.style.width = 0.0;
    absent.brush = Brush::Solid(plain_color(&absent.brush));
    Some(borders.map(|border| border.unwrap_or_else(|| absent.clone())))
}
