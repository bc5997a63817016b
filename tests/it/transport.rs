//! The transport: time, stops, and the keys that move between them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use segue::motion::Ticks;
use segue::player::{PlayState, Transport};
use segue::timeline::{Position, StopIndex, Timeline};

use crate::support::{Folder, Story, assert_near, story};

/// Its steps last 1 s, no time, and 2 s.
const STEPS: &str = "
    - create@a: {rect: 10, x: 0}
    - set: {a.x: 100, with: $lin}
    - pause
    - set: {a.x: 200}
    - pause
    - set: {a.x: 400, with: {tween: 2s, easing: linear}}
    ";

const SPINNER: &str = "
    - create@a: {rect: 10}
    - set: {a.rotation: 3600, with: {tween: 100s, easing: linear, repeat: forever}}
    - wait: 1s
    - pause
    - wait: 1s
    ";

struct Player(Story, Transport);

impl Player {
    fn new(text: &str) -> Self {
        Self(story(text), Transport::default())
    }

    fn press(&mut self, command: impl FnOnce(&mut Transport, &Timeline)) -> &mut Self {
        command(&mut self.1, &self.0.0.timeline);
        self
    }

    fn wait(&mut self, seconds: f64) -> &mut Self {
        self.press(|transport, timeline| transport.advance(timeline, Ticks::from_seconds(seconds)))
    }

    fn shown(&self, property: &str) -> f64 {
        self.0.state_at(self.1.position())["sprites"]["a"]["shown"][property].as_f64().unwrap()
    }

    #[track_caller]
    fn is(&mut self, x: f64, motion: PlayState) -> &mut Self {
        assert_near(self.shown("x"), x, 1e-6);
        assert_eq!(self.1.motion(), motion);
        self
    }
}

#[test]
fn it_holds_at_every_stop_however_long_a_frame_takes() {
    let mut player = Player::new(STEPS);
    player.wait(0.5).is(50.0, PlayState::Playing).wait(60.0).is(100.0, PlayState::Holding);
    player.press(Transport::next).is(200.0, PlayState::Holding);
    player.press(Transport::next).wait(1.0).is(300.0, PlayState::Playing);
    player.press(Transport::next).is(400.0, PlayState::Holding).press(Transport::next).is(400.0, PlayState::Holding);
}

#[test]
fn back_plays_a_step_in_reverse_and_stays_at_the_first_stop() {
    let mut player = Player::new(STEPS);
    player.press(|transport, timeline| transport.jump(timeline, StopIndex(2))).press(Transport::back);
    player.wait(0.25).is(300.0, PlayState::Rewinding(4.0)).wait(0.25).is(200.0, PlayState::Holding);
    player.press(Transport::back).is(100.0, PlayState::Holding).press(Transport::back).is(100.0, PlayState::Holding);
    player.press(Transport::next).press(Transport::next).wait(1.0).press(Transport::back).is(200.0, PlayState::Holding);
}

#[test]
fn space_pauses_goes_on_and_starts_again() {
    let mut player = Player::new(STEPS);
    player.wait(0.25).press(Transport::toggle).wait(9.0).is(25.0, PlayState::Paused);
    player.press(Transport::toggle).wait(9.0).press(Transport::toggle).is(200.0, PlayState::Holding);
    player.press(Transport::toggle).wait(9.0).press(Transport::toggle).wait(0.1).is(10.0, PlayState::Playing);
}

#[test]
fn frames_and_arrows_visit_stops_that_share_an_instant() {
    let mut player = Player::new(STEPS);
    player.press(Transport::jump_forward).is(100.0, PlayState::Holding);
    player.press(Transport::frame_forward).is(200.0, PlayState::Paused);
    player.press(Transport::frame_forward).is(200.0 + 100.0 / 60.0, PlayState::Paused);
    player
        .press(Transport::frame_back)
        .is(200.0, PlayState::Paused)
        .press(Transport::jump_back)
        .is(100.0, PlayState::Paused);
    player.press(Transport::jump_back).press(Transport::frame_back).is(0.0, PlayState::Paused);
}

#[test]
fn a_step_repeats_after_a_rest_until_that_is_turned_off() {
    let mut player = Player::new(STEPS);
    player.wait(2.0).press(Transport::toggle_repeat).wait(0.5).is(50.0, PlayState::Playing);
    player.wait(0.75).is(100.0, PlayState::Playing).wait(0.5).is(25.0, PlayState::Playing);
    player.press(Transport::toggle_repeat).wait(5.0).is(100.0, PlayState::Holding);
}

#[test]
fn a_looping_story_wraps_without_losing_time() {
    let mut player = Player::new(
        "loop: 2s\nstory:\n- create@a: {rect: 10, x: 0}\n- set: {a.x: 100, with: {tween: 1s, easing: linear}}",
    );
    player.wait(1.5).is(100.0, PlayState::Playing).wait(200.75).is(25.0, PlayState::Playing);
}

#[test]
fn endless_animations_run_on_through_a_hold_and_never_jump() {
    let mut player = Player::new(SPINNER);
    assert_near(player.wait(3.0).shown("rotation"), 108.0, 1e-6);
    assert_near(player.press(Transport::next).shown("rotation"), 108.0, 1e-6);
    assert_near(player.wait(2.0).shown("rotation"), 180.0, 1e-6);
    assert_near(player.press(Transport::back).wait(0.001).shown("rotation"), 180.0, 0.1);
}

const COMMANDS: [fn(&mut Transport, &Timeline); 10] = [
    Transport::next,
    Transport::back,
    Transport::toggle,
    Transport::toggle_repeat,
    Transport::jump_forward,
    Transport::jump_back,
    Transport::frame_forward,
    Transport::frame_back,
    |transport, timeline| transport.seek(timeline, Position::default()),
    |transport, timeline| transport.jump(timeline, StopIndex(usize::MAX)),
];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), cases: 200, failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_commands_keep_the_position_within_its_step(
        script in prop::collection::vec((0..COMMANDS.len(), prop_oneof![Just(0.0), 0.0..0.1, 0.0..3.0]), 1..60),
    ) {
        let mut player = Player::new(STEPS);
        for (command, seconds) in script {
            let Player(story, transport) = player.press(COMMANDS[command]).wait(seconds);
            let (timeline, position) = (&story.0.timeline, transport.position());
            let start = position.stop.previous().map_or(Ticks::ZERO, |stop| timeline[stop].moment.ticks);
            prop_assert!((start..=timeline[position.stop].moment.ticks).contains(&position.ticks));
            prop_assert!(transport.motion() != PlayState::Holding || transport.is_at_stop(&story.0.timeline));
        }
    }
}

/// Each line of a case's script is a key or some seconds, and then the stop, the seconds into its step and the state.
const CASES: &str = include_str!("transport_cases.json");

#[derive(serde::Deserialize)]
struct Case {
    name: String,
    steps: Vec<f64>,
    loops: bool,
    script: Vec<(serde_json::Value, usize, f64, String)>,
}

#[test]
fn the_player_passes_the_shared_cases() {
    for Case { name, steps, loops, script } in serde_json::from_str::<Vec<Case>>(CASES).unwrap() {
        let waits: Vec<_> = steps.iter().map(|seconds| format!("{{set: {{a.x: 1}}}}, {{wait: {seconds}s}}")).collect();
        let period = if loops { format!("loop: {}s\n", steps.iter().sum::<f64>()) } else { String::new() };
        let mut player =
            Player::new(&format!("{period}children: {{a: {{rect: 9}}}}\nstory: [{}]", waits.join(", pause, ")));
        for (line, (input, stop, elapsed, state)) in script.into_iter().enumerate() {
            match input.as_str() {
                Some("next") => player.press(Transport::next),
                Some("back") => player.press(Transport::back),
                Some("end") => player.press(|transport, timeline| transport.jump(timeline, timeline.last_stop())),
                _ => player.wait(input.as_f64().unwrap()),
            };
            let position = player.1.position();
            let into_step = position.ticks.seconds() - steps[..position.stop.0].iter().sum::<f64>();
            let motion = format!("{:?}", player.1.motion()).to_lowercase();
            let found = (position.stop.0, into_step, motion.split('(').next().unwrap());
            assert_eq!(found, (stop, elapsed, &state[..]), "{name}, line {line}");
        }
    }
}

#[test]
fn the_html_deck_passes_the_shared_cases() {
    let driver = "
        console.log(JSON.stringify(cases.map(({ steps, loops, script }) => {
          const transport = new Transport(steps, loops);
          return script.map(([input]) => {
            if (input === 'end') transport.jump(steps.length);
            else if (typeof input === 'number') transport.advance(input);
            else transport[input]();
            return [input, transport.stop, transport.elapsed, transport.state];
          });
        })));";
    let folder = Folder::default();
    folder.bytes(
        "cases.mjs",
        format!("{}\nconst cases = {CASES};{driver}", include_str!("../../src/export/html/transport.js")),
    );
    let found: Vec<Vec<(serde_json::Value, usize, f64, String)>> =
        serde_json::from_slice(&crate::export::run(&folder, "node cases.mjs")).unwrap();
    let cases: Vec<Case> = serde_json::from_str(CASES).unwrap();
    assert_eq!(found, cases.into_iter().map(|case| case.script).collect::<Vec<_>>());
}
