//! Runs our own shaders, each of which computes every pixel of a target from one texture.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, Buffer, RenderPipeline, Texture, TextureFormat};

use super::device::Device;
use super::recorder::Recorder;

const COVER: &str = include_str!("../../../shaders/cover.wgsl");
const BLUR: &str = include_str!("../../../shaders/blur.wgsl");
const PRESENT: &str = include_str!("../../../shaders/present.wgsl");
const YUV: &str = include_str!("../../../shaders/yuv.wgsl");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TextureFilter {
    BlurAcross,
    BlurDown,
    Present,
    YuvOverBlack,
    YuvWithAlpha,
}

/// By filter and the format of its target, each compiled on first use.
#[derive(Default)]
pub struct FilterPipelines(Mutex<FxHashMap<(TextureFilter, TextureFormat), RenderPipeline>>);

impl TextureFilter {
    /// Its file and its entry point.
    fn source(self) -> (&'static str, &'static str) {
        match self {
            Self::BlurAcross => (BLUR, "across"),
            Self::BlurDown => (BLUR, "down"),
            Self::Present => (PRESENT, "present"),
            Self::YuvOverBlack => (YUV, "over_black"),
            Self::YuvWithAlpha => (YUV, "with_alpha"),
        }
    }

    pub fn record(self, recorder: &mut Recorder, source: &Texture, settings: Option<&Buffer>, target: &Texture) {
        let (device, (wgsl, entry)) = (&recorder.gpu.device, self.source());
        let compile = || pipeline(device, &[COVER, wgsl].concat(), entry, None, target.format());
        let pipeline = recorder.gpu.filters.0.lock().entry((self, target.format())).or_insert_with(compile).clone();
        let source = source.create_view(&Default::default());
        let resources = [Some(BindingResource::TextureView(&source)), settings.map(Buffer::as_entire_binding)];
        let group = bind_group(device, &pipeline.get_bind_group_layout(0), resources.into_iter().flatten());
        cover(recorder, &pipeline, &[group], target);
    }
}

/// Binds the resources in order, from 0.
pub fn bind_group<'a>(
    device: &Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.raw.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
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
pub fn cover(recorder: &mut Recorder, pipeline: &RenderPipeline, groups: &[wgpu::BindGroup], target: &Texture) {
    let mut pass = recorder.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    for (group, index) in groups.iter().zip(0..) {
        pass.set_bind_group(index, group, &[]);
    }
    pass.draw(0..3, 0..1);
}
