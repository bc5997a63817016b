//! The fonts in the binary, font files, and the system's fonts, which are listed only once something needs them.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, Weak};

use parking_lot::Mutex;
use parley::fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, Script};
use parley::{FontContext, GenericFamily, LayoutContext};
use rustc_hash::{FxBuildHasher, FxHashMap};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};

use super::paragraph::TextStyle;
use crate::resources::Resources;
use crate::source::nearest;

pub const SANS: &str = "Inter";
pub const MONO: &str = "JetBrains Mono";
pub(super) const EMOJI: &str = "Noto Color Emoji";
pub(super) const SERIF: &str = "DejaVu Serif";
const BROAD: &str = "DejaVu Sans";
const BROAD_MONO: &str = "DejaVu Sans Mono";

pub(super) struct Fonts {
    pub context: FontContext,
    /// parley's buffers, which it reuses from one paragraph to the next.
    pub scratch: LayoutContext<TextStyle>,
    /// The families that are made of stories' font files, by name.
    from_files: FxHashMap<String, FileFamily>,
    has_system: bool,
    /// For characters that the usual fallback missed: a family that has them, if any does.
    rescuers: FxHashMap<char, Option<String>>,
}

struct FileFamily {
    files: Vec<Blob<u8>>,
    /// Its first file, as each story that uses it holds that.
    users: Vec<Weak<FontFile>>,
}

/// The font files in the binary, each with the name of its family.
pub fn bundled() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    use damascene_fonts_inter::{INTER_VARIABLE, INTER_VARIABLE_ITALIC};
    use damascene_fonts_jetbrains_mono::{JETBRAINS_MONO_VARIABLE, JETBRAINS_MONO_VARIABLE_ITALIC};
    use dejavu::{sans, sans_mono, serif};

    let families: [(&str, Vec<&[u8]>); 6] = [
        (SANS, vec![INTER_VARIABLE, INTER_VARIABLE_ITALIC]),
        (BROAD, vec![sans::regular(), sans::bold()]),
        (BROAD_MONO, vec![sans_mono::regular(), sans_mono::bold()]),
        (MONO, vec![JETBRAINS_MONO_VARIABLE, JETBRAINS_MONO_VARIABLE_ITALIC]),
        (SERIF, vec![serif::regular(), serif::bold(), serif::italic(), serif::bold_italic()]),
        (EMOJI, vec![damascene_fonts_emoji::NOTO_COLOR_EMOJI]),
    ];
    families.into_iter().flat_map(|(family, files)| files.into_iter().map(move |file| (family, file)))
}

pub(super) fn table(resources: &Resources) -> Arc<Mutex<Fonts>> {
    resources.table()
}

/// The families in a list such as `Helvetica, "Liberation Sans", sans-serif`.
fn families(list: &str) -> impl Iterator<Item = &str> {
    let names = list.split(',').map(|name| name.trim_matches([' ', '"', '\''])).filter(|name| !name.is_empty());
    names.map(|name| match GenericFamily::parse(name) {
        Some(GenericFamily::SansSerif | GenericFamily::SystemUi) => SANS,
        Some(GenericFamily::Serif) => SERIF,
        Some(GenericFamily::Monospace) => MONO,
        _ => name,
    })
}

/// The families to try for each character, in order.
pub(super) fn stack(list: &str, is_mono: bool) -> impl Iterator<Item = &str> {
    let mono = is_mono.then_some([MONO, BROAD_MONO]).into_iter().flatten();
    families(list).chain(mono).chain([SANS, BROAD, EMOJI])
}

/// Whether any family in the list exists. If none does, the error is the likeliest name that was meant.
pub fn find(list: &str, resources: &Resources) -> Result<(), Option<String>> {
    let table = table(resources);
    let mut fonts = table.lock();
    let exists = |name: &&str| {
        fonts.context.collection.family_id(name).is_some()
            || fonts.load_system() && fonts.context.collection.family_id(name).is_some()
    };
    // Only a family before the first that exists can make the system's list necessary.
    if families(list).find(exists).is_some() {
        return Ok(());
    }
    let name = families(list).next().unwrap_or_default();
    let mut known: Vec<&str> = fonts.context.collection.family_names().collect();
    known.sort_by_cached_key(|known| (strsim::levenshtein(known, &name[..name.floor_char_boundary(64)]), *known));
    Err(nearest(name, known).map(str::to_owned))
}

/// A TrueType or OpenType font, or a collection of them.
pub struct FontFile {
    bytes: Blob<u8>,
    hash: u64,
}

impl FontFile {
    /// `None` unless the bytes are a whole font.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        let font = FontRef::from_index(&bytes, 0).ok()?;
        let tables = font.table_directory().table_records();
        let is_sound = tables.iter().all(|table| font.table_data(table.tag()).is_some())
            && font.head().is_ok_and(|head| head.units_per_em() > 0)
            && font.hmtx().is_ok()
            && font.charmap().has_map();
        is_sound.then(|| Self { hash: FxBuildHasher.hash_one(&bytes), bytes: bytes.into() })
    }
}

/// Makes one family of font files. Its name follows from their content, so an edited file is a new family.
/// It lasts for as long as the first file is held.
pub fn add_family(label: &str, files: &[Arc<FontFile>], resources: &Resources) -> Arc<str> {
    let hash = FxBuildHasher.hash_one(files.iter().map(|file| file.hash).collect::<Vec<_>>());
    let family = format!("{} #{hash:016x}", label.replace([',', '"', '\''], "").trim());
    let table = table(resources);
    let Fonts { context, from_files, .. } = &mut *table.lock();
    let known = from_files.entry(family.clone()).or_insert_with(|| {
        let files: Vec<_> = files.iter().map(|file| file.bytes.clone()).collect();
        files.iter().for_each(|file| register(&mut context.collection, &family, file));
        FileFamily { files, users: Vec::new() }
    });
    if let Some(user) = files.first().map(Arc::downgrade)
        && !known.users.iter().any(|known| known.ptr_eq(&user))
    {
        known.users.push(user);
    }
    family.into()
}

fn register(collection: &mut Collection, family: &str, file: &Blob<u8>) {
    let named = FontInfoOverride { family_name: Some(family), ..FontInfoOverride::default() };
    collection.register_fonts(file.clone(), Some(named));
}

fn register_bundled(collection: &mut Collection) {
    // Renderers know a font by its blob, so each is made once.
    static BLOBS: LazyLock<Vec<(&str, Blob<u8>)>> =
        LazyLock::new(|| bundled().map(|(family, file)| (family, Blob::new(Arc::new(file)))).collect());
    BLOBS.iter().for_each(|(family, file)| register(collection, family, file));
}

impl Default for Fonts {
    fn default() -> Self {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        register_bundled(&mut collection);
        Self {
            context: FontContext { collection, source_cache: Default::default() },
            scratch: LayoutContext::default(),
            from_files: FxHashMap::default(),
            has_system: false,
            rescuers: FxHashMap::default(),
        }
    }
}

impl Fonts {
    /// Drops the families whose files no story holds, and says whether there were any.
    pub fn forget_unused(&mut self) -> bool {
        let count = self.from_files.len();
        self.from_files.retain(|_, family| {
            family.users.retain(|user| user.strong_count() > 0);
            !family.users.is_empty()
        });
        if self.from_files.len() == count {
            return false;
        }
        // fontique can unregister a font but not its family's name, so all but the system's are registered anew.
        let collection = &mut self.context.collection;
        collection.clear();
        register_bundled(collection);
        for (name, family) in &self.from_files {
            family.files.iter().for_each(|file| register(collection, name, file));
        }
        self.rescuers.clear();
        self.scratch = LayoutContext::default();
        true
    }

    /// Lists the system's fonts, and says whether that is news.
    pub fn load_system(&mut self) -> bool {
        if self.has_system {
            return false;
        }
        self.has_system = true;
        self.context.collection.load_system_fonts();
        // The collection remembers its last fallback, which it found without them. Another question replaces that.
        self.context.collection.fallback_families(Script::from_bytes(*b"Latn")).for_each(drop);
        true
    }

    /// Families that have these characters. The system suggests one for each script, which leaves out symbols.
    pub fn covering(&mut self, characters: &[char]) -> Vec<String> {
        let mut sought: Vec<char> = characters.iter().copied().filter(|c| !self.rescuers.contains_key(c)).collect();
        let collection = &mut self.context.collection;
        let mut names: Vec<String> = collection.family_names().map(str::to_owned).collect();
        names.sort();
        for name in names {
            if sought.is_empty() {
                break;
            }
            let Some(family) = collection.family_by_name(&name) else { continue };
            let Some((font, data)) = family.default_font().and_then(|font| Some((font, font.load(None)?))) else {
                continue;
            };
            let Some(charmap) = font.charmap_index().charmap(data.as_ref()) else { continue };
            let found = sought.extract_if(.., |c| charmap.map(*c).is_some_and(|glyph| glyph != 0));
            self.rescuers.extend(found.map(|c| (c, Some(name.clone()))));
        }
        self.rescuers.extend(sought.into_iter().map(|c| (c, None)));
        let found: indexmap::IndexSet<&String> = characters.iter().filter_map(|c| self.rescuers[c].as_ref()).collect();
        found.into_iter().cloned().collect()
    }
}
