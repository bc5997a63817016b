//! The themes that are part of the program. Their files are in `themes/`.

use std::path::Path;

use crate::source::{FileId, Sources};

macro_rules! themes {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../../themes/", $name, ".yaml")))),+] };
}

const THEMES: [(&str, &str); 7] = themes!("dark", "light", "paper", "terminal", "poster", "dusk", "plain");

pub fn builtin_theme_names() -> impl Iterator<Item = &'static str> {
    THEMES.iter().map(|(name, _)| *name)
}

pub fn is_builtin_theme(name: &str) -> bool {
    builtin_theme_names().any(|known| known == name)
}

/// Adds the text of the built-in theme of this name, if there is one.
pub fn add_builtin_theme(name: &str, sources: &mut Sources) -> Option<FileId> {
    let (_, text) = THEMES.iter().find(|(known, _)| *known == name)?;
    Some(sources.add(Path::new(&format!("{name} (built-in theme)")), text))
}
