//! Splitting CSS values.

/// The name and the comma-separated arguments of `name(a, b)`.
pub(super) fn call(text: &str) -> Option<(String, Vec<&str>)> {
    let (name, rest) = text.trim().trim_end_matches(';').split_once('(')?;
    Some((name.trim().to_ascii_lowercase(), split(rest.strip_suffix(')')?, |c| c == ',')))
}

pub(super) fn words(text: &str) -> Vec<&str> {
    split(text, char::is_whitespace)
}

/// Splits outside parentheses.
fn split(text: &str, separates: impl Fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && separates(c)
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// Gives stops without a position one: `ends` at the ends, and evenly spread elsewhere. It takes two stops or more.
pub(super) fn spread<P: Copy, T: Copy>(
    mut stops: Vec<(Option<P>, T)>,
    ends: [P; 2],
    lerp: impl Fn(P, P, f64) -> P,
) -> Option<Vec<(P, T)>> {
    let [(first, _), .., (last, _)] = &mut stops[..] else { return None };
    first.get_or_insert(ends[0]);
    last.get_or_insert(ends[1]);
    let mut placed: Vec<(P, T)> = Vec::new();
    for run in stops.split_inclusive(|(position, _)| position.is_some()) {
        let end = run.last()?.0?;
        let start = placed.last().map_or(end, |before| before.0);
        placed.extend(
            run.iter().zip(1..).map(|(stop, nth)| (lerp(start, end, f64::from(nth) / run.len() as f64), stop.1)),
        );
    }
    Some(placed)
}
