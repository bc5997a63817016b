//! Tags, and the attributes that Markdown's dialects write in braces.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::strings::is_listed;

pub type HtmlAttributes = Vec<(String, String)>;

/// The attribute that `{#name}` sets. It is not HTML's `id`, which is seldom meant for a sprite.
pub const BLOCK_NAME: &str = "#";

const BLOCKS: &str = "address article aside blockquote center dd details div dl dt figcaption figure footer h1 h2 h3 \
                      h4 h5 h6 header hr li main nav ol p section summary table tbody td tfoot th thead tr ul caption";
const INLINES: &str = "a abbr b big br button cite code del em font i img ins kbd label mark q s samp small span \
                       strike strong sub sup tt u var";
const VOIDS: &str = "area base br col embed hr img input link meta param source track wbr";

#[derive(Clone, Debug)]
pub struct HtmlTag {
    /// In lower case.
    pub name: String,
    pub attributes: HtmlAttributes,
    pub is_end: bool,
    /// Whether it has no content and no end tag.
    pub is_void: bool,
}

impl HtmlTag {
    pub fn start(name: &str, attributes: HtmlAttributes) -> Self {
        Self { name: name.to_owned(), attributes, is_end: false, is_void: false }
    }

    pub fn end(name: &str) -> Self {
        Self { is_end: true, ..Self::start(name, Vec::new()) }
    }

    /// The tag that `text` starts with, and its length.
    pub fn read(text: &str) -> Option<(Self, usize)> {
        let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let tokens = Tokenizer::new_with_emitter(text, DefaultEmitter::<usize>::new_with_span());
        let (tag, end) = match tokens.flatten().find(|token| !matches!(token, Token::Error(_)))? {
            Token::StartTag(tag) => {
                let attributes = tag.attributes.iter().map(|(key, value)| (string(key), string(value))).collect();
                let name = string(&tag.name);
                let is_void = tag.self_closing || is_listed(VOIDS, &name);
                (Self { is_void, ..Self::start(&name, attributes) }, tag.span.end)
            }
            Token::EndTag(tag) => (Self::end(&string(&tag.name)), tag.span.end),
            _ => return None,
        };
        text.get(..end).filter(|source| source.ends_with('>')).map(|_| (tag, end))
    }
}

/// The attributes in one of reveal.js's comments, such as `.slide: id="end"`, if it starts with `selector`.
pub fn comment_attributes(comment: &str, selector: &str) -> Option<HtmlAttributes> {
    let attributes = comment.trim().strip_prefix(selector)?.trim_start_matches(':');
    Some(HtmlTag::read(&format!("<a {attributes}>")).map(|(tag, _)| tag.attributes).unwrap_or_default())
}

/// Whether `text` starts as a tag does, and not as an autolink or a comparison.
pub fn may_be_tag(text: &str) -> bool {
    let rest = text[1..].strip_prefix('/').unwrap_or(&text[1..]);
    let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || ":.-".contains(c));
    rest.starts_with(|c: char| c.is_ascii_alphabetic())
        && !rest[..rest.len() - after.len()].ends_with(':')
        && after.starts_with([' ', '\t', '\n', '/', '>'])
}

pub fn is_block(name: &str) -> bool {
    is_listed(BLOCKS, name)
}

pub fn is_inline(name: &str) -> bool {
    is_listed(INLINES, name)
}

/// What HTML says, without its tags.
pub fn plain_text(html: &str) -> String {
    let texts = Tokenizer::new(html).flatten().filter_map(|token| match token {
        Token::String(text) => Some(String::from_utf8_lossy(&text).into_owned()),
        _ => None,
    });
    texts.collect()
}

/// Reads `#name .class key=value`, which is all that may stand there.
pub fn braced_attributes(text: &str) -> Option<HtmlAttributes> {
    let attribute = |word: &String| {
        let is_name = |name: &str| name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        match (word.strip_prefix('\u{1}'), word.strip_prefix('.'), word.split_once('=')) {
            (Some(name), ..) if is_name(name) => Some((BLOCK_NAME.to_owned(), name.to_owned())),
            (_, Some(class), _) if is_name(class) => Some(("class".to_owned(), class.replace('.', " "))),
            (.., Some((key, value))) if is_name(key) && !value.is_empty() => {
                Some((key.to_owned(), value.replace('\u{1}', "#")))
            }
            _ => None,
        }
    };
    // To shlex, a `#` starts a comment.
    let words = shlex::split(&text.replace('#', "\u{1}"))?;
    words.iter().map(attribute).collect::<Option<HtmlAttributes>>().filter(|attributes| !attributes.is_empty())
}
