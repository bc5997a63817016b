//! The speaker's tools: numbers, hidden slides, notes, the pen and touch.

use kurbo::Point;
use segue::player::{Finger, InputEvent, Mode, StartAt, Talk, WindowRole};
use segue::scene::Viewport;
use segue::timeline::StopIndex;
use winit::event::TouchPhase;
use winit::keyboard::NamedKey::*;

use crate::support::{BLACK, BLUE, RED, WHITE, story};
use crate::transport_modes::{DECK, Rig, preview, talk};

const LIME: [u8; 3] = [0, 255, 0];
const INK: [u8; 3] = [255, 45, 45];
const WITH_BACKUP: &str = "
    - slide: {children: {box: {rect: 100, fill: red, steps: [{rotation: 10}]}}}
    - slide@backup: {hidden: true, children: {box: {rect: 100, fill: lime, steps: [{fill: white}]}}}
    - slide@last: {children: {box: {rect: 100, fill: blue}}}
    ";

impl<M: Mode> Rig<M> {
    /// Puts a finger down at the first point, and lifts it at the last.
    fn touch(&mut self, points: &[(f64, f64)]) -> &mut Self {
        let mut finger = Finger::default();
        let moves = points[1..].iter().map(|point| (TouchPhase::Moved, *point));
        let end = (TouchPhase::Ended, points[points.len() - 1]);
        for (phase, point) in [(TouchPhase::Started, points[0])].into_iter().chain(moves).chain([end]) {
            for input in finger.follow(7, phase, point.into(), self.mode.touch_use(self.view)) {
                self.send(input);
            }
        }
        self
    }

    #[track_caller]
    fn comes_to(&mut self, color: [u8; 3]) -> &mut Self {
        self.wait(5.0).picture().shows(200, 200, color);
        self
    }
}

fn presenter_view(text: &str) -> Rig<Talk> {
    let mut rig = talk(text);
    rig.view.role = WindowRole::Presenter;
    rig.view.viewport = Viewport { width: 800, height: 500 };
    rig
}

#[test]
fn numbers_count_the_slides_that_show_or_else_the_stops() {
    let mut rig = talk(WITH_BACKUP);
    rig.typing("2").press(Enter).comes_to(BLUE).typing("3").press(Enter).comes_to(BLUE);
    rig.press(ArrowLeft).comes_to(RED).press(ArrowRight).comes_to(BLUE);
    assert_eq!(rig.typing("1").press(Enter).place().0, 0);
    assert_eq!(talk("- wait: 1s\n- pause\n- wait: 1s\n- pause\n- wait: 1s").typing("2").press(Enter).place().0, 1);
}

#[test]
fn the_overview_leads_to_a_hidden_slide_and_the_talk_goes_on_from_there() {
    let mut rig = talk(WITH_BACKUP);
    let open_backup = |rig: &mut Rig<Talk>| {
        rig.typing("g").wait(0.0).press(Home).press(ArrowRight).press(Enter).comes_to(LIME);
    };
    open_backup(&mut rig);
    rig.press(Space).comes_to(WHITE).press(Space).comes_to(BLUE).press(ArrowLeft).comes_to(RED);
    open_backup(&mut rig);
    assert_eq!(rig.press(ArrowLeft).comes_to(RED).place().0, 1);
    rig.press(Space).comes_to(BLUE).typing("g").wait(0.0).press(Enter).comes_to(BLUE);
    open_backup(&mut rig);
    rig.save(&WITH_BACKUP.replace("lime", "black")).comes_to(BLACK).save(WITH_BACKUP);
    rig.typing("2").press(Enter).comes_to(BLUE);
    open_backup(&mut rig);
    rig.save(&WITH_BACKUP.replace("true", "false")).comes_to(LIME).typing("3").press(Enter).comes_to(BLUE);
}

#[test]
fn a_link_leads_to_a_hidden_slide() {
    let text = WITH_BACKUP.replace("fill: blue", "fill: blue, link: '#backup'");
    assert_eq!(story(&text).report(), "");
    let mut rig = talk(&text);
    rig.press(End).comes_to(BLUE).point(200.0, 200.0).send(InputEvent::Press).comes_to(LIME);
    rig.press(Space).comes_to(WHITE).press(Space).comes_to(BLUE).press(ArrowLeft).comes_to(RED);
}

#[test]
fn the_preview_plays_hidden_slides_when_asked() {
    let mut rig = preview(WITH_BACKUP, StartAt::Stop(StopIndex(2)));
    rig.comes_to(BLUE).typing("h").comes_to(BLUE).press(ArrowLeft).comes_to(WHITE);
    rig.typing("h").comes_to(RED).press(ArrowRight).comes_to(BLUE);
    preview(WITH_BACKUP, StartAt::HiddenStop(StopIndex(2))).comes_to(LIME);
}

#[test]
fn a_step_has_its_notes_at_the_stop_that_shows_it() {
    let story = story(
        "
        - slide: {children: {a: {rect: 9, steps: [{x: 1, notes: One}, {x: 2}]}}, steps: [{a.x: 3, notes: Three}]}
        - pause: Wait
        - create@b: {rect: 9, steps: [{notes: Only words}]}
        ",
    );
    let notes: Vec<_> = story.0.timeline.stops.iter().map(|stop| stop.notes.as_deref()).collect();
    assert_eq!(notes, [None, Some("One"), None, Some("Three\n\nWait"), None, Some("Only words")]);
}

#[test]
fn notes_are_set_as_markdown() {
    let below_the_clock = |notes: &str| {
        let text = format!("- slide: {{notes: \"{notes}\"}}");
        presenter_view(&text).picture().rgba.split_off(800 * 80 * 4)
    };
    assert!(below_the_clock("Say **this**") == below_the_clock("Say __this__"));
    assert!(below_the_clock("Say **this**") != below_the_clock("Say this"));
    assert!(below_the_clock("- a\\n- b") == below_the_clock("* a\\n* b"));
    assert!(below_the_clock("a\\nb") != below_the_clock("a b"));
}

#[test]
fn the_pen_draws_instead_of_stepping_and_its_ink_goes_with_the_step() {
    let mut rig = talk(DECK);
    let draw = |rig: &mut Rig<Talk>| {
        rig.point(20.0, 50.5).send(InputEvent::Press).point(100.0, 50.5).send(InputEvent::Release).point(300.0, 50.5);
    };
    draw(rig.typing("d"));
    let picture = rig.typing("d").wait(5.0).picture();
    assert!(picture.has(30, 50, INK) && picture.has(95, 50, INK) && picture.has(200, 50, BLACK));
    assert_eq!(rig.place().0, 0);
    rig.typing("b").picture().shows(60, 50, BLACK);
    rig.press(Space).picture().shows(60, 50, INK);
    rig.press(Space).picture().shows(60, 50, BLACK);
    draw(rig.wait(5.0).typing("d"));
    assert!(rig.typing("e").frame().list == rig.stop(1));
    assert_eq!(rig.press(Escape).send(InputEvent::Press).place().0, 2);
}

#[test]
fn what_is_drawn_in_the_presenter_view_shows_to_the_audience() {
    let mut rig = presenter_view(DECK);
    // The current picture is 226 points wide there, from (24, 100).
    rig.typing("d").touch(&[(40.0, 128.5), (90.0, 128.5)]);
    (rig.view.role, rig.view.viewport) = (WindowRole::Audience, Viewport { width: 400, height: 400 });
    rig.picture().shows(70, 50, INK);
}

#[test]
fn a_tap_steps_and_a_swipe_goes_either_way() {
    let mut rig = talk(DECK);
    let mut after = |keys: &str, points: &[(f64, f64)]| rig.typing(keys).touch(points).wait(5.0).place().0;
    assert_eq!(after("", &[(200.0, 200.0), (203.0, 201.0)]), 1);
    assert_eq!(after("", &[(300.0, 200.0), (100.0, 210.0)]), 2);
    assert_eq!(after("", &[(100.0, 200.0), (300.0, 190.0)]), 1);
    assert_eq!(after("", &[(100.0, 100.0), (110.0, 300.0)]), 1, "a drag down only scrolls");
    assert_eq!(after("l", &[(300.0, 200.0), (100.0, 200.0)]), 1, "the laser follows the finger");
    assert_eq!(after("d", &[(200.0, 200.0)]), 1, "the pen makes a dot");
}

#[test]
fn a_pinch_or_a_cancelled_touch_does_not_step() {
    use TouchPhase::*;
    let rig = talk(DECK);
    for touches in [&[(1, Started), (2, Started), (2, Ended), (1, Ended)][..], &[(1, Started), (1, Cancelled)]] {
        let mut finger = Finger::default();
        let follow =
            |&(id, phase): &(u64, TouchPhase)| finger.follow(id, phase, Point::ZERO, rig.mode.touch_use(rig.view));
        assert!(touches.iter().flat_map(follow).all(|input| input != InputEvent::Press));
    }
}

#[test]
fn a_finger_scrubs_the_preview() {
    let mut rig = preview("- wait: 8s", StartAt::Stop(StopIndex::FIRST));
    assert_eq!(rig.touch(&[(300.0, 376.0), (111.0, 376.0)]).place().1, 2.0);
}

#[test]
fn the_overview_shows_a_listing_without_a_highlight_that_moves() {
    let overview = |fields: &str| {
        let text = format!("- slide: {{children: {{a: {{code: \"one\\ntwo\", fontSize: 80, {fields}}}}}}}");
        talk(&text).typing("g").picture()
    };
    let plain = overview("highlight: none");
    assert!(overview("steps: [{highlight: 1}, {highlight: 2}]") == plain && overview("highlight: 2") != plain);
}
