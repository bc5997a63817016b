//! Words and their styles, written as the Markdown that the `markdown` sprite reads.

use super::dialect::Dialect;
use super::flow::{FlowReader, Inherited, stands_alone};
use super::html::plain_text;
use super::markup::{MarkupElement, MarkupKind, MarkupNode};
use super::model::{BlockLook, Flow};
use super::picture::is_picture;
use super::strings::longest_backticks;

pub const BREAK: &str = "<br>";
/// Words that wait for a click stand between these noncharacters, after their step and a `;`.
pub const LATE: [char; 2] = ['\u{fdd2}', '\u{fdd3}'];
/// It is not seen, and lets an emphasis start or end at a punctuation mark.
const JOINER: char = '\u{2060}';

/// Text that Markdown shows as it is.
pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    let mut before = ' ';
    while let Some(c) = chars.next() {
        let is_within_word = before.is_alphanumeric() && chars.peek().is_some_and(|next| next.is_alphanumeric());
        match c {
            '$' => out.push_str("&#36;"),
            '\n' | '\t' => out.push(' '),
            '_' if is_within_word => out.push(c),
            '&' if chars.peek() == Some(&' ') => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&' | '~' | '{' => out.extend(['\\', c]),
            _ if LATE.contains(&c) => {}
            _ => out.push(c),
        }
        before = c;
    }
    out
}

/// A line that starts no list, heading or quotation.
fn as_paragraph(mut line: String) -> String {
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    if line[digits..].starts_with(if digits == 0 { &['#', '>', '-', '+', '=', '|'][..] } else { &['.', ')'][..] }) {
        line.insert(digits, '\\');
    }
    line
}

pub fn code_span(code: &str) -> String {
    let longest = longest_backticks(code);
    let (mark, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{mark}{space}{}{space}{mark}", code.replace('\n', " ").replace(LATE, ""))
}

/// The text with each `:name:` of an emoji replaced.
fn with_emoji(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(':') {
        out.push_str(before);
        let named = after.split_once(':').and_then(|(name, rest)| Some((emojis::get_by_shortcode(name)?, rest)));
        let named = named.filter(|_| !out.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ':'));
        out.push_str(named.map_or(":", |(emoji, _)| emoji.as_str()));
        rest = named.map_or(after, |(_, rest)| rest);
    }
    out + rest
}

/// The text with each of pandoc's citations, such as `[@knuth1984texbook, p. 3]`, as `(Knuth 1984, p. 3)`.
fn with_citations(text: &str) -> String {
    let cited = |citation: &str| {
        let citation = citation.trim().trim_start_matches('@');
        let (key, rest) = citation.split_at(citation.find([',', ' ']).unwrap_or(citation.len()));
        let (name, after) = key.split_at(key.find(|c: char| c.is_ascii_digit()).unwrap_or(key.len()));
        let mut letters = name.trim_end_matches(['_', ':', '-']).chars();
        let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let year: String = after.chars().take_while(char::is_ascii_digit).collect();
        format!("{}{rest}", format!("{name} {year}").trim())
    };
    let (mut out, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("[@")
        && let Some((citations, after)) = after.split_once(']')
    {
        out.extend([before, "(", &citations.split(';').map(cited).collect::<Vec<_>>().join("; "), ")"]);
        rest = after;
    }
    out + rest
}

/// Without the spaces and breaks at its ends.
fn trimmed(mut text: &str) -> &str {
    while let Some(rest) =
        text.trim().strip_prefix(BREAK).or(text.trim().strip_suffix(BREAK).filter(|it| !it.ends_with('\\')))
    {
        text = rest;
    }
    text.trim()
}

/// Adds `inner` between two marks, which Markdown needs right at its words.
fn wrap(out: &mut String, [open, close]: [&str; 2], inner: &str) {
    let words = trimmed(inner);
    let Some((before, after)) = inner.split_once(words).filter(|_| !words.is_empty()) else {
        return out.push_str(inner);
    };
    let joiner =
        |is_needed: bool| if is_needed && open.starts_with(['*', '~']) { JOINER.to_string() } else { String::new() };
    out.push_str(before);
    if open == "[" && out.ends_with('!') {
        out.insert(out.len() - 1, '\\');
    }
    let is_bare = |c: char| !c.is_alphanumeric();
    let follows_word = out.ends_with(|c: char| !c.is_whitespace());
    let apart = joiner(out.ends_with(['*', '~']));
    let starts = joiner(follows_word && words.starts_with(is_bare));
    out.extend([&apart, open, &starts, words, &joiner(words.ends_with(is_bare)), close, after]);
}

/// Whether an address is on the network or names a slide. The other tools' anchors are not the names of slides here, but
/// Marp's numbers are the same.
fn leads_somewhere(address: &str, dialect: Dialect) -> bool {
    match (address.strip_prefix('#'), dialect) {
        (None, _) => address.contains(':'),
        (Some(slide), Dialect::Segue) => !slide.is_empty(),
        (Some(slide), Dialect::Marp) => slide.parse::<usize>().is_ok(),
        (Some(_), _) => false,
    }
}

pub fn superscript(number: usize) -> String {
    let digit = |c: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(c.to_digit(10)? as usize);
    number.to_string().chars().filter_map(digit).collect()
}

impl FlowReader<'_, '_> {
    /// One paragraph's Markdown, on one line.
    pub fn line(&mut self, nodes: &[MarkupNode], inherited: &Inherited) -> String {
        let mut out = String::new();
        self.write(&mut out, nodes, inherited);
        as_paragraph(trimmed(&out).to_owned())
    }

    fn write(&mut self, out: &mut String, nodes: &[MarkupNode], inherited: &Inherited) {
        let text = self.deck.text.clone();
        for node in nodes {
            match &node.kind {
                // A browser needs no semicolon after these.
                MarkupKind::Text(words)
                    if ["&lt", "&gt", "&nbsp"].iter().any(|it| words.contains(it))
                        && !text[node.bytes.clone()].contains("&amp;") =>
                {
                    out.push_str(&escaped(&plain_text(&words.replace('<', "&lt;"))));
                }
                MarkupKind::Text(words) if self.deck.dialect == Dialect::Pandoc => {
                    out.push_str(&escaped(&with_emoji(&with_citations(words))))
                }
                MarkupKind::Text(words) => out.push_str(&escaped(&with_emoji(words))),
                MarkupKind::Newline if out.trim_end().ends_with(BREAK) => {}
                MarkupKind::Newline => out.push_str(if self.deck.dialect == Dialect::Marp { BREAK } else { " " }),
                MarkupKind::Code(code) if !code.is_empty() => out.push_str(&code_span(code)),
                MarkupKind::Math { latex, is_display } => self.write_formula(out, latex.clone(), *is_display),
                MarkupKind::Footnote(label) => {
                    let label = text[label.clone()].to_lowercase();
                    if self.deck.definitions.contains_key(&label) {
                        let known = self.footnotes.iter().position(|known| *known == label);
                        self.footnotes.extend(known.is_none().then_some(label));
                        out.push_str(&superscript(known.map_or(self.footnotes.len(), |index| index + 1)));
                    } else {
                        out.push_str(&escaped(&text[node.bytes.clone()]));
                    }
                }
                MarkupKind::Directive(directive) => self.direct(directive),
                MarkupKind::Fence { .. } | MarkupKind::Snippet(_) | MarkupKind::Raw { name: "pre", .. } => {
                    self.displace(node, inherited)
                }
                MarkupKind::Element(element) if is_picture(element) => {
                    for picture in self.pictures(node, inherited) {
                        self.write_picture(out, picture);
                    }
                }
                MarkupKind::Element(element) => self.write_element(out, element, stands_alone(node), inherited),
                MarkupKind::Code(_) | MarkupKind::Comment(_) | MarkupKind::Raw { .. } => {}
            }
        }
    }

    /// Sets what cannot stand within text after it.
    pub fn displace(&mut self, node: &MarkupNode, inherited: &Inherited) {
        let earlier = std::mem::take(&mut self.displaced);
        let flow = self.flow(std::slice::from_ref(node), inherited);
        self.displaced = earlier;
        self.displaced.extend(Flow::blocks(&flow).into_iter().cloned());
    }

    fn write_element(&mut self, out: &mut String, element: &MarkupElement, is_block: bool, outer: &Inherited) {
        let name = &*element.name;
        if name == "br" || is_block && !trimmed(out).is_empty() && !out.ends_with(BREAK) {
            // More than one empty line only makes room, which is the layout's to give.
            out.push_str(if out.trim_end().ends_with("<br><br>") { "" } else { BREAK });
        }
        let inner = self.enter(element, &Inherited { look: BlockLook::default(), ..outer.clone() });
        let step = (self.step(&inner) > self.step(outer)).then(|| self.step(&inner));
        let mut words = String::new();
        if ["code", "kbd", "tt", "samp"].contains(&name) {
            words =
                Some(element.text()).filter(|text| !text.is_empty()).map(|text| code_span(&text)).unwrap_or_default();
        } else {
            self.write(&mut words, &element.children, &inner);
        }
        let mut attributes = Vec::from_iter(inner.look.color.map(|color| format!("color={color}")));
        attributes.extend(inner.look.size.map(|size| format!("size={size:.2}")));
        for (class, tag) in [("sup", "sup"), ("sub", "sub"), ("mark", "mark"), ("underline", "u")] {
            attributes.extend((name == tag || element.has_class(class)).then(|| format!(".{class}")));
        }
        let address =
            element.attribute("href").filter(|address| name == "a" && leads_somewhere(address, self.deck.dialect));
        if let Some(address) = address.filter(|_| element.children.is_empty()) {
            words = escaped(address);
        }
        let marks = [
            (inner.look.is_italic || ["em", "i", "cite", "var"].contains(&name)).then(|| ("*", "*".to_owned())),
            (inner.look.is_bold || ["strong", "b"].contains(&name) || element.heading_level().is_some())
                .then(|| ("**", "**".to_owned())),
            ["del", "s", "strike"].contains(&name).then(|| ("~~", "~~".to_owned())),
            (!attributes.is_empty()).then(|| ("[", format!("]{{{}}}", attributes.join(" ")))),
            address.map(|address| {
                ("[", format!("](<{}>)", address.replace(['<', '>', '\n', '\\'], "").replace('$', "%24")))
            }),
        ];
        let mut marks = marks.into_iter().flatten().peekable();
        let mut whole = if step.is_some() { String::new() } else { std::mem::take(out) };
        let is_plain = marks.peek().is_none();
        while let Some((open, close)) = marks.next() {
            if marks.peek().is_none() {
                wrap(&mut whole, [open, &close], &words);
            } else {
                let within = std::mem::take(&mut words);
                wrap(&mut words, [open, &close], &within);
            }
        }
        whole.push_str(if is_plain { &words } else { "" });
        match step {
            Some(step) if !whole.trim().is_empty() => out.push_str(&format!("{}{step};{whole}{}", LATE[0], LATE[1])),
            Some(_) => {}
            None => *out = whole,
        }
    }
}
