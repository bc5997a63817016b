//! A recursive-descent parser for expressions.

use std::f64::consts::{E, PI, TAU};

use super::{Expr, Operation, Operator, functions};
use crate::source::{Code, Content, Diagnostic, MAX_NESTING, Node, Result, suggest, too_deep};
use crate::value::Context;

/// From the loosest to the tightest. Within a level, longer spellings come first.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("or", Operator::Or), ("||", Operator::Or)],
    &[("and", Operator::And), ("&&", Operator::And)],
    &[
        ("==", Operator::Equal),
        ("!=", Operator::Unequal),
        ("<=", Operator::AtMost),
        (">=", Operator::AtLeast),
        ("<", Operator::Less),
        (">", Operator::Greater),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];
const COMPARISON_LEVEL: usize = 2;

pub(super) fn starts_name(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub(super) fn continues_name(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// Parses the `(…)` at byte `at` of `text`, and says where it ends.
pub(super) fn parse_enclosed(node: &Node, text: &str, at: usize, context: &mut dyn Context) -> Result<(Expr, usize)> {
    let mut parser = Parser { node, text, at: at + 1, depth: 0, argument: None, context };
    let expr = parser.expression()?;
    parser.expect(")")?;
    Ok((expr, parser.at))
}

/// Parses a scalar that is one expression in the variable `argument`, with or without its `$(…)`.
pub fn parse_function(node: &Node, argument: &str, context: &mut dyn Context) -> Result<Expr> {
    node.refuse_split()?;
    let text = node.text().ok_or_else(|| node.expected(&format!("an expression in `{argument}`")))?;
    let mut parser = Parser { node, text: &text, at: 0, depth: 0, argument: Some(argument), context };
    let expr = parser.expression()?;
    if parser.rest().is_empty() { Ok(expr) } else { Err(parser.unexpected("an operator")) }
}

struct Parser<'a> {
    node: &'a Node,
    text: &'a str,
    at: usize,
    depth: usize,
    argument: Option<&'a str>,
    context: &'a mut dyn Context,
}

fn apply<const N: usize>(operation: Operation, operands: [Expr; N]) -> Expr {
    Expr::Apply(operation, operands.into())
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Result<Expr> {
        let value = self.chain(0)?;
        if !self.eat("if") {
            return Ok(value);
        }
        let condition = self.chain(0)?;
        self.expect("else")?;
        Ok(apply(Operation::Conditional, [condition, value, self.nested(Self::expression)?]))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        self.deepen()?;
        let expr = parse(self);
        self.depth -= 1;
        expr
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            Err(too_deep(self.node.span, "this expression is nested").inside(self.node, self.at))
        } else {
            Ok(())
        }
    }

    fn chain(&mut self, level: usize) -> Result<Expr> {
        let Some(spellings) = LEVELS.get(level) else { return self.signed() };
        if level == COMPARISON_LEVEL && (self.eat("not") || self.eat("!")) {
            return Ok(apply(Operation::Not, [self.nested(|parser| parser.chain(level))?]));
        }
        let first = self.chain(level + 1)?;
        let (mut operators, mut operands) = (Vec::new(), Vec::new());
        while let Some((_, operator)) = spellings.iter().find(|(spelling, _)| self.eat(spelling)) {
            operators.push(*operator);
            operands.push(self.chain(level + 1)?);
        }
        if operators.is_empty() {
            return Ok(first);
        }
        Ok(Expr::Apply(Operation::Chain(operators.into()), std::iter::once(first).chain(operands).collect()))
    }

    fn signed(&mut self) -> Result<Expr> {
        if self.eat("-") {
            return Ok(apply(Operation::Negate, [self.nested(Self::signed)?]));
        }
        self.eat("+");
        let base = self.with_members()?;
        if self.eat("^") || self.eat("**") {
            return Ok(apply(Operation::Chain([Operator::Power].into()), [base, self.nested(Self::signed)?]));
        }
        Ok(base)
    }

    fn with_members(&mut self) -> Result<Expr> {
        let outer_depth = self.depth;
        let mut expr = self.atom()?;
        loop {
            let start = self.at;
            expr = if self.eat("[") {
                let index = self.nested(Self::expression)?;
                self.expect("]")?;
                apply(Operation::Member, [expr, index])
            } else if self.rest().starts_with('.') {
                let path = self.dotted(Vec::new())?;
                self.members(expr, &path).map_err(|error| error.inside(self.node, start))?
            } else {
                self.depth = outer_depth;
                return Ok(expr);
            };
            self.deepen()?;
        }
    }

    fn atom(&mut self) -> Result<Expr> {
        if self.eat("(") || self.eat("$(") {
            let inner = self.nested(Self::expression)?;
            self.expect(")")?;
            return Ok(inner);
        }
        if self.eat("[") {
            return Ok(Expr::Apply(Operation::List, self.list("]")?.into()));
        }
        // A `$` before a name is not needed here, and does no harm.
        self.eat("$");
        let (rest, start) = (self.rest(), self.at);
        match rest.chars().next() {
            Some(quote @ ('"' | '\'')) => {
                let length =
                    rest[1..].find(quote).ok_or_else(|| self.error("this quote is never closed", "close it"))?;
                self.at += length + 2;
                Ok(Expr::Const(Node::computed(self.node.span, &rest[1..=length])))
            }
            Some(c) if c.is_ascii_digit() || c == '.' => self.number(),
            Some(c) if starts_name(c) => {
                let name = self.word();
                if self.eat("(") { self.call(name) } else { self.dotted(vec![name]).and_then(|path| self.named(&path)) }
                    .map_err(|error| error.inside(self.node, start))
            }
            _ => Err(self.unexpected("a number, a name or `(`")),
        }
    }

    fn number(&mut self) -> Result<Expr> {
        let rest = self.rest();
        let mut previous = ' ';
        let ends = |c: char| {
            let is_sign = "+-".contains(c) && "eE".contains(std::mem::replace(&mut previous, c));
            previous = c;
            !(c.is_ascii_alphanumeric() || c == '.' || is_sign)
        };
        let word = &rest[..rest.find(ends).unwrap_or(rest.len())];
        let number = super::evaluate::as_number(&Node::computed(self.node.span, word))
            .ok_or_else(|| self.error(&format!("`{word}` is not a number"), "to multiply, write `*`"))?;
        self.at += word.len();
        Ok(Expr::Const(Node::number(self.node.span, number)))
    }

    fn list(&mut self, close: &str) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
            items.push(self.nested(Self::expression)?);
        }
        Ok(items)
    }

    fn call(&mut self, name: &str) -> Result<Expr> {
        let mut arguments = self.list(")")?;
        if name == "if" && arguments.len() == 3 {
            return Ok(Expr::Apply(Operation::Conditional, arguments.into()));
        }
        if name == "random" && [0, 2].contains(&arguments.len()) {
            arguments.insert(0, Expr::Const(Node::number(self.node.span, self.context.fresh_seed())));
        }
        let function = functions::ALL.iter().find(|function| function.name() == name).ok_or_else(|| {
            let hint = suggest(name, functions::ALL.iter().map(functions::Function::name), "the functions are");
            self.node.invalid(format!("there is no function `{name}`")).hint(hint)
        })?;
        if !function.arguments.contains(&arguments.len()) {
            let message = format!("`{name}` cannot take {} arguments", arguments.len());
            return Err(self.node.invalid(message).hint(format!("write `{}`", function.usage)));
        }
        Ok(Expr::Apply(Operation::Call(function), arguments.into()))
    }

    /// Adds each `.name` that follows to `path`.
    fn dotted(&mut self, mut path: Vec<&'a str>) -> Result<Vec<&'a str>> {
        while self.eat(".") {
            match self.word() {
                "" => return Err(self.unexpected("a name")),
                _ if path.len() > MAX_NESTING => return Err(too_deep(self.node.span, "this name is nested")),
                word => path.push(word),
            }
        }
        Ok(path)
    }

    fn named(&mut self, path: &[&str]) -> Result<Expr> {
        let (name, span) = (path[0], self.node.span);
        if path.len() == 1 && self.argument == Some(name) {
            return Ok(Expr::Argument);
        }
        let constant = |content| Ok(Expr::Const(Node { span, content }));
        let is_sprite = self.context.has_sprite(name);
        match (self.context.var(name, span)?, path) {
            (Some(var), [_]) => Ok(var),
            (Some(var), _) if !is_sprite || matches!(&var, Expr::Const(node) if node.get(path[1]).is_some()) => {
                self.members(var, &path[1..])
            }
            (_, ["slide", "number"]) => Ok(Expr::SlideNumber),
            (_, ["slide", "count"]) => constant(Content::Number(self.context.slide_count() as f64)),
            (_, ["time"]) => Ok(Expr::Time),
            (_, ["pi" | "PI"]) => constant(Content::Number(PI)),
            (_, ["tau"]) => constant(Content::Number(TAU)),
            (_, ["e"]) => constant(Content::Number(E)),
            (_, [truth @ ("true" | "false")]) => constant(Content::Bool(*truth == "true")),
            (_, [_]) if !is_sprite => {
                let error = self.context.unknown_var(name, span);
                Err(match self.argument {
                    Some(argument) if name.chars().count() == 1 || name == "theta" => error.hint(format!(
                        "the variable here is `{argument}`: write that for `{name}`, or add `{name}` to `vars`"
                    )),
                    Some(argument) => {
                        let hint = format!("the variable here is `{argument}`; for a var, {}", error.hint);
                        error.hint(hint)
                    }
                    None => error,
                })
            }
            _ => self.of_sprite(path),
        }
    }

    fn of_sprite(&mut self, path: &[&str]) -> Result<Expr> {
        let (property, used) = self.context.sprite_property(path, self.node.span)?;
        Ok(self.plain_members(property, &path[used..]))
    }

    /// The members of a text are those of the sprite that it names.
    fn members(&mut self, mut base: Expr, mut path: &[&str]) -> Result<Expr> {
        while let [member, rest @ ..] = path {
            if base.is_constant()
                && let Ok(Node { content: Content::Text(sprite, _), .. }) = base.evaluate_constant(self.node.span)
            {
                return self.of_sprite(&sprite.split('.').chain(path.iter().copied()).collect::<Vec<_>>());
            }
            (base, path) = (self.plain_members(base, &[member]), rest);
        }
        Ok(base)
    }

    fn plain_members(&self, base: Expr, path: &[&str]) -> Expr {
        path.iter().fold(base, |base, member| {
            apply(Operation::Member, [base, Expr::Const(Node::computed(self.node.span, *member))])
        })
    }

    /// What is left, from the next token on.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let word = &rest[..rest.find(|c| !continues_name(c)).unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_whole = |after: &str| !token.starts_with(starts_name) || !after.starts_with(continues_name);
        let found = self.rest().strip_prefix(token).is_some_and(is_whole);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn unexpected(&mut self, expected: &str) -> Diagnostic {
        match self.rest().chars().next() {
            None => self.error(
                "this expression is cut short",
                &format!("it needs {expected}; for a literal `$(`, write `$$(`"),
            ),
            Some('?') => self.error("`?` is not an operator", "write a conditional as `a if condition else b`"),
            Some(c) => self.error(&format!("`{c}` does not fit here"), &format!("write {expected}")),
        }
    }

    fn error(&self, message: &str, hint: &str) -> Diagnostic {
        Diagnostic::error(Code::BadValue, self.node.span, message).hint(hint).inside(self.node, self.at)
    }
}
