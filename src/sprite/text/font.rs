//! Reading `font` and `weight`.

use std::path::Path;
use std::sync::Arc;

use super::constant_text;
use crate::assets::typeset::fonts::{self, FontFile};
use crate::source::{Code, Diagnostic, Node, Result};
use crate::value::expr::constant;
use crate::value::{Change, Context, Property, Target, Type, Unit, Value, read};

pub static FONT: Property<Arc<str>> = Property::new(
    "font",
    Type::Linked(read_font),
    Value::None,
    Change::Morph,
    "A family or a font file. A list gives families to fall back on, or the files of one family.",
);

/// A hundred apart, from 100.
const WEIGHTS: [&str; 9] =
    ["thin", "extralight", "light", "normal", "medium", "semibold", "bold", "extrabold", "black"];

pub fn read_weight(node: &Node) -> Result<Value> {
    let word = node.text().unwrap_or_default().to_lowercase().replace(['-', ' '], "").replace("regular", "normal");
    let named = WEIGHTS.iter().position(|name| *name == word).map(|index| (index + 1) as f64 * 100.0);
    let weight = named.or_else(|| read::number(node, Unit::Plain).ok());
    weight.map(Value::Number).ok_or_else(|| node.expected(&format!("100 to 900, or one of {}", WEIGHTS.join(", "))))
}

fn is_file(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    name.contains(['/', '\\'])
        || ["ttf", "otf", "ttc", "otc", "woff", "woff2"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn read_font(node: &Node, context: &mut dyn Context) -> Result<Target> {
    let node = constant(node, context)?;
    let (mut families, mut files, mut first_file) = (Vec::new(), Vec::new(), None);
    for entry in node.one_or_many() {
        let name = read::text(entry)?;
        if is_file(&name) {
            files.push(read_file(entry, &name, context)?);
            first_file.get_or_insert((families.len(), name));
        } else {
            families.push(name);
        }
    }
    if let Some((index, name)) = first_file {
        families.insert(index, fonts::add_family(&name, &files, &context.sources().resources));
    }
    let list = families.join(", ");
    if let Err(near) = fonts::find(&list, &context.sources().resources)
        && !list.is_empty()
    {
        let message = format!("there is no font family `{list}` here, so the default font is used");
        let otherwise = "install it, or name a font file, as in `font: fonts/Brand.ttf`";
        let hint = near.map_or(otherwise.to_owned(), |near| format!("did you mean `{near}`?"));
        context.warn(Diagnostic::warning(Code::BadValue, node.span, message).hint(hint));
    }
    Ok(constant_text(list.into()))
}

fn read_file(node: &Node, name: &str, context: &mut dyn Context) -> Result<Arc<FontFile>> {
    let path = context.sources().beside(node.span, name);
    context.sources().once(&path, node.span, |sources| {
        let bytes = sources.read_bytes(&path, node.span)?;
        if bytes.starts_with(b"wOF") {
            return Err(node.invalid(format!("`{name}` is a web font (WOFF)")).hint("use its .ttf or .otf file"));
        }
        FontFile::new(bytes).map(Arc::new).ok_or_else(|| {
            node.invalid(format!("`{name}` is not a font, or it is damaged"))
                .hint("use a whole TrueType or OpenType file")
        })
    })
}
