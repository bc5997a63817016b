//! Pictures that fade into one another.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fade_through::{fade_item, fade_rival_texts};
use crate::display::{Command, Effects, Item};
use crate::timeline::{ActionIndex, Faded, Side};

/// However often a morph is interrupted, it keeps only this many fading pictures.
const MAX_PICTURES: usize = 8;
/// Anything fainter is left out.
pub(crate) const INVISIBLE: f64 = 1.0 / 1024.0;

/// The least of these weights that is worth keeping.
pub(crate) fn faintest_kept(weights: impl Iterator<Item = f64>) -> f64 {
    let mut weights: Vec<f64> = weights.collect();
    weights.sort_by(|a, b| b.total_cmp(a));
    weights.dedup();
    weights.get(MAX_PICTURES - 1).map_or(INVISIBLE, |weight| weight.max(INVISIBLE))
}

/// `first` in its order, with what only `second` has put in after whatever comes before it there.
pub fn weave<T, K: Eq + Hash>(first: Vec<T>, second: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let shared: FxHashSet<K> = first.iter().map(&key).collect();
    let mut following: FxHashMap<Option<K>, Vec<T>> = FxHashMap::default();
    let mut run = following.entry(None).or_default();
    for item in second {
        match key(&item) {
            key if shared.contains(&key) => run = following.entry(Some(key)).or_default(),
            _ => run.push(item),
        }
    }
    let mut woven = following.remove(&None).unwrap_or_default();
    for item in first {
        let after = following.remove(&Some(key(&item)));
        woven.push(item);
        woven.extend(after.into_iter().flatten());
    }
    woven
}

/// Gathers neighbours that are fading into one true mix, so that the background never shows through two opaque ones.
#[derive(Default)]
pub(crate) struct FadeMixer {
    pictures: Vec<(f64, ActionIndex, Vec<Item>)>,
}

impl FadeMixer {
    /// Where to paint something of this weight. Things of one weight and generation form one picture.
    pub fn target<'a>(&'a mut self, weight: f64, generation: ActionIndex, out: &'a mut Vec<Item>) -> &'a mut Vec<Item> {
        if let Some(index) = self.pictures.iter().position(|picture| (picture.0, picture.1) == (weight, generation)) {
            return &mut self.pictures[index].2;
        }
        if weight >= 1.0 || weight + self.pictures.iter().map(|picture| picture.0).sum::<f64>() > 1.0 + 1e-6 {
            self.finish(out);
        }
        if weight >= 1.0 { out } else { &mut self.pictures.push_mut((weight, generation, Vec::new())).2 }
    }

    pub fn finish(&mut self, out: &mut Vec<Item>) {
        if !self.pictures.is_empty() {
            mix(self.pictures.drain(..).map(|(weight, _, items)| (weight, items)), out);
        }
    }
}

/// Paints the pieces of a glide.
pub(crate) fn mix_pieces(pieces: &[Faded], out: &mut Vec<Item>) {
    let mut mixer = FadeMixer::default();
    for Faded { weight, generation, piece } in pieces.iter().filter(|faded| faded.weight > 0.0) {
        // Nothing overlaps a text, so there is nothing to mix it with.
        let (mixed, faded) = if piece.kind.is_text() { (1.0, *weight) } else { (*weight, 1.0) };
        let target = mixer.target(mixed, *generation, out);
        for item in &piece.items {
            fade_item(target.push_mut(item.clone()), faded);
        }
    }
    mixer.finish(out);
}

/// Adds the weighted sum of the sides of a morph, in which one side's text gives way to another's.
pub(crate) fn cross_fade(sides: &[Side], mut paint: impl FnMut(&Side) -> Vec<Item>, out: &mut Vec<Item>) {
    let sides: Vec<_> = sides.iter().filter(|side| side.weight > 0.0).collect();
    let mut pictures: Vec<_> = sides.iter().map(|side| (side.weight, paint(side))).collect();
    fade_rival_texts(&mut pictures, |index| sides[index].is_rigid);
    mix(pictures, out);
}

/// Adds the weighted sum of pictures.
pub(crate) fn mix(pictures: impl IntoIterator<Item = (f64, Vec<Item>)>, out: &mut Vec<Item>) {
    let visible = pictures.into_iter().filter(|(weight, items)| *weight > 0.0 && !items.is_empty());
    let mut pictures: Vec<_> = visible.map(|(weight, items)| (weight as f32, items)).collect();
    if let [(opacity, items)] = &mut pictures[..] {
        let first = out.len();
        out.append(items);
        Effects::fading(*opacity).apply(out, first);
    } else if !pictures.is_empty() {
        out.push(Command::Mix(pictures).into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weaving_keeps_each_leftover_after_its_predecessor() {
        let woven = weave("ACN".chars().collect(), "xAyzBC".chars(), |c| *c);
        assert_eq!(String::from_iter(woven), "xAyzBCN");
    }
}
