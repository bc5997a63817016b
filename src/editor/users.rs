//! The stories that a file is a part of. A sprite file or a chapter takes its theme from them, so it cannot be judged alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};

use super::symbols::{Workspace, files_named};
use crate::compile::is_builtin_theme;
use crate::deck::is_deck;
use crate::source::{FileId, Node, Span, real_path};

/// How many folders are searched: a file's own, and those above it.
const FOLDERS: usize = 3;
const MAX_FILES_IN_A_FOLDER: usize = 200;

/// The outermost files that use `file`, among `open` ones and its neighbours. If nothing uses it, that is itself.
pub fn stories_of<'a>(
    file: &Path,
    open: impl Iterator<Item = &'a Path> + Clone,
    workspace: &mut Workspace,
) -> Vec<PathBuf> {
    let (mut stories, mut pending, mut seen) = (Vec::new(), vec![file.to_owned()], BTreeSet::from([file.to_owned()]));
    while let Some(part) = pending.pop() {
        let mut users: BTreeSet<PathBuf> = open.clone().map(Path::to_owned).chain(neighbours(&part)).collect();
        users.retain(|user| *user != part && uses(user, &part, workspace));
        if users.is_empty() {
            stories.push(part);
        }
        pending.extend(users.into_iter().filter(|user| seen.insert(user.clone())));
    }
    // Files that use one another in a circle have no outermost one.
    if stories.is_empty() { vec![file.to_owned()] } else { stories }
}

pub fn is_story_file(path: &Path) -> bool {
    is_deck(path) || path.extension().is_some_and(|end| end == "yaml" || end == "yml")
}

fn neighbours(file: &Path) -> impl Iterator<Item = PathBuf> {
    file.ancestors().skip(1).take(FOLDERS).flat_map(move |folder| {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| is_story_file(path)).take(MAX_FILES_IN_A_FOLDER).map(|path| real_path(&path))
    })
}

fn uses(user: &Path, part: &Path, workspace: &mut Workspace) -> bool {
    let stem = part.file_stem().unwrap_or_default().to_string_lossy();
    let sources = &mut workspace.sources;
    // Most neighbours never mention it, and need no parsing.
    let Some(file) = sources.read_story(user, Span::default()).ok().filter(|file| sources.text(*file).contains(&*stem))
    else {
        return false;
    };
    let mut names = names_of_files(file, workspace);
    names.retain(|name| name.contains(&*stem));
    names.iter().any(|name| real_path(&workspace.sources.find_yaml(Span::new(file, 0..0), name)) == part)
}

/// The names by which a file may take in others: as types, by `include`, as its theme, or as a deck's pictures.
fn names_of_files(file: FileId, workspace: &mut Workspace) -> BTreeSet<String> {
    let path = workspace.sources.path(file).to_owned();
    let root = workspace.open(&path).unwrap_or_default();
    let mut named = Vec::new();
    files_named(&root, &mut named);
    let mut names: BTreeSet<String> = named.iter().map(|entry| entry.key.to_string()).collect();
    names.extend(root.get("theme").and_then(Node::text).filter(|name| !is_builtin_theme(name)).map(String::from));
    if is_deck(&path) {
        names.extend(Parser::new(workspace.sources.text(file)).filter_map(|event| match event {
            Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
            _ => None,
        }));
    }
    names
}
