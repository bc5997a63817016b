//! `text` elements.
//!
//! usvg sets text well in one font from left to right, and such text is passed on. Any other is cut into runs, which
//! [`super::lines`] places one by one.

use kurbo::Affine;
use quick_xml::escape::escape;
use usvg::roxmltree::{NS_XML_URI, Node};

use super::attributes::ElementAttributes;
use super::lines::{LetterStyle, StyledText};
use super::{Rewriter, is_svg};
use crate::assets::svg::css::{ComputedStyle, PercentBasis};
use crate::assets::svg::faults::SvgFault;

const POSITIONS: [(&str, PercentBasis); 4] = [
    ("x", PercentBasis::Horizontal),
    ("y", PercentBasis::Vertical),
    ("dx", PercentBasis::Horizontal),
    ("dy", PercentBasis::Vertical),
];

/// A `text` element, in both of the forms that it may be written in.
#[derive(Default)]
struct TextElement {
    /// Its content as it is.
    markup: String,
    styled: StyledText,
    /// Whether it has a path, or something else that only usvg can lay out.
    is_special: bool,
    /// Whether its parts are denied fonts of their own.
    has_one_font: bool,
}

/// What the `tspan` elements around a piece of text add up to.
#[derive(Clone)]
struct SpanNesting {
    /// Their start tags, without positions.
    tags: String,
    count: usize,
    opacity: f64,
    keeps_spaces: bool,
    depth: u32,
}

impl<'a> Rewriter<'_, 'a> {
    pub(super) fn text(
        &mut self,
        element: Node<'a, 'a>,
        style: &ComputedStyle<'_, 'a>,
        mut attributes: ElementAttributes,
        depth: u32,
    ) -> Result<(), SvgFault> {
        let keeps_spaces = element.ancestors().find_map(|it| it.attribute((NS_XML_URI, "space"))) == Some("preserve");
        let mut nesting = SpanNesting { tags: String::new(), count: 0, opacity: 1.0, keeps_spaces, depth };
        adapt(element, style, &mut attributes, &mut nesting);
        let is_vertical = style.inherited("writing-mode").is_some_and(|it| it.starts_with("tb") || it.starts_with('v'));
        let mut text = TextElement { is_special: is_vertical, ..TextElement::default() };
        self.text_content(element, style, &nesting, &mut text)?;
        text.styled.trim_end();
        text.styled.choose_faces(self.fonts);
        if text.is_special && text.styled.is_hard_to_merge(self.fonts) {
            self.svg.omissions.mixed_fonts(element.range().start);
            text = TextElement { is_special: true, has_one_font: true, ..TextElement::default() };
            self.text_content(element, style, &nesting, &mut text)?;
        } else if !text.is_special && text.styled.needs_runs(self.fonts) {
            attributes.remove(&POSITIONS.map(|(name, _)| name));
            attributes.set("xml:space", "preserve");
            text.markup = text.styled.placed(self.fonts);
        }
        attributes.open("text", &mut self.out);
        self.out.extend([&text.markup, "</text>"]);
        Ok(())
    }

    fn text_content(
        &mut self,
        element: Node<'a, 'a>,
        style: &ComputedStyle<'_, 'a>,
        nesting: &SpanNesting,
        text: &mut TextElement,
    ) -> Result<(), SvgFault> {
        let first = text.styled.letters.len();
        text.is_special |= element.has_attribute("rotate") || element.has_attribute("textLength");
        for child in element.children() {
            if let Some(content) = child.text().filter(|_| child.is_text()) {
                let content = text.styled.transformed(content, style);
                let opacity = style.chain().find_map(|style| style.opacity("fill-opacity")).unwrap_or(1.0);
                let is_stroked = style.inherited("stroke").is_some_and(|paint| paint != "none");
                let fill =
                    (!is_stroked).then(|| (style.inherited("fill").unwrap_or("black"), opacity * nesting.opacity));
                let look = self.letter_style(element, style, &content, (nesting.tags.clone(), nesting.count), fill);
                text.markup += &look.thickened(&escape(&content));
                text.styled.push(&content, look, nesting.keeps_spaces);
            } else if is_svg(child) && matches!(child.tag_name().name(), "tspan" | "a" | "textPath" | "tref") {
                self.span(child, style, nesting.clone(), text)?;
            } else {
                self.is_drawn(child);
            }
        }
        // The lists of inner elements have been applied, and win.
        for (index, (name, axis)) in POSITIONS.into_iter().enumerate() {
            for (letter, value) in text.styled.letters[first..].iter_mut().zip(style.lengths(name, axis)) {
                letter.position[index].get_or_insert(value);
            }
        }
        Ok(())
    }

    fn span(
        &mut self,
        element: Node<'a, 'a>,
        parent: &ComputedStyle<'_, 'a>,
        mut nesting: SpanNesting,
        text: &mut TextElement,
    ) -> Result<(), SvgFault> {
        self.count(nesting.depth)?;
        let (tag, style) = (element.tag_name().name(), self.svg.style(element, "", parent));
        if style.own("display") == Some("none") {
            return Ok(());
        }
        text.is_special |= matches!(tag, "textPath" | "tref");
        let mut attributes = self.attributes(element, &style, Affine::IDENTITY);
        // usvg has no opacity for a part of a text, so it goes into the fill and the stroke.
        nesting.opacity *= style.opacity("opacity").unwrap_or(1.0).clamp(0.0, 1.0);
        if nesting.opacity < 1.0 {
            for name in ["fill-opacity", "stroke-opacity"] {
                let own = style.chain().find_map(|style| style.opacity(name)).unwrap_or(1.0);
                attributes.set(name, (own * nesting.opacity).to_string());
            }
        }
        if text.has_one_font {
            attributes.remove(&["font-family", "font-style", "font-weight", "font-stretch"]);
        }
        adapt(element, &style, &mut attributes, &mut nesting);
        attributes.open(tag, &mut text.markup);
        attributes.remove(&["x", "y", "dx", "dy", "id", "xml:space"]);
        attributes.open("tspan", &mut nesting.tags);
        nesting.count += 1;
        nesting.depth += 1;
        self.text_content(element, &style, &nesting, text)?;
        text.markup.extend(["</", tag, ">"]);
        Ok(())
    }

    /// The style of `content`, which is set inside `count` start tags. Reports a font that it should have had.
    /// `fill` is its paint and opacity, if it has no stroke: one in that paint then stands in for a missing bold face.
    pub(super) fn letter_style(
        &self,
        element: Node,
        style: &ComputedStyle,
        content: &str,
        (tags, count): (String, usize),
        fill: Option<(&str, f64)>,
    ) -> LetterStyle {
        let mut look = LetterStyle::new(style, tags, count);
        if content.trim().is_empty() {
            return look;
        }
        let (omissions, from, lacking) = (self.svg.omissions, element.range().start, self.fonts.lacking(&look.font));
        if let Some(family) = self.fonts.missing_family(&look.font) {
            omissions.font(from, family);
        }
        match fill {
            Some((paint, opacity)) if lacking.bold => look.thicken(paint, opacity),
            None if lacking.bold => omissions.face(from, "bold"),
            _ => {}
        }
        if lacking.italic {
            omissions.face(from, "italic");
        }
        look
    }
}

/// Says `white-space` and `direction` in the terms that usvg has.
fn adapt(element: Node, style: &ComputedStyle, attributes: &mut ElementAttributes, nesting: &mut SpanNesting) {
    match (style.own("white-space"), element.attribute((NS_XML_URI, "space"))) {
        (Some("pre" | "pre-wrap" | "break-spaces"), _) | (_, Some("preserve")) => {
            nesting.keeps_spaces = true;
            attributes.set("xml:space", "preserve");
        }
        (_, Some(_)) => nesting.keeps_spaces = false,
        _ => {}
    }
    if style.inherited("direction") == Some("rtl") {
        let mirrored = match style.inherited("text-anchor") {
            Some("middle") => "middle",
            Some("end") => "start",
            _ => "end",
        };
        attributes.set("text-anchor", mirrored);
    }
}
