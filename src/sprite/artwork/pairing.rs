//! Which patch turns into which.
//!
//! Patches of one name pair first, and then those that are much alike in place, size, shape and colour, and the two
//! bodies. What is left of the silhouettes shares its area. Then less alike details pair, and the rest
//! shrink and grow.

use kurbo::Shape;

use super::brush::{difference, plain_color};
use super::lone::{Lone, lone_patches};
use super::order::{Stacking, stack};
use super::patch::{Patch, Patches};
use super::shares::{self, Share};

// What counts against a pair.
/// The distance between the two, for their size.
const DISTANCE_COST: f64 = 2.4;
/// The logarithm of the ratio of their sizes.
const SIZE_COST: f64 = 1.0;
/// Likewise of their perimeters for their size, which tells a blob from a twig.
const SHAPE_COST: f64 = 1.2;
const COLOR_COST: f64 = 1.2;
/// One being a stroke, or a part of the silhouette, while the other is not.
const KIND_COST: f64 = 0.6;
/// Two patches that cost less than this are taken for one thing, and pair before anything else is decided.
const ALIKE: f64 = 1.3;
/// A patch that has this share of a silhouette is a body, which stays whole unless it is very unlike the other's.
const BODY: f64 = 0.36;
const UNLIKE_BODIES: f64 = 3.0;
/// Two details that cost more than this shrink and grow instead.
const UNLIKE: f64 = 1.9;
/// What is left of two silhouettes is not shared if one has this many times the area of the other, for its picture.
const MAX_GROWTH: f64 = 8.0;

/// The way of one patch, or of a share of one, through a morph.
pub(super) enum PatchChange {
    Pair(Box<[Share; 2]>),
    Lone(Box<Lone>),
}

impl PatchChange {
    fn share(&self, side: usize) -> Option<&Share> {
        match self {
            Self::Pair(shares) => Some(&shares[side]),
            Self::Lone(lone) => (lone.side == side).then_some(&lone.share),
        }
    }

    /// The index of its patch on a side.
    fn index(&self, side: usize) -> Option<usize> {
        self.share(side).map(|(index, _)| *index)
    }

    pub fn area_on(&self, side: usize) -> f64 {
        self.share(side).map_or(0.0, |(_, patch)| patch.region.area)
    }

    fn area(&self) -> f64 {
        self.area_on(0) + self.area_on(1)
    }
}

/// Every patch's change, back to front, and whether both ends have their order kept by that.
pub(super) fn changes(sides: &[Patches; 2]) -> (Vec<PatchChange>, bool) {
    let mut pairer = Pairer::new(sides);
    if sides.iter().any(is_plain) && !sides.iter().all(is_lines) {
        // All the parts of a shape or a word look alike, so only their names and their order matter.
        pairer.pair_most_alike(0.0, |_| false);
    } else {
        pairer.pair_most_alike(ALIKE, |_| true);
        pairer.pair_most_alike(UNLIKE_BODIES, |free| free.is_body);
    }
    pairer.pair_silhouettes();
    pairer.pair_most_alike(UNLIKE, |_| true);
    let pairs = pairer.pairs;
    let lone = (0..2).flat_map(|side| lone_patches(sides, side, &pairs));
    let mut changes: Vec<PatchChange> = lone.map(|lone| PatchChange::Lone(lone.into())).collect();
    changes.extend(pairs.into_iter().map(|pair| PatchChange::Pair(pair.into())));
    // Where the order is free, small things are better seen in front.
    changes.sort_by(|a, b| b.area().total_cmp(&a.area()));
    stack(changes, |upper, lower| {
        (0..2).any(|side| upper.index(side).zip(lower.index(side)).is_some_and(|(a, b)| sides[side].covers(a, b)))
    })
}

/// Whether it is a silhouette of one colour, with no more on it than a cube has.
fn is_plain(side: &Patches) -> bool {
    let color = |index: usize| plain_color(&side.all[index].brush);
    side.silhouette().all(|index| color(index) == color(0)) && side.hosts.iter().flatten().count() <= 2
}

fn is_lines(side: &Patches) -> bool {
    side.all.iter().all(|patch| patch.centre_line.is_some())
}

struct Pairer<'a> {
    sides: &'a [Patches; 2],
    /// The patches that have no partner yet.
    free: [Vec<PatchFeatures<'a>>; 2],
    stacking: Stacking,
    pairs: Vec<[Share; 2]>,
}

impl<'a> Pairer<'a> {
    fn new(sides: &'a [Patches; 2]) -> Self {
        let free =
            sides.each_ref().map(|side| (0..side.all.len()).map(|index| PatchFeatures::of(side, index)).collect());
        Self { sides, free, stacking: Stacking::new(sides), pairs: Vec::new() }
    }

    /// Pairs free patches by name, and then those that are `wanted` and cost less than `most`: the largest and most
    /// alike first, unless that would upset the order of others.
    fn pair_most_alike(&mut self, most: f64, is_wanted: impl Fn(&PatchFeatures) -> bool) {
        let candidate = |old: &PatchFeatures, new: &PatchFeatures| {
            let is_named = old.patch.id.is_some() && old.patch.id == new.patch.id;
            let cost = (is_named || is_wanted(old) && is_wanted(new)).then(|| old.cost(new))?;
            let merit = (old.size * new.size).ln() / 2.0 - cost;
            (is_named || cost < most).then_some((is_named, merit, [old.index, new.index]))
        };
        let [old, new] = &self.free;
        let mut candidates: Vec<_> =
            old.iter().flat_map(|old| new.iter().filter_map(|new| candidate(old, new))).collect();
        candidates.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        for (is_named, _, pair) in candidates {
            let is_free = |side: usize| self.free[side].binary_search_by_key(&pair[side], |free| free.index).is_ok();
            if is_free(0) && is_free(1) && (is_named || self.stacking.allows(pair)) {
                self.add([0, 1].map(|side| (pair[side], self.sides[side].all[pair[side]].clone())));
            }
        }
    }

    /// Gives partners to what is left of the silhouettes, since the picture would fall apart if that shrank away.
    fn pair_silhouettes(&mut self) {
        let left = self.free.each_ref().map(|free| Vec::from_iter(free.iter().filter(|free| free.is_silhouette)));
        let [old, new] = left.each_ref().map(|left| left.iter().map(|free| free.size.powi(2)).sum::<f64>());
        if !self.pairs.is_empty() && old.max(new) > MAX_GROWTH * old.min(new) || left.iter().any(Vec::is_empty) {
            return;
        }
        if self.sides.iter().all(is_lines) || left[0].len() == left[1].len() && !self.sides.iter().any(is_plain) {
            return self.pair_most_alike(f64::INFINITY, |free| free.is_silhouette);
        }
        // Letters have to part, but the layers of a picture do not.
        let is_layered = !self.sides.iter().all(is_plain);
        let mut pairs = Vec::new();
        shares::pair(
            left.map(|left| left.iter().map(|free| (free.index, free.patch.clone())).collect()),
            is_layered,
            &mut pairs,
        );
        for pair in pairs {
            self.add(pair);
        }
    }

    fn add(&mut self, pair: [Share; 2]) {
        for (free, (index, _)) in self.free.iter_mut().zip(&pair) {
            free.retain(|free| free.index != *index);
        }
        self.stacking.join([pair[0].0, pair[1].0]);
        self.pairs.push(pair);
    }
}

/// What patches are compared by. Places and sizes are shares of the whole picture's.
struct PatchFeatures<'a> {
    index: usize,
    patch: &'a Patch,
    centre: kurbo::Point,
    size: f64,
    /// Its perimeter for its size.
    thinness: f64,
    is_silhouette: bool,
    is_body: bool,
}

impl<'a> PatchFeatures<'a> {
    fn of(side: &'a Patches, index: usize) -> Self {
        let patch = &side.all[index];
        let (region, whole) = (&patch.region, side.bounds);
        let silhouette: f64 = side.silhouette().map(|index| side.all[index].region.area).sum();
        let offset = region.bounds.center() - whole.center();
        Self {
            index,
            patch,
            centre: kurbo::Point::new(offset.x / whole.width(), offset.y / whole.height()),
            size: (region.area / whole.area()).sqrt(),
            thinness: region.path.perimeter(1e-2 * region.area.sqrt()) / region.area.sqrt(),
            is_silhouette: side.hosts[index].is_none(),
            is_body: side.hosts[index].is_none() && region.area >= BODY * silhouette,
        }
    }

    fn cost(&self, other: &Self) -> f64 {
        let unlike_kinds = u8::from(self.patch.centre_line.is_some() != other.patch.centre_line.is_some())
            + u8::from(self.is_silhouette != other.is_silhouette);
        DISTANCE_COST * self.centre.distance(other.centre) / (0.3 + self.size.midpoint(other.size))
            + SIZE_COST * (self.size / other.size).ln().abs()
            + SHAPE_COST * (self.thinness / other.thinness).ln().abs()
            + COLOR_COST * difference(&self.patch.brush, &other.patch.brush)
            + KIND_COST * f64::from(unlike_kinds)
    }
}
