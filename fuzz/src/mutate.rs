//! Changes to text that tend to leave YAML and JSON well formed, which changes to bytes seldom do.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub const NUMBERS: &[&str] = &[
    "0", "1", "-1", "2", "3", "0.5", "0.001", "1e-9", "1e-320", "100", "360", "-999", "1e9", "1e15", "-1e15", "1e308",
];

/// One of `items`, the same for the same seed and purpose.
fn pick<'a, T>(items: &'a [T], seed: u32, purpose: &str) -> Option<&'a T> {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((seed, purpose));
    items.get(hash as usize % items.len().max(1))
}

/// Replaces a number or a line of the `size` bytes in use, or leaves the change to libFuzzer. Returns the new size.
pub fn text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let changed = str::from_utf8(&data[..size]).ok().and_then(|text| match seed % 4 {
        0 | 1 => with_other_number(text, seed),
        2 => with_other_line(text, seed),
        _ => None,
    });
    match changed.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn with_other_number(text: &str, seed: u32) -> Option<String> {
    let digits: Vec<_> = text.match_indices(|c: char| c.is_ascii_digit()).collect();
    let (before, after) = text.split_at(pick(&digits, seed, "place")?.0);
    let is_numeric = |c: char| c.is_ascii_digit() || "-.e".contains(c);
    let number = pick(NUMBERS, seed, "number")?;
    Some([before.trim_end_matches(is_numeric), number, after.trim_start_matches(is_numeric)].concat())
}

fn with_other_line(text: &str, seed: u32) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let indices: Vec<_> = (0..lines.len()).collect();
    let (from, to) = (*pick(&indices, seed, "from")?, *pick(&indices, seed, "to")?);
    let line = if *pick(&[true, false], seed, "move")? { lines.remove(from) } else { lines[from] };
    lines.insert(to, line);
    Some(lines.concat())
}
