//! A story's errors, over the lower part of the window.

use kurbo::{Affine, Rect};

use super::{ACCENT, ERROR, MUTED, Overlay, TEXT, WELL, counted};
use crate::assets::label::Lettering;
use crate::source::{Diagnostic, Report, Sources, Span};

const MARGIN: f64 = 8.0;
const PADDING: f64 = 16.0;
/// The share of the window's height that the panel takes at most.
const MAX_HEIGHT: f64 = 0.46;
const FOOTER: f64 = 22.0;
const MAX_MESSAGE_CHARS: usize = 400;

/// Shows as many errors as there is room for, at the bottom of `room`.
pub fn diagnostics(overlay: &mut Overlay, report: &Report, room: Rect) {
    let errors: Vec<_> = report.diagnostics.iter().filter(|found| found.is_error()).collect();
    let width = room.width() - 2.0 * (MARGIN + PADDING);
    let most = room.height() * MAX_HEIGHT - MARGIN;
    let (mut shown, mut height) = (0, PADDING);
    for error in &errors {
        let own = entry(&mut Overlay::new(overlay.view, &overlay.resources), error, &report.sources, width) + PADDING;
        if shown > 0 && height + own + FOOTER > most {
            break;
        }
        (shown, height) = (shown + 1, height + own);
    }
    if shown == 0 || width <= 0.0 || most <= 0.0 {
        return;
    }
    let rest = errors.len() - shown;
    height += if rest > 0 { FOOTER } else { 0.0 };
    // In a small window even one error has to shrink.
    let scale = (most / height).min(1.0);
    let panel = Rect::new(MARGIN, room.y1 - MARGIN - height * scale, room.x1 - MARGIN, room.y1 - MARGIN).round();
    overlay.panel(panel);
    overlay.clipped(panel.to_rounded_rect(10.0), |overlay| overlay.fill(Rect { x1: panel.x0 + 4.0, ..panel }, ERROR));
    let at = |y: f64| {
        Affine::translate((panel.x0 + PADDING, panel.y0)) * Affine::scale(scale).pre_translate((0.0, y).into())
    };
    let mut y = PADDING;
    for error in &errors[..shown] {
        overlay.transformed(at(y), |overlay| y += entry(overlay, error, &report.sources, width / scale) + PADDING);
    }
    if rest > 0 {
        let label = overlay.lettering(12.0).label(&format!("and {} in the terminal", counted(rest, "more error")));
        overlay.transformed(at(y - 4.0), |overlay| _ = overlay.write(&label, (0.0, 0.0), MUTED));
    }
}

/// Paints one error from the origin, and returns its height.
fn entry(overlay: &mut Overlay, error: &Diagnostic, sources: &Sources, width: f64) -> f64 {
    let plain = overlay.lettering(0.0);
    let paragraph = |text: &str, size: f64, weight: f64| {
        let text: String = text.chars().take(MAX_MESSAGE_CHARS).collect();
        Lettering { size, weight, ..plain.clone() }.wrapped(width.max(1.0)).label(&text)
    };
    let place = |span: Span| {
        let place = sources.place(span);
        format!("{}:{}:{}", place.file.file_name().unwrap_or_default().display(), place.line, place.column)
    };
    let uses: String = error.trace.iter().take(3).map(|span| format!(", used at {}", place(*span))).collect();
    let places = overlay.lettering(11.0).monospaced().shortened(&(place(error.span) + &uses), width);
    let mut y = overlay.write(&places, (0.0, -2.0), ERROR).y1 + 4.0;
    y = overlay.write(&paragraph(&error.message, 15.0, 600.0), (0.0, y), TEXT).y1;
    if !sources.text(error.span.file).is_empty() {
        excerpt(overlay, error.span, sources, Rect::new(0.0, y + 7.0, width, y + 35.0).round());
        y += 35.0;
    }
    if !error.hint.is_empty() {
        y = overlay.write(&paragraph(&error.hint, 13.0, 400.0), (0.0, y + 7.0), ACCENT).y1;
    }
    y.round()
}

/// The line that `span` starts on, with the span marked. Of a long line, it is the part around the span's start.
fn excerpt(overlay: &mut Overlay, span: Span, sources: &Sources, rect: Rect) {
    let (text, lettering, y) = (sources.text(span.file), overlay.lettering(13.0).monospaced(), rect.center().y);
    let column_width = lettering.label("0").size().width;
    overlay.fill(rect.to_rounded_rect(6.0), WELL);
    let number = lettering.label(&sources.place(span).line.to_string());
    let left = overlay.write_at(&number, (rect.x0 + 10.0, y), 0.0, MUTED).x1 + 14.0;
    let columns = ((rect.x1 - left - 10.0) / column_width) as usize;

    let (before, after) = text.split_at(text.floor_char_boundary(span.start as usize));
    let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let after = after.split('\n').next().unwrap_or_default();
    let (marked, after) = after.split_at(after.floor_char_boundary(span.bytes().len()));
    let room_before = columns - (marked.chars().count() + after.chars().count()).min(columns / 2);
    let before = match before.chars().count().saturating_sub(room_before) {
        0 => before.to_owned(),
        excess => std::iter::once('…').chain(before.chars().skip(excess + 1)).collect(),
    };
    let mut x = left;
    for (part, is_marked) in [(&*before, false), (marked, true), (after, false)] {
        // A label does not count the spaces at its end.
        let words = part.trim_end();
        let label = lettering.shortened(words, rect.x1 - 10.0 - x);
        if is_marked {
            let mark = Rect::new(x, y + 9.0, x + label.size().width.max(column_width), y + 11.0);
            overlay.fill(mark.to_rounded_rect(1.0), ERROR);
        }
        if x + column_width < rect.x1 - 10.0 {
            overlay.write_at(&label, (x, y), 0.0, if is_marked { ERROR } else { TEXT });
        }
        x += label.size().width + (part.len() - words.len()) as f64 * column_width;
    }
}
