//! `link`.

use std::sync::Arc;

use crate::source::{Code, Diagnostic, Node, Result};
use crate::value::expr::constant;
use crate::value::{Change, Context, Property, Target, Type, Value, read};

pub static LINK: Property<Arc<str>> = Property::new(
    "link",
    Type::Linked(read_link),
    Value::None,
    Change::Switch,
    "Where a click on it leads: an `http`, `https` or `mailto` address, or `#` and the name of a slide.",
)
.never_inherited();

/// No other scheme is safe to hand to a stranger's viewer.
pub fn is_web_address(address: &str) -> bool {
    let is_allowed = |scheme: &str| ["http", "https", "mailto"].iter().any(|it| it.eq_ignore_ascii_case(scheme));
    address.split_once(':').is_some_and(|(scheme, rest)| is_allowed(scheme) && !rest.is_empty())
}

fn read_link(node: &Node, context: &mut dyn Context) -> Result<Target> {
    let hint =
        "write an address that starts with `https://`, `http://` or `mailto:`, or `\"#NAME\"` in quotes for a slide";
    let address = read::text(&constant(node, context)?).map_err(|error| error.hint(hint))?;
    if !matches!(address.trim(), "none" | "") && !address.trim().starts_with('#') && !is_web_address(address.trim()) {
        context
            .warn(Diagnostic::warning(Code::BadValue, node.span, format!("`{address}` will not be a link")).hint(hint));
    }
    Ok(Target::Const(Value::Text(address)))
}
