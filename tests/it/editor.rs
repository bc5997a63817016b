//! `new`, `schema`, `completions` and the reference page.

use std::path::{Path, PathBuf};
use std::process::Command;

use segue::editor::{reference, shapes_story};
use segue::source::{Content, Node, Sources, Span, Style, parse_yaml};
use segue::sprite::KINDS;
use serde_json::Value as Json;

use crate::docs::{files_under, valid_yaml_examples};
use crate::support::{Folder, Picture, Story};

const VALIDATE: &str = include_str!("validate.py");

/// As a YAML 1.2 library reads it.
fn json(node: &Node) -> Json {
    match &node.content {
        Content::List(items) => items.iter().map(json).collect(),
        Content::Map(entries) => entries.iter().map(|entry| (entry.key.to_string(), json(&entry.value))).collect(),
        Content::Text(text, Style::Plain) => text.parse().unwrap_or_else(|_| Json::from(&**text)),
        _ => node.text().into(),
    }
}

fn schema_faults(files: &[PathBuf]) -> Vec<String> {
    let folder = Folder::default();
    let schema = folder.bytes("schema.json", folder.run(&["schema"]).stdout);
    let as_json = |(index, path): (usize, &PathBuf)| {
        let mut sources = Sources::default();
        let file = sources.read_story(path, Span::default()).unwrap();
        let name = format!("{index}/{}.json", path.file_stem().unwrap().display());
        folder.bytes(&name, json(&parse_yaml(&sources, file).unwrap()).to_string())
    };
    let files = files.iter().enumerate().map(as_json);
    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    let output = Command::new(python).args(["-c", VALIDATE]).arg(schema).args(files).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

fn saved(folder: &Folder, texts: &[&str]) -> Vec<PathBuf> {
    texts.iter().enumerate().map(|(index, text)| folder.file(&format!("{index}.yaml"), text)).collect()
}

#[test]
fn every_story_fits_the_schema() {
    let stories = files_under("stories", "yaml");
    assert_eq!(schema_faults(&stories), vec![""; stories.len()]);
}

#[test]
fn every_example_in_the_manual_fits_the_schema() {
    let examples = valid_yaml_examples();
    let texts: Vec<&str> = examples.iter().map(String::as_str).collect();
    let faults = schema_faults(&saved(&Folder::default(), &texts));
    let refused: Vec<_> = texts.iter().zip(&faults).filter(|(_, fault)| !fault.is_empty()).collect();
    assert_eq!((refused, faults.len()), (vec![], texts.len()));
}

#[test]
fn the_schema_takes_the_rarer_spellings() {
    let folder = Folder::default();
    folder.file("card.yaml", "params: {text: Hi}\nsize: 9x9");
    let shapes = shapes_story();
    let texts = [
        "",
        &shapes,
        "- create@a: {chart: pie, data: {A: 1}}\n- create@b: {table: {data: [[a], [1]]}}\n- create@c: {code: 1, steps: [{highlight: 1}]}",
        "- create@a: {math: '\\part{p}{x}', colors: {p: red}}\n- set: {a.colors.p: blue}",
        "- create@a: rect\n- pause\n- pause:\n- destroy@a: {with: 1s}",
        "- create@a: {fill: red, rect: {w: 20px, h: '9'}}\n  with: {spring: 1, bounce: 20%}\n  enter: {y: +=9}",
        "- create@a: {./card: , text: Yes, x: 1}\n- set@a: {anchor: [0, 1], scale: 2, visible: true}",
        "- for@i: {in: 2, do: [{create@a$(i): {value: $i}}, {set: {a$(i).value: 1}}]}\n- set: {camera.zoom: 2}",
        "- parallel: [[{wait: 1s}], {wait: 2}]\n- set@camera: {x: 1, with: {tween: 1s, easing: [0, 0, 1, 1], repeat: 2}}",
        "styles: {m: {children: {t: {text: A}}}}\nstory:\n- slide: {style: m, children: {t: B}}\n- slide: {children: {t: {x: 1}}}\n  style: m",
        "- create@a: {math: '\\part{p}{x}', parts: {p: {scale: 2}}, shadow: {y: 2}}\n- set: {a.p.color: blue, pairing: none}\n- pause: {notes: Hi, hold: 2s}",
        "vars: {p: {rect: 9}}\ndefaults: {rect: {fill: red}, ./card: {text: A}}\nchildren: {a: $p, b: {line: [a, [0, 0]], endArrow: true}}",
    ];
    let files = saved(&folder, &texts);
    files.iter().for_each(|file| _ = Story::open(file).valid());
    assert_eq!(schema_faults(&files), vec![""; texts.len()]);
}

#[test]
fn the_schema_refuses_misspellings() {
    let texts = [
        "- create@a: {star: 100, pionts: 6}",
        "- create@a: {star: {pionts: 6}}",
        "- create@a: {rect: 100, points: 6}",
        "- create@a: {recct: 100}",
        "- create: {rect: 100}",
        "- craete@a: {rect: 100}",
        "- create@a: {rect: 100, cap: rund}",
        "- create@a: {rect: 100, x: left}",
        "- create@a: {rect: 100, enter: {opcity: 0}}",
        "- create@a: {layer: 100, children: {b: {txet: Hi}}}",
        "- slide: {children: {b: {text: Hi, fontsize: 9}}}",
        "- slide: {children: {b: {txet: Hi}}}",
        "- slide: {chidren: {}}",
        "- set: {a.opcity: 1}",
        "- set: {a$(i).opcity: 1}",
        "- set: {a.x: 1, with: {tween: 1s, easing: ease-ot}}",
        "- set: {a.x: 1, with: {twen: 1s}}",
        "- wait: 1s\n  with: 1s",
        "- for@i: {in: 3, do: [{wiat: 1s}]}",
        "- puase",
        "- pause: {vioce: a.wav}",
        "- set: {a.x: 1, pairing: outlin}",
        "- create@a: {rect: 100, shadow: {blurr: 9}}",
        "- create@a: {rect: 100, fill: {form: [0, 0]}}",
        "- create@a: {math: x, parts: {p: {colour: red}}}",
        "titel: Hi",
        "defaults: {text: {fontsize: 9}}",
    ];
    let faults = schema_faults(&saved(&Folder::default(), &texts));
    let passed: Vec<_> = texts.iter().zip(&faults).filter(|(_, fault)| fault.is_empty()).collect();
    assert_eq!((passed, faults.len()), (vec![], texts.len()));
}

#[test]
fn a_new_story_is_clean_and_is_never_overwritten_unasked() {
    let folder = Folder::default();
    assert!(folder.run(&["new", "talks/first", "--yaml"]).status.success());
    let story = Story::open(&folder.path("talks/first/story.yaml"));
    assert_eq!((story.report().as_str(), story.0.timeline.stops.len()), ("", 3));

    let theme = folder.bytes("mine/theme.yaml", "# mine");
    let refused = folder.run(&["new", "mine", "--yaml"]);
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("--force"));
    assert_eq!(std::fs::read_to_string(&theme).unwrap(), "# mine");
    assert!(!folder.path("mine/story.yaml").exists());
    assert!(folder.run(&["new", "mine", "--yaml", "--force"]).status.success());
    assert!(std::fs::read_to_string(&theme).unwrap().contains("vars:"));
}

/// Its `yml` blocks are the pieces that the reader adds to the end of the starter.
#[test]
fn the_tutorial_can_be_followed() {
    let folder = Folder::default();
    assert!(folder.run(&["new", ".", "--yaml"]).status.success());
    let (mut text, mut last) = (std::fs::read_to_string(folder.path("story.yaml")).unwrap(), None);
    for block in include_str!("../../docs/tutorial.md").split("```yml\n").skip(1) {
        text += block.split("```").next().unwrap();
        assert_eq!(last.insert(folder.story(&text)).report(), "");
    }
    let story = last.unwrap();
    assert_eq!(story.state_at(&story.at_stop(4))["sprites"]["count"]["shown"]["text"], "4,300");
}

#[test]
fn bash_completes_commands() {
    let folder = Folder::default();
    let script = folder.bytes("segue.bash", folder.run(&["completions", "bash"]).stdout);
    let ask = r#"source "$0"; COMP_WORDS=(segue sch); COMP_CWORD=1; _segue segue sch segue; echo "${COMPREPLY[@]}""#;
    assert_eq!(Command::new("bash").args(["-c", ask]).arg(script).output().unwrap().stdout, b"schema\n");
    assert_eq!(folder.run(&["completions", "dos"]).status.code(), Some(2));
}

#[test]
fn the_reference_is_current() {
    let [page, picture] =
        ["reference.md", "shapes.png"].map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name));
    let folder = Folder::default();
    let shapes = folder.story(&shapes_story());
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(&page, reference()).unwrap();
        assert!(
            folder.run(&["frame", "story.yaml", "--renderer", "cpu", "-o", picture.to_str().unwrap()]).status.success()
        );
    }
    let text = std::fs::read_to_string(page).unwrap();
    let is_current = text == reference() && Picture::open(&picture).differing(&shapes.frame(0.0), 128) < 40;
    assert!(is_current, "the reference is out of date: run `UPDATE_REFERENCE=1 cargo test --test it reference`");
    assert!(KINDS.iter().all(|kind| text.contains(&format!("\n### {}\n", kind.name()))));
    assert!(text.contains("| `points` † | whole number from 2 | `5` | morphs | How many points it has. |"));
}
