//! The rules of all the `style` elements in a file.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use usvg::roxmltree::{Document, Node};

use super::condition::{is_supported, media_matches};
use super::font::FontFaceRule;
use super::length::LengthUnits;
use super::selector::{CssSelector, SelectorMatcher, selectors};
use super::syntax::{CssDeclaration, declarations, statements};
use crate::assets::svg::omissions::Omissions;

const MAX_NESTING: usize = 16;
/// Rules outside any `@layer` win over those in one.
const NO_LAYER: usize = usize::MAX;

#[derive(Default)]
pub struct StyleSheet<'a> {
    rules: Vec<StyleRule<'a>>,
    /// The indices of a rule and of one of its selectors, by [`CssSelector::key`].
    by_key: FxHashMap<String, Vec<(usize, usize)>>,
    layers: IndexSet<&'a str>,
    matcher: SelectorMatcher,
    pub font_faces: Vec<FontFaceRule>,
}

struct StyleRule<'a> {
    selectors: Rc<[CssSelector]>,
    declarations: Vec<CssDeclaration<'a>>,
    layer: usize,
}

/// Where a block of rules stands.
#[derive(Clone, Copy)]
struct RuleContext<'c> {
    holder: usize,
    units: &'c LengthUnits,
    omissions: &'c Omissions,
    /// Those of the rule around it.
    selectors: Option<&'c Rc<[CssSelector]>>,
    layer: usize,
    depth: usize,
}

impl<'a> StyleSheet<'a> {
    pub fn new(document: &'a Document, units: &LengthUnits, omissions: &Omissions) -> Self {
        let mut sheet = Self::default();
        for node in document.descendants() {
            let holder = node.range().start;
            if node.pi().is_some_and(|instruction| instruction.target == "xml-stylesheet") {
                omissions.linked_style_sheet(holder, "xml-stylesheet");
            }
            let is_css = node.has_tag_name("style")
                && node.attribute("type").is_none_or(|kind| kind.is_empty() || kind.eq_ignore_ascii_case("text/css"));
            if is_css && media_matches(node.attribute("media").unwrap_or_default(), units) {
                let context = RuleContext { holder, units, omissions, selectors: None, layer: NO_LAYER, depth: 0 };
                for text in node.children().filter(Node::is_text).filter_map(|child| child.text()) {
                    sheet.add_block(text, context);
                }
            }
        }
        sheet
    }

    fn add_block(&mut self, text: &'a str, context: RuleContext) {
        let statements = statements(text);
        if let Some(selectors) = context.selectors {
            let declarations = statements.iter().filter_map(|it| it.declaration(context.holder)).collect();
            for (index, selector) in selectors.iter().enumerate() {
                self.by_key.entry(selector.key().to_owned()).or_default().push((self.rules.len(), index));
            }
            self.rules.push(StyleRule { selectors: selectors.clone(), declarations, layer: context.layer });
        }
        let inner = RuleContext { depth: context.depth + 1, ..context };
        for statement in statements {
            match statement.block {
                Some(_) if inner.depth > MAX_NESTING => context.omissions.css_rule(context.holder, statement.head),
                _ if statement.head.starts_with('@') => self.add_at_rule(statement.head, statement.block, inner),
                Some(block) => match selectors(statement.head, context.selectors) {
                    Some(own) => self.add_block(block, RuleContext { selectors: Some(&own), ..inner }),
                    None => context.omissions.css_rule(context.holder, statement.head),
                },
                None => {}
            }
        }
    }

    fn add_at_rule(&mut self, head: &'a str, block: Option<&'a str>, context: RuleContext) {
        let (keyword, prelude) = head.split_at(head.find([' ', '\t', '\n', '(', '"', '\'']).unwrap_or(head.len()));
        match (keyword.to_ascii_lowercase().as_str(), block) {
            ("@media", Some(block)) if media_matches(prelude, context.units) => self.add_block(block, context),
            ("@supports", Some(block)) if is_supported(prelude) => self.add_block(block, context),
            ("@layer", Some(block)) => {
                let layer = self.layers.insert_full(prelude.trim()).0;
                self.add_block(block, RuleContext { layer, ..context });
            }
            ("@layer", None) => self.layers.extend(prelude.split(',').map(str::trim)),
            ("@font-face", Some(block)) => self.font_faces.extend(FontFaceRule::new(&declarations(block, 0))),
            ("@import", _) => context.omissions.linked_style_sheet(context.holder, keyword),
            ("@container" | "@scope", _) => context.omissions.css_rule(context.holder, head),
            _ => {}
        }
    }

    /// The declarations of the rules that match an element. The later ones win.
    pub(super) fn declarations(&self, element: Node) -> impl Iterator<Item = &CssDeclaration<'a>> {
        let classes = element.attribute("class").unwrap_or_default().split_ascii_whitespace();
        let keys = classes.chain(element.attribute("id")).chain([element.tag_name().name(), ""]);
        let mut matching = Vec::new();
        for (index, selector) in keys.filter_map(|key| self.by_key.get(key)).flatten() {
            let (rule, selector) = (&self.rules[*index], &self.rules[*index].selectors[*selector]);
            self.matcher.count(1);
            if self.matcher.matches(selector, element) {
                self.matcher.count(rule.declarations.len());
                matching.push((rule.layer, selector.specificity, *index));
            }
        }
        matching.sort_unstable();
        matching.into_iter().flat_map(|(_, _, index)| &self.rules[index].declarations)
    }

    /// Whether matching has taken too long, and has been given up.
    pub fn is_exhausted(&self) -> bool {
        self.matcher.is_exhausted()
    }
}
