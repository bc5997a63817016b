//! Paragraphs as text boxes.

use std::fmt::Write;
use std::slice;

use kurbo::{Affine, Rect};

use super::EMU_PER_POINT;
use super::geometry::{RECTANGLE, ShapeFrame, is_upright, length, percentage, unturned};
use super::paint::{self, NO_FILL};
use super::shapes::{Object, ObjectBody};
use super::slide::SlideLinks;
use crate::display::{LineAlign, ListMarker, Passage, PassageRole, RunPart, Shadow};
use crate::document::{PageText, TextParagraph, TextRun};
use crate::render::vector::glyphs;
use crate::render::vector::svg::escaped;

/// What office programs take for single spacing, in font sizes.
const SINGLE_SPACING: f64 = 1.2;
/// How far down its line they put a baseline.
const BASELINE: f64 = 0.83;
/// A line that must not wrap gets this much more room than it needs in the story's font, and one font size.
const SPARE_WIDTH: f64 = 0.1;
const BOLD_FROM: f64 = 600.0;
/// Gives a link the colour of its run, not the theme's.
const OWN_LINK_COLOR: &str = concat!(
    r#"<a:extLst><a:ext uri="{A12FA001-AC4F-418D-AE19-62706E023703}"><ahyp:hlinkClr "#,
    r#"xmlns:ahyp="http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor" val="tx"/></a:ext></a:extLst>"#
);

/// The font that a run gets. The built-in ones become ones that every machine has, and that are no wider.
fn typeface(run: &TextRun) -> String {
    match glyphs::family(&run.glyphs).unwrap_or_default() {
        own if own.starts_with("JetBrains Mono") || own == "DejaVu Sans Mono" => "Courier New".to_owned(),
        own if own == "DejaVu Serif" => "Georgia".to_owned(),
        own if matches!(&own[..], "" | "Inter" | "Inter Variable" | "DejaVu Sans" | "Noto Color Emoji") => {
            "Arial".to_owned()
        }
        own => escaped(&own),
    }
}

/// Runs that an office program is left to lay out as one paragraph.
#[derive(Clone, Copy)]
pub struct TextFlow<'a> {
    passage: &'a Passage,
    runs: &'a [TextRun],
    marker: Option<&'a TextRun>,
    /// Whether it is only a part of its paragraph, which stands where it was painted.
    is_fragment: bool,
}

impl<'a> TextFlow<'a> {
    pub fn whole(paragraph: &'a TextParagraph) -> Self {
        let marker = paragraph.marker.as_ref().filter(|_| !numbers_line(paragraph));
        Self { passage: &paragraph.passage, runs: &paragraph.runs, marker, is_fragment: false }
    }

    fn fragment(passage: &'a Passage, runs: &'a [TextRun]) -> Self {
        Self { passage, runs, marker: None, is_fragment: true }
    }

    pub fn first(self) -> Option<&'a TextRun> {
        self.runs.first().or(self.marker)
    }

    fn align(self) -> LineAlign {
        match self.first() {
            Some(run) if self.is_fragment && run.part == RunPart::Marker => LineAlign::Right,
            _ if self.is_fragment => LineAlign::Left,
            _ => self.passage.align,
        }
    }

    /// From the top of its first line to the bottom of its last, as an office program will have them.
    pub fn frame(self) -> Rect {
        let baselines = || self.runs.iter().chain(self.marker).map(|run| run.baseline);
        let top = baselines().fold(f64::INFINITY, f64::min) - BASELINE * self.passage.line_height;
        let bottom = baselines().fold(f64::NEG_INFINITY, f64::max) + (1.0 - BASELINE) * self.passage.line_height;
        let painted = self.runs.iter().map(|run| run.frame).reduce(|a, b| a.union(b));
        Rect { y0: top, y1: bottom, ..painted.filter(|_| self.is_fragment).unwrap_or(self.passage.frame) }
    }
}

fn numbers_line(paragraph: &TextParagraph) -> bool {
    paragraph.passage.role == PassageRole::Code && paragraph.passage.list.is_none_or(|list| list.marker.is_none())
}

/// Whether a text box can be placed as the text is.
pub fn is_placeable(text: &PageText) -> bool {
    let (_, upright) = unturned(text.transform);
    let [across, _, _, down, ..] = upright.as_coeffs();
    is_upright(upright) && (across / down - 1.0).abs() < 0.01
}

/// Whether a formula or hidden words interrupt it, so that an office program cannot lay it out.
pub fn is_broken(paragraph: &TextParagraph) -> bool {
    paragraph.runs.iter().any(|run| run.is_formula() || run.follows_gap)
}

/// The flows of each of a text's boxes. It has one, unless line numbers, formulas, tables or hidden words interrupt it.
pub fn boxes(text: &PageText) -> Vec<Vec<TextFlow<'_>>> {
    let mut boxes = Vec::new();
    let joins = |paragraph: &TextParagraph| !is_broken(paragraph) && paragraph.passage.cell.is_none();
    for paragraphs in text.paragraphs.chunk_by(|a, b| joins(a) && joins(b)) {
        let first = &paragraphs[0];
        if !is_broken(first) {
            boxes.push(paragraphs.iter().map(TextFlow::whole).filter(|flow| flow.first().is_some()).collect());
            continue;
        }
        let stretches =
            first.lines().flat_map(|line| line.chunk_by(|a, b| !a.is_formula() && !b.is_formula() && !b.follows_gap));
        let marker = TextFlow::whole(first).marker.map(slice::from_ref);
        let fragments = marker.into_iter().chain(stretches.filter(|runs| !runs[0].is_formula()));
        boxes.extend(fragments.map(|runs| vec![TextFlow::fragment(&first.passage, runs)]));
    }
    let numbered = text.paragraphs.iter().filter(|paragraph| numbers_line(paragraph));
    boxes.push(
        numbered.filter_map(|it| Some(TextFlow::fragment(&it.passage, slice::from_ref(it.marker.as_ref()?)))).collect(),
    );
    boxes.retain(|flows: &Vec<TextFlow>| !flows.is_empty());
    boxes
}

pub struct TextWriter<'a, 'l> {
    /// From the text's coordinates to EMU.
    pub scale: f64,
    pub language: Option<&'a str>,
    pub links: &'a mut SlideLinks<'l>,
}

impl TextWriter<'_, '_> {
    /// `placement` leads from the text's coordinates to the slide.
    pub fn text_box(&mut self, flows: &[TextFlow], placement: Affine, shadow: Option<Shadow>, emu: f64) -> Object {
        let markers = flows.iter().filter_map(|flow| flow.marker).map(|marker| marker.frame);
        let room = flows.iter().map(|flow| flow.frame()).reduce(|a, b| a.union(b)).unwrap_or_default();
        let room =
            markers.fold(room, |room, marker| Rect { x0: room.x0.min(marker.x0), x1: room.x1.max(marker.x1), ..room });
        let is_wrapped = |flow: &TextFlow| {
            flow.runs.last().zip(flow.first()).is_some_and(|(last, first)| last.baseline > first.baseline + 1.0)
        };
        let size = flows[0].first().map_or(0.0, TextRun::size);
        let has_own_width = flows.iter().any(is_wrapped)
            || flows[0].passage.wraps && !flows[0].is_fragment && flows[0].passage.role != PassageRole::Code;
        let spare = if has_own_width { 0.0 } else { SPARE_WIDTH * room.width() + size };
        let to_the_left = match flows[0].align() {
            LineAlign::Left | LineAlign::Justify => 0.0,
            LineAlign::Center => 0.5,
            LineAlign::Right => 1.0,
        };
        let rect = Rect { x0: room.x0 - spare * to_the_left, x1: room.x1 + spare * (1.0 - to_the_left), ..room };
        let (angle, to_frame) = unturned(placement);
        let insets =
            r#"<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="t"><a:noAutofit/></a:bodyPr>"#;
        let text = format!("{insets}<a:lstStyle/>{}", self.paragraphs(flows, room, None));
        let look = [RECTANGLE, NO_FILL, &paint::shadow(shadow, emu)].concat();
        Object {
            frame: ShapeFrame { rect: to_frame.transform_rect_bbox(rect), angle },
            body: ObjectBody::TextBox { look, text },
        }
    }

    /// Indents are measured from the sides of `room`.
    pub fn paragraphs(&mut self, flows: &[TextFlow], room: Rect, align: Option<LineAlign>) -> String {
        let mut xml = String::new();
        let mut numbering = ListCounters::default();
        let mut previous: Option<TextFlow> = None;
        for flow in flows {
            let Some(first) = flow.first() else { continue };
            let passage = flow.passage;
            let size = flow.runs.iter().map(TextRun::size).fold(first.size(), f64::max);
            let spacing = percentage(passage.line_height / (SINGLE_SPACING * size)).clamp(1000, 13_200_000);
            let spacing = format!(r#"<a:lnSpc><a:spcPct val="{spacing}"/></a:lnSpc>"#);
            let mut gap = previous.map_or(0.0, |previous| flow.frame().y0 - previous.frame().y1);
            let skipped = previous.map_or(0, |previous| passage.index.saturating_sub(previous.passage.index + 1));
            for _ in 0..skipped.min((gap / passage.line_height + 0.01) as usize) {
                _ = write!(xml, r#"<a:p><a:pPr>{spacing}</a:pPr><a:endParaRPr sz="{}"/></a:p>"#, self.font_size(size));
                gap -= passage.line_height;
            }
            let before = self.hundredths_of_points(gap).clamp(0, 158_400);
            _ = write!(xml, r#"<a:p><a:pPr{}>{spacing}"#, self.indents(*flow, room, align.unwrap_or(flow.align())));
            _ = write!(xml, r#"<a:spcBef><a:spcPts val="{before}"/></a:spcBef>{}</a:pPr>"#, numbering.bullet(*flow));
            for (index, run) in flow.runs.iter().enumerate() {
                let space = if index == 0 && flow.is_fragment { "" } else { &run.space_before };
                xml += &self.run(run, space, passage);
            }
            xml += "</a:p>";
            previous = Some(*flow);
        }
        xml
    }

    fn indents(&self, flow: TextFlow, room: Rect, align: LineAlign) -> String {
        let passage = flow.passage;
        let align = match align {
            LineAlign::Left => "l",
            LineAlign::Center => "ctr",
            LineAlign::Right => "r",
            LineAlign::Justify => "just",
        };
        let from_start = |rect: Rect| if passage.is_right_to_left { room.x1 - rect.x1 } else { rect.x0 - room.x0 };
        let margin = if flow.is_fragment { 0.0 } else { from_start(passage.frame) };
        let hanging = flow.marker.map_or(0.0, |marker| (from_start(marker.frame) - margin).min(0.0));
        let [margin, hanging] =
            [margin.max(0.0), hanging].map(|it| length(it * self.scale).clamp(-51_206_400, 51_206_400));
        let level = passage.list.filter(|_| !flow.is_fragment).map_or(0, |list| list.depth.min(8));
        let direction = u8::from(passage.is_right_to_left);
        format!(r#" marL="{margin}" lvl="{level}" indent="{hanging}" algn="{align}" rtl="{direction}""#)
    }

    fn run(&mut self, run: &TextRun, space: &str, passage: &Passage) -> String {
        let style = run.style;
        let is_bold = style.is_strong || passage.weight >= BOLD_FROM || matches!(passage.role, PassageRole::Heading(_));
        let flags = [
            (is_bold, r#" b="1""#),
            (passage.is_italic != style.is_emphasised, r#" i="1""#),
            (style.is_underlined, r#" u="sng""#),
            (style.is_struck, r#" strike="sngStrike""#),
        ];
        let mut attributes = self.language.map(|it| format!(r#" lang="{}""#, escaped(it))).unwrap_or_default();
        _ = write!(attributes, r#" sz="{}""#, self.font_size(run.size()));
        attributes.extend(flags.into_iter().filter(|(applies, _)| *applies).map(|(_, attribute)| attribute));
        if passage.letter_spacing != 0.0 {
            _ = write!(
                attributes,
                r#" spc="{}""#,
                self.hundredths_of_points(passage.letter_spacing).clamp(-400_000, 400_000)
            );
        }
        let font = typeface(run);
        let fonts = ["latin", "ea", "cs"].map(|script| format!(r#"<a:{script} typeface="{font}"/>"#)).concat();
        let link = run.link.as_ref().map(|link| self.links.element(link, OWN_LINK_COLOR)).unwrap_or_default();
        let text = escaped(&format!("{space}{}", run.text));
        format!("<a:r><a:rPr{attributes}>{}{fonts}{link}</a:rPr><a:t>{text}</a:t></a:r>", paint::text_fill(run))
    }

    fn hundredths_of_points(&self, own: f64) -> i64 {
        length(100.0 * own * self.scale / EMU_PER_POINT)
    }

    pub fn font_size(&self, own: f64) -> i64 {
        self.hundredths_of_points(own).clamp(100, 400_000)
    }
}

/// For each depth, the number that its list started at and the one that would continue it. Office programs count on
/// from a paragraph before only if it names the same start.
#[derive(Default)]
struct ListCounters(Vec<Option<(u64, u64)>>);

impl ListCounters {
    fn bullet(&mut self, flow: TextFlow) -> String {
        let list = flow.passage.list;
        let depth = list.map_or(0, |list| usize::from(list.depth));
        self.0.resize(depth + 1, None);
        let before = self.0[depth].take();
        let Some((painted, marker)) = flow.marker.zip(list.and_then(|list| list.marker)) else {
            return "<a:buNone/>".to_owned();
        };
        let mark = match marker {
            ListMarker::Bullet => {
                format!(r#"<a:buFont typeface="Arial"/><a:buChar char="{}"/>"#, escaped(&painted.text))
            }
            ListMarker::Number(number) => {
                let start = before.filter(|(_, next)| *next == number).map_or(number, |(start, _)| start);
                self.0[depth] = Some((start, number + 1));
                format!(r#"<a:buAutoNum type="arabicPeriod" startAt="{}"/>"#, start.clamp(1, 32_767))
            }
        };
        format!("<a:buClr>{}</a:buClr>{mark}", paint::color(painted.color))
    }
}
