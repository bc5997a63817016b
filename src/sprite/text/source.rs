//! What `text`, `markdown` and `code` say: their primary, or else a file.

use std::path::Path;
use std::sync::Arc;

use kurbo::Affine;
use peniko::Color;
use rustc_hash::FxHashMap;

use crate::assets::photo::Photo;
use crate::assets::svg::SvgPicture;
use crate::assets::typeset::{TextImage, TextImages, images_in};
use crate::source::{Code, Diagnostic, Node, Result, Sources, Span};
use crate::sprite::file::{Asset, File};
use crate::value::{Change, Context, Data, Input, Live, Prop, Property, Props, Target, Type, Value, World};

pub static FILE: Property<Option<Arc<File<Wording>>>> = Property::data(
    "file",
    Type::Linked(File::<Wording>::read),
    Change::Morph,
    "A file that holds what it says, in place of the value after the colon.",
)
.naming_a_file()
.never_inherited();
/// A property of its own, since only here is `![…](…)` a file to read.
pub static MARKDOWN_FILE: Property<Option<Arc<File<MarkdownFile>>>> = Property::data(
    "file",
    Type::Linked(File::<MarkdownFile>::read),
    Change::Morph,
    "A file that holds its Markdown, in place of the value after the colon.",
)
.naming_a_file()
.never_inherited();

/// A text, with the images that it names.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    pub text: Arc<str>,
    pub images: Option<TextImages>,
}

pub struct MarkdownFile(Wording);

impl Wording {
    /// The value of the primary, or of the file if that is empty.
    pub fn of(primary: &'static Prop, props: &dyn Props) -> Self {
        let value = props.value(primary);
        match &value {
            Value::Text(text) if !text.is_empty() => Self { text: text.clone(), images: None },
            _ => value.as_data().cloned().or_else(|| Self::in_file(props)).unwrap_or_default(),
        }
    }

    fn in_file(props: &dyn Props) -> Option<Self> {
        let plain = props.get(&FILE).map(|file| Self::clone(&file.content));
        plain.or_else(|| props.get(&MARKDOWN_FILE).map(|file| file.content.0.clone()))
    }

    /// The target for Markdown that is written at `span`, and says `text` at first. It is mere text unless it has images.
    pub fn link(target: Target, text: Arc<str>, span: Span, context: &mut dyn Context) -> Target {
        let mut warnings = Vec::new();
        let images = load_images(&text, |_| span, context.sources(), &mut warnings);
        warnings.into_iter().for_each(|warning| context.warn(warning));
        match (target, images) {
            (target, None) => target,
            (Target::Live(text), Some(images)) => Target::Live(Arc::new(LiveWording { text, images })),
            (_, images) => Target::Const(Value::data(Self { text, images })),
        }
    }
}

/// Markdown with images that follows a sprite or the time.
#[derive(Debug)]
struct LiveWording {
    text: Arc<dyn Live>,
    images: TextImages,
}

impl Live for LiveWording {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let Value::Text(text) = self.text.value(world)? else { return None };
        Some(Value::data(Wording { text, images: Some(self.images.clone()) }))
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        self.text.inputs(found);
    }
}

impl Data for Wording {
    fn json(&self) -> serde_json::Value {
        (*self.text).into()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data().is_some_and(|other| self.is(other))
    }
}

impl Asset for Wording {
    fn load(path: &Path, named_at: Span, sources: &mut Sources, _: &mut Vec<Diagnostic>) -> Result<Arc<Self>> {
        let file = sources.read_text(path, named_at)?;
        Ok(Arc::new(Self { text: sources.text(file).clone(), images: None }))
    }

    fn is(&self, other: &Self) -> bool {
        let has_same_images = match (&self.images, &other.images) {
            (Some(own), Some(other)) => {
                own.0.iter().all(|(address, image)| other.0.get(address).is_some_and(|it| it.items == image.items))
            }
            (own, other) => own == other,
        };
        self.text == other.text && has_same_images
    }
}

impl Asset for MarkdownFile {
    fn load(path: &Path, named_at: Span, sources: &mut Sources, warnings: &mut Vec<Diagnostic>) -> Result<Arc<Self>> {
        let file = sources.read_text(path, named_at)?;
        let text = sources.text(file).clone();
        let place = |address: &str| Span::new(file, text.find(address).map_or(0..0, |at| at..at + address.len()));
        let images = load_images(&text, place, sources, warnings);
        Ok(Arc::new(Self(Wording { text, images })))
    }

    fn is(&self, other: &Self) -> bool {
        self.0.is(&other.0)
    }
}

/// An image that cannot be read is a warning, and the text shows its description.
fn load_images(
    markdown: &str,
    place: impl Fn(&str) -> Span,
    sources: &mut Sources,
    warnings: &mut Vec<Diagnostic>,
) -> Option<TextImages> {
    let mut images = FxHashMap::default();
    for address in images_in(markdown) {
        match load_image(&Node::computed(place(&address), address.as_str()), sources, warnings) {
            Ok(image) => _ = images.insert(address, Arc::new(image)),
            Err(error) => {
                let message = format!("{}, so the image's description is shown", error.message);
                let warning = Diagnostic::warning(error.code, error.span, message);
                warnings.push(warning.hint(error.hint.clone()));
            }
        }
    }
    images.retain(|_, image| !image.size.is_zero_area());
    (!images.is_empty()).then(|| TextImages(Arc::new(images)))
}

fn load_image(address: &Node, sources: &mut Sources, warnings: &mut Vec<Diagnostic>) -> Result<TextImage> {
    /// For an SVG's `currentColor`. It shows on dark and on light.
    const GREY: Color = Color::from_rgb8(0x80, 0x88, 0x94);
    let written = address.text().unwrap_or_default();
    let name = percent_encoding::percent_decode_str(&written).decode_utf8_lossy();
    let named = Node::computed(address.span, &*name);
    let lower = name.to_lowercase();
    if lower.ends_with(".svg") || lower.ends_with(".svgz") || lower.starts_with("data:image/svg") {
        let drawing = File::<SvgPicture>::open(&named, sources, warnings)?.content;
        Ok(TextImage { items: drawing.items(GREY, &sources.resources).to_vec(), size: drawing.size })
    } else {
        let photo = File::<Photo>::open(&named, sources, warnings)?.content;
        Ok(TextImage { items: vec![photo.item(Affine::IDENTITY, true)], size: photo.size() })
    }
}

/// The error for a `file` that has just been written, but would not show.
pub fn hidden_file(primary: &'static Prop, props: &dyn Props, place: &dyn Fn(&Prop) -> Span) -> Option<Diagnostic> {
    let file = [&FILE.prop, &MARKDOWN_FILE.prop].into_iter().find(|file| props.value(file) != Value::None)?;
    let is_empty = [Value::None, Value::Text("".into())].contains(&props.value(primary));
    let message = format!("this has both `{}` and `file`", primary.name);
    let hint = format!("keep one, or give `{}` an empty value: `\"\"`", primary.name);
    (!is_empty && !place(file).bytes().is_empty())
        .then(|| Diagnostic::error(Code::BadValue, place(file), message).hint(hint))
}
