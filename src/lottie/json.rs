//! JSON values that know their place.

use std::cell::Cell;
use std::io::{self, Read};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::source::{Code, Diagnostic, FileId, Result, Span};

/// More than a real animation of the largest size has, and few enough to fit in memory.
const MAX_VALUES: usize = 16_000_000;
/// No time, size or coordinate comes near this.
const LARGEST: f64 = 1e12;

#[derive(Debug)]
pub struct Json {
    /// The opening bracket, or the last character of a scalar.
    pub span: Span,
    value: JsonValue,
    /// About how many bytes of the file it takes.
    bytes: u32,
}

#[derive(Debug)]
enum JsonValue {
    Null,
    /// Also `true` and `false`, which Lottie uses interchangeably with 1 and 0.
    Number(f64),
    Text(Box<str>),
    List(Box<[Json]>),
    /// Sorted by key.
    Map(Box<[(Box<str>, Json)]>),
}

impl Json {
    /// A null counts as absent. Of a repeated key, the last counts.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let JsonValue::Map(entries) = &self.value else { return None };
        let (name, value) = entries[..entries.partition_point(|entry| *entry.0 <= *key)].last()?;
        (**name == *key && !matches!(value.value, JsonValue::Null)).then_some(value)
    }

    pub fn need(&self, key: &str, what: &str) -> Result<&Self> {
        self.get(key).ok_or_else(|| self.malformed(format!("`{key}`, {what}, is missing here")))
    }

    /// The work of reading all of it.
    pub fn weight(&self) -> usize {
        self.bytes as usize
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, JsonValue::Map(_))
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let JsonValue::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let JsonValue::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn number(&self) -> Result<f64> {
        let number = match &self.value {
            JsonValue::Number(number) => Some(*number),
            // Some exporters put numbers in quotes, and players in JavaScript do not notice.
            JsonValue::Text(text) if text.len() < 32 => text.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        };
        match number {
            Some(number) if number.abs() <= LARGEST => Ok(number),
            Some(_) => Err(self.malformed("this number is too large")),
            None => Err(self.malformed("this should be a number")),
        }
    }

    /// One number, or a list of them that is not empty.
    pub fn numbers(&self) -> Result<Vec<f64>> {
        let items = self.as_list().filter(|items| !items.is_empty());
        items.unwrap_or(std::slice::from_ref(self)).iter().map(Self::number).collect()
    }

    pub fn number_or(&self, key: &str, default: f64) -> Result<f64> {
        self.get(key).map_or(Ok(default), Self::number)
    }

    /// A number that stands for a choice or names a layer.
    pub fn code(&self, key: &str) -> Option<i64> {
        self.get(key)?.number().ok().map(|number| number as i64)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.code(key).is_some_and(|code| code != 0)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    /// A list that is left out is empty.
    pub fn list(&self, key: &str) -> Result<&[Self]> {
        self.get(key).map_or(Ok(&[]), |list| list.as_list().ok_or_else(|| list.malformed("this should be a list")))
    }

    pub fn malformed(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::BadValue, self.span, message)
            .hint("this is not valid Lottie: export the animation again")
    }
}

pub fn parse(text: &str, file: FileId) -> Result<Json> {
    let progress = JsonCursor { text, file, read: Cell::new(0), values: Cell::new(0) };
    let mut parser = serde_json::Deserializer::from_reader(&progress);
    let parsed = progress.deserialize(&mut parser).and_then(|root| parser.end().map(|()| root));
    parsed.map_err(|error| {
        let (span, described) = (progress.last_read(), error.to_string());
        let fault = described.split(" at line ").next().unwrap_or_default();
        if error.is_data() || fault.starts_with("recursion") {
            Diagnostic::error(Code::Limit, span, "this JSON has too many values, or is nested too deeply")
                .hint("simplify the animation, or split it")
        } else if !text.trim_start().starts_with(['{', '[']) {
            Diagnostic::error(Code::Syntax, span, "this is not JSON, so it is no Lottie animation")
                .hint("only Lottie animations are imported; a story is opened as it is, with `segue FILE`")
        } else {
            Diagnostic::error(Code::Syntax, span, format!("this is not valid JSON: {fault}"))
                .hint("export the animation again, as Lottie JSON")
        }
    })
}

/// Feeds the parser, and so knows where it is.
struct JsonCursor<'a> {
    text: &'a str,
    file: FileId,
    read: Cell<usize>,
    values: Cell<usize>,
}

impl JsonCursor<'_> {
    fn character_before(&self, end: usize) -> Span {
        let start = self.text.floor_char_boundary(end.saturating_sub(1));
        Span::new(self.file, start..self.text.ceil_char_boundary(end))
    }

    fn last_read(&self) -> Span {
        self.character_before(self.read.get())
    }

    fn scalar(&self, value: JsonValue) -> Json {
        let bytes = if let JsonValue::Text(text) = &value { text.len() as u32 } else { 1 };
        Json { span: self.last_read(), value, bytes }
    }

    /// A list or a mapping that has been read to its end.
    fn collection(&self, start: Span, value: JsonValue) -> Json {
        Json { span: start, value, bytes: self.last_read().end - start.start }
    }
}

impl Read for &JsonCursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(slot), Some(byte)) = (buffer.first_mut(), self.text.as_bytes().get(self.read.get())) else {
            return Ok(0);
        };
        *slot = *byte;
        self.read.update(|read| read + 1);
        Ok(1)
    }
}

impl<'de> DeserializeSeed<'de> for &JsonCursor<'_> {
    type Value = Json;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Json, D::Error> {
        self.values.update(|values| values + 1);
        if self.values.get() > MAX_VALUES {
            return Err(de::Error::custom("too many values"));
        }
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &JsonCursor<'_> {
    type Value = Json;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(self.scalar(JsonValue::Null))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Json, E> {
        Ok(self.scalar(JsonValue::Number(truth.into())))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Json, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Json, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        // A number ends only when the character after it has been read.
        Ok(Json { span: self.character_before(self.read.get() - 1), ..self.scalar(JsonValue::Number(number)) })
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(self.scalar(JsonValue::Text(text.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json, A::Error> {
        let (span, mut items) = (self.last_read(), Vec::new());
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        Ok(self.collection(span, JsonValue::List(items.into())))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json, A::Error> {
        let (span, mut entries) = (self.last_read(), Vec::new());
        while let Some(key) = map.next_key::<Box<str>>()? {
            entries.push((key, map.next_value_seed(self)?));
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(self.collection(span, JsonValue::Map(entries.into())))
    }
}
