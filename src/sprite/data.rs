//! What charts and tables share: their `data`, and what they remember about it.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;

use super::text::{FONT, missing_glyphs};
use crate::assets::data::{Dataset, Decimal};
use crate::assets::typeset::missing_characters;
use crate::source::{Content, Diagnostic, Entry, Node, Result, Span};
use crate::value::expr::{Expr, NumberFormat, constant, expand};
use crate::value::{Change, Context, Data, Input, Live, Property, Props, Target, Type, Value, World, read};

/// Enough for the series and the layouts of a screenful of charts that share a file.
const MAX_REMEMBERED: usize = 64;
/// No more rows than this are inspected, or checked for their characters.
const MAX_SHOWN: usize = 1000;

pub static DATA: Property<Option<Arc<DataSource>>> = Property::data(
    "data",
    Type::Linked(read_data),
    Change::Morph,
    "A CSV file, rows under a header, a list of mappings, or a mapping of labels to numbers.",
)
.naming_a_file();
pub static DECIMAL: Property<Decimal> =
    Property::choice("decimal", "The decimal mark of the data, for numbers such as `1,234` that do not tell.").morphs();

type MemoEntry = (Vec<Value>, Arc<dyn Any + Send + Sync>);

#[derive(Debug)]
pub struct DataSource {
    pub data: Dataset,
    warning: Option<Diagnostic>,
    /// From the least recently used to the most.
    remembered: Mutex<Vec<MemoEntry>>,
}

impl DataSource {
    fn new((data, warning): (Dataset, Option<Diagnostic>)) -> Arc<Self> {
        Arc::new(Self { data, warning, remembered: Mutex::default() })
    }

    /// What `work_out` gives, which may depend on nothing but the data and `inputs`.
    pub fn remember<T: Any + Send + Sync>(&self, inputs: Vec<Value>, work_out: impl FnOnce() -> T) -> Arc<T> {
        let list = || self.remembered.lock();
        let known = list().extract_if(.., |(known, result)| result.is::<T>() && *known == inputs).next();
        let result = known.and_then(|(_, result)| result.downcast().ok()).unwrap_or_else(|| Arc::new(work_out()));
        let mut list = list();
        if list.len() >= MAX_REMEMBERED {
            list.remove(0);
        }
        list.push((inputs, result.clone()));
        result
    }
}

impl Data for DataSource {
    fn json(&self) -> serde_json::Value {
        let data = &self.data;
        let header = data.has_header().then(|| data.columns().iter().map(|column| json!(data.name(*column))).collect());
        let cell = |text: &str| text.parse().map_or_else(|_| json!(text), serde_json::Value::Number);
        let row = |row| data.columns().iter().map(|column| cell(data.cell(row, *column))).collect();
        header.into_iter().chain((0..data.rows().min(MAX_SHOWN)).map(row)).collect::<Vec<serde_json::Value>>().into()
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| other.data == self.data)
    }
}

fn read_data(node: &Node, context: &mut dyn Context) -> Result<Target> {
    let expr = expand(&with_labels_expanded(node, context)?, context)?;
    let Expr::Const(node) = &expr else {
        Dataset::from_node(&expr.evaluate(node.span, context.trial())?)?;
        return Ok(Target::Live(Arc::new(LiveData(expr))));
    };
    let source = match node.text() {
        Some(name) => {
            let path = context.sources().beside(node.span, &name);
            let read = context.sources().once(&path, node.span, |sources| {
                let file = sources.read_text(&path, node.span)?;
                Dataset::from_csv(file, sources.text(file)).map(DataSource::new)
            });
            read.map_err(|error| error.named_at(node.span))?
        }
        None => DataSource::new(Dataset::from_node(node)?),
    };
    if let Some(warning) = &source.warning {
        context.warn(warning.clone().named_at(node.span));
    }
    Ok(Target::Const(Value::Data(source)))
}

/// What was `found` in the data that a story gives `at` a place, and a warning of characters that no font has.
pub fn faults(found: Vec<Diagnostic>, data: &Dataset, props: &dyn Props, at: Span) -> Vec<Diagnostic> {
    found.into_iter().map(|found| found.named_at(at)).chain(check_glyphs(data, props, at)).collect()
}

/// Looks only at the rows that a sprite is likely to show.
fn check_glyphs(data: &Dataset, props: &dyn Props, at: Span) -> Option<Diagnostic> {
    let names = data.columns().iter().map(|column| data.name(*column)).collect::<String>();
    let cells =
        (0..data.rows().min(MAX_SHOWN)).flat_map(|row| data.columns().iter().map(move |it| data.cell(row, *it)));
    let unusual: BTreeSet<char> = cells.chain([&*names]).flat_map(str::chars).filter(|c| !c.is_ascii()).collect();
    missing_glyphs(&missing_characters(&String::from_iter(unusual), props.get(&FONT), props.resources()), at)
}

/// The keys of a mapping are labels here, so they may have vars and expressions too.
fn with_labels_expanded(node: &Node, context: &mut dyn Context) -> Result<Node> {
    let Some(entries) = node.as_map() else { return Ok(node.clone()) };
    let expanded =
        |entry: &Entry| Ok(Entry { key: read::text(&constant(&entry.key_node(), context)?)?, ..entry.clone() });
    Ok(Node { span: node.span, content: Content::Map(entries.iter().map(expanded).collect::<Result<_>>()?) })
}

#[derive(Debug)]
struct LiveData(Expr);

impl Live for LiveData {
    fn value(&self, world: &dyn World) -> Option<Value> {
        let node = self.0.evaluate(Span::default(), world).ok()?;
        Some(Value::Data(DataSource::new(Dataset::from_node(&node).ok()?)))
    }

    fn inputs(&self, found: &mut Vec<Input>) {
        self.0.inputs(found);
    }

    fn outlasts_set(&self) -> bool {
        false
    }
}

/// A column's name, and where it is written.
pub type Name = (Arc<str>, Span);

#[derive(Debug)]
pub struct Names(Vec<Name>);

impl Names {
    pub fn read(node: &Node) -> Result<Value> {
        let name = |item: &Node| Ok((read::text(item).map_err(|_| item.expected("a column's name"))?, item.span));
        let names: Vec<_> = node.one_or_many().iter().map(name).collect::<Result<_>>()?;
        Ok(if names.is_empty() { Value::None } else { Value::data(Self(names)) })
    }

    pub fn columns(&self, data: &Dataset) -> Result<Vec<usize>> {
        self.0.iter().map(|(name, span)| data.column(name, *span)).collect()
    }
}

impl Data for Names {
    fn json(&self) -> serde_json::Value {
        match &self.0[..] {
            [(only, _)] => json!(**only),
            names => names.iter().map(|(name, _)| json!(**name)).collect(),
        }
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| self.0.iter().map(|it| &it.0).eq(other.0.iter().map(|it| &it.0)))
    }
}

#[derive(Debug, PartialEq)]
pub struct WrittenFormat {
    written: Arc<str>,
    pub format: NumberFormat,
}

impl WrittenFormat {
    pub fn parse(node: &Node) -> Result<Self> {
        Ok(Self { format: NumberFormat::read(node)?, written: read::text(node)? })
    }
}

impl Data for WrittenFormat {
    fn json(&self) -> serde_json::Value {
        json!(*self.written)
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data() == Some(self)
    }
}
