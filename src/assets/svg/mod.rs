//! SVG files as display items. A file is rewritten without its CSS, usvg resolves that, and resvg draws what the display
//! list cannot express.

mod convert;
mod css;
mod document;
mod fallback;
mod faults;
mod fonts;
mod links;
mod measure;
mod omissions;
mod paint;
mod plain;
mod rewrite;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use kurbo::Size;
use peniko::Color;

use crate::display::Item;
use crate::resources::Resources;
use crate::source::{Code, Diagnostic, FileId, Result, Sources, Span, gunzipped, unpacking_error};
pub use css::{CssTerm, declarations, statements, terms};
use document::{SvgDocument, with_stack};
use fonts::{EmbeddedFace, SvgFonts};
use links::{Linked, SvgLinks};
use omissions::Omission;
pub use plain::PlainPaths;

/// Groups are drawn by recursion.
const MAX_DEPTH: u32 = 128;
/// As many as usvg allows where it counts for itself.
const MAX_ELEMENTS: usize = 1_000_000;
/// About how many times the room of its text a picture's items take.
const GROWTH: usize = 8;

pub struct SvgPicture {
    pub size: Size,
    items: Arc<[Item]>,
    /// `None` if it has more than paths.
    pub plain: Option<PlainPaths>,
    template: Option<Template>,
    omissions: Vec<Omission>,
}

/// What it takes to read a picture again with another `currentColor`, which usvg resolves as it parses.
struct Template {
    id: u64,
    /// The rewritten file, after its opening `<svg`.
    rest: String,
    faces: Arc<[EmbeddedFace]>,
    linked: Linked,
}

impl SvgPicture {
    pub fn load(
        path: &Path,
        named_at: Span,
        sources: &mut Sources,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Self>> {
        let bytes = sources.read_bytes(path, named_at)?;
        let bytes = gunzipped(&bytes).map_err(|error| unpacking_error(path, named_at, &error))?;
        let (text, is_malformed) = document::decode(&bytes);
        let file = sources.add(path, &text);
        let text = sources.text(file).clone();
        if is_malformed {
            let at = faults::place_of("\u{fffd}", &text, file);
            return Err(Diagnostic::error(
                Code::Syntax,
                at,
                "this file is not UTF-8 text, nor in an encoding that it declares",
            )
            .hint("save it again with the encoding UTF-8"));
        }
        let drawing = match sources.resources.cache.get(&text) {
            Some(known) => known,
            None => Self::read(file, sources, warnings)?,
        };
        warnings.extend(drawing.omissions.iter().map(|omission| omission.warning(&text, file)));
        Ok(drawing)
    }

    fn read(file: FileId, sources: &mut Sources, warnings: &mut Vec<Diagnostic>) -> Result<Arc<Self>> {
        let (text, resources) = (sources.text(file).clone(), sources.resources.clone());
        faults::refuse_entity_flood(&text, file)?;
        faults::refuse_long_paths(&text, file)?;
        let links = SvgLinks::new(sources, file);
        let parsed = with_stack(|| {
            let SvgDocument { tree, rewritten, faces, omissions } =
                SvgDocument::parse(&text, &|link| links.font(link), links.resolver())?;
            let items = convert::items(&tree, &resources).into();
            Ok((
                Self { size: convert::size(&tree), items, plain: PlainPaths::of(&tree), template: None, omissions },
                rewritten,
                faces,
            ))
        });
        let linked = links.finish(warnings)?;
        let (mut drawing, rewritten, faces) = parsed.map_err(|fault| faults::explain(&fault, &text, file))?;
        let is_alone = linked.is_empty();
        drawing.template = Template::new(&rewritten, faces, linked);
        let drawing = Arc::new(drawing);
        // A file that links others is not kept, since those could change without it.
        let bytes = GROWTH * rewritten.len() + text.len();
        Ok(if is_alone { resources.cache.keep(text, drawing, bytes) } else { drawing })
    }

    /// In the coordinates of `size`. `color` is the `currentColor` of a file that leaves it open, as icons do.
    pub fn items(&self, color: Color, resources: &Arc<Resources>) -> Arc<[Item]> {
        self.template
            .as_ref()
            .and_then(|template| template.colored(color, resources))
            .unwrap_or_else(|| self.items.clone())
    }
}

impl Template {
    /// `None` unless the picture uses `currentColor` and its root does not say what that is.
    fn new(rewritten: &str, faces: Arc<[EmbeddedFace]>, linked: Linked) -> Option<Self> {
        let rest = rewritten.strip_prefix("<svg").filter(|rest| rest.contains("currentColor"))?;
        let (root, content) = rest.split_once('>')?;
        let root = root.replace(" color='inherit'", "");
        (!root.contains(" color='")).then(|| Self { id: fresh_id(), rest: format!("{root}>{content}"), faces, linked })
    }

    fn colored(&self, color: Color, resources: &Arc<Resources>) -> Option<Arc<[Item]>> {
        let key = (self.id, color.to_rgba8().to_u32());
        resources.cache.get(&key).or_else(|| {
            let text = format!("<svg color='{:x}'{}", color.to_rgba8(), self.rest);
            let fonts = SvgFonts::new(self.faces.clone());
            let resolvers = usvg::Resolvers { image_href: self.linked.resolver(resources), font: &fonts };
            let items = with_stack(|| Some(convert::items(&document::tree(&text, &resolvers).ok()?, resources)))?;
            Some(resources.cache.keep(key, items.into(), GROWTH * text.len()))
        })
    }
}

fn fresh_id() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}
