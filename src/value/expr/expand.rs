//! Finding the vars and expressions in a node.

use std::sync::Arc;

use super::{Expr, Operation, parse};
use crate::source::{Content, Node, Result, Span, Style};
use crate::value::Context;

/// Whether `text` can name a sprite or a var.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| parse::continues_name(c) || c == '-')
}

/// The `name` of a scalar that is exactly `$name`.
pub fn var_name(node: &Node) -> Option<&str> {
    let Content::Text(text, Style::Plain | Style::Quoted) = &node.content else { return None };
    text.strip_prefix('$').filter(|name| name.starts_with(parse::starts_name) && is_name(name))
}

/// Whether a scalar is exactly one var or one `$(…)`, and so is not text that has those in it.
pub fn is_one_value(node: &Node) -> bool {
    let Content::Text(text, _) = &node.content else { return false };
    let Some(inside) = text.trim_end().strip_prefix("$(") else { return var_name(node).is_some() };
    let (mut depth, mut quote) = (1, None);
    let mut characters = inside.chars();
    while let Some(c) = characters.next() {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|open| *open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, '(') => depth += 1,
            (None, ')') if depth == 1 => return characters.as_str().is_empty(),
            (None, ')') => depth -= 1,
            (None, _) => {}
        }
    }
    // It is not closed, which the parser will say.
    true
}

/// Replaces a node that is exactly `$name`, and looks no further.
pub fn expand_var(node: &Node, context: &mut dyn Context) -> Result<Expr> {
    node.refuse_split()?;
    match var_name(node) {
        Some(name) => context.var(name, node.span)?.ok_or_else(|| context.unknown_var(name, node.span)),
        None => Ok(Expr::Const(node.clone())),
    }
}

/// Replaces every var and expression. The result is a constant unless one of them is live.
pub fn expand(node: &Node, context: &mut dyn Context) -> Result<Expr> {
    let (operation, operands): (_, Result<Arc<[Expr]>>) = match &node.content {
        Content::Text(text, Style::Plain | Style::Quoted) if text.contains('$') && var_name(node).is_none() => {
            let folded = fold(interpolate(node, text, context)?, node.span)?;
            if let Expr::Const(result) = &folded {
                context.count_text(result)?;
            }
            return Ok(folded);
        }
        Content::List(items) => (Operation::List, items.iter().map(|item| expand(item, context)).collect()),
        Content::Map(entries) => {
            (Operation::Map(entries.clone()), entries.iter().map(|entry| expand(&entry.value, context)).collect())
        }
        _ => return expand_var(node, context),
    };
    fold(Expr::Apply(operation, operands?), node.span)
}

/// The value of a node in which nothing may be live.
pub fn constant(node: &Node, context: &mut dyn Context) -> Result<Node> {
    match expand(node, context)? {
        Expr::Const(node) => Ok(node),
        _ => Err(node.invalid("this cannot follow a sprite or `time`").hint("use constants and vars here")),
    }
}

fn fold(expr: Expr, span: Span) -> Result<Expr> {
    if expr.is_constant() { expr.evaluate_constant(span).map(Expr::Const) } else { Ok(expr) }
}

fn interpolate(node: &Node, text: &str, context: &mut dyn Context) -> Result<Expr> {
    let mut parts = Vec::new();
    let (mut literal, mut at) = (String::new(), 0);
    let mut flush = |literal: &mut String, next: Option<Expr>| {
        parts.extend((!literal.is_empty()).then(|| Expr::Const(Node::computed(node.span, std::mem::take(literal)))));
        parts.extend(next);
    };
    while let Some(dollar) = text[at..].find('$') {
        literal.push_str(&text[at..at + dollar]);
        at += dollar + 1;
        if text[at..].starts_with('(') {
            let (expr, end) = parse::parse_enclosed(node, text, at, context)?;
            flush(&mut literal, Some(expr));
            at = end;
        } else {
            literal.push('$');
            let escaped = text[at..]
                .strip_prefix('$')
                .is_some_and(|rest| rest.starts_with(|c| c == '(' || parse::starts_name(c)));
            at += usize::from(escaped);
        }
    }
    literal.push_str(&text[at..]);
    // With nothing replaced, the node keeps its style, so that errors can still point inside it.
    if literal == text {
        return Ok(Expr::Const(node.clone()));
    }
    flush(&mut literal, None);
    Ok(if parts.len() == 1 { parts.remove(0) } else { Expr::Apply(Operation::Join, parts.into()) })
}
