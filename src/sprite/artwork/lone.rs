//! The patches that find no partner, and so shrink to a point or grow out of one.

use kurbo::{Point, Rect};
use peniko::Color;

use super::brush::plain_color;
use super::patch::Patches;
use super::shares::Share;
use crate::geometry::fit_rect;

pub(super) struct Lone {
    /// The side that has it.
    pub side: usize,
    pub share: Share,
    pub anchor: Anchor,
    /// Whether it, and all that shrinks with it, lies on a patch that stays.
    pub is_detail: bool,
}

/// The point about which a patch is scaled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    /// Where it is on each side.
    pub points: [Point; 2],
    /// What the other side has there.
    pub color: Option<Color>,
}

/// The patches of one side that are in none of the `pairs`. Those that overlap share an anchor, so that a face grows as
/// a whole. It rides on the pair that they lie on, or else on the nearest.
pub(super) fn lone_patches(sides: &[Patches; 2], side: usize, pairs: &[[Share; 2]]) -> Vec<Lone> {
    let (own, other) = (&sides[side], &sides[1 - side]);
    let mut is_lone = vec![true; own.all.len()];
    for pair in pairs {
        is_lone[pair[side].0] = false;
    }
    let mut lone = Vec::new();
    for (bounds, members) in clusters(own, &is_lone) {
        let centre = bounds.center();
        let host = own.hosts[members[0]].filter(|host| !is_lone[*host]);
        let is_detail = members.iter().all(|&member| own.hosts[member].is_some());
        let distance = |pair: &&[Share; 2]| {
            let bounds = pair[side].1.region.bounds;
            centre.distance(nearest_in(bounds, centre)) + 0.1 * centre.distance(bounds.center())
        };
        let carriers = pairs.iter().filter(|pair| host.is_none_or(|host| pair[side].0 == host));
        let (point, color) = match carriers.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(pair) => {
                let (from, to) = (&pair[side].1, &pair[1 - side].1);
                let point = carried(centre, from.region.bounds, to.region.bounds);
                (to.region.nearest_inside(point), Some(plain_color(&to.brush)))
            }
            None => (carried(centre, own.bounds, other.bounds), None),
        };
        let anchor = Anchor { points: if side == 0 { [centre, point] } else { [point, centre] }, color };
        lone.extend(members.into_iter().map(|index| Lone {
            side,
            share: (index, own.all[index].clone()),
            anchor,
            is_detail,
        }));
    }
    lone
}

/// The bounds and the members, back to front, of each set of lone patches that lie on one another.
fn clusters(patches: &Patches, is_lone: &[bool]) -> Vec<(Rect, Vec<usize>)> {
    let mut clusters: Vec<(Rect, Vec<usize>)> = Vec::new();
    for index in (0..is_lone.len()).filter(|&index| is_lone[index]) {
        let (mut bounds, mut members) = (patches.all[index].region.bounds, vec![index]);
        // Parts of the silhouette that only overlap stay apart, or a whole picture would grow out of one point.
        let is_under = |lower: &usize| patches.hosts[index].is_some() && patches.beneath[index].contains(lower);
        let touched = |(_, members): &mut (Rect, Vec<usize>)| members.iter().any(is_under);
        for (more_bounds, more) in clusters.extract_if(.., touched) {
            bounds = bounds.union(more_bounds);
            members.extend(more);
        }
        members.sort_unstable();
        clusters.push((bounds, members));
    }
    clusters
}

/// Where a point in one rectangle is in another.
fn carried(point: Point, from: Rect, to: Rect) -> Point {
    nearest_in(to, fit_rect(from, to) * point)
}

fn nearest_in(rect: Rect, point: Point) -> Point {
    Point::new(point.x.max(rect.x0).min(rect.x1), point.y.max(rect.y0).min(rect.y1))
}
