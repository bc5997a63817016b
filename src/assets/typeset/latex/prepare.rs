//! Changes to ratex's nodes before they are laid out.
//!
//! ratex treats a coloured group as one ordinary symbol, which changes the spaces around it and moves the limits of a
//! sum. It also forgets a font such as `\textbf` inside anything but plain symbols. So colours are put on each node by
//! itself, in a wrapper that layout looks through, and fonts on each letter.

use peniko::color::{Rgba8, Srgb};
use ratex_parser::{Mode, ParseNode};

use super::accents::Accent;
use super::nodes::{children, colored, group, in_font, kern};
use super::source::PART_COLOR;
use super::words::FormulaWords;
use crate::value::css_color;

/// Between a formula and its `\tag`, in font sizes.
const TAG_GAP: f64 = 2.0;

#[derive(Default)]
pub struct Preparation {
    pub words: FormulaWords,
    pub unknown_colors: Vec<String>,
    pub colors: SymbolColors,
}

/// Tells a symbol's part and its own colour from the one colour that ratex gives it.
#[derive(Default)]
pub struct SymbolColors {
    /// The number of a part and a colour that is used in it. Each pair has a colour that stands for its index.
    pairs: Vec<(u8, Rgba8)>,
}

impl SymbolColors {
    /// The red and green of the colours that stand for pairs.
    const PAIR: [u8; 2] = [PART_COLOR[0], PART_COLOR[1] - 1];

    /// The number of its part, or 0, and the colour that the formula gives it.
    pub fn decode(&self, color: Rgba8) -> (u8, Option<Rgba8>) {
        match ([color.r, color.g], self.pairs.get(usize::from(color.b))) {
            (PART_COLOR, _) => (color.b, None),
            (Self::PAIR, Some((part, color))) => (*part, Some(*color)),
            _ => (0, Some(color)),
        }
    }

    /// What stands for a colour that is used within another, so that the part of the outer one is not lost.
    fn within(&mut self, inner: String, outer: &str) -> String {
        let decode = |color: &str| Some(self.decode(css_color(color)?.to_alpha_color::<Srgb>().to_rgba8()));
        let (Some((part @ 1.., _)), Some((0, Some(color)))) = (decode(outer), decode(&inner)) else { return inner };
        let index = self.pairs.iter().position(|pair| *pair == (part, color)).unwrap_or(self.pairs.len());
        let (Ok(number), [r, g]) = (u8::try_from(index), Self::PAIR) else { return inner };
        self.pairs.extend((index == self.pairs.len()).then_some((part, color)));
        format!("#{r:02x}{g:02x}{number:02x}")
    }
}

/// What a node inherits.
#[derive(Clone, Copy)]
struct InheritedLook<'a> {
    color: &'a str,
    /// A command such as `\textbf`, and the mode in which it holds.
    font: Option<(&'a str, Mode)>,
}

impl Preparation {
    pub fn formula(&mut self, nodes: &mut Vec<ParseNode>) {
        // A tag may be written anywhere, and stands at the end.
        let tags: Vec<_> = nodes.extract_if(.., |node| matches!(node, ParseNode::Tag { .. })).collect();
        nodes.extend(tags);
        let [r, g] = PART_COLOR;
        self.list(nodes, InheritedLook { color: &format!("#{r:02x}{g:02x}00"), font: None });
    }

    fn list(&mut self, nodes: &mut Vec<ParseNode>, around: InheritedLook) {
        self.words.replace_in(nodes, around.font.map(|font| font.0));
        for node in std::mem::take(nodes) {
            self.add(node, around, nodes);
        }
    }

    /// Adds what a node becomes.
    fn add(&mut self, mut node: ParseNode, around: InheritedLook, out: &mut Vec<ParseNode>) {
        match node {
            ParseNode::Color { color, mut body, .. } => {
                let color = self.color(&color).unwrap_or_else(|| around.color.to_owned());
                let color = self.colors.within(color, around.color);
                self.list(&mut body, InheritedLook { color: &color, ..around });
                out.extend(body.into_iter().map(|node| colored(node, &color)));
            }
            // The scripts belong to the last node of a coloured base, as if it had no colour.
            ParseNode::SupSub { mode, base: Some(base), sup, sub, loc } if matches!(*base, ParseNode::Color { .. }) => {
                let ParseNode::Color { color, mut body, .. } = *base else { return };
                let as_before = |script: Box<ParseNode>| {
                    Box::new(ParseNode::Color { mode, color: around.color.to_owned(), body: vec![*script], loc: None })
                };
                let base = body.pop().map(|last| match last {
                    // It has scripts of its own.
                    ParseNode::SupSub { .. } => Box::new(group(vec![last], mode)),
                    _ => Box::new(last),
                });
                body.push(ParseNode::SupSub { mode, base, sup: sup.map(as_before), sub: sub.map(as_before), loc });
                self.add(ParseNode::Color { mode, color, body, loc: None }, around, out);
            }
            ParseNode::MathOrd { mode, .. } | ParseNode::TextOrd { mode, .. }
                if let Some((font, _)) = around.font.filter(|font| font.1 == mode) =>
            {
                out.push(in_font(node, font));
            }
            ParseNode::Accent { mode: Mode::Text, ref label, ref base, .. }
                if let Some((accent, (font, Mode::Text))) = Accent::named(label).zip(around.font) =>
            {
                let mut letter = vec![ParseNode::clone(base)];
                self.list(&mut letter, around);
                out.push(accent.over(group(letter, Mode::Text), font));
            }
            _ => {
                if let ParseNode::Tag { mode, .. } = node {
                    out.push(kern(TAG_GAP, mode));
                }
                self.inside(&mut node, around);
                out.push(node);
            }
        }
    }

    fn inside(&mut self, node: &mut ParseNode, around: InheritedLook) {
        let font = match &*node {
            ParseNode::Font { font, mode, .. } => Some((font.clone(), *mode)),
            ParseNode::Text { font: Some(font), .. } if font != "\\text" => Some((font.clone(), Mode::Text)),
            ParseNode::Text { mode: Mode::Math, .. } | ParseNode::OperatorName { .. } | ParseNode::Op { .. } => None,
            _ => around.font.map(|(font, mode)| (font.to_owned(), mode)),
        };
        let around = InheritedLook { font: font.as_ref().map(|(font, mode)| (font.as_str(), *mode)), ..around };
        if let ParseNode::Enclose { background_color, border_color, .. } = node {
            for color in [background_color, border_color] {
                *color = color.as_deref().and_then(|name| self.color(name));
            }
        }
        let (singles, lists) = children(node);
        for list in lists {
            self.list(list, around);
        }
        for single in singles {
            let mode = single.mode();
            let mut nodes = vec![std::mem::replace(single, group(Vec::new(), mode))];
            self.list(&mut nodes, around);
            *single = if nodes.len() == 1 { nodes.swap_remove(0) } else { group(nodes, mode) };
        }
    }

    /// A colour in hexadecimal, which is all that ratex reads everywhere.
    fn color(&mut self, name: &str) -> Option<String> {
        let css = css_color(name).map(|color| color.to_alpha_color::<Srgb>());
        let modelled = || ratex_types::color::Color::parse(name).map(|it| peniko::Color::new([it.r, it.g, it.b, it.a]));
        let color = css.or_else(modelled).map(|color| format!("{:x}", color.to_rgba8()));
        if color.is_none() && !self.unknown_colors.iter().any(|known| known == name) {
            self.unknown_colors.push(name.to_owned());
        }
        color
    }
}
