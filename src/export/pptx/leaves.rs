//! A display list as a flat stack, since a slide has no clips, masks or group effects.

use kurbo::{Point, Rect, Shape};
use peniko::{BlendMode, GradientKind};

use crate::display::{Brush, Clip, Command, DisplayList, Effects, Fill, Item, Owner, Shadow};
use crate::render::vector::portable_stroke;

/// One item, with what the groups around it do to it.
#[derive(Clone)]
pub struct Leaf {
    /// A group only if it cannot be taken apart, and must become a picture.
    pub item: Item,
    pub owner: Option<Owner>,
    pub opacity: f32,
    pub shadow: Option<Shadow>,
    /// Those that cut something off it.
    pub clips: Vec<Clip>,
}

/// Back to front.
pub fn leaves(list: &DisplayList) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    for (index, item) in list.items.iter().enumerate() {
        let top = Leaf { item: item.clone(), owner: item.owner, opacity: 1.0, shadow: None, clips: Vec::new() };
        add(top, &mut leaves, &|bounds| {
            let background = Item::solid(list.rect().to_path(0.0), list.background);
            let under = [background].into_iter().chain(list.items[..=index].iter().cloned()).collect();
            Item::group(
                under,
                Effects { clip: Some(Clip::to_rect(bounds.expand(), Default::default())), ..Effects::default() },
            )
        });
    }
    leaves
}

/// `with_backdrop` gives all that shows in an area once the leaf's top-level item is drawn.
fn add(mut leaf: Leaf, out: &mut Vec<Leaf>, with_backdrop: &dyn Fn(Rect) -> Item) {
    leaf.clips.retain(|clip| !contains(clip, leaf.item.bounds));
    let group = match &leaf.item.command {
        Command::Group(group) if group.effects.blend != BlendMode::default() => {
            let item = with_backdrop(leaf.item.bounds);
            return out.push(Leaf { item, opacity: 1.0, shadow: None, clips: Vec::new(), ..leaf });
        }
        Command::Group(group) if group.effects.mask.is_none() && group.effects.blur <= 0.0 => group,
        Command::Stroke(stroke) => {
            let Some(stroke) = portable_stroke(stroke, leaf.item.bounds) else { return };
            leaf.item.command = Command::Stroke(stroke);
            return out.push(leaf);
        }
        _ => return out.push(leaf),
    };
    let clips: Vec<_> = leaf.clips.iter().chain(&group.effects.clip).cloned().collect();
    let backdrop = group.items.first().filter(|first| matches!(first.command, Command::Fill(_)));
    for (index, item) in group.items.iter().enumerate() {
        // What stands on a card adds nothing to the card's shadow.
        let is_on_backdrop =
            index > 0 && backdrop.is_some_and(|backdrop| backdrop.bounds.contains(item.bounds.center()));
        let inner = Leaf {
            item: item.clone(),
            owner: item.owner.or(leaf.owner),
            opacity: leaf.opacity * group.effects.opacity,
            shadow: group.effects.shadow.or(leaf.shadow).filter(|_| !is_on_backdrop),
            clips: clips.clone(),
        };
        add(inner, out, with_backdrop);
    }
}

/// Judged by points along the edge of `bounds`.
fn contains(clip: &Clip, bounds: Rect) -> bool {
    const STEPS: u8 = 8;
    let bounds = bounds.inflate(-0.01, -0.01);
    let along = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
    let mut edge = along.flat_map(|t| [(t, 0.0), (t, 1.0), (0.0, t), (1.0, t)]);
    let inverse = clip.transform.inverse();
    edge.all(|(x, y)| {
        clip.path.contains(inverse * Point::new(bounds.x0 + x * bounds.width(), bounds.y0 + y * bounds.height()))
    })
}

impl Leaf {
    /// Whether it is a gradient with no edge on the page: one that fades out, or that fills all of it.
    pub fn is_soft(&self, page: Rect) -> bool {
        let Command::Fill(Fill { brush: Brush::Gradient(gradient, _), .. }) = &self.item.command else { return false };
        let fades_out = gradient.stops.last().is_some_and(|stop| stop.color.components[3] == 0.0);
        fades_out && matches!(gradient.kind, GradientKind::Radial(_)) || self.item.bounds.contains_rect(page)
    }

    /// The item in its clips, without opacity and shadow, which a picture on a slide can have.
    pub fn clipped(&self) -> Item {
        let clip = |item: Item, clip: &Clip| {
            Item::group(vec![item], Effects { clip: Some(clip.clone()), ..Effects::default() })
        };
        self.clips.iter().fold(self.item.clone(), clip)
    }
}
