//! Finding a GPU.

use std::fs;
use std::path::Path;

use wgpu::{Adapter, Instance, Surface};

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

pub fn find(instance: &Instance, surface: Option<&Surface<'_>>) -> Option<Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: surface,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).ok()
}

pub fn is_emulated(adapter: &Adapter) -> bool {
    adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

/// Such as `Apple M2 (Metal)`.
pub fn describe(adapter: &Adapter) -> String {
    let info = adapter.get_info();
    format!("{} ({:?})", info.name, info.backend)
}
