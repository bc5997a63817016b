//! A sprite as it is written: its type, and its fields with those of its styles.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;

use super::document::Document;
use super::fields::{Field, Fields};
use super::keys::{check_name, is_field, is_file_name, is_type, mapping, unknown_type};
use super::scope::Scope;
use super::version1;
use crate::compile::Compiler;
use crate::source::{Code, Content, Diagnostic, Entry, MAX_NESTING, Node, Result, Span, suggest, text_trap};
use crate::sprite::layer::LAYER;
use crate::sprite::{Kind, Primary, kind_named};
use crate::timeline::InstanceId;
use crate::value::expr::{Expr, expand, var_name};
use crate::value::{Prop, read};

pub struct Payload {
    pub kind: &'static Kind,
    pub document: Option<Rc<Document>>,
    /// The key that names the type.
    pub type_entry: Entry,
    pub fields: Fields,
    /// The fields that name a param of the file. They are kept apart, so that nothing else can take them for its own.
    pub params: Fields,
}

impl Payload {
    fn new(kind: &'static Kind, document: Option<Rc<Document>>, type_entry: Entry) -> Self {
        Self { kind, document, type_entry, fields: Fields::default(), params: Fields::default() }
    }

    /// Whether it is a text without words, as a master's placeholder is until a slide fills it in.
    pub fn is_blank(&self) -> bool {
        let Primary::Prop(primary) = self.kind.primary else { return false };
        self.fields.get(primary.name).is_some_and(|field| field.entry.value.text().is_some_and(|text| text.is_empty()))
            && self.kind.file_prop().is_some_and(|file| self.fields.get(file.name).is_none())
    }
}

/// A child, and the payloads of the same name that a master or a sprite file has under it.
pub type Child = Vec<Field>;

fn type_entry(entries: &[Entry], span: Span, is_type: impl Fn(&str) -> bool) -> Result<&Entry> {
    let mut types = entries.iter().filter(|entry| is_type(&entry.key));
    match (entries.first(), types.next(), types.next()) {
        (Some(first), Some(found), second) if second.is_none() || first.key == found.key => Ok(found),
        (_, Some(one), Some(other)) => Err(Diagnostic::error(
            Code::UnknownType,
            other.key_span,
            format!("both `{}` and `{}` could be the type", one.key, other.key),
        )
        .hint("put the type first")),
        _ => Err(match entries.iter().find(|entry| !is_field(&entry.key)) {
            Some(entry) => unknown_type(&entry.key_node()),
            None => Diagnostic::error(Code::UnknownType, span, "this sprite has no type")
                .hint("start it with one, as in `{rect: 100}` or `{text: Hello}`"),
        }),
    }
}

impl Compiler {
    /// Reads a payload. `beside` are fields that stand next to it.
    pub fn payload<'a>(
        &mut self,
        node: &Node,
        beside: impl IntoIterator<Item = &'a Entry>,
        scope: &Scope,
    ) -> Result<Payload> {
        let (node, inner) = self.follow(node, scope)?;
        let entries: Arc<[Entry]> = match &node.content {
            Content::Map(entries) => entries.clone(),
            Content::Text(name, _) if is_type(name) => [Entry::implied(name, Node::null(node.span))].into(),
            _ => return Err(node.expected("a type and its fields, indented under this line: `{rect: 100, fill: red}`")),
        };
        let named = self.type_entry(&entries, node.span, &inner)?;
        let mut payload = self.bare_payload(named, &inner)?;
        payload.fields.extend(entries.iter().filter(|entry| entry.key != named.key), &inner, false);
        payload.fields.extend(beside, scope, false);
        self.add_primary(&mut payload, &named.value, &inner)?;
        self.finish_payload(payload)
    }

    /// The key that names the type. Beside a sprite file, one that names a param of that file does not.
    fn type_entry<'a>(&mut self, entries: &'a [Entry], span: Span, scope: &Scope) -> Result<&'a Entry> {
        let file = entries.iter().find(|entry| is_file_name(&entry.key));
        let has_rival = || entries.iter().any(|entry| kind_named(&entry.key).is_some());
        let document =
            file.filter(|_| has_rival()).and_then(|file| self.document(&file.key, file.key_span, scope).ok());
        type_entry(entries, span, |key| {
            is_type(key) && !document.as_ref().is_some_and(|document| document.has_param(key))
        })
    }

    /// Takes in the styles, and sorts out the params.
    fn finish_payload(&mut self, mut payload: Payload) -> Result<Payload> {
        self.add_styles(&mut payload.fields)?;
        if let Some(document) = &payload.document {
            payload.params.0.extend(payload.fields.0.extract_if(.., |field| document.has_param(&field.entry.key)));
        }
        version1::pass_over_styled(payload.kind, &mut payload.fields);
        Ok(payload)
    }

    fn bare_payload(&mut self, named: &Entry, scope: &Scope) -> Result<Payload> {
        let kind = kind_named(&named.key);
        let document = if kind.is_none() { Some(self.document(&named.key, named.key_span, scope)?) } else { None };
        Ok(Payload::new(kind.unwrap_or(&LAYER), document, named.clone()))
    }

    /// Turns the value beside the type into fields.
    fn add_primary(&mut self, payload: &mut Payload, value: &Node, scope: &Scope) -> Result<()> {
        let may_be_mapping = var_name(value).is_some_and(|name| scope.has_var(name));
        let followed = if may_be_mapping { self.follow(value, scope).ok() } else { None };
        let (node, inner) =
            followed.filter(|(node, _)| node.as_map().is_some()).unwrap_or((value.clone(), scope.clone()));
        payload.fields.extend(node.as_map().unwrap_or_default(), &inner, false);
        payload.fields.refuse_repeats()?;
        if node.is_null() && text_trap(&node, false, &self.sources).is_some() {
            return Err(node.expected("a value"));
        }
        if node.is_null() || node.as_map().is_some() {
            return Ok(());
        }
        let first_param = payload.document.as_ref().map(|document| document.params.first());
        let fields: Vec<(Arc<str>, Node)> = match (first_param, payload.kind.primary) {
            (Some(Some(param)), _) => vec![(param.key.clone(), node)],
            (None, Primary::Prop(prop)) => {
                // So that `chart: pie` is no file's name.
                let is_taken = payload.fields.get(prop.name).is_some();
                let names_kind =
                    |kind: &&Prop| is_taken || self.once(&node, scope).is_ok_and(|word| kind.ty.read(&word).is_ok());
                let kind = payload.kind.variant().filter(|_| node.text().is_some()).filter(names_kind);
                vec![(kind.unwrap_or(prop).name.into(), node)]
            }
            _ => ["w", "h"].map(Arc::from).into_iter().zip(self.sides(&node, scope)?).collect(),
        };
        let entries: Vec<_> = fields
            .into_iter()
            .map(|(key, value)| Entry { key, key_span: payload.type_entry.key_span, value })
            .collect();
        payload.fields.extend(&entries, scope, false);
        // A field may override one side of a size, but would leave any other primary unread.
        if matches!(payload.kind.primary, Primary::Prop(_)) { payload.fields.refuse_repeats() } else { Ok(()) }
    }

    /// A size as two fields. A live one, or one that cannot be read yet, is left to be read as each of them.
    pub fn sides(&mut self, node: &Node, scope: &Scope) -> Result<[Node; 2]> {
        match expand(node, &mut self.reader(scope, scope.root)) {
            Ok(Expr::Const(size)) => read::sides(&size),
            _ if node.as_list().is_some() => read::sides(node),
            _ => Ok([node.clone(), node.clone()]),
        }
    }

    /// Adds the fields of the styles that are named, and of the styles that those name.
    pub fn add_styles(&mut self, fields: &mut Fields) -> Result<()> {
        match fields.take("style") {
            Some(style) => self.add_named_styles(&style, fields, &mut Vec::new(), 0),
            None => Ok(()),
        }
    }

    fn add_named_styles(
        &mut self,
        named: &Field,
        fields: &mut Fields,
        seen: &mut Vec<Span>,
        depth: usize,
    ) -> Result<()> {
        let scope = &named.scope;
        // A later style wins over an earlier one.
        for item in self.once(&named.entry.value, scope)?.one_or_many().iter().rev() {
            let name = read::text(item).map_err(|_| item.expected("the name of a style, or a list of them"))?;
            let found = scope
                .themes()
                .find_map(|theme| Some((theme.styles.borrow().get(&name)?.node.clone(), scope.themed(theme))));
            let (style, inner) = found.ok_or_else(|| self.unknown_style(&name, item, scope))?;
            if depth > MAX_NESTING || seen.contains(&style.span) {
                continue;
            }
            seen.push(style.span);
            let (style, inner) = self.follow(&style, &inner)?;
            let mut own = Fields::default();
            own.extend(mapping(&style)?.iter(), &inner, true);
            let base = own.take("style");
            fields.0.append(&mut own.0);
            base.map_or(Ok(()), |base| self.add_named_styles(&base, fields, seen, depth + 1))?;
        }
        Ok(())
    }

    fn unknown_style(&self, name: &str, at: &Node, scope: &Scope) -> Diagnostic {
        if self.recovery.is_everything_tainted() {
            return Diagnostic::consequence();
        }
        let known: Vec<_> =
            scope.themes().flat_map(|theme| theme.styles.borrow().keys().cloned().collect::<Vec<_>>()).collect();
        at.invalid(format!("there is no style `{name}`")).hint(if known.is_empty() {
            "add it to `styles`".to_owned()
        } else {
            suggest(name, known, "the styles are")
        })
    }

    /// The children that `lists` give, back to front. The lists go from the strongest to the weakest.
    pub fn children(&mut self, lists: Vec<Field>) -> Result<IndexMap<Arc<str>, Child>> {
        let mut children: IndexMap<Arc<str>, Child> = IndexMap::new();
        for list in lists.into_iter().rev() {
            let (node, scope) = self.follow(&list.entry.value, &list.scope)?;
            for entry in mapping(&node)?.iter() {
                let name = if entry.key.contains('$') {
                    read::text(&self.once(&entry.key_node(), &scope)?)?
                } else {
                    entry.key.clone()
                };
                check_name(&name, entry.key_span)?;
                // `null` removes a weaker list's child, unless it is only what is left of an unquoted `#`.
                if entry.value.is_null()
                    && text_trap(&entry.value, false, &self.sources).is_none()
                    && children.shift_remove(&name).is_some()
                {
                    continue;
                }
                children.entry(name).or_default().push(Field::own(entry.clone(), &scope));
            }
        }
        Ok(children)
    }

    /// A child's payload. Over one of the same name, it needs no type, and takes the fields that it leaves out.
    pub fn child_payload(&mut self, child: &[Field], layer: InstanceId) -> Result<Payload> {
        let Some((top, under)) = child.split_last() else { return Err(Diagnostic::consequence()) };
        let scope = top.scope.in_layer(layer);
        if under.is_empty() {
            return self.payload(&top.entry.value, &[], &scope);
        }
        let base = self.child_payload(under, layer)?;
        let value = &top.entry.value;
        let is_param = |key: &str| base.document.as_ref().is_some_and(|document| document.has_param(key));
        let names_type =
            |entry: &Entry| is_type(&entry.key) && (version1::had_type(&entry.key) || !is_param(&entry.key));
        let mut payload = if value.as_map().is_some_and(|entries| entries.iter().any(names_type)) {
            self.payload(value, &[], &scope)?
        } else {
            let type_entry = Entry { key_span: top.entry.key_span, ..base.type_entry.clone() };
            let mut payload = Payload::new(base.kind, base.document.clone(), type_entry);
            self.add_primary(&mut payload, value, &scope)?;
            self.finish_payload(payload)?
        };
        if payload.type_entry.key == base.type_entry.key {
            payload.fields.0.extend(base.fields.0);
            payload.params.0.extend(base.params.0);
        }
        Ok(payload)
    }
}
