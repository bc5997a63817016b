//! Finding the size at which a text fits a box.

use std::sync::Arc;

use super::{EM, Markup, Page, PageKey, Setting, page, set};
use crate::resources::Resources;

/// Each halves the range in which the best size lies.
const TRIALS: usize = 7;
const TOLERANCE: f64 = 0.02;

/// The text at the largest size at which it is no higher than `height`, in font sizes, and no word is broken. Also gives
/// that size as a share of the full one. Without a height, its lines do not wrap but shrink to the setting's width.
pub fn shrunk(
    text: &Arc<str>,
    markup: &Markup,
    setting: &Setting,
    height: Option<f64>,
    resources: &Resources,
) -> (Arc<Page>, f64) {
    let share_in = |room: f64, needed: f64| if needed > room * EM + TOLERANCE { room * EM / needed } else { 1.0 };
    let at = |share: f64| Setting { width: setting.width.map(|width| width / share.max(1e-4)), ..setting.clone() };
    let share = match (setting.width, height) {
        (None, None) => 1.0,
        (None, Some(height)) => share_in(height, page(text, markup, setting, resources).size.height),
        (Some(width), None) => {
            let unwrapped = page(text, markup, &Setting { width: None, ..setting.clone() }, resources);
            share_in(width, unwrapped.size.width)
        }
        (Some(width), Some(height)) => {
            let full = page(text, markup, setting, resources);
            let (mut fitting, mut largest) = (share_in(height, full.size.height), share_in(width, full.narrowest));
            if fitting.min(largest) == 1.0 {
                return (full, 1.0);
            }
            let key = (PageKey::new(text, markup, setting), height.to_bits());
            resources.cache.get_or_make(key, 200 + text.len(), || {
                // Longer lines are no more, so the text fits if it is scaled down as it is.
                fitting = fitting.min(largest);
                let fits = |share| set(text, markup, &at(share), resources).size.height * share <= height * EM;
                if fitting == largest || largest < 1.0 && fits(largest) {
                    return largest;
                }
                for _ in 0..TRIALS {
                    let middle = (fitting * largest).sqrt();
                    *(if fits(middle) { &mut fitting } else { &mut largest }) = middle;
                }
                fitting
            })
        }
    };
    let page = page(text, markup, &at(share), resources);
    // An image that the width had limited is higher in longer lines.
    let most = height.map_or(1.0, |height| share_in(height, page.size.height));
    (page, share.min(most))
}
