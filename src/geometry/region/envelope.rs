//! The smooth top and bottom of a region, between which another outline can be stretched.

use kurbo::{BezPath, Line, PathEl, Point, Size};

use super::Region;

/// The region is measured along this many upright lines on each side of its middle.
const COLUMNS: i32 = 6;
/// What is stretched between the two keeps at least this share of its height.
const LEAST_HEIGHT: f64 = 0.3;

/// Two parabolas in the unit square of a region's bounds.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// The coefficients of 1, x and x², where x runs from -1 to 1.
    top: [f64; 3],
    bottom: [f64; 3],
}

impl Region {
    pub fn envelope(&self) -> Envelope {
        let (bounds, mut columns) = (self.bounds, Vec::new());
        for x in (-COLUMNS..=COLUMNS).map(|column| f64::from(column) / (f64::from(COLUMNS) + 0.5)) {
            let across = bounds.center().x + x * bounds.width() / 2.0;
            let line = Line::new((across, bounds.y0 - bounds.height()), (across, bounds.y1 + bounds.height()));
            let hits = self.path.segments().flat_map(|segment| segment.intersect_line(line));
            let ys = hits.map(|hit| [3.0 * hit.line_t - 1.0; 2]);
            columns.push((x, ys.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0])));
        }
        // Least squares. Over points that are symmetric about 0, the terms 1, x and x² - mean(x²) are orthogonal.
        let mean_square = columns.iter().map(|(x, _)| x * x).sum::<f64>() / columns.len() as f64;
        let [top, bottom] = [0, 1].map(|edge| {
            let fit = |term: &dyn Fn(f64) -> f64| {
                columns.iter().map(|(x, ys)| term(*x) * ys[edge]).sum::<f64>()
                    / columns.iter().map(|(x, _)| term(*x).powi(2)).sum::<f64>()
            };
            let curvature = fit(&|x| x * x - mean_square);
            [fit(&|_| 1.0) - curvature * mean_square, fit(&|x| x), curvature]
        });
        Envelope { top, bottom }
    }
}

impl Envelope {
    /// Moves the points of a path in a box of `size` up or down, this share of the way to where they would be if the
    /// box were bent into the envelope. Upright lines stay upright, so a letter stays a letter.
    pub fn bend(&self, path: &mut BezPath, size: Size, share: f64) {
        if size.is_zero_area() {
            return;
        }
        let bend = |point: &mut Point| {
            let x = 2.0 * point.x / size.width - 1.0;
            let [top, bottom] = [self.top, self.bottom].map(|[a, b, c]| (a + x * (b + x * c)).clamp(0.0, 1.0));
            let bent = top.midpoint(bottom) + (point.y / size.height - 0.5) * (bottom - top).max(LEAST_HEIGHT);
            point.y += share * (bent * size.height - point.y);
        };
        for element in path.elements_mut() {
            match element {
                PathEl::MoveTo(end) | PathEl::LineTo(end) => bend(end),
                PathEl::QuadTo(handle, end) => [handle, end].into_iter().for_each(bend),
                PathEl::CurveTo(first, second, end) => [first, second, end].into_iter().for_each(bend),
                PathEl::ClosePath => {}
            }
        }
    }
}
