//! Runs our own shaders, each of which computes every pixel of a target from one texture.

use wgpu::{BindingResource, Buffer, RenderPipeline, Texture, TextureFormat};

use super::device::{Device, FORMAT};
use crate::render::plan::Blur;

const COVER: &str = include_str!("../../../shaders/cover.wgsl");
const BLUR: &str = include_str!("../../../shaders/blur.wgsl");
const PRESENT: &str = include_str!("../../../shaders/present.wgsl");

/// Between the two passes of a blur, where eight bits would band its faint rim.
const PRECISE: TextureFormat = TextureFormat::Rgba16Float;

#[derive(Clone)]
pub struct Filter(RenderPipeline);

impl Filter {
    /// Shows a frame on a surface of the given format.
    pub fn present(device: &Device, format: TextureFormat) -> Self {
        Self::new(device, PRESENT, "present", format)
    }

    pub(super) fn new(device: &Device, shader: &str, entry: &str, format: TextureFormat) -> Self {
        Self(pipeline(device, &[COVER, shader].concat(), entry, None, format))
    }

    pub fn run(&self, device: &Device, source: &Texture, settings: Option<&Buffer>, target: &Texture) {
        let source = source.create_view(&Default::default());
        let resources = [Some(BindingResource::TextureView(&source)), settings.map(Buffer::as_entire_binding)];
        let entries = resources.into_iter().flatten().zip(0..);
        let bindings = device.raw.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.0.get_bind_group_layout(0),
            entries: &entries.map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect::<Vec<_>>(),
        });
        cover(device, &self.0, &[bindings], target);
    }
}

/// For a module that has one vertex shader.
pub fn pipeline(
    device: &Device,
    wgsl: &str,
    entry: &str,
    layout: Option<&wgpu::PipelineLayout>,
    format: TextureFormat,
) -> RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = &device.raw.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(entry), source });
    let compilation_options = wgpu::PipelineCompilationOptions::default;
    device.raw.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry),
        layout,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: compilation_options(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Draws one triangle over all of `target`.
pub fn cover(device: &Device, pipeline: &RenderPipeline, groups: &[wgpu::BindGroup], target: &Texture) {
    device.submit(|encoder| {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        groups.iter().zip(0..).for_each(|(group, index)| pass.set_bind_group(index, group, &[]));
        pass.draw(0..3, 0..1);
    });
}

pub struct Blurrer {
    across: Filter,
    down: Filter,
}

impl Blurrer {
    pub fn new(device: &Device) -> Self {
        Self { across: Filter::new(device, BLUR, "across", PRECISE), down: Filter::new(device, BLUR, "down", FORMAT) }
    }

    /// Blurs `picture` in place. Its alpha goes in straight and comes out premultiplied.
    pub fn apply(&self, device: &Device, blur: &Blur, picture: &Texture) {
        let tint = blur.tint.map_or([-1.0; 4], |tint| tint.premultiply().components);
        // The shader's struct must be at least 32 bytes long, so a short kernel gets zeros at both ends.
        let settings = [&tint[..], &[0.0; 2], &blur.kernel(), &[0.0; 2]].concat();
        let settings = device.filled(bytemuck::cast_slice(&settings), wgpu::BufferUsages::STORAGE);
        let between = device.texture(picture.width(), picture.height(), PRECISE);
        self.across.run(device, picture, Some(&settings), &between);
        self.down.run(device, &between, Some(&settings), picture);
    }
}
