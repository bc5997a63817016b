//! The value of a property that names a file.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use crate::source::{Diagnostic, Node, Result, Sources, Span};
use crate::value::expr::constant;
use crate::value::{Context, Data, Target, Value, read};

/// What can be made from a file.
pub trait Asset: Any + Send + Sync {
    fn load(path: &Path, named_at: Span, sources: &mut Sources, warnings: &mut Vec<Diagnostic>) -> Result<Arc<Self>>;

    fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

pub struct File<T> {
    pub name: Arc<str>,
    pub content: Arc<T>,
}

impl<T: Asset> File<T> {
    pub fn read(node: &Node, context: &mut dyn Context) -> Result<Target> {
        let (named, mut warnings) = (constant(node, context)?, Vec::new());
        let file = Self::open(&named, context.sources(), &mut warnings);
        warnings.into_iter().for_each(|warning| context.warn(warning));
        Ok(Target::Const(Value::data(file?)))
    }

    pub fn open(named: &Node, sources: &mut Sources, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let name = read::text(named).ok().filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| named.expected("the name of a file"))?;
        if name.contains("://") {
            return Err(named
                .invalid("a story never uses the network")
                .hint("save the file beside the story, and give its name"));
        }
        let path = if name.starts_with("data:") {
            sources.embed(&name, named.span)?
        } else {
            sources.beside(named.span, &name)
        };
        let mut own = Vec::new();
        let loaded = sources.once(&path, named.span, |sources| T::load(&path, named.span, sources, &mut own));
        warnings.extend(own.into_iter().map(|warning| warning.named_at(named.span)));
        Ok(Self { name, content: loaded.map_err(|fault| fault.named_at(named.span))? })
    }
}

impl<T: Asset> Data for File<T> {
    fn json(&self) -> serde_json::Value {
        (*self.name).into()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| self.content.is(&other.content))
    }
}

impl<T> std::fmt::Debug for File<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.name)
    }
}
