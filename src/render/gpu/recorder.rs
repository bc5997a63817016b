//! Gathers a frame's own commands into few submissions, and reads back how the frame went.
//!
//! When one of vello's buffers overflows it reports success and leaves its target as it was. So a pixel of each target
//! is marked before its pass. If the mark is still there at the end of the frame, that pass drew nothing.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use wgpu::{Buffer, BufferAsyncError, BufferUsages, CommandEncoder, SubmissionIndex, Texture};

use super::Gpu;
use super::device::{DeviceFailed, MAX_FRAME_TIME, MAX_SHADER_TIME};
use super::parts::PixelRect;
use crate::display::Shading;

/// A colour with no alpha. vello writes zeros for an empty pixel, and a false alarm would only cost time.
const MARK: [u8; 4] = [201, 17, 93, 0];
const MARKED: PixelRect = PixelRect::whole(1, 1);
/// The room for each mark and each shader's flag in a receipt. DirectX copies a texture only to such offsets.
const SLOT: u64 = 512;

pub struct Recorder {
    pub gpu: Arc<Gpu>,
    encoder: Option<CommandEncoder>,
    marked: Vec<Texture>,
    /// The shaders that have been recorded, each with the flag that it raises if it loops for too long.
    shaders: Vec<(Arc<Shading>, Buffer)>,
    /// The buffer of a receipt that has been read.
    spare: Option<Buffer>,
}

/// A submitted frame's marks and flags, and perhaps its pixels, on their way back from the GPU.
pub struct Receipt {
    buffer: Buffer,
    submission: SubmissionIndex,
    mapping: Receiver<Result<(), BufferAsyncError>>,
    is_mapped: bool,
    marks: usize,
    shaders: Vec<Arc<Shading>>,
    pixels: PixelRect,
}

/// What a receipt says.
pub struct FrameOutcome {
    pub has_overflowed: bool,
    pub endless_shaders: Vec<Arc<Shading>>,
}

impl Receipt {
    /// How long a window lets the frame take.
    pub fn time_limit(&self) -> Duration {
        if self.shaders.is_empty() { MAX_FRAME_TIME } else { MAX_SHADER_TIME }
    }
}

impl Recorder {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, encoder: None, marked: Vec::new(), shaders: Vec::new(), spare: None }
    }

    pub fn encoder(&mut self) -> &mut CommandEncoder {
        self.encoder.get_or_insert_with(|| self.gpu.device.raw.create_command_encoder(&Default::default()))
    }

    /// Submits what has been recorded. vello submits for itself, so this must come before a pass that uses the results.
    pub fn flush(&mut self) {
        if let Some(encoder) = self.encoder.take() {
            self.gpu.device.queue.submit([encoder.finish()]);
        }
    }

    /// Call it just before vello draws on `target`, and leave that pixel alone for the rest of the frame.
    pub fn mark(&mut self, target: &Texture) {
        self.gpu.device.write(target, MARKED, &MARK);
        self.marked.push(target.clone());
    }

    pub fn watch_shader(&mut self, shading: Arc<Shading>, flag: Buffer) {
        self.shaders.push((shading, flag));
    }

    /// Forgets the passes so far, whose results will not be used.
    pub fn discard_marks(&mut self) {
        self.flush();
        self.marked.clear();
    }

    /// Submits the rest of the frame, and asks for its receipt with all of `pixels`.
    pub fn finish(&mut self, pixels: Option<&Texture>) -> Receipt {
        let (marked, shaders) = (std::mem::take(&mut self.marked), std::mem::take(&mut self.shaders));
        let rect = pixels.map_or(PixelRect::whole(0, 0), PixelRect::of_texture);
        let slots = (marked.len() + shaders.len()) as u64 * SLOT;
        let size = (slots + u64::from(stride(rect)) * u64::from(rect.height)).max(SLOT);
        let spare = self.spare.take().filter(|buffer| buffer.size() >= size);
        let buffer = spare.unwrap_or_else(|| self.gpu.device.buffer(size, BufferUsages::MAP_READ));

        let encoder = self.encoder();
        let mut copy = |texture: &Texture, rect: PixelRect, offset: u64| {
            let layout =
                wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(stride(rect)), rows_per_image: None };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(rect.corner_in(texture), destination, rect.extent());
        };
        for (texture, slot) in marked.iter().zip(0..) {
            copy(texture, MARKED, slot * SLOT);
        }
        if let Some(texture) = pixels {
            copy(texture, rect, slots);
        }
        for ((_, flag), slot) in shaders.iter().zip(marked.len() as u64..) {
            encoder.copy_buffer_to_buffer(flag, 0, &buffer, slot * SLOT, 4);
        }
        let submission = self.gpu.device.queue.submit(self.encoder.take().map(CommandEncoder::finish));

        let (mapped, mapping) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(mapped.send(result)));
        let shaders = shaders.into_iter().map(|(shading, _)| shading).collect();
        Receipt { buffer, submission, mapping, is_mapped: false, marks: marked.len(), shaders, pixels: rect }
    }

    /// Whether the receipt had arrived when the device was last polled.
    pub fn has_arrived(&self, receipt: &mut Receipt) -> Result<bool, DeviceFailed> {
        if let Ok(result) = receipt.mapping.try_recv() {
            result.map_err(|error| self.gpu.device.fail(error))?;
            receipt.is_mapped = true;
        }
        Ok(receipt.is_mapped)
    }

    pub fn wait_for(&self, receipt: &mut Receipt, limit: Option<Duration>) -> Result<(), DeviceFailed> {
        let device = &self.gpu.device;
        device.wait(Some(receipt.submission.clone()), limit)?;
        // Another thread's poll may be the one that delivers it, a moment later.
        let result = receipt.mapping.recv_timeout(MAX_FRAME_TIME).map_err(|error| device.fail(error))?;
        result.map_err(|error| device.fail(error))?;
        receipt.is_mapped = true;
        Ok(())
    }

    /// Reads a receipt that has arrived. Unless a pass overflowed, it visits the rows of its pixels from the top.
    pub fn read(&mut self, receipt: Receipt, mut visit: impl FnMut(&[u8])) -> Result<FrameOutcome, DeviceFailed> {
        let Receipt { buffer, marks, shaders, pixels, .. } = receipt;
        let bytes = buffer.get_mapped_range(..).map_err(|error| self.gpu.device.fail(error))?;
        let (slots, rows) = bytes.split_at((marks + shaders.len()) * SLOT as usize);
        let words = || slots.chunks(SLOT as usize).map(|slot| &slot[..4]);
        let mut outcome =
            FrameOutcome { has_overflowed: words().take(marks).any(|word| word == MARK), endless_shaders: Vec::new() };
        for (shading, flag) in shaders.into_iter().zip(words().skip(marks)) {
            let is_endless = flag != [0; 4];
            self.gpu.shaders.lock().note_finished(&shading, is_endless);
            outcome.endless_shaders.extend(is_endless.then_some(shading));
        }
        if !outcome.has_overflowed {
            for y in 0..pixels.height as usize {
                visit(&rows[y * stride(pixels) as usize..][..pixels.width as usize * 4]);
            }
        }
        drop(bytes);
        buffer.unmap();
        self.spare = Some(buffer);
        self.gpu.device.check().map(|()| outcome)
    }
}

fn stride(rect: PixelRect) -> u32 {
    (rect.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
