//! The examples in the manual, and the stories that ship.
//!
//! Every `yaml` block must compile. After the language, `file=NAME` saves any block for the page's other examples,
//! `error=CODE` expects that error, and `not-a-story` marks YAML that is meant for another program.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Folder, Story};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn files_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let (mut folders, mut files) = (vec![Path::new(ROOT).join(folder)], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()) {
            if path.is_dir() { &mut folders } else { &mut files }.push(path);
        }
    }
    files.retain(|path| extension.is_empty() || path.extension().is_some_and(|own| own == extension));
    files
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = files_under("docs", "md").into_iter().chain([Path::new(ROOT).join("README.md")]);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
}

#[test]
fn examples_compile() {
    for (page, text) in pages() {
        let mut events = Parser::new(&text);
        let mut blocks = Vec::new();
        while let Some(event) = events.next() {
            if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
                let text = events
                    .by_ref()
                    .map_while(|event| if let Event::Text(text) = event { Some(text.into_string()) } else { None });
                blocks.push((info.into_string(), text.collect::<String>()));
            }
        }
        let folder = Folder::default();
        for file in files_under("docs/examples", "") {
            folder.bytes(file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
        }
        let option =
            |info: &str, name: &str| info.split(' ').find_map(|word| word.strip_prefix(name).map(str::to_owned));
        for (info, text) in &blocks {
            option(info, "file=").map(|name| folder.bytes(&name, text));
        }
        for (info, text) in blocks.iter().filter(|(info, _)| info.starts_with("yaml") && !info.contains("not-a-story"))
        {
            let story = Story::open(&folder.bytes(&option(info, "file=").unwrap_or("example.yaml".to_owned()), text));
            assert_eq!(
                story.codes(),
                Vec::from_iter(option(info, "error=")),
                "in {}:\n{}",
                page.display(),
                story.report()
            );
        }
    }
}

#[test]
fn links_lead_somewhere() {
    for (page, text) in pages() {
        for event in Parser::new(&text) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
                && let Some(file) = dest_url.split('#').next().filter(|file| !file.is_empty() && !file.contains("://"))
            {
                assert!(page.with_file_name(file).exists(), "{} links to {file}", page.display());
            }
        }
    }
}

#[test]
fn the_stories_have_no_diagnostics_and_draw_at_every_stop() {
    for path in files_under("stories", "yaml") {
        let story = Story::open(&path);
        // A sprite file may need the theme of the story that uses it.
        if path.components().any(|part| part.as_os_str() == "sprites") {
            continue;
        }
        assert_eq!(story.report(), "");
        for stop in 0..story.0.timeline.stops.len() {
            assert!(story.state_at(&story.at_stop(stop))["sprites"].is_object());
        }
    }
}
