//! Code keeps its columns: a wide character takes two and any other one, whichever font it comes from.

use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::shaping::ParagraphLayout;

/// Stretches of `text` and the extra room that each of their characters needs, where a column is `column` wide.
pub fn paddings(text: &str, layout: &ParagraphLayout, column: f32) -> Vec<(Range<usize>, f32)> {
    let clusters = layout.lines().flat_map(|line| line.runs()).flat_map(|run| run.clusters());
    let advances: FxHashMap<usize, f32> = clusters.map(|it| (it.text_range().start, it.advance())).collect();
    let padding = |(at, grapheme): (usize, &str)| {
        let columns = grapheme.width().min(2);
        // Room between narrow letters would tear apart the scripts that join them.
        let is_sign = columns == 1 && !grapheme.starts_with(char::is_alphabetic);
        let advance: f32 = (at..at + grapheme.len()).filter_map(|byte| advances.get(&byte)).sum();
        let extra = columns as f32 * column - advance;
        ((columns == 2 || is_sign) && extra.abs() > column / 100.0).then_some((at..at + grapheme.len(), extra))
    };
    text.grapheme_indices(true).filter(|(_, grapheme)| !grapheme.is_ascii()).filter_map(padding).collect()
}
