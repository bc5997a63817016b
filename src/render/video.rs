//! Frames in the colours of video: planar 4:2:0 in BT.709, with limited range.

use yuv::{BufferStoreMut, YuvConversionMode, YuvPlanarImageMut, YuvRange, YuvStandardMatrix};

use super::gpu::GpuRenderer;
use super::pixels::{are_opaque, over_black};
use super::{RenderError, Renderer, check_size};
use crate::display::DisplayList;

/// How many rows are converted at a time. They stay in the cache, and the number is even.
const STRIP: usize = 16;

/// The planes Y, Cb, Cr and, if it is kept, alpha. Without alpha the picture is shown over black.
#[derive(Clone, Default)]
pub struct Yuv {
    has_alpha: bool,
    planes: Vec<u8>,
    strip: Vec<[u8; 4]>,
    /// Whether the planes hold the frame that the CPU drew last.
    is_from_cpu: bool,
}

impl Yuv {
    pub fn new(has_alpha: bool) -> Self {
        Self { has_alpha, ..Self::default() }
    }

    /// The size of the video. An odd side repeats its last pixels.
    pub fn padded(width: u32, height: u32) -> [u32; 2] {
        [width, height].map(|side| side.next_multiple_of(2))
    }

    /// Converts only the rows that were drawn again, so `renderer` must draw nothing else, and all frames be of one size.
    pub fn draw(&mut self, list: &DisplayList, renderer: &mut Renderer) -> Result<&[u8], RenderError> {
        check_size(list)?;
        let [width, height] = Self::padded(list.width, list.height);
        let area = width as usize * height as usize;
        self.planes.resize(area + area / 2 + if self.has_alpha { area } else { 0 }, 0);
        let was_from_cpu = std::mem::take(&mut self.is_from_cpu);
        if renderer.gpu.is_some() && width.max(height) > GpuRenderer::MAX_VIDEO_SIDE {
            self.convert(list, renderer.render(list)?, |_| true)?;
        } else if !renderer.try_gpu(|gpu| gpu.read_yuv(list, self.has_alpha, &mut self.planes))? {
            let (pixels, damage) = renderer.cpu.update(list)?;
            self.convert(list, pixels, |row| !was_from_cpu || damage.has_row(row))?;
            self.is_from_cpu = true;
        }
        Ok(&self.planes)
    }

    fn convert(&mut self, list: &DisplayList, pixels: &[u8], is_new: impl Fn(u32) -> bool) -> Result<(), RenderError> {
        let [width, height] = Self::padded(list.width, list.height).map(|side| side as usize);
        let (luma, rest) = self.planes.split_at_mut(width * height);
        let (chroma, alpha) = rest.split_at_mut(width * height / 2);
        let (blue, red) = chroma.split_at_mut(width * height / 4);
        let strips = pixels.as_chunks().0.chunks(list.width as usize * STRIP).zip((0..).step_by(STRIP));
        for (source, top) in strips {
            if !(top..top + source.len() / list.width as usize).any(|row| is_new(row as u32)) {
                continue;
            }
            pad(source, list.width as usize, &mut self.strip);
            let place = top * width..top * width + self.strip.len();
            if self.has_alpha {
                alpha[place.clone()].iter_mut().zip(&self.strip).for_each(|(alpha, pixel)| *alpha = pixel[3]);
            } else if !are_opaque(&self.strip) {
                self.strip.iter_mut().for_each(|pixel| *pixel = over_black(*pixel));
            }
            let stride = width as u32;
            let mut planes = YuvPlanarImageMut {
                u_plane: BufferStoreMut::Borrowed(&mut blue[place.start / 4..place.end / 4]),
                v_plane: BufferStoreMut::Borrowed(&mut red[place.start / 4..place.end / 4]),
                y_plane: BufferStoreMut::Borrowed(&mut luma[place]),
                y_stride: stride,
                u_stride: stride / 2,
                v_stride: stride / 2,
                width: stride,
                height: (self.strip.len() / width) as u32,
            };
            let (range, matrix, mode) = (YuvRange::Limited, YuvStandardMatrix::Bt709, YuvConversionMode::Balanced);
            yuv::rgba_to_yuv420(&mut planes, self.strip.as_flattened(), stride * 4, range, matrix, mode)
                .map_err(RenderError::encoding)?;
        }
        Ok(())
    }
}

/// Replaces `padded` with rows of `width` pixels, made even in both directions.
fn pad(pixels: &[[u8; 4]], width: usize, padded: &mut Vec<[u8; 4]>) {
    padded.clear();
    let rows = pixels.chunks(width);
    let extra_row = rows.clone().next_back().filter(|_| rows.len() % 2 == 1);
    for row in rows.chain(extra_row) {
        padded.extend_from_slice(row);
        padded.extend(row.last().filter(|_| width % 2 == 1));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use kurbo::{Affine, Rect, Shape};
    use peniko::Color;

    use super::*;
    use crate::display::{Brush, Fill};
    use crate::render::Backend;

    /// An odd size, with a red square on half-transparent blue.
    fn frame(top: f64) -> DisplayList {
        let path = Arc::new(Rect::new(0.0, top, 21.0, top + 21.0).to_path(1.0));
        let brush = Brush::Solid(Color::from_rgb8(255, 0, 0));
        let square = Fill { path, transform: Affine::IDENTITY, rule: peniko::Fill::NonZero, brush };
        DisplayList {
            width: 37,
            height: 201,
            background: Color::from_rgba8(0, 0, 255, 128),
            items: vec![square.into()],
        }
    }

    fn planes(backend: Backend, has_alpha: bool, tops: &[f64]) -> Vec<u8> {
        let (mut yuv, mut renderer) = (Yuv::new(has_alpha), Renderer::new(backend).unwrap());
        tops.iter().map(|top| yuv.draw(&frame(*top), &mut renderer).unwrap().to_vec()).fold(Vec::new(), |_, last| last)
    }

    #[test]
    fn both_backends_give_the_values_of_the_standard() {
        let area = 38 * 202;
        for (has_alpha, last) in [(false, [24, 184, 123]), (true, [32, 240, 118])] {
            let [cpu, gpu] = [Backend::Cpu, Backend::Gpu].map(|backend| planes(backend, has_alpha, &[0.0]));
            assert_eq!([0, area, area * 5 / 4].map(|at| gpu[at]), [63, 102, 240]);
            assert_eq!([area, area * 5 / 4, area * 3 / 2].map(|end| gpu[end - 1]), last);
            assert_eq!(gpu[area * 3 / 2..].last(), has_alpha.then_some(&128));
            assert_eq!(cpu.len(), gpu.len());
            assert!(cpu.iter().zip(gpu).all(|(cpu, gpu)| cpu.abs_diff(gpu) <= 1));
        }
    }

    #[test]
    fn converting_only_what_changed_gives_the_same_bytes() {
        assert_eq!(planes(Backend::Cpu, true, &[0.0, 60.0, 185.0]), planes(Backend::Cpu, true, &[185.0]));
    }
}
