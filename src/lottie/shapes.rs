//! The contents of a shape layer.
//!
//! A style paints, and a modifier changes, all the shapes before it in its group, those in inner groups too. So the
//! shapes are first gathered in one list, of which each style has a range, and sprites are made once all modifiers
//! are known.

use std::ops::Range;
use std::rc::Rc;

use kurbo::{Affine, BezPath, Vec2};

use super::job::{ITEM, LayerReader};
use super::json::Json;
use super::outline::{Preset, rounded};
use super::signal::Signal;
use super::sprite::Sprite;
use super::transform::Transform;
use super::trim::AppliedTrim;
use super::value::OPACITY;
use crate::source::{Result, too_deep};

/// Each modifier can double a shape's segments.
const MAX_MODIFIERS: usize = 64;

pub struct ShapeItem {
    pub index: usize,
    /// In the coordinates of its own group.
    pub path: Signal<BezPath>,
    pub preset: Option<Preset>,
    /// The latest trim, which `path` does not show yet.
    pub cut: Option<Rc<AppliedTrim>>,
    /// Those of the groups around it, from the innermost. A repeater's copy has none while it is not shown.
    matrices: Vec<Signal<Option<Affine>>>,
    modifiers: usize,
}

impl ShapeItem {
    pub fn trimmed(&self) -> Signal<BezPath> {
        self.cut.as_ref().map_or(self.path.clone(), |cut| cut.applied(self.index, &self.path))
    }

    /// The transforms to the coordinates of a style that is in so many groups.
    pub fn matrices(&self, depth: usize) -> &[Signal<Option<Affine>>] {
        &self.matrices[..self.matrices.len() - depth]
    }
}

enum ShapeNode<'a> {
    Style { item: &'a Json, shapes: Range<usize> },
    Group(Box<ShapeGroup<'a>>),
}

struct ShapeGroup<'a> {
    item: &'a Json,
    name: String,
    transform: Transform,
    opacity: Signal<f64>,
    is_shown: Signal<bool>,
    /// Front to back.
    nodes: Vec<ShapeNode<'a>>,
}

impl<'a> LayerReader<'a> {
    /// Back to front.
    pub fn shape_layer(&self, layer: &'a Json) -> Result<Vec<Sprite>> {
        let mut shapes = Vec::new();
        let nodes = self.gather(layer.list("shapes")?, &mut shapes)?;
        self.sprites(&nodes, &shapes, 0, Vec2::ZERO)
    }

    fn gather(&self, items: &'a [Json], shapes: &mut Vec<ShapeItem>) -> Result<Vec<ShapeNode<'a>>> {
        let first = shapes.len();
        let is_repeater = |item: &Json| item.text("ty") == Some("rp") && !item.flag("hd");
        let (mut nodes, rest) = match items.iter().rposition(is_repeater) {
            Some(last) => (self.repeat(&items[last], &items[..last], shapes)?, &items[last + 1..]),
            None => (Vec::new(), items),
        };
        for item in rest {
            self.job.spend(ITEM, item)?;
            let mut add = |path: Signal<BezPath>, preset| {
                shapes.push(ShapeItem {
                    index: shapes.len(),
                    path,
                    preset,
                    cut: None,
                    matrices: Vec::new(),
                    modifiers: 0,
                });
            };
            let unknown = |feature| self.leave_out(item, feature, "turn its result into plain paths before exporting");
            match item.need("ty", "the type of a shape")?.as_text().unwrap_or_default() {
                _ if item.flag("hd") => {}
                "sh" => add(self.path(item, "ks")?, None),
                "sr" => add(self.star(item)?, None),
                "rc" | "el" => self.preset(item).map(|preset| add(preset.path(), Some(preset)))?,
                "fl" | "st" | "gf" | "gs" => nodes.push(ShapeNode::Style { item, shapes: first..shapes.len() }),
                "gr" => nodes.push(self.group(item, shapes)?),
                "tm" => self.trim(item, &mut shapes[first..])?,
                "rd" => self.round(item, &mut shapes[first..])?,
                // A style joins its shapes anyway, which is all that the first mode of merging does.
                "mm" if item.code("mm").is_none_or(|mode| mode == 1) || shapes.len() < first + 2 => {}
                "tr" | "no" => {}
                "mm" => unknown("merge paths"),
                "pb" => unknown("pucker and bloat"),
                "op" => unknown("offset path"),
                "zz" => unknown("zig-zag"),
                "tw" => unknown("twist"),
                _ => unknown("a shape of an unknown type"),
            }
        }
        Ok(nodes)
    }

    fn group(&self, item: &'a Json, shapes: &mut Vec<ShapeItem>) -> Result<ShapeNode<'a>> {
        let items = item.list("it")?;
        let (transform, opacity) = match items.iter().rfind(|item| item.text("ty") == Some("tr")) {
            Some(own) => (self.transform(own)?, self.fraction(own, "o", 1.0)?),
            None => (Transform::from_matrix(&Affine::IDENTITY.into()), 1.0.into()),
        };
        let name = item.text("nm").unwrap_or("group").chars().take(40).collect();
        self.enclose(
            ShapeGroup { item, name, transform, opacity, is_shown: true.into(), nodes: Vec::new() },
            items,
            shapes,
        )
    }

    fn enclose(&self, group: ShapeGroup<'a>, items: &'a [Json], shapes: &mut Vec<ShapeItem>) -> Result<ShapeNode<'a>> {
        let first = shapes.len();
        let nodes = self.deeper(group.item)?.gather(items, shapes)?;
        let matrix = group.transform.matrix().with(&group.is_shown, |matrix, is_shown| is_shown.then_some(matrix));
        self.job.spend((shapes.len() - first) * 20, group.item)?;
        shapes[first..].iter_mut().for_each(|shape| shape.matrices.push(matrix.clone()));
        Ok(ShapeNode::Group(Box::new(ShapeGroup { nodes, ..group })))
    }

    /// A group for each copy of the `items` before a repeater.
    fn repeat(&self, item: &'a Json, items: &'a [Json], shapes: &mut Vec<ShapeItem>) -> Result<Vec<ShapeNode<'a>>> {
        let count = self.number(item, "c", 1.0)?.map(|count| (count - 1e-6).ceil());
        let (most, offset) = (self.peak(&count, item)? as usize, self.number(item, "o", 0.0)?);
        self.job.spend(most.saturating_mul(2 * ITEM), item)?;
        let own = item.need("tr", "the transform of a repeater")?;
        let step = self.transform(own)?;
        let opacities = self.fraction(own, "so", 1.0)?.zip(&self.fraction(own, "eo", 1.0)?);
        let mut order: Vec<usize> = (0..most).collect();
        if item.code("m") == Some(2) {
            order.reverse();
        }
        let copy = |index: usize| {
            let nth = index as f64;
            let times = offset.map(move |offset| offset + nth);
            // A negative factor has no fractional powers, so it mirrors every other copy.
            let power = |factor: f64, times: f64| factor.abs().powf(times) * factor.signum().powf(times.floor());
            let travel = step.position.point.with(&times, |step, times| step * times);
            let transform = Transform {
                position: travel.with(&step.anchor, |travel, anchor| travel + anchor).into(),
                scale: step
                    .scale
                    .with(&times, move |step, times| Vec2::new(power(step.x, times), power(step.y, times))),
                rotation: step.rotation.with(&times, |step, times| step * times),
                ..step.clone()
            };
            let opacity = opacities.with(&count, move |(first, last), count| {
                first + (last - first) * (nth / (count - 1.0).max(1.0)).min(1.0)
            });
            let (name, is_shown) = (format!("copy {}", index + 1), count.map(move |count| nth < count));
            self.enclose(ShapeGroup { item, name, transform, opacity, is_shown, nodes: Vec::new() }, items, shapes)
        };
        order.into_iter().map(copy).collect()
    }

    /// Readies shapes for one more modifier, which works on what the earlier ones leave.
    pub fn modify(&self, item: &Json, shapes: &mut [ShapeItem]) -> Result<()> {
        for shape in shapes {
            self.job.spend(shape.path.cost.saturating_mul(4).saturating_add(ITEM), item)?;
            if shape.modifiers == MAX_MODIFIERS {
                return Err(too_deep(item.span, "modifiers are stacked"));
            }
            if shape.cut.is_some() {
                (shape.path, shape.preset, shape.cut) = (shape.trimmed(), None, None);
            }
            shape.modifiers += 1;
        }
        Ok(())
    }

    fn trim(&self, item: &Json, shapes: &mut [ShapeItem]) -> Result<()> {
        let Some(cut) = self.cut(item, shapes)?.map(Rc::new) else { return Ok(()) };
        shapes.iter_mut().for_each(|shape| shape.cut = Some(cut.clone()));
        Ok(())
    }

    fn round(&self, item: &Json, shapes: &mut [ShapeItem]) -> Result<()> {
        let radius = self.number(item, "r", 0.0)?.map(|radius| radius.max(0.0));
        if radius.is_always(0.0) {
            return Ok(());
        }
        self.modify(item, shapes)?;
        for shape in shapes {
            match &mut shape.preset {
                Some(preset) if preset.radius.as_ref().is_some_and(|own| own.is_always(0.0)) => {
                    preset.radius = Some(radius.clone());
                    shape.path = preset.path();
                }
                Some(_) => {}
                None => shape.path = shape.path.with(&radius, |path, by| rounded(&path, by)).costing(shape.path.cost),
            }
        }
        Ok(())
    }

    /// The sprites of nodes that are in `depth` groups, moved by `offset`, back to front.
    fn sprites(&self, nodes: &[ShapeNode], shapes: &[ShapeItem], depth: usize, offset: Vec2) -> Result<Vec<Sprite>> {
        let (mut sprites, mut rest) = (Vec::new(), nodes);
        while let Some((node, before)) = rest.split_last() {
            rest = before;
            match node {
                ShapeNode::Group(group) if group.opacity.is_always(0.0) => {}
                ShapeNode::Group(group) => sprites.extend(self.group_sprite(group, shapes, depth, offset)?),
                ShapeNode::Style { item, shapes: range } => {
                    let (style, own) = (self.style(item)?, &shapes[range.clone()]);
                    let above = match before.last() {
                        Some(ShapeNode::Style { item, shapes }) if shapes == range => Some(self.style(item)?),
                        _ => None,
                    };
                    let mut styles = vec![style];
                    if let Some(above) = above.filter(|above| above.can_join(&styles[0], own)) {
                        styles.push(above);
                        rest = &before[..before.len() - 1];
                    }
                    sprites.extend(self.paint(&styles, own, depth, offset)?);
                }
            }
        }
        Ok(sprites)
    }

    fn group_sprite(
        &self,
        group: &ShapeGroup,
        shapes: &[ShapeItem],
        depth: usize,
        offset: Vec2,
    ) -> Result<Option<Sprite>> {
        // Most groups only move their contents, which needs no layer.
        let shift = group.transform.offset().map(|own| own + offset);
        let children = self.sprites(&group.nodes, shapes, depth + 1, shift.unwrap_or_default())?;
        let Some(mut sprite) = Sprite::group(&group.name, children) else { return Ok(None) };
        if shift.is_none() {
            let transform = Transform { position: group.transform.position.moved(offset), ..group.transform.clone() };
            sprite = transform.place(sprite, self.job);
        }
        let sprite = sprite
            .with("opacity", self.job.numbers(&group.opacity, OPACITY))
            .with("visible", self.job.switches(&group.is_shown))
            .blended(group.item);
        self.job.spend(ITEM, group.item)?;
        sprite.checked(group.item).map(Some)
    }
}
