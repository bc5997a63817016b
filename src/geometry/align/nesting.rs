//! Which contours of a figure lie in which, and which of them may be reversed without changing what is filled.

use std::ops::Range;

use super::polyline::Polyline;

/// The number of even rows on which contours are compared.
const ROWS: usize = 61;
/// Rows are left out until they cross no more edges than this, and a few for each edge.
const MAX_CROSSINGS: usize = 100_000;
/// Less of the view than this is rounding noise.
const NO_AREA: f64 = 1e-9;

/// What a contour is to the others of its figure.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    /// The contour next outside it, which comes earlier in the list.
    pub parent: Option<usize>,
    pub is_hole: bool,
    /// Whether it may be reversed on its own.
    pub is_free: bool,
}

/// Makes solids run clockwise and holes the other way, as far as the fill rule allows. `polylines` are largest first.
pub(super) fn orient(polylines: &mut [Polyline], even_odd: bool) -> Vec<Nesting> {
    let Scan { parents, mut overlaps } = Scan::of(polylines);
    let leaders: Vec<usize> = (0..polylines.len()).map(|index| overlaps.leader(index)).collect();
    let mut members = vec![0; polylines.len()];
    leaders.iter().for_each(|&leader| members[leader] += 1);
    let mut nestings: Vec<Nesting> = Vec::with_capacity(polylines.len());
    for (index, (parent, leader)) in parents.into_iter().zip(leaders).enumerate() {
        let polyline = &polylines[index];
        let is_free = even_odd || members[leader] == 1 || polyline.is_flat();
        let (is_hole, reverse) = if is_free {
            let is_hole = even_odd && polyline.is_loop() && parent.is_some_and(|parent| !nestings[parent].is_hole);
            (is_hole, is_hole != (polyline.area < 0.0))
        } else {
            // Under the nonzero rule, contours that overlap can only be reversed all together.
            let reverse = if leader == index { polyline.area < 0.0 } else { polylines[leader].reversed };
            (polyline.area.abs() > NO_AREA && reverse != (polyline.area < 0.0), reverse)
        };
        if reverse {
            polylines[index].reverse();
        }
        nestings.push(Nesting { parent, is_hole, is_free });
    }
    nestings
}

/// What scanning a figure along rows tells of it.
struct Scan {
    parents: Vec<Option<usize>>,
    overlaps: OverlapSets,
}

struct RowCrossing {
    x: f64,
    polyline: usize,
    winding: i32,
}

impl Scan {
    fn of(polylines: &[Polyline]) -> Self {
        let count = polylines.len();
        let mut scan = Self { parents: vec![None; count], overlaps: OverlapSets((0..count).collect()) };
        if count < 2 {
            return scan;
        }
        // A contour's parent is the one round it where it is widest.
        let mut widest = vec![0.0; count];
        let mut windings = vec![0; count];
        for row in crossings(polylines) {
            let mut inside: Vec<usize> = Vec::new();
            for (crossing, next) in row.iter().zip(row.iter().skip(1).chain(row.last())) {
                windings[crossing.polyline] += crossing.winding;
                match inside.binary_search(&crossing.polyline) {
                    Ok(at) if windings[crossing.polyline] == 0 => _ = inside.remove(at),
                    Ok(_) => {}
                    Err(at) => {
                        scan.overlaps.join(crossing.polyline, *inside.last().unwrap_or(&crossing.polyline));
                        inside.insert(at, crossing.polyline);
                    }
                }
                if let Some((&smallest, outer)) = inside.split_last()
                    && next.x - crossing.x > widest[smallest]
                {
                    widest[smallest] = next.x - crossing.x;
                    scan.parents[smallest] = outer.last().copied();
                }
            }
        }
        // A contour that no row showed might overlap any other.
        if polylines.iter().zip(widest).any(|(polyline, width)| width == 0.0 && polyline.area.abs() > NO_AREA) {
            scan.overlaps.0.fill(0);
        }
        scan
    }
}

/// Where each row crosses the contours, from left to right.
fn crossings(polylines: &[Polyline]) -> Vec<Vec<RowCrossing>> {
    let edges = || {
        polylines.iter().enumerate().flat_map(|(index, polyline)| {
            let points = polyline.waypoints.iter().map(|waypoint| waypoint.point);
            points.clone().zip(points.cycle().skip(1)).map(move |(a, b)| (index, a, b))
        })
    };
    let crossed = |rows: &[f64], a: f64, b: f64| -> Range<usize> {
        rows.partition_point(|&y| y < a.min(b))..rows.partition_point(|&y| y < a.max(b))
    };
    let rows = rows(polylines);
    let (needed, allowed) = edges().fold((0, MAX_CROSSINGS), |(needed, allowed), (_, a, b)| {
        (needed + crossed(&rows, a.y, b.y).len(), allowed + 4)
    });
    let rows: Vec<f64> = rows.into_iter().step_by(needed / allowed + 1).collect();
    let mut crossings: Vec<Vec<RowCrossing>> = rows.iter().map(|_| Vec::new()).collect();
    for (polyline, a, b) in edges() {
        for row in crossed(&rows, a.y, b.y) {
            let x = a.x + (rows[row] - a.y) / (b.y - a.y) * (b.x - a.x);
            crossings[row].push(RowCrossing { x, polyline, winding: if a.y < b.y { 1 } else { -1 } });
        }
    }
    crossings.iter_mut().for_each(|row| row.sort_by(|a, b| a.x.total_cmp(&b.x)));
    crossings
}

/// The heights of the rows: even ones, and as few more as it takes to cross the middle half of every contour.
fn rows(polylines: &[Polyline]) -> Vec<f64> {
    let middle = |polyline: &Polyline| polyline.bounds.inflate(0.0, -polyline.bounds.height() / 4.0);
    let mut middles: Vec<_> = polylines.iter().map(middle).collect();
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
struct OverlapSets(Vec<usize>);

impl OverlapSets {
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
