//! What each dollar sign in Markdown is. This is settled before the parser sees the text, which would take `$5-$10` for
//! a formula, and a line of a formula that starts with `+` for an item of a list.

/// Stands in for the dollar sign of a price while the text is parsed. It is a noncharacter, so no text has it.
const PRICE: &str = "\u{fdd0}";

/// The text with each display formula on one line.
fn with_formulas_joined(text: &str) -> String {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let is_fence =
        |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start_matches([' ', '>']).starts_with(fence));
    let (mut joined, mut index, mut is_code) = (String::new(), 0, false);
    while let Some(line) = lines.get(index) {
        is_code ^= is_fence(line);
        let dollars = line.matches('$').count();
        // The story's own escape has made one dollar sign of two before a letter.
        let is_halved = dollars == 1
            && line.trim_start().strip_prefix('$').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        let opens =
            !is_code && !line.contains('`') && (is_halved || dollars % 2 == 0 && line.matches("$$").count() % 2 == 1);
        // Only a formula whose `$$` stands alone may have blank lines.
        let ends = |next: &&str| next.contains('$') || is_fence(next) || next.trim().is_empty() && line.trim() != "$$";
        let last = opens.then(|| lines[index + 1..].iter().position(ends)).flatten().map(|offset| index + 1 + offset);
        let last = last
            .filter(|last| lines[*last].contains("$$") && (!is_halved || lines[*last].matches('$').count() == 2))
            .unwrap_or(index);
        let quotes = line.chars().take_while(|c| matches!(c, '>' | ' ')).filter(|c| *c == '>').count();
        for (offset, part) in lines[index..=last].iter().enumerate() {
            let unquoted = (0..if offset == 0 { 0 } else { quotes })
                .fold(*part, |rest, _| rest.trim_start().strip_prefix('>').unwrap_or(rest));
            if index + offset == last {
                joined.push_str(unquoted);
            } else {
                // A comment would now run to the end of the formula.
                let from = if offset == 0 { unquoted.rfind('$').unwrap_or(0) } else { 0 };
                let comment =
                    unquoted.match_indices('%').find(|(at, _)| *at >= from && !unquoted[..*at].ends_with('\\'));
                joined.extend([unquoted[..comment.map_or(unquoted.len(), |(at, _)| at)].trim_end(), " "]);
            }
        }
        index = last + 1;
    }
    joined
}

/// The text for the parser, in which only formulas have dollar signs.
pub fn with_dollars_settled(text: &str) -> String {
    let mut settled = String::new();
    for line in with_formulas_joined(text).split_inclusive('\n') {
        let parts: Vec<&str> = line.split('$').collect();
        // Before a letter, the story's own escape has made one dollar sign of the two that open `$$x$$`.
        if let [before, formula, "", after] = parts[..]
            && formula.starts_with(|c: char| c.is_alphabetic() || c == '(')
            && !before.ends_with('`')
        {
            settled.extend([before, "$$", formula, "$$", after]);
            continue;
        }
        settled.push_str(parts[0]);
        for (index, part) in parts.iter().enumerate().skip(1) {
            let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
            let is_closed = parts.get(index + 1).is_some_and(|next| !is_number(next) && !part.ends_with(' '));
            let is_word =
                |word: &str| matches!(word, "to" | "or") || word.len() > 2 && word.chars().all(char::is_alphabetic);
            let is_prose = !part.contains('\\') && part.split(' ').any(is_word);
            let is_doubled = index > 1 && parts[index - 1].is_empty();
            let is_price = is_number(part) && !is_doubled && (!is_closed || is_prose);
            settled.extend([if is_price { PRICE } else { "$" }, part]);
        }
    }
    settled
}

/// A part of a settled text, with the dollar signs of its prices, and without the edges of spans.
pub fn restored(text: &str) -> String {
    text.replace(PRICE, "$").replace(super::spans::EDGE, "")
}
