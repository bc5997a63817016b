//! The fonts of text in an SVG. None is read until a file has text.

use std::sync::{Arc, LazyLock};

use usvg::fontdb::{Database, FaceInfo, Source};
use usvg::{FontResolver, FontdbResolver};

use crate::assets::typeset::fonts::bundled;

pub const SANS: &str = "Inter Variable";
const MONO: &str = "DejaVu Sans Mono";
const SERIF: &str = "Times New Roman";

/// Families that diagram tools name, and what stands in for those that are missing: first a font of the same widths.
const STAND_INS: [(&[&str], &[&str]); 5] = [
    (&["Arial", "Helvetica", "Helvetica Neue"], &["Arial", "Helvetica", "Liberation Sans", SANS]),
    (&[SERIF, "Times"], &[SERIF, "Times", "Liberation Serif", "DejaVu Serif", SANS]),
    (&["Courier New", "Courier"], &["Courier New", "Liberation Mono", MONO]),
    (&["Consolas", "Menlo", "Monaco", "ui-monospace"], &[MONO]),
    (&["Inter", "system-ui", "Segoe UI", "Calibri", "Roboto", "Verdana"], &[SANS]),
];

pub fn resolver() -> &'static dyn FontResolver {
    static RESOLVER: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(database));
    &*RESOLVER
}

fn database() -> Database {
    let mut database = Database::new();
    for (_, font) in bundled() {
        database.load_font_source(Source::Binary(Arc::new(font)));
    }
    database.load_system_fonts();
    for (names, stand_ins) in STAND_INS {
        let found = stand_ins.iter().map(|name| family(&database, name)).find(|faces| !faces.is_empty());
        let missing: Vec<_> = names.iter().filter(|name| family(&database, name).is_empty()).collect();
        for mut face in found.into_iter().flatten() {
            let language = face.families[0].1;
            face.families.extend(missing.iter().map(|name| (name.to_string(), language)));
            database.push_face_info(face);
        }
    }
    database.set_serif_family(SERIF);
    database.set_sans_serif_family(SANS);
    database.set_monospace_family(MONO);
    database
}

fn family(database: &Database, name: &str) -> Vec<FaceInfo> {
    database.faces().filter(|face| face.families.iter().any(|(own, _)| own == name)).cloned().collect()
}
