//! PPTX, read back, validated, and drawn by LibreOffice.

use std::io::Read;
use std::process::Command;

use usvg::roxmltree::{Document, Node};

use crate::export::{run, succeeded, with_story};
use crate::export_pages::TALK;
use crate::export_vector::sampler;
use crate::support::{Folder, Picture};

/// The text of the parts of `deck.pptx` whose names start so.
pub fn parts(folder: &Folder, prefix: &str) -> Vec<String> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(folder.path("deck.pptx")).unwrap()).unwrap();
    let read = |index| {
        let mut file = archive.by_index(index).ok()?;
        let mut text = String::new();
        file.enclosed_name()?.to_str()?.starts_with(prefix).then(|| file.read_to_string(&mut text))?.ok()?;
        Some(text)
    };
    (0..).take(1000).filter_map(read).collect()
}

fn all<'a, 'x>(node: Node<'a, 'x>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |node| node.tag_name().name() == tag)
}

/// The text of each paragraph.
fn paragraphs(node: Node) -> Vec<String> {
    all(node, "p").map(|paragraph| all(paragraph, "t").filter_map(|run| run.text()).collect()).collect()
}

fn named<'a, 'x>(slide: &'a Document<'x>, name: &str) -> Node<'a, 'x> {
    all(slide.root(), "cNvPr")
        .find(|node| node.attribute("name") == Some(name))
        .expect(name)
        .ancestors()
        .nth(2)
        .unwrap()
}

fn attributes<'a>(node: Node<'a, '_>, tag: &'a str, name: &str) -> Vec<&'a str> {
    all(node, tag).filter_map(|node| node.attribute(name)).collect()
}

#[test]
fn slides_have_real_text_tables_shapes_and_morph() {
    let folder = with_story(TALK);
    run(&folder, "segue export story.yaml -o deck.pptx");
    assert!(!parts(&folder, "").concat().contains("Whisper") && !parts(&folder, "").concat().contains("Confidential"));
    run(&folder, "segue export story.yaml -o deck.pptx --notes");
    assert!(parts(&folder, "ppt/notesSlides/notes").concat().contains("Whisper this"));
    let files = parts(&folder, "ppt/slides/slide");
    let slides: Vec<_> = files.iter().map(|file| Document::parse(file).unwrap()).collect();
    let [intro, figures, code] = &slides[..] else { panic!("{} slides", slides.len()) };

    assert_eq!(attributes(named(intro, "!!title"), "ph", "type"), ["title"]);
    let list = named(intro, "!!left");
    assert_eq!(paragraphs(list), ["first thing", "inner", "second"]);
    assert_eq!(
        [attributes(list, "pPr", "lvl"), attributes(list, "buAutoNum", "startAt")],
        [vec!["0", "1", "0"], vec!["1", "1"]]
    );
    assert_eq!(attributes(list, "rPr", "b").len(), 1);
    assert!(attributes(list, "latin", "typeface").iter().all(|font| *font == "Arial"));
    assert_eq!(all(named(intro, "!!right"), "hlinkClick").count(), 2);
    let targets = parts(&folder, "ppt/slides/_rels/slide1").concat();
    assert!(targets.contains("\"slide3.xml\"") && targets.contains("mailto:") && !targets.contains("javascript"));

    assert_eq!(attributes(named(intro, "!!logo"), "prstGeom", "prst"), ["ellipse"]);
    assert_eq!(all(named(figures, "!!logo"), "custGeom").count(), 1);
    assert_eq!(
        all(named(figures, "!!plans"), "tr").map(paragraphs).collect::<Vec<_>>(),
        [["Plan", "Users"], ["Team", "12"], ["Starter", "345"]]
    );
    assert_eq!(named(figures, "!!sum").tag_name().name(), "pic");
    assert_eq!(paragraphs(named(code, "!!code")), ["def total(basket):", "    return 1", "1", "2"]);
    for slide in &slides {
        // The validator misses both.
        let ids = attributes(slide.root(), "cNvPr", "id");
        assert_eq!(ids.len(), ids.iter().collect::<std::collections::HashSet<_>>().len());
        assert_eq!(
            (attributes(slide.root(), "morph", "option"), all(slide.root(), "fade").count()),
            (vec!["byObject"], 1)
        );
    }
}

#[test]
fn a_markdown_table_is_a_table_in_every_document() {
    let table = "| Plan | Users |\n|---|--:|\n| **Team** | 12<br>more |\n| | |\n| $x^2$ each | 345 |";
    let folder = with_story(&format!(
        "- slide: {{children: {{t: {{markdown: {table:?}, fontSize: 20}}}}}}\n\
         - slide: {{children: {{t: {{markdown: {:?}, fontSize: 20}}}}}}",
        "Before\n\n| a | b |\n|---|---|\n| c | d |\n\n- After\n\n  | e |\n  |---|"
    ));
    for format in ["pptx", "html", "pdf"] {
        run(&folder, &format!("segue export story.yaml -o deck.{format} --fps 2"));
    }
    let files = parts(&folder, "ppt/slides/slide");
    let [alone, mixed] = [0, 1].map(|slide| Document::parse(&files[slide]).unwrap());
    let rows = |table: Node| all(table, "tr").map(|row| paragraphs(row).join("|")).collect::<Vec<_>>();
    assert_eq!(rows(alone.root()), ["Plan|Users", "Team|12|more", "|", "|345"]);
    assert_eq!(attributes(all(alone.root(), "tr").next().unwrap(), "pPr", "algn"), ["l", "r"]);
    // The words beside a formula lie over their cell.
    assert_eq!(paragraphs(named(&alone, "!!t")).concat().trim(), "each");
    assert_eq!(rows(named(&mixed, "!!t table 1")), ["a|b", "c|d"]);
    assert_eq!(rows(named(&mixed, "!!t table 2")), ["e"]);
    assert_eq!(paragraphs(named(&mixed, "!!t")), ["Before", "After"]);
    assert_eq!(all(mixed.root(), "sp").count(), 2, "the rules are borders");

    let page = std::fs::read_to_string(folder.path("deck.html")).unwrap();
    assert_eq!(["<table>", "<tr>", "<th>", "<td>"].map(|tag| page.matches(tag).count()), [3, 7, 5, 8]);
    let tags = String::from_utf8(run(&folder, "pdfinfo -struct deck.pdf")).unwrap();
    let count = |tag: &str| tags.lines().filter(|line| line.trim().split([' ', ':']).next() == Some(tag)).count();
    assert_eq!(["Table", "TR", "TH", "TD"].map(count), [3, 7, 5, 8]);
}

#[test]
fn decks_are_valid_and_libreoffice_draws_the_story() {
    let (talk, sampler) = (with_story(TALK), sampler());
    run(&talk, "segue export story.yaml -o talk.pptx --notes");
    run(&sampler, "segue export story.yaml -o sampler.pptx");
    let decks = [talk.path("talk.pptx"), sampler.path("sampler.pptx")];
    for deck in &decks {
        let python = std::env::var("PYTHON").unwrap_or("python3".to_owned());
        let verdict = Command::new(python).args(["-m", "openxml_audit.cli"]).arg(deck).output().unwrap();
        let report = [&verdict.stdout[..], &verdict.stderr].concat();
        assert!(verdict.status.success() && !report.is_empty(), "{}", String::from_utf8_lossy(&report));
    }
    let mut office = Command::new("soffice");
    office.arg(format!("-env:UserInstallation=file://{}", talk.path("profile").display()));
    succeeded(
        office
            .args(["--headless", "--convert-to", "pdf", "--outdir"])
            .arg(talk.path("."))
            .args(&decks)
            .output()
            .unwrap(),
    );
    for (name, folder, stops) in [("talk", &talk, &[1, 4][..]), ("sampler", &sampler, &[1, 2, 3])] {
        run(&talk, &format!("pdftoppm -png -r 48 {name}.pdf {name}"));
        for (page, stop) in (1..).zip(stops) {
            run(folder, &format!("segue frame story.yaml --stop {stop} -o expected.png"));
            // Coarsely, since the fonts differ.
            let [mut drawn, mut expected] = [talk.path(&format!("{name}-{page}.png")), folder.path("expected.png")]
                .map(|path| Picture {
                    width: 16,
                    rgba: image::open(path).unwrap().thumbnail_exact(16, 12).into_rgba8().into_raw(),
                });
            // Text takes the first colour of its gradient, so the lower half of that slide is left out.
            if (name, *stop) == ("sampler", 2) {
                [&mut drawn, &mut expected].into_iter().for_each(|picture| picture.rgba.truncate(16 * 6 * 4));
            }
            assert_eq!(drawn.differing(&expected, 56), 0, "{name}, stop {stop}");
        }
    }
}

#[test]
fn a_slide_keeps_its_transition() {
    let folder = with_story("- slide: {transition: none}\n- slide: {transition: push-up}\n- slide: {transition: fade}");
    run(&folder, "segue export story.yaml -o deck.pptx");
    let effect = |file: &String| {
        let slide = Document::parse(file).unwrap();
        let effect = all(slide.root(), "transition").next()?.first_child()?;
        Some(format!("{} {}", effect.tag_name().name(), effect.attribute("dir").unwrap_or_default()))
    };
    let effects: Vec<_> = parts(&folder, "ppt/slides/slide").iter().map(effect).collect();
    assert_eq!(effects, [None, Some("push u".to_owned()), Some("fade ".to_owned())]);
}

#[test]
fn text_keeps_its_gradient() {
    let folder = with_story("- create@a: {text: Shaded, color: 'linear-gradient(90deg, red, lime, blue)'}");
    run(&folder, "segue export story.yaml -o deck.pptx");
    let files = parts(&folder, "ppt/slides/slide");
    let slide = Document::parse(&files[0]).unwrap();
    let style = all(slide.root(), "rPr").next().unwrap();
    let colors = attributes(style, "srgbClr", "val");
    assert_eq!((colors.len(), colors[1], attributes(style, "lin", "ang")), (3, "00FF00", vec!["0"]));
}
