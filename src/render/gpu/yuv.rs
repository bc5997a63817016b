//! Converts frames to video colour before they leave the GPU, which leaves three eighths as much to read back.

use wgpu::Texture;

use super::device::FORMAT;
use super::parts::Part;
use super::{Filter, Renderer};
use crate::display::DisplayList;
use crate::render::RenderError;

const SHADER: &str = include_str!("../../../shaders/yuv.wgsl");

#[derive(Clone)]
pub struct Converter {
    filter: Filter,
    target: Texture,
}

impl Converter {
    /// Every device can make a texture with this side, and read back its planes in one buffer.
    pub const MAX_SIDE: u32 = 8192;

    /// For planes of `length` bytes in all, whose first is `width` wide.
    pub fn new(renderer: &Renderer, width: u32, length: usize, has_alpha: bool) -> Self {
        let device = renderer.device();
        let filter = Filter::new(device, SHADER, if has_alpha { "with_alpha" } else { "over_black" }, FORMAT);
        Self { filter, target: device.texture(width, (length as u32).div_ceil(width * 4), FORMAT) }
    }

    pub fn draw(&self, list: &DisplayList, renderer: &mut Renderer, planes: &mut [u8]) -> Result<(), RenderError> {
        let frame = renderer.render_to_texture(list)?;
        self.filter.run(renderer.device(), &frame, None, &self.target);
        let whole = Part::whole(self.target.width(), self.target.height());
        let mut rows = planes.chunks_mut(whole.width as usize * 4);
        renderer.engine.device.read(&self.target, whole, |texels| {
            let row = rows.next().unwrap_or_default();
            row.copy_from_slice(&texels[..row.len()]);
        })
    }
}
