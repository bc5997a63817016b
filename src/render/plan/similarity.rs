//! Tells whether ops are earlier ones that have only been moved, turned and scaled as a whole.

use kurbo::Affine;

use super::{DrawOp, OpKind, StyledPath};

/// How far apart, in output pixels, two places may be and count as one.
const SLACK: f64 = 0.01;

/// The scale of a transform that keeps angles.
pub fn uniform_scale(transform: Affine) -> Option<f64> {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let (across, down) = (a * a + b * b, c * c + d * d);
    ((across - down).abs() + (a * c + b * d).abs() < across * 1e-6).then(|| across.sqrt())
}

/// The transform that takes each of the old ops to the new one, if there is one.
pub fn motion_between<P>(old: &[DrawOp<P>], new: &[DrawOp<P>]) -> Option<Affine> {
    let first = |ops: &[DrawOp<P>]| ops.iter().find_map(DrawOp::transform);
    let motion = first(new)? * first(old)?.inverse();
    let is_moved = |(old, new): (&DrawOp<P>, &DrawOp<P>)| {
        let is_in_place = old.transform().zip(new.transform()).is_none_or(|(before, now)| {
            let (error, bounds) = (motion * before * now.inverse(), new.bounds);
            let corners =
                [(bounds.x0, bounds.y0), (bounds.x1, bounds.y0), (bounds.x0, bounds.y1)].map(kurbo::Point::from);
            corners.into_iter().all(|corner| corner.distance_squared(error * corner) < SLACK * SLACK)
        });
        is_in_place && are_equal_but_for_place(&old.kind, &new.kind)
    };
    (old.len() == new.len() && old.iter().zip(new).all(is_moved)).then_some(motion)
}

fn are_equal_but_for_place<P>(a: &OpKind<P>, b: &OpKind<P>) -> bool {
    fn form(shape: &StyledPath) -> impl PartialEq {
        (&shape.style, &shape.path)
    }
    match (a, b) {
        (OpKind::Draw(a, paint), OpKind::Draw(b, other)) => paint == other && form(a) == form(b),
        (OpKind::Glyphs(a, paint), OpKind::Glyphs(b, other)) => paint == other && a.run == b.run,
        (OpKind::Push(a), OpKind::Push(b)) => {
            (a.opacity, a.blend) == (b.opacity, b.blend) && a.clip.as_ref().map(form) == b.clip.as_ref().map(form)
        }
        (OpKind::Pop, OpKind::Pop) => true,
        _ => false,
    }
}
