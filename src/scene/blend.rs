//! The picture of a morph, as a weighted list of sides.

use std::sync::Arc;

use kurbo::{Affine, Rect, Size, Vec2};
use peniko::Fill;
use smallvec::{SmallVec, smallvec};

use super::cache::Pair;
use super::mixing::faintest_kept;
use super::{Shown, glide};
use crate::geometry::{Alignment, Contours, presets};
use crate::motion::Ticks;
use crate::sprite::common::{BLEND, DETACHED, VISIBLE};
use crate::sprite::shape::{Drawing, Earlier, Look};
use crate::sprite::{Sizing, layer};
use crate::timeline::{Abroad, Blend, Content, Departure, Moment, Morph, Side, Track};
use crate::value::{Outline, Props, lerp};

/// An interrupted outline is refitted to within this many pixels, so that its segments do not pile up.
const REFIT_ACCURACY: f64 = 0.01;

/// Strokes stick out of their box. So that cutting them off is no jump, a clip is this many pixels wider at either end
/// of a morph, and closes in over this share of the way.
const OVERHANG: f64 = 16.0;
const OVERHANG_LASTS: f64 = 0.08;

/// A blended outline, and what each side strokes of it if that differs.
type Blended = (Arc<Outline>, Option<[Arc<Outline>; 2]>);

pub(super) type Sides = SmallVec<[Side; 1]>;

#[derive(Clone, Copy)]
pub struct Playing<'a> {
    pub morph: &'a Morph,
    /// Eased, so it may overshoot.
    pub progress: f64,
    /// Whether its delay is still running.
    is_waiting: bool,
}

impl Playing<'_> {
    /// The weight of the new side.
    pub fn weight(self) -> f64 {
        self.progress.clamp(0.0, 1.0)
    }
}

impl<'a> Shown<'a> {
    /// The last of its morphs to have begun, which may be over.
    pub(super) fn latest_morph(self) -> Option<&'a Morph> {
        let morphs = &self.instance.morphs;
        if morphs.is_empty() || self.view.is_model {
            return None;
        }
        morphs[..self.known(morphs, |morph| morph.timing.step)].last()
    }

    pub fn playing(self) -> Option<Playing<'a>> {
        let morph = self.latest_morph()?;
        let (animation, elapsed) = (&morph.timing.animation, self.elapsed(&morph.timing));
        (elapsed < animation.length()).then(|| Playing {
            morph,
            progress: self.view.sampler.progress(animation, elapsed).eased,
            is_waiting: elapsed < Ticks::ZERO,
        })
    }

    /// 1 if it is visible and attached, else 0. A morph fades between sides that differ, until a later action sets that.
    pub(super) fn visibility(self, playing: Option<Playing>) -> f64 {
        let own = f64::from(self.get(&VISIBLE) && !self.get(&DETACHED));
        let Some(playing) = playing else { return own };
        let is_set_later = |track: &Track| {
            let known = &track.segments[..self.known(&track.segments, |segment| segment.step)];
            known.last().is_some_and(|last| last.step > playing.morph.timing.step)
        };
        if [&VISIBLE, &DETACHED].into_iter().filter_map(|prop| self.instance.track(prop)).any(is_set_later) {
            return own;
        }
        lerp(self.departure(playing.morph).visibility, own, playing.weight())
    }

    pub(super) fn eve(self, morph: &Morph) -> Moment {
        self.view.sampler.timeline[morph.from].left_at(Moment { ticks: morph.timing.begins, step: morph.timing.step })
    }

    /// The old side of a morph, as it was left.
    pub(super) fn old_side(self, morph: &Morph) -> Self {
        let left = self.eve(morph);
        let waited = Moment { ticks: left.ticks + self.elapsed(&morph.timing).min(Ticks::ZERO), ..left };
        self.view.sampler.view(waited).sprite(morph.from)
    }

    pub(super) fn abroad(self) -> Option<(Abroad, f64)> {
        self.latest_morph().filter(|morph| morph.crosses_over)?;
        let playing = self.playing()?;
        Some((self.departure(playing.morph).abroad?, playing.progress))
    }

    /// What it fills and strokes. During an outline morph, that is the blend.
    pub fn drawing(self, size: Size) -> Drawing {
        match self.playing().filter(|playing| matches!(playing.morph.blend, Blend::Outline(_))) {
            Some(playing) if playing.is_waiting => self.old_side(playing.morph).drawing(size),
            Some(playing) => self.blended_drawing(playing, &self.departure(playing.morph), size, 1.0),
            None => self.own_drawing(size, 1.0),
        }
    }

    /// A shape's outline, or anything else's box.
    pub(super) fn outline(self, size: Size) -> Arc<Outline> {
        match self.instance.kind.shape() {
            Some(_) if self.instance.morphs.is_empty() => self.own_outline(size),
            Some(_) => self.drawing(size).outline,
            None => Outline::new(presets::rect(size, self.get(&layer::RADIUS)), size),
        }
    }

    pub fn own_drawing(self, size: Size, reveal: f64) -> Drawing {
        Drawing { outline: self.own_outline(size), look: self.look(reveal), earlier: None }
    }

    fn look(self, reveal: f64) -> Look {
        Look::read(&super::shown::Content { sprite: self, reveal })
    }

    /// The latest outline is kept, so that one which stands still is built and measured once.
    pub(super) fn own_outline(self, size: Size) -> Arc<Outline> {
        let (kind, props) = (self.instance.kind, self.props());
        let Some(shape) = kind.shape() else { return self.outline(size) };
        if props.units() != Affine::IDENTITY {
            return shape.outline(&props, size);
        }
        let values = kind.own.iter().map(|prop| self.own(prop)).collect();
        let latest = || self.instance.latest_outline.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(latest) = latest().as_ref().filter(|latest| latest.0 == values && latest.1.size == size) {
            return latest.1.clone();
        }
        let outline = shape.outline(&props, size);
        *latest() = Some(Box::new((values, outline.clone())));
        outline
    }

    /// Its picture in a box of this size. The weights add up to 1, and the last side is its own.
    pub(super) fn sides(self, playing: Option<Playing<'a>>, size: Size, reveal: f64) -> Sides {
        let is_rigid = self.instance.kind.picture().is_some_and(|picture| picture.rigid);
        let own = |content, size| Side {
            weight: 1.0,
            is_brief: false,
            is_rigid,
            content,
            size,
            transform: Affine::IDENTITY,
            clip: None,
        };
        let itself = Content::Instance(self.id, self.view.moment);
        let Some(playing) = playing else { return smallvec![own(itself, size)] };
        let Playing { morph, progress, .. } = playing;
        if playing.is_waiting {
            let old = self.old_side(morph);
            return stacker::maybe_grow(128 << 10, 2 << 20, || old.sides(old.playing(), size, reveal));
        }
        let departure = self.departure(morph);
        let left = 1.0 - playing.weight();
        let slack = OVERHANG * (1.0 - left.min(playing.weight()) / OVERHANG_LASTS).max(0.0);
        let clip = (morph.sizing == Sizing::Clip).then(|| size.to_rect().inflate(slack, slack));
        let fit =
            |side: Side, from: Size| side.refitted(from, size, self.anchor_in(size - from), morph.sizing).clipped(clip);
        let fade = |side: &Side| Side {
            weight: side.weight * if side.is_brief { left.powi(6) } else { left },
            ..side.clone()
        };
        let mut sides: Sides = departure.fading.iter().map(|side| fit(fade(side), departure.size)).collect();
        let own = match (&morph.blend, &departure.glide) {
            (Blend::Outline(_), _) => {
                own(Content::Drawing(self.blended_drawing(playing, &departure, size, reveal)), size)
            }
            (_, Some(glide)) => {
                let into_box = |from: Size| fit(own(Content::Pieces(Arc::default()), from), from).transform;
                let new = self.arriving_pieces(morph, departure.own_size, reveal);
                let placed = [departure.size, departure.own_size].map(into_box);
                own(Content::Pieces(glide::blend(glide, new, placed, progress, &morph.timing)), size)
            }
            _ => fit(own(itself, departure.own_size), departure.own_size),
        };
        let weight = 1.0 - sides.iter().map(|side| side.weight).sum::<f64>();
        sides.push(Side { weight, ..own });
        sides
    }

    fn blended_drawing(self, playing: Playing, departure: &Departure, size: Size, reveal: f64) -> Drawing {
        let Some([old, new]) = &departure.drawings else {
            return self.own_drawing(size, reveal);
        };
        let mut look = self.look(reveal);
        let rules = fill_rules([old, new], look.rule);
        let shading =
            |drawing: &Drawing| if drawing.outline.figure.details.is_some() { drawing.look.shading } else { 0.0 };
        (look.rule, look.shading) = (rules[1], lerp(shading(old), shading(new), playing.weight()));
        let (outline, outlines) =
            self.aligned(playing, departure, size, &look).unwrap_or_else(|| (self.own_outline(size), None));
        let pen = if old.look.stroke.is_none() { look.pen.clone() } else { old.look.pen.following(&look.pen) };
        if new.look.stroke.is_none() {
            look.pen = pen.clone();
        }
        let differs = rules[0] != rules[1] || outlines.is_some() || pen != look.pen && !look.stroke.is_none();
        let earlier =
            differs.then(|| Box::new(Earlier { weight: 1.0 - playing.weight(), rule: rules[0], pen, outlines }));
        Drawing { outline, look, earlier }
    }

    fn aligned(self, playing: Playing, departure: &Departure, size: Size, look: &Look) -> Option<Blended> {
        let had_direction = departure.drawings.as_ref()?[0].look.has_direction();
        self.with_alignment(playing.morph, departure, |alignment| {
            let blend = |contours| Outline::new(alignment.blend(playing.progress, size, contours), size);
            // Dashes, heads and cuts depend on where each side's contours start and which way they run.
            let differ =
                !look.stroke.is_none() && (had_direction || look.has_direction() || alignment.strokes_differ());
            (blend(Contours::All), differ.then(|| [Contours::From, Contours::To].map(blend)))
        })
    }

    /// `None` unless the morph pairs the points of two outlines.
    pub(super) fn with_alignment<T>(
        self,
        morph: &Morph,
        departure: &Departure,
        read: impl FnOnce(&Alignment) -> T,
    ) -> Option<T> {
        let (Blend::Outline(Some(pairing)), Some(ends)) = (&morph.blend, &departure.drawings) else {
            return None;
        };
        // With no fill to keep, contours are as free to be reversed as under the even-odd rule.
        let is_unfilled = ends.iter().all(|end| end.look.fill.is_none());
        let even_odd = fill_rules(ends.each_ref(), ends[1].look.rule).map(|rule| is_unfilled || rule == Fill::EvenOdd);
        let pair = || Pair { outlines: ends.each_ref().map(|end| end.outline.clone()), even_odd, pairing: *pairing };
        let sampler = self.view.sampler;
        let entry = sampler.cache.entry(&departure.aligned, even_odd, pair, !sampler.in_memo());
        entry.alignment.get().map(read)
    }

    pub(super) fn departure(self, morph: &Morph) -> Arc<Departure> {
        let sampler = self.view.sampler;
        sampler.remember(&morph.departure, || {
            let (old, new) = (sampler.view(self.eve(morph)).sprite(morph.from), self.arrived(morph));
            let mut departure = Departure {
                size: old.size(),
                own_size: new.size(),
                blend_mode: old.get(&BLEND).into(),
                visibility: old.visibility(old.playing()),
                ..Departure::default()
            };
            let mut sides = old.sides(old.playing(), departure.size, 1.0).into_vec();
            // Only a side that fills the box can go on as part of the blend. Any other fades out.
            let last = sides.pop_if(|side| !matches!(morph.blend, Blend::Fade) && side.is_from(morph.from));
            match (&morph.blend, last) {
                (Blend::Outline(_), last) => {
                    let mut drawing = match last.as_ref().map(|side| &side.content) {
                        Some(Content::Drawing(drawing)) => drawing.clone(),
                        _ => old.own_drawing(departure.size, 1.0),
                    };
                    if old.playing().is_some() {
                        drawing.outline =
                            Outline::new(drawing.outline.figure.simplified(REFIT_ACCURACY), drawing.outline.size);
                    }
                    // Two looks cannot go on as one, so the picture that had both covers the change to the stronger.
                    if let Some(earlier) = drawing.earlier.take() {
                        sides.extend(last.map(|side| Side { is_brief: true, ..side }));
                        if earlier.weight > 0.5 {
                            (drawing.look.rule, drawing.look.pen) = (earlier.rule, earlier.pen);
                        }
                    }
                    departure.drawings = Some([drawing, new.own_drawing(departure.own_size, 1.0)]);
                }
                (Blend::Pieces, last) => {
                    departure.glide = Some(glide::prepare(old, last, &new.pieces(departure.own_size, 1.0, true)))
                }
                (Blend::Children(pairs), Some(_)) => departure.children = old.leftovers(pairs),
                (Blend::Children(_) | Blend::Same | Blend::Fade, _) => {}
            }
            departure.fading = pruned(sides);
            departure.abroad = morph.crosses_over.then(|| {
                let coordinates = old.coordinates();
                let anchor = old.units() * coordinates;
                Abroad {
                    to_screen: old.parent_to_canvas(true) * old.carry(anchor),
                    anchor,
                    coordinates,
                    opacity: old.bridged_opacity(),
                }
            });
            Arc::new(departure)
        })
    }

    /// This sprite as it will be when a morph ends, so that the morph's last frame is its picture then.
    pub(super) fn arrived(self, morph: &Morph) -> Self {
        let (sampler, timing) = (self.view.sampler, &morph.timing);
        if timing.animation.is_endless() {
            return sampler.view(Moment { ticks: timing.begins, step: timing.step }).model().sprite(self.id);
        }
        let morphs = &self.instance.morphs;
        let next =
            morphs.get(morphs.partition_point(|other| other.timing.step <= timing.step)).map(|next| next.timing.step);
        let cut_short = next.or(self.instance.end.map(|end| end.step)).map_or(u32::MAX, |step| step - 1);
        let step = sampler
            .timeline
            .last_step_before(timing.end(), timing.step, self.instance.cycle)
            .min(cut_short)
            .max(timing.step);
        sampler.view(Moment { ticks: timing.end(), step }).sprite(self.id)
    }

    /// The opacity that the layers around it give it, on its way from another parent too.
    pub(super) fn bridged_opacity(self) -> f64 {
        let here = self.outer_opacity();
        self.abroad().map_or(here, |(abroad, progress)| lerp(abroad.opacity, here, progress.clamp(0.0, 1.0)))
    }
}

/// The rule of each side of an outline morph, whose new side has `rule` now. A side with no fill takes the other's.
fn fill_rules([old, new]: [&Drawing; 2], rule: Fill) -> [Fill; 2] {
    match (old.look.fill.is_none(), new.look.fill.is_none()) {
        (true, _) => [rule; 2],
        (false, true) => [old.look.rule; 2],
        (false, false) => [old.look.rule, rule],
    }
}

/// Drops the faintest sides, and shares their weight among the others.
fn pruned(mut sides: Vec<Side>) -> Vec<Side> {
    let total = |sides: &[Side]| sides.iter().map(|side| side.weight).sum::<f64>();
    let (before, faintest) = (total(&sides), faintest_kept(sides.iter().map(|side| side.weight)));
    sides.retain(|side| side.weight >= faintest);
    let gain = before / total(&sides);
    sides.iter_mut().for_each(|side| side.weight *= gain);
    sides
}

impl Side {
    fn is_from(&self, old: crate::timeline::InstanceId) -> bool {
        match self.content {
            Content::Instance(id, _) => {
                id == old && (self.is_rigid || self.transform == Affine::IDENTITY && self.clip.is_none())
            }
            Content::Drawing(_) | Content::Pieces(_) => true,
        }
    }

    /// This side of a box of size `from`, in a box of size `to`. `shift` keeps it on the anchor.
    fn refitted(self, from: Size, to: Size, shift: Vec2, sizing: Sizing) -> Self {
        let fills_box = self.size == from && self.transform == Affine::IDENTITY && self.clip.is_none();
        let factor = |from: f64, to: f64| if from > 1e-9 { to / from } else { 1.0 };
        let change = match sizing {
            Sizing::Resize | Sizing::Auto if self.is_rigid => Affine::translate(shift),
            Sizing::Resize | Sizing::Auto if fills_box && matches!(self.content, Content::Instance(..)) => {
                return Self { size: to, ..self };
            }
            Sizing::Clip | Sizing::None => Affine::translate(shift),
            Sizing::Resize | Sizing::Auto | Sizing::Scale => {
                let stretch = Affine::scale_non_uniform(factor(from.width, to.width), factor(from.height, to.height));
                // An axis of no extent cannot be stretched, so it stays on the anchor.
                stretch.then_translate(Vec2::new(
                    if from.width > 1e-9 { 0.0 } else { shift.x },
                    if from.height > 1e-9 { 0.0 } else { shift.y },
                ))
            }
        };
        Self {
            transform: change * self.transform,
            clip: self.clip.map(|clip| change.transform_rect_bbox(clip)),
            ..self
        }
    }

    fn clipped(self, to: Option<Rect>) -> Self {
        Self { clip: [self.clip, to].into_iter().flatten().reduce(|a, b| a.intersect(b)), ..self }
    }
}
