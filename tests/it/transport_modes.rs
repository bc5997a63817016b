//! The preview and a talk, driven without a window on a clock of the test's own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kurbo::Point;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use segue::display::DisplayList;
use segue::motion::Ticks;
use segue::player::{
    InputEvent, Key, Mode, PlayState, Playback, Preview, Reload, Revision, StartAt, Talk, WindowFrame, WindowRequest,
    WindowRole, WindowView,
};
use segue::render::{Backend, Renderer};
use segue::scene::{self, MorphCache, Viewport};
use segue::timeline::StopIndex;
use winit::keyboard::NamedKey::{self, *};

use crate::support::{BLACK, BLUE, Picture, RED, WHITE, attempt, dedent, eventually};

pub const DECK: &str = "
    - slide@one: {notes: Say hello, children: {box: {rect: 100, fill: red}}}
    - slide@two: {children: {box: {star: 200, fill: blue, steps: [{rotation: 30}]}, dot: {circle: 20, y: 20}}}
    - slide@three: {children: {box: {circle: 100, fill: white}}}
    ";
const SLIDER: &str =
    "- create@a: {rect: 40, x: 0, y: 60, fill: red}\n- set: {a.x: 400, with: {tween: 8s, easing: linear}}\n";

pub struct Rig<M> {
    pub mode: M,
    pub view: WindowView,
    now: Instant,
}

pub fn revision(text: &str) -> Arc<Revision> {
    Revision::new(attempt(text).0)
}

pub fn preview(text: &str, start: StartAt) -> Rig<Preview> {
    Rig::new(Preview::new(Playback::new(revision(text), start, false)))
}

pub fn talk(text: &str) -> Rig<Talk> {
    let mut rig = Rig::new(Talk::new(Playback::new(revision(text), StartAt::Beginning, false)));
    rig.wait(5.0);
    rig
}

fn at(seconds: f64) -> StartAt {
    StartAt::Time(Ticks::from_seconds(seconds))
}

impl<M: Mode> Rig<M> {
    pub fn new(mode: M) -> Self {
        let viewport = Viewport { width: 400, height: 400 };
        let view = WindowView { role: WindowRole::Alone, viewport, scale: 1.0, latency: Duration::ZERO };
        let mut rig = Self { mode, view, now: Instant::now() };
        rig.frame();
        rig
    }

    pub fn frame(&mut self) -> WindowFrame {
        self.mode.paint(self.view, self.now)
    }

    pub fn picture(&mut self) -> Picture {
        let list = self.frame().list;
        Picture {
            width: list.width as usize,
            rgba: Renderer::new(Backend::Cpu).unwrap().render(&list).unwrap().to_vec(),
        }
    }

    /// The story alone, at a stop that is reached directly.
    pub fn stop(&mut self, stop: usize) -> DisplayList {
        let timeline = self.mode.playback().timeline();
        scene::paint(timeline, &timeline.at_stop(StopIndex(stop)), self.view.viewport, &mut MorphCache::default())
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.now += Duration::from_secs_f64(seconds);
        self.frame();
        self
    }

    pub fn send(&mut self, input: InputEvent) -> &mut Self {
        self.mode.react(self.view, input, self.now);
        self
    }

    pub fn press(&mut self, key: NamedKey) -> &mut Self {
        self.send(InputEvent::Key(Key::Named(key)))
    }

    pub fn typing(&mut self, text: &str) -> &mut Self {
        text.chars().fold(self, |rig, character| rig.send(InputEvent::Key(Key::Character(character))))
    }

    pub fn point(&mut self, x: f64, y: f64) -> &mut Self {
        self.send(InputEvent::Move(Point::new(x + 1.0, y))).send(InputEvent::Move(Point::new(x, y)))
    }

    pub fn save(&mut self, text: &str) -> &mut Self {
        self.mode.playback().reload(Reload { revision: revision(text), saved: None }, self.now);
        self
    }

    /// The step, the time in seconds, and the motion.
    pub fn place(&mut self) -> (usize, f64, PlayState) {
        let transport = self.mode.playback().transport();
        (transport.step().0, (transport.position().ticks.seconds() * 1000.0).round() / 1000.0, transport.motion())
    }
}

#[test]
fn only_a_picture_that_moves_asks_for_frames() {
    let spin = "- set: {a.rotation: 360, with: {tween: 1s, repeat: forever}}\n";
    let crowd = "- for@i: {in: 300, do: [{create@b$(i): {rect: 2}}]}\n";
    let square = "- create@a: {rect: 10}\n- wait: 1s\n";
    for (text, moves) in
        [(square.to_owned(), false), (format!("{square}{spin}"), true), (format!("{crowd}{square}{spin}"), true)]
    {
        assert_eq!(preview(&text, StartAt::Beginning).wait(2.0).frame().again.is_some(), moves, "{text}");
        assert!(preview(&text, at(1.0)).frame().again.is_none(), "a paused story is still");
    }
    let gone = format!("{square}{spin}- pause\n- destroy: a\n");
    assert!(preview(&gone, StartAt::Beginning).wait(2.0).press(Space).wait(2.0).frame().again.is_none());
}

#[test]
fn a_reload_keeps_the_time_and_whether_it_plays() {
    assert_eq!(
        preview(SLIDER, at(4.0)).save(&SLIDER.replace("red", "blue")).wait(1.0).place(),
        (0, 4.0, PlayState::Paused)
    );
    let mut playing = preview(SLIDER, StartAt::Beginning);
    assert_eq!(playing.wait(2.0).save(&SLIDER.replace("red", "blue")).wait(1.0).place(), (0, 3.0, PlayState::Playing));
    let longer = format!("{SLIDER}- pause\n- wait: 1s\n");
    assert_eq!(playing.wait(9.0).save(&longer).place(), (1, 9.0, PlayState::Holding));
}

#[test]
fn a_story_of_children_alone_keeps_its_time_too() {
    let text = "loop: 8s\nchildren: {a: {rect: 9}}";
    assert_eq!(preview(text, StartAt::Beginning).wait(3.0).save(text).place(), (0, 3.0, PlayState::Playing));
}

#[test]
fn an_earlier_edit_does_not_move_the_view() {
    let steps = |labels: &[&str]| -> String {
        labels.iter().map(|label| format!("- create@{label}: {{rect: 9}}\n- wait: 1s\n- pause\n")).collect()
    };
    let mut rig = preview(&steps(&["a", "b", "c"]), at(1.25));
    assert_eq!(rig.save(&steps(&["new", "a", "b", "c"])).place(), (2, 2.25, PlayState::Paused));
    assert_eq!(rig.save(&steps(&["new", "a", "edited", "c"])).place(), (2, 2.25, PlayState::Paused));
    assert_eq!(rig.save(&steps(&["edited", "c"])).place(), (0, 0.25, PlayState::Paused));
    assert_eq!(rig.save(&steps(&["c", "d"])).place(), (0, 0.25, PlayState::Paused));
}

#[test]
fn a_slide_is_found_by_its_name_or_by_its_text() {
    let deck = dedent(DECK);
    let [one, two, three] = deck.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>()[..] else {
        panic!("{deck}")
    };
    let moved = [&two.replace("blue", "red"), three, one].join("\n");
    assert_eq!(preview(DECK, StartAt::Stop(StopIndex(2))).save(&moved).place().0, 1);
    let unnamed = |text: &str| text.replace("@one", "").replace("@two", "").replace("@three", "");
    assert_eq!(
        preview(&unnamed(&deck), StartAt::Stop(StopIndex(1))).save(&unnamed(&format!("{three}\n{deck}"))).place().0,
        2
    );
}

#[test]
fn errors_cover_the_lower_part_of_the_last_good_story() {
    let mut rig = preview(SLIDER, at(4.0));
    let good = rig.picture();
    let errors = format!("- set: {{ghost.x: 1}}\n- create@b: {{text: {}, fil: red}}\n", "é ".repeat(300));
    let broken = rig.save(&(SLIDER.replace("red", "blue") + &errors)).picture();
    assert!(broken.rgba[..400 * 200 * 4] == good.rgba[..400 * 200 * 4] && broken.differing(&good, 100) > 300);
    assert!(rig.save(SLIDER).picture() == good);
}

#[test]
fn a_story_that_opens_broken_goes_to_its_place_once_it_is_mended() {
    preview(&format!("{SLIDER}- set: {{ghost.x: 1}}"), at(4.0)).picture().shows(200, 60, RED);
    assert_eq!(preview("- [", at(4.0)).save(SLIDER).place(), (0, 4.0, PlayState::Paused));
    assert_eq!(preview("- [", StartAt::Beginning).wait(1.0).save(DECK).wait(9.0).place().0, 0);
}

#[test]
fn e_plays_from_just_before_the_changed_action() {
    let text = "- create@a: {rect: 9}\n- pause\n- wait: 3s\n- set: {a.x: 1, with: 1s}\n- pause\n- wait: 1s\n";
    let (mut rig, edited) = (preview(text, at(99.0)), text.replace("x: 1", "x: 2"));
    assert_eq!(rig.typing("e").place(), (2, 5.0, PlayState::Paused));
    assert_eq!(rig.save(&edited).save(&edited).typing("e").place(), (1, 2.75, PlayState::Playing));
    let slide = preview(DECK, StartAt::Stop(StopIndex(0))).save(&DECK.replace("white", "red")).typing("e").place();
    assert_eq!((slide.0, slide.2), (3, PlayState::Playing));
}

#[test]
fn the_bar_shows_for_the_pointer_and_scrubs() {
    let mut rig = preview(SLIDER, at(4.0));
    let plain = rig.picture();
    assert!(rig.point(200.0, 100.0).picture() != plain);
    assert!(rig.wait(2.0).picture() == plain && rig.frame().again.is_none());
    assert!(rig.point(111.0, 376.0).wait(9.0).picture() != plain && rig.frame().again.is_none());
    assert_eq!(rig.send(InputEvent::Press).place(), (0, 2.0, PlayState::Paused));
    assert_eq!(
        rig.point(900.0, -5.0).send(InputEvent::Release).point(50.0, 376.0).place(),
        (0, 8.0, PlayState::Paused)
    );
}

#[test]
fn the_frontmost_sprite_that_shows_is_picked() {
    let mut rig = preview(
        "
        - create@back: {rect: 200, fill: red}
        - create@ring: {circle: 100, fill: none, stroke: white}
        - create@card: {layer: 60x60, x: 50, y: 50, children: {dot: {circle: 20}}}
        - create@ghost: {rect: 400, opacity: 0}
        - set: {camera.x: 190}
        ",
        at(0.0),
    );
    let mut name = |x, y| rig.mode.playback().pick(Point::new(x, y)).map(|picked| picked.name);
    let names = [name(210.0, 200.0), name(261.0, 200.0), name(60.0, 50.0), name(35.0, 25.0)];
    assert_eq!(names.each_ref().map(Option::as_deref), [Some("back"), Some("ring"), Some("card.dot"), None]);
}

#[test]
fn a_talk_takes_numbers_and_comes_back_from_black_where_it_was() {
    let mut rig = talk(DECK);
    rig.typing("3").press(Enter).picture().shows(200, 200, WHITE);
    assert_eq!(rig.typing("99").press(Enter).place().0, 3);
    assert_eq!(rig.typing("12").press(Backspace).press(Enter).place().0, 0);
    rig.typing("b").picture().shows(200, 200, BLACK);
    rig.press(PageDown).wait(5.0).picture().shows(200, 200, RED);
    rig.typing("3")
        .wait(60.0)
        .press(Enter)
        .send(InputEvent::Repeat(Key::Named(Enter)))
        .wait(5.0)
        .picture()
        .shows(200, 200, BLUE);
    assert_eq!(
        rig.mode.react(rig.view, InputEvent::Key(Key::Named(Escape)), rig.now),
        Some(WindowRequest::LeaveFullScreen)
    );
}

#[test]
fn the_overview_jumps_by_slides() {
    let mut rig = talk(DECK);
    assert_eq!(rig.typing("g").wait(0.0).press(ArrowDown).press(Enter).place().0, 3);
    assert_eq!(rig.typing("g").wait(0.0).press(Home).press(Escape).place().0, 3);
    assert_eq!(rig.typing("g").wait(0.0).press(Home).point(300.0, 150.0).send(InputEvent::Press).place().0, 1);
}

#[test]
fn the_audience_sees_only_the_story_and_the_laser() {
    let mut rig = talk(DECK);
    rig.view.role = WindowRole::Audience;
    assert!(rig.save("- [").typing("g?2").frame().list == rig.stop(0));
    assert!(rig.press(Escape).press(Escape).press(Escape).point(50.0, 50.0).frame().cursor.is_some());
    assert!(rig.wait(2.0).frame().cursor.is_none());
    assert!(rig.typing("l").picture().pixel(50, 50)[0] > 240);
}

#[test]
fn the_interface_survives_any_window_size() {
    for (width, height) in [(1, 1), (30, 900), (900, 30), (200, 120)] {
        let (mut preview, mut talk) = (preview(DECK, StartAt::Stop(StopIndex(1))), talk(DECK));
        preview.view.viewport = Viewport { width, height };
        talk.view = WindowView { role: WindowRole::Presenter, scale: 1.5, ..preview.view };
        preview.save("- set: {ghost.x: 1}").point(0.5, 0.5).typing("l?").picture();
        preview.press(Escape).send(InputEvent::Press).typing("i").picture();
        talk.point(0.5, 0.5).typing("lb7").picture();
        talk.typing("g?").picture();
    }
}

#[test]
fn a_hold_prepares_its_steps_and_the_cache_still_ends_with_the_morph() {
    let mut rig = talk(DECK);
    eventually("the next step to be aligned", || rig.mode.playback().cache_counts()[1].alignments == 1);
    let [during, _] = rig.press(Space).wait(0.2).mode.playback().cache_counts();
    assert_eq!((during.entries, during.alignments), (1, 0));
    assert_eq!(rig.wait(5.0).mode.playback().cache_counts()[0].entries, 0);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), cases: 48, failure_persistence: None, ..Config::default() })]

    #[test]
    fn after_any_keys_a_stop_looks_as_it_does_when_reached_directly(
        script in prop::collection::vec(
            (
                prop::sample::select(vec![Space, PageDown, ArrowRight, Enter, PageUp, ArrowLeft, Backspace, Home, End]),
                prop::sample::select(vec!["", "", "", "2", "3", "bb"]),
                prop_oneof![Just(0.0), 0.0..0.3, 0.0..2.0],
            ),
            1..30,
        ),
    ) {
        let mut rig = talk(DECK);
        for (key, typed, seconds) in script {
            if let (stop, _, PlayState::Holding) = rig.typing(typed).press(key).wait(seconds).place() {
                prop_assert!(rig.frame().list == rig.stop(stop));
            }
        }
        let (stop, _, motion) = rig.wait(5.0).place();
        prop_assert_eq!(motion, PlayState::Holding);
        prop_assert!(rig.frame().list == rig.stop(stop));
    }
}

#[test]
fn a_click_on_a_link_goes_to_its_slide() {
    let mut rig = talk(&DECK.replace("fill: red}", "fill: red, link: '#three'}"));
    assert_eq!(rig.point(200.0, 200.0).send(InputEvent::Press).place().0, 3);
    assert_eq!(rig.press(Home).point(20.0, 380.0).send(InputEvent::Press).place().0, 1);
}
