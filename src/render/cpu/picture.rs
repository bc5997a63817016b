//! The CPU backend's pictures.

use std::sync::{Arc, OnceLock};

use peniko::ImageData;
use vello_cpu::{PixelMetadata, Pixmap};

pub struct CpuPicture {
    /// Premultiplied, and often shared with a cache.
    pub image: ImageData,
    pixmap: OnceLock<Arc<Pixmap>>,
}

impl CpuPicture {
    pub fn new(image: ImageData) -> Self {
        Self { image, pixmap: OnceLock::new() }
    }

    pub fn row(&self, y: usize) -> &[[u8; 4]] {
        let width = self.image.width as usize;
        &self.image.data.data().as_chunks().0[y * width..][..width]
    }

    /// vello_cpu needs a copy of its own, which is made when it first draws the picture.
    pub fn pixmap(&self) -> &Arc<Pixmap> {
        self.pixmap.get_or_init(|| {
            let ImageData { data, width, height, .. } = &self.image;
            let mut pixmap =
                Pixmap::from_parts(data.data().to_vec(), *width as u16, *height as u16, PixelMetadata::default());
            pixmap.recompute_may_have_transparency();
            Arc::new(pixmap)
        })
    }
}
