//! The fonts of text in an SVG. None is read until a file has text.

use std::sync::{Arc, LazyLock};

use usvg::fontdb::{Database, Source};
use usvg::{FontResolver, FontdbResolver};

pub const DEFAULT: &str = "Inter Variable";

pub fn resolver() -> &'static dyn FontResolver {
    static RESOLVER: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(database));
    &*RESOLVER
}

fn database() -> Database {
    let mut database = Database::new();
    for font in [
        damascene_fonts_inter::INTER_VARIABLE,
        damascene_fonts_inter::INTER_VARIABLE_ITALIC,
        dejavu::sans::regular(),
        dejavu::sans_mono::regular(),
    ] {
        database.load_font_source(Source::Binary(Arc::new(font)));
    }
    database.load_system_fonts();
    database.set_serif_family(DEFAULT);
    database.set_sans_serif_family(DEFAULT);
    database.set_monospace_family("DejaVu Sans Mono");
    database
}
