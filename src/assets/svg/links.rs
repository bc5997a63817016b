//! The pictures that an SVG links or embeds. Files are read through the story's sources, so that they are watched.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use usvg::{ImageHrefResolver, ImageKind, Options, Resolvers};

use super::faults::{place_of, refuse_entity_flood};
use crate::assets::photo::{Fault, Photo};
use crate::display::MAX_SIDE;
use crate::resources::Resources;
use crate::source::{Code, Diagnostic, FileId, Result, Sources, Span};

/// Finding each fault's place takes a search of the file.
const MAX_FAULTS: usize = 20;

/// usvg wants resolvers that threads can share, though it uses only one.
pub struct Links<'a>(Mutex<State<'a>>);

/// The content behind each link, where it has any.
#[derive(Default)]
pub struct Linked(FxHashMap<String, Option<Arc<Vec<u8>>>>);

struct State<'a> {
    sources: &'a mut Sources,
    file: FileId,
    linked: Linked,
    faults: Vec<Diagnostic>,
}

impl<'a> Links<'a> {
    pub fn new(sources: &'a mut Sources, file: FileId) -> Self {
        Self(Mutex::new(State { sources, file, linked: Linked::default(), faults: Vec::new() }))
    }

    pub fn resolver(&self) -> ImageHrefResolver<'_> {
        ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, options, resolvers| self.picture(bytes, "data:", options, resolvers)),
            resolve_string: Box::new(|link, options, resolvers| {
                let bytes = self.0.lock().read(link);
                self.0.lock().linked.0.insert(link.to_owned(), bytes.clone());
                self.picture(bytes?, link, options, resolvers)
            }),
        }
    }

    /// What the SVG links, or else its first error.
    pub fn finish(self, warnings: &mut Vec<Diagnostic>) -> Result<Linked> {
        let state = self.0.into_inner();
        for fault in state.faults {
            if fault.is_error() {
                return Err(fault);
            }
            warnings.push(fault);
        }
        Ok(state.linked)
    }

    fn picture(&self, bytes: Arc<Vec<u8>>, link: &str, options: &Options, resolvers: &Resolvers) -> Option<ImageKind> {
        let resources = self.0.lock().sources.resources.clone();
        let checked = identify(bytes, options, resolvers, &resources);
        checked.inspect_err(|fault| self.0.lock().report(link, |span| fault.at(span, "this picture"))).ok()
    }
}

impl Linked {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives the same pictures again, and reads no file.
    pub fn resolver<'a>(&'a self, resources: &'a Arc<Resources>) -> ImageHrefResolver<'a> {
        ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, options, resolvers| identify(bytes, options, resolvers, resources).ok()),
            resolve_string: Box::new(|link, options, resolvers| {
                identify(self.0.get(link)?.clone()?, options, resolvers, resources).ok()
            }),
        }
    }
}

impl State<'_> {
    fn read(&mut self, link: &str) -> Option<Arc<Vec<u8>>> {
        let name = percent_encoding::percent_decode_str(link).decode_utf8_lossy().replace('\\', "/");
        let name = name.strip_prefix("file://").filter(|path| path.starts_with('/')).unwrap_or(&name);
        if name.contains("://") || name.starts_with("//") {
            self.report(link, |span| {
                Diagnostic::warning(
                    Code::MissingFile,
                    span,
                    "this picture is left out, because a story never uses the network",
                )
                .hint("save it beside the SVG, and link it by its file name")
            });
            return None;
        }
        // A link to an element of the file, or to nothing, names no file.
        if name.is_empty() || name.starts_with('#') {
            return None;
        }
        let start = Span::new(self.file, 0..0);
        let path = self.sources.beside(start, name);
        let read = self.sources.once(&path, start, |sources| sources.read_bytes(&path, start).map(Arc::new));
        read.inspect_err(|error| {
            self.report(link, |span| Diagnostic::error(error.code, span, &error.message).hint(&error.hint))
        })
        .ok()
    }

    fn report(&mut self, link: &str, fault: impl FnOnce(Span) -> Diagnostic) {
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(fault(place_of(link, self.sources.text(self.file), self.file)));
        }
    }
}

/// Goes by the content, since the stated type is often wrong. Nothing reaches resvg's decoders unchecked.
fn identify(
    bytes: Arc<Vec<u8>>,
    options: &Options,
    resolvers: &Resolvers,
    resources: &Arc<Resources>,
) -> Result<ImageKind, Fault> {
    let sound = || Photo::load(&bytes, resources).map(|_| bytes.clone());
    match image::guess_format(&bytes) {
        Ok(image::ImageFormat::Png) => sound().map(ImageKind::PNG),
        Ok(image::ImageFormat::Jpeg) => sound().map(ImageKind::JPEG),
        Ok(image::ImageFormat::WebP) => sound().map(ImageKind::WEBP),
        Ok(image::ImageFormat::Gif) => {
            let gif = gif::Decoder::new(&bytes[..]).map_err(|error| Fault::Damaged(error.to_string()))?;
            let fits = u32::from(gif.width().max(gif.height())) <= MAX_SIDE;
            fits.then(|| ImageKind::GIF(bytes.clone())).ok_or(Fault::TooLarge)
        }
        _ => {
            let text = str::from_utf8(&bytes).map_err(|_| Fault::Format)?;
            refuse_entity_flood(text, FileId::default()).map_err(|error| Fault::Damaged(error.message.clone()))?;
            let tree = usvg::Tree::from_data_nested(&bytes, options, resolvers);
            tree.map(ImageKind::SVG).map_err(|error| Fault::Damaged(error.to_string()))
        }
    }
}
