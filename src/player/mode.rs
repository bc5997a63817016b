//! What a way of playing is asked to do, and what it can ask of its windows.

use std::time::{Duration, Instant};

use kurbo::{Affine, Rect, Size};
use winit::window::CursorIcon;

use super::{InputEvent, Playback, TouchUse};
use crate::display::DisplayList;
use crate::scene::Viewport;

pub trait Mode {
    fn playback(&mut self) -> &mut Playback;

    /// What a finger does that is put down in a window now.
    fn touch_use(&self, view: WindowView) -> TouchUse;

    fn react(&mut self, view: WindowView, input: InputEvent, now: Instant) -> Option<WindowRequest>;

    fn paint(&mut self, view: WindowView, now: Instant) -> WindowFrame;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowRole {
    /// The only window.
    Alone,
    Audience,
    Presenter,
}

/// A window, as far as a mode knows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindowView {
    pub role: WindowRole,
    pub viewport: Viewport,
    /// Pixels to a point. The interface and the pointer are measured in points.
    pub scale: f64,
    /// How long from now until a frame reaches the display.
    pub latency: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowRequest {
    Quit,
    EnterFullScreen,
    LeaveFullScreen,
    ToggleFullScreen,
    SwapScreens,
    TogglePresenter,
}

pub struct WindowFrame {
    pub list: DisplayList,
    /// When the picture next changes by itself.
    pub again: Option<Instant>,
    /// `None` hides it.
    pub cursor: Option<CursorIcon>,
}

impl WindowView {
    /// In points.
    pub fn rect(self) -> Rect {
        self.viewport.rect().scale_from_origin(self.scale.recip())
    }

    /// From the canvas to points, where the story fills the window.
    pub fn fit(self, canvas: Size) -> Affine {
        self.viewport.fit(canvas).then_scale(self.scale.recip())
    }
}

impl WindowFrame {
    /// Asks for another frame no later than this.
    pub fn again_by(&mut self, instant: Option<Instant>) {
        self.again = self.again.into_iter().chain(instant).min();
    }
}
