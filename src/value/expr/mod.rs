//! Vars and `$(…)` expressions. Names are bound when an expression is read, so a frame looks nothing up.

mod evaluate;
mod expand;
mod format;
mod functions;
mod parse;

use std::sync::Arc;

pub use evaluate::is_true;
pub use expand::{constant, expand, expand_var, is_name, is_one_value, var_name};
pub use format::NumberFormat;
pub use functions::ALL as FUNCTIONS;
pub use parse::parse_function;

use super::{Input, Prop, SpriteId};
use crate::source::{Entry, Node};

#[derive(Clone, Debug)]
pub enum Expr {
    Const(Node),
    Property(SpriteId, &'static Prop),
    Time,
    SlideNumber,
    /// The argument of a function such as a plot's.
    Argument,
    Apply(Operation, Arc<[Expr]>),
}

#[derive(Clone, Debug)]
pub enum Operation {
    /// One operator between each two operands, from left to right.
    Chain(Arc<[Operator]>),
    Negate,
    Not,
    /// The operands are the condition and the two results.
    Conditional,
    Member,
    Call(&'static functions::Function),
    Join,
    List,
    /// The operands are the values of these entries.
    Map(Arc<[Entry]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Expr {
    fn is_constant(&self) -> bool {
        match self {
            Self::Const(_) => true,
            Self::Apply(_, operands) => operands.iter().all(Self::is_constant),
            Self::Property(..) | Self::Time | Self::SlideNumber | Self::Argument => false,
        }
    }

    pub fn inputs(&self, found: &mut Vec<Input>) {
        match self {
            Self::Property(sprite, prop) => found.push(Input::Property(*sprite, prop)),
            Self::Time => found.push(Input::Time),
            Self::Apply(_, operands) => operands.iter().for_each(|operand| operand.inputs(found)),
            Self::Const(_) | Self::SlideNumber | Self::Argument => {}
        }
    }
}
