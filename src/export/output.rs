//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::ExportError;
use super::interrupt::unfinished;
use crate::source::{Sources, real_path};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Refuses, before any work is done, to replace a file that the story reads or one that is read-only.
pub fn check_targets(targets: impl IntoIterator<Item = PathBuf>, sources: &Sources) -> Result<(), ExportError> {
    let inputs: FxHashSet<PathBuf> = sources.wanted().map(real_path).collect();
    for target in targets {
        let Some(found) = target.metadata().ok().filter(|found| found.is_file()) else { continue };
        if inputs.contains(&real_path(&target)) {
            return Err(ExportError::IsInput(target));
        }
        // A rename needs no right to the file that it replaces, and an administrator has every right.
        let is_denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
        if found.permissions().readonly() || File::options().write(true).open(&target).is_err_and(is_denied) {
            return Err(ExportError::ReadOnly(target));
        }
    }
    Ok(())
}

/// A hidden folder for unfinished files. It is removed when dropped, and by an interrupt.
pub struct Drafts(PathBuf);

impl Drafts {
    /// Makes it on the file system where `target` will be, so that a draft gets there in one step.
    pub fn beside(target: &Path) -> io::Result<Self> {
        let target = std::path::absolute(through_links(target))?;
        let parent = match fs::metadata(&target) {
            Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => std::env::temp_dir(),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => target.ancestors().skip(1).find(|folder| folder.exists()).ok_or(ErrorKind::NotFound)?.to_owned(),
        };
        let mut unfinished = unfinished();
        // A `TempDir` would put its random name in the error.
        let made = tempfile::Builder::new()
            .prefix(".segue-")
            .disable_cleanup(true)
            .make_in(parent, |name| fs::create_dir(name))?;
        let folder = made.path().to_owned();
        unfinished.folders.push(folder.clone());
        Ok(Self(folder))
    }

    pub fn path(&self, draft: usize) -> PathBuf {
        self.0.join(draft.to_string())
    }

    pub fn create(&self, draft: usize) -> io::Result<File> {
        // A new file would keep an interrupt from removing the folder.
        let _unfinished = unfinished();
        File::create_new(self.path(draft))
    }

    /// Moves each draft to its target, making any missing folders, and then removes the `leftovers`. An interrupt comes
    /// before all of that or after.
    pub fn publish(
        self,
        targets: impl IntoIterator<Item = (usize, PathBuf)>,
        leftovers: &[PathBuf],
    ) -> Result<(), ExportError> {
        let mut held = None;
        for (draft, target) in targets {
            let (draft, place) = (self.path(draft), through_links(&target));
            let published = match fs::metadata(&place) {
                // A device or a named pipe is written to, not replaced. That can take for ever, so Ctrl-C must work.
                Ok(found) if !found.is_file() => {
                    held = None;
                    pour(&draft, &place)
                }
                earlier => {
                    held.get_or_insert_with(unfinished);
                    // Not every file system has permissions.
                    _ = earlier.and_then(|earlier| fs::set_permissions(&draft, earlier.permissions()));
                    place.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(&draft, &place))
                }
            };
            published.map_err(ExportError::writing(&target))?;
        }
        leftovers.iter().try_for_each(|leftover| fs::remove_file(leftover).map_err(ExportError::writing(leftover)))
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        _ = fs::remove_dir_all(&self.0);
        unfinished.folders.retain(|folder| *folder != self.0);
    }
}

fn pour(draft: &Path, device: &Path) -> io::Result<()> {
    io::copy(&mut File::open(draft)?, &mut File::options().write(true).open(device)?).map(drop)
}

/// A link is written through, not replaced, even if nothing is at its other end yet.
fn through_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// Has `fill` write the empty file at the path that it is given, which then takes the place of `target`.
pub fn make_whole(
    target: &Path,
    fill: impl FnOnce(&Path, &File) -> Result<(), ExportError>,
) -> Result<(), ExportError> {
    let failed = ExportError::writing(target);
    let drafts = Drafts::beside(target).map_err(failed)?;
    let file = drafts.create(0).map_err(failed)?;
    fill(&drafts.path(0), &file)?;
    // Some file systems only now find that they are full.
    file.sync_data().map_err(failed)?;
    drop(file);
    drafts.publish([(0, target.to_owned())], &[])
}

pub fn write_whole(
    target: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), ExportError>,
) -> Result<(), ExportError> {
    make_whole(target, |_, file| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush().map_err(ExportError::writing(target))
    })
}

pub fn write_bytes(target: &Path, bytes: &[u8]) -> Result<(), ExportError> {
    write_whole(target, |out| out.write_all(bytes).map_err(ExportError::writing(target)))
}
