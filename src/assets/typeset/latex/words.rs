//! Words in a formula that KaTeX's fonts cannot show. The text engine sets each, and to ratex it is one wide symbol.

use std::sync::Arc;

use ratex_font::{FontId, SymbolFont, get_char_metrics, get_symbol};
use ratex_parser::{Mode, ParseNode};
use unicode_normalization::UnicodeNormalization;

use super::accents::{ACCENTS, Accent, is_italic};
use crate::assets::typeset::{Markup, Page, Setting, fonts, page};
use crate::resources::Resources;

/// The text fonts have larger letters than KaTeX's at one size.
pub const WORD_SCALE: f64 = 0.86;
/// The first of the private characters that stand for words. There are more than a formula can have nodes.
const FIRST_SYMBOL: u32 = 0xf0000;
/// A private character that is this far above a letter stands for that letter while the formula is parsed.
const SHIELD: u32 = 0x100000;

#[derive(Default)]
pub struct FormulaWords(Vec<FormulaWord>);

pub struct FormulaWord {
    pub text: Arc<str>,
    setting: Setting,
}

/// What a node that is one letter, sign or space says.
struct Spelling {
    text: String,
    /// Whether KaTeX's fonts cannot show it.
    is_lacking: bool,
}

impl FormulaWord {
    /// `font` is a command such as `\textbf`.
    pub fn new(text: &str, font: Option<&str>) -> Self {
        let is = |endings: &[&str]| font.is_some_and(|font| endings.iter().any(|ending| font.ends_with(ending)));
        let family = [(is(&["sf"]), fonts::SANS), (is(&["tt"]), fonts::MONO)].into_iter().find(|(is_it, _)| *is_it);
        let setting = Setting {
            font: family.map_or(fonts::SERIF, |(_, family)| family).into(),
            weight: if is(&["bf", "boldsymbol", "bm"]) { 700.0 } else { 400.0 },
            italic: is(&["it", "sl", "emph", "boldsymbol", "bm"]),
            ..Setting::default()
        };
        Self { text: text.nfc().collect::<String>().into(), setting }
    }

    pub fn page(&self, resources: &Resources) -> Arc<Page> {
        page(&self.text, &Markup::Plain, &self.setting, resources)
    }
}

impl FormulaWords {
    /// Each word, with the symbol that stands for it.
    pub fn all(&self) -> impl Iterator<Item = (char, &FormulaWord)> {
        (FIRST_SYMBOL..).map_while(char::from_u32).zip(&self.0)
    }

    pub fn get(&self, symbol: char) -> Option<&FormulaWord> {
        self.0.get(u32::from(symbol).checked_sub(FIRST_SYMBOL)? as usize)
    }

    /// Replaces the nodes that cannot be shown. In text, a letter takes its whole phrase along, so that this has one
    /// font and keeps its order.
    pub fn replace_in(&mut self, nodes: &mut Vec<ParseNode>, font: Option<&str>) {
        let spelled: Vec<_> = std::mem::take(nodes).into_iter().map(|node| (spelling(&node, font), node)).collect();
        let is_text =
            |(spelling, node): &(Option<Spelling>, ParseNode)| spelling.is_some() && node.mode() == Mode::Text;
        let is_lacking =
            |(spelling, _): &(Option<Spelling>, ParseNode)| spelling.as_ref().is_some_and(|it| it.is_lacking);
        let text = |(spelling, _): &(Option<Spelling>, ParseNode)| {
            spelling.as_ref().map(|it| it.text.clone()).unwrap_or_default()
        };
        // For each node, whether it is replaced.
        let mut replaced = Vec::with_capacity(spelled.len());
        for phrase in spelled.chunk_by(|a, b| is_text(a) && is_text(b)) {
            let is_whole = phrase.iter().any(|it| is_lacking(it) && text(it).starts_with(char::is_alphabetic));
            let first = phrase.iter().position(|it| text(it) != " ").unwrap_or(0);
            let last = phrase.iter().rposition(|it| text(it) != " ").unwrap_or(0);
            let is_replaced = |(index, it)| is_lacking(it) || is_whole && (first..=last).contains(&index);
            replaced.extend(phrase.iter().enumerate().map(is_replaced));
        }
        let mut word = String::new();
        for (index, entry) in spelled.into_iter().enumerate() {
            if !replaced[index] {
                nodes.push(entry.1);
                continue;
            }
            word += &text(&entry);
            if replaced.get(index + 1) != Some(&true) {
                nodes.push(self.symbol_for(FormulaWord::new(&std::mem::take(&mut word), font)));
            }
        }
    }

    fn symbol_for(&mut self, word: FormulaWord) -> ParseNode {
        let text = char::from_u32(FIRST_SYMBOL + self.0.len() as u32).unwrap_or_default().to_string();
        self.0.push(word);
        // As the name of an operator, a bare symbol would lose its width.
        let body = vec![ParseNode::TextOrd { mode: Mode::Text, text, loc: None }];
        ParseNode::Text { mode: Mode::Math, body, font: None, loc: None }
    }
}

/// LaTeX in which the letters whose marks ratex's parser would drop, such as `ệ`, are hidden from it.
pub fn shielded(source: &str) -> String {
    let shield = |letter: char| {
        let parts: Vec<char> = letter.nfd().collect();
        let is_safe = match parts[..] {
            [base, mark] if base.is_ascii_alphabetic() => ACCENTS.iter().any(|accent| accent.combining_mark == mark),
            [base, _, ..] => !base.is_ascii_alphabetic(),
            _ => true,
        };
        if is_safe { letter } else { char::from_u32(SHIELD + u32::from(letter)).unwrap_or(letter) }
    };
    source.nfc().map(shield).collect()
}

fn unshielded(text: &str) -> String {
    let letter = |c: char| char::from_u32(u32::from(c).checked_sub(SHIELD)?).filter(|letter| letter.is_alphabetic());
    text.chars().map(|c| letter(c).unwrap_or(c)).collect()
}

fn spelling(node: &ParseNode, font: Option<&str>) -> Option<Spelling> {
    match node {
        ParseNode::SpacingNode { text, .. }
            if matches!(text.as_str(), " " | "\\ " | "~" | "\\space" | "\\nobreakspace") =>
        {
            Some(Spelling { text: " ".to_owned(), is_lacking: false })
        }
        ParseNode::TextOrd { mode, text, .. }
        | ParseNode::MathOrd { mode, text, .. }
        | ParseNode::Atom { mode, text, .. } => {
            let first = u32::from(text.chars().next()?);
            let symbol = get_symbol(text, ratex_font::Mode::Text);
            let is_shown = text.is_ascii()
                || *mode == Mode::Math && text.chars().count() == 1
                || text.chars().count() == 1 && get_char_metrics(FontId::MainRegular, first).is_some()
                || ratex_font::font_and_metric_for_mathematical_alphanumeric(first).is_some()
                || symbol.as_ref().is_some_and(|symbol| matches!(symbol.font, SymbolFont::Ams));
            let text = symbol
                .and_then(|symbol| symbol.codepoint)
                .filter(|_| text.len() > 1)
                .map_or_else(|| text.clone(), String::from);
            let lacks_italic = *mode == Mode::Text && font.is_some_and(is_italic) && ["ı", "ȷ"].contains(&&*text);
            let is_word = (FIRST_SYMBOL..SHIELD).contains(&first);
            (!is_word).then(|| Spelling { text: unshielded(&text), is_lacking: !is_shown || lacks_italic })
        }
        ParseNode::OrdGroup { mode: Mode::Text, body, .. } if let [only] = &body[..] => spelling(only, font),
        ParseNode::Accent { mode, label, base, .. } => {
            let mark = Accent::named(label)?.combining_mark;
            let inner = spelling(base, font)?;
            // ratex stacks two accents, where Vietnamese has them side by side.
            let is_stacked = *mode == Mode::Text && matches!(**base, ParseNode::Accent { .. });
            let text = format!("{}{mark}", inner.text.replace('ı', "i").replace('ȷ', "j"));
            Some(Spelling { text, is_lacking: inner.is_lacking || is_stacked })
        }
        _ => None,
    }
}
