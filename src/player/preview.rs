//! `segue play`: the story, with an author's tools over it.

use std::time::{Duration, Instant};

use kurbo::Rect;
use winit::keyboard::NamedKey;
use winit::window::CursorIcon;

use super::editor::Editor;
use super::input::Pointer;
use super::ui::{self, Bar, Overlay};
use super::{InputEvent, Key, Mode, Playback, TouchUse, Transport, WindowFrame, WindowRequest, WindowView};
use crate::timeline::{Position, Timeline};

const FADE: Duration = Duration::from_millis(200);
const NOTICE_TIME: Duration = Duration::from_secs(2);

const KEYS: &[(&str, &str)] = &[
    ("Space", "Play, pause, or go on from a stop"),
    ("← →", "Previous and next stop"),
    (", .", "One frame back and on"),
    ("Home End", "The beginning and the end"),
    ("L", "Loop this step"),
    ("E", "Play what the last save changed"),
    ("H", "Play hidden slides too"),
    ("I", "Inspect; a click opens the sprite's line"),
    ("M", "Mute"),
    ("F", "Full screen"),
    ("?", "These keys"),
    ("Q", "Quit"),
];

pub struct Preview {
    playback: Playback,
    pointer: Pointer,
    /// While the bar is dragged: whether the story was playing before.
    scrub: Option<bool>,
    is_inspecting: bool,
    shows_keys: bool,
    /// A message, and when it goes.
    notice: Option<(String, Instant)>,
    editor: Editor,
}

impl Preview {
    pub fn new(playback: Playback) -> Self {
        let (pointer, editor) = Default::default();
        Self { playback, pointer, scrub: None, is_inspecting: false, shows_keys: false, notice: None, editor }
    }

    fn show_notice(&mut self, message: impl Into<String>, now: Instant) {
        self.notice = Some((message.into(), now + NOTICE_TIME));
    }

    fn press(&mut self, key: Key, now: Instant) -> Option<WindowRequest> {
        match key {
            Key::Named(NamedKey::Space) => self.playback.drive(now, Transport::toggle),
            Key::Named(NamedKey::Home) => {
                self.playback.drive(now, |it, timeline| it.seek(timeline, Position::default()))
            }
            Key::Named(NamedKey::End) => {
                self.playback.drive(now, |it, timeline| it.jump(timeline, timeline.last_stop()))
            }
            Key::Character('l') => {
                self.playback.drive(now, Transport::toggle_repeat);
                self.show_notice(
                    if self.playback.transport().repeats() { "Looping this step" } else { "Not looping" },
                    now,
                );
            }
            Key::Character('m') => {
                self.playback.is_muted ^= true;
                self.show_notice(if self.playback.is_muted { "Muted" } else { "Not muted" }, now);
            }
            Key::Character('e') => {
                if !self.playback.replay_change(now) {
                    self.show_notice("No save has changed an action yet", now);
                }
            }
            Key::Character('h') => {
                let played_hidden = self.playback.plays_hidden();
                self.playback.catch_up(now);
                self.playback.play_hidden(!played_hidden);
                let message = match (played_hidden, self.playback.plays_hidden()) {
                    (_, true) => "With the hidden slides",
                    (true, false) => "Without the hidden slides",
                    (false, false) => "No slide is hidden",
                };
                self.show_notice(message, now);
            }
            Key::Character('i') => {
                self.is_inspecting ^= true;
                self.show_notice(
                    if self.is_inspecting { "Point at a sprite; click for its line" } else { "Not inspecting" },
                    now,
                );
            }
            Key::Character('?') | Key::Named(NamedKey::F1) => self.shows_keys ^= true,
            Key::Named(NamedKey::Escape) if self.shows_keys => self.shows_keys = false,
            Key::Named(NamedKey::Escape) if self.is_inspecting => self.is_inspecting = false,
            Key::Named(NamedKey::Escape) => return Some(WindowRequest::LeaveFullScreen),
            Key::Character('f') | Key::Named(NamedKey::F11) => return Some(WindowRequest::ToggleFullScreen),
            Key::Character('q') => return Some(WindowRequest::Quit),
            key => self.press_repeatable(key, now),
        }
        None
    }

    /// The keys that may be held down.
    fn press_repeatable(&mut self, key: Key, now: Instant) {
        let command: fn(&mut Transport, &Timeline) = match key {
            Key::Named(NamedKey::ArrowRight | NamedKey::PageDown) => Transport::jump_forward,
            Key::Named(NamedKey::ArrowLeft | NamedKey::PageUp) => Transport::jump_back,
            Key::Character('.') => Transport::frame_forward,
            Key::Character(',') => Transport::frame_back,
            _ => return,
        };
        self.playback.drive(now, command);
    }

    fn click(&mut self, view: WindowView, now: Instant) {
        if std::mem::take(&mut self.shows_keys) {
            return;
        }
        if let Some(point) = self.pointer.within(self.bar_zone(view)) {
            self.scrub = Some(self.playback.transport().is_moving());
            self.scrub_to(point.x, view, now);
        } else if let Some(point) = self.pointer.within(view.rect()).filter(|_| self.is_inspecting)
            && let Some(picked) = self.playback.pick(view.fit(self.playback.timeline().canvas).inverse() * point)
        {
            let message = self.editor.open(&self.playback.revision().report.sources.place(picked.span));
            self.show_notice(message, now);
        }
    }

    fn scrub_to(&mut self, x: f64, view: WindowView, now: Instant) {
        let position = Bar::new(self.playback.revision(), view.rect()).position_at(x);
        self.playback.drive(now, |transport, timeline| {
            transport.pause();
            transport.seek(timeline, position);
        });
    }

    /// Where the pointer is on the bar. While inspecting, that leaves as much of the canvas as it can.
    fn bar_zone(&self, view: WindowView) -> Rect {
        if self.is_inspecting { Bar::track_zone(view.rect()) } else { Bar::zone(view.rect()) }
    }

    /// How strongly the bar shows, and when that next changes.
    fn bar_opacity(&self, view: WindowView, now: Instant) -> (f32, Option<Instant>) {
        if self.scrub.is_some() || self.pointer.within(self.bar_zone(view)).is_some() {
            return (1.0, None);
        }
        let Some(rests) = self.pointer.rests_at(now).filter(|_| !self.is_inspecting) else { return (0.0, None) };
        ((rests - now).div_duration_f32(FADE).min(1.0), Some(rests - FADE))
    }
}

impl Mode for Preview {
    fn playback(&mut self) -> &mut Playback {
        &mut self.playback
    }

    fn touch_use(&self, _: WindowView) -> TouchUse {
        TouchUse::Drag
    }

    fn react(&mut self, view: WindowView, input: InputEvent, now: Instant) -> Option<WindowRequest> {
        self.pointer.follow(input, view.rect(), now);
        match input {
            InputEvent::Key(key) => return self.press(key, now),
            InputEvent::Repeat(key) => self.press_repeatable(key, now),
            InputEvent::Press => self.click(view, now),
            InputEvent::Move(point) if self.scrub.is_some() => self.scrub_to(point.x, view, now),
            InputEvent::Release => {
                if self.scrub.take() == Some(true) {
                    self.playback.drive(now, |it, timeline| it.play_from(timeline, it.position().clone()));
                }
            }
            InputEvent::Move(_) | InputEvent::Leave | InputEvent::Scroll(_) => {}
        }
        None
    }

    fn paint(&mut self, view: WindowView, now: Instant) -> WindowFrame {
        let mut frame = self.playback.paint(view, now);
        let playback = &self.playback;
        let mut overlay = Overlay::new(view, &playback.timeline().resources);
        let (opacity, changes) = self.bar_opacity(view, now);
        let on_bar = self.pointer.within(self.bar_zone(view));
        if let Some(point) = self.pointer.within(view.rect()).filter(|_| self.is_inspecting && on_bar.is_none()) {
            let fit = view.fit(playback.timeline().canvas);
            let on_canvas = fit.inverse() * point;
            ui::inspection(
                &mut overlay,
                playback.pick(on_canvas).as_ref(),
                fit,
                on_canvas,
                &playback.revision().report.sources,
            );
            frame.cursor = Some(CursorIcon::Crosshair);
        }
        let above_bar = Rect { y1: Bar::zone(view.rect()).y0, ..view.rect() };
        ui::diagnostics(&mut overlay, playback.report(), if opacity > 0.0 { above_bar } else { view.rect() });
        if opacity > 0.0 {
            let bar = Bar::new(playback.revision(), view.rect());
            overlay.faded(opacity, |overlay| bar.paint(overlay, playback.transport(), playback.report(), on_bar));
        }
        if let Some(stats) = &playback.stats {
            ui::stats(&mut overlay, stats);
        }
        self.notice.take_if(|(_, until)| *until <= now);
        if let Some((message, until)) = self.notice.as_ref().or(playback.warning(now)) {
            ui::notice(&mut overlay, message);
            frame.again_by(Some(*until));
        }
        if self.shows_keys {
            ui::keys(&mut overlay, KEYS);
        }
        frame.again_by(changes);
        overlay.lay_over(&mut frame.list);
        frame
    }
}
