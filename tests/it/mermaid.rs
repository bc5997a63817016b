//! The `diagram` type.

use kurbo::{BezPath, Line, ParamCurve, Point, Rect};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use segue::render::Backend;

use crate::support::*;

/// A payload's `diagram`, with `; ` for line ends.
fn source(text: &str) -> String {
    format!("diagram: {}", serde_json::Value::from(text.replace("; ", "\n")))
}

fn diagram(text: &str) -> Story {
    story(&format!("- create@d: {{{}, w: 380, h: 380}}", source(text)))
}

fn bounds(story: &Story, part: &str, seconds: f64) -> Rect {
    story.bounds(&format!("d.{part}"), seconds)
}

fn route(story: &Story, edge: &str, seconds: f64) -> BezPath {
    BezPath::from_svg(story.sprite("d", seconds)["parts"][edge]["outline"].as_str().expect(edge)).unwrap()
}

fn part_names(story: &Story) -> Vec<String> {
    let mut names: Vec<_> = story.sprite("d", 0.0)["parts"].as_object().unwrap().keys().cloned().collect();
    names.sort();
    names
}

#[test]
fn each_kind_has_its_nodes_and_edges_as_parts() {
    for text in [
        "flowchart LR; a[One] -->|asks| b{Two}; b -.-> a; a --> b",
        "stateDiagram-v2; a --> b: asks; b --> a; a --> b",
        "sequenceDiagram; a->>b: asks; loop twice; b-->>a: says; end; Note over a,b: both; a-)b: thanks",
    ] {
        let story = diagram(text);
        assert_eq!(part_names(&story), ["a", "a-b", "a-b-2", "b", "b-a"], "{text}");
        let [left, top, right, bottom] = story.frame(0.0).ink_box();
        assert!(left >= 9 && top >= 9 && right <= 391 && bottom <= 391, "{text}");
    }
}

#[test]
fn the_direction_and_the_subgraphs_decide_the_places() {
    let story = diagram("flowchart RL; a --> b; subgraph g [Group]; b --> c; end");
    let [a, b, c, group] = ["a", "b", "c", "g"].map(|part| bounds(&story, part, 0.0));
    assert!(a.x0 > b.x1 && b.x0 > c.x1);
    assert!(group.contains_rect(b.union(c)) && !group.overlaps(a));
}

#[test]
fn labels_lose_their_markup_and_keep_their_words() {
    let same = |a: &str, b: &str| {
        diagram(&format!("graph TD; {a}")).frame(0.0) == diagram(&format!("graph TD; {b}")).frame(0.0)
    };
    assert!(same("a[One<br/>two]", "a[\"`One; two`\"]"));
    assert!(same("a[<a href=\"x.html\">Link</a>]", "a[Link]"));
    assert!(same("a[\"#quot;Hi#quot;&amp;\"]", "a[\"#34;Hi#34;&\"]"));
    assert!(same("%% note; a[fa:fa-user Me]", "a[Me]"));
    assert!(!same("a[\"*x*\"]", "a[\"`*x*`\"]"));
}

#[test]
fn a_class_fills_a_node_and_its_text_still_reads() {
    let story = diagram("flowchart; a[Warm]:::hot; classDef hot fill:#ff0,stroke:#f00");
    let (node, picture) = (bounds(&story, "a", 0.0), story.frame(0.0));
    picture.shows(node.x0 as usize + 8, node.center().y as usize, [255, 255, 0]);
    let row = (node.x0 as usize + 8..node.x1 as usize - 8).map(|x| picture.pixel(x, node.center().y as usize));
    assert!(row.filter(|[red, ..]| *red < 60).count() > 8);
}

#[test]
fn a_line_stops_at_a_label() {
    let story = diagram("flowchart LR; a ---|\" . . \"| b; linkStyle 0 stroke:#f00,stroke-width:3px");
    let (edge, picture) = (bounds(&story, "a-b", 0.0), story.frame(0.0));
    let y = bounds(&story, "a", 0.0).center().y as usize;
    picture.shows(edge.x0 as usize + 5, y, RED).shows(edge.center().x as usize, y, BLACK);
}

#[test]
fn steps_bring_in_one_statement_each_and_move_nothing() {
    let story =
        story(&format!("- create@d: {{{}, w: 380, steps: item}}", source("flowchart; a --> b --> c; a --> d; e")));
    let pictures = [0, 1, 2, 3].map(|stop| story.picture(&story.at_stop(stop), Backend::Cpu));
    assert_eq!((story.0.timeline.stops.len(), pictures[0].ink()), (4, 0.0));
    for [before, after] in pictures.array_windows() {
        assert!(after.ink() > before.ink() + 100.0);
        assert!(before.rgba.iter().zip(&after.rgba).all(|(before, after)| before <= after));
    }
}

#[test]
fn nodes_glide_with_their_edges_and_nothing_jumps() {
    let [first, second, third] = [
        "flowchart LR; api -->|reads| db[(Data)]; api --> old",
        "flowchart LR; api[API] --> cache --> log; api -->|reads| db(Data); cache --> db",
        "sequenceDiagram; api->>+db: reads; db-->>-api: rows",
    ]
    .map(source);
    let story = story(&format!(
        "- create@d: {{{first}, fontSize: 14}}\n- wait: 1s\n- morph@d: {{{second}, with: $lin}}\n- wait: 0.8s\n\
         - set@d: {{{third}, with: $lin}}\n- wait: 2s"
    ));
    for seconds in [1.0, 1.8, 2.8] {
        story.frame(seconds + 1e-4).resembles(&story.frame(seconds - 1e-4));
    }
    let [start, middle, late] = [1.0, 1.45, 1.79].map(|seconds| bounds(&story, "db", seconds));
    assert!(start.y0 + 5.0 < middle.y0 && middle.y0 + 5.0 < late.y0);
    let tip = route(&story, "api-db", 1.45).segments().last().unwrap().end();
    assert!(middle.inflate(1.0, 1.0).contains(tip) && !middle.inflate(-3.0, -3.0).contains(tip));
}

#[test]
fn what_points_at_a_node_keeps_up_with_it_and_stays_when_it_has_gone() {
    let [first, second] = ["flowchart LR; a --> b; a --> old", "flowchart TD; a --> b"].map(source);
    let [morphed, set] = ["morph", "set"].map(|verb| {
        story(&format!(
            "- create@d: {{{first}, fontSize: 14}}\n- create@box: {{rect: , around: d.old}}\n\
             - wait: 1s\n- {verb}@d: {{{second}, with: $lin}}"
        ))
    });
    let Rect { x0, y0, x1, y1 } = bounds(&set, "b", 1.5);
    assert_box(bounds(&morphed, "b", 1.5), [x0, y0, x1, y1]);
    let Rect { x0, y0, x1, y1 } = set.bounds("box", 0.0);
    for story in [morphed, set] {
        for seconds in [1.1, 1.5, 2.0] {
            assert_box(story.bounds("box", seconds), [x0, y0, x1, y1]);
        }
    }
}

#[test]
fn nodes_keep_their_order_in_the_next_diagram() {
    for next in ["a --> c; a --> n; a --> b", "subgraph g; a --> n; a --> c; a --> b; end"] {
        let [first, second] = ["flowchart; a --> b; a --> c", &format!("flowchart; {next}")].map(source);
        let story = story(&format!("- create@d: {{{first}}}\n- morph@d: {{{second}, with: $lin}}"));
        assert!([0.0, 1.0].iter().all(|at| bounds(&story, "b", *at).x1 < bounds(&story, "c", *at).x0), "{next}");
    }
}

#[test]
fn the_branch_that_loops_back_moves_to_the_outside() {
    let story = diagram("flowchart; run --> ask; ask -->|a| done; ask -->|b| again; ask -->|c| stop; again --> run");
    let [done, again, stop] = ["done", "again", "stop"].map(|part| bounds(&story, part, 0.0).x0);
    assert!(again < done.min(stop) || again > done.max(stop));
}

#[test]
fn a_highlight_dims_the_rest_and_parts_take_styles() {
    let text = source("flowchart LR; a --> b");
    let story = story(&format!(
        "- create@d: {{{text}}}\n- set: {{d.a.fill: red, d.b.fill: red}}\n- set: {{d.highlight: b, with: $lin}}"
    ));
    let red = |part: &str, seconds| {
        let node = bounds(&story, part, seconds);
        story.frame(seconds).pixel(node.x0 as usize + 8, node.center().y as usize)[0]
    };
    assert_eq!([red("a", 0.0), red("b", 1.0), red("a", 1.0)], [255, 255, 71]);
    let error = attempt(&format!("- create@d: {{{text}, highlight: [a, c]}}")).error();
    assert_eq!((&error["code"], &error["message"]), (&"unknown-sprite".into(), &"this diagram has no part `c`".into()));
}

#[test]
fn a_subgraph_passes_its_highlight_opacity_and_scale_to_what_is_in_it() {
    let text = source("flowchart LR; a --> b; subgraph g; subgraph h; b; end; end; classDef default fill:#f00");
    let after = |change: &str| story(&format!("- create@d: {{{text}, fontSize: 16}}\n- set: {{{change}}}"));
    let reds = |story: &Story| {
        ["a", "b"].map(|part| {
            let node = bounds(story, part, 0.0);
            story.frame(0.0).pixel(node.x0 as usize + 5, node.center().y as usize)[0] / 32
        })
    };
    assert_eq!(reds(&after("d.highlight: g")), [2, 7]);
    assert_eq!(reds(&after("d.g.opacity: 0")), [7, 0]);
    let [plain, scaled] = ["d.g.scale: 1", "d.g.scale: 0.5"].map(after);
    assert_near(bounds(&scaled, "b", 0.0).width(), bounds(&plain, "b", 0.0).width() / 2.0, 1e-6);
    assert_eq!(reds(&scaled), [7, 7]);
}

#[test]
fn a_title_whose_colour_would_not_read_keeps_its_hue() {
    let picture = diagram("flowchart; subgraph g [HHHH]; a; end; style g fill:#fee,color:#900").frame(0.0);
    assert!(picture.rgba.chunks(4).filter(|pixel| pixel[0] > 220 && pixel[1] < 160).count() > 50);
}

#[test]
fn a_sprite_follows_an_edge() {
    let story = story(&format!(
        "- create@d: {{{}}}\n- create@dot: {{circle: 5}}\n- motion@dot: {{along: d.a-b, with: $lin}}",
        source("flowchart LR; a --> b")
    ));
    assert_near(story.shown("dot.x", 0.0), bounds(&story, "a", 0.0).x1, 0.5);
    assert_near(story.shown("dot.x", 1.0), bounds(&story, "b", 0.0).x0, 0.5);
}

#[test]
fn a_mistake_has_its_line_inline_and_in_a_file() {
    let folder = Folder::default();
    for (text, line) in [
        ("---\ntitle: T\n---\nflowchart\n%% note\na[\"#quot;\"] --> b\nb -->[ c", 7),
        ("stateDiagram-v2\na --> b\n--> c\nc --> d", 3),
        ("sequenceDiagram\nrect rgb(1, 2, 3)\na->>b: hi\nend\na b c", 5),
        ("\npie\n\"a\": 1", 2),
    ] {
        folder.bytes("a.mmd", text.replace('\n', "\r\n"));
        let error = folder.attempt("children: {d: {diagram: a.mmd}}").error();
        assert!(error["file"].as_str().unwrap().ends_with("a.mmd") && error["line"] == line, "{error}");
        let error =
            attempt(&format!("children:\n  d:\n    diagram: |\n      {}", text.replace('\n', "\n      "))).error();
        assert_eq!((&error["code"], &error["line"]), (&"bad-value".into(), &(line + 3).into()), "{error}");
        assert_eq!(error["hint"].as_str().unwrap().contains("SVG"), text.contains("pie"));
    }
}

#[test]
fn a_diagram_past_the_limits_is_refused() {
    let nodes: String = (0..1001).map(|index| format!("n{index}; ")).collect();
    let all = (0..100).map(|index| format!("n{index}")).collect::<Vec<_>>().join(" & ");
    for text in [format!("flowchart; {nodes}"), format!("flowchart; {all} --> {all}")] {
        assert_eq!(attempt(&format!("- create@d: {{{}}}", source(&text))).codes(), ["limit"]);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), cases: 24, failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_nodes_overlap_and_no_edge_runs_through_one(
        edges in prop::collection::btree_set((0..9, 0..9), 1..14),
        grouped in 0..4,
        direction in prop::sample::select(&["TD", "LR"][..]),
    ) {
        let members: String = (0..grouped).map(|index| format!("n{index}; ")).collect();
        let group = if grouped > 0 { format!("subgraph g; {members}end; ") } else { String::new() };
        let links: String = edges.iter().map(|(from, to)| format!("n{from} -->|{}| n{to}; ", from * to)).collect();
        let state = diagram(&format!("flowchart {direction}; {group}{links}")).sprite("d", 0.0);
        let parts = state["parts"].as_object().unwrap();
        let rect = |part: &serde_json::Value| {
            let [x0, y0, x1, y1] = serde_json::from_value(part["bounds"].clone()).unwrap();
            Rect::new(x0, y0, x1, y1).inflate(-1.0, -1.0)
        };
        let nodes: Vec<Rect> = parts.iter().filter(|(name, _)| name.len() == 2).map(|(_, part)| rect(part)).collect();
        for (index, node) in nodes.iter().enumerate() {
            prop_assert!(!nodes[..index].iter().any(|other| other.overlaps(*node)));
        }
        for (name, part) in parts.iter().filter(|(name, _)| name.contains('-')) {
            let path = BezPath::from_svg(part["outline"].as_str().unwrap()).unwrap();
            let legs = path.segments().map(|segment| Line::new(segment.start(), segment.end()));
            let mut points = legs.flat_map(|leg| (0..=40).map(move |step| leg.eval(f64::from(step) / 40.0)));
            prop_assert!(!points.any(|point: Point| nodes.iter().any(|node| node.contains(point))), "{name}");
        }
    }
}
