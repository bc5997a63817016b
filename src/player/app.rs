//! The winit loop: it feeds a mode its events, and keeps that mode's windows where they belong.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::ModifiersState;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowId};

use super::awake::keep_awake;
use super::monitors::Monitors;
use super::window::PlayerWindow;
use super::{InputEvent, Mode, MonitorOptions, PlayerError, Reload, Reloader, WindowRequest, WindowRole, tell};
use crate::render::Backend;
use crate::scene::Viewport;

/// winit has no event for a monitor that comes or goes, so a talk looks this often.
const SURVEY_INTERVAL: Duration = Duration::from_secs(1);
const PRESENTER_SIZE: kurbo::Size = kurbo::Size::new(1280.0, 760.0);

pub struct Settings {
    pub file: PathBuf,
    /// The window's size in pixels, if not the canvas's.
    pub size: Option<Viewport>,
    pub backend: Backend,
    /// Given for a talk.
    pub talk: Option<MonitorOptions>,
}

enum Message {
    Reload(Reload),
    Interrupt,
}

struct App<'a> {
    mode: &'a mut dyn Mode,
    settings: Settings,
    /// The main window, and then the presenter's if it is open.
    windows: Vec<PlayerWindow>,
    monitors: Monitors,
    next_survey: Option<Instant>,
    modifiers: ModifiersState,
    outcome: Result<(), PlayerError>,
}

/// Shows a mode until it is told to quit.
pub fn run(mode: &mut dyn Mode, reloader: Reloader, settings: Settings) -> Result<(), PlayerError> {
    let events = EventLoop::with_user_event().build().map_err(explain)?;
    let (reloads, interrupts) = (events.create_proxy(), events.create_proxy());
    reloader
        .spawn(mode.playback().revision().clone(), move |reload| reloads.send_event(Message::Reload(reload)).is_ok());
    if mode.playback().stats.is_some() {
        // Without the handler, Ctrl-C still ends the program, but loses the figures.
        _ = ctrlc::set_handler(move || drop(interrupts.send_event(Message::Interrupt)));
    }
    let _awake = settings.talk.is_some().then(keep_awake);
    let (windows, monitors, modifiers) = Default::default();
    let mut app = App { mode, settings, windows, monitors, next_survey: None, modifiers, outcome: Ok(()) };
    events.run_app(&mut app).map_err(explain)?;
    app.outcome
}

fn explain(error: EventLoopError) -> PlayerError {
    let is_unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if cfg!(all(unix, not(target_os = "macos"))) && ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().all(is_unset) {
        return PlayerError::NoDisplay;
    }
    // winit begins with a place in its own source.
    let text = error.to_string();
    PlayerError::Window(text.split_once(": ").map_or(&*text, |(_, cause)| cause).to_owned())
}

impl App<'_> {
    fn open_windows(&mut self, events: &ActiveEventLoop) -> Result<(), PlayerError> {
        self.monitors = Monitors::of(events);
        let monitor = match &self.settings.talk {
            Some(talk) => {
                self.monitors.check(talk)?;
                self.next_survey = Some(Instant::now());
                self.monitors.monitors.get(self.monitors.choose(talk).audience).cloned()
            }
            None => events.primary_monitor().or_else(|| self.monitors.monitors.first().cloned()),
        };
        let size = match self.settings.size {
            Some(size) => PhysicalSize::new(size.width, size.height).into(),
            None => fitting(self.mode.playback().timeline().canvas, monitor.as_ref()),
        };
        self.open(events, size, monitor.as_ref().filter(|_| self.settings.talk.is_some()))?;
        self.arrange(events);
        Ok(())
    }

    fn title(&self, pane: usize) -> String {
        let name = self.settings.file.file_name().unwrap_or_default().display();
        format!("{name} - {}", if pane == 0 { "Segue" } else { "Presenter" })
    }

    fn open(
        &mut self,
        events: &ActiveEventLoop,
        size: Size,
        monitor: Option<&MonitorHandle>,
    ) -> Result<(), PlayerError> {
        let mut attributes =
            Window::default_attributes().with_title(self.title(self.windows.len())).with_inner_size(size);
        // The notes must not show on the audience's monitor even for a moment.
        attributes.position =
            monitor.filter(|_| self.monitors.monitors.len() > 1).map(|monitor| monitor.position().into());
        self.windows.push_mut(PlayerWindow::open(events, attributes, self.settings.backend)?).monitor =
            monitor.cloned();
        Ok(())
    }

    /// Gives a talk the windows that it should have, each on its monitor.
    fn arrange(&mut self, events: &ActiveEventLoop) {
        let Some(talk) = self.settings.talk.clone() else { return };
        // The handle of a monitor that has just been unplugged is not safe to use.
        self.monitors = Monitors::of(events);
        let choice = self.monitors.choose(&talk);
        let monitors = [Some(choice.audience), choice.presenter].map(|seat| self.monitors.monitors.get(seat?).cloned());
        if !talk.presenter.unwrap_or(choice.presenter.is_some()) {
            self.windows.truncate(1);
        } else if self.windows.len() == 1 {
            let size = fitting(PRESENTER_SIZE, monitors.iter().flatten().next_back());
            self.open(events, size, monitors[1].as_ref()).unwrap_or_else(|error| tell(format!("warning: {error}")));
        }
        // Not every window manager moves a window that is in full screen, so where they can, the two trade parts.
        if let ([main, _], [_, Some(presenter_view)]) = (&self.windows[..], &monitors)
            && main.window.fullscreen().is_some()
            && main.monitor.as_ref() == Some(presenter_view)
        {
            self.windows.swap(0, 1);
            (0..2).for_each(|pane| self.windows[pane].window.set_title(&self.title(pane)));
        }
        for (index, (pane, monitor)) in self.windows.iter_mut().zip(monitors).enumerate() {
            let fills = !talk.is_windowed && (index == 0 || monitor.is_some());
            let moves = std::mem::replace(&mut pane.monitor, monitor.clone()) != monitor;
            if moves || !fills {
                pane.window.set_fullscreen(None);
            }
            match monitor {
                monitor if fills => pane.window.set_fullscreen(Some(Fullscreen::Borderless(monitor))),
                Some(monitor) if moves => pane.window.set_outer_position(monitor.position()),
                _ => {}
            }
            pane.adapt();
        }
    }

    fn grant(&mut self, events: &ActiveEventLoop, request: WindowRequest) {
        let window = &self.windows[0].window;
        let is_windowed = window.fullscreen().is_none();
        match (request, &mut self.settings.talk) {
            (WindowRequest::Quit, _) => events.exit(),
            (WindowRequest::ToggleFullScreen, _) if is_windowed => self.grant(events, WindowRequest::EnterFullScreen),
            (WindowRequest::EnterFullScreen, None) => window.set_fullscreen(Some(Fullscreen::Borderless(None))),
            (WindowRequest::LeaveFullScreen | WindowRequest::ToggleFullScreen, None) => window.set_fullscreen(None),
            (WindowRequest::SwapScreens | WindowRequest::TogglePresenter, None) => {}
            (_, Some(talk)) => {
                match request {
                    WindowRequest::SwapScreens => talk.is_swapped ^= true,
                    WindowRequest::TogglePresenter => talk.presenter = Some(self.windows.len() == 1),
                    _ => talk.is_windowed = request != WindowRequest::EnterFullScreen,
                }
                self.arrange(events);
            }
        }
    }

    fn role(&self, pane: usize) -> WindowRole {
        match (pane, self.windows.len()) {
            (0, 1) => WindowRole::Alone,
            (0, _) => WindowRole::Audience,
            _ => WindowRole::Presenter,
        }
    }

    fn draw(&mut self, pane: usize) {
        let (view, began) = (self.windows[pane].view(self.role(pane)), Instant::now());
        // Windows minimises a window to nothing.
        if view.viewport.rect().is_zero_area() {
            return;
        }
        let cost = self.windows[pane].show(&self.mode.paint(view, began), began);
        if view.role != WindowRole::Presenter {
            self.mode.playback().count_frame(cost);
        }
    }
}

/// A window of this many points, or as large a one of its shape as the monitor has room for.
fn fitting(wanted: kurbo::Size, monitor: Option<&MonitorHandle>) -> Size {
    let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let share = room.map_or(1.0, |room| (room.width / wanted.width).min(room.height / wanted.height));
    let size = if share > 0.0 && share < 1.0 { wanted * share * 0.9 } else { wanted }.ceil();
    LogicalSize::new(size.width, size.height).into()
}

impl ApplicationHandler<Message> for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.windows.is_empty() {
            self.outcome = self.open_windows(events).inspect_err(|_| events.exit());
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, message: Message) {
        match message {
            Message::Reload(reload) => self.mode.playback().reload(reload, Instant::now()),
            Message::Interrupt => events.exit(),
        }
        self.windows.iter_mut().for_each(PlayerWindow::invalidate);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(index) = self.windows.iter().position(|pane| pane.window.id() == id) else { return };
        let role = self.role(index);
        let pane = &mut self.windows[index];
        match event {
            WindowEvent::RedrawRequested => self.draw(index),
            WindowEvent::CloseRequested if role == WindowRole::Presenter => {
                self.grant(events, WindowRequest::TogglePresenter)
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Resized(_) | WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => pane.adapt(),
            WindowEvent::Occluded(is_occluded) => pane.set_occluded(is_occluded),
            WindowEvent::Focused(true) => pane.invalidate(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            event => {
                let Some(input) = InputEvent::of(&event, self.modifiers, pane.window.scale_factor()) else { return };
                if let Some(request) = self.mode.react(pane.view(role), input, Instant::now()) {
                    self.grant(events, request);
                }
                self.windows.iter_mut().for_each(PlayerWindow::invalidate);
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        if self.next_survey.is_some_and(|due| due <= now) {
            self.next_survey = Some(now + SURVEY_INTERVAL);
            if Monitors::of(events) != self.monitors {
                self.arrange(events);
            }
        }
        let wake = self.windows.iter_mut().filter_map(|pane| pane.poll(now)).chain(self.next_survey).min();
        events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// Surfaces must go while the connection to the display is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.windows.clear();
    }
}
