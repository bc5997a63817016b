//! A listing that is higher than its box shows the lines around its highlight.

use std::ops::Range;

use kurbo::Rect;

use super::highlight::{Band, Highlight, depth_of_lines};
use crate::assets::typeset::{EM, Page};
use crate::value::lerp;

/// In font sizes. A line has faded when it is this far out of the box, and a listing that is no higher does not scroll.
const FADE: f64 = 0.35;

/// Lengths are those of the page.
pub struct Scroll<'a> {
    page: &'a Page,
    /// The stretch of the page that the box shows.
    pub shown: Range<f64>,
}

/// How far down the page so many lines reach. A line that wraps is higher than the others.
pub fn depth(page: &Page, lines: f64) -> f64 {
    depth_of_lines(lines, |lines| page.bottoms[..lines.min(page.bottoms.len())].last().copied().unwrap_or(0.0))
}

impl<'a> Scroll<'a> {
    /// `None` if the page fits in `height`.
    pub fn new(page: &'a Page, highlight: &Highlight, height: f64) -> Option<Self> {
        let spare = page.size.height - height;
        if spare <= FADE * EM {
            return None;
        }
        let line_from = |y: f64| depth(page, page.bottoms.partition_point(|bottom| *bottom < y - 0.01) as f64 + 1.0);
        let last = line_from(spare);
        // The first line that shows is a whole one. Lines that do not fit show from the top.
        let offset = |focus: &Band| {
            let [top, bottom] = [focus.top, focus.bottom].map(|lines| depth(page, lines));
            let centred = (top + bottom - height) / 2.0;
            if centred <= 0.0 { 0.0 } else { line_from(centred).min(top).min(last) }
        };
        let top: f64 = highlight.focuses.iter().map(|focus| focus.strength * offset(focus)).sum();
        Some(Self { page, shown: top..top + height })
    }

    pub fn opacity_of(&self, line: usize) -> f64 {
        let [top, bottom] = [line, line + 1].map(|lines| depth(self.page, lines as f64));
        // A line that wraps to more than the box holds has to overflow it.
        let bottom = bottom.min(top + self.shown.end - self.shown.start);
        let outside = (self.shown.start - top).max(bottom - self.shown.end);
        (1.0 - outside / (FADE * EM)).clamp(0.0, 1.0)
    }

    /// The bar that says which part is shown, just right of `x`.
    pub fn thumb(&self, x: f64) -> Rect {
        let Range { start, end } = self.shown;
        let along = |y: f64| lerp(start, end, (y / self.page.size.height).min(1.0));
        Rect::new(x, along(start), x + 0.16 * EM, along(end))
    }
}
