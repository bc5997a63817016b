//! Decks written for other tools, and the HTML in them.

use serde_json::{Value as Json, json};

use crate::decks::{SVG, deck, deck_in};
use crate::support::{Folder, Story};

/// For each slide, its words at its last stop, its notes, and how many stops it has.
fn outline(deck: &Story) -> Json {
    let describe = |slide: &Json| {
        let [first, last] = [0, 1].map(|end| slide["stops"][end].as_u64().unwrap() as usize);
        json!([deck.words_at(last - 1), slide["notes"], last - first + 1])
    };
    deck.slides().iter().map(describe).collect()
}

/// What the body of a slide for Marp comes to.
fn body(markdown: &str) -> String {
    deck(&format!("---\nmarp: true\n---\n# A\n\n---\n\n# T\n\n{markdown}")).words_at(1).replacen("T|", "", 1)
}

#[test]
fn marp() {
    let deck = deck(
        "
        ---
        marp: true
        color: #000
        ---
        Title
        ---
        one
        two
        <!-- Say hello. -->

        ***
        <!-- footer: Kept -->
        # B
        * a
        * b

        ---
        <!-- _footer: Once: here -->
        # C
        - c

        ---
        # D
        - d
        ",
    );
    let expected = json!([
        ["Title|one<br>two", "Say hello.", 1],
        ["Kept|B|- a\n- b", null, 3],
        ["Once: here|C|- c", null, 1],
        ["Kept|D|- d", null, 1],
    ]);
    assert_eq!(outline(&deck), expected);
}

#[test]
fn marp_splits_at_headings_when_asked() {
    let deck = deck("---\nheadingDivider: 2\n---\n<!-- first -->\n# A\n## B\n### C\n# D\n");
    assert_eq!(outline(&deck), json!([["A", "first", 1], ["B|C", null, 1], ["D", null, 1]]));
}

#[test]
fn slidev() {
    let folder = Folder::default();
    folder.bytes("public/logo.svg", SVG);
    folder.bytes("pages/more.md", "# More\n- m\n");
    let deck = deck_in(
        &folder,
        "
        ---
        theme: seriph
        ---
        # A
        <!-- not a note -->
        one
        two
        <!-- The note. -->
        ---
        layout: two-cols
        ---
        # Left
        <v-clicks>

        - a
          - deep
        - b

        </v-clicks>

        ::right::
        # Right
        <div v-click>late</div>
        ---
        hide: true
        ---
        # Hidden
        ---
        src: ./pages/more.md
        ---
        ---

        # Words

        now <span v-click>then</span>

        ![](/logo.svg)
        ",
    )
    .valid();
    let expected = json!([
        ["A|one two", "The note.", 1],
        ["## Left|- a\n  - deep\n- b|## Right|late", null, 4],
        ["More|- m", null, 1],
        ["Words|now then", null, 2],
    ]);
    assert_eq!(outline(&deck), expected);
    assert_eq!(json!([deck.words_at(6), deck.sprites_at(6)["image"]["type"]]), json!(["Words|now ", "svg"]));
    assert_eq!(deck.warning_codes(), ["left-out"]);
}

#[test]
fn magic_move_is_one_listing_with_steps() {
    let deck = deck("# A\n\n````md magic-move\n```js\nlet a\n```\n```js {2|all}\nlet a\nlet b\n```\n````\n");
    let models = [0, 1, 2].map(|stop| deck.sprites_at(stop)["code"]["model"].take());
    let fields = |key: &str| json!(models.each_ref().map(|model| &model[key]));
    assert_eq!(fields("code"), json!(["let a", "let a\nlet b", "let a\nlet b"]));
    assert_eq!(fields("highlight")[1], json!([2]));
    assert!(deck.box_at("code-panel", 0).contains_rect(deck.box_at("code", 2)));
}

#[test]
fn presenterm() {
    let deck = deck(
        "
        ---
        title: A _talk_
        author: Me
        ---
        One
        ---
        a
        <!-- pause -->
        <!-- speaker_note: Breathe. -->
        b
        <!-- end_slide -->
        Two
        ===
        <!-- column_layout: [1, 3] -->
        <!-- column: 0 -->
        narrow
        <!-- column: 1 -->
        wide
        ",
    );
    let expected = json!([["A *talk*|Me", null, 1], ["One|a|b", "Breathe.", 2], ["Two|narrow|wide", null, 1]]);
    assert_eq!(outline(&deck), expected);
    assert!((deck.box_at("text2", 3).width() / deck.box_at("text", 3).width() - 3.0).abs() < 0.01);
}

#[test]
fn reveal_md() {
    let deck = deck(
        "# A\ntext\n---\n## B\n- a <!-- .element: class=\"fragment\" -->\n- b <!-- .element: class=\"fragment\" -->\n\nNote:\nSecret\n----\n## C\n",
    );
    assert_eq!(outline(&deck), json!([["A|text", null, 1], ["B|- a\n- b", "Secret", 3], ["C", null, 1]]));
}

#[test]
fn pandoc() {
    let deck = deck(
        "
        ---
        title: T
        format: revealjs
        ---
        # Part
        ## One {#first .smaller}
        ::: incremental
        - a
        - b
        :::

        . . .

        last [@knuth1984texbook, p. 3]

        ::: notes
        Secret
        :::

        Two
        ---
        :::: columns
        ::: {.column width=\"25%\"}
        l
        :::
        ::: {.column width=\"75%\"}
        r
        :::
        ::::
        ",
    );
    let expected = json!([
        ["T", null, 1],
        ["Part", null, 1],
        ["One|- a\n- b|last (Knuth 1984, p. 3)", "Secret", 4],
        ["Two|l|r", null, 1]
    ]);
    assert_eq!(outline(&deck), expected);
    assert_eq!(deck.slides()[2]["name"], "first");
}

#[test]
fn the_front_matter_overrides_the_dialect() {
    let count = |dialect: &str| deck(&format!("---\ndialect: {dialect}\n---\nA\n---\nB\n")).slides().len();
    assert_eq!([count("marp"), count("slidev")], [1, 2]);
}

#[test]
fn html_becomes_markdown_and_loses_no_word() {
    for (source, expected) in [
        ("<b>a</b> <i>b</i><br/>c <a href='https://x.org'>d</a>", "**a** *b*<br>c [d](<https://x.org>)"),
        ("<span style=\"color: red; font-size: 50%\">a</span> b", "[a]{color=#ff0000 size=0.55} b"),
        ("<div>\n    - a\n    - **b**\n</div>", "- a\n- **b**"),
        ("<ol><li>a<li>b<ul><li>c</li></ul></ol>", "1. a\n2. b\n   - c"),
        ("<table><tr><th>k<th>v</tr><tr><td>a|b<td>1</table>", "| k | v |\n|---|---|\n| a\\|b | 1 |"),
        ("<h3>1. Start</h3>\n\n- a", "### 1\\. Start\n\n- a"),
        ("<Card :size=\"2\" @click=\"a > b\">words</Card> <carbon:add/>", "words"),
        ("a List<T> and `<div>` &amp; 1 < 2", "a List\\<T> and `<div>` & 1 \\< 2"),
        ("$5 and $10, but $a<b$ :tada:", "&#36;5 and &#36;10, but $a<b$ 🎉"),
        ("a[^n] [b][r]\n\n[^n]: note\n[r]: https://x.org", "a¹ [b](<https://x.org>)|¹ note"),
    ] {
        assert_eq!(body(source), expected);
    }
}

#[test]
fn a_div_makes_columns_by_its_class_or_its_style() {
    let sheet = "<style>.split { display: grid; grid-template-columns: 1fr 1fr }</style>\n\n";
    for opening in ["class='grid grid-cols-2'", "class='columns'", "style='display: flex'", "class='split'"] {
        let deck = deck(&format!("{sheet}## T\n\n<div {opening}>\n<div>\n\n- a\n\n</div><div>b</div>\n</div>\n"));
        assert!(deck.box_at("text", 0).x1 < deck.box_at("text2", 0).x0, "{opening}");
    }
}

#[test]
fn each_kind_of_thing_that_is_left_out_is_one_warning() {
    let slide = "<style>p {}</style>\n<script>run()</script>\n\n# A\n\n- a\n\n";
    let deck = deck(&format!("---\nmarp: true\ntheme: gaia\n---\n{slide}---\n{slide}"));
    assert_eq!((deck.warning_codes(), deck.words_at(1)), (vec!["left-out".to_owned(); 3], "A|- a".to_owned()));
}

#[test]
fn what_cannot_be_set_is_only_a_warning_in_another_tools_deck() {
    let deck = deck("---\nmarp: true\n---\n# A\n\n$\\nosuch$\n\n```mermaid\nnonsense here\n```\n");
    assert_eq!((deck.warning_codes().len(), deck.words_at(0)), (2, "A|`\\nosuch`".to_owned()));
}
