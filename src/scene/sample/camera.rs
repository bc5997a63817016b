//! The pace of a camera move.

use crate::motion::{Progress, logarithmic_share};
use crate::scene::SpriteView;
use crate::sprite::camera::ZOOM;
use crate::sprite::common::POSITION;
use crate::timeline::Timing;
use crate::value::{FromValue, Prop};

impl SpriteView<'_> {
    /// How far one of the camera's properties has got, when its animation has made this much progress.
    ///
    /// The zoom changes evenly on a logarithmic scale, and `x` and `y` keep step with the width of the view. Every view
    /// on the way is then a weighted mean of the first and the last, so it holds each point that both of those hold.
    pub(super) fn camera_progress(self, prop: &Prop, timing: &Timing, progress: Progress) -> Progress {
        let ratio = match self.zoom_ratio(timing) {
            Some(ratio) if *prop == *ZOOM => ratio,
            Some(ratio) if POSITION.contains(&prop) => ratio.recip(),
            _ => return progress,
        };
        // The speed that a spring has taken over keeps its size on the screen.
        let carried = progress.carried * ratio.powf(progress.eased.clamp(0.0, 1.0));
        Progress { eased: logarithmic_share(ratio, progress.eased), carried }
    }

    /// The factor by which the zoom changes, if it is animated over the same time as `timing`.
    fn zoom_ratio(self, timing: &Timing) -> Option<f64> {
        let track = self.instance.track(&ZOOM)?;
        let index = track.in_force(track.known(self.view.moment.action), timing.begins)?;
        let motion = track.segments[index].motion.as_deref()?;
        if (motion.timing.begins, motion.timing.end()) != (timing.begins, timing.end()) {
            return None;
        }
        let ratio = f64::from_value(self.aim(track, index)) / f64::from_value(self.start(track, index, motion).value);
        (ratio > 0.0 && ratio.is_finite()).then_some(ratio)
    }
}
