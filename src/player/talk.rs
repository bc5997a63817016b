//! `segue present`: the story for an audience, and the speaker's tools.
//!
//! The tools show in the presenter's window. Only without one do the overview and the keys cover the story.

use std::time::{Duration, Instant};

use kurbo::{Affine, Point, Rect};
use peniko::Color;
use winit::keyboard::NamedKey;
use winit::window::CursorIcon;

use super::input::Pointer;
use super::ui::{self, Overlay, Overview, PresenterView, Status, Stills};
use super::{InputEvent, Key, Mode, Playback, Transport, WindowFrame, WindowRequest, WindowRole, WindowView};
use crate::display::DisplayList;
use crate::document::{Link, link_at};
use crate::scene::MorphCache;
use crate::timeline::{StopIndex, Timeline};

/// A number that Enter has not followed by then was a slip.
const TYPING_TIME: Duration = Duration::from_secs(4);
/// The presenter's window follows a step this coarsely, which leaves the time to the audience's.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

const KEYS: &[(&str, &str)] = &[
    ("Space → ↓", "Next; also Page Down, Enter, a click"),
    ("← ↑", "Back; also Page Up, Backspace"),
    ("0–9 Enter", "Go to that stop"),
    ("Home End", "The first and the last stop"),
    ("G", "Overview of the slides"),
    ("B .", "Black screen"),
    ("L", "Laser pointer"),
    ("T", "Restart the timer"),
    ("P", "Presenter view"),
    ("S", "Swap the screens"),
    ("F5 Esc", "Enter and leave full screen"),
    ("Q", "Quit"),
];

pub struct Talk {
    playback: Playback,
    /// In the main window, and in the presenter's.
    pointers: [Pointer; 2],
    is_black: bool,
    has_laser: bool,
    /// Where on the canvas the pointer is, in either window.
    laser_point: Option<Point>,
    /// The number of a stop, and when it is forgotten.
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
            has_laser: false,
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
        }
    }

    fn jump(&mut self, stop: StopIndex, now: Instant) {
        self.playback.drive(now, |transport, timeline| transport.play_from(timeline, timeline.at_stop(stop)));
        (self.is_black, self.overview) = (false, None);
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
            (Key::Named(Enter), Some(number)) if number <= self.playback.timeline().stops.len() => {
                self.jump(StopIndex(number - 1), now)
            }
            (Key::Named(Enter | Escape), Some(_)) => {}
            // Some layouts need Shift for their digits.
            (Key::Named(Shift), Some(number)) => retype(number),
            (Key::Named(Escape), _) if self.shows_keys => self.shows_keys = false,
            (Key::Named(Escape) | Key::Character('g'), _) if self.overview.is_some() => self.overview = None,
            (Key::Named(Enter | Space), _) if let Some(overview) = &self.overview => {
                self.jump(overview.chosen_stop(self.playback.revision()), now);
            }
            (Key::Named(F5), _) => return Some(WindowRequest::EnterFullScreen),
            (Key::Named(name), _) if let Some(overview) = &mut self.overview => {
                overview.steer(name, self.playback.revision())
            }
            (Key::Named(Space | ArrowRight | ArrowDown | PageDown | Enter), _) => self.step(Transport::next, now),
            (Key::Named(ArrowLeft | ArrowUp | PageUp | Backspace), _) => self.step(Transport::back, now),
            (Key::Named(Home), _) => self.jump(StopIndex::FIRST, now),
            (Key::Named(End), _) => self.jump(self.playback.timeline().last_stop(), now),
            (Key::Named(Escape), _) => return Some(WindowRequest::LeaveFullScreen),
            (Key::Character(character), _) => return self.command(character, now),
            (Key::Named(_), _) => {}
        }
        None
    }

    fn command(&mut self, character: char, now: Instant) -> Option<WindowRequest> {
        match character {
            'b' | '.' => self.is_black ^= true,
            'g' => self.overview = Some(Overview::at(self.playback.revision(), self.playback.transport().step())),
            'l' => self.has_laser ^= true,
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
        let (picture, point) = (self.picture_rect(view), self.pointer(view).within(view.rect()));
        if std::mem::take(&mut self.shows_keys) {
            return;
        }
        match self.overview.as_ref().filter(|_| view.role != WindowRole::Audience) {
            Some(overview) => {
                if let Some(stop) = point.and_then(|point| overview.stop_at(point, self.playback.revision())) {
                    self.jump(stop, now);
                }
            }
            // Elsewhere in the presenter's window, a click is only to give it the focus.
            None if view.role == WindowRole::Presenter && !point.is_some_and(|point| picture.contains(point)) => {}
            None if let Some(stop) = point.and_then(|point| self.linked_stop(self.fit(view).inverse() * point)) => {
                self.jump(stop, now);
            }
            None => self.step(Transport::next, now),
        }
    }

    /// The first stop of the slide that a link at a point of the canvas leads to.
    fn linked_stop(&self, point: Point) -> Option<StopIndex> {
        let (timeline, position) = (self.playback.timeline(), self.playback.transport().position());
        let link = link_at(timeline, position, point, &MorphCache::default()).filter(|_| !self.is_black)?;
        let Link::Slide(slide) = link else { return None };
        timeline.stop_indices().find(|stop| timeline.slide_at(timeline[*stop].moment) >= Some(slide))
    }

    fn paint_presenter_view(&mut self, overlay: &mut Overlay, now: Instant) -> Instant {
        let (elapsed, wall) =
            (self.began.map(|began| now.saturating_duration_since(began)), jiff::ZonedDateTime::now());
        let typed = self.typed.filter(|(_, until)| *until > now).map(|(number, _)| number);
        let status = Status { elapsed, time: wall.time(), is_black: self.is_black, has_laser: self.has_laser, typed };
        self.presenter_view.paint(overlay, &self.playback, &status, &mut self.stills);
        let into_second = Duration::from_nanos(elapsed.unwrap_or_default().subsec_nanos().into());
        now + if self.playback.transport().is_moving() {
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

    fn react(&mut self, view: WindowView, input: InputEvent, now: Instant) -> Option<WindowRequest> {
        self.pointer(view).follow(input, view.rect(), now);
        match (input, &mut self.overview) {
            (InputEvent::Key(key), _) => return self.press(key, now),
            (InputEvent::Repeat(Key::Named(name)), Some(overview)) => overview.steer(name, self.playback.revision()),
            (InputEvent::Scroll(points), Some(overview)) => overview.scroll(points, self.playback.revision()),
            (InputEvent::Scroll(points), None) => self.presenter_view.scroll(points),
            (InputEvent::Press, _) => self.click(view, now),
            (InputEvent::Move(point), None) => {
                self.laser_point = self.picture_rect(view).contains(point).then(|| self.fit(view).inverse() * point);
            }
            (InputEvent::Move(_) | InputEvent::Leave, _) => self.laser_point = None,
            // A clicker's button that sticks must not run through the talk.
            (InputEvent::Repeat(_) | InputEvent::Release, _) => {}
        }
        None
    }

    fn paint(&mut self, view: WindowView, now: Instant) -> WindowFrame {
        let (mut overlay, has_tools) =
            (Overlay::new(view, &self.playback.timeline().resources), view.role != WindowRole::Audience);
        let pointer = *self.pointer(view);
        let blank = |background| {
            let list =
                DisplayList { width: view.viewport.width, height: view.viewport.height, background, items: vec![] };
            WindowFrame { list, again: None, cursor: Some(CursorIcon::Default) }
        };
        self.playback.catch_up(now);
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
            if let Some(laser_point) = self.laser_point.filter(|_| self.has_laser && !self.is_black) {
                let picture = self.picture_rect(view);
                ui::laser(&mut overlay, self.fit(view) * laser_point, picture.height());
                frame.cursor = frame.cursor.filter(|_| pointer.within(picture).is_none());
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
