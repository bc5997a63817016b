//! The style of one element: the declarations that win, with their variables and functions worked out.

use std::borrow::Cow;

use kurbo::Size;
use rustc_hash::FxHashMap;
use usvg::roxmltree::Node;

use super::font::{self, FontRequest};
use super::length::{LengthUnits, PercentBasis};
use super::property::{CssProperty, SetBy};
use super::sheet::StyleSheet;
use super::syntax::{CssDeclaration, CssTerm, declarations, terms, written};
use crate::assets::svg::omissions::Omissions;

const DEFAULT_FONT_SIZE: f64 = 16.0;
/// Variables that use each other can double a value at every step. In bytes of their values.
const MAX_SUBSTITUTED: usize = 1 << 14;
/// The properties that others depend on, in the order in which they are worked out.
const EARLY: [&[&str]; 2] = [&["color-scheme"], &["font", "font-size", "color"]];
/// The elements whose place and size CSS can set.
const SIZED_BY_CSS: [&str; 7] = ["rect", "circle", "ellipse", "image", "foreignObject", "div", "span"];

pub struct ComputedStyle<'p, 'a> {
    parent: Option<&'p ComputedStyle<'p, 'a>>,
    /// In the forms that usvg reads.
    values: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    variables: FxHashMap<Cow<'a, str>, &'a str>,
    pub units: LengthUnits,
}

/// Why a declaration has no effect.
enum ValueFault {
    Unreadable,
    Undefined(String),
}

impl<'p, 'a> ComputedStyle<'p, 'a> {
    /// What the root element inherits.
    pub fn initial(viewport: Size) -> Self {
        let units = LengthUnits { font_size: DEFAULT_FONT_SIZE, root_font_size: DEFAULT_FONT_SIZE, viewport };
        Self { parent: None, values: Vec::new(), variables: FxHashMap::default(), units }
    }

    /// The style of a child. `defaults` is the CSS that a browser has for its tag.
    pub fn child(
        &'p self,
        element: Node<'a, 'a>,
        defaults: &'a str,
        sheet: &StyleSheet<'a>,
        omissions: &Omissions,
    ) -> Self {
        let mut style = Self { parent: Some(self), units: self.units, ..Self::initial(Size::ZERO) };
        let mut declared = declared(element, defaults, sheet);
        for variable in declared.extract_if(.., |it| it.name.starts_with("--")) {
            style.variables.insert(variable.name, variable.value);
        }
        declared.sort_by_key(|it| EARLY.iter().position(|names| names.contains(&&*it.name)).unwrap_or(EARLY.len()));
        let mut faults: Vec<(&CssDeclaration, ValueFault)> = Vec::new();
        let mut last_good: Option<&CssDeclaration> = None;
        for declaration in &declared {
            faults.retain(|(earlier, _)| earlier.name != declaration.name);
            match style.declare(declaration) {
                Ok(()) => last_good = Some(declaration),
                // A plain value right before a modern one is what its author wants in its place.
                Err(ValueFault::Unreadable)
                    if last_good.is_some_and(|it| it.name == declaration.name && it.holder == declaration.holder) => {}
                Err(fault) => faults.push((declaration, fault)),
            }
        }
        for (CssDeclaration { name, value, holder, .. }, fault) in faults {
            match fault {
                ValueFault::Undefined(variable) => omissions.css_variable(*holder, &variable),
                ValueFault::Unreadable if name.starts_with("animation") => omissions.animation(*holder, name),
                ValueFault::Unreadable => omissions.css_value(*holder, name, value),
            }
        }
        if element.parent_element().is_none() {
            style.units.root_font_size = style.units.font_size;
        }
        style
    }

    /// The properties that the element sets itself, and their values.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (&**name, &**value))
    }

    pub fn own(&self, name: &str) -> Option<&str> {
        self.all().find(|(own, value)| *own == name && *value != "inherit").map(|(_, value)| value)
    }

    /// From the element up to the root.
    pub fn chain(&self) -> impl Iterator<Item = &ComputedStyle<'_, 'a>> {
        std::iter::successors(Some(self), |style| style.parent)
    }

    pub fn inherited(&self, name: &str) -> Option<&str> {
        self.chain().find_map(|style| style.own(name))
    }

    /// The element's own list of lengths, in pixels.
    pub fn lengths(&self, name: &str, axis: PercentBasis) -> Vec<f64> {
        let terms = self.own(name).and_then(terms).unwrap_or_default();
        terms.iter().filter_map(|term| self.units.evaluate(term, axis.of(self.units.viewport))).collect()
    }

    pub fn length(&self, name: &str, axis: PercentBasis) -> Option<f64> {
        self.lengths(name, axis).first().copied()
    }

    /// A length in pixels, from wherever it is inherited.
    pub fn inherited_length(&self, name: &str) -> Option<f64> {
        self.chain().find(|style| style.own(name).is_some())?.length(name, PercentBasis::Diagonal)
    }

    /// The element's own opacity of this name.
    pub fn opacity(&self, name: &str) -> Option<f64> {
        self.own(name)?.parse().ok()
    }

    pub fn font(&self) -> FontRequest {
        let weights: Vec<&str> = self.chain().filter_map(|style| style.own("font-weight")).collect();
        let families = font::families(&self.inherited("font-family").and_then(terms).unwrap_or_default());
        FontRequest {
            families: families.iter().map(|name| name.to_lowercase()).collect(),
            weight: weights.iter().rfold(400, |inherited, value| font::weight(value, inherited)),
            is_italic: self.inherited("font-style").is_some_and(|style| style != "normal"),
            stretch: self.inherited("font-stretch").and_then(font::stretch).unwrap_or_default(),
        }
    }

    /// Whether a style of the element depends on a variable.
    pub fn uses_variables(element: Node<'a, 'a>, sheet: &StyleSheet<'a>) -> bool {
        declared(element, "", sheet).iter().any(|declaration| declaration.value.contains("var("))
    }

    fn declare(&mut self, declaration: &CssDeclaration<'a>) -> Result<(), ValueFault> {
        let CssDeclaration { name, value, .. } = declaration;
        if !value.contains("var(") {
            return self.set(name.clone(), (*value).into()).ok_or(ValueFault::Unreadable);
        }
        // A value with variables replaces what came before it, even if it then turns out to be none.
        self.values.retain(|(own, _)| own != name);
        let substituted = self.substituted(terms(value).ok_or(ValueFault::Unreadable)?, &mut { MAX_SUBSTITUTED });
        // The variable was a colour of the page that the picture was taken from. Black might not show on a slide.
        if substituted.is_err() && matches!(&**name, "fill" | "stroke" | "stop-color") && self.inherited(name).is_none()
        {
            self.store(name.clone(), "currentColor".into());
        }
        self.set(name.clone(), written(&substituted?).into()).ok_or(ValueFault::Unreadable)
    }

    fn substituted(&self, terms: Vec<CssTerm>, budget: &mut usize) -> Result<Vec<CssTerm>, ValueFault> {
        let mut all = Vec::new();
        for term in terms {
            match term {
                CssTerm::Function(name, arguments) if name == "var" => all.extend(self.variable(&arguments, budget)?),
                CssTerm::Function(name, inner) => all.push(CssTerm::Function(name, self.substituted(inner, budget)?)),
                CssTerm::Operation(sign, inner) => all.push(CssTerm::Operation(sign, self.substituted(inner, budget)?)),
                _ => all.push(term),
            }
        }
        Ok(all)
    }

    /// What the arguments of a `var()` stand for.
    fn variable(&self, arguments: &[CssTerm], budget: &mut usize) -> Result<Vec<CssTerm>, ValueFault> {
        let [CssTerm::Word(name), rest @ ..] = arguments else { return Err(ValueFault::Unreadable) };
        let is_set = |value: &&&str| !matches!(**value, "inherit" | "unset");
        let found = self.chain().find_map(|style| Some((style, *style.variables.get(name.as_str()).filter(is_set)?)));
        let value = match found {
            None | Some((_, "initial")) => Err(ValueFault::Undefined(name.clone())),
            Some((_, "")) => Ok(Vec::new()),
            // The variables in its value are those of the element that defines it.
            Some((style, value)) => {
                *budget = budget.saturating_sub(value.len());
                let terms = (*budget > 0).then(|| terms(value)).flatten();
                terms.ok_or(ValueFault::Unreadable).and_then(|terms| style.substituted(terms, budget))
            }
        };
        match rest {
            [CssTerm::Comma, fallback @ ..] if value.is_err() => self.substituted(fallback.to_vec(), budget),
            _ => value,
        }
    }

    /// Sets a property to a value that has no variables, unless that cannot be read.
    fn set(&mut self, name: Cow<'a, str>, value: Cow<'a, str>) -> Option<()> {
        let syntax = CssProperty::named(&name)?.syntax;
        let inherited_units = self.parent.map_or(self.units, |parent| parent.units);
        match (&*name, &*value) {
            ("fill", "initial") => self.store(name, "black".into()),
            ("stroke", "initial") => self.store(name, "none".into()),
            (_, "initial" | "unset" | "revert" | "revert-layer") => self.values.retain(|(own, _)| *own != name),
            ("font", "inherit") => {}
            ("font", _) => {
                for (name, value) in font::shorthand(&terms(&value)?, &inherited_units)? {
                    self.set(name.into(), value.into())?;
                }
            }
            ("marker", _) => {
                for name in ["marker-start", "marker-mid", "marker-end"] {
                    self.set(name.into(), value.clone())?;
                }
            }
            ("mask-image", _) => self.set("mask".into(), value)?,
            ("text-decoration-line", _) => self.set("text-decoration".into(), value)?,
            // Only a plain colour can be drawn, and only behind the picture or a label.
            ("background", _) if self.set("background-color".into(), value.clone()).is_some() => {}
            (_, "inherit") => self.store(name, value),
            ("font-size", _) => {
                let [size] = &terms(&value)?[..] else { return None };
                self.units.font_size = font::size(size, &inherited_units)?;
                let is_relative = matches!(size, CssTerm::Number(_, unit) if unit == "em" || unit == "%");
                self.store(name, if is_relative { size.to_string() } else { self.units.font_size.to_string() }.into());
            }
            _ => {
                let lowered = self.lowered(&name, syntax, value)?;
                self.store(name, lowered);
            }
        }
        Some(())
    }

    fn store(&mut self, name: Cow<'a, str>, value: Cow<'a, str>) {
        self.values.retain(|(own, _)| *own != name);
        self.values.push((name, value));
    }
}

/// All that is declared for an element. The later declarations win.
fn declared<'a>(element: Node<'a, 'a>, defaults: &'a str, sheet: &StyleSheet<'a>) -> Vec<CssDeclaration<'a>> {
    let mut all = declarations(defaults, element.range().start);
    for attribute in element.attributes().filter(|attribute| attribute.namespace().is_none()) {
        // The `face` is that of HTML's `font`.
        let name = if attribute.name() == "face" { "font-family" } else { attribute.name() };
        if CssProperty::is_attribute(name) {
            let (name, value, holder) = (name.into(), attribute.value().trim(), attribute.range().start);
            all.push(CssDeclaration { name, value, is_important: false, holder });
        }
    }
    let inline = element.attribute_node("style").map(|style| declarations(style.value(), style.range().start));
    let applies = |declaration: &CssDeclaration| match CssProperty::named(&declaration.name).map(|it| it.set_by) {
        Some(SetBy::Geometry) => SIZED_BY_CSS.contains(&element.tag_name().name()),
        Some(set_by) => set_by != SetBy::Attribute,
        None => declaration.name.starts_with("--"),
    };
    all.extend(sheet.declarations(element).cloned().chain(inline.into_iter().flatten()).filter(applies));
    // Scripts leave these behind, and browsers pass over them.
    all.retain(|it| {
        it.name.starts_with("--") || !matches!(it.value, "" | "undefined" | "null") && !it.value.contains("NaN")
    });
    all.sort_by_key(|declaration| declaration.is_important);
    all
}
