//! Decks in Segue's own Markdown: slides, steps, layout, fences and diagnostics.

use kurbo::Rect;
use proptest::prelude::*;
use segue::render::Backend;
use serde_json::{Value as Json, json};

use crate::support::{Folder, RED, Story, dedent};

pub const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300"><rect width="400" height="300" fill="red"/></svg>"#;

pub fn deck_in(folder: &Folder, text: &str) -> Story {
    folder.bytes("red.svg", SVG);
    Story::open(&folder.bytes("deck.md", dedent(text)))
}

#[track_caller]
pub fn deck(text: &str) -> Story {
    deck_in(&Folder::default(), text).valid()
}

impl Story {
    pub fn slides(&self) -> Vec<Json> {
        self.state(0.0)["slides"].as_array().unwrap().clone()
    }

    /// The sprites at a stop, counting from 0.
    pub fn sprites_at(&self, stop: usize) -> Json {
        self.state_at(&self.at_stop(stop))["sprites"].take()
    }

    /// The Markdown of the texts that show at a stop, in order and between bars.
    pub fn words_at(&self, stop: usize) -> String {
        let sprites = self.sprites_at(stop);
        let shown = sprites.as_object().unwrap().values().map(|it| &it["model"]).filter(|it| it["opacity"] == 1.0);
        shown.filter_map(|model| model["markdown"].as_str()).collect::<Vec<_>>().join("|").replace('\u{2060}', "")
    }

    #[track_caller]
    pub fn box_at(&self, name: &str, stop: usize) -> Rect {
        let sprites = self.sprites_at(stop);
        let [x0, y0, x1, y1] = serde_json::from_value(sprites[name]["bounds"].clone()).expect(name);
        Rect::new(x0, y0, x1, y1)
    }

    pub fn warning_codes(&self) -> Vec<String> {
        self.diagnostics("warning").iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
    }
}

fn place(diagnostic: &Json) -> Json {
    json!([diagnostic["code"], diagnostic["line"], diagnostic["column"]])
}

#[test]
fn comments_are_fields_notes_and_stops() {
    let deck = deck(
        "
        # Logs
        ---
        <!-- name: why -->
        ## Why
        - One
        <!-- pause -->
        - Two
          <!-- pause -->
          - Three

        <!-- TODO: shorten -->
        <!-- It costs $5, or $(1 + 1). -->
        ---
        <!-- hidden: true -->
        ## Spare
        ---
        ## End
        ---
        ",
    );
    let notes = "TODO: shorten\n\nIt costs $5, or $(1 + 1).";
    let expected = json!([
        {"name": null, "notes": null, "stops": [1, 1]},
        {"name": "why", "notes": notes, "stops": [2, 4]},
        {"name": null, "notes": null, "stops": [5, 5]},
    ]);
    assert_eq!(json!(deck.slides()), expected);
    assert_eq!(deck.words_at(1), "Why|- One\n- Two\n  - Three");
    let reveals =
        [1, 2, 3].map(|stop| (deck.sprites_at(stop)["text"]["model"]["reveal"].as_f64().unwrap() * 3.0).round());
    assert_eq!((reveals, deck.report()), ([1.0, 2.0, 3.0], String::new()));
}

#[test]
fn what_follows_a_pause_waits_in_its_place() {
    let deck = deck("## A\n\nfirst\n<!-- pause -->\nsecond\n\n<!-- steps -->\n| k |\n|---|\n| 1 |\n| 2 |\n");
    assert_eq!(deck.words_at(0), "A|first");
    assert!(deck.words_at(1).starts_with("A|first|second"));
    assert_eq!([1, 2].map(|stop| deck.sprites_at(stop)["table"]["model"]["reveal"].take()), [0.0, 0.5]);
    assert_eq!(deck.box_at("text", 0), deck.box_at("text", 3));
    assert_eq!(deck.slides()[0]["stops"], json!([1, 4]));
}

#[test]
fn a_highlighted_listing_spans_its_panel() {
    let deck = deck("## A\n```py {1}\nx = 1\n```\n");
    let (code, panel) = (deck.box_at("code", 0), deck.box_at("code-panel", 0));
    assert!((code.center().x - panel.center().x).abs() < 1.0, "{code:?} in {panel:?}");
}

#[test]
fn a_formula_on_a_sparse_page_has_room_around_it() {
    let deck = deck("## A\n\n$$x^2$$\n\nwhere x is a side\n");
    let [title, math, text] = ["title", "math", "text"].map(|name| deck.box_at(name, 0));
    assert!(math.y0 - title.y1 > 60.0 && text.y0 - math.y1 > 60.0, "{title:?} {math:?} {text:?}");
}

#[test]
fn a_listing_comes_from_a_file() {
    let folder = Folder::default();
    let source = "class A:\n    # region body\n    x = 1\n    # region inner\n    y = 2\n    # endregion\n    # endregion\nz = 3\n";
    folder.bytes("code/a.py", source.replace('\n', "\r\n"));
    folder.bytes("parts/more.md", "## B\n<<< @/code/a.py#inner\n");
    let listing = |text: &str, stop: usize| {
        let deck = deck_in(&folder, text);
        assert_eq!(deck.report(), "");
        let model = deck.sprites_at(stop)["code"]["model"].take();
        json!([model["code"], model["language"]])
    };
    assert_eq!(listing("## A\nText\n<<< @/code/a.py\n", 0), json!([source.trim_end(), "py"]));
    assert_eq!(listing("## A\n<<< ./code/a.py#body ruby\n", 0), json!(["x = 1\ny = 2", "ruby"]));
    assert_eq!(listing("---\nsrc: parts/more.md\n---\n", 0), json!(["y = 2", "py"]));
    let versions = "## A\n````md magic-move\n<<< @/code/a.py#inner\n<<< @/code/a.py#body\n````\n";
    assert_eq!(listing(versions, 1), json!(["x = 1\ny = 2", "py"]));
    let stepped = deck_in(&folder, "## A\n<<< @/code/a.py#body{1|2}\n");
    assert_eq!(stepped.sprites_at(1)["code"]["model"]["highlight"], json!([2]));
    assert_eq!(deck("---\nmarp: true\n---\n<<< back\n").words_at(0), "\\<\\<\\< back");
}

#[test]
fn a_listing_that_cannot_be_read_is_a_warning_and_a_placeholder() {
    let folder = Folder::default();
    folder.bytes("private.py", "x = 1\n");
    folder.bytes("talk/a.py", "x = 1\n");
    for (name, code) in [("@/gone.py", "missing-file"), ("@/../private.py", "outside-root"), ("a.py#none", "bad-value")]
    {
        let deck = Story::open(&folder.bytes("talk/deck.md", format!("## A\n\n<<< {name}\n"))).valid();
        assert_eq!(Vec::from_iter(deck.diagnostics("warning").iter().map(place)), [json!([code, 3, 5])]);
        assert_eq!(deck.sprites_at(0)["image-caption"]["model"]["text"], name);
    }
}

#[test]
fn a_name_that_is_given_hides_no_block() {
    let numbered = deck("## A\n\nOne\n\n$$x$$\n\nTwo\n\nThree {#text2}\n");
    let sprites = numbered.sprites_at(0);
    assert_eq!(
        ["text", "text3", "text2"].map(|name| sprites[name]["model"]["markdown"].clone()),
        ["One", "Two", "Three"]
    );
    let sprites = deck("## A\n```py {#body}\nx\n```\n").sprites_at(0);
    let [panel, code] = ["body-panel", "body"].map(|name| sprites[name]["model"]["z"].as_f64().unwrap());
    assert!(panel < code);
}

#[test]
fn highlights_may_follow_a_quoted_option() {
    let deck = deck("## A\n```py title=\"a.py\" {2}\nx\ny\n```\n");
    assert_eq!(deck.sprites_at(0)["code"]["model"]["highlight"], json!([2]));
}

#[test]
fn a_link_leads_to_a_slide() {
    let native = deck("[Why](#why) [Two](#2) [File](a.md)\n---\n<!-- name: why -->\n## Why\n");
    assert_eq!((native.words_at(0), native.report()), ("[Why](<#why>) [Two](<#2>) File".to_owned(), String::new()));
    let marp = deck("---\nmarp: true\n---\n[Why](#why) [Two](#2)\n\n---\n## Why\n");
    assert_eq!(marp.words_at(0), "Why [Two](<#2>)");
}

#[test]
fn a_layout_follows_from_the_content() {
    // Each master of this theme says which it is.
    let masters = "page columns cover section center quote image image-left image-right";
    let master = |name| {
        format!(
            "  {name}: {{children: {{which: {{value: {}}}}}}}\n",
            masters.split(' ').position(|it| it == name).unwrap()
        )
    };
    let header = format!("---\nstyles:\n{}---\n", masters.split(' ').map(master).collect::<String>());
    let slides = [
        ("# Talk\nby me", "cover"),
        ("# Part one", "section"),
        ("## List\n- a", "page"),
        ("## Two\na\n::right::\nb", "columns"),
        ("Just this.", "center"),
        ("> Less is more.\n\nSomeone", "quote"),
        ("![bg](red.svg)", "image"),
        ("## Left\n![bg left](red.svg)\n\ntext", "image-left"),
        ("<!-- layout: image-right -->\n## Right\n\n![](red.svg)", "image-right"),
    ];
    let deck = deck(&(header + &slides.map(|(slide, _)| slide).join("\n\n---\n\n")));
    for (stop, (_, layout)) in slides.iter().enumerate() {
        let index = deck.sprites_at(stop)["which"]["model"]["value"].as_f64().unwrap();
        assert_eq!(masters.split(' ').nth(index as usize), Some(*layout));
    }
}

#[test]
fn columns_stand_side_by_side_under_the_title() {
    let deck = deck("## Both\n\nleft\n\n::right::\n\nright\n");
    let [title, left, right] = ["title", "text", "text2"].map(|name| deck.box_at(name, 0));
    assert!(left.x1 < right.x0 && left.y0 == right.y0 && title.y1 <= left.y0 && title.x1 > right.x0);
}

#[test]
fn a_crowded_slide_flows_into_columns() {
    let items: String = (1..=24).map(|number| format!("{number}. short\n")).collect();
    let deck = deck(&format!("## Many\n\n{items}"));
    assert!(deck.box_at("text", 0).x1 < deck.box_at("text-2", 0).x0);
    assert_eq!(deck.words_at(0).replace('|', "\n"), format!("Many\n{}", items.trim_end()));
}

#[test]
fn text_too_small_to_read_is_a_warning() {
    let list = |count| format!("# A\n---\n## Many\n{}", "- a point\n".repeat(count));
    assert_eq!(deck(&list(16)).report(), "");
    assert_eq!(
        deck(&list(150)).diagnostics("warning").iter().map(place).collect::<Vec<_>>(),
        [json!(["text-overflow", 3, 1])]
    );
}

#[test]
fn text_reads_on_the_background_that_a_slide_gives() {
    let deck = deck("<!-- background: #ffffff -->\n## A\ntext\n---\n<!-- background: red -->\n");
    assert_eq!(deck.sprites_at(0)["text"]["model"]["color"], "#111827");
    deck.picture(&deck.at_stop(1), Backend::Cpu).shows(4, 4, RED).shows(1276, 4, RED);
}

#[test]
fn fences_add_sprites_stories_and_charts() {
    let deck = deck(
        "
        ## A

        ```chart
        kind: bar
        data: {a: 1, b: 2}
        ```

        ```segue
        children:
          dot: {circle: 40, x: 100}
          title: {color: red}
        story:
          - pause
          - set: {dot.x: 900, chart.opacity: 0.5, with: 1s}
        ```
        ",
    );
    let sprites = deck.sprites_at(1);
    let model = |name: &str, field: &str| sprites[name]["model"][field].clone();
    assert_eq!(
        json!([model("dot", "x"), model("chart", "opacity"), model("title", "color")]),
        json!([900.0, 0.5, "#ff0000"])
    );
    assert_eq!(deck.slides()[0]["stops"], json!([1, 2]));
}

#[test]
fn errors_point_into_the_markdown() {
    for (text, expected) in [
        ("# A\n---\n```segue\nchildren:\n  dot: {cirle: 40}\n```\n", json!(["unknown-type", 5, 9])),
        ("# A\n\n```segue\nstory:\n  - set: {nobody.x: 1}\n```\n", json!(["unknown-sprite", 5, 11])),
        ("# A\n---\n<!-- backgroud: red -->\n# B\n", json!(["unknown-field", 3, 6])),
        ("# A\n---\n<!-- layout: centre -->\n# B\n", json!(["bad-value", 3, 14])),
        ("---\ntitle: T\nsize: huge\n---\n# A\n", json!(["bad-value", 3, 7])),
        ("---\ndialect: keynote\n---\n# A\n", json!(["bad-value", 2, 10])),
        ("# A\n\n$$\nx + \\nosuch\n$$\n", json!(["bad-value", 4, 5])),
    ] {
        assert_eq!(place(&deck_in(&Folder::default(), text).error()), expected, "{text}");
    }
}

#[test]
fn front_matter_with_a_mistake_is_no_slide() {
    let deck = deck_in(&Folder::default(), "---\ntitle: T\ntheme paper\n---\n# A\n");
    assert_eq!((deck.codes(), deck.words_at(0)), (vec!["syntax".to_owned()], "A".to_owned()));
}

#[test]
fn a_missing_or_remote_picture_is_a_warning_and_a_placeholder() {
    let deck = deck("## A\n\n![A map](gone.png) ![](https://example.com/a.png)\n");
    assert_eq!(deck.warning_codes(), ["missing-file", "missing-file"]);
    let sprites = deck.sprites_at(0);
    assert_eq!(json!([sprites["image"]["type"], sprites["image-caption"]["model"]["text"]]), json!(["rect", "A map"]));
}

#[test]
fn a_picture_outside_the_root_is_not_read() {
    let folder = Folder::default();
    folder.bytes("red.svg", SVG);
    let deck = Story::open(&folder.bytes("talk/deck.md", "## A\n\n![](../red.svg)\n"));
    assert_eq!(json!([deck.warning_codes(), deck.sprites_at(0)["image"]["type"]]), json!([["outside-root"], "rect"]));
}

#[test]
fn a_story_includes_a_deck_and_gives_it_its_theme() {
    let folder = Folder::default();
    folder.bytes("part.md", "# One\n---\n## Two\n- a\n");
    let story =
        folder.story("theme: light\nstory:\n  - slide@own: {children: {a: {rect: 9}}}\n  - include: ./part.md\n");
    assert_eq!((story.slides().len(), story.words_at(2)), (3, "Two|- a".to_owned()));
    story.picture(&story.at_stop(2), Backend::Cpu).shows(640, 600, [255; 3]);
}

#[test]
fn however_it_is_saved_it_is_the_same_deck() {
    let text = "---\ntitle: T\n---\n# A\n\n---\n<!-- name: b -->\n## B\n\n- c\n  - é\n\n```py\nx = 1\n```\n";
    let folder = Folder::default();
    let state = |bytes: Vec<u8>| Story::open(&folder.bytes("deck.md", bytes)).valid().state(100.0);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let variants = [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace('\n', "\r").into_bytes(),
        text.replace("---\n", "--- \n").into_bytes(),
        text.replace("  - ", "\t- ").into_bytes(),
        text.replace("# ", "#\u{a0}").replace("- é", "-\u{a0}é").into_bytes(),
        format!("\n{}", text.trim_end()).into_bytes(),
    ];
    for (index, variant) in variants.into_iter().enumerate() {
        assert_eq!(state(variant), state(text.into()), "variant {index}");
    }
}

const BLOCKS: [&str; 9] = [
    "A paragraph that is long enough to wrap, once it stands in a column or beside a picture, and then some more.",
    "- one\n- two\n  - three\n- four",
    "```rust\nfn main() {\n    println!(\"a line of code that is a good deal longer than a column could ever be\");\n}\n```",
    "$$\\sum_{i=1}^{n} i = \\frac{n(n+1)}{2}$$",
    "![](red.svg)",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "```mermaid\nflowchart TD\n  a --> b --> c\n```",
    "### A heading",
    "::right::",
];

const SCRAPS: &[&str] = &[
    "\n",
    "\n\n",
    "---",
    "\n---\n",
    "# ",
    "- ",
    "1. ",
    "> ",
    "```",
    "`",
    "$",
    "$$",
    "<div>",
    "</div>",
    "<v-click>",
    "</v-click>",
    "<b>",
    "<!--",
    "-->",
    "pause",
    "![",
    "bg left:",
    "](red.svg)",
    "[",
    "]",
    "{#a}",
    "{.b}",
    "[^1]",
    ": ",
    "|",
    "|---|",
    "*",
    "é",
    "::right::",
    ":::",
    "<li>",
    "<table><tr><td>",
    "    ",
    "\\",
    "<pre>",
    "</pre>",
    "layout: center",
    "Note:",
    "x",
    "<svg>",
    "\n<<< ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn blocks_never_overlap_or_leave_the_canvas(blocks in prop::collection::vec(prop::sample::select(&BLOCKS[..]), 1..9)) {
        let deck = deck(&format!("# A\n---\n## A title\n\n{}", blocks.join("\n\n")));
        let sprites = deck.sprites_at(1);
        let is_block = |name: &&String| ["title", "text", "code", "math", "image", "table", "diagram"].contains(&name.trim_end_matches(char::is_numeric));
        let boxes: Vec<Rect> = sprites.as_object().unwrap().keys().filter(is_block).map(|name| deck.box_at(name, 1)).collect();
        for (index, own) in boxes.iter().enumerate() {
            prop_assert!(Rect::new(0.0, 0.0, 1280.0, 720.0).contains_rect(*own), "{own:?}");
            prop_assert!(boxes[..index].iter().all(|other| own.intersect(*other).area() < 1.0), "{boxes:?}");
        }
    }

    #[test]
    fn any_scraps_of_markup_open_in_every_dialect(scraps in prop::collection::vec(prop::sample::select(SCRAPS), 0..80)) {
        for dialect in ["segue", "marp", "slidev", "presenterm", "reveal-md", "pandoc"] {
            let deck = deck_in(&Folder::default(), &format!("---\ndialect: {dialect}\n---\n{}", scraps.concat()));
            prop_assert!(dialect == "segue" || deck.codes().is_empty(), "{}", deck.report());
        }
    }
}
