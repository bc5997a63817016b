//! A window drawn by the GPU, through a wgpu surface.

use std::sync::Arc;
use std::time::{Duration, Instant};

use wgpu::{CurrentSurfaceTexture, Instance, Surface, SurfaceConfiguration, SurfaceTexture, TextureFormat};
use winit::window::Window;

use crate::display::DisplayList;
use crate::render::gpu::{self, Filter};
use crate::render::{Backend, RenderError};

pub struct Output {
    window: Arc<Window>,
    surface: Surface<'static>,
    /// Has no size while the surface waits to be configured.
    configuration: SurfaceConfiguration,
    renderer: gpu::Renderer,
    presenter: Filter,
    /// Whether the latest frame reached the display.
    pub shown: bool,
    /// How long the latest frame waited for the display.
    pub waited: Duration,
}

impl Output {
    pub fn new(instance: &Instance, window: Arc<Window>, backend: Backend) -> Result<Self, RenderError> {
        let surface = instance.create_surface(window.clone()).map_err(RenderError::gpu)?;
        let adapter = gpu::device::adapter(instance, backend, Some(&surface))?;
        // Frames are in sRGB already, so the surface must not encode them again.
        let plain = |format: &_| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        let format = surface.get_capabilities(&adapter).formats.into_iter().find(plain);
        let (Some(format), Some(defaults)) = (format, surface.get_default_config(&adapter, 0, 0)) else {
            return Err(RenderError::gpu("it has no 8-bit format for this window"));
        };
        let configuration = SurfaceConfiguration { format, present_mode: wgpu::PresentMode::Fifo, ..defaults };
        let renderer = gpu::Renderer::new(&adapter)?;
        let presenter = Filter::present(renderer.device(), format);
        Ok(Self { window, surface, configuration, renderer, presenter, shown: true, waited: Duration::ZERO })
    }

    /// After an error, the surface or the device is lost and this output is of no more use.
    pub fn present(&mut self, list: &DisplayList) -> Result<(), RenderError> {
        let frame = self.renderer.render_to_texture(list)?;
        let asked = Instant::now();
        let target = self.acquire(list.width, list.height)?;
        (self.shown, self.waited) = (target.is_some(), asked.elapsed());
        let device = self.renderer.device();
        if let Some(target) = target {
            self.presenter.run(device, &frame, None, &target.texture);
            self.window.pre_present_notify();
            device.queue.present(target);
        }
        device.check()
    }

    /// `None` if the window cannot show a frame just now.
    fn acquire(&mut self, width: u32, height: u32) -> Result<Option<SurfaceTexture>, RenderError> {
        for _ in 0..2 {
            if (self.configuration.width, self.configuration.height) != (width, height) {
                (self.configuration.width, self.configuration.height) = (width, height);
                self.surface.configure(&self.renderer.device().raw, &self.configuration);
                self.renderer.device().check()?;
            }
            match self.surface.get_current_texture() {
                CurrentSurfaceTexture::Success(target) => return Ok(Some(target)),
                CurrentSurfaceTexture::Suboptimal(target) => {
                    self.configuration.width = 0;
                    return Ok(Some(target));
                }
                CurrentSurfaceTexture::Outdated => self.configuration.width = 0,
                CurrentSurfaceTexture::Timeout => break,
                // The window system asks for a frame when the window comes back.
                CurrentSurfaceTexture::Occluded => return Ok(None),
                CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                    return Err(RenderError::gpu("the window's surface was lost"));
                }
            }
        }
        // This may have been the last frame before a still picture.
        self.window.request_redraw();
        Ok(None)
    }
}
