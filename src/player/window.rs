//! One window, and when to draw it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{CursorIcon, Window, WindowAttributes};

use super::frame_clock::FrameClock;
use super::{Finger, PlayerError, WindowFrame, WindowRole, WindowView, desktop, tell};
use crate::display::MAX_SIDE;
use crate::render::{Graphics, Screen, ScreenStatus};
use crate::scene::Viewport;

const USUAL_MILLIHERTZ: u32 = 60_000;
/// The time between attempts to draw in a window that refuses.
const RETRY: Duration = Duration::from_millis(250);
/// How often the GPU is asked whether it has finished a frame.
const GPU_POLL_INTERVAL: Duration = Duration::from_millis(2);

pub struct PlayerWindow {
    pub screen: Screen,
    pub handle: Arc<Window>,
    /// The monitor that it was last sent to. On Wayland, the window itself may name any that it touches.
    pub monitor: Option<MonitorHandle>,
    pub finger: Finger,
    refresh: Duration,
    clock: FrameClock,
    /// When the next frame is to be drawn.
    due: Option<Instant>,
    /// No frame is drawn before this, unless the window system asks for it.
    earliest: Instant,
    /// What the screen last said.
    status: ScreenStatus,
    cursor: Option<CursorIcon>,
    is_occluded: bool,
    is_failing: bool,
}

impl PlayerWindow {
    pub fn open(
        events: &ActiveEventLoop,
        attributes: WindowAttributes,
        graphics: &Graphics,
    ) -> Result<Self, PlayerError> {
        let window = events.create_window(attributes).map_err(|error| PlayerError::Window(error.to_string()))?;
        let window = Arc::new(window);
        let mut opened = Self {
            screen: Screen::new(window.clone(), graphics)?,
            handle: window,
            monitor: None,
            finger: Finger::default(),
            refresh: Duration::ZERO,
            clock: FrameClock::default(),
            due: None,
            earliest: Instant::now(),
            status: ScreenStatus::Idle,
            cursor: Some(CursorIcon::Default),
            is_occluded: false,
            is_failing: false,
        };
        opened.adapt();
        Ok(opened)
    }

    /// Whether a failed GPU has taken the window with it, so that it has to be replaced.
    pub fn is_unusable(&self) -> bool {
        self.status == ScreenStatus::Unusable
    }

    /// Opens a window like this one in its place.
    pub fn replace(&mut self, events: &ActiveEventLoop, title: String, graphics: &Graphics) -> Result<(), PlayerError> {
        let (full_screen, monitor) = (self.handle.fullscreen(), self.handle.current_monitor());
        let mut attributes = desktop::window_attributes(monitor.as_ref(), full_screen.is_some());
        if full_screen.is_none() {
            attributes.position = self.handle.outer_position().ok().map(Into::into);
        }
        let new = Self::open(events, attributes.with_title(title).with_inner_size(self.handle.inner_size()), graphics)?;
        new.handle.set_fullscreen(full_screen);
        // The surface of a hung device is never dropped, and it keeps its window open.
        self.handle.set_visible(false);
        *self = Self { monitor: self.monitor.take(), ..new };
        Ok(())
    }

    /// Follows a change of size or of monitor.
    pub fn adapt(&mut self) {
        let rate = self.handle.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        self.refresh = Duration::from_secs(1000) / rate.filter(|rate| *rate >= 10_000).unwrap_or(USUAL_MILLIHERTZ);
        self.invalidate();
    }

    pub fn set_occluded(&mut self, is_occluded: bool) {
        self.is_occluded = is_occluded;
        self.invalidate();
    }

    pub fn view(&self, role: WindowRole) -> WindowView {
        let size = self.handle.inner_size();
        let viewport = Viewport { width: size.width.min(MAX_SIDE), height: size.height.min(MAX_SIDE) };
        WindowView { role, viewport, scale: self.handle.scale_factor(), latency: self.refresh }
    }

    /// Asks for a frame as soon as the display can show one.
    pub fn invalidate(&mut self) {
        self.due = Some(self.earliest);
    }

    /// Requests the frame that is due by now. Returns when to call this again.
    pub fn poll(&mut self, now: Instant) -> Option<Instant> {
        self.status = self.screen.status();
        if self.status == ScreenStatus::Outdated {
            self.invalidate();
        }
        if self.status == ScreenStatus::Busy {
            return Some(now + GPU_POLL_INTERVAL);
        }
        if self.due.take_if(|due| *due <= now).is_some() && !self.is_occluded {
            self.handle.request_redraw();
        }
        let check = (self.status != ScreenStatus::Idle).then(|| now + GPU_POLL_INTERVAL);
        self.due.into_iter().chain(check).min()
    }

    /// The view to paint a frame for. `None` if the window cannot take one just now.
    pub fn begin_frame(&mut self, role: WindowRole, now: Instant) -> Option<WindowView> {
        if matches!(self.status, ScreenStatus::Busy | ScreenStatus::Unusable) {
            self.invalidate();
            return None;
        }
        // Windows minimises a window to nothing.
        let view = Some(self.view(role)).filter(|view| !view.viewport.rect().is_zero_area())?;
        Some(WindowView { latency: self.clock.next(now, self.refresh).saturating_duration_since(now), ..view })
    }

    /// Shows a frame that was begun at `began`, and returns the time that it cost.
    pub fn show(&mut self, frame: &WindowFrame, began: Instant) -> Duration {
        if std::mem::replace(&mut self.cursor, frame.cursor) != frame.cursor {
            self.handle.set_cursor_visible(frame.cursor.is_some());
            self.handle.set_cursor(frame.cursor.unwrap_or_default());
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
        let is_minimised = || !self.handle.has_focus() && self.handle.is_minimized() == Some(true);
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
