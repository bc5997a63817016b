//! Compressed files, which may be far larger than they look.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use super::{Code, Diagnostic, MAX_FILE_BYTES, Span};

/// All that a decompressor gives, unless that is more than a file may be.
pub fn unpacked(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "unpacked, it is larger than 64 MiB"));
    }
    Ok(bytes)
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// The content of a file that may or may not be gzipped.
pub fn gunzipped(bytes: &[u8]) -> io::Result<Cow<'_, [u8]>> {
    Ok(if is_gzip(bytes) { unpacked(flate2::read::GzDecoder::new(bytes))?.into() } else { bytes.into() })
}

/// The error for a file that cannot be unpacked.
pub fn unpacking_error(path: &Path, named_at: Span, error: &io::Error) -> Diagnostic {
    let is_large = error.kind() == io::ErrorKind::FileTooLarge;
    let (code, hint) = if is_large { (Code::Limit, "make it smaller") } else { (Code::BadValue, "export it again") };
    Diagnostic::error(code, named_at, format!("cannot unpack `{}`: {error}", path.display())).hint(hint)
}
