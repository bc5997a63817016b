//! Making ratex's nodes, and finding those inside one.

use std::collections::HashMap;

use ratex_parser::parse_node::{ArrayTag, Measurement, ProofBranch};
use ratex_parser::{Mode, ParseNode};

pub fn group(body: Vec<ParseNode>, mode: Mode) -> ParseNode {
    ParseNode::OrdGroup { mode, body, semisimple: None, loc: None }
}

pub fn ems(number: f64) -> Measurement {
    Measurement { number, unit: "em".to_owned() }
}

/// A gap of so many font sizes.
pub fn kern(width: f64, mode: Mode) -> ParseNode {
    ParseNode::Kern { mode, dimension: ems(width), loc: None }
}

/// `font` is a command such as `\textbf`.
pub fn in_font(node: ParseNode, font: &str) -> ParseNode {
    ParseNode::Font { mode: node.mode(), font: font.to_owned(), body: Box::new(node), loc: None }
}

pub fn colored(node: ParseNode, color: &str) -> ParseNode {
    match &node {
        // These draw nothing, or have a colour of their own.
        ParseNode::Cr { .. } | ParseNode::Kern { .. } | ParseNode::SpacingNode { .. } => node,
        ParseNode::Html { attributes, .. } if attributes.get("style").is_some_and(|it| it.starts_with("color:")) => {
            node
        }
        _ => {
            let attributes = HashMap::from([("style".to_owned(), format!("color:{color}"))]);
            ParseNode::Html { mode: node.mode(), attributes, body: vec![node], loc: None }
        }
    }
}

/// The nodes that are right inside a node: those that stand alone, and lists.
pub fn children(node: &mut ParseNode) -> (Vec<&mut ParseNode>, Vec<&mut Vec<ParseNode>>) {
    use ParseNode::*;
    let (mut singles, mut lists) = (Vec::new(), Vec::new());
    match node {
        OrdGroup { body, .. }
        | OperatorName { body, .. }
        | Text { body, .. }
        | Color { body, .. }
        | Styling { body, .. }
        | Sizing { body, .. }
        | LeftRight { body, .. }
        | Phantom { body, .. }
        | MClass { body, .. }
        | Href { body, .. }
        | HBox { body, .. }
        | Pmb { body, .. }
        | Html { body, .. }
        | HtmlMathMl { html: body, .. }
        | Tag { tag: body, .. }
        | Op { body: Some(body), .. } => lists.push(body),
        Accent { base: body, .. }
        | AccentUnder { base: body, .. }
        | HorizBrace { base: body, .. }
        | Font { body, .. }
        | Overline { body, .. }
        | Underline { body, .. }
        | VPhantom { body, .. }
        | Smash { body, .. }
        | Enclose { body, .. }
        | Lap { body, .. }
        | RaiseBox { body, .. }
        | VCenter { body, .. }
        | CdLabel { label: body, .. }
        | CdLabelParent { fragment: body, .. } => singles.push(&mut **body),
        GenFrac { numer, denom, .. } => singles.extend([&mut **numer, &mut **denom]),
        Sqrt { body, index: other, .. } | XArrow { body, below: other, .. } => {
            singles.extend([Some(&mut **body), other.as_deref_mut()].into_iter().flatten());
        }
        SupSub { base, sup, sub, .. } => {
            singles.extend([base, sup, sub].into_iter().filter_map(|it| it.as_deref_mut()))
        }
        CdArrow { label_above, label_below, .. } => {
            singles.extend([label_above, label_below].into_iter().filter_map(|it| it.as_deref_mut()));
        }
        MathChoice { display, text, script, scriptscript, .. } => lists.extend([display, text, script, scriptscript]),
        Array { body, tags, .. } => {
            singles.extend(body.iter_mut().flatten());
            for tag in tags.iter_mut().flatten() {
                if let ArrayTag::Explicit(nodes) = tag {
                    lists.push(nodes);
                }
            }
        }
        ProofTree { tree, .. } => add_proof(tree, &mut lists),
        _ => {}
    }
    (singles, lists)
}

fn add_proof<'a>(branch: &'a mut ProofBranch, lists: &mut Vec<&'a mut Vec<ParseNode>>) {
    lists.push(&mut branch.conclusion);
    lists.extend(branch.left_label.iter_mut().chain(&mut branch.right_label));
    for premise in &mut branch.premises {
        add_proof(premise, lists);
    }
}
