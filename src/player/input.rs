//! Keys and the pointer.

use std::time::{Duration, Instant};

use kurbo::{Point, Rect};
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::ModifiersState;

use super::Key;

/// How long the pointer counts as moving after it has stopped.
const LINGER: Duration = Duration::from_millis(1200);
const POINTS_PER_LINE: f64 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputEvent {
    Key(Key),
    /// A key that is being held down.
    Repeat(Key),
    /// The pointer is here, in points.
    Move(Point),
    Leave,
    Press,
    Release,
    /// By this many points, down the page.
    Scroll(f64),
}

impl InputEvent {
    pub(super) fn of(event: &WindowEvent, modifiers: ModifiersState, scale: f64) -> Option<Self> {
        // Such keys are the desktop's, as are those that were already down when the window got the focus.
        let is_shortcut = modifiers.intersects(ModifiersState::CONTROL | ModifiersState::ALT | ModifiersState::SUPER);
        Some(match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() && !is_shortcut =>
            {
                Key::of(&event.logical_key, event.physical_key).map(if event.repeat {
                    Self::Repeat
                } else {
                    Self::Key
                })?
            }
            WindowEvent::CursorMoved { position, .. } => Self::Move(Point::new(position.x / scale, position.y / scale)),
            WindowEvent::CursorLeft { .. } => Self::Leave,
            WindowEvent::MouseInput { button: MouseButton::Left, state: ElementState::Pressed, .. } => Self::Press,
            WindowEvent::MouseInput { button: MouseButton::Left, .. } | WindowEvent::Focused(false) => Self::Release,
            WindowEvent::MouseWheel { delta, .. } => Self::Scroll(match delta {
                MouseScrollDelta::LineDelta(_, lines) => -f64::from(*lines) * POINTS_PER_LINE,
                MouseScrollDelta::PixelDelta(pixels) => -pixels.y / scale,
            }),
            _ => return None,
        })
    }
}

/// Whether the event is Ctrl+W or Cmd+W, which closes a window in most programs.
pub fn is_close_shortcut(event: &WindowEvent, modifiers: ModifiersState) -> bool {
    let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return false };
    let command = if cfg!(target_os = "macos") { ModifiersState::SUPER } else { ModifiersState::CONTROL };
    // Held down, it must not go on to close the window that gets the focus next.
    event.state.is_pressed()
        && !event.repeat
        && modifiers == command
        && Key::of(&event.logical_key, event.physical_key) == Some(Key::Character('w'))
}

/// Where the pointer is in a window, and when it last moved there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointer {
    place: Option<Point>,
    moved: Option<Instant>,
}

impl Pointer {
    pub fn follow(&mut self, input: InputEvent, window: Rect, now: Instant) {
        match input {
            // A window that opens under a pointer at rest is told where that is.
            InputEvent::Move(place) => {
                let has_moved = self.place.replace(place).is_some_and(|before| before != place);
                self.moved = (has_moved && window.contains(place)).then_some(now).or(self.moved);
            }
            InputEvent::Leave => self.place = None,
            _ => {}
        }
    }

    pub fn within(&self, rect: Rect) -> Option<Point> {
        self.place.filter(|place| rect.contains(*place))
    }

    /// When it will count as being at rest, if that is after `now`.
    pub fn rests_at(&self, now: Instant) -> Option<Instant> {
        self.moved.map(|moved| moved + LINGER).filter(|rests| *rests > now)
    }
}
