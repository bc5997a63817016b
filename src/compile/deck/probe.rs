//! A block as a sprite that is built only to be measured.

use std::path::Path;
use std::sync::Arc;

use kurbo::Size;

use super::master::Placeholder;
use super::nodes::PayloadNodes;
use crate::compile::Compiler;
use crate::compile::build::{Inherit, TimelineBuilder};
use crate::compile::read::keys::is_file_name;
use crate::compile::read::payload::Payload;
use crate::compile::read::scope::Scope;
use crate::deck::{Block, BlockKind, ListingBlock, PictureBlock};
use crate::source::{Content, Entry, Node, Result};
use crate::sprite::common::{H, W};
use crate::timeline::{InstanceId, Timeline};
use crate::value::{FromValue, Prop, Props, Value, css_color, overridden};

#[derive(Clone)]
pub struct BlockProbe {
    pub block: Block,
    pub name: String,
    /// All but its place and its size.
    pub payload: PayloadNodes,
    /// `None` for a picture that cannot be shown.
    sprite: Option<InstanceId>,
    /// At its largest.
    pub font_size: f64,
    /// In font sizes.
    pub letter_spacing: f64,
    line_height: f64,
}

/// What the slide gives each of its blocks.
pub struct BlockContext<'a> {
    pub scope: &'a Scope,
    pub is_native: bool,
    /// The colour of text, where the theme's would not read.
    pub ink: Option<&'a str>,
}

/// The type of the sprite that shows a file.
fn picture_type(file: &str) -> String {
    let extension = Path::new(file).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match &*extension {
        _ if file.starts_with("data:") => if file.starts_with("data:image/svg") { "svg" } else { "image" }.to_owned(),
        "svg" | "svgz" => "svg".to_owned(),
        "mp4" | "m4v" | "mov" | "webm" | "mkv" | "ogv" => "video".to_owned(),
        "yaml" | "yml" | "json" | "lottie" | "tgs" => format!("./{file}"),
        _ => "image".to_owned(),
    }
}

fn payload(block: &Block, placeholder: &Placeholder, around: &BlockContext) -> Option<PayloadNodes> {
    let span = block.span;
    let of = |kind: &str, primary: &str| PayloadNodes::new(span, kind, Node::computed(span, primary));
    let mut payload = match &block.kind {
        BlockKind::Text(prose) => {
            let mut payload = of("markdown", &prose.markdown);
            payload.entries.extend(placeholder.look.iter().cloned());
            if block.look.is_bold {
                payload.number("weight", 700.0);
            }
            if block.look.is_italic {
                payload.text("italic", "true");
            }
            payload
        }
        BlockKind::Code(ListingBlock { code, language, has_numbers }) => {
            let mut payload = of("code", code);
            if !language.is_empty() {
                payload.text("language", language);
            }
            if *has_numbers {
                payload.text("lineNumbers", "true");
            }
            payload
        }
        BlockKind::Math(latex) => PayloadNodes::new(span, "math", latex.clone()),
        BlockKind::Diagram(source) => PayloadNodes::new(span, "diagram", source.clone()),
        BlockKind::Chart(fields) => {
            let mut payload = PayloadNodes::new(span, "chart", Node::null(span));
            payload.entries.extend(fields.as_map().unwrap_or_default().iter().cloned());
            return Some(with_ink(payload, around.ink.filter(|_| fields.get("color").is_none())));
        }
        BlockKind::Picture(PictureBlock { file, fields, .. }) => {
            let (file, kind) = file.as_ref().map(|file| (file, picture_type(file)))?;
            let mut payload =
                if is_file_name(&kind) { PayloadNodes::new(span, &kind, Node::null(span)) } else { of(&kind, file) };
            payload.entries.extend(fields.iter().filter(|_| kind == "video").cloned());
            return Some(payload);
        }
    };
    payload = with_ink(payload, around.ink);
    match &block.look.color {
        Some(color) if css_color(color).is_some() => _ = payload.text("color", color),
        Some(var) => _ = payload.set(Entry::implied("color", Node::plain(span, format!("${var}")))),
        None => {}
    }
    Some(payload)
}

fn with_ink(mut payload: PayloadNodes, ink: Option<&str>) -> PayloadNodes {
    if let Some(ink) = ink {
        payload.text("color", ink);
    }
    payload
}

impl BlockProbe {
    /// A block that fails is reported, and something stands in for it, so that the rest of its slide is shown.
    pub fn new(
        compiler: &mut Compiler,
        block: &Block,
        name: String,
        placeholder: &Placeholder,
        around: &BlockContext,
    ) -> Self {
        let missing = PayloadNodes::new(block.span, "rect", Node::null(block.span));
        let mut probe = Self {
            block: block.clone(),
            name,
            payload: missing,
            sprite: None,
            font_size: 0.0,
            letter_spacing: 0.0,
            line_height: 0.0,
        };
        let Some(payload) = payload(block, placeholder, around) else { return probe };
        match compiler.first_error(|compiler| build(compiler, &payload, around.scope)) {
            Ok(sprite) => {
                let [size, spacing, line_height] = ["fontSize", "letterSpacing", "lineHeight"].map(|name| {
                    let prop = compiler.builder[sprite].kind.prop(name);
                    prop.map_or(0.0, |prop| f64::from_value(compiler.builder.model(sprite, prop)))
                });
                probe.font_size = size * block.look.size.unwrap_or(1.0);
                (probe.letter_spacing, probe.line_height) = (spacing / size.max(1e-3), line_height);
                Self { payload, sprite: Some(sprite), ..probe }
            }
            Err(error) => {
                let is_fault = around.is_native && !block.is_picture();
                compiler.report(if is_fault { error } else { error.into_warning() }, around.scope);
                let source = |node: &Node| node.text().unwrap_or_default().trim().to_owned();
                let kind = match &block.kind {
                    BlockKind::Diagram(node) | BlockKind::Math(node) => {
                        BlockKind::Code(ListingBlock { code: source(node), ..ListingBlock::default() })
                    }
                    BlockKind::Text(prose) => {
                        BlockKind::Code(ListingBlock { code: prose.markdown.clone(), ..ListingBlock::default() })
                    }
                    BlockKind::Picture(picture) => BlockKind::Picture(PictureBlock { file: None, ..picture.clone() }),
                    BlockKind::Code(_) | BlockKind::Chart(_) => BlockKind::Picture(PictureBlock::default()),
                };
                Self::new(
                    compiler,
                    &Block { kind, changes: Vec::new(), ..block.clone() },
                    probe.name,
                    placeholder,
                    around,
                )
            }
        }
    }

    pub fn has_highlights(&self) -> bool {
        let is_highlight = |(_, change): &(usize, Entry)| &*change.key == "highlight";
        self.block.changes.iter().any(is_highlight)
    }

    pub fn has_highlight_steps(&self) -> bool {
        let is_step = |(step, change): &(usize, Entry)| *step > self.block.step && &*change.key == "highlight";
        matches!(self.block.kind, BlockKind::Code(_)) && self.block.changes.iter().any(is_step)
    }

    /// Text that has to be small closes its lines up too. `None` if it keeps the theme's.
    pub fn line_height(&self, font_size: f64) -> Option<f64> {
        const TIGHT: f64 = 1.22;
        (font_size < 0.7 * self.font_size && self.line_height > TIGHT).then_some(TIGHT)
    }

    pub fn is_missing(&self) -> bool {
        self.sprite.is_none()
    }

    /// Whether a theme or a master gives it a width or a height.
    pub fn has_box(&self, builder: &TimelineBuilder) -> bool {
        let has_side = |props: &dyn Props| props.get(&W).or(props.get(&H)).is_some();
        self.sprite.is_some_and(|sprite| builder.with_model(sprite, |sprite| has_side(&sprite.props())))
    }

    /// The size that it asks for at a font size, if it wraps at a width.
    pub fn measure(&self, builder: &TimelineBuilder, width: Option<f64>, font_size: f64) -> Size {
        let Some(sprite) = self.sprite else { return Size::ZERO };
        builder.with_model(sprite, |sprite| {
            let Some(picture) = sprite.instance.kind.picture() else { return sprite.size() };
            let measure = |primary: &Node| {
                let mut values =
                    vec![("w", width.map_or(Value::None, Value::Number)), ("fontSize", Value::Number(font_size))];
                values.push(("letterSpacing", Value::Number(self.letter_spacing * font_size)));
                values.extend(picture.colored_by.iter().map(|prop| (prop.name, prop.default.clone())));
                values.extend(self.line_height(font_size).map(|height| ("lineHeight", Value::Number(height))));
                // It may be a part of the text that the sprite was built with.
                if let (kind @ ("markdown" | "code"), Content::Text(text, _)) = (self.payload.kind(), &primary.content)
                {
                    values.push((kind, Value::Text(text.clone())));
                }
                let given = |prop: &'static Prop| values.iter().find(|(name, _)| *name == prop.name);
                (picture.natural)(&overridden(&sprite.props(), |prop| given(prop).map(|(_, value)| value.clone())))
            };
            // A listing needs room for each of its versions.
            let versions = self.block.changes.iter().filter(|(_, change)| &*change.key == "code");
            versions
                .fold(measure(&self.payload.entries[0].value), |largest, (_, code)| largest.max(measure(&code.value)))
        })
    }
}

/// Builds a slide's child, without the fields that say how it arrives.
pub fn build_child(
    compiler: &mut Compiler,
    name: &Arc<str>,
    mut payload: Payload,
    scope: &Scope,
) -> Result<InstanceId> {
    for field in crate::compile::SLIDE_CHILD_FIELDS {
        payload.fields.take(field.name);
    }
    compiler.build(Timeline::ROOT, name, payload, Inherit::Nothing, scope)
}

fn build(compiler: &mut Compiler, nodes: &PayloadNodes, scope: &Scope) -> Result<InstanceId> {
    let child = nodes.child("probe");
    let payload = compiler.payload(&child.value, &[], scope)?;
    let sprite = build_child(compiler, &child.key, payload, scope)?;
    compiler.settle()?;
    let check = compiler.builder[sprite].kind.picture().and_then(|picture| picture.check);
    let found = compiler
        .builder
        .with_model(sprite, |sprite| check.map(|check| check(&sprite.props(), &|_| nodes.entries[0].value.span)));
    found.into_iter().flatten().find(|fault| fault.is_error()).map_or(Ok(sprite), Err)
}
