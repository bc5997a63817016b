//! Conservative bounds of commands, in output pixels.

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Rect, Shape};

use super::{Command, Group, Item};

/// A Gaussian's weight beyond this many standard deviations is below one level in 255.
pub const BLUR_REACH: f64 = 3.0;

/// How far a stroke can reach from its path: half its width, times the cap and join factor.
#[inline]
pub fn stroke_reach(style: &kurbo::Stroke) -> f64 {
    let join = if style.join == Join::Miter { style.miter_limit.max(1.0) } else { 1.0 };
    let square = style.start_cap == Cap::Square || style.end_cap == Cap::Square;
    let cap = if square { std::f64::consts::SQRT_2 } else { 1.0 };
    style.width / 2.0 * join.max(cap)
}

// Frames take the bounds of every path several times, and kurbo's own pay to order NaNs.
#[inline(always)]
fn least(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

#[inline(always)]
fn most(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// The bounds of a transformed rectangle.
#[inline]
pub fn placed_bounds(Rect { x0, y0, x1, y1 }: Rect, transform: Affine) -> Rect {
    let [a, b, c, d, x, y] = transform.as_coeffs();
    let side =
        |pick: fn(f64, f64) -> f64, across: f64, down: f64| pick(across * x0, across * x1) + pick(down * y0, down * y1);
    Rect::new(side(least, a, c) + x, side(least, b, d) + y, side(most, a, c) + x, side(most, b, d) + y)
}

/// The bounds of a path's control points.
pub fn hull(path: &BezPath) -> Rect {
    let Some(first) = path.elements().first().and_then(PathEl::end_point) else { return Rect::ZERO };
    let mut hull = Rect::new(first.x, first.y, first.x, first.y);
    let mut add =
        |Point { x, y }| hull = Rect::new(least(hull.x0, x), least(hull.y0, y), most(hull.x1, x), most(hull.y1, y));
    for element in path.elements() {
        if let PathEl::CurveTo(a, b, c) = *element {
            [a, b, c].into_iter().for_each(&mut add);
        } else if let PathEl::MoveTo(a) | PathEl::LineTo(a) = *element {
            add(a);
        } else if let PathEl::QuadTo(a, b) = *element {
            [a, b].into_iter().for_each(&mut add);
        }
    }
    hull
}

pub fn placed_hull(path: &BezPath, transform: Affine) -> Rect {
    placed_bounds(hull(path), transform)
}

/// The rectangle that a transformed path fills, if it is one with upright sides.
pub fn upright_rect(path: &BezPath, transform: Affine) -> Option<Rect> {
    let lines = match path.elements() {
        [PathEl::MoveTo(_), lines @ .., PathEl::ClosePath] => lines,
        [PathEl::MoveTo(start), lines @ ..] if lines.last() == Some(&PathEl::LineTo(*start)) => lines,
        _ => return None,
    };
    if lines.len() > 4 || !lines.iter().all(|line| matches!(line, PathEl::LineTo(_))) {
        return None;
    }
    // With so few corners, only the hull itself has the hull's area.
    let (rect, area) = (placed_hull(path, transform), (path.area() * transform.determinant()).abs());
    (rect.is_finite() && (area - rect.area()).abs() <= rect.area() * 1e-9).then_some(rect)
}

/// What has no finite bounds draws nothing, and must not spoil the bounds of its group.
pub(super) fn of(command: &Command) -> Rect {
    let bounds = match command {
        Command::Fill(fill) => placed_hull(&fill.path, fill.transform),
        Command::Stroke(stroke) => {
            let reach = stroke_reach(&stroke.style);
            placed_bounds(hull(&stroke.path).inflate(reach, reach), stroke.transform)
        }
        Command::Glyphs(glyphs) => placed_bounds(glyphs.run.bounds, glyphs.transform),
        Command::Image(image) => placed_bounds(image.rect(), image.transform),
        Command::Procedural(picture) => placed_bounds(picture.rect, picture.transform),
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
