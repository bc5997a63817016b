//! The CSS declarations of `style`, `classDef` and `linkStyle`.

use peniko::Color;
use peniko::color::Srgb;

use super::Overrides;
use crate::value::css_color;

pub fn color(text: &str) -> Option<Color> {
    match text.trim() {
        "none" => Some(Color::TRANSPARENT),
        text => css_color(text).map(|color| color.to_alpha_color::<Srgb>()),
    }
}

/// Later declarations win. Those for fonts and the like are left to the story's theme.
pub fn overrides<'a>(declarations: impl IntoIterator<Item = &'a String>) -> Overrides {
    // Mermaid splits a style at every comma, also inside `rgb(…)`.
    let mut joined: Vec<String> = Vec::new();
    for part in declarations.into_iter().flat_map(|declaration| declaration.split(';')) {
        match joined.last_mut().filter(|_| !part.contains(':')) {
            Some(last) if last.contains('(') => last.extend([",", part]),
            _ => joined.push(part.to_owned()),
        }
    }
    let mut style = Overrides::default();
    for (name, value) in joined.iter().filter_map(|declaration| declaration.split_once(':')) {
        let value = value.trim().trim_end_matches("!important").trim();
        match name.trim() {
            "fill" => style.fill = color(value).or(style.fill),
            "stroke" => style.stroke = color(value).or(style.stroke),
            "color" => style.color = color(value).or(style.color),
            "stroke-width" => {
                let width = value.trim_end_matches("px").parse::<f64>().ok();
                style.stroke_width = width.filter(|width| (0.0..=20.0).contains(width));
            }
            "stroke-dasharray" => style.is_dashed = !matches!(value, "0" | "none"),
            _ => {}
        }
    }
    style
}
