//! Values in the forms that usvg reads.

use std::borrow::Cow;

use super::cascade::ComputedStyle;
use super::color::{ColorContext, hex};
use super::length::PercentBasis;
use super::property::ValueSyntax;
use super::shape::BasicShape;
use super::syntax::{CssTerm, terms, written};
use super::{font, transform};
use crate::value::css_color;

impl<'a> ComputedStyle<'_, 'a> {
    fn colors(&self) -> ColorContext<'_> {
        let is_dark = self.inherited("color-scheme").is_some_and(|it| it.contains("dark") && !it.contains("light"));
        ColorContext { is_dark, current: self.inherited("color"), units: self.units }
    }

    /// `None` if the value cannot be read or drawn.
    pub(super) fn lowered(&self, name: &str, syntax: ValueSyntax, value: Cow<'a, str>) -> Option<Cow<'a, str>> {
        let units = &self.units;
        let is_none = value.eq_ignore_ascii_case("none");
        Some(match syntax {
            ValueSyntax::Verbatim => value,
            ValueSyntax::Keywords if value.bytes().any(|byte| byte.is_ascii_uppercase()) => value.to_lowercase().into(),
            ValueSyntax::Keywords => value,
            ValueSyntax::Color if is_none => "transparent".into(),
            ValueSyntax::Opacity | ValueSyntax::FontFamilies if is_none => return None,
            _ if is_none => "none".into(),
            ValueSyntax::Paint if matches!(&*value, "context-fill" | "context-stroke") => value,
            ValueSyntax::Paint | ValueSyntax::Color if let Some(color) = css_color(&value) => hex(color).into(),
            ValueSyntax::Paint | ValueSyntax::Color => match &terms(&value)?[..] {
                [CssTerm::Url(url)] => link(url)?.into(),
                [CssTerm::Url(url), fallback] if fallback.is("none") => format!("{} none", link(url)?).into(),
                [CssTerm::Url(url), color] => format!("{} {}", link(url)?, self.colors().lowered(color)?).into(),
                [color, CssTerm::Function(profile, _)] if profile == "icc-color" => {
                    self.colors().lowered(color)?.into()
                }
                [color] if name == "color" && color.is("currentcolor") => "inherit".into(),
                [color] => self.colors().lowered(color)?.into(),
                _ => return None,
            },
            ValueSyntax::Opacity if value.parse::<f64>().is_ok_and(f64::is_finite) => value,
            ValueSyntax::Opacity => units.evaluate(terms(&value)?.first()?, 1.0)?.to_string().into(),
            ValueSyntax::Lengths(_) if svgtypes::LengthListParser::from(&*value).all(|length| length.is_ok()) => value,
            ValueSyntax::Lengths(axis) => {
                let terms = terms(&value)?;
                written(&terms.iter().map(|term| units.lowered(term, axis)).collect::<Option<Vec<_>>>()?).into()
            }
            ValueSyntax::FontFamilies => {
                let quoted = font::families(&terms(&value)?).into_iter().map(|name| CssTerm::Quoted(name).to_string());
                quoted.collect::<Vec<_>>().join(",").into()
            }
            ValueSyntax::Transform => transform::property(name, &value, units, units.viewport).map(|_| value)?,
            ValueSyntax::ClipPath if let Some(shape) = BasicShape::parse(&value) => {
                shape.element(units.viewport, units).map(|_| value)?
            }
            ValueSyntax::ClipPath | ValueSyntax::Link => match &terms(&value)?[..] {
                [CssTerm::Url(url)] => link(url)?.into(),
                _ => return None,
            },
            ValueSyntax::Filters => {
                let filters = terms(&value)?.iter().map(|it| self.filter(it)).collect::<Option<Vec<_>>>()?.join(" ");
                let is_sound = svgtypes::FilterValueListParser::from(&*filters).all(|filter| filter.is_ok());
                is_sound.then_some(filters)?.into()
            }
            ValueSyntax::PathData => match &terms(&value)?[..] {
                [CssTerm::Function(_, terms)] if let [CssTerm::Quoted(data)] = &terms[..] => data.clone().into(),
                _ => return None,
            },
            ValueSyntax::Font | ValueSyntax::FontSize | ValueSyntax::Unsupported => return None,
        })
    }

    fn filter(&self, term: &CssTerm) -> Option<String> {
        let argument = |term: &CssTerm| match term {
            CssTerm::Number(_, unit) if ["deg", "rad", "grad", "turn"].contains(&unit.as_str()) => {
                Some(term.to_string())
            }
            _ => self
                .colors()
                .lowered(term)
                .or_else(|| Some(self.units.lowered(term, PercentBasis::Diagonal)?.to_string())),
        };
        match term {
            CssTerm::Url(url) => link(url),
            CssTerm::Function(name, terms) => {
                Some(format!("{name}({})", terms.iter().map(argument).collect::<Option<Vec<_>>>()?.join(" ")))
            }
            _ => None,
        }
    }
}

/// A link to an element. Web pages put their own address before the `#`.
fn link(url: &str) -> Option<String> {
    let (file, id) = url.rsplit_once('#')?;
    (!file.ends_with(".svg") && !file.starts_with("data:")).then(|| CssTerm::Url(format!("#{id}")).to_string())
}
