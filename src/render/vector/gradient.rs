//! Gradients as SVG and PDF want them.

use peniko::color::Srgb;
use peniko::{Color, Gradient};

/// How many straight pieces stand in for a change of both colour and alpha.
const PIECES: u8 = 16;

/// Both formats interpolate colour and alpha apart. These stops make that look like the premultiplied original.
pub fn straight_stops(gradient: &Gradient) -> Vec<(f32, Color)> {
    let given: Vec<_> = gradient.stops.iter().map(|stop| (stop.offset, stop.color.to_alpha_color::<Srgb>())).collect();
    let mut stops = Vec::new();
    for &[(start, from), (end, to)] in given.array_windows() {
        // A transparent stop has no colour of its own.
        let tinted = |color: Color, other: Color| if color.components[3] > 0.0 { color } else { other.with_alpha(0.0) };
        let (from, to) = (tinted(from, to), tinted(to, from));
        let is_straight = from.components[3] == to.components[3] || from.components[..3] == to.components[..3];
        let pieces = if is_straight { 1 } else { PIECES };
        let between = (1..pieces).map(|piece| f32::from(piece) / f32::from(pieces));
        stops.push((start, from));
        stops.extend(between.map(|t| (start + (end - start) * t, from.lerp_rect(to, t))));
        stops.push((end, to));
    }
    stops.dedup();
    stops
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fade_to_transparent_keeps_its_colour() {
        let red = Color::from_rgb8(255, 0, 0);
        let fade = Gradient::new_linear((0.0, 0.0), (1.0, 0.0)).with_stops([red, Color::TRANSPARENT]);
        assert_eq!(straight_stops(&fade), [(0.0, red), (1.0, red.with_alpha(0.0))]);
    }
}
