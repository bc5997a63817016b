//! Which contour of one figure turns into which of the other.

use kurbo::Point;

use super::polyline::Polyline;

/// So many contours a side are compared each with each. More are first divided by position.
const GROUP: usize = 32;

/// A contour as the matching sees it.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    index: usize,
    centre: Point,
    /// The root of its prominence.
    size: f64,
}

impl Candidate {
    /// Stands for the contour at `index`, with `centre` in coordinates that both sides share.
    pub fn new(index: usize, polyline: &Polyline, centre: Point) -> Self {
        Self { index, centre, size: polyline.prominence().sqrt() }
    }

    /// Halfway through, a pair has this much more area than two contours that shrink and grow. Distance discounts it.
    fn affinity(&self, other: &Self) -> f64 {
        let reach = self.size.midpoint(other.size);
        self.size * other.size * reach / (reach * reach + self.centre.distance_squared(other.centre)).sqrt()
    }
}

/// Pairs the indices of as many candidates as the smaller side has. Both sides come largest first.
pub(super) fn pair(mut sides: [Vec<Candidate>; 2]) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    let [old, new] = sides.each_mut().map(Vec::as_mut_slice);
    if old.len().max(new.len()) > GROUP {
        // Contours that are far larger than the rest belong together wherever they lie.
        let count_large = |side: &[Candidate]| {
            side.iter().take(GROUP).take_while(|candidate| candidate.size > 4.0 * side[side.len() / 2].size).count()
        };
        let count = count_large(old).max(count_large(new)).min(old.len()).min(new.len());
        let ((large_old, old), (large_new, new)) = (old.split_at_mut(count), new.split_at_mut(count));
        pair_group(large_old, large_new, &mut pairs);
        pair_by_halves(old, new, true, &mut pairs);
    } else {
        pair_group(old, new, &mut pairs);
    }
    pairs
}

/// Splits both sides at their medians, across and down by turns, so that neighbours get neighbouring partners.
fn pair_by_halves(old: &mut [Candidate], new: &mut [Candidate], across: bool, pairs: &mut Vec<[usize; 2]>) {
    if old.len().min(new.len()) <= GROUP / 4 {
        return pair_group(old, new, pairs);
    }
    let key = |candidate: &Candidate| if across { candidate.centre.x } else { candidate.centre.y };
    let [old, new] = [old, new].map(|side| {
        side.sort_by(|a, b| key(a).total_cmp(&key(b)));
        side.split_at_mut(side.len() / 2)
    });
    pair_by_halves(old.0, new.0, !across, pairs);
    pair_by_halves(old.1, new.1, !across, pairs);
}

/// Swaps partners while that improves a pair, until the summed affinity stops rising.
fn pair_group(old: &[Candidate], new: &[Candidate], pairs: &mut Vec<[usize; 2]>) {
    let swapped = old.len() > new.len();
    let (few, mut many) = if swapped { (new, old.to_vec()) } else { (old, new.to_vec()) };
    for _ in 0..8 {
        let mut traded = false;
        for mine in 0..few.len() {
            for other in 0..many.len() {
                let gain = |candidate: &Candidate| candidate.affinity(&many[other]) - candidate.affinity(&many[mine]);
                if gain(&few[mine]) > few.get(other).map_or(0.0, gain) + 1e-12 {
                    many.swap(mine, other);
                    traded = true;
                }
            }
        }
        if !traded {
            break;
        }
    }
    pairs.extend(few.iter().zip(many).map(|(a, b)| if swapped { [b.index, a.index] } else { [a.index, b.index] }));
}
