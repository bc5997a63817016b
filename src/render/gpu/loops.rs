//! Makes every loop of a shader end.
//!
//! A GPU cannot be interrupted, only reset, which blanks the screen and costs every program its device. So each loop
//! first asks the prelude's `segue_must_stop`, which counts the rounds of one pixel. WGSL has no recursion and no
//! strings, and its expressions have no braces, so a loop's body starts at the first `{` after its keyword.

const GUARD: &str = " if segue_must_stop() { break; }";

/// Takes valid WGSL.
pub fn with_bounded_loops(wgsl: &str) -> String {
    let mut bounded = String::with_capacity(wgsl.len());
    let (mut rest, mut is_in_header) = (wgsl, false);
    while !rest.is_empty() {
        let token;
        (token, rest) = rest.split_at(token_length(rest));
        bounded.push_str(token);
        match token {
            "for" | "while" | "loop" => is_in_header = true,
            "{" if std::mem::take(&mut is_in_header) => bounded.push_str(GUARD),
            _ => {}
        }
    }
    bounded
}

/// The length of the comment, word or other character that `text` starts with.
fn token_length(text: &str) -> usize {
    const LINE_ENDS: [char; 7] = ['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
    if text.starts_with("//") {
        return text.find(LINE_ENDS).unwrap_or(text.len());
    }
    if text.starts_with("/*") {
        return block_comment_length(text.as_bytes());
    }
    let word = text.find(|character| !unicode_ident::is_xid_continue(character)).unwrap_or(text.len());
    word.max(text.ceil_char_boundary(1))
}

/// Block comments nest.
fn block_comment_length(text: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        match text[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_loop_is_guarded_and_nothing_else() {
        let marked = "fn f() { // for {\n let forêt = a_loop; if x { /* loop /* { */ while { */ }\n\
                      for (var i = 0; i < 9; i++) /* { */ {§ while(a) // {\n {§ loop{§ continuing { é++; } } } } }";
        assert_eq!(with_bounded_loops(&marked.replace('§', "")), marked.replace('§', GUARD));
    }
}
