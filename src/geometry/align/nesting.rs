//! Which contours of a figure lie in which, and which of them may be reversed without changing what is filled.

use std::ops::Range;

use super::outline::Outline;

/// The number of even rows on which contours are compared.
const ROWS: usize = 61;
/// Rows are left out until they cross no more edges than this, and a few for each edge.
const MAX_CROSSINGS: usize = 100_000;
/// Less of the view than this is rounding noise.
const NO_AREA: f64 = 1e-9;

/// What a contour is to the others of its figure.
#[derive(Clone, Copy, Default)]
pub(super) struct Role {
    /// The contour next outside it, which comes earlier in the list.
    pub parent: Option<usize>,
    pub is_hole: bool,
    /// Whether it may be reversed on its own.
    pub is_free: bool,
}

/// Makes solids run clockwise and holes the other way, as far as the fill rule allows. `outlines` are largest first.
pub(super) fn orient(outlines: &mut [Outline], even_odd: bool) -> Vec<Role> {
    let Survey { parents, mut clusters } = Survey::of(outlines);
    let leaders: Vec<usize> = (0..outlines.len()).map(|index| clusters.leader(index)).collect();
    let mut members = vec![0; outlines.len()];
    leaders.iter().for_each(|&leader| members[leader] += 1);
    let mut roles: Vec<Role> = Vec::with_capacity(outlines.len());
    for (index, (parent, leader)) in parents.into_iter().zip(leaders).enumerate() {
        let outline = &outlines[index];
        let is_free = even_odd || members[leader] == 1 || outline.is_flat();
        let (is_hole, reverse) = if is_free {
            let is_hole = even_odd && outline.is_loop() && parent.is_some_and(|parent| !roles[parent].is_hole);
            (is_hole, is_hole != (outline.area < 0.0))
        } else {
            // Under the nonzero rule, contours that overlap can only be reversed all together.
            let reverse = if leader == index { outline.area < 0.0 } else { outlines[leader].reversed };
            (outline.area.abs() > NO_AREA && reverse != (outline.area < 0.0), reverse)
        };
        if reverse {
            outlines[index].reverse();
        }
        roles.push(Role { parent, is_hole, is_free });
    }
    roles
}

/// What scanning a figure along rows tells of it.
struct Survey {
    parents: Vec<Option<usize>>,
    clusters: Clusters,
}

struct Crossing {
    x: f64,
    outline: usize,
    winding: i32,
}

impl Survey {
    fn of(outlines: &[Outline]) -> Self {
        let count = outlines.len();
        let mut survey = Self { parents: vec![None; count], clusters: Clusters((0..count).collect()) };
        if count < 2 {
            return survey;
        }
        // A contour's parent is the one round it where it is widest.
        let mut widest = vec![0.0; count];
        let mut windings = vec![0; count];
        for row in crossings(outlines) {
            let mut inside: Vec<usize> = Vec::new();
            for (crossing, next) in row.iter().zip(row.iter().skip(1).chain(row.last())) {
                windings[crossing.outline] += crossing.winding;
                match inside.binary_search(&crossing.outline) {
                    Ok(at) if windings[crossing.outline] == 0 => _ = inside.remove(at),
                    Ok(_) => {}
                    Err(at) => {
                        survey.clusters.join(crossing.outline, *inside.last().unwrap_or(&crossing.outline));
                        inside.insert(at, crossing.outline);
                    }
                }
                if let Some((&smallest, outer)) = inside.split_last()
                    && next.x - crossing.x > widest[smallest]
                {
                    widest[smallest] = next.x - crossing.x;
                    survey.parents[smallest] = outer.last().copied();
                }
            }
        }
        // A contour that no row showed might overlap any other.
        if outlines.iter().zip(widest).any(|(outline, width)| width == 0.0 && outline.area.abs() > NO_AREA) {
            survey.clusters.0.fill(0);
        }
        survey
    }
}

/// Where each row crosses the outlines, from left to right.
fn crossings(outlines: &[Outline]) -> Vec<Vec<Crossing>> {
    let edges = || {
        outlines.iter().enumerate().flat_map(|(index, outline)| {
            let points = outline.stations.iter().map(|station| station.point);
            points.clone().zip(points.cycle().skip(1)).map(move |(a, b)| (index, a, b))
        })
    };
    let crossed = |rows: &[f64], a: f64, b: f64| -> Range<usize> {
        rows.partition_point(|&y| y < a.min(b))..rows.partition_point(|&y| y < a.max(b))
    };
    let rows = rows(outlines);
    let (needed, allowed) = edges().fold((0, MAX_CROSSINGS), |(needed, allowed), (_, a, b)| {
        (needed + crossed(&rows, a.y, b.y).len(), allowed + 4)
    });
    let rows: Vec<f64> = rows.into_iter().step_by(needed / allowed + 1).collect();
    let mut crossings: Vec<Vec<Crossing>> = rows.iter().map(|_| Vec::new()).collect();
    for (outline, a, b) in edges() {
        for row in crossed(&rows, a.y, b.y) {
            let x = a.x + (rows[row] - a.y) / (b.y - a.y) * (b.x - a.x);
            crossings[row].push(Crossing { x, outline, winding: if a.y < b.y { 1 } else { -1 } });
        }
    }
    crossings.iter_mut().for_each(|row| row.sort_by(|a, b| a.x.total_cmp(&b.x)));
    crossings
}

/// The heights of the rows: even ones, and as few more as it takes to cross the middle half of every outline.
fn rows(outlines: &[Outline]) -> Vec<f64> {
    let middle = |outline: &Outline| outline.bounds.inflate(0.0, -outline.bounds.height() / 4.0);
    let mut middles: Vec<_> = outlines.iter().map(middle).collect();
    middles.sort_by(|a, b| a.y1.total_cmp(&b.y1));
    let mut rows = Vec::new();
    for middle in middles {
        if rows.last().is_none_or(|&row| row < middle.y0) {
            rows.push(middle.y1);
        }
    }
    rows.extend((0..ROWS).map(|row| (row as f64 + 0.5) / ROWS as f64));
    rows.sort_by(f64::total_cmp);
    rows
}

/// Sets of contours that overlap, as a disjoint-set forest. The first, and so largest, member leads each.
struct Clusters(Vec<usize>);

impl Clusters {
    fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b)] = a.min(b);
    }
}
