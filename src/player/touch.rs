//! A finger on a touch screen, as the events of a pointer and of keys.

use kurbo::{Point, Vec2};
use winit::event::TouchPhase;
use winit::keyboard::NamedKey;

use super::{InputEvent, Key};

/// A finger that stays within this many points of where it came down is tapping.
const TAP_RADIUS: f64 = 12.0;
/// A swipe goes at least this many points across.
const MIN_SWIPE: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchUse {
    /// It holds the button down for as long as it touches.
    Drag,
    /// It moves the pointer, and a tap clicks.
    Point,
    /// A tap clicks, a swipe across turns the page, and a drag up or down scrolls.
    Browse,
}

/// The first finger to touch a window. Others do nothing, so that neither a palm nor a pinch steps.
#[derive(Default)]
pub struct Finger(Option<Contact>);

struct Contact {
    id: u64,
    purpose: TouchUse,
    start: Point,
    latest: Point,
    /// The way that it first went, once it is no longer a tap.
    heading: Option<Vec2>,
    is_alone: bool,
}

impl Finger {
    /// `place` is in points. `purpose` counts only when a finger comes down.
    pub fn follow(&mut self, id: u64, phase: TouchPhase, place: Point, purpose: TouchUse) -> Vec<InputEvent> {
        match (phase, &mut self.0) {
            (TouchPhase::Started, Some(contact)) if contact.id != id => {
                contact.is_alone = false;
                Vec::new()
            }
            (TouchPhase::Started, _) => {
                self.0 = Some(Contact { id, purpose, start: place, latest: place, heading: None, is_alone: true });
                let press = (purpose == TouchUse::Drag).then_some(InputEvent::Press);
                [InputEvent::Move(place)].into_iter().chain(press).collect()
            }
            (TouchPhase::Moved, Some(contact)) if contact.id == id => contact.move_to(place),
            (TouchPhase::Ended | TouchPhase::Cancelled, Some(contact)) if contact.id == id => {
                let mut events = contact.move_to(place);
                events.extend(contact.gesture().filter(|_| phase == TouchPhase::Ended));
                events.extend([InputEvent::Release, InputEvent::Leave]);
                self.0 = None;
                events
            }
            _ => Vec::new(),
        }
    }
}

impl Contact {
    fn move_to(&mut self, place: Point) -> Vec<InputEvent> {
        let before = std::mem::replace(&mut self.latest, place);
        self.heading = self.heading.or(Some(place - self.start).filter(|way| way.hypot() > TAP_RADIUS));
        let scrolls = self.purpose == TouchUse::Browse && self.heading.is_some_and(|way| !is_across(way));
        [InputEvent::Move(place)].into_iter().chain(scrolls.then_some(InputEvent::Scroll(before.y - place.y))).collect()
    }

    /// What it has meant, now that it is lifted.
    fn gesture(&self) -> Option<InputEvent> {
        let across = self.latest.x - self.start.x;
        match (self.purpose, self.heading) {
            _ if !self.is_alone => None,
            (TouchUse::Point | TouchUse::Browse, None) => Some(InputEvent::Press),
            (TouchUse::Browse, Some(way)) if is_across(way) && across.abs() >= MIN_SWIPE => {
                Some(InputEvent::Key(Key::Named(if across < 0.0 { NamedKey::PageDown } else { NamedKey::PageUp })))
            }
            _ => None,
        }
    }
}

fn is_across(way: Vec2) -> bool {
    way.x.abs() > way.y.abs()
}
