//! Declaring a verb. An action is written `verb@subject: operand`, with fields inside the operand or beside it.

use std::rc::Rc;

use super::{Act, Action, Arg, FieldDef, Form};
use crate::compile::read::fields::Fields;
use crate::source::{Diagnostic, Entry, Node, Span};

/// What [`verb!`] declares.
pub struct Verb {
    pub name: &'static str,
    pub doc: &'static str,
    /// A short, whole use of it.
    pub example: &'static str,
    pub subject: Subject,
    pub operand: Operand,
    pub fields: &'static [FieldDef],
    /// Sorts the parts into the verb's own struct.
    pub(in crate::compile) build: fn(&'static Verb, ActionParts) -> Rc<Action>,
}

/// Whether a name follows the `@`, and of what.
#[derive(Clone, Copy)]
pub enum Subject {
    Never,
    Optional(Form),
    Required(Form),
}

/// What follows the colon.
#[derive(Clone, Copy)]
pub enum Operand {
    /// The verb's fields, and nothing else.
    Fields,
    /// The verb's fields, which a style may give too. It gets the other entries, and refuses them with the style's.
    StyledFields,
    /// The verb's fields among properties and their values.
    Changes,
    /// A sprite. The verb's fields may stand among the sprite's, or come from its styles.
    Payload,
    /// Names, which may follow the `@` instead. The fields then follow the colon.
    Names(Form),
    /// One value. The verb's fields stand beside it, or in a mapping in its place.
    Value(Form),
}

impl Verb {
    /// The form of its operand, if that is more than its own fields.
    pub fn operand_form(&self) -> Option<Form> {
        match self.operand {
            Operand::Fields | Operand::StyledFields => None,
            Operand::Changes => Some(Form::Changes),
            Operand::Payload => Some(Form::Payload(self.fields)),
            Operand::Names(form) | Operand::Value(form) => Some(form),
        }
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name == name)
    }

    /// The hint that shows how it is written.
    pub fn usage(&self) -> String {
        format!("write it like `{}`", self.example)
    }

    /// The error for an operand that has the wrong shape.
    pub fn malformed(&self, operand: &Node) -> Diagnostic {
        operand.expected(&format!("it like `{}`", self.example))
    }

    pub fn unknown_field(&self, entry: &Entry) -> Diagnostic {
        entry.unknown(&format!("`{}`", self.name), self.fields.iter().map(|field| field.name))
    }
}

/// The parts of an action, before they are sorted into its verb's struct.
pub struct ActionParts {
    pub written: Node,
    pub key_span: Span,
    pub subject: Option<Node>,
    pub operand: Node,
    /// The entries inside the operand, if it holds fields, and then those beside it.
    pub args: Vec<Arg>,
}

impl ActionParts {
    pub fn take(&mut self, name: &str) -> Option<Arg> {
        let index = self.args.iter().position(|arg| *arg.entry.key == *name)?;
        Some(self.args.remove(index))
    }
}

/// The struct of a verb. [`verb!`] implements this.
pub trait Declared: Act + Sized {
    const VERB: &'static Verb;

    /// Its fields that are given.
    fn args(&self) -> impl Iterator<Item = &Arg>;

    /// Takes all of the verb's fields out of `weaker`, and keeps those that are not given here.
    #[must_use]
    fn or(self, weaker: &mut Fields) -> Self;
}

/// The types that a subject can have: `Node` where it is required.
pub trait FromSubject {
    fn from_subject(subject: Option<Node>) -> Self;
}

impl FromSubject for Option<Node> {
    fn from_subject(subject: Option<Node>) -> Self {
        subject
    }
}

impl FromSubject for Node {
    fn from_subject(subject: Option<Node>) -> Self {
        subject.unwrap_or_default()
    }
}

/// The types that an operand can have: the node itself, or its entries that are not the verb's fields.
pub trait FromOperand {
    fn from_operand(operand: Node, others: Vec<Arg>) -> Self;
}

impl FromOperand for Node {
    fn from_operand(operand: Node, _: Vec<Arg>) -> Self {
        operand
    }
}

impl FromOperand for Vec<Arg> {
    fn from_operand(_: Node, others: Vec<Arg>) -> Self {
        others
    }
}

/// Declares a verb and the struct that its actions are read into. Each field becomes an `Option<Arg>`.
///
/// ```text
/// verb! {
///     pub struct Spin {
///         name: "spin",
///         doc: "Turns a sprite.",
///         example: "spin@dot: {turns: 2}",
///         subject sprite: Node = Subject::Required(Form::SpriteNames),
///         fields {
///             turns: field("turns", Form::Any, "How often it goes round."),
///             with: WITH,
///         }
///     }
/// }
/// ```
///
/// A line such as `operand names: Node = Operand::Names(Form::SpriteNames),` may follow the subject's. Both are optional.
macro_rules! verb {
    (
        pub struct $type:ident {
            name: $name:literal,
            doc: $doc:literal,
            example: $example:literal,
            $(subject $subject:ident: $subject_type:ty = $subject_rule:expr,)?
            $(operand $operand:ident: $operand_type:ty = $operand_rule:expr,)?
            fields { $($field:ident: $def:expr,)* }
        }
    ) => {
        #[doc = $doc]
        #[derive(Clone, Default)]
        pub struct $type {
            $(pub $subject: $subject_type,)?
            $(pub $operand: $operand_type,)?
            $(pub $field: Option<$crate::compile::syntax::Arg>,)*
        }

        #[allow(unused_mut, unused_variables, reason = "a verb may have no fields")]
        const _: () = {
            use $crate::compile::syntax as syntax;

            const OPERAND: syntax::Operand = [$($operand_rule,)? syntax::Operand::Fields][0];

            impl syntax::Declared for $type {
                const VERB: &'static syntax::Verb = &syntax::Verb {
                    name: $name,
                    doc: $doc,
                    example: $example,
                    subject: match OPERAND {
                        syntax::Operand::Names(form) => syntax::Subject::Optional(form),
                        _ => [$($subject_rule,)? syntax::Subject::Never][0],
                    },
                    operand: OPERAND,
                    fields: &[$($def),*],
                    build: |verb, mut parts| {
                        let act = $type {
                            $($field: parts.take(const { $def.name }),)*
                            $($subject: syntax::FromSubject::from_subject(parts.subject),)?
                            $($operand: syntax::FromOperand::from_operand(parts.operand, parts.args),)?
                        };
                        std::rc::Rc::new(syntax::Action { verb, written: parts.written, key_span: parts.key_span, act })
                    },
                };

                fn args(&self) -> impl Iterator<Item = &syntax::Arg> {
                    std::iter::empty()$(.chain(&self.$field))*
                }

                fn or(mut self, weaker: &mut $crate::compile::read::fields::Fields) -> Self {
                    $(self.$field = self.$field.or(weaker.take(const { $def.name }).map(syntax::Arg::from));)*
                    self
                }
            }
        };
    };
}

pub(crate) use verb;
