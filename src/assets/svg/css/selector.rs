//! Selectors, and matching them against elements.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use raffia::ast::{
    AttributeSelector, AttributeSelectorMatcherKind, AttributeSelectorValue, CombinatorKind, ComplexSelector,
    ComplexSelectorChild, NthIndex, PseudoClassSelector, PseudoClassSelectorArgKind, SelectorList, SimpleSelector,
    TypeSelector,
};
use rustc_hash::FxHashMap;
use usvg::roxmltree::{Document, Node};

use super::syntax::{name, parse, string};

/// How many times an element may be tested in all. A real file of a million elements stays well below it.
const MAX_TESTS: usize = 50_000_000;
/// The states that no element of a picture is in.
const STATES: [&str; 11] = [
    "hover",
    "active",
    "focus",
    "focus-visible",
    "focus-within",
    "visited",
    "target",
    "checked",
    "disabled",
    "before",
    "after",
];

/// Its tests from right to left, with the moves between elements.
#[derive(Debug, Default)]
pub struct CssSelector {
    steps: Vec<SelectorStep>,
    /// The numbers of ids, classes and types.
    pub specificity: [u32; 3],
}

#[derive(Debug)]
enum SelectorStep {
    Tag(String),
    Attribute {
        name: String,
        test: Option<(AttributeSelectorMatcherKind, String)>,
    },
    AnyOf(Rc<[CssSelector]>),
    NoneOf(Rc<[CssSelector]>),
    /// Its number among its siblings is `step * n + first`.
    Nth {
        step: i64,
        first: i64,
        from_end: bool,
        of_type: bool,
    },
    Root,
    Empty,
    Never,
    Move(CombinatorKind),
}

/// The selectors in `text`, unless one cannot be read. `outer` are those of the rule that it is nested in.
pub fn selectors(text: &str, outer: Option<&Rc<[CssSelector]>>) -> Option<Rc<[CssSelector]>> {
    // raffia reads a list up to the block that follows it.
    let text = format!("{text}{{");
    let list =
        parse::<SelectorList>(&text).filter(|list| text[list.span.end..].trim_start().starts_with(['{', '/']))?;
    let selector = |written: &ComplexSelector| {
        let mut selector = CssSelector::new(written, outer)?;
        if let Some(outer) = outer.filter(|_| !text[written.span.start..written.span.end].contains('&')) {
            if !matches!(selector.steps.last(), Some(SelectorStep::Move(_))) {
                selector.steps.push(SelectorStep::Move(CombinatorKind::Descendant));
            }
            selector.push(SelectorStep::AnyOf(outer.clone()), highest(outer));
        }
        Some(selector)
    };
    list.selectors.iter().map(selector).collect()
}

fn highest(selectors: &[CssSelector]) -> [u32; 3] {
    selectors.iter().map(|selector| selector.specificity).max().unwrap_or_default()
}

impl CssSelector {
    fn new(written: &ComplexSelector, outer: Option<&Rc<[Self]>>) -> Option<Self> {
        let mut selector = Self::default();
        for child in written.children.iter().rev() {
            match child {
                ComplexSelectorChild::Combinator(it) => selector.steps.push(SelectorStep::Move(it.kind.clone())),
                ComplexSelectorChild::CompoundSelector(compound) => {
                    compound.children.iter().try_for_each(|simple| selector.add(simple, outer))?;
                }
            }
        }
        Some(selector)
    }

    fn push(&mut self, step: SelectorStep, specificity: [u32; 3]) {
        self.steps.push(step);
        self.specificity = std::array::from_fn(|at| self.specificity[at].saturating_add(specificity[at]));
    }

    fn add(&mut self, simple: &SimpleSelector, outer: Option<&Rc<[Self]>>) -> Option<()> {
        let has = |attribute: &str, kind, value: &str| SelectorStep::Attribute {
            name: attribute.to_owned(),
            test: Some((kind, value.to_owned())),
        };
        let (step, specificity) = match simple {
            SimpleSelector::Id(id) => (has("id", AttributeSelectorMatcherKind::Exact, name(&id.name)), [1, 0, 0]),
            SimpleSelector::Class(class) => {
                (has("class", AttributeSelectorMatcherKind::MatchWord, name(&class.name)), [0, 1, 0])
            }
            SimpleSelector::Type(TypeSelector::TagName(tag)) => {
                (SelectorStep::Tag(name(&tag.name.name).to_owned()), [0, 0, 1])
            }
            SimpleSelector::Type(TypeSelector::Universal(_)) => return Some(()),
            SimpleSelector::Attribute(attribute) => (attribute_step(attribute)?, [0, 1, 0]),
            SimpleSelector::PseudoClass(class) => return self.add_pseudo_class(class, outer),
            SimpleSelector::PseudoElement(_) => (SelectorStep::Never, [0, 0, 1]),
            SimpleSelector::Nesting(_) => match outer {
                Some(outer) => (SelectorStep::AnyOf(outer.clone()), highest(outer)),
                None => (SelectorStep::Root, [0; 3]),
            },
            SimpleSelector::SassPlaceholder(_) => return None,
        };
        self.push(step, specificity);
        Some(())
    }

    fn add_pseudo_class(&mut self, class: &PseudoClassSelector, outer: Option<&Rc<[Self]>>) -> Option<()> {
        let class_name = name(&class.name).to_ascii_lowercase();
        let of_type = class_name.ends_with("-of-type");
        let nth = |step, first, from_end| SelectorStep::Nth { step, first, from_end, of_type };
        let step = match (class_name.as_str(), class.arg.as_ref().map(|argument| &argument.kind)) {
            ("is" | "where" | "not", Some(PseudoClassSelectorArgKind::SelectorList(list))) => {
                let inner: Rc<[Self]> = list.selectors.iter().map(|it| Self::new(it, outer)).collect::<Option<_>>()?;
                let specificity = if class_name == "where" { [0; 3] } else { highest(&inner) };
                let step = if class_name == "not" { SelectorStep::NoneOf(inner) } else { SelectorStep::AnyOf(inner) };
                self.push(step, specificity);
                return Some(());
            }
            (_, Some(PseudoClassSelectorArgKind::Nth(written))) if written.matcher.is_none() => {
                let (step, first) = match &written.index {
                    NthIndex::Odd(_) => (2, 1),
                    NthIndex::Even(_) => (2, 0),
                    NthIndex::Integer(number) => (0, number.value as i32),
                    NthIndex::AnPlusB(formula) => (formula.a, formula.b),
                };
                nth(step.into(), first.into(), class_name.starts_with("nth-last"))
            }
            ("first-child" | "first-of-type", None) => nth(0, 1, false),
            ("last-child" | "last-of-type", None) => nth(0, 1, true),
            ("only-child" | "only-of-type", None) => {
                self.steps.push(nth(0, 1, true));
                nth(0, 1, false)
            }
            ("root" | "scope" | "host", None) => SelectorStep::Root,
            ("empty", None) => SelectorStep::Empty,
            ("link" | "any-link", None) => SelectorStep::Tag("a".to_owned()),
            (state, None) if STATES.contains(&state) => SelectorStep::Never,
            _ => return None,
        };
        self.push(step, [0, 1, 0]);
        Some(())
    }

    /// An id, a class or a tag that every element has which it matches, or else nothing.
    pub fn key(&self) -> &str {
        let own = self.steps.iter().take_while(|step| !matches!(step, SelectorStep::Move(_)));
        let keys = own.filter_map(|step| match step {
            SelectorStep::Attribute { name, test: Some((AttributeSelectorMatcherKind::Exact, id)) } if name == "id" => {
                Some((2, id))
            }
            SelectorStep::Attribute { name, test: Some((AttributeSelectorMatcherKind::MatchWord, class)) }
                if name == "class" =>
            {
                Some((1, class))
            }
            SelectorStep::Tag(tag) => Some((0, tag)),
            _ => None,
        });
        keys.max().map_or("", |(_, key)| key)
    }
}

fn attribute_step(written: &AttributeSelector) -> Option<SelectorStep> {
    let value = match &written.value {
        Some(AttributeSelectorValue::Ident(ident)) => name(ident),
        Some(AttributeSelectorValue::Str(text)) => string(text),
        Some(_) => return None,
        None => "",
    };
    let test = written.matcher.as_ref().map(|matcher| (matcher.kind.clone(), value.to_owned()));
    Some(SelectorStep::Attribute { name: name(&written.name.name).to_owned(), test })
}

/// Matches selectors against the elements of one document.
#[derive(Default)]
pub struct SelectorMatcher {
    tests: Cell<usize>,
    /// For each node, its number among its siblings: from the start and the end, then the same among its type.
    numbers: OnceCell<Vec<[u32; 4]>>,
}

impl SelectorMatcher {
    /// Whether it has given up. A selector can take exponential time.
    pub fn is_exhausted(&self) -> bool {
        self.tests.get() > MAX_TESTS
    }

    pub fn count(&self, tests: usize) {
        self.tests.update(|before| before + tests);
    }

    pub fn matches(&self, selector: &CssSelector, element: Node) -> bool {
        self.passes(&selector.steps, element)
    }

    fn passes(&self, steps: &[SelectorStep], element: Node) -> bool {
        let Some((step, rest)) = steps.split_first() else { return true };
        self.count(1);
        let is_passed = match step {
            _ if self.is_exhausted() => false,
            SelectorStep::Move(combinator) => {
                let (others, reach) = match combinator {
                    CombinatorKind::Descendant => (element.ancestors(), usize::MAX),
                    CombinatorKind::Child => (element.ancestors(), 1),
                    CombinatorKind::LaterSibling => (element.prev_siblings(), usize::MAX),
                    CombinatorKind::NextSibling => (element.prev_siblings(), 1),
                    CombinatorKind::Column => return false,
                };
                let others = others.skip(1).filter(Node::is_element).take(reach);
                return others.take_while(|_| !self.is_exhausted()).any(|other| self.passes(rest, other));
            }
            SelectorStep::Tag(tag) => element.tag_name().name() == tag,
            SelectorStep::Attribute { name, test } => element
                .attribute(name.as_str())
                .is_some_and(|value| test.as_ref().is_none_or(|(kind, wanted)| attribute_matches(value, kind, wanted))),
            SelectorStep::AnyOf(selectors) => selectors.iter().any(|selector| self.matches(selector, element)),
            SelectorStep::NoneOf(selectors) => !selectors.iter().any(|selector| self.matches(selector, element)),
            SelectorStep::Nth { step, first, from_end, of_type } => {
                let numbers = self.numbers.get_or_init(|| sibling_numbers(element.document()));
                let number = numbers[element.id().get_usize()][2 * usize::from(*of_type) + usize::from(*from_end)];
                let beyond = i64::from(number) - first;
                beyond == 0 || beyond.checked_rem(*step) == Some(0) && beyond / step > 0
            }
            SelectorStep::Root => element.parent_element().is_none(),
            SelectorStep::Empty => !element.has_children(),
            SelectorStep::Never => false,
        };
        is_passed && self.passes(rest, element)
    }
}

fn attribute_matches(value: &str, kind: &AttributeSelectorMatcherKind, wanted: &str) -> bool {
    match kind {
        AttributeSelectorMatcherKind::Exact => value == wanted,
        AttributeSelectorMatcherKind::MatchWord => value.split_ascii_whitespace().any(|word| word == wanted),
        AttributeSelectorMatcherKind::ExactOrPrefixThenHyphen => {
            value.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        }
        AttributeSelectorMatcherKind::Prefix => value.starts_with(wanted),
        AttributeSelectorMatcherKind::Suffix => value.ends_with(wanted),
        AttributeSelectorMatcherKind::Substring => value.contains(wanted),
    }
}

fn sibling_numbers(document: &Document) -> Vec<[u32; 4]> {
    let mut numbers = vec![[0; 4]; document.descendants().count()];
    for parent in document.descendants().filter(Node::has_children) {
        let mut children: Vec<Node> = parent.children().filter(Node::is_element).collect();
        for from_end in 0..2 {
            let mut of_type = FxHashMap::<&str, u32>::default();
            for (child, number) in children.iter().zip(1..) {
                let count = of_type.entry(child.tag_name().name()).or_default();
                *count += 1;
                numbers[child.id().get_usize()][from_end] = number;
                numbers[child.id().get_usize()][2 + from_end] = *count;
            }
            children.reverse();
        }
    }
    numbers
}
