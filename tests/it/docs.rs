//! The examples in the manual, and the stories that ship.
//!
//! Every `yaml` and `markdown` block must compile. After the language, `file=NAME` saves any block for other examples,
//! `error=CODE` expects that error, and `not-a-story` marks YAML that is meant for another program. `picture=0,0.5,1`
//! makes the page's picture in `docs/pictures` from the frames at those shares of the story's length; [`picture`] has
//! the other kinds.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use segue::document::{self, Paging};
use segue::player::{Playback, Preview, Revision, StartAt, Talk, WindowRole};
use segue::scene::{MorphCache, Viewport};
use winit::keyboard::NamedKey;

use crate::pictures::{assert_folder_holds, side_by_side, strip};
use crate::support::{Folder, Picture, Story};
use crate::transport_modes::Rig;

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

fn is_story(info: &str) -> bool {
    (info.starts_with("yaml") || info.starts_with("markdown")) && !info.contains("not-a-story")
}

fn picture(kind: &str, Story(story): Story) -> Picture {
    let timeline = &story.timeline;
    match kind {
        "pages" => side_by_side(timeline, &document::pages(timeline, Paging::Slides), |page, viewport| {
            page.paint(timeline, viewport, &mut MorphCache::default())
        }),
        "preview" => {
            let mut rig = Rig::new(Preview::new(Playback::new(Revision::new(story), StartAt::Beginning, false)));
            rig.view.viewport = Viewport { width: 800, height: 450 };
            rig.wait(5.0).picture()
        }
        "presenter-view" => {
            let mut rig = Rig::new(Talk::new(Playback::new(Revision::new(story), StartAt::Beginning, false)));
            rig.view.role = WindowRole::Presenter;
            rig.view.viewport = Viewport { width: 960, height: 570 };
            let mut picture = rig.wait(5.0).press(NamedKey::Space).wait(75.0).picture();
            // The time of day, in the top right corner, is painted out.
            let ground = picture.pixel(959, 20);
            for row in picture.rgba.chunks_mut(960 * 4).take(70).skip(8) {
                row[820 * 4..].as_chunks_mut().0.fill(ground);
            }
            picture
        }
        shares => strip(timeline, &shares.split(',').map(|share| share.parse().unwrap()).collect::<Vec<_>>()),
    }
}

/// Each block's info string and text.
fn fenced_blocks(page: &str) -> Vec<(String, String)> {
    let mut events = Parser::new(page);
    let mut blocks = Vec::new();
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            let text = events
                .by_ref()
                .map_while(|event| if let Event::Text(text) = event { Some(text.into_string()) } else { None });
            blocks.push((info.into_string(), text.collect::<String>()));
        }
    }
    blocks
}

pub fn valid_yaml_examples() -> Vec<String> {
    let is_valid = |info: &str| info.starts_with("yaml") && is_story(info) && !info.contains("error=");
    pages()
        .flat_map(|(_, page)| fenced_blocks(&page))
        .filter(|(info, _)| is_valid(info))
        .map(|(_, text)| text)
        .collect()
}

#[test]
fn examples_compile_and_look_as_shown() {
    let mut pictures = Vec::new();
    for (page, text) in pages() {
        let blocks = fenced_blocks(&text);
        let folder = Folder::default();
        for file in files_under("docs/examples", "") {
            folder.bytes(file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
        }
        let option =
            |info: &str, name: &str| info.split(' ').find_map(|word| word.strip_prefix(name).map(str::to_owned));
        for (info, text) in &blocks {
            option(info, "file=").map(|name| folder.bytes(&name, text));
        }
        for (info, text) in blocks.iter().filter(|(info, _)| is_story(info)) {
            let name = if info.starts_with("yaml") { "example.yaml" } else { "example.md" };
            let story = Story::open(&folder.bytes(&option(info, "file=").unwrap_or(name.to_owned()), text));
            assert_eq!(
                story.codes(),
                Vec::from_iter(option(info, "error=")),
                "in {}:\n{}",
                page.display(),
                story.report()
            );
            if let Some(kind) = option(info, "picture=") {
                pictures.push((page.file_stem().unwrap().display().to_string(), picture(&kind, story)));
            }
        }
    }
    assert_folder_holds("docs/pictures", &pictures);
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

/// The stories that ship, without the sprite files and themes that they use.
pub fn stories() -> Vec<PathBuf> {
    let is_part =
        |path: &PathBuf| path.ends_with("theme.yaml") || path.iter().rev().take(2).any(|part| part == "sprites");
    files_under("stories", "yaml")
        .into_iter()
        .filter(|path| !is_part(path))
        .chain(files_under("stories/talk", "md"))
        .collect()
}

#[test]
fn the_stories_and_themes_have_no_diagnostics() {
    // A sprite file may need the theme of the story that uses it.
    let paths = [files_under("stories", "yaml"), files_under("stories", "md")].concat();
    for path in paths.iter().filter(|path| !path.parent().unwrap().ends_with("sprites")) {
        assert_eq!(Story::open(path).report(), "");
    }
}
