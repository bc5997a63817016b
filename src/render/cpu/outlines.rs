//! The outlines of a frame's ops. They are traced before any band is drawn, so that a shape in several is traced once.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::CpuOp;
use super::damage::Damage;
use crate::render::outline::{ShapeTracer, TracedShape, TracedShapes};
use crate::render::plan::{PixelView, preload};

/// How many ops one thread traces at a time.
const BATCH: usize = 64;

#[derive(Default)]
pub struct OpOutlines(Vec<TracedShapes>);

impl OpOutlines {
    /// Ops that reach no damaged band get no outline.
    pub fn trace(&mut self, ops: &[CpuOp], view: PixelView, damage: &Damage) {
        self.0.resize_with(self.0.len().max(ops.len().div_ceil(BATCH)), TracedShapes::default);
        self.0.par_iter_mut().zip(ops.par_chunks(BATCH)).for_each_init(
            ShapeTracer::default,
            |tracer, (traced, ops)| {
                traced.clear();
                let shapes: SmallVec<[_; BATCH]> =
                    ops.iter().map(|op| op.shape().filter(|_| damage.reaches(op.bounds))).collect();
                preload(shapes.iter().flatten().copied());
                for shape in shapes {
                    match shape {
                        Some(shape) => tracer.trace(shape, view, traced),
                        None => traced.skip(),
                    }
                }
            },
        );
    }

    /// By the op's index.
    pub fn get(&self, index: usize) -> TracedShape<'_> {
        self.0[index / BATCH].get(index % BATCH)
    }
}
