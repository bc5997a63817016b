//! From shaped paragraphs to the marks, units and tokens of a page.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Rect, Shape, Vec2};
use parley::PositionedLayoutItem;
use peniko::color::Rgba8;

use super::markdown::HEADING_SIZES;
use super::page::{Cluster, key};
use super::paragraph::{Cell, Paragraph, Role, TextStyle};
use super::parts::PartSpan;
use super::shaping::Shaped;
use super::{Align, EM, Mark, MarkForm, Page, RevealBy, Setting, TokenKind, Tone};
use crate::display::{CellPlace, Glyph, GlyphRun, LineAlign, Passage, PassageRole, RunOrigin, RunPart, RunStyle};

/// The maths font has small letters, so it is set larger to match the text around it.
pub const INLINE_FORMULA: f64 = 1.15;
/// Between a marker and its paragraph, in font sizes, for prose and for code.
pub const MARKER_GAPS: [f64; 2] = [0.45, 1.2];
/// The common marks beyond those of ASCII.
const PUNCTUATION: &str = "‘’“”„«»–—…·¿¡、。，：；！？（）「」،؛؟";
const HIGHLIGHTER: Tone =
    Tone::Colored([Rgba8 { r: 250, g: 190, b: 20, a: 84 }, Rgba8 { r: 255, g: 214, b: 30, a: 140 }]);
/// A font with no bold face is drawn twice, this many font sizes apart.
const DOUBLE_STRIKE: f32 = 0.03;

/// Marks paragraphs that were stacked in a box `room` wide.
pub fn page(paragraphs: &[Shaped], setting: &Setting, room: f64) -> Page {
    let (mut page, mut place) = (Page::default(), 0);
    page.is_right_to_left = paragraphs.first().is_some_and(|first| first.layout.is_rtl());
    let mut previous_bar = None;
    for (index, shaped) in paragraphs.iter().enumerate() {
        let Shaped { paragraph, layout, frame, .. } = shaped;
        let (first, above) = (page.marks.len(), page.size.height);
        let (origin, top, bottom) = (frame.origin().to_vec2(), frame.y0, frame.y1);
        // The marker takes the paragraph's first place.
        let passage = Arc::new(passage(shaped, index, setting));
        add_marks(shaped, &passage, origin, place + 1, &mut page.marks);
        add_units(shaped, place, first, &mut page);
        add_marker(shaped, &passage, origin, place, &mut page.marks);
        if let Some(indent) = paragraph.bar {
            let x = if layout.is_rtl() { room - (indent + 0.12) * EM } else { indent * EM };
            let bar = Rect::new(x, if previous_bar == paragraph.bar { above } else { top }, x + 0.12 * EM, bottom);
            page.marks.push(Mark::path(bar.to_path(1.0), Tone::Accent(0.3), place));
        }
        if paragraph.role == Role::Rule {
            let rule = Rect::new(origin.x, top, room, bottom).inflate(0.0, (top - bottom) / 2.0 + 0.02 * EM);
            page.marks.push(Mark::path(rule.to_path(1.0), Tone::Faint(0.3), place));
        }
        if let Some(rule) = shaped.rule {
            let is_header = paragraph.cell.is_some_and(|cell| cell.row == 0);
            let tone = if is_header { Tone::Accent(0.6) } else { Tone::Faint(0.16) };
            page.marks.push(Mark::path(rule.to_path(1.0), tone, place));
        }
        page.marks[first..].iter_mut().for_each(|mark| mark.owner = index as u32);
        add_part_spans(shaped, place + 1, &mut page.part_spans);
        page.bottoms.push(bottom);
        page.size.height = above.max(shaped.rule.map_or(bottom, |rule| rule.y1));
        previous_bar = paragraph.bar;
        place += paragraph.text.len() as u32 + 1;
    }
    page.sort_part_spans();
    page
}

/// `place` is that of the paragraph's first byte.
fn add_part_spans(Shaped { paragraph, frame, .. }: &Shaped, place: u32, spans: &mut Vec<PartSpan>) {
    let place_of = |byte: usize| place + byte as u32;
    // Of two spans around the same words, the outer one was closed last.
    for (bytes, name) in paragraph.parts.iter().rev() {
        spans.push(PartSpan::new(name.clone(), place_of(bytes.start)..place_of(bytes.end)));
    }
    for (at, formula) in &paragraph.formulas {
        spans.extend(formula.page.part_spans.iter().map(|span| span.within(place_of(*at))));
    }
    if let Some(number) = paragraph.line {
        let line = PartSpan::new(format!("line{number}").into(), place..place_of(paragraph.text.len()));
        spans.push(PartSpan { if_blank: Some(Rect { x1: frame.x0, ..*frame }), ..line });
    }
}

fn passage(
    Shaped { paragraph, layout, least_height, align, frame, row_frame, .. }: &Shaped,
    index: usize,
    setting: &Setting,
) -> Passage {
    let role = match paragraph.role {
        Role::Heading(size) => PassageRole::Heading(1 + HEADING_SIZES.iter().filter(|it| **it > size).count() as u8),
        role if role.is_code() => PassageRole::Code,
        _ if paragraph.bar.is_some() => PassageRole::Quote,
        _ => PassageRole::Prose,
    };
    let align = match align {
        Align::Center => LineAlign::Center,
        Align::Start if layout.is_rtl() => LineAlign::Right,
        Align::Start | Align::Left => LineAlign::Left,
        Align::Right => LineAlign::Right,
        Align::Justify => LineAlign::Justify,
    };
    Passage {
        index,
        text: paragraph.text.clone(),
        text_hash: key(&paragraph.text),
        links: paragraph.links.clone(),
        role,
        list: paragraph.list,
        cell: paragraph.cell.map(|Cell { table, row, column, .. }| CellPlace {
            table,
            row,
            column,
            row_frame: *row_frame,
        }),
        frame: *frame,
        align,
        is_right_to_left: layout.is_rtl(),
        wraps: setting.width.is_some(),
        line_height: *least_height,
        letter_spacing: setting.letter_spacing * EM,
        weight: setting.weight,
        is_italic: setting.italic,
    }
}

fn run_origin(passage: &Arc<Passage>, part: RunPart, style: TextStyle) -> RunOrigin {
    let style = RunStyle {
        is_strong: style.bold,
        is_emphasised: style.italic,
        is_code: style.code,
        is_struck: style.struck,
        is_underlined: style.underlined,
    };
    RunOrigin { passage: passage.clone(), part, style }
}

fn add_marker(shaped: &Shaped, passage: &Arc<Passage>, origin: Vec2, place: u32, marks: &mut Vec<Mark>) {
    let Some(marker) = &shaped.marker else { return };
    let own_baseline = marker.layout.first_baseline().unwrap_or_default();
    let line = shaped.layout.get(0).filter(|_| !shaped.paragraph.text.is_empty()).map(|line| *line.metrics());
    let (left, right, baseline) =
        line.map_or((0.0, 0.0, own_baseline), |line| (line.offset, line.offset + line.advance, line.baseline));
    let gap = MARKER_GAPS[usize::from(shaped.paragraph.role == Role::Code)] * EM;
    let x = if shaped.layout.is_rtl() { f64::from(right) + gap } else { f64::from(left - marker.layout.width()) - gap };
    let mut own = Vec::new();
    add_marks(marker, passage, Vec2::ZERO, 0, &mut own);
    let offset = origin + Vec2::new(x, (baseline - own_baseline).into());
    let as_marker = run_origin(passage, RunPart::Marker, TextStyle::default());
    marks.extend(own.iter().map(|mark| mark.moved(1.0, offset, place).originating(as_marker.clone())));
}

/// Notes where the paragraph's tokens and units start. Its marks are those from `first` on.
fn add_units(Shaped { paragraph, layout, .. }: &Shaped, place: u32, first: usize, page: &mut Page) {
    let Paragraph { text, formulas, marker, .. } = paragraph;
    let place_of = |at: usize| place + 1 + at as u32;
    let kind = if paragraph.role == Role::Code { TokenKind::LineNumber } else { TokenKind::Punctuation };
    page.keys.push((place, key(("marker", marker.as_ref().map(|marker| &marker.text))), kind));
    if paragraph.is_blank() {
        // A row of a table may start with an empty cell.
        if paragraph.starts_item && paragraph.cell.is_some() {
            page.start(RevealBy::Item, place);
        }
        return;
    }
    let before = page.units.each_ref().map(Vec::len);
    let mut previous = None;
    for (at, token) in paragraph.tokens() {
        let formula = formulas.binary_search_by_key(&at, |formula| formula.0).ok();
        let key = match formula {
            Some(index) => key(&formulas[index].1.source),
            None if paragraph.role.is_code() => key(token),
            // A word that moves to the start of a sentence is still that word.
            None => key(token.to_lowercase()),
        };
        let is_punctuation = token.chars().all(|c| c.is_ascii_punctuation() || PUNCTUATION.contains(c));
        page.keys.push((place_of(at), key, if is_punctuation { TokenKind::Punctuation } else { TokenKind::Word }));
        // Punctuation clings to its word. In scripts without spaces, one word follows another at once.
        let is_wordy = token.starts_with(char::is_alphanumeric);
        let is_spaceless = is_wordy && token.starts_with(|c| c >= '\u{e00}');
        if previous.is_none_or(|(end, was_wordy)| end < at || is_spaceless || is_wordy && was_wordy) {
            page.start(RevealBy::Word, place_of(at));
        }
        previous = Some((at + token.len(), is_wordy));
    }
    let mut glyphs: Vec<u32> = page.marks[first..].iter().flat_map(|mark| &mark.clusters).map(|c| c.place).collect();
    glyphs.retain(|at| !text[(at - place - 1) as usize..].starts_with(char::is_whitespace));
    glyphs.sort_unstable();
    glyphs.dedup();
    page.units[RevealBy::Glyph as usize].extend(glyphs);
    layout.lines().for_each(|line| page.start(RevealBy::Line, place_of(line.text_range().start)));
    if paragraph.starts_item || page.count(RevealBy::Item) == 0 {
        page.start(RevealBy::Item, place);
    }
    // The marker comes with whatever comes first.
    for (starts, before) in page.units.iter_mut().zip(before) {
        if let Some(start) = starts.get_mut(before) {
            *start = place;
        }
    }
}

/// `place` is that of the first byte.
fn add_marks(
    Shaped { paragraph, layout, .. }: &Shaped,
    passage: &Arc<Passage>,
    origin: Vec2,
    place: u32,
    marks: &mut Vec<Mark>,
) {
    if paragraph.text.is_empty() {
        return;
    }
    for line in layout.lines() {
        let mut clusters = line.runs().flat_map(|run| run.visual_clusters()).filter(|c| c.glyphs().next().is_some());
        let text = paragraph.text[..line.text_range().end].trim_end();
        for item in line.items() {
            match item {
                PositionedLayoutItem::GlyphRun(run) => {
                    let shifted = origin + Vec2::new(0.0, run.style().brush.drop() * f64::from(run.run().font_size()));
                    let Some(mark) = run_mark(&run, &mut clusters, text, shifted, place) else { continue };
                    marks.extend(decorations(&run, &mark));
                    let start = mark.clusters.iter().map(|cluster| cluster.place - place).min().unwrap_or_default();
                    marks.push(mark.originating(run_origin(
                        passage,
                        RunPart::Words(start as usize),
                        run.style().brush,
                    )));
                }
                PositionedLayoutItem::InlineBox(inline)
                    if let Some(index) = (inline.id as usize).checked_sub(paragraph.formulas.len()) =>
                {
                    let (at, image) = &paragraph.images[index];
                    let [x, y, width, height] = [inline.x, inline.y, inline.width, inline.height].map(f64::from);
                    let form = MarkForm::Image(image.clone(), Rect::new(x, y, x + width, y + height) + origin);
                    marks.push(Mark::whole(form, Tone::Plain, place + *at as u32));
                }
                PositionedLayoutItem::InlineBox(inline) => {
                    let (at, formula) = &paragraph.formulas[inline.id as usize];
                    let scale = f64::from(inline.height) / formula.page.size.height;
                    let corner = origin + Vec2::new(inline.x.into(), inline.y.into());
                    let own = formula.page.marks.iter().filter(|_| scale.is_finite());
                    let as_formula = run_origin(passage, RunPart::Formula(*at), TextStyle::default());
                    let around = paragraph.style_at(*at).tone;
                    let moved = own.map(|mark| Mark {
                        tone: if mark.tone == Tone::Plain { around } else { mark.tone },
                        ..mark.moved(scale, corner, place + *at as u32)
                    });
                    marks.extend(moved.map(|mark| mark.originating(as_formula.clone())));
                }
            }
        }
    }
}

/// Takes as many of the line's clusters as the run has glyphs for. `text` ends before the spaces that hang from the
/// line, which are left out.
fn run_mark<'a>(
    run: &parley::GlyphRun<TextStyle>,
    line: &mut impl Iterator<Item = parley::Cluster<'a, TextStyle>>,
    text: &str,
    origin: Vec2,
    place: u32,
) -> Option<Mark> {
    let (size, synthesis) = (run.run().font_size(), run.run().synthesis());
    let strikes: &[f32] = if synthesis.embolden() { &[0.0, DOUBLE_STRIKE * size] } else { &[0.0] };
    let (mut positioned, mut pen) = (run.positioned_glyphs().peekable(), origin.x as f32 + run.offset());
    let (mut glyphs, mut clusters) = (Vec::new(), Vec::new());
    while positioned.peek().is_some() {
        let cluster = line.next()?;
        let (first, left, bytes) = (glyphs.len() as u32, pen, with_continuations(cluster));
        for glyph in positioned.by_ref().take(cluster.glyphs().count()) {
            let (id, x, y) = (glyph.id, glyph.x + origin.x as f32, glyph.y + origin.y as f32);
            glyphs.extend(strikes.iter().map(|shift| Glyph { id, x: x + shift, y }));
            pen += glyph.advance;
        }
        if bytes.start >= text.len() {
            glyphs.truncate(first as usize);
            continue;
        }
        let bytes = bytes.start..bytes.end.min(text.len());
        let (glyphs, text) = (first..glyphs.len() as u32, bytes.start as u32..bytes.end as u32);
        clusters.push(Cluster { place: place + text.start, inner_place: 0, glyphs, text, across: left..pen });
    }
    let start = clusters.iter().map(|cluster| cluster.text.start).min()?;
    let end = clusters.iter().map(|cluster| cluster.text.end).max()?;
    clusters.iter_mut().for_each(|cluster| cluster.text = cluster.text.start - start..cluster.text.end - start);
    let form = MarkForm::glyphs(GlyphRun {
        font: run.run().font().clone(),
        size,
        variation: run.run().normalized_coords().iter().map(|coord| coord.to_bits()).collect(),
        slant: synthesis.skew().map_or(0.0, |degrees| degrees.to_radians().tan()),
        glyphs,
        bounds: Rect::ZERO,
        text: text[start as usize..end as usize].to_owned(),
        origin: None,
    });
    Some(Mark {
        form,
        tone: run.style().brush.tone,
        owner: 0,
        baseline: origin.y + f64::from(run.baseline()),
        clusters,
    })
}

/// The bytes of a cluster, and of the letters that its ligature swallows.
fn with_continuations(cluster: parley::Cluster<TextStyle>) -> Range<usize> {
    let mut bytes = cluster.text_range();
    if cluster.is_ligature_start() {
        let following = std::iter::successors(cluster.next_logical(), parley::Cluster::next_logical);
        following.take_while(|next| next.is_ligature_continuation()).for_each(|next| bytes.end = next.text_range().end);
    }
    bytes
}

/// The tint behind inline code and marked words, and the lines through and under text.
fn decorations(run: &parley::GlyphRun<TextStyle>, mark: &Mark) -> Vec<Mark> {
    let (style, size, first) = (run.style().brush, f64::from(run.run().font_size()), &mark.clusters[0]);
    let (left, right) = (first.across.start.into(), mark.clusters[mark.clusters.len() - 1].across.end.into());
    let band =
        |top: f64, bottom: f64| Rect::new(left, mark.baseline + top * size, right, mark.baseline + bottom * size);
    let tint = || band(-0.98, 0.3).inflate(0.12 * size, 0.0).to_rounded_rect(0.2 * size).to_path(0.01);
    let underline = match style.tone {
        Tone::Plain | Tone::Faint(_) => Tone::Faint(0.6),
        Tone::Accent(_) => Tone::Accent(0.6),
        colored @ Tone::Colored(_) => colored,
    };
    let drawn = [
        style.code.then(|| (tint(), Tone::Faint(0.11))),
        style.marked.then(|| (tint(), HIGHLIGHTER)),
        style.struck.then(|| (band(-0.32, -0.25).to_path(1.0), style.tone)),
        style.underlined.then(|| (band(0.13, 0.18).to_path(1.0), underline)),
    ];
    drawn.into_iter().flatten().map(|(path, tone)| Mark::path(path, tone, first.place)).collect()
}
