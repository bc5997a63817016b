//! Plain text to glyph runs, with parley.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use kurbo::{Rect, Size};
use parley::fontique::{Blob, Collection, CollectionOptions};
use parley::{
    Alignment, FontContext, FontFamily, FontStyle, FontWeight, LayoutContext, LineHeight, PositionedLayoutItem,
    StyleProperty,
};
use rustc_hash::FxHashMap;

use crate::display::{Glyph, GlyphRun};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub text: Arc<str>,
    pub font: Arc<str>,
    /// The bits of the size, weight, line height, letter spacing and width.
    pub numbers: [u32; 5],
    pub italic: bool,
    pub align: u8,
}

pub struct Shaped {
    pub size: Size,
    pub runs: Vec<Arc<GlyphRun>>,
}

struct Shaper {
    fonts: FontContext,
    layouts: LayoutContext<()>,
    known: FxHashMap<Request, Arc<Shaped>>,
}

static SHAPER: LazyLock<Mutex<Shaper>> = LazyLock::new(|| {
    let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
    for font in [
        damascene_fonts_inter::INTER_VARIABLE,
        damascene_fonts_inter::INTER_VARIABLE_ITALIC,
        dejavu::sans::regular(),
        dejavu::sans_mono::regular(),
    ] {
        collection.register_fonts(Blob::new(Arc::new(font)), None);
    }
    Mutex::new(Shaper {
        fonts: FontContext { collection, source_cache: Default::default() },
        layouts: LayoutContext::new(),
        known: FxHashMap::default(),
    })
});

pub fn shape(request: &Request) -> Arc<Shaped> {
    let Shaper { fonts, layouts, known } = &mut *SHAPER.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(shaped) = known.get(request) {
        return shaped.clone();
    }
    let [size, weight, line_height, spacing, width] = request.numbers.map(f32::from_bits);
    let mut builder = layouts.ranged_builder(fonts, &request.text, 1.0, false);
    builder
        .push_default(FontFamily::Source(format!("\"{}\", \"Inter Variable\", \"DejaVu Sans\"", request.font).into()));
    builder.push_default(StyleProperty::FontSize(size));
    builder.push_default(FontWeight::new(weight));
    builder.push_default(if request.italic { FontStyle::Italic } else { FontStyle::Normal });
    builder.push_default(LineHeight::FontSizeRelative(line_height));
    builder.push_default(StyleProperty::LetterSpacing(spacing));
    let mut layout = builder.build(&request.text);
    layout.set_alignment(
        [Alignment::Left, Alignment::Center, Alignment::Right][usize::from(request.align)],
        Default::default(),
    );
    layout.break_all_lines(width.is_finite().then_some(width));
    let mut runs = Vec::new();
    for item in layout.lines().flat_map(|line| line.items()) {
        let PositionedLayoutItem::GlyphRun(run) = item else { continue };
        let (left, baseline) = (f64::from(run.offset()), f64::from(run.baseline()));
        runs.push(Arc::new(GlyphRun {
            font: run.run().font().clone(),
            size,
            variation: run.run().normalized_coords().iter().map(|coord| coord.to_bits()).collect(),
            slant: 0.0,
            glyphs: run.positioned_glyphs().map(|glyph| Glyph { id: glyph.id, x: glyph.x, y: glyph.y }).collect(),
            bounds: Rect::new(left, baseline, left + f64::from(run.advance()), baseline)
                .inflate(size.into(), 1.5 * f64::from(size)),
            text: request.text[run.run().text_range()].to_owned(),
        }));
    }
    let shaped = Arc::new(Shaped { size: Size::new(layout.width().into(), layout.height().into()), runs });
    if known.len() > 50_000 {
        known.clear();
    }
    known.insert(request.clone(), shaped.clone());
    shaped
}
