//! Conservative bounds of commands, in output pixels.

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Rect};

use super::{Command, Group, Item};

/// A Gaussian's weight beyond this many standard deviations is below one level in 255.
pub const BLUR_REACH: f64 = 3.0;

/// How far a stroke can reach from its path: half its width, times the cap and join factor.
pub fn stroke_reach(style: &kurbo::Stroke) -> f64 {
    let join = if style.join == Join::Miter { style.miter_limit.max(1.0) } else { 1.0 };
    let square = style.start_cap == Cap::Square || style.end_cap == Cap::Square;
    let cap = if square { std::f64::consts::SQRT_2 } else { 1.0 };
    style.width / 2.0 * join.max(cap)
}

/// The bounds of a path's control points. Frames take these of every path, and kurbo's own pay to order NaNs.
pub fn hull(path: &BezPath) -> Rect {
    let Some(first) = path.elements().first().and_then(PathEl::end_point) else { return Rect::ZERO };
    let (least, most) = (|a: f64, b: f64| if b < a { b } else { a }, |a: f64, b: f64| if b > a { b } else { a });
    let with = |rect: Rect, Point { x, y }| {
        Rect::new(least(rect.x0, x), least(rect.y0, y), most(rect.x1, x), most(rect.y1, y))
    };
    path.iter().fold(Rect::from_points(first, first), |rect, element| match element {
        PathEl::MoveTo(a) | PathEl::LineTo(a) => with(rect, a),
        PathEl::QuadTo(a, b) => with(with(rect, a), b),
        PathEl::CurveTo(a, b, c) => with(with(with(rect, a), b), c),
        PathEl::ClosePath => rect,
    })
}

pub fn placed_hull(path: &BezPath, transform: Affine) -> Rect {
    transform.transform_rect_bbox(hull(path))
}

/// What has no finite bounds draws nothing, and must not spoil the bounds of its group.
pub(super) fn of(command: &Command) -> Rect {
    let bounds = match command {
        Command::Fill(fill) => placed_hull(&fill.path, fill.transform),
        Command::Stroke(stroke) => {
            let reach = stroke_reach(&stroke.style);
            stroke.transform.transform_rect_bbox(hull(&stroke.path).inflate(reach, reach))
        }
        Command::Glyphs(glyphs) => glyphs.transform.transform_rect_bbox(glyphs.run.bounds),
        Command::Image(image) => image.transform.transform_rect_bbox(image.rect()),
        Command::Procedural(picture) => picture.transform.transform_rect_bbox(picture.rect),
        Command::Group(group) => of_group(group),
        Command::Mix(pictures) => union(pictures.iter().flat_map(|(_, items)| items)),
    };
    if bounds.is_finite() { bounds } else { Rect::ZERO }
}

fn of_group(Group { items, effects }: &Group) -> Rect {
    let blurred = |bounds: Rect, blur: f64| {
        let reach = blur.max(0.0) * BLUR_REACH;
        bounds.inflate(reach, reach)
    };
    let mut bounds = union(items);
    if let Some(clip) = &effects.clip {
        bounds = bounds.intersect(clip.bounds());
    }
    if let Some(mask) = effects.mask.as_ref().filter(|_| !effects.mask_mode.is_inverse) {
        bounds = bounds.intersect(union(mask));
    }
    bounds = blurred(bounds, effects.blur);
    effects.shadow.map_or(bounds, |shadow| bounds.union(blurred(bounds + shadow.offset, shadow.blur)))
}

fn union<'a>(items: impl IntoIterator<Item = &'a Item>) -> Rect {
    items
        .into_iter()
        .map(|item| item.bounds)
        .filter(|bounds| !bounds.is_zero_area())
        .reduce(|a, b| a.union(b))
        .unwrap_or_default()
}
