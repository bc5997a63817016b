//! Painting a page: whole runs at rest, clusters while it is revealed, and tokens in a morph.

use std::sync::Arc;

use kurbo::{Affine, Rect, Size, Vec2};
use smallvec::SmallVec;

use super::{ACCENT, REVEAL_BY, scale};
use crate::assets::typeset::{EM, Mark, Page, PartPlace, PartSpan, RevealBy, TokenKind, Tone};
use crate::display::{Effects, Item};
use crate::sprite::artwork::{Stylus, staggered};
use crate::sprite::common::{ANCHOR, COLOR, REVEAL};
use crate::sprite::parts::{Aspect, PARTS, PartLook, PartStyles, Parts};
use crate::sprite::{Piece, PieceKind, Sheet, key_of};
use crate::value::{Paint, Props};

/// The width of the stroke that writes a glyph, in font sizes.
const STYLUS_WIDTH: f64 = 0.02;

/// How the marks of one paragraph, or of one part of a formula, differ from the rest.
pub struct OwnerLook<'a> {
    pub color: &'a Paint,
    pub opacity: f64,
    /// In a morph, marks that have a name stay with that name.
    pub name: Option<&'a str>,
}

pub struct Printer<'a> {
    page: &'a Page,
    /// From the page to the box.
    pub transform: Affine,
    /// The box, in the units of the page.
    pub area: Rect,
    pub color: Paint,
    accent: Paint,
    by: RevealBy,
    /// How many units are shown, unless all are.
    shown: Option<f64>,
    styles: Option<Arc<PartStyles>>,
    stylus: Stylus,
}

impl<'a> Printer<'a> {
    /// `across` is the share of the spare width that goes to the left. The anchor decides that for the height.
    pub fn new(page: &'a Page, props: &dyn Props, size: Size, across: f64) -> Option<Self> {
        Self::at_scale(page, scale(props), props, size, across)
    }

    pub fn at_scale(page: &'a Page, scale: f64, props: &dyn Props, size: Size, across: f64) -> Option<Self> {
        let (reveal, by) = (props.get(&REVEAL), props.get(&REVEAL_BY));
        let spare = size - page.size * scale;
        let offset = Vec2::new(spare.width * across, spare.height * props.get(&ANCHOR).y.clamp(0.0, 1.0));
        let transform = Affine::scale(scale).then_translate(offset);
        // Rounded, so that a third of three items is exactly one.
        let shown = (reveal < 1.0).then(|| (reveal * page.count(by).max(1) as f64 * 1e4).round() / 1e4);
        let area = transform.inverse().transform_rect_bbox(size.to_rect());
        let stylus = Stylus::new(STYLUS_WIDTH * EM * scale, props.resources());
        let styles = props.get(&PARTS);
        let (color, accent) = (props.get(&COLOR), props.get(&ACCENT));
        (scale > 0.0).then_some(Self { page, transform, area, color, accent, by, shown, styles, stylus })
    }

    /// Puts this depth of the page at the top of the box.
    pub fn scroll_to(&mut self, depth: f64) {
        let by = Vec2::new(0.0, depth - self.area.y0);
        self.area = self.area + by;
        self.transform *= Affine::translate(-by);
    }

    pub fn parts(&self) -> Parts {
        Parts { map: self.page.parts().clone(), transform: self.transform }
    }

    pub fn plain(&self) -> OwnerLook<'_> {
        OwnerLook { color: &self.color, opacity: 1.0, name: None }
    }

    /// `owner` is asked about each mark's paragraph or part.
    pub fn print<'b>(&self, sheet: &mut Sheet, owner: impl Fn(usize) -> OwnerLook<'b>) {
        let is_styled = |span: &&PartSpan| self.styles.as_ref().is_some_and(|styles| styles.has(&span.name));
        let styled: Vec<&PartSpan> = self.styles.iter().flat_map(|_| &self.page.part_spans).filter(is_styled).collect();
        let draw = |marks: &[Mark], out: &mut Vec<Item>| {
            marks.iter().for_each(|mark| self.style(mark, &owner(mark.owner as usize), &styled, out));
        };
        if !sheet.wants_pieces() {
            return draw(&self.page.marks, sheet.items());
        }
        let em = EM * self.transform.as_coeffs()[0];
        // What is not revealed yet has its piece too, so that a morph sees the same ones in every frame.
        for token in self.page.tokens() {
            // A line number stays where it is when lines come and go.
            let kind =
                if token.kind == TokenKind::LineNumber { PieceKind::Label } else { PieceKind::Token(token.kind) };
            let group = owner(token.marks[0].owner as usize).name.map(key_of);
            let piece = Piece::new(kind, token.key, self.transform.transform_rect_bbox(token.frame));
            draw(&token.marks, sheet.add(Piece { group, line: token.line, em, ..piece }));
        }
    }

    /// Cuts a mark where a styled part starts or ends.
    fn style(&self, mark: &Mark, owner: &OwnerLook, styled: &[&PartSpan], out: &mut Vec<Item>) {
        let reaches =
            |span: &&&PartSpan| mark.clusters.iter().any(|cluster| span.places.contains(&cluster.part_place()));
        let near: SmallVec<[_; 4]> = styled.iter().filter(reaches).collect();
        let Some(styles) = self.styles.as_ref().filter(|_| !near.is_empty()) else {
            return self.reveal(mark, owner, &PartLook::default(), out);
        };
        let names_at = |place: PartPlace| -> SmallVec<[&str; 4]> {
            near.iter().filter(|span| span.places.contains(&place)).map(|span| &*span.name).collect()
        };
        for (names, mark) in mark.split(|cluster| names_at(cluster.part_place())) {
            self.reveal(&mark, owner, &styles.look(names, self.page.parts()), out);
        }
    }

    fn reveal(&self, mark: &Mark, owner: &OwnerLook, look: &PartLook, out: &mut Vec<Item>) {
        let opacity = owner.opacity * look.opacity;
        let Some(shown) = self.shown else { return self.draw(mark, owner.color, opacity, look, out) };
        if self.by == RevealBy::Stroke {
            return self.write(mark, owner, look, shown, out);
        }
        for (share, mark) in
            mark.split(|cluster| (shown - self.page.unit(self.by, cluster.place) as f64).clamp(0.0, 1.0))
        {
            self.draw(&mark, owner.color, opacity * share, look, out);
        }
    }

    fn write(&self, mark: &Mark, owner: &OwnerLook, look: &PartLook, shown: f64, out: &mut Vec<Item>) {
        let count = self.page.count(self.by).max(1);
        let share = |place| staggered(shown / count as f64, self.page.unit(self.by, place), count);
        for (share, mark) in mark.split(|cluster| share(cluster.place)).filter(|(share, _)| *share > 0.0) {
            let mut items = Vec::new();
            self.draw(&mark, owner.color, owner.opacity * look.opacity, look, &mut items);
            out.extend(self.stylus.draw_paths(&items, &mut || share));
        }
    }

    fn draw(&self, mark: &Mark, color: &Paint, opacity: f64, look: &PartLook, out: &mut Vec<Item>) {
        if opacity <= 0.0 {
            return;
        }
        // A part's colour replaces that of syntax, but what is faint stays so.
        let mut paint = match mark.tone {
            Tone::Faint(_) => mark.tone.paint(&look.paint(Aspect::Color, color)),
            tone => look.paint(Aspect::Color, &tone.accented(color, &self.accent)),
        };
        let (first, opacity, transform) = (out.len(), opacity as f32, self.transform * look.transform);
        let needs_group = opacity < 1.0 && mark.form.is_colored();
        if opacity < 1.0 && !needs_group {
            paint = paint.map_colors(&|color| color.multiply_alpha(opacity));
        }
        // The lengths of a gradient are pixels of the box, whatever the font size.
        let area = self.transform.transform_rect_bbox(self.area);
        out.extend(paint.draw(area, &|brush| mark.form.item(transform, brush.transformed(self.transform.inverse()))));
        if needs_group {
            Effects::fading(opacity).apply(out, first);
        }
    }
}
