//! Working out an expression.

use std::cell::Cell;
use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Expr, Operation, Operator};
use crate::source::{Code, Content, Diagnostic, Entry, MAX_FILE_BYTES, Node, Result, Span, Style, suggest};
use crate::value::{Unit, World, read};

struct Evaluator<'a> {
    /// Where results and errors are placed.
    span: Span,
    world: Option<&'a dyn World>,
    argument: f64,
    /// The bytes of all the text that it has joined.
    joined: Cell<usize>,
}

impl Expr {
    pub fn evaluate(&self, span: Span, world: &dyn World) -> Result<Node> {
        Evaluator::new(span, Some(world)).evaluate(self)
    }

    pub(super) fn evaluate_constant(&self, span: Span) -> Result<Node> {
        Evaluator::new(span, None).evaluate(self)
    }

    /// The value of a function at `argument`.
    pub fn call(&self, argument: f64, span: Span, world: &dyn World) -> Result<f64> {
        number(&Evaluator { argument, ..Evaluator::new(span, Some(world)) }.evaluate(self)?, span)
    }
}

/// A number, with any unit: durations count in seconds and angles in degrees.
pub(super) fn as_number(node: &Node) -> Option<f64> {
    if let Content::Bool(truth) = node.content {
        return Some(truth.into());
    }
    let (number, suffix) = read::quantity(node)?;
    let in_unit = |unit| Some(number * read::worth(suffix, unit)?);
    read::seconds(number, suffix)
        .or_else(|| [Unit::Pixels, Unit::Degrees, Unit::Fraction].into_iter().find_map(in_unit))
}

pub(super) fn number(node: &Node, span: Span) -> Result<f64> {
    as_number(node).ok_or_else(|| Node { span, ..node.clone() }.expected("a number there"))
}

/// Whether a value holds as a condition. Zero and what is empty do not.
pub fn is_true(node: &Node) -> bool {
    match &node.content {
        Content::Null => false,
        Content::Bool(truth) => *truth,
        Content::List(items) => !items.is_empty(),
        Content::Map(entries) => !entries.is_empty(),
        Content::Number(number) => *number != 0.0,
        Content::Text(text, _) => {
            read::switch(node).unwrap_or_else(|_| as_number(node).map_or(!text.is_empty(), |n| n != 0.0))
        }
    }
}

impl<'a> Evaluator<'a> {
    fn new(span: Span, world: Option<&'a dyn World>) -> Self {
        Self { span, world, argument: 0.0, joined: Cell::new(0) }
    }

    fn evaluate(&self, expr: &Expr) -> Result<Node> {
        let world = || self.world.ok_or_else(Diagnostic::consequence);
        Ok(match expr {
            Expr::Const(node) => node.clone(),
            Expr::Property(sprite, prop) => prop.ty.node(&world()?.property(*sprite, prop), self.span),
            Expr::Time => Node::number(self.span, world()?.time()),
            Expr::SlideNumber => Node::number(self.span, world()?.slide() as f64),
            Expr::Argument => Node::number(self.span, self.argument),
            Expr::Apply(operation, operands) => self.apply(operation, operands)?,
        })
    }

    fn apply(&self, operation: &Operation, operands: &[Expr]) -> Result<Node> {
        let operand = |index: usize| self.evaluate(&operands[index]);
        let all = || operands.iter().map(|operand| self.evaluate(operand));
        let content = match operation {
            Operation::Chain(operators) => return self.chain(operators, operands),
            Operation::Conditional => return operand(if is_true(&operand(0)?) { 1 } else { 2 }),
            Operation::Member => return self.member(&operand(0)?, &operand(1)?),
            Operation::Negate => Content::Number(-number(&operand(0)?, self.span)?),
            Operation::Not => Content::Bool(!is_true(&operand(0)?)),
            Operation::Call(function) => function.call(&all().collect::<Result<SmallVec<[_; 3]>>>()?, self.span)?,
            Operation::Join => self.join(all())?,
            Operation::List => Content::List(all().collect::<Result<_>>()?),
            Operation::Map(entries) => {
                let entry = |(entry, value): (&Entry, Result<Node>)| {
                    Ok(Entry { key: entry.key.clone(), key_span: entry.key_span, value: value? })
                };
                Content::Map(entries.iter().zip(all()).map(entry).collect::<Result<_>>()?)
            }
        };
        Ok(Node { span: self.span, content })
    }

    fn chain(&self, operators: &[Operator], operands: &[Expr]) -> Result<Node> {
        let mut left = self.evaluate(&operands[0])?;
        for (index, (operator, right)) in operators.iter().zip(&operands[1..]).enumerate() {
            if matches!(operator, Operator::Or | Operator::And) {
                if is_true(&left) == (*operator == Operator::Or) {
                    break;
                }
                left = self.evaluate(right)?;
                continue;
            }
            let right = self.evaluate(right)?;
            left = match self.combine(*operator, &left, &right)? {
                // `a < b < c` compares each with the next.
                Content::Bool(true) if index + 1 < operators.len() => right,
                content @ Content::Bool(_) => return Ok(Node { span: self.span, content }),
                content => Node { span: self.span, content },
            };
        }
        Ok(left)
    }

    fn combine(&self, operator: Operator, left: &Node, right: &Node) -> Result<Content> {
        let order = || match (as_number(left), as_number(right)) {
            (Some(left), Some(right)) => left.partial_cmp(&right),
            _ => left.text().zip(right.text()).map(|(left, right)| left.cmp(&right)),
        };
        let compare = |holds: fn(Ordering) -> bool| Ok(Content::Bool(order().is_some_and(holds)));
        let arithmetic = |apply: fn(f64, f64) -> f64| {
            Ok(Content::Number(apply(number(left, self.span)?, number(right, self.span)?)))
        };
        let is_text = |node: &Node| matches!(node.content, Content::Text(_, style) if style == Style::Computed || as_number(node).is_none());
        match operator {
            Operator::Equal => compare(Ordering::is_eq),
            Operator::Unequal => Ok(Content::Bool(order() != Some(Ordering::Equal))),
            Operator::Less => compare(Ordering::is_lt),
            Operator::AtMost => compare(Ordering::is_le),
            Operator::Greater => compare(Ordering::is_gt),
            Operator::AtLeast => compare(Ordering::is_ge),
            Operator::Add if is_text(left) || is_text(right) => {
                self.join([Ok(left.clone()), Ok(right.clone())].into_iter())
            }
            Operator::Add => arithmetic(|a, b| a + b),
            Operator::Subtract => arithmetic(|a, b| a - b),
            Operator::Multiply => arithmetic(|a, b| a * b),
            Operator::Divide => arithmetic(|a, b| a / b),
            // With the sign of the divisor, so that it wraps negative numbers round too.
            Operator::Remainder => arithmetic(|a, b| a - b * (a / b).floor()),
            Operator::Power => arithmetic(f64::powf),
            Operator::Or | Operator::And => Ok(right.content.clone()),
        }
    }

    fn join(&self, parts: impl Iterator<Item = Result<Node>>) -> Result<Content> {
        let mut text = String::new();
        for part in parts {
            let part = Node { span: self.span, ..part? };
            text.push_str(&part.text().ok_or_else(|| part.expected("text or a number there"))?);
            if self.joined.get() + text.len() > MAX_FILE_BYTES {
                return Err(
                    Diagnostic::error(Code::Limit, self.span, "this text grows past 64 MiB").hint("make it shorter")
                );
            }
        }
        self.joined.update(|joined| joined + text.len());
        Ok(Content::Text(text.into(), Style::Computed))
    }

    fn member(&self, base: &Node, member: &Node) -> Result<Node> {
        let name = member.text().unwrap_or_default();
        let missing = |hint: String| {
            Diagnostic::error(Code::BadValue, self.span, format!("there is no member `{name}` here")).hint(hint)
        };
        match &base.content {
            Content::Map(entries) => base
                .get(&name)
                .cloned()
                .ok_or_else(|| missing(suggest(&name, entries.iter().map(|entry| &entry.key), "there are"))),
            Content::List(items) => {
                let index = as_number(member)
                    .or_else(|| ["x", "y"].iter().position(|axis| *axis == name).map(|axis| axis as f64));
                let index = index
                    .map(|index| if index < 0.0 { index + items.len() as f64 } else { index })
                    .filter(|index| *index >= 0.0);
                let item = index.and_then(|index| items.get(index as usize));
                item.cloned().ok_or_else(|| missing(format!("this list has {} items, counted from 0", items.len())))
            }
            // A `scale` is one number while both of its axes agree.
            Content::Number(_) if ["x", "y", "0", "1"].contains(&&*name) => Ok(base.clone()),
            _ => Err(missing("only lists, mappings and sprites have members".to_owned())),
        }
    }
}
