//! Measuring text for warnings, at a cost that a reload can bear.

use kurbo::Size;

use crate::display::Item;
use crate::scene::SpriteView;
use crate::sprite::common::{H, W};
use crate::sprite::layer::{LAYOUT, MASK};
use crate::sprite::{Picture, Sheet};
use crate::timeline::{Aim, Instance};
use crate::value::{Props, Target, Value, overridden};

/// Measuring shapes the text, which a story otherwise pays for only when it is shown.
pub const MAX_MEASURED: usize = 1000;
/// In bytes.
const LONGEST_MEASURED: usize = 100_000;
/// A layout is worked out as a whole, whichever child is asked about.
const LARGEST_LAYOUT: usize = 256;
/// Fainter text is a backdrop, which may well bleed.
pub const FAINTEST: f64 = 0.3;

pub fn text_picture(instance: &Instance) -> Option<&'static Picture> {
    instance.kind.picture().filter(|picture| picture.rigid)
}

pub fn is_too_long(text: &Instance) -> bool {
    let mut aims = text.tracks().iter().flat_map(|track| &track.segments).map(|segment| &segment.aim);
    aims.any(|aim| matches!(aim, Aim::Own(Target::Const(Value::Text(text))) if text.len() > LONGEST_MEASURED))
}

/// What never comes to rest is only passing by, and a mask is meant to cut.
pub fn is_unsuited(instance: &Instance) -> bool {
    let mut last_motions = instance.tracks().iter().filter_map(|track| track.segments.last()?.motion.as_ref());
    let children = instance.children.as_ref().map_or(0, |children| children.all.len());
    instance.cycle.is_some()
        || last_motions.any(|motion| motion.timing.animation.is_endless())
        || instance.track(&MASK).is_some()
        || instance.track(&LAYOUT).is_some() && children > LARGEST_LAYOUT
}

pub fn box_size(text: SpriteView, picture: &Picture) -> Size {
    if text.is_laid_out() {
        return text.size();
    }
    let own = text.props();
    let props: &dyn Props = &uncolored(&own, picture);
    let natural = (picture.natural)(props);
    Size::new(props.get(&W).unwrap_or(natural.width), props.get(&H).unwrap_or(natural.height))
}

/// What it paints in a box of this size, in any colours.
pub fn items(text: SpriteView, picture: &Picture, size: Size) -> Vec<Item> {
    let mut sheet = Sheet::new(false);
    (picture.paint)(&uncolored(&text.props(), picture), size, &mut sheet);
    sheet.pieces.into_iter().flat_map(|piece| piece.items).collect()
}

/// A picture without the properties that only colour it, which would take longer than all the rest.
fn uncolored<'a>(props: &'a dyn Props, picture: &'a Picture) -> impl Props + 'a {
    overridden(props, move |prop| picture.colored_by.contains(&prop).then(|| prop.default.clone()))
}
