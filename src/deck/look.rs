//! The little of CSS and of utility classes that a deck keeps: colour, size, alignment and columns.

use peniko::Color;

use super::dialect::Dialect;
use super::markup::MarkupElement;
use super::model::{BlockLook, SlideLength};
use super::reader::DeckReader;
use super::strings::is_listed;
use crate::assets::svg::{CssTerm, declarations, statements, terms};
use crate::motion::ColorSpace;
use crate::source::Span;
use crate::value::{color_text, css_color, lerp_color};

const MAX_COLUMNS: usize = 6;
/// Relative to the theme's text.
const SIZES: [f64; 2] = [0.55, 2.5];

/// Shades that read on light and on dark, for classes such as `text-red-500`.
const HUES: [(&str, &str); 9] = [
    ("red rose", "#e5484d"),
    ("orange", "#dd6b20"),
    ("amber yellow", "#b7850b"),
    ("green emerald lime", "#2a9d5c"),
    ("teal cyan", "#14969c"),
    ("blue sky", "#3b82f6"),
    ("indigo violet purple", "#8b6cf0"),
    ("pink fuchsia", "#db4c9b"),
    ("gray slate zinc neutral", "#778091"),
];

/// How an element's children stand side by side.
pub struct ColumnPlan {
    /// Those of a row's columns. Without any, all the children stand in one row.
    pub weights: Vec<f64>,
}

impl MarkupElement {
    /// The value of a property in its `style`.
    pub fn style(&self, property: &str) -> Option<&str> {
        let all = declarations(self.attribute("style")?, 0);
        all.iter().rfind(|declaration| declaration.name == property).map(|declaration| declaration.value)
    }

    /// Its classes, and those that Slidev lets attributes stand for: `flex`, or `grid="~ cols-2"`.
    fn utilities(&self) -> Vec<String> {
        let mut all: Vec<_> = self.classes().map(str::to_owned).collect();
        for (name, value) in &self.attributes {
            let in_full = |word| if word == "~" { name.clone() } else { format!("{name}-{word}") };
            match &**name {
                _ if value.is_empty() => all.push(name.clone()),
                "grid" | "flex" | "text" | "font" | "w" | "h" => all.extend(value.split_whitespace().map(in_full)),
                _ => {}
            }
        }
        all
    }
}

pub fn color(text: &str) -> Option<String> {
    css_color(text.trim()).map(|color| color_text(color.to_alpha_color()))
}

/// A number and its unit.
fn dimension(text: &str) -> Option<(f64, String)> {
    match terms(text)?.into_iter().next()? {
        CssTerm::Number(number, unit) if number.is_finite() && number >= 0.0 => Some((number, unit)),
        _ => None,
    }
}

impl DeckReader<'_> {
    /// Keeps the rules that make columns of a class.
    pub fn add_style_sheet(&mut self, css: &str, at: Span) {
        self.leave_out("style sheets are", at, "choose a `theme`; colours and sizes in a `style` attribute are kept");
        for rule in statements(css) {
            let mut kept = declarations(rule.block.unwrap_or_default(), 0);
            kept.retain(|it| ["display", "flex-direction", "grid-template-columns"].contains(&&*it.name));
            for (_, class) in rule.head.split(',').filter_map(|selector| selector.trim().rsplit_once('.')) {
                let known = self.class_rules.entry(class.to_owned()).or_default();
                known.extend(kept.iter().map(|it| (it.name.to_string(), it.value.to_owned())));
                known.drain(..known.len().saturating_sub(8));
            }
        }
    }

    /// The element's own look, and for the rest the one around it.
    pub fn look(&self, element: &MarkupElement, outer: &BlockLook) -> BlockLook {
        let mut look = outer.clone();
        let mut align = element.style("text-align").or(element.attribute("align"));
        let mut size = element.style("font-size").and_then(|size| self.font_size(size));
        match &*element.name {
            "center" => align = Some("center"),
            "small" | "figcaption" | "caption" => size = size.or(Some(0.8)),
            "big" => size = size.or(Some(1.2)),
            _ => {}
        }
        let utilities = element.utilities();
        for class in utilities.iter().map(String::as_str) {
            match class.strip_prefix("text-").unwrap_or(class) {
                word @ ("center" | "left" | "right") if class != word || word == "center" => align = Some(word),
                "xs" => size = Some(0.7),
                "sm" | "small" | "smaller" | "aside" | "footer" => size = Some(0.8),
                "lg" | "xl" => size = Some(1.05),
                "2xl" => size = Some(1.15),
                "3xl" | "4xl" => size = Some(1.4),
                "5xl" | "6xl" | "7xl" | "8xl" | "9xl" => size = Some(2.2),
                "font-bold" | "font-semibold" => look.is_bold = true,
                "italic" => look.is_italic = true,
                shade if class != shade => {
                    let hue = shade.split('-').next().unwrap_or_default();
                    let found = HUES.iter().find(|(names, _)| is_listed(names, hue));
                    look.color = found.map(|(_, color)| (*color).to_owned()).or(look.color);
                }
                _ => {}
            }
        }
        let own_size = element.attribute("size").and_then(|size| size.parse::<f64>().ok()).filter(|it| it.is_finite());
        // `<font size>` counts from 1 to 7, with 5 for a slide's usual text.
        let size = own_size.map(|size| if element.name == "font" { size / 5.0 } else { size }).or(size);
        look.size = size.map(|size| size.clamp(SIZES[0], SIZES[1])).or(look.size);
        look.align = ["left", "center", "right"].into_iter().find(|word| Some(*word) == align).or(look.align);
        let is_native = self.dialect == Dialect::Segue;
        let named = |name: &str| (is_native && name.chars().all(char::is_alphabetic)).then(|| name.to_owned());
        let written = element.style("color").or(element.attribute("color"));
        // Plain black or white only repeats the other tool's theme, and may well be lost on this one.
        let written = written.and_then(|written| color(written).or_else(|| named(written)));
        let written = written.filter(|color| is_native || !["#000000", "#ffffff"].contains(&&**color));
        look.color = written.map(|color| if is_native { color } else { self.legible(color) }).or(look.color);
        look.is_bold |=
            element.style("font-weight").is_some_and(|weight| ["bold", "600", "700", "800"].contains(&weight));
        look.is_italic |= element.style("font-style") == Some("italic");
        look
    }

    /// A colour that was chosen for another tool's theme, made light or dark enough to read on this one.
    fn legible(&self, written: String) -> String {
        let Some(own) = css_color(&written).map(|color| color.to_alpha_color()) else { return written };
        let ink = if self.is_light { Color::BLACK } else { Color::WHITE };
        let reads = |color: &Color| {
            let luminance = color.discard_alpha().relative_luminance();
            if self.is_light { luminance < 0.3 } else { luminance > 0.25 }
        };
        let mut shades = (0..10).map(|tenths| lerp_color(own, ink, f64::from(tenths) / 10.0, ColorSpace::Oklab));
        color_text(shades.find(reads).unwrap_or(ink))
    }

    fn font_size(&self, text: &str) -> Option<f64> {
        let usual = if self.dialect == Dialect::Slidev { 18.0 } else { 29.0 };
        match dimension(text) {
            Some((size, unit)) => match &*unit {
                "px" => Some(size / usual),
                "pt" => Some(size * 4.0 / 3.0 / usual),
                "%" => Some(size / 100.0),
                "em" | "rem" => Some(size),
                _ => None,
            },
            None => [("small", 0.8), ("large", 1.2)].into_iter().find(|(word, _)| text.contains(word)).map(|it| it.1),
        }
    }

    pub fn length(&self, text: &str) -> Option<SlideLength> {
        // The other tools' slides are not all 720 high.
        let pixel = if self.dialect == Dialect::Slidev { 720.0 / 551.0 } else { 1.0 };
        let (number, unit) = dimension(text)?;
        Some(match &*unit {
            "%" | "vw" | "vh" if number >= 1.0 => SlideLength::Share((number / 100.0).min(1.0)),
            "" | "px" => SlideLength::Pixels(number * pixel),
            "em" | "rem" => SlideLength::Pixels(number * 24.0),
            "in" => SlideLength::Pixels(number * 96.0),
            "cm" => SlideLength::Pixels(number * 96.0 / 2.54),
            _ => return None,
        })
    }

    /// `name` is `width` or `height`.
    pub fn side(&self, element: &MarkupElement, name: &str) -> Option<SlideLength> {
        let of_class = |class: &str| {
            let amount = class.strip_prefix(&name[..1])?.strip_prefix('-')?;
            match amount.split_once('/') {
                Some((part, whole)) => {
                    self.length(&format!("{}%", 100.0 * part.parse::<f64>().ok()? / whole.parse::<f64>().ok()?))
                }
                None => self.length(&format!("{}px", 4.0 * amount.parse::<f64>().ok()?)),
            }
        };
        let written = element.style(name).or(element.attribute(name)).and_then(|side| self.length(side));
        written.or_else(|| element.utilities().iter().find_map(|class| of_class(class)))
    }

    /// `None` unless its class or its style makes columns.
    pub fn column_plan(&self, element: &MarkupElement) -> Option<ColumnPlan> {
        let style = |property: &str| {
            let rules = element.classes().filter_map(|class| self.class_rules.get(class)).flatten();
            element.style(property).or_else(|| rules.filter(|(name, _)| name == property).map(|it| &*it.1).last())
        };
        let equal = |count: usize| vec![1.0; count.clamp(1, MAX_COLUMNS)];
        let of_class = |class: &str| {
            let amount = class.strip_prefix("grid-cols-")?;
            let template = amount.trim_matches(['[', ']']).replace(['_', ','], " ");
            amount.parse().ok().map(equal).or_else(|| track_weights(&template))
        };
        let counted = element.style("column-count").or(element.attribute("layout-ncol")).and_then(|it| it.parse().ok());
        let weights = style("grid-template-columns").and_then(track_weights).or(counted.map(equal));
        if let Some(weights) = weights.or_else(|| element.utilities().iter().find_map(|class| of_class(class))) {
            return Some(ColumnPlan { weights });
        }
        let has = |class: &str| element.utilities().iter().any(|own| own == class);
        let is_named_so = |class: &str| class == "row" || class.contains("columns") || class.contains("cols");
        let is_stacked = has("flex-col") || style("flex-direction").is_some_and(|it| it.starts_with("column"));
        let is_row = has("flex") || style("display") == Some("flex") || element.classes().any(is_named_so);
        (is_row && !is_stacked).then(|| ColumnPlan { weights: Vec::new() })
    }
}

/// The shares of the width that a grid's template gives. A track that fits its content counts as one `fr`.
fn track_weights(template: &str) -> Option<Vec<f64>> {
    let terms = terms(template)?;
    if let [CssTerm::Function(name, arguments)] = &terms[..]
        && let ("repeat", Some(CssTerm::Number(count, _))) = (&**name, arguments.first())
    {
        return Some(vec![1.0; (*count as usize).clamp(1, MAX_COLUMNS)]);
    }
    let fixed = |term: &CssTerm| match term {
        CssTerm::Number(number, unit) if unit == "%" => Some(number / 100.0),
        CssTerm::Number(number, unit) if unit == "px" => Some(number / 900.0),
        _ => None,
    };
    let fraction = |term: &CssTerm| match term {
        CssTerm::Number(number, unit) if unit == "fr" => number.clamp(0.1, 100.0),
        _ => 1.0,
    };
    let left = (1.0 - terms.iter().filter_map(fixed).sum::<f64>()).max(0.2);
    let fractions: f64 = terms.iter().filter(|term| fixed(term).is_none()).map(fraction).sum();
    let weight = |term| fixed(term).unwrap_or_else(|| left * fraction(term) / fractions).clamp(0.12, 1.0);
    (!terms.is_empty()).then(|| terms.iter().take(MAX_COLUMNS).map(weight).collect())
}
