//! Numbers as spreadsheets show them: `1,234.5`, `1.234,5 €`, `($12)`, `7%`.

const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪₫₴฿₱₦";
const CURRENCY_WORDS: [&str; 18] = [
    "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "CNY", "INR", "SEK", "NOK", "DKK", "PLN", "BRL", "kr", "kr.",
    "zł", "Kč",
];
/// What R, pandas, databases, spreadsheets in several languages and statistical offices write for no value.
const GAPS: [&str; 36] = [
    "", "NA", "N/A", "N.A.", "<NA>", "NaN", "-NaN", ".nan", "NaT", "null", "(null)", "nil", "None", "missing", "\\N",
    "#N/A", "#NA", "#NV", "#N/D", "#N/B", "#DIV/0!", "#VALUE!", "#NUM!", "#NULL!", "n.d.", "k.A.", "-", "--", "–", "—",
    ".", "..", "...", "…", ":", "?",
];
const MINUSES: [char; 3] = ['-', '−', '–'];

/// What is written before and after the digits, such as `$` or `%`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signs {
    pub before: String,
    pub after: String,
}

impl Signs {
    pub fn is_percent(&self) -> bool {
        self.after == "%"
    }
}

pub(super) struct Spelled {
    /// What it is worth if the decimal mark is a point, and if it is a comma. At least one is given.
    pub values: [Option<f64>; 2],
    pub signs: Signs,
}

/// Whether a cell says that it has no value.
pub fn is_gap(text: &str) -> bool {
    !text.ends_with(|c: char| c.is_ascii_digit()) && GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(text))
}

pub fn is_number(text: &str) -> bool {
    spelled(text).is_some()
}

pub(super) fn spelled(text: &str) -> Option<Spelled> {
    let first = text.find(|c: char| c.is_ascii_digit())?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let start = first - usize::from(text[..first].ends_with(['.', ',']) && !text[..first].ends_with("kr."));
    let (before, digits, after) = (&text[..start], &text[start..end], &text[end..]);
    let around = || before.chars().chain(after.chars());
    let is_negative =
        match (around().filter(|c| MINUSES.contains(c)).count(), before.contains('('), after.contains(')')) {
            (0, false, false) => false,
            (1, false, false) | (0, true, true) => true,
            _ => return None,
        };
    let bare = |text| str::trim_matches(text, |c: char| c.is_whitespace() || MINUSES.contains(&c) || "()".contains(c));
    let signs = match (bare(before.trim_start_matches('+')), bare(after)) {
        ("", "") => Signs::default(),
        ("", "%") => Signs { after: "%".to_owned(), ..Signs::default() },
        (currency, "") if is_currency(currency) => {
            let space = if currency.ends_with(|c| CURRENCY_SIGNS.contains(c)) { "" } else { "\u{a0}" };
            Signs { before: format!("{currency}{space}"), ..Signs::default() }
        }
        ("", currency) if is_currency(currency) => Signs { after: format!("\u{a0}{currency}"), ..Signs::default() },
        _ => return None,
    };
    let divisor = if signs.is_percent() { 100.0 } else { 1.0 } * if is_negative { -1.0 } else { 1.0 };
    let values = match digits.parse::<u32>() {
        Ok(whole) => [Some(f64::from(whole)); 2],
        Err(_) => ['.', ','].map(|mark| magnitude(digits, mark)),
    };
    (values != [None; 2]).then(|| Spelled { values: values.map(|value| Some(value? / divisor + 0.0)), signs })
}

/// Also `US$` and `R$`.
fn is_currency(text: &str) -> bool {
    let country = text.strip_suffix(|c| CURRENCY_SIGNS.contains(c));
    country.is_some_and(|country| country.len() <= 2 && country.bytes().all(|c| c.is_ascii_uppercase()))
        || CURRENCY_WORDS.contains(&text)
}

fn magnitude(digits: &str, mark: char) -> Option<f64> {
    let (digits, exponent) = digits.split_at(digits.find(['e', 'E']).unwrap_or(digits.len()));
    let (whole, decimals) = digits.split_once(mark).unwrap_or((digits, ""));
    let is_digits = |text: &str| text.bytes().all(|c| c.is_ascii_digit());
    let mut plain = String::with_capacity(digits.len() + exponent.len() + 1);
    match whole.chars().find(|c| !c.is_ascii_digit()) {
        None => plain.push_str(whole),
        Some(separator) if ".,'’".contains(separator) || separator.is_whitespace() => {
            let groups: Vec<&str> = whole.split(separator).collect();
            let [first, middle @ .., last] = &groups[..] else { return None };
            // In India, all groups but the last have two digits.
            let are_alike = [2, 3].iter().any(|size| first.len() <= *size && middle.iter().all(|g| g.len() == *size));
            let starts_well = first.starts_with(|c| c != '0');
            (are_alike && starts_well && last.len() == 3 && groups.iter().all(|group| is_digits(group)))
                .then_some(())?;
            plain.extend(groups);
        }
        Some(_) => return None,
    }
    plain.extend([".", decimals, exponent]);
    plain.parse().ok().filter(|number: &f64| is_digits(decimals) && *number < 1e100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_that_mean_one_thing() {
        for (text, expected) in [
            ("12", 12.0),
            ("+.5", 0.5),
            ("−3,25", -3.25),
            ("1,234.5", 1234.5),
            ("1.234,5 €", 1234.5),
            ("1\u{202f}234\u{202f}567", 1_234_567.0),
            ("CHF 1'234.50", 1234.5),
            ("₹12,34,567", 1_234_567.0),
            ("($1,200.00)", -1200.0),
            ("-US$5", -5.0),
            ("$-5", -5.0),
            ("12,5 %", 0.125),
            ("1.5E+03", 1500.0),
            ("0,123", 0.123),
        ] {
            let values: Vec<f64> = spelled(text).unwrap().values.into_iter().flatten().collect();
            assert!(values.iter().all(|value| *value == expected), "{text}: {values:?}");
        }
    }

    #[test]
    fn three_digits_after_one_mark_mean_two_things() {
        assert_eq!(spelled("1,234").unwrap().values, [Some(1234.0), Some(1.234)]);
        assert_eq!(spelled("1.234").unwrap().values, [Some(1.234), Some(1234.0)]);
    }

    #[test]
    fn what_is_no_number() {
        let texts = "|-|n/a|NaN|inf|Q1|12 kg|1.2.3|2024-01-02|01.02.2024|1,2,3|--1|(1|1e999|5k|1 2|$5%|10:30|1O|<5|5+";
        for text in texts.split('|') {
            assert!(!is_number(text), "{text}");
        }
    }
}
