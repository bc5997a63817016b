//! Other arrangements of a slide's blocks, for when one below another leaves them small.

use std::ops::Range;

use super::fit::{BlockFitter, FittedBlocks, PlacedBlock, is_flexible, is_running_text};
use super::probe::BlockProbe;
use crate::deck::{BlockKind, Flow, ProseRole};

/// Below this scale, blocks are tried in columns.
const CROWDED: f64 = 0.72;
/// Below this one, the author's own columns give way too, and a listing may scroll.
const HARD_TO_READ: f64 = 0.52;
/// By how much another arrangement must be better than the author's.
const MARGIN: f64 = 1.1;

/// How large things have come out.
fn merit(fitted: &FittedBlocks) -> f64 {
    let (flexible, fixed): (Vec<&PlacedBlock>, Vec<&PlacedBlock>) =
        fitted.blocks.iter().partition(|placed| is_flexible(placed.probe));
    let size = |placed: &&PlacedBlock| {
        let has_broken_lines = placed.has_width && matches!(placed.probe.block.kind, BlockKind::Code(_));
        placed.font_size / placed.probe.font_size.max(1e-3) * if has_broken_lines { 0.8 } else { 1.0 }
    };
    let pictures = flexible.iter().filter(|placed| !placed.probe.is_missing());
    let largest = pictures.map(|placed| placed.area.area().max(1.0).powf(0.3)).reduce(f64::max).unwrap_or(1.0);
    fixed.iter().map(size).fold(1.0, f64::min) * largest
}

/// The arrangement that is clearly the best, or else `stacked`.
pub fn best<'a>(
    fitter: &BlockFitter,
    flow: &[Flow<&'a BlockProbe>],
    stacked: FittedBlocks<'a>,
    others: &'a [Flow<BlockProbe>],
) -> FittedBlocks<'a> {
    let fit = |other: &'a Flow<BlockProbe>| fitter.fit(&Flow::map(std::slice::from_ref(other), &mut |probe| probe));
    let other =
        others.iter().map(fit).reduce(|best, next| if merit(&next) > 1.03 * merit(&best) { next } else { best });
    let best = other.filter(|other| merit(other) > MARGIN * merit(&stacked)).unwrap_or(stacked);
    if best.scale < HARD_TO_READ && Flow::blocks(flow).iter().any(|probe| probe.has_highlight_steps()) {
        let scrolled = BlockFitter { scrolls: true, ..*fitter }.fit(flow);
        return if scrolled.scale > best.scale { scrolled } else { best };
    }
    best
}

/// Columns that may suit the blocks better than `stacked`, which is how the author has them.
pub fn alternatives(fitter: &BlockFitter, flow: &[Flow<&BlockProbe>], stacked: &FittedBlocks) -> Vec<Flow<BlockProbe>> {
    let blocks: Vec<&BlockProbe> = Flow::blocks(flow).into_iter().copied().collect();
    let has_columns = blocks.len() != flow.len();
    let mut found =
        if has_columns || stacked.scale > 1.0 { Vec::new() } else { side_by_side(fitter, &blocks, stacked) };
    if stacked.scale < if has_columns { HARD_TO_READ } else { CROWDED } {
        let most = if stacked.scale < HARD_TO_READ { 3 } else { 2 };
        found.extend((2..=most).filter_map(|count| in_columns(fitter, &blocks, count)));
    }
    found
}

/// The one picture, or on a full slide the one listing or table, beside the rest.
fn side_by_side(fitter: &BlockFitter, blocks: &[&BlockProbe], stacked: &FittedBlocks) -> Vec<Flow<BlockProbe>> {
    let only = |is_it: &dyn Fn(&BlockProbe) -> bool| {
        let mut found = (0..blocks.len()).filter(|index| is_it(blocks[*index]));
        found.next().filter(|_| found.next().is_none())
    };
    let last = only(&|probe| !is_running_text(probe)).filter(|index| index + 1 == blocks.len() && stacked.scale < 0.75);
    let Some(index) = only(&is_flexible).or(last) else { return Vec::new() };
    let rest = stacked.blocks.iter().enumerate().filter(|(own, _)| *own != index);
    if rest.map(|(_, placed)| placed.area.height()).sum::<f64>() < 0.25 * fitter.room.height() {
        return Vec::new();
    }
    let beside = |share: f64| {
        let mut rest: Vec<_> = blocks.iter().map(|probe| Flow::Block((*probe).clone())).collect();
        let one = vec![rest.remove(index)];
        let mut columns = vec![(share, rest), (1.0 - share, one)];
        columns.rotate_left(usize::from(index == 0));
        Flow::Columns(columns)
    };
    [0.58, 0.44].map(beside).into()
}

/// A block, or a part of a text or a listing, that stays in one column.
struct ColumnPiece {
    block: usize,
    bytes: Range<usize>,
    height: f64,
    is_heading: bool,
}

/// Where a block's text may be cut: between paragraphs, between the outer items of a list, or at an empty line of code.
fn cuts(probe: &BlockProbe) -> (&str, Vec<usize>) {
    let starts_item =
        |line: &str| line.starts_with("- ") || line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(". ");
    let (text, is_code) = match &probe.block.kind {
        _ if !probe.block.changes.is_empty() => return ("", Vec::new()),
        BlockKind::Text(prose) if prose.role != ProseRole::Table => (&*prose.markdown, false),
        BlockKind::Code(listing) if !listing.has_numbers => (&*listing.code, true),
        _ => return ("", Vec::new()),
    };
    let may_cut = |at: &usize| match &text[*at..] {
        rest if rest.starts_with('\n') => false,
        _ if is_code => text[..*at].ends_with("\n\n"),
        rest => starts_item(rest) || text[..*at].ends_with("\n\n") && !rest.starts_with(' '),
    };
    (text, text.match_indices('\n').map(|(at, _)| at + 1).filter(may_cut).collect())
}

/// The blocks in reading order, in columns of about one height.
fn in_columns(fitter: &BlockFitter, blocks: &[&BlockProbe], count: usize) -> Option<Flow<BlockProbe>> {
    let mut pieces = Vec::new();
    for (block, probe) in blocks.iter().enumerate() {
        let ((text, cuts), height) = (cuts(probe), fitter.height_in(probe, 0.95 * fitter.room.width() / count as f64));
        let lines =
            |text: &str| text.lines().map(|line| (line.len() as f64 / 60.0).ceil().max(0.5)).sum::<f64>().max(0.5);
        let (ends, all) = (cuts.iter().copied().chain([text.len()]), lines(text));
        for (start, end) in [0].into_iter().chain(cuts.iter().copied()).zip(ends) {
            let own = text[start..end].trim_end();
            let is_heading = probe.block.prose().is_some()
                && (own.starts_with('#') || own.trim_end_matches(['*', '\u{2060}']).ends_with(':'));
            pieces.push(ColumnPiece {
                block,
                bytes: start..end,
                height: height * lines(&text[start..end]) / all,
                is_heading,
            });
        }
    }
    let tops: Vec<f64> =
        pieces.iter().scan(0.0, |top, piece| Some(std::mem::replace(top, *top + piece.height))).collect();
    let total = tops.last()? + pieces.last()?.height;
    let mut starts = vec![0];
    for column in 1..count {
        // A column starts best at a heading, and next best with a block.
        let cost = |index: &usize| {
            let awkwardness = if pieces[*index].is_heading {
                0.0
            } else if pieces[*index].bytes.start == 0 {
                0.05
            } else {
                0.1
            };
            (tops[*index] / total - column as f64 / count as f64).abs() + awkwardness
        };
        let candidates = (starts[column - 1] + 1..pieces.len()).filter(|index| !pieces[index - 1].is_heading);
        starts.push(candidates.min_by(|a, b| cost(a).total_cmp(&cost(b)))?);
    }
    starts.push(pieces.len());
    let column = |(number, bounds): (usize, &[usize])| {
        let runs = pieces[bounds[0]..bounds[1]].chunk_by(|a, b| a.block == b.block);
        let part = |run: &[ColumnPiece]| {
            let (probe, bytes) = (blocks[run[0].block], run[0].bytes.start..run[run.len() - 1].bytes.end);
            let (text, mut part) = (cuts(probe).0, probe.clone());
            if bytes.len() < text.len() {
                part.name.extend((bytes.start > 0).then(|| format!("-{}", number + 1)));
                part.payload.text(probe.payload.kind(), text[bytes].trim_end());
            }
            Flow::Block(part)
        };
        (1.0, runs.map(part).collect())
    };
    Some(Flow::Columns(starts.windows(2).enumerate().map(column).collect()))
}
