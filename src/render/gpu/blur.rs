//! Blurs, which are gathered while a frame is planned and then drawn side by side, so that many need one pass of vello.

use kurbo::Affine;
use wgpu::{BufferUsages, Texture, TextureFormat};

use super::GpuOp;
use super::filter::TextureFilter;
use super::parts::{MAX_SIDE, PixelRect, TILE};
use super::recorder::Recorder;
use crate::render::plan::{Blur, DrawOp, Layer, OpKind, PixelView, rectangle};

/// Between the two passes of a blur, where eight bits would band its faint rim.
const PRECISE: TextureFormat = TextureFormat::Rgba16Float;

pub struct BlurJob {
    pub ops: Vec<GpuOp>,
    pub view: PixelView,
    pub blur: Blur,
    /// Where the result goes, premultiplied.
    pub target: Texture,
    /// Its ops show only blurs of a lesser depth.
    pub depth: usize,
}

/// Jobs that share a texture, each with its place there.
pub struct BlurAtlas<'a> {
    pub view: PixelView,
    jobs: Vec<(&'a BlurJob, PixelRect)>,
}

impl<'a> BlurAtlas<'a> {
    pub fn of_one(job: &'a BlurJob) -> Self {
        let PixelView { width, height, .. } = job.view;
        Self { view: PixelView::whole(width, height), jobs: vec![(job, PixelRect::whole(width, height))] }
    }

    /// Lays the jobs out in rows, the tallest first.
    pub fn pack(jobs: &'a [BlurJob]) -> Vec<Self> {
        let mut jobs: Vec<_> = jobs.iter().collect();
        jobs.sort_by_key(|job| std::cmp::Reverse(job.view.height));
        let mut atlases: Vec<Self> = Vec::new();
        for job in jobs {
            match atlases.last_mut().and_then(|atlas| Some((atlas.next_place(job.view)?, atlas))) {
                Some((place, atlas)) => {
                    atlas.view.width = atlas.view.width.max(place.x + place.width);
                    atlas.view.height = atlas.view.height.max(place.y + place.height);
                    atlas.jobs.push((job, place));
                }
                None => atlases.push(Self::of_one(job)),
            }
        }
        atlases
    }

    /// Beside the last job, or else at the start of a new row.
    fn next_place(&self, PixelView { width, height, .. }: PixelView) -> Option<PixelRect> {
        let (_, last) = self.jobs.last()?;
        let corners =
            [((last.x + last.width).next_multiple_of(TILE), last.y), (0, self.view.height.next_multiple_of(TILE))];
        let (x, y) = corners.into_iter().find(|(x, y)| x + width <= MAX_SIDE && y + height <= MAX_SIDE)?;
        Some(PixelRect { x, y, width, height })
    }

    /// The ops of all the jobs, each moved to its place and clipped to it.
    pub fn ops(&self) -> Vec<GpuOp> {
        let mut ops = Vec::new();
        for (job, place) in &self.jobs {
            let bounds = place.rect();
            let to_place = job.view.transform.then_translate(bounds.origin().to_vec2());
            let layer = Layer { clip: Some(rectangle(bounds, Affine::IDENTITY)), ..Layer::default() };
            ops.push(DrawOp { bounds, kind: OpKind::Push(layer) });
            for (_, op) in job.view.cull(&job.ops) {
                let op = op.transformed(to_place);
                ops.push(DrawOp { bounds: op.bounds.intersect(bounds), ..op });
            }
            ops.push(DrawOp { bounds, kind: OpKind::Pop });
        }
        ops
    }

    /// Blurs each job's part of `drawn`, which has straight alpha, into that job's target.
    pub fn record_blurs(&self, recorder: &mut Recorder, drawn: &Texture) {
        for (BlurJob { blur, target, .. }, place) in &self.jobs {
            let tint = blur.tint.map_or([-1.0; 4], |tint| tint.premultiply().components);
            let rect = [place.x, place.y, place.width, place.height].map(|length| length as f32);
            // The shader's struct must be at least 48 bytes long, so a short kernel gets zeros at both ends.
            let settings = [&tint[..], &rect, &[0.0; 2], &blur.kernel(), &[0.0; 2]].concat();
            let settings = recorder.gpu.device.filled_buffer(bytemuck::cast_slice(&settings), BufferUsages::STORAGE);
            let between = recorder.gpu.device.texture(place.width, place.height, PRECISE);
            TextureFilter::BlurAcross.record(recorder, drawn, Some(&settings), &between);
            TextureFilter::BlurDown.record(recorder, &between, Some(&settings), target);
        }
    }
}
