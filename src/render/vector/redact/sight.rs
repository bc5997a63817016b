//! What clips and opaque shapes leave to be seen of an item.

use kurbo::{Affine, Rect};

use super::scan::{EdgeList, Spans};
use crate::display::Clip;

/// What is inside all the clips and under none of the covers. A cover is the common part of its own clips.
#[derive(Clone, Default)]
pub struct Sight {
    pub clips: Vec<Clip>,
    pub covers: Vec<Vec<Clip>>,
}

impl Sight {
    pub fn is_clear(&self) -> bool {
        self.clips.is_empty() && self.covers.is_empty()
    }

    fn shapes(&self) -> impl Iterator<Item = &Clip> {
        self.clips.iter().chain(self.covers.iter().flatten())
    }

    /// The same sight in the coordinates of an item that `placement` puts on the output.
    pub fn local_to(mut self, placement: Affine) -> Self {
        let inverse = placement.inverse();
        for shape in self.clips.iter_mut().chain(self.covers.iter_mut().flatten()) {
            shape.transform = inverse * shape.transform;
        }
        self
    }

    /// Whether it is the same, but for rounding.
    pub fn resembles(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Clip, &Clip)| {
            let mut coefficients = a.transform.as_coeffs().into_iter().zip(b.transform.as_coeffs());
            coefficients.all(|(a, b)| (a - b).abs() < 1e-6) && a.path == b.path
        };
        self.clips.len() == other.clips.len()
            && self.shapes().count() == other.shapes().count()
            && self.shapes().zip(other.shapes()).all(is_same)
    }

    /// The part of `whole` that the clips' bounds leave.
    pub fn bounds(&self, whole: Rect) -> Rect {
        self.clips.iter().fold(whole, |rect, clip| rect.intersect(clip.bounds()))
    }

    /// `pixel` is the size of an output pixel after the transform.
    pub fn scanner(&self, transform: Affine, pixel: f64) -> SightScanner {
        let polygon =
            |clip: &Clip| EdgeList::new(clip.path.elements(), transform * clip.transform, clip.rule, pixel / 8.0);
        let polygons = |clips: &Vec<Clip>| clips.iter().map(polygon).collect();
        SightScanner { clips: polygons(&self.clips), covers: self.covers.iter().map(polygons).collect(), pixel }
    }
}

/// A [`Sight`] that can be asked about lines.
pub struct SightScanner {
    clips: Vec<EdgeList>,
    covers: Vec<Vec<EdgeList>>,
    pub pixel: f64,
}

impl SightScanner {
    /// What is seen of these spans of the line at `y`.
    pub fn seen(&self, spans: Spans, y: f64) -> Spans {
        let within =
            |spans: Spans, clips: &[EdgeList]| clips.iter().fold(spans, |it, clip| it.intersect(&clip.spans(y)));
        self.covers.iter().fold(within(spans, &self.clips), |seen, cover| seen.subtract(&within(seen.clone(), cover)))
    }

    /// The seen share of each of so many lines across a rectangle.
    fn shares(&self, rect: Rect, lines: usize) -> impl Iterator<Item = f64> {
        (0..lines).map(move |line| {
            let y = rect.y0 + rect.height() * (line as f64 + 0.5) / lines as f64;
            self.seen(Spans::of(rect.x0..rect.x1), y).length() / rect.width()
        })
    }

    /// About how much of a small rectangle is seen, from 0 to 1.
    pub fn share(&self, rect: Rect) -> f64 {
        const LINES: usize = 8;
        self.shares(rect, LINES).sum::<f64>() / LINES as f64
    }

    /// Whether anything of a rectangle is seen, or of the soft pixels along its edge.
    pub fn shows_any(&self, rect: Rect) -> bool {
        let rect = rect.inflate(self.pixel / 2.0, self.pixel / 2.0);
        self.shares(rect, ((2.0 * rect.height() / self.pixel) as usize).clamp(2, 8192)).any(|share| share > 0.0)
    }
}

/// The clips that may cut something of `bounds` off.
pub fn cutting(clips: &[Clip], bounds: Rect) -> impl Iterator<Item = Clip> {
    clips.iter().filter(move |clip| !clip.surrounds(bounds)).cloned()
}
