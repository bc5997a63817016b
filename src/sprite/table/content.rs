//! Which of the data's cells a table shows, and as what text.

use super::{COLUMNS, FORMAT};
use crate::assets::data::{Dataset, is_number};
use crate::source::{Diagnostic, Node, Result};
use crate::sprite::data::{DECIMAL, Name, WrittenFormat};
use crate::value::{Data, Props, Value};

/// A table with more cells shows its first rows, and says how many are left.
const MAX_CELLS: usize = 4000;
pub const MAX_COLUMNS: usize = 100;
/// In bytes.
const LONGEST_CELL: usize = 2000;

/// Each is for the column that it names, or else for all.
#[derive(Debug)]
pub struct Formats(Vec<(Option<Name>, WrittenFormat)>);

impl Formats {
    pub fn read(node: &Node) -> Result<Value> {
        let Some(entries) = node.as_map() else {
            return Ok(Value::data(Self(vec![(None, WrittenFormat::parse(node)?)])));
        };
        let named =
            entries.iter().map(|it| Ok((Some((it.key.clone(), it.key_span)), WrittenFormat::parse(&it.value)?)));
        Ok(Value::data(Self(named.collect::<Result<_>>()?)))
    }

    fn of(&self, column: usize, is_first: bool, data: &Dataset) -> Result<Option<&WrittenFormat>> {
        for (name, format) in &self.0 {
            let applies = match name {
                Some((name, span)) => data.column(name, *span)? == column,
                None => (!is_first || data.columns().len() == 1) && data.is_numeric(column),
            };
            if applies {
                return Ok(Some(format));
            }
        }
        Ok(None)
    }
}

impl Data for Formats {
    fn json(&self) -> serde_json::Value {
        match &self.0[..] {
            [(None, all)] => all.json(),
            named => named.iter().filter_map(|(name, it)| Some((name.as_ref()?.0.to_string(), it.json()))).collect(),
        }
    }

    fn equals(&self, other: &Value) -> bool {
        other.as_data::<Self>().is_some_and(|other| other.json() == self.json())
    }
}

/// The texts that are shown.
#[derive(Default)]
pub struct TableContent {
    pub columns: Vec<Column>,
    pub has_header: bool,
    pub rows: usize,
    pub left_out: usize,
    pub warnings: Vec<Diagnostic>,
}

pub struct Column {
    pub name: String,
    /// The header too.
    pub cells: Vec<String>,
    pub is_numeric: bool,
}

/// A cell without the emphasis around all of it.
pub fn unmarked(cell: &str) -> &str {
    cell.trim_matches(['*', '_'])
}

impl TableContent {
    pub fn pick(data: &Dataset, props: &dyn Props) -> Result<Self> {
        let columns = props.get(&COLUMNS).map_or_else(|| Ok(data.columns().to_vec()), |names| names.columns(data))?;
        let rows = data.rows().min(MAX_CELLS / columns.len().clamp(4, MAX_COLUMNS));
        let mut content = Self { has_header: data.has_header(), rows, left_out: data.rows() - rows, ..Self::default() };
        let formats = props.get(&FORMAT);
        for (index, column) in columns.into_iter().take(MAX_COLUMNS + 1).enumerate() {
            let shortened = |cell: &str| match cell.split_at(cell.floor_char_boundary(LONGEST_CELL)) {
                (all, "") => all.to_owned(),
                (start, _) => format!("{start}…"),
            };
            let mut cells: Vec<String> = data.cells(column).take(rows).map(shortened).collect();
            if let Some(given) = formats.as_ref().map(|it| it.of(column, index == 0, data)).transpose()?.flatten() {
                let numbers = data.numbers(column, props.get(&DECIMAL))?;
                content.warnings.extend(numbers.warning);
                let filled = cells.iter_mut().zip(numbers.values).filter(|(_, value)| !value.is_nan());
                filled.for_each(|(cell, value)| *cell = given.format.apply(value));
            }
            // Numbers stay numbers in bold.
            let is_bold_number = |cell: &String| cell.contains('*') && is_number(unmarked(cell));
            let is_figure = |cell: &String| cell.is_empty() || is_number(unmarked(cell));
            let is_numeric = data.is_numeric(column) || cells.iter().any(is_bold_number) && cells.iter().all(is_figure);
            cells.splice(..0, data.has_header().then(|| shortened(&data.name(column))));
            content.columns.push(Column { name: data.name(column), cells, is_numeric });
        }
        Ok(content)
    }

    pub fn items(&self) -> usize {
        self.rows + usize::from(self.left_out > 0)
    }
}
