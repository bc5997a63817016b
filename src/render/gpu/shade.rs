//! Runs the shaders of `shader` sprites.

use std::sync::Arc;

use indexmap::IndexMap;
use kurbo::{Affine, Point};
use wgpu::{BindGroupLayout, BufferUsages, RenderPipeline, Texture};

use super::device::{self, Device, FORMAT};
use super::filter::{cover, pipeline};
use super::parts::Part;
use crate::display::{Grid, Shading};
use crate::render::{Backend, RenderError};

/// How many compiled shaders are kept. Each save of a file makes a new one.
const MAX_PIPELINES: usize = 256;

pub struct Shaders {
    /// Of both groups: the shader's own uniforms, and the prelude's.
    group_layout: BindGroupLayout,
    layout: wgpu::PipelineLayout,
    pipelines: IndexMap<Arc<str>, RenderPipeline>,
}

impl Shaders {
    pub fn new(device: &Device) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }];
        let group_layout =
            device.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let layout = device.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&group_layout); 2],
            ..Default::default()
        });
        Self { group_layout, layout, pipelines: IndexMap::new() }
    }

    /// Returns a texture with premultiplied alpha.
    pub fn run(&mut self, device: &Device, shading: &Shading, grid: Grid) -> Texture {
        let Shading { module, size, time, uniforms } = shading;
        if self.pipelines.len() > MAX_PIPELINES {
            self.pipelines.shift_remove_index(0);
        }
        let compile = || pipeline(device, module, "segue_fragment", Some(&self.layout), FORMAT);
        let pipeline =
            self.pipelines.entry(module.clone()).or_insert_with(|| stacker::grow(Shading::COMPILER_STACK, compile));

        let to_uv = (grid.transform * Affine::scale_non_uniform(size.width, size.height)).inverse();
        let (corner, [across, _, _, down, ..]) = (to_uv * Point::ZERO, to_uv.as_coeffs());
        let frame =
            [corner.x, corner.y, across, down, size.width, size.height, f64::from(*time), 0.0].map(|n| n as f32);
        let own: &[u8] = if uniforms.is_empty() { &[0; 16] } else { uniforms };
        let groups = [own, bytemuck::cast_slice(&frame)].map(|bytes| {
            let buffer = device.filled(bytes, BufferUsages::UNIFORM);
            let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
            device.raw.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.group_layout,
                entries,
            })
        });
        let target = device.texture(grid.width, grid.height, FORMAT);
        cover(device, pipeline, &groups, &target);
        target
    }
}

/// Runs shaders for those who have no GPU device of their own. It opens one, of any kind, for the first shader.
#[derive(Default)]
pub struct Shader(Option<(Device, Shaders)>);

impl Shader {
    /// Returns rows of premultiplied RGBA8.
    pub fn pixels(&mut self, shading: &Shading, grid: Grid) -> Result<Vec<u8>, RenderError> {
        // A device that fails is not put back, so the next frame gets a new one.
        let (mut device, mut shaders) = self.0.take().map_or_else(open, Ok)?;
        let texture = shaders.run(&device, shading, grid);
        let mut pixels = Vec::with_capacity(grid.width as usize * grid.height as usize * 4);
        device.read(&texture, Part::whole(grid.width, grid.height), |row| pixels.extend(row)).map_err(blame_shader)?;
        self.0 = Some((device, shaders));
        Ok(pixels)
    }
}

fn open() -> Result<(Device, Shaders), RenderError> {
    let adapter = device::adapter(&device::instance(), Backend::Gpu, None).map_err(|_| RenderError::NoShaderDevice)?;
    let device = Device::new(&adapter).map_err(blame_shader)?;
    let shaders = Shaders::new(&device);
    Ok((device, shaders))
}

/// The usual advice, to draw on the CPU, would not help.
fn blame_shader(error: RenderError) -> RenderError {
    if let RenderError::Gpu(cause) = error { RenderError::Shader(cause) } else { error }
}
