//! A page's outline as HTML. It lies unseen over the picture, where it can be selected, searched, read out and clicked.

use std::fmt::Write;

use kurbo::{Affine, Rect};

use crate::display::{ListMarker, PassageRole};
use crate::document::{
    Link, Nested, PageBlock, PageBlockKind, PageOutline, PageTable, PageText, TextParagraph, TextRun, nest,
};
use crate::render::vector::svg::{Decimals, escaped};

/// How far below the middle of its line a baseline lies, in font sizes, in the usual fonts of browsers.
const BASELINE: f64 = 0.35;
/// The width of a space, likewise.
const SPACE: f64 = 0.3;

pub fn markup(outline: &PageOutline) -> String {
    let mut out = String::new();
    for block in &outline.blocks {
        add_block(block, &mut out);
        if let Some(link) = &block.link {
            let label = escaped(&block.description());
            _ = write!(
                out,
                r#"<a class="area" {} aria-label="{label}" {}></a>"#,
                target(link),
                placed(block.link_area())
            );
        }
    }
    out
}

fn add_block(block: &PageBlock, out: &mut String) {
    let label = || escaped(&block.description());
    match &block.kind {
        PageBlockKind::Decoration => {}
        PageBlockKind::Formula(_) => _ = write!(out, r#"<p role="math" {}>{}</p>"#, placed(block.bounds), label()),
        PageBlockKind::Figure if block.texts.is_empty() => {
            _ = write!(out, r#"<p role="img" aria-label="{}" {}></p>"#, label(), placed(block.bounds));
        }
        PageBlockKind::Figure => {
            _ = write!(out, r#"<figure aria-label="{}">"#, label());
            block.texts.iter().for_each(|text| add_text(text, block, out));
            *out += "</figure>";
        }
        PageBlockKind::Text | PageBlockKind::Listing(_) => {
            block.texts.iter().for_each(|text| add_text(text, block, out))
        }
        PageBlockKind::Table(_) => block.tables().iter().for_each(|table| add_table(table, Affine::IDENTITY, out)),
    }
}

/// `outer` is the transform of the element that it is in.
fn add_table(table: &PageTable, outer: Affine, out: &mut String) {
    *out += "<table>";
    for (index, row) in table.rows.iter().enumerate() {
        let tag = if index == 0 && table.has_header { "th" } else { "td" };
        *out += "<tr>";
        for cell in &row.cells {
            _ = write!(out, "<{tag}>");
            if let Some(cell) = cell {
                *out += &transformed(outer.inverse() * cell.text.transform);
                cell.paragraphs.iter().for_each(|paragraph| add_paragraph(paragraph, false, out));
                *out += "</div>";
            }
            _ = write!(out, "</{tag}>");
        }
        *out += "</tr>";
    }
    *out += "</table>";
}

/// The start of a `div`.
fn transformed(transform: Affine) -> String {
    let coefficients = transform.as_coeffs().map(|coefficient| Decimals(4).round(coefficient).to_string());
    format!(r#"<div style="transform:matrix({})">"#, coefficients.join(","))
}

fn add_text(text: &PageText, block: &PageBlock, out: &mut String) {
    *out += &transformed(text.transform);
    add_nested(&nest(&text.paragraphs), text, block, out);
    *out += "</div>";
}

fn add_nested(parts: &[Nested], text: &PageText, block: &PageBlock, out: &mut String) {
    for part in parts {
        match part {
            Nested::Table(paragraphs) => {
                if let Some(table) = PageTable::of_markdown(text, paragraphs) {
                    add_table(&table, text.transform, out);
                }
            }
            Nested::Paragraph(paragraph) => add_paragraph(paragraph, block.is_title, out),
            Nested::Code(lines) => {
                add_code(lines, if let PageBlockKind::Listing(source) = &block.kind { source } else { "" }, out)
            }
            Nested::List(marker, items) => {
                let (open, close) = match marker {
                    ListMarker::Bullet => ("<ul>".to_owned(), "</ul>"),
                    ListMarker::Number(first) => (format!(r#"<ol start="{first}">"#), "</ol>"),
                };
                *out += &open;
                for (_, body) in items {
                    *out += "<li>";
                    add_nested(body, text, block, out);
                    *out += "</li>";
                }
                *out += close;
            }
        }
    }
}

fn add_paragraph(paragraph: &TextParagraph, is_title: bool, out: &mut String) {
    let Some(style) = paragraph_style(paragraph) else { return };
    let passage = &paragraph.passage;
    let tag = match passage.role {
        _ if is_title => "h1".to_owned(),
        PassageRole::Heading(level) => format!("h{}", level + 1),
        PassageRole::Quote => "blockquote".to_owned(),
        PassageRole::Prose | PassageRole::Code => "p".to_owned(),
    };
    _ = write!(out, "<{tag}{} {style}>", if passage.is_right_to_left { r#" dir="rtl""# } else { "" });
    let mut lines = paragraph.lines().peekable();
    while let Some(line) = lines.next() {
        let frame = span_of(line);
        let indent = if passage.is_right_to_left { passage.frame.x1 - frame.x1 } else { frame.x0 - passage.frame.x0 };
        *out += "<span";
        if indent.abs() >= 1.0 {
            _ = write!(out, r#" style="margin-inline-start:{indent:.0}px""#);
        }
        *out += if lines.peek().is_some() { r#" class="wraps">"# } else { ">" };
        for (index, run) in line.iter().enumerate() {
            *out += if index > 0 { &run.space_before } else { "" };
            if index > 0 && run.follows_gap && !passage.is_right_to_left {
                let gap = run.frame.x0 - line[index - 1].frame.x1 - SPACE * run.size();
                _ = write!(out, r#"<span style="margin-left:{gap:.0}px"></span>"#);
            }
            add_run(run, out);
        }
        _ = write!(out, "{}</span>", lines.peek().map_or("", |next| &next[0].space_before));
    }
    _ = write!(out, "</{tag}>");
}

/// `data-w` is the width that the script spaces an element's letters out to.
fn add_run(run: &TextRun, out: &mut String) {
    let style = run.style;
    let tags =
        [(style.is_strong, "strong"), (style.is_emphasised, "em"), (style.is_code, "code"), (style.is_struck, "s")];
    let mut text = escaped(&run.text);
    for (_, tag) in tags.into_iter().filter(|(applies, _)| *applies) {
        text = format!("<{tag}>{text}</{tag}>");
    }
    let width = run.frame.width();
    _ = match &run.link {
        Some(link) => write!(out, r#"<a {} data-w="{width:.0}">{text}</a>"#, target(link)),
        None => write!(out, r#"<span data-w="{width:.0}">{text}</span>"#),
    };
}

/// One element without line numbers, so that it copies as it was typed.
fn add_code(lines: &[TextParagraph], source: &str, out: &mut String) {
    let lines: Vec<_> = lines.iter().filter(|line| !line.runs.is_empty()).collect();
    let Some((first, style)) = lines.first().and_then(|first| Some((first, paragraph_style(first)?))) else { return };
    let typed: Vec<_> = source.lines().collect();
    let mut index = first.passage.index;
    _ = write!(out, "<pre {style}>");
    for line in lines {
        *out += &"\n".repeat(line.passage.index - std::mem::replace(&mut index, line.passage.index));
        let shown = line.plain();
        let rows: Vec<_> = line.lines().collect();
        // The source has the tabs that were set as spaces.
        let typed =
            typed.get(index).filter(|typed| rows.len() == 1 && typed.split_whitespace().eq(shown.split_whitespace()));
        for (number, row) in rows.iter().enumerate() {
            let painted: String = row.iter().flat_map(|run| [&run.space_before[..], &run.text]).collect();
            let class = if number + 1 < rows.len() { r#" class="wraps""# } else { "" };
            let width = span_of(row).x1 - line.passage.frame.x0;
            _ = write!(
                out,
                r#"<span{class} data-w="{width:.0}">{}</span>"#,
                escaped(typed.copied().unwrap_or(&painted))
            );
        }
    }
    *out += "</pre>";
}

/// Puts the first line that shows on its baseline.
fn paragraph_style(TextParagraph { passage, runs, .. }: &TextParagraph) -> Option<String> {
    let first = runs.iter().find(|run| !run.is_formula()).or(runs.first())?;
    let (size, height) = (first.size(), passage.line_height);
    let top = runs[0].baseline - height / 2.0 - BASELINE * size;
    let (left, width) = (passage.frame.x0, passage.frame.width());
    Some(format!(
        r#"style="left:{left:.0}px;top:{top:.0}px;width:{width:.0}px;font-size:{size:.0}px;line-height:{height:.1}px""#
    ))
}

fn span_of(runs: &[TextRun]) -> Rect {
    runs.iter().map(|run| run.frame).reduce(|a, b| a.union(b)).unwrap_or_default()
}

fn placed(area: Rect) -> String {
    let Rect { x0, y0, .. } = area;
    format!(r#"style="left:{x0:.0}px;top:{y0:.0}px;width:{:.0}px;height:{:.0}px""#, area.width(), area.height())
}

fn target(link: &Link) -> String {
    match link {
        Link::Web(address) => format!(r#"href="{}" target="_blank" rel="noopener noreferrer""#, escaped(address)),
        Link::Slide(slide) => format!(r##"href="#{}""##, slide + 1),
    }
}
