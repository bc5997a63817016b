//! A window drawn by the GPU, through a wgpu surface.

use std::sync::Arc;
use std::time::{Duration, Instant};

use wgpu::{CurrentSurfaceTexture, Surface, SurfaceConfiguration, SurfaceTexture, TextureFormat};
use winit::window::Window;

use crate::display::DisplayList;
use crate::render::cpu::CpuRenderer;
use crate::render::gpu::device::{DeviceFailed, MAX_FRAME_TIME, catch_panic};
use crate::render::gpu::{DrawFailure, GpuRenderer};
use crate::render::{Graphics, NoGpu};

pub struct GpuOutput {
    window: Arc<Window>,
    /// `None` once it has been released.
    surface: Option<Surface<'static>>,
    /// Has no size while the surface waits to be configured.
    configuration: SurfaceConfiguration,
    pub renderer: GpuRenderer,
    /// For frames that do not fit vello.
    fallback: CpuRenderer,
    /// Whether the latest frame reached the display.
    pub was_shown: bool,
    /// How long the latest frame waited for the display.
    pub waited: Duration,
}

impl GpuOutput {
    pub fn new(window: Arc<Window>, graphics: &Graphics) -> Result<Self, NoGpu> {
        let (gpu, surface) = graphics.gpu_for_window(window.clone())?;
        // Frames are in sRGB already, so the surface must not encode them again.
        let is_plain = |format: &_| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        let format = surface.get_capabilities(&gpu.adapter).formats.into_iter().find(is_plain);
        let (Some(format), Some(defaults)) = (format, surface.get_default_config(&gpu.adapter, 0, 0)) else {
            return Err(NoGpu::Failed(format!("{} has no 8-bit format for this window", gpu.describe())));
        };
        Ok(Self {
            window,
            surface: Some(surface),
            configuration: SurfaceConfiguration { format, present_mode: wgpu::PresentMode::Fifo, ..defaults },
            renderer: GpuRenderer::new(gpu, graphics),
            fallback: CpuRenderer::new(graphics),
            was_shown: true,
            waited: Duration::ZERO,
        })
    }

    /// Returns whether the frame is final, as far as is known yet.
    pub fn present(&mut self, list: &DisplayList) -> Result<bool, DrawFailure> {
        // Configuring waits for all the device's work, so it comes before this frame's.
        self.configure(list.width, list.height)?;
        let frame = self.renderer.begin_frame(list, &mut self.fallback)?;
        let asked = Instant::now();
        let target = self.acquire()?;
        (self.was_shown, self.waited) = (target.is_some(), asked.elapsed());
        self.renderer.end_frame(&frame, target.as_ref().map(|target| &target.texture));
        let device = &self.renderer.gpu().device;
        if let Some(target) = target {
            self.window.pre_present_notify();
            device.queue.present(target);
        }
        device.check()?;
        Ok(!self.renderer.is_provisional())
    }

    /// Says whether the window is free for another surface. It is not if the device has hung with this one in use.
    pub fn release_surface(&mut self) -> bool {
        let surface = self.surface.take();
        if !self.renderer.gpu().device.is_safe_to_drop() {
            std::mem::forget(surface);
            return false;
        }
        catch_panic(|| drop(surface)).is_some()
    }

    fn configure(&mut self, width: u32, height: u32) -> Result<(), DeviceFailed> {
        let device = &self.renderer.gpu().device;
        if (self.configuration.width, self.configuration.height) != (width, height) {
            device.wait(None, Some(MAX_FRAME_TIME))?;
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.as_ref().ok_or(DeviceFailed)?.configure(&device.raw, &self.configuration);
        }
        device.check()
    }

    /// `None` if the window cannot show a frame just now.
    fn acquire(&mut self) -> Result<Option<SurfaceTexture>, DeviceFailed> {
        let device = &self.renderer.gpu().device;
        device.check()?;
        match self.surface.as_ref().ok_or(DeviceFailed)?.get_current_texture() {
            CurrentSurfaceTexture::Success(target) => return Ok(Some(target)),
            CurrentSurfaceTexture::Suboptimal(target) => {
                self.configuration.width = 0;
                return Ok(Some(target));
            }
            // The window system asks for a frame when the window comes back.
            CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err(device.fail("the window's surface was lost"));
            }
            CurrentSurfaceTexture::Outdated => self.configuration.width = 0,
            CurrentSurfaceTexture::Timeout => {}
        }
        // This may have been the last frame before a still picture.
        self.window.request_redraw();
        Ok(None)
    }
}

impl Drop for GpuOutput {
    fn drop(&mut self) {
        self.release_surface();
    }
}
