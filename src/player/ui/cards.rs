//! Small panels: the list of keys, a passing message, the stats, and what the pointer is on or leaves behind.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape, Size};
use peniko::Color;

use super::{ACCENT, EDGE, MUTED, Overlay, TEXT, WELL};
use crate::assets::label::Lettering;
use crate::player::stats::Stats;
use crate::scene::Picked;
use crate::source::Sources;

const RED: Color = Color::from_rgb8(0xff, 0x2d, 0x2d);

/// Each row has keys, with spaces between them, and what they do.
pub fn keys(overlay: &mut Overlay, rows: &[(&str, &str)]) {
    const ROW: f64 = 30.0;
    let (window, cap, words) = (overlay.view.rect(), overlay.lettering(12.0).weighted(600.0), overlay.lettering(14.0));
    let cap_width = |key: &str| (cap.label(key).size().width + 14.0).max(24.0).round();
    let widest = |width: &dyn Fn(&(&str, &str)) -> f64| rows.iter().map(width).fold(0.0, f64::max);
    let column = 24.0 + widest(&|row| row.0.split(' ').map(|key| cap_width(key) + 4.0).sum());
    let size =
        Size::new(column + widest(&|row| words.label(row.1).size().width) + 40.0, rows.len() as f64 * ROW + 36.0);
    let scale = (0.94 * (window.width() / size.width).min(window.height() / size.height)).min(1.0);
    let corner = ((window.size() - size * scale) / 2.0).round();
    overlay.fill(window, Color::BLACK.with_alpha(0.45));
    overlay.transformed(Affine::translate(corner.to_vec2()) * Affine::scale(scale), |overlay| {
        overlay.panel(size.to_rect());
        for ((keys, meaning), row) in rows.iter().zip(0..) {
            let (mut x, y) = (column - 4.0, 33.0 + f64::from(row) * ROW);
            for key in keys.rsplit(' ') {
                let rect = Rect::new(x - cap_width(key), y - 11.0, x, y + 11.0);
                overlay.fill(rect.to_rounded_rect(5.0), WELL);
                overlay.outline(rect.inset(-0.5).to_rounded_rect(4.5), 1.0, EDGE);
                overlay.write_at(&cap.label(key), rect.center(), 0.5, TEXT);
                x = rect.x0 - 4.0;
            }
            overlay.write_at(&words.label(meaning), (column + 12.0, y), 0.0, TEXT);
        }
    });
}

pub fn notice(overlay: &mut Overlay, message: &str) {
    let window = overlay.view.rect();
    let label = overlay.lettering(13.0).weighted(500.0).shortened(message, window.width() - 56.0);
    let centre = Point::new(window.center().x, 28.0);
    overlay.panel(Rect::from_center_size(centre, (label.size().width + 28.0, 32.0)));
    overlay.write_at(&label, centre, 0.5, TEXT);
}

/// The pen's lines, which are on a canvas of this height. A dark edge sets them off from a red ground.
pub fn ink(overlay: &mut Overlay, lines: &[Arc<BezPath>], height: f64) {
    for (width, color) in [(height / 85.0, Color::BLACK.with_alpha(0.45)), (height / 130.0, RED)] {
        for line in lines {
            overlay.stroke(line.clone(), width, color);
        }
    }
}

/// A red dot that shows on any ground. `height` is that of the picture that it points into.
pub fn laser(overlay: &mut Overlay, point: Point, height: f64) {
    let radius = (height / 100.0).max(4.0);
    for (reach, alpha) in [(2.2, 0.08), (1.9, 0.1), (1.6, 0.14), (1.3, 0.25), (1.0, 1.0)] {
        overlay.fill(Circle::new(point, radius * reach), RED.with_alpha(alpha));
    }
    overlay.fill(Circle::new(point, radius * 0.4), Color::WHITE.with_alpha(0.75));
}

pub fn stats(overlay: &mut Overlay, stats: &Stats) {
    let (rows, lettering) = (stats.lately(), overlay.lettering(11.0).monospaced());
    let rows = rows.map(|(name, figures)| [name, &figures].map(|text| lettering.label(text)));
    let width = rows.iter().map(|[_, figures]| figures.size().width).fold(140.0, f64::max);
    overlay.panel(Rect::new(8.0, 8.0, 82.0 + width, 72.0));
    for ([name, figures], y) in rows.iter().zip([24.0, 40.0, 56.0]) {
        overlay.write_at(name, (20.0, y), 0.0, MUTED);
        overlay.write_at(figures, (70.0, y), 0.0, TEXT);
    }
}

/// Outlines the sprite at a point of the canvas, and describes both beside the pointer.
pub fn inspection(overlay: &mut Overlay, picked: Option<&Picked>, fit: Affine, point: Point, sources: &Sources) {
    let (window, figures) = (overlay.view.rect(), overlay.lettering(11.0).monospaced());
    let mut lines = Vec::new();
    let mut add = |lettering: &Lettering, text: String, color| {
        lines.push((lettering.shortened(&text, window.width() - 32.0), color));
    };
    if let Some(Picked { name, type_name, span, size, transform }) = picked {
        let outline = fit * *transform * size.to_rect().to_path(1.0);
        overlay.fill(&outline, ACCENT.with_alpha(0.14));
        overlay.outline(&outline, 3.5, Color::BLACK.with_alpha(0.35));
        overlay.outline(&outline, 1.5, ACCENT);
        let (bounds, place) = (transform.transform_rect_bbox(size.to_rect()), sources.place(*span));
        let file = place.file.file_name().unwrap_or_default().display();
        add(&overlay.lettering(13.0).weighted(600.0), name.clone(), ACCENT);
        add(&figures, format!("{type_name}  {file}:{}", place.line), MUTED);
        add(&figures, format!("{:.0}x{:.0} from {}", bounds.width(), bounds.height(), pair(bounds.origin())), MUTED);
    }
    add(&figures, pair(point), TEXT);
    let width = lines.iter().map(|(label, _)| label.size().width).fold(0.0, f64::max);
    let (size, pointer) = (Size::new(width + 20.0, lines.len() as f64 * 17.0 + 12.0), fit * point);
    // It goes to the pointer's other side where the window ends.
    let side = |at: f64, length: f64, end: f64| if at + length + 20.0 > end { at - length - 12.0 } else { at + 16.0 };
    let (x, y) = (side(pointer.x, size.width, window.x1).max(4.0), side(pointer.y, size.height, window.y1).max(4.0));
    overlay.panel(Rect::from_origin_size((x, y), size));
    for ((label, color), row) in lines.iter().zip(0..) {
        overlay.write_at(label, (x + 10.0, y + 14.5 + f64::from(row) * 17.0), 0.0, *color);
    }
}

fn pair(point: Point) -> String {
    format!("{}, {}", point.x.round() as i64, point.y.round() as i64)
}
