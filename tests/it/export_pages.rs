//! Which stops become pages, what is on them, and a PDF's tags, links and notes.

use segue::document::{Link, Paging, pages, without_marks};

use crate::export::{run, with_story};
use crate::support::{Folder, Picture, story};

pub const TALK: &str = r##"
    title: A talk
    language: de
    size: 640x360
    defaults: {text: {fontSize: 24}, code: {fontSize: 20}, table: {fontSize: 16}}
    story:
      - slide@intro:
          notes: Whisper **this**
          children:
            right: {markdown: "[site](https://example.org/ä?b=1&c=2) [trick](javascript:alert(1)) [end](#code)", x: 480, y: 300}
            left: {markdown: "1. first **thing**\n   - inner\n2. second", x: 120, y: 240}
            logo: {circle: 80, fill: red, x: 560, y: 80, link: "mailto:a@example.org"}
            title: {text: Welcome, y: 40}
      - slide@backup: {hidden: true, children: {title: {text: Confidential}}}
      - create@more: {text: Confidential}
      - slide@figures:
          children:
            title: {text: Figures, y: 40}
            logo: {star: 80, fill: lime, x: 560, y: 80}
            plans: {table: [[Plan, Users], [Team, 12], [Starter, 345]], steps: item}
            sum: {math: x^2, y: 300}
      - slide@code:
          children:
            code: {code: "def total(basket):\n    return 1", lineNumbers: true, steps: [{highlight: 1}, {highlight: 2}]}
"##;

fn text(folder: &Folder, line: &str) -> String {
    String::from_utf8(run(folder, line)).unwrap()
}

#[test]
fn only_a_step_that_takes_something_away_gets_a_page() {
    let chart = "chart: [[k, one, two], [x, 1, 2], [y, 3, 1]], kind: bar, range: [0, 3], legend: true, w: 380, h: 300";
    let cases: [(&str, &[usize]); 10] = [
        ("a: {markdown: \"- a\\n- b\", steps: item}", &[2]),
        ("a: {code: \"a\\nb\", steps: [{highlight: 1}, {highlight: 2}]}", &[2]),
        ("a: {code: a c, steps: [{code: a b c}, {code: a b d}]}", &[1, 2]),
        ("a: {rect: 50, steps: [{x: 9, w: 80, fill: red}, {opacity: 0}]}", &[1, 2]),
        ("a: {text: word, steps: [{x: 100, color: red}, {x: 900}]}", &[1, 2]),
        ("a: {text: word}, b: {rect: 300, opacity: 0, steps: [{opacity: 1}]}", &[0, 1]),
        ("a: {math: x, steps: [{math: x + y}, {math: z}]}", &[1, 2]),
        ("a: {table: [[k, v], [a, 1], [b, 2]], steps: item}", &[2]),
        (&format!("a: {{{chart}, series: one, steps: [{{series: [one, two]}}]}}"), &[1]),
        (&format!("a: {{{chart}, series: one, steps: [{{series: two}}]}}"), &[0, 1]),
    ];
    for (children, stops) in cases {
        let story = story(&format!("- slide: {{children: {{{children}}}}}"));
        let found: Vec<_> = pages(&story.0.timeline, Paging::Slides).iter().map(|page| page.stop.0).collect();
        assert_eq!(found, stops, "{children}");
    }
    assert_eq!(
        pages(&story("- create@a: {text: a}\n- pause\n- create@b: {text: b}").0.timeline, Paging::Slides).len(),
        2
    );
}

#[test]
fn notes_and_hidden_slides_stay_behind() {
    let folder = with_story(TALK);
    for (options, count, has_notes) in [("", 3, false), ("--pages stops", 7, false), ("--notes", 3, true)] {
        run(&folder, &format!("segue export story.yaml -o deck.pdf {options}"));
        let found = text(&folder, "pdftotext deck.pdf -");
        assert_eq!((found.matches('\u{c}').count(), found.contains("Whisper this")), (count, has_notes), "{options}");
        assert!(!found.contains("Confidential"));
    }
    assert_eq!(folder.run(&["export", "story.yaml", "-o", "deck.gif", "--notes"]).status.code(), Some(2));
}

#[test]
fn a_pdf_is_tagged_in_reading_order_and_its_links_work() {
    let folder = with_story(TALK);
    run(&folder, "segue export story.yaml -o deck.pdf");
    let tags = text(&folder, "pdfinfo -struct-text deck.pdf");
    let lines = tags.lines().map(str::trim).filter(|line| !line.starts_with('/') && !line.starts_with("Object"));
    let outline: Vec<_> =
        lines.map(|line| if line.starts_with('"') { line } else { line.split([' ', ':']).next().unwrap() }).collect();
    let outline = outline.join(" ");
    let parts = [
        r#"Sect H1 "Welcome""#,
        r#"L LI Lbl "1." LBody P "first " "thing" L LI Lbl "–" LBody P "inner" LI Lbl "2." LBody P "second""#,
        r#"P Link "site""#,
        r#"Table TR TH P "Plan" TH P "Users" TR TD P "Team" TD P "12""#,
        "Formula",
        r#"Code "1" "def total(basket):" "2""#,
    ];
    let places = parts.map(|part| outline.find(part).unwrap_or_else(|| panic!("no {part} in {outline}")));
    assert!(places.is_sorted(), "{outline}");
    let links = text(&folder, "pdfinfo -url deck.pdf");
    let mut addresses: Vec<_> = links.lines().skip(1).filter_map(|line| line.split_whitespace().last()).collect();
    addresses.sort_unstable();
    assert_eq!(addresses, ["https://example.org/%C3%A4?b=1&c=2", "mailto:a@example.org"]);
    assert!(text(&folder, "pdftohtml -xml -stdout -i -f 1 -l 1 deck.pdf").contains("#3\">"));
    assert!(
        String::from_utf8_lossy(&std::fs::read(folder.path("deck.pdf")).unwrap())
            .replace(' ', "")
            .contains("/Lang(de)")
    );
    run(&folder, "segue frame story.yaml --stop 1 -o still.svg");
    assert_eq!(std::fs::read_to_string(folder.path("still.svg")).unwrap().matches("<a xlink:href=").count(), 2);
}

#[test]
fn a_highlight_that_moves_is_not_printed() {
    let page = |fields: &str| {
        let folder = with_story(&format!("- slide: {{children: {{a: {{code: \"one\\ntwo\", {fields}}}}}}}"));
        run(&folder, "segue export story.yaml -o deck.pdf");
        run(&folder, "pdftoppm -png -r 36 -singlefile deck.pdf page");
        Picture::open(&folder.path("page.png"))
    };
    let plain = page("highlight: none");
    assert!(page("steps: [{highlight: 1}, {highlight: 2}]") == plain);
    assert!(page("highlight: 2") != plain);
}

#[test]
fn a_link_or_a_language_that_cannot_work_is_reported() {
    let warnings = story("- create@a: {rect: 9, link: 'javascript:alert(1)'}").diagnostics("warning");
    assert!(warnings[0]["message"].as_str().unwrap().contains("will not be a link"));
    let warnings = story("- slide@results: {children: {a: {rect: 9, link: '#result'}}}").diagnostics("warning");
    assert!(warnings[0]["hint"].as_str().unwrap().contains("`results`"));
    assert_eq!(crate::support::attempt("language: British English").codes(), ["bad-value"]);
}

#[test]
fn a_link_to_a_hidden_slide_leads_to_the_next_that_shows() {
    let story = story(
        "
        - slide@first: {hidden: true}
        - slide: {children: {a: {rect: 9, link: '#nowhere'}}}
        - slide@middle: {hidden: true}
        - slide: {children: {a: {rect: 20}}}
        - slide: {children: {a: {rect: 30}}}
        - slide@last: {hidden: true}
        ",
    );
    let links = ["#first", "#middle", "#last", "#nowhere"].map(|name| Link::new(name, &story.0.timeline));
    assert_eq!(links, [Some(0), Some(1), Some(2), None].map(|slide| slide.map(Link::Slide)));
    assert_eq!(story.diagnostics("warning").len(), 1);
}

#[test]
fn plain_notes_keep_their_lines_lists_and_addresses() {
    let notes = "# Say\n**this**, 2 * 3\nand `a<b>`\n\n3. one\n   - [inner](https://example.org)\n4. two\n\nLast";
    let plain = "Say\n\nthis, 2 * 3\nand a<b>\n3. one\n    • inner (https://example.org)\n4. two\n\nLast";
    assert_eq!(without_marks(notes), plain);
}

#[test]
fn each_of_many_photos_comes_to_its_own_page() {
    let folder = Folder::default();
    let shown = [0_u8, 1, 2, 3, 4, 1, 5];
    for photo in shown {
        let pixels = image::RgbImage::from_pixel(32, 32, image::Rgb([50 * photo, 0, 255]));
        pixels.save(folder.path(&format!("{photo}.png"))).unwrap();
    }
    folder
        .story(&shown.map(|photo| format!("- slide: {{children: {{a: {{image: {photo}.png, w: 100}}}}}}\n")).concat());
    run(&folder, "segue export story.yaml -o deck.pdf");
    run(&folder, "pdftoppm -png -r 18 deck.pdf page");
    for (photo, page) in shown.into_iter().zip(1..) {
        Picture::open(&folder.path(&format!("page-{page}.png"))).shows(50, 50, [50 * photo, 0, 255]);
    }
}
