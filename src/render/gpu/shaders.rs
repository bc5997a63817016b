//! Runs the shaders of `shader` sprites.

use std::sync::Arc;

use indexmap::IndexMap;
use kurbo::{Affine, Point};
use wgpu::{BindGroupLayout, Buffer, BufferBindingType, BufferUsages, ErrorFilter, RenderPipeline, Texture};

use super::device::{Device, FORMAT, MAX_SHADER_TIME};
use super::filter::{bind_group, cover, pipeline};
use super::loops::with_bounded_loops;
use super::recorder::Recorder;
use crate::display::{Grid, Shading};
use crate::render::{Graphics, Purpose, ShaderFault};

/// How many compiled shaders are kept. Each save of a file makes a new one.
const MAX_PIPELINES: usize = 256;
/// How often all the loops of one pixel may go round. A GPU takes well under a second for so many.
const MAX_ROUNDS: u32 = 1_000_000;
/// Mesa's software driver silently breaks off all loops after 65,535 rounds.
const MAX_EMULATED_ROUNDS: u32 = 60_000;

pub struct Shaders {
    /// The shader's own uniforms, and the prelude's uniforms and flag.
    group_layouts: [BindGroupLayout; 2],
    layout: wgpu::PipelineLayout,
    max_rounds: u32,
    /// By module, oldest first.
    compiled: IndexMap<Arc<str>, CompiledShader>,
}

struct CompiledShader {
    pipeline: RenderPipeline,
    /// Raised by the first pixel that loops for too long. From then on, every loop ends at once.
    flag: Buffer,
    /// The first run, which has the shader's name.
    shading: Arc<Shading>,
    unfinished_runs: usize,
}

impl Shaders {
    pub fn new(device: &Device, is_emulated: bool) -> Self {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let entries = [entry(0, BufferBindingType::Uniform), entry(1, BufferBindingType::Storage { read_only: false })];
        let group_layouts = [&entries[..1], &entries[..]].map(|entries| {
            device.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        });
        let layout = device.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &group_layouts.each_ref().map(Some),
            ..Default::default()
        });
        let max_rounds = if is_emulated { MAX_EMULATED_ROUNDS } else { MAX_ROUNDS };
        Self { group_layouts, layout, max_rounds, compiled: IndexMap::new() }
    }

    /// The shaders that the device may be running.
    pub fn unfinished(&self) -> Vec<Arc<Shading>> {
        self.compiled.values().filter(|it| it.unfinished_runs > 0).map(|it| it.shading.clone()).collect()
    }

    /// The fault of a shader that raised its flag.
    pub fn endless(&self) -> ShaderFault {
        ShaderFault::Endless(self.max_rounds)
    }

    pub(super) fn note_finished(&mut self, shading: &Shading, is_endless: bool) {
        if is_endless {
            // If it is given another chance, it needs a new flag.
            self.compiled.shift_remove(&shading.module);
        } else if let Some(compiled) = self.compiled.get_mut(&shading.module) {
            compiled.unfinished_runs = compiled.unfinished_runs.saturating_sub(1);
        }
    }

    fn compile(&mut self, device: &Device, shading: &Arc<Shading>) -> Result<&mut CompiledShader, ShaderFault> {
        if !self.compiled.contains_key(&shading.module) {
            // A driver that refuses the shader must not cost the whole device.
            let scopes =
                [ErrorFilter::Validation, ErrorFilter::Internal].map(|filter| device.raw.push_error_scope(filter));
            let wgsl = with_bounded_loops(&shading.module);
            let compile = || pipeline(device, &wgsl, "segue_fragment", Some(&self.layout), FORMAT);
            let pipeline = stacker::grow(Shading::COMPILER_STACK, compile);
            let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
            if let Some(error) = errors.first() {
                return Err(ShaderFault::Failed(error.to_string()));
            }
            if self.compiled.len() >= MAX_PIPELINES {
                self.compiled.shift_remove_index(0);
            }
            let flag = device.buffer(4, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            let compiled = CompiledShader { pipeline, flag, shading: shading.clone(), unfinished_runs: 0 };
            self.compiled.insert(shading.module.clone(), compiled);
        }
        Ok(&mut self.compiled[&shading.module])
    }
}

/// Records a run of a shader. Returns the texture that it will fill, with premultiplied alpha.
pub fn record(recorder: &mut Recorder, shading: &Arc<Shading>, grid: Grid) -> Result<Texture, ShaderFault> {
    let gpu = recorder.gpu.clone();
    let (device, shaders) = (&gpu.device, &mut *gpu.shaders.lock());
    let compiled = shaders.compile(device, shading)?;
    compiled.unfinished_runs += 1;
    let (pipeline, flag) = (compiled.pipeline.clone(), compiled.flag.clone());

    let Shading { size, time, uniforms, .. } = &**shading;
    let to_uv = (grid.transform * Affine::scale_non_uniform(size.width, size.height)).inverse();
    let (corner, [across, _, _, down, ..]) = (to_uv * Point::ZERO, to_uv.as_coeffs());
    let frame =
        [corner.x, corner.y, across, down, size.width, size.height, f64::from(*time), shaders.max_rounds.into()];
    let frame = device.filled_buffer(bytemuck::cast_slice(&frame.map(|number| number as f32)), BufferUsages::UNIFORM);
    let own = device.filled_buffer(if uniforms.is_empty() { &[0; 16] } else { uniforms }, BufferUsages::UNIFORM);
    let groups = [
        bind_group(device, &shaders.group_layouts[0], [own.as_entire_binding()]),
        bind_group(device, &shaders.group_layouts[1], [frame.as_entire_binding(), flag.as_entire_binding()]),
    ];
    let target = device.texture(grid.width, grid.height, FORMAT);
    cover(recorder, &pipeline, &groups, &target);
    recorder.watch_shader(shading.clone(), flag);
    Ok(target)
}

/// Runs a shader and waits for its rows of premultiplied RGBA8. If the device fails meanwhile, it tries a new one.
pub fn shader_pixels(graphics: &Graphics, shading: &Arc<Shading>, grid: Grid) -> Result<Vec<u8>, ShaderFault> {
    let limit = (graphics.purpose == Purpose::Window).then_some(MAX_SHADER_TIME);
    loop {
        let mut recorder = Recorder::new(graphics.gpu_for_shaders()?);
        let texture = record(&mut recorder, shading, grid)?;
        let mut receipt = recorder.finish(Some(&texture));
        let mut pixels = Vec::with_capacity(grid.width as usize * grid.height as usize * 4);
        let outcome =
            recorder.wait_for(&mut receipt, limit).and_then(|()| recorder.read(receipt, |row| pixels.extend(row)));
        match outcome {
            Ok(outcome) if outcome.endless_shaders.is_empty() => return Ok(pixels),
            Ok(_) => return Err(recorder.gpu.shaders.lock().endless()),
            // This ends the loop once the failures are blamed on the shader.
            Err(_) => graphics.check_shader(shading)?,
        }
    }
}
