//! Keeps vello's compiled pipelines in the user's cache folder, so that only the first run compiles them.
//!
//! Only Vulkan has such a cache; Metal and DirectX keep their own. Any failure here only costs time.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::device::Device;

pub struct PipelineCacheFile {
    pub cache: wgpu::PipelineCache,
    path: PathBuf,
    stored: Option<Vec<u8>>,
}

impl PipelineCacheFile {
    pub fn load(adapter: &wgpu::Adapter, device: &Device) -> Option<Self> {
        let name = wgpu::util::pipeline_cache_key(&adapter.get_info())
            .filter(|_| device.raw.features().contains(wgpu::Features::PIPELINE_CACHE))?;
        let path = etcetera::choose_base_strategy().ok()?.cache_dir().join("segue").join(name + ".gz");
        let mut bytes = Vec::new();
        let stored =
            File::open(&path).and_then(|file| GzDecoder::new(file).read_to_end(&mut bytes)).ok().map(|_| bytes);
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data: stored.as_deref(), fallback: true };
        // SAFETY: the bytes must be those that `get_data` gave for such an adapter. Only `save` writes this file, and
        // gzip's checksum refuses one that was damaged since. wgpu itself refuses the data of another driver.
        let cache = unsafe { device.raw.create_pipeline_cache(&descriptor) };
        Some(Self { cache, path, stored })
    }

    pub fn save(&self) -> io::Result<()> {
        let changed = self.cache.get_data().filter(|bytes| Some(bytes) != self.stored.as_ref());
        let (Some(bytes), Some(folder)) = (changed, self.path.parent()) else { return Ok(()) };
        fs::create_dir_all(folder)?;
        let mut draft = GzEncoder::new(tempfile::NamedTempFile::new_in(folder)?, Compression::fast());
        draft.write_all(&bytes)?;
        draft.finish()?.persist(&self.path)?;
        Ok(())
    }
}
