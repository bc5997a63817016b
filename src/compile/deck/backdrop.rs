//! The pictures behind a slide, or beside its text.

use kurbo::{Rect, Size, Vec2};

use super::fit::within;
use super::nodes::PayloadNodes;
use super::place::Placer;
use super::probe::BlockProbe;
use crate::compile::Compiler;
use crate::compile::read::keys::is_file_name;
use crate::deck::{BlockKind, SlideLayout};
use crate::source::Node;

/// Around a picture that is shown whole, on a slide that is 720 high.
const PICTURE_MARGIN: f64 = 36.0;
/// The opacity of the veil between a picture and the text on it.
const VEIL: f64 = 0.78;

impl Placer<'_> {
    /// Places the pictures behind or beside the text, whose boxes make room for them.
    pub fn place_backdrop(&mut self, compiler: &mut Compiler, texts: [&mut Rect; 2]) {
        let (slide, backdrop) = (self.slide, &self.slide.backdrop);
        let has_place = matches!(self.layout, SlideLayout::Image | SlideLayout::ImageLeft | SlideLayout::ImageRight);
        let mut area = self.master.child("image").filter(|_| has_place).map_or(self.canvas, |image| image.area);
        let has_text = slide.title.is_some() || !slide.body.is_empty();
        if let Some(share) = backdrop.share.filter(|_| area != self.canvas) {
            let more = share.clamp(0.15, 0.7) * self.canvas.width() - area.width();
            let is_left = self.layout == SlideLayout::ImageLeft;
            self.widened_by = more;
            if is_left {
                area.x1 += more
            } else {
                area.x0 -= more
            }
            for text in texts {
                if is_left { text.x0 += more } else { text.x1 -= more }
            }
        } else if self.layout == SlideLayout::Image && !has_text {
            area = self.canvas;
        }
        let (body, count) = (self.placeholder("body"), backdrop.pictures.len() as f64);
        let step = if backdrop.is_stacked {
            Vec2::new(0.0, area.height() / count)
        } else {
            Vec2::new(area.width() / count, 0.0)
        };
        let mut is_shown = false;
        for (index, block) in backdrop.pictures.iter().enumerate() {
            let BlockKind::Picture(picture) = &block.kind else { continue };
            let probe = self.probe(compiler, block, if has_place { "image" } else { "background" }, &body);
            let whole = area.with_size(area.size() - (step * (count - 1.0)).to_size()) + step * index as f64;
            if probe.is_missing() && !has_place {
                continue;
            }
            let fills = picture.covers && !is_file_name(probe.payload.kind()) && !probe.is_missing();

            let margin = if has_place { (PICTURE_MARGIN * self.unit).min(0.1 * whole.size().min_side()) } else { 0.0 };
            let room = whole.inset(-margin).size();
            let wanted = self.fitter(compiler, whole, &body).wanted(&probe, picture, whole.size());
            let wanted = if picture.sides == [None; 2] && !probe.is_missing() { wanted * 1e3 } else { wanted };
            let place = if fills { whole } else { Rect::from_center_size(whole.center(), within(wanted, room)) };
            let mut payload = self.picture_payload(&probe, place, compiler);
            if fills {
                payload.text("fit", "cover");
            }
            if !probe.is_missing() {
                payload.number("z", -2.0);
            }
            self.add_with_caption(&probe, payload, place);
            is_shown = true;
        }
        let covers_text = is_shown && area == self.canvas;
        self.has_own_background |= covers_text;
        if covers_text && has_text && self.layout != SlideLayout::Image {
            let mut veil = PayloadNodes::new(slide.span, "rect", Node::null(slide.span));
            veil.fill_box(self.canvas).text("fill", &self.ground).number("opacity", VEIL).number("z", -1.0);
            self.content.children.push(veil.number("radius", 0.0).child("veil"));
        }
    }

    fn picture_payload(&self, probe: &BlockProbe, area: Rect, compiler: &Compiler) -> PayloadNodes {
        let mut payload = probe.payload.clone();
        if probe.is_missing() {
            return self.panel(probe, area);
        } else if is_file_name(payload.kind()) {
            // A sprite file's children do not follow its box.
            let natural = probe.measure(&compiler.builder, None, 0.0).max(Size::new(1.0, 1.0));
            payload.corner(area).number("scale", area.width() / natural.width);
        } else {
            payload.fill_box(area);
        }
        payload
    }
}
