//! Trim paths, which sort their ends, cut fills too, and may run across shapes that different styles paint.

use std::ops::Range;

use kurbo::BezPath;

use super::job::LayerReader;
use super::json::Json;
use super::shapes::ShapeItem;
use super::signal::Signal;
use crate::geometry::{Measure, Trim, TrimMode};
use crate::source::Result;

/// One trim, and the shapes that it cuts.
pub struct AppliedTrim {
    trim: Signal<Trim>,
    /// Whether what it leaves always begins where the shapes do.
    pub is_drawn_on: bool,
    /// The indices of the shapes.
    scope: Range<usize>,
    /// Their lengths, if it treats them as one stroke.
    lengths: Option<Signal<Vec<f64>>>,
}

impl LayerReader<'_> {
    /// The trim of these shapes, unless it always leaves them whole.
    pub fn cut(&self, item: &Json, shapes: &mut [ShapeItem]) -> Result<Option<AppliedTrim>> {
        let (start, end) = (self.fraction(item, "s", 0.0)?, self.fraction(item, "e", 1.0)?);
        let (ends, offset) = (start.zip(&end), self.number(item, "o", 0.0)?);
        if shapes.is_empty() || ends.is_always((0.0, 1.0)) || ends.is_always((1.0, 0.0)) {
            return Ok(None);
        }
        self.modify(item, shapes)?;
        let trim = ends.with(&offset, |(start, end), degrees| Trim {
            start: start.min(end),
            end: start.max(end),
            offset: degrees / 360.0,
        });
        let is_drawn_on = offset.is_always(0.0) && (start.is_always(0.0) || end.is_always(0.0));
        let length = |ShapeItem { path, .. }: &ShapeItem| {
            path.map(|path| Measure::new(&path).length()).costing(path.cost.saturating_mul(4))
        };
        let lengths = (item.code("m") == Some(2)).then(|| Signal::all(&shapes.iter().map(length).collect::<Vec<_>>()));
        Ok(Some(AppliedTrim { trim, is_drawn_on, scope: indices(shapes), lengths }))
    }
}

impl AppliedTrim {
    pub fn mode(&self) -> TrimMode {
        if self.lengths.is_some() { TrimMode::Sequential } else { TrimMode::Parallel }
    }

    /// The trim that some of its shapes have, taken by themselves.
    pub fn share(&self, shapes: Range<usize>) -> Signal<Trim> {
        let Some(lengths) = self.lengths.as_ref().filter(|_| shapes != self.scope) else { return self.trim.clone() };
        let own = shapes.start - self.scope.start..shapes.end - self.scope.start;
        self.trim.with(lengths, move |trim, lengths| {
            let [before, length, whole] =
                [0..own.start, own.clone(), 0..lengths.len()].map(|part| lengths[part].iter().sum::<f64>());
            let local = |fraction: f64| ((fraction * whole - before) / length.max(1e-9)).clamp(0.0, 1.0);
            let start = (trim.start + trim.offset).rem_euclid(1.0);
            let end = start + trim.end - trim.start;
            let (start, end) = match (local(start), local(end - 1.0)) {
                _ if trim.is_whole() => (0.0, 1.0),
                (start, 0.0) => (start, local(end)),
                (1.0, wrapped) => (0.0, wrapped),
                across_the_seam => across_the_seam,
            };
            Trim { start, end, offset: 0.0 }
        })
    }

    /// What is left of the shape with this index, for where a story's trim would not do.
    pub fn applied(&self, index: usize, path: &Signal<BezPath>) -> Signal<BezPath> {
        let mode = self.mode();
        let cut = move |path: BezPath, trim| Measure::new(&path).trim(trim, mode);
        path.with(&self.share(index..index + 1), cut).costing(path.cost.saturating_mul(4))
    }
}

pub fn indices(shapes: &[ShapeItem]) -> Range<usize> {
    shapes[0].index..shapes[0].index + shapes.len()
}
