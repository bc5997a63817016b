//! Frames as picture files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kurbo::Affine;

use super::output::{Drafts, write_bytes, write_whole};
use super::pipeline::Encoding;
use super::{ExportError, ExportJob};
use crate::display::{DisplayList, transform_all};
use crate::document::{Link, PageOutline};
use crate::render::vector::{Redactor, svg};
use crate::render::{Backend, RenderError, Renderer, png_encoder};
use crate::scene::{self, MorphCache, Viewport};
use crate::timeline::{Position, Timeline};

/// The most pixels in a frame that is held whole. With an encoder's copies of it, that fits in 1 GiB.
pub const MAX_WHOLE_AREA: u64 = 1 << 26;
/// A larger PNG is drawn in bands of about this many pixels.
const BAND_AREA: u32 = 1 << 23;

pub fn write_png(list: &DisplayList, backend: Backend, path: &Path) -> Result<(), ExportError> {
    let mut renderer = Renderer::new(backend)?;
    write_whole(path, |out| draw_png(list, &mut renderer, out, ExportError::writing(path)))
}

fn draw_png(
    list: &DisplayList,
    renderer: &mut Renderer,
    out: impl Write,
    failed: impl Fn(io::Error) -> ExportError + Copy,
) -> Result<(), ExportError> {
    let unwritten = |error: png::EncodingError| failed(error.into());
    let mut writer = png_encoder(out, list.width, list.height).write_header().map_err(unwritten)?;
    if u64::from(list.width) * u64::from(list.height) <= MAX_WHOLE_AREA {
        writer.write_image_data(renderer.render(list)?).map_err(unwritten)?;
    } else {
        let mut rows = writer.stream_writer_with_size(1 << 20).map_err(unwritten)?;
        for band in bands(list, BAND_AREA / list.width) {
            rows.write_all(renderer.render(&band)?).map_err(failed)?;
        }
        rows.finish().map_err(unwritten)?;
    }
    writer.finish().map_err(unwritten)
}

/// The list as lists of at most `height` rows each.
fn bands(list: &DisplayList, height: u32) -> impl Iterator<Item = DisplayList> {
    (0..list.height).step_by(height as usize).map(move |top| {
        let mut band = DisplayList { height: height.min(list.height - top), ..list.clone() };
        transform_all(&mut band.items, Affine::translate((0.0, -f64::from(top))));
        band
    })
}

/// Links to slides are left out, since it shows only one.
pub fn write_svg(timeline: &Timeline, position: &Position, viewport: Viewport, path: &Path) -> Result<(), ExportError> {
    let cache = MorphCache::default();
    let list = Redactor::single(scene::paint_keeping(timeline, position, viewport, &cache).list)?;
    let links = PageOutline::new(&list.items, timeline, position, viewport, &cache).links();
    let web =
        links.iter().filter_map(|(area, link)| if let Link::Web(to) = link { Some((*area, &to[..])) } else { None });
    write_bytes(path, svg::document(list, timeline.title.as_deref(), &web.collect::<Vec<_>>())?.as_bytes())
}

/// Writes a PNG file for each frame. None appears before all are written, and then the `leftovers` go.
pub fn write_numbered(job: ExportJob, names: &Numbering, leftovers: &[PathBuf]) -> Result<(), ExportError> {
    let (range, first) = (job.range.clone(), names.path(job.range.start));
    let drafts = Drafts::beside(&first).map_err(ExportError::writing(&first))?;
    job.run(&Png::default(), |frame, png| {
        drafts.create(frame).and_then(|mut file| file.write_all(png)).map_err(ExportError::writing(&names.path(frame)))
    })?;
    drafts.publish(range.map(|frame| (frame, names.path(frame))), leftovers)
}

#[derive(Clone, Default)]
struct Png(Vec<u8>);

impl Encoding for Png {
    fn encode<'a>(&'a mut self, list: &DisplayList, renderer: &'a mut Renderer) -> Result<&'a [u8], ExportError> {
        self.0.clear();
        draw_png(list, renderer, &mut self.0, |error| RenderError::Encoding(error.to_string()).into())?;
        Ok(&self.0)
    }
}

/// File names with a place for a number, such as `frames/%04d.png`.
#[derive(Clone, Debug)]
pub struct Numbering {
    pattern: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    /// `None` unless the file's name has one `%d` or `%0Nd`. Any other `%` stands for itself.
    pub fn new(pattern: &Path) -> Option<Self> {
        let name = pattern.file_name()?.to_str()?;
        let mut places = name.match_indices('%').filter_map(|(at, _)| {
            let (digits, after) = name[at + 1..].split_once('d')?;
            let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
            Some(Self { pattern: pattern.to_owned(), before: name[..at].to_owned(), digits, after: after.to_owned() })
        });
        places.next().filter(|_| places.next().is_none())
    }

    /// The files that exist under this pattern with the number `first` or a higher one, in order.
    pub fn files_from(&self, first: usize) -> Vec<PathBuf> {
        let folder = self.pattern.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let number = |entry: std::fs::DirEntry| {
            let name = entry.file_name();
            let number = name.to_str()?.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
            (number >= first && self.path(number).file_name() == Some(&name) && !entry.path().is_dir())
                .then_some(number)
        };
        let mut numbers: Vec<usize> = folder.read_dir().into_iter().flatten().flatten().filter_map(number).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| self.path(number)).collect()
    }

    pub fn path(&self, frame: usize) -> PathBuf {
        let Self { pattern, before, digits, after } = self;
        pattern.with_file_name(format!("{before}{frame:0digits$}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_make_up_the_whole_picture() {
        use kurbo::{Circle, Shape};
        use peniko::Color;

        use crate::display::{Effects, Item};

        let dot = Item::solid(Circle::new((20.0, 15.0), 9.0).to_path(0.01), Color::WHITE);
        let items = vec![Item::group(vec![dot], Effects { blur: 2.0, ..Effects::default() })];
        let list = DisplayList { width: 40, height: 37, background: Color::BLACK, items };
        let mut renderer = Renderer::new(Backend::Cpu).unwrap();
        let joined: Vec<u8> = bands(&list, 16).flat_map(|band| renderer.render(&band).unwrap().to_vec()).collect();
        let whole = renderer.render(&list).unwrap();
        assert!(joined.len() == whole.len() && joined.iter().zip(whole).all(|(a, b)| a.abs_diff(*b) <= 1));
    }

    #[test]
    fn a_number_goes_in_the_one_place_of_the_file_name() {
        let twelfth = |pattern: &str| Numbering::new(Path::new(pattern)).map(|names| names.path(12));
        assert_eq!(twelfth("100%d/%04d.png"), Some("100%d/0012.png".into()));
        assert_eq!(twelfth("50% faded %d.png"), Some("50% faded 12.png".into()));
        for pattern in ["a.png", "%d/a.png", "%d-%d.png", "%9999d.png", "%s.png"] {
            assert_eq!(twelfth(pattern), None, "{pattern}");
        }
    }
}
