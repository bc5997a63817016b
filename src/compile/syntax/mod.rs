//! Actions as typed values with spans, and the declarations from which they are read.

mod form;
mod parse;
mod tree;
mod verb;

pub use form::{
    ENTER, EXIT, FieldDef, Form, PAINT, PAIRING, SHARED_FIELDS, SIZING, STEP_NOTES, STEPS, STYLE, SWITCH, WITH, field,
};
pub use parse::{branch_statements, statements, verb_of};
pub use tree::{Act, Action, Arg, Call, Effect, Statement, Statements};
pub use verb::{ActionParts, Declared, Operand, Subject, Verb};
pub(super) use verb::{FromOperand, FromSubject, verb};
