//! SVG files as display items. usvg resolves the document, and resvg draws what the display list cannot express.

mod convert;
mod fallback;
mod faults;
mod fonts;
mod links;
mod measure;
mod paint;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use kurbo::Size;
use peniko::Color;
use usvg::{ImageHrefResolver, roxmltree};

use crate::display::Item;
use crate::resources::Resources;
use crate::source::{Code, Diagnostic, Result, Sources, Span};
use links::{Linked, Links};

/// Groups are drawn by recursion.
const MAX_DEPTH: u32 = 128;
/// usvg follows a chain of references by recursion, however long it is.
const PARSER_STACK: usize = 256 << 20;
/// About how many times the room of its text a picture's items take.
const GROWTH: usize = 8;

pub struct Drawing {
    pub size: Size,
    items: Arc<[Item]>,
    template: Option<Template>,
}

/// What it takes to read a picture again with another `currentColor`, which usvg resolves as it parses.
struct Template {
    id: u64,
    text: Arc<str>,
    /// Where an attribute can be added to the root.
    gap: usize,
    linked: Linked,
}

impl Drawing {
    pub fn load(
        path: &Path,
        named_at: Span,
        sources: &mut Sources,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Self>> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svgz")) {
            return Err(Diagnostic::error(Code::BadValue, named_at, "a compressed SVG cannot be read")
                .hint("save it as a plain `.svg`, or unpack it with gzip"));
        }
        let file = sources.read_text(path, named_at)?;
        let text = sources.text(file).clone();
        warnings.extend(faults::html_labels(&text, file));
        let resources = sources.resources.clone();
        if let Some(known) = resources.cache.get(&text) {
            return Ok(known);
        }
        faults::refuse_entity_flood(&text, file)?;
        faults::refuse_long_paths(&text, file)?;
        let links = Links::new(sources, file);
        let parsed = parse(&text, links.resolver(), &resources);
        let linked = links.finish(warnings)?;
        let (size, items) = parsed.map_err(|error| faults::explain(&error, &text, file))?;
        let (is_alone, bytes) = (linked.is_empty(), GROWTH * text.len());
        let template = color_gap(&text).map(|gap| Template { id: fresh_id(), text: text.clone(), gap, linked });
        let drawing = Arc::new(Self { size, items, template });
        // A file that links others is not kept, since those could change without it.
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
    fn colored(&self, color: Color, resources: &Arc<Resources>) -> Option<Arc<[Item]>> {
        let key = (self.id, color.to_rgba8().to_u32());
        resources.cache.get(&key).or_else(|| {
            let (before, after) = self.text.split_at(self.gap);
            let text = format!("{before} color='{:x}'{after}", color.to_rgba8());
            let (_, items) = parse(&text, self.linked.resolver(resources), resources).ok()?;
            Some(resources.cache.keep(key, items, GROWTH * text.len()))
        })
    }
}

fn parse(
    text: &str,
    image_href: ImageHrefResolver,
    resources: &Arc<Resources>,
) -> Result<(Size, Arc<[Item]>), usvg::Error> {
    let font_family = fonts::SANS.to_owned();
    let options = usvg::Options { font_family, font_size: 16.0, max_depth: MAX_DEPTH, ..Default::default() };
    stacker::grow(PARSER_STACK, || {
        let tree = usvg::Tree::from_str(text, &options, &usvg::Resolvers { image_href, font: fonts::resolver() })?;
        if !measure::is_drawable(&tree) {
            return Err(usvg::Error::ElementsLimitReached);
        }
        Ok((convert::size(&tree), convert::items(&tree, resources).into()))
    })
}

/// The end of the root's name, if the picture uses `currentColor` and the root does not say what that is.
fn color_gap(text: &str) -> Option<usize> {
    if !text.contains("currentColor") {
        return None;
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).ok()?;
    let start = Some(document.root_element()).filter(|root| !root.has_attribute("color"))?.range().start;
    Some(start + text[start..].find([' ', '\t', '\n', '>'])?)
}

fn fresh_id() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}
