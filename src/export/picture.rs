//! Frames as picture files.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::output::{Drafts, write_bytes};
use super::pipeline::Encoding;
use super::{ExportError, ExportJob};
use crate::display::DisplayList;
use crate::render::vector::svg;
use crate::render::{Backend, Renderer, encode_png};

pub fn write_png(list: &DisplayList, backend: Backend, path: &Path) -> Result<(), ExportError> {
    write_bytes(path, Png::default().encode(list, &mut Renderer::new(backend)?)?)
}

pub fn write_svg(list: DisplayList, title: Option<&str>, path: &Path) -> Result<(), ExportError> {
    write_bytes(path, svg::document(list, title)?.as_bytes())
}

/// Writes a PNG file for each frame. None appears before all are written.
pub fn write_numbered(job: ExportJob, names: &Numbering) -> Result<(), ExportError> {
    let (range, first) = (job.range.clone(), names.path(job.range.start));
    let drafts = Drafts::beside(&first).map_err(ExportError::writing(&first))?;
    job.run(&Png::default(), |frame, png| {
        drafts.create(frame).and_then(|mut file| file.write_all(png)).map_err(ExportError::writing(&names.path(frame)))
    })?;
    drafts.publish(range.map(|frame| (frame, names.path(frame))))
}

#[derive(Clone, Default)]
struct Png(Vec<u8>);

impl Encoding for Png {
    fn encode<'a>(&'a mut self, list: &DisplayList, renderer: &'a mut Renderer) -> Result<&'a [u8], ExportError> {
        self.0 = encode_png(renderer.render(list)?, list.width, list.height)?;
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

    fn path(&self, frame: usize) -> PathBuf {
        let Self { pattern, before, digits, after } = self;
        pattern.with_file_name(format!("{before}{frame:0digits$}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
