//! Where sprites are: boxes, transforms and the camera.

use kurbo::{Affine, Point, Rect, Size, Vec2};

use crate::scene::SpriteView;
use crate::sprite::camera::ZOOM;
use crate::sprite::common::{ANCHOR, H, HEADING, OPACITY, ROTATION, SCALE, SKEW, SPACE, Space, W, X, Y};
use crate::sprite::layer::{ORIGIN, RANGE, UNION};
use crate::timeline::Timeline;
use crate::value::{Property, lerp};

/// A skew of 90 degrees would be infinite.
const STEEPEST_SHEAR: f64 = 1e4;

impl SpriteView<'_> {
    fn number(self, property: &'static Property<Option<f64>>) -> f64 {
        self.get(property).unwrap_or_default()
    }

    pub fn size(self) -> Size {
        self.view.size_of(self.id).unwrap_or_else(|| self.own_size() + self.stretch().to_size())
    }

    /// Its size before a layout gives it more room.
    pub(crate) fn own_size(self) -> Size {
        if self.instance.track(&W).is_none() && self.instance.track(&H).is_none() {
            return self.natural_size();
        }
        Size::new(self.number(&W), self.number(&H))
    }

    pub(crate) fn natural_size(self) -> Size {
        self.hugged_size().unwrap_or_else(|| self.instance.kind.extent(&self.props()).size)
    }

    pub(crate) fn coordinates(self) -> Point {
        if self.instance.track(&X).is_none() && self.instance.track(&Y).is_none() {
            return self.natural_position();
        }
        Point::new(self.number(&X), self.number(&Y))
    }

    /// Where the anchor is, in its parent's units, until `x` and `y` are given.
    pub(crate) fn natural_position(self) -> Point {
        let Some(parent) = self.parent() else { return self.view.sampler.timeline.canvas.to_rect().center() };
        let laid_out = self.corner_in_layout().map(|corner| corner + self.anchor_in(self.size()));
        let point = laid_out.or_else(|| self.anchor_by_content()).unwrap_or_else(|| parent.centre_for_children());
        match self.units() {
            Affine::IDENTITY => point,
            units => units.inverse() * point,
        }
    }

    fn anchor_by_content(self) -> Option<Point> {
        let kind = self.instance.kind;
        let extent = kind.picture().is_none().then(|| kind.extent(&self.props()))?;
        Some(extent.origin? + self.anchor_in(extent.size))
    }

    /// Whether it is where its path or its children are, until `x` and `y` are given.
    pub fn is_placed_by_content(self) -> bool {
        self.anchor_by_content().is_some()
    }

    pub(crate) fn anchor_in(self, size: Size) -> Vec2 {
        let anchor = self.get(&ANCHOR);
        Vec2::new(anchor.x * size.width, anchor.y * size.height)
    }

    /// Whether this layer's children keep its parent's coordinates. While a group is being built, it has no box yet.
    fn is_group(self) -> bool {
        self.instance.track(&UNION).is_some()
    }

    pub fn centre_for_children(self) -> Point {
        match self.parent().filter(|_| self.is_group()) {
            Some(parent) => parent.centre_for_children(),
            None => self.size().to_rect().center() + self.get(&ORIGIN),
        }
    }

    /// From the units in which it is placed to its parent's pixels.
    pub fn units(self) -> Affine {
        let Some(parent) = self.parent() else { return Affine::IDENTITY };
        match parent.get(&RANGE) {
            Some(_) if self.get(&SPACE) == Space::Screen => Affine::IDENTITY,
            Some(range) => Affine::translate(parent.get(&ORIGIN)) * range.to_pixels(parent.size()),
            None if parent.is_group() => parent.units(),
            None => Affine::IDENTITY,
        }
    }

    /// The box of the layer whose `range` gives it its units, in its parent's pixels.
    pub(crate) fn ranged_box(self) -> Option<Rect> {
        let parent = self.parent()?;
        match parent.get(&RANGE) {
            Some(_) if self.get(&SPACE) == Space::Screen => None,
            Some(_) => Some(parent.size().to_rect() + parent.get(&ORIGIN)),
            None => parent.is_group().then(|| parent.ranged_box())?,
        }
    }

    /// From its box, which has this size, to its parent's pixels.
    pub fn transform(self, size: Size) -> Affine {
        let anchor = self.units() * self.coordinates();
        self.about_anchor(self.carry(anchor) * Affine::translate(anchor.to_vec2()), size)
    }

    /// Its rotation, skew and scale about its anchor, followed by a transform that takes the origin to that.
    pub(crate) fn about_anchor(self, mut transform: Affine, size: Size) -> Affine {
        let rotation = self.get(&ROTATION) + self.get(&HEADING);
        let (skew, scale) = (self.get(&SKEW), self.get(&SCALE));
        if rotation != 0.0 {
            transform *= Affine::rotate(rotation.to_radians());
        }
        if skew != Vec2::ZERO {
            let shear = |degrees: f64| degrees.to_radians().tan().clamp(-STEEPEST_SHEAR, STEEPEST_SHEAR);
            transform *= Affine::skew(shear(skew.x), shear(skew.y));
        }
        transform.pre_scale_non_uniform(scale.x, scale.y).pre_translate(-self.anchor_in(size))
    }

    /// During a transition from another parent, what is left of the difference between the two parents' transforms.
    /// It makes the anchor travel straight on the screen.
    pub(crate) fn carry(self, anchor: Point) -> Affine {
        let Some((old_parent, progress)) = self.old_parent() else { return Affine::IDENTITY };
        let from_old = self.parent_to_canvas(true).inverse() * old_parent.to_screen;
        let offset = from_old * old_parent.anchor - self.units() * old_parent.coordinates;
        // The turn is interpolated apart from the stretch, so that the picture does not shrink on the way.
        let angle = from_old.as_coeffs()[1].atan2(from_old.as_coeffs()[0]);
        let [a, _, c, d, _, _] = (Affine::rotate(-angle) * from_old).as_coeffs();
        let stretch =
            Affine::new([lerp(a, 1.0, progress), 0.0, lerp(c, 0.0, progress), lerp(d, 1.0, progress), 0.0, 0.0]);
        let left = 1.0 - progress;
        let carry = Affine::translate(anchor.to_vec2() + offset * left) * Affine::rotate(angle * left) * stretch;
        Some(carry.pre_translate(-anchor.to_vec2())).filter(Affine::is_finite).unwrap_or_default()
    }

    /// From its children's pixels to its box.
    pub fn inner(self) -> Affine {
        Affine::translate(-self.get(&ORIGIN))
    }

    /// From its parent's pixels to the canvas, perhaps through the camera.
    pub fn parent_to_canvas(self, through_camera: bool) -> Affine {
        let Some(parent) = self.parent() else { return Affine::IDENTITY };
        let outer = parent.parent_to_canvas(through_camera) * parent.transform(parent.size()) * parent.inner();
        if through_camera && parent.id == Timeline::ROOT && self.get(&SPACE) == Space::World {
            outer * self.camera()
        } else {
            outer
        }
    }

    /// From the world to the screen.
    pub fn camera(self) -> Affine {
        let camera = self.view.sprite(Timeline::CAMERA);
        let centre = self.view.sampler.timeline.canvas.to_vec2() / 2.0;
        let turn = Affine::rotate(-camera.get(&ROTATION).to_radians());
        (Affine::translate(centre) * Affine::scale(camera.get(&ZOOM)) * turn)
            .pre_translate(-camera.coordinates().to_vec2())
    }

    /// Its box, as far as it reaches after `outer`, which starts from its parent's pixels.
    pub fn box_bounds(self, outer: Affine) -> Rect {
        let size = self.size();
        (outer * self.transform(size)).transform_rect_bbox(size.to_rect())
    }

    /// The opacity that the layers around it give it.
    pub(crate) fn outer_opacity(self) -> f64 {
        self.parent().map_or(1.0, |parent| parent.get(&OPACITY).clamp(0.0, 1.0) * parent.outer_opacity())
    }
}
