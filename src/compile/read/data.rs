//! The files that a header's `data` names, as the values of vars.

use std::sync::Arc;

use crate::assets::data::{Dataset, Decimal};
use crate::source::{Code, Content, Diagnostic, Entry, Node, Result, Sources, Span, Style, parse_yaml};
use crate::value::read;

/// A cell takes some twenty times the room as a value that it takes in its file.
const MAX_CELLS: usize = 2_000_000;

pub struct DataFile {
    pub value: Node,
    pub warnings: Vec<Diagnostic>,
}

/// Reads the file that `name` names, once however often it is named.
pub fn load(name: &Node, sources: &mut Sources) -> Result<Arc<DataFile>> {
    let expected = || name.expected("the name of a JSON, YAML, CSV or TSV file");
    let path = sources.beside(name.span, &read::text(name).map_err(|_| expected())?);
    let is_table = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv" | "tsv" | "txt") => true,
        Some("json" | "yaml" | "yml") => false,
        _ => return Err(expected()),
    };
    let loaded = sources.once(&path, name.span, |sources| {
        let file = sources.read_text(&path, name.span)?;
        if !is_table {
            return Ok(Arc::new(DataFile { value: literal(&parse_yaml(sources, file)?), warnings: Vec::new() }));
        }
        let (table, warning) = Dataset::from_csv(file, sources.text(file))?;
        let mut warnings = Vec::from_iter(warning);
        let value = rows(&table, name.span, &mut warnings)?;
        Ok(Arc::new(DataFile { value, warnings }))
    });
    loaded.map_err(|error| error.named_at(name.span))
}

/// A value in which a `$` means nothing: data is not a part of the story.
fn literal(node: &Node) -> Node {
    let content = match &node.content {
        Content::Text(text, _) if text.contains('$') => Content::Text(text.clone(), Style::Computed),
        Content::List(items) => Content::List(items.iter().map(literal).collect()),
        Content::Map(entries) => {
            Content::Map(entries.iter().map(|entry| Entry { value: literal(&entry.value), ..entry.clone() }).collect())
        }
        other => other.clone(),
    };
    Node { span: node.span, content }
}

/// A list with a mapping for each row. All of it stands at `span`.
fn rows(table: &Dataset, span: Span, warnings: &mut Vec<Diagnostic>) -> Result<Node> {
    if table.rows() * table.columns().len() > MAX_CELLS {
        return Err(Diagnostic::error(Code::Limit, span, "a var cannot hold a table of more than 2,000,000 cells")
            .hint("keep only the rows and columns that the story reads, or give the file to a chart as its `data`"));
    }
    let columns: Vec<(usize, Arc<str>, Option<Vec<f64>>)> = table
        .columns()
        .iter()
        .map(|column| (*column, table.name(*column).into(), numbers(table, *column, warnings)))
        .collect();
    let row = |row: usize| {
        let entries = columns.iter().map(|(column, key, numbers)| {
            let value = match numbers {
                Some(numbers) if numbers[row].is_nan() => Node::null(span),
                Some(numbers) => Node::number(span, numbers[row]),
                None => Node::computed(span, table.cell(row, *column)),
            };
            Entry { key: key.clone(), key_span: span, value }
        });
        Node { span, content: Content::Map(entries.collect()) }
    };
    Ok(Node { span, content: Content::List((0..table.rows()).map(row).collect()) })
}

/// A column's numbers, if it has nothing else. Codes such as `007`, and those too long for a number, stay text.
fn numbers(table: &Dataset, column: usize, warnings: &mut Vec<Diagnostic>) -> Option<Vec<f64>> {
    const MAX_EXACT_DIGITS: usize = 15;
    let is_code = |cell: &str| {
        cell.bytes().all(|c| c.is_ascii_digit())
            && (cell.len() > 1 && cell.starts_with('0') || cell.len() > MAX_EXACT_DIGITS)
    };
    if !table.is_numeric(column) || table.cells(column).any(is_code) {
        return None;
    }
    match table.numbers(column, Decimal::Auto) {
        Ok(numbers) => {
            warnings.extend(numbers.warning.map(|warning| warning.hint("save the file without thousands separators")));
            Some(numbers.values)
        }
        Err(fault) => {
            let message = format!("{}, so this column is read as text", fault.message);
            warnings.push(
                Diagnostic::warning(Code::BadValue, fault.span, message)
                    .hint("for numbers, write all of its cells in one way"),
            );
            None
        }
    }
}
