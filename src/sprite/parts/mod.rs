//! The hook by which a type has named parts, which a story can point at and style.

mod style;

use std::sync::Arc;

use kurbo::{Affine, Size};
use smallvec::SmallVec;

pub use style::{Aspect, PartLook, PartStyles};

use super::Kind;
use super::common::{H, W};
use crate::source::{Code, Diagnostic, Span, nearest};
use crate::value::expr::is_name;
use crate::value::{Change, Part, PartMap, Property, Props, Type};

/// Every type that has a [`PartHook`] has this property. Its `paint` has to honour it.
pub static PARTS: Property<Option<Arc<PartStyles>>> = Property::data(
    "parts",
    Type::Plain(PartStyles::read),
    Change::Interpolate,
    "The `color`, `opacity` and `scale` of its parts, such as `{lhs: {color: gold}}`. `set` takes `eq.lhs.color` too.",
);

#[derive(Clone, Copy)]
pub struct PartHook {
    /// Its parts in a box of this size, as they are without `parts`. It is called in every frame.
    pub list: fn(&dyn Props, Size) -> Parts,
    /// Whether its parts have a `fill` and a `stroke` too.
    pub has_fills: bool,
    /// How an author gets a part, for the error when there is none.
    pub hint: &'static str,
}

/// The parts of a picture.
#[derive(Default)]
pub struct Parts {
    pub map: Arc<PartMap>,
    /// From the coordinates of the map to those of the box. It only scales and moves.
    pub transform: Affine,
}

impl Parts {
    /// A part in the coordinates of the box, where its own `scale` and those of the parts around it have put it.
    pub fn placed(&self, name: &str, styles: Option<&PartStyles>) -> Option<Part> {
        let part = self.map.get(name)?;
        let scaled = styles.map_or(Affine::IDENTITY, |styles| styles.look(self.lineage(name), &self.map).transform);
        Some(part.clone().transformed(self.transform * scaled))
    }

    /// The names of the parts that one lies in, from the outermost, and then its own.
    pub fn lineage<'a>(&'a self, name: &'a str) -> SmallVec<[&'a str; 4]> {
        let around = std::iter::successors(Some(name), |inner| self.map.get(*inner)?.within.as_deref());
        let mut names: SmallVec<[&str; 4]> = around.take(self.map.len().max(1)).collect();
        names.reverse();
        names
    }
}

impl Kind {
    pub fn part_hook(&self) -> Option<PartHook> {
        self.picture()?.parts
    }

    /// Its parts in a box of this size.
    pub fn parts(&self, props: &dyn Props, size: Size) -> Parts {
        self.part_hook().map(|hook| (hook.list)(props, size)).unwrap_or_default()
    }

    /// Its parts at the size that it asks for, which is enough to know their names.
    pub fn part_names(&self, props: &dyn Props) -> Arc<PartMap> {
        let natural = self.extent(props).size;
        let size = Size::new(props.get(&W).unwrap_or(natural.width), props.get(&H).unwrap_or(natural.height));
        self.parts(props, size).map
    }

    /// The error for a name, written at `span`, that is not one of a sprite's parts.
    pub fn unknown_part(&self, props: &dyn Props, name: &str, span: Span) -> Option<Diagnostic> {
        const MAX_LISTED: usize = 40;
        let parts = self.part_names(props);
        if parts.contains_key(name) {
            return None;
        }
        let listed: Vec<String> = parts.keys().take(MAX_LISTED).map(|name| as_written(name)).collect();
        let more = if parts.len() > MAX_LISTED { ", …" } else { "" };
        let list = format!("its parts are {}{more}", listed.join(", "));
        let hint = match nearest(name, parts.keys().take(500)) {
            _ if parts.is_empty() => self.part_hook().map_or("name the whole sprite", |hook| hook.hint).to_owned(),
            Some(near) => format!("did you mean `{}`? {list}", as_written(near)),
            None => list,
        };
        let message = format!("this `{}` has no part `{name}`", self.name());
        Some(Diagnostic::error(Code::UnknownSprite, span, message).hint(hint))
    }

    /// The faults in those styles of parts that lie in `written`. Those left from earlier content are no mistake.
    pub(super) fn check_part_styles(&self, props: &dyn Props, written: &[Span]) -> Vec<Diagnostic> {
        let (Some(hook), Some(styles)) = (self.part_hook(), props.get(&PARTS)) else { return Vec::new() };
        let fault = |(name, aspect, span): (&str, Aspect, Span)| match aspect {
            Aspect::Fill | Aspect::Stroke if !hook.has_fills => {
                let message = format!("a part of a `{}` has only `color`, `opacity` and `scale`", self.name());
                Some(Diagnostic::error(Code::UnknownField, span, message).hint("did you mean `color`?"))
            }
            _ => self.unknown_part(props, name, span),
        };
        let mut faults: Vec<_> = styles.written_in(written).filter_map(fault).collect();
        faults.dedup_by_key(|fault| fault.span);
        faults
    }
}

/// The name of a part, from the segments that follow its sprite's name in a dotted path.
pub fn part_name(segments: &[&str]) -> Arc<str> {
    let unquoted = |segment: &&str| segment.trim_start_matches('"').trim_end_matches('"').to_owned();
    segments.iter().map(unquoted).collect::<Vec<_>>().join(".").into()
}

/// A part's name as it is written after its sprite's.
pub fn as_written(name: &str) -> String {
    if name.split('.').all(is_name) { name.to_owned() } else { format!("\"{name}\"") }
}
