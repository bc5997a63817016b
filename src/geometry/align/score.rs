//! Scoring how a morph looks, on a few in-between frames of very low resolution.

use kurbo::Point;

/// The side of a frame, in cells.
const SIDE: usize = 48;
const TIMES: [f64; 4] = [0.17, 0.39, 0.61, 0.83];

/// A closed polygon whose corners each move from one point of the unit square to another.
pub(super) type MovingPolygon = Vec<[Point; 2]>;

/// The winding number at each cell of a grid over the unit square.
#[derive(Clone)]
struct WindingGrid([[i8; SIDE]; SIDE]);

impl WindingGrid {
    const BLANK: Self = Self([[0; SIDE]; SIDE]);

    /// Draws on a blank frame.
    fn draw(&mut self, polygons: &[MovingPolygon], t: f64) {
        // The grid is slightly askew, or level and upright edges would cross whole rows of cells at once.
        let cell = |&[from, to]: &[Point; 2]| {
            let (Point { x, y }, span) = (from.lerp(to, t), (SIDE - 4) as f64);
            let (x, y) = (x.clamp(0.0, 1.0), y.clamp(0.0, 1.0));
            (x * span + y * 3.0, y * span + x * 3.0)
        };
        for polygon in polygons {
            let mut previous = polygon.last().map(cell).unwrap_or_default();
            for corner in polygon.iter().map(cell) {
                let (winding, (x0, y0), (x1, y1)) =
                    if previous.0 < corner.0 { (1, previous, corner) } else { (-1, corner, previous) };
                let slope = (y1 - y0) / (x1 - x0);
                for column in x0 as u8 + 1..x1 as u8 + 1 {
                    let row = (y0 + slope * (f64::from(column) - x0)) as u8;
                    let cell = &mut self.0[usize::from(row)][usize::from(column)];
                    *cell = cell.wrapping_add(winding);
                }
                previous = corner;
            }
        }
        // So far each cell holds the change from the one above.
        let mut sums = [0_i8; SIDE];
        for row in &mut self.0 {
            sums.iter_mut().zip(&*row).for_each(|(sum, change)| *sum = sum.wrapping_add(*change));
            *row = sums;
        }
    }

    fn add(&mut self, other: &Self, times: i8) {
        for (cell, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *cell = cell.wrapping_add(other.wrapping_mul(times));
        }
    }

    fn count(&self, test: impl Fn(i8) -> bool) -> f64 {
        self.count_with(self, |winding, _| test(winding))
    }

    /// Counts column by column in bytes, which compiles to wide instructions.
    fn count_with(&self, other: &Self, test: impl Fn(i8, i8) -> bool) -> f64 {
        let mut columns = [0_u8; SIDE];
        for (mine, theirs) in self.0.iter().zip(&other.0) {
            for column in 0..SIDE {
                columns[column] += u8::from(test(mine[column], theirs[column]));
            }
        }
        columns.into_iter().map(u32::from).sum::<u32>().into()
    }

    fn changes(&self, other: &Self) -> f64 {
        self.count_with(other, |a, b| (a != 0) != (b != 0))
    }
}

/// The winding numbers of some contours at each of the in-between times. Those of several contours add up.
#[derive(Clone)]
pub(super) struct Coverage {
    frames: [WindingGrid; TIMES.len()],
    /// Per frame, the cells in loops that a contour has tied in itself.
    loops: [f64; TIMES.len()],
}

impl Coverage {
    pub const BLANK: Self = Self { frames: [WindingGrid::BLANK; TIMES.len()], loops: [0.0; TIMES.len()] };

    pub fn of(polygons: &[MovingPolygon]) -> Box<Self> {
        let mut coverage = Box::new(Self::BLANK);
        coverage.frames.iter_mut().zip(TIMES).for_each(|(frame, t)| frame.draw(polygons, t));
        coverage
    }

    /// Finds the loops in the coverage of one contour, which should wind once round its inside, or back round a hole.
    pub fn count_loops(&mut self, is_hole: bool) {
        let proper = if is_hole { -1 } else { 1 };
        self.loops = self.frames.each_ref().map(|frame| frame.count(|winding| (winding != 0) & (winding != proper)));
    }

    pub fn is_tangled(&self) -> bool {
        self.loops.iter().any(|&cells| cells > 0.0)
    }

    pub fn add(&mut self, other: &Self) {
        self.add_times(other, 1);
    }

    pub fn remove(&mut self, other: &Self) {
        self.add_times(other, -1);
    }

    #[inline]
    fn add_times(&mut self, other: &Self, times: i8) {
        self.frames.iter_mut().zip(&other.frames).for_each(|(mine, theirs)| mine.add(theirs, times));
        self.loops.iter_mut().zip(other.loops).for_each(|(mine, theirs)| *mine += f64::from(times) * theirs);
    }
}

/// Compares the in-between frames with the two ends of their morph.
pub(super) struct Scorer {
    ends: [WindingGrid; 2],
    /// The area that each frame would have if it changed evenly.
    areas: [f64; TIMES.len()],
    /// The cells that differ between the ends, which any morph must sweep.
    difference: f64,
}

/// What is wrong with a morph. Areas are fractions of the area that it should have.
#[derive(Clone, Copy)]
pub(super) struct Faults {
    /// Grows with the loops in contours, steeply at first, since even a small one catches the eye.
    pub tangles: f64,
    /// The mean area of holes that have strayed out of their solids or into each other, where they would be filled.
    pub strays: f64,
    /// The worst shortfall of area.
    pub collapse: f64,
    /// The area that changes on the way, as a multiple of what must.
    pub swept: f64,
}

impl Scorer {
    pub fn new(polygons: &[MovingPolygon]) -> Self {
        let mut ends = [WindingGrid::BLANK; 2];
        ends.iter_mut().zip([0.0, 1.0]).for_each(|(frame, t)| frame.draw(polygons, t));
        let [old, new] = ends.each_ref().map(|frame| frame.count(|winding| winding != 0));
        // The floors keep a handful of cells from deciding anything.
        let areas = TIMES.map(|t| (old + t * (new - old)).max(SIDE as f64));
        Self { difference: ends[0].changes(&ends[1]).max(4.0 * SIDE as f64), ends, areas }
    }

    pub fn faults(&self, coverage: &Coverage) -> Faults {
        let mut faults = Faults { tangles: 0.0, strays: 0.0, collapse: 0.0, swept: 0.0 };
        let mut previous = &self.ends[0];
        for ((frame, loops), area) in coverage.frames.iter().zip(coverage.loops).zip(self.areas) {
            let inverted = frame.count(|winding| winding < 0);
            faults.tangles += (loops / area).sqrt() / TIMES.len() as f64;
            faults.strays += inverted / area / TIMES.len() as f64;
            faults.collapse = faults.collapse.max(1.0 - frame.count(|winding| winding != 0) / area);
            faults.swept += frame.changes(previous);
            previous = frame;
        }
        faults.swept = (faults.swept + previous.changes(&self.ends[1])) / self.difference;
        faults
    }
}

impl Faults {
    pub fn total(&self) -> f64 {
        2.0 * self.tangles + 4.0 * self.strays + self.collapse + 0.1 * self.swept
    }

    /// Whether the morph is too good to be worth improving.
    pub fn are_slight(&self) -> bool {
        self.tangles == 0.0 && self.strays == 0.0 && self.collapse < 0.06 && self.swept < 1.6
    }
}
