//! `@media` and `@supports`, answered as by a current browser with a light screen of the picture's size.

use raffia::ast::{
    MediaCondition, MediaConditionKind, MediaFeature, MediaFeatureComparison, MediaFeatureComparisonKind,
    MediaFeatureName, MediaInParens, MediaInParensKind, MediaQuery, MediaQueryList, SupportsCondition,
    SupportsConditionKind,
};

use super::length::LengthUnits;
use super::syntax::{CssTerm, name, parse};

/// Every feature is taken as supported: a value that turns out not to be has a warning of its own.
pub fn is_supported(condition: &str) -> bool {
    parse::<SupportsCondition>(condition)
        .is_some_and(|all| !all.conditions.iter().any(|one| matches!(one, SupportsConditionKind::Not(_))))
}

pub fn media_matches(queries: &str, units: &LengthUnits) -> bool {
    let matches = |query: &MediaQuery| match query {
        MediaQuery::ConditionOnly(condition) => holds(condition, units),
        MediaQuery::WithType(query) => {
            let is_screen = ["all", "screen"].iter().any(|medium| medium.eq_ignore_ascii_case(name(&query.media_type)));
            let is_negated = query.modifier.as_ref().is_some_and(|word| word.name.eq_ignore_ascii_case("not"));
            is_negated != (is_screen && query.condition.as_ref().is_none_or(|and| holds(&and.condition, units)))
        }
        _ => false,
    };
    queries.trim().is_empty() || parse::<MediaQueryList>(queries).is_some_and(|list| list.queries.iter().any(matches))
}

fn holds(condition: &MediaCondition, units: &LengthUnits) -> bool {
    let inner = |parens: &MediaInParens| match &parens.kind {
        MediaInParensKind::MediaCondition(condition) => holds(condition, units),
        MediaInParensKind::MediaFeature(feature) => has_feature(feature, units).unwrap_or(false),
    };
    condition.conditions.iter().fold(true, |so_far, next| match next {
        MediaConditionKind::MediaInParens(parens) => inner(parens),
        MediaConditionKind::And(and) => so_far && inner(&and.media_in_parens),
        MediaConditionKind::Or(or) => so_far || inner(&or.media_in_parens),
        MediaConditionKind::Not(not) => !inner(&not.media_in_parens),
    })
}

fn has_feature(feature: &MediaFeature, units: &LengthUnits) -> Option<bool> {
    let measure = |term: CssTerm| match term {
        _ if term.is("width") => Some(units.viewport.width),
        _ if term.is("height") => Some(units.viewport.height),
        _ => units.evaluate(&term, 0.0),
    };
    let value = |value| measure(CssTerm::new(value)?);
    let named = |feature: &MediaFeatureName| match feature {
        MediaFeatureName::Ident(ident) => name(ident).to_ascii_lowercase(),
        MediaFeatureName::SassVariable(_) => String::new(),
    };
    Some(match feature {
        MediaFeature::Plain(plain) => match named(&plain.name).split_once('-')? {
            ("min", side) => measure(CssTerm::Word(side.to_owned()))? >= value(&plain.value)?,
            ("max", side) => measure(CssTerm::Word(side.to_owned()))? <= value(&plain.value)?,
            _ => CssTerm::new(&plain.value).map(|term| term.is("light") || term.is("no-preference"))?,
        },
        MediaFeature::Range(range) => compare(value(&range.left)?, &range.comparison, value(&range.right)?),
        MediaFeature::RangeInterval(range) => {
            let middle = measure(CssTerm::Word(named(&range.name)))?;
            compare(value(&range.left)?, &range.left_comparison, middle)
                && compare(middle, &range.right_comparison, value(&range.right)?)
        }
        MediaFeature::Boolean(feature) => named(&feature.name) == "color",
    })
}

fn compare(left: f64, comparison: &MediaFeatureComparison, right: f64) -> bool {
    match comparison.kind {
        MediaFeatureComparisonKind::LessThan => left < right,
        MediaFeatureComparisonKind::LessThanOrEqual => left <= right,
        MediaFeatureComparisonKind::GreaterThan => left > right,
        MediaFeatureComparisonKind::GreaterThanOrEqual => left >= right,
        MediaFeatureComparisonKind::Equal => left == right,
    }
}
