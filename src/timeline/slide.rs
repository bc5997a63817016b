//! Slides, and how one gives way to the next.

use std::sync::Arc;

use super::{Moment, Timing};
use crate::value::choice;

#[derive(Clone, Debug)]
pub struct Slide {
    pub name: Option<Arc<str>>,
    pub start: Moment,
    pub notes: Option<Arc<str>>,
    pub transition: SlideTransition,
    /// Of its transition.
    pub timing: Timing,
}

choice! {
    /// Under any but `morph` the sprites change at once, and what the transition moves is the two whole pictures.
    pub enum SlideTransition {
        Morph = "morph",
        Fade = "fade",
        Push = "push",
        PushRight = "push-right",
        PushUp = "push-up",
        PushDown = "push-down",
        None = "none",
    }
}
