//! The stories that a file is a part of. A sprite file or a chapter takes its theme from them, so it cannot be judged alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::symbols::{Workspace, files_named};
use crate::source::{Span, real_path};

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
    path.extension().is_some_and(|end| end == "yaml" || end == "yml")
}

fn neighbours(file: &Path) -> impl Iterator<Item = PathBuf> {
    file.ancestors().skip(1).take(FOLDERS).flat_map(move |folder| {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| is_story_file(path)).take(MAX_FILES_IN_A_FOLDER).map(|path| real_path(&path))
    })
}

fn uses(user: &Path, part: &Path, workspace: &mut Workspace) -> bool {
    let stem = part.file_stem().unwrap_or_default().to_string_lossy();
    // Most neighbours never mention it, and need no parsing.
    if !workspace
        .sources
        .read_story(user, Span::default())
        .is_ok_and(|file| workspace.sources.text(file).contains(&*stem))
    {
        return false;
    }
    let mut named = Vec::new();
    workspace.open(user).iter().for_each(|root| files_named(root, &mut named));
    let names: BTreeSet<(&str, Span)> = named
        .iter()
        .filter(|entry| entry.key.contains(&*stem))
        .map(|entry| (&*entry.key, Span::new(entry.key_span.file, 0..0)))
        .collect();
    names.into_iter().any(|(name, at)| real_path(&workspace.sources.find_yaml(at, name)) == part)
}
