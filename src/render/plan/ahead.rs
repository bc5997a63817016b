//! Images that are cut down to size before a frame asks for them, on whichever thread has the time.

use std::sync::{Arc, Weak};

use kurbo::Rect;
use parking_lot::Mutex;

use super::images::{Pyramid, Span};
use super::meet;
use crate::display::{Command, DisplayList, Image, Item};

/// What all [`ImagesAhead`] hold, for every renderer to find.
static READY: Mutex<Vec<Weak<Cut>>> = Mutex::new(Vec::new());

struct Cut {
    image: u64,
    spans: [Span; 2],
    pixels: Vec<u8>,
    pyramid: Pyramid,
}

/// While this lives, no renderer has to filter the images of the frames that were added to it.
#[derive(Default)]
pub struct ImagesAhead(Vec<Arc<Cut>>);

impl ImagesAhead {
    pub fn add(&mut self, list: &DisplayList) {
        self.add_items(&list.items, list.rect());
    }

    fn add_items(&mut self, items: &[Item], region: Rect) {
        for item in items.iter().filter(|item| meet(item.bounds, region)) {
            match &item.command {
                Command::Image(image) => self.0.extend(cut(image, region)),
                Command::Group(group) => self.add_items(&group.items, region),
                Command::Mix(pictures) => pictures.iter().for_each(|(_, items)| self.add_items(items, region)),
                _ => {}
            }
        }
    }
}

fn cut(image: &Image, region: Rect) -> Option<Arc<Cut>> {
    let (id, spans) = (image.pixels.data.id(), Span::both(image, region, 1.0)?);
    find(|cut| cut.image == id && cut.spans == spans).or_else(|| {
        let mut pyramid = pyramid(id);
        let cut = Arc::new(Cut { image: id, pixels: pyramid.cut(&image.pixels, &spans)?, spans, pyramid });
        let mut ready = READY.lock();
        ready.retain(|cut| cut.strong_count() > 0);
        ready.push(Arc::downgrade(&cut));
        Some(cut)
    })
}

fn find(is_wanted: impl Fn(&Cut) -> bool) -> Option<Arc<Cut>> {
    let ready = READY.lock();
    ready.iter().rev().filter_map(Weak::upgrade).find(|cut| is_wanted(cut))
}

/// The halvings of an image that are ready, which serve for other sizes too.
pub(super) fn pyramid(image: u64) -> Pyramid {
    find(|cut| cut.image == image).map(|cut| cut.pyramid.clone()).unwrap_or_default()
}

pub(super) fn pixels(image: u64, spans: &[Span; 2]) -> Option<Vec<u8>> {
    find(|cut| cut.image == image && cut.spans == *spans).map(|cut| cut.pixels.clone())
}

#[cfg(test)]
mod tests {
    use kurbo::Affine;
    use peniko::Color;

    use super::*;
    use crate::display::premultiplied;
    use crate::render::{Backend, Renderer};

    #[test]
    fn an_image_that_was_cut_ahead_looks_the_same_and_goes_with_its_holder() {
        let pixels = premultiplied((0..64 * 64).flat_map(|index: u32| [index as u8, 9, 0, 255]).collect(), 64, 64);
        let (id, image) = (pixels.data.id(), Image { pixels, transform: Affine::scale(0.3) });
        let list = DisplayList { width: 20, height: 20, background: Color::BLACK, items: vec![image.into()] };
        let render = || Renderer::new(Backend::Cpu).unwrap().render(&list).unwrap().to_vec();
        let (plain, mut ahead) = (render(), ImagesAhead::default());
        ahead.add(&list);
        assert!(find(|cut| cut.image == id).is_some() && render() == plain);
        drop(ahead);
        assert!(find(|cut| cut.image == id).is_none());
    }
}
