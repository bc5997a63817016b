//! Finding a GPU, and moving pixels to and from it.

use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock, mpsc};

use wgpu::{
    Adapter, Buffer, BufferUsages, Extent3d, Instance, Origin3d, Surface, Texture, TextureFormat, TextureUsages,
};

use super::parts::Part;
use crate::render::{Backend, RenderError};

/// The only format that vello draws in.
pub const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// Asking Vulkan loads every installed driver, which takes longer than drawing a slide on the CPU. On Linux no driver
/// can reach hardware without one of these devices: a DRM render node, or NVIDIA's, WSL's or Mali's own.
pub fn may_have_hardware() -> bool {
    let is_render_node = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"renderD");
    !cfg!(target_os = "linux")
        || fs::read_dir("/dev/dri").is_ok_and(|entries| entries.flatten().any(is_render_node))
        || ["/dev/nvidiactl", "/dev/dxg", "/dev/mali0"].iter().any(|device| Path::new(device).exists())
}

pub fn instance() -> Instance {
    Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

pub fn adapter(instance: &Instance, backend: Backend, surface: Option<&Surface<'_>>) -> Result<Adapter, RenderError> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: surface,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| RenderError::NoGpu)?;
    let emulated = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    if emulated && backend != Backend::Gpu { Err(RenderError::NoGpu) } else { Ok(adapter) }
}

/// A wgpu device whose failures are errors and not panics.
pub struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong. Nothing that the device made since can be trusted.
    fault: Arc<OnceLock<String>>,
    download: Option<Buffer>,
}

impl Device {
    pub fn new(adapter: &Adapter) -> Result<Self, RenderError> {
        let required_limits = wgpu::Limits::default().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (raw, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(RenderError::gpu)?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        raw.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        raw.set_device_lost_callback(move |_, message| drop(on_loss.set(format!("the device was lost: {message}"))));
        Ok(Self { raw, queue, fault, download: None })
    }

    pub fn check(&self) -> Result<(), RenderError> {
        self.fault.get().map_or(Ok(()), |fault| Err(RenderError::gpu(fault)))
    }

    pub fn texture(&self, width: u32, height: u32, format: TextureFormat) -> Texture {
        let drawn = TextureUsages::STORAGE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        self.raw.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: drawn | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
        })
    }

    pub fn filled(&self, contents: &[u8], usage: BufferUsages) -> Buffer {
        let buffer = self.buffer(contents.len() as u64, usage);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.raw.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.raw.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// Copies all of `source` into `part` of `target`.
    pub fn paste(&self, source: &Texture, target: &Texture, part: Part) {
        self.submit(|encoder| encoder.copy_texture_to_texture(source.as_image_copy(), at(target, part), extent(part)));
    }

    pub fn write(&self, target: &Texture, part: Part, pixels: &[u8]) {
        self.queue.write_texture(at(target, part), pixels, layout(part.width * 4), extent(part));
    }

    /// Waits for all work so far, then visits the rows of `part` from the top.
    pub fn read(&mut self, source: &Texture, part: Part, mut visit: impl FnMut(&[u8])) -> Result<(), RenderError> {
        let stride = (part.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(stride) * u64::from(part.height);
        let reused = self.download.take().filter(|buffer| buffer.size() >= size);
        let buffer = reused.unwrap_or_else(|| self.buffer(size, BufferUsages::MAP_READ));
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: layout(stride) };
        self.submit(|encoder| encoder.copy_texture_to_buffer(at(source, part), destination, extent(part)));

        let (mapped, outcome) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, ..size, move |result| drop(mapped.send(result)));
        self.raw.poll(wgpu::PollType::wait_indefinitely()).map_err(RenderError::gpu)?;
        self.check()?;
        outcome.try_recv().map_err(RenderError::gpu)?.map_err(RenderError::gpu)?;
        for row in buffer.get_mapped_range(..size).map_err(RenderError::gpu)?.chunks(stride as usize) {
            visit(&row[..part.width as usize * 4]);
        }
        buffer.unmap();
        self.download = Some(buffer);
        Ok(())
    }
}

fn at(texture: &Texture, Part { x, y, .. }: Part) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { origin: Origin3d { x, y, z: 0 }, ..texture.as_image_copy() }
}

fn extent(Part { width, height, .. }: Part) -> Extent3d {
    Extent3d { width, height, depth_or_array_layers: 1 }
}

fn layout(stride: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None }
}
