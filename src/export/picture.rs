//! One frame as a file.

use std::path::Path;

use super::ExportError;
use super::output::write_whole;
use crate::display::DisplayList;
use crate::render::Renderer;

pub fn write_picture(list: &DisplayList, renderer: &mut Renderer, path: &Path) -> Result<(), ExportError> {
    let pixels = renderer.render(list)?;
    write_whole(path, |out| {
        let mut encoder = png::Encoder::new(out, list.width, list.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels)?;
        Ok(writer.finish()?)
    })
}
