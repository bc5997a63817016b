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
use winit::window::{Fullscreen, WindowId};

use super::awake::keep_awake;
use super::input::is_close_shortcut;
use super::monitors::Monitors;
use super::sound_output::SoundOutput;
use super::window::PlayerWindow;
use super::{
    InputEvent, Mode, MonitorOptions, PlayerError, Reload, Reloader, WindowRequest, WindowRole, WindowView, desktop,
    tell,
};
use crate::render::{Backend, Graphics};
use crate::scene::Viewport;

/// winit has no event for a monitor that comes or goes, so a talk looks this often.
const MONITOR_POLL_INTERVAL: Duration = Duration::from_secs(1);
const PRESENTER_SIZE: kurbo::Size = kurbo::Size::new(1280.0, 760.0);

pub struct PlayerSettings {
    pub file: PathBuf,
    /// The window's size in pixels, if not the canvas's.
    pub size: Option<Viewport>,
    pub backend: Backend,
    /// Given for a talk.
    pub talk: Option<MonitorOptions>,
}

enum AppEvent {
    Reload(Reload),
    /// Drawing or sound has met a fault, and goes on.
    Warning(String),
    Interrupt,
}

struct App<'a> {
    mode: &'a mut dyn Mode,
    settings: PlayerSettings,
    graphics: Graphics,
    sound: SoundOutput,
    /// What the terminal was last told about what draws.
    renderer: String,
    /// The main window, and then the presenter's if it is open.
    windows: Vec<PlayerWindow>,
    monitors: Monitors,
    next_monitor_poll: Option<Instant>,
    modifiers: ModifiersState,
    outcome: Result<(), PlayerError>,
}

/// Shows a mode until it is told to quit.
pub fn run(mode: &mut dyn Mode, reloader: Reloader, settings: PlayerSettings) -> Result<(), PlayerError> {
    let events = EventLoop::with_user_event().build().map_err(explain)?;
    let [reloads, warnings, sound_warnings, interrupts] = [(); 4].map(|()| events.create_proxy());
    reloader
        .spawn(mode.playback().revision().clone(), move |reload| reloads.send_event(AppEvent::Reload(reload)).is_ok());
    if mode.playback().stats.is_some() {
        // Without the handler, Ctrl-C still ends the program, but loses the figures.
        _ = ctrlc::set_handler(move || drop(interrupts.send_event(AppEvent::Interrupt)));
    }
    let _awake = settings.talk.is_some().then(keep_awake);
    let mut app = App {
        mode,
        graphics: Graphics::for_windows(settings.backend, move |message| {
            drop(warnings.send_event(AppEvent::Warning(message)))
        }),
        // In a talk, the voice is the speaker's own.
        sound: SoundOutput::new(settings.talk.is_none(), move |message| {
            drop(sound_warnings.send_event(AppEvent::Warning(message)))
        }),
        settings,
        renderer: String::new(),
        windows: Vec::new(),
        monitors: Monitors::default(),
        next_monitor_poll: None,
        modifiers: ModifiersState::empty(),
        outcome: Ok(()),
    };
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
        desktop::prepare(events);
        self.monitors = Monitors::of(events);
        let monitor = match &self.settings.talk {
            Some(talk) => {
                self.monitors.check(talk)?;
                self.next_monitor_poll = Some(Instant::now());
                self.monitors.monitors.get(self.monitors.choose(talk).audience).cloned()
            }
            None => events.primary_monitor().or_else(|| self.monitors.monitors.first().cloned()),
        };
        let size = match self.settings.size {
            Some(size) => PhysicalSize::new(size.width, size.height).into(),
            None => fitting(self.mode.playback().timeline().canvas, monitor.as_ref()),
        };
        let is_full_screen = self.settings.talk.as_ref().is_some_and(|talk| !talk.is_windowed);
        self.open(events, size, monitor.as_ref().filter(|_| self.settings.talk.is_some()), is_full_screen)?;
        self.arrange(events);
        Ok(())
    }

    fn title(&mut self, index: usize) -> String {
        let title = self.mode.playback().timeline().title.as_deref();
        desktop::window_title(title, &self.settings.file, if index == 0 { "Segue" } else { "Presenter" })
    }

    fn update_titles(&mut self) {
        for index in 0..self.windows.len() {
            let title = self.title(index);
            self.windows[index].handle.set_title(&title);
        }
    }

    fn open(
        &mut self,
        events: &ActiveEventLoop,
        size: Size,
        monitor: Option<&MonitorHandle>,
        is_full_screen: bool,
    ) -> Result<(), PlayerError> {
        // The notes must not show on the audience's monitor even for a moment.
        let attributes =
            desktop::window_attributes(monitor.filter(|_| self.monitors.monitors.len() > 1), is_full_screen);
        let attributes = attributes.with_title(self.title(self.windows.len())).with_inner_size(size);
        self.windows.push_mut(PlayerWindow::open(events, attributes, &self.graphics)?).monitor = monitor.cloned();
        Ok(())
    }

    fn replace_unusable_windows(&mut self, events: &ActiveEventLoop) -> Result<(), PlayerError> {
        for index in 0..self.windows.len() {
            if self.windows[index].is_unusable() {
                let title = self.title(index);
                self.windows[index].replace(events, title, &self.graphics)?;
            }
        }
        Ok(())
    }

    /// Gives a talk the windows that it should have, each on its monitor.
    fn arrange(&mut self, events: &ActiveEventLoop) {
        let Some(talk) = self.settings.talk.clone() else { return };
        // The handle of a monitor that has just been unplugged is not safe to use.
        self.monitors = Monitors::of(events);
        let choice = self.monitors.choose(&talk);
        let monitors =
            [Some(choice.audience), choice.presenter].map(|index| self.monitors.monitors.get(index?).cloned());
        if !talk.presenter.unwrap_or(choice.presenter.is_some()) {
            self.windows.truncate(1);
        } else if self.windows.len() == 1 {
            let size = fitting(PRESENTER_SIZE, monitors.iter().flatten().next_back());
            if let Err(error) =
                self.open(events, size, monitors[1].as_ref(), !talk.is_windowed && monitors[1].is_some())
            {
                tell(format!("warning: {error}"));
            }
        }
        // Not every window manager moves a window that is in full screen, so where they can, the two swap roles.
        if let ([main, _], [_, Some(presenter_monitor)]) = (&self.windows[..], &monitors)
            && main.handle.fullscreen().is_some()
            && main.monitor.as_ref() == Some(presenter_monitor)
        {
            self.windows.swap(0, 1);
            self.update_titles();
        }
        for (index, (window, monitor)) in self.windows.iter_mut().zip(monitors).enumerate() {
            let fills = !talk.is_windowed && (index == 0 || monitor.is_some());
            let moves = std::mem::replace(&mut window.monitor, monitor.clone()) != monitor;
            if moves || !fills {
                window.handle.set_fullscreen(None);
            }
            match monitor {
                monitor if fills => window.handle.set_fullscreen(Some(Fullscreen::Borderless(monitor))),
                Some(monitor) if moves => window.handle.set_outer_position(desktop::corner_of(&monitor)),
                _ => {}
            }
            window.adapt();
        }
    }

    fn carry_out(&mut self, events: &ActiveEventLoop, request: WindowRequest) {
        let window = &self.windows[0].handle;
        let is_windowed = window.fullscreen().is_none();
        match (request, &mut self.settings.talk) {
            (WindowRequest::Quit, _) => events.exit(),
            (WindowRequest::ToggleFullScreen, _) if is_windowed => {
                self.carry_out(events, WindowRequest::EnterFullScreen)
            }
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

    fn role(&self, index: usize) -> WindowRole {
        match (index, self.windows.len()) {
            (0, 1) => WindowRole::Alone,
            (0, _) => WindowRole::Audience,
            _ => WindowRole::Presenter,
        }
    }

    fn draw(&mut self, index: usize) {
        let (role, began) = (self.role(index), Instant::now());
        let window = &mut self.windows[index];
        let Some(view) = window.begin_frame(role, began) else { return };
        let cost = window.show(&self.mode.paint(view, began), began);
        if role == WindowRole::Presenter {
            return;
        }
        self.mode.playback().count_frame(cost);
        if window.screen.description() != self.renderer {
            self.renderer = window.screen.description().to_owned();
            tell(format!("drawing on {}", self.renderer));
        }
    }

    fn react(&mut self, events: &ActiveEventLoop, view: WindowView, input: InputEvent) {
        if let Some(request) = self.mode.react(view, input, Instant::now()) {
            self.carry_out(events, request);
        }
        self.windows.iter_mut().for_each(PlayerWindow::invalidate);
    }

    fn close(&mut self, events: &ActiveEventLoop, role: WindowRole) {
        let request = if role == WindowRole::Presenter { WindowRequest::TogglePresenter } else { WindowRequest::Quit };
        self.carry_out(events, request);
    }
}

/// A window of this many points, or as large a one of its shape as the monitor has room for.
fn fitting(wanted: kurbo::Size, monitor: Option<&MonitorHandle>) -> Size {
    let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let share = room.map_or(1.0, |room| (room.width / wanted.width).min(room.height / wanted.height));
    let size = if share > 0.0 && share < 1.0 { wanted * share * 0.9 } else { wanted }.ceil();
    LogicalSize::new(size.width, size.height).into()
}

impl ApplicationHandler<AppEvent> for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.windows.is_empty() {
            self.outcome = self.open_windows(events).inspect_err(|_| events.exit());
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, message: AppEvent) {
        match message {
            AppEvent::Reload(reload) => {
                if reload.saved.is_some() {
                    self.graphics.retry_shaders();
                }
                self.mode.playback().reload(reload, Instant::now());
                self.update_titles();
            }
            AppEvent::Warning(message) => {
                tell(format!("warning: {message}"));
                self.mode.playback().warn(message, Instant::now());
            }
            AppEvent::Interrupt => events.exit(),
        }
        self.windows.iter_mut().for_each(PlayerWindow::invalidate);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(index) = self.windows.iter().position(|window| window.handle.id() == id) else { return };
        let role = self.role(index);
        let window = &mut self.windows[index];
        match event {
            WindowEvent::RedrawRequested => self.draw(index),
            WindowEvent::CloseRequested => self.close(events, role),
            event if is_close_shortcut(&event, self.modifiers) => self.close(events, role),
            WindowEvent::Destroyed => events.exit(),
            WindowEvent::Resized(_) | WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => window.adapt(),
            WindowEvent::Occluded(is_occluded) => window.set_occluded(is_occluded),
            WindowEvent::Focused(true) => window.invalidate(),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Touch(touch) => {
                let view = window.view(role);
                let place = kurbo::Point::new(touch.location.x / view.scale, touch.location.y / view.scale);
                for input in window.finger.follow(touch.id, touch.phase, place, self.mode.touch_use(view)) {
                    self.react(events, view, input);
                }
            }
            event => {
                let view = window.view(role);
                if let Some(input) = InputEvent::of(&event, self.modifiers, view.scale) {
                    self.react(events, view, input);
                }
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.sound.follow(self.mode.playback());
        let now = Instant::now();
        if self.next_monitor_poll.is_some_and(|due| due <= now) {
            self.next_monitor_poll = Some(now + MONITOR_POLL_INTERVAL);
            if Monitors::of(events) != self.monitors {
                self.arrange(events);
            }
        }
        let wake = self.windows.iter_mut().filter_map(|window| window.poll(now)).chain(self.next_monitor_poll).min();
        if let Err(error) = self.replace_unusable_windows(events) {
            self.outcome = Err(error);
            events.exit();
        }
        events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// Surfaces must go while the connection to the display is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.windows.clear();
    }
}
