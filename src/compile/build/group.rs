//! The box of a group, which is the union of its children's.

use kurbo::{Affine, Rect, Size, Vec2};

use super::TimelineBuilder;
use crate::scene::SpriteView;
use crate::sprite::common::{ANCHOR, POSITION};
use crate::sprite::layer::{AWAITS_CHILDREN, ORIGIN, UNION};
use crate::timeline::InstanceId;
use crate::value::Value;

/// Whether a sprite has no box yet: it is a group that has had no children.
fn is_empty_group(sprite: SpriteView) -> bool {
    sprite.get(&AWAITS_CHILDREN) && sprite.get(&UNION).vector() == Some(Vec2::ZERO)
}

impl TimelineBuilder {
    /// Gives a new group its box. One that is empty gets it from the children that it is given later.
    pub(super) fn measure_group(&mut self, id: InstanceId) {
        let (union, centre) = self.with_model(id, |group| {
            let drawn = group.children().into_iter().filter(|child| child.instance.kind.is_visual());
            let boxes = drawn.filter(|child| !is_empty_group(*child)).map(|child| child.box_bounds(Affine::IDENTITY));
            (boxes.reduce(|a, b| a.union(b)), group.centre_for_children())
        });
        self.set_group_box(id, union.unwrap_or(Rect::from_origin_size(centre, Size::ZERO)));
        if union.is_none() {
            self.jump(id, &AWAITS_CHILDREN, Value::Switch(true));
        }
    }

    /// Takes a new sprite into the boxes of the older groups around it that began empty. That moves nothing.
    pub(super) fn grow_groups(&mut self, mut child: InstanceId) {
        while let Some(group) = self.timeline[child].parent
            && !self.is_new(group)
            && self.timeline[group].is_given(&AWAITS_CHILDREN)
            && self.timeline[child].kind.is_visual()
            && !self.with_model(child, is_empty_group)
        {
            let added = self.with_model(child, |child| child.box_bounds(Affine::IDENTITY));
            let (union, anchor) = self.with_model(group, |group| {
                let (origin, size) = (group.get(&ORIGIN).to_point(), group.get(&UNION).vector().unwrap_or_default());
                let old = Rect::from_origin_size(origin, size.to_size());
                let union = if is_empty_group(group) { added } else { old.union(added) };
                // A group that is moved, turned or scaled has to go on being so about the same point.
                let is_in_place = !POSITION.iter().any(|prop| group.instance.is_given(prop))
                    && (group.transform(group.size()) * group.inner())
                        .as_coeffs()
                        .iter()
                        .zip(Affine::IDENTITY.as_coeffs())
                        .all(|(a, b)| (a - b).abs() < 1e-6);
                (union, (!is_in_place).then(|| origin + group.anchor_in(old.size())))
            });
            // A side of no length could not hold an anchor that lies outside it.
            let union = union.with_size(union.size().max(Size::new(1e-6, 1e-6)));
            self.set_group_box(group, union);
            if let Some(offset) = anchor.map(|anchor| anchor - union.origin()) {
                self.jump(group, &ANCHOR, Value::Pair(Vec2::new(offset.x / union.width(), offset.y / union.height())));
            }
            child = group;
        }
    }

    fn set_group_box(&mut self, id: InstanceId, union: Rect) {
        self.jump(id, &ORIGIN, Value::Pair(union.origin().to_vec2()));
        self.jump(id, &UNION, Value::Pair(union.size().to_vec2()));
    }
}
