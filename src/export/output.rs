//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::ExportError;

/// Writes beside `path` and then renames, so that an earlier file survives a failure. Missing folders are made.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), ExportError> {
    let attempt = || {
        // A link is written through, not replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().prefix(".segue-").make_in(folder, |name| File::create_new(name))?;
        let mut out = BufWriter::new(draft.as_file());
        write(&mut out)?;
        out.flush()?;
        drop(out);
        draft.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    attempt().map_err(|source| ExportError::Write { path: path.to_owned(), source })
}
