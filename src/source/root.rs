//! The folders that a file may read from, so that a stranger's story cannot show or export the reader's own files.

use std::path::{Path, PathBuf};

use super::{Code, Diagnostic, Span};

/// Where a dotLottie archive has its animations and its images, in the first version of the format and in the second.
pub const DOT_LOTTIE_FOLDERS: [[&str; 2]; 2] = [["animations", "images"], ["a", "i"]];

/// The one spelling of a path, without links or `..`, also for a file that does not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |known: &Path| {
        let rest = absolute.strip_prefix(known).ok()?;
        Some(known.canonicalize().ok()?.components().chain(rest.components()).collect())
    };
    absolute.ancestors().find_map(through).unwrap_or_else(|| absolute.clone())
}

/// Where one file may read. All paths are real ones.
#[derive(Clone, Debug)]
pub struct Root {
    /// It counts beside the repository, since it may be below a dot-folder of that.
    folder: PathBuf,
    repository: Option<PathBuf>,
    /// The images of the unpacked dotLottie archive that the file is an animation of.
    images: Option<PathBuf>,
}

impl Root {
    pub fn of(file: &Path) -> Self {
        let file = real_path(file);
        let folder = file.parent().unwrap_or(&file);
        // Many people keep their settings in a repository that is their whole home folder.
        let holds_home = |folder: &Path| std::env::home_dir().is_some_and(|home| real_path(&home).starts_with(folder));
        let repository = folder.ancestors().find(|folder| folder.join(".git").exists());
        let repository = repository.filter(|top| !holds_home(top)).map(Path::to_owned);
        let in_archive = DOT_LOTTIE_FOLDERS.iter().find(|[animations, _]| folder.ends_with(animations));
        let in_archive = in_archive.filter(|_| folder.with_file_name("manifest.json").is_file());
        let images = in_archive.map(|[_, images]| folder.with_file_name(images));
        Self { folder: folder.to_owned(), repository, images }
    }

    /// Refuses `path` unless it is under this root or one of the `allowed` folders. `story` is the file that was opened.
    pub fn check(&self, path: &Path, allowed: &[PathBuf], story: &Path, named_at: Span) -> Result<(), Diagnostic> {
        let real = real_path(path);
        let top = self.repository.as_ref().unwrap_or(&self.folder);
        let is_under = |folder: &PathBuf| {
            let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
            real.strip_prefix(folder).is_ok_and(|rest| !rest.iter().any(is_hidden))
        };
        if [top, &self.folder].into_iter().chain(&self.images).chain(allowed).any(is_under) {
            return Ok(());
        }
        let name = path.display();
        let is_inside = real.starts_with(top);
        let top = top.display();
        let message = if is_inside {
            format!("`{name}` is a dot-file or in a dot-folder, which a story may not read")
        } else if path.is_symlink() {
            format!("`{name}` is a link out of `{top}`, the folder that this file may read")
        } else {
            format!("`{name}` is outside `{top}`, the folder that this file may read")
        };
        let needed = real.parent().filter(|folder| is_under(&folder.to_path_buf())).unwrap_or(&real).display();
        let story_folder = Self::of(story).folder;
        let hint = if self.repository.is_none() && self.folder.starts_with(&story_folder) && is_under(&story_folder) {
            format!(
                "outside a git repository, each file reads only under its own folder: move it there, pass it from the \
                 story as a param, run `git init` in `{}`, or add `--allow {needed}`",
                story_folder.display()
            )
        } else {
            format!("copy it here, or if you trust this story, add `--allow {needed}` or list that in SEGUE_ALLOW")
        };
        Err(Diagnostic::error(Code::OutsideRoot, named_at, message).hint(hint))
    }
}
