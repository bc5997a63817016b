//! How the blocks of a deck go on from one stop to the next.

use serde_json::json;

use crate::decks::deck;
use crate::support::Story;

/// The time halfway through the step that leads to a stop.
fn before_stop(deck: &Story, stop: usize) -> f64 {
    let stops = deck.state(0.0)["stops"].take();
    (stops[stop - 1].as_f64().unwrap() + stops[stop].as_f64().unwrap()) / 2.0
}

#[test]
fn blocks_have_names_and_so_they_morph() {
    let deck = deck(
        "
        ## A

        ```py
        x = 1
        ```

        ```py {#output}
        1
        ```

        ```py
        y = 2
        ```

        $$x^2$$

        ---

        ## A

        ```py {1|2}
        x = 1
        y = 2
        ```

        Note {#aside}

        ![](red.svg){#logo}
        ",
    );
    let types = |stop, names: &[&str]| {
        json!(names.iter().map(|it| deck.sprites_at(stop)[it]["type"].take()).collect::<Vec<_>>())
    };
    assert_eq!(
        types(0, &["title", "code", "output", "code2", "math"]),
        json!(["markdown", "code", "code", "code", "math"])
    );
    assert_eq!(types(1, &["aside", "logo"]), json!(["markdown", "svg"]));
    assert!(deck.sprite("code", before_stop(&deck, 1))["morph"].is_object());
    assert_eq!([1, 2].map(|stop| deck.sprites_at(stop)["code"]["model"]["highlight"].take()), [json!([1]), json!([2])]);
}

#[test]
fn a_text_crosses_the_slide_only_to_a_related_one() {
    let morphs = |first: &str, second: &str, name: &str| {
        let deck = deck(&format!("## Start\n---\n{first}\n---\n{second}"));
        deck.sprite(name, before_stop(&deck, 2))["morph"].is_object()
    };
    let (short, long) = ("```\nx\n```", "```\nx\ny\nz\n```");
    assert!(!morphs("# The log", &format!("## A store\n{short}"), "title"));
    assert!(!morphs("# The log", &format!("## A store\n{short}"), "mark"), "it would cross the title");
    assert!(morphs("# The log", &format!("## The log grows\n{short}"), "title"));
    assert!(morphs("## The log\nwords", &format!("## A store\n{short}"), "title"), "it stays in its place");
    assert!(!morphs(&format!("## A\n{long}\nBelow"), "## A\nAbove", "text"));
    assert!(morphs(&format!("## A\n{long}\nBelow {{#note}}"), "## A\nAbove {#note}", "note"));
    assert!(morphs(&format!("## A\n{short}\nOne"), &format!("## A\n{long}\nOther"), "text"), "it makes room");
    assert!(morphs("# The log\n---\n<!-- hidden: true -->\n# Spare", &format!("## The log\n{short}"), "title"));
}

#[test]
fn a_text_that_did_not_morph_leaves_with_its_slide() {
    let deck = deck("# Talk\n---\n## First\n- a\n---\n> Words\n");
    assert_eq!([1, 2].map(|stop| deck.words_at(stop)), ["First|- a", "Words"]);
}

#[test]
fn a_listing_waits_for_the_title_that_passes_it() {
    let deck = deck("## Start\n---\n# The log\n---\n## The log\n```\nx\n```\n");
    assert_eq!(deck.sprite("code-panel", before_stop(&deck, 2) - 0.2)["shown"]["opacity"], 0.0);
}

#[test]
fn the_versions_of_a_listing_have_one_size() {
    let sizes = |listings: [String; 2]| {
        let deck = deck(&listings.map(|code| format!("## A\n```\n{code}```\n")).join("---\n"));
        [0, 1].map(|stop| deck.sprites_at(stop)["code"]["model"]["fontSize"].as_f64().unwrap().round())
    };
    assert_eq!(sizes(["one\n".into(), "one\n".repeat(8)]), [32.0, 32.0]);
    assert_eq!(sizes(["one\n".into(), "one\n".repeat(9)]), [26.0, 26.0]);
    assert_eq!(sizes(["other\n".into(), "one\n".repeat(9)]), [32.0, 26.0]);
}

#[test]
fn nodes_keep_their_size_while_a_diagram_grows() {
    let slide = |edges: &str| format!("## Calls\n\n```mermaid\nflowchart {edges}\n```\n");
    for way in ["LR", "TD"] {
        let [small, large] = ["a", "a --> b"].map(|edges| slide(&format!("{way}\n{edges}")));
        let deck = deck(&format!("{small}\n---\n\n{large}"));
        let width = |seconds: f64| deck.bounds("diagram.a", seconds).width();
        let [start, end]: [f64; 2] = serde_json::from_value(deck.state(0.0)["stops"].take()).unwrap();
        let least = width(start).min(width(end));
        for tenth in 1..10 {
            let width = width(start + (end - start) * f64::from(tenth) / 10.0);
            assert!(width > least - 0.01, "{way}: {width} at {tenth} tenths, against {least}");
        }
    }
}

#[test]
fn a_diagram_that_a_script_swaps_in_stays_in_the_place_of_the_first() {
    let script = "story: [pause, {set@diagram: {diagram: 'flowchart LR; a --> b --> c --> d --> e'}}]";
    let deck = deck(&format!("## Calls\n\n```mermaid\nflowchart LR\na --> b\n```\n\n```segue\n{script}\n```\n"));
    assert_eq!(deck.box_at("diagram", 1), deck.box_at("diagram", 0));
}
