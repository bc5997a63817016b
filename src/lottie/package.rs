//! Animations in packages: a dotLottie archive (`.lottie`), and a Telegram sticker (`.tgs`), which is gzipped JSON.

use std::io::{self, Cursor};
use std::path::Path;

use zip::ZipArchive;

use crate::source::{DOT_LOTTIE_FOLDERS, FileId, Result, Sources, Span, gunzipped, unpacked, unpacking_error};

pub struct DotLottie(ZipArchive<Cursor<Vec<u8>>>);

/// Whether a file's name says that it is a packed animation.
pub fn is_package(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("lottie") || end.eq_ignore_ascii_case("tgs"))
}

/// Reads a story or an animation. The text of a package is the JSON of its animation.
pub fn read_text(sources: &mut Sources, path: &Path, named_at: Span) -> Result<FileId> {
    if !is_package(path) {
        return sources.read_story(path, named_at);
    }
    let bytes = sources.read_story_bytes(path, named_at)?;
    let json = match bytes.starts_with(b"PK") {
        true => DotLottie::new(bytes).and_then(|mut archive| archive.animation()),
        false => gunzipped(&bytes).map(Into::into),
    };
    let json = json.map_err(|error| unpacking_error(path, named_at, &error))?;
    Ok(sources.add(path, &encoding_rs::UTF_8.decode(&json).0))
}

impl DotLottie {
    fn new(bytes: Vec<u8>) -> io::Result<Self> {
        Ok(Self(ZipArchive::new(Cursor::new(bytes))?))
    }

    /// The archive that the animation in `file` came from, if it did.
    pub fn of(file: FileId, sources: &mut Sources) -> Option<Self> {
        let path = Some(sources.path(file).to_owned()).filter(|path| is_package(path))?;
        Self::new(sources.read_story_bytes(&path, Span::new(file, 0..0)).ok()?).ok()
    }

    fn read(&mut self, name: &str) -> io::Result<Vec<u8>> {
        unpacked(self.0.by_name(name)?)
    }

    fn manifest(&mut self) -> io::Result<serde_json::Value> {
        let bytes =
            self.read("manifest.json").map_err(|_| io::Error::other("it has no `manifest.json` that can be read"))?;
        Ok(serde_json::from_slice(&bytes)?)
    }

    /// The one that its manifest starts with.
    fn animation(&mut self) -> io::Result<Vec<u8>> {
        let manifest = self.manifest()?;
        let named =
            [&manifest["initial"]["animation"], &manifest["activeAnimationId"], &manifest["animations"][0]["id"]];
        let names = named
            .iter()
            .filter_map(|id| id.as_str())
            .flat_map(|id| DOT_LOTTIE_FOLDERS.map(|[folder, _]| format!("{folder}/{id}.json")));
        let name = names.into_iter().find(|name| self.0.index_for_name(name).is_some());
        self.read(&name.ok_or_else(|| io::Error::other("it does not hold the animation that its manifest names"))?)
    }

    /// What it has besides one animation, which a story cannot show.
    pub fn extras(&mut self) -> Option<&'static str> {
        let manifest = self.manifest().ok()?;
        let count = |key: &str| manifest[key].as_array().map_or(0, Vec::len);
        let has_theme = manifest["animations"][0]["initialTheme"].is_string();
        let extras = [
            (count("animations") > 1, "its other animations"),
            (has_theme, "its theme"),
            (count("stateMachines") + count("states") > 0, "its state machine"),
        ];
        extras.into_iter().find_map(|(has, what)| has.then_some(what))
    }

    pub fn image(&mut self, name: &str) -> Option<Vec<u8>> {
        let name = name.rsplit(['/', '\\']).next()?;
        DOT_LOTTIE_FOLDERS.iter().find_map(|[_, folder]| self.read(&format!("{folder}/{name}")).ok())
    }
}
