//! Sharing a box among blocks. Text and listings shrink by steps until they fit, and pictures take what is left.

use kurbo::{Rect, Size, Vec2};

use super::master::across;
use super::probe::BlockProbe;
use crate::compile::build::TimelineBuilder;
use crate::deck::{BlockKind, Flow, PictureBlock, ProseRole, SlideLength};

/// From one size of text to the next smaller. With few sizes, slides look alike.
pub const SHRINK: f64 = 0.93;
const SMALLEST_SCALE: f64 = 0.02;
// In font sizes of the body.
const BLOCK_GAP: f64 = 0.75;
const HEADING_GAP: f64 = 0.4;
const COLUMN_GAP: f64 = 1.5;
/// Between a listing and the edge of its panel, in its own font sizes.
pub const PANEL_PADDING: Vec2 = Vec2::new(1.0, 0.8);
/// A long line shrinks its listing to no less than this, on a slide that is 720 high. Then it wraps.
const SMALLEST_UNWRAPPED: f64 = 15.0;
/// The size of a listing that scrolls, relative to its largest.
const SCROLLED: f64 = 0.7;
/// The share of the height that pictures keep before text is shrunk for them.
const PICTURES_SHARE: f64 = 0.45;
/// The share of the height that enlarged blocks may take.
const SPARSE_HEIGHT: f64 = 0.86;
/// How far a photo is enlarged.
const MAX_ENLARGEMENT: f64 = 2.0;
/// Of what stands in for a picture.
const PLACEHOLDER: Size = Size::new(400.0, 225.0);

#[derive(Clone, Copy)]
pub struct BlockFitter<'a> {
    pub builder: &'a TimelineBuilder,
    pub room: Rect,
    /// Of the body's text.
    pub font_size: f64,
    /// Where blocks stand in the width, from 0 at the left to 1 at the right.
    pub across: f64,
    /// The canvas's height over 720.
    pub unit: f64,
    /// Whether a listing that has steps keeps its size, and scrolls from one highlight to the next.
    pub scrolls: bool,
}

#[derive(Clone, Copy)]
pub struct PlacedBlock<'a> {
    pub probe: &'a BlockProbe,
    /// For a listing, that of its panel.
    pub area: Rect,
    /// For a picture, its scale.
    pub font_size: f64,
    /// Whether it is given its width, at which a text wraps.
    pub has_width: bool,
    /// Whether it is higher than its box, and scrolls.
    pub is_cut: bool,
    /// Where its lines stand in its box.
    pub across: f64,
}

pub struct FittedBlocks<'a> {
    pub blocks: Vec<PlacedBlock<'a>>,
    pub height: f64,
    pub scale: f64,
}

#[derive(Clone, Copy)]
struct Squeeze {
    /// Of listings, formulas and tables.
    scale: f64,
    text_scale: f64,
    /// The greatest height of a picture, a diagram or a chart.
    cap: f64,
}

/// Whether it takes any size, as a picture does.
pub fn is_flexible(probe: &BlockProbe) -> bool {
    matches!(probe.block.kind, BlockKind::Picture(_) | BlockKind::Diagram(_) | BlockKind::Chart(_))
}

pub fn is_running_text(probe: &BlockProbe) -> bool {
    probe.block.role().is_some_and(|role| role != ProseRole::Table)
}

impl BlockFitter<'_> {
    fn may_scroll(&self, probe: &BlockProbe) -> bool {
        self.scrolls && probe.has_highlight_steps()
    }

    /// How many blocks that take the height that is left stand below one another.
    fn flexible_rows(&self, flow: &[Flow<&BlockProbe>]) -> usize {
        let of = |part: &Flow<&BlockProbe>| match part {
            Flow::Block(probe) => usize::from(is_flexible(probe) || self.may_scroll(probe)),
            Flow::Columns(columns) => {
                columns.iter().map(|(_, flow)| self.flexible_rows(flow)).max().unwrap_or_default()
            }
        };
        flow.iter().map(of).sum()
    }

    /// How high a block is in a column, when the slide is as full as one that needs columns.
    pub fn height_in(&self, probe: &BlockProbe, width: f64) -> f64 {
        let squeeze = Squeeze { scale: 0.6, text_scale: 0.6, cap: 0.4 * self.room.height() };
        self.place(probe, self.room.with_size((width, 0.0)), squeeze).area.height() + 0.6 * BLOCK_GAP * self.font_size
    }

    /// A few short blocks, larger than the theme has them, if that still leaves room to spare.
    pub fn enlarged<'a>(&self, flow: &[Flow<&'a BlockProbe>]) -> Option<FittedBlocks<'a>> {
        let squeeze = Squeeze { scale: SHRINK.powi(-3), text_scale: SHRINK.powi(-2), cap: self.room.height() };
        let mut blocks = Vec::new();
        let height = self.stack(flow, self.room, squeeze, &mut blocks) - self.room.y0;
        (height < SPARSE_HEIGHT * self.room.height()).then_some(FittedBlocks { blocks, height, scale: squeeze.scale })
    }

    /// Places blocks from the top of the room, at the largest size at which they fit.
    pub fn fit<'a>(&self, flow: &[Flow<&'a BlockProbe>]) -> FittedBlocks<'a> {
        let (height, rows) = (self.room.height().max(1.0), self.flexible_rows(flow));
        // A listing or a table gives way sooner than the text that introduces it, until both are small.
        let is_mixed = Flow::blocks(flow).iter().any(|probe| !is_flexible(probe) && !is_running_text(probe));
        let arrange = |squeeze: Squeeze| {
            let mut blocks = Vec::new();
            let bottom = self.stack(flow, self.room, squeeze, &mut blocks);
            FittedBlocks { blocks, height: bottom - self.room.y0, scale: squeeze.scale }
        };
        let mut scale: f64 = 1.0;
        let (mut squeeze, mut fitted) = loop {
            let cap = scale * height * PICTURES_SHARE / rows.max(1) as f64;
            let text_scale = if is_mixed { scale.powf(0.6).min(2.0 * scale - 0.55).max(0.85 * scale) } else { scale };
            let squeeze = Squeeze { scale, text_scale, cap };
            let fitted = arrange(squeeze);
            if fitted.height <= height + 0.5 || scale < SMALLEST_SCALE {
                break (squeeze, fitted);
            }
            // The height of text goes with the square of its size at most, so no step that would fit is passed over.
            scale *= SHRINK.powf(((height / fitted.height).sqrt().ln() / SHRINK.ln()).floor().max(1.0));
        };
        let mut too_high = 2.0 * height - squeeze.cap;
        while rows > 0 && too_high - squeeze.cap > height / 200.0 {
            let tried = Squeeze { cap: (squeeze.cap + too_high) / 2.0, ..squeeze };
            match Some(arrange(tried)).filter(|larger| larger.height <= height + 0.5) {
                Some(larger) => (squeeze, fitted) = (tried, larger),
                None => too_high = tried.cap,
            }
        }
        fitted
    }

    /// Places blocks below one another from the top of `column`, and says where they end.
    fn stack<'a>(
        &self,
        flow: &[Flow<&'a BlockProbe>],
        column: Rect,
        squeeze: Squeeze,
        out: &mut Vec<PlacedBlock<'a>>,
    ) -> f64 {
        let em = self.font_size * squeeze.text_scale;
        let (mut top, mut gap) = (column.y0, 0.0);
        for part in flow {
            let rest = Rect { y0: top + gap, y1: top + gap, ..column };
            gap = BLOCK_GAP * em;
            match part {
                Flow::Block(probe) => {
                    let placed = self.place(probe, rest, squeeze);
                    if let Some(ProseRole::Mixed { ends_in_heading: true, .. } | ProseRole::Heading(_)) =
                        probe.block.role()
                    {
                        gap = HEADING_GAP * em;
                    }
                    top = placed.area.y1;
                    out.push(placed);
                }
                Flow::Columns(columns) => top = self.row(columns, rest, squeeze, out),
            }
        }
        top
    }

    fn row<'a>(
        &self,
        columns: &[(f64, Vec<Flow<&'a BlockProbe>>)],
        rest: Rect,
        squeeze: Squeeze,
        out: &mut Vec<PlacedBlock<'a>>,
    ) -> f64 {
        let gaps = columns.len().saturating_sub(1) as f64;
        let gap = (COLUMN_GAP * self.font_size).min(0.1 * rest.width() / gaps.max(1.0));
        let per_weight = (rest.width() - gaps * gap) / columns.iter().map(|(weight, _)| weight).sum::<f64>();
        let (mut left, mut placed) = (rest.x0, Vec::new());
        for (weight, flow) in columns {
            let (first, column) = (out.len(), Rect { x0: left, x1: left + weight * per_weight, ..rest });
            let bottom = self.stack(flow, column, squeeze, out);
            placed.push((first..out.len(), bottom));
            left = column.x1 + gap;
        }
        let bottom = placed.iter().map(|(_, bottom)| *bottom).fold(rest.y0, f64::max);
        // A picture that stands alone in its column is centred beside the others.
        for (blocks, own_bottom) in placed {
            if let [only] = &mut out[blocks]
                && is_flexible(only.probe)
            {
                only.area = only.area + Vec2::new(0.0, (bottom - own_bottom) / 2.0);
            }
        }
        bottom
    }

    /// A block at the top of `column`.
    fn place<'a>(&self, probe: &'a BlockProbe, column: Rect, squeeze: Squeeze) -> PlacedBlock<'a> {
        let width = column.width().max(1.0);
        let measure = |width: Option<f64>, font_size: f64| probe.measure(self.builder, width, font_size);
        let given = probe.block.look.align.map(across);
        let mut side = given.unwrap_or(self.across);
        let (mut font_size, mut has_width, mut lines) = (probe.font_size * squeeze.scale, false, 0.0);
        let mut is_cut = false;
        let size = match &probe.block.kind {
            BlockKind::Text(prose) => {
                let is_table = prose.role == ProseRole::Table;
                let is_ragged =
                    is_table || matches!(prose.role, ProseRole::List | ProseRole::Mixed { is_ragged: true, .. });
                font_size = if is_table { 0.86 * font_size } else { probe.font_size * squeeze.text_scale };
                // A list is centred as a whole, and keeps its left edge.
                let hugged = (is_ragged && side > 0.0).then(|| measure(None, font_size).width + 1.0);
                let width = hugged.map_or(width, |hugged| hugged.min(width));
                let mut size = measure(Some(width), font_size);
                if size.width > width + 1.0 {
                    font_size *= width / size.width;
                    size = measure(Some(width), font_size);
                }
                (has_width, lines) = (true, if is_ragged { 0.0 } else { side });
                Size::new(width, size.height)
            }
            BlockKind::Code(_) => {
                let panel = |size: Size, font_size: f64| size + (2.0 * font_size * PANEL_PADDING).to_size();
                font_size = if self.may_scroll(probe) { SCROLLED * probe.font_size } else { font_size };
                let least = (SMALLEST_UNWRAPPED * self.unit).min(font_size);
                let fitting = font_size * (width / panel(measure(None, font_size), font_size).width).min(1.0);
                (has_width, font_size) = (fitting < least, fitting.max(least));
                let inner = (width - 2.0 * font_size * PANEL_PADDING.x).max(font_size);
                let mut size = panel(measure(has_width.then_some(inner), font_size), font_size);
                is_cut = self.may_scroll(probe) && size.height > squeeze.cap;
                size.height = if is_cut { squeeze.cap.max(6.0 * font_size) } else { size.height };
                Size::new(if side > 0.0 { size.width.max(0.5 * width).min(width) } else { width }, size.height)
            }
            BlockKind::Math(_) => {
                side = given.unwrap_or(0.5);
                // On a sparse slide a formula is the subject, so it grows twice as much as the rest.
                font_size *= squeeze.scale.max(1.0);
                let size = measure(None, font_size);
                let share = (width / size.width).min(1.0);
                font_size *= share;
                size * share
            }
            BlockKind::Chart(_) => {
                font_size = probe.font_size * squeeze.text_scale;
                Size::new(width, squeeze.cap.min(0.9 * width))
            }
            BlockKind::Diagram(_) => {
                (side, font_size) = (given.unwrap_or(0.5), font_size.max(probe.font_size));
                let size = within(measure(Some(1e6), font_size), Size::new(width, squeeze.cap));
                has_width = probe.has_box(self.builder) || size != measure(None, font_size);
                size
            }
            BlockKind::Picture(picture) => {
                let room = Size::new(width, self.room.height());
                let size = within(self.wanted(probe, picture, room), Size::new(width, squeeze.cap));
                // A small picture, such as a logo, keeps to the edge of the text.
                font_size = size.width / measure(None, 0.0).width.max(1.0);
                side = given.unwrap_or(if size.width < 0.2 * self.room.width() && width == self.room.width() {
                    side
                } else {
                    0.5
                });
                size
            }
        };
        let area = Rect::from_origin_size((column.x0 + side * (width - size.width), column.y0), size);
        PlacedBlock { probe, area, font_size, has_width, is_cut, across: lines }
    }

    /// The size that a picture would have with room to spare.
    pub fn wanted(&self, probe: &BlockProbe, picture: &PictureBlock, room: Size) -> Size {
        let natural = if probe.is_missing() { PLACEHOLDER * self.unit } else { probe.measure(self.builder, None, 0.0) };
        let natural = natural.max(Size::new(1.0, 1.0));
        let factor = |side: Option<SlideLength>, room: f64, natural: f64| match side? {
            SlideLength::Pixels(pixels) => Some(pixels * self.unit / natural),
            SlideLength::Share(share) => Some(share * room / natural),
        };
        let factors = [
            factor(picture.sides[0], room.width, natural.width),
            factor(picture.sides[1], room.height, natural.height),
        ];
        let largest = match probe.payload.kind() {
            "rect" => 1.0,
            "image" => MAX_ENLARGEMENT * self.unit,
            _ if natural.max_side() < 100.0 => MAX_ENLARGEMENT * self.unit,
            _ => 1e3,
        };
        let given = factors.into_iter().flatten().reduce(f64::min);
        natural * given.map_or(largest, |given| if probe.is_missing() { given.min(1.0) } else { given })
    }
}

/// A size, made small enough for a box.
pub fn within(size: Size, room: Size) -> Size {
    size * (room.width / size.width).min(room.height / size.height).clamp(0.0, 1.0)
}
