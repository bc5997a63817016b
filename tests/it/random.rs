//! Properties that hold for any sequence of actions.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use segue::scene::{self, MorphCache};

use crate::still::first_stale_frame;
use crate::support::*;

const PAYLOADS: &[&str] = &[
    "circle: 60",
    "star: 90, stroke: blue, strokeWidth: 4",
    "rect: 80x40, radius: 12, fill: red",
    "cube: 70, x: 50",
    "donut: 60, y: 110",
    "path: 'M20,120 Q80,0 140,120', fill: none, stroke: white, strokeWidth: 6",
    "arc: 80, strokeWidth: 8, trimEnd: 0.5",
    "text: one two, fontSize: 30",
    "text: two three, fontSize: 24",
    "layer: 100, children: {p: {rect: [$(self.w / 4), 20]}, q: {star: 40, y: 20}}",
    "layer: 60x120, background: blue, children: {q: {circle: 30}, r: {text: r}}",
    "layer: , children: {p: {heart: 50, x: 40, y: 40}}",
    "layer: , layout: row, gap: 6, children: {r: {rect: 30}, p: {circle: 40}}",
];
const CHANGES: &[&str] = &["x: 40", "y: +=30", "rotation: 50", "scale: 1.3", "opacity: 0.6", "w: 70", "anchor: top"];
const ANIMATIONS: &[&str] = &["1s", "$smooth", "$bouncy", "{tween: 0.5s, delay: 0.35s}", "{spring: 0.8s, delay: 0.1s}"];
/// What goes on beside the actions, and moves for a reason that is not in its own tracks.
const ONLOOKERS: &[&str] = &[
    "- set: {camera.x: 30, camera.zoom: 2, with: 3s}",
    "- set: {camera.rotation: 30, with: {tween: 1s, delay: 1.5s}}",
    "- create@o1: {rect: 9, y: $(n.value * 50)}\n- set: {n.value: 1, with: {tween: 0.6s, delay: 0.3s}}",
    "- create@o2: {rect: 9, below: a0}\n- set: {a0.x: 20, with: {tween: 0.4s, repeat: 4, yoyo: true}}",
    "- create@o3: {rect: 9, rotation: $(time * 9), space: screen}",
    "- create@o4: {trace: a0}\n- set: {a0.y: 20, with: 2s}",
    "- create@o5: {layer: 50, children: {p: {rect: 9, blur: 2}, q: {circle: 9}}}\n- set: {o5.rotation: 40, with: 2s}",
    "- create@o6: {layer: 50, reveal: 0, children: {p: {rect: 9}, q: {circle: 9}}}\n- set: {o6.reveal: 1, with: 1.6s}",
    "- create@m: {value: 4}\n- create@o8: {layer: 99, axes: true, range: [[0, $(m.value)], [0, 1]]}\n\
     - set: {m.value: 30, with: {tween: 0.7s, delay: 0.6s}}",
    "- create@o7: {layer: , layout: row, children: {p: {rect: 9}, q: {rect: 9}, r: {rect: 9}}}\n\
     - destroy@o7.p: {with: 0.8s}\n- wait: 0.01s\n- destroy@o7.q: {with: 0.2s}",
];
const FAILING: &[&str] = &[
    "set: {a.x: 1, ghost.x: 1}",
    "morph@a: {star: 50, nope: 1, with: 1s}",
    "morph@b: {layer: 90, children: {p: {rect: 9}, q: {rect: 9, x: $(q.x)}}, with: 1s}",
    "morph@c: {path: 'M0,0 H9 M0,5 H9', trimEnd: 0.5, with: 1s}",
    "destroy: [a, b, ghost]",
    "transition: {from: a, to: b, with: 1s, sizing: huge}",
];

#[derive(Clone, Debug)]
struct Act {
    verb: u8,
    sprites: [usize; 2],
    payload: &'static str,
    change: &'static str,
    with: &'static str,
    wait: f64,
    failing: Option<&'static str>,
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    let failing = proptest::option::weighted(0.3, select(FAILING));
    let parts = (
        0..10_u8,
        [0..3_usize, 0..3],
        select(PAYLOADS),
        select(CHANGES),
        select(ANIMATIONS),
        select(&[0.0, 0.15, 0.4, 1.3][..]),
        failing,
    );
    let act = parts.prop_map(|(verb, sprites, payload, change, with, wait, failing)| Act {
        verb,
        sprites,
        payload,
        change,
        with,
        wait,
        failing,
    });
    proptest::collection::vec(act, 1..14)
}

/// A story of animated actions, and the times at which they happen.
fn written(acts: &[Act], with_failures: bool) -> (String, Vec<f64>) {
    let mut text = "size: 160x160\nbackground: black\nstory:\n- wait: 1s\n".to_owned();
    // Whether each sprite exists, and whether it is visible.
    let (mut states, mut times, mut now) = ([None; 3], Vec::new(), 1.0);
    for Act { verb, sprites: [own, other], payload, change, with, wait, failing } in acts {
        let [name, to] = [own, other].map(|index| ["a", "b", "c"][*index]);
        let action = match (states[*own], verb) {
            (None, 0..3) => {
                states[*own] = Some(false);
                format!("create@{name}: {{{payload}, visible: false}}")
            }
            (None, _) => {
                states[*own] = Some(true);
                format!("create@{name}: {{{payload}, with: {with}}}")
            }
            (Some(true), 0..5) if states[*other] == Some(false) => {
                states.swap(*own, *other);
                format!("transition: {{from: {name}, to: {to}, with: {with}}}")
            }
            (_, 0..3) => format!("set@{name}: {{{change}, with: {with}}}"),
            (_, 3) => {
                states[*own] = None;
                format!("destroy@{name}: {{with: {with}}}")
            }
            _ => format!("morph@{name}: {{{payload}, sizing: {}, with: {with}}}", ["auto", "auto", "scale"][*other]),
        };
        let failing = failing.filter(|_| with_failures).map_or(String::new(), |failing| format!("- {failing}\n"));
        text += &format!("{failing}- {action}\n- wait: {wait}\n");
        times.push(now);
        now += wait;
    }
    (text + "- wait: all\n- wait: 1s\n", times)
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_order_of_sampling_does_not_matter(acts in acts()) {
        let (text, times) = written(&acts, false);
        let times: Vec<f64> = times.iter().map(|time| time + 0.07).collect();
        let sample = |times: &mut dyn Iterator<Item = &f64>| {
            let (story, mut cache) = (story(&text), MorphCache::default());
            let timeline = &story.0.timeline;
            times.map(|time| scene::paint(timeline, &story.at(*time), scene::Viewport::of(timeline), &mut cache)).collect::<Vec<_>>()
        };
        let mut backwards = sample(&mut times.iter().rev());
        backwards.reverse();
        prop_assert!(sample(&mut times.iter()) == backwards, "{text}");
    }

    #[test]
    fn kept_fragments_equal_fresh_ones(acts in acts(), onlookers in proptest::sample::subsequence(ONLOOKERS, 0..4)) {
        let (text, times) = written(&acts, false);
        let first = format!("story:\n- create@a0: {{rect: 9}}\n- create@n: {{value: 0}}\n{}\n", onlookers.join("\n"));
        let text = text.replace("story:\n", &first);
        let story = story(&text);
        let spread = |time: &f64| [-0.9, -0.5, 0.0, 0.03, 0.07, 0.12, 0.3, 0.38, 0.6, 0.9, 1.05, 1.25, 2.0].map(|after| time + after);
        let mut times: Vec<f64> = times.iter().flat_map(spread).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let positions: Vec<_> = times.iter().map(|time| story.at(*time)).collect();
        prop_assert_eq!(first_stale_frame(&story.0.timeline, &positions), None, "{}", text);
    }

    #[test]
    fn nothing_shown_jumps_at_an_animated_action(acts in acts()) {
        let (text, times) = written(&acts, false);
        let story = story(&text);
        for time in times {
            let jumped = story.frame(time - 1e-5).differing(&story.frame(time + 1e-5), 128);
            prop_assert!(jumped < 30, "{jumped} pixels jump at {time} in\n{text}");
        }
    }

    #[test]
    fn a_failed_action_changes_nothing(acts in acts()) {
        let ((clean, times), (failing, _)) = (written(&acts, false), written(&acts, true));
        let (clean, with_failures) = (story(&clean), attempt(&failing));
        for time in times {
            prop_assert_eq!(clean.state(time + 0.07), with_failures.state(time + 0.07), "{}", failing);
        }
    }

    #[test]
    fn no_old_sprite_or_alignment_outlives_its_morph(acts in acts()) {
        let (text, times) = written(&acts, false);
        let ended = story(&text);
        let (timeline, mut cache) = (&ended.0.timeline, MorphCache::default());
        for time in times {
            scene::inspect(timeline, &ended.at(time + 0.07), &mut cache);
        }
        let end = scene::inspect(timeline, &timeline.end(), &mut cache);
        prop_assert_eq!(&end["cache"]["entries"], 0);
        prop_assert!(end["sprites"].as_object().unwrap().values().all(|sprite| sprite["morph"].is_null()));
        let emptied = story(&format!("{text}- destroy: [{}]", ["a", "b", "c"].iter().filter(|name| end["sprites"][**name].is_object()).copied().collect::<Vec<_>>().join(", ")));
        let timeline = &emptied.0.timeline;
        prop_assert_eq!(scene::paint(timeline, &timeline.end(), scene::Viewport::of(timeline), &mut cache).items, []);
        let immediate = story(&ANIMATIONS.iter().fold(text.clone(), |text, with| text.replace(&format!("with: {with}"), "with: 0s")));
        prop_assert!(immediate.frame(1e4) == ended.frame(1e4), "{text}");
    }
}
