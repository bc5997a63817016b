//! Where a named part is while its pieces glide.

use kurbo::{Affine, Rect, Size, Vec2};

use crate::timeline::{Glide, Timing};
use crate::value::lerp_rect;

/// The box of a part that has these boxes on the two sides, at `time`, which is a fraction of the animation's length.
/// It keeps the pace of the pieces, and goes round on the arc of those that are in it. Like theirs, its place is before
/// the zoom.
pub fn carried(glide: &Glide, [old, new]: [Rect; 2], shrinkage: Size, timing: &Timing, time: f64) -> Rect {
    let into_new_box = glide.zoom.map_or(Affine::IDENTITY, |zoom| zoom.at(0.0, shrinkage).inverse());
    let ends = [into_new_box.transform_rect_bbox(old), new];
    let travelled = glide.timing.progress(&timing.animation, time);
    // The frame of a symbol is an upright line that is higher than its ink.
    let is_in =
        |frame: Rect, part: Rect| part.overlaps(Rect::from_center_size(frame.center(), (0.0, frame.height() / 2.0)));
    let (mut detours, mut count) = (Vec2::ZERO, 0.0_f64);
    for motion in &glide.motions {
        if (0..2).all(|side| motion.pieces[side].is_some() && is_in(motion.travel.ends[side], ends[side])) {
            detours += motion.travel.detour(travelled);
            count += 1.0;
        }
    }
    lerp_rect(ends[0], ends[1], travelled.along).abs() + detours / count.max(1.0)
}
