//! Input past the limits by indirect routes, and what the fuzzers have found.

use std::process::Command;

use crate::support::{Folder, Story, assert_near, attempt, story};

/// Without counting ahead, these stories would take gigabytes to get here.
#[track_caller]
fn refused_early(folder: &Folder, text: &str) {
    let path = folder.write_story(text);
    // GNU time adds the peak of memory, in KiB, as a last line.
    let mut command = Command::new("time");
    command.args(["--format", "%M", env!("CARGO_BIN_EXE_segue"), "check"]).arg(&path);
    let messages = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(messages.contains("more than 2,000,000 actions"), "{messages}");
    let peak: u64 = messages.lines().last().unwrap().parse().unwrap();
    assert!(peak < 200 << 10, "it took {peak} KiB");
    assert_eq!(Story::open(&path).0.timeline.duration.seconds(), 0.0, "it ran its loops");
}

#[test]
fn loops_with_computed_counts_are_refused_early() {
    for (count, stagger) in [("$n", ""), ("$(i)", ""), ("$(i + 1000)", "stagger: 0,")] {
        let inner = format!("for@j: {{in: {count}, {stagger} do: [{{create@a$(i)_$(j): {{rect: 5}}}}]}}");
        refused_early(
            &Folder::default(),
            &format!("vars: {{n: 5000}}\nstory:\n- for@i: {{in: $n, {stagger} do: [{{{inner}}}]}}"),
        );
    }
}

#[test]
fn loops_that_count_by_a_sprite_are_refused_early() {
    let inner = "{for@j: {in: $(n.value), do: [{create@a$(i)_$(j): {rect: 5}}]}}";
    refused_early(
        &Folder::default(),
        &format!("- create@n: {{value: 5000}}\n- for@i: {{in: $(n.value), do: [{inner}]}}"),
    );
}

#[test]
fn loops_that_count_by_a_computed_param_are_refused_early() {
    let folder = Folder::default();
    folder
        .file("dots.yaml", "params: {count: 1}\nstory: [{for@j: {in: $(count * 2), do: [{create@d$(j): {rect: 5}}]}}]");
    refused_early(&folder, "- for@i: {in: 3000, do: [{create@a$(i): {./dots: , count: $(i + 1000)}}]}");
}

#[test]
fn staggered_rounds_count_before_they_run() {
    let rounds =
        |body: &str| format!("{{for: {{in: '$(floor(random(900000, 999999)))', stagger: 1ms, do: [{body}]}}}}");
    let story = attempt(&format!("- {}", rounds(&rounds("{wait: 0}, {wait: 0}"))));
    assert!(story.error()["message"].as_str().unwrap().contains("2,000,000 actions"));
    assert_eq!(story.0.timeline.duration.seconds(), 0.0, "it ran its loops");
}

#[test]
fn counting_ahead_does_not_trust_a_value_that_changes() {
    let rounds = "{for: {in: $(n.value), do: [{for: {in: $(n.value), do: [{wait: 1s}]}}]}}";
    let story = story(&format!("- create@n: {{value: 5000}}\n- parallel: [[{{set: {{n.value: 3}}}}, {rounds}]]"));
    assert_eq!(story.0.timeline.duration.seconds(), 9.0);
}

#[test]
fn texts_that_double_one_another_have_a_limit() {
    let doubled = (1..=21).map(|n| format!("  t{n}: $(t{0})$(t{0})\n", n - 1));
    let copies = (0..40).map(|n| format!("  copy{n}: $(t21){n}\n"));
    let uses = (0..40).map(|n| format!("- create@a{n}: {{text: $copy{n}}}\n"));
    let (vars, uses): (String, String) = (doubled.chain(copies).collect(), uses.collect());
    let story = attempt(&format!("vars:\n  t0: abcdefgh\n{vars}story:\n{uses}"));
    assert_eq!(story.error()["message"], "this story's expressions make more than 512 MiB of text");
}

#[test]
fn sprite_files_that_multiply_are_refused_early() {
    for file in ["children: {p: {NEXT: }, q: {NEXT: }}", "story: [{create@p: {NEXT: }}, {create@q: {NEXT: }}]"] {
        let folder = Folder::default();
        for level in 0..25 {
            folder.file(&format!("f{level}.yaml"), &file.replace("NEXT", &format!("./f{}", level + 1)));
        }
        folder.file("f25.yaml", "children: {dot: {rect: 5}}");
        refused_early(&folder, "- create@a: {./f0: }");
    }
}

#[test]
fn a_layer_that_holds_itself_twice_is_too_deep() {
    let styles = "styles: {s: {children: {p: {layer: 5, style: s}, q: {layer: 5, style: s}}}}";
    let story = attempt(&format!("{styles}\nstory: [{{create@a: {{layer: 5, style: s}}}}]"));
    assert_eq!(story.error()["message"], "layers are nested more than 64 deep");
}

#[test]
fn a_loop_or_a_branch_that_holds_itself_is_too_deep() {
    for action in ["{parallel: [$again]}", "{for: {in: 1, do: $again}}"] {
        let story = attempt(&format!("vars: {{again: [{action}]}}\nstory: [{action}]"));
        assert_eq!(story.error()["message"], "loops and branches are nested more than 64 deep");
    }
}

#[test]
fn more_sprites_than_the_memory_holds_are_refused() {
    let error = attempt("- for@i: {in: 900000, do: [{create@a$(i): {rect: }}]}").error();
    assert!(error["code"] == "limit" && error["message"].as_str().unwrap().contains("memory"), "{error}");
}

#[test]
fn counting_ahead_takes_a_params_value_and_not_its_default() {
    let folder = Folder::default();
    folder.file("dots.yaml", "params: {count: 1000000}\nstory: [{for: {in: $count, do: [{wait: 1s}]}}]");
    let story = folder.story("- for@i: {in: 3, do: [{create@a$(i): {./dots: 8000}}]}");
    assert_eq!(story.0.timeline.duration.seconds(), 8000.0);
    refused_early(&folder, "- for@i: {in: 300, do: [{create@a$(i): {./dots: 8000}}]}");
}

#[test]
fn an_svg_path_has_the_limit_of_any_path_and_its_long_line_is_not_quoted() {
    let folder = Folder::default();
    let data = "h1".repeat(1_000_001);
    folder.bytes("a.svg", format!("<svg xmlns='http://www.w3.org/2000/svg'>\n<path d='M0,0{data}'/></svg>"));
    let story = folder.attempt("- create@a: {svg: a.svg}");
    assert_eq!(story.codes(), ["limit"]);
    assert!(story.report().contains("a.svg:2:10") && !story.report().contains("h1h1"), "{}", story.report());
}

#[test]
fn dashes_are_drawn_at_the_near_end_of_a_vast_curve() {
    let picture = story(
        "- create@a: {path: 'M 100,300 C 200,300 200,-1e15 300,100', stroke: white, strokeWidth: 4, dash: [5, 5]}",
    )
    .frame(0.0);
    assert!((400.0..1200.0).contains(&picture.ink()), "{}", picture.ink());
}

#[test]
fn a_width_that_falls_back_on_the_text_does_not_ask_for_itself() {
    let natural = story("- create@a: {text: one}").shown("a.w", 0.0);
    for actions in [
        "- create@a: {rect: 50}\n- morph@a: {text: one, with: 1s}\n- set@a: {w: 300, with: {tween: 1s, delay: 2s}}",
        "- create@a: {text: one}\n- set@a: {w: 300, with: {tween: 1s, delay: 2s, repeat: forever}}",
    ] {
        let story = story(&format!("{actions}\n- wait: 3s"));
        story.frame(0.5);
        assert_near(story.shown("a.w", 1.5), natural, 0.01);
    }
}
