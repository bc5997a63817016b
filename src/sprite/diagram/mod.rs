//! `diagram`: Mermaid source is laid out once as elements, and a frame fits those to the box and colours them.

mod blend;
mod graph;
mod highlight;
mod layout;
mod restyle;
mod sequence;
mod source;
mod styled;
mod symbols;

use std::sync::Arc;

use kurbo::{Affine, Rect, Size};
use peniko::Color;

use super::common::{COLOR, H, REVEAL, W};
use super::parts::{PARTS, PartHook, Parts};
use super::text::{FONT, missing_glyphs};
use super::{Body, Kind, Picture, Primary, Sheet, proportional};
use crate::assets::typeset::missing_characters;
use crate::source::{Code, Diagnostic, Span, suggest};
use crate::value::{Change, Paint, Prop, Property, Props, Type, Unit, Value, is_light};
use highlight::PartHighlight;
use layout::{DiagramLayout, Element, TEXT_SIZE};
use source::{DiagramValue, ParsedDiagram};
use styled::{DiagramColors, StyledElement};

/// Without a box, a diagram shrinks to this, which leaves a margin on the usual canvas.
const LARGEST: Size = Size::new(1160.0, 600.0);

static SOURCE: Property<Option<Arc<DiagramValue>>> = Property::data(
    "diagram",
    Type::Linked(DiagramValue::read),
    Change::Interpolate,
    "A Mermaid flowchart, state diagram or sequence diagram, or a `.mmd` file that holds one.",
)
.naming_a_file()
.never_inherited();
static HIGHLIGHT: Property<Option<Arc<PartHighlight>>> = Property::data(
    "highlight",
    Type::Plain(PartHighlight::read),
    Change::Interpolate,
    "The nodes and edges that stand out, such as `[api, api-db]`, or `none`. The others recede.",
)
.never_inherited();
static ACCENT: Property<Paint> = Property::new(
    "accent",
    Type::Paint,
    Value::None,
    Change::Interpolate,
    "The colour of the nodes' outlines, and faintly of their insides. By default, a blue that suits `color`.",
);
static FONT_SIZE: Property<f64> = Property::number(
    "fontSize",
    Unit::Length,
    28.0,
    "Of the nodes, in pixels. It shrinks if the diagram does not fit its box.",
);

pub static DIAGRAM: Kind = Kind {
    names: &["diagram"],
    doc: "A Mermaid diagram that lays itself out. In a morph, nodes with the same id glide and their edges follow.",
    primary: Primary::Prop(&SOURCE.prop),
    own: &[&SOURCE.prop, &HIGHLIGHT.prop, &ACCENT.prop, &COLOR.prop, &FONT.prop, &FONT_SIZE.prop],
    body: Body::Picture(Picture {
        reveals: true,
        takes_text_defaults: true,
        items: Some(|props| newest(props).map_or(0, |layout| layout.items)),
        check: Some(check),
        parts: Some(PartHook { list: parts, has_fills: true, hint: "its parts are its nodes and edges" }),
        ..Picture::new(natural, paint)
    }),
};

fn laid_out(source: &ParsedDiagram, props: &dyn Props) -> Option<Arc<DiagramLayout>> {
    source.layout(props.get(&FONT), props.resources()).ok().filter(|layout| !layout.size.is_zero_area())
}

fn newest(props: &dyn Props) -> Option<Arc<DiagramLayout>> {
    laid_out(props.get(&SOURCE)?.newest(), props)
}

/// Pixels for each unit of a layout that is shown in `room`.
fn scale(layout: &DiagramLayout, room: Size, props: &dyn Props) -> f64 {
    let fitting = (room.width / layout.size.width).min(room.height / layout.size.height);
    fitting.min(props.get(&FONT_SIZE) / TEXT_SIZE).max(1e-6)
}

fn centered(layout: &DiagramLayout, room: Rect, props: &dyn Props) -> Affine {
    let scale = scale(layout, room.size(), props);
    Affine::scale(scale).then_translate(room.center().to_vec2() - layout.size.to_vec2() * scale / 2.0)
}

fn natural_size(shown: &DiagramValue, props: &dyn Props) -> Size {
    match shown {
        DiagramValue::One(source) => laid_out(source, props).map_or(Size::ZERO, |layout| {
            let room = match (props.get(&W), props.get(&H)) {
                (None, None) => LARGEST,
                _ => proportional(layout.size, props),
            };
            layout.size * scale(&layout, room, props)
        }),
        DiagramValue::Between(from, to, t) => {
            natural_size(from, props).to_vec2().lerp(natural_size(to, props).to_vec2(), *t).to_size()
        }
    }
}

fn natural(props: &dyn Props) -> Size {
    props.get(&SOURCE).map_or(Size::ZERO, |shown| natural_size(&shown, props))
}

fn check(props: &dyn Props, place: &dyn Fn(&Prop) -> Span) -> Vec<Diagnostic> {
    let Some(shown) = props.get(&SOURCE) else { return Vec::new() };
    let (source, font) = (shown.newest(), props.get(&FONT));
    let layout = match source.layout(font.clone(), props.resources()) {
        Ok(layout) => layout,
        Err(reason) => {
            let error =
                Diagnostic::error(Code::BadValue, place(&SOURCE), format!("this diagram cannot be laid out: {reason}"));
            return vec![error.hint("look for an edge between a group and one that is inside it")];
        }
    };
    // A highlight that an earlier action wrote may name parts that have gone since.
    let highlight = props.get(&HIGHLIGHT).filter(|_| !place(&HIGHLIGHT).bytes().is_empty());
    let names = highlight.iter().flat_map(|highlight| highlight.strengths.keys());
    let unknown = names.filter(|name| !layout.parts.contains_key(*name)).map(|name| {
        Diagnostic::error(Code::UnknownSprite, place(&HIGHLIGHT), format!("this diagram has no part `{name}`"))
            .hint(suggest(name, layout.parts.keys().map(|part| &**part), "its parts are"))
    });
    let unusual: String = source.text.chars().filter(|c| !c.is_ascii()).collect();
    unknown.chain(missing_glyphs(&missing_characters(&unusual, font, props.resources()), place(&SOURCE))).collect()
}

fn colors(props: &dyn Props) -> DiagramColors {
    let ink = props.get(&COLOR).plain_color();
    let blue = if is_light(ink) { Color::from_rgb8(0x38, 0xbd, 0xf8) } else { Color::from_rgb8(0x02, 0x84, 0xc7) };
    let accent = if props.value(&ACCENT) == Value::None { blue } else { props.get(&ACCENT).plain_color() };
    DiagramColors { ink, accent }
}

/// The elements of one diagram, or of a state between two, centred in `room`.
fn placed(shown: &DiagramValue, room: Rect, colors: &DiagramColors, props: &dyn Props) -> Vec<StyledElement> {
    let source = match shown {
        DiagramValue::One(source) => source,
        DiagramValue::Between(from, to, t) => {
            // A box that follows its content is on its way too. Each end keeps its own, or it would shrink to fit.
            let [from, to] = [from, to].map(|end| {
                let more = natural_size(end, props) - natural_size(shown, props);
                let side = |given: Option<f64>, more: f64| if given.is_some() { 0.0 } else { more / 2.0 };
                placed(
                    end,
                    room.inflate(side(props.get(&W), more.width), side(props.get(&H), more.height)),
                    colors,
                    props,
                )
            });
            return blend::between(from, to, *t);
        }
    };
    let Some(layout) = laid_out(source, props) else { return Vec::new() };
    let transform = centered(&layout, room, props);
    let revealed = props.get(&REVEAL).clamp(0.0, 1.0) * layout.items as f64;
    let styled = |element: &Element| {
        let mut styled = StyledElement::new(element, transform, colors);
        // An edge sets out once the nodes of its statement have begun to show.
        let t = revealed - element.item as f64;
        styled.enter(if element.kind.is_line() { (t - 0.2) / 0.8 } else { t / 0.6 });
        styled
    };
    layout.elements.iter().map(styled).collect()
}

fn parts(props: &dyn Props, size: Size) -> Parts {
    match props.get(&SOURCE).as_deref() {
        Some(DiagramValue::One(source)) => laid_out(source, props).map_or_else(Parts::default, |layout| Parts {
            map: layout.parts.clone(),
            transform: centered(&layout, size.to_rect(), props),
        }),
        Some(between) => {
            let elements = placed(between, size.to_rect(), &colors(props), props);
            let map = elements.iter().filter_map(|styled| styled.element.part(styled.scale)).collect();
            Parts { map: Arc::new(map), transform: Affine::IDENTITY }
        }
        None => Parts::default(),
    }
}

fn elements(props: &dyn Props, size: Size) -> Vec<StyledElement> {
    let colors = colors(props);
    let mut elements =
        props.get(&SOURCE).map(|shown| placed(&shown, size.to_rect(), &colors, props)).unwrap_or_default();
    let (highlight, styles) = (props.get(&HIGHLIGHT), props.get(&PARTS));
    if highlight.is_none() && styles.is_none() {
        return elements;
    }
    let parts = parts(props, size);
    for styled in &mut elements {
        if let Some(highlight) = &highlight {
            styled.highlight(highlight, &parts, colors.accent);
        }
        if let Some(styles) = &styles {
            styled.restyle(styles, &parts);
        }
    }
    elements
}

fn paint(props: &dyn Props, size: Size, sheet: &mut Sheet) {
    styled::paint(&elements(props, size), sheet.items());
}
