//! Whole frames on the GPU: into memory, which waits for each, and for a window, which waits for none.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use wgpu::Texture;

use super::filter::TextureFilter;
use super::parts::{MAX_SIDE, PixelRect};
use super::passes::Passes;
use super::recorder::{FrameOutcome, Receipt};
use super::{DrawFailure, Gpu, GpuOp, GpuPicture};
use crate::display::DisplayList;
use crate::render::cpu::CpuRenderer;
use crate::render::plan::{PixelView, Planner};
use crate::render::{Graphics, RenderError, ScreenStatus};

/// A frame that still overflows in this many more halves is left to the CPU.
const MAX_EXTRA_HALVINGS: u32 = 6;
/// With this many of a window's frames unfinished, the next one waits its turn.
const MAX_FRAMES_IN_FLIGHT: usize = 2;

pub struct GpuRenderer {
    graphics: Graphics,
    passes: Passes,
    planner: Planner<GpuPicture>,
    ops: Vec<GpuOp>,
    target: Option<Texture>,
    /// The frame as video planes.
    planes: Option<Texture>,
    in_flight: VecDeque<FrameInFlight>,
    /// The number of ops in the window's latest frame to overflow.
    overflowed_ops: usize,
}

/// A window's frame whose receipt has not been read.
struct FrameInFlight {
    receipt: Receipt,
    extra_halvings: u32,
    ops: usize,
    /// When its receipt was first found missing.
    awaited_since: Option<Instant>,
}

impl GpuRenderer {
    /// Every device can make a texture with this side, and read back its planes in one buffer.
    pub const MAX_VIDEO_SIDE: u32 = 8192;

    pub fn new(gpu: Arc<Gpu>, graphics: &Graphics) -> Self {
        Self {
            graphics: graphics.clone(),
            passes: Passes::new(gpu, graphics),
            planner: Planner::new(graphics),
            ops: Vec::new(),
            target: None,
            planes: None,
            in_flight: VecDeque::new(),
            overflowed_ops: 0,
        }
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.passes.recorder.gpu
    }

    /// Whether the latest frame has a coarser picture in place of one that a later frame will have.
    pub fn is_provisional(&self) -> bool {
        self.planner.is_provisional
    }

    pub fn encode(&mut self, list: &DisplayList) -> Option<usize> {
        self.plan(list).ok()?;
        let segments = self.passes.encode(&self.ops, PixelView::whole(list.width, list.height));
        self.planner.forget_blurs();
        segments
    }

    /// Replaces `pixels` with rows of RGBA8 with straight alpha.
    ///
    /// It draws and reads a piece at a time, since the largest frame is more than a texture or a buffer need hold.
    pub fn read_rgba(&mut self, list: &DisplayList, pixels: &mut Vec<u8>) -> Result<(), DrawFailure> {
        let stride = list.width as usize * 4;
        pixels.resize(stride * list.height as usize, 0);
        let spans = |length: u32| (0..length).step_by(MAX_SIDE as usize).map(move |at| (at, MAX_SIDE.min(length - at)));
        for (y, height) in spans(list.height) {
            for (x, width) in spans(list.width) {
                let mut at = y as usize * stride + x as usize * 4;
                self.read(list, PixelRect { x, y, width, height }, None, |row| {
                    pixels[at..][..row.len()].copy_from_slice(row);
                    at += stride;
                })?;
            }
        }
        Ok(())
    }

    /// Fills planes as [`Yuv`](crate::render::Yuv) has them. Converting first leaves three eighths as much to read back.
    pub fn read_yuv(&mut self, list: &DisplayList, has_alpha: bool, planes: &mut [u8]) -> Result<(), DrawFailure> {
        let width = list.width.next_multiple_of(2);
        let height = (planes.len() as u32).div_ceil(width * 4);
        let texture = self.passes.recorder.gpu.device.reuse_texture(&mut self.planes, width, height);
        let filter = if has_alpha { TextureFilter::YuvWithAlpha } else { TextureFilter::YuvOverBlack };
        let mut rows = planes.chunks_mut(width as usize * 4);
        self.read(list, PixelRect::whole(list.width, list.height), Some((filter, &texture)), |texels| {
            let row = rows.next().unwrap_or_default();
            row.copy_from_slice(&texels[..row.len()]);
        })
    }

    /// Draws a part of a frame, in ever more passes until all of them fit, and visits its rows or those of a conversion.
    fn read(
        &mut self,
        list: &DisplayList,
        part: PixelRect,
        conversion: Option<(TextureFilter, &Texture)>,
        mut visit: impl FnMut(&[u8]),
    ) -> Result<(), DrawFailure> {
        for extra_halvings in 0..=MAX_EXTRA_HALVINGS {
            self.passes.extra_halvings = extra_halvings;
            self.plan(list)?;
            let mut drawn = self.draw(list, part)?;
            let recorder = &mut self.passes.recorder;
            if let Some((filter, converted)) = conversion {
                filter.record(recorder, &drawn, None, converted);
                drawn = converted.clone();
            }
            let mut receipt = recorder.finish(Some(&drawn));
            recorder.wait_for(&mut receipt, None)?;
            let outcome = recorder.read(receipt, &mut visit)?;
            if self.accept(outcome)? {
                return Ok(());
            }
        }
        Err(DrawFailure::Overflow)
    }

    /// Draws a window's frame, which must have some area. `fallback` draws one that does not fit.
    pub fn begin_frame(&mut self, list: &DisplayList, fallback: &mut CpuRenderer) -> Result<Texture, DrawFailure> {
        self.plan(list)?;
        // What overflowed is taken to be gone once the frame holds something quite different.
        if !(self.overflowed_ops / 2..=self.overflowed_ops * 2).contains(&self.ops.len()) {
            self.passes.extra_halvings = 0;
        }
        let whole = PixelRect::whole(list.width, list.height);
        match self.draw(list, whole) {
            Err(DrawFailure::Overflow) => {
                let target = self.target(whole);
                self.gpu().device.write(&target, whole, fallback.render(list)?);
                self.planner.is_provisional |= fallback.is_provisional();
                Ok(target)
            }
            drawn => drawn,
        }
    }

    /// Copies the frame to the window's texture, if it has one just now, and submits the rest of it.
    pub fn end_frame(&mut self, frame: &Texture, surface: Option<&Texture>) {
        if let Some(surface) = surface {
            TextureFilter::Present.record(&mut self.passes.recorder, frame, None, surface);
        }
        let (receipt, extra_halvings) = (self.passes.recorder.finish(None), self.passes.extra_halvings);
        self.in_flight.push_back(FrameInFlight { receipt, extra_halvings, ops: self.ops.len(), awaited_since: None });
    }

    /// Reads the receipts that have arrived, without waiting for any.
    pub fn check_frames(&mut self) -> Result<ScreenStatus, DrawFailure> {
        if self.in_flight.is_empty() {
            self.gpu().device.check()?;
            return Ok(ScreenStatus::Idle);
        }
        // Taken before polling, so that a process that was itself stopped meanwhile does not blame the device.
        let now = Instant::now();
        self.gpu().device.poll()?;
        let mut are_right = true;
        while let Some(mut frame) = self.in_flight.pop_front() {
            if !self.passes.recorder.has_arrived(&mut frame.receipt)? {
                if now - *frame.awaited_since.get_or_insert(now) > frame.receipt.time_limit() {
                    return Err(self.gpu().device.fail_as_hung().into());
                }
                self.in_flight.push_front(frame);
                break;
            }
            let outcome = self.passes.recorder.read(frame.receipt, |_| {})?;
            if outcome.has_overflowed {
                self.passes.extra_halvings = self.passes.extra_halvings.max(frame.extra_halvings + 1);
                self.overflowed_ops = frame.ops;
            }
            are_right &= self.accept(outcome)?;
        }
        Ok(match self.in_flight.len() {
            _ if !are_right => ScreenStatus::Outdated,
            0 => ScreenStatus::Idle,
            MAX_FRAMES_IN_FLIGHT.. => ScreenStatus::Busy,
            _ => ScreenStatus::Unchecked,
        })
    }

    /// Whether the frame came out right. If not, it forgets what the next attempt must not use.
    fn accept(&mut self, FrameOutcome { has_overflowed, endless_shaders }: FrameOutcome) -> Result<bool, RenderError> {
        for shading in &endless_shaders {
            let fault = self.gpu().shaders.lock().endless();
            self.graphics.shader_failed(shading, fault)?;
        }
        if has_overflowed {
            self.planner.forget_blurs();
        }
        Ok(!has_overflowed && endless_shaders.is_empty())
    }

    fn plan(&mut self, list: &DisplayList) -> Result<(), DrawFailure> {
        self.gpu().device.check()?;
        Ok(self.planner.plan(list, &mut self.passes, &mut self.ops)?)
    }

    /// Draws a part of the latest plan. Returns a texture with straight alpha.
    fn draw(&mut self, list: &DisplayList, part: PixelRect) -> Result<Texture, DrawFailure> {
        let target = self.target(part);
        let view = part.of(PixelView::whole(list.width, list.height));
        let outcome = match self.passes.extra_halvings {
            0..=MAX_EXTRA_HALVINGS => self.passes.draw(&self.ops, view, list.background, &target),
            _ => {
                self.passes.discard_blurs();
                Err(DrawFailure::Overflow)
            }
        };
        outcome.map(|()| target).inspect_err(|_| self.planner.forget_blurs())
    }

    fn target(&mut self, PixelRect { width, height, .. }: PixelRect) -> Texture {
        self.passes.recorder.gpu.device.reuse_texture(&mut self.target, width, height)
    }
}
