//! One window, and when to draw it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{CursorIcon, Window, WindowAttributes};

use super::{PlayerError, WindowFrame, WindowRole, WindowView, tell};
use crate::display::MAX_SIDE;
use crate::render::{Backend, Screen};
use crate::scene::Viewport;

const USUAL_MILLIHERTZ: u32 = 60_000;
/// The time between attempts to draw on a device that has failed.
const RETRY: Duration = Duration::from_millis(250);

pub struct PlayerWindow {
    screen: Screen,
    pub window: Arc<Window>,
    /// The monitor that it was last sent to. On Wayland, the window itself may name any that it touches.
    pub monitor: Option<MonitorHandle>,
    refresh: Duration,
    /// When the next frame is to be drawn.
    due: Option<Instant>,
    /// No frame is drawn before this, unless the window system asks for it.
    earliest: Instant,
    cursor: Option<CursorIcon>,
    is_occluded: bool,
    is_failing: bool,
}

impl PlayerWindow {
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes, backend: Backend) -> Result<Self, PlayerError> {
        let window =
            Arc::new(events.create_window(attributes).map_err(|error| PlayerError::Window(error.to_string()))?);
        let mut pane = Self {
            screen: Screen::new(window.clone(), backend)?,
            window,
            monitor: None,
            refresh: Duration::ZERO,
            due: None,
            earliest: Instant::now(),
            cursor: Some(CursorIcon::Default),
            is_occluded: false,
            is_failing: false,
        };
        pane.adapt();
        Ok(pane)
    }

    /// Follows a change of size or of monitor.
    pub fn adapt(&mut self) {
        let rate = self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        self.refresh = Duration::from_secs(1000) / rate.filter(|rate| *rate >= 10_000).unwrap_or(USUAL_MILLIHERTZ);
        self.invalidate();
    }

    pub fn set_occluded(&mut self, is_occluded: bool) {
        self.is_occluded = is_occluded;
        self.invalidate();
    }

    pub fn view(&self, role: WindowRole) -> WindowView {
        let size = self.window.inner_size();
        let viewport = Viewport { width: size.width.min(MAX_SIDE), height: size.height.min(MAX_SIDE) };
        WindowView { role, viewport, scale: self.window.scale_factor(), refresh: self.refresh }
    }

    /// Asks for a frame as soon as the display can show one.
    pub fn invalidate(&mut self) {
        self.due = Some(self.earliest);
    }

    /// Requests the frame that is due by now, or else says when one will be.
    pub fn poll(&mut self, now: Instant) -> Option<Instant> {
        if self.due.take_if(|due| *due <= now).is_some() && !self.is_occluded {
            self.window.request_redraw();
        }
        self.due
    }

    /// Shows a frame that was begun at `began`, and returns the time that it cost.
    pub fn show(&mut self, frame: &WindowFrame, began: Instant) -> Duration {
        if std::mem::replace(&mut self.cursor, frame.cursor) != frame.cursor {
            self.window.set_cursor_visible(frame.cursor.is_some());
            self.window.set_cursor(frame.cursor.unwrap_or_default());
        }
        let outcome = self.screen.present(&frame.list);
        let cost = began.elapsed().saturating_sub(self.screen.waited());
        // Counting from when this frame was allowed keeps late wake-ups from adding up.
        let slot = if began.saturating_duration_since(self.earliest) < self.refresh {
            self.earliest.min(began)
        } else {
            began
        };
        self.earliest = if self.screen.is_paced() { began } else { slot + self.refresh };
        // A minimised window is asked for a frame when it comes back.
        let is_minimised = || !self.window.has_focus() && self.window.is_minimized() == Some(true);
        self.due = frame.again.filter(|_| !is_minimised()).map(|again| again.max(self.earliest));
        let was_failing = std::mem::replace(&mut self.is_failing, outcome.is_err());
        if let Err(error) = outcome {
            self.due = Some(Instant::now() + RETRY);
            if !was_failing {
                tell(format!("warning: {error}"));
            }
        }
        cost
    }
}
