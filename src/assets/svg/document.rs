//! From the bytes of an SVG file to usvg's tree.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use indexmap::IndexSet;
use usvg::{ImageHrefResolver, Node, Resolvers, Tree, roxmltree};

use super::convert::rect;
use super::faults::SvgFault;
use super::fonts::{self, EmbeddedFace, SvgFonts};
use super::omissions::{Omission, Omissions};
use super::rewrite::{ElementBounds, StyledSvg};
use super::{MAX_DEPTH, measure};

/// usvg follows a chain of references by recursion, however long it is.
const PARSER_STACK: usize = 256 << 20;

pub struct SvgDocument {
    pub tree: Tree,
    /// The file as it was rewritten for usvg.
    pub rewritten: String,
    pub faces: Arc<[EmbeddedFace]>,
    pub omissions: Vec<Omission>,
}

/// The text of a file, by its byte-order mark or its XML declaration, and whether any of it could not be decoded.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let declared = || match quick_xml::Reader::from_reader(bytes).read_event() {
        Ok(quick_xml::events::Event::Decl(declaration)) => {
            Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())
        }
        _ => None,
    };
    // Editors save a file as UTF-8 and leave its declaration as it was.
    let encoding = if str::from_utf8(bytes).is_ok() { None } else { declared() };
    let (text, _, is_malformed) = encoding.map_or(UTF_8, Encoding::output_encoding).decode(bytes);
    (as_xml(text), is_malformed)
}

/// Mends what a browser writes when a picture is taken out of a web page, and XML does not allow. Lines keep their numbers.
fn as_xml(mut text: Cow<'_, str>) -> Cow<'_, str> {
    // Each is replaced unless the file shows that it knows better.
    let mends =
        [("<br>", "<br/>", "</br>"), ("&nbsp;", "&#160;", "<!ENTITY"), (" xlink:href=", "       href=", "xmlns:xlink")];
    for (html, xml, unless) in mends {
        if text.contains(html) && !text.contains(unless) {
            text = text.replace(html, xml).into();
        }
    }
    text
}

/// Runs what may recurse as deeply as usvg does.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(PARSER_STACK / 2, PARSER_STACK, work)
}

impl SvgDocument {
    /// `read_font` gives the content of a linked font file. Call it [`with_stack`].
    pub fn parse(
        text: &str,
        read_font: &dyn Fn(&str) -> Option<Vec<u8>>,
        image_href: ImageHrefResolver,
    ) -> Result<Self, SvgFault> {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(text, options).map_err(usvg::Error::from)?;
        let omissions = Omissions::default();
        let styled = StyledSvg::new(&xml, read_font, &omissions)?;
        let faces = styled.faces.clone();
        let fonts = SvgFonts::new(faces.clone());
        let resolvers = Resolvers { image_href, font: &fonts };
        let mut plain = styled.rewritten(&fonts, None)?;
        if plain.needs_bounds {
            let mut bounds = ElementBounds::default();
            visit(tree(&plain.text, &resolvers)?.root(), &mut |node| {
                if let (Some(fill), Some(stroke)) = (node.bounding_box(), node.stroke_bounding_box()) {
                    bounds.insert(node.id().to_owned(), [rect(fill), rect(stroke)]);
                }
            });
            plain = styled.rewritten(&fonts, Some(&bounds))?;
        }
        let tree = tree(&plain.text, &resolvers)?;
        let mut missing = IndexSet::new();
        visit(tree.root(), &mut |node| {
            let Node::Text(text) = node else { return };
            let glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            missing.extend(glyphs.filter(|glyph| glyph.id.0 == 0).map(|glyph| glyph.text.clone()));
        });
        omissions.glyphs(&missing.into_iter().collect::<String>());
        drop(styled);
        Ok(Self { tree, rewritten: plain.text, faces, omissions: omissions.into_list() })
    }
}

/// The tree of a file that has been rewritten. Call it [`with_stack`].
pub fn tree(rewritten: &str, resolvers: &Resolvers) -> Result<Tree, SvgFault> {
    let font_family = fonts::SANS.to_owned();
    let options = usvg::Options { font_family, font_size: 16.0, max_depth: MAX_DEPTH, ..Default::default() };
    let tree = Tree::from_str(rewritten, &options, resolvers)?;
    if measure::is_drawable(&tree) { Ok(tree) } else { Err(usvg::Error::ElementsLimitReached.into()) }
}

fn visit(group: &usvg::Group, each: &mut impl FnMut(&Node)) {
    for node in group.children() {
        each(node);
        if let Node::Group(inner) = node {
            visit(inner, each);
        }
    }
}
