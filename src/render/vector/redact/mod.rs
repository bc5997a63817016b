//! Takes out of display lists what their pictures do not show, so that a document holds no more than was seen.
//!
//! Glyphs and contours that are cut off or lie under an opaque shape are left out. What is blurred becomes pixels.
//! Images lose their unseen pixels, and any detail finer than they are shown with. Since a picture is stored only once,
//! every frame of a document is first [observed](Redactor::observe), and only then [redacted](Redactor::redact).

mod appearance;
mod covers;
mod parts;
mod pictures;
mod prefetch;
mod scan;
mod sight;
mod store;

use kurbo::{Affine, Rect};
use peniko::BlendMode;
use rustc_hash::FxHashSet;

use super::flatten::is_tame;
use crate::display::{Brush, Clip, Command, DisplayList, Effects, Group, Item};
use crate::geometry::written_contours;
use crate::render::RenderError;
use crate::render::plan::{Cache, meet};
pub use appearance::appearance;
use covers::{Covers, MAX_SIMPLE_ELEMENTS};
use parts::ItemParts;
pub use pictures::SeenClip;
use pictures::{PictureSource, Pictures};
use sight::{Sight, cutting};
pub use store::Viewing;

/// Pictures are stored as if the page were this many pixels wide, but at between one and two pixels to each of its own.
const STORED_PAGE_SIDE: f64 = 1920.0;

type Result<T = ()> = std::result::Result<T, RenderError>;

/// How long the audience sees a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Showing {
    Still,
    /// A box that fades in together with the words under it lets them through for a moment. It still counts as opaque.
    Passing,
}

#[derive(Default)]
pub struct Redactor {
    /// Whether the frames are those of a motion. What any one shows is then kept in all, so that it is stored once.
    is_recording: bool,
    /// The [keys](ItemParts::keys) of what a recording has shown.
    shown: FxHashSet<u64>,
    /// By address, the runs and paths of the latest frames, and whether all of each has been shown.
    recent: Cache<usize, (ItemParts, bool)>,
    pictures: Pictures,
}

impl Redactor {
    pub fn for_recording() -> Self {
        Self { is_recording: true, ..Self::default() }
    }

    /// A frame that is a document by itself.
    pub fn single(list: DisplayList) -> Result<DisplayList> {
        let mut redactor = Self::default();
        redactor.observe(&list, Showing::Still);
        redactor.redact(list, Showing::Still)
    }

    /// The words and shapes that a still frame shows. It is quick, because it has only placeholders for pictures.
    pub fn survey(list: &DisplayList) -> Vec<Item> {
        // Only making pictures can fail.
        Self::default().walk(list, Showing::Still, RedactorPass::Survey).unwrap_or_default()
    }

    pub fn observe(&mut self, list: &DisplayList, showing: Showing) {
        // Observing draws nothing, so it cannot fail.
        _ = self.walk(list, showing, RedactorPass::Observe);
    }

    /// The result has no procedural pictures, and no blur but of plain shapes and of what other frames show sharp.
    pub fn redact(&mut self, list: DisplayList, showing: Showing) -> Result<DisplayList> {
        Ok(DisplayList { items: self.walk(&list, showing, RedactorPass::Redact)?, ..list })
    }

    /// The clips in the frames that have been redacted so far.
    pub fn clips(&self) -> Vec<SeenClip> {
        self.pictures.clips()
    }

    fn walk(&mut self, list: &DisplayList, showing: Showing, pass: RedactorPass) -> Result<Vec<Item>> {
        let page = list.rect();
        let covers = Covers::new(page, showing == Showing::Passing);
        let clips = vec![Clip::to_rect(page, Affine::IDENTITY)];
        let items = FrameWalk { redactor: self, pass, page, covers, clips }.items(&list.items, GroupContext::TOP);
        self.recent.end_frame();
        self.pictures.end_frame();
        items
    }

    fn has_shown_all(&mut self, parts: &ItemParts) -> bool {
        let (_, is_shown) = self.recent.get_or_make(parts.address(), |_| (parts.clone(), false));
        *is_shown = *is_shown || self.is_recording && parts.keys().iter().all(|key| self.shown.contains(key));
        *is_shown
    }

    /// Whether other frames show all that an item has within `seen`.
    fn has_shown(&mut self, item: &Item, seen: Rect) -> bool {
        match (&item.command, ItemParts::of(&item.command)) {
            (_, Some((parts, _))) => self.has_shown_all(&parts),
            (Command::Group(group), _) => {
                let seen = group.effects.clip.as_ref().map_or(seen, |clip| seen.intersect(clip.bounds()));
                group.items.iter().chain(group.effects.mask.iter().flatten()).all(|inner| self.has_shown(inner, seen))
            }
            (Command::Mix(pictures), _) => {
                pictures.iter().flat_map(|(_, items)| items).all(|inner| self.has_shown(inner, seen))
            }
            _ => self.is_recording && self.pictures.has_shown(&PictureSource::new(item), seen),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RedactorPass {
    /// Gives no items.
    Observe,
    Redact,
    /// Redacts, but gives placeholders for pictures.
    Survey,
}

/// What the groups around an item do to it.
#[derive(Clone, Copy)]
struct GroupContext {
    opacity: f32,
    casts_shadow: bool,
    /// Whether it is in a blurred group that has no secrets, and so stays as it is.
    is_cleared: bool,
}

impl GroupContext {
    const TOP: Self = Self { opacity: 1.0, casts_shadow: false, is_cleared: false };
}

/// Goes through one frame from front to back.
struct FrameWalk<'a> {
    redactor: &'a mut Redactor,
    pass: RedactorPass,
    page: Rect,
    covers: Covers,
    /// Those around the item at hand.
    clips: Vec<Clip>,
}

impl FrameWalk<'_> {
    fn items(&mut self, items: &[Item], context: GroupContext) -> Result<Vec<Item>> {
        let mut kept = Vec::new();
        for item in items.iter().rev() {
            let first = kept.len();
            match (&item.command, ItemParts::of(&item.command)) {
                (_, Some((parts, placement))) => self.parts(item, &parts, placement, context, &mut kept),
                (Command::Group(group), _) => kept.extend(self.group(group, context)?),
                (Command::Mix(pictures), _) => kept.extend(self.mix(pictures, context)?),
                _ => kept.extend(self.picture(item, context)?),
            }
            kept[first..].reverse();
            kept[first..].iter_mut().for_each(|made| made.owner = item.owner);
            self.covers.add(item, &self.clips, context.opacity);
        }
        kept.reverse();
        Ok(kept)
    }

    fn sight(&self, bounds: Rect, opacity: f32, is_one_part: bool) -> Sight {
        Sight { clips: cutting(&self.clips, bounds).collect(), covers: self.covers.over(bounds, opacity, is_one_part) }
    }

    fn parts(&mut self, item: &Item, parts: &ItemParts, placement: Affine, context: GroupContext, out: &mut Vec<Item>) {
        let alpha = match &item.command {
            Command::Glyphs(text) if let Brush::Solid(color) = text.brush => color.components[3],
            _ => 1.0,
        };
        if alpha <= 0.0 || !is_tame(placement) {
            return;
        }
        let is_one_shape = matches!(parts, ItemParts::Contours(path) if written_contours(path).nth(1).is_none());
        // A hidden shape's shadow may still show.
        let is_kept = context.is_cleared || is_one_shape && context.casts_shadow;
        if is_kept || self.redactor.has_shown_all(parts) {
            return out.extend((self.pass != RedactorPass::Observe).then(|| item.clone()));
        }
        if self.pass == RedactorPass::Observe && !self.redactor.is_recording {
            return;
        }
        let sight = self.sight(item.bounds, context.opacity * alpha, is_one_shape);
        if sight.is_clear() {
            return if self.pass != RedactorPass::Observe {
                out.push(item.clone())
            } else {
                self.redactor.shown.extend(parts.keys())
            };
        }
        let scanner = sight.scanner(placement.inverse(), placement.spectral_norm().recip());
        let each = parts.keys().into_iter().zip(parts::are_shown(&item.command, parts, &scanner));
        if self.pass == RedactorPass::Observe {
            return self.redactor.shown.extend(each.filter(|(_, is_shown)| *is_shown).map(|(key, _)| key));
        }
        let kept: Vec<bool> = each.map(|(key, is_shown)| is_shown || self.redactor.shown.contains(&key)).collect();
        if kept.contains(&false) { out.extend(parts::cut(item, &kept, &scanner)) } else { out.push(item.clone()) }
    }

    fn picture(&mut self, item: &Item, context: GroupContext) -> Result<Option<Item>> {
        let source = PictureSource::new(item);
        if !meet(item.bounds, self.page) || !is_tame(source.placement) {
            return Ok(None);
        }
        let sight = self.sight(item.bounds, context.opacity, false);
        let Redactor { pictures, is_recording, .. } = &mut *self.redactor;
        if !*is_recording && !sight.scanner(Affine::IDENTITY, 1.0).shows_any(item.bounds.intersect(self.page)) {
            return Ok(None);
        }
        if self.pass == RedactorPass::Survey {
            return Ok(Some(source.placeholder().into()));
        }
        if !context.is_cleared && (self.pass == RedactorPass::Observe || !pictures.knows(&source)) {
            // A shader is new in every frame of a recording.
            let most = if *is_recording && source.is_shader() { 1.0 } else { 2.0 };
            let density = (STORED_PAGE_SIDE / self.page.size().max_side()).clamp(1.0, most);
            pictures.observe(&source, sight.local_to(source.placement), density);
        }
        Ok(if self.pass != RedactorPass::Observe { pictures.image(&source)?.map(Item::from) } else { None })
    }

    fn mix(&mut self, pictures: &[(f32, Vec<Item>)], context: GroupContext) -> Result<Option<Item>> {
        let sum: f32 = pictures.iter().map(|(weight, _)| weight).sum();
        let mut kept = Vec::new();
        for (weight, items) in pictures {
            let first = self.covers.count();
            kept.push((*weight, self.items(items, GroupContext { opacity: context.opacity * weight, ..context })?));
            self.covers.fade(first, context.opacity * sum);
        }
        Ok(kept.iter().any(|(_, items)| !items.is_empty()).then(|| Command::Mix(kept).into()))
    }

    fn group(&mut self, group: &Group, outer: GroupContext) -> Result<Option<Item>> {
        let effects = &group.effects;
        let mut context = GroupContext {
            opacity: outer.opacity * effects.opacity,
            casts_shadow: outer.casts_shadow || effects.shadow.is_some(),
            ..outer
        };
        if effects.blur > 0.0 && !context.is_cleared {
            let Effects { shadow, opacity, blend, .. } = *effects;
            let inner = Effects { shadow: None, opacity: 1.0, blend: BlendMode::default(), ..effects.clone() };
            let blurred = Item::group(group.items.clone(), inner);
            context.is_cleared = is_plain_shape(group)
                || self.pass != RedactorPass::Observe && self.redactor.has_shown(&blurred, self.page);
            if !context.is_cleared {
                let after_blur = Effects { shadow, opacity, blend, ..Effects::default() };
                return Ok(self.picture(&blurred, context)?.map(|image| Item::group(vec![image], after_blur)));
            }
        }
        let (first_clip, first_cover) = (self.clips.len(), self.covers.count());
        self.clips.extend(effects.clip.clone());
        let mask = effects.mask.as_ref().map(|mask| self.mask(mask, effects, context)).transpose()?;
        let items = self.items(&group.items, context)?;
        self.clips.truncate(first_clip);
        if effects.blur > 0.0 || mask.is_some() || effects.blend != BlendMode::default() {
            self.covers.fade(first_cover, 0.0);
        } else if effects.opacity < 1.0 {
            self.covers.fade(first_cover, context.opacity);
        }
        let effects = Effects { mask, clip: effects.clip.clone(), ..*effects };
        Ok((!items.is_empty()).then(|| Item::group(items, effects)))
    }

    /// Redacts a mask, and leaves behind the clip or the covers that it is to its group.
    fn mask(&mut self, mask: &[Item], effects: &Effects, context: GroupContext) -> Result<Vec<Item>> {
        let first = self.covers.count();
        let kept = self.items(mask, context)?;
        if !effects.mask_mode.is_inverse || effects.mask_mode.by_luminance {
            self.covers.fade(first, 0.0);
        }
        if !effects.mask_mode.is_inverse {
            self.clips.push(match mask {
                [Item { command: Command::Fill(fill), .. }] => {
                    Clip { path: fill.path.clone(), transform: fill.transform, rule: fill.rule }
                }
                _ => {
                    let bounds = mask.iter().map(|item| item.bounds).reduce(|a, b| a.union(b));
                    Clip::to_rect(bounds.unwrap_or_default(), Affine::IDENTITY)
                }
            });
        }
        Ok(kept)
    }
}

/// Whether a group is too simple to spell anything, as a glow is.
fn is_plain_shape(group: &Group) -> bool {
    let elements = |item: &Item| match ItemParts::of(&item.command)?.0 {
        ItemParts::Contours(path) => Some(path.elements().len()),
        ItemParts::Glyphs(_) => None,
    };
    let count: Option<usize> = group.items.iter().chain(group.effects.mask.iter().flatten()).map(elements).sum();
    count.is_some_and(|count| count <= MAX_SIMPLE_ELEMENTS)
}
