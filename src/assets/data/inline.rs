//! Data that is written in the story.

use indexmap::IndexMap;

use super::{DataOrigin, Dataset, FirstRow};
use crate::source::{Content, Diagnostic, Entry, Node, Result, Span};

const FORMS: &str = "a CSV file's name, rows under a header, a list of mappings, or a mapping of labels to numbers";

impl Dataset {
    /// Reads a node that has no vars or expressions left. It may come with a warning.
    pub fn from_node(node: &Node) -> Result<(Self, Option<Diagnostic>)> {
        let data = match &node.content {
            Content::List(items) => match items.first().map(|first| &first.content) {
                Some(Content::List(_)) => return from_lists(items),
                Some(Content::Map(_)) => from_records(items.iter().map(|item| (None, item)), node.span),
                _ => from_rows(1, items.iter().map(|item| vec![item.clone()]), false, node.span),
            },
            Content::Map(entries) => match entries.first().map(|first| &first.value.content) {
                Some(Content::List(_)) => from_columns(entries, node.span),
                Some(Content::Map(_)) => {
                    from_records(entries.iter().map(|entry| (Some(entry.key_node()), &entry.value)), node.span)
                }
                _ => from_rows(2, entries.iter().map(|it| vec![it.key_node(), it.value.clone()]), false, node.span),
            },
            _ => Err(node.expected(FORMS)),
        };
        Ok((data?, None))
    }
}

fn from_rows(width: usize, rows: impl Iterator<Item = Vec<Node>>, has_header: bool, at: Span) -> Result<Dataset> {
    let (mut data, mut spans) = (Dataset::new(width, DataOrigin::Story(Vec::new())), Vec::new());
    for mut row in rows {
        row.resize(width, Node::null(at));
        let texts = row.iter().map(|cell| match cell.content {
            Content::Null => Ok("".into()),
            Content::Number(number) if !number.is_finite() => Ok("".into()),
            _ => cell.text().ok_or_else(|| cell.expected("a number or text; all rows have the form of the first")),
        });
        data.push(texts.collect::<Result<Vec<_>>>()?, at)?;
        spans.extend(row.iter().map(|cell| cell.span));
    }
    data.origin = DataOrigin::Story(spans);
    Ok(data.finish(has_header))
}

fn from_lists(rows: &[Node]) -> Result<(Dataset, Option<Diagnostic>)> {
    let (first, at) = (rows[0].one_or_many(), rows[0].span);
    for row in rows {
        let cells = row.as_list().ok_or_else(|| row.expected("a row such as `[North, 10]`, like the first"))?;
        if let Some(extra) = cells.get(first.len()) {
            return Err(extra
                .invalid(format!("this row has {} cells, but the first has {}", cells.len(), first.len()))
                .hint("quote a cell that has a comma in it, or name every column"));
        }
    }
    let texts: Vec<_> = first.iter().map(|cell| cell.text().unwrap_or_default()).collect();
    let kind = FirstRow::of(&texts.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    let data = from_rows(first.len(), rows.iter().map(|row| row.one_or_many().to_vec()), kind.is_header(), at)?;
    // Pairs of a label and a number need no header.
    Ok((data, kind.warning(at).filter(|_| kind.is_header() || first.len() > 2)))
}

/// Mappings whose keys name the columns. Each may have a label to go before it.
fn from_records<'a>(records: impl Iterator<Item = (Option<Node>, &'a Node)> + Clone, at: Span) -> Result<Dataset> {
    let mut header: IndexMap<&str, Node> = IndexMap::new();
    for (label, record) in records.clone() {
        if label.is_some() {
            header.entry("").or_insert_with(|| Node::null(at));
        }
        for entry in record.as_map().ok_or_else(|| record.expected("a mapping of columns, like the first"))? {
            header.entry(&entry.key).or_insert_with(|| entry.key_node());
        }
    }
    let rows = records.map(|(label, record)| {
        let mut row = Vec::from_iter(label);
        row.resize(header.len(), Node::null(record.span));
        for entry in record.as_map().unwrap_or_default() {
            if let Some(column) = header.get_index_of(&*entry.key) {
                row[column] = entry.value.clone();
            }
        }
        row
    });
    from_rows(header.len(), std::iter::once(header.values().cloned().collect()).chain(rows), true, at)
}

fn from_columns(columns: &[Entry], at: Span) -> Result<Dataset> {
    let length = columns.iter().map(|column| column.value.one_or_many().len()).max().unwrap_or_default();
    let cell = |column: &Entry, row: usize| column.value.one_or_many().get(row).cloned().unwrap_or(Node::null(at));
    let rows = (0..length).map(|row| columns.iter().map(|column| cell(column, row)).collect());
    from_rows(columns.len(), std::iter::once(columns.iter().map(Entry::key_node).collect()).chain(rows), true, at)
}
