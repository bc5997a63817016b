//! Markdown to paragraphs.

mod comments;
mod dollars;
mod footnotes;
mod spans;
mod writer;

use std::sync::Arc;

use pulldown_cmark::{Event, Options, Parser, Tag, TextMergeStream};

use super::paragraph::Paragraph;
use super::{Formula, LatexError, Setting, formula};
use crate::resources::Resources;
use comments::without_comments;
use dollars::{restored, with_dollars_settled};
pub use writer::HEADING_SIZES;
use writer::ParagraphWriter;

/// The text as the parser has to see it.
fn prepared(text: &str) -> String {
    spans::with_edges(&with_dollars_settled(&without_comments(text)))
}

fn parser(prepared: &str) -> Parser<'_> {
    let inline = Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
    Parser::new_ext(prepared, inline | Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_FOOTNOTES)
}

/// The LaTeX of an event, if it is a formula.
fn latex(event: &Event) -> Option<Arc<str>> {
    match event {
        Event::InlineMath(source) => Some(format!("\\textstyle {}", restored(source)).into()),
        Event::DisplayMath(source) => Some(restored(source).into()),
        _ => None,
    }
}

/// The source of each formula, and what it comes to.
pub fn formulas_in(
    text: &str,
    macros: &Arc<str>,
    resources: &Resources,
) -> Vec<(String, Result<Arc<Formula>, LatexError>)> {
    let set = |event: Event| {
        let (Event::InlineMath(source) | Event::DisplayMath(source)) = &event else { return None };
        Some((restored(source), formula(&latex(&event)?, macros, resources)))
    };
    parser(&prepared(text)).filter_map(set).collect()
}

/// The address of each image.
pub fn images_in(text: &str) -> Vec<String> {
    if !text.contains("![") {
        return Vec::new();
    }
    let address = |event: Event| {
        if let Event::Start(Tag::Image { dest_url, .. }) = event { Some(restored(&dest_url)) } else { None }
    };
    parser(&prepared(text)).filter_map(address).collect()
}

pub fn paragraphs(text: &str, setting: &Setting, resources: &Resources) -> Vec<Paragraph> {
    let mut writer = ParagraphWriter::new(setting);
    for event in footnotes::numbered(TextMergeStream::new(parser(&prepared(text)))) {
        writer.write(event, resources);
    }
    writer.done
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        paragraphs(text, &Setting::default(), &Resources::default())
            .iter()
            .map(|paragraph| paragraph.text.replace('\u{fffc}', "ƒ"))
            .collect::<Vec<_>>()
            .join("|")
    }

    #[test]
    fn prices_are_not_formulas() {
        for text in ["$5 and $10", "$5-$10", "from $5 to 20 US$", "US$ 5", "$5/$6 or $7"] {
            assert_eq!(shown(text), text);
        }
        assert_eq!(shown("**$5**-**$10** `$1`"), "$5-$10 $1");
        assert_eq!(shown("$5 buys $2x + 1$ or $y$"), "$5 buys ƒ or ƒ");
    }

    #[test]
    fn a_display_formula_has_its_own_line() {
        for text in ["so $$2x$$ holds", "so $x^2$$ holds", "so\n$$\nx\n$$\nholds"] {
            assert_eq!(shown(text), "so |ƒ|holds");
        }
    }

    #[test]
    fn a_heading_is_one_item_with_what_follows() {
        let starts: Vec<_> = paragraphs("# a\n- b\n  - c\n- d\n\n  e\n\nf", &Setting::default(), &Resources::default())
            .iter()
            .map(|p| p.starts_item)
            .collect();
        assert_eq!(starts, [true, false, true, true, false, true]);
    }
}
