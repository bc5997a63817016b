//! `hidden: true`, and picking a slide by its number or name on the command line.

use serde_json::Value as Json;

use crate::support::{Folder, Picture, RED, attempt, story};

const FOOTER: &str = "n: {text: $(slide.number)/$(slide.count), y: 20}";

#[test]
fn a_story_is_the_same_as_if_its_hidden_slides_were_not_written() {
    let first = format!("- slide: {{children: {{a: {{rect: 100}}, {FOOTER}}}}}\n- set: {{a.x: 9, with: 1s}}\n");
    let last = format!("- slide: {{children: {{a: {{circle: 50}}, {FOOTER}}}}}\n");
    let hidden = "\
- slide: {hidden: true, notes: Secret, children: {b: {rect: 9, keep: true, steps: [{x: 1}]}}}
- pause: Secret too
- for@i: {in: $(b.x), stagger: 1s, do: [{create@c$(i): {rect: 9, keep: true}}]}
- parallel: [[{wait: 2s}]]
";
    let plain = story(&format!("{first}{last}"));
    for parts in [[hidden, &first, &last], [&first, hidden, &last], [&first, &last, hidden]] {
        let with = story(&parts.concat());
        assert_eq!((with.0.timeline.stops.len(), with.0.timeline.duration), (2, plain.0.timeline.duration));
        assert!(with.0.timeline.stops.iter().all(|stop| stop.notes.is_none()));
        for seconds in [0.2, 1.1, 1.4, 9.0] {
            assert!(with.frame(seconds) == plain.frame(seconds), "at {seconds} s of {parts:?}");
        }
        let all = with.0.timeline.with_hidden.as_ref().unwrap();
        assert_eq!((all.slides.len(), all.slide_count()), (3, 2));
    }
    assert!(plain.0.timeline.with_hidden.is_none());
}

#[test]
fn a_style_a_var_or_a_loop_can_hide_slides() {
    let folder = Folder::default();
    folder.file("more.yaml", "{children: {leak: {rect: 9, keep: true}}, story: [{slide@included: {}}]}");
    let story = folder.story(
        "
        styles: {backup: {hidden: true}}
        story:
          - slide@a: {style: backup}
          - include: more.yaml
          - slide@b: {style: backup, hidden: false}
          - slide@c: {hidden: true}
          - for@i: {in: 3, do: [{slide@round$(i): {hidden: $(i == 1)}}]}
        ",
    );
    let slides = story.0.timeline.slides.iter().map(|slide| (slide.number, slide.name.as_deref().unwrap()));
    assert_eq!(slides.collect::<Vec<_>>(), [(1, "included"), (2, "b"), (3, "round0"), (4, "round2")]);
    assert!(story.sprite("leak", 99.0).is_null());
}

#[test]
fn mistakes_are_reported_once_whether_or_not_their_slide_is_hidden() {
    let story = attempt(
        "
        - slide: {children: {a: {rect: 9, fil: red}}}
        - slide: {hidden: true, children: {a: {cirle: 9}}}
        - slide: {hidden: perhaps}
        ",
    );
    assert_eq!(story.codes(), ["unknown-field", "unknown-type", "bad-value"], "{}", story.report());
}

#[test]
fn slide_picks_a_finished_slide_by_its_number_or_name() {
    let folder = Folder::default();
    folder.write_story(
        "
        - slide: {children: {a: {rect: 100, fill: blue, steps: [{x: 1}, {x: 2}]}}}
        - slide@backup: {hidden: true, children: {a: {rect: 100}}}
        - slide@last: {children: {a: {rect: 100, x: 3, fill: blue, steps: [{x: 200, fill: red}]}}}
        ",
    );
    let listed = folder.run(&["inspect", "story.yaml", "--slide", "1,2,last"]).stdout;
    let x = |line: &str| serde_json::from_str::<Json>(line).unwrap()["sprites"]["a"]["shown"]["x"].as_f64().unwrap();
    assert_eq!(String::from_utf8(listed).unwrap().lines().map(x).collect::<Vec<_>>(), [2.0, 200.0, 200.0]);
    assert!(folder.run(&["frame", "story.yaml", "--slide", "2", "-o", "a.png"]).status.success());
    Picture::open(&folder.path("a.png")).shows(200, 200, RED);
    for (slide, reason) in [("3", "from 1 to 2"), ("0", "from 1 to 2"), ("lst", "`last`"), ("backup", "is hidden")] {
        let output = folder.run(&["frame", "story.yaml", "--slide", slide, "-o", "b.png"]);
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(reason), "{slide}");
    }
    assert_eq!(
        folder.run(&["frame", "story.yaml", "--slide", "1", "--stop", "1", "-o", "b.png"]).status.code(),
        Some(2)
    );
}
