//! `segue present`: the story for an audience, and the speaker's tools.
//!
//! The tools show in the presenter's window. Only without one do the overview and the keys cover the story.

use std::time::{Duration, Instant};

use kurbo::{Affine, Point, Rect};
use peniko::Color;
use winit::keyboard::NamedKey;
use winit::window::CursorIcon;

use super::ink::PenInk;
use super::input::Pointer;
use super::ui::{self, Overlay, Overview, PresenterView, Status, Stills};
use super::{
    InputEvent, Key, Mode, PlayState, Playback, TouchUse, Transport, WindowFrame, WindowRequest, WindowRole, WindowView,
};
use crate::display::DisplayList;
use crate::document::{Link, link_at};
use crate::scene::MorphCache;
use crate::timeline::{StopIndex, Timeline};

/// A number that Enter has not followed by then was a slip.
const TYPING_TIME: Duration = Duration::from_secs(4);
/// The presenter's window follows a step this coarsely, which leaves the time to the audience's.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const CLIP_INTERVAL: Duration = Duration::from_millis(33);

const KEYS: &[(&str, &str)] = &[
    ("Space → ↓", "Next; also Page Down, Enter, a click"),
    ("← ↑", "Back; also Page Up, Backspace"),
    ("0–9 Enter", "Go to that slide"),
    ("Home End", "The first and the last stop"),
    ("G", "Overview of the slides"),
    ("B .", "Black screen"),
    ("M", "Mute"),
    ("L", "Laser pointer"),
    ("D E", "Draw with the pen, and erase"),
    ("T", "Restart the timer"),
    ("P", "Presenter view"),
    ("S", "Swap the screens"),
    ("F5 Esc", "Enter and leave full screen"),
    ("Q", "Quit"),
];

/// What the pointer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Arrow,
    Laser,
    Pen,
}

pub struct Talk {
    playback: Playback,
    /// In the main window, and in the presenter's.
    pointers: [Pointer; 2],
    is_black: bool,
    tool: Tool,
    ink: PenInk,
    /// Where on the canvas the pointer is, in either window.
    laser_point: Option<Point>,
    /// The number of a slide, and when it is forgotten.
    typed: Option<(usize, Instant)>,
    overview: Option<Overview>,
    shows_keys: bool,
    /// When the speaker first moved on.
    began: Option<Instant>,
    presenter_view: PresenterView,
    stills: Stills,
}

impl Talk {
    pub fn new(playback: Playback) -> Self {
        Self {
            playback,
            pointers: Default::default(),
            is_black: false,
            tool: Tool::Arrow,
            ink: PenInk::default(),
            laser_point: None,
            typed: None,
            overview: None,
            shows_keys: false,
            began: None,
            presenter_view: PresenterView::default(),
            stills: Stills::default(),
        }
    }

    fn pointer(&mut self, view: WindowView) -> &mut Pointer {
        &mut self.pointers[usize::from(view.role == WindowRole::Presenter)]
    }

    /// From the canvas to where a window shows it.
    fn fit(&self, view: WindowView) -> Affine {
        let canvas = self.playback.timeline().canvas;
        if view.role == WindowRole::Presenter { PresenterView::fit(view.rect(), canvas) } else { view.fit(canvas) }
    }

    fn picture_rect(&self, view: WindowView) -> Rect {
        self.fit(view).transform_rect_bbox(self.playback.timeline().canvas.to_rect())
    }

    /// Steps, unless the screen is black: then it only comes back, so that nothing plays unseen.
    fn step(&mut self, command: fn(&mut Transport, &Timeline), now: Instant) {
        if !std::mem::take(&mut self.is_black) {
            self.playback.drive(now, command);
            self.began.get_or_insert(now);
            self.ink.erase();
        }
    }

    /// Goes to a stop of the story with its hidden slides, or of the one without.
    fn jump_in(&mut self, with_hidden: bool, stop: StopIndex, now: Instant) {
        self.playback.play_hidden(with_hidden);
        self.playback.drive(now, |transport, timeline| transport.play_from(timeline, timeline.at_stop(stop)));
        self.is_black = false;
        self.overview = None;
        self.ink.erase();
    }

    /// Lets time pass. Hidden slides are played only until the talk comes to rest on one that is not hidden.
    fn catch_up(&mut self, now: Instant) {
        self.playback.catch_up(now);
        let transport = self.playback.transport();
        if !transport.is_moving() && !self.playback.revision().is_hidden(transport.step()) {
            self.playback.play_hidden(false);
        }
        self.ink.follow(self.playback.transport().step());
    }

    /// Takes a tool up, or puts it down again.
    fn toggle_tool(&mut self, tool: Tool) {
        self.tool = if self.tool == tool { Tool::Arrow } else { tool };
        self.ink.lift();
    }

    /// Whether pressing in a window puts the pen down.
    fn draws_in(&self, view: WindowView) -> bool {
        let is_covered = (self.overview.is_some() || self.shows_keys) && view.role != WindowRole::Audience;
        self.tool == Tool::Pen && !self.is_black && !is_covered
    }

    fn press(&mut self, key: Key, now: Instant) -> Option<WindowRequest> {
        use NamedKey::*;
        let typed = self.typed.take().filter(|(_, until)| *until > now).map(|(number, _)| number);
        let mut retype = |number: usize| self.typed = Some((number, now + TYPING_TIME)).filter(|_| number > 0);
        match (key, typed) {
            (Key::Character(digit @ '0'..='9'), _) => {
                retype(typed.unwrap_or(0) % 1_000_000 * 10 + usize::from(digit as u8 - b'0'));
            }
            (Key::Named(Backspace), Some(number)) => retype(number / 10),
            (Key::Named(Enter), Some(number)) => {
                if let Some(stops) = self.playback.without_hidden().timeline.stops_numbered(number) {
                    self.jump_in(false, stops.start, now);
                }
            }
            (Key::Named(Escape), Some(_)) => {}
            // Some layouts need Shift for their digits.
            (Key::Named(Shift), Some(number)) => retype(number),
            (Key::Named(Escape), _) if self.shows_keys => self.shows_keys = false,
            (Key::Named(Escape) | Key::Character('g'), _) if self.overview.is_some() => self.overview = None,
            (Key::Named(Enter | Space), _) if let Some(overview) = &self.overview => {
                self.jump_in(true, overview.chosen_stop(self.playback.all_slides()), now);
            }
            (Key::Named(F5), _) => return Some(WindowRequest::EnterFullScreen),
            (Key::Named(name), _) if let Some(overview) = &mut self.overview => {
                overview.steer(name, self.playback.all_slides())
            }
            (Key::Named(Space | ArrowRight | ArrowDown | PageDown | Enter), _) => self.step(Transport::next, now),
            (Key::Named(ArrowLeft | ArrowUp | PageUp | Backspace), _) => self.step(Transport::back, now),
            (Key::Named(Home), _) => self.jump_in(false, StopIndex::FIRST, now),
            (Key::Named(End), _) => self.jump_in(false, self.playback.without_hidden().timeline.last_stop(), now),
            (Key::Named(Escape), _) if self.tool == Tool::Pen => self.toggle_tool(Tool::Pen),
            (Key::Named(Escape), _) => return Some(WindowRequest::LeaveFullScreen),
            (Key::Character(character), _) => return self.command(character, now),
            (Key::Named(_), _) => {}
        }
        None
    }

    fn command(&mut self, character: char, now: Instant) -> Option<WindowRequest> {
        match character {
            'm' => self.playback.is_muted ^= true,
            'b' | '.' => self.is_black ^= true,
            'g' => self.overview = Some(Overview::at(self.playback.all_slides(), self.playback.step_among_all())),
            'l' => self.toggle_tool(Tool::Laser),
            'd' => self.toggle_tool(Tool::Pen),
            'e' => self.ink.erase(),
            't' => self.began = Some(now),
            '?' => self.shows_keys ^= true,
            'f' => return Some(WindowRequest::ToggleFullScreen),
            'p' => return Some(WindowRequest::TogglePresenter),
            's' => return Some(WindowRequest::SwapScreens),
            'q' => return Some(WindowRequest::Quit),
            _ => {}
        }
        None
    }

    fn click(&mut self, view: WindowView, now: Instant) {
        let picture = self.picture_rect(view);
        let point = self.pointer(view).within(view.rect());
        if std::mem::take(&mut self.shows_keys) {
            return;
        }
        match self.overview.as_ref().filter(|_| view.role != WindowRole::Audience) {
            Some(overview) => {
                if let Some(stop) = point.and_then(|point| overview.stop_at(point, self.playback.all_slides())) {
                    self.jump_in(true, stop, now);
                }
            }
            // Elsewhere in the presenter's window, a click is only to give it the focus.
            None if view.role == WindowRole::Presenter && !point.is_some_and(|point| picture.contains(point)) => {}
            None if let Some(stop) = point.and_then(|point| self.linked_stop(self.fit(view).inverse() * point)) => {
                self.jump_in(true, stop, now);
            }
            None => self.step(Transport::next, now),
        }
    }

    /// The first stop, among those of all slides, of the one that a link at a point of the canvas leads to.
    fn linked_stop(&self, point: Point) -> Option<StopIndex> {
        let timeline = &self.playback.all_slides().timeline;
        let position = self.playback.position_among_all();
        let link = link_at(timeline, &position, point, &MorphCache::default()).filter(|_| !self.is_black)?;
        let Link::Slide(slide) = link else { return None };
        Some(timeline.stops_of_slide(slide).start)
    }

    /// Gives the pen an event. Says whether that was all that it meant.
    fn draw(&mut self, view: WindowView, input: InputEvent) -> bool {
        let (picture, to_canvas) = (self.picture_rect(view), self.fit(view).inverse());
        match (input, self.pointer(view).within(picture)) {
            (InputEvent::Press, Some(point)) => self.ink.put_down(to_canvas * point),
            (InputEvent::Press, None) => {}
            (InputEvent::Move(point), _) => {
                self.ink.move_to(to_canvas * point);
                // The laser has to know the place when it is next taken up.
                return false;
            }
            _ => return false,
        }
        true
    }

    fn paint_tools(&self, overlay: &mut Overlay, pointer: Pointer, frame: &mut WindowFrame) {
        let (fit, picture) = (self.fit(overlay.view), self.picture_rect(overlay.view));
        if !self.ink.lines().is_empty() {
            let height = self.playback.timeline().canvas.height;
            overlay.clipped(picture, |overlay| {
                overlay.transformed(fit, |overlay| ui::ink(overlay, self.ink.lines(), height));
            });
        }
        let is_on_picture = pointer.within(picture).is_some();
        match (self.tool, self.laser_point) {
            (Tool::Laser, Some(point)) => {
                ui::laser(overlay, fit * point, picture.height());
                frame.cursor = frame.cursor.filter(|_| !is_on_picture);
            }
            (Tool::Pen, _) if is_on_picture => frame.cursor = frame.cursor.and(Some(CursorIcon::Crosshair)),
            _ => {}
        }
    }

    fn paint_presenter_view(&mut self, overlay: &mut Overlay, now: Instant) -> Instant {
        let elapsed = self.began.map(|began| now.saturating_duration_since(began));
        let typed = self.typed.filter(|(_, until)| *until > now).map(|(number, _)| number);
        let status = Status {
            elapsed,
            time: jiff::ZonedDateTime::now().time(),
            is_black: self.is_black,
            tool: self.tool,
            typed,
        };
        self.presenter_view.paint(overlay, &self.playback, &status, &mut self.stills);
        let into_second = Duration::from_nanos(elapsed.unwrap_or_default().subsec_nanos().into());
        let is_running = self.playback.transport().motion() != PlayState::Paused;
        now + if is_running && self.playback.clips().any(|clip| clip.is_playing()) {
            CLIP_INTERVAL
        } else if self.playback.transport().is_moving() {
            PROGRESS_INTERVAL
        } else {
            Duration::from_secs(1) - into_second
        }
    }
}

impl Mode for Talk {
    fn playback(&mut self) -> &mut Playback {
        &mut self.playback
    }

    fn touch_use(&self, view: WindowView) -> TouchUse {
        if self.draws_in(view) {
            TouchUse::Drag
        } else if self.tool == Tool::Laser && self.overview.is_none() {
            TouchUse::Point
        } else {
            TouchUse::Browse
        }
    }

    fn react(&mut self, view: WindowView, input: InputEvent, now: Instant) -> Option<WindowRequest> {
        self.catch_up(now);
        self.pointer(view).follow(input, view.rect(), now);
        if self.draws_in(view) && self.draw(view, input) {
            return None;
        }
        match (input, &mut self.overview) {
            (InputEvent::Key(key), _) => return self.press(key, now),
            (InputEvent::Repeat(Key::Named(name)), Some(overview)) => overview.steer(name, self.playback.all_slides()),
            (InputEvent::Scroll(points), Some(overview)) => overview.scroll(points, self.playback.all_slides()),
            (InputEvent::Scroll(points), None) => self.presenter_view.scroll(points),
            (InputEvent::Press, _) => self.click(view, now),
            (InputEvent::Move(point), None) => {
                self.laser_point = self.picture_rect(view).contains(point).then(|| self.fit(view).inverse() * point);
            }
            (InputEvent::Move(_) | InputEvent::Leave, _) => self.laser_point = None,
            (InputEvent::Release, _) => self.ink.lift(),
            // A clicker's button that sticks must not run through the talk.
            (InputEvent::Repeat(_), _) => {}
        }
        None
    }

    fn paint(&mut self, view: WindowView, now: Instant) -> WindowFrame {
        let mut overlay = Overlay::new(view, &self.playback.timeline().resources);
        let has_tools = view.role != WindowRole::Audience;
        let pointer = *self.pointer(view);
        let blank = |background| {
            let list =
                DisplayList { width: view.viewport.width, height: view.viewport.height, background, items: vec![] };
            WindowFrame { list, again: None, cursor: Some(CursorIcon::Default) }
        };
        self.catch_up(now);
        let mut frame = blank(ui::GROUND);
        if let Some(overview) = self.overview.as_mut().filter(|_| has_tools) {
            overview.paint(&mut overlay, &self.playback, pointer.within(view.rect()), &mut self.stills);
        } else {
            if view.role == WindowRole::Presenter {
                frame.again = Some(self.paint_presenter_view(&mut overlay, now));
            } else {
                frame = if self.is_black { blank(Color::BLACK) } else { self.playback.paint(view, now) };
                frame.again_by(pointer.rests_at(now));
                frame.cursor = pointer.rests_at(now).and(frame.cursor);
            }
            if !self.is_black {
                self.paint_tools(&mut overlay, pointer, &mut frame);
            }
        }
        if has_tools {
            self.stills.sweep();
        }
        if let Some(stats) = self.playback.stats.as_ref().filter(|_| has_tools) {
            ui::stats(&mut overlay, stats);
        }
        if let Some((message, until)) = self.playback.warning(now).filter(|_| view.role == WindowRole::Presenter) {
            ui::notice(&mut overlay, message);
            frame.again_by(Some(*until));
        }
        if has_tools && self.shows_keys {
            ui::keys(&mut overlay, KEYS);
        }
        overlay.lay_over(&mut frame.list);
        frame
    }
}
