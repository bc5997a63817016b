//! Accents on letters of text.

use ratex_layout::LayoutOptions;
use ratex_parser::{Mode, ParseNode};

use super::nodes::{ems, group, in_font, kern};

/// How far KaTeX's italic fonts lean to the right, for each unit of height.
const SLANT: f64 = 0.25;

#[derive(Clone, Copy)]
pub struct Accent {
    text_command: &'static str,
    math_command: &'static str,
    pub combining_mark: char,
}

const CEDILLA: char = '\u{327}';

const fn accent(text_command: &'static str, math_command: &'static str, combining_mark: char) -> Accent {
    Accent { text_command, math_command, combining_mark }
}

pub const ACCENTS: [Accent; 12] = [
    accent("\\`", "\\grave", '\u{300}'),
    accent("\\'", "\\acute", '\u{301}'),
    accent("\\^", "\\hat", '\u{302}'),
    accent("\\~", "\\tilde", '\u{303}'),
    accent("\\=", "\\bar", '\u{304}'),
    accent("\\u", "\\breve", '\u{306}'),
    accent("\\.", "\\dot", '\u{307}'),
    accent("\\\"", "\\ddot", '\u{308}'),
    accent("\\r", "\\mathring", '\u{30a}'),
    accent("\\H", "\\H", '\u{30b}'),
    accent("\\v", "\\check", '\u{30c}'),
    accent("\\c", "\\c", CEDILLA),
];

/// Whether a command sets text in KaTeX's italic font.
pub fn is_italic(font: &str) -> bool {
    ["\\textit", "\\emph"].contains(&font)
}

impl Accent {
    pub fn named(command: &str) -> Option<Self> {
        ACCENTS.into_iter().find(|accent| [accent.text_command, accent.math_command].contains(&command))
    }

    /// A letter with this accent, in a font such as `\textbf`. ratex takes every accent from the regular font.
    ///
    /// As in TeX, the accent is made for a letter as high as an `x`, and is raised by as much as this one is higher.
    pub fn over(self, letter: ParseNode, font: &str) -> ParseNode {
        let mode = Mode::Text;
        let symbol = |text: &str| in_font(ParseNode::TextOrd { mode, text: text.to_owned(), loc: None }, font);
        let measure = |node: &ParseNode| ratex_layout::layout(std::slice::from_ref(node), &LayoutOptions::default());
        let mark = symbol(self.text_command);
        let [letter_box, mark_box, x_box] = [&letter, &mark, &symbol("x")].map(measure);
        let rise = if self.combining_mark == CEDILLA { 0.0 } else { (letter_box.height - x_box.height).max(0.0) };
        let lean = if is_italic(font) { SLANT * rise } else { 0.0 };
        let indent = (letter_box.width - mark_box.width) / 2.0 + lean;
        let raised = ParseNode::RaiseBox { mode, dy: ems(rise), body: Box::new(mark), loc: None };
        let back = kern(indent - letter_box.width, mode);
        let onward = kern(letter_box.width - indent - mark_box.width, mode);
        group(vec![letter, back, raised, onward], mode)
    }
}
