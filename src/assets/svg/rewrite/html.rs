//! HTML labels in a `foreignObject`, as draw.io and Mermaid write them: styled lines of text, aligned in a box.

use std::ops::Range;

use icu_properties::CodePointMapData;
use icu_properties::props::EastAsianWidth;
use kurbo::{Rect, Vec2};
use usvg::roxmltree::Node;

use super::Rewriter;
use super::attributes::ElementAttributes;
use super::lines::{StyledText, split};
use crate::assets::svg::css::{ComputedStyle, PercentBasis};
use crate::assets::svg::faults::SvgFault;

const XHTML_NAMESPACE: &str = "http://www.w3.org/1999/xhtml";
/// How far the baseline is below the middle of a line, in font sizes. Usual fonts differ little.
const BASELINE: f64 = 0.35;
/// How far these stand above the baseline, in their own font sizes.
const SUBSCRIPT: f64 = -0.25;
const SUPERSCRIPT: f64 = 0.45;
const NORMAL_LINE_HEIGHT: f64 = 1.2;
/// In pixels. A box that was measured for its text holds it, though words are measured apart here.
const WRAP_SLACK: f64 = 1.0;

/// A browser's style for the elements that a label can have.
fn default_style(tag: &str) -> Option<&'static str> {
    Some(match tag {
        "div" | "p" | "body" | "html" | "ul" | "ol" | "li" | "section" => "display: block",
        "center" => "display: block; text-align: center",
        "pre" => "display: block; white-space: pre; font-family: monospace",
        "h1" => "display: block; font-weight: bold; font-size: 2em",
        "h2" => "display: block; font-weight: bold; font-size: 1.5em",
        "h3" => "display: block; font-weight: bold; font-size: 1.17em",
        "h4" | "h5" | "h6" => "display: block; font-weight: bold",
        "span" | "font" | "a" | "label" | "br" | "wbr" => "",
        "b" | "strong" => "font-weight: bold",
        "i" | "em" => "font-style: italic",
        "u" | "ins" => "text-decoration: underline",
        "s" | "strike" | "del" => "text-decoration: line-through",
        "code" | "tt" | "kbd" => "font-family: monospace",
        "small" => "font-size: smaller",
        "sub" => "font-size: smaller; vertical-align: sub",
        "sup" => "font-size: smaller; vertical-align: super",
        "style" => "display: none",
        _ => return None,
    })
}

#[derive(Default)]
struct HtmlLabel<'a> {
    text: StyledText,
    /// For each of the text's styles.
    line_styles: Vec<HtmlLineStyle>,
    /// The indices of the letters before which a line must end, once for each `br`.
    breaks: Vec<usize>,
    frame: Rect,
    /// The shares of the spare width and height that go before the text. Without the first, lines fill the width.
    across: Option<f64>,
    down: f64,
    /// The first thing in it that cannot be drawn, with the start of its element.
    unsupported: Option<(usize, &'a str)>,
}

struct HtmlLineStyle {
    height: f64,
    /// The share of a line's spare width that goes to its left.
    align: f64,
    wraps: bool,
    background: Option<String>,
}

/// The share of the spare room that an alignment puts before what it aligns.
fn share(alignment: &str) -> f64 {
    match alignment.rsplit([' ', '-']).next() {
        Some("center" | "middle") => 0.5,
        Some("end" | "right") => 1.0,
        _ => 0.0,
    }
}

impl<'a> Rewriter<'_, 'a> {
    pub(super) fn html_label(
        &mut self,
        element: Node<'a, 'a>,
        style: &ComputedStyle<'_, 'a>,
        mut attributes: ElementAttributes,
        depth: u32,
    ) -> Result<(), SvgFault> {
        // Illustrator keeps its own data so, in a `switch` before the picture.
        if element.attribute("requiredExtensions").is_some_and(|needed| needed != XHTML_NAMESPACE) {
            return Ok(());
        }
        let length = |name, axis| style.length(name, axis).unwrap_or(0.0);
        let corner = (length("x", PercentBasis::Horizontal), length("y", PercentBasis::Vertical));
        let size = (length("width", PercentBasis::Horizontal), length("height", PercentBasis::Vertical));
        let mut label = HtmlLabel { frame: Rect::from_origin_size(corner, size), ..HtmlLabel::default() };
        self.html_content(element, style, 0, depth, &mut label)?;
        label.text.trim_end();
        if let Some((start, what)) = label.unsupported {
            self.svg.omissions.html(start, what);
        } else if !label.text.letters.is_empty() {
            label.text.choose_faces(self.fonts);
            attributes.remove(&["requiredExtensions"]);
            attributes.open("g", &mut self.out);
            self.write_label(label);
            self.out += "</g>";
        }
        Ok(())
    }

    /// `level` counts the HTML elements around the content, and `depth` all elements.
    fn html_content(
        &mut self,
        element: Node<'a, 'a>,
        style: &ComputedStyle<'_, 'a>,
        level: usize,
        depth: u32,
        label: &mut HtmlLabel<'a>,
    ) -> Result<(), SvgFault> {
        let is_content = |node: &Node| node.is_element() || node.text().is_some_and(|text| !text.trim().is_empty());
        let is_wrapper = element.children().filter(is_content).count() == 1;
        let mut items = 0;
        for child in element.children() {
            if let Some(content) = child.text().filter(|_| child.is_text()) {
                self.html_text(element, style, level, content, label);
            } else if child.is_element() {
                self.count(depth)?;
                let (tag, start) = (child.tag_name().name(), child.range().start);
                let inner = self.svg.style(child, default_style(tag).unwrap_or_default(), style);
                if inner.own("display") == Some("none") {
                    continue;
                } else if default_style(tag).is_none() {
                    label.unsupported.get_or_insert((start, tag));
                } else if inner.own("background").is_some() {
                    label.unsupported.get_or_insert((start, "background"));
                }
                let is_block = inner.own("display").is_some_and(|display| !display.starts_with("inline"));
                if is_block || tag == "br" {
                    label.end_line(tag == "br");
                }
                if is_wrapper && label.text.letters.is_empty() {
                    label.enter(&inner);
                }
                if tag == "li" {
                    items += 1;
                    let marker = if element.has_tag_name("ol") { format!("{items}. ") } else { "• ".to_owned() };
                    self.html_text(child, &inner, level + 1, &marker, label);
                }
                self.html_content(child, &inner, level + 1, depth + 1, label)?;
                if is_block {
                    label.end_line(false);
                }
            }
        }
        Ok(())
    }

    fn html_text(&self, element: Node, style: &ComputedStyle, level: usize, content: &str, label: &mut HtmlLabel) {
        let in_html = |name| style.chain().take(level).filter_map(move |style| style.own(name));
        let mut paint = ElementAttributes::default();
        let color = style.inherited("color").unwrap_or("currentColor");
        paint.set("fill", color);
        let opacity: f64 = style.chain().take(level).filter_map(|style| style.opacity("opacity")).product();
        paint.set("fill-opacity", opacity.to_string());
        paint.set("text-decoration", in_html("text-decoration").collect::<Vec<_>>().join(" "));
        if let Some(shift) = in_html("vertical-align").find(|shift| matches!(*shift, "sub" | "super")) {
            let rise = if shift == "sub" { SUBSCRIPT } else { SUPERSCRIPT };
            paint.set("baseline-shift", (rise * style.units.font_size).to_string());
        }
        let mut tags = String::new();
        paint.open("tspan", &mut tags);
        let spaces = style.inherited("white-space").unwrap_or("normal");
        let keeps_spaces = matches!(spaces, "pre" | "pre-wrap" | "break-spaces");
        let content = label.text.transformed(content, style);
        for (index, line) in content.split(|c| c == '\n' && (keeps_spaces || spaces == "pre-line")).enumerate() {
            if index > 0 {
                label.end_line(true);
            }
            let starts_line = label.breaks.last() == Some(&label.text.letters.len());
            let line = if starts_line && !keeps_spaces { line.trim_ascii_start() } else { line };
            let mut look = self.letter_style(element, style, line, (tags.clone(), 1), Some((color, opacity)));
            let align = style.inherited("text-align").map_or(f64::from(look.is_right_to_left), share);
            let height = match style.inherited("line-height").map(|height| height.strip_suffix('%').ok_or(height)) {
                Some(Ok(percent)) => percent.parse().ok().map(|percent: f64| percent / 100.0 * look.size),
                Some(Err(factor)) if let Ok(factor) = factor.parse::<f64>() => Some(factor * look.size),
                _ => style.inherited_length("line-height"),
            };
            label.line_styles.push(HtmlLineStyle {
                height: height.unwrap_or(NORMAL_LINE_HEIGHT * look.size),
                align,
                wraps: !matches!(spaces, "nowrap" | "pre"),
                background: in_html("background-color").find(|color| *color != "transparent").map(str::to_owned),
            });
            look.anchor = 0.0;
            label.text.push(line, look, keeps_spaces);
        }
    }

    fn write_label(&mut self, mut label: HtmlLabel) {
        let (lines, has_wrapped) = self.wrapped(&label);
        let widths = label.text.measure(&lines, self.fonts);
        // An empty line has the style of the letter after it.
        let letters = |line: &Range<usize>| {
            let start = line.start.min(label.text.letters.len() - 1);
            &label.text.letters[start..line.end.max(start + 1)]
        };
        let largest = |line, of: &dyn Fn(usize) -> f64| letters(line).iter().map(|it| of(it.style)).fold(0.0, f64::max);
        let heights: Vec<f64> = lines.iter().map(|it| largest(it, &|style| label.line_styles[style].height)).collect();
        let sizes: Vec<f64> = lines.iter().map(|it| largest(it, &|style| label.text.styles[style].size)).collect();
        let room = match label.across {
            Some(_) if !has_wrapped => widths.iter().copied().fold(0.0, f64::max),
            _ => label.frame.width(),
        };
        let left = label.frame.x0 + (label.frame.width() - room) * label.across.unwrap_or(0.0);
        let mut top = label.frame.y0 + (label.frame.height() - heights.iter().sum::<f64>()) * label.down;
        let mut kept = Vec::new();
        for (index, line) in lines.into_iter().enumerate() {
            let (first, width, height) = (kept.len(), widths[index], heights[index]);
            kept.extend_from_slice(&label.text.letters[line]);
            if let Some(letter) = kept.get_mut(first) {
                let style = &label.line_styles[letter.style];
                let x = left + (room - width) * style.align;
                letter.position = [Some(x), Some(top + height / 2.0 + BASELINE * sizes[index]), None, None];
                if let Some(color) = &style.background {
                    self.out +=
                        &format!("<path d='M{x} {top}h{width}v{height}h-{width}z' fill='{color}' stroke='none'/>");
                }
            }
            top += height;
        }
        label.text.letters = kept;
        let text = label.text.placed(self.fonts);
        self.out.extend(["<text xml:space='preserve' stroke='none' dominant-baseline='auto'>", &text, "</text>"]);
    }

    /// The letters of each line, without the spaces at which it wraps, and whether any line does.
    fn wrapped(&self, label: &HtmlLabel) -> (Vec<Range<usize>>, bool) {
        let letters = &label.text.letters;
        let is_wide = |index: usize| {
            CodePointMapData::<EastAsianWidth>::new().get(letters[index].character) == EastAsianWidth::Wide
        };
        let starts_word = |index: usize| {
            let (before, own) = (&letters[index - 1], &letters[index]);
            let follows_gap =
                matches!(before.character, ' ' | '-') || is_wide(index - 1) && own.character.is_alphabetic();
            label.line_styles[own.style].wraps && (own.character == ' ' || follows_gap)
        };
        let mut ends: Vec<usize> = label.breaks.iter().map(|end| letters.len().min(*end)).collect();
        if ends.last() != Some(&letters.len()) {
            ends.push(letters.len());
        }
        let (mut lines, mut start) = (Vec::new(), 0);
        for end in &ends {
            let words = split(start..*end, starts_word);
            let widths = if words.len() > 1 { label.text.measure(&words, self.fonts) } else { vec![0.0] };
            let (mut line, mut filled) = (start..start, 0.0);
            for (word, width) in words.into_iter().zip(widths) {
                if letters[word.clone()].iter().any(|letter| letter.character != ' ') {
                    if !line.is_empty() && filled + width > label.frame.width() + WRAP_SLACK {
                        lines.push(std::mem::replace(&mut line, word.clone()));
                        filled = 0.0;
                    }
                    line.end = word.end;
                }
                filled += width;
            }
            lines.push(line);
            start = *end;
        }
        let has_wrapped = lines.len() > ends.len();
        (lines, has_wrapped)
    }
}

impl HtmlLabel<'_> {
    /// Ends the line. Only a forced break ends one that is empty.
    fn end_line(&mut self, is_forced: bool) {
        let start = self.breaks.last().copied().unwrap_or(0);
        if self.text.letters.len() > start {
            self.text.trim_end();
        }
        if is_forced || self.text.letters.len() > start {
            self.breaks.push(self.text.letters.len());
        }
    }

    /// Narrows the frame to that of an element which holds all of the label.
    fn enter(&mut self, style: &ComputedStyle) {
        let pixels = |name| {
            style.length(name, PercentBasis::Diagonal).filter(|_| !style.own(name).is_some_and(|it| it.ends_with('%')))
        };
        let sum = |names: [&'static str; 2]| names.into_iter().filter_map(pixels).sum::<f64>();
        let offset = Vec2::new(sum(["margin-left", "padding-left"]), sum(["margin-top", "padding-top"]));
        let (width, height) = (self.frame.width() - offset.x, self.frame.height() - offset.y);
        let size = (pixels("width").unwrap_or(width), pixels("height").unwrap_or(height));
        match style.own("display") {
            Some("flex" | "inline-flex") => {
                self.across = Some(style.own("justify-content").map_or(0.0, share));
                self.down = style.own("align-items").map_or(0.0, share);
            }
            // Mermaid makes the box as high as its text, so text that wraps in another way stays in the middle.
            Some("table" | "table-cell") => self.down = 0.5,
            // The flex box around it places it.
            _ if self.across.is_some() => return,
            _ => {}
        }
        self.frame = Rect::from_origin_size(self.frame.origin() + offset, size);
    }
}
