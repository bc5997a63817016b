//! Where links lead.

use kurbo::Point;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::PageOutline;
use crate::display::Item;
use crate::render::vector::Redactor;
use crate::scene::{self, MorphCache, Viewport};
use crate::sprite::link::is_web_address;
use crate::timeline::{Position, Timeline};

/// What an address cannot hold as it is, besides all that is not ASCII.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'`');

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// An `http`, `https` or `mailto` address, in ASCII.
    Web(String),
    /// By its index.
    Slide(usize),
}

impl Link {
    /// `None` for any other kind of address, and for a slide that the story does not have.
    pub fn new(written: &str, timeline: &Timeline) -> Option<Self> {
        let written = written.trim();
        let Some(name) = written.strip_prefix('#') else {
            return is_web_address(written).then(|| Self::Web(utf8_percent_encode(written, UNSAFE).to_string()));
        };
        let name = percent_decode_str(name).decode_utf8_lossy();
        timeline.slide_named(&name).or_else(|| slide_after_hidden(&name, timeline)).map(Self::Slide)
    }
}

/// The slide with which the talk goes on after a hidden one, or else its last.
fn slide_after_hidden(name: &str, timeline: &Timeline) -> Option<usize> {
    let all = timeline.with_hidden.as_ref()?;
    // A hidden slide's number is the count of those that show before it.
    Some(all.slides[all.slide_named(name)?].number.min(timeline.slides.len().checked_sub(1)?))
}

/// The link at a point of the canvas.
pub fn link_at(timeline: &Timeline, position: &Position, point: Point, cache: &MorphCache) -> Option<Link> {
    let viewport = Viewport::of(timeline);
    let hit = |items: &[Item]| {
        let links = PageOutline::new(items, timeline, position, viewport, cache).links();
        let hits = links.into_iter().filter(|(area, _)| area.contains(point));
        hits.min_by(|a, b| a.0.area().total_cmp(&b.0.area())).map(|(_, link)| link)
    };
    let list = scene::paint_keeping(timeline, position, viewport, cache).list;
    // Finding what is hidden may take a photo's pixels, which a click beside every link must not wait for.
    hit(&list.items)?;
    hit(&Redactor::survey(&list))
}
