//! The pictures that an SVG links or embeds. Files are read through the story's sources, so that they are watched.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use usvg::{ImageHrefResolver, ImageKind, Resolvers};

use super::document::{self, SvgDocument};
use super::faults::{place_of, refuse_entity_flood};
use super::omissions::Omission;
use crate::assets::photo::{Fault, Photo};
use crate::display::MAX_SIDE;
use crate::resources::Resources;
use crate::source::{Code, Diagnostic, FileId, Result, Sources, Span, gunzipped, is_gzip, unpacking_error};

/// Finding each fault's place takes a search of the file.
const MAX_FAULTS: usize = 20;

/// usvg wants resolvers that threads can share, though it uses only one.
pub struct SvgLinks<'a>(Mutex<LinkReader<'a>>);

/// The content behind each link, where it has any.
#[derive(Default)]
pub struct Linked(FxHashMap<String, Option<Arc<Vec<u8>>>>);

struct LinkReader<'a> {
    sources: &'a mut Sources,
    file: FileId,
    linked: Linked,
    faults: Vec<Diagnostic>,
}

impl<'a> SvgLinks<'a> {
    pub fn new(sources: &'a mut Sources, file: FileId) -> Self {
        Self(Mutex::new(LinkReader { sources, file, linked: Linked::default(), faults: Vec::new() }))
    }

    pub fn resolver(&self) -> ImageHrefResolver<'_> {
        ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, _, resolvers| self.picture(bytes, "data:", resolvers)),
            resolve_string: Box::new(|link, _, resolvers| {
                let bytes = self.0.lock().read(link);
                self.0.lock().linked.0.insert(link.to_owned(), bytes.clone());
                self.picture(bytes?, link, resolvers)
            }),
        }
    }

    /// The content of a linked font file. The text that needs one which cannot be read has a warning of its own.
    pub fn font(&self, link: &str) -> Option<Vec<u8>> {
        let mut reader = self.0.lock();
        let start = Span::new(reader.file, 0..0);
        let path = reader.sources.beside(start, &file_name(link)?);
        reader.linked.0.entry(link.to_owned()).or_default();
        reader.sources.read_bytes(&path, start).ok()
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

    fn picture(&self, bytes: Arc<Vec<u8>>, link: &str, resolvers: &Resolvers) -> Option<ImageKind> {
        let resources = self.0.lock().sources.resources.clone();
        let checked = identify(bytes, resolvers, &resources);
        let mut reader = self.0.lock();
        let (picture, omissions) =
            checked.inspect_err(|fault| reader.report(link, |span| fault.at(span, "this picture"))).ok()?;
        if let Some(first) = omissions.first() {
            let message = format!("in this picture, {}", first.message);
            reader.report(link, |span| Diagnostic::warning(Code::LeftOut, span, message).hint(first.hint));
        }
        Some(picture)
    }
}

impl Linked {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives the same pictures again, and reads no file.
    pub fn resolver<'a>(&'a self, resources: &'a Arc<Resources>) -> ImageHrefResolver<'a> {
        ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, _, resolvers| Some(identify(bytes, resolvers, resources).ok()?.0)),
            resolve_string: Box::new(|link, _, resolvers| {
                Some(identify(self.0.get(link)?.clone()?, resolvers, resources).ok()?.0)
            }),
        }
    }
}

impl LinkReader<'_> {
    fn read(&mut self, link: &str) -> Option<Arc<Vec<u8>>> {
        let Some(name) = file_name(link) else {
            self.report(link, |span| {
                Diagnostic::warning(
                    Code::MissingFile,
                    span,
                    "this picture is left out, because a story never uses the network",
                )
                .hint("save it beside the SVG, and link it by its file name")
            });
            return None;
        };
        // A link to an element of the file, or to nothing, names no file.
        if name.is_empty() || name.starts_with('#') {
            return None;
        }
        let start = Span::new(self.file, 0..0);
        let path = self.sources.beside(start, &name);
        let read = self.sources.once(&path, start, |sources| {
            let bytes = sources.read_bytes(&path, start)?;
            if !is_gzip(&bytes) {
                return Ok(Arc::new(bytes));
            }
            Ok(Arc::new(gunzipped(&bytes).map_err(|error| unpacking_error(&path, start, &error))?.into_owned()))
        });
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

/// The name of the file that a link means, unless it is on the network.
fn file_name(link: &str) -> Option<String> {
    let name = percent_encoding::percent_decode_str(link).decode_utf8_lossy().replace('\\', "/");
    let name = name.strip_prefix("file://").filter(|path| path.starts_with('/')).unwrap_or(&name);
    (!name.contains("://") && !name.starts_with("//")).then(|| name.to_owned())
}

/// Goes by the content, since the stated type is often wrong. Nothing reaches resvg's decoders unchecked.
fn identify(
    bytes: Arc<Vec<u8>>,
    resolvers: &Resolvers,
    resources: &Arc<Resources>,
) -> Result<(ImageKind, Vec<Omission>), Fault> {
    let sound = || Photo::in_memory(bytes.to_vec(), "a picture in an SVG", resources, true).map(|_| bytes.clone());
    let picture = match image::guess_format(&bytes) {
        Ok(image::ImageFormat::Png) => ImageKind::PNG(sound()?),
        Ok(image::ImageFormat::Jpeg) => ImageKind::JPEG(sound()?),
        Ok(image::ImageFormat::WebP) => ImageKind::WEBP(sound()?),
        Ok(image::ImageFormat::Gif) => {
            let gif = gif::Decoder::new(&bytes[..]).map_err(|error| Fault::Damaged(error.to_string()))?;
            let fits = u32::from(gif.width().max(gif.height())) <= MAX_SIDE;
            fits.then(|| ImageKind::GIF(bytes.clone())).ok_or(Fault::TooLarge)?
        }
        _ => return nested_svg(&bytes, resolvers).map(|svg| (ImageKind::SVG(svg.tree), svg.omissions)),
    };
    Ok((picture, Vec::new()))
}

/// An SVG that is shown as an image may embed pictures and fonts, but links none.
fn nested_svg(bytes: &[u8], outer: &Resolvers) -> Result<SvgDocument, Fault> {
    let (text, false) = document::decode(bytes) else { return Err(Fault::Format) };
    refuse_entity_flood(&text, FileId::default()).map_err(|error| Fault::Damaged(error.message.clone()))?;
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|kind, bytes, options, _| (outer.image_href.resolve_data)(kind, bytes, options, outer)),
        resolve_string: Box::new(|_, _, _| None),
    };
    document::with_stack(|| SvgDocument::parse(&text, &|_| None, image_href))
        .map_err(|it| Fault::Damaged(it.to_string()))
}
